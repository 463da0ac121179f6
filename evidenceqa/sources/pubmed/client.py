"""PubMed as a source of records."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from evidenceqa.errors import EvidenceError
from evidenceqa.locations import cache_folder
from evidenceqa.progress import Progress
from evidenceqa.question import Question, read_question
from evidenceqa.records import Record
from evidenceqa.sources.files import read
from evidenceqa.sources.files.report import Note, Records
from evidenceqa.sources.files.values import pmid_in
from evidenceqa.sources.pubmed import updating
from evidenceqa.sources.pubmed.calls import Cache, Requests
from evidenceqa.sources.pubmed.query import Step, WideningSearch, build_steps, own_step
from evidenceqa.sources.pubmed.replies import Attempt, PubMedError, SearchResult

Years = tuple[int | None, int | None]

ADDRESS = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils/"
MOST_HITS = 9_999
MOST_QUERY_CHARACTERS = 20_000
# The candidates for each study to be read, and the bounds on their number.
_CANDIDATES_EACH, _FEWEST_CANDIDATES, _MOST_CANDIDATES = 6, 200, 1_000
_EVERY_YEAR = (1700, 3000)


class PubMed:
    """PubMed, through NCBI's E-utilities. Making one asks nothing of the network.

    Parameters
    ----------
    base_url, api_key, email : str, optional
        They default to EVIDENCEQA_PUBMED_URL (else NCBI's address), NCBI_API_KEY and NCBI_EMAIL.
    cache : str, path or bool, default True
        The folder for PubMed's replies. True is the user's cache folder, and False keeps none.
    timeout : float, default 15
        The seconds of silence that fail a request, up to 3,600.

    Raises
    ------
    EvidenceError
        If ``base_url`` is no web address, or ``timeout`` is out of range.
    """

    def __init__(
        self,
        *,
        base_url: str | None = None,
        api_key: str | None = None,
        email: str | None = None,
        cache: str | os.PathLike[str] | bool = True,
        timeout: float = 15,
    ) -> None:
        # Here, so that a question on local sources does not wait for requests to load.
        from evidenceqa.sources.pubmed.connection import Connection

        if not isinstance(timeout, int | float) or not 0 < timeout <= 3600:
            raise EvidenceError(f"The time-out must be from 0 to 3600 seconds, not {timeout!r}.")
        self._connection = Connection(
            _setting(base_url, "EVIDENCEQA_PUBMED_URL") or ADDRESS,
            _setting(api_key, "NCBI_API_KEY"),
            _setting(email, "NCBI_EMAIL"),
            timeout,
        )
        folder = cache_folder() / "pubmed" if cache is True else cache
        self._cache = Cache(Path(folder).expanduser() if folder else None)

    def __repr__(self) -> str:
        return f"PubMed({self._connection.host})"

    def queries(self, question: str | Question) -> list[str]:
        """Show the queries that ``search`` would try in turn. Nothing is sent.

        Parameters
        ----------
        question : str or Question

        Returns
        -------
        list of str
            Edit one, and pass it back as ``query``.

        Raises
        ------
        EvidenceError
            If the question is too long, or has no words to search for.
        """
        return [step.query for step in build_steps(read_question(question))]

    def search(
        self,
        question: str | Question = "",
        *,
        query: str | None = None,
        limit: int = 50,
        years: Years = (None, None),
        progress: Progress | None = None,
    ) -> SearchResult:
        """Fetch the best records for a question or a query.

        Parameters
        ----------
        question : str or Question, optional
        query : str, optional
            A query to send as it is, in place of those that are built from the question.
        limit : int, default 50
            The most records to fetch, up to 9,999.
        years : tuple of (int or None, int or None), optional
            The first and the last year.
        progress : callable, optional
            As for ``ask``.

        Returns
        -------
        SearchResult

        Raises
        ------
        PubMedError
            If PubMed does not answer.
        EvidenceError
            If there is neither a question nor a query, or an option is out of range.
        """
        _check_limit(limit)
        requests = self._requests(progress)
        widening = WideningSearch(requests, _steps(question, query), limit, _dates(years))
        return _result(requests, widening, widening.best())

    def candidates(
        self,
        question: str | Question = "",
        *,
        query: str | None = None,
        limit: int = 50,
        years: Years = (None, None),
        designs: Sequence[str] = (),
        progress: Progress | None = None,
        since: int | None = None,
    ) -> SearchResult:
        """Fetch a list wide enough to choose ``limit`` studies from, as PubMed's order ignores strength.

        Parameters
        ----------
        question, query, years, progress
            As for ``search``.
        limit : int, default 50
            The number of studies that will be read.
        designs : sequence of str, optional
            Search for these designs, named as in ``Study.design``.
        since : int, optional
            Skip the cache, and add the best matches from this year on.

        Returns
        -------
        SearchResult

        Raises
        ------
        PubMedError, EvidenceError
            As for ``search``.
        """
        _check_limit(limit)
        length = max(limit, _FEWEST_CANDIDATES, min(limit * _CANDIDATES_EACH, _MOST_CANDIDATES))
        requests = self._requests(progress, fresh=bool(since))
        widening = WideningSearch(requests, _steps(question, query, designs), length, _dates(years))
        pmids = widening.with_strongest()
        if since and (first := max(since, years[0] or 0)) <= (years[1] or first):
            recent = requests.search(widening.tried[-1][0].query, length, _dates((first, years[1])), (0, 1))
            pmids = list(dict.fromkeys([*pmids, *recent.pmids]))
        return _result(requests, widening, pmids)

    def fetch(self, pmids: Iterable[str | int] | str | int, *, progress: Progress | None = None) -> Records:
        """Fetch records by PMID.

        Parameters
        ----------
        pmids : str, int or iterable of these
            A string may hold several, parted by commas or spaces.
        progress : callable, optional
            As for ``ask``.

        Returns
        -------
        Records
            In the order given. The report lists those that PubMed does not have.

        Raises
        ------
        PubMedError
            If PubMed does not answer.
        EvidenceError
            If a value is not a PMID.
        """
        given = (
            str(pmids).replace(",", " ").split() if isinstance(pmids, str | int) else list(map(str, pmids))
        )
        if wrong := [value for value in given if not pmid_in(value)]:
            raise EvidenceError(f"{wrong[0][:40]!r} is not a PMID, which is a number such as 28731372.")
        wanted = list(dict.fromkeys(map(pmid_in, given)))
        requests = self._requests(progress)
        found = requests.fetch(wanted)
        notes = [
            Note("skipped", f"PMID {pmid}", "PubMed has no such record")
            for pmid in wanted
            if pmid not in found
        ]
        return updating.collect(
            [found[pmid] for pmid in wanted if pmid in found], "PubMed", notes, requests.date
        )

    def fill_abstracts(self, records: Iterable[Record], *, progress: Progress | None = None) -> Records:
        """Fetch the abstract of each record that has a PMID and no abstract.

        Parameters
        ----------
        records : iterable of Record
        progress : callable, optional
            As for ``ask``.

        Returns
        -------
        Records
            The same records, with those abstracts.

        Raises
        ------
        PubMedError
            If PubMed does not answer.
        """
        return updating.fill_abstracts(read(records, deduplicate=False), self._requests(progress))

    def refresh(self, records: Iterable[Record], *, progress: Progress | None = None) -> Records:
        """Fetch today's retractions, errata, concerns and publication types, past the cache.

        Parameters
        ----------
        records : iterable of Record
        progress : callable, optional
            As for ``ask``.

        Returns
        -------
        Records
            The same records, with that status.

        Raises
        ------
        PubMedError
            If PubMed does not answer.
        """
        return updating.refresh(read(records, deduplicate=False), self._requests(progress, fresh=True))

    def _requests(self, progress: Progress | None, fresh: bool = False) -> Requests:
        return Requests(self._connection, self._cache, progress, fresh)


def _setting(given: str | None, variable: str) -> str:
    return (os.environ.get(variable, "") if given is None else str(given)).strip()


def _dates(years: Years) -> dict[str, str]:
    """PubMed ignores either date without the other."""
    if not any(years):
        return {}
    first, last = (year or default for year, default in zip(years, _EVERY_YEAR, strict=True))
    if not (isinstance(first, int) and isinstance(last, int) and 1000 <= first <= last <= 9999):
        raise EvidenceError(f"The years must be a first and a last, such as (2010, 2020), not {years!r}.")
    return {"datetype": "pdat", "mindate": str(first), "maxdate": str(last)}


def _check_limit(limit: object) -> None:
    if isinstance(limit, bool) or not isinstance(limit, int) or not 1 <= limit <= MOST_HITS:
        raise EvidenceError(f"PubMed gives from 1 to {MOST_HITS:,} records for a search, not {limit!r}.")


def _steps(question: str | Question, query: str | None, designs: Sequence[str] = ()) -> list[Step]:
    own = (query or "").strip()
    if len(own) > MOST_QUERY_CHARACTERS:
        raise EvidenceError(f"The query is longer than the limit of {MOST_QUERY_CHARACTERS:,} characters.")
    if own:
        return [own_step(own, read_question(question) if question else None, designs)]
    return build_steps(read_question(question), designs)


def _result(requests: Requests, widening: WideningSearch, pmids: list[str]) -> SearchResult:
    records = requests.fetch(pmids)
    if pmids and not records:
        raise PubMedError("The search failed: PubMed found records and then sent none of them. Try again.")
    warnings = list(widening.warnings())
    if missing := [pmid for pmid in pmids if pmid not in records]:
        warnings.append(
            f"PubMed listed {len(missing):,} that it did not send: PMID {', '.join(missing[:10])}."
        )
    return SearchResult(
        (records[pmid] for pmid in pmids if pmid in records),
        attempts=tuple(Attempt(step.query, hits.found) for step, hits in widening.tried),
        translation=widening.tried[-1][1].translation,
        date=requests.date,
        warnings=tuple(dict.fromkeys(warnings)),
    )
