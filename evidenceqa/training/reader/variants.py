"""New lessons from labelled studies: cut down to a sentence or two, or with other names for their drugs."""

import random
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from evidenceqa import terms
from evidenceqa.terms.words import term_list
from evidenceqa.training.reader.lessons import Lesson

Span = Sequence[int]
Edit = tuple[int, int, str]


def renamed(lesson: Lesson, chance: random.Random) -> Lesson:
    """With its arms' drugs changing places, or replaced, so that a verdict cannot be learnt from a name."""
    assert lesson.study
    named = (lesson.text[slice(*arm["name"])].lower() for arm in lesson.study["arms"])
    drugs = list(
        dict.fromkeys(word for name in named for word in re.findall(r"\w+", name) if word in _drugs())
    )
    if not drugs:
        return lesson
    swap = len(drugs) > 1 and chance.random() < 0.5
    names = dict(
        zip(drugs, drugs[1:] + drugs[:1] if swap else chance.sample(_drugs(), len(drugs)), strict=True)
    )
    edits = [
        (*use.span(), names[use[0].lower()].capitalize() if use[0].istitle() else names[use[0].lower()])
        for use in re.finditer(rf"\b(?:{'|'.join(drugs)})\b", lesson.text, re.IGNORECASE | re.ASCII)
    ]
    return _rewritten(lesson, range(len(lesson.sentences)), edits) or lesson


def cut_down(lesson: Lesson, chance: random.Random) -> Lesson | None:
    """A few of its results and other sentences, so that a pasted passage can be read."""
    assert lesson.study
    places = range(len(lesson.sentences))
    starts = [finding["outcome"][0] for finding in lesson.study["findings"]]
    results = [
        i for i in places if any(lesson.sentences[i][0] <= at < lesson.sentences[i][1] for at in starts)
    ]
    kept = {*chance.sample(results, min(len(results), chance.choice((1, 1, 1, 2, 3))))}
    kept |= {*chance.sample(places, min(len(places), chance.choice((0, 0, 1, 2))))}
    cut = _rewritten(lesson, kept | ({0} if chance.random() < 0.25 else set()), []) if results else None
    if not cut or not cut.study:
        return None
    cut = replace(cut, study=cut.study | {"design": ""})
    return (_swapped(cut) if chance.random() < 0.6 else None) or cut


def _swapped(lesson: Lesson) -> Lesson | None:
    """With its two arms' names exchanged, if each result names both. Placebo then wins too."""
    assert lesson.study
    arms, findings = lesson.study["arms"], lesson.study["findings"]

    def names_both(at: int) -> bool:
        start, end = next(span for span in lesson.sentences if at < span[1])
        return all(any(start <= first < end for first, _ in arm["mentions"]) for arm in arms)

    if len(arms) != 2 or lesson.sentence(0) or not all(names_both(f["outcome"][0]) for f in findings):
        return None
    words = [min((lesson.text[a:b] for a, b in arm["mentions"]), key=len) for arm in arms]
    edits = [(a, b, other) for arm, other in zip(arms, words[::-1], strict=True) for a, b in arm["mentions"]]
    new = _rewritten(lesson, range(len(lesson.sentences)), edits)
    if not new or not new.study or len(new.study["arms"]) != 2:
        return None
    turned = [arm | {"kind": old["kind"]} for arm, old in zip(new.study["arms"], arms[::-1], strict=True)]
    # A sentence's class is for the treatment, so against a control, positive and negative change places.
    order = [0, 1, 2, 3, 4, 5, 6] if arms[0]["kind"] == arms[1]["kind"] else [0, 2, 1, 3, 4, 5, 6]
    kept = [i for i, shares in new.classes.items() if shares[0] == 1 or names_both(lesson.sentences[i][0])]
    return replace(new, study=new.study | {"arms": turned}, classes={i: new.classes[i][order] for i in kept})


@cache
def _drugs() -> list[str]:
    listed = {name for line in term_list("classes") for name in line.partition(": ")[2].split(", ")}
    known = {name: terms.lookup(name) for name in listed if name.isalpha() and name.islower()}
    return sorted(
        name for name, found in known.items() if found and found.kind == "drug" and not found.members
    )


def _rewritten(lesson: Lesson, kept: Collection[int], edits: list[Edit]) -> Lesson | None:
    """The lesson with these sentences and edits, or None where its labels would no longer hold."""
    assert lesson.study
    dropped = [i for i in range(len(lesson.sentences)) if i not in kept]
    # A sentence goes with its heading, which stands before it.
    cuts = [(lesson.sentences[i - 1][1] + (i == 1) if i else 0, lesson.sentences[i][1], "") for i in dropped]
    text, place, moved = "", 0, dict[int, int]()
    for start, end, instead in sorted([*edits, *cuts, (len(lesson.text), len(lesson.text), "")]):
        moved |= {at: len(text) + at - place for at in range(place, start + 1)}
        text, place = text + lesson.text[place:start] + instead, end

    def move(span: Span | None) -> tuple[int, int] | None:
        whole = span and all(at in moved for at in span) and not any(a <= span[0] < b for a, b, _ in cuts)
        return (moved[span[0]], moved[span[1]]) if span and whole else None

    old = lesson.study
    left = [index for index, arm in enumerate(old["arms"]) if any(map(move, arm["mentions"]))]
    findings = [_moved_finding(f, left, move, text) for f in old["findings"] if move(f["outcome"])]
    if None in findings:
        return None
    arms = []
    for arm in (old["arms"][index] for index in left):
        mentions = list(filter(None, map(move, arm["mentions"])))
        arms.append(arm | {"name": move(arm["name"]) or mentions[0], "mentions": mentions})
    study = old | {"size": move(old["size"]), "population": move(old["population"])}
    order = sorted({0, *kept})
    return Lesson(
        text,
        [move(lesson.sentences[index]) or (0, 0) for index in order],
        study | {"arms": arms, "findings": findings},
        classes={order.index(index): shares for index, shares in lesson.classes.items() if index in kept},
    )


def _moved_finding(finding: dict[str, Any], left: list[int], move: Any, text: str) -> dict[str, Any] | None:
    """An arm that is no longer named becomes the unnamed comparator."""
    first, second = (
        list(dict.fromkeys(left.index(arm) if arm in left else -1 for arm in finding[side]))
        for side in ("first", "second")
    )
    if finding["verdict"] != ">" and (-1 in second or not second):
        first = [arm for arm in first if arm >= 0]
    if not first or {*first} & {*second}:
        return None
    values = {
        str(left.index(int(arm))): move(at) for arm, at in finding["values"].items() if int(arm) in left
    }
    return finding | {
        "outcome": move(finding["outcome"]),
        "first": first,
        "second": second,
        "values": {arm: at for arm, at in values.items() if at},
        "estimate": move(finding["estimate"]),
        "flags": finding["flags"]
        if re.search("(?i)primary|main", text)
        else finding["flags"].replace("1", ""),
    }
