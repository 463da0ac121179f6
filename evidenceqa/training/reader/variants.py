"""More lessons than were labelled: studies cut down or with their drugs renamed, and made-up results."""

import random
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from evidenceqa import terms
from evidenceqa.locations import DATA
from evidenceqa.terms.words import term_list
from evidenceqa.text.sentences import split_sentences
from evidenceqa.training.reader.lessons import Lesson, class_shares

Span = Sequence[int]
Edit = tuple[int, int, str]

_STATISTICS = {
    "+": ("(P = 0.01)", "(RR 1.5, 95% CI 1.1 to 2.0)", "(24% vs 15%; P = 0.02)"),
    "-": ("(P = 0.01)", "(RR 0.6, 95% CI 0.4 to 0.8)", "(15% vs 24%; P = 0.02)"),
    "": ("(P = 0.6)", "(RR 0.9, 95% CI 0.7 to 1.2)", "(OR 1.1, 95% CI 0.8 to 1.5)"),
}
_FREE_CHOICE = re.compile(r"\(((?:[^()]|\([^()]*\))*/(?:[^()]|\([^()]*\))*)\)")
_SLOT = re.compile(r"\b([TCBOS])\b((?<=[TCB]) (?:group|arm)\b)?|\{([^}]*)\}|<([a-z][^>]*)>")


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


def made_up(count: int, chance: random.Random) -> Iterator[Lesson]:
    """Lessons from so many frames of data/counterfactuals/, over good and bad outcomes.

    They come in pairs that differ in just what decides the verdict. Real abstracts mostly report benefits, so
    a model can do well on them by reading "significantly" as good news.
    """
    words = {kind: entries.split("; ") for kind, entries in _lines("outcomes")}
    frames = [line for line in _lines("frames") if line[0] != "opening"]
    openings = [frame for kind, frame in _lines("frames") if kind == "opening"]
    for label, frame in chance.choices(frames, k=count):
        kind, _, flags = label.partition("-")
        valence = chance.choices(["good", "bad", "adverse"], [5, 4, 1.5 * (kind != "verdict")])[0]
        treatment, other = chance.sample(words["treatment"], 2)
        control = chance.choice(words["control"])
        other = control if re.search(r"\bC\b", frame) else chance.choice([control, control, other])
        slots = {"T": treatment, "C": other, "B": other, "O": chance.choice(words[valence])}
        slots["S"] = chance.choice(words["setting"])
        frame = _FREE_CHOICE.sub(lambda choice: chance.choice(choice[1].split("/")), frame)
        flags += "a" * (valence == "adverse" and bool(re.search(r"\bO\b", frame)))
        opening = (
            chance.choice(openings) + " " if chance.random() < 0.4 or not re.search(r"\bT\b", frame) else ""
        )
        # Figures follow the order of the arms, and a ratio is of the outcome, not of its fall.
        indirect = re.search(r"\bC\b|(?:reduction|decrease|fall|decline) in O (?:than|was)", frame)
        style = chance.choice([None, 0] if indirect else [None, None, 0, 1, 2])
        kinds = (
            "active",
            "active" if other != control else "placebo" if re.match("pl|sh", other) else "usual care",
        )
        for side, level in enumerate("+-" if kind in ("change", "verdict") else [""]):
            helps = (side == 0) == (kind == "verdict" or valence == "good")
            text = re.sub(r"\[([^|]*)\|([^\]]*)\]", rf"\{side + 1}", frame)
            text = text.replace("STAT", "" if style is None else _STATISTICS[level][style])
            polarity = kind if not level else "positive" if helps else "negative"
            yield _made_up_lesson(
                opening + text, slots, kinds, polarity, flags, level if kind == "change" else None
            )


def _lines(name: str) -> list[list[str]]:
    lines = (DATA / "counterfactuals" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line.split(": ", 1) for line in lines if line and not line.startswith("#")]


def _made_up_lesson(
    frame: str, slots: dict[str, str], kinds: tuple[str, str], polarity: str, flags: str, level: str | None
) -> Lesson:
    """``level`` is the outcome's under the treatment, and None where it is not known."""
    text, places = _filled(" ".join(frame.split()).replace(" .", "."), slots)
    sentences = [(0, 0), *((1 + span.start, 1 + span.end) for span in split_sentences(text[1:]))]
    classes = {len(sentences) - 1: class_shares(polarity, flags, known="ax")}
    outcome = next((places[slot][0] for slot in "O{<" if places[slot]), None)
    if not outcome or "w" in flags or "x" in flags:
        return Lesson(text, sentences, classes=classes)
    mentions = places["T"], sorted(places["B"] + places["C"])
    arms = [
        {"kind": kind, "name": own[0], "mentions": own}
        for kind, own in zip(kinds, mentions, strict=True)
        if own
    ]
    sides, general = ([0], [1 if mentions[1] else -1]), not (places["O"] or places["{"])
    finding: dict[str, Any] = {
        "outcome": outcome,
        "first": sides[polarity == "negative"],
        "second": sides[polarity != "negative"],
        "verdict": "=" if polarity == "neutral" else ">",
        "level": {"+": "-", "-": "+"}[level] if level and polarity == "negative" else level,
        "flags": "!" * ("a" in flags) + "n" * ("n" in flags) + "g" * general,
        "values": {},
        "estimate": None,
    }
    study = {
        "design": "",
        "size": None,
        "population": None,
        "arms": arms,
        "findings": [finding] * (polarity != "none"),
    }
    return Lesson(text, sentences, study, classes=classes, figures=False)


def _filled(frame: str, slots: dict[str, str]) -> tuple[str, dict[str, list[tuple[int, int]]]]:
    """The text, after an empty title, and where each slot and each marked outcome came to stand."""
    text, done, places = "\n", 0, {slot: list[tuple[int, int]]() for slot in "TCBOS{<"}
    for slot in _SLOT.finditer(frame):
        text, done = text + frame[done : slot.start()], slot.end()
        words = slots[slot[1]] + (slot[2] or "") if slot[1] else slot[3] or slot[4]
        if words.startswith("the "):
            words = words.removeprefix("the ")
            text += (
                "" if re.search(r"(?i)\b(?:the|more|less|higher|lower|increased|reduced) $", text) else "the "
            )
        places[slot[0][0]].append((len(text), len(text + words)))
        text += words
    return re.sub(r"(?:^\n|\. )[a-z]", lambda start: start[0].upper(), text + frame[done:]), places
