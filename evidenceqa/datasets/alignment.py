"""Pairing labelled sentences, which are spans of the raw text, with the product's own."""

from evidenceqa.datasets.abstracts import LabelledAbstract
from evidenceqa.records import Record
from evidenceqa.text.markup import normalise
from evidenceqa.text.sentences import split_sentences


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
