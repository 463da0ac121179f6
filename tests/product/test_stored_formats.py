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


def test_a_library_of_format_1_is_searched_and_grows(tmp_path):
    library = eq.Library(shutil.copy(STORED / "library-1.db", tmp_path))
    assert {record.pmid for record in library.search("zorblax gout")} == {"1", "2"}
    assert RESULT in [quote.text for quote in eq.ask("Does zorblax help gout?", library).sentences]
    library.add(eq.Record(pmid="3", abstract="Rest eased sprains."))
    assert len(library) == 3
