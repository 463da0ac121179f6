"""The reader's three ONNX graphs: what their outputs mean, and the inputs that they share with training."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from evidenceqa.inference import load_tokenizer, open_graph
from evidenceqa.locations import MODELS
from evidenceqa.reader.tokens import Place, Tokens

Array = NDArray[Any]

FOLDER = MODELS / "reader"
MOST_TOKENS = 1024
MOST_ARMS = 9

# Each graph's inputs and outputs. Arm 0 is the comparator that the text never names.
GRAPHS = {
    "encode": (("ids", "features"), ("states", "tags", "whole")),
    "link": (("states", "sentences", "mentions", "alike"), ("classes", "vectors", "kinds", "same")),
    "judge": (
        ("states", "vectors", "outcomes", "bounds", "places", "members", "numbers"),
        ("between", "levels", "within", "flags", "figures"),
    ),
}

# The labels, in the order of the outputs. data/labels/FINDINGS.md and QUESTIONS.md define them.
DESIGNS = ("rct", "ct", "unc", "obs", "sr", "rev", "case", "protocol", "lab", "other")
FINER_DESIGNS = {"sr": "pooled analysis", "rev": "guideline"}
QUESTIONS = ("works", "better", "what", "safe", "diagnosis", "prognosis", "other")
QUESTION_PARTS = "tcdop"
QUESTION_OPENING = "Question: "
KINDS = ("active", "placebo", "usual care", "stopping")
BETWEEN = ("none", "better", "worse", "no clear difference", "differs", "figures only", "mixed")
MIRRORED = (0, 2, 1, 3, 4, 5, 6)
LEVELS = ("", "higher", "lower")
WITHIN = ("none", "improved", "worsened", "reported", "doses")
FLAGS = "1!snegr"
CLASSES = ("none", "positive", "negative", "neutral")

# The columns of ``tags``: outside, begins and inside, for three kinds of span; the number of participants;
# outside, then begins and inside for each part of a question; and the number of a review's studies.
MENTION, OUTCOME, POPULATION, SIZE = slice(0, 3), slice(3, 6), slice(6, 9), 9
QUESTION_PART, STUDIES = slice(10, 21), 21
# The columns of ``whole``, and of a sentence's ``classes``.
DESIGN, QUESTION, FINER_DESIGN, WHOLE = slice(0, 10), slice(10, 17), slice(17, 19), 19
CLASS, ADVERSE, MIXED, HEDGED = slice(0, 4), 4, 5, 6
# A mention's place, as an outcome sees it, is below this in its own sentence.
OTHER_SENTENCE, PLACES = 30, 40


class Network(Protocol):
    """The shipped graphs, or a model in training."""

    tokenizer: Any

    def run(self, graph: str, **inputs: Array) -> list[Array]: ...


class Graphs:
    """The graphs in a folder. A text runs alone, so its reading never depends on what is read with it."""

    def __init__(self, folder: Path) -> None:
        self.tokenizer = load_tokenizer(folder / "tokenizer.json")
        self._sessions = {name: open_graph(folder / f"{name}.onnx") for name in GRAPHS}

    def run(self, graph: str, **inputs: Array) -> list[Array]:
        outputs = self._sessions[graph].run(None, {name: array[None] for name, array in inputs.items()})
        return [output[0] for output in outputs]


@cache
def shipped_network() -> Graphs:
    return Graphs(FOLDER)


def as_spans(spans: Sequence[Place]) -> Array:
    return np.array(spans, np.int64).reshape(-1, 2)


def link_inputs(tokens: Tokens, mentions: Sequence[Place]) -> dict[str, Array]:
    """``alike`` says whether two mentions are the same words, and the share of their words in common."""
    words = [tuple(re.findall(r"\w+", tokens.words(*mention).lower())) for mention in mentions]
    distinct = list(dict.fromkeys(words))
    alike = [[(a == b, len({*a} & {*b}) / max(1, len({*a, *b}))) for b in distinct] for a in distinct]
    rows = np.array([distinct.index(each) for each in words], int)
    table = np.array(alike, np.float32).reshape(len(distinct), len(distinct), 2)
    return {"sentences": tokens.sentences, "mentions": as_spans(mentions), "alike": table[np.ix_(rows, rows)]}


def judge_inputs(
    tokens: Tokens, outcomes: Sequence[Place], mentions: Sequence[Place], arms: Sequence[Sequence[int]]
) -> dict[str, Array]:
    """``numbers`` lists the tokens that may be each outcome's figures, after a 0 that stands for none."""
    spans, named = as_spans(outcomes), as_spans(mentions)[:, 0]
    own = tokens.sentence[spans[:, 0]]
    gap, apart = named - spans[:, :1], tokens.sentence[named] - own[:, None]
    near = 15 + np.sign(gap) * (np.log1p(np.abs(gap)) * 3).astype(int).clip(max=14)
    members = np.zeros((len(arms) + 1, len(mentions)), np.float32)
    for row, arm in zip(members[1:], arms, strict=True):
        row[list(arm)] = 1
    found = [np.flatnonzero(tokens.digits & (tokens.sentence == sentence)) for sentence in own]
    numbers = np.zeros((len(own), 1 + max(map(len, found), default=0)), np.int64)
    for row, places in zip(numbers, found, strict=True):
        row[1 : 1 + len(places)] = places
    return {
        "outcomes": spans,
        "bounds": tokens.sentences[own.clip(0)],
        "places": np.where(apart == 0, near, OTHER_SENTENCE + 4 + apart.clip(-4, 4)).astype(np.int64),
        "members": members,
        "numbers": numbers,
    }


def softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return odds / odds.sum(-1, keepdims=True)


def logistic(logits: Any) -> Any:
    return 0.5 + 0.5 * np.tanh(logits / 2)
