"""The answers that the workbench keeps for its user, in her data folder, where she alone can read them.

Each question has a folder with answer.json, a saved answer like any other, and about.json. Every write is
whole, and none replaces what another tab wrote meanwhile.
"""

import hashlib
import json
import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from evidenceqa.display import origins
from evidenceqa.display.answer import Answer, load_answer
from evidenceqa.display.formats import export
from evidenceqa.errors import EvidenceError
from evidenceqa.locations import data_folder
from evidenceqa.sources.files import Upload
from evidenceqa.writing import write_private

_ANSWER, _ABOUT = "answer.json", "about.json"
_TAB_SECONDS = 14 * 24 * 3600


@dataclass(frozen=True, kw_only=True)
class Kept:
    """What the list shows of a kept question. ``source`` is how the workbench's controls were set for it.

    ``unseen`` says that an update found something, and that the user has not looked yet.
    """

    id: str = field(default_factory=lambda: secrets.token_hex(8))
    name: str = ""
    question: str = ""
    searched: str = ""
    edited: bool = False
    unseen: bool = False
    source: dict[str, Any] = field(default_factory=dict)


class KeptAnswers:
    """The kept questions, their uploads, and what each tab has open."""

    def __init__(self) -> None:
        self.folder = data_folder() / "questions"
        self._versions: dict[str, object] = {}
        self._digests: dict[Upload, str] = {}

    @property
    def on(self) -> bool:
        return not os.path.lexists(self.folder / "off")

    @on.setter
    def on(self, wanted: bool) -> None:
        if wanted:
            (self.folder / "off").unlink(missing_ok=True)
        else:
            write_private(self.folder / "off", "")
            shutil.rmtree(self.folder / "tabs", ignore_errors=True)
            self._sweep()

    def __iter__(self) -> Iterator[Kept]:
        """The last changed first."""
        versions = {
            file.parent.name: self._version(file.parent.name) for file in self.folder.glob(f"*/{_ANSWER}")
        }
        return map(self.about, sorted(versions, key=lambda name: versions[name] or (), reverse=True))

    def about(self, name: str) -> Kept:
        """A question whose description is lost is still listed, so that its answer can be opened."""
        with suppress(OSError, ValueError, TypeError):
            return Kept(**json.loads((self._place(name) / _ABOUT).read_bytes()) | {"id": name})
        return Kept(id=name, name="A question with no name")

    def open(self, name: str) -> Answer:
        if not (version := self._version(name)):
            raise EvidenceError("That question is no longer kept. It may have been deleted in another tab.")
        self._versions[name] = version
        return load_answer(self._place(name) / _ANSWER)

    def keep(self, kept: Kept, answer: Answer) -> Kept:
        """Write an answer. If its file has changed since it was opened here, the result is a new question."""
        if self._version(kept.id) not in (self._versions.get(kept.id), None):
            kept = replace(kept, id=Kept().id, name=f"{self.about(kept.id).name} (copy)")
        elif self._version(kept.id):
            kept = replace(kept, name=self.about(kept.id).name)
        kept = replace(
            kept,
            name=kept.name or answer.question.text,
            question=answer.question.text,
            searched=f"{answer.search.source}, {answer.search.date}",
            edited=bool(answer.dropped) or any(card.edited for card in answer.studies),
        )
        self.describe(kept)
        origins.remember(answer.search.paths)
        write_private(self._place(kept.id) / _ANSWER, export(answer, _ANSWER))
        self._versions[kept.id] = self._version(kept.id)
        return kept

    def replaceable(self, question: str, source: dict[str, Any]) -> Kept:
        """A place for a new answer: that of the same question of the same source, if it holds no edits."""
        for kept in self:
            if (kept.question, kept.source, kept.edited or kept.unseen) == (question, source, False):
                self._versions[kept.id] = self._version(kept.id)
                return kept
        return Kept(source=source)

    def describe(self, kept: Kept) -> None:
        write_private(self._place(kept.id) / _ABOUT, json.dumps(asdict(kept)))

    def delete(self, name: str) -> None:
        """With the uploads that nothing else needs."""
        shutil.rmtree(self._place(name), ignore_errors=True)
        if self._place(name).exists():
            raise EvidenceError(f"Cannot delete {self._place(name)}. Check the folder's permissions.")
        for file in self.folder.glob("tabs/*.json"):
            if self.tab(file.stem).get("open") == name:
                file.unlink(missing_ok=True)
        self._sweep()

    def tab(self, name: str) -> dict[str, Any]:
        """What a tab had open: the question's id, and its source."""
        with suppress(OSError, ValueError, EvidenceError):
            return dict(json.loads((self.folder / "tabs" / f"{self._place(name).name}.json").read_bytes()))
        return {}

    def keep_tab(self, name: str, state: dict[str, Any]) -> None:
        write_private(self.folder / "tabs" / f"{self._place(name).name}.json", json.dumps(state))
        self._sweep()

    def store(self, upload: Upload) -> list[str]:
        """The name and the digest by which ``fetch`` gives an upload back."""
        digest = self._digests.get(upload) or hashlib.sha256(upload.data).hexdigest()[:32]
        if not (file := self.folder / "uploads" / digest).exists():
            write_private(file, bytes(upload.data))
        self._digests = {**dict(list(self._digests.items())[-20:]), upload: digest}
        return [upload.name, digest]

    def fetch(self, stored: list[list[str]]) -> tuple[Upload, ...]:
        files = ((name, self.folder / "uploads" / self._place(digest).name) for name, digest in stored)
        return tuple(Upload(name, file.read_bytes()) for name, file in files if file.is_file())

    def _sweep(self) -> None:
        """Forget tabs that were closed long ago, and the uploads that nothing names."""
        with suppress(OSError):
            for file in self.folder.glob("tabs/*.json"):
                if file.stat().st_mtime < time.time() - _TAB_SECONDS:
                    file.unlink()
            if uploads := list(self.folder.glob("uploads/[!.]*")):
                named = "".join(
                    file.read_text("utf-8")
                    for place in ("tabs/*.json", f"*/{_ABOUT}")
                    for file in self.folder.glob(place)
                )
                for file in (file for file in uploads if file.name not in named):
                    file.unlink()

    def _version(self, name: str) -> tuple[int, int] | None:
        with suppress(OSError):
            facts = (self._place(name) / _ANSWER).stat()
            return facts.st_mtime_ns, facts.st_ino
        return None

    def _place(self, name: str) -> Path:
        # Names come from the page and its address.
        if not (name.isascii() and name.isalnum()):
            raise EvidenceError("That is not the name of a kept question.")
        return self.folder / name
