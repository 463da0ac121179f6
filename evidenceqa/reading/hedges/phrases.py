"""Cutting a sentence into tokens, and looking phrases up among them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Generic, TypeVar

from evidenceqa.reading.sentence import Cue

TOKEN = re.compile(r"\w++(?:[-'’.]\w++)*+|\S")

Value = TypeVar("Value")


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
