"""What the reader learns from: studies and questions, model-labelled to the definitions in data/labels."""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, NamedTuple

from lxml import etree

from evidenceqa.datasets.mirror import RECENT_PUBMED, checksums, fetch_file, fetch_rows, read_label_lines
from evidenceqa.datasets.studies import fetch_pubmed
from evidenceqa.errors import EvidenceError
from evidenceqa.locations import DATA
from evidenceqa.reader.details import DetailKind
from evidenceqa.reader.tokens import Place
from evidenceqa.records import Record

Split = Literal["train", "valid", "test"]
LabelLine = dict[str, Any]
_SHORTEST, _LONGEST = 250, 5200
_MARKED = re.compile(r"{(\w+)\|([^{}]+)}")
_OF_TREATMENT = re.compile(r"randomi[sz]ed|meta-analys|systematic review|treat|therap", re.I)
_MARKED_PART = re.compile(r"\[([tcdop]) ([^\[\]]+)\]")


@dataclass(frozen=True, slots=True)
class LabelledFindings:
    """A record with its labels. Their spans are offsets into ``text``, and sentence 0 is the title."""

    id: str
    record: Record
    sentences: list[tuple[int, int]]
    study: dict[str, Any]

    @property
    def text(self) -> str:
        return f"{self.record.title}\n{self.record.abstract}"


class LabelledDetails(NamedTuple):
    """Labels to data/labels/DETAILS.md. ``details`` is None where only the figures were labelled."""

    record: Record
    details: list[tuple[DetailKind, Place]] | None
    figures: list[tuple[str, Place]]


class LabelledQuestion(NamedTuple):
    """``parts`` holds each marked span's letter, start and end."""

    text: str
    kind: str
    parts: list[tuple[str, int, int]]


def fetch_findings(split: Split, labels: str = "findings") -> list[LabelledFindings]:
    """Get the findings benchmark's studies, which are model-labelled. Their abstracts download once.

    Parameters
    ----------
    split : {"train", "valid", "test"}
    labels : {"findings", "findings-hard", "findings-written"}, default "findings"
        The set of labels. The last two hold no test.

    Returns
    -------
    list of LabelledFindings
        Each has its ``id``, its ``record``, and its labels in ``study``.

    Raises
    ------
    EvidenceError
        If the split is unknown, or the data cannot be fetched or is not the text that was labelled.
    """
    if split not in ("train", "valid", "test"):
        raise EvidenceError(f"There is no split {split!r}. Choose 'train', 'valid' or 'test'.")
    studies = []
    for line in read_label_lines(labels):
        if line["split"] == split:
            study = LabelledFindings(
                line["id"], _record(line), [*map(tuple, line["sentences"])], line["study"]
            )
            if not hashlib.sha1(study.text.encode()).hexdigest().startswith(line["sha1"]):
                raise EvidenceError(f"The text of {study.id} is not the one that was labelled.")
            studies.append(study)
    return studies


def fetch_details(split: Split) -> list[LabelledDetails]:
    """The studies of a split whose details were labelled. ``train`` also has the made-up sentences."""
    labels = {line["id"]: line for line in read_label_lines("details")}
    studies = [each for name in ("findings", "findings-hard") for each in fetch_findings(split, name)]
    real = [
        LabelledDetails(study.record, line.get("details"), line.get("figures", []))
        for study in studies
        if (line := labels.get(study.id))
    ]
    written = (DATA / "labels" / "details-written.txt").read_text(encoding="utf-8").splitlines()
    return real + [_written_details(line) for line in written if split == "train"]


def fetch_reading_pool() -> dict[str, Record]:
    """The abstracts that a reader may learn from, by id, whether they are labelled, held out or neither."""
    records = {line["id"]: _record(line) for line in _pool_lines()}
    return {name: record for name, record in records.items() if _SHORTEST <= len(record.abstract) <= _LONGEST}


def load_questions(split: Split) -> list[LabelledQuestion]:
    """The questions of data/labels/questions-SPLIT.txt."""
    lines = (DATA / "labels" / f"questions-{split}.txt").read_text(encoding="utf-8").splitlines()
    questions = []
    for kind, marked in (line.split("|", 1) for line in lines):
        text, parts = _unmarked(marked, _MARKED_PART)
        questions.append(LabelledQuestion(text, kind, parts))
    return questions


def _written_details(marked: str) -> LabelledDetails:
    text, spans = _unmarked(f"\n{marked}", _MARKED)
    return LabelledDetails(Record(abstract=text), [(kind, (start, end)) for kind, start, end in spans], [])


def _unmarked(marked: str, mark: re.Pattern[str]) -> tuple[str, list[tuple[Any, int, int]]]:
    """A line without its marks, and each marked span's label, start and end."""
    text, spans, pieces = "", [], mark.split(marked)
    for before, label, inside in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=False):
        spans.append((label, len(text + before), len(text + before + inside)))
        text += before + inside
    return text + pieces[-1], spans


def _pool_lines() -> Iterator[LabelLine]:
    for file in checksums():
        if file.endswith(".abst"):
            yield {"id": file.rpartition("/")[2].removesuffix(".abst"), "source": "pmc", "file": file}
        elif "MedReview" in file and file.endswith(".json"):
            for index, row in enumerate(_rows(file)):
                yield {"id": row["doi"].split(".")[2], "source": "cochrane", "file": file, "row": index}
        elif "Cohen_2006" in file or "CliniFact" in file:
            for index, row in enumerate(_rows(file)):
                yield {"id": row.get("PMID") or row["pubmedID"], "source": "", "file": file, "row": index}
    for pmid, record in _recent().items():
        # A few of the others teach what is no study of a treatment.
        if _OF_TREATMENT.search(f"{record.title} {record.abstract}") or int(pmid) % 16 == 0:
            yield {"id": pmid, "source": "pubmed21"}


def _record(line: LabelLine) -> Record:
    source = line["source"]
    if source == "written":
        return Record(title=line["title"], abstract=line["abstract"])
    if source == "pubmed21":
        return Record(title=_recent()[line["id"]].title, abstract=_recent()[line["id"]].abstract)
    if source == "pmc":
        return _front_matter(fetch_file(line["file"]).read_text(encoding="utf-8"))
    row = _rows(line["file"])[line["row"]]
    if source == "cochrane":
        return Record(abstract=row["abstract"].replace(":\n", ":") + "\n\nConclusions: " + row["conclusion"])
    if source == "inquiries":
        return Record(
            title=_cited_titles()[line["id"]], abstract=row["input_text"].partition("\n")[2].strip()
        )
    return Record(
        title=row.get("title") or row.get("article_title", ""),
        abstract=row.get("abstract") or row.get("article_abstract", ""),
    )


def _front_matter(article: str) -> Record:
    front = re.split(r"(?m)^\s*BODY[.:]", article)[0]
    title, *parts = re.split(r"(?m)^\s*ABSTRACT\.?([^\n]*?)[:.]?\s*$", front)
    sections = [
        ": ".join(filter(None, [heading.rpartition(".")[2].strip(" .:").upper(), " ".join(body.split())]))
        for heading, body in zip(parts[::2], parts[1::2], strict=True)
        if body.strip()
    ]
    return Record(title=re.sub(r"^\s*TITLE[:.]", "", title), abstract="\n\n".join(sections))


@cache
def _rows(file: str) -> list[dict[str, str]]:
    if file.endswith(".csv"):
        return fetch_rows(file)
    with fetch_file(file).open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


@cache
def _cited_titles() -> dict[str, str]:
    """Each citation's second sentence, which is what the labellers saw as its title."""
    citations = etree.parse(fetch_file("ClinicalInquiries.xml")).iter("ref")
    parts = {ref.get("id"): re.split(r"(?<=[.?]) ", " ".join((ref.text or "").split())) for ref in citations}
    return {pmid: "".join(sentences[1:2]) for pmid, sentences in parts.items()}


@cache
def _recent() -> dict[str, Record]:
    return {r.pmid: r for r in reversed(fetch_pubmed(RECENT_PUBMED)) if len(r.abstract) >= _SHORTEST}
