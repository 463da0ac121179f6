"""Choosing where an answer's records come from."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import ipywidgets

from evidenceqa.errors import EvidenceError
from evidenceqa.question import Question
from evidenceqa.sources.files import Pasted, Records, Upload, read
from evidenceqa.sources.pubmed import PubMed
from evidenceqa.sources.sample import load_sample
from evidenceqa.widgets.panel import classed, column, note, reveal, row
from evidenceqa.widgets.status import Progress
from evidenceqa.widgets.transfer import Uploader

Opener = Callable[[Progress], Any]


class SourcePicker(ipywidgets.HBox):
    """A choice of source, over the controls of the chosen one. Choosing asks nothing of the network."""

    def __init__(self, pubmed: Callable[[], PubMed], open_saved: Callable[[list[Upload]], object]) -> None:
        self._pubmed = pubmed
        self._built = ""
        self.uploads: list[Upload] = []
        examples = [("Example questions…", ""), *((text, text) for text in load_sample().questions)]
        self.examples = ipywidgets.Dropdown(options=examples, description="Examples")
        self.to_pubmed = ipywidgets.Button(description="Ask PubMed instead")
        self.query = ipywidgets.Textarea(description="PubMed query, which you can edit", rows=3)
        self.limit = ipywidgets.Dropdown(options=(20, 50, 100, 200), value=50, description="Records to read")
        self.uploader = Uploader("Upload files", self.add_uploads)
        self.path = ipywidgets.Text(description="or the path of a file or folder", placeholder="pubmed.nbib")
        self.pasted = ipywidgets.Textarea(description="or paste records, abstracts or PMIDs", rows=2)
        self.update = ipywidgets.Checkbox(
            description="Ask PubMed for missing abstracts and for retractions", indent=False
        )
        self.library = ipywidgets.Text(description="The path of a library", placeholder="trials.db")
        self._about_files = ipywidgets.Label()
        self._remove = classed(ipywidgets.Button(description="Remove uploads"), "eq-quiet", "eq-hidden")
        self._trays = {
            "Sample": classed(row(classed(self.examples, "eq-grow"), self.to_pubmed), "eq-examples"),
            "PubMed": row(classed(self.query, "eq-grow", "eq-query"), classed(self.limit, "eq-narrow")),
            "Files": column(
                row(self.uploader, classed(self.path, "eq-grow")),
                self.pasted,
                row(self.update, classed(self._about_files, "eq-grow", "eq-file-names"), self._remove),
            ),
            "Library": column(
                row(classed(self.library, "eq-grow")), note("The command “evidenceqa library add” makes one.")
            ),
            "Saved answer": row(
                Uploader("Open a saved answer", open_saved, multiple=False),
                note("A file that was exported as JSON opens as you left it."),
            ),
        }
        self.choice = ipywidgets.ToggleButtons(options=list(self._trays))
        super().__init__([self.choice, *self._trays.values()])
        classed(self, "eq-row", "eq-sources")
        self.choice.observe(self._show_tray, "value")
        self._remove.on_click(lambda _: self._set_uploads([]))
        self._show_tray()

    def add_uploads(self, uploads: list[Upload]) -> None:
        self._set_uploads([*(old for old in self.uploads if old not in uploads), *uploads])

    def follow(self, question: Question | None, *, keep_edit: bool) -> None:
        """Show the query that this reading of the question gives."""
        if not (keep_edit and self._own_query):
            wanted = self.choice.value == "PubMed"
            self.query.value = self._built = (
                self._pubmed().queries(question)[0] if question and wanted else ""
            )

    def chosen(self) -> tuple[Opener, dict[str, Any]]:
        """A function that opens the source as it is now set, and the further arguments for ``ask``."""
        if self.choice.value == "Sample":
            return lambda _: load_sample(), {}
        if self.choice.value == "PubMed":
            return lambda _: self._pubmed(), {"query": self._own_query or None, "limit": self.limit.value}
        if self.choice.value == "Library":
            from evidenceqa.reading.library import Library

            if not (path := _path(self.library)):
                raise EvidenceError("Give the path of a library, or choose another source.")
            return lambda _: Library(path, create=False), {}
        if self.choice.value == "Saved answer":
            raise EvidenceError("A saved answer is opened, not searched. Choose another source to ask.")
        pasted = Pasted(self.pasted.value) if self.pasted.value.strip() else None
        if not (files := [*self.uploads, *filter(None, [_path(self.path), pasted])]):
            raise EvidenceError("Upload a file, give its path, or paste some records.")
        return partial(self._read, files, self.update.value), {}

    @property
    def _own_query(self) -> str:
        return self.query.value.strip() if self.query.value.strip() != self._built else ""

    def _read(self, files: list[Any], update: bool, progress: Progress) -> Records:
        progress("Reading the files", 0, 1)
        records = read(*files)
        report = records.report
        if update:
            pubmed = self._pubmed()
            records = pubmed.refresh(pubmed.fill_abstracts(records, progress=progress), progress=progress)
            losses = report.of_kind("skipped") + report.of_kind("warning") + report.of_kind("merged")
            report = replace(records.report, files=report.files, notes=losses + records.report.notes)
        self._about_files.value = report.summary
        return Records(records, report)

    def _set_uploads(self, uploads: list[Upload]) -> None:
        self.uploads = uploads
        self._about_files.value = f"Uploaded {', '.join(file.name for file in uploads)}" if uploads else ""
        reveal(self._remove, uploads)

    def _show_tray(self, _: object = None) -> None:
        for name, tray in self._trays.items():
            reveal(tray, name == self.choice.value)


def _path(box: ipywidgets.Text) -> str:
    """Without the quotes that "Copy as path" puts round it."""
    return box.value.strip().strip("\"'")
