"""Every format is read by what it holds, however it was saved."""

import csv
import dataclasses
import gzip
import json

import pytest
from sample_exports import STUDIES, TEXTS, as_studies, table, workbook

import evidenceqa as eq
from evidenceqa.sources.files import Pasted, Upload

SAVINGS = {
    "as it is": str.encode,
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "no last line break": lambda text: text.rstrip().encode(),
    "blank lines around": lambda text: f"\n\n{text}\n\n".encode(),
}
TAGGED = ["MEDLINE", "RIS", "Web of Science"]


def upload(content, name="export.dat"):
    return eq.read(Upload(name, content.encode() if isinstance(content, str) else content))


def ris(*lines):
    return upload("\n".join(["TY  - JOUR", "TI  - Rest", *lines, "ER  - \n"]))[0]


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("name", TEXTS)
def test_a_format_gives_the_same_records_however_it_is_saved_or_named(name, saving):
    records = upload(SAVINGS[saving](TEXTS[name]), "export.ris")
    assert as_studies(records) == STUDIES
    assert records.report.files[0].format == name
    assert not records.report.warnings


@pytest.mark.parametrize("name", TEXTS)
def test_an_export_can_be_pasted_with_an_indent_in_a_code_fence(name):
    indented = "".join(f"    {line}\n" for line in TEXTS[name].splitlines())
    assert as_studies(eq.read(Pasted(f"```\n{indented}```"))) == STUDIES


@pytest.mark.parametrize("name", [*TAGGED, "BibTeX", "PubMed text", "table"])
def test_a_title_above_the_records_is_no_record(name):
    assert as_studies(upload(f"Search of 1 May\n\n{TEXTS[name]}")) == STUDIES


@pytest.mark.parametrize("name", TAGGED)
@pytest.mark.parametrize(
    "change",
    [
        lambda line: line[:4].lower() + line[4:] if "-" in line[:5] else line[:2].lower() + line[2:],
        lambda line: line.replace(" ", "\xa0"),
        lambda line: line + "\n",
    ],
    ids=["small letters", "no-break spaces", "empty lines"],
)
def test_tags_survive_an_editor(name, change):
    assert as_studies(upload("\n".join(map(change, TEXTS[name].splitlines())))) == STUDIES


@pytest.mark.parametrize("title", ["TGF-β1", "A device™", "≥5 ± 2 µg", "Zürich"])
def test_utf_8_is_never_taken_for_another_encoding(title):
    assert (
        upload(f"TY  - JOUR\nTI  - Rest with {title} in adults\nER  - \n")[0].title
        == f"Rest with {title} in adults"
    )


def test_records_that_straddle_the_reading_buffer_are_whole():
    records = eq.read(Upload("many", TEXTS["RIS"].encode() * 900), deduplicate=False)
    assert as_studies(records) == STUDIES * 900


def test_medline_gives_wrapped_text_types_headings_and_links():
    (record,) = upload(
        "PMID- 7\nTI  - Rest for\n      sprains.\n"
        "AB  - RESULTS: Pain \n      fell in\n      HIV- positive adults.\n"
        "CI  - Copyright 2020.\nFAU - Author, Ann B\nAU  - Author AB\nLA  - eng\nSI  - figshare/10.6084/m9\n"
        "SI  - ClinicalTrials.gov/NCT01234567\nPT  - Retracted Publication\nTA  - J Sprains\n"
        "RIN - J Sprains. 2021. PMID: \n      8\nEIN - J Sprains. 2020;3:4\nMH  - *Pain/drug therapy\n"
        "OAB - Otro resumen.\nAID - S1 [pii]\n"
    )
    assert record == eq.Record(
        pmid="7",
        title="Rest for sprains.",
        abstract="RESULTS: Pain fell in HIV- positive adults.",
        authors=["Author AB"],
        journal="J Sprains",
        language="eng",
        publication_types=["Retracted Publication"],
        keywords=["Pain"],
        registry_ids=["NCT01234567"],
        retraction_in=["8"],
        erratum_in=["J Sprains. 2020;3:4"],
    )


@pytest.mark.parametrize("end", ["ER  -\nNL  - J Sprains\n", ""], ids=["with ER", "without"])
@pytest.mark.parametrize(
    "between", ["Record #2 of 3\nProvider: A press\n", "Link to the Ovid Full Text or citation: x\n\n2.\n"]
)
def test_nothing_between_ris_records_enters_an_abstract(between, end):
    one = "TY  -  JOUR\nT1  -  {}\nN2  -  Pain\nfell.\n" + end + "\n"
    records = upload(f"1.\n{one.format('Rest')}{between}{one.format('Ice')}")
    assert [(record.title, record.abstract) for record in records] == [
        ("Rest", "Pain fell."),
        ("Ice", "Pain fell."),
    ]


def test_a_ris_record_need_not_open_with_its_type():
    records = upload("AB  - Pain fell.\nTY  - JOUR\nTI  - Rest\nER  - \nTI  - Ice\nER  - \n")
    assert [(record.title, record.abstract) for record in records] == [("Rest", "Pain fell."), ("Ice", "")]


@pytest.mark.parametrize(
    ("lines", "pmid"),
    [
        (["AN  - 21553931", "DP  - NLM", "C2  - 3084331"], "21553931"),
        (["C2  - 38580657", "DB  - Scopus"], "38580657"),
        (["AN  - CN-00778158", "C3  - EMBASE 643589775,PUBMED 38407106"], "38407106"),
        (["C5  - 38773066", "DB  - Embase"], "38773066"),
        (["C5  - 38773066", "DB  - Medline"], "38773066"),
        (["ID  - 12345678", "DB  - Ovid MEDLINE(R)"], "12345678"),
        (["UR  - https://pubmed.ncbi.nlm.nih.gov/123/"], "123"),
        (["N1  - PMID: 123"], "123"),
        (["U1  - 99000003 [PMID]", "U1  - PMC9900003 [PMCID]"], "99000003"),
        (["AN  - MEDLINE:123"], "123"),
        (["AN  - 12345678"], "12345678"),
        (["AN  - 123", "DB  - cmedm", "DP  - EBSCOhost"], "123"),
        (["AN  - 10555123", "DB  - ccm", "N1  - research. NLM UID: 0372351. PMID: NLM123."], "123"),
        (["UR  - https://search.ebscohost.com/login.aspx?direct=true&db=mdc&AN=123&site=ehost"], "123"),
        (["L2  - http://ovidsp.ovid.com/ovidweb.cgi?T=JS&D=prem2&NEWS=N&AN=123"], "123"),
        (["L2  - http://ovidsp.ovid.com/ovidweb.cgi?T=JS&D=emed9&NEWS=N&AN=36123456"], ""),
        (["C5  - 1"], ""),
        (["C5  - 1", "DB  - Embase"], ""),
        (["C2  - 2019", "DB  - Scopus"], ""),
        (["C2  - 120000", "AN  - 17", "U1  - 12345678"], ""),
        (["ID  - 3", "DB  - Ovid MEDLINE(R)"], ""),
        (["C2  - PMC5887696"], ""),
        (["C2  - 3084331", "DP  - NLM"], ""),
        (["C3  - EMBASE 64358977"], ""),
        (["C3  - 2019"], ""),
        (["AN  - 643589775"], ""),
        (["AN  - 36123456", "DB  - Embase"], ""),
        (["AN  - 2019-65183-001", "ID  - 369"], ""),
        (["N1  - Comment in: J Sprains. 2020; PMID: 123"], ""),
    ],
)
def test_a_number_in_ris_is_a_pmid_only_where_it_is_one(lines, pmid):
    assert ris(*lines).pmid == pmid


def test_an_exported_digest_is_still_a_paraphrase():
    assert ris("N1  - Model-written paraphrase for demonstration.").paraphrase
    assert not ris("N1  - Read on Monday.").paraphrase


def test_endnote_notes_give_publication_types_and_retractions():
    record = ris("N1  - Author, Ann", "Randomized Controlled Trial", "Retraction in: J Sprains. PMID: 9")
    assert (record.publication_types, record.retraction_in) == (("Randomized Controlled Trial",), ("9",))


@pytest.mark.parametrize(
    "placeholder",
    [
        "[No abstract available]",
        "No abstract.",
        "Abstract not available.",
        "N/A",
        "NaN",
        "-",
        "(no abstract)",
    ],
)
def test_a_placeholder_is_no_abstract(placeholder):
    assert ris(f"AB  - {placeholder}").abstract == ""
    assert ris(f"AB  - {placeholder}", "N2  - None died.").abstract == "None died."


@pytest.mark.parametrize("date", ["2019", "2019/10//", "2019.0", "03/04/2019", "20190304", "Winter 2019"])
def test_the_year_is_found_in_any_spelling_of_a_date(date):
    assert ris(f"DA  - {date}").year == 2019


@pytest.mark.parametrize(
    "cell",
    [
        "Author AB, de Writer C.",
        "Author A.B., de Writer C.",
        "Author, A.B.; de Writer, C.",
        "Author, A.B., de Writer, C.",
        "Author, Ann Beth; de Writer, Cy",
        "Author, A.B. and de Writer, C.",
        "Ann B. Author and Cy de Writer",
        "Ann B. Author|Cy de Writer",
        "Author, Ann B. (ann@example.org); de Writer, Cy [Editor]",
    ],
)
def test_authors_are_spelled_as_in_pubmed(cell):
    assert upload(f'title,authors,abstract\nRest,"{cell}",Pain fell.')[0].authors == (
        "Author AB",
        "de Writer C",
    )


@pytest.mark.parametrize(
    "text",
    [
        table(";"),
        table("\t"),
        table("|"),
        table(header=["PubMed ID", " ARTICLE TITLE", "abstract_note", "Year (published)", "DOI"]),
        table(";", above=[["Title", "my search"], [], ["", "", ""]]),
        table() + ",,,,\n\n",
        table().replace("101", "101.0"),
    ],
)
def test_a_table_is_the_same_under_any_separator_or_header(text):
    assert as_studies(upload(text)) == STUDIES


def test_a_table_of_one_column_keeps_its_commas():
    assert [record.abstract for record in upload("Abstract\nPain fell, and sleep rose.\n", "a.csv")] == [
        "Pain fell, and sleep rose."
    ]


def test_quotation_marks_in_an_unquoted_tab_separated_file_are_text():
    records = upload('TI\tAB\n"Rest" for sprains\tPain fell.\n"Ice\tIt did not.\n')
    assert [record.title for record in records] == ['"Rest" for sprains', '"Ice']


def test_a_cell_that_quotes_another_format_is_text():
    assert upload('title,abstract\nRest,"Pain fell.\nPMID- 5"\n')[0].abstract == "Pain fell. PMID- 5"


@pytest.mark.parametrize(
    "source",
    [
        Upload("a.csv", b"Paper,Text\nRest,Pain fell.\n"),
        Upload("a.csv", b"Paper,Text\n"),
        Pasted("Paper\tText\nRest\tPain fell.\n"),
        Upload("a.xlsx", workbook(Sheet=[["Paper", "Text"], ["Rest", "Pain fell."]])),
    ],
)
def test_unknown_columns_are_listed_with_those_looked_for(source):
    with pytest.raises(eq.EvidenceError, match=r"'Paper', 'Text'.*Abstract.*Title.*PMID"):
        eq.read(source)


def test_a_table_with_no_abstracts_says_so_and_offers_to_fetch_them():
    report = upload("PMID,Title,Journal/Book\n1,Rest,J\n2,Ice,J\n").report
    assert (report.without_abstract, report.fetchable) == (2, 2)
    assert "no Abstract column" in str(report)
    assert "fill_abstracts" in str(report)


def test_a_pmid_that_a_spreadsheet_rounded_is_reported_not_guessed():
    records = upload("pmid,abstract\n2.13E+07,Pain fell.\n")
    assert records[0].pmid == ""
    assert "'2.13E+07' is not a PMID" in records.report.warnings[0]


def test_a_workbook_is_read_from_every_sheet_with_a_header():
    first, second = ([int(value) if value.isdigit() else value for value in s.values()] for s in STUDIES)
    header = list(STUDIES[0])
    data = workbook(Notes=[["About"]], One=[["My search"], [], header, first], Two=[header, [], second])
    records = upload(data)
    assert as_studies(records) == STUDIES
    assert "sheet Notes" in records.report.warnings[0]


def test_a_data_frame_is_read_as_a_table():
    import pandas

    frame = pandas.DataFrame(STUDIES)
    assert as_studies(eq.read(frame)) == as_studies(eq.read(frame.set_index("pmid"))) == STUDIES
    with pytest.raises(eq.EvidenceError, match=r"data frame: its columns are 'Paper', '0'"):
        eq.read(pandas.DataFrame({"Paper": ["Rest"], 0: ["Pain fell."]}))


def test_a_data_frames_cells_may_be_lists_dates_floats_or_missing():
    import numpy
    import pandas

    frame = pandas.DataFrame(
        {
            "Abstract": ["Pain fell.\n```\nSleep rose.", "Ice failed.", None],
            "PMID": [101, None, None],
            "Authors": [["Author A", "Writer B"], numpy.array(["Third C"]), None],
            "Publication Date": pandas.to_datetime(["2011-03-04", None, None]),
            "is_retracted": pandas.array([False, True, None], dtype="boolean"),
        }
    )
    assert list(eq.read(frame)) == [
        eq.Record(
            abstract="Pain fell. ``` Sleep rose.", pmid=101, authors=["Author A", "Writer B"], year=2011
        ),
        eq.Record(abstract="Ice failed.", authors=["Third C"], publication_types=["Retracted Publication"]),
    ]


@pytest.mark.parametrize("packing", [bytes, gzip.compress])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_the_first_accent_may_come_late_in_a_file(encoding, packing):
    plain = f"TY  - JOUR\nTI  - Ice\nAD  - {'A clinic. ' * 250_000}\nER  - \n"
    assert as_studies(upload(packing((plain + TEXTS["RIS"]).encode(encoding)))[1:]) == STUDIES


def test_the_first_accent_may_come_late_in_xml():
    record = "<record><titles><title>{}</title></titles><notes>{}</notes></record>".format
    records = record("Ice", "A clinic. " * 250_000) + record("Zürich", "")
    text = f'<?xml version="1.0" encoding="windows-1252"?><xml><records>{records}</records></xml>'
    assert upload(text.encode("cp1252"))[1].title == "Zürich"


def test_a_character_in_another_encoding_is_shown_and_reported():
    text = f"TY  - JOUR\nTI  - Zürich\nAD  - {'A clinic. ' * 150_000}\nER  - \n"
    records = upload(text.encode() + TEXTS["RIS"].encode("cp1252"))
    assert "2 \ufffd 1" in records[1].abstract
    assert "characters could not be read" in records.report.warnings[0]


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"M{\"u}ller saw 50\% of {CD4} cells", "Müller saw 50% of CD4 cells"),
        (r"50% fell -- by ~5 & more", "50% fell -- by ~5 & more"),
        (r"$p<0.05$, $\geq$50, 2 $\pm$ 1, {\textless}3 {$\mu$}g", "p<0.05, ≥50, 2 ± 1, <3 μg"),
        (r"10$^{5}$ and 10\textsuperscript{6} CO$_{2}$", "10^5 and 10^6 CO2"),
        (r"It did \emph{not} cost \$5 or US$ 6 or US$ 7", "It did not cost $5 or US$ 6 or US$ 7"),
    ],
)
def test_latex_becomes_text_and_loses_no_word(latex, text):
    assert upload(f"@article{{k, abstract = {{{latex}}}}}")[0].abstract == text


def test_bibtex_keeps_entries_with_a_repeated_key_or_field():
    records = upload(
        '@string{j = "J Sprains"}\n'
        "@article{k, title={Rest}, journal=j, author={Ann B. Author and {The Rest Group}}}\n"
        '@ARTICLE{k, Title="Ice"}\n@article{m, title={Heat}, note={a}, note={b}}\n'
    )
    assert [record.title for record in records] == ["Rest", "Ice", "Heat"]
    assert (records[0].journal, records[0].authors) == ("J Sprains", ("Author AB", "The Rest Group"))


def test_pubmed_text_leaves_out_all_that_surrounds_the_abstract():
    records = upload(
        "1. RETRACTED ARTICLE\n\nJ Sprains. 2020 Apr;1:2. doi: 10.1000/ab1.\n\n[Rest for\nsprains].\n\n"
        "[Article in German]\n\nAuthor A(1)(2), Writer B(#).\n\nAuthor information:\n(1)A clinic.\n\n"
        "Retraction in\n    J Sprains. 2021;2:3.\n\nComment in\n    J Ice. 2020.\n\n"
        "METHODS: It began in\n2019. We gave rest.\nRESULTS: Pain fell.\n\nPublisher: Schmerz sank.\n\n"
        "Copyright © 2020 A press.\n\nPMCID: PMC1\nPMID: 5  [Indexed for MEDLINE]\n\n"
        "Conflict of interest statement: None.\n\n\n"
        "2. J Ice. 2021;1:2.\n\nIce.\n\n[No authors listed]\n\nDOI: 10.1000/ab2\nPMID: 6\n"
    )
    assert list(records) == [
        eq.Record(
            pmid="5",
            title="[Rest for sprains].",
            abstract="METHODS: It began in 2019. We gave rest.\n\nRESULTS: Pain fell.",
            doi="10.1000/ab1",
            year=2020,
            authors=["Author A", "Writer B"],
            journal="J Sprains",
            publication_types=["Retracted Publication"],
            retraction_in=["J Sprains. 2021;2:3."],
        ),
        eq.Record(pmid="6", title="Ice.", doi="10.1000/ab2", year=2021, journal="J Ice"),
    ]


def test_pubmed_text_with_no_numbers_gives_every_record():
    assert as_studies(upload(TEXTS["PubMed text"].replace("1. J", "J").replace("2. J", "J"))) == STUDIES


def test_json_keeps_every_field_of_a_record():
    record = eq.Record(pmid="1", abstract="A.\n\nB.", authors=["Author A"], concern_in=["2"], paraphrase=True)
    assert upload(json.dumps(record.to_dict()))[0] == record


@pytest.mark.parametrize("nothing", ["", None, [], [None], float("nan")])
def test_an_empty_value_in_json_is_an_absent_field(nothing):
    names = [field.name for field in dataclasses.fields(eq.Record)]
    line = json.dumps({**dict.fromkeys([*names, "notes", "url"], nothing), "abstract": "Pain fell."})
    assert list(upload(line)) == [eq.Record(abstract="Pain fell.")]


def test_vendors_exports_give_their_known_counts(formats):
    with (formats / "expected.tsv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if not row["file"].startswith("esearch")]
    found = {row["file"]: eq.read(formats / row["file"]) for row in rows}
    counts = {
        name: (len(records), len(records) - records.report.without_abstract)
        for name, records in found.items()
    }
    assert counts == {row["file"]: (int(row["records"]), int(row["with_abstract"])) for row in rows}
    assert not any(records.report.skipped for records in found.values())


def test_one_search_gives_the_same_records_in_each_vendors_format(formats):
    names = ["csv/embase.csv", "csv/embase_resaved_excel.csv", "xlsx/embase.xlsx", "ris/embase_com.ris"]
    first, *others = (as_studies(eq.read(formats / name)) for name in names)
    assert others == [first] * 3


def test_three_exports_of_one_search_merge(formats):
    records = eq.read(*formats.glob("*/reflib_blue_light.*"))
    assert (len(records), records.report.read, records.report.merged) == (102, 284, 182)
