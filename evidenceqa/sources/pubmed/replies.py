"""What a search found, and reading the E-utilities' replies, in which a failure may come with HTTP 200."""

import datetime
import io
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from lxml import etree

from evidenceqa.errors import EvidenceError
from evidenceqa.records import Record
from evidenceqa.sources.files.entries import Flaw, Unreadable
from evidenceqa.sources.files.report import FileRead, Records, Report
from evidenceqa.sources.files.retractions import mark_retracted
from evidenceqa.sources.files.values import pmid_in
from evidenceqa.sources.files.xml_formats import read_pubmed_xml, safe_parser

_ERROR = re.compile(r'<ERROR>([^<]{0,2000})|"error"\s{0,9}:\s{0,9}"((?:[^"\\]|\\.){0,2000})', re.I)
NOT_FOUND = ("PhraseNotFound", "QuotedPhraseNotFound")
_WARNINGS = {
    "FieldNotFound": "PubMed has no field named {}, and ignored it.",
    "PhraseNotFound": "PubMed did not find {}, and searched without it.",
    "QuotedPhraseNotFound": "PubMed did not find the phrase {}.",
    "PhraseIgnored": "PubMed ignored {}.",
}
CREDIT = "Courtesy of the U.S. National Library of Medicine"
DISCLAIMER_URL = "https://www.ncbi.nlm.nih.gov/About/disclaimer.html"


class PubMedError(EvidenceError):
    """PubMed could not be asked, or did not answer. It never means that there is no evidence."""


class Attempt(NamedTuple):
    """A query that was sent, and how many records PubMed has for it."""

    query: str
    found: int


class SearchResult(Records):
    """The ``Records`` that a search fetched, best first.

    Attributes
    ----------
    records : tuple of Record
    query, translation : str
        The widest query that was needed, and how PubMed understood it.
    found : int
        How many records it matches.
    attempts : tuple of (str, int)
        Each ``query`` that was sent, and how many it ``found``.
    date : datetime.date
        When PubMed answered.
    warnings : tuple of str
    """

    def __init__(
        self,
        records: Iterable[Record],
        *,
        attempts: tuple[Attempt, ...],
        translation: str,
        date: datetime.date,
        warnings: tuple[str, ...],
    ) -> None:
        self.records = tuple(mark_retracted(records))
        super().__init__(
            self.records, Report((FileRead("PubMed", "search", len(self.records)),), checked=date)
        )
        self.attempts = attempts
        self.query = attempts[-1].query
        self.found = max(attempts[-1].found, len(self.records))
        self.translation = translation
        self.date = date
        self.warnings = warnings

    @property
    def summary(self) -> str:
        """The counts and the date, in one line."""
        return f"{len(self):,} of {self.found:,} read from PubMed on {self.date}."

    def __repr__(self) -> str:
        lines = [f"Query: {self.query}", f"As PubMed read it: {self.translation}", *self.warnings]
        return "\n  ".join([self.summary, *lines, f"{CREDIT}. Disclaimer: {DISCLAIMER_URL}"])


class BadReply(Exception):
    """A reply that is no answer, with the reason. Asking again may help."""


@dataclass(frozen=True, slots=True)
class Hits:
    """A reply from esearch. Each warning is its kind, such as "PhraseNotFound", and its subject."""

    found: int
    pmids: list[str]
    translation: str
    warnings: list[tuple[str, str]]

    @property
    def not_found(self) -> tuple[list[str], list[str]]:
        """The words, and the phrases in quotation marks, that PubMed searched without."""
        missed = [(kind, subject) for kind, subject in self.warnings if kind in NOT_FOUND]
        words = [subject for kind, subject in missed if kind == NOT_FOUND[0] and not subject.startswith('"')]
        return words, [subject for _, subject in missed if subject not in words]


def describe(kind: str, subject: str) -> str:
    return _WARNINGS.get(kind, "PubMed says: {}").format(subject)


def error_in(body: str) -> str:
    """The words of the error that a reply holds, in XML or JSON, if it holds one."""
    match = _ERROR.search(body)
    return " ".join((match[1] or match[2] or "an error with no words").split()) if match else ""


def read_hits(body: str) -> Hits:
    try:
        root = etree.fromstring(body.strip().encode(), safe_parser())
    except etree.XMLSyntaxError as error:
        raise _refusal(body) from error
    count = root.findtext("Count", "").strip()
    if (
        root.tag != "eSearchResult"
        or root.find("ERROR") is not None
        or not re.fullmatch(r"[0-9]{1,12}", count)
    ):
        raise _refusal(body)
    pmids = [pmid for element in root.iterfind("IdList/Id") if (pmid := pmid_in(element.text or ""))]
    if int(count) and not pmids:
        raise BadReply(f"it counted {int(count):,} records and listed none")
    notes = [*root.iterfind("ErrorList/*"), *root.iterfind("WarningList/*")]
    warnings = [(str(note.tag), note.text) for note in notes if note.text and note.text != "No items found."]
    return Hits(int(count), pmids, root.findtext("QueryTranslation", ""), warnings)


def read_records(body: str) -> list[Record]:
    if not re.search(r"</PubmedArticleSet>|<PubmedArticleSet ?/>", body[-200:]) or "<ERROR>" in body:
        raise _refusal(body)
    try:
        items = [item for _, item in read_pubmed_xml(io.StringIO(body))]
    except Unreadable as error:
        raise BadReply("its reply is not PubMed's XML") from error
    records = [item for item in items if isinstance(item, Record)]
    if not records and any(isinstance(item, Flaw) for item in items):
        raise BadReply("the records in its reply are damaged")
    return records


def _refusal(body: str) -> BadReply:
    if error := error_in(body):
        return BadReply(f"it answered “{error}”")
    if re.search("<(?:!doctype )?html", body[:2000], re.I):
        return BadReply("a web page came in place of its reply, as when a network asks you to sign in")
    return BadReply("its reply is cut short or damaged")
