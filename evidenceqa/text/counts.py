"""Whole numbers, in figures or in words."""

import re

from evidenceqa.locations import word_list
from evidenceqa.patterns import Patterns

_PATTERNS = Patterns("common", ignore_case=True)
_VALUES = {word: int(value) for word, value in map(str.split, word_list("number-words"))}


def count_at(text: str, start: int) -> int | None:
    """The count that is printed at this place, if one is.

    >>> count_at("Of Seventy-five men", 3), count_at("In 12 400 men", 3), count_at("In 2.5%", 3)
    (75, 12400, None)
    """
    printed = _PATTERNS.count.match(text, start)
    if not printed or re.match(r"\w|[.·]\d| ?%", text[printed.end() : printed.end() + 2]):
        return None
    return count_value(printed[0].lower())


def count_value(printed: str) -> int:
    """The value of a count, which is in lower case.

    >>> count_value("one hundred and ninety-three"), count_value("22,071")
    (193, 22071)
    """
    if printed[0].isdigit():
        return int(re.sub(r"\D", "", printed))
    thousands = rest = 0
    for value in (_VALUES[word] for word in re.findall("[a-z]+", printed) if word in _VALUES):
        if value == 1000:
            thousands, rest = (rest or 1) * value, 0
        else:
            rest = (rest or 1) * value if value == 100 else rest + value
    return thousands + rest
