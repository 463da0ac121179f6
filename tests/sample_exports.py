"""Two made-up studies, written out in every format that holds tags or columns."""

import csv
import io
import json

import openpyxl

STUDIES = [
    {
        "pmid": "101",
        "title": "Rest for sprains in Zürich",
        "abstract": 'We gave 5 mg, or "none", to 40% of adults; half had rest. Pain fell by 2 ± 1 (P<0.01).',
        "year": "2011",
        "doi": "10.1000/ab1",
    },
    {
        "pmid": "102",
        "title": "Ice for sprains",
        "abstract": "Ice did not help. A cost $120 and B cost $90.",
        "year": "2020",
        "doi": "10.1000/ab2",
    },
]


def each(template, escape=str, before="", after=""):
    filled = [{name: escape(value) for name, value in study.items()} for study in STUDIES]
    return before + "".join(template.format(n=n, **study) for n, study in enumerate(filled, 1)) + after


def table(separator=",", header=tuple(STUDIES[0]), above=()):
    text = io.StringIO()
    rows = [*above, header, *(study.values() for study in STUDIES)]
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(list(row))
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def _in_xml(value):
    return value.replace("<", "&lt;")


TEXTS = {
    "MEDLINE": each("PMID- {pmid}\nDP  - {year} Feb\nTI  - {title}\nLID - {doi} [doi]\nAB  - {abstract}\n\n"),
    "RIS": each(
        "TY  - JOUR\nTI  - {title}\nAB  - {abstract}\nPY  - {year}\nDO  - {doi}\nDP  - NLM\n"
        "AN  - {pmid}\nER  - \n\n"
    ),
    "Web of Science": each(
        "PT J\nAU Author, A\nTI {title}\nAB {abstract}\nPY {year}\nDI {doi}\nPM {pmid}\nER\n\n",
        before="FN Web of Science\nVR 1.0\n",
        after="EF\n",
    ),
    "EndNote tagged": each(
        "%0 Journal Article\n%T {title}\n%D {year}\n%R {doi}\n%M {pmid}\n%W NLM\n%X {abstract}\n\n"
    ),
    "RefWorks tagged": each(
        "RT Journal Article\nSR Electronic(1)\nT1 {title}\nYR {year}\nDO {doi}\nPMID {pmid}\n"
        "AB {abstract}\n\n"
    ),
    "Ovid text": each(
        "<{n}>\nDatabase\n  Ovid MEDLINE(R)\nUnique Identifier\n  {pmid}\nTitle\n  {title}\nSource\n"
        "  J Sprains. 27(4):1999-2004, {year} Apr.\nDigital Object Identifier\n  https://dx.doi.org/{doi}\n"
        "Abstract\n  {abstract}\n\n"
    ),
    "JATS XML": each(
        '<article><front><article-meta><article-id pub-id-type="pmid">{pmid}</article-id>\n'
        '<article-id pub-id-type="doi">{doi}</article-id><pub-date><year>{year}</year></pub-date>\n'
        "<title-group><article-title>{title}</article-title></title-group>\n"
        "<abstract><p>{abstract}</p></abstract></article-meta></front></article>\n",
        _in_xml,
        "<pmc-articleset>\n",
        "</pmc-articleset>\n",
    ),
    "BibTeX": each(
        "@article{{k{n},\n title = {{{title}}},\n abstract = {{{abstract}}},\n year = {year},\n"
        " doi = {{{doi}}},\n pmid = {{{pmid}}}\n}}\n\n"
    ),
    "PubMed text": each(
        "{n}. J Sprains. {year} Apr;27(4):463.\n\n{title}\n\nAuthor A(1), Author B.\n\n{abstract}\n\n"
        "DOI: {doi}\nPMID: {pmid}\n\n\n"
    ),
    "PubMed XML": each(
        "<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><Journal><JournalIssue><PubDate>\n"
        "<Year>{year}</Year></PubDate></JournalIssue></Journal><ArticleTitle>{title}</ArticleTitle>\n"
        '<ELocationID EIdType="doi">{doi}</ELocationID><Abstract><AbstractText>{abstract}</AbstractText>\n'
        "</Abstract></Article></MedlineCitation></PubmedArticle>\n",
        _in_xml,
        '<?xml version="1.0" encoding="UTF-8"?>\n<PubmedArticleSet>\n',
        "</PubmedArticleSet>\n",
    ),
    "EndNote XML": each(
        "<record><titles><title><style>{title}</style></title></titles><dates><year>{year}</year></dates>\n"
        "<accession-num>{pmid}</accession-num><abstract><style>{abstract}</style></abstract>\n"
        "<remote-database-provider>NLM</remote-database-provider>\n"
        "<electronic-resource-num>{doi}</electronic-resource-num></record>\n",
        _in_xml,
        "<xml><records>",
        "</records></xml>\n",
    ),
    "table": table(),
    "JSON Lines": "".join(json.dumps(study, ensure_ascii=False) + "\n" for study in STUDIES),
    "JSON": json.dumps(STUDIES, indent=2, ensure_ascii=False),
}


def as_studies(records):
    return [{name: str(getattr(record, name)) for name in STUDIES[0]} for record in records]
