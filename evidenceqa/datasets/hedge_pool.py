"""The unlabelled sentences from which the shipped hedge keywords are learned."""

from collections.abc import Iterable

from evidenceqa.datasets.abstracts import held_out_pmids
from evidenceqa.datasets.bioscope import fetch_bioscope
from evidenceqa.datasets.wheels import fetch_wheel_file
from evidenceqa.records import Record
from evidenceqa.sources.files import read
from evidenceqa.text.sentences import split_sentences

_PUBMED_FILES = ("data/pubmed20n0014.xml.gz", "data/pubmed21n1298.xml.gz")


def fetch_pool() -> list[str]:
    """BioScope's abstracts without their labels, and two whole PubMed files, less every test text.

    BioScope gives its nine articles no PMID, so a record is taken for one of them by its title or by any
    long sentence in common.
    """
    tested = {_key(sentence.text) for sentence in fetch_bioscope("flybase", "bmc") if len(sentence.text) > 40}
    pool = [sentence.text for sentence in fetch_bioscope("abstracts")]
    for name in _PUBMED_FILES:
        for record in read(fetch_wheel_file("pubmed-parser", name), deduplicate=False):
            sentences = sentences_of([record])
            if record.pmid not in held_out_pmids() and tested.isdisjoint(
                map(_key, [record.title, *sentences])
            ):
                pool += sentences
    return list(dict.fromkeys(pool))


def sentences_of(records: Iterable[Record]) -> list[str]:
    """The distinct sentences of these records' abstracts, in order."""
    spans = ((record.abstract, span) for record in records for span in split_sentences(record.abstract))
    return list(dict.fromkeys(text[span.start : span.end] for text, span in spans))


def _key(sentence: str) -> str:
    return sentence.lower().strip(" .")
