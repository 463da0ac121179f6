"""A study's lines in the outcome table: each of its results once, under the outcome's usual name."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from evidenceqa import terms
from evidenceqa.answer.absolute import are_shares, find_difference
from evidenceqa.answer.card import Line, Quote, Side, record_key
from evidenceqa.answer.figures import with_plain_figures
from evidenceqa.question import Question
from evidenceqa.reading.outcomes import DEATH, OVERALL, PRIMARY, OutcomeName, name_outcome, spelled_out
from evidenceqa.reading.passages import VAGUE, stems
from evidenceqa.reading.study import COMPARED, WITHIN_ONE_ARM, Arm, Finding, Study
from evidenceqa.screening.bearing import Bearing
from evidenceqa.screening.phrases import seek
from evidenceqa.terms.words import name_key
from evidenceqa.text.sentences import Part

_HARMS = ("worse", "worsened")
_SURE = 0.75
_CONTROLS = {"placebo": "placebo", "usual care": "usual care or no treatment"}


def make_lines(
    question: Question, bearing: Bearing, findings: Sequence[Finding], parts: Sequence[Part]
) -> tuple[Line, ...]:
    """The lines for a study's findings, which are already from the asked treatment's side."""
    if question.notice or not bearing.credited:
        return ()
    study = bearing.study
    concluding = {s.start for s, part in zip(study.sentences, parts, strict=True) if part == "conclusions"}
    lines = [
        _line(question, bearing, finding, number, finding.sentence.start in concluding)
        for number, finding in enumerate(findings)
    ]
    controlled = any(line.finding.verdict in COMPARED for line in lines)
    verdicts = [line.finding.verdict for line in lines if line.in_conclusion and not line.side_effect]
    concluded = next((verdict for verdict in verdicts if verdict in COMPARED), None)
    lines = [replace(line, as_concluded=line.finding.verdict == concluded) for line in lines]
    # A study is not missing from the table only because the reader abstained on all of it.
    doubts = sorted((line for line in lines if line.finding.verdict == "unclear"), key=_precedence)
    lines = [*_distinct([line for line in lines if _says_something(line, controlled)] or doubts[:1])]
    # Beside other arms, a change within one is often of all the patients together.
    lesser = (line for line in lines[1:] if line.finding.verdict != "improved" or len(study.arms) < 2)
    return (*lines[:1], *filter(is_sure, lesser))


def joined_lines(lines: Sequence[Line], further: Sequence[Line]) -> tuple[Line, ...]:
    """With the asked outcomes, major ones and harms that a further report adds. None of them is primary."""
    added = (
        replace(line, report=True, finding=replace(line.finding, primary=False))
        for line in further
        if line.asked or line.importance == "major" or line.finding.guess in _HARMS or not lines
    )
    new = (line for line in added if not any(_repeats(line, other) for other in lines))
    return tuple(sorted((*lines, *new), key=_precedence))


def _distinct(lines: Iterable[Line]) -> tuple[Line, ...]:
    """A study's lines, its main result first, without those that only repeat another."""
    kept: list[Line] = []
    for line in sorted(lines, key=_fullness):
        if twin := next((other for other in kept if _repeats(line, other)), None):
            kept[kept.index(twin)] = _completed(twin, line)
        else:
            kept.append(line)
    return tuple(sorted(kept, key=_precedence))


def _precedence(line: Line) -> tuple[object, ...]:
    """A study's asked or primary outcome in all patients comes first, and then the abstract's own order."""
    finding = line.finding
    return (
        finding.subgroup,
        finding.verdict in WITHIN_ONE_ARM,
        -line.asked,
        line.report,
        not line.against.asked,
        not finding.primary,
        finding.verdict not in COMPARED,
        line.side_effect,
        not line.against.control,
        not (line.as_concluded or finding.primary or line.asked),
        line.importance == "unnamed",
        line.in_conclusion,
        finding.start,
    )


def _line(question: Question, bearing: Bearing, finding: Finding, number: int, concluding: bool) -> Line:
    study = bearing.study
    arms = {arm.name: arm for arm in study.arms}
    words, outcome = _outcome(finding, study)
    asked = _askedness(question, words, outcome)
    finding = with_plain_figures(finding, study)
    finding = replace(finding, shares=are_shares(finding, surrogate=outcome.importance == "surrogate"))
    return Line(
        key=f"{record_key(study.record)}:{finding.sentence.start}:{number}",
        finding=finding,
        words=words,
        outcome=outcome.name,
        outcome_key=outcome.key,
        importance=outcome.importance,
        asked=asked,
        side_effect=finding.adverse and outcome.key != DEATH and (question.kind == "is it safe" or not asked),
        treatment=_side(arms[finding.arm], study),
        against=_against(question, bearing, arms.get(finding.comparator)),
        difference=find_difference(finding, study),
        in_conclusion=concluding,
    )


def _outcome(finding: Finding, study: Study) -> tuple[str, OutcomeName]:
    """The outcome's own words and its name. "The primary end point" is what the abstract defines it as,
    and "this difference" is in the one outcome of the sentence before.
    """
    at = study.sentences.index(finding.sentence) if finding.refers_back else 0
    earlier = [each for each in study.findings if at and each.sentence is study.sentences[at - 1]]
    if len({each.outcome for each in earlier}) == 1:
        return _outcome(earlier[0], study)
    words = spelled_out(finding.outcome, study.glossary)
    outcome, defined = name_outcome(words), study.said("primary")
    if outcome.key == PRIMARY and len(defined) == 1 and "second" not in words.lower():
        words = spelled_out(defined[0], study.glossary)
        outcome = name_outcome(words)
    if outcome.key == PRIMARY:
        # Two studies' unnamed primary outcomes are not one outcome.
        return words, OutcomeName(words, f"{words.lower()} {record_key(study.record)}", "felt")
    # A single word that is no known outcome or term is most often a piece of a longer name.
    fragment = not outcome.listed and len(words.split()) == 1 and not terms.find_terms(words)
    if fragment and not finding.general:
        return words, outcome._replace(importance="unnamed")
    if outcome.importance == "unnamed" or finding.general or finding.refers_back:
        return words, name_outcome("adverse events" if finding.adverse else OVERALL)._replace(
            importance="unnamed"
        )
    return words, outcome


def _askedness(question: Question, words: str, outcome: OutcomeName) -> int:
    """2 for the asked outcome itself, and 1 for a kind or a measure of it, or a composite that holds it."""
    if not question.outcome or outcome.importance == "unnamed":
        return 0
    asked = name_outcome(question.outcome)
    if asked.key == outcome.key:
        return 2
    if set() < stems(words) - VAGUE <= stems(question.outcome):
        return 1
    sought = "death" if asked.key == DEATH else question.outcome
    return int(any(seek(each).reported(f"{words}; {outcome.name}") for each in {sought, question.outcome}))


def _side(arm: Arm, study: Study) -> Side:
    name = spelled_out(arm.name, study.glossary)
    concept = terms.lookup(name)
    key = concept.name if concept else name_key(name)
    return Side(
        name=name, heading=name, key=key, dose="" if study.is_review or arm.dose in arm.name else arm.dose
    )


def _against(question: Question, bearing: Bearing, arm: Arm | None) -> Side:
    if arm is None:
        return Side()
    side = _side(arm, bearing.study)
    if arm in bearing.rivals.arms:
        return replace(side, heading=question.comparator, key=question.comparator.lower(), asked=True)
    control = _CONTROLS.get(arm.kind)
    return replace(side, heading=control, key=control, control=True) if control else side


def _says_something(line: Line, controlled: bool) -> bool:
    """A doubt is worth a line only where it is about the main result, or may be a harm."""
    finding = line.finding
    if finding.refers_back and line.importance == "unnamed":
        return finding.verdict == "worse"
    if finding.verdict in WITHIN_ONE_ARM:
        # "No patient had a rash" reports a rash too.
        occurred = finding.adverse and finding.sentence.polarity == "negative"
        told = finding.verdict != "reported" or occurred or bool(finding.value)
        return told and line.importance != "unnamed" and (finding.adverse or not controlled)
    if finding.verdict == "unclear":
        suspected = finding.guess in _HARMS
        return line.importance != "unnamed" and (suspected or finding.primary or line.asked == 2)
    return finding.verdict != "figures only" or bool(finding.value and finding.comparator_value)


def is_sure(line: Line) -> bool:
    """Whether it was read surely enough to be shown as a lesser result. A possible harm always is."""
    finding = line.finding
    wanted = finding.guess in _HARMS or (finding.primary and finding.verdict in COMPARED)
    return wanted or line.set_by == "user" or finding.probability >= _SURE


def _fullness(line: Line) -> tuple[object, ...]:
    """Of two lines that say the same, the one that comes first here is kept."""
    finding = line.finding
    return (
        finding.verdict not in (*COMPARED, "evidence lacking"),
        line.importance == "unnamed",
        line.in_conclusion,
        finding.subgroup,
        not finding.primary,
        not (finding.effect or finding.value),
        finding.start,
    )


def _repeats(line: Line, other: Line) -> bool:
    own, kept = line.finding, other.finding
    if line.treatment.key != other.treatment.key or (kept.subgroup and not own.subgroup):
        return False
    if line.against.key != other.against.key and own.comparator:
        return False
    if line.against.asked and own.comparator != kept.comparator and not line.report:
        return False
    if not (line.in_conclusion or line.report) and _adds_figures_or_a_time(own, kept):
        return False
    same_outcome = line.outcome_key == other.outcome_key
    if own.verdict not in COMPARED:
        # A doubt or bare figures add nothing to a verdict, unless they may be a harm that it does not show.
        unshown_harm = own.guess in _HARMS and kept.guess != own.guess
        return same_outcome and not unshown_harm and (kept.verdict in (*COMPARED, own.verdict))
    if own.verdict != kept.verdict or (own.adverse != kept.adverse and not same_outcome):
        return False
    # A conclusion says again, in looser words, what the results said.
    reworded = (
        line.in_conclusion
        and not other.in_conclusion
        and bool((stems(line.words) & stems(other.words)) - VAGUE)
    )
    return same_outcome or line.importance == "unnamed" or (reworded and line.asked <= other.asked)


def _adds_figures_or_a_time(own: Finding, kept: Finding) -> bool:
    figures = own.value, own.comparator_value, own.effect
    other_time = own.times and kept.times and own.times != kept.times and own.verdict in COMPARED
    return bool(other_time) or (any(figures) and figures != (kept.value, kept.comparator_value, kept.effect))


def _completed(kept: Line, twin: Line) -> Line:
    """A review may grade an outcome only where it concludes."""
    grade = twin.finding.certainty if twin.outcome_key == kept.outcome_key else ""
    if grade and not kept.finding.certainty and twin.finding.verdict == kept.finding.verdict:
        return replace(kept, finding=replace(kept.finding, certainty=grade))
    return kept


def conclusion_outruns_result(lines: Sequence[Line], quotes: Iterable[Quote]) -> bool:
    """Whether the conclusion has a benefit, and no primary result has one."""
    primary = [
        line.finding
        for line in lines
        if line.finding.primary and not (line.finding.subgroup or line.in_conclusion or line.report)
    ]
    concluded = {
        f.verdict for quote in quotes if quote.role == "conclusion" for f in quote.findings if not f.adverse
    }
    unfavourable = all(f.verdict in ("no clear difference", "worse") and not f.non_inferior for f in primary)
    return bool(primary) and unfavourable and "better" in concluded
