"""The user's corrections to a card. A line of the table and the quote that it comes from never disagree."""

from dataclasses import replace
from typing import Any

from evidenceqa.answer.card import Card, Line, Qualifier, Quote, Section
from evidenceqa.answer.sides import SECTION_OF, SIDE_EFFECTS
from evidenceqa.errors import EvidenceError
from evidenceqa.reading.study import Finding, Verdict

VERDICTS: tuple[Verdict, ...] = ("better", "worse", "no clear difference", "unclear")
_VERDICT_OF: dict[Section, Verdict] = {
    "benefits": "better",
    "harms": "worse",
    "no clear difference": "no clear difference",
    "direction unclear": "unclear",
}


def with_quote(card: Card, key: str, **changes: Any) -> Card:
    return replace(card, quotes=tuple(replace(q, **changes) if q.key == key else q for q in card.quotes))


def with_line(card: Card, key: str, **changes: Any) -> Card:
    return replace(card, lines=tuple(replace(n, **changes) if n.key == key else n for n in card.lines))


def relabelled(card: Card, key: str, section: Section) -> Card:
    """A quote's lines follow its new label, unless they disagree: then it is not known which was meant."""
    lines = [line for line in card.lines if line.quote_key == key]
    for line in lines if len({line.finding.verdict for line in lines}) == 1 else ():
        if verdict := _VERDICT_OF.get(section):
            card = _with_verdict(card, line, verdict)
        adverse = section == "side effects" or (line.side_effect and line.finding.adverse)
        card = with_line(card, line.key, dropped=section == "context", side_effect=adverse, set_by="user")
    return with_quote(card, key, section=section, detail="", set_by="user")


def corrected(card: Card, line: Line, verdict: Verdict) -> Card:
    """With a line's verdict set by the user, and its quote marked by what its lines now say."""
    if verdict not in VERDICTS:
        raise EvidenceError(f"A verdict must be one of {', '.join(VERDICTS)}; {verdict!r} is not.")
    card = _with_verdict(card, line, verdict)
    beside = [each for each in card.lines if each.quote_key == line.quote_key]
    agreed = verdict if all(each.finding.verdict == verdict for each in beside) else "mixed"
    section: Section = SECTION_OF.get(agreed, "direction unclear")
    detail: Qualifier = "listed" if agreed == "mixed" else ""
    if all(each.side_effect for each in beside):
        section, detail = "side effects", SIDE_EFFECTS.get(agreed, "listed")
    return with_quote(card, line.quote_key, section=section, detail=detail, set_by="user")


def with_corrections_of(old: Card, card: Card, *, labels: bool) -> Card:
    """With the pins of an earlier card of the study; and, if ``labels``, its labels and dropped lines."""

    def said(line: Line) -> tuple[str, ...]:
        return line.finding.sentence.text, line.finding.outcome, line.finding.arm, line.finding.comparator

    quotes, lines = {quote.text: quote for quote in old.quotes}, {said(line): line for line in old.lines}
    pairs = [(quote.key, quotes[quote.text]) for quote in card.quotes if quote.text in quotes]
    relabels = [(key, was) for key, was in pairs if labels and was.set_by == "user"]
    for key, was in relabels:
        card = relabelled(card, key, was.section) if not was.detail else card
    for line, then in ((line, lines[said(line)]) for line in card.lines if labels and said(line) in lines):
        card = _with_verdict(card, line, then.finding.verdict) if then.set_by == "user" else card
        card = with_line(card, line.key, dropped=then.dropped)
    for key, was in relabels:
        card = with_quote(card, key, section=was.section, detail=was.detail, set_by="user")
    for key in (key for key, was in pairs if was.pinned):
        card = with_quote(card, key, pinned=True)
    return replace(card, restored=card.restored or old.restored)


def _with_verdict(card: Card, line: Line, verdict: Verdict) -> Card:
    def changed(finding: Finding) -> Finding:
        same = (finding.start, finding.arm, finding.comparator) == place
        return replace(finding, verdict=verdict, guess=verdict, non_inferior=False) if same else finding

    def own(quote: Quote) -> Quote:
        return replace(quote, findings=tuple(map(changed, quote.findings)))

    place = line.finding.start, line.finding.arm, line.finding.comparator
    card = replace(card, quotes=tuple(own(q) if q.key == line.quote_key else q for q in card.quotes))
    return with_line(card, line.key, finding=changed(line.finding), set_by="user")
