from itertools import product

import pytest

import evidenceqa as eq
from evidenceqa.sources.files import Pasted


def pasted(text):
    return [(record.title, record.abstract) for record in eq.read(Pasted(text))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Pain fell.", [("", "Pain fell.")]),
        ("Pain fell", [("", "Pain fell")]),
        ("Pain fell in\nGermany and\nSpain.", [("", "Pain fell in Germany and Spain.")]),
        ("Pain fell.\n\nSleep rose.", [("", "Pain fell."), ("", "Sleep rose.")]),
        ("METHODS: Rest.\n---\nRESULTS: Pain fell.", [("", "METHODS: Rest."), ("", "RESULTS: Pain fell.")]),
        (
            "Rest for sprains\nPain fell.\n\nDoes ice help?\n\nAbstract\nIt did not.",
            [("Rest for sprains", "Pain fell."), ("Does ice help?", "It did not.")],
        ),
        (
            "Aim: To test rest. Methods: We gave it.\n\nIce failed.",
            [("", "Aim: To test rest. Methods: We gave it."), ("", "Ice failed.")],
        ),
        ("Title: Rest.\nAbstract: Pain fell.", [("Rest.", "Pain fell.")]),
        (
            "Background: Sprains hurt.\n\nResults: Pain fell.\n\nSleep rose.\n\nConclusions: Rest.\n\n"
            "Background: Ice is cold.\n\nResults: It did not help.",
            [
                ("", "Background: Sprains hurt.\n\nResults: Pain fell.\n\nSleep rose.\n\nConclusions: Rest."),
                ("", "Background: Ice is cold.\n\nResults: It did not help."),
            ],
        ),
        (
            "Rest for sprains\n\nAbstract\n\nMethods\n\nWe gave rest.\n\nResults\nPain fell.",
            [("Rest for sprains", "Methods: We gave rest.\n\nResults: Pain fell.")],
        ),
        (
            "We screened by title, abstract, and full\ntext, and found, in all, ten trials.",
            [("", "We screened by title, abstract, and full text, and found, in all, ten trials.")],
        ),
        (
            "Pain fell, then rose.\nSleep rose, then fell.",
            [("", "Pain fell, then rose. Sleep rose, then fell.")],
        ),
        ("<p>Pain <b>fell</b>.</p>", [("", "Pain fell.")]),
    ],
)
def test_pasted_prose_is_parted_into_abstracts(text, expected):
    assert pasted(text) == expected


def test_labelled_lines_give_the_citation():
    records = eq.read(Pasted("Pain fell.\nPMID: 12\nDOI: 10.1000/ab1\n\nSleep rose.\nPMID: 13"))
    assert list(records) == [
        eq.Record(abstract="Pain fell.", pmid=12, doi="10.1000/ab1"),
        eq.Record(abstract="Sleep rose.", pmid=13),
    ]


def test_a_list_of_pmids_gives_records_to_fetch():
    records = eq.read(Pasted("12, 13\nPMID: 14"))
    assert [record.pmid for record in records] == ["12", "13", "14"]
    assert records.report.fetchable == 3


def test_an_abstract_saved_as_a_text_file_is_read(tmp_path):
    text = (
        "We gave rest to forty adults with a sprain, and ice to forty more. Pain fell much faster with rest."
    )
    (tmp_path / "one.txt").write_text(text)
    assert eq.read(tmp_path / "one.txt")[0].abstract == text


def test_empty_text_is_refused():
    with pytest.raises(eq.EvidenceError, match="pasted text: it is empty"):
        eq.read(Pasted(" \n"))


TWO_SENTENCES = "We gave rest to forty adults. Pain fell."
LONG = (
    f"{TWO_SENTENCES} Sleep rose in those who rested for a week or more, and it stayed so "
    "for the rest of the year."
)


@pytest.mark.parametrize("title", ["Rest for sprains.", "Rest for sprains. A randomised trial."])
@pytest.mark.parametrize(
    ("between", "abstract"),
    [
        ("\n\n", TWO_SENTENCES),
        ("\n", LONG),
        ("\nAbstract\n", "Pain fell."),
        ("\n", "Background: Sprains hurt. Results: Pain fell."),
        ("\n\nAuthor AB, de Writer C.\n\n", "Pain fell."),
        ("\nAuthor AB et al.\nJ Sprains. 2020 Apr;27(4):463-70.\n", "Pain fell."),
    ],
)
def test_a_title_that_ends_in_a_full_stop_is_no_study(title, between, abstract):
    text = f"{title}{between}{abstract}\n\n"
    assert pasted(text + text.replace("Rest", "Ice")) == [
        (title, abstract),
        (title.replace("Rest", "Ice"), abstract),
    ]


@pytest.mark.parametrize("finding", ["Pain fell by 20% with rest.", "Rest was better than ice."])
def test_an_abstract_of_one_sentence_is_not_the_title_of_the_next(finding):
    assert pasted(f"{finding}\n\n{TWO_SENTENCES}") == [("", finding), ("", TWO_SENTENCES)]


CITATIONS = [
    "Randomized Controlled Trial J Sprains\n. 2020 Apr 3;27(4):463-70. doi: 10.1000/a{n}. Epub 2019 Nov 10.",
    "Randomized Controlled Trial\nJ Sprains. 2020;27:e4.",
    "J Sprains. 2020 Jan-Feb;27(4 Suppl 1):S1-9.\ndoi: 10.1000/a{n}.",
]
IDENTIFIERS = [
    "Affiliations Expand\nPMID: {n} PMCID: PMC5 DOI: 10.1000/a{n}\nFree PMC article",
    "Affiliations\nPMID: {n}\nDOI: 10.1000/a{n}",
    "PMID: {n} DOI: 10.1000/a{n}",
    "Affiliations collapse\nAffiliations\n1\nA clinic, Zürich.\n2\nA school.\nPMID: {n} DOI: 10.1000/a{n}",
]
BODIES = [
    "Pain fell in trial {n}.",
    "Background: Sprains hurt.\n\nResults: Pain fell in {n}.\n\nConclusions: Rest.\n\nLevel of care: Two.",
]
ENDINGS = [
    "",
    "\n\nCopyright © 2020 A press.\n\nPubMed Disclaimer",
    "\n\nConflict of interest statement\nNone was paid. Ice is sold.\n\nSimilar articles\n"
    "Heat cures sprains.\n"
    "Third C.\nJ Heat. 2019;1:2.\nPMID: 99 Free PMC article.",
]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("citation", CITATIONS)
def test_each_page_copied_from_pubmed_is_one_record(citation, gap):
    for identifiers, body, ending in product(IDENTIFIERS, BODIES, ENDINGS):
        head = (
            f"{citation}\nRest in trial {{n}}.\nAnn B Author 1 2, Cy de Writer 2; The Rest Group\n"
            f"{identifiers}\nAbstract\n"
        )
        page = head.replace("\n", gap) + body + ending
        records = eq.read(Pasted(gap.join(page.format(n=n) for n in (1, 2))))
        assert [(r.pmid, r.title, r.doi, r.year, r.journal, r.authors) for r in records] == [
            (
                n,
                f"Rest in trial {n}.",
                f"10.1000/a{n}",
                2020,
                "J Sprains",
                ("Author AB", "de Writer C", "The Rest Group"),
            )
            for n in "12"
        ]
        assert [r.abstract.removesuffix("\n\nCopyright © 2020 A press.") for r in records] == [
            body.format(n=n) for n in "12"
        ]


def test_a_page_tells_of_its_retraction_and_takes_no_other_abstract():
    page = (
        "J Sprains. 2020;1:2.\nRest {0}\nAnn Author\nAffiliations\nPMID: {0}\nAbstract\nPain fell in {0}.\n\n"
    )
    first, plain, second, third = eq.read(
        Pasted(
            f"Retracted article\nSee the retraction notice\n{page.format(1)}{TWO_SENTENCES}\n\n"
            f"{page.format(2)}Retraction in\nRetraction: Rest 2.\nJ Sprains. 2021;1:2.\nPMID: 9\n\n"
            f"{page.format(3)}"
        )
    )
    assert (first.abstract, first.publication_types) == ("Pain fell in 1.", ("Retracted Publication",))
    assert plain == eq.Record(abstract=TWO_SENTENCES)
    assert (second.abstract, second.retraction_in) == ("Pain fell in 2.", ("Retraction: Rest 2.",))
    assert (third.pmid, third.retraction_in, third.publication_types) == ("3", (), ())
