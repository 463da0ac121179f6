"""An answer's dataclasses as plain values for JSON, and back."""

from dataclasses import fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from evidenceqa.answer.card import record_key
from evidenceqa.reading.sentence import Sentence
from evidenceqa.records import Record

_types = cache(get_type_hints)


def to_plain(value: Any) -> Any:
    """Dicts, lists and scalars. A quote gives only the key of its record, which its card holds."""
    if isinstance(value, Record):
        return {name: to_plain(held) for name, held in value.to_dict().items()}
    if is_dataclass(value):
        held = {field.name: getattr(value, field.name) for field in fields(value)}
        if isinstance(value, Sentence):
            held["record"] = record_key(value.record)
        return {name: to_plain(part) for name, part in held.items()}
    if isinstance(value, tuple):
        return [to_plain(item) for item in value]
    return value.item() if hasattr(value, "item") else value  # numpy's numbers


def from_plain(kind: Any, value: Any, records: dict[str, Record]) -> Any:
    """The value of that type, or a TypeError or ValueError where the plain value does not fit it.

    ``records`` gathers the records met so far, by key.
    """
    origin, options = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return None if value is None and type(None) in options else from_plain(options[0], value, records)
    if kind is Record and isinstance(value, str) and value in records:
        return records[value]
    if origin is tuple and isinstance(value, list):
        kinds = options[:1] * len(value) if options[-1] is ... else options
        return tuple(from_plain(each, item, records) for each, item in zip(kinds, value, strict=True))
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        names = [field.name for field in fields(kind) if field.init and field.name in value]
        made = kind(**{name: from_plain(_types(kind)[name], value[name], records) for name in names})
        if isinstance(made, Record):
            records[record_key(made)] = made
        if isinstance(made, Sentence) and made.text != value.get("text"):
            raise ValueError("a quote is not the text of its abstract")
        return made
    if value in options if origin is Literal else type(value) is kind or (kind, type(value)) == (float, int):
        return value
    raise TypeError(f"{str(value)[:40]!r} is out of place")
