"""Named regular expressions, kept in data/patterns/, and the folded text that they are matched against."""

import re
import tomllib
from functools import cached_property

from evidenceqa.locations import DATA

# Each character becomes exactly one other, so offsets into folded text are offsets into the original.
_FOLDS = (*((dash, "-") for dash in "‐‑‒–−"), ("·", "."), ("’", "'"), ("μ", "µ"))
_INNERMOST_BRACKET = re.compile(r"[(\[][^()\[\]]*[)\]]")
_DEEPEST_BRACKET = 3


class Patterns:
    """The patterns of data/patterns/NAME.toml, as attributes that compile on first use.

    The lines of a pattern are alternatives, and ``{name}`` stands for another pattern of the file or of
    common.toml. Those under ``[words]`` match whole words only.
    """

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, name: str) -> re.Pattern[str]:
        if name not in self._sources:
            raise AttributeError(f"data/patterns/{self._name}.toml has no pattern {name!r}")
        source = self._expand(name)
        pattern = re.compile(rf"\b{source}(?!\w)" if self._sources[name][1] else source)
        setattr(self, name, pattern)
        return pattern

    @cached_property
    def _sources(self) -> dict[str, tuple[str, bool]]:
        sources: dict[str, tuple[str, bool]] = {}
        for name in ("common", self._name):
            table = tomllib.loads((DATA / "patterns" / f"{name}.toml").read_text(encoding="utf-8"))
            sources |= {key: (source, True) for key, source in table.pop("words", {}).items()}
            sources |= {key: (source, False) for key, source in table.items()}
        return sources

    def _expand(self, name: str) -> str:
        source = "|".join(self._sources[name][0].strip("\n").split("\n"))
        return f"(?:{re.sub(r'{([a-z_]+)}', lambda used: self._expand(used[1]), source)})"


def fold(text: str) -> str:
    """The text in lower case with plain hyphens and decimal points, at the same length.

    >>> fold("Non‐inferior (P=0·04)")
    'non-inferior (p=0.04)'
    """
    if text.isascii():
        return text.lower()
    text = text.replace("İ", "I").lower()
    for old, new in _FOLDS:
        text = text.replace(old, new)
    return text


def blank_brackets(text: str) -> str:
    """The text with spaces in place of its brackets and what they hold.

    >>> blank_brackets("A (n = 5 [50%]) or B")
    'A               or B'
    """
    for _ in range(_DEEPEST_BRACKET):
        text, found = _INNERMOST_BRACKET.subn(lambda bracket: " " * len(bracket[0]), text)
        if not found:
            break
    return text
