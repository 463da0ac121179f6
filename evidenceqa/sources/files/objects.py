"""Records as objects with named values: in JSON Lines, a JSON list, a service's reply or a data frame."""

import json
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any, Protocol, TextIO, runtime_checkable

from evidenceqa.records import Record
from evidenceqa.sources.files import headers
from evidenceqa.sources.files.entries import Entry, Flaw, Unreadable, lines, whole
from evidenceqa.sources.files.fields import LAYOUTS, NAMED, FieldValues, make_record, tags_of
from evidenceqa.sources.files.values import link_field, plain_name

_KNOWN = tags_of(NAMED)
_BRANCHES = {
    path for name in tags_of(LAYOUTS["named"]) for path in accumulate(map(plain_name, name.split(".")[:-1]))
}
_TEXTS = frozenset(NAMED["title"] + NAMED["abstract"])
# Where Europe PMC, OpenAlex, Semantic Scholar and Crossref keep the records of a reply.
_ENVELOPES = ("resultList", "result", "results", "data", "message", "items", "records")
_NAME_PARTS = (
    ("family", "given"),
    ("lastname", "initials"),
    ("lastname", "forename"),
    ("lastname", "firstname"),
)
_WHOLE_NAMES = ("fullname", "collectivename", "literal", "family", "lastname", "name")
_DEEPEST = 6
_DECODER = json.JSONDecoder()
_NEXT = re.compile(r"\S")


def read_json_lines(text: TextIO) -> Iterator[Entry]:
    for number, line in enumerate(lines(text), 1):
        if not line.isspace():
            for value in _load(line):
                items = _unwrapped(value)
                for place, item in enumerate(items, 1):
                    where = f"line {number}, record {place}" if len(items) > 1 else f"line {number}"
                    yield where, item if isinstance(item, Flaw) else record_of(item)


def read_json_list(text: TextIO) -> Iterator[Entry]:
    items = [item for value in _load(whole(text)) for item in _unwrapped(value)]
    for number, item in enumerate(items, 1):
        if isinstance(item, Flaw):
            raise Unreadable(f"{item.reason}. Save it as JSON Lines, with one record on each line")
        yield f"record {number}", record_of(item)


def _load(text: str) -> Iterator[Any]:
    """Each value in a text. The pages of a search may have been saved one after another."""
    end = 0
    try:
        while start := _NEXT.search(text, end):
            value, end = _DECODER.raw_decode(text, start.start())
            yield value
    except RecursionError:
        yield Flaw("its JSON is nested too deeply")
    except ValueError as error:
        yield Flaw(f"its JSON is damaged or cut short ({getattr(error, 'msg', 'a number is too long')})")


def _unwrapped(value: Any) -> list[Any]:
    while isinstance(value, dict) and "title" not in value and "abstract" not in value:
        inner = next((value[key] for key in _ENVELOPES if isinstance(value.get(key), dict | list)), None)
        if inner is None or not _TEXTS.isdisjoint(plain_name(key[:100]) for key in value):
            break
        value = inner
    return value if isinstance(value, list) else [value]


def record_of(item: Any) -> Record | Flaw:
    """The record that an object describes, by the names of its keys and of those nested in them."""
    if not isinstance(item, dict):
        return Flaw("it is not a JSON object")
    found: FieldValues = {}
    for key, value in item.items():
        name = plain_name(key[:100])
        if type(value) is str:
            if value and name in _KNOWN:
                found[name] = [value]
        elif name in _KNOWN or name in _BRANCHES:
            if name in _TEXTS and isinstance(value, dict):
                return Flaw(f"its {key!r} is neither text nor a list of texts")
            _gather(found, name, value, _DEEPEST)
        elif name == "abstractinvertedindex" and isinstance(value, dict):
            found.setdefault("abstracttext", [_from_positions(value)])
        elif name == "commentcorrectionlist" and isinstance(value, dict):
            _add_links(found, value.get("commentCorrection"))
    if "pubyear" in found:  # Europe PMC's "source" is a database.
        found.pop("source", None)
    record = make_record(found, NAMED)
    if isinstance(record, Flaw):
        return Flaw(f"{record.reason}; its keys are {', '.join(repr(key[:40]) for key in list(item)[:12])}")
    return record


def _gather(found: FieldValues, name: str, value: Any, depth: int) -> None:
    if not depth:
        return
    if isinstance(value, list | tuple):
        for part in value:
            if type(part) is str and part and name in _KNOWN:
                found.setdefault(name, []).append(part)
            else:
                _gather(found, name, part, depth - 1)
    elif isinstance(value, dict):
        parts = {plain_name(str(key)[:100]): part for key, part in value.items()}
        paths = [key for key in parts if name + key in _KNOWN or name + key in _BRANCHES]
        for key in paths:
            _gather(found, name + key, parts[key], depth - 1)
        if not paths:
            _gather(found, name, _name(parts), depth - 1)
    # A data frame writes a missing value as NaN, which alone differs from itself.
    elif name in _KNOWN and value is not None and value == value and value != "":
        found.setdefault(name, []).append(str(value))


def _name(parts: dict[str, Any]) -> str:
    texts = {key: part for key, part in parts.items() if part and isinstance(part, str)}
    for surname, given in _NAME_PARTS:
        if surname in texts and given in texts:
            return f"{texts.get('nondroppingparticle', '')} {texts[surname]}, {texts[given]}".strip()
    return next((texts[key] for key in _WHOLE_NAMES if key in texts), "")


def _from_positions(index: dict[str, Any]) -> str:
    """OpenAlex gives an abstract as the positions of each word."""
    words = {
        place: word
        for word, places in index.items()
        if isinstance(places, list)
        for place in places
        if isinstance(place, int)
    }
    return " ".join(words[place] for place in sorted(words))


def _add_links(found: FieldValues, links: Any) -> None:
    """Europe PMC's copy of PubMed's links to notices."""
    for link in links if isinstance(links, list) else [links]:
        if isinstance(link, dict) and (field := link_field(str(link.get("type")))):
            cited = link.get("id") if link.get("source") == "MED" else link.get("reference")
            found.setdefault(NAMED[field][0], []).append(str(cited or "no citation given"))


@runtime_checkable
class Frame(Protocol):
    """What tells a data frame, with no need to import pandas."""

    def itertuples(self) -> Any: ...


def read_frame(frame: Any) -> Iterator[Entry]:
    """A named index counts as a column, and a cell may hold a list or an object, as in JSON."""
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    header = list(map(str, frame.columns))
    if not headers.score(header):
        raise headers.unknown_columns(header)
    names = list(map(headers.column_name, header))
    cells = frame.astype(object).where(frame.notna().to_numpy(), None)
    for number, row in enumerate(cells.itertuples(index=False, name=None), 1):
        # In reverse, so that the first of two columns with one name wins, as in a table.
        item = {
            name: cell.tolist() if hasattr(cell, "tolist") else cell
            for name, cell in zip(reversed(names), reversed(row), strict=True)
            if cell is not None
        }
        if item:
            yield f"row {number}", record_of(item)
