"""Tying each sentence of an expert's summary to the studies that it cites."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from evidenceqa.patterns import Patterns
from evidenceqa.records import Record
from evidenceqa.text.authors import plain_words, read_names
from evidenceqa.text.markup import PARAGRAPH
from evidenceqa.text.sentences import split_sentences
from evidenceqa.topics import Passage

_PATTERNS = Patterns("citations")
# A bare number that is shorter is more likely a place in a list of references than a PMID.
_PMID_DIGITS = range(6, 10)


@dataclass
class _Citation:
    """``left`` is what stays in the text. One that is not ``whole`` names something that was not found."""

    left: str
    studies: list[str] = field(default_factory=list)
    whole: bool = True


def cite_sentences(summary: str, records: Mapping[str, Record]) -> tuple[list[Passage], list[str]]:
    """Cut a summary into sentences, each with the studies that it cites.

    A sentence that cites nothing shares the next citation of its paragraph, or else the one before.

    Parameters
    ----------
    summary : str
        Normalised text. It may cite by PMID, PubMed address, DOI, registry number, or author and year.
    records : mapping of str to Record
        The records at hand, by name. A PMID need not be among them.

    Returns
    -------
    passages : list of Passage
        The sentences, without the citations that were understood.
    untied : list of str
        The citations that name no one study, as they were written.

    Examples
    --------
    >>> passages, untied = cite_sentences("Tea helps (Lee 2000, PMID 7 and 8). Coffee does not [3].", {})
    >>> [(passage.text, passage.pmids) for passage in passages], untied
    ([('Tea helps.', ('7', '8')), ('Coffee does not [3].', ())], ['[3]'])
    """
    paragraphs: list[tuple[str, list[tuple[int, _Citation]]]] = []
    untied: list[str] = []
    waiting: list[tuple[int, _Citation]] = []
    for paragraph in summary.split(PARAGRAPH):
        text, marks = _without_citations(paragraph, records, untied)
        if plain_words(text):
            paragraphs.append((text, waiting + marks))
            waiting = []
        elif paragraphs:  # citations on a line of their own belong to the paragraph above
            paragraphs[-1][1].extend((len(paragraphs[-1][0]), citation) for _, citation in marks)
        else:
            waiting += [(0, citation) for _, citation in marks]
    return [passage for text, marks in paragraphs for passage in _passages(text, marks)], untied


def _without_citations(
    paragraph: str, records: Mapping[str, Record], untied: list[str]
) -> tuple[str, list[tuple[int, _Citation]]]:
    text, marks, done = "", [], 0
    for found in _PATTERNS.place.finditer(paragraph):
        before, after = paragraph[: found.start()], paragraph[found.end() :]
        if not (citation := _citation(found[0], before, after, records)):
            continue
        text += paragraph[done : found.start()]
        text = text + citation.left if citation.left else text.rstrip(" ,")
        done = found.end() + (not citation.left and text.endswith(".") and after.startswith("."))
        marks.append((len(text), citation))
        if not citation.whole:
            untied.append(found[0])
    return text + paragraph[done:], marks


def _passages(text: str, marks: list[tuple[int, _Citation]]) -> list[Passage]:
    spans = split_sentences(text)
    own: dict[int, list[str]] = {}
    for at, citation in marks:
        place = max((place for place, span in enumerate(spans) if span.start < at), default=0)
        own.setdefault(place, []).extend(citation.studies)

    def cited(place: int) -> tuple[str, ...]:
        source = min((other for other in own if other >= place), default=max(own, default=0))
        return tuple(dict.fromkeys(own.get(source, ())))

    return [Passage(text[span.start : span.end].strip(), cited(place)) for place, span in enumerate(spans)]


def _citation(written: str, before: str, after: str, records: Mapping[str, Record]) -> _Citation | None:
    """What a bracket, or a bare identifier or name, cites. None if it is no citation."""
    bracketed = written[0] in "(["
    if bracketed and _PATTERNS.numbers.fullmatch(written[1:-1].strip()):
        return _numbered(written, before, after, records)
    if bracketed and _PATTERNS.surname.fullmatch(written[1:-1]):
        study = _only("author", written[1:-1], records)
        return _Citation("", [study]) if study else None
    if written[0].isdigit() and not written[0].isdecimal():  # a superscript
        return _Citation(written, whole=False)
    studies, whole, rest = _studies(written, records)
    if not studies and whole:
        return None
    if bracketed and whole:
        inside = rest[1:-1].replace("()", "").strip(" ,;:")
        return _Citation(
            "" if _PATTERNS.filler.fullmatch(inside) else written[0] + inside + written[-1], studies
        )
    if not bracketed and _PATTERNS.author.fullmatch(written):
        cites = studies or _PATTERNS.plainly_author.search(written)
        return _Citation(written, studies, whole) if cites else None
    # In "PMID 7 found no harm", the citation is part of the wording.
    trailing = whole and after[:1] in ("", ".") and not before.rstrip()[-1:].isalpha()
    return _Citation("" if trailing else written, studies, whole)


def _numbered(written: str, before: str, after: str, records: Mapping[str, Record]) -> _Citation | None:
    numbers = re.findall(r"\d+", written)
    # In round brackets, "(250000)" may well be a count.
    digits = _PMID_DIGITS if written[0] == "[" else _PMID_DIGITS[1:]
    ranged = re.search("[-–]", written)
    if all(len(number) in digits for number in numbers) and not ranged:
        return _Citation("", numbers)
    if _PATTERNS.quantity.search(before) and (len(numbers) > 1 or written[0] == "("):
        return None
    if written[0] == "(" and after[:1] not in ("", ".") and not before.rstrip().endswith("."):
        return None
    studies = [number for number in numbers if number in records or (len(number) in digits and not ranged)]
    whole = studies == numbers and not ranged
    return _Citation("" if whole else written, studies, whole)


def _studies(written: str, records: Mapping[str, Record]) -> tuple[list[str], bool, str]:
    """The studies that a text names, whether those are all that it cites, and its other words."""
    pmids: list[str] = []
    ranged = False
    for found in _PATTERNS.pmids.finditer(written):
        first, *further = re.findall(r"\d+", found[0])
        # A year or a size that follows a real PMID is no PMID.
        pmids += [first, *(n for n in further if len(n) > 4 or len(first) <= 4 or n in records)]
        ranged |= bool(re.match(r" ?[-–] ?\d", written[found.end() :]))
    rest, studies, unknown = _PATTERNS.pmids.sub("", written), list(pmids), 0
    spare = set(pmids)
    for kind in ("doi", "other", "author"):
        named = [_only(kind, found[0], records) for found in _PATTERNS[kind].finditer(rest)]
        rest = _PATTERNS[kind].sub("", rest)
        studies += filter(None, named)
        # Beside a PMID, a name or a DOI that is not at hand is only that study's other name.
        unknown += max(0, named.count("") - len(spare.difference(named)))
        spare.update(filter(None, named) if kind != "author" else ())
    return studies, not (unknown or ranged or _PATTERNS.empty.search(rest)), rest


def _only(kind: str, written: str, records: Mapping[str, Record]) -> str:
    """The name of the one record that fits, or nothing."""
    fitting = [name for name, record in records.items() if _fits(kind, written, record)]
    return fitting[0] if len(fitting) == 1 else ""


def _fits(kind: str, written: str, record: Record) -> bool:
    if kind == "doi":
        return bool(record.doi) and written.lower().endswith(record.doi.lower())
    if kind == "other":
        return written in (record.pmid, *record.registry_ids)
    surname = plain_words(written.split()[0])
    families: Iterable[str] = (name.family for name in read_names(record.authors[:1]))
    year = _PATTERNS.year.search(written)
    return any(family in (*surname, "".join(surname), " ".join(surname)) for family in families) and (
        not year or int(year[0]) == record.year
    )
