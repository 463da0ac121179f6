"""Made-up studies, which the shipped reader reads."""

import evidenceqa as eq

GOUT = "Does zorblax help gout?"


def study(*sentences, **metadata):
    return eq.Record(abstract=" ".join(sentences), **metadata)


def trial(*results, arms="zorblax or placebo", size=120, condition="gout", **metadata):
    """A randomised trial with these results."""
    people = f"{size} adults with {condition}"
    design = f"METHODS: In this double-blind trial, {people} were randomly assigned to {arms}."
    return study(design, "RESULTS:", *results, **metadata)


def review(*lines, title="Zorblax for gout: a systematic review and meta-analysis", **metadata):
    search = "METHODS: We searched MEDLINE and Embase for randomised trials in gout, and included 12 trials."
    return study(search, *lines, title=title, **metadata)


def claims(answer):
    """The labels of the quotes that are not context."""
    return [quote.label for quote in answer.sentences if quote.section != "context"]


def reasons(answer):
    return [reason for _, reason in answer.excluded]
