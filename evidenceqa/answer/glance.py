"""The evidence at a glance: what was searched, and what kinds of study bear on the question."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from evidenceqa.answer.card import Card

ABOUT = "These are quotes from abstracts, labelled automatically. This is not a systematic review."


@dataclass(frozen=True, kw_only=True)
class Search:
    """Where the records came from. ``found`` is how many the source held or matched; ``date`` is ISO."""

    source: str = ""
    query: str = ""
    date: str = ""
    found: int = 0
    read: int = 0
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Glance:
    """Sentences for the head of an answer. They count studies by design, and never by result."""

    evidence: str
    reading: str
    left_out: tuple[tuple[str, int], ...]
    notices: tuple[str, ...]


def describe_evidence(studies: Sequence[Card]) -> str:
    """Such as "1 systematic review and 6 randomised trials bear directly on this." """
    direct = Counter(card.design for card in studies if card.direct)
    counts = [_count(number, design) for design, number in direct.items()]
    if not counts:
        text = "No study among those read bears directly on this."
    else:
        listed = " and ".join(filter(None, [", ".join(counts[:-1]), counts[-1]]))
        text = f"{listed} {'bears' if direct.total() == 1 else 'bear'} directly on this."
    if indirect := len(studies) - direct.total():
        text += f" {_count(indirect, 'study')} {'gives' if indirect == 1 else 'give'} indirect evidence."
    return text


def _count(number: int, design: str) -> str:
    name = design if design not in ("", "unclear") else "study of unclear design"
    if number != 1 and not name.endswith("series"):
        name = name.replace("study", "studies") if "study" in name else f"{name}s"
    return f"{number:,} {name}"
