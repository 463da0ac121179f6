"""A sentence's tokens: phrases among them, and a cue's scope by punctuation alone (Szarvas, section 4.1)."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Generic, Literal, TypeVar

from evidenceqa.reading.sentence import Cue

TOKEN = re.compile(r"\w++(?:[-'’.]\w++)*+|\S")
Value = TypeVar("Value")
Reach = Literal["sentence", "punctuation", "both ways"]
_MARKS = frozenset(",;:.?!()")


def tokenize(text: str) -> list[str]:
    """Words and punctuation marks in lower case, one for each match of ``TOKEN``.

    >>> tokenize("IL-2 may help (P=0.04).")
    ['il-2', 'may', 'help', '(', 'p', '=', '0.04', ')', '.']
    """
    # The Turkish capital alone lowers to two characters, which would cut its word in two.
    return TOKEN.findall(text.replace("İ", "i").lower())


def token_spans(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """Where the tokens of ``text[start:end]`` lie in ``text``."""
    return [match.span() for match in TOKEN.finditer(text, start, end)]


def make_cue(
    text: str, spans: Sequence[tuple[int, int]], cue: tuple[int, int], scope: tuple[int, int]
) -> Cue:
    """The cue and scope that these two ranges of tokens stand for."""
    start, end = spans[cue[0]][0], spans[cue[1] - 1][1]
    return Cue(text[start:end], start, end, spans[scope[0]][0], spans[scope[1] - 1][1])


class Phrases(Generic[Value]):
    """Phrases, each a sequence of tokens with a value."""

    def __init__(self, entries: Iterable[tuple[Sequence[str], Value]]) -> None:
        self._tree: dict[str, Any] = {}
        for words, value in entries:
            node = self._tree
            for word in words:
                node = node.setdefault(word, {})
            node[""] = value  # No token is empty.

    def find(self, words: Sequence[str]) -> Iterator[tuple[int, int, Value]]:
        """The longest phrases that do not overlap, from the left: first token, token after, value."""
        tree, free = self._tree, 0
        for first in [index for index, word in enumerate(words) if word in tree]:
            if first < free:
                continue
            node, index, found = tree, first, None
            while index < len(words) and words[index] in node:
                node = node[words[index]]
                index += 1
                if "" in node:
                    found = first, index, node[""]
            if found:
                free = found[1]
                yield found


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
