"""The files that a question is asked of: what will be read, and a way to remove each."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import ipywidgets

from evidenceqa.answer.naming import counted, shortened
from evidenceqa.display.answer import is_answer
from evidenceqa.errors import EvidenceError, reword
from evidenceqa.sources.files import Pasted, Records, Upload, read
from evidenceqa.widgets.answer_view import Listing
from evidenceqa.widgets.panel import Uploader, classed, plain_path, row
from evidenceqa.widgets.status import Status

# A larger upload is not read until it is asked, since that may take minutes.
_READ_AT_ONCE, _PASTED_SHOWN = 20e6, 8


class FileTray(ipywidgets.VBox):
    """Uploads, a path and pasted text, which are read together. A saved answer goes to ``open_saved``."""

    def __init__(self, status: Status, open_saved: Callable[[list[Upload]], object]) -> None:
        self._status, self._open_saved = status, open_saved
        self._counts: dict[Upload, str] = {}
        self.uploader = Uploader("Upload files", self.add)
        self.path = ipywidgets.Text(description="Add the path of a file or folder", placeholder="pubmed.nbib")
        self.pasted = ipywidgets.Textarea(description="Add by paste: records, abstracts or PMIDs", rows=2)
        self.update = ipywidgets.Checkbox(
            description="Ask PubMed for missing abstracts and for retractions", indent=False
        )
        self.listing = Listing("files.html", self._remove)
        self.summary = classed(ipywidgets.Label(), "eq-note")
        super().__init__(
            [
                row(self.uploader, classed(self.path, "eq-grow")),
                self.pasted,
                self.listing,
                self.update,
                self.summary,
            ]
        )
        classed(self, "eq-column")
        for box in (self.path, self.pasted):
            box.observe(self._draw, "value")

    @property
    def uploads(self) -> tuple[Upload, ...]:
        return tuple(self._counts)

    @uploads.setter
    def uploads(self, uploads: tuple[Upload, ...]) -> None:
        self._counts = {upload: self._counts.get(upload, "") for upload in uploads}
        self._draw()

    def add(self, uploads: list[Upload]) -> None:
        """A file that cannot be read is refused at once, so that it blocks no question."""
        refusals, answers = [], [upload for upload in uploads if is_answer(upload.data)]
        for upload in (upload for upload in uploads if upload not in answers):
            try:
                self._counts[upload] = _count(read(upload)) if len(upload.data) < _READ_AT_ONCE else ""
            except EvidenceError as error:
                refusals.append(f"{reword(str(error), 'page')} It was not added.")
        self._draw()
        self._status.say(" ".join(refusals), failure=True)
        if answers:
            self._open_saved(answers)

    def saved_answer(self) -> Upload | None:
        """The answer that the path or the pasted text holds, if one does."""
        if is_answer(pasted := self.pasted.value.strip().encode(errors="replace")):
            return Upload("pasted text", pasted)
        with suppress(OSError, ValueError, RuntimeError):
            file = Path(plain_path(self.path)).expanduser()
            if file.suffix.lower() == ".json" and file.is_file():
                with file.open("rb") as data:
                    return Upload(file.name, file.read_bytes()) if is_answer(data.read(200)) else None
        return None

    def _remove(self, _: str, key: str, __: str) -> None:
        if key.isdecimal():
            self.uploads = self.uploads[: int(key)] + self.uploads[int(key) + 1 :]
        else:
            getattr(self, key).value = ""

    def _draw(self, _: object = None) -> None:
        items = [
            (str(n), file.name, about, list[str]()) for n, (file, about) in enumerate(self._counts.items())
        ]
        if path := plain_path(self.path):
            items.append(("path", path, "", []))
        if self.pasted.value.strip():
            items.append(("pasted", "pasted text", *_split(self.pasted.value)))
        self.summary.value = ""
        self.listing.show(items=items)


def _count(records: Records) -> str:
    bare = records.report.without_abstract
    return counted(len(records), "record") + f", {bare:,} with no abstract" * bool(bare)


def _split(text: str) -> tuple[str, list[str]]:
    """How pasted text is divided: its count, and how each of its first records opens."""
    try:
        records = read(Pasted(text))
    except EvidenceError as error:
        return reword(str(error), "page"), []
    openings = [shortened(r.title or r.abstract, 90) or f"PMID {r.pmid}" for r in records[:_PASTED_SHOWN]]
    return _count(records), openings + ["…"] * (len(records) > _PASTED_SHOWN)
