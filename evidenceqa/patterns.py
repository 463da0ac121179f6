"""Regular expressions kept in data/patterns/."""

import re
from functools import cache

from evidenceqa.locations import DATA

_ENTRY = re.compile(r"^([a-z][\w-]*): (.*(?:\n +.*)*)", re.MULTILINE)
_REFERENCE = re.compile(r"\{(?:([a-z][\w-]*)\.)?([a-z][\w-]*)\}")


@cache
def pattern_sources(file: str) -> dict[str, str]:
    """The entries of data/patterns/FILE.txt, in order.

    An entry is ``name: expression``. It runs on over indented lines, which are joined without their
    indent, and ``{name}`` in it stands for an earlier entry, or ``{file.name}`` for one of another file.
    A line that starts with ``#`` is a comment.
    """
    sources: dict[str, str] = {}

    def expand(reference: re.Match[str]) -> str:
        other, name = reference.groups()
        return f"(?:{(pattern_sources(other) if other else sources)[name]})"

    for name, lines in _ENTRY.findall((DATA / "patterns" / f"{file}.txt").read_text(encoding="utf-8")):
        joined = re.sub(r"\n +", "", lines)
        sources[name] = _REFERENCE.sub(expand, joined)
    return sources


@cache
def pattern(file: str, name: str) -> re.Pattern[str]:
    """One entry, compiled on first use. It ignores letter case, except within ``(?-i:...)``."""
    return re.compile(pattern_sources(file)[name], re.IGNORECASE)
