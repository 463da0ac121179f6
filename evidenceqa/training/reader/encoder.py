"""DeBERTa's encoder, with relative attention by shearing and not by lookup: faster, and plain to export.

Only some layers attend to the whole text. The rest attend within windows, which shift by half their width in
every other such layer.
"""

import math
from collections.abc import Collection

import torch
from torch import Tensor, nn
from torch.nn import functional

from evidenceqa.reader.network import MOST_TOKENS

WINDOW = 64
LOW = -1e4
_HEAD, _BUCKETS, _DROPOUT, _EPSILON = 64, 512, 0.1, 1e-7
_SCALE = (3 * _HEAD) ** -0.5


def _buckets() -> Tensor:
    """DeBERTa's bucket for each distance from 1 - MOST_TOKENS: one each when near, then ever wider."""
    distance, near = torch.arange(1 - MOST_TOKENS, MOST_TOKENS + 1), _BUCKETS // 4
    far = (distance.abs().clamp(min=near) / near).log() / math.log((_BUCKETS - 1) / near) * (near - 1)
    bucket = torch.where(distance.abs() <= near, distance, distance.sign() * (far.ceil() + near).long())
    return (bucket + _BUCKETS // 2).clamp(0, _BUCKETS - 1)


def _sheared(scores: Tensor) -> Tensor:
    """From scores by token and distance to scores by token and token."""
    _, heads, length, _ = scores.shape
    flat = scores.reshape(-1, heads, 2 * length * length)[:, :, length - 1 : -1]
    return flat.reshape(-1, heads, length, 2 * length - 1)[..., :length]


class Layer(nn.Module):
    """``shift`` is where its windows start, or None where it sees the whole text."""

    def __init__(self, width: int, shift: int | None) -> None:
        super().__init__()
        self.shift, self.width = shift, width
        self.query, self.key, self.value, self.mix = (nn.Linear(width, width) for _ in range(4))
        self.widen, self.narrow = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)
        self.after_mix, self.after_narrow = nn.LayerNorm(width, _EPSILON), nn.LayerNorm(width, _EPSILON)
        self.dropout = nn.Dropout(_DROPOUT)
        reach = MOST_TOKENS if shift is None else WINDOW
        rows = torch.stack([functional.pad(_buckets()[:-1].flip(0), (0, 1)), _buckets()])
        rows = rows[:, MOST_TOKENS - reach : MOST_TOKENS + reach]
        self.used = slice(int(rows.min()), int(rows.max()) + 1)
        self.register_buffer("rows", rows - rows.min(), persistent=False)
        # For export, the projected distances are worked out once.
        self.fixed: list[Tensor] | None = None

    def project(self, distances: Tensor) -> list[Tensor]:
        return [linear(distances[self.used]) * _SCALE for linear in (self.key, self.query)]

    def forward(self, states: Tensor, padding: Tensor | None, distances: Tensor) -> Tensor:
        parts = [linear(states) for linear in (self.query, self.key, self.value)]
        tables = self.fixed or self.project(distances)
        if self.shift is None:
            seen = self._attend(parts, padding, tables, states.shape[1])
        else:
            texts, length, _ = states.shape
            edges = self.shift, (length + self.shift + WINDOW - 1) // WINDOW * WINDOW - length - self.shift
            parts = [functional.pad(part, (0, 0, *edges)).reshape(-1, WINDOW, self.width) for part in parts]
            padding = torch.zeros_like(states[..., 0]) if padding is None else padding
            padding = functional.pad(padding, edges, value=LOW).reshape(-1, WINDOW)
            seen = self._attend(parts, padding, tables, WINDOW).reshape(texts, -1, self.width)
            seen = seen[:, self.shift : self.shift + length]
        states = self.after_mix(states + self.dropout(self.mix(seen)))
        return self.after_narrow(states + self.dropout(self.narrow(functional.gelu(self.widen(states)))))

    def _attend(
        self, parts: list[Tensor], padding: Tensor | None, tables: list[Tensor], length: int
    ) -> Tensor:
        heads, middle = self.width // _HEAD, self.rows.shape[1] // 2
        query, key, value = (part.reshape(-1, length, heads, _HEAD).transpose(1, 2) for part in parts)
        keys, queries = (
            table[rows[middle - length : middle + length]]
            .to(query.dtype)
            .reshape(-1, heads, _HEAD)
            .permute(1, 2, 0)
            for table, rows in zip(tables, self.rows, strict=True)
        )
        scores = (query * _SCALE) @ key.transpose(2, 3)
        scores = scores + _sheared(query @ keys) + _sheared(key @ queries).transpose(2, 3)
        scores = scores if padding is None else scores + padding[:, None, None].to(scores.dtype)
        return (scores.softmax(-1) @ value).transpose(1, 2).reshape(-1, length, self.width)


class Encoder(nn.Module):
    def __init__(self, width: int, layers: int, whole: Collection[int]) -> None:
        super().__init__()
        windowed = [index for index in range(layers) if index not in whole]
        shifts = {index: turn % 2 * WINDOW // 2 for turn, index in enumerate(windowed)}
        self.layers = nn.ModuleList(Layer(width, shifts.get(index)) for index in range(layers))
        self.distances = nn.Embedding(_BUCKETS, width)
        self.after_words, self.after_distances = nn.LayerNorm(width, _EPSILON), nn.LayerNorm(width, _EPSILON)
        self.dropout = nn.Dropout(_DROPOUT)

    def forward(self, words: Tensor, mask: Tensor | None) -> Tensor:
        """``mask`` marks the real tokens of a padded batch."""
        states, padding = self.dropout(self.after_words(words)), None if mask is None else (1 - mask) * LOW
        distances = self.after_distances(self.distances.weight)
        for layer in self.layers:
            states = layer(states, padding, distances)
        return states
