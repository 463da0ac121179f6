"""Made-up studies whose outcomes are read as stated, so that a rule is tested apart from the model."""

from dataclasses import replace

import evidenceqa as eq
from evidenceqa.reading import stored
from evidenceqa.reading.sentence import POLARITIES

CLASSES = dict(zip("PNZO", POLARITIES, strict=True))
GOUT = "Does zorblax help gout?"


def study(*lines, **metadata):
    """Each line is a class (P, N, Z or O), flags (a adverse, x mixed, ? not confident), and a sentence."""
    codes, texts = zip(*(line.split(" ", 1) for line in lines), strict=True)
    record = eq.Record(abstract=" ".join(texts), **metadata)
    sentences = [
        replace(
            sentence,
            polarity=CLASSES[code[0]],
            probabilities=tuple(float(name == code[0]) for name in CLASSES),
            confident="?" not in code,
            adverse="a" in code,
            mixed="x" in code,
        )
        for code, sentence in zip(codes, eq.analyze(record, method="paper"), strict=True)
    ]
    stored.restore(record, stored.dump(sentences))
    return record


def trial(*results, arms="zorblax or placebo", size=120, condition="gout", **metadata):
    """A randomised trial with these results."""
    people = f"{size} adults with {condition}"
    design = f"O METHODS: In this double-blind trial, {people} were randomly assigned to {arms}."
    first, *rest = results
    return study(design, first.replace(" ", " RESULTS: ", 1), *rest, **metadata)


def review(*lines, title="Zorblax for gout: a systematic review and meta-analysis", **metadata):
    search = (
        "O METHODS: We searched MEDLINE and Embase for randomised trials in gout, and included 12 trials."
    )
    return study(search, *lines, title=title, **metadata)


def claims(answer):
    """The labels of the quotes that are not context."""
    return [quote.label for quote in answer.sentences if quote.section != "context"]


def reasons(answer):
    return [reason for _, reason in answer.excluded]
