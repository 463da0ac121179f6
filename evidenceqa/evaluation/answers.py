"""Scoring whole answers against judged records: is the study that settles the question there?"""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from evidenceqa.answer.card import Card
from evidenceqa.answer.model import Answer

_VERDICTS = {"better": "better", "worse": "worse", "same": "no clear difference"}


def count_answer(judged: Mapping[str, Any], answer: Answer, of_judged: Answer) -> Counter[str]:
    """The counts for a line of data/labels/answers.jsonl. ``of_judged`` is of its judged records alone."""

    def pmids(cards: Iterable[Card]) -> set[str]:
        return {record.pmid for card in cards for record in (card.record, *card.reports)}

    keys = [set(key["pmids"]) for key in judged["key"]]
    named = pmids(answer.cards) | {larger.record.pmid for larger in answer.glance.larger}
    grades = [judged["grades"][card.record.pmid] for card in of_judged.included if card.direct]
    direct = pmids(card for card in of_judged.included if card.direct)
    findings = [finding for row in answer.outcomes for finding in row.findings]
    verdicts = [
        (wanted, next((f.verdict for f in findings if f.record.pmid in key), ""))
        for key, entry in zip(keys, judged["key"], strict=True)
        if (wanted := _VERDICTS.get(entry.get("verdict")))
    ]
    return Counter(
        {
            "questions": 1,
            "empty answers": not answer.sentences,
            "key studies": len(keys),
            "key studies shown": sum(bool(key & pmids(answer.cards)) for key in keys),
            "key studies shown or named": sum(bool(key & named) for key in keys),
            "key studies included": sum(bool(key & pmids(answer.included)) for key in keys),
            "key verdicts": len(verdicts),
            "key verdicts in the first line": sum(wanted == given for wanted, given in verdicts),
            "key verdicts reversed": sum(
                {wanted, given} == {"better", "worse"} for wanted, given in verdicts
            ),
            "direct studies": len(grades),
            "direct studies of use": sum(grade > 0 for grade in grades),
            "records that answer it": sum(grade == 2 for grade in judged["grades"].values()),
            "of those, direct": sum(
                grade == 2 and pmid in direct for pmid, grade in judged["grades"].items()
            ),
        }
    )
