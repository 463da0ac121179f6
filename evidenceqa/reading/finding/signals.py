"""What a clause says of an outcome: whether the arms differ, and if so which is higher."""

import re
from collections.abc import Iterator

from evidenceqa.patterns import Patterns
from evidenceqa.reading.comparison import Comparison, find_mentions
from evidenceqa.reading.finding.clauses import Clause, Features
from evidenceqa.reading.finding.query import Query
from evidenceqa.reading.wordmodel import word_terms
from evidenceqa.text.effects import RATIOS, Effect, read_effects
from evidenceqa.text.folding import blank_brackets, fold
from evidenceqa.text.numbers import find_p_values

_PATTERNS = Patterns("finding")
_ALPHA = 0.05
_NEAR = 32  # characters


def difference_features(clause: Clause, query: Query) -> Features:
    """For a difference between the arms, against none."""
    text, (start, end) = fold(clause.text), _anchor(clause)
    bare = blank_brackets(text)
    names = [f"kind {clause.claim.kind}"]
    for place, test in _tests(clause):
        names += [f"{place} {test}", f"{place} {test}, kind {clause.claim.kind}"]
    nulls = [found.span() for found in _PATTERNS.null.finditer(bare)]
    names += ["null before"] * any(left < start for left, _ in nulls)
    names += ["null after"] * any(left >= start for left, _ in nulls)
    changes = [found.span() for found in _PATTERNS.change.finditer(bare) if not start <= found.start() < end]
    cues = [(span, "null") for span in nulls] + [
        (span, "change") for span in changes if not any(0 <= span[0] - left < 40 for left, _ in nulls)
    ]
    nearest = min(cues, key=lambda cue: max(cue[0][0] - end, start - cue[0][1]), default=(None, "none"))
    names.append(f"nearest {nearest[1]}")
    sentence = fold(clause.sentence)
    for place, other in (
        ("earlier", sentence[: clause.claim.start]),
        ("later", sentence[clause.claim.end :]),
    ):
        names += [f"{place} null", f"{place} null, nearest {nearest[1]}"] * bool(_PATTERNS.null.search(other))
    names += ["then not significant"] * bool(_PATTERNS.not_significant.search(sentence, clause.claim.end))
    names += ["not significant"] * bool(_PATTERNS.not_significant.search(text, end))
    names += ["in both arms"] * bool(_PATTERNS.both_arms.search(text))
    names += ["both on one side"] * ({query.treatment, query.comparator} <= set(clause.claim.subjects))
    between = bool(clause.claim.references or _PATTERNS.between_groups.search(text))
    for place, other in (("later", sentence[clause.claim.end :]), ("next sentence", fold(clause.following))):
        if _PATTERNS.null.search(other) and _PATTERNS.between_groups.search(other):
            names.append(f"{place} finds the arms alike, compared here {between}")
    names += [f"significant change, nearest {nearest[1]}"] * bool(_PATTERNS.significant_change.search(bare))
    names += [f"figures {_apart(*pair)}" for pair in [_figure_pair(clause)] if pair]
    names += ["other arm"] * (
        not {*clause.claim.subjects, *clause.claim.references} <= {query.treatment, query.comparator}
    )
    words = set(word_terms(bare)) - set(word_terms(query.outcome))
    return dict.fromkeys(names, 1.0) | {f"word {word}": 1.5 / len(words) ** 0.5 for word in sorted(words)}


def direction_features(clause: Clause, query: Query) -> Features:
    """For "higher" with the treatment, against "lower". Each changes sign when the arms change places."""
    side = _side(clause.claim, query) or _side(clause.whole, query)
    if not _PATTERNS.opposed.search(blank_brackets(fold(clause.text))):
        side = _nearest_arm(clause, query) or side
    # Where no arm is named, a result is the tested treatment's.
    tested = -1 if query.treatment.control else 1
    known, side = ("named", side) if side else ("unnamed", tested)
    worded = dict(_worded(clause, query))
    features = {name: side * value for name, value in worded.items()}
    features |= {
        f"{name}, {known}": value / 2 for name, value in features.items() if name.count(" for ") == 0
    }
    # Figures decide where no word of change does.
    plain = any(name in worded for name in ("change", "change, by degree", "change, comparative"))
    wording = "plain" if plain else "indirect" if worded else "none"
    for name, value in (
        *_estimated(clause, side, tested),
        *_figures(clause, query, side),
        ("worth", side * query.worth),
    ):
        features |= {name: value, f"{name}, wording {wording}": value}
    return {name: value for name, value in features.items() if value}


def _nearest_arm(clause: Clause, query: Query) -> int:
    """The side of the one arm named in the outcome's own claim, as in "pain fell with A and rose with B"."""
    bare, (start, end) = blank_brackets(fold(clause.text)), _anchor(clause)
    joints = [found.start() for found in _PATTERNS.new_claim.finditer(bare)]
    left, right = (
        max([0, *(at for at in joints if at < start)]),
        min([len(bare), *(at for at in joints if at >= end)]),
    )
    arms = {found.arm for found in find_mentions(clause.text, query.arms) if left <= found.start < right}
    return (query.treatment in arms) - (query.comparator in arms) if joints else 0


def _anchor(clause: Clause) -> tuple[int, int]:
    return clause.anchor[0] - clause.claim.start, clause.anchor[1] - clause.claim.start


def _side(claim: Comparison, query: Query) -> int:
    """1 where the claim is made of the treatment, -1 where of the comparator, and 0 where it does not say."""
    for_treatment = (query.treatment in claim.subjects) + (query.comparator in claim.references)
    for_comparator = (query.comparator in claim.subjects) + (query.treatment in claim.references)
    return (for_treatment > for_comparator) - (for_treatment < for_comparator)


def _tests(clause: Clause) -> Iterator[tuple[str, str]]:
    """The verdicts of the p-values and intervals: the first after the outcome, and all of them."""
    tests = [
        (p.start, "p high" if p.above or p.value > _ALPHA else "p low")
        for p in find_p_values(clause.sentence)
    ]
    tests += [(found.start(), "p high") for found in _PATTERNS.ns.finditer(fold(clause.sentence))]
    for effect in read_effects(clause.sentence):
        if effect.low is not None and effect.high is not None and effect.measure != "OTHER":
            crosses = effect.low < _no_effect(effect) < effect.high
            tests.append((effect.start, "interval crosses" if crosses else "interval clear"))
    inside = [(at, test) for at, test in sorted(tests) if clause.claim.start <= at < clause.claim.end]
    following = [test for at, test in inside if at >= clause.anchor[0]]
    later = [test for at, test in sorted(tests) if at >= clause.claim.end]
    yield from (("next", test) for test in following[:1])
    yield from (("last before", test) for _, test in inside[-1:] if not following)
    yield from (("later", test) for test in later[:1] if not inside)
    yield from (("any", test) for test in {test for _, test in inside})


def _no_effect(effect: Effect) -> int:
    return int(effect.measure in RATIOS)


def _worded(clause: Clause, query: Query) -> Iterator[tuple[str, float]]:
    """The sign that the words of change give the outcome in the clause's subject."""
    text, (start, end) = blank_brackets(fold(clause.text)), _anchor(clause)
    changes = list(_PATTERNS.change.finditer(text))
    own = [found for found in changes if start <= found.start() < end]
    changes = [found for found in changes if found not in own] or own
    if not changes:
        text = blank_brackets(fold(clause.sentence))
        changes, (start, end) = list(_PATTERNS.change.finditer(text)), clause.anchor
    before = [found for found in changes if found.start() < start][-1:]
    after = [found for found in changes if found.start() >= start][:1]
    # "Lower pain" and "pain was lower" each bind tightly; a list ("lower A, B and C") binds loosely.
    close = (
        before
        and not _PATTERNS.parting.search(text, before[0].end(), start)
        and start - before[0].end() < _NEAR
    )
    predicate = after and not _PATTERNS.next_claim.search(text, end, after[0].start())
    chosen = before if close else after if predicate else before or after
    for name, found in (("change", chosen), ("change before", before), ("change after", after)):
        for change in found:
            yield from _signs(name, change, query)


def _signs(name: str, change: re.Match[str], query: Query) -> Iterator[tuple[str, float]]:
    outcome = query.outcome
    degree = -1.0 if change["less"] or change["then_less"] else 1.0
    asked = _PATTERNS.change_noun.search(outcome)
    if change["up"] or change["down"]:
        sign = degree * (1 if change["up"] else -1)
        # More of a reduction is "higher" only for an outcome that is itself called a reduction.
        if asked and asked["down"]:
            yield f"{name}, of a reduction", -sign
        elif asked and asked["any"]:
            yield f"{name}, of a change", sign
            yield f"{name}, size of a change", degree
        else:
            yield (f"{name}, by degree" if change["more"] or change["less"] else name), sign
    elif change["good"] or change["bad"]:
        sign = degree * (1 if change["good"] else -1)
        yield (f"{name}, good, of a change", sign) if asked and not asked["any"] else (f"{name}, good", sign)
        yield f"{name}, good, by worth", sign * query.worth * (not asked or bool(asked["any"]))
        if name == "change":
            yield from ((f"good for {word}", sign / 2) for word in word_terms(outcome) if " " not in word)
    else:
        yield f"{name}, comparative", degree
        yield f"{name} {change[0].split()[0]}", 0.5


def _estimated(clause: Clause, side: int, tested: int) -> Iterator[tuple[str, float]]:
    """An estimate is of the clause's subject or, whatever the wording, of the tested treatment."""
    effects = [effect for effect in read_effects(clause.sentence) if effect.start >= clause.anchor[0]]
    for effect in effects[:1]:
        kind = "ratio" if effect.measure in RATIOS else "other" if effect.measure == "OTHER" else "difference"
        sign = (effect.estimate > _no_effect(effect)) - (effect.estimate < _no_effect(effect))
        kind += " below" * (sign < 0)
        yield f"estimate, {kind}", sign * side
        yield f"estimate, {kind}, of the tested", sign * tested


def _figure_pair(clause: Clause) -> tuple[re.Match[str], ...]:
    """The first two figures after the outcome, or else before it; shares are preferred to counts."""
    masked = _PATTERNS.not_a_figure.sub(lambda found: " " * len(found[0]), fold(clause.text))
    figures = list(_PATTERNS.figure.finditer(masked))
    after = [found for found in figures if found.start() >= _anchor(clause)[1]]
    for candidates in (after, figures):
        shares = [found for found in candidates[:6] if masked.startswith("%", found.end())]
        if len(candidates) > 1:
            return tuple((shares if len(shares) > 1 else candidates)[:2])
    return ()


def _value(figure: re.Match[str]) -> float:
    return float(figure[0].replace(",", ""))


def _apart(first: re.Match[str], second: re.Match[str]) -> str:
    gap = abs(_value(first) - _value(second)) / max(abs(_value(first)), abs(_value(second)), 1e-9)
    return "close" if gap < 0.12 else "apart" if gap < 0.4 else "far apart"


def _figures(clause: Clause, query: Query, side: int) -> Iterator[tuple[str, float]]:
    """Which of the two figures beside the outcome is larger, and whose each is."""
    if not (pair := _figure_pair(clause)):
        return
    text = fold(clause.text)
    first, second = map(_value, pair)
    larger = (first > second) - (first < second)
    between = text[pair[0].end() : pair[1].start()]
    if _PATTERNS.from_to.search(text, max(0, pair[0].start() - 12), pair[1].start()):
        yield "figures, from and to", -larger * side
        return
    signs = {query.treatment: 1, query.comparator: -1}
    mentions = [found for found in find_mentions(clause.text, query.arms) if found.arm in signs]
    inside = [signs[found.arm] for found in mentions if pair[0].end() <= found.start < pair[1].start()]
    earlier = [signs[found.arm] for found in mentions if found.start < pair[0].start()]
    later = [signs[found.arm] for found in mentions if found.start >= pair[1].end()]
    if inside:
        # "A 5, B 7" names each arm before its figure, and "5 with A, 7 with B" after it.
        leads = (
            earlier
            and earlier[-1] != inside[-1]
            and not (later and later[0] != inside[0] and _PATTERNS.then_arm.match(between))
        )
        yield "figures, beside arms", larger * (-inside[-1] if leads else inside[0])
    else:
        link = "opposed" if _PATTERNS.opposed.search(between) else "listed"
        both = "both" if len({*earlier, *later}) == 2 else "one"
        yield f"figures, {link}, in order of {both}", larger * [*earlier, *later, 0][0]
        yield f"figures, {link}, by subject", larger * side
    if first < 0 and second < 0:
        yield "figures, negative", -larger * side * bool(_PATTERNS.change_noun.search(query.outcome))
