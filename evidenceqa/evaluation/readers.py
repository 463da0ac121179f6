"""Scoring a reader, ours or a researcher's own, on the labelled findings and details."""

import inspect
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd

from evidenceqa import __version__
from evidenceqa.asking import ask
from evidenceqa.datasets.findings import LabelledDetails, LabelledFindings, fetch_findings
from evidenceqa.errors import EvidenceError
from evidenceqa.evaluation.tables import RESAMPLES, SEED, Table, weighted_means
from evidenceqa.reader.details import DetailKind
from evidenceqa.reader.tokens import Place
from evidenceqa.reading.study import Finding, Verdict
from evidenceqa.records import Record
from evidenceqa.text.numbers import find_numbers

Reader = Callable[[Record, str], Iterable[Any]]
Benchmark = Literal["test", "valid", "train", "written"]

_FORM = "Give each finding as (sentence, verdict) or (sentence, verdict, value)."
_FIELDS = ("sentence", "verdict", "value")
_NOTES = {
    "written": "Model-written and model-labelled studies, for demonstration only.",
    "train": "Model-labelled studies, which the built-in reader learned from.",
    "valid": "Model-labelled studies, on which the built-in reader was calibrated.",
    "test": "Model-labelled studies.",
}

Sides = set[tuple[int, str]]
_OPPOSITE = {"better": "worse", "worse": "better"}
_SAME = "no clear difference"
# Each measure's part and whole.
SHARES = {
    "Sides, precision": ("right sides", "given sides"),
    "Sides, recall": ("right sides", "labelled sides"),
    "Sides that are reversed": ("reversed", "given sides"),
    "Worse, found": ("worse found", "worse"),
    "Worse, shown as better": ("worse as better", "worse"),
    "An arm's figure, precision": ("right figures", "given figures"),
    "An arm's figure, recall": ("right figures", "labelled figures"),
}


@dataclass(frozen=True, repr=False, eq=False)
class ReaderScores(Table):
    """A ``Table`` with a row for each measure: its share, its interval, and the counts behind it."""

    @property
    def measures(self) -> dict[str, float]:
        """Each measure's share. It is NaN where there was nothing to count."""
        return dict(zip(self.frame["measure"], self.frame["share"], strict=True))


@dataclass(frozen=True, repr=False)
class FindingScores:
    """Counts over every active arm. A side is a sentence with "better", "worse" or "no clear difference"."""

    counts: Counter[str]

    def share(self, part: str, whole: str) -> float:
        return self.counts[part] / max(1, self.counts[whole])

    @property
    def measures(self) -> dict[str, float]:
        return {name: self.share(*counted) for name, counted in SHARES.items()}

    def __repr__(self) -> str:
        return "\n".join(f"{name}: {value:.3f}" for name, value in self.measures.items())


def through_ask(record: Record, treatment: str) -> list[Finding]:
    """``answer.findings`` for one record, which is brought back if it was screened out."""
    answer = ask("Does it work?", record, treatment=treatment, kind="does it work")
    return (answer.restore(record) if answer.excluded else answer).findings


def score_reader(
    reader: Reader = through_ask, split: Benchmark = "test", *, limit: int | None = None
) -> ReaderScores:
    """Score a reader on the findings benchmark: whose side each result is on, and whose each figure is.

    Parameters
    ----------
    reader : callable, optional
        ``reader(record, treatment)`` is called for each active arm, and returns or yields its findings.
        Each is ``(sentence, verdict)`` or ``(sentence, verdict, value)``, or a dictionary or object with
        those names. ``sentence`` is words of ``record.abstract``, a ``(start, end)`` in it, or a sentence of
        ``analyze``. The verdicts that count are "better", "worse" and "no clear difference"; "unclear"
        abstains. ``value`` is the arm's figure. The default is the built-in reader, as ``ask`` shows it.
    split : {"test", "valid", "train", "written"}, default "test"
        The first three download once. "written" is 87 made-up studies, and works offline.
    limit : int, optional
        Score only this many studies, evenly spread over the split.

    Returns
    -------
    ReaderScores
        A table, with 95% intervals from resampling the studies. ``.measures`` has the shares by name.

    Raises
    ------
    EvidenceError
        If the split is unknown or cannot be fetched, or the reader takes or gives something else.

    Examples
    --------
    >>> def always_better(record, treatment):
    ...     return [(record.abstract[-20:], "better")]
    >>> score_reader(always_better, "written").measures["Worse, found"]
    0.0
    """
    if split not in get_args(Benchmark):
        raise EvidenceError(f"There is no split {split!r}. Choose from: {', '.join(get_args(Benchmark))}.")
    if limit is not None and (type(limit) is not int or limit < 1):
        raise EvidenceError(f"The limit must be a number of studies, 1 or more, not {limit!r}.")
    try:
        inspect.signature(reader).bind(Record(), "")
    except TypeError:
        raise EvidenceError("The reader must be a function of (record, treatment).") from None
    studies = fetch_findings("valid", "findings-written") if split == "written" else fetch_findings(split)
    if limit and limit < len(studies):
        studies = [studies[place * len(studies) // limit] for place in range(limit)]
    counts = [score_findings([study], _checked(reader, study)).counts for study in studies]
    parts, wholes = (
        np.array([[own[name] for name in names] for own in counts])
        for names in zip(*SHARES.values(), strict=True)
    )
    share, low, high = weighted_means(parts / np.maximum(wholes, 1), wholes)
    frame = pd.DataFrame({"measure": list(SHARES), "share": share, "share low": low, "share high": high})
    return ReaderScores(
        frame.assign(count=parts.sum(axis=0), of=wholes.sum(axis=0)),
        f"Findings in {len(studies)} studies, with 95% intervals",
        (_NOTES[split],),
        f"findings:{split}/{len(studies)}|bootstrap:{RESAMPLES}|seed:{SEED}|version:{__version__}",
    )


def score_findings(studies: Iterable[LabelledFindings], reader: Reader = through_ask) -> FindingScores:
    """Ask ``reader(record, treatment)`` for each active arm, by its fullest name, and count what it gives."""
    counts: Counter[str] = Counter()
    for study in studies:
        for index, arm in enumerate(study.study["arms"]):
            if arm["kind"] == "active":
                counts += _count(study, index, list(reader(study.record, study.text[slice(*arm["name"])])))
    return FindingScores(counts)


def count_details(
    read: Iterable[tuple[LabelledDetails, Sequence[tuple[DetailKind, Place]], Sequence[int]]],
) -> Counter[tuple[str, str]]:
    """For each kind of detail, and for shares, how many were "shown", "right", "labelled" and "found".

    Each item is a study's labels, with the details and the shares that were read. A span is right if it
    holds half of a labelled one of its kind. "Labelled" and "found" count the studies that have the kind.
    """

    def is_right(kind: str, place: Place, labelled: Sequence[tuple[DetailKind, Place]]) -> bool:
        kinds = ("time", "duration") if kind == "time" else (kind,)
        return any(its in kinds and 2 * overlap(place, at) >= at[1] - at[0] for its, at in labelled)

    counts: Counter[tuple[str, str]] = Counter()
    for labels, details, shares in read:
        if labels.details is not None:
            right = [kind for kind, place in details if is_right(kind, place, labels.details)]
            labelled = {kind for kind, _ in labels.details}
            counts.update((kind, "shown") for kind, _ in details)
            counts.update((kind, "right") for kind in right)
            counts.update((kind, "labelled") for kind in labelled)
            counts.update((kind, "found") for kind in labelled.intersection(right))
        for letter, (start, end) in labels.figures:
            shown = any(start < at <= end for at in shares)
            tally = {"shown": shown, "labelled": letter == "S", "right": shown and letter == "S"}
            counts.update({("share", name): n for name, n in (tally | {"found": tally["right"]}).items()})
    return counts


def overlap(one: Sequence[int], other: Sequence[int]) -> int:
    return max(0, min(one[1], other[1]) - max(one[0], other[0]))


def _count(study: LabelledFindings, arm: int, findings: list[Finding]) -> Counter[str]:
    shift = len(study.record.title) + 1

    def sentence(span: Sequence[int]) -> int:
        return max(range(len(study.sentences)), key=lambda index: overlap(span, study.sentences[index]))

    def number(printed: str) -> float | None:
        return next((abs(found.value) for found in find_numbers(printed)), None)

    labelled: Sides = set()
    figures = set()
    for label in study.study["findings"]:
        place = sentence(label["outcome"])
        if label["verdict"] in ">=" and arm in label["first"] + label["second"]:
            labelled.add(
                (place, _SAME if label["verdict"] == "=" else "better" if arm in label["first"] else "worse")
            )
        if str(arm) in label["values"]:
            figures.add((place, number(study.text[slice(*label["values"][str(arm)])])))
    placed = [(sentence((shift + f.sentence.start, shift + f.sentence.end)), f) for f in findings]
    given: Sides = {(place, f.verdict) for place, f in placed if f.verdict in (*_OPPOSITE, _SAME)}
    shown = {(place, number(f.value)) for place, f in placed if f.value}
    worse = {place for place, verdict in labelled if verdict == "worse" and (place, "better") not in labelled}
    return Counter(
        {
            "labelled sides": len(labelled),
            "given sides": len(given),
            "right sides": len(labelled & given),
            "reversed": sum(
                (place, _OPPOSITE.get(verdict)) in labelled for place, verdict in given - labelled
            ),
            "worse": len(worse),
            "worse found": sum((place, "worse") in given for place in worse),
            "worse as better": sum((place, "better") in given for place in worse),
            "labelled figures": len(figures),
            "given figures": len(shown),
            "right figures": len(figures & shown),
        }
    )


def _checked(reader: Reader, study: LabelledFindings) -> Reader:
    def read(record: Record, treatment: str) -> list[Any]:
        subject = f"For study {study.id}, the reader gave"
        found = reader(record, treatment)
        if isinstance(found, str | Mapping) or not isinstance(found, Iterable):
            raise EvidenceError(f"{subject} {type(found).__name__}, not a list of findings. {_FORM}")
        return [_finding(given, record.abstract, subject) for given in found]

    return read


def _finding(given: Any, abstract: str, subject: str) -> SimpleNamespace:
    if isinstance(given, tuple | list) and not hasattr(given, "verdict") and len(given) in (2, 3):
        given = dict(zip(_FIELDS, given, strict=False))
    sentence, verdict, value = (
        given.get(name) if isinstance(given, Mapping) else getattr(given, name, None) for name in _FIELDS
    )
    if sentence is None or verdict is None:
        raise EvidenceError(f"{subject} {given!r:.80}, which is no finding. {_FORM}")
    if verdict not in get_args(Verdict):
        raise EvidenceError(
            f"{subject} the verdict {verdict!r}. Choose from: {', '.join(get_args(Verdict))}."
        )
    match sentence:
        case str():
            start = abstract.find(sentence.strip())
            end = start + len(sentence.strip())
        case (start, end):
            pass
        case _:
            start, end = getattr(sentence, "start", -1), getattr(sentence, "end", -1)
    if not all(isinstance(at, int | np.integer) for at in (start, end)) or not 0 <= start < end <= len(
        abstract
    ):
        raise EvidenceError(
            f"{subject} {sentence!r:.80}, which is not in the abstract. Quote it, or give its (start, end)."
        )
    place = SimpleNamespace(start=start, end=end)
    return SimpleNamespace(sentence=place, verdict=verdict, value=None if value is None else str(value))
