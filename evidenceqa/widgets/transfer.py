"""Files from the browser, and to it."""

from collections.abc import Callable
from typing import Any

import anywidget
import traitlets

from evidenceqa.sources.files import Upload
from evidenceqa.widgets.panel import static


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
