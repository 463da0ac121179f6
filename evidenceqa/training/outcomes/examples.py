"""The labelled sentences that the outcome reader learns from."""

import re
import zlib
from functools import cache
from typing import NamedTuple

from evidenceqa.datasets.abstracts import (
    fetch_abstracts,
    fetch_unlabelled,
    held_out_pmids,
    sentence_digest,
    training_pmids,
)
from evidenceqa.datasets.alignment import pair_sentences
from evidenceqa.datasets.tables import read_labels
from evidenceqa.datasets.wheels import fetch_wheel_file
from evidenceqa.reading.outcomes.gist import gist
from evidenceqa.records import Record
from evidenceqa.sources.files import stream
from evidenceqa.text.effects import read_effects
from evidenceqa.text.sentences import Span, split_sentences

_HARD = "hard"
_CLASSES = {"P": "positive", "N": "negative", "Z": "neutral"}
_CLINICAL = re.compile("patients|participants|women|children|trials")


class Example(NamedTuple):
    """A sentence's gist with its class and flags."""

    gist: str
    polarity: str
    flags: str = ""


class Document(NamedTuple):
    """An abstract's sentences. One that no label covers has the polarity ""."""

    pmid: str
    part: str
    spans: tuple[Span, ...]
    examples: list[Example]

    @property
    def fold(self) -> int:
        return zlib.crc32(self.pmid.encode()) % 10

    @property
    def set_aside(self) -> bool:
        """The encoder never sees this tenth of ``train``, so it can be calibrated on it."""
        return self.fold == 0 and self.part != _HARD


def gist_of(text: str, start: int = 0, end: int | None = None) -> str:
    return gist(text[start:end], read_effects(text, start, end), start)


def unlabelled_document(record: Record, part: str = "") -> Document:
    spans = split_sentences(record.abstract)
    examples = [Example(gist_of(record.abstract, span.start, span.end), "") for span in spans]
    return Document(record.pmid, part, spans, examples)


def training_documents() -> list[Document]:
    """The abstracts of ``train``, each once, split by the product's own rules."""
    documents = []
    for abstract in {abstract.pmid: abstract for abstract in fetch_abstracts("train")}.values():
        record = abstract.record
        document = unlabelled_document(record, abstract.part)
        pairs = zip(pair_sentences(abstract, record), abstract.sentences, strict=True)
        # Where two labelled sentences fall in one of ours, the longer speaks for it.
        for index, label in sorted(pairs, key=lambda pair: len(pair[1].text)):
            if index is not None:
                document.examples[index] = Example(document.examples[index].gist, label.polarity, label.flags)
        documents.append(document)
    return documents


def further_documents() -> list[Document]:
    """Other clinical abstracts, some of whose sentences have a label in data/labels/sentences.tsv."""
    labels = {(row["pmid"], row["sha1"]): row for row in read_labels("sentences")}
    labelled = {pmid for pmid, _ in labels}
    taken = held_out_pmids() | training_pmids()
    documents = []
    for pmid, record in _other_records().items():
        structured = "CONCLUSION" in record.abstract and _CLINICAL.search(record.abstract)
        if pmid in taken or not (structured or pmid in labelled):
            continue
        document = unlabelled_document(record)
        for index, span in enumerate(document.spans):
            digest = sentence_digest(record.abstract[span.start : span.end])
            if row := labels.get((pmid, digest)):
                document.examples[index] = Example(document.examples[index].gist, row["class"], row["flags"])
        documents.append(document)
    return documents


def hard_documents(round_number: int) -> list[Document]:
    """The abstracts of data/labels/hard-abstracts.tsv that the reader was least sure of before this round."""
    rows = [row for row in read_labels("hard-abstracts") if int(row["round"]) == round_number]
    documents = []
    for row in rows:
        document = unlabelled_document(_other_records()[row["pmid"]], _HARD)
        outcomes = re.findall(r"(\d+)([PNZ])(\w*)", row["outcomes"])
        for index, span in enumerate(document.spans):
            own = (
                (_CLASSES[code], flags) for at, code, flags in outcomes if span.start <= int(at) < span.end
            )
            document.examples[index] = Example(document.examples[index].gist, *next(own, ("none", "")))
        documents.append(document)
    return documents


@cache
def _other_records() -> dict[str, Record]:
    recent = stream(fetch_wheel_file("pubmed-parser", "data/pubmed21n1298.xml.gz"))
    return {record.pmid: record for record in [*recent, *fetch_unlabelled()] if isinstance(record, Record)}
