"""The frame and the controls that all the notebooks share, with files from the browser and to it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets

from evidenceqa.display.look import CLASSES, style_sheet, styled
from evidenceqa.sources.files import Upload

STATIC = Path(__file__).with_name("static")


def static(name: str) -> str:
    """A script or style sheet as text. Given a path, anywidget would start a thread to watch it."""
    return (STATIC / name).read_text(encoding="utf-8")


class _Look(anywidget.AnyWidget):
    """Brings the styles and the scripts. It answers the page's pings, by which that knows it is heard."""

    tab = traitlets.Unicode().tag(sync=True)
    _esm = static("panel.js")
    _css = style_sheet() + static("controls.css") + static("workbench.css")


class Panel(ipywidgets.VBox):
    """A column of widgets in the product's look. HTML inside it needs no styles of its own."""

    def __init__(self, *children: ipywidgets.Widget, tab: str = "") -> None:
        look = classed(_Look(tab=tab), "eq-look")
        look.on_msg(lambda *_: look.send({}))
        super().__init__([look, *children])
        classed(self, *CLASSES, "eq-panel")

    def plain(self) -> str:
        """What the panel shows, as static HTML, for a viewer that cannot run widgets."""
        return ""

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        bundle = super()._repr_mimebundle_(**kwargs)
        return {**bundle, "text/html": styled(plain)} if (plain := self.plain()) else bundle

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


def classed(widget: Any, *names: str) -> Any:
    """The widget, with these CSS classes. "eq-grow" fills a row, and "eq-quiet" makes a button a link."""
    for name in names:
        widget.add_class(name)
    return widget


def row(*children: ipywidgets.Widget) -> ipywidgets.HBox:
    """Controls side by side, each under its description. They wrap on a narrow page."""
    return classed(ipywidgets.HBox(children), "eq-row")


def column(*children: ipywidgets.Widget) -> ipywidgets.VBox:
    return classed(ipywidgets.VBox(children), "eq-column")


def reveal(widget: ipywidgets.DOMWidget, shown: object) -> None:
    """Show a widget, or hide it so that it takes no room."""
    (widget.remove_class if shown else widget.add_class)("eq-hidden")


def opener(description: str, tray: ipywidgets.Widget) -> ipywidgets.ToggleButton:
    """A button that shows and hides a tray of controls."""
    classed(tray, "eq-tray", "eq-hidden")
    button = ipywidgets.ToggleButton(description=description)
    button.observe(lambda change: reveal(tray, change["new"]), "value")
    return classed(button, "eq-opener")


def note(text: str) -> ipywidgets.Label:
    """A line of help."""
    return classed(ipywidgets.Label(text), "eq-note")


def plain_path(box: ipywidgets.Text) -> str:
    """Without the quotes that "Copy as path" puts round it."""
    return box.value.strip().strip("\"'")


def on_enter(box: ipywidgets.Widget, handler: Callable[[], object]) -> None:
    """Call ``handler()`` when Enter is pressed in a text box, and not when it merely loses the focus."""
    box.on_msg(lambda _, message, __: message.get("event") == "submit" and handler())


class Uploader(anywidget.AnyWidget):
    """A button that hands the chosen files to ``receive``.

    Jupyter drops a message over about 10 MB in silence, so each file comes in pieces, and each is asked for.
    """

    _esm = static("upload.js")
    description = traitlets.Unicode().tag(sync=True)
    multiple = traitlets.Bool(True).tag(sync=True)
    piece_bytes = traitlets.Int(2**20).tag(sync=True)
    most_megabytes = traitlets.Int(500).tag(sync=True)

    def __init__(self, description: str, receive: Callable[[list[Upload]], object], **traits: Any) -> None:
        super().__init__(description=description, **traits)
        self._receive = receive
        self._files: list[tuple[str, bytearray]] = []
        self.on_msg(self._take)

    def _take(self, _: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        if message["kind"] == "start":
            self._files = []
        elif message["kind"] == "file":
            self._files.append((str(message["name"]), bytearray()))
        elif message["kind"] == "piece":
            self._files[-1][1].extend(buffers[0])
        else:
            files, self._files = self._files, []
            self._receive([Upload(name, bytes(data)) for name, data in files])
        self.send({"kind": "received"})


class Downloader(anywidget.AnyWidget):
    """Gives the browser a file to save. It shows nothing, but must stand in the panel."""

    _esm = static("download.js")

    def __init__(self) -> None:
        super().__init__()
        self.add_class("eq-hidden")

    def offer(self, name: str, content: bytes) -> None:
        self.send({"name": name}, [content])
