"""Time each feature through Python, the command line and the widgets, beside its peers.

    python benchmarks/speed.py [PART...]

Times are by the clock. Every run gets Cohen abstracts that the process has not seen, after one call that
loads the models. A command's time is that of its whole process.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from functools import cache
from itertools import islice
from pathlib import Path
from random import Random

import hedges
import psutil
import reading_files
import redraw
import retrieval
import rouge
from summaries import PEERS, sumy_scores

import evidenceqa as eq
from evidenceqa.datasets.abstracts import fetch_cohen
from evidenceqa.datasets.inquiries import fetch_topics
from evidenceqa.selection.pool import Pool
from evidenceqa.widgets.workbench import Workbench

QUESTION = "Do ACE inhibitors reduce mortality in heart failure?"
OPEN_QUESTION = "What works for migraine?"
COMMAND = (sys.executable, "-m", "evidenceqa")


@cache
def _shuffled():
    records = fetch_cohen()
    return iter(Random(0).sample(records, len(records)))


def unread(count):
    return list(islice(_shuffled(), count))


def seconds(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def median(function, inputs):
    return statistics.median(seconds(function, each) for each in inputs)


def show(name, took, beside=""):
    print(f"{name:64}{took:8.3f} s  {beside}", flush=True)


def process(*command):
    """A process's seconds, and its peak memory in MB."""
    start, peak = time.perf_counter(), 0
    running = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while running.poll() is None:
        peak = max(peak, running.memory_info().rss)
        time.sleep(0.005)
    assert running.returncode == 0, command
    return time.perf_counter() - start, peak / 1e6


def write_records(path, records):
    path.write_text("".join(json.dumps(record.to_dict()) + "\n" for record in records), encoding="utf-8")
    return str(path)


def text_rank(batch):
    return sumy_scores(PEERS["sumy TextRank"], Pool(batch).texts)


def summarize():
    def ours(batch):
        return eq.summarize(QUESTION, batch, ratio=0.2)

    for run in (ours, text_rank):
        run(unread(10))
    took = {}
    for size, repeats in ((50, 7), (200, 3), (2000, 3)):
        batches = [unread(size) for _ in range(repeats)]
        # Ours goes first, so it is the one that pays for splitting the sentences.
        took[size] = median(ours, batches)
        if size < 2000:
            peer = median(text_rank, batches)
            beside = f"TextRank {peer:.2f} s, {peer / took[size]:.1f}x"
        else:
            beside = f"{took[2000] / took[200]:.1f} times that of 200"
        show(f"summarize, {size} abstracts", took[size], beside)
    batch = unread(200)
    ours(batch)
    show("summarize, 200 again, at ratio 0.1", seconds(eq.summarize, QUESTION, batch, 0.1))
    for size, repeats in ((50, 5), (500, 1)):
        show(f"analyze, {size} abstracts", median(eq.analyze, [unread(size) for _ in range(repeats)]))


def ask():
    eq.ask(QUESTION, unread(20))
    for size in (200, 2000):
        batches = [unread(size) for _ in range(3 if size < 2000 else 1)]
        show(f"ask, {size} records", median(lambda batch: eq.ask(QUESTION, batch), batches))
    took, peer = seconds(eq.ask, QUESTION, unread(6000)), seconds(text_rank, unread(200))
    show("ask, 6,000 records", took, f"TextRank on 200 {peer:.2f} s, {peer / took:.1f}x")
    for limit in (20, 200):
        answer = eq.ask(OPEN_QUESTION, fetch_cohen("Triptans"), limit=limit)
        bench, studies, lengths = Workbench(answer), len(answer.studies), range(100, 1100, 50)
        show(f"A new length, {studies} studies", median(lambda n, a=answer: a.with_length(n).cards, lengths))
        slide = median(lambda words, own=bench: setattr(own.toolbar.words, "value", words), lengths)
        show(f"Widget: the length slider, {studies} studies", slide)
        wordings = ["hedged", "factual", "all"] * 3
        choose = median(lambda name, own=bench: setattr(own.toolbar.wording, "value", name), wordings)
        show(f"Widget: the wording filter, {studies} studies", choose)


def widgets():
    bench = Workbench(keep=False)

    def click(path):
        bench.source.files.path.value = path
        bench.ask_button.click()
        bench.status.wait()
        assert bench.answer

    bench.question.value, bench.source.choice.value = QUESTION, "Files"
    with tempfile.TemporaryDirectory() as folder:
        for size in (200, 2000):
            path = write_records(Path(folder, f"{size}.jsonl"), unread(size))
            show(f"Widget: Ask, a file of {size} records", seconds(click, path))
        for suffix in ("html", "docx", "json"):
            show(f"Export as {suffix}", median(bench.answer.save, [Path(folder, f"answer.{suffix}")] * 3))


def commands():
    def report(name, *command, repeats=5):
        took, peaks = zip(*(process(*command) for _ in range(repeats)), strict=True)
        show(name, statistics.median(took), f"{max(peaks):.0f} MB")

    report("import evidenceqa", sys.executable, "-c", "import evidenceqa")
    report("evidenceqa --help", *COMMAND, "--help")
    report("evidenceqa ask --sample", *COMMAND, "ask", eq.load_sample().questions[0], "--sample")
    with tempfile.TemporaryDirectory() as folder:
        for size in (200, 2000):
            path = write_records(Path(folder, f"{size}.jsonl"), fetch_cohen("ACEInhibitors")[:size])
            library = str(Path(folder, f"{size}.db"))
            report(f"evidenceqa ask --from, {size} records", *COMMAND, "ask", QUESTION, "--from", path)
            report(f"evidenceqa hedges mark, {size} records", *COMMAND, "hedges", "mark", path)
            report(f"evidenceqa library add, {size}", *COMMAND, "library", "add", library, path, repeats=1)
            report(f"evidenceqa library search, {size}", *COMMAND, "library", "search", library, QUESTION)
        code = f"import evidenceqa as eq; eq.summarize({QUESTION!r}, eq.read({path!r}))"
        report("A process that reads and summarises 2,000", sys.executable, "-c", code, repeats=1)


def search():
    questions = [topic.question for topic in fetch_topics("test")[:20]]
    for size in (1000, 10_000):
        retrieval.speed(questions, fetch_cohen()[:size])


PARTS = {
    **{part.__name__: part for part in (summarize, ask, widgets, commands, search)},
    "files": reading_files.main,
    "hedges": hedges.main,
    "rouge": rouge.main,
    "redraw": redraw.main,
}

if __name__ == "__main__":
    names = sys.argv[1:] or list(PARTS)
    if len(names) == 1:
        print(f"\n{names[0]}")
        PARTS[names[0]]()
    else:  # a process each, or they would use up the unseen abstracts
        for name in names:
            subprocess.run([sys.executable, __file__, name], check=True)
