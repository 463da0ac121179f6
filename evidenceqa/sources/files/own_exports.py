"""Knowing the files that ``answer.save`` writes, so that an answer never comes back as evidence."""

import re
from pathlib import Path

QUOTED_FOR = "Quoted for the question: "
PARAPHRASE = "model-written paraphrase"

_HEAD_BYTES = 1 << 18
_SIGNED = r"\bevidenceqa \d+\.\d"
_NO_RECORDS = re.compile(
    r'\{\s*"format":\s*\d+,\s*"about":'  # JSON
    r'|"?kind"?[,;\t].*\bcitation\b.*\bquestion\b'  # CSV
    rf"|(?:# |<!(?i:doctype html))(?s:.*?){_SIGNED}"  # Markdown, HTML
    rf"|TY  - GEN\s+TI  - .*\s+N1  - Methods: .*{_SIGNED}"  # RIS that cites nothing
)
# A reference manager keeps our notes, but not their place after the date.
_OUR_ENTRY = re.compile(rf"\nY2  - [\d/]+\s+(?:N1  - .*\s+)?N1  - {QUOTED_FOR}")


def holds_no_records(head: str) -> bool:
    """Whether a text is an answer in a format that has only quotes. Our RIS has whole records."""
    return bool(_NO_RECORDS.match(head.lstrip("\ufeff \r\n")))


def is_saved_answer(file: Path) -> bool:
    try:
        if not file.is_file():
            return False
        with file.open("rb") as data:
            head = data.read(_HEAD_BYTES).decode(errors="ignore")
    except OSError:  # Reading the file will name the cause.
        return False
    *entries, _ = head.split("\nER  -")
    return holds_no_records(head) or (bool(entries) and all(map(_OUR_ENTRY.search, entries)))
