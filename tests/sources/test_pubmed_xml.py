import pytest
from eutils_server import EUtilities

import evidenceqa as eq
from evidenceqa.sources.files import Deletion, Note, Upload, stream


def article(body, pmid=1, data=""):
    return (
        f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article>{body}</Article></MedlineCitation>"
        f"<PubmedData>{data}</PubmedData></PubmedArticle>"
    )


def abstract(text):
    return f"<Abstract><AbstractText>{text}</AbstractText></Abstract>"


def document(*records, prolog=""):
    return f'<?xml version="1.0"?>{prolog}<PubmedArticleSet>{"".join(records)}</PubmedArticleSet>'


def read(*records, prolog=""):
    return eq.read(Upload("set.xml", document(*records, prolog=prolog).encode()))


@pytest.mark.parametrize(
    ("marked", "text"),
    [
        ("Drug A did <i>not</i> clear 10<sup>5</sup> CFU.", "Drug A did not clear 10^5 CFU."),
        ("<b>No</b> <i>harm</i> at 10<sup>-<i>3</i></sup> of CO<sub>2</sub>.", "No harm at 10^-3 of CO2."),
        ("Pain fell<!-- checked --> (P&lt;0.01) <![CDATA[& rose]]>.", "Pain fell (P<0.01) & rose."),
        (
            "Of <mml:math>\n <mml:msup><mml:mn>10</mml:mn>\n <mml:mn>5</mml:mn></mml:msup></mml:math> cells, "
            "<mml:math><mml:mfrac><mml:mn>1</mml:mn><mml:mn>2</mml:mn></mml:mfrac></mml:math> died.",
            "Of 10^5 cells, 1/2 died.",
        ),
    ],
)
def test_inline_markup_loses_no_word_and_joins_no_numbers(marked, text):
    assert read(article(abstract(marked)))[0].abstract == text


def test_sections_keep_their_order_and_labels_and_leave_out_the_copyright():
    (record,) = read(
        article(
            '<Abstract><AbstractText Label="UNLABELLED">Sprains hurt.</AbstractText>'
            '<AbstractText Label="METHODS">We gave rest.</AbstractText><AbstractText Label="FUNDING"/>'
            '<AbstractText Label="RESULTS">Pain fell.</AbstractText>'
            "<CopyrightInformation>A press.</CopyrightInformation></Abstract>"
            "<OtherAbstract><AbstractText>Schmerz sank.</AbstractText></OtherAbstract>"
        )
    )
    assert record.abstract == "Sprains hurt.\n\nMETHODS: We gave rest.\n\nRESULTS: Pain fell."


@pytest.mark.parametrize("opening", ["<ReferenceList>", "<ReferenceList >"])
def test_a_references_doi_is_not_the_records(opening):
    cited = (
        '<Reference><ArticleIdList><ArticleId IdType="doi">10.1000/x</ArticleId></ArticleIdList></Reference>'
    )
    assert read(article("", data=f"{opening}{cited}</ReferenceList>"))[0].doi == ""


def test_a_medline_date_gives_its_year():
    assert read(article("<PubDate><MedlineDate>Winter 2016</MedlineDate></PubDate>"))[0].year == 2016


@pytest.mark.parametrize(
    ("kind", "field"),
    [
        ("RetractionIn", "retraction_in"),
        ("RetractionOf", "retraction_of"),
        ("ErratumIn", "erratum_in"),
        ("ExpressionOfConcernIn", "concern_in"),
        ("UpdateIn", "update_in"),
    ],
)
def test_a_link_holds_the_other_papers_pmid_or_citation(kind, field):
    links = (
        f'<CommentsCorrections RefType="{kind}"><RefSource>A</RefSource><PMID>9</PMID></CommentsCorrections>'
        f'<CommentsCorrections RefType="{kind}"><RefSource>J B.</RefSource></CommentsCorrections>'
        '<CommentsCorrections RefType="CommentIn"><PMID>8</PMID></CommentsCorrections>'
    )
    assert read(article(links))[0].to_dict() == {"pmid": "1", field: ("9", "J B.")}


def test_a_chapter_has_its_own_title_and_authors_not_the_books():
    authors = (
        '<AuthorList Type="{}"><Author><LastName>{}</LastName><Initials>A</Initials></Author></AuthorList>'
    )
    (record,) = read(
        "<PubmedBookArticle><BookDocument><PMID>3</PMID><Book><BookTitle>Sprains</BookTitle>"
        f"<PubDate><Year>1993</Year></PubDate>{authors.format('editors', 'Editor')}</Book>"
        f"<ArticleTitle>Rest</ArticleTitle>{authors.format('authors', 'Author')}{abstract('Pain fell.')}"
        "</BookDocument></PubmedBookArticle>"
    )
    assert record == eq.Record(
        pmid=3, title="Rest", abstract="Pain fell.", year=1993, authors=["Author A"], journal="Sprains"
    )


def test_a_stream_gives_records_flaws_and_deletions_in_order(tmp_path):
    path = tmp_path / "update.xml"
    deletion = "<DeleteCitation><PMID>7</PMID><PMID>8</PMID></DeleteCitation>"
    path.write_text(document(article(""), article("<a></b>", 2), article("", 3), deletion))
    first, flaw, *rest = stream(path)
    assert [first, *rest] == [eq.Record(pmid=1), eq.Record(pmid=3), Deletion("7"), Deletion("8")]
    assert isinstance(flaw, Note)
    assert (flaw.kind, flaw.where) == ("skipped", "update.xml, record 2")


def test_a_deletion_removes_only_what_came_before_it():
    deletion = "<DeleteCitation><PMID>1</PMID><PMID>2</PMID></DeleteCitation>"
    records = read(article("", 1), deletion, article("", 2))
    assert [record.pmid for record in records] == ["2"]
    assert "withdrew PMID 1" in str(records.report)


def test_a_record_in_a_comment_is_not_read():
    records = read(article("", 1), f"<!-- {article('', 2)}{article('', 3)} -->", article("", 4))
    assert [record.pmid for record in records] == ["1", "4"]


def test_a_dtd_address_is_never_fetched():
    with EUtilities() as server:
        assert len(read(article(""), prolog=f'<!DOCTYPE PubmedArticleSet SYSTEM "{server.url}a.dtd">')) == 1
    assert server.requests == []


def test_entities_are_refused_not_expanded(tmp_path):
    other = tmp_path / "other.txt"
    other.write_text("Another file.")
    for definition in (f'SYSTEM "{other.as_uri()}"', '"many words"'):
        with pytest.raises(eq.EvidenceError, match="entities"):
            read(article(abstract("&e;")), prolog=f"<!DOCTYPE PubmedArticleSet [<!ENTITY e {definition}>]>")


def test_nesting_past_the_limit_is_refused():
    with pytest.raises(eq.EvidenceError, match="256 levels"):
        read(article(abstract("<i>" * 5000 + "</i>" * 5000)))
    assert read(article(abstract("<i>" * 240 + "Deep." + "</i>" * 240)))[0].abstract == "Deep."


def test_real_retractions_and_deletions_are_found(formats):
    items = list(stream(formats / "pubmed_xml" / "nlm_sample_2019.xml.gz"))
    records = [item for item in items if isinstance(item, eq.Record)]
    assert {record.pmid for record in records if record.retraction_in} == {"8655018", "8863847", "11543891"}
    assert {record.pmid for record in records if record.retraction_of} == {"9634358", "11600210"}
    assert sum(isinstance(item, Deletion) for item in items) == 7
    assert all(record.year for record in records)
