"""The requests that one call to PubMed makes, through a cache of its recent replies."""

import hashlib
import json
import logging
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from evidenceqa.errors import EvidenceError
from evidenceqa.progress import Progress
from evidenceqa.records import Record
from evidenceqa.sources.pubmed.replies import BadReply, Hits, read_hits, read_records
from evidenceqa.writing import write_whole

if TYPE_CHECKING:
    from evidenceqa.sources.pubmed.connection import Connection

Reply = TypeVar("Reply")

_BATCH = 200
_FORMAT = 1
_PREFIX = "reply-"
# Any paper may be retracted tomorrow, so nothing is kept for long.
LIFETIME = timedelta(hours=24)
_log = logging.getLogger(__name__)


class Cache:
    """A folder of replies, or None to keep nothing. A cache that cannot be used costs only time."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder

    def get(self, request: object) -> tuple[str, datetime] | None:
        if self._folder:
            with suppress(OSError, ValueError, LookupError, TypeError):
                entry = json.loads((self._folder / _name(request)).read_bytes())
                date = datetime.fromisoformat(entry["date"])
                if entry["format"] == _FORMAT and timedelta(0) <= now() - date < LIFETIME:
                    return str(entry["reply"]), date
        return None

    def put(self, request: object, reply: str) -> None:
        if not self._folder:
            return
        date = now()
        try:
            # What a clinician asks may be about a patient.
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            entry = {"format": _FORMAT, "date": date.isoformat(), "reply": reply}
            write_whole(self._folder / _name(request), json.dumps(entry))
            for old in self._folder.glob(f"{_PREFIX}{'[0-9a-f]' * 32}.json"):
                if old.stat().st_mtime < (date - LIFETIME).timestamp():
                    old.unlink(missing_ok=True)
        except (OSError, EvidenceError) as error:
            _log.info("PubMed's reply was not cached: %s", error)


class Requests:
    """The requests of one call. ``date`` is that of the oldest reply among them."""

    def __init__(
        self, connection: "Connection", cache: Cache, progress: Progress | None, fresh: bool = False
    ) -> None:
        self._connection, self._cache = connection, cache
        self._progress = progress or (lambda stage, done, total: None)
        self._fresh = fresh
        self.date = now().date()

    def fetch(self, pmids: list[str]) -> dict[str, Record]:
        found: dict[str, Record] = {}
        for start in range(0, len(pmids), _BATCH):
            batch = pmids[start : start + _BATCH]
            records = self._ask(
                "efetch",
                {"id": ",".join(batch), "retmode": "xml"},
                read_records,
                ("Fetching records", start, len(pmids)),
                is_whole=lambda records, batch=batch: {record.pmid for record in records}.issuperset(batch),
            )
            found.update((record.pmid, record) for record in records if record.pmid in batch)
        if pmids:
            self._progress("Fetching records", len(pmids), len(pmids))
        return found

    def search(self, query: str, limit: int, dates: dict[str, str], place: tuple[int, int]) -> Hits:
        values = {"term": query, "retmax": str(limit), "sort": "relevance", **dates}
        return self._ask("esearch", values, read_hits, ("Searching PubMed", *place))

    def _ask(
        self,
        utility: str,
        values: dict[str, str],
        read: Callable[[str], Reply],
        stage: tuple[str, int, int],
        is_whole: Callable[..., bool] = lambda reply: True,
    ) -> Reply:
        self._progress(*stage)
        request = [self._connection.base_url, utility, values]
        if not self._fresh and (kept := self._cache.get(request)):
            with suppress(BadReply):
                reply = read(kept[0])
                self.date = min(self.date, kept[1].date())
                return reply
        body, reply = self._connection.ask(
            utility, values, lambda body: (body, read(body)), lambda: self._progress(*stage)
        )
        if is_whole(reply):
            self._cache.put(request, body)
        return reply


def now() -> datetime:
    return datetime.now().astimezone()


def _name(request: object) -> str:
    return f"{_PREFIX}{hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()[:32]}.json"
