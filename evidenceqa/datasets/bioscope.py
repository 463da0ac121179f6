"""BioScope (Vincze et al., 2008): sentences in which linguists marked each hedge cue and its scope."""

from dataclasses import dataclass
from functools import cache
from typing import Literal
from xml.etree.ElementTree import Element, parse

from evidenceqa.datasets.mirror import fetch_file
from evidenceqa.reading.sentence import Cue

Part = Literal["abstracts", "flybase", "bmc"]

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


def fetch_bioscope(*parts: Part) -> list[MarkedSentence]:
    """The sentences of the 1,273 abstracts, the five FlyBase articles, or the four BMC articles."""
    return [sentence for part in parts for sentence in _sentences(part)]


@cache
def _sentences(part: Part) -> list[MarkedSentence]:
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
