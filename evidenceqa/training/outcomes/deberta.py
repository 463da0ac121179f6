"""DeBERTa-v3 (He, Gao and Chen, 2021) for short sentences, with an exit after every few layers.

It is written out here so that it exports to ONNX as small stages with no masks or lookups in them.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from evidenceqa.reading.outcomes.encoder import MOST_TOKENS, OUTPUTS, STAGES

WIDTH, HEADS, LAYERS = 384, 6, 12
_EPSILON = 1e-7
_SOURCE_NAMES = {
    "query": "attention.self.query_proj",
    "key": "attention.self.key_proj",
    "value": "attention.self.value_proj",
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "narrow_norm": "output.LayerNorm",
}


def _by_head(states: Tensor) -> Tensor:
    return states.reshape(states.shape[0], -1, HEADS, WIDTH // HEADS).transpose(1, 2)


def _by_token(scores: Tensor, length: int) -> Tensor:
    """From scores by (token, distance) to scores by (token, token), by shearing and not by lookup."""
    flat = scores.reshape(scores.shape[0], HEADS, -1)[:, :, length - 1 : -1]
    return flat.reshape(scores.shape[0], HEADS, length, -1)[..., :length]


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.query, self.key, self.value, self.mix = (nn.Linear(WIDTH, WIDTH) for _ in range(4))
        self.widen, self.narrow = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.mix_norm, self.narrow_norm = nn.LayerNorm(WIDTH, _EPSILON), nn.LayerNorm(WIDTH, _EPSILON)
        self.fixed: tuple[Tensor, Tensor] | None = None

    def distance_tables(self, distances: Tensor) -> tuple[Tensor, Tensor]:
        """The keys and queries of the distances, each as (1, head, feature, distance)."""
        keys = _by_head(self.key(distances.flip(0)[None])).transpose(2, 3)
        return keys, _by_head(self.query(distances[None])).transpose(2, 3)

    def forward(self, states: Tensor, distances: Tensor, padding: Tensor | None) -> Tensor:
        length = states.shape[1]
        if self.fixed is None:
            keys, queries = self.distance_tables(distances[MOST_TOKENS - length : MOST_TOKENS + length + 1])
            keys, queries = keys[..., 1:], queries[..., 1:]
        else:
            window = slice(MOST_TOKENS - length + 1, MOST_TOKENS + length + 1)
            keys, queries = (table[..., window] for table in self.fixed)
        query, key = _by_head(self.query(states)), _by_head(self.key(states))
        scores = query @ key.transpose(2, 3) + _by_token(query @ keys, length)
        scores = (scores + _by_token(key @ queries, length).transpose(2, 3)) * (3 * WIDTH // HEADS) ** -0.5
        weights = (scores if padding is None else scores + padding).softmax(-1)
        attended = (
            (weights @ _by_head(self.value(states))).transpose(1, 2).reshape(states.shape[0], -1, WIDTH)
        )
        states = self.mix_norm(states + self.mix(attended))
        return self.narrow_norm(states + self.narrow(functional.gelu(self.widen(states))))


class Stage(nn.Module):
    """A run of layers, and the logits that can be read off after it."""

    def __init__(self, distances: Tensor) -> None:
        super().__init__()
        self.distances = distances
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS // STAGES))
        self.exit = nn.Linear(2 * WIDTH, OUTPUTS)
        nn.init.normal_(self.exit.weight, std=0.01)

    def forward(self, states: Tensor, present: Tensor | None = None) -> tuple[Tensor, Tensor]:
        padding = None if present is None else (present[:, None, None, :] - 1) * 1e4
        for layer in self.layers:
            states = layer(states, self.distances, padding)
        if present is None:
            mean = states.mean(1)
        else:
            mean = (states * present[..., None]).sum(1) / present.sum(1, keepdim=True)
        return states, self.exit(torch.cat([states[:, 0], mean], -1))


def load_pretrained(weights: dict[str, Any]) -> tuple[Tensor, nn.ModuleList]:
    """The word embeddings, already normalised, and the stages, from a checkpoint's tensors."""

    def normalised(table: str, norm: str) -> Tensor:
        scale, shift = weights[f"deberta.{norm}.LayerNorm.weight"], weights[f"deberta.{norm}.LayerNorm.bias"]
        return functional.layer_norm(weights[f"deberta.{table}.weight"], (WIDTH,), scale, shift, _EPSILON)

    # Distances under 128 have a row each, with 0 at row 256.
    distances = normalised("encoder.rel_embeddings", "encoder")[256 - MOST_TOKENS : 256 + MOST_TOKENS + 1]
    stages = nn.ModuleList(Stage(distances) for _ in range(STAGES))
    for number, layer in enumerate(layer for stage in stages for layer in stage.layers):
        layer.load_state_dict(
            {
                f"{ours}.{kind}": weights[f"deberta.encoder.layer.{number}.{theirs}.{kind}"]
                for ours, theirs in _SOURCE_NAMES.items()
                for kind in ("weight", "bias")
            }
        )
    return normalised("embeddings.word_embeddings", "embeddings"), stages
