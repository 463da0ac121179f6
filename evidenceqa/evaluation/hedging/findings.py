"""Hedged and factual findings, by verdict, by design, and in conclusions against primary results."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd

from evidenceqa import __version__
from evidenceqa.errors import EvidenceError
from evidenceqa.evaluation.hedging.prevalence import PARAPHRASES
from evidenceqa.evaluation.tables import Table
from evidenceqa.papers.szarvas.stages import Row
from evidenceqa.reading.analysis import read_study
from evidenceqa.reading.parts import sentence_parts
from evidenceqa.reading.study import COMPARED, DESIGNS, Finding, Study
from evidenceqa.records import Record

_VERDICTS = (*COMPARED, "differs", "figures only", "evidence lacking", "improved", "worsened", "reported")
_GROUPS: dict[str, Sequence[str]] = {
    "verdict": (*_VERDICTS, "unclear"),
    "design": DESIGNS,
    "place": ("primary results", "other results", "conclusions", "elsewhere"),
    "main result": [f"{kind}: {verdict}" for kind in ("primary", "first reported") for verdict in COMPARED],
}
_NOTE = (
    "A finding is hedged when its outcome lies in a cue's scope. Findings are read automatically. "
    "Intervals are 95%, and allow for a study's findings being alike."
)
_MAIN_RESULT = (
    "Only the conclusions' findings are counted. The main result is the first comparison that the "
    "results give on a primary outcome or, where they give none, on any."
)
_Z = 1.96


def compare_findings(grouping: str, source: Iterable[Record | Study | Finding]) -> Table:
    """Count the hedged and the factual findings of each group.

    Parameters
    ----------
    grouping : {"verdict", "design", "place", "main result"}
        "place" sets primary results beside other results and conclusions. "main result" counts the findings
        of each study's conclusions, by the verdict of its main result.
    source : iterable of Record, Study or Finding
        Records or studies, for all their findings; or findings, such as ``answer.findings``.

    Returns
    -------
    Table
        A row for each group that has a finding, with the hedged share and its interval.

    Raises
    ------
    EvidenceError
        If the grouping is unknown, the source holds anything else, or no finding falls in a group.
    """
    if grouping not in _GROUPS:
        raise EvidenceError(f"Cannot group findings by {grouping!r}. Choose from {', '.join(_GROUPS)}.")
    studies = _by_study(source)
    flags: dict[str, dict[int, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for number, (study, findings) in enumerate(studies):
        for group, finding in _grouped(grouping, study, findings):
            flags[group][number].append(finding.hedged)
    rows = [{grouping: name, **_counts([*flags[name].values()])} for name in _GROUPS[grouping] if flags[name]]
    if not rows:
        raise EvidenceError(
            f"There is no finding to count by {grouping}. Give abstracts that report results."
        )
    notes = [_NOTE]
    if grouping == "main result":
        notes.append(_MAIN_RESULT)
    if grouping == "place" and not flags["primary results"]:
        notes.append("No result here is called primary.")
    if any(study.record.paraphrase for study, _ in studies):
        notes.insert(0, PARAPHRASES)
    caption = f"Hedged and factual findings by {grouping}"
    return Table(pd.DataFrame(rows), caption, tuple(notes), f"studies:{len(studies)}|version:{__version__}")


def _by_study(source: Iterable[Record | Study | Finding]) -> list[tuple[Study, Sequence[Finding]]]:
    studies: dict[Record, Study] = {}
    chosen: dict[Record, list[Finding]] = defaultdict(list)
    whole: dict[Record, None] = {}
    for item in source if isinstance(source, Iterable) else [source]:
        if isinstance(item, Finding):
            chosen[item.record].append(item)
        elif isinstance(item, Study):
            studies[item.record], whole[item.record] = item, None
        elif isinstance(item, Record):
            whole[item] = None
        else:
            raise EvidenceError(
                f"Cannot count {type(item).__name__}. Pass records, studies or answer.findings."
            )
    records = [*(whole | chosen)]
    studies |= {study.record: study for study in read_study([r for r in records if r not in studies])}
    return [(studies[r], studies[r].findings if r in whole else chosen[r]) for r in records]


def _grouped(grouping: str, study: Study, findings: Sequence[Finding]) -> Iterator[tuple[str, Finding]]:
    if grouping in ("verdict", "design"):
        yield from ((study.design if grouping == "design" else f.verdict, f) for f in findings)
        return
    parts = dict(zip((s.start for s in study.sentences), sentence_parts(study.sentences), strict=True))
    placed = [(_place(parts.get(finding.sentence.start, ""), finding), finding) for finding in findings]
    if grouping == "place":
        yield from placed
        return
    compared = [f for place, f in placed if place.endswith("results") and f.verdict in COMPARED]
    if main := min(compared, key=lambda f: (not f.primary, f.subgroup, f.start), default=None):
        group = f"{'primary' if main.primary else 'first reported'}: {main.verdict}"
        yield from ((group, finding) for place, finding in placed if place == "conclusions")


def _place(part: str, finding: Finding) -> str:
    if part == "results":
        return "primary results" if finding.primary else "other results"
    return part if part == "conclusions" else "elsewhere"


def _counts(studies: Sequence[Sequence[bool]]) -> Row:
    """Wilson's interval, for as many independent findings as would vary so much between the studies."""
    hedged, sizes = np.array([(sum(flags), len(flags)) for flags in studies]).T
    total = sizes.sum()
    share = hedged.sum() / total
    variance = ((hedged - share * sizes) ** 2).sum() / total**2
    independent = min(total, share * (1 - share) / variance) if variance > 1e-12 else len(studies)
    pull = _Z**2 / independent
    reach = np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = np.clip((share + pull / 2 + np.array([-reach, reach])) / (1 + pull), 0, 1)
    return {
        "studies": len(studies),
        "factual": int(total - hedged.sum()),
        "hedged": int(hedged.sum()),
        "hedged %": 100 * share,
        "hedged % low": 100 * low,
        "hedged % high": 100 * high,
    }
