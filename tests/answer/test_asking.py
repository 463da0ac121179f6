import pytest
from eutils_server import EUtilities, closed_port_url
from made_up_studies import GOUT, claims, reasons, trial

import evidenceqa as eq

HELPED = "Pain was lower with zorblax than with placebo."


@pytest.fixture
def record():
    return trial(HELPED, pmid="11", title="Zorblax for gout: a randomised trial", year=2020)


def test_files_and_libraries_are_sources(record, tmp_path):
    export = tmp_path / "export.csv"
    export.write_text(f'title,abstract,pmid\n"{record.title}","{record.abstract}",11\n', encoding="utf-8")
    library = eq.Library(tmp_path / "trials.db")
    library.add([record])
    for source, name in [
        (export, "export.csv"),
        (str(export), "export.csv"),
        (eq.read(export), "export.csv"),
        (library, "trials.db"),
        (tmp_path / "trials.db", "trials.db"),
        ([export, library], "export.csv, trials.db"),
        (iter([record]), "the records given"),
    ]:
        answer = eq.ask(GOUT, source)
        assert (claims(answer), answer.search.source) == (["Better than placebo"], name)


def test_pubmed_is_the_default_source_and_its_query_is_shown(record, monkeypatch):
    with EUtilities([record]) as server:
        monkeypatch.setenv("EVIDENCEQA_PUBMED_URL", server.url)
        answer = eq.ask(GOUT)
    assert [card.record.pmid for card in answer.cards] == ["11"]
    assert (answer.search.source, answer.overview.reading) == ("PubMed", "1 of 1 read")
    assert "zorblax" in answer.search.query


def test_a_failed_search_is_an_error_and_never_an_empty_answer():
    with pytest.raises(eq.EvidenceError, match="PubMed"):
        eq.ask(GOUT, eq.PubMed(base_url=closed_port_url(), cache=False))


def test_the_sample_is_named_and_never_mixed_with_real_records(record):
    sample = eq.load_sample()
    answer = eq.ask(sample.questions[0], sample)
    assert answer.sentences
    assert answer.search.source == "the sample library"
    with pytest.raises(eq.EvidenceError, match="cannot be mixed"):
        eq.ask(GOUT, [*sample, record])


def test_arguments_correct_the_reading(record):
    assert claims(eq.ask("Does the new pill work?", record, treatment="zorblax")) == ["Better than placebo"]


def test_among_many_records_only_those_that_name_the_treatment_are_read_and_progress_is_told(record):
    other = trial("Naproxen was superior to placebo.", arms="naproxen or placebo")
    steps = []
    eq.ask(GOUT, [record, other], progress=lambda *step: steps.append(step))
    assert steps[-3:] == [("Reading", done, 2) for done in range(3)]
    others = [trial("Naproxen was superior.", arms="naproxen or placebo", size=n) for n in range(50, 80)]
    eq.ask(GOUT, [record, *others], progress=lambda *step: steps.append(step))
    assert steps[-1] == ("Reading", 1, 1)


def test_records_beyond_the_limit_are_kept_unread():
    answer = eq.ask(GOUT, [trial("Zorblax was superior to placebo.", size=n) for n in (90, 900)], limit=1)
    assert ([card.size for card in answer.cards], len(answer.unread), reasons(answer)) == ([900], 1, [])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"question": " "}, "question is empty"),
        ({"ratio": 0}, "ratio"),
        ({"ratio": 1.5}, "ratio"),
        ({"ratio": float("nan")}, "ratio"),
        ({"words": -1}, "words"),
        ({"wording": "sure"}, "wording"),
        ({"method": "magic"}, "method"),
        ({"limit": 0}, "limit"),
        ({"years": 2020}, "years"),
        ({"kind": "why"}, "kind"),
        ({"query": "gout[mh]"}, "only for PubMed"),
        ({"source": "missing.ris"}, "missing.ris"),
        ({"source": 42}, "source|path|int"),
    ],
)
def test_bad_input_gets_a_clear_error(record, options, message):
    with pytest.raises(eq.EvidenceError, match=message):
        eq.ask(**{"question": GOUT, "source": record, **options})
