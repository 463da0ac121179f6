"""EndNote's XML, which Zotero and Mendeley also write."""

from collections.abc import Iterator
from typing import TextIO

from evidenceqa.sources.files.entries import Entry, Flaw
from evidenceqa.sources.files.fields import LAYOUTS, make_record
from evidenceqa.sources.files.values import TABLES
from evidenceqa.sources.files.xml_records import elements, text_of


def read_endnote_xml(text: TextIO) -> Iterator[Entry]:
    for place, element in elements(text, ("record",)):
        if isinstance(element, Flaw):
            yield place, element
            continue
        found = {
            tag: [text_of(part).replace("\r", "\n") for part in parts]
            for path, tag in TABLES["endnote_paths"].items()
            if (parts := element.findall(path))
        }
        yield place, make_record(found, LAYOUTS["ris"])
