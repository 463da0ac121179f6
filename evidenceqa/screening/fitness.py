"""Records that are evidence for no question."""

from evidenceqa.reading.study import read_study
from evidenceqa.records import Record
from evidenceqa.text.language import is_english
from evidenceqa.text.sentences import split_sentences

# Cochrane's longest abstracts are about a third of this.
LONGEST = 40_000


def unfit(record: Record) -> str:
    """Why a record is left out whatever is asked, or "" where it is not."""
    if len(record.abstract) > LONGEST:
        return f"too long to be an abstract (over {LONGEST:,} characters)"
    study = read_study(record)
    if study.notice:
        return "a notice about another paper, such as a retraction notice"
    if study.retracted:
        return "retracted"
    if not split_sentences(record.abstract):
        return "no abstract"
    if not is_english(record.abstract):
        return "the abstract is not in English"
    if study.design == "protocol":
        return "a protocol, with no results"
    return "an animal or laboratory study" if study.design == "animal or laboratory study" else ""
