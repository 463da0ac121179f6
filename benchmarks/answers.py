"""Is the study that settles a question shown, and are results on the asked treatment's side?

    python benchmarks/answers.py [--split train] [--answers FILE]

The questions are asked of one library of all Cohen's records, and are model-judged. FILE gets the answers
to read; they quote abstracts, so it belongs outside the repository.
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import evidenceqa as eq
from evidenceqa.answer.card import Card
from evidenceqa.datasets.abstracts import fetch_cohen
from evidenceqa.datasets.mirror import read_label_lines, read_labels
from evidenceqa.display import text
from evidenceqa.display.answer import Answer
from evidenceqa.display.page import Page
from evidenceqa.records import Record

PHRASINGS = (
    "Is {treatment} effective for {condition}?",
    "Does {treatment} improve {outcome} in {condition}?",
    "Is {treatment} better than {other} for {condition}?",
)

VERDICTS = {"better": "better", "worse": "worse", "same": "no clear difference"}


def count_answer(judged: Mapping[str, Any], answer: Answer, of_judged: Answer) -> Counter[str]:
    """The counts for a line of data/labels/answers.jsonl. ``of_judged`` is of its judged records alone."""

    def pmids(cards: Iterable[Card]) -> set[str]:
        return {record.pmid for card in cards for record in (card.record, *card.reports)}

    keys = [set(key["pmids"]) for key in judged["key"]]
    named = pmids(answer.cards) | {larger.record.pmid for larger in answer.overview.larger}
    grades = [judged["grades"][card.record.pmid] for card in of_judged.included if card.direct]
    direct = pmids(card for card in of_judged.included if card.direct)
    findings = [finding for row in answer.outcomes for finding in row.findings]
    verdicts = [
        (wanted, next((f.verdict for f in findings if f.record.pmid in key), ""))
        for key, entry in zip(keys, judged["key"], strict=True)
        if (wanted := VERDICTS.get(entry.get("verdict")))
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


def judged(labels: str, path: Path | None, method: str) -> None:
    records = {record.pmid: record for record in fetch_cohen(keywords=True)}
    tally: Counter[str] = Counter()
    pages = []
    with tempfile.TemporaryDirectory() as folder:
        library = eq.Library(Path(folder, "cohen.db"))
        library.add(records.values())
        for line in read_label_lines(labels):
            answer = eq.ask(line["question"], library, method=method)
            own = [records[pmid] for pmid in line["grades"] if pmid in records]
            tally.update(count_answer(line, answer, eq.ask(line["question"], own, method=method)))
            pages.append(text.render(Page(answer)))
    print(*(f"{count:5}  {name}" for name, count in tally.items()), sep="\n")
    if path:
        path.write_text("\n\n\n".join(pages), encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--split", default="test", choices=["train", "test"])
    parser.add_argument("--answers", type=Path, metavar="FILE")
    parser.add_argument("--method", default="default", choices=["default", "paper"])
    options = parser.parse_args()
    judged("answers" if options.split == "test" else "answers-train", options.answers, options.method)
    head_to_head(options.method)
