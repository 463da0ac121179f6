"""Named regular expressions, kept in data/patterns/."""

import re
import tomllib
from functools import cache
from typing import Any

from evidenceqa.locations import DATA

_REFERENCE = re.compile(r"{([a-z][a-z_]*)}")


class Patterns:
    """The patterns of data/patterns/NAME.toml, as attributes that compile on first use.

    The lines of a pattern are alternatives, and ``{name}`` stands for another pattern of the file or of
    common.toml. Those under ``[words]`` match whole words only. They are for folded text, unless
    ``ignore_case`` is set, and then ``(?-i:...)`` marks where case counts after all.
    """

    def __init__(self, name: str, *, ignore_case: bool = False) -> None:
        self._name = name
        self._flags = re.IGNORECASE if ignore_case else re.NOFLAG

    def __getattr__(self, name: str) -> re.Pattern[str]:
        if name.startswith("_"):
            raise AttributeError(name)
        source = self.source(name)
        pattern = re.compile(rf"\b(?:{source})(?!\w)" if self._entry(name)[1] else source, self._flags)
        setattr(self, name, pattern)
        return pattern

    def __getitem__(self, name: str) -> re.Pattern[str]:
        return getattr(self, name)

    def names(self, prefix: str = "") -> list[str]:
        """The file's own names that begin so, in order."""
        return [name for name in _entries(self._name) if name.startswith(prefix)]

    def source(self, name: str) -> str:
        """A pattern's text, with its references filled in."""
        joined = "|".join(self._entry(name)[0].strip("\n").split("\n"))
        return _REFERENCE.sub(lambda used: f"(?:{self.source(used[1])})", joined)

    def _entry(self, name: str) -> tuple[str, bool]:
        return _entries(self._name).get(name) or _entries("common")[name]


@cache
def _entries(file: str) -> dict[str, tuple[str, bool]]:
    """Each pattern's text, and whether it matches whole words only."""
    table: dict[str, Any] = tomllib.loads((DATA / "patterns" / f"{file}.toml").read_text(encoding="utf-8"))
    words = {name: (source, True) for name, source in table.pop("words", {}).items()}
    return words | {name: (source, False) for name, source in table.items()}
