"""What a question denies, or says has failed. This check can only take words out of its parts."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from evidenceqa.locations import word_list
from evidenceqa.reader.tokens import Place
from evidenceqa.terms import Term

_WORD = re.compile(r"[\w-]+")
_ITEM = r"[\w'’-]+(?: [\w'’-]+){0,2}"
# A list that runs to the end of a statement: "No falls, chest pain or fever."
_LIST = re.compile(rf"(?:{_ITEM}, ){{0,8}}{_ITEM},? (?:or|nor|and) {_ITEM}(?=[.;])")
_LINKS = (" or ", " nor ", "/")


@cache
def _cues() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Those that stand before what they rule out, and those that stand after it."""
    cues = sorted((cue.replace("'", "['’]?") for cue in word_list("ruling-out")), key=len, reverse=True)
    before = "|".join(cue[:-1] for cue in cues if cue.endswith("…"))
    after = "|".join(cue[1:] for cue in cues if cue.startswith("…"))
    # "Failed" before a noun is about that noun, and not about what precedes it.
    return re.compile(rf"\b(?:{before})", re.I), re.compile(rf"[\w-]+(?:{after})(?= ?(?:[^\w ]|$))", re.I)


def ruled_out(text: str, named: Sequence[Term]) -> Iterator[Place]:
    """Each stretch of the text that is ruled out, with the words that say so.

    >>> from evidenceqa.terms import find_terms
    >>> text = "gout, no heart failure, naproxen failed"
    >>> [text[start:end] for start, end in ruled_out(text, find_terms(text))]
    ['no heart failure', 'naproxen failed']
    """
    before, after = _cues()
    for cue in before.finditer(text):
        if not any(term.start <= cue.start() < term.end for term in named):  # "failed back surgery syndrome"
            yield cue.start(), _reach(text, cue.end(), named)
    for cue in after.finditer(text):
        held = next((term for term in named if term.start <= cue.start() < term.end), None)
        if not held or held.kind != "disease" or cue[0].endswith(("ruled out", "excluded")):
            yield held.start if held else cue.start(), cue.end()


def _reach(text: str, start: int, named: Sequence[Term]) -> int:
    """Where the thing, or the list of like things, that starts here ends."""
    if (listed := _LIST.match(text, start)) and (
        len({term.kind == "drug" for term in named if start <= term.start < listed.end()}) < 2
    ):
        return listed.end()
    starting = {term.start: term for term in named}
    if not (first := starting.get(start)):
        word = _WORD.match(text, start)
        return word.end() if word else start
    end = first.end
    for term in named:
        if text[end : term.start] in _LINKS and term.kind == first.kind:
            end = term.end
    return end
