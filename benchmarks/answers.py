"""Are results on the asked treatment's side, and do real questions get answers?

    python benchmarks/answers.py                  the head-to-head trials
    python benchmarks/answers.py --answers FILE   also write 20 test questions' answers there, for a judge

The answers quote abstracts, so FILE belongs outside the repository.
"""

import argparse
import random
from collections import Counter
from pathlib import Path

import evidenceqa as eq
from evidenceqa.answer.model import Answer
from evidenceqa.datasets.abstracts import fetch_cohen
from evidenceqa.datasets.inquiries import fetch_pool, fetch_topics
from evidenceqa.datasets.tables import read_labels
from evidenceqa.records import Record

PHRASINGS = (
    "Is {treatment} effective for {condition}?",
    "Does {treatment} improve {outcome} in {condition}?",
    "Is {treatment} better than {other} for {condition}?",
)
JUDGED = 20


def head_to_head(method: str) -> None:
    trials = read_labels("head-to-head")
    records = {record.pmid: record for record in fetch_cohen()}
    print(f"{len(trials)} head-to-head trials, method {method!r}")
    for phrasing in PHRASINGS:
        tally: Counter[str] = Counter()
        for trial in trials:
            won, lost = (
                sections(
                    phrasing.format(treatment=trial[one], other=trial[other], **trial),
                    records[trial["pmid"]],
                    method,
                )
                for one, other in (("winner", "loser"), ("loser", "winner"))
            )
            tally["winner shown as better, and not as worse"] += "benefits" in won and "harms" not in won
            tally["loser shown as worse"] += "harms" in lost
            tally["loser shown only as better"] += "benefits" in lost and "harms" not in lost
        print(f"  {phrasing}", *(f"    {count:2}  {name}" for name, count in tally.items()), sep="\n")


def sections(question: str, record: Record, method: str) -> set[str]:
    return {quote.section for quote in eq.ask(question, record, method=method).sentences}


def for_judge(answer: Answer) -> str:
    """An answer with each quote numbered and marked as the page marks it."""
    lines = [f"QUESTION: {answer.question.text}", f"  {answer.glance.evidence}"]
    number = 0
    for group in answer.groups:
        lines.append(f"== {group.heading}")
        for card in group.cards:
            facts = (card.design, card.size and f"n={card.size}", " / ".join(card.arms), card.indirect)
            lines.append(f"  [{card.record.pmid}] {card.record.title} ({'; '.join(filter(None, facts))})")
            for number, quote in enumerate(card.quotes, number + 1):  # noqa: B020
                mark = ": ".join(filter(None, [quote.treatment, quote.label])) or "context"
                lines.append(f"    {number}. <{mark}> {quote.text}")
    return "\n".join(lines) + "\n"


def write_answers(path: Path, method: str) -> None:
    pool = fetch_pool()
    # The wording of some of the first half shaped the question reader, so only the other half is held out.
    seen = {topic.id for topic in random.Random(0).sample(fetch_topics("test"), JUDGED)}
    topics = [topic for topic in fetch_topics("test") if topic.id not in seen]
    answers = [eq.ask(topic.question, pool, method=method) for topic in topics]
    path.write_text("\n".join(map(for_judge, answers)), encoding="utf-8")
    print(f"{sum(bool(answer.sentences) for answer in answers)} of {JUDGED} answers are not empty")
    quotes = sum(len(answer.sentences) for answer in answers)
    print(f"{quotes} quotes from {len(pool):,} abstracts are in {path}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--answers", type=Path, metavar="FILE")
    parser.add_argument("--method", default="default", choices=["default", "paper"])
    options = parser.parse_args()
    head_to_head(options.method)
    if options.answers:
        write_answers(options.answers, options.method)
