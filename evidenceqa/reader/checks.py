"""Checks on the reader's claims. Each can only make it abstain, and none can give or turn a verdict."""

from evidenceqa.reader.claims import DIFFERENCES, SAME, Claim
from evidenceqa.reader.figures import effect_of, is_percent, level_by_figures
from evidenceqa.reader.network import CLASSES
from evidenceqa.text.effects import RATIOS

_NO_OUTCOME, _HARM = 0.9, 0.3
_CONTRASTS = (*RATIOS, "MD", "SMD", "RD", "RRR", "RRI")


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
