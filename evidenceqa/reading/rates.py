"""The share of each arm that had an outcome ("44.8 vs. 20.7%"), only where the sentence leaves no doubt."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

from evidenceqa.patterns import Patterns
from evidenceqa.reading.comparison import Mention, find_mentions, read_comparisons
from evidenceqa.reading.sentence import Sentence
from evidenceqa.reading.study import Arm, Phrase
from evidenceqa.text.folding import blank_brackets, fold

_PATTERNS = Patterns("rates")
_LONGEST_SENTENCE = 1_000
_LONGEST_OUTCOME = 14  # words
_ROUNDING = 1.0  # percentage points by which a printed share may differ from its counts


@dataclass(frozen=True, slots=True)
class Rate:
    """``percent`` of an arm had the outcome. It is ``computed`` where only the counts were printed."""

    arm: Arm
    percent: float
    events: int | None
    total: int | None
    computed: bool
    phrase: Phrase


@dataclass(frozen=True, slots=True)
class Rates:
    """One outcome's rates, in two arms or more."""

    outcome: Phrase
    rates: tuple[Rate, ...]


class _Share(NamedTuple):
    start: int
    end: int
    percent: float
    events: int | None = None
    total: int | None = None
    computed: bool = False


_Pairs = list[tuple[_Share, Mention]]


def read_rates(sentence: Sentence, arms: Sequence[Arm]) -> tuple[Rates, ...]:
    """The rates by arm in a sentence. Offsets are into the record's abstract."""
    if len(sentence.text) > _LONGEST_SENTENCE or not re.search(r"%|per ?cent|\d/\d|\d of", sentence.text):
        return ()
    found = []
    for claim in read_comparisons(sentence.text, arms):
        written = sentence.text[claim.start : claim.end]
        text, offset = fold(written), sentence.start + claim.start
        mentions = find_mentions(written, arms)
        for pairs in _pair(text, _shares(text), mentions, claim.references):
            outcome = _outcome(text, pairs, mentions)
            if outcome and _are_rates(text, pairs, outcome):
                rates = (
                    Rate(mention.arm, *share[2:], _phrase(written, offset, share.start, share.end))
                    for share, mention in pairs
                )
                found.append(Rates(_phrase(written, offset, *outcome), tuple(rates)))
    return tuple(found)


def _phrase(text: str, offset: int, start: int, end: int) -> Phrase:
    return Phrase(text[start:end], offset + start, offset + end)


def _shares(text: str) -> list[_Share]:
    text = _PATTERNS.not_a_share.sub(lambda found: " " * len(found[0]), text)
    shares = []
    for found in _PATTERNS.share.finditer(text):
        printed = found["after"] or found["before"]
        counts = (found["events"], found["total"]) if found["events"] else (found["cases"], found["of"])
        events, total = (int(count.replace(",", "")) if count else None for count in counts)
        worked_out = 100 * events / total if events is not None and total else None
        percent = float(printed) if printed else worked_out
        if (
            percent is None
            or percent > 100
            or abs(percent - (percent if worked_out is None else worked_out)) > _ROUNDING
        ):
            return []
        shares.append(_Share(*found.span(), round(percent, 2 if printed else 1), events, total, not printed))
    return shares


def _pair(
    text: str, shares: list[_Share], mentions: list[Mention], references: Sequence[Arm]
) -> Iterator[_Pairs]:
    """Each group of shares with their arms: named beside each share, or listed in the same order."""
    if len(shares) < 2:
        return
    for forward in (True, False):
        beside = [_beside(text, share, mentions, forward) for share in shares]
        if len({mention.arm for mention in beside if mention}) == len(shares):
            yield [(share, mention) for share, mention in zip(shares, beside, strict=True) if mention]
            return
    runs = [[shares[0]]]
    for before, share in pairwise(shares):
        if _PATTERNS.next_share.fullmatch(text, before.end, share.start):
            runs[-1].append(share)
        else:
            runs.append([share])
    order = [next(group) for _, group in groupby(mentions, key=lambda mention: mention.arm)]
    # After "Compared with B, A ...", authors put the figures in either order.
    if len({mention.arm for mention in order}) < len(order) or (order and order[0].arm in references):
        return
    for run in runs:
        opposed = _PATTERNS.versus.search(text, run[0].end, run[-1].start)
        in_order = len(run) == len(order) > 1 and (opposed or text.count("respectively") == len(runs) == 1)
        if in_order and not _PATTERNS.several.search(text) and _agrees(text, run):
            yield list(zip(run, order, strict=True))


def _beside(text: str, share: _Share, mentions: list[Mention], forward: bool) -> Mention | None:
    """The arm named just after a share ("80% with A") or just before it ("A (80%)")."""
    if forward:
        mention = next((mention for mention in mentions if mention.start >= share.end), None)
        return (
            mention if mention and _PATTERNS.to_arm.fullmatch(_gap(text, share.end, mention.start)) else None
        )
    mention = next((mention for mention in reversed(mentions) if mention.end <= share.start), None)
    return mention if mention and _PATTERNS.from_arm.fullmatch(_gap(text, mention.end, share.start)) else None


def _gap(text: str, start: int, end: int) -> str:
    return " ".join(_PATTERNS.dose.sub("", blank_brackets(text[start:end])).split())


def _agrees(text: str, run: list[_Share]) -> bool:
    """Whether the order of two figures fits the sentence's own "more" or "fewer"."""
    words = list(_PATTERNS.more_or_fewer.finditer(text, 0, run[0].start))
    return not words or len(run) > 2 or bool(words[-1]["more"]) == (run[0].percent > run[1].percent)


def _outcome(text: str, pairs: _Pairs, mentions: list[Mention]) -> tuple[int, int] | None:
    """The words for what was counted, which hold no arm and no share."""
    bare = blank_brackets(text)
    first, last = pairs[0][0], pairs[-1][0]
    taken: list[Mention | _Share] = [*mentions, first, last]
    spans = []
    if bare[first.start] == " " and (opening := text.rfind("(", 0, first.start)) > 0:
        spans += [found.span("outcome") for found in _PATTERNS.before_bracket.finditer(bare, 0, opening)]
    if not _PATTERNS.earlier_figures.search(text, 0, min(first.start, pairs[0][1].start)) and not spans:
        spans += [found.span("outcome") for found in [_PATTERNS.as_subject.match(bare)] if found]
    if min(first.start, pairs[0][1].start) <= len(_PATTERNS.opening.findall(bare)[0]):
        spans += [found.span("outcome") for found in _PATTERNS.after_verb.finditer(bare, first.end)][:1]
    for start, end in spans:
        end = len(bare[:end].rstrip(" ,."))
        free = not any(start < other.end and other.start < end for other in taken)
        words = bare[start:end]
        if free and 0 < len(words.split()) <= _LONGEST_OUTCOME and not _PATTERNS.vague.search(words):
            return start, end
    return None


def _are_rates(text: str, pairs: _Pairs, outcome: tuple[int, int]) -> bool:
    """Whether the percentages count people, and are not changes or levels ("HbA1c fell by 1.2%")."""
    shares = [share for share, _ in pairs]
    if any(_PATTERNS.change_before.search(text, max(0, share.start - 30), share.start) for share in shares):
        return False
    if any(_PATTERNS.change_after.match(text, share.end) for share in shares):
        return False
    if all(share.total for share in shares) or _PATTERNS.of_people.search(text):
        return True
    return bool(_PATTERNS.counted.search(text)) and not _PATTERNS.measured.search(text, *outcome)
