"""The requests that one call to PubMed makes, through the cache, with progress."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from evidenceqa.records import Record
from evidenceqa.sources.pubmed.cache import Cache, now
from evidenceqa.sources.pubmed.replies import BadReply, Hits, read_hits, read_records

if TYPE_CHECKING:
    from evidenceqa.sources.pubmed.connection import Connection

Progress = Callable[[str, int, int], None]
Reply = TypeVar("Reply")

_BATCH = 200


class Errand:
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
