"""A title and abstract as the reader leaves them: checked, calibrated, and in plain values to store."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from evidenceqa.reader import network as net
from evidenceqa.reader.calibration import Calibration, Labels, chance
from evidenceqa.reader.checks import (
    contradiction,
    effect_of,
    figure_signs,
    figures_in_doubt,
    is_background,
    may_hide_harm,
    point_at_figures,
    printed,
)
from evidenceqa.reader.claims import SIDES, Claim, claim_signs, list_claims
from evidenceqa.reader.decoding import Decoded
from evidenceqa.reader.details import DetailKind
from evidenceqa.reader.tokens import Place
from evidenceqa.text.numbers import count_at

_LIKELY, _SURE_COUNT = 0.5, 0.7
# A claim with less chance than this is not worth even the verdict "unclear".
_WORTH_NAMING = 0.25
_WITHOUT_FINDINGS = ("protocol", "lab")


class ReadArm(NamedTuple):
    kind: str
    name: Place
    mentions: Sequence[Place]


class ReadFinding(NamedTuple):
    """``arm`` and ``comparator`` index the arms. ``shown`` says that the guess passed every check."""

    sentence: int
    outcome: Place
    arm: int
    comparator: int | None
    guess: str
    shown: bool
    probability: float
    level: str
    flags: str
    value: Place | None
    comparator_value: Place | None
    effect: Place | None


class Reading(NamedTuple):
    """Places are offsets into the title, a newline and the abstract. Sentence 0 is the abstract's."""

    design: str = "other"
    size: int | None = None
    studies: int | None = None
    population: Place | None = None
    arms: Sequence[ReadArm] = ()
    findings: Sequence[ReadFinding] = ()
    labels: Sequence[Labels] = ()
    details: Sequence[tuple[DetailKind, Place]] = ()
    shares: Sequence[int] = ()


def conclude(decoded: Decoded, calibration: Calibration) -> Reading:
    tokens, design = decoded.tokens, net.DESIGNS[decoded.whole[net.DESIGN].argmax()]
    finer = dict(zip(net.FINER_DESIGNS, decoded.whole[net.FINER_DESIGN] > 0, strict=True))
    claims = [] if design in _WITHOUT_FINDINGS else checked_claims(decoded)
    # Nobody in an observational study is given placebo: such an arm comes from a trial that it cites.
    arms = [
        number
        for number, arm in enumerate(decoded.arms, 1)
        if design not in _WITHOUT_FINDINGS and (design, arm.kind) != ("obs", "placebo")
    ]
    population = decoded.population
    return Reading(
        design=net.FINER_DESIGNS[design] if finer.get(design) else design,
        size=_count(decoded, net.SIZE),
        studies=_count(decoded, net.STUDIES) if design == "sr" else None,
        population=population and tokens.span(*population),
        arms=[
            ReadArm(arm.kind, tokens.span(*arm.name), [tokens.span(*mention) for mention in arm.mentions])
            for arm in (decoded.arms[number - 1] for number in arms)
        ],
        findings=list(_findings(claims, arms, calibration)),
        labels=[calibration.labels(logits) for logits in decoded.classes[1 : len(tokens.sentences)]],
    )


def checked_claims(decoded: Decoded) -> list[Claim]:
    """The claims that are about the study's own results, with their figures."""
    claims = [claim for claim in list_claims(decoded) if not is_background(claim)]
    point_at_figures(claims)
    return claims


def claim_chance(claim: Claim, claims: list[Claim], weights: dict[str, float]) -> float:
    if claim.guess in SIDES:
        return chance(claim_signs(claim, claims), weights)
    return claim.probability * claim.outcome.tagged


def _findings(claims: list[Claim], arms: list[int], calibration: Calibration) -> Iterator[ReadFinding]:
    for claim in claims:
        tokens, likely = claim.decoded.tokens, claim_chance(claim, claims, calibration.claim)
        if claim.arm not in arms or likely < (_WORTH_NAMING if claim.guess in SIDES else _LIKELY):
            continue
        contradicted = bool(contradiction(claim))
        shown = not (contradicted or may_hide_harm(claim, claims)) and (
            claim.guess not in SIDES or likely >= calibration.needed(claim)
        )
        figures = {
            arm: printed(tokens, token)
            for arm, token in claim.figures.items()
            if not (contradicted or figures_in_doubt(claim, claims))
            and chance(figure_signs(claim, arm, likely, claims), calibration.figure)
            >= calibration.least["figure"]
        }
        effect = effect_of(claim)
        estimate = (
            (effect.start, effect.end) if effect else claim.estimate and printed(tokens, claim.estimate)
        )
        yield ReadFinding(
            sentence=claim.sentence - 1,
            outcome=tokens.span(*claim.outcome.span),
            arm=arms.index(claim.arm),
            comparator=arms.index(claim.other) if claim.other in arms else None,
            guess=claim.guess,
            shown=shown,
            probability=round(likely, 3),
            level="" if contradicted else claim.level,
            flags="".join(flag for flag in net.FLAGS if claim.flag(flag) > _LIKELY),
            value=figures.get(claim.arm),
            comparator_value=None if claim.other is None else figures.get(claim.other),
            effect=estimate if estimate and shown else None,
        )


def _count(decoded: Decoded, column: int) -> int | None:
    token, probability = decoded.count(column)
    sure = token and token < len(decoded.tokens.starts) and probability >= _SURE_COUNT
    return count_at(decoded.tokens.text, decoded.tokens.starts[token]) if sure else None
