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
    """Each table's caption, notes and rows, and each system's recall and precision by set of articles."""

    tables: dict[str, dict[str, Any]]
    curves: dict[str, dict[str, list[list[float]]]]
    signature: str

    def table(self, name: str = "stages") -> Table:
        """One of "stages" (Table 2), "variants", "detector", "scope", "radiology" and "mentions"."""
        entry = _named(self.tables, name)
        return Table(pd.DataFrame(entry["rows"]), entry["caption"], tuple(entry["notes"]), self.signature)

    def plot_precision_recall(self, articles: str = "FlyBase", ax: Any = None) -> CurveDisplay:
        """The curves on the "FlyBase" or the "BMC" articles."""
        systems = _named(self.curves, articles)
        curves = {name: Curve(style, *np.array(systems[name])) for style, name in enumerate(systems)}
        notes = ("BioScope's labels. No system trained on these articles.",)
        title = f"Finding hedged sentences in the {articles} articles"
        return CurveDisplay(title, "Recall", "Precision", curves, notes, self.signature).on(ax)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write hedging.json, each table as CSV and LaTeX, and each set of curves as PNG, into a folder."""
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
    """The figures that ``evidenceqa hedges tables`` last gave for the shipped models. It needs no data."""
    return HedgingResults(**json.loads(SHIPPED.read_bytes()))


def _named(entries: dict[str, Any], name: str) -> Any:
    if name not in entries:
        raise EvidenceError(f"There is nothing called {name!r}. Choose from {', '.join(entries)}.")
    return entries[name]
