"""Files that were joined end to end give the records of each."""

import csv
import io
from itertools import product

import pytest
from sample_exports import STUDIES, TEXTS, as_studies, table, workbook

import evidenceqa as eq
from evidenceqa.sources.files import Upload, formats


def read(text):
    return eq.read(Upload("joined.txt", text.encode()), deduplicate=False)


def reordered(separator, above=()):
    text = io.StringIO()
    names = [*reversed(STUDIES[0]), "authors"]
    rows = [*above, names, *([study.get(name, "") for name in names] for study in STUDIES)]
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("first", TEXTS)
def test_any_format_may_follow_any_other(first):
    for second in TEXTS:
        records = read(f"\ufeff{TEXTS[first].rstrip()}\n\ufeff{TEXTS[second]}")
        assert (second, as_studies(records), records.report.warnings) == (second, STUDIES * 2, ())


@pytest.mark.parametrize(("first", "second"), list(product(["MEDLINE", "RIS"], repeat=2)))
def test_a_file_with_no_last_line_break_runs_into_no_other(first, second):
    assert as_studies(read(TEXTS[first].rstrip("\n") + TEXTS[second])) == STUDIES * 2


def test_a_joint_is_found_wherever_it_lies_in_the_reading_buffer(monkeypatch):
    monkeypatch.setattr(formats, "_LOOKAHEAD", 400)
    for size in range(500, 1500, 37):
        monkeypatch.setattr(formats, "_CHUNK", size)
        text = (TEXTS["MEDLINE"] * 3 + TEXTS["RIS"] * 3 + table() * 3) * 2
        assert as_studies(read(text)) == STUDIES * 18


def test_a_vendors_lines_above_a_second_file_enter_no_abstract():
    above = "Record #1 of 2\nProvider: A press\n\n"
    assert as_studies(read(f"{TEXTS['MEDLINE'].rstrip()}\n{above}{TEXTS['RIS']}")) == STUDIES * 2


def test_a_note_in_ris_that_quotes_another_format_is_text():
    (record,) = read("TY  - JOUR\nTI  - Rest\nN1  - See\nPMID- 5\nOWN - NLM\nAB  - Pain fell.\nER  - \n")
    assert (record.title, record.abstract, record.pmid) == ("Rest", "Pain fell.", "")


def test_a_cell_that_quotes_a_record_or_a_header_is_text():
    (record,) = read('title,abstract\nRest,"Pain fell.\nPMID- 5\nTI  - Ice\ntitle;abstract\nSleep rose."\n')
    assert record.abstract.endswith("Sleep rose.")


@pytest.mark.parametrize("separator", ",;\t")
def test_a_second_header_may_have_another_order_and_separator(separator):
    assert as_studies(read(table() + reordered(separator))) == STUDIES * 2


def test_the_heading_of_a_second_table_is_no_record():
    records = read(table(header=STUDIES[0]) + reordered(",", above=[["", "My search"]]))
    assert as_studies(records) == STUDIES * 2
    assert "heading of the table below" in records.report.warnings[0]


def test_a_second_header_in_a_workbook_is_followed():
    rows = [["title", "abstract"], ["Rest", "Pain fell."], ["Abstract", "Title"], ["Sleep rose.", "Ice"]]
    records = eq.read(Upload("a.xlsx", workbook(Sheet=rows)))
    assert [(record.title, record.abstract) for record in records] == [
        ("Rest", "Pain fell."),
        ("Ice", "Sleep rose."),
    ]


def test_a_record_that_holds_names_of_columns_is_no_header():
    records = read("title,year,source,abstract\nAbstracts,2020,PubMed,\nRest,2021,PubMed,Pain fell.\n")
    assert [record.title for record in records] == ["Abstracts", "Rest"]


@pytest.mark.parametrize("last", ["Pain fell.", '"Pain fell, then rose."'])
def test_tables_that_are_run_together_are_refused_and_never_swapped(last):
    with pytest.raises(eq.EvidenceError, match="Put a line break"):
        read(f"title,abstract\nIce,It failed.\nRest,{last}abstract,title\nSleep rose.,Heat\n")


def test_text_that_is_passed_over_is_reported():
    assert (
        "text above the first RIS record" in read("Pain fell. " * 40 + "\n" + TEXTS["RIS"]).report.warnings[0]
    )
    assert "rest of the file was not read" in read(TEXTS["PubMed XML"] + "Pain fell.").report.warnings[0]


def test_real_exports_give_the_same_records_joined_as_apart(formats):
    files = sorted(
        file
        for folder in ("bibtex", "endnote_xml", "medline", "pubmed_csv", "ris", "wos_tagged")
        for file in (formats / folder).iterdir()
    )
    files += [formats / "csv" / name for name in ("scopus.csv", "covidence.csv", "cochrane_central.csv")]
    for order in (files, files[::-1]):
        together = Upload("all", b"\n".join(file.read_bytes() for file in order))
        assert list(eq.read(together, deduplicate=False)) == list(eq.read(order, deduplicate=False))


@pytest.mark.parametrize("first", ["Title,Abstract\nIce,Pain fell.\n", "PMID,Title\n12,Ice\n"])
@pytest.mark.parametrize(
    "second",
    [
        '"SEARCH QUERY","rest:ti"\n----------\n\n"Title","Abstract"\n"Rest","Pain rose."\n',
        "SEARCH QUERY;rest:ti;;\n----------;;;\n;;;\nTitle;Abstract;DOI;Year\nRest;Pain rose.;;\n",
        '"About the data: Exported on Jan 01, 2024."\nTitle,Abstract\nRest,Pain rose.\n',
    ],
)
def test_the_rows_above_a_second_header_are_no_records(first, second):
    assert [record.title for record in read(first + second)] == ["Ice", "Rest"]
