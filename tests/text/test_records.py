import pytest
from hypothesis import given
from hypothesis import strategies as st

import evidenceqa as eq
from evidenceqa.text.language import is_english
from evidenceqa.writing import write_whole

PIECES = [
    "<i>",
    "</i>",
    "<sup>",
    "</sup>",
    "<p>",
    "&lt;",
    "&gt;",
    "&amp;",
    "<",
    "i",
    ">",
    " ",
    "\n",
    "5",
    "a.",
]


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("Drug A did <i>not</i> clear 10<sup>5</sup> CFU.", "Drug A did not clear 10^5 CFU."),
        ("On the 2<sup>nd</sup> day, CO<sub>2</sub> rose.", "On the 2nd day, CO2 rose."),
        ("Pain fell (P<0.01) in those aged >65.", "Pain fell (P<0.01) in those aged >65."),
        ("Doses <a third and >b half.", "Doses <a third and >b half."),
        ("<script>alert(1)</script>", "<script>alert(1)</script>"),
        ("P &lt; 0.05 &amp; R&D; &nothing;", "P < 0.05 & R&D; &nothing;"),
        ("One\r\nline.\r\n\r\nTwo\u00a0\u2009words.", "One line.\n\nTwo words."),
    ],
)
def test_only_markup_and_white_space_are_normalised(raw, expected):
    assert eq.Record(abstract=raw).abstract == expected


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=20).map("".join))
def test_a_stored_record_comes_back_with_the_same_text(raw):
    record = eq.Record(abstract=raw, title=raw)
    assert eq.Record.from_dict(record.to_dict()) == record


def test_cells_of_a_data_frame_make_a_record():
    record = eq.Record(abstract=float("nan"), pmid=123.0, year=2020.0, authors=["Author A"], doi=None)
    assert (record.abstract, record.pmid, record.year, record.authors) == ("", "123", 2020, ("Author A",))


def test_a_year_that_is_no_number_is_refused():
    with pytest.raises(eq.EvidenceError, match="year"):
        eq.Record(year="spring")


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("Serious harms: none.", True),
        ("De novo lesions in situ: Sjögren and Ménière disease were rare.", True),
        ("TNF-α, IL-1β and IFN-γ fell.", True),
        ("Die Behandlung führte bei den Patienten zu einer Zunahme der Schmerzen.", False),
        ("El tratamiento aumentó la mortalidad en los pacientes.", False),
        ("治疗组的死亡率高于对照组。", False),
        ("Лечение повысило смертность.", False),
    ],
)
def test_english_is_told_from_other_languages(text, english):
    assert is_english(text) is english


def test_a_write_that_fails_names_the_file_and_leaves_nothing_behind(tmp_path):
    (tmp_path / "taken").mkdir()
    with pytest.raises(eq.EvidenceError, match="taken"):
        write_whole(tmp_path / "taken", "text")
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]
