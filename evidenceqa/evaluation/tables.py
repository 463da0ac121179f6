"""A table of results that carries its notes and its signature into every format."""

import os
from dataclasses import dataclass
from numbers import Integral, Real
from pathlib import Path

import pandas as pd

from evidenceqa.errors import EvidenceError
from evidenceqa.exports.spreadsheet import inert
from evidenceqa.views.look import fill, styled
from evidenceqa.writing import write_whole

_BOUNDS = (" low", " high")
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "–": "--", "λ": r"$\lambda$", "[": "{[}", "]": "{]}"}
)


@dataclass(frozen=True, repr=False, eq=False)
class Table:
    """``frame`` holds the numbers. The interval of a column "F" is in the columns "F low" and "F high"."""

    frame: pd.DataFrame
    caption: str
    notes: tuple[str, ...]
    signature: str

    def to_csv(self, path: str | os.PathLike[str] | None = None) -> str:
        """The numbers in full, with the notes and the signature on every row."""
        frame = self.frame.assign(notes=" ".join(self.notes), signature=self.signature)
        return _written(frame.map(inert).to_csv(index=False, lineterminator="\n"), path)

    def to_latex(self, path: str | os.PathLike[str] | None = None) -> str:
        """A table for the booktabs package."""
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
        """Write CSV or LaTeX, as the name ends in .csv or .tex."""
        writers = {".csv": self.to_csv, ".tex": self.to_latex}
        if (suffix := Path(path).suffix.lower()) not in writers:
            raise EvidenceError(f"A table is saved as .csv or .tex, not as {path}.")
        writers[suffix](path)
        return Path(path)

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
