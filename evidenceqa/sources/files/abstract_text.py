"""PubMed's "Abstract (text)" format: paragraphs with no tags, told apart by their order and first words."""

import re
from collections.abc import Iterator
from typing import TextIO

from evidenceqa.records import Record
from evidenceqa.sources.files.entries import CUT_SHORT, Entry, Flaw, pieces
from evidenceqa.sources.files.fields import LAYOUTS, FieldValues, drop_unfinished, make_record
from evidenceqa.sources.files.values import RETRACTED, link_field
from evidenceqa.text.sentences import split_sentences

# A wrapped line may begin like a record's number, so it is the PMID that parts two records.
_PMID = re.compile(r"\nPMID: (\d{1,9})(?= {0,9}(?:\[|\n|$))")
_NUMBER = re.compile(r"\d{1,6}[.:] (?=\S)")
_BLANK_LINE = re.compile(r"\n[ \t]*+\n")
_RUN_ON = re.compile(r"\A(\nPMID: .*\n)(?=\d{1,6}[.:] )")
_DOI = re.compile(r"^DOI: (\S+)|\bdoi:\s+(\S+)", re.M)
_CITATION = re.compile(r"(?!In: |Conflict )(.{1,200}?)\.\s{1,3}((?:1[89]|20)\d\d)\b", re.S)
_RETRACTED = "RETRACTED ARTICLE"
_LABELLED_LINE = re.compile(r"(?<=[.)\]?]) ?\n(?=[A-Z][A-Z ,&/-]{2,60}: )")
_LINK = re.compile(r"[A-Z][a-z]+(?: [A-Za-z]+){0,4} (?:in|of|on|for|from) *\n +(?=\S)")
_ASIDES = (
    "Author information:",
    "Collaborators:",
    "[Article in ",
    "DOI: ",
    "PMCID: ",
    "In: ",
    "Copyright",
    "©",
)
_AFTER_ABSTRACT = ("Publisher:", "Plain Language Summary:", "Conflict of interest")
_AFFILIATIONS = re.compile(r"\(\d+\)|\(#\)|\[No authors listed\]")
_LONGEST_NOTICE = 400


def read_abstract_text(text: TextIO) -> Iterator[Entry]:
    line, held = 0, ""
    for piece in pieces(text, _PMID):
        if pmid := _PMID.match(piece):
            start, paragraphs = _paragraphs(held, line)
            yield f"line {start}", _record(paragraphs, pmid[1])
        line, held = line + held.count("\n"), piece
    start, paragraphs = _paragraphs(held, line)
    if paragraphs and _NUMBER.match(paragraphs[0]):
        yield f"line {start}", CUT_SHORT
        yield f"line {start}", _record(paragraphs, "")


def _paragraphs(block: str, line: int) -> tuple[int, list[str]]:
    """A record's first line and its paragraphs, less the end of the record before it."""
    paragraphs = [text for text in map(str.strip, _BLANK_LINE.split(_RUN_ON.sub(r"\1\n", block))) if text]
    if _PMID.match(block):
        paragraphs = [text for text in paragraphs[1:] if not text.startswith(_AFTER_ABSTRACT)]
    opens = [bool(_NUMBER.match(text) or _CITATION.match(text)) or text == _RETRACTED for text in paragraphs]
    # A book's chapter opens with its title, and has a number only among other records.
    is_book = any(text.startswith("In: ") for text in paragraphs) and not _NUMBER.match(paragraphs[0])
    paragraphs = paragraphs[opens.index(True) if any(opens) and not is_book else 0 :]
    return line + block.count("\n", 0, block.find(paragraphs[0]) if paragraphs else 0), paragraphs


def _record(paragraphs: list[str], pmid: str) -> Record | Flaw:
    found: FieldValues = {"PMID": [pmid], "AB": []}
    if paragraphs and (number := _NUMBER.match(paragraphs[0])):
        paragraphs[0] = paragraphs[0][number.end() :]
    if paragraphs and paragraphs[0].startswith(_RETRACTED):
        found["PT"] = [RETRACTED]
        paragraphs = list(filter(None, [paragraphs[0].removeprefix(_RETRACTED).strip(), *paragraphs[1:]]))
    if len(paragraphs) < 2:
        return Flaw("it has no title")
    if citation := _CITATION.match(paragraphs[0]):
        found["TA"], found["DP"] = [citation[1]], [citation[2]]
    else:
        found["DP"] = [text for text in paragraphs if text.startswith("In: ")]
    title, *rest = paragraphs[1:] if citation else paragraphs
    found["TI"] = [title]
    _add_body(found, rest)
    if pmid:
        found["AID"] = ["".join(doi) for doi in _DOI.findall(f"{paragraphs[-1]}\n{paragraphs[0]}")]
    elif found["AB"]:
        drop_unfinished(found, "AB", LAYOUTS["medline"])
    return make_record(found, LAYOUTS["medline"])


def _add_body(found: FieldValues, paragraphs: list[str]) -> None:
    is_past_abstract = False
    for paragraph in paragraphs:
        line = " ".join(paragraph.split())
        is_past_abstract = is_past_abstract or line.startswith(_AFTER_ABSTRACT)
        if link := _LINK.match(paragraph):
            if field := link_field(link[0]):
                found.setdefault(LAYOUTS["medline"][field][0], []).append(paragraph[link.end() :])
        elif is_past_abstract or line.startswith(_ASIDES):
            continue
        elif "AU" not in found and not found["AB"] and _lists_authors(line):
            found["AU"] = re.split("[,;] ", _AFFILIATIONS.sub("", line))
        elif len(line) > _LONGEST_NOTICE or split_sentences(line):
            found["AB"].append(_LABELLED_LINE.sub("\n\n", paragraph))


def _lists_authors(line: str) -> bool:
    words = _AFFILIATIONS.sub("", line).split()
    return 2 * sum(word.islower() for word in words) <= len(words)
