"""Reading a study that passed screening into its card."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import fields, replace

from evidenceqa import terms
from evidenceqa.answer.card import ArmRate, Card, Note, Quote, Role, record_key
from evidenceqa.answer.priorities import priority
from evidenceqa.answer.sides import Side, take_side
from evidenceqa.patterns import Patterns
from evidenceqa.question import Question
from evidenceqa.reading.analysis import analyze
from evidenceqa.reading.comparison import find_mentions
from evidenceqa.reading.rates import read_rates
from evidenceqa.reading.roles import read_roles
from evidenceqa.reading.sentence import Sentence
from evidenceqa.reading.study import Arm, Study, read_study
from evidenceqa.records import Record
from evidenceqa.screening.bearing import Bearing, find_bearing
from evidenceqa.screening.phrases import seek
from evidenceqa.selection import score_sentences

_PATTERNS = Patterns("quotes", ignore_case=True)
_ROLES: tuple[Role, ...] = ("conclusion", "main result", "side effects", "limits", "design", "result")
_SENTENCE_FIELDS = [field.name for field in fields(Sentence) if field.init]


def make_cards(question: Question, studies: Sequence[Sequence[Bearing]], method: str) -> list[Card]:
    """A card for each study, given as its reports, with every sentence marked."""
    records = [bearing.record for reports in studies for bearing in reports]
    read = dict(zip(records, analyze(records, method=method), strict=True))
    sentences = [sentence for each in read.values() for sentence in each]
    scored = zip(sentences, score_sentences(question.text, sentences, method), strict=True)
    scores = {(sentence.record, sentence.start): float(score) for sentence, score in scored}
    cards = []
    for reports in studies:
        quotes: list[Quote] = []
        for bearing in reports:
            own = [scores[bearing.record, sentence.start] for sentence in read[bearing.record]]
            marked = list(_quotes(question, bearing, read[bearing.record], own))
            quotes += _what_is_new(marked, quotes) if quotes else marked
        cards.append(_card(reports, quotes))
    return cards


def restored_card(question: Question, record: Record, reason: str, method: str) -> Card:
    """The card of a record that was left out, and that the user wants after all."""
    bearing = find_bearing(question, record)
    if not bearing.cast.asked:
        # Its sentences take the side of what it did test, and so claim nothing for the asked treatment.
        anything = replace(question, treatment="", comparator="", condition="", among="")
        bearing = replace(find_bearing(anything, record), credited=not question.treatment)
    card = make_cards(question, [[bearing]], method)[0]
    caution = f"Brought back by the user. It had been left out: {reason}."
    return replace(card, indirect=reason, restored=True, cautions=(caution, *card.cautions))


def _quotes(
    question: Question, bearing: Bearing, sentences: Sequence[Sentence], scores: list[float]
) -> Iterator[Quote]:
    study, cast = read_study(bearing.record), bearing.cast
    outcome = seek(question.outcome or question.condition)
    opening = next((sentence for sentence in sentences if sentence.part == "conclusions"), None)
    for sentence, roles, score in zip(sentences, read_roles(sentences), scores, strict=True):
        role: Role = next((role for role in _ROLES if role in roles), "")
        mentioned = {found.arm for found in find_mentions(sentence.text, cast.arms)}
        side = Side("context", named=not mentioned.isdisjoint(cast.asked))
        # A review that finds "no evidence of benefit" lacks studies; a trial that does so has a result.
        if sentence.confident and sentence.polarity not in ("none", "neutral" if study.review else "none"):
            lacking = False
        else:
            lacking = not roles & {"background", "design"} and bool(_PATTERNS.lacking.search(sentence.text))
        if lacking or (sentence.polarity == "none" and "limits" in roles):
            role = "limits"
        elif sentence.polarity != "none" and "background" not in roles and not question.notice:
            side = take_side(question, sentence, study, cast)
            # A review's conclusion on all its treatments together is context for each of them.
            general = cast.among_many and role == "conclusion" and study.review and not mentioned
            role = role if side.own or general else ""
        if not bearing.credited and side.section != "context":
            side = (
                side._replace(detail="listed")
                if sentence.adverse
                else side._replace(section="direction unclear")
            )
        quote = Quote(
            **{name: getattr(sentence, name) for name in _SENTENCE_FIELDS},
            section=side.section,
            detail=side.detail,
            treatment=_names(side.own),
            comparator=_names(side.against),
            role=role,
            notes=_notes(sentence, study),
            rates=_rates(sentence, cast.tested) if side.own else (),
            on_outcome=outcome.reported(sentence.text),
        )
        # A rank within the abstract means the same for both methods, whose scores have different scales.
        rank = sum(other < score for other in scores) / max(1, len(scores) - 1)
        rival = bool(set(side.against) & set(cast.asked if question.open else cast.rivals))
        worth = priority(question, quote, rank, review=study.review, named=side.named, rival=rival)
        # A review's authors open their conclusions with what matters most.
        worth += 0.2 * bool(worth and study.review and sentence is opening)
        yield replace(quote, priority=round(worth, 3))


def _what_is_new(later: list[Quote], earlier: list[Quote]) -> list[Quote]:
    """The sentences of a further report, where only a kind of result not yet seen may be shown."""
    seen = {(quote.section, quote.on_outcome) for quote in earlier if quote.priority}
    return [
        replace(quote, priority=0.0)
        if (quote.section, quote.on_outcome) in seen or quote.section in ("context", "direction unclear")
        else quote
        for quote in later
    ]


def _card(reports: Sequence[Bearing], quotes: list[Quote]) -> Card:
    bearing = reports[0]
    record, study, cast = bearing.record, read_study(bearing.record), bearing.cast
    results = sorted((q for q in quotes if q.priority and q.section != "context"), key=lambda q: -q.priority)
    own = [arm for arm in cast.tested if arm in cast.asked]
    compared = Counter(quote.comparator for quote in results if quote.comparator)
    read = {arm.name for arm in study.arms}
    rivals = cast.rivals or [
        arm for arm in cast.others if not study.review and (arm.control or arm.name in read)
    ]
    return Card(
        key=record_key(record),
        record=record,
        design=study.design,
        size=study.size.value if study.size else None,
        studies=study.studies.value if study.studies else None,
        population=str(study.population or ""),
        arms=tuple(map(str, study.arms)),
        registry_ids=study.registry_ids,
        non_inferiority=study.non_inferiority,
        treatment=_names(own) if len(own) == 1 or not results else results[0].treatment,
        comparator=_names(rivals) if len(rivals) == 1 else next(iter(compared), ""),
        indirect=bearing.indirect,
        cautions=tuple(_cautions(study, len(reports))),
        reports=tuple(other.record for other in reports[1:]),
        quotes=tuple(quotes),
    )


def _cautions(study: Study, reports: int) -> Iterator[str]:
    if study.concern:
        yield "The journal has published an expression of concern about this paper."
    if study.erratum:
        yield "A correction to this paper has been published."
    if study.non_inferiority:
        yield "A non-inferiority trial: it asks only whether a treatment is not much worse."
    if study.shared:
        yield f"Every arm was also given {' and '.join(map(str, study.shared))}."
    if reports > 1:
        yield f"{reports} papers report this one study."


def _names(arms: Sequence[Arm]) -> str:
    names = list(dict.fromkeys(arm.name for arm in arms))
    # "Two triptans, A and B" names two treatments.
    names = [name for name in names if not any(other in terms.members(name) for other in names)]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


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


def _rates(sentence: Sentence, arms: Sequence[Arm]) -> tuple[ArmRate, ...]:
    return tuple(
        ArmRate(str(rates.outcome), rate.arm.name, rate.percent, rate.computed)
        for rates in read_rates(sentence, arms)
        for rate in rates.rates
    )
