"""Fine-tuning the encoder on a laptop's processor, with the classes and flags as joint tasks."""

import logging
import random
from collections.abc import Sequence

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from evidenceqa.reading.outcomes.encoder import ADVERSE, DIRECTION, MIXED, OUTCOME
from evidenceqa.reading.sentence import POLARITIES
from evidenceqa.training.outcomes.counterfactuals import made_up
from evidenceqa.training.outcomes.examples import Example

log = logging.getLogger(__name__)

_FRAMES_A_PASS = 1_800
_BATCH_TOKENS = 900
_LEARNING_RATE = 1.3e-4
_LAYER_DECAY = 0.93
_FROZEN_LAYERS = 1
_EXIT_WEIGHTS = (0.15, 0.3, 1.0)
# bfloat16 is three times as fast where the processor has instructions for it, and far slower elsewhere.
_HALF_PRECISION = torch.cpu._is_avx512_bf16_supported()


def fine_tune(
    stages: nn.ModuleList,
    embeddings: Tensor,
    tokenizer: Tokenizer,
    examples: Sequence[Example],
    passes: Sequence[float],
    learnt: Sequence[Example] = (),
) -> None:
    """Train in place. Each pass takes its share of the examples, favouring those not yet learnt."""
    rng = random.Random(0)
    optimizer = _optimizer(stages)
    last_loss = dict.fromkeys(learnt, 0.15)
    for number, share in enumerate(passes):
        # Weighted sampling without replacement (Efraimidis and Spirakis).
        keys = {
            example: rng.random() ** (1 / (0.15 + min(last_loss.get(example, 1), 1))) for example in examples
        }
        chosen = sorted(keys, key=keys.__getitem__, reverse=True)[: round(share * len(keys))]
        batches = _batches([*chosen, *made_up(_FRAMES_A_PASS, rng)], tokenizer, rng)
        for step, batch in enumerate(batches):
            done = (sum(passes[:number]) + share * (step + 1) / len(batches)) / sum(passes)
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * min(done / 0.04, (1 - done) / 0.96 + 0.01)
            losses, total = _losses(stages, embeddings, batch)
            # Every sentence counts the same, however many share its batch.
            (total / 32).backward()
            nn.utils.clip_grad_norm_(stages.parameters(), 2.0)
            optimizer.step()
            optimizer.zero_grad()
            last_loss.update(zip((example for example, _ in batch), losses.tolist(), strict=True))
            if step % 50 == 0:
                log.info("Encoder: %.1f%% done, loss %.3f", 100 * done, losses.mean())


def _optimizer(stages: nn.ModuleList) -> torch.optim.Optimizer:
    layers = [layer for stage in stages for layer in stage.layers]
    for layer in layers[:_FROZEN_LAYERS]:
        layer.requires_grad_(False)
    groups = [
        {"params": list(layer.parameters()), "peak": _LEARNING_RATE * _LAYER_DECAY**depth}
        for depth, layer in enumerate(reversed(layers[_FROZEN_LAYERS:]))
    ]
    groups.append(
        {"params": [p for stage in stages for p in stage.exit.parameters()], "peak": 3 * _LEARNING_RATE}
    )
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-6, weight_decay=0.01, fused=True)


def _batches(
    examples: list[Example], tokenizer: Tokenizer, rng: random.Random
) -> list[list[tuple[Example, list[int]]]]:
    """Sentences of like length together, so that almost nothing is padding."""
    compiled = tokenizer.compile()
    encoded = [(example, compiled.encode(example.gist).ids) for example in examples]
    encoded.sort(key=lambda pair: len(pair[1]) + rng.random())
    batches: list[list[tuple[Example, list[int]]]] = [[]]
    for pair in encoded:
        if (len(batches[-1]) + 1) * len(pair[1]) > _BATCH_TOKENS and len(batches[-1]) >= 16:
            batches.append([])
        batches[-1].append(pair)
    rng.shuffle(batches)
    return batches


def _losses(
    stages: nn.ModuleList, embeddings: Tensor, batch: list[tuple[Example, list[int]]]
) -> tuple[Tensor, Tensor]:
    """Each sentence's loss at the last exit, and the weighted sum over all sentences and exits."""
    ids = nn.utils.rnn.pad_sequence([torch.tensor(ids) for _, ids in batch], batch_first=True)
    classes = torch.tensor([POLARITIES.index(example.polarity) for example, _ in batch])
    outcome = (classes < 3).float()
    flags = torch.tensor([[float(flag in example.flags) for flag in "ax"] for example, _ in batch])
    states, total = embeddings[ids], torch.zeros(())
    for stage, weight in zip(stages, _EXIT_WEIGHTS, strict=True):
        with torch.autocast("cpu", enabled=_HALF_PRECISION):
            states, logits = stage(states, (ids != 0).float())
        logits = logits.float()
        binary = functional.binary_cross_entropy_with_logits
        direction = functional.cross_entropy(
            logits[:, DIRECTION], classes.clamp(max=2), reduction="none", label_smoothing=0.01
        )
        flagged = binary(logits[:, [ADVERSE, MIXED]], flags, reduction="none").sum(1)
        losses = binary(logits[:, OUTCOME], outcome, reduction="none") + outcome * direction
        total = total + weight * (losses + 0.4 * outcome * flagged).sum()
    return losses.detach(), total
