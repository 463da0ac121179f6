"""How close a question is in meaning to what each record says it is about, by all-MiniLM-L6-v2."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np

from evidenceqa.inference import load_tokenizer, open_graph
from evidenceqa.locations import MODELS, word_list
from evidenceqa.records import Record
from evidenceqa.terms.words import WORD

FOLDER, ENCODER, TOKENIZER = "retrieval", "encoder.onnx", "tokenizer.json"
# Time goes by the token. A record's first content words rank as well as its whole abstract does.
_RECORD_TOKENS = 20
_QUESTION_TOKENS = 48
_TITLE_TOKENS = 40
_OPENING = 400
_FILLER = frozenset([*word_list("function-words"), *" ".join(word_list("report-filler")).split()])


def closeness(question: str, records: Sequence[Record]) -> np.ndarray:
    """The cosine between the question and each record's title and opening."""
    asked = _embed(question[:_OPENING], _QUESTION_TOKENS)
    return np.array([_embed(_subject(record), _RECORD_TOKENS) @ asked for record in records])


def similarity(asked: str, phrase: str) -> float:
    """The cosine between a question, or a part of it, and a short text, each as it is written."""
    return float(_embed(asked[:_OPENING], _QUESTION_TOKENS) @ _embed(phrase[:_OPENING], _TITLE_TOKENS))


def _subject(record: Record) -> str:
    words = WORD.findall(f"{record.title[:_OPENING]} {record.abstract[:_OPENING]}".lower())
    return " ".join(word for word in dict.fromkeys(words) if word not in _FILLER)


@lru_cache(maxsize=4096)
def _embed(text: str, most_tokens: int) -> np.ndarray:
    # One text at a time: the encoder quantises by batch, so a text's vector would depend on its company.
    session, tokenizer = _encoder()
    *ids, closing = tokenizer.encode(text).ids
    tokens = np.array([[*ids[: most_tokens - 1], closing]], np.int64)
    inputs = {
        "input_ids": tokens,
        "attention_mask": np.ones_like(tokens),
        "token_type_ids": np.zeros_like(tokens),
    }
    vector = session.run(None, inputs)[0][0].mean(axis=0)
    return vector / np.linalg.norm(vector)


@cache
def _encoder() -> tuple[Any, Any]:
    return open_graph(MODELS / FOLDER / ENCODER), load_tokenizer(MODELS / FOLDER / TOKENIZER)
