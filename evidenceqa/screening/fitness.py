"""Records that are evidence for no question."""

from evidenceqa.publication_status import is_notice, is_retracted
from evidenceqa.reading.analysis import LONGEST
from evidenceqa.records import Record
from evidenceqa.text.language import is_english
from evidenceqa.text.sentences import split_sentences

UNFIT_DESIGNS = {
    "protocol": "a protocol, with no results",
    "animal or laboratory study": "an animal or laboratory study",
}


def unfit(record: Record) -> str:
    """Why a record is left out unread, whatever is asked, or "" where it is not."""
    if len(record.abstract) > LONGEST:
        return f"too long to be an abstract (over {LONGEST:,} characters)"
    if is_notice(record):
        return "a notice about another paper, such as a retraction notice"
    if is_retracted(record):
        return "retracted"
    if not split_sentences(record.abstract):
        return "no abstract"
    return "" if is_english(record.abstract) else "the abstract is not in English"
