"""``score_reader``: a researcher's own reader on the findings benchmark."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd

from evidenceqa import __version__
from evidenceqa.datasets.findings import LabelledFindings, fetch_findings
from evidenceqa.errors import EvidenceError
from evidenceqa.evaluation.findings import SHARES, score_findings, through_ask
from evidenceqa.evaluation.tables import RESAMPLES, SEED, Table, weighted_means
from evidenceqa.reading.study import Verdict
from evidenceqa.records import Record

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


@dataclass(frozen=True, repr=False, eq=False)
class ReaderScores(Table):
    """A ``Table`` with a row for each measure: its share, its interval, and the counts behind it."""

    @property
    def measures(self) -> dict[str, float]:
        """Each measure's share. It is NaN where there was nothing to count."""
        return dict(zip(self.frame["measure"], self.frame["share"], strict=True))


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
