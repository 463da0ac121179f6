"""How a study was run, such as its blinding and its length, and which of its figures are shares of patients.

A small convolutional head reads these from the encoder's states. data/labels/DETAILS.md defines them.
"""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Literal, get_args

import numpy as np

from evidenceqa.reader.network import FOLDER, Array, logistic
from evidenceqa.reader.tokens import Place, Tokens

DetailKind = Literal[
    "blinding", "stopping", "losses", "funder", "certainty", "duration", "time", "primary", "acronym"
]
DETAIL_KINDS: tuple[DetailKind, ...] = get_args(DetailKind)
SHARE = len(DETAIL_KINDS)  # the last column
MODEL_FILE = "details.npz"
DILATIONS = (1, 2, 4, 8, 1)

_TIME, _SEVERAL = DETAIL_KINDS.index("time"), ("certainty", "time", "primary")
# Part of a clause may say something else than the whole, so these run back and on to such marks.
_CLAUSE_ENDS = {"stopping": (";,", ";"), "losses": (";", ";"), "funder": (";(", ";"), "primary": ("", ";,(")}
_WIDEST_HOLE = 3  # tokens within a clause


@cache
def shipped_weights() -> dict[str, Array]:
    with np.load(FOLDER / MODEL_FILE) as arrays:
        return {name: array.astype(np.float32) for name, array in arrays.items()}


def detail_chances(tokens: Tokens, states: Array, weights: Mapping[str, Array]) -> Array:
    """For each token, the chance that it lies in a detail of each kind, and that it is a share."""
    hidden = np.hstack([states, weights["pieces"][tokens.ids]]) @ weights["first"] + weights["first_bias"]
    for layer, bias, step in zip(weights["layers"], weights["biases"], DILATIONS, strict=True):
        padded = np.pad(hidden, ((step, step), (0, 0)))
        around = np.hstack([padded[: -2 * step], hidden, padded[2 * step :]])
        hidden = hidden + np.maximum(around @ layer + bias, 0)
    return logistic(hidden @ weights["last"] + weights["last_bias"])


def find_details(tokens: Tokens, chances: Array, least: Array) -> list[tuple[DetailKind, Place]]:
    """The details in the order of the text. ``least`` is the mean chance that each kind needs.

    Of a kind that holds for the whole study, only the surest is kept.
    """
    chances = chances.copy()
    # The study's length is also the time of a result, where a result's sentence gives it.
    chances[:, _TIME] = (chances[:, _TIME] + chances[:, DETAIL_KINDS.index("duration")]).clip(max=1)
    found = set()
    for column, kind in enumerate(DETAIL_KINDS):
        runs = _runs(tokens, chances[:, column], _WIDEST_HOLE * (kind in _CLAUSE_ENDS))
        sure = {
            run: chance for run in runs if (chance := chances[slice(*run), column].mean()) >= least[column]
        }
        for run in sure if kind in _SEVERAL else sorted(sure, key=sure.__getitem__)[-1:]:
            found.add((kind, _whole_words(tokens.text, _whole_clause(tokens, run, kind))))
    return sorted((each for each in found if each[1][0] < each[1][1]), key=lambda each: each[::-1])


def find_shares(tokens: Tokens, chances: Array, least: Array) -> list[int]:
    """Where each number ends that, if it is an arm's figure, is a share of that arm's patients."""
    return [tokens.ends[at] for at in np.flatnonzero(tokens.digits & (chances[:, SHARE] >= least[SHARE]))]


def _runs(tokens: Tokens, chances: Array, hole: int) -> Iterator[Place]:
    inside = np.flatnonzero((chances > 0.4) & (tokens.sentence >= 0))
    breaks = (np.diff(inside) > 1 + hole) | (np.diff(tokens.sentence[inside]) != 0)
    for run in np.split(inside, np.flatnonzero(breaks) + 1) if len(inside) else ():
        yield int(run[0]), int(run[-1]) + 1


def _whole_clause(tokens: Tokens, run: Place, kind: DetailKind) -> Place:
    (first, last), (before, after) = run, _CLAUSE_ENDS.get(kind, ("", ""))
    start, end = tokens.sentences[tokens.sentence[first]]
    while before and first > start and tokens.words(first - 1, first) not in before:
        first -= 1
    while after and last < end and tokens.words(last, last + 1) not in after:
        last += 1
    return tokens.span(first, last)


def _whole_words(text: str, place: Place) -> Place:
    """A span that holds half of "non-blinded" would say the opposite of its text."""
    start, end = place
    while start < end and not text[start].isalnum():
        start += 1
    while start < end and not (text[end - 1].isalnum() or text[end - 1] in "%)"):
        end -= 1
    while 0 < start < end and (text[start - 1].isalnum() or text[start - 1] in "-‐"):
        start -= 1
    while start < end < len(text) and text[end].isalnum():
        end += 1
    return start, end
