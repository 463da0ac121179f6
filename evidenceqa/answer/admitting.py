"""Reading records, and admitting those that bear on the question among an answer's cards."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from evidenceqa.answer.card import Card, Quote
from evidenceqa.answer.correcting import relabelled
from evidenceqa.answer.lines import joined_lines
from evidenceqa.answer.making_cards import make_cards
from evidenceqa.question import Question
from evidenceqa.reading.analysis import read_studies
from evidenceqa.reading.study import Arm, Study
from evidenceqa.records import Record
from evidenceqa.screening.bearing import find_bearing
from evidenceqa.screening.fitness import unfit
from evidenceqa.screening.reports import group_reports

LeftOut = list[tuple[Record, str]]


def admit(
    question: Question, cards: Sequence[Card], studies: Sequence[Study], method: str, *, chosen: bool
) -> tuple[list[Card], LeftOut]:
    """The cards with those of these studies, direct and weighty ones first; and the rest, with reasons.

    A further report of a study joins its card.
    """
    bearings = [find_bearing(question, study, chosen=chosen) for study in studies]
    new = sorted(make_cards(question, [each for each in bearings if not each.left_out], method), key=_place)
    heard = [card for card in new if _has_a_say(question, card)]
    heard = heard if heard or cards else [card for card in new if _concludes(card)]
    silence = (
        "reports no side effects" if question.kind == "is it safe" else "reports no result for the treatment"
    )
    left_out = [(card.record, silence) for card in new if all(card is not other for other in heard)]
    left_out += [(each.record, each.left_out) for each in bearings if each.left_out]
    return sorted(_joined([*cards, *heard], len(cards)), key=_place), left_out


def bring_back(
    question: Question, cards: Sequence[Card], study: Study, reason: str, method: str
) -> list[Card]:
    """The cards with that of a study which the user wants. If it is evidence, it is judged as any other."""
    bearing = find_bearing(question, study, chosen=True, wanted=True)
    (card,) = make_cards(question, [bearing], method)
    caution = f"Brought back by the user. It had been left out: {reason}."
    apart = unfit(study.record) or bearing.left_out or card.indirect
    card = replace(card, indirect=apart, restored=True, cautions=(caution, *card.cautions))
    return sorted([*cards, card] if apart else _joined([*cards, card], len(cards)), key=_place)


def with_table(question: Question, cards: Sequence[Card], method: str) -> tuple[Card, ...]:
    """Cards that were saved without lines, with the lines of their abstracts. The user's labels hold."""
    studies = read_studies([card.record for card in cards], method=method)
    bearings = [find_bearing(question, study, chosen=True) for study in studies]
    tabled = []
    for card, read in zip(cards, make_cards(question, bearings, method), strict=True):
        card = replace(card, lines=read.lines, details=read.details)
        for quote in (quote for quote in card.quotes if quote.set_by == "user"):
            card = relabelled(card, quote.key, quote.section)
        tabled.append(card)
    return tuple(tabled)


def _place(card: Card) -> tuple[bool, float]:
    return not card.direct, -card.weight


def _joined(cards: list[Card], settled: int) -> Iterator[Card]:
    """One card for each study. The first ``settled`` may hold edits, so none of them joins another."""
    studies = [
        Study(
            record=c.record,
            design=c.design,
            size=c.size,
            studies=c.studies,
            details=c.details,
            arms=tuple(Arm(name=a) for a in c.arms),
        )
        for c in cards
    ]
    for first, *later in group_reports(studies):
        yield from (cards[place] for place in later if place < settled)
        card = cards[first]
        for place in later:
            card = card if place < settled else _with_report(card, cards[place])
        yield card


def _with_report(card: Card, report: Card) -> Card:
    """Of a further report, only a harm that is not yet named, or a new kind of result, may be shown."""
    shown = [quote for quote in card.quotes if quote.priority]
    seen, warned = {(quote.section, quote.on_outcome) for quote in shown}, set().union(*map(_harms, shown))

    def is_new(quote: Quote) -> bool:
        plain = quote.section not in ("context", "direction unclear")
        return bool(_harms(quote) - warned) or (plain and (quote.section, quote.on_outcome) not in seen)

    # What a side analysis calls its main result is not the study's.
    quotes = (
        replace(
            quote,
            priority=round(0.8 * quote.priority * is_new(quote), 3),
            role="result" if quote.role == "main result" else quote.role,
        )
        for quote in report.quotes
    )
    counted = (
        f"{len(card.reports) + 1} papers report this one study.",
        f"{len(card.reports) + 2} papers report this one study.",
    )
    return replace(
        card,
        reports=(*card.reports, report.record),
        restored=card.restored or report.restored,
        quotes=(*card.quotes, *quotes),
        lines=joined_lines(card.lines, report.lines),
        details=(*card.details, *(detail for detail in report.details if detail.kind == "acronym")),
        cautions=(*(caution for caution in card.cautions if caution != counted[0]), counted[1]),
    )


def _harms(quote: Quote) -> set[str]:
    return {finding.outcome.lower() for finding in quote.findings if finding.verdict == "worse"}


def _has_a_say(question: Question, card: Card) -> bool:
    """Whether it has a result. A review has one too if it finds that the evidence is lacking."""
    return any(
        quote.section != "context" or question.notice or (card.is_review and quote.role == "limits")
        for quote in card.quotes
        if quote.priority > 0
    )


def _concludes(card: Card) -> bool:
    """Whether it is a direct review with a conclusion, which is worth showing where no study has a result."""
    return (
        card.direct and card.is_review and any(q.priority > 0 and q.role == "conclusion" for q in card.quotes)
    )
