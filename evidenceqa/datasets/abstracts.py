"""The model-labelled abstracts with their texts, paired with the product's sentences; and unlabelled ones."""

import hashlib
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from evidenceqa.datasets.mirror import checksums, fetch_rows, read_label_lines
from evidenceqa.errors import EvidenceError
from evidenceqa.locations import DATA
from evidenceqa.records import Record
from evidenceqa.text.markup import normalise
from evidenceqa.text.sentences import split_sentences

Split = Literal["train", "test"]


@dataclass(frozen=True, slots=True)
class LabelledSentence:
    """A span of the raw text with its class and flags (data/labels/DEFINITIONS.md).

    ``effects`` holds (measure, estimate, low, high), and is None where they were not labelled.
    """

    text: str
    start: int
    end: int
    polarity: str
    flags: str
    effects: tuple[tuple[str, float, float, float], ...] | None


@dataclass(frozen=True, slots=True)
class LabelledAbstract:
    """An abstract as its source file holds it. One that is cited by two topics stands twice."""

    pmid: str
    split: Split
    part: str
    topic: str | None
    extracts: bool
    title: str
    text: str
    sentences: tuple[LabelledSentence, ...]

    @property
    def record(self) -> Record:
        return Record(abstract=self.text, title=self.title, pmid=self.pmid)


def fetch_abstracts(split: Split | None = None) -> list[LabelledAbstract]:
    """The labelled abstracts of a split, or of both."""
    return [_joined(line) for line in _label_lines() if split in (None, line["split"])]


def fetch_cohen(*reviews: str, keywords: bool = False) -> list[Record]:
    """The records of Cohen's drug-class reviews (all, or those named, as "Triptans"), held-out ones too.

    ``keywords`` adds their MeSH terms, which the other data lack.
    """
    names = [f"{review}.csv" for review in reviews] or [name for name in checksums() if "Cohen_2006" in name]
    rows = {row["pubmedID"]: row for name in names for row in fetch_rows(name) if row["abstract"]}
    return [
        Record(
            abstract=row["abstract"],
            title=row["title"],
            pmid=pmid,
            authors=_split(row["authors"]),
            keywords=_split(row.get("keywords", "")) if keywords else (),
        )
        for pmid, row in rows.items()
    ]


def fetch_unlabelled() -> list[Record]:
    """The abstracts of Cohen and CliniFact that have no labels and are not held out."""
    trials = [
        Record(abstract=row["article_abstract"], title=row["article_title"], pmid=row["PMID"])
        for name in checksums()
        if "CliniFact" in name
        for row in fetch_rows(name)
    ]
    taken = held_out_pmids() | {line["pmid"] for line in _label_lines()}
    records = {record.pmid: record for record in [*fetch_cohen(), *trials] if record.abstract}
    return [record for pmid, record in records.items() if pmid not in taken]


@cache
def held_out_pmids() -> frozenset[str]:
    """The PMIDs that nothing may train, tune, distil or label on."""
    excluded = (DATA / "labels" / "excluded-pmids.txt").read_text(encoding="utf-8").split()
    return frozenset(excluded) | {line["pmid"] for line in _label_lines() if line["split"] == "test"}


def sentence_digest(text: str) -> str:
    """How a label file names a sentence without quoting it."""
    return hashlib.sha1(text.encode()).hexdigest()[:8]


def pair_sentences(abstract: LabelledAbstract, record: Record) -> list[int | None]:
    """For each labelled sentence, the index of the record's sentence that overlaps it most.

    None stands for one that overlaps none, such as a copyright notice.
    """
    spans = split_sentences(record.abstract)

    def moved(offset: int) -> int:
        return offset if record.abstract == abstract.text else len(normalise(abstract.text[:offset]))

    pairs: list[int | None] = []
    for sentence in abstract.sentences:
        start, end = moved(sentence.start), moved(sentence.end)
        overlaps = [min(end, span.end) - max(start, span.start) for span in spans]
        most = max(overlaps, default=0)
        pairs.append(overlaps.index(most) if most > 1 else None)
    return pairs


@cache
def _label_lines() -> list[dict[str, Any]]:
    return read_label_lines("abstracts")


def _split(names: str) -> tuple[str, ...]:
    return tuple(filter(None, names.split("; ")))


def _joined(line: dict[str, Any]) -> LabelledAbstract:
    row = fetch_rows(line["file"])[line["row"]]
    if line["part"] == "inquiries":
        text = row["input_text"].partition("\n")[2].strip()
    else:
        text = row.get("abstract") or row["article_abstract"]
    if not hashlib.sha1(text.encode()).hexdigest().startswith(line["sha1"]):
        raise EvidenceError(f"The text of PMID {line['pmid']} is not the one that was labelled.")
    effects = {int(index): tuple(map(tuple, found)) for index, found in line.get("effects", {}).items()}
    return LabelledAbstract(
        pmid=line["pmid"],
        split=line["split"],
        part=line["part"],
        topic=line.get("topic"),
        extracts=line["part"] == "inquiries" and line.get("extracts", True),
        title=row.get("title") or row.get("article_title", ""),
        text=text,
        sentences=tuple(
            LabelledSentence(text[start:end], start, end, polarity, flags, effects.get(index))
            for index, (start, end, polarity, flags) in enumerate(line["sentences"])
        ),
    )
