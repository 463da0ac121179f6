"""The background, methods, results and conclusions of an abstract that has no headings."""

from collections.abc import Sequence

import numpy as np

from evidenceqa.reading.sentence import Sentence
from evidenceqa.reading.wordmodel import WordModel, load_word_model, word_terms
from evidenceqa.text.folding import fold
from evidenceqa.text.sentences import Part

MODEL_FILE = "parts.npz"
PARTS: tuple[Part, ...] = ("background", "methods", "results", "conclusions")


def sentence_parts(sentences: Sequence[Sentence]) -> list[Part]:
    """Each sentence's part: by its heading where the abstract has several, and otherwise inferred."""
    if len({sentence.part for sentence in sentences}) > 2:
        return [sentence.part for sentence in sentences]
    inferred = infer_parts([sentence.text for sentence in sentences])
    # A pasted sentence or two have no parts to infer.
    return [
        s.part or (part if len(inferred) > 2 else "") for s, part in zip(sentences, inferred, strict=True)
    ]


def infer_parts(sentences: Sequence[str], model: WordModel | None = None) -> list[Part]:
    """Each sentence's part: the likeliest run of parts that never turns back.

    >>> infer_parts(["Gout is common.", "We randomised 80 men.", "Pain fell (P = 0.01).", "Rest may help."])
    ['background', 'methods', 'results', 'conclusions']
    """
    model = model or load_word_model(MODEL_FILE)
    totals = [np.zeros(len(PARTS))]
    for terms in sentence_terms(sentences):
        totals.append(np.maximum.accumulate(totals[-1]) + model.score(terms))
    parts = []
    latest = len(PARTS) - 1
    for total in totals[:0:-1]:
        latest = int(total[: latest + 1].argmax())
        parts.append(PARTS[latest])
    return parts[::-1]


def sentence_terms(sentences: Sequence[str]) -> list[list[str]]:
    """Each sentence's words, with its opening word and its place as further terms."""
    examples = []
    for index, sentence in enumerate(sentences):
        terms = word_terms(fold(sentence[:600]))
        place = (
            f"FIRST {min(index, 3)}",
            f"LAST {min(len(sentences) - index, 4)}",
            f"AT {6 * index // len(sentences)}",
        )
        examples.append([*terms, *place, *(f"OPENS {word}" for word in terms[:1])])
    return examples
