"""An answer as JSON, which opens again with the user's edits."""

import json
import os
import re
from pathlib import Path
from typing import Any

from evidenceqa.answer.card import Card, Quote
from evidenceqa.answer.model import Answer
from evidenceqa.errors import EvidenceError
from evidenceqa.exports.spreadsheet import finding_rows
from evidenceqa.views import wording
from evidenceqa.views.methods import describe_methods
from evidenceqa.views.page import Page


def write(page: Page) -> bytes:
    """First what the answer shows, for other programs, and then all that is needed to open it again."""
    answer, whole = page.answer, page.answer.to_dict()
    shown = {
        "format": whole["format"],
        "about": " ".join(filter(None, [page.sample_notice, answer.about])),
        "methods": describe_methods(answer),
        "evidence": answer.glance.evidence,
        "notices": answer.glance.notices,
        "findings": list(finding_rows(page)),
        "sentences": [_quote(card, quote) for card in answer.cards for quote in card.quotes],
        "excluded": [
            {"pmid": record.pmid, "citation": wording.reference(record), "reason": reason}
            for record, reason in answer.excluded
        ],
    }
    return json.dumps(shown | whole).encode()


def load_answer(path: str | os.PathLike[str]) -> Answer:
    """Open an answer that was saved as JSON. Nothing is searched or read again."""
    try:
        content = Path(path).expanduser().read_bytes()
    except OSError as error:
        raise EvidenceError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    return read(content, str(path))


def is_answer(content: bytes | bytearray | memoryview) -> bool:
    """Whether a file opens as a saved answer does."""
    return bool(
        re.match(rb'(?:\xef\xbb\xbf)?\s*\{\s*"format":\s*\d+,\s*"(?:about|question)":', content[:200])
    )


def read(content: bytes, name: str) -> Answer:
    """The answer that a JSON file of this name holds."""
    try:
        values = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise EvidenceError(
            f"{name} is not whole JSON. Only an answer that was saved as .json opens again."
        ) from error
    return Answer.from_dict(values)


def _quote(card: Card, quote: Quote) -> dict[str, Any]:
    plain = (
        "text",
        "start",
        "end",
        "section",
        "label",
        "treatment",
        "comparator",
        "hedged",
        "set_by",
        "pinned",
    )
    return {
        "pmid": quote.record.pmid,
        **{name: getattr(quote, name) for name in plain},
        "indirect": card.indirect,
        "paraphrase": quote.record.paraphrase,
        "citation": wording.reference(quote.record),
    }
