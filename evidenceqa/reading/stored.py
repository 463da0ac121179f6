"""Readings as opaque values, for a library to keep under the signature of the models that made them."""

import hashlib
import json
import zlib
from collections.abc import Sequence
from dataclasses import asdict, fields
from functools import cache
from typing import Any

from evidenceqa import __version__
from evidenceqa.locations import MODELS
from evidenceqa.reading.analysis import reading_of
from evidenceqa.reading.sentence import Cue, Sentence
from evidenceqa.records import Record
from evidenceqa.text.effects import Effect

# The calibration is fitted to the encoder, so it changes whenever the encoder does.
_SIGNED = ("outcomes/calibration.json", "outcomes/context.npz", "hedges.json")


@cache
def signature() -> str:
    """Changes whenever the default reader's results may."""
    digest = hashlib.sha256(b"".join((MODELS / name).read_bytes() for name in _SIGNED))
    return f"{__version__}+{digest.hexdigest()[:10]}"


def sentence_to_dict(sentence: Sentence) -> dict[str, Any]:
    """What was read in a sentence, less its record and text, ready for JSON."""
    values = {f.name: getattr(sentence, f.name) for f in fields(Sentence) if f.name not in ("record", "text")}
    return values | {"cues": list(map(asdict, sentence.cues)), "effects": list(map(asdict, sentence.effects))}


def sentence_from_dict(record: Record, values: dict[str, Any]) -> Sentence:
    typed: dict[str, Any] = {
        "probabilities": tuple(values["probabilities"]),
        "cues": tuple(Cue(**cue) for cue in values["cues"]),
        "effects": tuple(Effect(**effect) for effect in values["effects"]),
    }
    return Sentence(record=record, **values | typed)


def dump(sentences: Sequence[Sentence]) -> bytes:
    """One record's sentences, as ``analyze`` gave them."""
    return zlib.compress(json.dumps(list(map(sentence_to_dict, sentences))).encode())


def restore(record: Record, stored: bytes) -> None:
    """Let ``analyze`` give the stored sentences of this record, and not read it again."""
    sentences = [sentence_from_dict(record, values) for values in json.loads(zlib.decompress(stored))]
    reading_of(record.abstract, "default").sentences.update(enumerate(sentences))
