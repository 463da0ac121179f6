"""Turning a sentence's result to the asked treatment's side."""

from dataclasses import replace
from typing import NamedTuple

from evidenceqa import terms
from evidenceqa.answer.card import Detail, Section
from evidenceqa.answer.stance import find_stance, plain_verdicts
from evidenceqa.answer.viewpoint import holds_for
from evidenceqa.patterns import Patterns
from evidenceqa.question import Question
from evidenceqa.reading.comparison import Comparison, Mention, find_mentions, read_comparison
from evidenceqa.reading.sentence import Sentence
from evidenceqa.reading.study import Arm, Study
from evidenceqa.reading.study.mentions import CONTROL
from evidenceqa.screening.arms import Cast
from evidenceqa.screening.phrases import is_stopped, seek
from evidenceqa.text.effects import RATIOS
from evidenceqa.text.folding import blank_brackets

_PATTERNS = Patterns("quotes", ignore_case=True)
_UNCONTROLLED = ("uncontrolled trial", "open-label extension", "case report")
_SECTIONS: dict[str, Section] = {
    "positive": "benefits",
    "negative": "harms",
    "neutral": "no clear difference",
}
_SIDE_EFFECTS: dict[str, Detail] = {"positive": "fewer", "negative": "more", "neutral": "similar"}
# A direction needs more than a confident class, and most where another arm's harm becomes a benefit.
_SURE, _SURE_TO_TURN = 0.75, 0.95
_SUBJECT_REACH = 20  # characters
_TURNED = {"positive": "negative", "negative": "positive", "neutral": "neutral"}


class Side(NamedTuple):
    """What a sentence says for the arms ``own``, as against ``against``. With no ``own``, it is of others."""

    section: Section
    detail: Detail = ""
    own: tuple[Arm, ...] = ()
    against: tuple[Arm, ...] = ()
    named: bool = False


def take_side(question: Question, sentence: Sentence, study: Study, cast: Cast) -> Side:
    """The meaning of a result for the asked treatment. Where anything is in doubt, it claims no direction."""
    sentence = replace(sentence, adverse=_is_adverse(question, sentence))
    claim = read_comparison(sentence.text, cast.arms)
    if not claim.kind and len(claim.subjects) == 1 and _PATTERNS.comparative.search(sentence.text):
        claim = replace(claim, kind="between")
    mentions = find_mentions(sentence.text, cast.arms)
    named = {mention.arm for mention in mentions}
    own, against, turned, certain = find_stance(question, sentence.text, claim, mentions, study, cast)
    if not own or (study.review and not question.open and _only_combined(sentence.text, mentions, own)):
        return Side("context")
    if _is_of_another(sentence, claim, named, own):
        return Side("context")
    # A control that the study's arms do not include goes by the sentence's own word for it.
    control = next((sentence.text[m.start : m.end].lower() for m in mentions if m.arm is CONTROL), "")
    against = tuple(Arm(control, control=True) if arm is CONTROL else arm for arm in against)
    side = Side("direction unclear", "", own, against, bool(named & set(own)))
    polarity, confident = _polarity(sentence, claim)
    polarity = _TURNED[polarity] if turned else polarity
    # That no difference was found holds for both arms, whichever the sentence is about.
    symmetric = polarity == "neutral" and claim.kind == "between" and (len(cast.tested) == 2 or not named)
    sure = confident and (certain or symmetric) and not _out_of_order(sentence.text, claim, mentions)
    stopped = any(is_stopped(question.text, sentence.text, (m.start, m.end)) for m in mentions)
    sure = sure and not stopped and not _misses_an_arm(sentence.text, side)
    if polarity == "neutral":
        sure = sure and bool(sentence.effects or not _PATTERNS.bare_figures.match(sentence.text))
    else:
        sure = sure and _states_direction(sentence, claim, turned and polarity == "positive")
        sure = sure and _is_for_its_arm(sentence, claim, mentions, side, study)
    compared = claim.kind == "between" and not claim.same_arm
    if sentence.adverse:
        # In "safe and more effective", the comparison is not of the side effects.
        of_harms = (
            compared and study.design not in _UNCONTROLLED and not _PATTERNS.efficacy.search(sentence.text)
        )
        detail = _SIDE_EFFECTS[polarity] if sure and of_harms else "listed"
        return side._replace(section="side effects", detail=detail, against=against if compared else ())
    if not sure or claim.same_arm or _contradicted(sentence):
        return side._replace(detail="within one arm" if claim.kind == "within" else "")
    if _PATTERNS.not_alike.search(sentence.text):
        return side
    if _PATTERNS.non_inferior.search(sentence.text):
        return _non_inferior(side, sentence, turned)
    if not claim.references and _has_one_arm(sentence, study):
        return side._replace(section=_SECTIONS[polarity], detail="within one arm", against=())
    if claim.kind == "within" or _each_arm_alone(sentence, claim, cast, study):
        return side._replace(detail="within one arm", against=())
    return side._replace(section=_SECTIONS[polarity])


def _is_adverse(question: Question, sentence: Sentence) -> bool:
    """Whether it is about side effects. Vomiting is none in a question on what stops vomiting."""
    if _PATTERNS.side_effects.search(sentence.text) and not _PATTERNS.efficacy.search(sentence.text):
        return True
    if not sentence.adverse or question.kind == "is it safe" or _PATTERNS.safety.search(sentence.text):
        return sentence.adverse
    target = question.outcome or question.condition
    return not (_PATTERNS.upset.search(target) and seek(target).reported(sentence.text))


def _misses_an_arm(text: str, side: Side) -> bool:
    """Whether it is of a combination, a withdrawal or a class's own member, and the arms are not."""
    if _PATTERNS.withdrawal.match(text) or (len(side.own) > 1 and _PATTERNS.comparing.search(text)):
        return True
    if any(terms.covers(own.name, other.name) for own in side.own for other in side.against if own != other):
        return not all(terms.covers(other.name, own.name) for own in side.own for other in side.against)
    arms = (*side.own, *side.against)
    combined = any(" plus " in arm.name or _PATTERNS.combination.search(arm.name) for arm in arms)
    return not combined and bool(_PATTERNS.combination.search(blank_brackets(text)))


def _is_of_another(sentence: Sentence, claim: Comparison, named: set[Arm], own: tuple[Arm, ...]) -> bool:
    """Whether it names no treated arm, and is about the placebo arm alone or a drug that is in no arm."""
    if any(not arm.control for arm in named):
        return False
    if named and not claim.references and sentence.polarity == "neutral" and claim.kind != "between":
        return True
    return any(
        term.kind == "drug"
        and _PATTERNS.acting.match(sentence.text, term.end)
        and not any(
            terms.covers(term.concept, arm.name) or terms.covers(arm.name, term.concept) for arm in own
        )
        for term in terms.find_terms(sentence.text)
        if term.start < _SUBJECT_REACH
    )


def _is_for_its_arm(
    sentence: Sentence, claim: Comparison, mentions: list[Mention], side: Side, study: Study
) -> bool:
    """Whether a direction belongs to the arm that it was given to, and not to other groups."""
    text = sentence.text
    if not mentions:
        others = study.arms and _PATTERNS.named_reference.search(blank_brackets(text))
        return not (others or _PATTERNS.group_label.search(text))
    if any(_PATTERNS.caused.match(text, found.end) for found in mentions if found.arm in side.own):
        return False
    if claim.viewpoint and any(not arm.control for arm in side.against) and not plain_verdicts(text):
        return holds_for(sentence, mentions, claim.viewpoint)
    return True


def _states_direction(sentence: Sentence, claim: Comparison, by_anothers_harm: bool) -> bool:
    """Whether the words bear out a direction. Bare figures do not say that one is better, or by chance."""
    text = sentence.text
    if max(sentence.probabilities) < (_SURE_TO_TURN if by_anothers_harm else _SURE) and not plain_verdicts(
        text
    ):
        return False
    if not claim.references and _PATTERNS.regimens.search(text):
        return False
    if _PATTERNS.scores_moved.search(text) and not _PATTERNS.telling_scale.search(text):
        return False
    worded = sentence.adverse or _PATTERNS.decides.search(text)
    tested = sentence.effects or _PATTERNS.tested.search(text)
    if any(not arm.control for arm in claim.references) and claim.subjects:
        if _PATTERNS.matches.search(text) and not (sentence.adverse or plain_verdicts(text)):
            return False
        in_order = len(claim.subjects) == len(claim.references) == 1 and "respectively" not in text
        # "Cure was 85% with A and 21% with B (P < 0.001)" sets them against each other with no word for it.
        paired = in_order and claim.kind == "between" and max(sentence.probabilities) >= _SURE_TO_TURN
        if paired and _PATTERNS.two_rates.search(text):
            return True
        return bool(_PATTERNS.opposes.search(text) and (worded or (tested and in_order)))
    return bool(worded or tested or not _PATTERNS.figures.search(text))


def _has_one_arm(sentence: Sentence, study: Study) -> bool:
    observed = study.design == "observational study" and sentence.polarity == "positive"
    return study.design in _UNCONTROLLED or (observed and not _PATTERNS.association.search(sentence.text))


def _polarity(sentence: Sentence, claim: Comparison) -> tuple[str, bool]:
    """The model's polarity and whether it is sure, checked against a plain "superior to" or "worse than"."""
    text = blank_brackets(sentence.text)
    verdicts = plain_verdicts(text)
    plain = len(verdicts) == 1 and claim.references and not _PATTERNS.qualified.search(text)
    if sentence.adverse or not plain or not claim.viewpoint:
        # Several findings of no difference, with nothing set against them, are one finding.
        mixed = sentence.mixed and (sentence.polarity != "neutral" or _PATTERNS.contrast.search(text))
        mixed = mixed or (sentence.polarity == "neutral" and _PATTERNS.yet_differs.search(text))
        return sentence.polarity, sentence.confident and not mixed
    # "Placebo did better than A" is a verdict against A.
    verdict = _TURNED[verdicts[0]] if claim.viewpoint[0] in claim.references else verdicts[0]
    return verdict, verdict == sentence.polarity or not sentence.confident


def _only_combined(text: str, mentions: list[Mention], own: tuple[Arm, ...]) -> bool:
    """Whether the treatment stands in the sentence only as a part of combinations."""
    places = [(found.start, found.end) for found in mentions if found.arm in own]
    return bool(places) and all(
        _PATTERNS.joined_before.search(text[max(0, start - 60) : start])
        or _PATTERNS.joined_after.match(text[end : end + 30])
        for start, end in places
    )


def _out_of_order(text: str, claim: Comparison, mentions: list[Mention]) -> bool:
    """Whether the arms were read as "B beat A" from words that run "A … than B"."""
    than = _PATTERNS.than.search(text)
    if not than or not claim.subjects or not claim.references or claim.same_arm:
        return False
    return all((found.start > than.start()) == (found.arm in claim.subjects) for found in mentions) and not (
        _PATTERNS.than.search(text, than.end())
    )


def _each_arm_alone(sentence: Sentence, claim: Comparison, cast: Cast, study: Study) -> bool:
    """Whether it says that "both drugs worked", in a trial with no control to tell that by."""
    if (
        study.review
        or sentence.polarity == "neutral"
        or any(arm.control for arm in (*cast.tested, *claim.references))
    ):
        return False
    text = blank_brackets(sentence.text)
    together = len(claim.subjects) > 1 or _PATTERNS.both.search(text)
    return (
        len(cast.tested) > 1
        and bool(together)
        and not (claim.references and _PATTERNS.comparative.search(text))
    )


def _non_inferior(side: Side, sentence: Sentence, turned: bool) -> Side:
    if _PATTERNS.not_shown.search(sentence.text) or _PATTERNS.superior.search(sentence.text):
        return side
    # That A is not inferior to B does not make B not inferior to A.
    return side._replace(section="no clear difference", detail="" if turned else "non-inferior")


def _contradicted(sentence: Sentence) -> bool:
    """Whether it is read as a difference though each of its ratios has an interval that includes none."""
    ratios = [e for e in sentence.effects if e.measure in RATIOS and e.low is not None and e.high is not None]
    includes_one = all((effect.low or 0) < 1 < (effect.high or 0) for effect in ratios)
    return sentence.polarity != "neutral" and bool(ratios) and includes_one
