"""The hedge detector beside medspaCy and an n-gram classifier. Run: python benchmarks/hedges.py

The detector and the classifier train on BioScope's abstracts and the clinical training split alone.
Speed is the best of three runs over the clinical test sentences, on one core, with loading left out.
"""

import time

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline

from evidenceqa.datasets.abstracts import fetch_abstracts
from evidenceqa.datasets.hedging import fetch_bioscope
from evidenceqa.reading.hedges import load_keywords
from evidenceqa.training.hedges import fetch_flagged, fit_detector


def per_second(judge, texts):
    times = []
    for _ in range(3):
        start = time.process_time()
        judge(texts)
        times.append(time.process_time() - start)
    return len(texts) / min(times)


def medspacy_context():
    """ConText's own cues of uncertain and hypothetical findings, where medspaCy is installed."""
    try:
        import medspacy
        from loguru import logger
    except ImportError:
        print("medspaCy is not installed, so it is left out. It needs an environment with numpy<2.")
        return {}
    logger.remove()
    nlp = medspacy.load(medspacy_enable=["medspacy_context"])
    nlp.add_pipe("sentencizer", first=True)
    kinds = ("POSSIBLE_EXISTENCE", "HYPOTHETICAL")
    return {
        "medspaCy ConText": lambda texts: [
            any(cue.category in kinds for cue in doc._.context_graph.modifiers) for doc in nlp.pipe(texts)
        ]
    }


def main():
    marked, flagged = fetch_bioscope("abstracts"), fetch_flagged()
    detector, keywords = fit_detector(marked, flagged), load_keywords()
    peer = make_pipeline(
        CountVectorizer(ngram_range=(1, 3), binary=True, min_df=2),
        LogisticRegression(l1_ratio=1, solver="liblinear", random_state=0),
    ).fit(*zip(*flagged, *((sentence.text, sentence.hedged) for sentence in marked), strict=True))
    systems = {
        "default, hedged or not": lambda texts: [detector.is_hedged(text) for text in texts],
        "default, cues and scopes": lambda texts: [bool(detector.find_cues(t, 0, len(t))) for t in texts],
        "keyword list": lambda texts: [keywords.is_hedged(text) for text in texts],
        "scikit-learn L1 maxent": peer.predict,
        **medspacy_context(),
    }
    clinical = [(s.text, "h" in s.flags) for abstract in fetch_abstracts("test") for s in abstract.sentences]
    articles = [(sentence.text, sentence.hedged) for sentence in fetch_bioscope("flybase", "bmc")]
    print(f"{'':26}{'sentences/s':>12}{'clinical F1':>13}{'articles F1':>13}")
    for name, judge in systems.items():
        speed = per_second(judge, [text for text, _ in clinical])
        scores = [
            f"{f1_score([flag for _, flag in own], judge([text for text, _ in own])):13.3f}"
            for own in (clinical, articles)
        ]
        print(f"{name:26}{speed:12,.0f}{''.join(scores)}")


if __name__ == "__main__":
    main()
