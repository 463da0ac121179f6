"""Does a question find the abstracts that its clinicians cited, and how fast? Beside bm25s with stemming.

python benchmarks/retrieval.py           the test topics, in the pool of all the inquiries' abstracts
python benchmarks/retrieval.py --train   the train topics, in the pool of their own abstracts, for tuning
"""

import argparse
import time
from dataclasses import replace
from functools import partial

import bm25s
import numpy as np
import Stemmer

from evidenceqa.datasets.abstracts import fetch_cohen
from evidenceqa.datasets.inquiries import fetch_topics
from evidenceqa.sources.retrieval import search

DEPTH = 50
RESAMPLES = 2000


def peer(records):
    tokenize = partial(
        bm25s.tokenize, stopwords="en", stemmer=Stemmer.Stemmer("english"), show_progress=False
    )
    model = bm25s.BM25()
    model.index(tokenize([f"{record.title} {record.abstract}" for record in records]), show_progress=False)

    def find(question):
        places, _ = model.retrieve(tokenize(question), k=DEPTH, show_progress=False)
        return [records[place] for place in places[0]]

    return find


def ours(records, rerank=True):
    return partial(search, records=records, limit=DEPTH, rerank=rerank)


SYSTEMS = {"bm25s": peer, "evidenceqa, rerank=False": partial(ours, rerank=False), "evidenceqa": ours}


def recalls(find, topics):
    """Recall at 5 and at 50, a row for each topic."""
    rows = []
    for topic in topics:
        cited, found = {record.pmid for record in topic.records}, [r.pmid for r in find(topic.question)]
        rows.append([len(cited.intersection(found[:depth])) / len(cited) for depth in (5, DEPTH)])
    return np.array(rows)


def quality(name, topics, pool):
    print(f"{name}: {len(topics)} topics, {len(pool):,} records")
    results = {system: recalls(build(pool), topics) for system, build in SYSTEMS.items()}
    draws = np.random.default_rng(0).integers(len(topics), size=(RESAMPLES, len(topics)))
    for system, rows in results.items():
        gain = (rows - results["bm25s"])[:, 0]
        low, high = np.percentile(gain[draws].mean(axis=1), [2.5, 97.5])
        over = f"  gain at 5 {gain.mean():+.3f} (95% CI {low:+.3f} to {high:+.3f})" * (system != "bm25s")
        print(f"  {system:26} recall@5 {rows[:, 0].mean():.3f}  recall@{DEPTH} {rows[:, 1].mean():.3f}{over}")


def speed(questions, pool):
    """Processor time, on one thread, once the models are loaded."""
    print(f"{len(pool):,} records in memory")
    for system, build in SYSTEMS.items():
        search("nothing", [])  # forgets the last index
        start = time.process_time()
        find, times = build(pool), []
        for question in questions:
            find(question)
            times.append(time.process_time() - start)
            start = time.process_time()
        print(f"  {system:26} first {times[0] * 1e3:6.0f} ms, then {np.median(times[1:]) * 1e3:5.1f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--train", action="store_true")
    splits = ["train"] if parser.parse_args().train else ["train", "test"]
    by_split = [fetch_topics(split, with_extracts=False) for split in splits]
    pool = list({r.pmid: r for topics in by_split for topic in topics for r in topic.records}.values())
    topics = by_split[-1]
    quality("Titles and abstracts", topics, pool)
    quality("Abstracts alone", topics, [replace(record, title="") for record in pool])
    crowd = list({record.pmid: record for record in [*fetch_cohen(), *pool]}.values())
    quality("Among Cohen's abstracts too", topics, crowd)


if __name__ == "__main__":
    main()
