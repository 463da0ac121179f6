"""Made-up results in pairs that differ in just what decides their verdict.

Real abstracts mostly report benefits, so a model can do well on them by reading "significantly" as good news.
"""

import random
import re
from collections.abc import Iterator
from typing import Any

from evidenceqa.locations import DATA
from evidenceqa.text.sentences import split_sentences
from evidenceqa.training.reader.lessons import Lesson, class_shares

_STATISTICS = {
    "+": ("(P = 0.01)", "(RR 1.5, 95% CI 1.1 to 2.0)", "(24% vs 15%; P = 0.02)"),
    "-": ("(P = 0.01)", "(RR 0.6, 95% CI 0.4 to 0.8)", "(15% vs 24%; P = 0.02)"),
    "": ("(P = 0.6)", "(RR 0.9, 95% CI 0.7 to 1.2)", "(OR 1.1, 95% CI 0.8 to 1.5)"),
}
_FREE_CHOICE = re.compile(r"\(((?:[^()]|\([^()]*\))*/(?:[^()]|\([^()]*\))*)\)")
_SLOT = re.compile(r"\b([TCBOS])\b((?<=[TCB]) (?:group|arm)\b)?|\{([^}]*)\}|<([a-z][^>]*)>")


def made_up(count: int, chance: random.Random) -> Iterator[Lesson]:
    """Lessons from so many frames of data/counterfactuals/, over good and bad outcomes."""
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
            yield _lesson(opening + text, slots, kinds, polarity, flags, level if kind == "change" else None)


def _lines(name: str) -> list[list[str]]:
    lines = (DATA / "counterfactuals" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line.split(": ", 1) for line in lines if line and not line.startswith("#")]


def _lesson(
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
