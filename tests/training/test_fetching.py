import csv
import hashlib
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

import evidenceqa as eq
from evidenceqa.datasets import mirror
from evidenceqa.datasets.abstracts import fetch_abstracts, held_out_pmids
from evidenceqa.datasets.mirror import fetch_file
from evidenceqa.locations import DATA

NAME, CONTENT = "owner/repo/commit/trials.csv", b"pmid\n1\n"


@pytest.fixture
def source(tmp_path, monkeypatch):
    """The one file of a mirror in a folder."""
    file = tmp_path / "mirror" / NAME
    file.parent.mkdir(parents=True)
    file.write_bytes(CONTENT)
    monkeypatch.setattr(mirror, "checksums", lambda: {NAME: hashlib.sha256(CONTENT).hexdigest()})
    monkeypatch.setenv("EVIDENCEQA_MIRROR", str(tmp_path / "mirror"))
    monkeypatch.setenv("EVIDENCEQA_CACHE", str(tmp_path / "cache"))
    return file


def test_a_file_is_fetched_once(source):
    fetch_file("trials.csv")
    source.unlink()
    assert fetch_file("trials.csv").read_bytes() == CONTENT


def test_a_mirror_may_be_a_server(source, tmp_path, monkeypatch):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.handle_request, daemon=True).start()
        monkeypatch.setenv("EVIDENCEQA_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        assert fetch_file("trials.csv").read_bytes() == CONTENT


def test_an_altered_file_is_refused_and_not_kept(source, tmp_path):
    source.write_bytes(b"pmid\n2\n")
    with pytest.raises(eq.EvidenceError, match="checksum"):
        fetch_file("trials.csv")
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def test_a_missing_file_names_the_remedy(source):
    source.unlink()
    with pytest.raises(eq.EvidenceError, match="EVIDENCEQA_MIRROR"):
        fetch_file("trials.csv")


def test_no_further_label_is_on_a_held_out_abstract():
    with (DATA / "labels" / "sentences.tsv").open(encoding="utf-8", newline="") as file:
        pmids = {row["pmid"] for row in csv.DictReader(file, delimiter="\t")}
    assert len(pmids) > 1000
    labelled = {line["pmid"] for line in mirror.read_label_lines("abstracts")}
    assert not pmids & (held_out_pmids() | labelled)


def test_the_benchmark_has_its_documented_size(mirror):
    abstracts = fetch_abstracts()
    assert (len(abstracts), sum(len(abstract.sentences) for abstract in abstracts)) == (2983, 34814)
