"""Pruning the base model's 128,000 word pieces to those that medical abstracts use."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from tokenizers import Tokenizer, Truncation

from evidenceqa.reading.outcomes.encoder import MOST_TOKENS

_SIZE = 30_000
_ALWAYS_KEPT = 6_000  # the base model's pieces are in order of frequency, so these are everyday English


def prune_vocabulary(base: Path, texts: Sequence[str]) -> tuple[Tokenizer, list[int]]:
    """A smaller tokenizer, and the base model's id for each of its pieces."""
    description = json.loads(base.read_text(encoding="utf-8"))
    pieces = description["model"]["vocab"]
    encodings = Tokenizer.from_file(str(base)).compile().encode_batch(list(texts))
    counts = Counter(number for encoding in encodings for number in encoding.ids)
    # Single letters let any word be spelled.
    kept = set(range(_ALWAYS_KEPT)) | {
        number
        for number, (piece, _) in enumerate(pieces)
        if len(piece.lstrip("▁")) == 1 and piece[-1] < "\u0400"
    }
    kept |= set([number for number, _ in counts.most_common() if number not in kept][: _SIZE - len(kept)])
    ids = sorted(kept)
    description["model"]["vocab"] = [[pieces[number][0], round(pieces[number][1], 3)] for number in ids]
    # With no added tokens, "[SEP]" in an abstract is only text.
    description |= {"added_tokens": [], "normalizer": {"type": "NFKC"}}
    tokenizer = Tokenizer.from_str(json.dumps(description))
    tokenizer.truncation = Truncation(max_length=MOST_TOKENS)
    return tokenizer, ids
