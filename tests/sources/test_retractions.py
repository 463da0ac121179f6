import itertools
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

import evidenceqa as eq
from evidenceqa import Record
from evidenceqa.asking.gathering import gather
from evidenceqa.publication_status import read_status
from evidenceqa.question import read_question
from evidenceqa.screening.fitness import unfit

QUESTION = "Does propranolol prevent migraine?"
TITLE = "Propranolol for the prevention of migraine (PROM): a randomised trial"
TEXT = "We randomly assigned 400 adults with migraine. Attacks were fewer with propranolol than with placebo."
PAPER = Record(pmid=1, doi="10.1000/ab(20)1", title=TITLE, abstract=TEXT, year=2020, authors=["Author AB"])
UNNUMBERED = replace(PAPER, pmid="", doi="")
NOTICE = "a notice about another paper, such as a retraction notice"


def reasons(source, limit=50):
    """Why each record of the paper would be left out unread."""
    options = {"limit": limit, "query": None, "years": (None, None), "progress": lambda *_: None}
    records = gather(read_question(QUESTION), source, wanted=bool, **options).records
    return [unfit(record) for record in records if TEXT in record.abstract]


def library_of(path, *records):
    library = eq.Library(path)
    for record in records:
        library.add(record)
    return library


@pytest.mark.parametrize(
    "mark",
    [
        {"retraction_in": ["9"]},
        {"title": f"{TITLE} [retracted in: J Head. 2021 Feb 6;2(3):44]"},
        *(
            {"publication_types": [kind]}
            for kind in ("Retracted", "Article; Retracted Publication", "Withdrawn Publication")
        ),
        *(
            {"keywords": ["migraine", word]}
            for word in ("retracted article", "Retracted Publication", "RETRACTED")
        ),
        *(
            {"title": mark + TITLE}
            for mark in (
                "RETRACTED: ",
                "RETRACTED ARTICLE: ",
                "WITHDRAWN: ",
                "[Retracted] ",
                "RETRACTED ",
                "Retracted – ",
            )
        ),
        *(
            {"title": TITLE + mark}
            for mark in (
                " [RETRACTED]",
                " (Retracted article. See vol. 2, pg. 3, 2021)",
                " - RETRACTED",
                " (Withdrawn)",
            )
        ),
        {"abstract": f"This article has been withdrawn at the request of the editor. {TEXT}"},
        {"abstract": f"This Cochrane review has been withdrawn from publication. {TEXT}"},
        {"abstract": f"This article, published online on 3 May 2020, has been retracted. {TEXT}"},
        {"abstract": f"The above article from the May issue has been retracted by agreement. {TEXT}"},
        {"abstract": f"{TEXT * 9} The authors have withdrawn their manuscript."},
    ],
)
def test_each_mark_of_retraction_is_read_and_outlasts_a_merge(tmp_path, mark):
    marked = replace(PAPER, **mark)
    assert unfit(marked) == "retracted"
    fuller = replace(PAPER, title=f"{TITLE} in adults", abstract=TEXT * 12)
    for order in itertools.permutations([marked, fuller]):
        assert list(map(unfit, eq.read(order))) == ["retracted"]
    assert list(map(unfit, library_of(tmp_path / "a.db", marked, fuller))) == ["retracted"]


@pytest.mark.parametrize(
    "words",
    [
        {"abstract": f"This review assesses rofecoxib, which was withdrawn from the market. {TEXT}"},
        {"abstract": f"This paper, published after rofecoxib was withdrawn, assesses celecoxib. {TEXT}"},
        {"abstract": f"This article describes adults in whom the eardrum was retracted. {TEXT}"},
        {"abstract": f"This review includes two trials, one of which has been retracted. {TEXT}"},
        {"abstract": f"{TEXT} In this paper, treatment was withdrawn after a year."},
        {"abstract": f"{TEXT} One trial was large. This paper was retracted in 2019, so we excluded it."},
        {"title": "Withdrawn-depressed children with migraine"},
        {"title": "Rofecoxib (withdrawn) or propranolol for migraine"},
        {"title": "RETRACTED EARDRUMS IN ADULTS WITH MIGRAINE"},
        {"title": "Retraction of the liver in adults with migraine"},
        {"title": "Retraction-related pain in migraine"},
        {"title": "Correction for multiple testing in trials of migraine"},
        {"keywords": ["Retraction", "withdrawn", "Retraction of Publication as Topic"]},
        {"publication_types": ["Corrected and Republished Article"]},
    ],
)
def test_a_paper_that_only_uses_the_words_stands(words):
    assert unfit(replace(PAPER, **words)) == ""


NEWS = [
    Record(pmid=9, title="Retraction", retraction_of=["1"]),
    Record(pmid=9, title="Retraction", retraction_of=["J Head. 2020;1:2. doi: 10.1000/AB(20)1."]),
    Record(pmid=9, title="Notice", abstract="[This retracts the article DOI: 10.1000/ab(20)1.]."),
    Record(pmid=9, title="Notice", abstract="[This retracts the article on p. 2 in vol. 1, PMID: 1.]."),
    Record(pmid=9, doi="10.1000/notice", title=f"Retraction Note: {TITLE}", year=2021, authors=["Editor A"]),
    Record(title=f"Retraction notice to “{TITLE}” [J Head 1 (2020) 2-3]"),
    Record(title=f"{TITLE} (Retraction of Vol 1, Pg 2, 2020)"),
    Record(title=f"Retraction: Author AB et al. {TITLE}. J Head 2020;1:2-3."),
    Record(title=TITLE, year=2020, publication_types=["Retraction of Publication"]),
    Record(
        pmid=9,
        title="Retraction",
        abstract="The above article, published online on 1 May 2020 (https://doi.org/10.1000/ab(20)1), "
        "has been retracted by agreement.",
    ),
    Record(pmid=1, title=f"RETRACTED: {TITLE}"),
    Record(doi=PAPER.doi.upper(), title=TITLE, publication_types=["Retracted Publication"]),
    Record(title=f"RETRACTED: {TITLE}", year=2022, authors=["Author, Ann"]),
]


@pytest.mark.parametrize("news", NEWS)
def test_a_retraction_reaches_the_paper_from_any_source_in_any_order(tmp_path, news):
    knows, holds = library_of(tmp_path / "knows.db", news), library_of(tmp_path / "holds.db", PAPER)
    for mix in itertools.product([news, eq.read(news), knows], [PAPER, eq.read(PAPER), holds]):
        assert reasons(mix) == reasons(mix[::-1]) == ["retracted"]
    assert reasons(eq.read(news, PAPER)) == reasons(eq.read(PAPER, news)) == ["retracted"]
    knows.add(PAPER)
    holds.add(news)
    assert reasons(knows) == reasons(holds) == ["retracted"]


@pytest.mark.parametrize("news", NEWS)
def test_a_library_forgets_a_retraction_only_when_told_to(tmp_path, news):
    library = library_of(tmp_path / "a.db", PAPER, news)
    library.remove(PAPER, news)
    library.add(PAPER)
    assert reasons(library) == ["retracted"]
    library.remove(PAPER.pmid, forget_retractions=True)
    library.add(PAPER)
    assert reasons(library) == [""]


def test_forgetting_one_retraction_keeps_that_of_a_namesake(tmp_path):
    namesake = replace(PAPER, pmid="2", doi="")
    library = library_of(tmp_path / "a.db", PAPER, replace(namesake, retraction_in=("9",)))
    library.remove(PAPER.pmid, forget_retractions=True)
    assert reasons([library, replace(UNNUMBERED, abstract=f"{TEXT} Few left.")]) == ["retracted"]
    library.remove(namesake.pmid)
    assert reasons([library, UNNUMBERED]) == ["retracted"]


def test_a_retraction_by_pmid_reaches_a_copy_that_has_none(tmp_path):
    library = library_of(tmp_path / "a.db", replace(PAPER, abstract=""), NEWS[0])
    assert reasons([library, UNNUMBERED]) == ["retracted"]
    assert reasons([UNNUMBERED, NEWS[0], PAPER]) == ["retracted"] * 2


def test_a_notice_counts_though_it_is_far_from_the_best_matches(tmp_path):
    others = [Record(pmid=n, title=f"Migraine at site {n}", abstract="Rest helped.") for n in range(10, 40)]
    assert reasons([PAPER, *others, NEWS[0]], limit=1) == ["retracted"]
    assert reasons([PAPER, library_of(tmp_path / "a.db", others, NEWS[0])], limit=1) == ["retracted"]


def test_a_library_of_release_0_1_0_tells_an_export_what_it_knows(tmp_path):
    library = library_of(tmp_path / "a.db", Record(pmid=1, publication_types=["Retracted Publication"]))
    with closing(sqlite3.connect(library.path)) as connection, connection:
        connection.execute("DELETE FROM retractions")
    assert reasons([PAPER, library]) == ["retracted"]


@pytest.mark.parametrize(
    "news",
    [
        Record(pmid=9, title=f"Retraction: {TITLE}", retraction_of=["2"]),
        Record(pmid=2, title=f"WITHDRAWN: {TITLE}", year=2020, authors=["Author AB"]),
        Record(title=f"Retraction: {TITLE}", year=2019),
        Record(title=f"RETRACTED: {TITLE}", year=2020, authors=["Writer C"]),
        Record(title="Retraction: Propranolol for the prevention of migraine"),
        Record(title=f"Correction: {TITLE}", year=2020),
        Record(title="Retraction", abstract="It copied another paper, doi:10.1000/ab(20)1."),
        Record(doi=PAPER.doi, title="RETRACTED: Ice for sprains", authors=["Writer C"]),
    ],
)
def test_another_paper_s_retraction_leaves_this_one_standing(tmp_path, news):
    assert reasons([news, PAPER]) == reasons([library_of(tmp_path / "a.db", news), PAPER]) == [""]


def test_a_concern_in_the_text_of_one_copy_outlasts_a_merge():
    [kept] = eq.read(replace(PAPER, abstract="Expression of concern in: J Head. 2021."), PAPER)
    assert kept.abstract == TEXT and read_status(kept).concern


def test_files_are_asked_with_the_notice_in_another_file(tmp_path):
    (tmp_path / "old.ris").write_text(f"TY  - JOUR\nTI  - {TITLE}\nAB  - {TEXT}\nER  - \n")
    (tmp_path / "new.nbib").write_text(f"PMID- 9\nTI  - Retraction: {TITLE}\nROF - J Head. PMID: 1\n")
    answer = eq.ask(QUESTION, tmp_path)
    assert not answer.sentences
    assert sorted(reason for _, reason in answer.excluded) == [NOTICE, "retracted"]


@pytest.mark.parametrize("records", [[replace(PAPER, title=f"Withdrawn: {TITLE}")], [PAPER, NEWS[0]]])
def test_a_summary_marks_a_retracted_paper(records):
    assert "PMID 1, RETRACTED)" in str(eq.summarize(QUESTION, records))


def test_a_data_frame_is_a_source_alone_or_in_a_list():
    import pandas as pd

    frame = pd.DataFrame(
        {"pmid": [1], "title": [TITLE], "abstract": [TEXT], "queries": ["a"], "analyze": ["b"]}
    )
    assert reasons(frame) == [""]
    assert reasons([frame, NEWS[0]]) == ["retracted"]
