"""What the network claims of each outcome, with the signs by which the claim may be doubted."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

import numpy as np

from evidenceqa.reader import network as net
from evidenceqa.reader.decoding import Decoded, Judged
from evidenceqa.reader.tokens import Says

Signs = dict[str, float]

DIFFERENCES = ("better", "worse")
SAME = "no clear difference"
SIDES = (*DIFFERENCES, SAME)
_SIGNS = {"better": 1, "worse": -1}
_POSSIBLE = 0.3
_SIGNIFICANT = (
    Says.SIGNIFICANT,
    Says.DIFFERENCE_BELOW,
    Says.DIFFERENCE_ABOVE,
    Says.RATIO_BELOW,
    Says.RATIO_ABOVE,
)
_NOT_SIGNIFICANT = (Says.NOT_SIGNIFICANT, Says.DIFFERENCE_ACROSS, Says.RATIO_ACROSS, Says.ACROSS_ZERO)


@dataclass
class Claim:
    """The likeliest verdict on one outcome, for ``arm`` against ``other`` or, where that is None, alone.

    Arms are numbered as in the network, with 0 for the unnamed comparator. ``figures`` holds each arm's
    token, and ``estimate`` that of their contrast, with 0 for none.
    """

    decoded: Decoded = field(repr=False)
    outcome: Judged = field(repr=False)
    arm: int
    other: int | None
    figures: dict[int, int] = field(default_factory=dict)
    estimate: int = 0

    @cached_property
    def shares(self) -> net.Array:
        return (
            self.outcome.within[self.arm]
            if self.other is None
            else self.outcome.between[self.arm, self.other]
        )

    @cached_property
    def guess(self) -> str:
        return (net.WITHIN if self.other is None else net.BETWEEN)[1 + self.shares[1:].argmax()]

    @property
    def probability(self) -> float:
        return float(self.shares[1:].max())

    @property
    def level(self) -> str:
        """Whether the outcome was "higher" or "lower" in ``arm``, where it is a quantity that differed."""
        if self.other is None or self.guess == SAME:
            return ""
        return net.LEVELS[self.outcome.levels[self.arm, self.other].argmax()]

    @property
    def arms(self) -> tuple[int, ...]:
        return (self.arm,) if self.other is None else (self.arm, self.other)

    @property
    def sentence(self) -> int:
        return int(self.decoded.tokens.sentence[self.outcome.span[0]])

    @cached_property
    def classes(self) -> net.Array:
        return net.softmax(self.decoded.classes[self.sentence, net.CLASS])

    @property
    def controlled(self) -> bool:
        """Whether it is set against a control, or against a comparator that is never named."""
        return self.other is not None and not is_active(self.decoded, self.other)

    def flag(self, letter: str) -> float:
        return float(self.outcome.flags[net.FLAGS.index(letter)])


def list_claims(decoded: Decoded) -> list[Claim]:
    """Every claim that is at all likely, outside the title."""
    arms = range(len(decoded.arms) + 1)
    claims = []
    for outcome in decoded.outcomes:
        sentence = int(decoded.tokens.sentence[outcome.span[0]])
        pairs = [pair for pair in combinations(arms, 2) if outcome.between[pair][1:].max() >= _POSSIBLE]
        alone = [arm for arm in arms[1:] if outcome.within[arm].argmax()]
        if sentence > 0:
            claims += [Claim(decoded, outcome, *_in_order(decoded, sentence, pair)) for pair in pairs]
            claims += [Claim(decoded, outcome, arm, None) for arm in alone]
    return claims


def is_active(decoded: Decoded, arm: int) -> bool:
    return arm > 0 and decoded.arms[arm - 1].kind == "active"


def first_mention(decoded: Decoded, arm: int, sentence: int) -> int | None:
    """The token at which a sentence first names an arm."""
    mentions = decoded.arms[arm - 1].mentions if arm else ()
    return next((first for first, _ in mentions if decoded.tokens.sentence[first] == sentence), None)


def _in_order(decoded: Decoded, sentence: int, pair: tuple[int, int]) -> tuple[int, int]:
    """A control comes second. Otherwise the sentence's order holds if it names both, and else the study's."""
    places = [first_mention(decoded, arm, sentence) for arm in pair]
    order = dict(zip(pair, pair if None in places else places, strict=True))
    first, second = sorted(pair, key=lambda arm: (arm == 0, not is_active(decoded, arm), order[arm]))
    return first, second


def claim_signs(claim: Claim, claims: list[Claim]) -> Signs:
    """What the calibration knows of a claim of better, worse or no clear difference."""
    decoded, outcome, same = claim.decoded, claim.outcome, claim.guess == SAME
    arms = [decoded.arms[arm - 1] for arm in claim.arms if arm]
    none, positive, negative, neutral = claim.classes
    in_sentence = [other for other in claims if other.sentence == claim.sentence]
    # The same claim of another outcome in the sentence, or of any outcome elsewhere, bears this one out.
    echoes = [c for c in claims if c is not claim and c.arms == claim.arms and c.guess == claim.guess]
    rivals = [c for c in claims if c is not claim and {*c.arms} == {*claim.arms} and c.guess in DIFFERENCES]
    significant, not_significant = _tests(claim, in_sentence)
    design = net.softmax(decoded.whole[net.DESIGN])
    named = sum(first_mention(decoded, arm, claim.sentence) is not None for arm in claim.arms)
    return {
        "verdict": log_odds(claim.probability),
        "verdict, unclipped": log_odds(claim.probability, 1e-7),
        "verdict, plainly": claim.probability,
        "opposite": 0 if same else log_odds(claim.shares[1 + (claim.guess == "better")], 1e-7) + 14,
        "no better side": 0 if same else log_odds(claim.shares[net.BETWEEN.index("differs")], 1e-7) + 14,
        "mixed": log_odds(claim.shares[-1]),
        "no difference": same,
        "worse than a control": claim.controlled and claim.guess == "worse",
        "outcome": log_odds(outcome.tagged),
        "sentence has an outcome": log_odds(1 - none),
        "sentence is mixed": log_odds(net.logistic(decoded.classes[claim.sentence, net.MIXED])),
        "sentence agrees": neutral if same else positive + negative,
        "sentence disagrees": claim.controlled * {"better": negative, "worse": positive}.get(claim.guess, 0),
        "sentence's side": log_odds(positive / (positive + negative + 1e-9)) * _SIGNS.get(claim.guess, 0),
        "controlled": claim.controlled,
        "unnamed comparator": claim.other == 0,
        "arms named": named,
        "no arm named": named == 0,
        "arms": math.log(len(decoded.arms)),
        "claims of the outcome": math.log(sum(other.outcome is outcome for other in in_sentence)),
        "claims of the sentence": math.log(len(in_sentence)),
        "echoed in the sentence": any(other.sentence == claim.sentence for other in echoes),
        "echoed elsewhere": any(other.sentence != claim.sentence for other in echoes),
        "gainsaid": sum(_winner(other) != _winner(claim) for other in rivals)
        / (1 + len(rivals))
        * (not same),
        "arm tagged": log_odds(min(arm.tagged for arm in arms)),
        "arm held": log_odds(min(arm.held for arm in arms)),
        "arm near another": log_odds(max(arm.nearest for arm in arms)),
        "any arm near another": log_odds(max(arm.nearest for arm in decoded.arms)),
        "arm's drugs vary": any(arm.uneven for arm in arms),
        "arm named once": min(len(arm.mentions) for arm in arms) == 1,
        "tests agree": not_significant if same else significant,
        "tests disagree": significant if same else not_significant,
        "trial": design[:2].sum(),
        "narrative review": design[net.DESIGNS.index("rev")],
        "general": claim.flag("g"),
        "refers back": claim.flag("r"),
        "subgroup": claim.flag("s"),
        "adverse": claim.flag("!"),
    }


def _winner(claim: Claim) -> int | None:
    return claim.arm if claim.guess == "better" else claim.other


def _tests(claim: Claim, in_sentence: list[Claim]) -> Iterator[bool]:
    """Whether a significant test, and whether one that is not, stands between this outcome and the next."""
    tokens, start = claim.decoded.tokens, claim.outcome.span[0]
    later = (other.outcome.span[0] for other in in_sentence if other.outcome.span[0] > start)
    says = tokens.features[start : min(later, default=tokens.sentences[claim.sentence, 1]), 0]
    return (bool(np.isin(says, kinds).any()) for kinds in (_SIGNIFICANT, _NOT_SIGNIFICANT))


def log_odds(probability: float, least: float = 0.001) -> float:
    kept = min(max(float(probability), least), 1 - least)
    return math.log(kept / (1 - kept))
