"""Cutting an XML stream into records, and parsing each alone.

So memory stays flat, a damaged record costs only itself, and the parser never sees the document's
DOCTYPE: it has no entity to expand and no address to fetch.
"""

import re
from collections.abc import Callable, Iterator
from typing import TextIO, TypeAlias

from lxml import etree

from evidenceqa.sources.files.entries import Flaw, Unreadable, pieces

Element: TypeAlias = etree._Element

_MATHML = "{http://www.w3.org/1998/Math/MathML}"
_MATH_LAYOUTS = {"msup": "{}^{}", "mfrac": "{}/{}", "msubsup": "{}{}^{}", "mover": "{}"}
_ROOT = re.compile(r"<[A-Za-z]")
_CLOSING = re.compile(r"</[\w:-]{1,40}>|/>")


def safe_parser() -> etree.XMLParser:
    return etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True, collect_ids=False
    )


def elements(
    text: TextIO, tags: tuple[str, ...], trim: Callable[[str], str] = str
) -> Iterator[tuple[str, Element | Flaw]]:
    """Each element with one of these tags, and its place. ``trim`` cuts out what need not be parsed."""
    parser = safe_parser()
    opening = re.compile(rf"<({'|'.join(tags)})(?=[\s>])")
    number, outside, in_comment, has_root = 0, "", False, False
    for piece in pieces(text, opening):
        if not (match := opening.match(piece)):
            if "<!ENTITY" in piece:
                raise Unreadable("it declares XML entities, which are never expanded. Export the file again")
            outside, has_root = piece, bool(_ROOT.search(piece))
        else:
            record, closing, outside = piece.rpartition(f"</{match[1]}>")
            if not in_comment:
                number += 1
                found = _parse(trim(record) + closing, parser) if closing else Flaw("it is cut short")
                yield f"record {number}", found
        if "--" in outside:
            in_comment = outside.rfind("<!--") > outside.rfind("-->")
    if has_root and not _CLOSING.search(outside) and not opening.match(outside):
        yield f"after record {number}", Flaw("the file is cut short, so records may be missing", lost=False)


def _parse(record: str, parser: etree.XMLParser) -> Element | Flaw:
    try:
        return etree.fromstring(record.encode(), parser)
    except etree.XMLSyntaxError as error:
        if "<mml:" in record and "xmlns:mml" not in record.partition(">")[0]:
            # The prefix may be declared on the document's root, or only in its DTD.
            return _parse(record.replace(">", f' xmlns:mml="{_MATHML[1:-1]}">', 1), parser)
        if "depth" in error.msg:
            return Flaw("its XML is nested deeper than the limit of 256 levels")
        return Flaw(f"its XML is damaged ({error.msg.partition(', line')[0].strip()})")


def text_of(element: Element) -> str:
    """An element's whole text. A superscript keeps its tag, so that 10<sup>5</sup> never reads 105."""
    if not len(element):
        return element.text or ""
    parts = [element.text or ""]
    for child in element:
        tag = str(child.tag)
        inner = _formula(child) if tag.startswith(_MATHML) else text_of(child)
        is_raised = tag == "sup" or "superscript" in child.get("face", "")
        parts += (f"<sup>{inner}</sup>" if is_raised else inner, child.tail or "")
    return "".join(parts)


def _formula(element: Element) -> str:
    name = str(element.tag).removeprefix(_MATHML)
    if name.startswith("annotation"):
        return ""
    if not len(element):
        return " " if name == "mspace" else element.text or ""
    parts = list(map(_formula, element))
    layout = _MATH_LAYOUTS.get(name)
    if layout and len(parts) >= layout.count("{}"):
        return layout.format(*parts)
    return f"√({''.join(parts)})" if name == "msqrt" else "".join(parts)
