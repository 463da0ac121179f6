"""Tables of results that carry their notes and signature, with intervals and paired tests by resampling."""

import hashlib
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from numbers import Integral, Real
from pathlib import Path

import numpy as np
import pandas as pd

from evidenceqa.display.look import fill, styled
from evidenceqa.display.spreadsheet import inert
from evidenceqa.errors import EvidenceError
from evidenceqa.topics import Topic
from evidenceqa.writing import write_whole

RESAMPLES = 5000
SEED = 0
_BOUNDS = (" low", " high")
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "–": "--", "λ": r"$\lambda$", "[": "{[}", "]": "{]}"}
)


@dataclass(frozen=True, repr=False, eq=False)
class Table:
    """A table of results. It shows itself in a notebook.

    Attributes
    ----------
    frame : DataFrame
        The numbers. The interval of a column "F" is in the columns "F low" and "F high".
    caption, signature : str
        The signature names the data, settings and version behind the numbers.
    notes : tuple of str
        What a reader of the numbers must know.
    """

    frame: pd.DataFrame
    caption: str
    notes: tuple[str, ...]
    signature: str

    def to_csv(self, path: str | os.PathLike[str] | None = None) -> str:
        """Give the numbers in full as CSV, with the notes and the signature on every row.

        Parameters
        ----------
        path : str or path, optional
            A file to write as well.

        Returns
        -------
        str

        Raises
        ------
        EvidenceError
            If the file cannot be written.
        """
        frame = self.frame.assign(notes=" ".join(self.notes), signature=self.signature)
        return _written(frame.map(inert).to_csv(index=False, lineterminator="\n"), path)

    def to_latex(self, path: str | os.PathLike[str] | None = None) -> str:
        """Give the table as LaTeX, for the booktabs package.

        Parameters
        ----------
        path : str or path, optional
            A file to write as well.

        Returns
        -------
        str

        Raises
        ------
        EvidenceError
            If the file cannot be written.
        """
        shown = self.shown()
        rows = [" & ".join(str(cell).translate(_LATEX) for cell in row) + r" \\" for row in shown.to_numpy()]
        lines = [
            r"\begin{table}\centering\small",
            rf"\caption{{{self.caption.translate(_LATEX)}. {' '.join(self.notes).translate(_LATEX)}}}",
            rf"\begin{{tabular}}{{l{'r' * (shown.shape[1] - 1)}}}\toprule",
            " & ".join(name.translate(_LATEX) for name in shown) + r" \\ \midrule",
            *rows,
            r"\bottomrule\end{tabular}",
            rf"\par\tiny\texttt{{{self.signature.translate(_LATEX)}}}",
            r"\end{table}",
        ]
        return _written("\n".join(lines) + "\n", path)

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the table to a file.

        Parameters
        ----------
        path : str or path
            It ends in .csv or .tex.

        Returns
        -------
        Path

        Raises
        ------
        EvidenceError
            If it has another ending, or cannot be written.
        """
        writers = {".csv": self.to_csv, ".tex": self.to_latex}
        if (suffix := Path(path).suffix.lower()) not in writers:
            raise EvidenceError(f"A table is saved as .csv or .tex, not as {path}.")
        writers[suffix](path)
        return Path(path).expanduser()

    def shown(self) -> pd.DataFrame:
        """The cells as text, each interval in brackets after its mean."""
        columns = {}
        for name in self.frame:
            if not name.endswith(_BOUNDS):
                own = self.frame[[name, *(name + bound for bound in _BOUNDS if name + bound in self.frame)]]
                columns[name] = [_cell(name, *row) for row in own.itertuples(index=False)]
        return pd.DataFrame(columns)

    def html(self) -> str:
        """The table for a panel, which has the style sheet already."""
        return fill(Path(__file__).with_name("table.html"), table=self)

    def __repr__(self) -> str:
        return "\n".join([self.caption, self.shown().to_string(index=False), *self.notes, self.signature])

    def _repr_html_(self) -> str:
        return styled(self.html())


def topics_signature(topics: Sequence[Topic]) -> str:
    """The topics' split and number, with a digest of their texts and labels."""
    content = [
        (
            topic.question,
            topic.summary,
            [(s.text, s.in_extract, s.polarity, s.hedged) for s in topic.sentences],
        )
        for topic in topics
    ]
    splits = "+".join(dict.fromkeys(topic.split or "own" for topic in topics))
    return f"topics:{splits}/{len(topics)}/{hashlib.sha256(ascii(content).encode()).hexdigest()[:8]}"


def labels_note(topics: Iterable[Topic]) -> str:
    """Who made the topics' labels."""
    return f"Labels: {'; '.join(dict.fromkeys(topic.labelling or 'as supplied' for topic in topics))}."


def weighted_means(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each column of a topics-by-measures array: its mean, and the bounds of a 95% percentile bootstrap.

    A missing value (NaN) has no weight. Fewer than two topics give no interval.
    """
    weights = np.where(np.isnan(values), 0, weights)
    sums, draws = np.nan_to_num(values) * weights, _draws(len(values))
    result = np.full((3, values.shape[1]), np.nan)
    with np.errstate(invalid="ignore"):
        result[0] = sums.sum(axis=0) / weights.sum(axis=0)
        means = (draws @ sums) / (draws @ weights)
    enough = (weights > 0).sum(axis=0) > 1
    if enough.any():
        result[1:, enough] = np.nanpercentile(means[:, enough], [2.5, 97.5], axis=0)
    return result


def paired_p(differences: np.ndarray) -> float:
    """The two-sided p of a randomisation test: how often swapping the systems within topics does as well."""
    signs = np.random.default_rng(SEED).choice([-1, 1], (RESAMPLES, len(differences)))
    as_far = np.abs(signs @ differences) >= abs(differences.sum()) - 1e-12
    return float((as_far.sum() + 1) / (RESAMPLES + 1))


def holm(p_values: np.ndarray) -> np.ndarray:
    """P-values adjusted for their number, by Holm's steps.

    >>> holm(np.array([0.04, 0.01, 0.03])).round(2).tolist()
    [0.06, 0.03, 0.06]
    """
    order = np.argsort(p_values)
    steps = p_values[order] * (np.isfinite(p_values).sum() - np.arange(len(order)))
    return np.minimum(np.maximum.accumulate(steps), 1)[np.argsort(order)]


@lru_cache(maxsize=8)
def _draws(topics: int) -> np.ndarray:
    """How often each resample draws each topic. Every system meets the same draws."""
    return (
        np.random.default_rng(SEED).multinomial(topics, np.full(topics, 1 / topics), RESAMPLES).astype(float)
    )


def _cell(name: str, value: object, *bounds: float) -> str:
    if pd.isna(value):
        return "–"
    if isinstance(value, Integral) or not isinstance(value, Real):
        return str(value)
    number = float(value)
    if name == "ratio" or name.startswith("printed"):
        return f"{number:g}"
    if name == "words":
        return f"{number:.0f}"
    if name.partition(" (")[0] == "p" and number < 0.001:
        return "<0.001"
    digits = 1 if "%" in name else 3
    interval = " to ".join(f"{bound:.{digits}f}" for bound in bounds if not pd.isna(bound))
    return f"{number:.{digits}f}" + (f" ({interval})" if interval else "")


def _written(text: str, path: str | os.PathLike[str] | None) -> str:
    if path is not None:
        write_whole(path, text)
    return text
