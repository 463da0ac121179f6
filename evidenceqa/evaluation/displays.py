"""Figures that hold their numbers, and draw them on any axes."""

import io
import os
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from evidenceqa.display.look import MUTED, PALETTE, plot_style, show
from evidenceqa.errors import EvidenceError
from evidenceqa.writing import write_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Colour is never the only signal.
_DASHES = ("-", "--", "-.", ":", (0, (6, 1, 1, 1, 1, 1)))
_MARKERS = ("o", "x", "+")


class Curve(NamedTuple):
    """Points, with an interval at each where there is one. Curves of one ``style`` look alike."""

    style: int
    x: np.ndarray
    y: np.ndarray
    low: np.ndarray | None = None
    high: np.ndarray | None = None


@dataclass(frozen=True, repr=False, eq=False)
class CurveDisplay:
    """Named curves on one pair of axes. It shows itself in a notebook.

    Attributes
    ----------
    title, x_label, y_label, signature : str
    curves : mapping of str to Curve
        Each has the arrays ``x`` and ``y``, and ``low`` and ``high`` where it has intervals.
    notes : tuple of str
    chance, points : bool
        Whether to draw the diagonal, and whether to leave the points unjoined.
    """

    title: str
    x_label: str
    y_label: str
    curves: Mapping[str, Curve]
    notes: tuple[str, ...]
    signature: str
    chance: bool = False
    points: bool = False

    def plot(self, ax: Any = None) -> Any:
        """Draw the curves.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            The default is new ones.

        Returns
        -------
        matplotlib Axes
        """
        if ax is None:
            import matplotlib.pyplot as plt

            ax = plt.subplots(layout="constrained")[1]
        lines = []
        for curve in self.curves.values():
            colour = PALETTE[curve.style % len(PALETTE)]
            dash = "" if self.points else _DASHES[curve.style % len(_DASHES)]
            marker = _MARKERS[curve.style % len(_MARKERS)] if self.points else "." * (len(curve.x) < 20)
            lines += ax.plot(curve.x, curve.y, color=colour, linestyle=dash, marker=marker, markersize=4)
            if curve.low is not None:
                ax.fill_between(curve.x, curve.low, curve.high, color=colour, alpha=0.1, linewidth=0)
        if self.chance:
            ax.plot([0, 1], [0, 1], color=MUTED, linewidth=0.6)
        ax.set(title=self.title, xlabel=self.x_label, ylabel=self.y_label)
        legend = ax.legend(lines, list(self.curves), loc="upper left", bbox_to_anchor=(0, -0.16), ncols=2)
        for name in legend.get_texts():
            name.set_parse_math(False)
        return ax

    def on(self, ax: Any) -> Self:
        """This display, drawn now if there are axes to draw on."""
        if ax is not None:
            self.plot(ax)
        return self

    def figure(self) -> "Figure":
        """Draw a figure of its own, with the notes and the signature beneath.

        Returns
        -------
        matplotlib Figure
        """
        from matplotlib.figure import Figure

        footer = "\n".join([*textwrap.wrap(" ".join(self.notes), 130), self.signature])
        with plot_style():
            figure = Figure((6, 4.4 + 0.1 * len(self.curves)), layout="constrained")
            self.plot(figure.subplots())
            figure.supxlabel(footer, x=0.01, ha="left", fontsize=6, color=MUTED)
        return figure

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the figure to a file.

        Parameters
        ----------
        path : str or path
            It ends in .png, .svg or .pdf.

        Returns
        -------
        Path

        Raises
        ------
        EvidenceError
            If it has another ending, or cannot be written.
        """
        if (kind := Path(path).suffix.lower()[1:]) not in ("png", "svg", "pdf"):
            raise EvidenceError(f"A figure is saved as .png, .svg or .pdf, not as {path}.")
        image = io.BytesIO()
        self.figure().savefig(image, format=kind, dpi=150)
        return write_whole(path, image.getvalue())

    def __repr__(self) -> str:
        return f"{self.title}: {', '.join(self.curves)}"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        # A notebook shows a tuple, list or dictionary as text alone, so a figure inside one draws itself.
        from IPython import get_ipython
        from IPython.display import display

        if len(printer.stack) > 1 and hasattr(get_ipython(), "kernel"):
            display({"text/html": self._repr_html_(), "text/plain": repr(self)}, raw=True)
        printer.text(repr(self))

    def _repr_html_(self) -> str:
        return show(self.figure(), repr(self))._repr_html_()
