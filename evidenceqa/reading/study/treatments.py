"""What the words for one arm say: its name, its parts and its doses."""

import re
from dataclasses import dataclass, field

from evidenceqa.reading.patterns import Patterns
from evidenceqa.reading.study.allocation import Item
from evidenceqa.reading.study.model import Phrase
from evidenceqa.terms import find_terms

_PATTERNS = Patterns("arms")
_LONGEST_NAME = 7  # words


@dataclass
class Treatment:
    """An arm while it is being read. ``parts`` are the treatments that it combines.

    ``wording`` is its name with the words that may tell it from another arm of the same drug.
    """

    parts: list[str]
    wording: str
    doses: list[str]
    phrases: list[Phrase]
    drug: bool = False
    control: bool = False
    aliases: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return " plus ".join(self.parts)


def read_treatment(item: Item, glossary: dict[str, str]) -> Treatment | None:
    """None where the words are no treatment's. One that has doses and no parts continues its neighbour."""
    passage = item.passage
    start, end = item.start, item.end
    while lead := _PATTERNS.item_opening.match(passage.bare, start, end):
        start = lead.end()
    doses = [
        passage.written[slice(*dose.span())]
        for dose in _PATTERNS.dose.finditer(passage.text, item.start, end)
    ]
    bare = " " * start + _PATTERNS.dose.sub(lambda dose: " " * len(dose[0]), passage.bare[start:end])
    edges = [start, *(at for joint in _PATTERNS.joiner.finditer(bare, start) for at in joint.span()), end]
    spans = [
        span
        for left, right in zip(edges[::2], edges[1::2], strict=True)
        if (span := _name(bare, left, right))
    ]
    named = [[passage.written[slice(*span)] for span in _drugs(item, bare, *span)] for span in spans]
    words = [" ".join(_kept(passage.written, bare, *span)) for span in spans]
    # After a drug, only drugs and placebos are further parts: "A and were followed up" has one.
    kept = [
        index for index, name in enumerate(words) if not index or named[index] or _is_part(name, glossary)
    ]
    if any(len(words[index].split()) > _LONGEST_NAME and not named[index] for index in kept):
        return None
    parts = list({part.lower(): part for index in kept for part in named[index] or [words[index]]}.values())
    written = passage.written[item.start : end]
    first = item.start + len(written) - len(written.lstrip(" ,:;"))
    phrase = passage.phrase(first, item.start + len(written.rstrip(" ,;.")))
    treatment = Treatment(parts, " plus ".join(words[index] for index in kept), doses, [phrase], any(named))
    treatment.labels = [item.label] if item.label else []
    treatment.control = bool(parts and _PATTERNS.control_name.search(treatment.wording.lower()))
    if treatment.control and treatment.drug and not _PATTERNS.placebo.search(treatment.wording.lower()):
        treatment.control = False
    if treatment.control and len(parts) > 1:
        # "A plus placebo" is a control only against "A plus B"; that is settled when all the arms are known.
        treatment.control = False
    _read_brackets(treatment, item)
    return treatment


def _name(bare: str, start: int, end: int) -> tuple[int, int] | None:
    """The span of a part's name, less the words for how and when it was given."""
    while lead := _PATTERNS.part_opening.match(bare, start, end):
        start = lead.end()
    stop = _PATTERNS.name_end.search(bare, start, end)
    end = len(bare[: stop.start() if stop else end].rstrip(" ,;.:-"))
    return (start, end) if end > start and re.search("[a-z]", bare[start:end]) else None


def _kept(written: str, bare: str, start: int, end: int) -> list[str]:
    return [written[slice(*word.span())] for word in re.compile(r"\S+").finditer(bare, start, end)]


def _drugs(item: Item, bare: str, start: int, end: int) -> list[tuple[int, int]]:
    """The drugs in a name. A class that only introduces one ("the statin simvastatin") is passed over."""
    if _PATTERNS.control_name.search(bare, start, end):
        return []
    spans = [
        (start + term.start, start + term.end)
        for term in find_terms(item.passage.written[start:end])
        if term.kind == "drug" and bare[start + term.start] != " "
    ]
    spans = [
        span
        for span, following in zip(spans, [*spans[1:], None], strict=False)
        if not (following and _PATTERNS.drug_class.search(bare, *span))
    ]
    # A drug that only describes the treatment ("insulin education") does not name it.
    rest = bare[spans[-1][1] : end] if spans else ""
    return spans if _PATTERNS.after_drug.fullmatch(rest) else []


def _is_part(name: str, glossary: dict[str, str]) -> bool:
    return name in glossary or (len(name.split()) <= 4 and not _PATTERNS.clause_word.search(name.lower()))


def _read_brackets(treatment: Treatment, item: Item) -> None:
    """Short forms and labels: "(MTX; n = 20)", "(group B)", "(control)"."""
    passage = item.passage
    for found in _PATTERNS.bracketed_label.finditer(passage.text, item.start, item.end + 1):
        label = passage.written[slice(*found.span("label"))]
        if _PATTERNS.group_word.search(label.lower()):
            treatment.labels.append(label)
        elif _PATTERNS.short_form.fullmatch(label) and len(treatment.parts) == 1:
            treatment.aliases.append(label)
