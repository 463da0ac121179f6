"""Files that are missing, damaged, cut short or too large."""

import gzip
import io
import random
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sample_exports import STUDIES, TEXTS, as_studies, workbook

import evidenceqa as eq
from evidenceqa.sources.files import Upload, collecting, entries, stream, tables

STREAMED = [name for name in TEXTS if name != "JSON"]


def zipped(name):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(name, "text")
    return data.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"Not a list of papers.", "no records in a known format"),
        (b"%PDF-1.7", "PDF"),
        (b"\xd0\xcf\x11\xe0 an old workbook", "old Excel"),
        (b"<!DOCTYPE html><html><body>Sign in</body></html>", "web page"),
        (random.Random(0).randbytes(5000), "not text"),
        (b"\x1f\x8b not gzip at all", "gzip data is damaged"),
        (zipped("word/document.xml"), "not an Excel workbook"),
        (zipped("xl/workbook.xml"), "workbook is damaged"),
        (workbook(Sheet=[["title"]])[:900], "workbook is damaged"),
        (b'{"paper": "Rest"}', "its keys are 'paper'"),
        (b'{"title": ' + b"[" * 100_000, "nested too deeply"),
        (b"title,abstract\nRest,Pain fell, and rose.\n", "more cells than the header"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_refused_in_one_line_with_its_name_and_the_cause(data, cause):
    with pytest.raises(eq.EvidenceError, match=rf"^Cannot read export\.ris: [^\n]*{cause}[^\n]*$"):
        eq.read(Upload("export.ris", data))


@pytest.mark.parametrize("source", ["no such file.ris", "", "a\0b", "x" * 5000, 5, None, b"bytes", {"a": 1}])
def test_what_is_no_file_is_refused(source):
    with pytest.raises(eq.EvidenceError):
        eq.read(source)


def test_a_stream_refuses_a_missing_file(tmp_path):
    with pytest.raises(eq.EvidenceError, match="no such file"):
        list(stream(tmp_path / "absent.xml"))


def test_a_folder_gives_its_readable_files_and_reports_the_others(tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "a[1].nbib").write_text(TEXTS["MEDLINE"], encoding="utf-8")
    (tmp_path / "more" / "b.txt").write_text(TEXTS["RIS"], encoding="utf-8")
    (tmp_path / "more" / "paper.pdf").write_bytes(b"%PDF-1.7")
    for name in (".DS_Store", "README.txt", "a.xml.gz.md5"):
        (tmp_path / name).write_text("Not an export.")
    records = eq.read(tmp_path)
    assert as_studies(records) == STUDIES
    assert [file.name for file in records.report.files] == ["a[1].nbib", "more/b.txt"]
    assert [note.where for note in records.report.of_kind("skipped")] == ["more/paper.pdf"]
    assert len(eq.read(tmp_path / "*.nbib")) == len(eq.read(tmp_path / "a[1].nbib")) == 2


def test_a_folder_with_nothing_readable_is_refused(tmp_path):
    with pytest.raises(eq.EvidenceError, match="holds no files"):
        eq.read(tmp_path)
    (tmp_path / "paper.pdf").write_bytes(b"%PDF-1.7")
    with pytest.raises(eq.EvidenceError, match="PDF"):
        eq.read(tmp_path)


@pytest.mark.parametrize("name", STREAMED)
def test_a_file_cut_short_gives_its_records_and_says_so(name):
    text = TEXTS[name].replace("\nDP  -", "\nOWN - NLM\nDP  -")
    records = eq.read(Upload("cut", text[: text.index("B cost")].encode()))
    assert as_studies(records)[0] == STUDIES[0]
    assert [record.abstract for record in records[1:]] in ([], ["Ice did not help."])
    assert "cut short" in str(records.report) or "ends inside" in str(records.report)


def test_half_a_pmid_is_not_taken_for_another_papers():
    text = TEXTS["RIS"]
    records = eq.read(Upload("cut", text[: text.index("AN  - 102") + 8].encode()))
    assert [record.pmid for record in records] == ["101", ""]


def test_a_cut_inside_a_character_costs_no_earlier_record():
    records = eq.read(Upload("cut", (TEXTS["RIS"] + "TY  - JOUR\nTI  - Heat ±").encode()[:-1]))
    assert as_studies(records)[:2] == STUDIES


def test_a_gzip_file_cut_short_gives_its_records_and_says_so():
    packed = gzip.compress(TEXTS["MEDLINE"].encode(), compresslevel=0)
    records = eq.read(Upload("cut.gz", packed[: packed.index(b"PMID- 102")]))
    assert as_studies(records) == STUDIES[:1]
    assert "gzip data is cut short" in records.report.warnings[0]


def test_a_damaged_line_costs_only_its_record():
    records = eq.read(
        Upload("a.jsonl", TEXTS["JSON Lines"].replace("\n", '\n{"title": oops}\n[1]\n', 1).encode())
    )
    assert as_studies(records) == STUDIES
    assert [note.where for note in records.report.notes] == ["a.jsonl, line 2", "a.jsonl, line 3"]


@pytest.mark.parametrize("name", TEXTS)
def test_a_record_past_the_limit_is_refused(name, monkeypatch):
    monkeypatch.setattr(entries, "MOST_RECORD_CHARACTERS", 1000)
    with pytest.raises(eq.EvidenceError, match="limit"):
        eq.read(Upload("big", TEXTS[name].replace("did not help", "long " * 120_000).encode()))


def test_a_gzip_file_that_unpacks_without_end_is_refused():
    packed = gzip.compress(TEXTS["RIS"].encode() + (b"\nER  - " + b" " * 10_000_000) * 3)
    with pytest.raises(eq.EvidenceError, match="500 times its size"):
        eq.read(Upload("endless.gz", packed))


def test_too_many_records_are_sent_to_a_library(monkeypatch):
    monkeypatch.setattr(collecting, "MOST_RECORDS", 1)
    with pytest.raises(eq.EvidenceError, match="Library"):
        eq.read(Upload("many", TEXTS["RIS"].encode()))


def test_a_workbook_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(tables, "MOST_UNPACKED_BYTES", 1000)
    with pytest.raises(eq.EvidenceError, match="limit of 1,000 bytes"):
        eq.read(Upload("big.xlsx", workbook(Sheet=[["title"], ["Rest"]])))


PIECES = [b"", b"\n", b"\n\n", b'"', b",", b"\t", b"{", b"}", b"<", b"&", b"\\", b"$", b"\xff", b"\0", b"1. "]


@pytest.mark.parametrize("name", TEXTS)
@given(st.lists(st.tuples(st.integers(0, 900), st.integers(0, 200), st.sampled_from(PIECES)), max_size=4))
def test_any_damage_gives_records_or_a_clear_error(name, edits):
    data = TEXTS[name].encode()
    for start, length, piece in edits:
        data = data[:start] + piece + data[start + length :]
    try:
        records = eq.read(Upload("damaged.txt", data))
    except eq.EvidenceError as error:
        assert str(error).startswith("Cannot read damaged.txt: ")
    else:
        assert len(records) == records.report.read - records.report.merged
