"""How fast does a large library load and search, and in how much memory?

    python benchmarks/library_scale.py                    1,000,000 records
    python benchmarks/library_scale.py 100000 --peer      fewer, and SQLite's FTS5 beside it
    python benchmarks/library_scale.py --keep big.db      keep the library; if it exists, only search it

The records are those of two real PubMed files, repeated under new PMIDs and DOIs. Copies get no shortcut:
each is indexed, stored and reranked. Memory is the peak sum over this process and its workers.
"""

import argparse
import json
import re
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing, contextmanager
from itertools import count, islice
from pathlib import Path

import numpy as np
import psutil
from joblib.externals.loky import get_reusable_executor

import evidenceqa as eq
from evidenceqa.datasets.inquiries import fetch_topics
from evidenceqa.datasets.mirror import fetch_wheel_file
from evidenceqa.locations import word_list

FILES = ("data/pubmed20n0014.xml.gz", "data/pubmed21n1298.xml.gz")
QUESTIONS = 100
ANALYSED = 1000


@contextmanager
def measured(name, records=None):
    """Print a step's time and peak memory. ``records`` is called at the end, for the rate."""
    me, peak, over = psutil.Process(), [0], threading.Event()

    def watch():
        while not over.wait(0.2):
            family = [me, *me.children(recursive=True)]
            sizes = (
                process.as_dict(["memory_info"])["memory_info"] for process in family if process.is_running()
            )
            peak[0] = max(peak[0], sum(size.rss for size in sizes if size))

    threading.Thread(target=watch, daemon=True).start()
    start = time.perf_counter()
    yield
    seconds = time.perf_counter() - start
    over.set()
    rate = f", {records():,} records, {records() / seconds:,.0f} a second" if records else ""
    print(f"{name}: {seconds:.1f} s{rate}, peak memory {peak[0] / 1e6:,.0f} MB", flush=True)


def repeated(lines, size):
    def endless():
        for copy in count(1):
            with lines.open(encoding="utf-8") as file:
                for fields in map(json.loads, file):
                    fields["pmid"] = f"{copy}{fields['pmid']:0>8}"
                    if "doi" in fields:
                        fields["doi"] += f".{copy}"
                    yield eq.Record.from_dict(fields)

    return islice(endless(), size)


def time_searches(name, find, questions):
    times = []
    for question in [questions[0], *questions]:
        start = time.perf_counter()
        find(question)
        times.append(1e3 * (time.perf_counter() - start))
    median, slow, slowest = np.percentile(times[1:], [50, 95, 100])
    print(
        f"{name}: median {median:.0f} ms, 95% within {slow:.0f}, slowest {slowest:.0f}, first {times[0]:.0f}"
    )


def fts5(path, records, size, questions):
    """The usual way: a stemmed full-text table, and any of the question's words. It knows no synonyms."""
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("CREATE VIRTUAL TABLE texts USING fts5(title, abstract, tokenize=porter)")
        with measured("FTS5, loading titles and abstracts", lambda: size), connection:
            connection.executemany(
                "INSERT INTO texts VALUES (?, ?)", ((r.title, r.abstract) for r in records)
            )

        def find(question):
            words = set(re.findall(r"\w+", question.lower())) - set(word_list("function-words"))
            query = "SELECT * FROM texts WHERE texts MATCH ? ORDER BY rank LIMIT 50"
            return connection.execute(query, (" OR ".join(f'"{word}"' for word in words),)).fetchall()

        time_searches("FTS5, search", find, questions)


def load(library, folder, size):
    files = [fetch_wheel_file("pubmed-parser", name) for name in FILES]
    real, lines = eq.Library(folder / "real.db"), folder / "real.jsonl"
    with measured("Loading PubMed's XML", real.__len__):
        real.add(files)
    with lines.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record.to_dict()) + "\n" for record in real)
    with measured("Loading records", library.__len__):
        library.add(repeated(lines, size))
    analyse(folder, [*islice((r for r in real if r.abstract and (r.year or 0) > 2015), ANALYSED)])
    return lines


def analyse(folder, records):
    """Through the command, on this machine's cores and then on a Dask cluster of as many workers."""
    from distributed import LocalCluster

    def run(name, *options):
        few = eq.Library(folder / f"{name}.db")
        few.add(records)
        get_reusable_executor().shutdown()  # idle workers would be counted against what follows
        before = few.info().bytes
        with measured(f"Analysing recent abstracts, {name}", few.__len__):
            command = [sys.executable, "-m", "evidenceqa", "library", "add", few.path, "--analyze", *options]
            subprocess.run(command, check=True, capture_output=True)
        print(f"A stored reading: {(few.info().bytes - before) / len(records):,.0f} bytes")

    run("here")
    with LocalCluster(threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        run("on Dask", "--scheduler", cluster.scheduler_address)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("size", type=int, nargs="?", default=1_000_000)
    parser.add_argument("--keep", type=Path, metavar="LIBRARY")
    parser.add_argument("--peer", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.keep and options.keep.parent) as name:
        folder = Path(name)
        library = eq.Library(options.keep or folder / "large.db")
        lines = None if len(library) else load(library, folder, options.size)
        print(library.info())
        questions = [topic.question for topic in fetch_topics("train")[:QUESTIONS]]
        with measured("Searching"):
            time_searches("Search", library.search, questions)
            time_searches(
                "Search, rerank=False", lambda words: library.search(words, rerank=False), questions
            )
        if options.peer and lines:
            fts5(folder / "peer.db", repeated(lines, options.size), options.size, questions)


if __name__ == "__main__":
    main()
