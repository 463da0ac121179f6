"""The reader's loss, and the loop that lowers it."""

import logging
import random
import time
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from evidenceqa.reader import network as net
from evidenceqa.reader.tokens import Tokens
from evidenceqa.training.reader.checkpoints import DEVICE, Checkpoint
from evidenceqa.training.reader.lessons import Lesson
from evidenceqa.training.reader.model import LOW, Reader
from evidenceqa.training.reader.targets import collate, make_example

_WARM_UP, _MASKED = 100, 0.02
_FASTEST_HEADS = 7e-4
# Two linear heads have few examples, and so few steps in which to learn.
_RARE_HEADS, _RARE_RATE = ("studies", "finer"), 4e-3
_log = logging.getLogger(__name__)


def fit(
    checkpoint: Checkpoint,
    epochs: Sequence[Sequence[Lesson]],
    chance: random.Random,
    *,
    rate: float,
    tokens: int,
    heads: float = 10,
    frozen: int = 0,
) -> None:
    """Train in batches of so many ``tokens``, with the heads' rate a multiple of the encoder's.

    The lowest ``frozen`` layers, and with them the embeddings, stay as they are.
    """
    model = checkpoint.model.train().requires_grad_(True)
    encoder = model.encoder
    below = [model.words, model.statistic, encoder.after_words, encoder.distances, encoder.after_distances]
    for module in [*below, *encoder.layers[:frozen]] if frozen else ():
        module.requires_grad_(False)
    rates = {"encoder": rate, "words": rate} | dict.fromkeys(_RARE_HEADS, _RARE_RATE)
    groups = [
        {"params": [weights], "lr": rates.get(name.partition(".")[0], min(_FASTEST_HEADS, heads * rate))}
        for name, weights in model.named_parameters()
        if weights.requires_grad
    ]
    steps = [batch for epoch in epochs for batch in _batches(checkpoint, epoch, tokens, chance)]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.01, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / _WARM_UP, 1, (1 - step / len(steps)) / 0.8)
    )
    halved = torch.cuda.is_bf16_supported() if DEVICE == "cuda" else torch.cpu._is_avx512_bf16_supported()
    mask, began, losses = checkpoint.tokenizer.token_to_id("[MASK]"), time.monotonic(), []
    for step, lessons in enumerate(steps, 1):
        batch = {name: x.to(DEVICE) for name, x in collate([make_example(*each) for each in lessons]).items()}
        batch["ids"] = batch["ids"].masked_fill(torch.rand_like(batch["mask"]) < _MASKED, mask)
        with torch.autocast(DEVICE, torch.bfloat16, halved):
            lost = loss(model, batch)
        lost.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 2.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        losses.append(lost.item())
        if step % 100 == 0:
            minutes = (time.monotonic() - began) / 60
            _log.info(
                "Step %d of %d, %.0f min, loss %.3f", step, len(steps), minutes, sum(losses[-100:]) / 100
            )
    model.eval()


def _batches(
    checkpoint: Checkpoint, lessons: Sequence[Lesson], most: int, chance: random.Random
) -> list[list[tuple[Lesson, Tokens]]]:
    """Like lengths together. Questions have small batches of their own, or they would get too few steps."""
    encoded = [(lesson, Tokens(checkpoint.tokenizer, lesson.text, lesson.sentences)) for lesson in lessons]
    encoded.sort(key=lambda pair: (bool(pair[0].question), len(pair[1]) * chance.uniform(0.93, 1.07)))
    batches: list[list[tuple[Lesson, Tokens]]] = []
    for lesson, tokens in (pair for pair in encoded if len(pair[1]) <= net.MOST_TOKENS):
        room = min(most, 2048) if lesson.question else most
        if (
            not batches
            or max(64, len(tokens)) * (len(batches[-1]) + 1) > room
            or len(tokens) * 2 < len(batches[-1][0][1])
        ):
            batches.append([])
        batches[-1].append((lesson, tokens))
    return chance.sample(batches, len(batches))


def loss(model: Reader, batch: dict[str, Tensor]) -> Tensor:
    states, tags, whole = model.encode(batch["ids"], batch["features"], batch["mask"])
    given = batch | {"states": states}
    classes, given["vectors"], kinds, same = model.link(*(given[name] for name in net.GRAPHS["link"][0]))
    between, levels, within, flags, figures = model.judge(*(given[name] for name in net.GRAPHS["judge"][0]))
    members, padding = batch["members"], LOW * (1 - batch["mask"])
    real, listed = batch["outcomes"][..., 1] > 0, members.amax(1) > 0
    present = functional.pad(members[:, 1:].amax(-1), (1, 0), value=1) > 0
    arms = real[..., None] & present[:, None]
    pairs = (arms[..., None] & arms[:, :, None]).triu(1)
    spans = zip((4, 5, 2), (net.MENTION, net.OUTCOME, net.POPULATION), batch["spans"].unbind(-1), strict=True)
    return (
        sum(weight * _hard(tags[..., columns], target) for weight, columns, target in spans)
        + 0.2 * _hard(tags[..., net.SIZE] + padding, batch["size"])
        + 0.1 * _hard(tags[..., net.STUDIES] + padding, batch["studies"])
        + 0.3 * _hard(whole[:, net.DESIGN], batch["design"])
        + 0.1 * _binary(whole[:, net.FINER_DESIGN], batch["finer"])
        + 0.3 * _hard(whole[:, net.QUESTION], batch["question"])
        + _hard(tags[..., net.QUESTION_PART], batch["parts"])
        + _soft(classes[..., net.CLASS], batch["classes"][..., net.CLASS].nan_to_num())
        + 2 * _binary(classes[..., net.ADVERSE :], batch["classes"][..., net.ADVERSE :])
        + 0.3 * _hard(kinds[..., : len(net.KINDS)], batch["kinds"])
        + 0.3 * _binary(kinds[..., -1][listed], batch["names"][listed])
        + _binary(
            same, (members.transpose(1, 2) @ members).where(listed[:, :, None] & listed[:, None], torch.nan)
        )
        + 4 * _soft(between[pairs], batch["between"][pairs])
        + _soft(levels[pairs], batch["levels"][pairs])
        + _soft(within[arms], batch["within"][arms])
        + 2 * _binary(flags[real], batch["flags"][real])
        + _hard(figures, batch["figures"])
    )


# A batch may hold only one or two labels of a kind, which must not count as much as a batch full of them.
_FEWEST = 4


def _hard(logits: Tensor, target: Tensor) -> Tensor:
    total = functional.cross_entropy(logits.flatten(0, -2), target.flatten(), reduction="sum")
    return total / (target >= 0).sum().clamp(min=_FEWEST)


def _soft(logits: Tensor, shares: Tensor) -> Tensor:
    return -(shares * logits.log_softmax(-1)).sum() / shares.sum().clamp(min=_FEWEST)


def _binary(logits: Tensor, target: Tensor) -> Tensor:
    known = ~target.isnan()
    total = functional.binary_cross_entropy_with_logits(logits[known], target[known].float(), reduction="sum")
    return total / known.sum().clamp(min=_FEWEST)
