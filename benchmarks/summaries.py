"""The summariser beside the paper's method and sumy. Run: python benchmarks/summaries.py [quality|speed]

Quality is on the 40 test topics, through eq.summarize and eq.evaluate. sumy gets our sentences, a Snowball
stemmer and its own stop words, so it needs no NLTK data. Speed is for abstracts that neither side has seen,
from the raw text, after one call that loads the models; ours includes labelling the chosen sentences.
"""

import re
import statistics
import sys
import time

from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
from sumy.nlp.stemmers import Stemmer
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.summarizers.lsa import LsaSummarizer
from sumy.summarizers.luhn import LuhnSummarizer
from sumy.summarizers.text_rank import TextRankSummarizer
from sumy.utils import get_stop_words

import evidenceqa as eq
from evidenceqa.datasets.abstracts import fetch_cohen
from evidenceqa.evaluation import fetch_topics
from evidenceqa.selection.pool import Pool
from evidenceqa.selection.scoring import score_records

RATIOS = (0.1, 0.2, 0.3, 0.4)
PEERS = {
    "sumy TextRank": TextRankSummarizer,
    "sumy LexRank": LexRankSummarizer,
    "sumy LSA": LsaSummarizer,
    "sumy Luhn": LuhnSummarizer,
}
QUESTION = "Do ACE inhibitors reduce mortality in heart failure?"


class Words:
    """The part of sumy's tokenizer that a ready-made sentence needs."""

    to_words = staticmethod(re.compile(r"[^\W\d_][\w'-]*").findall)


def sumy_scores(kind, texts):
    """sumy's rating of each sentence, which it passes to a function given in place of a count."""
    summarizer = kind(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    rated = []
    document = ObjectDocumentModel([Paragraph([Sentence(text, Words) for text in texts])])
    summarizer(document, lambda ranked: rated.extend(ranked) or ())
    return [float(info.rating) for info in sorted(rated, key=lambda info: info.order)]


def summarized(method, topics):
    """The scores that eq.summarize gives, which at ratio 1 are those of every sentence."""
    scores = {
        topic.question: eq.summarize(topic.question, topic.records, ratio=1, method=method).scores
        for topic in topics
    }
    return lambda question, sentences: scores[question]


def rated_by(kind, topics):
    scores = {topic.question: sumy_scores(kind, Pool(topic.records).texts) for topic in topics}
    return lambda question, sentences: scores[question]


def quality():
    topics = fetch_topics("test")
    systems = {"ours": summarized("default", topics), "paper": summarized("paper", topics)}
    systems |= {name: rated_by(kind, topics) for name, kind in PEERS.items()}
    systems |= {"longest": "longest", "random": "random"}
    for unit in ("sentences", "words"):
        result = eq.evaluate(systems, topics, RATIOS, unit=unit)
        means = result.scores.pivot_table("F", "system", "ratio", sort=False)
        print(f"\nSentence F, with the ratio as a share of the {unit}\n{means.round(3)}\n")
        print(result.table(["F", "ROC area", "ROUGE-Lsum F (extract)", "words"], ratio=0.2))
        print(result.compare("ours", ratio=0.2))
        if unit == "sentences":
            print(result.survival_table(ratio=0.2))


def seconds(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def speed():
    records = fetch_cohen("ACEInhibitors", "BetaBlockers", "Statins")
    batches = [records[start : start + 50] for start in range(0, 550, 50)]
    runs = {
        "eq.summarize": lambda batch: eq.summarize(QUESTION, batch, ratio=0.2),
        "ranking alone": lambda batch: score_records(QUESTION, batch),
        "sumy TextRank": lambda batch: sumy_scores(TextRankSummarizer, Pool(batch).texts),
    }
    for run in runs.values():
        run(batches[0])
    # Both sides get the same sentences, and ours goes first, so it is the one that pays for splitting them.
    shares = {"eq.summarize": batches[1:6], "ranking alone": batches[6:], "sumy TextRank": batches[1:6]}
    for name, run in runs.items():
        median = statistics.median(seconds(run, batch) for batch in shares[name])
        print(f"{name}, 50 abstracts: {median:.3f} s (median of 5)")
    again = seconds(lambda: eq.summarize(QUESTION, batches[5], ratio=0.1))
    print(f"The same 50 at a shorter length: {again:.4f} s")
    for start, count in ((550, 500), (1050, 2000)):
        batch = records[start : start + count]
        for method in ("default", "paper"):
            took = seconds(score_records, QUESTION, batch, method)
            print(f"Ranking {len(batch)} abstracts, {method}: {took:.2f} s")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["quality", "speed"]:
        {"quality": quality, "speed": speed}[part]()
