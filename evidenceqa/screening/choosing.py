"""Choosing which records to read, by how well their words match and how strong a study each seems.

Reading takes a thirtieth of a second, so of a thousand matches only some are read. These guesses order
them, and decide nothing about a study once it is read.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from evidenceqa.patterns import Patterns
from evidenceqa.question import PARTS, Question
from evidenceqa.reading.describing import choose_design
from evidenceqa.reading.study import Design
from evidenceqa.records import Record
from evidenceqa.screening.phrases import seek
from evidenceqa.screening.weights import Features, chance
from evidenceqa.sources.retrieval.index import MemoryIndex
from evidenceqa.sources.retrieval.query import read_aspects
from evidenceqa.sources.retrieval.ranking import Matcher
from evidenceqa.terms import find_terms

_PATTERNS = Patterns("screening", ignore_case=True)
_ROLE_WEIGHTS = {"frame": 0.2, "part": 0.5, "word": 1.0, "concept": 2.0, "condition": 2.0, "treatment": 4.0}
_OPENING = 250  # characters
_NAMED = 0.3  # the share of a treatment's words that names it
# How far a design is preferred. It orders the studies, and is never shown as a grade.
_DESIGNS = {
    "systematic review": 1.0,
    "randomised trial": 0.9,
    "pooled analysis": 0.8,
    "controlled trial": 0.45,
    "observational study": 0.3,
    "guideline": 0.3,
    "narrative review": 0.15,
    "case report": 0.0,
}


@dataclass(frozen=True, slots=True)
class Prospect:
    """A record that is not yet read. ``design`` and ``size`` are guesses from its indexing and its words."""

    record: Record
    matches: bool
    design: Design
    size: int | None
    features: Features

    @property
    def one_sided(self) -> bool:
        """Whether it lacks the treatment or its comparator, and so can give only indirect evidence."""
        return self.features.get("sides missed", 0) > 1 - _NAMED

    @property
    def promise(self) -> float:
        # Squared, or a narrow question's own trials would wait behind the large ones of its broader subject.
        return worth(chance("unread", self.features) ** 2, self.design, self.size)


def worth(answers: float, design: Design, size: int | None) -> float:
    """What a study is worth to an answer: the chance that it answers the question, by design, then size."""
    typical = 2000 if design == "systematic review" else 60
    large = min(math.log10((size or typical) + 1), 4.7) * (0.5 if design == "observational study" else 1)
    return math.log(answers + 1e-6) + 2 * _DESIGNS.get(design, 0.2) + 1.3 * large


def survey(question: Question, records: Sequence[Record]) -> list[Prospect]:
    """The records, with those that match first and the most promising of them first."""
    whole, titles = MemoryIndex(records), MemoryIndex([Record(abstract=heading_of(r)) for r in records])
    asked = {name: part for name, part in zip(PARTS, question.parts, strict=True) if part}
    asked = asked or {"condition": question.text}
    held = {name: _held(part, whole) for name, part in asked.items()}
    titled = {name: _held(part, titles)[0] for name, part in asked.items()}
    prospects, outcome = [], seek(question.outcome)
    for place, record in enumerate(records):
        shares = {name: float(share[place]) for name, (share, _) in held.items()}
        if outcome and outcome.measured(f"{record.title} {record.abstract}"):
            shares["outcome"] = 1
        features: Features = {"open": question.open}
        for name, share in shares.items():
            # The two sides of a comparison count together, so that swapping them changes nothing.
            part = "sides" if question.comparator and name in ("treatment", "comparator") else name
            held_as = share, held[name][1][place], titled[name][place]
            for how, value in zip(("missed", "seldom named", "not in the title"), held_as, strict=True):
                features[f"{part} {how}"] = features.get(f"{part} {how}", 0) + 1 - float(value)
        design = guess_design(record)
        features[f"seems {design}"] = 1
        prospects.append(Prospect(record, _matches(question, shares), design, guess_size(record), features))
    return sorted(prospects, key=lambda each: (not each.matches, each.one_sided, -round(each.promise, 4)))


def heading_of(record: Record) -> str:
    """What a record says first. A title that names nothing medical, as a trial's bare name, is not enough."""
    telling = any(
        term.kind in ("disease", "drug", "procedure", "chemical") for term in find_terms(record.title)
    )
    return record.title if telling else f"{record.title} {record.abstract[:_OPENING]}".strip()


def _held(part: str, index: MemoryIndex) -> tuple[np.ndarray, np.ndarray]:
    """For each record, how much of a part it names, and how often, both from 0 to 1."""
    aspects, matcher = read_aspects(part), Matcher(index)
    strengths = np.zeros((len(aspects) or 1, len(index.profiles)))
    weights = [_ROLE_WEIGHTS[aspect.role] for aspect in aspects] or [1]
    for row, aspect in zip(strengths, aspects, strict=False):
        match = matcher.match(aspect)
        row[match.slots] = match.strength
    return np.average(strengths > 0, 0, weights), np.average(strengths, 0, weights)


def _matches(question: Question, shares: dict[str, float]) -> bool:
    """Whether it names the treatment, and something else of the question if that has anything else."""
    others = [share for name, share in shares.items() if name != "treatment"]
    if not question.treatment:
        return max(others, default=1) >= 0.5
    return shares["treatment"] >= _NAMED and max(others, default=1) > 0


def guess_design(record: Record) -> Design:
    """A record's design by its indexing, or else by the words that name one."""
    text = f"{record.title} {record.abstract}"
    named = (name for name in ("sr", "rct", "obs", "case") if _PATTERNS[f"seems_{name}"].search(text))
    return choose_design(record, next(named, "other"))


@lru_cache(maxsize=4096)
def guess_size(record: Record) -> int | None:
    """The largest count of people that an abstract prints."""
    counts = (found[1] or found[2] for found in _PATTERNS.head_count.finditer(record.abstract))
    return max((int("".join(filter(str.isdecimal, count))) for count in counts), default=None)
