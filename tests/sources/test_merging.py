import itertools

import pytest
from sample_exports import TEXTS

import evidenceqa as eq
from evidenceqa import Record
from evidenceqa.sources.files import Upload

TITLE = "Rest for sprains"
LONG = "Pain fell with rest in forty adults who had sprained an ankle. " * 4
OTHER = "Ice made no difference to swelling among children seen after one week. " * 4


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
    ],
)
def test_copies_merge(first, second):
    assert len(eq.read(first, second)) == 1
    assert list(eq.read(first, second, deduplicate=False)) == [first, second]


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
    ],
)
def test_different_papers_stay_apart(first, second):
    assert list(eq.read(first, second)) == [first, second]


def test_the_fuller_copy_is_kept_with_all_that_the_others_know_in_any_order():
    copies = [
        Record(pmid=1, abstract="Short.", retraction_in=["9"]),
        Record(doi="10.1000/a", abstract=LONG),
        Record(pmid=1, doi="10.1000/a", year=2020),
    ]
    whole = Record(pmid=1, doi="10.1000/a", abstract=LONG, year=2020, retraction_in=["9"])
    assert all(eq.read(order) == [whole] for order in itertools.permutations(copies))


def test_the_report_says_what_happened_and_where():
    ris = TEXTS["RIS"] + "TY  - JOUR\nTI  - Heat\nER  - \nTY  - JOUR\nVL  - 3\nER  - \n"
    report = eq.read(Upload("a.nbib", TEXTS["MEDLINE"].encode()), Upload("b.ris", ris.encode())).report
    assert report.summary == "Read 5 records from 2 files: 2 merged, 1 without an abstract, 1 skipped."
    assert sorted((note.kind, note.where, note.detail) for note in report.notes) == [
        ("merged", "b.ris, line 1", "has the same PMID as a.nbib, line 1"),
        ("merged", "b.ris, line 9", "has the same PMID as a.nbib, line 7"),
        ("skipped", "b.ris, line 20", "it has no title, abstract, PMID or DOI"),
        ("without abstract", "b.ris, line 17", "Heat"),
    ]
    assert "Retraction status: not checked" in str(report)
