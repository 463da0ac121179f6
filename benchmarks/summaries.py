"""Our summaries beside the paper's and sumy's, on the test topics. Run: python benchmarks/summaries.py

sumy gets our sentences, a Snowball stemmer and its own stop words, so it needs no NLTK data.
"""

import re

from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
from sumy.nlp.stemmers import Stemmer
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.summarizers.lsa import LsaSummarizer
from sumy.summarizers.luhn import LuhnSummarizer
from sumy.summarizers.text_rank import TextRankSummarizer
from sumy.utils import get_stop_words

import evidenceqa as eq
from evidenceqa.evaluation import fetch_topics
from evidenceqa.selection.pool import Pool

RATIOS = (0.1, 0.2, 0.3, 0.4)
PEERS = {
    "sumy TextRank": TextRankSummarizer,
    "sumy LexRank": LexRankSummarizer,
    "sumy LSA": LsaSummarizer,
    "sumy Luhn": LuhnSummarizer,
}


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
    systems = {
        "ours": summarized("default", topics),
        "findings": "findings",
        "paper": summarized("paper", topics),
    }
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
            paired = eq.evaluate(["findings", "ours"], topics, RATIOS)
            print(*(paired.compare("findings", ratio=ratio) for ratio in RATIOS), sep="\n")


if __name__ == "__main__":
    quality()
