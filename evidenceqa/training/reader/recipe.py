"""The reader's whole recipe: a teacher, a student that it teaches, and two stages on the hard cases."""

import json
import logging
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from huggingface_hub import snapshot_download
from tokenizers import Regex, Tokenizer, normalizers

from evidenceqa.errors import EvidenceError
from evidenceqa.inference import load_tokenizer
from evidenceqa.reader import network as net
from evidenceqa.reader.decoding import decode
from evidenceqa.reader.tokens import Tokens
from evidenceqa.training.reader.calibration import calibrate
from evidenceqa.training.reader.checkpoints import (
    DEVICE,
    Checkpoint,
    build,
    export,
    load_checkpoint,
    read_weights,
)
from evidenceqa.training.reader.fitting import fit
from evidenceqa.training.reader.lessons import Lesson, Lessons, fetch_lessons
from evidenceqa.training.reader.variants import cut_down, made_up, renamed

TEACHER, STUDENT = "cross-encoder/nli-deberta-v3-base", "cross-encoder/nli-deberta-v3-xsmall"
_WHOLE_TEXT_LAYERS = [3, 7, 10]
_PIECES = 24_000
_EVERYDAY = 6_000  # the base model's pieces are in order of frequency
_EPOCHS = 8
_log = logging.getLogger(__name__)


def run(folder: Path, start: Path | None) -> None:
    chance = random.Random(0)
    torch.manual_seed(0)
    reader = start and load_checkpoint(start)
    if not reader and DEVICE == "cpu":
        _log.warning("There is no GPU, so this will take days. With --start, it takes about 80 minutes.")
    lessons = fetch_lessons(chance)
    reader = reader or distil(lessons, chance)
    refine(reader, lessons, chance)
    drill(reader, lessons, chance)
    export(reader, folder)
    calibrate(folder)


def distil(lessons: Lessons, chance: random.Random) -> Checkpoint:
    """Train a large reader, let it read the unlabelled abstracts, and train a small one on both kinds."""

    def epochs(others: list[Lesson], count: int, short: int) -> list[list[Lesson]]:
        studies = [*lessons.labelled, *lessons.reviews, *lessons.questions]
        return [
            [*studies, *_some(others, count, chance), *_short(lessons, lessons.labelled, short, chance)]
            for _ in range(_EPOCHS)
        ]

    texts = [lesson.text for lesson in (*lessons.labelled, *lessons.others, *lessons.questions)]
    teacher = pretrained(TEACHER, texts, None)
    classed = [lesson for lesson in lessons.others if lesson.classes]
    fit(teacher, epochs(classed, 1500, 8000), chance, rate=7e-5, tokens=12_000)
    taught = [teach(teacher, lesson) for lesson in lessons.others]
    # The two base models share a tokenizer, so the teacher's spans hold for the student.
    student = pretrained(STUDENT, texts, _WHOLE_TEXT_LAYERS)
    fit(student, epochs(taught, 13_000, 11_000), chance, rate=1.6e-4, tokens=18_000)
    return student


def refine(reader: Checkpoint, lessons: Lessons, chance: random.Random) -> None:
    """Train the top eight layers and the heads on the hard cases, among enough of the rest to keep it."""
    classed = [lesson for lesson in lessons.others if lesson.classes]
    chance.shuffle(classed)
    epochs = []
    for number in range(3):
        studies = [*lessons.hard, *lessons.written * 2, *_some(lessons.labelled, 1300, chance)]
        studies = [renamed(study, chance) if chance.random() < 0.5 else study for study in studies]
        others = [*classed[number::3][:750], *_some(lessons.reviews, 400, chance), *lessons.questions]
        epochs.append([*studies, *others, *_short(lessons, studies, 3600, chance)])
    fit(reader, epochs, chance, rate=4e-5, tokens=4000, heads=4, frozen=4)


def drill(reader: Checkpoint, lessons: Lessons, chance: random.Random) -> None:
    """A last, gentle stage on short texts in which a word or two decides the verdict."""
    classed = [lesson for lesson in lessons.others if lesson.classes]
    epochs = []
    for _ in range(2):
        long = [*_some(lessons.hard, 250, chance), *_some(lessons.labelled, 200, chance)]
        others = [*_some(classed, 120, chance), *_some(lessons.reviews, 120, chance), *lessons.questions]
        written = [*lessons.written, *(renamed(study, chance) for study in lessons.written)]
        short = _short(lessons, [*lessons.hard, *lessons.written], 1500, chance)
        epochs.append([*long, *others, *written, *short, *made_up(1500, chance)])
    fit(reader, epochs, chance, rate=3e-5, tokens=3000, heads=4, frozen=4)


def teach(teacher: Checkpoint, lesson: Lesson) -> Lesson:
    """The lesson with a teacher's reading. A sentence's own label counts as much as the teacher's."""
    read = decode(teacher, tokens := Tokens(teacher.tokenizer, lesson.text, lesson.sentences))
    size, population = read.count(net.SIZE)[0], read.population
    study = {
        "design": net.DESIGNS[read.whole[net.DESIGN].argmax()],
        "size": tokens.span(size, size + 1) if 0 < size < len(tokens.starts) else None,
        "population": population and tokens.span(*population),
        "arms": [
            {
                "kind": arm.kind,
                "name": tokens.span(*arm.name),
                "mentions": [tokens.span(*m) for m in arm.mentions],
            }
            for arm in read.arms
        ],
        "findings": [],
    }
    shares = np.c_[net.softmax(read.classes[:, net.CLASS]), net.logistic(read.classes[:, net.ADVERSE :])]
    classes = {i: np.nanmean([own, lesson.classes.get(i, own)], 0) for i, own in enumerate(shares) if i}
    return replace(lesson, study=study, taught=read.outcomes, classes=classes)


def pretrained(name: str, texts: Sequence[str], whole: list[int] | None) -> Checkpoint:
    """A base model with new heads, and with only the word pieces that are most useful for these texts."""
    try:
        folder = Path(snapshot_download(name, allow_patterns=["model.safetensors", "tokenizer.json"]))
    except OSError as error:
        raise EvidenceError(f"Cannot download {name} from Hugging Face. Check the connection.") from error
    tokenizer, kept = _pruned(load_tokenizer(folder / "tokenizer.json"), texts)
    weights = read_weights(folder)
    return Checkpoint(build(weights | {"words.weight": weights["words.weight"][kept]}, whole), tokenizer)


def _pruned(base: Any, texts: Sequence[str]) -> tuple[Any, list[int]]:
    description = json.loads(base.to_str())
    pieces = description["model"]["vocab"]
    counts = Counter(piece for encoding in base.encode_batch(list(texts)) for piece in encoding.ids)
    # Single letters let any word be spelled.
    letters = (
        at for at, (piece, _) in enumerate(pieces) if len(piece.lstrip("▁")) == 1 and piece[-1] < "\u0400"
    )
    common = (piece for piece, _ in counts.most_common() if piece < len(pieces))
    kept = sorted([*dict.fromkeys([*range(_EVERYDAY), *letters, *common])][: _PIECES - 1])
    description["model"]["vocab"] = [*(pieces[at] for at in kept), ["[MASK]", 0.0]]
    # With no added tokens, "[SEP]" in an abstract splits nothing.
    tokenizer = Tokenizer.from_str(json.dumps(description | {"added_tokens": []}))
    spaces, hyphens = normalizers.Replace(Regex(r"\s"), " "), normalizers.Replace(Regex("[‐‑‒]"), "-")
    tokenizer.normalizer = normalizers.Sequence([normalizers.NFKC(), spaces, hyphens])
    return tokenizer, [*kept, base.token_to_id("[MASK]")]


def _short(lessons: Lessons, studies: list[Lesson], count: int, chance: random.Random) -> list[Lesson]:
    cut = (cut_down(study, chance) for study in chance.choices(studies, k=count))
    return [*filter(None, cut), *_some(lessons.short, count // 3, chance), *made_up(count // 2, chance)]


def _some(lessons: list[Lesson], count: int, chance: random.Random) -> list[Lesson]:
    return chance.sample(lessons, min(count, len(lessons)))
