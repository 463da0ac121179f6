"""The head that reads a study's details from the installed encoder's states. It needs PyTorch."""

import logging
import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnx
import torch
from torch import nn

from evidenceqa.datasets.findings import LabelledDetails, fetch_details
from evidenceqa.evaluation.readers import count_details
from evidenceqa.reader import details
from evidenceqa.reader.decoding import encode
from evidenceqa.reader.network import FOLDER, Array, shipped_network
from evidenceqa.reader.tokens import Tokens
from evidenceqa.reading.analysis import tokens_of

_log = logging.getLogger(__name__)
_WIDTH, _PIECE_WIDTH, _EPOCHS, _BATCH = 96, 40, 14, 6
# A wrong word on how far to trust a study is worse than none, and a wrong share gives a wrong NNT.
_PRECISION = {"share": 0.98, "time": 0.9, "duration": 0.9, "stopping": 0.75, "primary": 0.88}
# A long clause would outweigh a short name, and few tokens have a label for being a share.
_WEIGHTS = {"primary": 0.3, "losses": 0.5, "funder": 0.5, "duration": 2.0, "acronym": 2.0, "share": 6.0}


class Example(NamedTuple):
    """``targets`` has a row for each token, with NaN where nothing is known."""

    labelled: LabelledDetails
    tokens: Tokens
    states: Array
    targets: Array


class Head(nn.Module):
    """The trainable twin of ``details.detail_chances``. ``meanings`` are the encoder's word vectors."""

    def __init__(self, meanings: torch.Tensor, states: int) -> None:
        super().__init__()
        self.meanings = meanings
        self.narrow = nn.Linear(meanings.shape[1], _PIECE_WIDTH)
        self.first = nn.Linear(states + _PIECE_WIDTH, _WIDTH)
        self.layers = nn.ModuleList(nn.Linear(3 * _WIDTH, _WIDTH) for _ in details.DILATIONS)
        self.last = nn.Linear(_WIDTH, details.SHARE + 1)
        self.drop = nn.Dropout(0.15)
        nn.init.constant_(self.last.bias, -4)

    def forward(self, ids: torch.Tensor, states: torch.Tensor) -> torch.Tensor:
        pieces = self.narrow(self.drop(self.meanings[ids]))
        hidden = self.first(torch.cat([nn.functional.dropout(states, 0.4, self.training), pieces], 1))
        for layer, step in zip(self.layers, details.DILATIONS, strict=True):
            padded = nn.functional.pad(self.drop(hidden), (0, 0, step, step))
            around = torch.cat([padded[: -2 * step], padded[step:-step], padded[2 * step :]], 1)
            hidden = hidden + layer(around).relu()
        return self.last(hidden)

    def arrays(self) -> dict[str, Array]:
        held = {
            "pieces": self.narrow(self.meanings),
            "first": self.first.weight.T,
            "first_bias": self.first.bias,
            "layers": torch.stack([layer.weight.T for layer in self.layers]),
            "biases": torch.stack([layer.bias for layer in self.layers]),
            "last": self.last.weight.T,
            "last_bias": self.last.bias,
        }
        return {name: tensor.detach().numpy() for name, tensor in held.items()}


def train(folder: Path) -> None:
    weights = fit([*map(_example, fetch_details("train"))])
    weights["least"] = choose_thresholds(weights, [*map(_example, fetch_details("valid"))])
    (folder / FOLDER.name).mkdir(exist_ok=True)
    halves: dict = {name: array.astype(np.float16) for name, array in weights.items()}
    np.savez_compressed(folder / FOLDER.name / details.MODEL_FILE, **halves)


def fit(examples: list[Example]) -> dict[str, Array]:
    torch.manual_seed(0)
    head = Head(torch.from_numpy(_word_vectors()), examples[0].states.shape[1])
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.2)
    steps = _EPOCHS * -(-len(examples) // _BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-3, steps, pct_start=0.1)
    columns = torch.tensor([_WEIGHTS.get(kind, 1.0) for kind in (*details.DETAIL_KINDS, "share")])
    for epoch in range(_EPOCHS):
        random.Random(epoch).shuffle(examples)
        for first in range(0, len(examples), _BATCH):
            batch = examples[first : first + _BATCH]
            ids, states, targets = (
                torch.from_numpy(np.concatenate(parts))
                for parts in zip(*((e.tokens.ids, e.states, e.targets) for e in batch), strict=True)
            )
            losses = nn.functional.binary_cross_entropy_with_logits(
                head(ids, states.float()), targets.nan_to_num(), columns * ~targets.isnan(), reduction="sum"
            )
            optimiser.zero_grad()
            losses.backward()
            nn.utils.clip_grad_norm_(head.parameters(), 100)
            optimiser.step()
            schedule.step()
        _log.info("Epoch %d of %d", epoch + 1, _EPOCHS)
    return head.arrays()


def choose_thresholds(weights: dict[str, Array], examples: Sequence[Example]) -> Array:
    """For each kind, and for shares, the lowest threshold that is precise enough on these examples."""
    chances = [details.detail_chances(each.tokens, each.states, weights) for each in examples]
    least = np.full(details.SHARE + 1, 0.95)
    for threshold in np.arange(0.9, 0.54, -0.05):
        tried = np.full_like(least, threshold)
        counts = count_details(
            (
                each.labelled,
                details.find_details(each.tokens, own, tried),
                details.find_shares(each.tokens, own, tried),
            )
            for each, own in zip(examples, chances, strict=True)
        )
        for column, kind in enumerate((*details.DETAIL_KINDS, "share")):
            if counts[kind, "right"] >= _PRECISION.get(kind, 0.93) * counts[kind, "shown"] > 0:
                least[column] = threshold
    return least


def _word_vectors() -> Array:
    tables = map(onnx.numpy_helper.to_array, onnx.load(FOLDER / "encode.onnx").graph.initializer)
    table = max(tables, key=np.size).astype(np.float32)
    return (table - table.mean(0)) / table.std(1, keepdims=True)


def _example(labelled: LabelledDetails) -> Example:
    tokens = tokens_of(labelled.record.title, labelled.record.abstract)
    targets = np.full((len(tokens), details.SHARE + 1), np.nan, np.float32)
    if labelled.details is not None:
        targets[:, : details.SHARE] = 0
    marks = [(details.DETAIL_KINDS.index(kind), place, 1) for kind, place in labelled.details or ()]
    for column, place, value in (*marks, *((details.SHARE, at, its == "S") for its, at in labelled.figures)):
        targets[slice(*tokens.cover(place) or (0, 0)), column] = value
    return Example(labelled, tokens, encode(shipped_network(), tokens)[0].astype(np.float16), targets)
