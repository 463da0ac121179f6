"""JSON Lines, with an object on each line, and JSON that is one list of such objects."""

import json
from collections.abc import Iterator
from typing import Any, TextIO

from evidenceqa.records import Record
from evidenceqa.sources.files.entries import Entry, Flaw, Unreadable, lines, whole
from evidenceqa.sources.files.fields import NAMED, Found, make_record, plain_name, tags_of

_KNOWN = tags_of(NAMED)
_NAME_PARTS = (("family", "given"), ("lastname", "forename"), ("name",), ("literal",))


def read_json_lines(text: TextIO) -> Iterator[Entry]:
    for number, line in enumerate(lines(text), 1):
        if line.strip():
            value = _load(line)
            yield f"line {number}", value if isinstance(value, Flaw) else _record(value)


def read_json_list(text: TextIO) -> Iterator[Entry]:
    value = _load(whole(text))
    if isinstance(value, Flaw):
        raise Unreadable(f"{value.reason}. Save it as JSON Lines, with one record on each line")
    for number, item in enumerate(value if isinstance(value, list) else [value], 1):
        yield f"record {number}", _record(item)


def _load(text: str) -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        return Flaw("its JSON is nested too deeply")
    except ValueError as error:
        return Flaw(f"its JSON is damaged or cut short ({getattr(error, 'msg', 'a number is too long')})")


def _record(item: Any) -> Record | Flaw:
    if not isinstance(item, dict):
        return Flaw("it is not a JSON object")
    found: Found = {}
    for key, value in item.items():
        if (name := plain_name(key[:100])) in _KNOWN and value is not None:
            texts = (
                [value] if type(value) is str else list(map(_text, value if type(value) is list else [value]))
            )
            if None in texts:
                return Flaw(f"its {key!r} is neither text nor a list of texts")
            found[name] = [text for text in texts if text]
    record = make_record(found, NAMED)
    if isinstance(record, Flaw):
        return Flaw(f"{record.reason}; its keys are {', '.join(repr(key[:40]) for key in list(item)[:12])}")
    return record


def _text(value: Any) -> str | None:
    if isinstance(value, dict):
        parts = {key.lower(): part for key, part in value.items() if isinstance(part, str)}
        names = next((names for names in _NAME_PARTS if names[0] in parts), None)
        return ", ".join(parts[name] for name in names if name in parts) if names else None
    # A data frame writes a missing value as NaN, which alone differs from itself.
    return None if isinstance(value, list) else "" if value is None or value != value else str(value)
