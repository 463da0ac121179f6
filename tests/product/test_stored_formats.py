"""What users stored must open in every later release. Add a file for each new format, and change none."""

import shutil
from pathlib import Path

import evidenceqa as eq

STORED = Path(__file__).with_name("stored")
RESULT = "Pain was lower with zorblax than with placebo (RR 0.60, 95% CI 0.45 to 0.80)."


def test_an_answer_of_format_1_opens_with_the_user_s_edits():
    answer = eq.load_answer(STORED / "answer-1.json")
    shown = [(quote.text, quote.section, quote.set_by) for quote in answer.sentences if quote.pinned]
    assert shown == [(RESULT, "harms", "user")]
    assert [(record.pmid, reason) for record, reason in answer.excluded] == [("2", "dropped by the user")]
    assert answer.restore("2").excluded == []
    assert [(row.name, row.findings[0].verdict) for row in answer.outcomes] == [("pain", "worse")]
    assert eq.Answer.from_dict(answer.to_dict()) == answer


def test_an_answer_of_format_2_opens_with_the_user_s_edits():
    answer = eq.load_answer(STORED / "answer-2.json")
    (line,) = answer.outcomes[0].lines
    assert (line.finding.sentence.text, line.finding.verdict, line.set_by) == (RESULT, "worse", "user")
    assert (answer.settings.group_by, len(answer.excluded)) == ("finding", 1)


def test_a_library_of_format_1_is_searched_and_grows(tmp_path):
    library = eq.Library(shutil.copy(STORED / "library-1.db", tmp_path))
    assert {record.pmid for record in library.search("zorblax gout")} == {"1", "2"}
    assert RESULT in [quote.text for quote in eq.ask("Does zorblax help gout?", library).sentences]
    library.add(eq.Record(pmid="3", abstract="Rest eased sprains."))
    assert len(library) == 3
