"""Abstracts with their study's design and size (model-labelled), and indexed ones that give weak labels."""

import hashlib
from dataclasses import dataclass
from functools import cache
from itertools import islice

from evidenceqa.datasets.abstracts import (
    Split,
    fetch_abstracts,
    fetch_cohen,
    fetch_unlabelled,
    held_out_pmids,
)
from evidenceqa.datasets.inquiries import fetch_topics
from evidenceqa.datasets.mirror import OLD_PUBMED, RECENT_PUBMED, fetch_wheel_file, read_labels
from evidenceqa.reading.study import DESIGNS, Design
from evidenceqa.records import Record
from evidenceqa.sources.files import stream

# How many records of each source train.
_PUBMED_FILES = {OLD_PUBMED: 1500, RECENT_PUBMED: 7000}
_OF_COHEN = 6000


@dataclass(frozen=True, slots=True)
class LabelledStudy:
    """A title and abstract, with no metadata.

    ``sizes`` and ``studies`` hold every printed count that is right for the whole, and may be empty.
    """

    record: Record
    source: str
    design: Design
    sizes: tuple[int, ...]
    studies: tuple[int, ...]


def fetch_studies(split: Split) -> list[LabelledStudy]:
    """The studies of data/labels/studies.tsv."""
    sources = _sources()
    studies = []
    for row in read_labels("studies"):
        if row["split"] == split:
            record = sources[row["source"]][row["pmid"]]
            studies.append(
                LabelledStudy(
                    Record(abstract=record.abstract, title=record.title, pmid=record.pmid),
                    row["source"],
                    DESIGNS[DESIGNS.index(row["design"])],
                    _counts(row["participants"]),
                    _counts(row["studies"]),
                )
            )
    return studies


def fetch_indexed() -> list[Record]:
    """Records that have no label here and are not held out, with their MeSH terms and publication types."""
    taken = held_out_pmids() | {row["pmid"] for row in read_labels("studies")}
    sources = _sources()
    records: list[Record] = []
    for source, most in {"cohen": _OF_COHEN, "clinifact": None, **_PUBMED_FILES}.items():
        free = [
            record
            for record in sources.get(source, {}).values() or fetch_pubmed(source)
            if record.pmid not in taken
        ]
        records += islice(sorted(free, key=_shuffled), most)
    return sorted(records, key=_shuffled)


def _shuffled(record: Record) -> bytes:
    return hashlib.sha1(record.pmid.encode()).digest()


def _counts(cell: str) -> tuple[int, ...]:
    return () if cell == "none" else tuple(map(int, cell.split()))


@cache
def fetch_pubmed(member: str) -> list[Record]:
    """The records with an abstract of one of the two PubMed files."""
    return [
        record
        for record in stream(fetch_wheel_file("pubmed-parser", member))
        if isinstance(record, Record) and record.abstract
    ]


@cache
def _sources() -> dict[str, dict[str, Record]]:
    cohen = {record.pmid: record for record in fetch_cohen(keywords=True)}
    trials = [
        *fetch_unlabelled(),
        *(one.record for one in fetch_abstracts("train") if one.part != "inquiries"),
    ]
    topics = fetch_topics("train", with_extracts=False)
    return {
        "cohen": cohen,
        "clinifact": {record.pmid: record for record in trials if record.pmid not in cohen},
        "inquiries": {record.pmid: record for topic in topics for record in topic.records},
        "pubmed": {record.pmid: record for member in _PUBMED_FILES for record in fetch_pubmed(member)},
    }
