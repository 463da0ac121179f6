"""The parts of an answer: a study's card and its quotes."""

import hashlib
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, get_args

from evidenceqa.answer.absolute import Difference
from evidenceqa.answer.naming import listed, study_name
from evidenceqa.reading.outcomes import Importance
from evidenceqa.reading.sentence import Sentence
from evidenceqa.reading.study import REVIEWS, Design, Detail, Finding
from evidenceqa.records import Record

Section = Literal["benefits", "harms", "no clear difference", "side effects", "direction unclear", "context"]
SECTIONS: tuple[Section, ...] = get_args(Section)
Qualifier = Literal["", "more", "fewer", "similar", "listed", "non-inferior", "within one arm"]
QuoteRole = Literal["", "design", "main result", "result", "conclusion", "side effects", "limits"]

OUTRUNS = "Its conclusion is favourable, and its primary result is not."

# For each section, its words with a comparator and without one.
_LABELS = {
    "benefits": ("Better than {}", "Benefit"),
    "harms": ("Worse than {}", "Did worse"),
    "no clear difference": ("No clear difference from {}", "No clear difference"),
    "non-inferior": ("Non-inferior to {}", "Non-inferior"),
    "more": ("Side effects: more than {}", "Side effects: more"),
    "fewer": ("Side effects: fewer than {}", "Side effects: fewer"),
    "similar": ("Side effects: similar to {}", "Side effects: similar"),
}
_VERDICTS = {
    "better": ("better than {}", "better"),
    "worse": ("worse than {}", "worse"),
    "no clear difference": ("no clear difference from {}", "no clear difference"),
    "mixed": ("mixed results against {}", "mixed results"),
    "differs": ("differs from {}, with no better side named", "differs, with no better side named"),
    "figures only": ("figures against {}, with no verdict", "figures, with no verdict"),
    "unclear": ("unclear against {}", "unclear"),
}
_WITHIN_ARM = {"benefits": "Improved", "harms": "Worsened", "no clear difference": "No clear change"}


@lru_cache(maxsize=4096)
def record_key(record: Record) -> str:
    """A short name for a record that stays the same when an answer is saved and opened."""
    digest = hashlib.sha256(f"{record.title}\n{record.abstract}".encode(errors="replace")).hexdigest()
    return f"{record.pmid}-{digest[:6]}" if record.pmid.isdecimal() else digest[:12]


@dataclass(frozen=True, slots=True)
class Gloss:
    """What an abbreviation or a name such as "group B" stands for, in the abstract's own words."""

    term: str
    meaning: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Side:
    """One side of a comparison. Arms with the same ``key`` share a ``heading`` in the outcome table.

    ``asked`` marks the comparator that the question names, and ``control`` a placebo or usual care.
    """

    name: str = ""
    heading: str = ""
    key: str = ""
    dose: str = ""
    asked: bool = False
    control: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Line:
    """One result of one study in the outcome table.

    Attributes
    ----------
    key : str
        Names it for ``Answer.correct`` and ``Answer.drop``.
    finding : Finding
    words, outcome : str
        The abstract's words for the outcome, with abbreviations spelled out; and its usual name.
    asked : int
        2 for the asked outcome, 1 for a kind or a measure of it, and otherwise 0.
    difference : Difference or None
        The absolute difference, worked out from the printed shares.
    in_conclusion, as_concluded, report : bool
        Whether it is from the conclusions, they open with its verdict, and it is from a further paper.
    set_by : {"model", "user"}
    """

    key: str
    finding: Finding
    words: str
    outcome: str
    outcome_key: str
    importance: Importance = "felt"
    asked: int = 0
    side_effect: bool = False
    treatment: Side = Side()
    against: Side = Side()
    difference: Difference | None = None
    in_conclusion: bool = False
    as_concluded: bool = False
    report: bool = False
    set_by: Literal["model", "user"] = "model"
    dropped: bool = False

    @property
    def quote_key(self) -> str:
        return self.key.rpartition(":")[0]

    @property
    def needed(self) -> int | None:
        """The NNT of a clear benefit, or the NNH of a clear harm. A corrected verdict has neither."""
        clear = self.finding.verdict in ("better", "worse") and self.set_by == "model"
        return (
            self.difference.needed if clear and self.difference and self.difference.span is not None else None
        )


@dataclass(frozen=True, kw_only=True)
class Quote(Sentence):
    """A ``Sentence``, with its meaning for ``treatment`` as against ``comparator``.

    Attributes
    ----------
    findings : tuple of Finding
        Its findings for the asked treatment, from which the section follows.
    section : {"benefits", "harms", "no clear difference", "side effects", "direction unclear", "context"}
    treatment, comparator : str
    on_outcome, leans : bool
        Whether it is about the asked outcome, and whether it needs the sentence before.
    priority : float
        Orders the quotes of one study. One at or below zero is shown only when pinned.
    set_by : {"model", "user"}
    pinned : bool
    """

    findings: tuple[Finding, ...] = field(default=(), repr=False)
    section: Section = "context"
    treatment: str = ""
    comparator: str = ""
    detail: Qualifier = ""
    role: QuoteRole = ""
    notes: tuple[Gloss, ...] = ()
    on_outcome: bool = False
    leans: bool = False
    priority: float = 0.0
    set_by: Literal["model", "user"] = "model"
    pinned: bool = False

    @property
    def key(self) -> str:
        """Names it for ``Answer.pin`` and ``Answer.relabel``."""
        return f"{record_key(self.record)}:{self.start}"

    @property
    def hedged(self) -> bool:
        """Whether a hedge governs one of its findings or, where it has none, any of its words."""
        return any(finding.hedged for finding in self.findings) if self.findings else bool(self.cues)

    @property
    def harms(self) -> bool:
        """Whether it says that the treatment did worse in anything, whatever else it says."""
        worse = self._is_marked_by_findings and any(finding.verdict == "worse" for finding in self.findings)
        return worse or (self.section == "harms" and self.detail != "within one arm")

    @property
    def subgroup(self) -> bool:
        """Whether all that it finds is in a subgroup, or post hoc."""
        return bool(self.findings) and all(finding.subgroup for finding in self.findings)

    @property
    def verdicts(self) -> list[str]:
        """Where no one mark fits, each verdict with its outcomes: "pain: better than placebo"."""
        if not (
            self._is_marked_by_findings and (self.section == "direction unclear" or self.detail == "listed")
        ):
            return []
        several, groups = len({finding.arm for finding in self.findings}) > 1, dict[str, list[str]]()
        for finding in self.findings:
            if words := _VERDICTS.get(finding.verdict):
                said = words[0].format(finding.comparator) if finding.comparator else words[1]
                groups.setdefault(f"{finding.arm} " * several + said, []).append(finding.outcome)
        told = any(finding.verdict != "unclear" and finding.verdict in _VERDICTS for finding in self.findings)
        return [f"{listed(outcomes)}: {said}" for said, outcomes in groups.items() if told]

    @property
    def _is_marked_by_findings(self) -> bool:
        """A label of the user's for the whole sentence outweighs them, and has no ``detail``."""
        return self.set_by == "model" or bool(self.detail)

    @property
    def label(self) -> str:
        """The words that mark the quote, such as "Better than placebo". Context has none."""
        if self.section == "context":
            return ""
        if verdicts := "; ".join(self.verdicts):
            return f"{'Side effects' if self.section == 'side effects' else 'Results'} · {verdicts}"
        if self.detail == "within one arm":
            return f"{_WITHIN_ARM.get(self.section, 'Change')} within one arm, not a comparison"
        if labels := _LABELS.get(self.detail or self.section):
            return labels[0].format(self.comparator) if self.comparator else labels[1]
        return "Side effects" if self.section == "side effects" else "Result, direction unclear"


@dataclass(frozen=True, kw_only=True)
class Card:
    """One study, with how it bears on the question.

    Attributes
    ----------
    key : str
        Names it for ``Answer.drop`` and ``Answer.restore``.
    record : Record
    reports : tuple of Record
        The study's other publications, from which a quote may also come.
    design, population : str
        As in ``Study``.
    size, studies : int or None
        The number of participants, and of the studies that a review included.
    arms : tuple of str
    treatment, comparator : str
        The quotes take this treatment's side.
    indirect : str
        Why the study stands apart. It is empty for direct evidence.
    cautions : tuple of str
        Short sentences to show with the card.
    quotes : tuple of Quote
    lines : tuple of Line
        Its results, the main one first.
    weight : float
        Orders the cards, and is no grade.
    """

    key: str
    record: Record
    design: Design = "other"
    size: int | None = None
    studies: int | None = None
    population: str = ""
    arms: tuple[str, ...] = ()
    registry_ids: tuple[str, ...] = ()
    non_inferiority: bool = False
    treatment: str = ""
    comparator: str = ""
    indirect: str = ""
    cautions: tuple[str, ...] = ()
    reports: tuple[Record, ...] = ()
    quotes: tuple[Quote, ...] = ()
    details: tuple[Detail, ...] = ()
    lines: tuple[Line, ...] = ()
    restored: bool = False
    weight: float = 0.0

    @property
    def direct(self) -> bool:
        """Whether it is direct evidence."""
        return not self.indirect

    @property
    def edited(self) -> bool:
        """Whether the user brought it back, or pinned, labelled or dropped any of it."""
        quotes = any(quote.pinned or quote.set_by == "user" for quote in self.quotes)
        return self.restored or quotes or any(line.dropped or line.set_by == "user" for line in self.lines)

    @property
    def findings(self) -> list[Finding]:
        """Its findings for the asked treatment. The quotes of an answer saved in format 1 hold none."""
        return [f for quote in self.quotes for f in quote.findings] or [line.finding for line in self.lines]

    @property
    def name(self) -> str:
        """Its acronym or its first author, and its year."""
        return study_name(self.record, *self.said("acronym"))

    def said(self, *kinds: str) -> list[str]:
        """The abstract's first words of each of these kinds that it has."""
        found = (next((each.text for each in self.details if each.kind == kind), "") for kind in kinds)
        return list(filter(None, found))

    @property
    def is_review(self) -> bool:
        """Whether it reports other studies, and so is never counted as a trial."""
        return self.design in REVIEWS
