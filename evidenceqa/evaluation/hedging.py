"""How much a body of evidence hedges: its sentences, its findings, and what a summary keeps of them.

docs/hedging.md is the manual. Szarvas's experiments are in ``papers.szarvas``, and are offered here too.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from evidenceqa import __version__
from evidenceqa.display.look import MUTED, plot_style, show
from evidenceqa.errors import EvidenceError
from evidenceqa.evaluation.displays import Curve, CurveDisplay
from evidenceqa.evaluation.tables import Table
from evidenceqa.papers.szarvas.tables import HedgingResults, load_results
from evidenceqa.reading.analysis import analyze, read_study
from evidenceqa.reading.parts import sentence_parts
from evidenceqa.reading.sentence import Sentence
from evidenceqa.reading.study import COMPARED, DESIGNS, Finding, Study
from evidenceqa.records import Record
from evidenceqa.selection.summary import summarize

__all__ = ["HedgingResults", "SharesDisplay", "compare_findings", "hedges_kept", "hedging_by", "load_results"]


RATIOS = (0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1.0)
_PARAPHRASES = "From model-written paraphrases, for demonstration: these are not the authors' words."
_SENTENCE_GROUPS = {
    "polarity": ("positive", "negative", "neutral", "unclear", "no outcome"),
    "section": ("background", "methods", "results", "conclusions", "other", "no heading"),
    "design": DESIGNS,
}

_VERDICTS = (*COMPARED, "differs", "figures only", "evidence lacking", "improved", "worsened", "reported")
_FINDING_GROUPS: dict[str, Sequence[str]] = {
    "verdict": (*_VERDICTS, "unclear"),
    "design": DESIGNS,
    "place": ("primary results", "other results", "conclusions", "elsewhere"),
    "main result": [f"{kind}: {verdict}" for kind in ("primary", "first reported") for verdict in COMPARED],
}
_FINDINGS_NOTE = (
    "A finding is hedged when its outcome lies in a cue's scope. Findings are read automatically. "
    "Intervals are 95%, and allow for a study's findings being alike."
)
_MAIN_RESULT = (
    "Only the conclusions' findings are counted. The main result is the first comparison that the "
    "results give on a primary outcome or, where they give none, on any."
)
_Z = 1.96


@dataclass(frozen=True, repr=False)
class SharesDisplay:
    """The share of hedged sentences in each group. It shows itself in a notebook.

    Attributes
    ----------
    title, note : str
    counts : mapping of str to (int, int)
        For each group, how many sentences are hedged and how many there are.
    """

    title: str
    counts: Mapping[str, tuple[int, int]]
    note: str = ""

    def plot(self, ax: Any) -> Any:
        """Draw a bar for each group.

        Parameters
        ----------
        ax : matplotlib Axes

        Returns
        -------
        matplotlib Axes
        """
        shares = [100 * hedged / total for hedged, total in self.counts.values()]
        bars = ax.barh(list(self.counts), shares, height=0.6)
        labels = [f"{hedged:,} of {total:,}" for hedged, total in self.counts.values()]
        ax.bar_label(bars, labels, padding=4, color=MUTED)
        ax.set(title=self.title, xlabel="Hedged sentences (%)", xlim=(0, max([*shares, 10]) * 1.25))
        ax.tick_params(axis="y", length=0)
        ax.invert_yaxis()
        return ax

    def __repr__(self) -> str:
        groups = (f"{name} {hedged} of {total}" for name, (hedged, total) in self.counts.items())
        return f"{self.title}: {', '.join(groups)}"

    def _repr_html_(self) -> str:
        from matplotlib.figure import Figure

        with plot_style():
            figure = Figure((6.4, 1.1 + 0.28 * len(self.counts)), layout="constrained")
            self.plot(figure.subplots())
            figure.supxlabel(self.note, x=0.01, ha="left", fontsize=7, color=MUTED)
            return show(figure, repr(self))._repr_html_()


def hedging_by(grouping: str, records: Iterable[Record]) -> SharesDisplay:
    """Count the hedged sentences of each group.

    Parameters
    ----------
    grouping : {"polarity", "section", "design"}
        The sentence's polarity, the abstract's section, or the study's design.
    records : iterable of Record

    Returns
    -------
    SharesDisplay

    Raises
    ------
    EvidenceError
        If the grouping is unknown, or no record has an abstract.
    """
    if grouping not in _SENTENCE_GROUPS:
        raise EvidenceError(f"Cannot group by {grouping!r}. Choose from {', '.join(_SENTENCE_GROUPS)}.")
    sentences = _sentences(records)
    designs = {study.record: study.design for study in read_study({s.record for s in sentences})}
    groups = [designs[s.record] if grouping == "design" else _group(grouping, s) for s in sentences]
    totals = Counter(groups)
    hedged = Counter(group for group, sentence in zip(groups, sentences, strict=True) if sentence.hedged)
    counts = {name: (hedged[name], totals[name]) for name in _SENTENCE_GROUPS[grouping] if totals[name]}
    return SharesDisplay(f"Hedging by {grouping}", counts, _note(sentences))


def hedges_kept(
    questions: Mapping[str, Sequence[Record]], ratios: Sequence[float] = RATIOS, *, method: str = "default"
) -> CurveDisplay:
    """Plot the share of the hedged sentences, and of the factual ones, that summaries keep.

    Parameters
    ----------
    questions : mapping of str to sequence of Record
        Each question, with the records to summarise.
    ratios : sequence of float, optional
        The summaries' lengths. The default is seven, from 0.1 to 1.
    method : {"default", "paper"}, default "default"

    Returns
    -------
    CurveDisplay

    Raises
    ------
    EvidenceError
        If no record has an abstract, a ratio is out of range, or the method is unknown.
    """
    sentences = _sentences((record for records in questions.values() for record in records), method)
    totals = Counter(sentence.hedged for sentence in sentences)
    kept = [
        Counter(
            sentence.hedged
            for question, records in questions.items()
            for sentence in summarize(question, records, ratio, method=method).sentences
        )
        for ratio in ratios
    ]
    curves = {
        f"{name} ({totals[hedged]:,})": Curve(
            int(hedged), np.array(ratios), np.array([k[hedged] for k in kept]) / totals[hedged]
        )
        for name, hedged in (("Hedged", True), ("Factual", False))
        if totals[hedged]
    }
    notes = ("A random choice would follow the diagonal.", _note(sentences))
    signature = f"method:{method}|questions:{len(questions)}|version:{__version__}"
    return CurveDisplay(
        "What a summary keeps", "Compression ratio", "Share kept", curves, notes, signature, chance=True
    )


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
    if grouping not in _FINDING_GROUPS:
        raise EvidenceError(
            f"Cannot group findings by {grouping!r}. Choose from {', '.join(_FINDING_GROUPS)}."
        )
    studies = _by_study(source)
    flags: dict[str, dict[int, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for number, (study, findings) in enumerate(studies):
        for group, finding in _grouped(grouping, study, findings):
            flags[group][number].append(finding.hedged)
    rows = [
        {grouping: name, **_counts([*flags[name].values()])}
        for name in _FINDING_GROUPS[grouping]
        if flags[name]
    ]
    if not rows:
        raise EvidenceError(
            f"There is no finding to count by {grouping}. Give abstracts that report results."
        )
    notes = [_FINDINGS_NOTE]
    if grouping == "main result":
        notes.append(_MAIN_RESULT)
    if grouping == "place" and not flags["primary results"]:
        notes.append("No result here is called primary.")
    if any(study.record.paraphrase for study, _ in studies):
        notes.insert(0, _PARAPHRASES)
    caption = f"Hedged and factual findings by {grouping}"
    return Table(pd.DataFrame(rows), caption, tuple(notes), f"studies:{len(studies)}|version:{__version__}")


def _sentences(records: Iterable[Record], method: str = "default") -> list[Sentence]:
    sentences = [sentence for own in analyze(list(records), method=method) for sentence in own]
    if not sentences:
        raise EvidenceError("There is nothing to count: no record has an abstract.")
    return sentences


def _group(grouping: str, sentence: Sentence) -> str:
    if grouping == "section":
        return sentence.part or "no heading"
    if sentence.polarity == "none":
        return "no outcome"
    return sentence.polarity if sentence.confident else "unclear"


def _note(sentences: Sequence[Sentence]) -> str:
    return _PARAPHRASES if any(sentence.record.paraphrase for sentence in sentences) else ""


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


def _counts(studies: Sequence[Sequence[bool]]) -> dict[str, float]:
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
