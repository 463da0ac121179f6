"""Choosing where an answer's records come from."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import ipywidgets
from rapidfuzz.distance import Levenshtein

from evidenceqa.errors import EvidenceError
from evidenceqa.library.database import is_library
from evidenceqa.progress import Progress
from evidenceqa.question import Question
from evidenceqa.sources.files import Pasted, Records, Upload, read
from evidenceqa.sources.pubmed import PubMed
from evidenceqa.sources.sample import load_sample
from evidenceqa.widgets.files import FileTray
from evidenceqa.widgets.panel import Uploader, classed, column, note, plain_path, reveal, row
from evidenceqa.widgets.status import Status

SAVED = "Saved answer"
_KEYSTROKES = 3


@dataclass(frozen=True, kw_only=True)
class Chosen:
    """A source as the controls were set for it. ``query`` is empty unless the user wrote it."""

    kind: str = SAVED
    query: str = ""
    limit: int = 50
    library: str = ""
    path: str = ""
    pasted: str = ""
    uploads: tuple[Upload, ...] = ()
    update: bool = False

    def check(self) -> None:
        if self.kind == "Library" and not self.library:
            raise EvidenceError("Give the path of a library, or choose another source.")
        if self.kind == "Files" and not (self.uploads or self.path or self.pasted.strip()):
            raise EvidenceError("Upload a file, give its path, or paste some records.")

    def open(self, pubmed: Callable[[], PubMed], progress: Progress, tell: Callable[[str], object]) -> Any:
        """The source, for ``ask``. ``tell`` gets the count of what was read from files."""
        if self.kind == "Library":
            from evidenceqa.library import Library

            return Library(self.library, create=False)
        if self.kind != "Files":
            return load_sample() if self.kind == "Sample" else pubmed()
        progress("Reading the files", 0, 1)
        libraries = [self.path] if self.path and is_library(self.path) else []
        files: list[Any] = [*self.uploads, *[self.path] * bool(self.path and not libraries)]
        if not (files := files + [Pasted(self.pasted)] * bool(self.pasted.strip())):
            return libraries
        records = read(*files)
        report = records.report
        if self.update:
            records = pubmed().refresh(pubmed().fill_abstracts(records, progress=progress), progress=progress)
            losses = report.of_kind("skipped") + report.of_kind("warning") + report.of_kind("merged")
            report = replace(records.report, files=report.files, notes=losses + records.report.notes)
        tell(report.summary)
        return [Records(records, report), *libraries]


class SourcePicker(ipywidgets.HBox):
    """A choice of source, over the controls of the chosen one. Choosing asks nothing of the network."""

    def __init__(
        self, pubmed: Callable[[], PubMed], status: Status, open_saved: Callable[[list[Upload]], object]
    ) -> None:
        self._pubmed = pubmed
        self._question: Question | None = None
        self._built = ""
        self._edit: tuple[Question | None, str] = None, ""
        examples = [("Example questions…", ""), *((text, text) for text in load_sample().questions)]
        self.examples = ipywidgets.Dropdown(options=examples, description="Examples")
        self.to_pubmed = ipywidgets.Button(description="Ask PubMed instead")
        self.query = ipywidgets.Textarea(description="PubMed query, which you can edit", rows=3)
        self.other_query = classed(ipywidgets.Button(), "eq-quiet", "eq-hidden")
        self.limit = ipywidgets.Dropdown(options=(20, 50, 100, 200), value=50, description="Records to read")
        self.files = FileTray(status, open_saved)
        self.library = ipywidgets.Text(description="The path of a library", placeholder="trials.db")
        searching = row(classed(self.query, "eq-grow", "eq-query"), classed(self.limit, "eq-narrow"))
        self._trays = {
            "Sample": classed(row(classed(self.examples, "eq-grow"), self.to_pubmed), "eq-examples"),
            "PubMed": column(searching, row(self.other_query)),
            "Files": self.files,
            "Library": column(
                row(classed(self.library, "eq-grow")), note("A library is a file of records with an index.")
            ),
            SAVED: row(
                Uploader("Open a saved answer", open_saved, multiple=False),
                note(
                    "An answer that was exported as JSON opens as you left it. Ask then searches its records."
                ),
            ),
        }
        self.choice = ipywidgets.ToggleButtons(options=list(self._trays))
        super().__init__([self.choice, *self._trays.values()])
        classed(self, "eq-row", "eq-sources")
        self.choice.observe(self._show_tray, "value")
        self.query.observe(self._note_edit, "value")
        self.other_query.on_click(self._swap_query)
        self._show_tray()

    @property
    def chosen(self) -> Chosen:
        kind, files = self.choice.value, self.files
        own: dict[str, dict[str, Any]] = {
            "PubMed": {"query": self._own_query, "limit": self.limit.value},
            "Library": {"library": plain_path(self.library)},
            "Files": {
                "path": plain_path(files.path),
                "pasted": files.pasted.value,
                "uploads": files.uploads,
                "update": files.update.value,
            },
        }
        return Chosen(kind=kind, **own.get(kind, {}))

    def show(self, chosen: Chosen, question: Question | None) -> None:
        """Set the controls of one source. Those of the others stay as they are."""
        if chosen.kind == "PubMed":
            self._edit, self.limit.value = (question, chosen.query), chosen.limit
        elif chosen.kind == "Library":
            self.library.value = chosen.library
        elif chosen.kind == "Files":
            self.files.path.value, self.files.pasted.value = chosen.path, chosen.pasted
            self.files.uploads, self.files.update.value = chosen.uploads, chosen.update
        self.choice.value = chosen.kind
        self.follow(question)

    def follow(self, question: Question | None) -> None:
        """Show this question's query. The user's own stays while the question is much the same."""
        self._question, (edited_for, own) = question, self._edit
        if question and self.choice.value == "PubMed":
            try:
                self._built = self._pubmed().queries(question)[0]
            except EvidenceError:
                self._built = ""
            self.query.value = own if own and _are_alike(edited_for, question) else self._built
            self._edit = edited_for, own
            self._offer_other_query()

    @property
    def _own_query(self) -> str:
        return self.query.value.strip() if self.query.value.strip() != self._built else ""

    def _note_edit(self, _: object) -> None:
        self._edit = self._question, self._own_query
        self._offer_other_query()

    def _offer_other_query(self) -> None:
        own = self._own_query
        self.other_query.description = "Rebuild it from the question" if own else "Use my edited query"
        reveal(self.other_query, own or self._edit[1])

    def _swap_query(self, _: object) -> None:
        self.query.value = self._built if self._own_query else self._edit[1]

    def _show_tray(self, _: object = None) -> None:
        for name, tray in self._trays.items():
            reveal(tray, name == self.choice.value)
        self.follow(self._question)


def _are_alike(one: Question | None, other: Question) -> bool:
    """Whether a query for one will do for the other: it is a keystroke away, or has the same subject."""
    if one is None or Levenshtein.distance(one.text, other.text) <= _KEYSTROKES:
        return True
    return any(one.parts[:3]) and one.parts[:3] == other.parts[:3]
