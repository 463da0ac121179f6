"""Hedge cues and their scopes."""

import re
from collections.abc import Iterable

from evidenceqa.reading.sentence import Cue

_CUE = re.compile(
    r"\b(?:may|might|suggest\w*|appears?|seems?|whether|(?<!more )(?<!less )likely|possibly|probably|unclear"
    r"|unknown|uncertain|potential(?:ly)?|hypothesi[sz]ed?)\b"
)


def find_cues(text: str, start: int = 0, end: int | None = None) -> tuple[Cue, ...]:
    """The hedge cues of the sentence ``text[start:end]``, with offsets into ``text``."""
    end = len(text) if end is None else end
    return tuple(Cue(m[0], m.start(), m.end(), m.start(), end) for m in _CUE.finditer(text, start, end))


find_keyword_cues = find_cues


def is_hedged(sentences: Iterable[str]) -> list[bool]:
    """Whether each sentence holds a hedge cue."""
    return [bool(find_cues(sentence)) for sentence in sentences]
