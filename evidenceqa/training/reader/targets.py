"""From lessons to the network's inputs and targets."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import torch

from evidenceqa.reader import network as net
from evidenceqa.reader.network import Array
from evidenceqa.reader.tokens import Place, Tokens
from evidenceqa.text.numbers import count_at
from evidenceqa.training.reader.lessons import Lesson

Example = dict[str, Array]

UNKNOWN = -100  # a class that is not labelled
_BETWEEN = {">": 1, "=": 3, "?": 4, ":": 5}
_WITHIN = {"^": 1, "v": 2, ".": 3, "~": 4}
_MIXED = net.BETWEEN.index("mixed")
_PADDING = dict.fromkeys(["spans", "parts", "kinds", "figures"], UNKNOWN) | {"classes": np.nan}
_COARSE = {"systematic review": "sr", "pooled analysis": "sr", "narrative review": "rev", "guideline": "rev"}


def make_example(lesson: Lesson, tokens: Tokens) -> Example:
    study = lesson.study or {"arms": [], "findings": [], "population": None}
    arms = study["arms"][: net.MOST_ARMS]
    named = [(span, index) for index, arm in enumerate(arms) for span in _covered(tokens, arm["mentions"])]
    mentions = [span for span, _ in named]
    findings = [f for f in study["findings"] if max(f["first"] + f["second"]) < len(arms)]
    outcomes = sorted({*_covered(tokens, (f["outcome"] for f in findings)), *(o.span for o in lesson.taught)})
    members = [[at for at, (_, own) in enumerate(named) if own == index] for index in range(len(arms))]
    names = [tokens.text[slice(*arm["name"])].lower() for arm in arms]
    example: Example = {
        "ids": tokens.ids,
        "features": tokens.features,
        "mask": np.ones(len(tokens), np.float32),
    }
    example |= net.link_inputs(tokens, mentions) | net.judge_inputs(tokens, outcomes, mentions, members)
    example["kinds"] = np.array([net.KINDS.index(arms[index]["kind"]) for _, index in named], np.int64)
    example["names"] = np.array([tokens.words(*span).lower() == names[index] for span, index in named], "f")
    example["spans"] = np.full((len(tokens), 3), 0 if lesson.study else UNKNOWN)
    for column, spans in enumerate((mentions, outcomes, _covered(tokens, [study["population"]]))):
        for first, last in spans:
            example["spans"][first:last, column], example["spans"][first, column] = 2, 1
    example["classes"] = np.full((len(lesson.sentences), net.HEDGED + 1), np.nan, np.float32)
    for index, shares in lesson.classes.items():
        example["classes"][index] = shares
    example |= _verdicts(lesson, tokens, findings, outcomes, example)
    return example | _of_study(lesson, tokens) | _of_question(lesson, tokens)


def collate(examples: Sequence[Example]) -> dict[str, torch.Tensor]:
    batch = {}
    for name in examples[0]:
        arrays = [example[name] for example in examples]
        shape = [max(2, *sizes) for sizes in zip(*(array.shape for array in arrays), strict=True)]
        padded = np.full([len(arrays), *shape], _PADDING.get(name, 0), arrays[0].dtype)
        for row, array in enumerate(arrays):
            padded[row, ...][tuple(slice(size) for size in array.shape)] = array
        batch[name] = torch.from_numpy(padded)
    return batch


def _covered(tokens: Tokens, spans: Iterable[Sequence[int] | None]) -> list[Place]:
    return [found for span in spans if span and (found := tokens.cover(span))]


def _verdicts(
    lesson: Lesson, tokens: Tokens, findings: list[dict[str, Any]], outcomes: list[Place], example: Example
) -> Example:
    """A label's arm -1, the unnamed comparator, is the network's arm 0."""
    count, arms = len(outcomes), len(example["members"])
    between, levels = (np.zeros((count, arms, arms, len(of)), "f") for of in (net.BETWEEN, net.LEVELS))
    within, flags = np.zeros((count, arms, len(net.WITHIN)), "f"), np.zeros((count, len(net.FLAGS)), "f")
    figures = np.zeros((count, arms, 2), np.int64)

    def point(row: int, arm: int, column: int, span: Sequence[int] | None) -> None:
        for first, _ in _covered(tokens, [span]):
            figures[row, arm, column] = (
                figures[row, arm, column] or (example["numbers"][row] == first).argmax()
            )

    for finding in findings:
        for row in map(outcomes.index, _covered(tokens, [finding["outcome"]])):
            flags[row, [net.FLAGS.index(flag) for flag in finding["flags"]]] = 1
            for arm, span in finding["values"].items():
                point(row, int(arm) + 1, 0, span)
            for one in np.add(finding["first"], 1):
                if finding["verdict"] in _WITHIN:
                    within[row, one, _WITHIN[finding["verdict"]]] = 1
                for other in np.add(finding["second"], 1):
                    verdict, level = _BETWEEN[finding["verdict"]], " +-".index(finding["level"] or " ")
                    between[row, one, other, verdict] = between[row, other, one, net.MIRRORED[verdict]] = 1
                    levels[row, one, other, level] = levels[row, other, one, -level] = (
                        finding["level"] is not None
                    )
                    point(row, one, 1, finding["estimate"])
                    point(row, other, 1, finding["estimate"])
    between[between[..., 1:4].sum(-1) > 1] = np.eye(len(net.BETWEEN))[_MIXED]
    between[between[..., 1:4].any(-1), 4:_MIXED] = 0
    for table in (between, within):
        table[..., 0] = ~table.any(-1)
    for table in (between, within, levels):
        table /= table.sum(-1, keepdims=True).clip(1)
    figures[:] = figures if lesson.figures else UNKNOWN
    for taught in lesson.taught:
        row = outcomes.index(taught.span)
        between[row], within[row], flags[row] = taught.between, taught.within, taught.flags
        levels[row], figures[row] = taught.levels * (1 - taught.between[..., :1]), taught.figures.argmax(-1)
    return {"between": between, "levels": levels, "within": within, "flags": flags, "figures": figures}


def _of_study(lesson: Lesson, tokens: Tokens) -> Example:
    study, finer = lesson.study or {}, np.full(len(net.FINER_DESIGNS), np.nan, np.float32)
    size = next(iter(_covered(tokens, [study["size"]])), [0])[0] if study else UNKNOWN
    design, studies = study.get("design") or _COARSE.get(lesson.design), UNKNOWN
    if lesson.design:
        finer[list(net.FINER_DESIGNS).index(_COARSE[lesson.design])] = (
            lesson.design in net.FINER_DESIGNS.values()
        )
    if lesson.design and design == "sr":
        words = (word.span() for word in re.finditer(r"(?<![\w.,-])\w+", tokens.text))
        places = (span for span in words if count_at(tokens.text, span[0]) in lesson.studies)
        studies = next(iter(_covered(tokens, places)), [0])[0]
    designed = net.DESIGNS.index(design) if design else UNKNOWN
    return {
        "size": np.array(size),
        "studies": np.array(studies),
        "design": np.array(designed),
        "finer": finer,
    }


def _of_question(lesson: Lesson, tokens: Tokens) -> Example:
    question, shift = lesson.question, len(net.QUESTION_OPENING)
    parts = np.full(len(tokens), 0 if question else UNKNOWN)
    for part, start, end in question.parts if question else ():
        for first, last in _covered(tokens, [(shift + start, shift + end)]):
            parts[first:last] = 2 + 2 * net.QUESTION_PARTS.index(part)
            parts[first] -= 1
    return {"parts": parts, "question": np.array(net.QUESTIONS.index(question.kind) if question else UNKNOWN)}
