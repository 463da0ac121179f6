import csv
import io
import json
import zipfile

import docx
import lxml.html
import mistune
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_answers import DOLLARS, FORMULA, HARM, SCRIPT, WORSE, answer_of, study, whole_answer

import evidenceqa as eq
from evidenceqa.display import markdown
from evidenceqa.display.formats import FORMATS, export


def edited():
    answer = whole_answer()
    return answer.relabel(answer.sentences[0], "direction unclear").pin(answer.studies[1].quotes[0])


def from_markdown(source):
    convert = mistune.create_markdown(escape=False, plugins=["table", "math", "strikethrough"])
    return lxml.html.fromstring(convert(source))


def as_read(answer, suffix, **options):
    """The text that someone sees who opens the file."""
    content = export(answer, f"a{suffix}", **options)
    if suffix == ".docx":
        return "\n".join(paragraph.text for paragraph in docx.Document(io.BytesIO(content)).paragraphs)
    if suffix == ".html":
        return lxml.html.fromstring(content).text_content()
    if suffix == ".md":
        return from_markdown(content.decode()).text_content()
    if suffix == ".json":
        return json.dumps(json.loads(content), ensure_ascii=False)
    return content.decode()


@pytest.mark.parametrize("suffix", FORMATS)
def test_an_export_has_quotes_citations_the_date_exclusions_and_methods(suffix):
    shown = as_read(edited(), suffix)
    expected = [HARM, DOLLARS, f"A trial {SCRIPT}", "Author3", "2026-03-04", "retracted", f"Rats {SCRIPT}"]
    expected += ["50 of 1,240 records", "The user pinned 1 sentence, set 1 label.", "not a systematic review"]
    assert [words for words in expected if words.lower() not in shown.lower()] == []


@pytest.mark.parametrize("suffix", FORMATS)
def test_an_export_marks_digests(suffix):
    content = as_read(answer_of(study(3, (HARM, WORSE), paraphrase=True)), suffix)
    assert "more relapses than rest" in content
    assert "model-written paraphrase" in content


@pytest.mark.parametrize("suffix", FORMATS)
def test_an_empty_answer_with_control_characters_still_exports(suffix):
    assert "does not show that no evidence exists" in as_read(answer_of(text="Why\x00\x0b\ud800?"), suffix)


@pytest.mark.parametrize("suffix", [".docx", ".html", ".md", ".ris"])
def test_a_label_that_the_user_set_says_so(suffix):
    assert as_read(edited(), suffix).count("label set by the user") == 1


def test_html_is_one_file_that_runs_and_loads_nothing():
    content = export(whole_answer(), "a.HTML")
    assert HARM in lxml.html.fromstring(content).text_content()
    assert not lxml.html.fromstring(content).xpath("//script | //link | //*[@src]")
    assert b"url(" not in content


def test_word_underlines_hedges_and_describes_its_pictures():
    document = docx.Document(io.BytesIO(export(whole_answer(), "a.docx")))
    assert [run.text for each in document.paragraphs for run in each.runs if run.underline] == ["may"]
    axis, *whiskers = (shape._inline.docPr.get("descr") for shape in document.inline_shapes)
    assert "log axis" in axis
    assert whiskers == [
        "Author1 2020, Pain: RR 0.80 (0.65 to 0.98)",
        "Author3 2001, Relapses: RR 1.5 (1.1 to 2.2)",
    ]
    assert [cell.text for cell in document.tables[0].rows[-1].cells][1:3] == [
        "▼ Worse",
        "zorblax: 12%\nplacebo: 4%",
    ]


@pytest.mark.parametrize("suffix", [".docx", ".html", ".md", ".ris"])
def test_a_document_counts_what_was_left_out_and_lists_it_on_request(suffix):
    left_out = [
        (eq.Record(title=f"Sprains in mice, part {n}", authors=("Author AB",)), "an animal study")
        for n in range(30)
    ]
    answer = answer_of(study(3, (HARM, WORSE)), left_out=left_out)
    assert "30 left out: an animal study." in as_read(answer, suffix)
    assert "Sprains in mice" not in as_read(answer, suffix)
    assert as_read(answer, suffix, exclusions=True).count("Sprains in mice") == 30


@pytest.mark.parametrize("suffix", [".docx", ".html", ".md"])
def test_a_document_follows_the_grouping_and_links_its_references(suffix):
    by_study, by_finding = (as_read(whole_answer().with_grouping(by), suffix) for by in ("study", "finding"))
    assert ("What the reviews conclude" in by_study, "What the reviews conclude" in by_finding) == (
        True,
        False,
    )
    assert by_study.index("What the studies found") < by_study.index("References") < by_study.index("Methods")
    content = export(whole_answer(), f"a{suffix}")
    if suffix == ".docx":
        content = zipfile.ZipFile(io.BytesIO(content)).read("word/_rels/document.xml.rels")
    assert b"https://pubmed.ncbi.nlm.nih.gov/3/" in content


def test_a_spreadsheet_has_a_row_for_each_finding():
    rows = csv.DictReader(io.StringIO(export(whole_answer(), "a.csv").decode("utf-8-sig")))
    columns = ("pmid", "outcome", "comparator", "verdict", "value", "estimate")
    assert [tuple(row[name] for name in columns) for row in rows if row["kind"] == "finding"] == [
        ("1", "Pain", "placebo", "better", "", "0.8"),
        ("3", "Relapses", "rest", "worse", "", "1.5"),
        ("2", "Nausea", "placebo", "worse", "12%", ""),
    ]


@given(st.text("ab1 .)(*_`[]<>&#;|\\$~=+-!:/", min_size=1).filter(str.strip))
def test_markdown_shows_any_text_as_it_is_written(text):
    root = from_markdown(markdown.escaped(text))
    assert (root.tag, len(root), root.text) == ("p", 0, " ".join(text.split()))


def test_no_cell_of_a_spreadsheet_is_a_formula():
    answer = answer_of(
        study(3, (FORMULA, WORSE), title="=1+1", population="-2", arms=("\x00@a",)), text=" +1"
    )
    rows = list(csv.DictReader(io.StringIO(export(answer, "a.csv").decode("utf-8-sig"))))
    assert (rows[0]["text"], rows[0]["title"], rows[0]["set_by"]) == (f"'{FORMULA}", "'=1+1", "model")
    assert not [cell for row in rows for cell in row.values() if cell.lstrip().startswith(tuple("=+-@"))]


@pytest.mark.parametrize("paraphrase", [False, True])
def test_ris_reads_back_as_the_cited_studies(tmp_path, paraphrase):
    answer = whole_answer(paraphrase=paraphrase)
    records = eq.read(answer.save(tmp_path / "a.ris"))
    assert [(r.pmid, r.authors, r.abstract, r.paraphrase) for r in records] == [
        (card.record.pmid, card.record.authors, card.record.abstract, paraphrase) for card in answer.cards
    ]


def test_a_line_break_cannot_begin_a_field_of_ris():
    answer = answer_of(study(3, (HARM, WORSE)), text="Why?\r\nER  - \r\nTY  - JOUR")
    assert export(answer, "a.ris").decode().splitlines().count("TY  - JOUR") == 1


def test_json_opens_again_with_the_users_edits(tmp_path):
    answer = edited().drop(3).with_length(ratio=0.9)
    path = answer.save(tmp_path / "a.json")
    assert eq.load_answer(path) == answer
    values = json.loads(path.read_bytes())
    assert values["format"] == 2
    assert [quote["set_by"] for quote in values["sentences"]] == ["user", "model", "model", "model"]
    assert [each["reason"] for each in values["excluded"]] == ["dropped by the user", "retracted"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "Cannot read"),
        (b'{"format": 1, "que', "not whole JSON"),
        (b"\xff\x00PK", "not whole JSON"),
        (b"[" * 100_000, "not whole JSON"),
        (b"[]", "not a saved answer"),
        (b'{"format": 99}', "newer format"),
        (b'{"format": 1}', "damaged"),
    ],
    ids=range(7),
)
def test_a_file_that_is_no_saved_answer_is_refused_with_the_cause(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "a.json").write_bytes(content)
    with pytest.raises(eq.EvidenceError, match=cause):
        eq.load_answer(tmp_path / "a.json")


def test_an_unknown_format_lists_the_known_ones(tmp_path):
    with pytest.raises(eq.EvidenceError, match=r"\.docx, \.html"):
        whole_answer().save(tmp_path / "a.pdf")


def test_a_failed_export_leaves_the_existing_file_whole(tmp_path, monkeypatch):
    path = tmp_path / "a.md"
    path.write_text("mine")
    monkeypatch.setattr(markdown, "describe_methods", lambda answer: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        whole_answer().save(path)
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("a.md", "mine")]
