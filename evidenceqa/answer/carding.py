"""Making the card of a study that passed screening."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace

from evidenceqa.answer.card import OUTRUNS, Card, Line, Note, Quote, Role, record_key
from evidenceqa.answer.lines import conclusion_outruns_result, make_lines
from evidenceqa.answer.naming import listed
from evidenceqa.answer.priorities import grades_evidence, leans, priority, weighs_evidence
from evidenceqa.answer.sides import Marking, asked_findings, take_side
from evidenceqa.question import Question
from evidenceqa.reading.parts import sentence_parts
from evidenceqa.reading.sentence import Sentence
from evidenceqa.reading.study import Arm, Detail, Finding, Study
from evidenceqa.screening.bearing import Bearing
from evidenceqa.screening.phrases import seek
from evidenceqa.selection import score_sentences
from evidenceqa.standing import Standing, read_standing
from evidenceqa.terms.words import name_key
from evidenceqa.text.sentences import Part

_SENTENCE_FIELDS = [field.name for field in fields(Sentence) if field.init]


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
            not own and any(f.sentence is sentence for f in study.findings) and not (named and study.review)
        )
        quote = replace(
            quote, role="" if of_others and not question.notice else _role(quote, part, sentence is main)
        )
        # A rank within the abstract means the same for both methods, whose scores have different scales.
        rank = sum(other < score for other in scores) / max(1, len(scores) - 1)
        rival = not rivals.isdisjoint(comparators)
        worth = priority(question, quote, rank, review=study.review, named=named, rival=rival)
        # A review's authors open their conclusions with what matters most.
        worth += 0.2 * bool(worth and study.review and index == opening)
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
        or not (study.review or _names_any(sentence, others) or (others and not asked))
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


def _role(quote: Quote, part: Part, main: bool) -> Role:
    if quote.section == "context":
        limits = part != "background" and weighs_evidence(quote)
        return "limits" if limits else "conclusion" if part == "conclusions" else ""
    if part == "conclusions":
        return "conclusion"
    return "main result" if main else "side effects" if quote.section == "side effects" else "result"


def _card(bearing: Bearing, quotes: list[Quote], lines: tuple[Line, ...]) -> Card:
    study, own, standing = bearing.study, bearing.asked.arms, read_standing(bearing.record)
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
        registry_ids=standing.registry_ids,
        non_inferiority=standing.non_inferiority,
        treatment=listed(arm.name for arm in own) if len(own) == 1 or not results else results[0].treatment,
        comparator=_with_dose(comparator, bearing),
        indirect=bearing.indirect,
        cautions=(
            *_cautions(standing),
            *[OUTRUNS] * (not study.review and conclusion_outruns_result(lines, quotes)),
        ),
        details=_details(study),
        lines=lines,
        weight=round(bearing.weight, 3),
        quotes=tuple(quotes),
    )


def _details(study: Study) -> tuple[Detail, ...]:
    """Those that hold for the whole study. A review's trials each have their own blinding and length."""
    kinds = (
        ("funder",) if study.review else ("acronym", "duration", "blinding", "stopping", "losses", "funder")
    )
    return tuple(detail for detail in study.details if detail.kind in kinds)


def _cautions(standing: Standing) -> Iterator[str]:
    if standing.concern:
        yield "The journal has published an expression of concern about this paper."
    if standing.erratum:
        yield "A correction to this paper has been published."
    if standing.non_inferiority:
        yield "A non-inferiority trial: it asks only whether a treatment is not much worse."


def _names_any(sentence: Sentence, arms: Iterable[Arm]) -> bool:
    words = f" {name_key(sentence.text)} "
    return any(f" {name_key(wording)} " in words for arm in arms for wording in arm.wordings)


def _with_dose(name: str, bearing: Bearing) -> str:
    """A comparator's name, with its dose where that is not the one that was asked about."""
    return next(
        (str(arm) for arm in bearing.rivals.arms if arm.name == name and bearing.rivals.other_regimen), name
    )


def _notes(sentence: Sentence, study: Study) -> tuple[Note, ...]:
    """The meaning of each abbreviation or label that the sentence uses and does not itself explain."""
    text = sentence.text
    return tuple(
        Note(short, meaning)
        for short, meaning in study.glossary
        if short.lower() in text.lower()
        and meaning.lower() not in text.lower()
        and re.search(rf"(?<!\w){re.escape(short)}s?(?!\w)", text, re.IGNORECASE if " " in short else 0)
    )
