"""The evidence at a glance: what was searched, and what kinds of study bear on the question."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from evidenceqa.answer.card import Card, listed
from evidenceqa.question import Question
from evidenceqa.reading.study import DESIGNS

ABOUT = "These are quotes from abstracts, labelled automatically. This is not a systematic review."
NO_SIDE_EFFECTS = "No quote shown is about side effects. That does not mean that the treatment is safe."
_THIN = 3


@dataclass(frozen=True, kw_only=True)
class Search:
    """Where the records came from. ``found`` is how many the source held or matched; ``date`` is ISO.

    ``translation`` is the query as PubMed understood it. ``checked`` says that the records' retraction status
    came from PubMed, and not only from a file.
    """

    source: str = ""
    query: str = ""
    translation: str = ""
    date: str = ""
    found: int = 0
    read: int = 0
    warnings: tuple[str, ...] = ()
    checked: bool = False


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
    counts = [_count(number, design) for design in DESIGNS if (number := direct[design])]
    if not counts:
        text = "No study among those read bears directly on this."
    else:
        text = f"{listed(counts)} {'bears' if direct.total() == 1 else 'bear'} directly on this."
    if indirect := len(studies) - direct.total():
        text += f" {_count(indirect, 'study')} {'gives' if indirect == 1 else 'give'} indirect evidence."
    return text


def notices(
    question: Question, search: Search, studies: Sequence[Card], shown: Sequence[Card]
) -> Iterator[str]:
    """What a reader must know so as not to read too much into the answer."""
    if question.notice:
        yield question.notice
    yield from search.warnings
    direct = [card for card in studies if card.direct]
    if not studies:
        yield "Nothing relevant was found in this source. That does not show that no evidence exists."
        return
    if not shown:
        yield "No quote fits the chosen length and wording."
    elif hidden := len(direct) - sum(card.direct for card in shown):
        yield f"The length and wording leave out {_count(hidden, 'more study')} of direct bearing."
    if len(direct) < _THIN and not any(card.design == "systematic review" for card in direct):
        yield "The evidence here is thin."
    sections = {quote.section for card in shown for quote in card.quotes}
    if "no clear difference" in sections:
        yield '"No clear difference" does not mean no effect: a study may be too small to find one.'
    if shown and not question.notice and "side effects" not in sections:
        yield NO_SIDE_EFFECTS
    if not search.checked:
        yield "Retraction status was not checked against PubMed."


def _count(number: int, design: str) -> str:
    name = design if design != "other" else "study of unclear design"
    if number != 1:
        name = name.replace("study", "studies") if "study" in name else f"{name}s".replace("siss", "ses")
    return f"{number:,} {name}"
