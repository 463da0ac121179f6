import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import evidenceqa as eq

QUESTION = "Does aspirin help migraine?"
PIECES = [
    *"aspirin placebo migraine than and or versus reduced may not plus group randomised patients".split(),  # noqa: SIM905
    *[
        "RESULTS:",
        "(",
        ")",
        "[",
        ",",
        ".",
        ";",
        "%",
        "12",
        "0.8",
        "-1",
        "RR",
        "95% CI",
        "to",
        "P = .01",
        "\n\n",
    ],
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=60).map(" ".join))
def test_any_abstract_gives_an_answer_of_exact_spans_that_saves_and_shows(text):
    answer = eq.ask(QUESTION, eq.Record(abstract=f"Aspirin eased migraine more than placebo. {text}"))
    assert answer.sentences or answer.excluded
    assert all(quote.text == quote.record.abstract[quote.start : quote.end] for quote in answer.sentences)
    assert eq.Answer.from_dict(answer.to_dict()) == answer
    assert QUESTION in answer._repr_html_()


def test_a_full_disk_during_an_export_is_named_and_leaves_the_old_file_whole(tmp_path):
    pytest.importorskip("resource", reason="needs a limit on file sizes")
    old = tmp_path / "answer.html"
    old.write_text("the earlier answer")
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))"
    code = f"{limit}; from evidenceqa.cli.main import main; main()"
    run = subprocess.run(
        [sys.executable, "-B", "-c", code, "ask", QUESTION, "--sample", "--out", old], capture_output=True
    )
    assert (run.returncode, run.stderr.count(b"\n")) == (1, 1)
    assert b"Cannot write" in run.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["the earlier answer"]


@pytest.mark.parametrize("unit", ["aspirin eased migraine and ", "RR 0.8 (95% CI 0.7 to 0.9), ", "(", "1-"])
def test_a_sentence_of_a_megabyte_is_set_aside_with_its_reason(unit):
    record = eq.Record(abstract="Aspirin for migraine: " + unit * (2**20 // len(unit)))
    answer = eq.ask(QUESTION, record)
    assert [reason for _, reason in answer.excluded] == [
        "too long to be an abstract (over 40,000 characters)"
    ]


def test_a_sentence_of_a_megabyte_can_still_be_analysed():
    text = "Aspirin eased pain and " * 45_000 + "more."
    assert [sentence.text for sentence in eq.analyze(text)] == [text]


def test_an_abstract_in_another_language_is_set_aside_and_not_labelled():
    record = eq.Record(
        title="Aspirin for migraine",
        abstract="Die Patienten mit Migräne wurden mit Aspirin oder Placebo behandelt. "
        "Unter Aspirin waren die Schmerzen nicht geringer als unter Placebo, und die Übelkeit war häufiger.",
    )
    assert [reason for _, reason in eq.ask(QUESTION, record).excluded] == ["the abstract is not in English"]
    assert {(s.polarity, s.confident) for s in eq.analyze(record)} == {("none", False)}
