"""What the detector sees: the context of a candidate cue, and of each place where its scope could stop."""

from collections.abc import Iterator, Sequence

from evidenceqa.patterns import Patterns
from evidenceqa.reading.hedges.candidates import EDGE, CandidateCue, word_class

_REFERENCES = Patterns("hedge-references", ignore_case=True)
_REACH = 25
_VERBS = frozenset({"be", "have", "do", "modal", "stay", "verbs"})
_BREAKS = frozenset({",", ";", ":", "(", ")", "[", "]", "and", "or", "but", "because", "which", "including"})
_OPENERS = _BREAKS | {"that", "whether", "thus"}
_OPENER = {")": "(", "]": "["}
_DEPTH = {"(": 1, "[": 1, ")": -1, "]": -1}
# This near to its cue a scope may stop at any word; further off, only where a phrase could end.
_NEAR = {"conjunction": 7, "adjective": 7, "adverb": 7, "predicate": 2, "clause": 0}


def cue_features(words: Sequence[str], candidates: Sequence[CandidateCue], index: int) -> list[str]:
    """The words and word classes beside ``candidates[index]``."""
    first, after, (strength, grammar, family) = candidates[index]
    phrase = " ".join(words[first:after])
    l3, l2, l1 = [EDGE, EDGE, EDGE, *words[max(first - 3, 0) : first]][-3:]
    r1, r2, r3 = [*words[after : after + 3], EDGE, EDGE, EDGE][:3]
    cl1, cl2, cr1, cr2 = word_class(l1), word_class(l2), word_class(r1), word_class(r2)
    before = candidates[index - 1].kind.family if index else EDGE
    return [
        strength,
        family,
        f"= {phrase}",
        f"{phrase} L {cl1}",
        f"{phrase} R {cr1}",
        f"{family} l {l1}",
        f"{family} r {r1}",
        f"{family} ll {l2} {l1}",
        f"{family} rr {r1} {r2}",
        f"{family} l2 {l2}",
        f"{family} l2 {l3}",
        f"{family} r2 {r2}",
        f"{family} r2 {r3}",
        f"{family} L {cl1}",
        f"{family} R {cr1}",
        f"{family} LL {cl2} {cl1}",
        f"{family} RR {cr1} {cr2}",
        f"{family} LR {cl1} {cr1}",
        f"{family} after {before}",
        f"{grammar}: l {l1}",
        f"{grammar}: r {r1}",
        f"{grammar}: r2 {r2}",
        f"{grammar}: LL {cl2} {cl1}",
        f"{grammar}: RR {cr1} {cr2}",
    ]


def biology_features(candidate: CandidateCue) -> list[str]:
    """The further features of a candidate in a sentence of biology.

    Parameters
    ----------
    candidate : CandidateCue
        A phrase that may hedge.

    Returns
    -------
    list of str
        Its family and its strength, each marked as biology's.
    """
    return [f"biology: {candidate.kind.family}", f"biology: {candidate.kind.strength}"]


def nearby_words(words: Sequence[str], candidate: CandidateCue) -> dict[str, None]:
    """The distinct words within reach of a candidate, in order, so that sums over them are repeatable."""
    return dict.fromkeys(words[max(candidate.first - _REACH, 0) : candidate.after + _REACH])


def scope_starts(
    words: Sequence[str], classes: Sequence[str], cue: CandidateCue
) -> Iterator[tuple[int, list[str]]]:
    """Each token at which the scope could start, from the cue outwards, with its features."""
    first, after, (_, grammar, family) = cue
    left = classes[first - 1] if first else EDGE
    right, second, third = [*classes[after : after + 3], EDGE, EDGE, EDGE][:3]
    # BioScope's scope takes in the subject of a passive or a raising verb.
    passive = "been" in (right, second) and not {"-ed", "explain", "observe"}.isdisjoint((second, third))
    form = f"{grammar} {passive} {right if right in ('to', 'that', 'whether') else ''}"
    yield first, [
        f"@ {form}",
        f"@ {form} {left}",
        f"@ {family}",
        f"@ {family} L {left}",
        f"@ {family} R {right}",
        f"@ {grammar} {right} {second} {third}",
        f"@ {grammar} rr {' '.join(words[after : after + 2])}",
        f"@ {grammar} ll {' '.join(words[max(first - 2, 0) : first])}",
    ]  # fmt: skip
    group = _group(grammar)
    depth, verbs, crossed = 0, 0, EDGE
    for index in range(first - 1, -1, -1):
        inner, outer = classes[index], classes[index - 1] if index else EDGE
        depth -= _DEPTH.get(inner, 0)
        verbs += inner in _VERBS and first - index > 2
        if inner in _OPENERS:
            crossed = inner
        if depth == 0 and (first - index <= _NEAR[group] or outer in _OPENERS or not index):
            yield index, [
                f"{group} {outer}",
                f"{group} > {inner}",
                f"{group} {outer} {inner}",
                f"{group} w {words[index - 1] if index else EDGE}",
                f"{group} {outer} crossed {crossed}",
                f"{group} {outer} verbs {min(verbs, 2)}",
                f"{group} {outer} {classes[index - 2] if index > 1 else EDGE} <",
                f"{group} {outer} at {min(index, 5)}",
                f"{grammar} far {(first - index).bit_length()}",
            ]  # fmt: skip


def scope_ends(
    words: Sequence[str], classes: Sequence[str], cue: CandidateCue
) -> Iterator[tuple[int, list[str]]]:
    """Each token before which the scope could end, from the cue outwards, with its features."""
    first, after, (_, grammar, family) = cue
    last = _last_word(words, after)
    padded = [*classes[:last], EDGE, EDGE, EDGE]
    left = classes[first - 1] if first else EDGE
    group = _group(grammar)
    clause = "that" in words[after - 1 : after + 1] or grammar == "question"
    opening = classes[0] if "," not in classes[:first] else ","
    depth, verbs, commas = 0, 0, 0
    for index in range(after, last + 1):
        inner, outer, next_, beyond = padded[index - 1 : index + 3]
        if depth == 0 and (
            index - after <= _NEAR[group] or outer in _BREAKS or outer in _VERBS or index == last
        ):
            finite = not _VERBS.isdisjoint(padded[index + 1 : index + 7])
            yield index, [
                f"{group} {outer}",
                f"{family} {outer}",
                f"{group} < {inner}",
                f"{group} {inner} {outer}",
                f"{group} {outer} > {next_}",
                f"{outer} > {next_} {beyond}",
                f"w {' '.join(words[index : index + 2])}",
                f"{group} {outer} {clause} {min(verbs, 1)} {finite}",
                f"{group} {outer} commas {min(commas, 2)}",
                f"{group} {outer} opening {opening}",
                f"{group} {outer} left {left}",
                f"{group} {outer == EDGE} far {(index - after).bit_length()}",
            ]  # fmt: skip
        depth += _DEPTH.get(outer, 0)
        verbs += outer in _VERBS
        commas += outer == ","
        if depth < 0:  # A cue in brackets governs nothing outside them.
            return


def _group(grammar: str) -> str:
    return grammar if grammar in _NEAR else "clause"


def _last_word(words: Sequence[str], after: int) -> int:
    """The end of the sentence, less its closing marks and references such as [3, 4] or (Figure 2)."""
    last = len(words)
    while last > after:
        if words[last - 1] in ".;:?!,":
            last -= 1
            continue
        opener = _OPENER.get(words[last - 1])
        opened = (
            max((index for index in range(after, last) if words[index] == opener), default=0) if opener else 0
        )
        if not opened or not _REFERENCES.reference.match(" ".join(words[opened:last])):
            break
        last = opened
    return last
