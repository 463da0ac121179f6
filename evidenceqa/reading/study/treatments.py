"""What the words for one arm say: its name, its parts and its doses."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from evidenceqa.patterns import Patterns
from evidenceqa.reading.study.allocation import Item
from evidenceqa.reading.study.model import Phrase
from evidenceqa.terms import covers, find_terms
from evidenceqa.text.folding import fold

_PATTERNS = Patterns("arms")
_WORD = re.compile(r"[^\W_]+")
_UNBROKEN = re.compile(r"\S+")
_LONGEST_NAME = 7  # words
_DOSE_REACH = 70  # characters after a name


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

    def has(self, part: str) -> bool:
        return part.lower() in map(str.lower, self.parts)

    def absorb(self, other: "Treatment") -> None:
        self.doses += other.doses
        self.phrases += other.phrases
        self.labels += other.labels
        self.aliases += other.aliases


class _Part(NamedTuple):
    words: str
    drugs: list[str]
    end: int


def name_words(name: str) -> list[str]:
    """The words of a name that could tell it from another."""
    return [word for word in _WORD.findall(fold(name)) if not _PATTERNS.plain_word.fullmatch(word)]


def read_treatment(item: Item, glossary: dict[str, str]) -> Treatment | None:
    """None where the words are no treatment's. One that has no parts only adds doses to its neighbour."""
    passage, start, end = item.passage, item.start, item.end
    while lead := _PATTERNS.item_opening.match(passage.bare, start, end):
        start = lead.end()
    parts = [] if _PATTERNS.aside.match(passage.bare, start, end) else _parts(item, start, glossary)
    if any(len(part.words.split()) > _LONGEST_NAME and not part.drugs for part in parts):
        return None
    parts = [part for part in parts if not _PATTERNS.form_only.fullmatch(fold(part.words))] or parts
    reach = max([start, *(part.end for part in parts)]) + _DOSE_REACH
    doses = [
        dose.span() for dose in _PATTERNS.dose.finditer(passage.text, item.start, end) if dose.start() < reach
    ]
    written = passage.written[item.start : end]
    treatment = Treatment(
        parts=list({name.lower(): name for part in parts for name in part.drugs or [part.words]}.values()),
        wording=" plus ".join(dict.fromkeys(part.words for part in parts)),
        doses=[passage.written[slice(*span)] for span in doses],
        phrases=[passage.phrase(end - len(written.lstrip(" ,:;")), item.start + len(written.rstrip(" ,;.")))],
        drug=any(part.drugs for part in parts),
        labels=[item.label] if item.label else [],
    )
    if len(parts) == 1 and 0 < len(glossary.get(parts[0].words, "").split()) <= _LONGEST_NAME:
        treatment.aliases.append(parts[0].words)
        treatment.parts, treatment.wording = [glossary[parts[0].words]], glossary[parts[0].words]
    treatment.control = len(parts) == 1 and bool(_PATTERNS.control_name.search(fold(treatment.wording)))
    if treatment.control and _PATTERNS.placebo_form.fullmatch(fold(treatment.wording)):
        treatment.parts, treatment.wording = ["placebo"], "placebo"
    for found in _PATTERNS.bracketed_label.finditer(passage.text, item.start, end + 1):
        label = passage.written[slice(*found.span("label"))]
        if _PATTERNS.group_word.search(fold(label)):
            treatment.labels.append(label)
        elif _PATTERNS.short_form.fullmatch(label) and parts and found.start() <= parts[-1].end + 1:
            treatment.aliases += [label] if len(parts) == 1 else []
    return treatment


def _parts(item: Item, start: int, glossary: dict[str, str]) -> list[_Part]:
    passage = item.passage
    bare = " " * start + _PATTERNS.dose.sub(lambda dose: " " * len(dose[0]), passage.bare[start : item.end])
    joints = list(_PATTERNS.joiner.finditer(bare, start))
    edges = [start, *(place for joint in joints for place in joint.span()), item.end]
    parts: list[_Part] = []
    for joint, left, right in zip([None, *joints], edges[::2], edges[1::2], strict=True):
        left, right = _name(bare, left, right)
        words = " ".join(
            passage.written[slice(*word.span())] for word in _UNBROKEN.finditer(bare, left, right)
        )
        control = _PATTERNS.control_name.search(bare, left, right)
        drugs = [] if control else _drugs(passage.written, bare, left, right)
        # "With" and "and" join much else besides treatments, so what follows them must be known as one.
        added = joint is not None and joint["plus"] and not _PATTERNS.clause_word.search(bare, left, right)
        if drugs and not added and parts and _only_introduces(parts[-1], drugs[0]):
            parts.pop()
        defined = words in glossary and not _is_disease(glossary[words])
        if drugs or control or defined or (name_words(words) and (added or not parts)):
            parts.append(_Part(words, drugs, right))
        elif not parts and _PATTERNS.generic_arm.fullmatch(fold(words)):
            parts.append(_Part(words, [], right))
    return parts


def _only_introduces(part: _Part, drug: str) -> bool:
    """Whether the words before a drug are its class or a stray adjective, and no second treatment."""
    if part.drugs:
        return covers(part.drugs[-1], drug)
    return not (find_terms(part.words) or part.words.isupper() or _PATTERNS.control_name.search(part.words))


def _is_disease(name: str) -> bool:
    return any(term.kind == "disease" and term.end == len(name) for term in find_terms(name))


def _name(bare: str, start: int, end: int) -> tuple[int, int]:
    """The span of a part's name, less the words for how and when it was given."""
    while lead := _PATTERNS.part_opening.match(bare, start, end):
        start = lead.end()
    stop = _PATTERNS.name_end.search(bare, start, end)
    end = len(bare[: stop.start() if stop else end].rstrip(" ,;.:-(["))
    return (start, end) if re.search("[a-z]", bare[start:end]) else (start, start)


def _drugs(written: str, bare: str, start: int, end: int) -> list[str]:
    """The drugs in a name. A class that only introduces one ("the statin simvastatin") is passed over."""
    spans = [
        (start + term.start, start + term.end)
        for term in find_terms(written[start:end])
        if term.kind == "drug"
        and bare[start + term.start] != " "
        and not _PATTERNS.not_a_drug.match(bare, start + term.start)
    ]
    spans = [span for span in spans[:-1] if not _PATTERNS.drug_class.search(bare, *span)] + spans[-1:]
    # A drug that only describes the treatment ("insulin education") does not name it.
    if not spans or not _PATTERNS.after_drug.fullmatch(bare, spans[-1][1], end):
        return []
    return [written[slice(*span)] for span in spans]
