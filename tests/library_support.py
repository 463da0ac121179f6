"""Made-up records and PubMed files for the library's tests."""

import gzip
import sqlite3
from contextlib import closing

from evidenceqa import Record

DRUGS = ("aspirin", "metoprolol", "sertraline", "amoxicillin", "metformin")
ILLNESSES = ("stroke", "migraine", "depression", "sinusitis", "diabetes", "gout", "asthma")


def trial(number, **changes):
    drug, illness = DRUGS[number % len(DRUGS)], ILLNESSES[number % len(ILLNESSES)]
    fields = {
        "pmid": number,
        "year": 2000 + number % 20,
        "title": f"{drug.capitalize()} for {illness} at site{number}",
        "abstract": f"We enrolled {number} adults with {illness}. Pain fell with {drug}.",
    }
    return Record(**fields | changes)


def pubmed_file(path, records, deleted=()):
    articles = "".join(
        f"<PubmedArticle><MedlineCitation><PMID>{record.pmid}</PMID><Article><Journal><JournalIssue><PubDate>"
        f"<Year>{record.year}</Year></PubDate></JournalIssue></Journal><ArticleTitle>{record.title}"
        f"</ArticleTitle><Abstract><AbstractText>{record.abstract}</AbstractText></Abstract></Article>"
        "</MedlineCitation></PubmedArticle>"
        for record in records
    )
    deletions = "".join(f"<DeleteCitation><PMID>{pmid}</PMID></DeleteCitation>" for pmid in deleted)
    content = f'<?xml version="1.0"?><PubmedArticleSet>{articles}{deletions}</PubmedArticleSet>'.encode()
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(gzip.compress(content, mtime=0) if path.suffix == ".gz" else content)
    return path


def found(library, words, limit=50):
    return [record.pmid for record in library.search(words, limit, rerank=False)]


def run_sql(library, statement):
    with closing(sqlite3.connect(library.path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def assert_whole(library):
    """SQLite finds no fault, and the index finds exactly the records that are stored."""
    assert run_sql(library, "PRAGMA integrity_check") == [("ok",)]
    assert sorted(found(library, "enrolled", 10**6)) == sorted(record.pmid for record in library)
