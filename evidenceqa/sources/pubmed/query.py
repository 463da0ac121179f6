"""The queries for a question, from the most exact to the widest, and trying them until enough is found.

Only a question's parts are used, never its text.
"""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from evidenceqa import terms
from evidenceqa.errors import EvidenceError
from evidenceqa.locations import word_list
from evidenceqa.question import PARTS, Question
from evidenceqa.sources.pubmed.calls import Requests
from evidenceqa.sources.pubmed.clauses import Clause, Dropped, clause, literal
from evidenceqa.sources.pubmed.replies import NOT_FOUND, Hits, describe

_FILTERS = tomllib.loads(Path(__file__).with_name("filters.toml").read_text(encoding="utf-8"))
_TRIAL, _REVIEW = "randomised trial", "systematic review"

# Fewer hits than this are "little", and widen the search, however long a list is wanted.
ENOUGH_HITS = 10
_SHARE_FOR_REVIEWS = 5
# Of a list of 300, so that with the three additions it still comes in two batches.
_SHARE_ADDED = 9


@dataclass(frozen=True, kw_only=True)
class Step:
    """A query, and what it gave up in order to be wider than the one before.

    It is made of the question's ``parts``, or is the user's ``own``. ``anchor`` names the part without which
    no hit is an answer. No ``designs`` means any.
    """

    parts: Mapping[str, Clause] = field(default_factory=dict)
    own: str = ""
    anchor: str = ""
    focus: str = ""
    designs: tuple[str, ...] = ()
    takes_animals: bool = False
    widening: str = ""

    @property
    def query(self) -> str:
        return self._among(_design_filter(self.designs))

    @property
    def reviews(self) -> list[str]:
        """The query for its systematic reviews alone, if it takes them among others."""
        return self._only(_REVIEW, "") if self.designs != (_REVIEW,) else []

    @property
    def large_trials(self) -> list[str]:
        """The queries for those of its trials that are likely to be large, if it takes trials."""
        return self._only(_TRIAL, *(f"({_FILTERS[mark]})" for mark in ("leading", "multicentre")))

    def is_adrift(self, dropped: Dropped) -> bool:
        """Whether PubMed has dropped the anchor, so that the hits are about other things."""
        return bool(self.anchor) and self.parts[self.anchor].is_lost(dropped)

    def pruned(self, dropped: Dropped) -> "Step":
        # A phrase in quotation marks is dropped whole, so it leaves nothing behind to mend.
        words = Dropped(dropped.words)
        return replace(self, parts={name: part.pruned(words) for name, part in self.parts.items()})

    def _only(self, design: str, *marks: str) -> list[str]:
        is_taken = not self.designs or design in self.designs
        return [self._among(_design_filter([design]), mark) for mark in marks if is_taken]

    def _among(self, *filters: str) -> str:
        if self.own:
            return " AND ".join(filter(None, [f"({self.own})", *filters])) if any(filters) else self.own
        readable = "hasabstract" if self.takes_animals else _FILTERS["readable"]
        clauses = [*(part.text for part in self.parts.values()), self.focus, *filters, readable]
        return " AND ".join(dict.fromkeys(filter(None, clauses)))


def own_step(query: str, question: Question | None, designs: Sequence[str] = ()) -> Step:
    """The user's query. Where it still asks for the treatment as the built one does, that is its anchor."""
    step = Step(own=query, designs=_sought(designs))
    treatment = _part(question, "treatment") if question else Clause()
    if treatment and f" and {treatment.text.lower()} and " in f" and {query.lower()} and ":
        return replace(step, parts={"treatment": treatment}, anchor="treatment")
    return step


def build_steps(question: Question, designs: Sequence[str] = ()) -> list[Step]:
    """Each step asks for less. The treatment always stays, since other treatments' trials are no answer."""
    parts = {name: _part(question, name) for name in PARTS}
    if not any(parts.values()):
        raise EvidenceError("The question has no words to search for. Name a treatment or a condition.")
    # Beside the treatment, one part says what the question is about: the harm, if it asks about one.
    order = ("outcome", "condition") if question.kind == "is it safe" else ("condition", "outcome")
    named = [name for name in order if terms.find_terms(getattr(question, name))]
    subject = next((name for name in (*named, *order, "population") if parts[name]), "")
    steps = [
        Step(
            parts=parts,
            anchor="treatment" if parts["treatment"] else subject or "comparator",
            focus=_focus(question, parts),
            designs=_sought(designs) if designs else _usual_designs(question),
            takes_animals="animal or laboratory study" in designs,
        )
    ]

    def widen(widening: str, step: Step | None = None, **changes: Clause) -> None:
        wider = replace(step or steps[-1], parts={**steps[-1].parts, **changes}, widening=widening)
        if wider.query != steps[-1].query:
            steps.append(wider)

    for name in ("population", *reversed(order)):
        if name != subject:
            widen(f"not asking for the {name}", None, **{name: Clause()})
    kept = filter(None, ("treatment", "comparator", subject))
    widen("keeping only the medical terms", None, **{name: _part(question, name, True) for name in kept})
    if parts["treatment"]:
        widen("not asking for the comparator", comparator=Clause())
    if designs:
        widen("not asking for words about treatment or harm", replace(steps[-1], focus=""))
    else:
        widen("taking studies of any design", replace(steps[-1], focus="", designs=()))
    return steps


def _part(question: Question, name: str, essentials: bool = False) -> Clause:
    phrase = getattr(question, name)
    if name == "comparator" and _is_usual_care(phrase):
        return Clause()
    made = clause(phrase, treatment=name in ("treatment", "comparator"), essentials=essentials)
    return literal(phrase) if name == "treatment" and not made else made


def _is_usual_care(comparator: str) -> bool:
    """Trials word such an arm in too many ways for a query to ask for it."""
    controls = (line.partition(": ") for line in word_list("controls"))
    return any(name == comparator.lower() and "usual care" in arms for name, _, arms in controls)


def _focus(question: Question, parts: dict[str, Clause]) -> str:
    if question.notice:
        return ""
    stand_ins = [
        "" if parts["treatment"] else _FILTERS["any_treatment"][question.among],
        "" if parts["outcome"] else _FILTERS["any_outcome"].get(question.kind),
    ]
    return " AND ".join(f"({text})" for text in stand_ins if text)


def _usual_designs(question: Question) -> tuple[str, ...]:
    if question.notice:
        return ()
    # Trials are too small and too short to find most harms.
    return (_TRIAL, _REVIEW, "observational study") if question.kind == "is it safe" else (_TRIAL, _REVIEW)


def _sought(designs: Sequence[str]) -> tuple[str, ...]:
    """The user's designs, or none if PubMed cannot tell one of them, which a filter would then leave out."""
    return tuple(designs) if all(design in _FILTERS["designs"] for design in designs) else ()


def _design_filter(designs: Sequence[str]) -> str:
    return f"({' OR '.join(_FILTERS['designs'][design] for design in designs)})" if designs else ""


class WideningSearch:
    """The steps that were needed for a list of ``length`` records, each with PubMed's reply."""

    def __init__(self, requests: Requests, steps: Sequence[Step], length: int, dates: dict[str, str]) -> None:
        self._requests, self._length, self._dates = requests, length, dates
        self._dropped = Dropped()
        self.tried: list[tuple[Step, Hits]] = []
        for step in steps:
            self.tried.append(self._try(step, (len(self.tried), len(steps))))
            if step.is_adrift(self._dropped) or self.tried[-1][1].found >= min(length, ENOUGH_HITS):
                break

    def best(self) -> list[str]:
        """The more exact queries' hits first. Among many, the few reviews may all fall below the cut."""
        lists, (step, hits) = [hits.pmids for _, hits in self.tried], self.tried[-1]
        if not step.own and hits.found > self._length >= _SHARE_FOR_REVIEWS:
            share = self._length // _SHARE_FOR_REVIEWS
            lists[-1:-1] = [pmids[:share] for pmids in self._lists(step.reviews, share)]
        return _distinct(lists)[: self._length]

    def with_strongest(self) -> list[str]:
        """The first hits, and then the first reviews and likely large trials of those below the cut."""
        step, hits = self.tried[-1]
        listed = _distinct([hits.pmids for _, hits in self.tried])
        if hits.found > self._length:
            for pmids in self._lists([*step.reviews, *step.large_trials], self._length):
                listed = _distinct([listed, pmids])[: len(listed) + self._length // _SHARE_ADDED]
        return listed

    def warnings(self) -> Iterator[str]:
        (first, exact), (last, hits) = self.tried[0], self.tried[-1]
        if last.is_adrift(self._dropped):
            yield (
                f"PubMed has no record of {self._unfound(last, last.anchor)}, the {last.anchor} asked about. "
                f"Its hits for the other words are about other {last.anchor}s, so none was read. "
                "Check the spelling, or try another name."
            )
            return
        if len(self.tried) > 1:
            widenings = ", then ".join(step.widening for step, _ in self.tried[1:])
            yield f"The exact query found {exact.found:,}, so the search was widened by {widenings}."
        for name in () if first.own else first.parts:
            if words := self._unfound(first, name):
                yield (
                    f"PubMed has no record of {words} in the {name}, and searched without it. "
                    f"The studies may not be about that {name}."
                )
        # A synonym that we added, and that no paper uses, is nothing for the user to mend.
        yield from (
            describe(*warning) for warning in hits.warnings if first.own or warning[0] not in NOT_FOUND
        )

    def _try(self, step: Step, place: tuple[int, int]) -> tuple[Step, Hits]:
        sent = step.pruned(self._dropped).query
        hits = self._requests.search(sent, self._length, self._dates, place)
        self._dropped = self._dropped.with_terms(*hits.not_found)
        if step.is_adrift(self._dropped):
            return step, replace(hits, found=0, pmids=[])
        step = step.pruned(self._dropped)
        if step.query != sent:
            hits = self._requests.search(step.query, self._length, self._dates, place)
        return step, hits

    def _lists(self, queries: list[str], length: int) -> Iterator[list[str]]:
        for done, query in enumerate(queries, len(self.tried)):
            yield self._requests.search(
                query, length, self._dates, (done, len(self.tried) + len(queries))
            ).pmids

    def _unfound(self, step: Step, name: str) -> str:
        return " or ".join(f"“{word}”" for word in dict.fromkeys(step.parts[name].unfound(self._dropped)))


def _distinct(lists: list[list[str]]) -> list[str]:
    return list(dict.fromkeys(pmid for pmids in lists for pmid in pmids))
