"""The reader in PyTorch: the encoder, and the heads that become the graphs of ``reader.network``."""

import math
from collections.abc import Collection

import torch
from torch import Tensor, nn
from torch.nn import functional

from evidenceqa.reader import network as net
from evidenceqa.reader.network import MOST_TOKENS
from evidenceqa.reader.tokens import FEATURES

WINDOW = 64
LOW = -1e4
_HEAD_WIDTH, _BUCKETS, _DROPOUT, _EPSILON = 64, 512, 0.1, 1e-7
_SCALE = (3 * _HEAD_WIDTH) ** -0.5

_WIDTH, _HEADS, _POINTER, _REACH = 256, 4, 64, 64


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
        heads, middle = self.width // _HEAD_WIDTH, self.rows.shape[1] // 2
        query, key, value = (part.reshape(-1, length, heads, _HEAD_WIDTH).transpose(1, 2) for part in parts)
        keys, queries = (
            table[rows[middle - length : middle + length]]
            .to(query.dtype)
            .reshape(-1, heads, _HEAD_WIDTH)
            .permute(1, 2, 0)
            for table, rows in zip(tables, self.rows, strict=True)
        )
        scores = (query * _SCALE) @ key.transpose(2, 3)
        scores = scores + _sheared(query @ keys) + _sheared(key @ queries).transpose(2, 3)
        scores = scores if padding is None else scores + padding[:, None, None].to(scores.dtype)
        return (scores.softmax(-1) @ value).transpose(1, 2).reshape(-1, length, self.width)


class Encoder(nn.Module):
    """DeBERTa's encoder, with relative attention by shearing and not by lookup: faster, and plain to export.

    Only some layers attend to the whole text. The rest attend within windows, which shift by half their width
    in every other such layer.
    """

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


def _mlp(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, _WIDTH), nn.GELU(), nn.Linear(_WIDTH, outputs))


def _take(states: Tensor, places: Tensor) -> Tensor:
    return states[torch.arange(states.shape[0], device=states.device)[:, None], places]


def _pooled(states: Tensor, spans: Tensor) -> Tensor:
    """The mean, the first and the last state of each span."""
    sums, first, last = functional.pad(states.float().cumsum(1), (0, 0, 1, 0)), spans[..., 0], spans[..., 1]
    mean = (_take(sums, last) - _take(sums, first)) / (last - first).clamp(min=1)[..., None]
    return torch.cat(
        [mean.to(states.dtype), _take(states, first), _take(states, (last - 1).clamp(min=0))], -1
    )


class _AmongArms(nn.Module):
    """A transformer layer over one outcome's arms. PyTorch's own fixes their number when it is exported."""

    def __init__(self) -> None:
        super().__init__()
        self.norm1, self.norm2, self.dropout = nn.LayerNorm(_WIDTH), nn.LayerNorm(_WIDTH), nn.Dropout(0.1)
        self.parts, self.mix = nn.Linear(_WIDTH, 3 * _WIDTH), nn.Linear(_WIDTH, _WIDTH)
        self.linear1, self.linear2 = nn.Linear(_WIDTH, 2 * _WIDTH), nn.Linear(2 * _WIDTH, _WIDTH)

    def forward(self, arms: Tensor, absent: Tensor) -> Tensor:
        parts = self.parts(self.norm1(arms)).chunk(3, -1)
        query, key, value = (part.reshape(*arms.shape[:3], _HEADS, -1).transpose(2, 3) for part in parts)
        scores = query @ key.transpose(3, 4) * (_WIDTH // _HEADS) ** -0.5 + LOW * absent[:, None, None, None]
        arms = arms + self.dropout(self.mix((scores.softmax(-1) @ value).transpose(2, 3).flatten(3)))
        return arms + self.dropout(self.linear2(functional.gelu(self.linear1(self.norm2(arms)))))


class Reader(nn.Module):
    """``whole`` lists the layers that attend to the whole text."""

    def __init__(self, pieces: int, width: int, layers: int, whole: Collection[int]) -> None:
        super().__init__()
        self.whole_text_layers = list(whole)
        self.words: nn.Module = nn.Embedding(pieces, width)
        self.statistic = nn.ModuleList(nn.Embedding(count, width, padding_idx=0) for count in FEATURES)
        self.encoder = Encoder(width, layers, whole)
        self.narrow = nn.Sequential(
            nn.Dropout(0.1), nn.Linear(width, _WIDTH), nn.GELU(), nn.LayerNorm(_WIDTH)
        )
        self.tags, self.studies = nn.Linear(_WIDTH, net.STUDIES), nn.Linear(_WIDTH, 1)
        self.design = nn.Linear(2 * _WIDTH, net.FINER_DESIGN.start)
        self.finer = nn.Linear(2 * _WIDTH, len(net.FINER_DESIGNS))
        self.sentence, self.mention = _mlp(3 * _WIDTH, net.HEDGED + 1), _mlp(3 * _WIDTH, _WIDTH)
        self.kind, self.same = nn.Linear(_WIDTH, len(net.KINDS) + 1), _mlp(2 * _WIDTH + 2, 1)
        self.finding, self.flags = _mlp(6 * _WIDTH, _WIDTH), nn.Linear(_WIDTH, len(net.FLAGS))
        self.place, self.query = nn.Embedding(net.PLACES, _WIDTH), nn.Linear(_WIDTH, _WIDTH)
        self.unnamed, self.arm = nn.Parameter(torch.randn(2 * _WIDTH) * 0.1), nn.Linear(3 * _WIDTH, _WIDTH)
        self.among, self.after_among = nn.ModuleList([_AmongArms(), _AmongArms()]), nn.LayerNorm(_WIDTH)
        self.first, self.second = nn.Linear(_WIDTH, _WIDTH), nn.Linear(_WIDTH, _WIDTH)
        self.between = nn.Linear(_WIDTH, len(net.BETWEEN) + len(net.LEVELS))
        self.within = nn.Linear(_WIDTH, len(net.WITHIN))
        self.pointer, self.pointed = nn.Linear(_WIDTH, 2 * _POINTER), nn.Linear(_WIDTH, 2 * _POINTER)
        self.offset = nn.Embedding(2 * _REACH + 1, 2)
        for table in self.statistic:
            nn.init.normal_(table.weight[1:], std=0.03)
        nn.init.normal_(self.place.weight, std=0.1)
        nn.init.zeros_(self.offset.weight)

    def encode(self, ids: Tensor, features: Tensor, mask: Tensor | None = None) -> tuple[Tensor, ...]:
        words = self.words(ids) + sum(table(features[..., at]) for at, table in enumerate(self.statistic))
        states = self.narrow(self.encoder(words, mask))
        mean = states.mean(1) if mask is None else (states * mask[..., None]).sum(1) / mask.sum(1)[:, None]
        whole = torch.cat([states[:, 0], mean], -1)
        tags = torch.cat([self.tags(states), self.studies(states)], -1)
        return states, tags.float(), torch.cat([self.design(whole), self.finer(whole)], -1).float()

    def link(self, states: Tensor, sentences: Tensor, mentions: Tensor, alike: Tensor) -> tuple[Tensor, ...]:
        """Each sentence's class; each mention's kind and fitness as a name; and which are of one arm."""
        vectors = self.mention(_pooled(states, mentions))
        one, other = vectors[:, :, None], vectors[:, None]
        same = self.same(torch.cat([one * other, (one - other).abs(), alike.to(vectors.dtype)], -1))[..., 0]
        classes = self.sentence(_pooled(states, sentences))
        return classes.float(), vectors, self.kind(vectors).float(), same.float()

    def judge(
        self,
        states: Tensor,
        vectors: Tensor,
        outcomes: Tensor,
        bounds: Tensor,
        places: Tensor,
        members: Tensor,
        numbers: Tensor,
    ) -> tuple[Tensor, ...]:
        """For each outcome: a verdict for each pair of arms and each arm alone, its flags and its figures."""
        outcome = self.finding(torch.cat([_pooled(states, outcomes), _pooled(states, bounds)], -1))
        arms = self._arms(outcome, vectors, places, members[:, 1:])
        pair = self.between(functional.gelu(self.first(arms)[:, :, :, None] + self.second(arms)[:, :, None]))
        # Swapping the arms mirrors the verdict and the level, by construction.
        count = len(net.BETWEEN)
        pair = (pair + pair.transpose(2, 3)[..., [*net.MIRRORED, count, count + 2, count + 1]]).float()
        asks = self.pointer(arms).reshape(*arms.shape[:3], 2, _POINTER).transpose(2, 3)
        keys = self.pointed(_take(states, numbers.flatten(1))).reshape(*numbers.shape, 2, _POINTER)
        figures = (asks @ keys.permute(0, 1, 3, 4, 2)).transpose(2, 3).float() / _POINTER**0.5
        offsets = self.offset((numbers - outcomes[..., :1]).clamp(-_REACH, _REACH) + _REACH)
        spare = (numbers == 0) & (torch.arange(numbers.shape[2], device=numbers.device) > 0)
        figures = figures + (offsets + LOW * spare[..., None].float()).transpose(2, 3)[:, :, None]
        return (
            pair[..., :count],
            pair[..., count:],
            self.within(arms).float(),
            self.flags(outcome).float(),
            figures,
        )

    def _arms(self, outcome: Tensor, vectors: Tensor, places: Tensor, members: Tensor) -> Tensor:
        """Each arm as each outcome sees it: by its mentions nearby, by them all, and beside the others."""
        seen = vectors[:, None] + self.place(places)
        scores = (self.query(outcome)[:, :, None] * seen).sum(-1).float() / _WIDTH**0.5
        scores = scores + 3 * (places < net.OTHER_SENTENCE).float()
        near = (scores[:, :, None] + LOW * (1 - members[:, None])).softmax(-1) @ seen
        mean = members @ vectors / members.sum(-1, keepdim=True).clamp(min=1)
        named = torch.cat([near, mean[:, None].expand_as(near)], -1)
        arms = torch.cat([self.unnamed.expand_as(named[:, :, :1]), named], 2)
        arms = self.arm(torch.cat([arms, outcome[:, :, None].expand(-1, -1, arms.shape[2], -1)], -1))
        absent = functional.pad(1 - members.amax(-1), (1, 0))
        for layer in self.among:
            arms = layer(arms, absent)
        return self.after_among(arms)
