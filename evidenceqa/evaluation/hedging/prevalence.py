"""How much a body of abstracts hedges, where, and how much of it a summary keeps."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from evidenceqa import __version__
from evidenceqa.display.look import MUTED, plot_style, show
from evidenceqa.errors import EvidenceError
from evidenceqa.evaluation.displays import Curve, CurveDisplay
from evidenceqa.reading.analysis import analyze, read_study
from evidenceqa.reading.sentence import Sentence
from evidenceqa.reading.study import DESIGNS
from evidenceqa.records import Record
from evidenceqa.selection.summary import summarize

RATIOS = (0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1.0)
PARAPHRASES = "From model-written paraphrases, for demonstration: these are not the authors' words."
_GROUPS = {
    "polarity": ("positive", "negative", "neutral", "unclear", "no outcome"),
    "section": ("background", "methods", "results", "conclusions", "other", "no heading"),
    "design": DESIGNS,
}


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
    if grouping not in _GROUPS:
        raise EvidenceError(f"Cannot group by {grouping!r}. Choose from {', '.join(_GROUPS)}.")
    sentences = _sentences(records)
    designs = {study.record: study.design for study in read_study({s.record for s in sentences})}
    groups = [designs[s.record] if grouping == "design" else _group(grouping, s) for s in sentences]
    totals = Counter(groups)
    hedged = Counter(group for group, sentence in zip(groups, sentences, strict=True) if sentence.hedged)
    counts = {name: (hedged[name], totals[name]) for name in _GROUPS[grouping] if totals[name]}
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
    return PARAPHRASES if any(sentence.record.paraphrase for sentence in sentences) else ""
