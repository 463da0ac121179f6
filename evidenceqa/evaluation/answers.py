"""Scoring whole answers against judged records: is the study that settles the question there?"""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from evidenceqa.answer.card import Card
from evidenceqa.answer.model import Answer


def count_answer(judged: Mapping[str, Any], answer: Answer, of_judged: Answer) -> Counter[str]:
    """The counts for a line of data/labels/answers.jsonl. ``of_judged`` is of its judged records alone."""

    def pmids(cards: Iterable[Card]) -> set[str]:
        return {record.pmid for card in cards for record in (card.record, *card.reports)}

    keys = [set(key["pmids"]) for key in judged["key"]]
    named = pmids(answer.cards) | {larger.record.pmid for larger in answer.glance.larger}
    grades = [judged["grades"][card.record.pmid] for card in of_judged.included if card.direct]
    direct = pmids(card for card in of_judged.included if card.direct)
    return Counter(
        {
            "questions": 1,
            "empty answers": not answer.sentences,
            "key studies": len(keys),
            "key studies shown": sum(bool(key & pmids(answer.cards)) for key in keys),
            "key studies shown or named": sum(bool(key & named) for key in keys),
            "key studies included": sum(bool(key & pmids(answer.included)) for key in keys),
            "direct studies": len(grades),
            "direct studies of use": sum(grade > 0 for grade in grades),
            "records that answer it": sum(grade == 2 for grade in judged["grades"].values()),
            "of those, direct": sum(
                grade == 2 and pmid in direct for pmid, grade in judged["grades"].items()
            ),
        }
    )
