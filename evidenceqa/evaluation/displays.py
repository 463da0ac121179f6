"""Figures that hold their numbers, and draw them on any axes."""

import io
import os
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from evidenceqa.errors import EvidenceError
from evidenceqa.writing import write_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart; dashes tell the rest.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#808080")
_DASHES = ("-", "--", ":")


class Curve(NamedTuple):
    """Points, with an interval at each where there is one."""

    x: np.ndarray
    y: np.ndarray
    low: np.ndarray | None = None
    high: np.ndarray | None = None


@dataclass(frozen=True, repr=False, eq=False)
class CurveDisplay:
    """Named curves on one pair of axes. ``chance`` adds the diagonal, and ``points`` leaves them unjoined."""

    title: str
    x_label: str
    y_label: str
    curves: Mapping[str, Curve]
    notes: tuple[str, ...]
    signature: str
    chance: bool = False
    points: bool = False

    def plot(self, ax: Any = None) -> Any:
        """Draw on these matplotlib axes, or on new ones, and return them."""
        if ax is None:
            import matplotlib.pyplot as plt

            ax = plt.subplots(layout="constrained")[1]
        styles = cycle((colour, dash) for dash in _DASHES for colour in _COLOURS)
        lines = []
        for curve, (colour, dash) in zip(self.curves.values(), styles, strict=False):
            marker = "." if self.points or len(curve.x) < 20 else ""
            lines += ax.plot(
                curve.x, curve.y, color=colour, linestyle="" if self.points else dash, marker=marker
            )
            if curve.low is not None:
                ax.fill_between(curve.x, curve.low, curve.high, color=colour, alpha=0.1, linewidth=0)
        if self.chance:
            ax.plot([0, 1], [0, 1], color="#808080", linewidth=0.6)
        ax.set(title=self.title, xlabel=self.x_label, ylabel=self.y_label)
        ax.spines[["top", "right"]].set_visible(False)
        # Between two dollar signs, a name would be set as mathematics.
        names = [name.replace("$", r"\$") for name in self.curves]
        ax.legend(lines, names, frameon=False, fontsize="small", loc="upper left", bbox_to_anchor=(1, 1))
        return ax

    def on(self, ax: Any) -> Self:
        """This display, drawn now if there are axes to draw on."""
        if ax is not None:
            self.plot(ax)
        return self

    def figure(self) -> "Figure":
        """A figure of its own, with the notes and the signature beneath."""
        from matplotlib.figure import Figure

        figure = Figure((7, 4.6), layout="constrained")
        self.plot(figure.subplots())
        footer = "\n".join([*textwrap.wrap(" ".join(self.notes), 150), self.signature])
        figure.supxlabel(footer, x=0.01, ha="left", fontsize=5.5, parse_math=False)
        return figure

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write PNG, SVG or PDF, as the name ends."""
        if (kind := Path(path).suffix.lower()[1:]) not in ("png", "svg", "pdf"):
            raise EvidenceError(f"A figure is saved as .png, .svg or .pdf, not as {path}.")
        return write_whole(path, self._image(kind, 150))

    def __repr__(self) -> str:
        return f"<{self.title}: {', '.join(self.curves)}>"

    def _repr_png_(self) -> bytes:
        return self._image("png", 100)

    def _image(self, kind: str, dpi: int) -> bytes:
        image = io.BytesIO()
        self.figure().savefig(image, format=kind, dpi=dpi)
        return image.getvalue()
