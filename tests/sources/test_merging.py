import itertools
import tempfile
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sample_exports import TEXTS

import evidenceqa as eq
from evidenceqa import Record
from evidenceqa.sources.files import Upload

TITLE = "Rest for sprains"
LONG = "Pain fell with rest in forty adults who had sprained an ankle. " * 4
OTHER = "Ice made no difference to swelling among children seen after one week. " * 4
WHOLE = (
    "METHODS: We randomly assigned 412 adults who had sprained an ankle to rest or to early walking, at nine "
    "clinics. RESULTS: Pain at one week was 12.5 points lower with rest than with walking. Swelling did not "
    "differ between the groups. CONCLUSIONS: Rest eased pain, but two people who rested had a clot."
)


@pytest.fixture(params=["files", "library"])
def merged(request, tmp_path):
    """What is left of some records, which must be the same in memory and in a library."""

    def in_library(*records):
        library = eq.Library(tempfile.mkdtemp(dir=tmp_path) + "/trials.db")
        for record in records:
            library.add(record)
        return list(library)

    return in_library if request.param == "library" else lambda *records: list(eq.read(records))


def poster(title, abstract, *authors):
    return Record(doi="10.1000/suppl", title=title, abstract=abstract, authors=authors)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (Record(pmid=1, title="Rest"), Record(pmid=1, title="[Ruhe]")),
        (Record(doi="https://doi.org/10.1000/AB1"), Record(doi="10.1000/ab1", pmid=1)),
        (
            Record(title="Rest in Zürich: a trial.", year=2020),
            Record(title="REST IN ZURICH - A TRIAL", year=2020),
        ),
        (
            Record(title=TITLE, year=2020, abstract="Short."),
            Record(title=TITLE, year=2020, abstract=LONG, pmid=1),
        ),
        (Record(abstract=LONG), Record(abstract=LONG)),
        (Record(title=TITLE, year=2020), Record(title=f"RETRACTED ARTICLE: {TITLE}", year=2020)),
        (poster(TITLE, LONG, "Author AB"), poster("[Ruhe bei Verstauchung]", "", "Author, Ann")),
        (poster(TITLE, LONG, "Author AB"), poster(f"P-12 {TITLE}", LONG, "The Sprain Group")),
        *(
            (
                Record(title=TITLE, year=2020, authors=["van Author AB"]),
                Record(title=TITLE, year=2020, authors=[name]),
            )
            for name in (
                "Van Author, Ann B.",
                "Ann van Author",
                "A. B. van Author",
                "VAN AUTHOR A",
                "Author Ann",
                "Anon.",
            )
        ),
    ],
)
def test_copies_merge(merged, first, second):
    assert len(merged(first, second)) == len(merged(second, first)) == 1
    assert len(eq.read(first, second, deduplicate=False)) == 2


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (Record(title=TITLE, year=2020, pmid=1), Record(title=TITLE, year=2020, pmid=2)),
        (Record(doi="10.1000/a", pmid=1), Record(doi="10.1000/a", pmid=2)),
        (Record(title=TITLE, year=2020, doi="10.1000/a"), Record(title=TITLE, year=2020, doi="10.1000/b")),
        (Record(title=TITLE, year=2020), Record(title=TITLE, year=2021)),
        (Record(title="Reply", authors=["Author A"]), Record(title="Reply", authors=["Writer A"])),
        (Record(title="Study", abstract="Pain fell."), Record(title="Study", abstract="Pain rose.")),
        (Record(title=TITLE, year=2020, abstract=LONG), Record(title=TITLE, year=2020, abstract=OTHER)),
        (
            Record(doi="10.1000/suppl", title=TITLE, authors=["Author A"]),
            Record(doi="10.1000/suppl", title="Ice in children", authors=["Writer B"]),
        ),
        (Record(pmid=1, abstract=LONG), Record(pmid=1, abstract=OTHER, paraphrase=True)),
        (poster(TITLE, LONG, "Author AB"), poster("Ice in children", OTHER, "Writer AB")),
        (poster(TITLE, LONG, "van Author A"), poster("Ice in children", OTHER, "van Writer A")),
        (poster(TITLE, LONG, "Author AB"), poster("Ice in children", OTHER, "Author AB")),
        (poster(TITLE, LONG), poster("Ice in children", OTHER)),
        (poster(TITLE, LONG), poster("Ice in children", "")),
        (poster("A trial of rest in adults", LONG), poster("A trial of ice in adults", OTHER)),
        (poster("", LONG, "Author AB"), poster("", OTHER, "Author AB")),
        *(
            (Record(title=TITLE, year=2020, authors=[one]), Record(title=TITLE, year=2020, authors=[other]))
            for one, other in [
                ("Author AB", "Writer AB"),
                ("de la Author M", "de la Writer M"),
                ("Ann Author", "Ann Writer"),
                ("Author X", "Author Y"),
                ("Rest Study Group", "Ice Study Group"),
            ]
        ),
        (
            Record(title=TITLE, year=2020, abstract=LONG),
            Record(title=TITLE, year=2020, publication_types=["Erratum"]),
        ),
        (
            Record(pmid=1, title=TITLE, abstract=LONG, authors=["Author A"]),
            Record(pmid=1, title="Ice in children", abstract=OTHER, authors=["Writer B"]),
        ),
    ],
)
def test_different_papers_stay_apart(merged, first, second):
    assert merged(first, second) == [first, second]


def test_the_fuller_copy_is_kept_with_all_that_the_others_know_in_any_order(merged):
    copies = [
        Record(pmid=1, abstract="Short.", retraction_in=["9"]),
        Record(doi="10.1000/a", abstract=LONG),
        Record(pmid=1, doi="10.1000/a", year=2020),
    ]
    whole = Record(pmid=1, doi="10.1000/a", abstract=LONG, year=2020, retraction_in=["9"])
    assert all(merged(*order) == [whole] for order in itertools.permutations(copies))


@pytest.mark.parametrize(
    "thin",
    [
        "",
        "See the full text.",
        WHOLE.partition(" CONCLUSIONS")[0],
        WHOLE[:-25],
        WHOLE[:-2] + "...",
        WHOLE.partition(" but two")[0] + " (ABSTRACT TRUNCATED)",
        WHOLE.replace("Swelling did not differ between the groups. ", ""),
        WHOLE.replace("METHODS: ", "")
        .replace("RESULTS: ", "")
        .replace(", but two people who rested had a clot", ""),
    ],
)
def test_a_thinner_copy_never_replaces_a_whole_abstract(merged, thin):
    whole = Record(pmid=1, title=TITLE, abstract=WHOLE, authors=["Author A", "Writer B"])
    copy = Record(pmid=1, title="Rest for spr", abstract=thin, authors=["Author A"])
    assert merged(whole, copy) == merged(copy, whole) == [whole]


def test_a_corrected_abstract_replaces_the_first_though_it_is_shorter(merged):
    first = Record(pmid=1, title=TITLE, abstract=WHOLE)
    corrected = replace(first, abstract=WHOLE.replace("12.5", "2.1"))
    assert merged(first, corrected) == [corrected]


def test_another_database_s_copy_erases_no_type_keyword_or_link(merged):
    pubmed = Record(
        pmid=1, publication_types=["Randomized Controlled Trial"], keywords=["Humans"], erratum_in=["7"]
    )
    [kept] = merged(pubmed, Record(pmid=1, publication_types=["Article"], keywords=["ankle"]))
    assert kept.publication_types == ("Randomized Controlled Trial", "Article")
    assert (kept.keywords, kept.erratum_in) == (("Humans", "ankle"), ("7",))


@settings(max_examples=15)
@given(st.lists(st.integers(0, len(WHOLE)), max_size=4), st.integers(0, 4))
def test_the_whole_abstract_outlasts_any_cut_copies(tmp_path_factory, cuts, place):
    copies = [Record(pmid=1, abstract=WHOLE[:cut]) for cut in cuts]
    copies.insert(place, Record(pmid=1, abstract=WHOLE))
    library = eq.Library(tmp_path_factory.mktemp("cuts") / "trials.db")
    library.add(copies)
    assert list(library) == list(eq.read(copies)) == [Record(pmid=1, abstract=WHOLE)]


def test_the_report_says_what_happened_and_where():
    ris = TEXTS["RIS"] + "TY  - JOUR\nTI  - Heat\nER  - \nTY  - JOUR\nVL  - 3\nER  - \n"
    report = eq.read(Upload("a.nbib", TEXTS["MEDLINE"].encode()), Upload("b.ris", ris.encode())).report
    starts = [f"b.ris, line {n}" for n, line in enumerate(ris.split("\n"), 1) if line.startswith("TY")]
    assert report.summary == "Read 5 records from 2 files: 2 merged, 1 without an abstract, 1 skipped."
    assert sorted((note.kind, note.where, note.detail) for note in report.notes) == [
        ("merged", starts[0], "has the same PMID as a.nbib, line 1"),
        ("merged", starts[1], "has the same PMID as a.nbib, line 7"),
        ("skipped", starts[3], "it has no title, abstract, PMID or DOI"),
        ("without abstract", starts[2], "Heat"),
    ]
    assert "Retraction status: not checked" in str(report)


PADDED = f"{WHOLE} {OTHER * 2}"


def test_a_much_shorter_revision_that_corrects_a_figure_wins(merged):
    corrected = WHOLE.replace("12.5", "1.25")
    [record] = merged(Record(pmid=1, abstract=PADDED), Record(pmid=1, abstract=corrected))
    assert record.abstract == corrected


@pytest.mark.parametrize(
    "thinner",
    [
        f"{WHOLE}(ABSTRACT TRUNCATED AT 250 WORDS)",
        f"{WHOLE} (ABSTRACT TRUNCATED AT 250 WORDS) Copyright © 2019 The Press. All rights reserved.",
        WHOLE.replace("nine", "9")[:-12],
        WHOLE.replace("12.5", "12·5"),
        "This trial had 412 adults. Those who rested hurt less. A few of them had clots.",
    ],
)
def test_a_cut_copy_with_a_stray_figure_or_a_digest_is_no_correction(merged, thinner):
    [record] = merged(Record(pmid=1, abstract=PADDED), Record(pmid=1, abstract=thinner))
    assert record.abstract == PADDED.strip()


def test_namesakes_in_the_same_words_with_other_figures_are_two_papers(merged):
    first = Record(title=TITLE, year=2020, abstract=WHOLE)
    second = replace(first, abstract=WHOLE.replace("412", "96").replace("12.5", "3.1"))
    assert merged(first, second) == [first, second]


def test_removing_a_paper_from_a_library_leaves_its_namesake(tmp_path):
    first, second = (Record(title=TITLE, year=2020, doi=doi) for doi in ("10.1000/a", "10.1000/b"))
    library = eq.Library(tmp_path / "trials.db")
    library.add([first, second])
    assert (library.remove(first), list(library)) == (1, [second])
