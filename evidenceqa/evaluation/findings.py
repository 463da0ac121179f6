"""Scoring findings and whole answers against the labelled benchmarks."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from evidenceqa.answer.card import Card
from evidenceqa.asking import ask
from evidenceqa.datasets.findings import LabelledDetails, LabelledFindings
from evidenceqa.display.answer import Answer
from evidenceqa.reader.details import DetailKind
from evidenceqa.reader.tokens import Place
from evidenceqa.reading.study import Finding
from evidenceqa.records import Record
from evidenceqa.text.numbers import find_numbers

System = Callable[[Record, str], Iterable[Finding]]
Sides = set[tuple[int, str]]
_OPPOSITE = {"better": "worse", "worse": "better"}
_SAME = "no clear difference"
# Each measure's part and whole.
SHARES = {
    "Sides, precision": ("right sides", "given sides"),
    "Sides, recall": ("right sides", "labelled sides"),
    "Sides that are reversed": ("reversed", "given sides"),
    "Worse, found": ("worse found", "worse"),
    "Worse, shown as better": ("worse as better", "worse"),
    "An arm's figure, precision": ("right figures", "given figures"),
    "An arm's figure, recall": ("right figures", "labelled figures"),
}
_VERDICTS = {"better": "better", "worse": "worse", "same": "no clear difference"}


@dataclass(frozen=True, repr=False)
class FindingScores:
    """Counts over every active arm. A side is a sentence with "better", "worse" or "no clear difference"."""

    counts: Counter[str]

    def share(self, part: str, whole: str) -> float:
        return self.counts[part] / max(1, self.counts[whole])

    @property
    def measures(self) -> dict[str, float]:
        return {name: self.share(*counted) for name, counted in SHARES.items()}

    def __repr__(self) -> str:
        return "\n".join(f"{name}: {value:.3f}" for name, value in self.measures.items())


def through_ask(record: Record, treatment: str) -> list[Finding]:
    """``answer.findings`` for one record, which is brought back if it was screened out."""
    answer = ask("Does it work?", record, treatment=treatment, kind="does it work")
    return (answer.restore(record) if answer.excluded else answer).findings


def score_findings(studies: Iterable[LabelledFindings], system: System = through_ask) -> FindingScores:
    """Ask ``system(record, treatment)`` for each active arm, by its fullest name, and count what it gives."""
    counts: Counter[str] = Counter()
    for study in studies:
        for index, arm in enumerate(study.study["arms"]):
            if arm["kind"] == "active":
                counts += _count(study, index, list(system(study.record, study.text[slice(*arm["name"])])))
    return FindingScores(counts)


def count_details(
    read: Iterable[tuple[LabelledDetails, Sequence[tuple[DetailKind, Place]], Sequence[int]]],
) -> Counter[tuple[str, str]]:
    """For each kind of detail, and for shares, how many were "shown", "right", "labelled" and "found".

    Each item is a study's labels, with the details and the shares that were read. A span is right if it
    holds half of a labelled one of its kind. "Labelled" and "found" count the studies that have the kind.
    """

    def is_right(kind: str, place: Place, labelled: Sequence[tuple[DetailKind, Place]]) -> bool:
        kinds = ("time", "duration") if kind == "time" else (kind,)
        return any(its in kinds and 2 * overlap(place, at) >= at[1] - at[0] for its, at in labelled)

    counts: Counter[tuple[str, str]] = Counter()
    for labels, details, shares in read:
        if labels.details is not None:
            right = [kind for kind, place in details if is_right(kind, place, labels.details)]
            labelled = {kind for kind, _ in labels.details}
            counts.update((kind, "shown") for kind, _ in details)
            counts.update((kind, "right") for kind in right)
            counts.update((kind, "labelled") for kind in labelled)
            counts.update((kind, "found") for kind in labelled.intersection(right))
        for letter, (start, end) in labels.figures:
            shown = any(start < at <= end for at in shares)
            tally = {"shown": shown, "labelled": letter == "S", "right": shown and letter == "S"}
            counts.update({("share", name): n for name, n in (tally | {"found": tally["right"]}).items()})
    return counts


def overlap(one: Sequence[int], other: Sequence[int]) -> int:
    return max(0, min(one[1], other[1]) - max(one[0], other[0]))


def _count(study: LabelledFindings, arm: int, findings: list[Finding]) -> Counter[str]:
    shift = len(study.record.title) + 1

    def sentence(span: Sequence[int]) -> int:
        return max(range(len(study.sentences)), key=lambda index: overlap(span, study.sentences[index]))

    def number(printed: str) -> float | None:
        return next((abs(found.value) for found in find_numbers(printed)), None)

    labelled: Sides = set()
    figures = set()
    for label in study.study["findings"]:
        place = sentence(label["outcome"])
        if label["verdict"] in ">=" and arm in label["first"] + label["second"]:
            labelled.add(
                (place, _SAME if label["verdict"] == "=" else "better" if arm in label["first"] else "worse")
            )
        if str(arm) in label["values"]:
            figures.add((place, number(study.text[slice(*label["values"][str(arm)])])))
    placed = [(sentence((shift + f.sentence.start, shift + f.sentence.end)), f) for f in findings]
    given: Sides = {(place, f.verdict) for place, f in placed if f.verdict in (*_OPPOSITE, _SAME)}
    shown = {(place, number(f.value)) for place, f in placed if f.value}
    worse = {place for place, verdict in labelled if verdict == "worse" and (place, "better") not in labelled}
    return Counter(
        {
            "labelled sides": len(labelled),
            "given sides": len(given),
            "right sides": len(labelled & given),
            "reversed": sum(
                (place, _OPPOSITE.get(verdict)) in labelled for place, verdict in given - labelled
            ),
            "worse": len(worse),
            "worse found": sum((place, "worse") in given for place in worse),
            "worse as better": sum((place, "better") in given for place in worse),
            "labelled figures": len(figures),
            "given figures": len(shown),
            "right figures": len(figures & shown),
        }
    )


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
