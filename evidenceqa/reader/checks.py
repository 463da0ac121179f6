"""A claim's printed figures, and the checks on it. A check can only make the reader abstain."""

import re
from collections import Counter

from evidenceqa.reader.claims import DIFFERENCES, SAME, Claim, Signs, first_mention, log_odds
from evidenceqa.reader.network import CLASSES
from evidenceqa.reader.tokens import PERCENT, Place, Tokens
from evidenceqa.text.effects import RATIOS, Effect
from evidenceqa.text.numbers import Number, find_numbers

_OWN, _CONTRAST = 0, 1
_OUT_OF = re.compile(r"(?:/| of (?:the )?| out of )\d[\d,]*\b(?!\.\d)")
_NO_OUTCOME, _HARM = 0.9, 0.3
_CONTRASTS = (*RATIOS, "MD", "SMD", "RD", "RRR", "RRI")


def point_at_figures(claims: list[Claim]) -> None:
    """Give each claim its figures. An estimate that would serve two comparisons serves neither."""
    shared = Counter(
        (claim.outcome.span, arm) for claim in claims if claim.other is not None for arm in claim.arms
    )
    for claim in claims:
        outcome = claim.outcome
        pointed = {arm: int(outcome.numbers[outcome.figures[arm, _OWN].argmax()]) for arm in claim.arms}
        claim.figures = {arm: token for arm, token in pointed.items() if token}
        if claim.other is not None:
            # An arm that stands in several comparisons cannot point at the estimate of each.
            fewest = min(shared[outcome.span, arm] for arm in claim.arms)
            shares = outcome.figures[
                [a for a in claim.arms if shared[outcome.span, a] == fewest], _CONTRAST
            ].mean(0)
            claim.estimate = int(outcome.numbers[shares.argmax()]) if shares.max() > 0.6 else 0
    uses = Counter(token for token, _ in {(claim.estimate, claim.arms) for claim in claims})
    for claim in claims:
        if uses[claim.estimate] > 1 or claim.estimate in claim.figures.values():
            claim.estimate = 0


def number_at(tokens: Tokens, token: int) -> Number | None:
    """The number that a token prints, with any sign."""
    start, end = tokens.span(token, token + 1)
    return next(
        (
            n
            for n in find_numbers(tokens.text, max(0, start - 2), end + 12)
            if n.start < end and start < n.end
        ),
        None,
    )


def is_percent(tokens: Tokens, token: int) -> bool:
    number = number_at(tokens, token)
    return bool(number and PERCENT.match(tokens.text, number.end))


def printed(tokens: Tokens, token: int) -> Place | None:
    """A figure with its per cent sign, or with the number that it is out of."""
    if not (number := number_at(tokens, token)):
        return None
    more = PERCENT.match(tokens.text, number.end) or _OUT_OF.match(tokens.text, number.end)
    return number.start, more.end() if more else number.end


def effect_of(claim: Claim) -> Effect | None:
    """The estimate with its measure and interval, where it has either."""
    tokens = claim.decoded.tokens
    number = number_at(tokens, claim.estimate) if claim.estimate else None
    effects = tokens.effects[claim.sentence]
    return next(
        (e for e in effects if number and e.start <= number.start < e.end and e.estimate == number.value),
        None,
    )


def level_by_figures(claim: Claim) -> str:
    """Whether the arm's figure is "higher" or "lower" than the other's, where both are of one kind."""
    tokens = claim.decoded.tokens
    if len(claim.figures) < 2 or len({is_percent(tokens, token) for token in claim.figures.values()}) > 1:
        return ""
    own, other = (number_at(tokens, token) for token in claim.figures.values())
    if not own or not other or own.value == other.value:
        return ""
    return "higher" if own.value > other.value else "lower"


def figure_signs(claim: Claim, arm: int, chance: float, claims: list[Claim]) -> Signs:
    """What the calibration knows of one arm's figure. ``chance`` is that of the claim itself."""
    decoded, outcome, token = claim.decoded, claim.outcome, claim.figures[arm]
    pointers = [float(outcome.figures[each, _OWN].max()) for each in claim.figures]
    level, by_figures = claim.level, level_by_figures(claim)
    cluster = decoded.arms[arm - 1] if arm else None
    return {
        "pointer": log_odds(outcome.figures[arm, _OWN].max()),
        "weaker pointer": log_odds(min(pointers)),
        "claim": log_odds(chance),
        "outcome": log_odds(outcome.tagged),
        "alone": claim.other is None,
        "both figures": len(claim.figures) == 2,
        "no difference": claim.guess == SAME,
        "level agrees": bool(level) and level == by_figures,
        "level disagrees": bool(level and by_figures) and level != by_figures,
        "percent": is_percent(decoded.tokens, token),
        "serves two outcomes": any(c.outcome is not outcome and token in c.figures.values() for c in claims),
        "arm named": first_mention(decoded, arm, claim.sentence) is not None,
        "unnamed arm": cluster is None,
        "arm held": log_odds(cluster.held if cluster else 1),
        "arm near another": log_odds(cluster.nearest if cluster else 0),
        "arms": min(len(decoded.arms), 5),
        "numbers": min(int((outcome.numbers > 0).sum()), 20) / 5,
    }


def is_background(claim: Claim) -> bool:
    """Whether its sentence plainly holds no outcome. One on a laboratory measure need hold none."""
    return claim.guess != "differs" and claim.classes[0] > _NO_OUTCOME


def contradiction(claim: Claim) -> str:
    """What in its own numbers speaks against a claim's verdict or level, or "" where nothing does."""
    effect, tokens = effect_of(claim), claim.decoded.tokens
    if effect and effect.measure in _CONTRASTS and effect.consistent:
        null = float(effect.measure in RATIOS)
        if effect.low is not None and effect.high is not None:
            if claim.guess in DIFFERENCES and effect.low < null < effect.high:
                return "its interval includes no effect"
            if claim.guess == SAME and not effect.low <= null <= effect.high and claim.flag("n") < 0.5:
                return "its interval excludes no effect"
        ratio = "higher" if effect.estimate > 1 else "lower"
        if (
            effect.measure in RATIOS
            and claim.level not in ("", ratio)
            and claim.level != level_by_figures(claim)
        ):
            return "its ratio points the other way"
    # Two percentages may also be changes, where the larger fall gives the lower level. That is doubt enough.
    shares = all(is_percent(tokens, token) for token in claim.figures.values())
    if shares and {claim.level, level_by_figures(claim)} == {"higher", "lower"}:
        return "its figures point the other way"
    return ""


def may_hide_harm(claim: Claim, claims: list[Claim]) -> bool:
    """Whether it is a benefit, in a sentence that may well report a harm that no other claim explains."""
    warned = any(
        other.sentence == claim.sentence and other.guess in ("worse", "worsened") for other in claims
    )
    negative = claim.classes[CLASSES.index("negative")]
    return claim.controlled and claim.guess == "better" and negative > _HARM and not warned


def figures_in_doubt(claim: Claim, claims: list[Claim]) -> bool:
    """Whether one of its figures is another arm's too, or they were drawn from different pairs of a list."""
    beside = [other for other in claims if other.sentence == claim.sentence]
    given = {(token, arm) for other in beside for arm, token in other.figures.items()}
    if any(token == own and arm != owner for owner, own in claim.figures.items() for token, arm in given):
        return True
    if len(claim.figures) < 2 or sum(other.outcome is claim.outcome for other in beside) < 2:
        return False
    first, last = sorted(claim.figures.values())
    taken, tokens = {token for token, _ in given}, claim.decoded.tokens
    between = (int(token) for token in claim.outcome.numbers if first < token < last and token not in taken)
    # A number that the tokens compare with its neighbours is no dose, time or p-value.
    alike = is_percent(tokens, first) == is_percent(tokens, last)
    return any(
        tokens.features[token, 1:].any()
        and (not alike or is_percent(tokens, token) == is_percent(tokens, last))
        for token in between
    )
