"""A Word document in the product's look. All formatting lies in named styles, so a user can restyle it."""

import datetime
import io
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor

from evidenceqa.display.wording import MARKS, Mark, printable

_SANS, _SERIF = "Calibri", "Cambria"
_INK, _MUTED, _LINE = "1F2124", "5F6368", "D0D3D8"
_TONES = {"benefit": "0F5FB0", "harm": "B8420A", "adverse": "963F7C", "neutral": _INK}
TONES = {mark.name: _TONES.get(mark.name, _MUTED) for mark in MARKS.values()}
_TEXT_CM = 18


class _Style(NamedTuple):
    """Sizes are in points. A style that ``leads`` stays on the page of what follows it."""

    font: str
    size: float
    colour: str = _INK
    bold: bool = False
    before: float = 0
    after: float = 0
    leads: bool = False


_STYLES = {
    "Normal": _Style(_SANS, 10, after=4),
    "Title": _Style(_SERIF, 18, bold=True, after=3),
    "Heading 1": _Style(_SERIF, 13, bold=True, before=10, after=2, leads=True),
    "Heading 2": _Style(_SANS, 9.5, bold=True, before=6, leads=True),
    "Lead": _Style(_SANS, 10.5, bold=True, before=6, after=1, leads=True),
    "Detail": _Style(_SANS, 8.5, _MUTED, leads=True),
    "Caution": _Style(_SANS, 8.5, "7D5500", before=1, after=1, leads=True),
    "Quote": _Style(_SERIF, 9.5, before=3),
    "Cell": _Style(_SANS, 8.5, before=1, after=1),
    "Cell Heading": _Style(_SANS, 8.5, _MUTED, bold=True, before=2, after=1, leads=True),
    "Cell Comparator": _Style(_SERIF, 10.5, bold=True, before=6, after=1, leads=True),
    "Cell Outcome": _Style(_SANS, 9, bold=True, before=3, leads=True),
    "Small Print": _Style(_SANS, 8, _MUTED, before=2),
    "List Bullet": _Style(_SANS, 8.5),
    "List Number": _Style(_SANS, 8.5, after=1),
    "Footer": _Style(_SANS, 8, _MUTED),
}


class Paper:
    """An A4 document. Empty text adds nothing."""

    def __init__(self, title: str, *, footer: str) -> None:
        self._document: Any = docx.Document()
        about = self._document.core_properties
        about.title, about.author, about.comments = printable(title)[:250], "", "Made with evidenceqa"
        about.created = about.modified = datetime.datetime.now(datetime.UTC)
        about.last_modified_by = ""
        section = self._document.sections[0]
        section.page_width, section.page_height = Cm(21), Cm(29.7)
        section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Cm(
            (21 - _TEXT_CM) / 2
        )
        foot = section.footer.paragraphs[0]
        foot.add_run(f"{footer}  ·  ")
        foot._p.append(_element("w:fldSimple", instr="PAGE"))
        self._define_styles()
        self._ids = {style.name: style.style_id for style in self._document.styles}

    def add(self, text: str, style: str = "Normal", *, new_page: bool = False) -> Any:
        paragraph = self._document.add_paragraph(printable(text), style) if text else None
        if paragraph and new_page:
            paragraph.paragraph_format.page_break_before = True
        return paragraph

    def link(self, paragraph: Any, text: str, address: str) -> None:
        run = self.run(paragraph, text, "Link" if address else "Strong")
        if address:
            link = _element("w:hyperlink")
            link.set(
                qn("r:id"), paragraph.part.relate_to(address, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
            )
            paragraph._p.append(link)
            link.append(run._r)

    def quotation(self, mark: Mark) -> Any:
        return self._document.add_paragraph(style=f"Quote: {mark.heading}")

    def run(self, paragraph: Any, text: str, style: str | None = None) -> Any:
        run = paragraph.add_run(printable(text))
        # By its id: looking a style up by name takes a millisecond, and a table has thousands of runs.
        run._r.style = style and self._ids[style]
        return run

    def table(self, columns: Sequence[str], rows: Iterable[Sequence[str]], shares: Sequence[float]) -> Any:
        """A line of a cell that opens with a class's sign takes that class's colour."""
        table = self._document.add_table(0, len(columns))
        table.autofit = False
        for column, share in zip(table.columns, shares, strict=True):
            column.width = Cm(_TEXT_CM * share / sum(shares))
        signs = {mark.sign: mark.heading for mark in MARKS.values()}
        for number, texts in enumerate([columns, *rows]):
            for cell, text in zip(self.row(table, "Cell" if number else "Cell Heading"), texts, strict=True):
                for line in text.splitlines(keepends=True):
                    self.run(cell.paragraphs[0], line, signs.get(line.partition(" ")[0]))
        return table

    def row(self, table: Any, style: str = "Cell") -> Any:
        """The empty cells of a new row."""
        row = table.add_row()
        row._tr.get_or_add_trPr().append(
            _element("w:tblHeader" if style == "Cell Heading" else "w:cantSplit")
        )
        for cell in (cells := row.cells):
            cell._tc.get_or_add_tcPr().append(_border("w:tcBorders", "bottom", _LINE, 4))
            cell.paragraphs[0]._p.style = self._ids[style]
        return cells

    def band(self, table: Any, text: str, style: str) -> None:
        """A heading across a table."""
        first, *others = self.row(table, style)
        for cell in others:
            cell._tc.getparent().remove(cell._tc)
        first._tc.grid_span, first.width = 1 + len(others), Cm(_TEXT_CM)
        self.run(first.paragraphs[0], text)

    def picture(self, cell: Any, image: io.BytesIO, centimetres: float, description: str) -> None:
        shape = cell.paragraphs[0].add_run().add_picture(image, width=Cm(centimetres))
        shape._inline.docPr.set("descr", printable(description))

    def to_bytes(self) -> bytes:
        content = io.BytesIO()
        self._document.save(content)
        return content.getvalue()

    def _define_styles(self) -> None:
        for name, look in _STYLES.items():
            self._define(name, look)
        self._define("Aside", _Style(_SANS, 8, _MUTED), WD_STYLE_TYPE.CHARACTER)
        self._define("Link", _Style(_SANS, 8.5, "146E69", bold=True), WD_STYLE_TYPE.CHARACTER)
        for mark in MARKS.values():
            self._define(mark.heading, _Style(_SANS, 9, TONES[mark.name], bold=True), WD_STYLE_TYPE.CHARACTER)
            rule = _border("w:pBdr", "left", _TONES.get(mark.name, _LINE), 12, space=8)
            style = self._define(f"Quote: {mark.heading}", _STYLES["Quote"], border=rule)
            style.paragraph_format.left_indent, style.paragraph_format.keep_together = Pt(10), True

    def _define(
        self, name: str, look: _Style, kind: Any = WD_STYLE_TYPE.PARAGRAPH, border: Any = None
    ) -> Any:
        styles = self._document.styles
        style = styles[name] if name in styles else styles.add_style(name, kind)
        # The template's theme fonts and blue rule would outweigh what is set here.
        for inherited in style.element.xpath("w:rPr | w:pPr/w:pBdr"):
            inherited.getparent().remove(inherited)
        font = style.font
        font.name, font.size, font.bold = look.font, Pt(look.size), look.bold
        font.color.rgb = RGBColor.from_string(look.colour)
        if kind == WD_STYLE_TYPE.PARAGRAPH:
            if border is not None:
                style.element.get_or_add_pPr().append(border)
            spacing = style.paragraph_format
            spacing.space_before, spacing.space_after = Pt(look.before), Pt(look.after)
            spacing.line_spacing, spacing.keep_with_next = 1.0, look.leads
        return style


def _element(tag: str, **values: object) -> Any:
    return OxmlElement(tag, {qn(f"w:{name}"): str(value) for name, value in values.items()})


def _border(tag: str, side: str, colour: str, eighths: int, space: int = 0) -> Any:
    border = _element(tag)
    border.append(_element(f"w:{side}", val="single", sz=eighths, space=space, color=colour))
    return border
