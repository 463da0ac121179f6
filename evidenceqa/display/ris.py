"""The cited studies as RIS, for a reference manager. Each carries its quotes and findings as notes."""

from collections.abc import Iterator

from evidenceqa.answer.model import Evidence
from evidenceqa.answer.naming import surname
from evidenceqa.display import wording
from evidenceqa.display.page import Page, describe_methods
from evidenceqa.records import Record
from evidenceqa.sources.files.own_exports import QUOTED_FOR
from evidenceqa.sources.files.values import TABLES, is_group

Field = tuple[str, object]

_LINK_LABELS = {field: label for label, field in reversed(TABLES["links"].items())}


def write(page: Page) -> bytes:
    """RIS has no head, so the methods and the exclusions are notes of the first entry."""
    answer, findings = page.answer, dict[Record, list[Field]]()
    for block in page.table.blocks:
        for row in block.rows:
            for cells in row.lines:
                said = (block.heading, row.name, *(text for cell in cells.texts[1:] for text in cell))
                findings.setdefault(cells.record, []).append(("N1", f"Finding: {'; '.join(said)}"))
    cited = dict.fromkeys([*page.cited, *findings])
    entries = [[*_entry(answer, record), *findings.get(record, ())] for record in cited]
    entries = entries or [[("TY", "GEN"), ("TI", answer.question.text)]]
    left_out = (
        f"Excluded ({reason}): {wording.reference(record)}"
        for reason, records in page.listed_out.items()
        for record in records
    )
    entries[0] += [
        ("N1", note)
        for note in (f"Methods: {describe_methods(answer)}", *page.notes, page.left_out_count, *left_out)
    ]
    lines = []
    for entry in entries:
        # A line break in a value would begin a field of its own.
        lines += [
            f"{tag}  - {wording.printable(' '.join(str(value).split()))}" for tag, value in entry if value
        ]
        lines += ["ER  - ", ""]
    return "\r\n".join(lines).encode()


def _entry(answer: Evidence, record: Record) -> Iterator[Field]:
    yield "TY", "JOUR"
    yield "TI", f"{record.title} [{wording.PARAPHRASE}]" if record.paraphrase else record.title
    yield from (("AU", _with_comma(author)) for author in record.authors)
    yield from (("PY", record.year), ("JO", record.journal), ("DO", record.doi), ("AN", record.pmid))
    yield from (("DP", "NLM" * bool(record.pmid)), ("UR", wording.address(record)), ("AB", record.abstract))
    yield from (("KW", keyword) for keyword in record.keywords)
    yield from (("LA", record.language), ("M3", "; ".join(record.publication_types)))
    yield from (
        ("Y2", answer.search.date.replace("-", "/")),
        ("N1", wording.SAMPLE_NOTICE * record.paraphrase),
    )
    yield "N1", f"{QUOTED_FOR}{answer.question.text}"
    # In PubMed's words, so that the record has the same status when it is read again.
    for field, label in _LINK_LABELS.items():
        for cited in getattr(record, field):
            yield "N1", f"{label}: {'PMID: ' * cited.isdecimal()}{cited}"
    for card in answer.cards:
        quotes = [quote for quote in card.quotes if quote.record == record]
        yield from (("N1", caution) for caution in wording.cautions(card) if quotes)
        for quote in quotes:
            yield "N1", f"{wording.heading(answer.question, card, quote) or 'Context'}: “{quote.text}”"


def _with_comma(author: str) -> str:
    """A reference manager takes "Smith AB" for a person called AB, and a group for one called Group.

    EndNote marks a group by a comma at the end of its name, or by doubling the first.
    """
    family = surname(author)
    if family != author and author.startswith(family) and not (is_group(family) and " " in family):
        return f"{family}, {author[len(family) :].strip(', ')}"
    if "," in author:
        return author.replace(",", ",,", 1) if is_group(author) else author
    return f"{author}," if " " in author else author
