"""What the researcher's panels share."""

from collections.abc import Callable, Container, Iterable
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets

from evidenceqa.display.look import fill
from evidenceqa.progress import Progress
from evidenceqa.widgets.panel import Panel, classed, note, reveal, row
from evidenceqa.widgets.status import Status

_FOLDER = Path(__file__).parent
_STYLE = f"<style>{(_FOLDER / 'research.css').read_text(encoding='utf-8')}</style>"


class ResearchPanel(Panel):
    """A panel whose ``pages`` also show as plain HTML, in a viewer that cannot run widgets."""

    def __init__(self, *children: ipywidgets.Widget, pages: Iterable[ipywidgets.HTML]) -> None:
        super().__init__(classed(ipywidgets.HTML(_STYLE), "eq-hidden"), *children)
        self._pages = list(pages)

    def plain(self) -> str:
        return _STYLE + "".join(page.value for page in self._pages)


class Ticks(ipywidgets.VBox):
    """A titled row of tick boxes."""

    def __init__(self, title: str, names: Iterable[str], ticked: Container[str]) -> None:
        self.boxes = {
            name: ipywidgets.Checkbox(name in ticked, description=name, indent=False) for name in names
        }
        super().__init__([note(title), classed(row(*self.boxes.values()), "eq-ticks")])

    @property
    def ticked(self) -> list[str]:
        return [name for name, box in self.boxes.items() if box.value]


class Rerun(ipywidgets.HBox):
    """Runs a panel's work, and offers "Run again" once that is cancelled or fails."""

    def __init__(self, status: Status, start: Callable[[object], object]) -> None:
        self.button = ipywidgets.Button(description="Run again", button_style="primary")
        self.button.on_click(start)
        self._status = status
        super().__init__([self.button])
        reveal(self, False)

    def run(self, work: Callable[[Progress], Any], done: Callable[[Any], object]) -> None:
        self._status.cancel()
        reveal(self, False)
        self._status.run(work, done, undone=lambda: reveal(self, True))


class Scroller(anywidget.AnyWidget):
    """Brings a part of its panel into view. It shows nothing, but must stand in the panel."""

    _esm = (_FOLDER / "scroll.js").read_text(encoding="utf-8")

    def __init__(self) -> None:
        super().__init__()
        self.add_class("eq-hidden")

    def show(self, css_class: str) -> None:
        self.send({"place": f".{css_class}"})


def watch(handler: Any, *controls: ipywidgets.Widget) -> None:
    """Call the handler whenever one of the controls changes its value."""
    for control in controls:
        control.observe(handler, "value")


def page(name: str, **values: object) -> str:
    """One of this folder's templates, filled in."""
    return fill(_FOLDER / f"{name}.html", **values)
