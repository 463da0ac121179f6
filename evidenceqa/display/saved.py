"""An answer as JSON, which opens again with the user's edits."""

import json
from typing import Any

from evidenceqa.answer.card import Card, Quote
from evidenceqa.display import wording
from evidenceqa.display.page import Page, describe_methods
from evidenceqa.display.spreadsheet import finding_rows


def write(page: Page) -> bytes:
    """First what the answer shows, for other programs, and then all that is needed to open it again."""
    answer, whole = page.answer, page.answer.to_dict()
    shown = {
        "format": whole["format"],
        "about": " ".join(filter(None, [page.sample_notice, answer.about])),
        "methods": describe_methods(answer),
        "evidence": answer.overview.evidence,
        "notices": answer.overview.notices,
        "findings": list(finding_rows(page)),
        "sentences": [_quote(card, quote) for card in answer.cards for quote in card.quotes],
        "excluded": [
            {"pmid": record.pmid, "citation": wording.reference(record), "reason": reason}
            for record, reason in answer.excluded
        ],
    }
    return json.dumps(shown | whole).encode()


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
