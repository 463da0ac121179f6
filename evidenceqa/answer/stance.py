"""Whose side a sentence speaks from: the asked treatment's, or that of the arm set against it."""

from collections.abc import Sequence
from typing import NamedTuple

from evidenceqa.patterns import Patterns
from evidenceqa.question import Question
from evidenceqa.reading.comparison import Comparison, Mention
from evidenceqa.reading.study import Arm, Study
from evidenceqa.screening.arms import Cast
from evidenceqa.text.folding import blank_brackets

_PATTERNS = Patterns("quotes", ignore_case=True)


class _Stance(NamedTuple):
    own: tuple[Arm, ...]
    against: tuple[Arm, ...]
    turned: bool = False
    certain: bool = True


def plain_verdicts(text: str) -> list[str]:
    return [name for name in ("positive", "negative") if _PATTERNS[f"verdict_{name}"].search(text)]


def find_stance(
    question: Question, text: str, claim: Comparison, mentions: list[Mention], study: Study, cast: Cast
) -> _Stance:
    """Whose side is taken, and whether the sentence speaks from the other one."""
    named = {mention.arm for mention in mentions}
    if own := _among(claim.viewpoint, cast.asked):
        if not claim.references and any(arm.control for arm in claim.subjects):
            return _Stance(own, (), certain=False)  # "A and placebo both eased pain"
        if question.open:
            return _Stance(own, claim.against or _implied_comparator(claim, own, study, cast))
        against = _among(claim.against, cast.asked, inside=False)
        # One member of an asked class against another says nothing of the class.
        within_class = bool(claim.against) and not against
        return _Stance(own, against or _implied_comparator(claim, own, study, cast), certain=not within_class)
    if own := _among(claim.against, cast.asked):
        rest = _among(cast.tested, own, inside=False)
        two_arms = len(study.arms) == 2 == len(cast.tested)
        other = claim.viewpoint or (rest if two_arms else ())
        places = (found.start for found in mentions if found.arm in own)
        opposed = any(_PATTERNS.set_against.search(blank_brackets(text)[:start]) for start in places)
        # In "better than placebo for both doses of A", A only seems to stand on the losing side.
        stated = claim.viewpoint or (
            plain_verdicts(text) and not any(arm.control for arm in claim.references)
        )
        return _Stance(own, other, turned=True, certain=two_arms or bool(opposed and stated))
    if own := _among(cast.asked, named):
        return _Stance(own, (), certain=False)
    if any(not arm.control for arm in named):
        if len(cast.tested) == 2 and claim.kind == "between" and not claim.against and not study.review:
            alone = not (_PATTERNS.comparative.search(text) or _PATTERNS.superior.search(text))
            own = _among(cast.tested, cast.asked)  # "Pain was lower with A", in a trial of A and B
            certain = claim.viewpoint == cast.others and len(study.arms) == 2 and not alone
            return _Stance(own, claim.viewpoint, turned=True, certain=certain)
        return _Stance((), ())
    if cast.among_many:
        return _Stance((), ())
    own = _among(cast.tested, cast.asked)
    active = [arm for arm in cast.tested if not arm.control]
    if question.open and len(own) == 2 == len(cast.tested):
        return _Stance(own[:1], own[1:], certain=False)
    if question.open and len(own) > 1 and not study.arms:
        return _Stance((), ())
    against = claim.references or claim.subjects or _implied_comparator(claim, own, study, cast)
    sole = len(active) == 1 or (not question.open and len(active) == len(own))
    if len(own) > 2 and not question.open:
        own = (Arm(question.treatment),)
    return _Stance(own, against, certain=sole and not (claim.subjects and not claim.references))


def _implied_comparator(claim: Comparison, own: tuple[Arm, ...], study: Study, cast: Cast) -> tuple[Arm, ...]:
    """The one other arm of a trial, where a sentence compares without naming it or it is a control."""
    rest = [arm for arm in cast.tested if arm not in own and (arm not in cast.asked or len(cast.tested) == 2)]
    if len(rest) != 1 or study.review or not (study.arms or rest[0].control or rest[0] in cast.rivals):
        return ()
    if rest[0] not in claim.subjects and any(arm not in own for arm in claim.subjects):
        return ()  # "A and B were alike" says nothing of the placebo arm
    return (
        (rest[0],) if rest[0].control or (claim.kind == "between" and rest[0] not in claim.subjects) else ()
    )


def _among(arms: Sequence[Arm], chosen: Sequence[Arm] | set[Arm], inside: bool = True) -> tuple[Arm, ...]:
    return tuple(arm for arm in arms if (arm in chosen) == inside)
