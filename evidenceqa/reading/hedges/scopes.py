"""The scope of a keyword by punctuation alone (Szarvas, section 4.1)."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Literal

Reach = Literal["sentence", "punctuation", "both ways"]

_MARKS = frozenset(",;:.?!()")


def punctuation_scopes(
    words: Sequence[str], cues: Sequence[tuple[int, int]], reach: Reach = "sentence"
) -> list[tuple[int, int]]:
    """Each cue's scope as a range of tokens.

    It runs from the cue to the end of the ``"sentence"``, or to the next ``"punctuation"`` mark. With
    ``"both ways"`` it runs from the previous mark to the end of the sentence.
    """
    last = len(words)
    while last and words[last - 1] in ".;?!":
        last -= 1
    marks = [-1, *(index for index, word in enumerate(words) if word in _MARKS), len(words)]
    return [
        (
            marks[bisect_left(marks, first) - 1] + 1 if reach == "both ways" else first,
            marks[bisect_left(marks, after)] if reach == "punctuation" else max(last, after),
        )
        for first, after in cues
    ]
