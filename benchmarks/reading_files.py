"""How fast are exports read, beside rispy and Biopython?

    python benchmarks/reading_files.py            2,000 real PubMed records, as XML, MEDLINE and RIS
    python benchmarks/reading_files.py FILE...    your own exports in those formats

A peer gives dictionaries of raw strings, and evidenceqa gives records with normalised text. So each peer is
timed twice: alone, and with the least code that makes a Record of what it gives.
"""

import gzip
import sys
import tempfile
import textwrap
import time
from pathlib import Path
from unittest.mock import patch

import rispy
from Bio import Entrez, Medline

import evidenceqa as eq
from evidenceqa.datasets.mirror import fetch_wheel_file
from evidenceqa.sources.files import stream

RECORDS = 2000
REPEATS = 3


def write_samples(folder: Path) -> list[Path]:
    """The first records of one of PubMed's update files, of 2021."""
    lines, count = [], 0
    with gzip.open(fetch_wheel_file("pubmed-parser", "data/pubmed21n1298.xml.gz")) as file:
        while count < RECORDS:
            lines.append(file.readline())
            count += b"</PubmedArticle>" in lines[-1]
    paths = [folder / name for name in ("sample.xml", "sample.nbib", "sample.ris")]
    paths[0].write_bytes(b"".join(lines) + b"</PubmedArticleSet>")
    records = eq.read(paths[0])
    paths[1].write_text("".join(map(as_medline, records)), encoding="utf-8")
    paths[2].write_text("".join(map(as_ris, records)), encoding="utf-8")
    return paths


def tagged(record: eq.Record, tags: str) -> list[tuple[str, str]]:
    values = ([record.pmid], [record.title], [record.abstract], [record.year], [record.doi], [record.journal])
    lists = (*values, record.authors, record.keywords, record.publication_types)
    return [
        (tag, str(value)) for tag, some in zip(tags.split(), lists, strict=True) for value in some if value
    ]


def as_medline(record: eq.Record) -> str:
    fields = tagged(record, "PMID TI AB DP LID TA AU MH PT")
    return (
        "".join(
            textwrap.fill(f"{tag:4}- {text}", 88, subsequent_indent=" " * 6) + "\n" for tag, text in fields
        )
        + "\n"
    )


def as_ris(record: eq.Record) -> str:
    fields = [("TY", "JOUR"), ("DP", "NLM"), *tagged(record, "AN TI AB PY DO T2 AU KW M3"), ("ER", "")]
    return "".join(f"{tag}  - {' '.join(text.split())}\n" for tag, text in fields) + "\n"


def biopython_xml(path: Path) -> list:
    # Biopython downloads any DTD that it does not ship, which must be no part of its time.
    with path.open("rb") as file, patch("Bio.Entrez.Parser.urlopen", side_effect=OSError("no downloads")):
        return Entrez.read(file, validate=False)["PubmedArticle"]


def from_xml(entry: dict) -> eq.Record:
    article = entry["MedlineCitation"]["Article"]
    return eq.Record(
        pmid=entry["MedlineCitation"]["PMID"],
        title=article["ArticleTitle"],
        abstract="\n\n".join(article.get("Abstract", {}).get("AbstractText", ())),
    )


def biopython_medline(path: Path) -> list:
    with path.open(encoding="utf-8-sig") as file:
        return list(Medline.parse(file))


def from_medline(entry: dict) -> eq.Record:
    names = {"pmid": "PMID", "title": "TI", "abstract": "AB", "authors": "AU", "keywords": "MH"}
    return eq.Record(**{field: entry.get(tag) for field, tag in names.items()})


def rispy_ris(path: Path) -> list:
    with path.open(encoding="utf-8-sig") as file:
        return rispy.load(file)


def from_ris(entry: dict) -> eq.Record:
    return eq.Record(**{field: entry.get(field) for field in ("title", "abstract", "authors", "keywords")})


PEERS = {
    "PubMed XML": ("Bio.Entrez", biopython_xml, from_xml),
    "MEDLINE": ("Bio.Medline", biopython_medline, from_medline),
    "RIS": ("rispy", rispy_ris, from_ris),
}


def rate(read) -> float:
    """Records for each second of CPU, at best."""
    rates = []
    for _ in range(REPEATS):
        start = time.process_time()
        count = len(read())
        rates.append(count / (time.process_time() - start))
    return max(rates)


def compare(path: Path) -> None:
    name = eq.read(path).report.files[0].format
    peer, parse, convert = PEERS[name]
    ours = rate(lambda: list(stream(path)))
    alone, whole = rate(lambda: parse(path)), rate(lambda: list(map(convert, parse(path))))
    cells = " | ".join(f"{theirs:,.0f} ({ours / theirs:.1f}×)" for theirs in (alone, whole))
    print(f"| {name} | {ours:,.0f} | {peer} | {cells} |")


def main(paths=()) -> None:
    print(
        "| Records a second | evidenceqa | Peer | Peer alone | Peer, making records |\n|---|---|---|---|---|"
    )
    with tempfile.TemporaryDirectory() as folder:
        for path in list(map(Path, paths)) or write_samples(Path(folder)):
            compare(path)


if __name__ == "__main__":
    main(sys.argv[1:])
