"""What ``evaluate`` found, as tables and figures."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from evidenceqa import __version__
from evidenceqa.errors import EvidenceError
from evidenceqa.evaluation.displays import Curve, CurveDisplay
from evidenceqa.evaluation.held_out import FOLDS
from evidenceqa.evaluation.measures import FALSE_POSITIVE_RATES, MEASURES, REFERENCES, WEIGHTS, Run, Unit
from evidenceqa.evaluation.rouge import VARIANTS
from evidenceqa.evaluation.tables import (
    RESAMPLES,
    SEED,
    Table,
    holm,
    labels_note,
    paired_p,
    topics_signature,
    weighted_means,
)
from evidenceqa.selection.scoring import model_digest
from evidenceqa.topics import Topic

HEADLINE = (
    "precision",
    "recall",
    "F",
    "ROC area",
    "ROUGE-Lsum F (extract)",
    "ROUGE-Lsum F (wording)",
    "words",
)


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    """Each system's summaries and scores. Means are over topics, with 95% bootstrap intervals.

    Attributes
    ----------
    topics : tuple of Topic
    ratios : tuple of float
    unit, rouge : str
        As given to ``evaluate``.
    """

    runs: Mapping[str, Run]
    topics: tuple[Topic, ...]
    ratios: tuple[float, ...]
    unit: Unit = "sentences"
    rouge: str = "fast"

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Every measure, with a row for each system, topic and ratio. What cannot be measured is NaN."""
        rows = pd.concat({name: run.scores for name, run in self.runs.items()}, names=["system"]).reset_index(
            0
        )
        return rows[rows["topic"].isin([topic.id for topic in self.topics])].reset_index(drop=True)

    @cached_property
    def signature(self) -> str:
        """The data, settings, seed, models and version behind these numbers."""
        models = "+".join(map(model_digest, ("paper", "default", "findings")))
        return (
            f"{topics_signature(self.topics)}|unit:{self.unit}|rouge:porter-stemmed|scorer:{self.rouge}"
            f"|bootstrap:{RESAMPLES}|seed:{SEED}|models:{models}|version:{__version__}"
        )

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """Who made the labels, and whatever else a reader of the numbers must know."""
        notes = [labels_note(self.topics)]
        if any(topic.split == "train" for topic in self.topics):
            notes.append(
                f"Built-in systems were refitted in {FOLDS} folds, so none saw the topic that it scores."
            )
        if not all(topic.has_classes for topic in self.topics):
            notes.append("Where a topic gives no classes, its harms and hedges were labelled automatically.")
        if without := sum(not topic.extract for topic in self.topics):
            notes.append(
                f"{without} of the topics have no extract, and are left out of the measures against it."
            )
        notes += [note for topic in self.topics for note in topic.notes]
        notes += [note for run in self.runs.values() for note in run.notes]
        return tuple(dict.fromkeys(notes))

    def table(
        self, measures: Iterable[str] = HEADLINE, *, ratio: float | None = None, by_topic: bool = False
    ) -> Table:
        """Tabulate each system's means, with their intervals.

        Parameters
        ----------
        measures : str or iterable of str, optional
            Such as "F", "ROC area" or "ROUGE-2 recall (wording)". The default is the seven main ones.
        ratio : float, optional
            One of ``ratios``. The default is all.
        by_topic : bool, default False
            Whether to give each topic's own scores instead.

        Returns
        -------
        Table

        Raises
        ------
        EvidenceError
            If a measure or the ratio is unknown. The message lists the choices.
        """
        names, rows = self._measures(measures), self._rows(ratio)
        if by_topic:
            return self._table(rows[["system", "topic", "ratio", *names]], "Scores by topic")
        means = [
            {"system": system, "ratio": cut} | _means(own, names)
            for (system, cut), own in rows.groupby(["system", "ratio"], sort=False)
        ]
        frame = pd.DataFrame(means).sort_values("ratio", kind="stable")
        return self._table(frame, f"Means over {len(self.topics)} topics, with 95% intervals")

    def rouge_table(self, reference: str = "extract", *, ratio: float | None = None) -> Table:
        """Tabulate F of the four ROUGE variants.

        Parameters
        ----------
        reference : {"extract", "wording"}, default "extract"
            Against the extract, or against the expert's own wording.
        ratio : float, optional
            As for ``table``.

        Returns
        -------
        Table

        Raises
        ------
        EvidenceError
            If the reference or the ratio is unknown.
        """
        _check(reference, REFERENCES, "reference")
        return self.table([f"{variant} F ({reference})" for variant in VARIANTS], ratio=ratio)

    def survival_table(self, *, ratio: float | None = None) -> Table:
        """Count the sentences that report a harm, and the hedged ones, that the summaries keep.

        Parameters
        ----------
        ratio : float, optional
            As for ``table``.

        Returns
        -------
        Table

        Raises
        ------
        EvidenceError
            If the ratio is unknown.
        """
        frame = self.table(WEIGHTS, ratio=ratio).frame
        totals = self._rows(ratio).groupby(["system", "ratio"])[list(WEIGHTS.values())].sum().astype(int)
        frame = frame.join(totals, on=["system", "ratio"])
        for share, count in WEIGHTS.items():
            kept = (frame[share] * frame[count]).round().astype("Int64")
            frame.insert(frame.columns.get_loc(share), f"{count} in summaries", kept)
            frame.insert(frame.columns.get_loc(share), f"{count} in abstracts", frame.pop(count))
        return self._table(frame, "Harms and hedges that survive, with 95% intervals")

    def compare(self, baseline: str, measure: str = "F", *, ratio: float | None = None) -> Table:
        """Take a baseline from each other system, topic by topic.

        Parameters
        ----------
        baseline : str
            A system's name.
        measure : str, default "F"
        ratio : float, optional
            As for ``table``.

        Returns
        -------
        Table
            With a bootstrap interval and a randomisation test. "p (Holm)" allows for the number of rows.

        Raises
        ------
        EvidenceError
            If the baseline, the measure or the ratio is unknown, or there is only one system.
        """
        _check(baseline, self.runs, "system")
        self._measures([measure])
        if len(self.runs) < 2:
            raise EvidenceError("A comparison needs two systems or more.")
        rows = []
        for cut, own in self._rows(ratio).groupby("ratio"):
            base = own[own["system"] == baseline]
            for system in (name for name in self.runs if name != baseline):
                gains = own.loc[own["system"] == system, measure].to_numpy(float) - base[measure].to_numpy(
                    float
                )
                rows.append({"system": system, "ratio": cut} | _paired(gains, _weights(base, measure)))
        frame = pd.DataFrame(rows)
        frame["p (Holm)"] = holm(frame["p"].to_numpy())
        return self._table(frame, f"{measure} less that of {baseline}, paired by topic, with 95% intervals")

    def summary(self, system: str, topic: Topic | str, ratio: float) -> str:
        """Give the text that was measured.

        Parameters
        ----------
        system : str
        topic : Topic or str
            A topic, or its id.
        ratio : float

        Returns
        -------
        str
            A sentence a line.

        Raises
        ------
        EvidenceError
            If the system, the topic or the ratio is unknown.
        """
        topics = {own.id: own for own in self.topics}
        name = topic if isinstance(topic, str) else topic.id
        _check(system, self.runs, "system")
        _check(name, topics, "topic")
        _check(ratio, self.ratios, "ratio")
        choice = self.runs[system].choices[name, ratio]
        return (
            choice if isinstance(choice, str) else "\n".join(topics[name].sentences[at].text for at in choice)
        )

    def plot_roc(self, ax: object = None) -> CurveDisplay:
        """Plot each scoring system's ROC curve, averaged over the topics at each false positive rate.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Axes to draw on at once.

        Returns
        -------
        CurveDisplay

        Raises
        ------
        EvidenceError
            If no system scores sentences, or no topic has an extract.
        """
        areas, curves = self.scores.groupby("system")["ROC area"].mean(), {}
        for style, (name, run) in enumerate(self.runs.items()):
            if own := [run.curves[topic.id] for topic in self.topics if topic.id in run.curves]:
                x, y = np.append(0, FALSE_POSITIVE_RATES), np.append(0, np.mean(own, axis=0))
                curves[f"{name} ({areas[name]:.2f})"] = Curve(style, x, y)
        if not curves:
            raise EvidenceError("A ROC curve needs a system that scores sentences, and topics with extracts.")
        axes = "1 − specificity", "Sensitivity"
        return CurveDisplay("ROC curves (area)", *axes, curves, self.notes, self.signature, chance=True).on(
            ax
        )

    def plot_rouge(
        self, variant: str = "ROUGE-Lsum", reference: str = "extract", ax: object = None
    ) -> CurveDisplay:
        """Plot ROUGE F against the ratio.

        Parameters
        ----------
        variant : {"ROUGE-1", "ROUGE-2", "ROUGE-L", "ROUGE-Lsum"}, default "ROUGE-Lsum"
        reference : {"extract", "wording"}, default "extract"
        ax : matplotlib Axes, optional

        Returns
        -------
        CurveDisplay

        Raises
        ------
        EvidenceError
            If the variant or the reference is unknown.
        """
        _check(variant, VARIANTS, "variant")
        _check(reference, REFERENCES, "reference")
        return self.plot(f"{variant} F ({reference})", ax)

    def plot(self, measure: str = "F", ax: object = None) -> CurveDisplay:
        """Plot any measure against the ratio, with its intervals.

        Parameters
        ----------
        measure : str, default "F"
        ax : matplotlib Axes, optional

        Returns
        -------
        CurveDisplay

        Raises
        ------
        EvidenceError
            If the measure is unknown.
        """
        columns = ["ratio", measure, f"{measure} low", f"{measure} high"]
        frame = self.table([measure]).frame
        curves = {
            name: Curve(style, *frame.loc[frame["system"] == name, columns].to_numpy().T)
            for style, name in enumerate(self.runs)
        }
        axes = f"Compression ratio ({self.unit})", measure
        return CurveDisplay(f"{measure} by ratio", *axes, curves, self.notes, self.signature).on(ax)

    def __repr__(self) -> str:
        return str(self.table())

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()

    def _rows(self, ratio: float | None) -> pd.DataFrame:
        if ratio is None:
            return self.scores
        _check(ratio, self.ratios, "ratio")
        return self.scores[self.scores["ratio"] == ratio]

    def _measures(self, measures: Iterable[str]) -> list[str]:
        names = [measures] if isinstance(measures, str) else list(measures)
        for name in names:
            _check(name, MEASURES, "measure")
        return names

    def _table(self, frame: pd.DataFrame, caption: str) -> Table:
        return Table(frame.reset_index(drop=True), caption, self.notes, self.signature)


def _check(value: object, known: Iterable[object], kind: str) -> None:
    if value not in list(known):
        raise EvidenceError(f"There is no {kind} {value!r} here. Choose from: {', '.join(map(str, known))}.")


def _weights(rows: pd.DataFrame, measure: str) -> np.ndarray:
    return rows[WEIGHTS[measure]].to_numpy(float) if measure in WEIGHTS else np.ones(len(rows))


def _means(rows: pd.DataFrame, names: Sequence[str]) -> dict[str, float]:
    weights = np.column_stack([_weights(rows, name) for name in names])
    found = weighted_means(rows[list(names)].to_numpy(float), weights)
    return {
        f"{name}{suffix}": value
        for name, column in zip(names, found.T, strict=True)
        for suffix, value in zip(("", " low", " high"), column, strict=True)
    }


def _paired(gains: np.ndarray, weights: np.ndarray) -> dict[str, float]:
    mean, low, high = weighted_means(gains[:, None], weights[:, None])[:, 0]
    known = ~np.isnan(gains)
    return {
        "difference": mean,
        "difference low": low,
        "difference high": high,
        "topics ahead": int((gains > 1e-12).sum()),
        "topics behind": int((gains < -1e-12).sum()),
        "p": paired_p((gains * weights)[known]) if known.any() else np.nan,
    }
