"""Clinical Inquiries (Journal of Family Practice; corpus by Mollá and Santiago-Martínez) as topics."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import get_args

from lxml import etree

from evidenceqa.datasets.abstracts import (
    LabelledAbstract,
    Split,
    fetch_abstracts,
    fetch_cohen,
    pair_sentences,
)
from evidenceqa.datasets.mirror import fetch_file
from evidenceqa.errors import EvidenceError
from evidenceqa.records import Record
from evidenceqa.text.markup import normalise
from evidenceqa.topics import Passage, Topic, TopicSentence, list_sentences

# The corpus dropped round brackets, so an issue number may cling to the year: "20071;" was "2007(1);".
_YEAR = re.compile(r"(?<![\d-])((?:19|20)\d\d)\d?(?: ?[;:.]|$)")
_NOTE = re.compile(r" ?\[[Pp]ublished [^\]]*\]")
_AUTHOR = re.compile(r"[\w'’ -]{2,40} [A-Z]{1,3}(?: Jr| Sr| [2-4][nrt][dh])?")
_STOP = re.compile(r"(?<!\bvs)(?<!\bv)(?<!\bSt)\. |(?<=[?!]) ")


def fetch_topics(split: Split, *, with_extracts: bool = True) -> list[Topic]:
    """Get the benchmark's topics, which are model-labelled. Their abstracts download once.

    Parameters
    ----------
    split : {"train", "test"}
    with_extracts : bool, default True
        False adds the few whose citations do not match their summaries, and which so have no extract.

    Returns
    -------
    list of Topic

    Raises
    ------
    EvidenceError
        If the split is unknown, or the data cannot be fetched.
    """
    if split not in ("train", "test"):
        raise EvidenceError(f'The split must be "train" or "test", not {split!r}.')
    return [topic for topic in _topics(split) if topic.extract or not with_extracts]


def fetch_pool() -> list[Record]:
    """Every abstract of the inquiries and of Cohen's reviews, once each."""
    topics = [topic for split in get_args(Split) for topic in fetch_topics(split, with_extracts=False)]
    records = [*(record for topic in topics for record in topic.records), *fetch_cohen()]
    return list({record.pmid: record for record in records}.values())


def make_folds(topics: Sequence[Topic], count: int = 10) -> list[list[Topic]]:
    """Folds of about equal size, in which topics that share a PMID stay together. Nothing is random."""
    groups: list[tuple[set[str], list[Topic]]] = []
    for topic in topics:
        pmids, members = {record.pmid for record in topic.records if record.pmid}, [topic]
        for group in [group for group in groups if group[0] & pmids]:
            groups.remove(group)
            pmids, members = pmids | group[0], group[1] + members
        groups.append((pmids, members))
    if not 2 <= count <= len(groups):
        raise EvidenceError(f"These topics make from 2 to {len(groups)} folds, not {count}.")
    folds: list[list[Topic]] = [[] for _ in range(count)]
    for _, members in sorted(groups, key=lambda group: -len(group[1])):
        min(folds, key=len).extend(members)
    return folds


def read_citation(citation: str) -> tuple[tuple[str, ...], str, int | None]:
    """The authors, title and year of a Vancouver citation. Some print no title.

    >>> read_citation("Author AB, Writer C, et al. Does rest help? A trial. J Rest 2001; 4: 1-9.")
    (('Author AB', 'Writer C'), 'Does rest help? A trial', 2001)
    """
    citation = _NOTE.sub("", citation)
    year = _YEAR.search(citation)
    pieces = _STOP.split(citation[: year.start() if year else None].rstrip(" ."))
    names = [name.strip() for name in pieces[0].split(",")]
    authors = tuple(name for name in names if _AUTHOR.fullmatch(name))
    # The first piece names people or a group, and the last the journal; two pieces lack authors or a title.
    title = pieces[1:-1] if authors or len(pieces) > 2 else pieces[:-1]
    return authors, ". ".join(title).replace("?.", "?"), int(year[1]) if year else None


@cache
def _topics(split: Split) -> tuple[Topic, ...]:
    cited = defaultdict(list)
    for abstract in fetch_abstracts(split):
        if abstract.topic:
            cited[abstract.topic].append(abstract)
    inquiries = {
        entry.get("id"): entry for entry in etree.parse(fetch_file("ClinicalInquiries.xml")).iter("record")
    }
    return tuple(_topic(inquiries[name], abstracts) for name, abstracts in cited.items())


def _topic(inquiry: etree._Element, abstracts: list[LabelledAbstract]) -> Topic:
    citations = {reference.get("id"): reference.text or "" for reference in inquiry.iter("ref")}
    records, sentences = [], []
    for abstract in abstracts:
        authors, title, year = read_citation(" ".join(citations[abstract.pmid].split()))
        records.append(replace(abstract.record, authors=authors, title=title, year=year))
        sentences += _labelled(abstract, records[-1])
    # A passage that cites none of the available abstracts is no fair reference for a summary of them.
    held = {record.pmid for record in records}
    passages: dict[str, tuple[str, ...]] = {}
    for long in inquiry.iter("long"):
        if pmids := [pmid for reference in long.iter("ref") if (pmid := reference.get("id")) in held]:
            text = normalise(long.findtext("longtext"))
            passages[text] = tuple(dict.fromkeys([*passages.get(text, ()), *pmids]))
    return Topic(
        id=inquiry.get("id"),
        question=normalise(inquiry.findtext("question")),
        records=tuple(records),
        sentences=tuple(sentences),
        passages=tuple(Passage(text, pmids) for text, pmids in passages.items()),
        split=abstracts[0].split,
        labelling="model-labelled",
    )


def _labelled(abstract: LabelledAbstract, record: Record) -> list[TopicSentence]:
    sentences = list(list_sentences([record]))
    for given, index in zip(abstract.sentences, pair_sentences(abstract, record), strict=True):
        if index is not None:
            # Where two labelled sentences are one of ours, it has the first outcome and the flags of both.
            old = sentences[index]
            sentences[index] = replace(
                old,
                polarity=given.polarity if old.polarity in (None, "none") else old.polarity,
                in_extract=old.in_extract or (abstract.extracts and "*" in given.flags),
                hedged=old.hedged or "h" in given.flags,
                adverse=old.adverse or "a" in given.flags,
            )
    return sentences
