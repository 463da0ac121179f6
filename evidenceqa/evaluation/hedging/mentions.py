"""Filtering out the drugs and diseases that are named in speculative sentences (Szarvas, section 3.1.3)."""

from collections.abc import Callable, Sequence

from evidenceqa.datasets.bioscope import MarkedSentence
from evidenceqa.evaluation.hedging.scores import Row, flag_scores
from evidenceqa.terms import Term, find_terms


def find_mentions(sentence: str) -> list[Term]:
    """The drugs and diseases that a sentence names."""
    return [term for term in find_terms(sentence) if term.kind in ("drug", "disease")]


def score_filter(sentences: Sequence[MarkedSentence], is_hedged: Callable[[str], bool]) -> Row:
    """How well dropping the mentions in a hedged sentence removes the speculative ones, and only those."""
    owners = [sentence for sentence in sentences for _ in find_mentions(sentence.text)]
    wanted = [sentence.hedged for sentence in owners]
    removed = [is_hedged(sentence.text) for sentence in owners]
    return {"mentions": len(owners), "speculative": sum(wanted), **flag_scores(wanted, removed)}
