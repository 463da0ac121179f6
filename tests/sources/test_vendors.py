"""Each vendor's own way to write a field. The records are made up, in the shape of real exports."""

import json
from pathlib import Path

import pytest

import evidenceqa as eq
from evidenceqa.sources.files import Pasted
from evidenceqa.text.sentences import split_sentences

CASES = Path(__file__).with_name("cases")
TITLE = "Propranolol for the prevention of migraine: a randomised trial"
JOURNAL = "Made-up Journal"
RETRACTED = ("Retracted Publication",)
TWO = ("Author A", "Writer B")


def read(text):
    return list(eq.read(Pasted(text if isinstance(text, str) else json.dumps(text))))


@pytest.mark.parametrize(
    ("name", "count", "fields"),
    [
        ("ovid_sections.ris", 1, {"pmid": "99000001"}),
        ("dimensions_glued.ris", 1, {}),
        ("dimensions_pmid.ris", 1, {"pmid": "99000003"}),
        ("ebsco_notice.ris", 1, {"doi": "10.1000/made.1"}),
        (
            "openalex_retracted.csv",
            1,
            {"pmid": "99000002", "authors": TWO, "journal": JOURNAL, "publication_types": RETRACTED},
        ),
        ("refworks.tsv", 1, {"title": f"RETRACTED: {TITLE}", "authors": TWO, "journal": JOURNAL}),
        ("endnote_tagged.enw", 2, {"authors": ("Author A",), "journal": JOURNAL, "year": 2021}),
        ("refworks_tagged.txt", 2, {"authors": ("Author A",), "journal": JOURNAL, "year": 2021}),
        ("ovid_fields.txt", 1, {"pmid": "99000005", "authors": TWO, "journal": JOURNAL, "year": 2021}),
        ("wos_medline_ut.txt", 1, {"pmid": "99000004", "authors": ("Author AN",)}),
        ("abstrackr_authors.csv", 1, {"authors": ("Author AB", "Writer C", "Third D")}),
        ("csl.json", 1, {"year": 2021, "journal": JOURNAL}),
        ("semantic_scholar.jsonl", 2, {"pmid": "99000007", "doi": "10.1000/made.7", "journal": JOURNAL}),
        ("europe_pmc.json", 1, {"pmid": "99000008", "year": 2021}),
        ("jats.nxml", 1, {"pmid": "99000009"}),
        ("retracted_republished.xml", 1, {"retraction_in": ("99000011",), "doi": "10.1000/right"}),
        ("retracted_republished.nbib", 1, {"retraction_in": ("99000011",)}),
        ("corrected_republished.xml", 1, {"erratum_in": ("99000011",), "retraction_in": ()}),
        ("lowercase.txt", 1, {"title": ""}),
    ],
)
def test_a_vendors_file_gives_its_fields_and_four_sentences(name, count, fields):
    records = eq.read(CASES / name)
    first, expected = records[0], {"title": TITLE} | fields
    assert (len(records), records.report.warnings) == (count, ())
    assert {field: getattr(first, field) for field in expected} == expected
    openings = [first.abstract[span.start :].split()[0].lower() for span in split_sentences(first.abstract)]
    assert len(openings) == 4
    assert set(openings) <= {"to", "migraine", "we", "propranolol", "fatigue", "carriage"}


@pytest.mark.parametrize(
    ("column", "cell", "is_retracted"),
    [
        ("is_retracted", "TRUE", True),
        ("Retracted", "yes", True),
        ("is_retracted", "False", False),
        ("is_retracted", "0", False),
        ("Document Type", "Retracted", True),
        ("Document Type", "Article; Retracted Publication", True),
        ("Publication Type", "retracted article", True),
        ("Document Type", "Retraction", False),
        ("Type", "not retracted", False),
    ],
)
def test_a_column_that_says_retracted_gives_pubmeds_publication_type(column, cell, is_retracted):
    (record,) = read(f"title,abstract,{column}\nRest,Pain fell.,{cell}\n")
    assert (RETRACTED[0] in record.publication_types) == is_retracted


def test_embases_index_terms_are_keywords():
    (record,) = read(
        'Title,Abstract,Emtree Medical Index Terms\nRest,Pain fell.,"adult, retracted article"\n'
    )
    assert record.keywords == ("adult", "retracted article")


def test_the_republished_paper_is_neither_retracted_nor_a_notice():
    assert read("PMID- 7\nTI  - Rest\nRRF - J Sprains. 2020. PMID: 6\nCRF - J Sprains. 2019. PMID: 5\n") == [
        eq.Record(pmid=7, title="Rest")
    ]


def test_each_link_in_a_note_keeps_its_own_pmid():
    note = "Erratum in: J Sprains. 2020; Comment in: J Ice. PMID: 8; Retracted and republished in: J. PMID: 9"
    (record,) = read(f"TY  - JOUR\nTI  - Rest\nN1  - {note}\nRetraction of Publication\nER  - \n")
    assert (record.erratum_in, record.retraction_in, record.retraction_of) == (
        ("J Sprains. 2020",),
        ("9",),
        (),
    )


def test_an_invalid_doi_is_no_doi_even_where_it_is_repeated():
    (record,) = read(
        '<PubmedArticle><PMID>1</PMID><ELocationID EIdType="doi" ValidYN="N">10.1000/wrong</ELocationID>'
        '<ArticleId IdType="doi">10.1000/wrong</ArticleId></PubmedArticle>'
    )
    assert record.doi == ""


REST = {"title": "Rest", "abstract": "Pain fell, then fell.", "pmid": 7, "doi": "10.1000/a", "year": 2020}
CITED = REST | {"authors": ["de Author AB", "The Rest Group"], "journal": "J Sprains"}


def test_europe_pmcs_reply_gives_whole_records():
    links = [{"id": "9", "source": "MED", "type": "Retraction in"}, {"id": "8", "type": "Comment in"}]
    result = {
        **{"id": "7", "source": "MED", "pmid": "7", "doi": "10.1000/a", "title": "Rest", "pubYear": "2020"},
        "abstractText": "Pain <i>fell</i>, then fell.",
        "authorString": "de Author AB, The Rest Group.",
        "authorList": {
            "author": [
                {"fullName": "de Author AB", "firstName": "Ann", "lastName": "de Author", "initials": "AB"},
                {"collectiveName": "The Rest Group"},
            ]
        },
        "journalInfo": {"volume": "1", "journal": {"title": "Journal", "medlineAbbreviation": "J Sprains"}},
        "pubTypeList": {"pubType": ["randomized controlled trial"]},
        "meshHeadingList": {"meshHeading": [{"majorTopic_YN": "N", "descriptorName": "Humans"}]},
        "commentCorrectionList": {"commentCorrection": links},
    }
    reply = {
        "hitCount": 2,
        "resultList": {"result": [result, {"source": "PPR", "title": "Ice", "pubYear": "2021"}]},
    }
    types = ["Randomized Controlled Trial"]
    expected = [
        eq.Record(**CITED, publication_types=types, keywords=["Humans"], retraction_in=["9"]),
        eq.Record(title="Ice", year=2021),
    ]
    assert read(reply) == read(json.dumps(reply, indent=1)) == expected


def test_openalexs_reply_gives_its_abstract_from_positions():
    work = {
        "display_name": "Rest",
        "publication_year": 2020,
        "ids": {"pmid": "https://pubmed.ncbi.nlm.nih.gov/7", "doi": "https://doi.org/10.1000/a"},
        "abstract_inverted_index": {"then": [2], "Pain": [0], "fell,": [1], "fell.": [3]},
        "authorships": [
            {"author": {"display_name": name}} for name in ("Ann B. de Author", "The Rest Group")
        ],
        "primary_location": {"source": {"display_name": "J Sprains"}},
        "is_retracted": True,
        "type": "article",
    }
    assert read({"meta": {"count": 1}, "results": [work]}) == [
        eq.Record(**CITED, publication_types=RETRACTED)
    ]


def test_semantic_scholars_reply_gives_whole_records():
    paper = {
        **{name: REST[name] for name in ("title", "abstract", "year")},
        "externalIds": {"PubMed": "7", "DOI": "10.1000/a", "CorpusId": 5},
        "authors": [{"authorId": None, "name": "A. B. de Author"}, {"name": "The Rest Group"}],
        "journal": {"pages": "1-9"},
        "venue": "J Sprains",
        "publicationTypes": ["MetaAnalysis"],
    }
    assert read({"total": 1, "data": [paper]}) == [eq.Record(**CITED, publication_types=["Meta-Analysis"])]


def test_csl_gives_particles_groups_and_a_pmid_in_its_note():
    item = {
        **{name: REST[name] for name in ("title", "abstract", "doi")},
        "author": [
            {"family": "Author", "given": "Ann B.", "non-dropping-particle": "de"},
            {"literal": "The Rest Group"},
        ],
        "issued": {"date-parts": [["2020", 3]]},
        "accessed": {"date-parts": [[2024]]},
        "container-title": ["J Sprains"],
        "note": "PMID: 7",
    }
    assert read([item]) == [eq.Record(**CITED)]


def test_jats_gives_the_main_abstract_and_nothing_of_the_body():
    assert read(
        '<?xml version="1.0"?>\n<!DOCTYPE article PUBLIC "-//NLM//DTD JATS" "JATS-archivearticle1.dtd">\n'
        '<article xmlns:mml="http://www.w3.org/1998/Math/MathML" article-type="research-article"><front>'
        '<journal-meta><journal-id journal-id-type="nlm-ta">J Sprains</journal-id>'
        "</journal-meta><article-meta>"
        '<title-group><article-title>Rest<xref ref-type="fn">1</xref></article-title>'
        "</title-group><contrib-group>"
        '<contrib contrib-type="author"><name><surname>Author</surname><given-names>Ann '
        "B.</given-names></name>"
        '</contrib><contrib contrib-type="author"><collab>The Rest Group</collab></contrib></contrib-group>'
        '<related-article related-article-type="retraction-forward" xlink:href="10.1000/notice"/>'
        '<abstract abstract-type="teaser"><p>Rest works!</p></abstract><abstract><title>Abstract</title>'
        "<sec><title>Methods</title><p>We gave 10<sup>5</sup>&nbsp;units<xref "
        'ref-type="bibr">2</xref>.</p></sec>'
        "<sec><title>Results:</title><p>Pain fell (P &lt; <mml:math><mml:mn>0.01</mml:mn>"
        "</mml:math>).</p></sec>"
        "</abstract></article-meta></front><body><p>Ice failed.</p></body></article>\n"
    ) == [
        eq.Record(
            title="Rest",
            abstract="Methods: We gave 10^5 units.\n\nResults: Pain fell (P < 0.01).",
            authors=["Author AB", "The Rest Group"],
            journal="J Sprains",
            retraction_in=["10.1000/notice"],
        )
    ]


def test_ovids_tagged_text_tells_embases_numbers_from_pmids():
    record = (
        "<{}. >\nVN  - Ovid Technologies\nDB  - {}\nUI  - 3612345{}\nTI  - {}\nAU  - Author A.B.\n"
        "SO  - J Sprains. 12 (3) (pp 1999-2004), 2018. Date of Publication: 2018.\n"
        "AB  - Pain\n      fell.\nLG  - English\nPT  - Journal Article.  Retracted Publication.\n\n"
    )
    fields = {"abstract": "Pain fell.", "authors": ["Author AB"], "journal": "J Sprains", "year": 2018}
    fields |= {"language": "eng", "publication_types": ["Journal Article", *RETRACTED]}
    assert read(record.format(1, "Embase", 1, "Rest") + record.format(2, "Ovid MEDLINE(R)", 2, "Ice")) == [
        eq.Record(title="Rest", **fields),
        eq.Record(title="Ice", pmid=36123452, **fields),
    ]


def test_ovids_search_history_names_the_database_of_the_records_below_it():
    text = (
        "Database: Embase <1974 to 2020>\nSearch Strategy:\n1 rest (5)\n\n<1>\nAccession Number\n  36123451\n"
    )
    assert read(f"{text}Title\n  Rest for\n  sprains.\n") == [eq.Record(title="Rest for sprains.")]


@pytest.mark.parametrize(
    "text",
    [
        "%0 Journal Article\n%A The Rest and Ice Group,\n%X Pain fell (95%\nCI 1 to 2).\n%K "
        "rest\nice\n%~ Embase\n",
        "RT Journal Article\nA1 The Rest and Ice Group,\nAB Pain fell (95%\nCI 1 to 2).\nK1 "
        "rest; ice\nDB Embase\n",
    ],
)
def test_tagged_text_keeps_wrapped_lines_and_a_groups_name(text):
    assert read(text) == [
        eq.Record(
            abstract="Pain fell (95% CI 1 to 2).",
            authors=["The Rest and Ice Group"],
            keywords=["rest", "ice"],
        )
    ]


@pytest.mark.parametrize(("database", "pmid"), [("MEDLINE,cmedm", "31000001"), ("APA PsycInfo,psyh", "")])
def test_ebsco_s_table_numbers_only_medline_s_records_by_pmid(database, pmid):
    [record] = read(f"longDBName,shortDBName,an,title,abstract\n{database},31000001,Rest,Pain fell.\n")
    assert record.pmid == pmid
