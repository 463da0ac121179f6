"""Score the term tagger on BC5CDR's test set, by exact spans, and time it."""

import time

from evidenceqa.datasets.expert_labels import fetch_marked_texts
from evidenceqa.terms import find_terms, lookup

KINDS = {"Disease": ("disease",), "Chemical": ("drug", "chemical")}


def main():
    texts = fetch_marked_texts("Test")
    start = time.process_time()
    lookup("aspirin")
    loaded = time.process_time()
    found = [find_terms(text) for text, _ in texts]
    rate = len(texts) / (time.process_time() - loaded)
    print(f"Loading {1e3 * (loaded - start):.0f} ms, {rate:,.0f} abstracts a second")
    for name, kinds in KINDS.items():
        ours = {
            (n, term.start, term.end) for n, terms in enumerate(found) for term in terms if term.kind in kinds
        }
        marked = {(n, *span) for n, text in enumerate(texts) for *span, kind in text.mentions if kind == name}
        right = len(ours & marked)
        print(
            f"{name}: precision {right / len(ours):.2f}, recall {right / len(marked):.2f}, "
            f"F1 {2 * right / (len(ours) + len(marked)):.2f}"
        )


if __name__ == "__main__":
    main()
