"""Making the card of a study that passed screening: each sentence's mark, role and priority."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace

from evidenceqa.answer.card import OUTRUNS, Card, Gloss, Line, Quote, QuoteRole, record_key
from evidenceqa.answer.lines import conclusion_outruns_result, make_lines
from evidenceqa.answer.naming import listed
from evidenceqa.answer.sides import Marking, asked_findings, take_side
from evidenceqa.patterns import Patterns
from evidenceqa.publication_status import PublicationStatus, read_status
from evidenceqa.question import Question
from evidenceqa.reading.parts import sentence_parts
from evidenceqa.reading.sentence import Sentence
from evidenceqa.reading.study import Arm, Detail, Finding, Study
from evidenceqa.screening.bearing import Bearing
from evidenceqa.screening.phrases import seek
from evidenceqa.selection import score_sentences
from evidenceqa.terms.words import name_key
from evidenceqa.text.sentences import Part

_SENTENCE_FIELDS = [field.name for field in fields(Sentence) if field.init]
_PATTERNS = Patterns("quotes", ignore_case=True)
_ROLES = {"main result": 0.45, "conclusion": 0.35, "result": 0.2, "side effects": 0.1}
_CONTEXT = {"limits": 0.25, "conclusion": 0.15}
_PLAIN_LENGTH = 35


def make_cards(question: Question, bearings: Sequence[Bearing], method: str) -> list[Card]:
    """A card for each study, with every sentence marked."""
    sentences = [sentence for bearing in bearings for sentence in bearing.study.sentences]
    scores = iter(score_sentences(question.text, sentences, method).tolist())
    cards = []
    for bearing in bearings:
        findings, parts = list(asked_findings(question, bearing)), sentence_parts(bearing.study.sentences)
        quotes = _quotes(question, bearing, findings, parts, [next(scores) for _ in parts])
        cards.append(_card(bearing, list(quotes), make_lines(question, bearing, findings, parts)))
    return cards


def _quotes(
    question: Question, bearing: Bearing, findings: list[Finding], parts: list[Part], scores: list[float]
) -> Iterator[Quote]:
    study, outcome = bearing.study, seek(question.outcome or question.condition)
    rivals = {arm.name for arm in (bearing.asked if question.open else bearing.rivals).arms}
    main, opening = (
        _main_result(findings, study, parts),
        parts.index("conclusions") if "conclusions" in parts else -1,
    )
    for index, (sentence, part, score) in enumerate(zip(study.sentences, parts, scores, strict=True)):
        own = tuple(finding for finding in findings if finding.sentence is sentence)
        named = _names_any(sentence, bearing.asked.arms) or bool(
            seek(question.treatment).places(sentence.text)
        )
        side = (
            take_side(question, study, own)
            if own
            else _without_findings(question, bearing, sentence, part, named)
        )
        comparators = [finding.comparator for finding in side.findings if finding.comparator]
        quote = Quote(
            **{name: getattr(sentence, name) for name in _SENTENCE_FIELDS},
            findings=own,
            section=side.section,
            detail=side.detail,
            treatment=listed(finding.arm for finding in side.findings),
            comparator=listed(_with_dose(name, bearing) for name in comparators),
            notes=_notes(sentence, study),
            leans=leans(sentence),
            on_outcome=outcome.reported(sentence.text),
        )
        # A review's conclusion on all its treatments together is context for each of them.
        of_others = (
            not own
            and any(f.sentence is sentence for f in study.findings)
            and not (named and study.is_review)
        )
        quote = replace(
            quote, role="" if of_others and not question.notice else _role(quote, part, sentence is main)
        )
        # A rank within the abstract means the same for both methods, whose scores have different scales.
        rank = sum(other < score for other in scores) / max(1, len(scores) - 1)
        rival = not rivals.isdisjoint(comparators)
        worth = priority(question, quote, rank, review=study.is_review, named=named, rival=rival)
        # A review's authors open their conclusions with what matters most.
        worth += 0.2 * bool(worth and study.is_review and index == opening)
        yield replace(quote, priority=round(worth, 3))


def _without_findings(
    question: Question, bearing: Bearing, sentence: Sentence, part: Part, named: bool
) -> Marking:
    """A result that the reader gave to no arm may still be the treatment's, so it stands with no verdict."""
    study, asked = bearing.study, bearing.asked.arms
    others = [arm for arm in study.arms if not arm.control and arm not in asked]
    placed = any(finding.sentence is sentence for finding in study.findings)
    # A study of other treatments that the user brought back has only such results.
    of_it = (
        named
        or (bearing.left_out and not asked)
        or not (study.is_review or _names_any(sentence, others) or (others and not asked))
    )
    if (
        question.notice
        or sentence.polarity == "none"
        or part == "background"
        or not of_it
        or (placed and asked)
    ):
        return Marking("context")
    if grades_evidence(sentence):
        return Marking("context")
    return Marking("side effects", "listed") if sentence.adverse else Marking("direction unclear")


def _main_result(findings: Sequence[Finding], study: Study, parts: Sequence[Part]) -> Sentence | None:
    """The first result on a primary outcome in all patients or, failing that, the first comparison."""
    concluding = {s.start for s, part in zip(study.sentences, parts, strict=True) if part == "conclusions"}
    results = [f for f in findings if f.sentence.start not in concluding and not f.subgroup]
    best = max(results, key=lambda f: (f.primary, not f.adverse, bool(f.comparator)), default=None)
    return best.sentence if best and (best.primary or not best.adverse) else None


def _role(quote: Quote, part: Part, main: bool) -> QuoteRole:
    if quote.section == "context":
        limits = part != "background" and weighs_evidence(quote)
        return "limits" if limits else "conclusion" if part == "conclusions" else ""
    if part == "conclusions":
        return "conclusion"
    return "main result" if main else "side effects" if quote.section == "side effects" else "result"


def _card(bearing: Bearing, quotes: list[Quote], lines: tuple[Line, ...]) -> Card:
    study, own, status = bearing.study, bearing.asked.arms, read_status(bearing.record)
    results = sorted((q for q in quotes if q.priority and q.treatment), key=lambda q: -q.priority)
    compared = Counter(f.comparator for quote in results for f in quote.findings if f.comparator)
    rivals = (
        bearing.rivals.arms
        or [other for arm, other in bearing.asked.additions if arm in own]
        or [arm for arm in study.arms if arm not in own]
    )
    comparator = rivals[0].name if len(rivals) == 1 else next(iter(compared), "")
    # "Matching placebo" and "placebo tablets" stand under one heading.
    placebo = any(arm.name == comparator and arm.kind == "placebo" for arm in study.arms)
    comparator = "placebo" if placebo and "placebo" in comparator and "plus" not in comparator else comparator
    return Card(
        key=record_key(study.record),
        record=study.record,
        design=study.design,
        size=study.size,
        studies=study.studies,
        population=study.population,
        arms=tuple(map(str, study.arms)),
        registry_ids=status.registry_ids,
        non_inferiority=status.non_inferiority,
        treatment=listed(arm.name for arm in own) if len(own) == 1 or not results else results[0].treatment,
        comparator=_with_dose(comparator, bearing),
        indirect=bearing.indirect,
        cautions=(
            *_cautions(status),
            *[OUTRUNS] * (not study.is_review and conclusion_outruns_result(lines, quotes)),
        ),
        details=_details(study),
        lines=lines,
        weight=round(bearing.weight, 3),
        quotes=tuple(quotes),
    )


def _details(study: Study) -> tuple[Detail, ...]:
    """Those that hold for the whole study. A review's trials each have their own blinding and length."""
    kinds = (
        ("funder",)
        if study.is_review
        else ("acronym", "duration", "blinding", "stopping", "losses", "funder")
    )
    return tuple(detail for detail in study.details if detail.kind in kinds)


def _cautions(status: PublicationStatus) -> Iterator[str]:
    if status.concern:
        yield "The journal has published an expression of concern about this paper."
    if status.erratum:
        yield "A correction to this paper has been published."
    if status.non_inferiority:
        yield "A non-inferiority trial: it asks only whether a treatment is not much worse."


def _names_any(sentence: Sentence, arms: Iterable[Arm]) -> bool:
    words = f" {name_key(sentence.text)} "
    return any(f" {name_key(wording)} " in words for arm in arms for wording in arm.wordings)


def _with_dose(name: str, bearing: Bearing) -> str:
    """A comparator's name, with its dose where that is not the one that was asked about."""
    return next(
        (str(arm) for arm in bearing.rivals.arms if arm.name == name and bearing.rivals.other_regimen), name
    )


def _notes(sentence: Sentence, study: Study) -> tuple[Gloss, ...]:
    """The meaning of each abbreviation or label that the sentence uses and does not itself explain."""
    text = sentence.text
    return tuple(
        Gloss(short, meaning)
        for short, meaning in study.glossary
        if short.lower() in text.lower()
        and meaning.lower() not in text.lower()
        and re.search(rf"(?<!\w){re.escape(short)}s?(?!\w)", text, re.IGNORECASE if " " in short else 0)
    )


def priority(
    question: Question, quote: Quote, score: float, *, review: bool, named: bool, rival: bool
) -> float:
    """Above zero for a sentence that may be shown. ``score`` is the summariser's, from 0 to 1.

    ``named`` says that it names the treatment, and ``rival`` that it sets it against the asked comparator.
    """
    if quote.section == "context":
        if question.notice:
            return 0.1 + score + _ROLES.get(quote.role, 0) + 0.3 * quote.on_outcome
        worth = _CONTEXT.get(quote.role, 0.0)
        if quote.role == "conclusion" and (quote.leans or not (named or quote.on_outcome)):
            return 0.0
        if quote.role == "limits":
            worth += 0.2 + 0.35 * (quote.part == "conclusions")
        return worth and (worth if review else worth / 2) + 0.1 * score - 0.1 * quote.leans
    safety = question.kind == "is it safe"
    if safety and not (quote.on_outcome or quote.section == "side effects" or quote.harms):
        return 0.0 if quote.section == "benefits" or question.outcome else 0.1
    worth = 0.4 + 0.4 * score + _ROLES.get(quote.role, 0.1)
    # Of two results, show the one that is more surely marked.
    worth += 0.6 * (max((finding.probability for finding in quote.findings), default=0.3) - 0.8)
    worth += 0.5 * (review and quote.role == "conclusion")
    worth += 0.2 * named + 0.15 * bool(quote.comparator) + 0.4 * rival
    worth += (0.8 if question.outcome else 0.2) * quote.on_outcome
    worth += 0.15 * any(finding.primary for finding in quote.findings)
    if quote.section == "side effects":
        worth += (0.5 if safety else -0.35) + 0.15 * (quote.detail != "listed")
    worth -= 0.4 * (quote.section == "direction unclear" and not quote.verdicts) + 0.3 * (
        quote.detail == "within one arm"
    )
    worth -= 0.6 * quote.leans + 0.1 * bool(_PATTERNS.dangling.match(quote.text))
    worth -= 0.25 * quote.subgroup
    worth -= 0.01 * max(0, len(quote.text.split()) - _PLAIN_LENGTH)
    return max(worth, 0.05)


def weighs_evidence(quote: Quote) -> bool:
    """Whether it says that the evidence is lacking, or how good it is, and does not only call for more."""
    lacking = any(finding.verdict == "evidence lacking" for finding in quote.findings)
    return lacking or grades_evidence(quote)


def grades_evidence(sentence: Sentence) -> bool:
    return sentence.part != "methods" and bool(_PATTERNS.quality.search(sentence.text))


def leans(sentence: Sentence) -> bool:
    """Whether it cannot be understood without the sentence before it. Nothing comes before the first."""
    return sentence.start > 0 and bool(_PATTERNS.leaning.search(sentence.text))
