"""The figures of the hedging experiments, as tables and curves."""

import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from evidenceqa.errors import EvidenceError
from evidenceqa.evaluation.displays import Curve, CurveDisplay
from evidenceqa.evaluation.tables import Table
from evidenceqa.locations import DATA
from evidenceqa.writing import write_whole

SHIPPED = DATA / "results" / "hedging.json"


@dataclass(frozen=True, repr=False)
class HedgingResults:
    """The figures of the hedging experiments.

    Attributes
    ----------
    signature : str
    """

    tables: dict[str, dict[str, Any]]
    curves: dict[str, dict[str, list[list[float]]]]
    signature: str

    def table(self, name: str = "stages") -> Table:
        """Give one of the tables.

        Parameters
        ----------
        name : {"stages", "variants", "detector", "scope", "radiology", "mentions"}, default "stages"
            "stages" is the paper's Table 2.

        Returns
        -------
        Table

        Raises
        ------
        EvidenceError
            If the name is unknown.
        """
        entry = _named(self.tables, name)
        return Table(pd.DataFrame(entry["rows"]), entry["caption"], tuple(entry["notes"]), self.signature)

    def plot_precision_recall(self, articles: str = "FlyBase", ax: Any = None) -> CurveDisplay:
        """Plot each system's precision against its recall.

        Parameters
        ----------
        articles : {"FlyBase", "BMC"}, default "FlyBase"
        ax : matplotlib Axes, optional
            Axes to draw on at once.

        Returns
        -------
        CurveDisplay

        Raises
        ------
        EvidenceError
            If the articles are unknown.
        """
        systems = _named(self.curves, articles)
        curves = {name: Curve(style, *np.array(systems[name])) for style, name in enumerate(systems)}
        notes = ("BioScope's labels. No system trained on these articles.",)
        title = f"Finding hedged sentences in the {articles} articles"
        return CurveDisplay(title, "Recall", "Precision", curves, notes, self.signature).on(ax)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write hedging.json, each table as CSV and LaTeX, and each set of curves as PNG.

        Parameters
        ----------
        folder : str or path
            It is made if it is absent.

        Raises
        ------
        EvidenceError
            If a file cannot be written.
        """
        folder = Path(folder).expanduser()
        with suppress(OSError):  # Writing the first file then says what is wrong.
            folder.mkdir(parents=True)
        write_whole(folder / SHIPPED.name, json.dumps(asdict(self)) + "\n")
        for name in self.tables:
            for suffix in ("csv", "tex"):
                self.table(name).save(folder / f"hedging-{name}.{suffix}")
        for articles in self.curves:
            self.plot_precision_recall(articles).save(folder / f"hedging-{articles.lower()}.png")

    def __repr__(self) -> str:
        return "\n\n".join(repr(self.table(name)) for name in self.tables)


def load_results() -> HedgingResults:
    """Load the figures that ``evidenceqa hedges tables`` last gave for the shipped models. It needs no data.

    Returns
    -------
    HedgingResults
    """
    return HedgingResults(**json.loads(SHIPPED.read_bytes()))


def _named(entries: dict[str, Any], name: str) -> Any:
    if name not in entries:
        raise EvidenceError(f"There is nothing called {name!r}. Choose from {', '.join(entries)}.")
    return entries[name]
