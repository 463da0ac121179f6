"""The words of a sentence that say what one of its estimates measures."""

import re

from evidenceqa.reading.sentence import Sentence
from evidenceqa.text.effects import Effect

_BRACKETS = re.compile(r"[(\[](?:[^()\[\]]|[(\[][^()\[\]]*[)\]])*[)\]]")
_WORD = re.compile(r"[A-Za-z]{3}")
# In "fell (RR 0.8) in men and rose (RR 1.2) in women", words after an estimate belong to it too.
_BELONGS_BEFORE = re.compile(r"\W*(?:for|in|of|with|among|at|after|by|during|over|when)\b")


def outcome_words(sentence: Sentence, effect: Effect) -> str:
    """The clause before the estimate's brackets or, where that could mislead, the whole sentence."""
    text = sentence.text
    spans = [match.span() for match in _BRACKETS.finditer(text)]
    holders = [
        next((span for span in spans if span[0] <= each.start - sentence.start < span[1]), None)
        for each in sentence.effects
    ]
    cuts = [span for span in dict.fromkeys(holders) if span]
    if len(cuts) < len(holders):
        return text
    edges = [0, *(edge for span in cuts for edge in span), len(text)]
    clauses = [text[start:end].rstrip() for start, end in zip(edges[::2], edges[1::2], strict=True)]
    if len(cuts) == 1:
        return "".join(clauses).strip(" .")
    *leads, tail = clauses
    if (
        "respectively" in text
        or any(map(_BELONGS_BEFORE.match, leads[1:]))
        or not all(map(_WORD.search, leads))
    ):
        return text
    place = sentence.effects.index(effect)
    words = leads[place] + tail if place == len(leads) - 1 else leads[place]
    return "…" * bool(place) + words.strip(" ,;.")
