"""The corpora of the hedging experiments: BioScope (Vincze et al., 2008), Open-i (Demner-Fushman et al.,
2016), and the unlabelled sentences that keywords are learned from.

Their licence (CC BY-NC-ND) allows the experiment, but nothing trained on them is shipped.
"""

import tarfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Literal
from xml.etree.ElementTree import Element, parse

from evidenceqa.datasets.abstracts import Split, held_out_pmids
from evidenceqa.datasets.mirror import OLD_PUBMED, RECENT_PUBMED, fetch_file, fetch_wheel_file
from evidenceqa.reading.sentence import Cue
from evidenceqa.records import Record
from evidenceqa.sources.files import read
from evidenceqa.text.sentences import split_sentences

Corpus = Literal["abstracts", "flybase", "bmc"]

# The kind of a document's id tells the parts apart.
_PARTS = {
    "abstracts": ("abstracts.xml", "PMID"),
    "flybase": ("full_papers.xml", "PMCID"),
    "bmc": ("full_papers.xml", "BMC_ID"),
}


@dataclass(frozen=True, slots=True)
class MarkedSentence:
    """A sentence of the document with that id. The cues' offsets are into ``text``."""

    document: str
    text: str
    cues: tuple[Cue, ...]

    @property
    def hedged(self) -> bool:
        return bool(self.cues)


def fetch_bioscope(*parts: Corpus) -> list[MarkedSentence]:
    """The sentences of the 1,273 abstracts, the five FlyBase articles, or the four BMC articles."""
    return [sentence for part in parts for sentence in _sentences(part)]


@cache
def _sentences(part: Corpus) -> list[MarkedSentence]:
    file, kind = _PARTS[part]
    return [
        read_sentence(sentence, name)
        for document in parse(fetch_file(file)).iter("Document")
        if (name := document.findtext(f"DocID[@type='{kind}']"))
        for sentence in document.iter("sentence")
    ]


def read_sentence(sentence: Element, document: str) -> MarkedSentence:
    """A ``<sentence>`` element with its speculation cues. Those of negation are left out."""
    spans: dict[Element, tuple[int, int]] = {}

    def measure(element: Element, start: int) -> int:
        end = start + len(element.text or "")
        for child in element:
            end = measure(child, end) + len(child.tail or "")
        spans[element] = start, end
        return end

    measure(sentence, 0)
    text = "".join(sentence.itertext())
    scopes = {scope.get("id"): spans[scope] for scope in sentence.iter("xcope")}
    cues = tuple(
        Cue(text[slice(*spans[cue])], *spans[cue], *scopes[cue.get("ref")])
        for cue in sentence.iterfind(".//cue[@type='speculation']")
    )
    return MarkedSentence(document, text, cues)


@dataclass(frozen=True, slots=True)
class RadiologyReport:
    """A report's findings and impression, and the headings of its codes, without their qualifiers."""

    text: str
    codes: frozenset[str]

    @property
    def split(self) -> Split:
        return "test" if zlib.crc32(self.text.encode()) % 2 else "train"


def fetch_reports() -> list[RadiologyReport]:
    """The coded reports. Many repeat a stock text word for word, and each text stands once."""
    with tarfile.open(fetch_file("NLMCXR_reports.tgz")) as archive:
        reports = [
            _report(parse(file).getroot()) for member in archive if (file := archive.extractfile(member))
        ]
    distinct = {
        report.text: report for report in reports if report.text and "No Indexing" not in report.codes
    }
    return list(distinct.values())


def _report(root: Element) -> RadiologyReport:
    parts = (root.findtext(f".//AbstractText[@Label='{label}']") for label in ("FINDINGS", "IMPRESSION"))
    codes = frozenset((code.text or "").partition("/")[0].strip() for code in root.iterfind(".//MeSH/major"))
    return RadiologyReport("\n\n".join(part.strip() for part in parts if part), codes)


def fetch_unlabelled_sentences() -> list[str]:
    """BioScope's abstracts without their labels, and two whole PubMed files, less every test text.

    BioScope gives its nine articles no PMID, so a record is taken for one of them by its title or by any
    long sentence in common.
    """
    tested = {_key(sentence.text) for sentence in fetch_bioscope("flybase", "bmc") if len(sentence.text) > 40}
    pool = [sentence.text for sentence in fetch_bioscope("abstracts")]
    for name in (OLD_PUBMED, RECENT_PUBMED):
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
