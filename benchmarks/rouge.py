"""ROUGE beside rouge-score: the same pairs, all four variants, with stemming. Run: python benchmarks/rouge.py

"One summary" scores each reference once; "twelve summaries" is three systems at four ratios.
Ours starts each run with empty caches. Both sides' imports are left out.
"""

import time

from rouge_score.rouge_scorer import RougeScorer

import evidenceqa as eq
from evidenceqa.evaluation import fetch_topics, rouge

SYSTEMS, RATIOS = ("lead", "longest", "random"), (0.2, 0.1, 0.3, 0.4)


def ours(work):
    rouge._tokenize.cache_clear()
    rouge._porter().cache_clear()
    prepared = [(rouge.Reference(reference), summaries) for reference, summaries in work]
    return [reference.score(summary) for reference, summaries in prepared for summary in summaries]


def theirs(work):
    scorer = RougeScorer(["rouge1", "rouge2", "rougeL", "rougeLsum"], use_stemmer=True)
    return [scorer.score(reference, summary) for reference, summaries in work for summary in summaries]


def timed(function, work):
    start = time.process_time()
    scores = function(work)
    return time.process_time() - start, [value for own in scores for score in own.values() for value in score]


def main():
    topics = fetch_topics("test")
    result = eq.evaluate(SYSTEMS, topics, RATIOS)
    for name, count in (("one summary", 1), ("twelve summaries", 12)):
        work = [
            (
                topic.summary,
                [result.summary(system, topic, ratio) for system in SYSTEMS for ratio in RATIOS][:count],
            )
            for topic in topics
        ]
        (our_time, our_values), (their_time, their_values) = timed(ours, work), timed(theirs, work)
        gap = max(abs(own - other) for own, other in zip(our_values, their_values, strict=True))
        print(
            f"{name} for each of {len(topics)} topics: ours {our_time:.2f} s, rouge-score {their_time:.2f} s "
            f"({their_time / our_time:.1f} times as fast); largest difference {gap:.0e}"
        )


if __name__ == "__main__":
    main()
