"""Model-written questions with their parts marked, to data/labels/QUESTIONS.md."""

import re
from typing import Literal, NamedTuple

from evidenceqa.locations import DATA

_MARKED = re.compile(r"\[([tcdop]) ([^\[\]]+)\]")


class LabelledQuestion(NamedTuple):
    """``parts`` holds each marked span's letter, start and end."""

    text: str
    kind: str
    parts: list[tuple[str, int, int]]


def load_questions(split: Literal["train", "valid", "test"]) -> list[LabelledQuestion]:
    lines = (DATA / "labels" / f"questions-{split}.txt").read_text(encoding="utf-8").splitlines()
    return [_question(*line.split("|", 1)) for line in lines]


def _question(kind: str, marked: str) -> LabelledQuestion:
    text, parts, pieces = "", [], _MARKED.split(marked)
    for before, part, inside in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=False):
        parts.append((part, len(text + before), len(text + before + inside)))
        text += before + inside
    return LabelledQuestion(text + pieces[-1], kind, parts)
