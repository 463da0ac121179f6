"""Everything that the reader learns from: each text, with whichever labels it has."""

import random
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from evidenceqa.datasets.abstracts import fetch_abstracts, held_out_pmids, pair_sentences, sentence_digest
from evidenceqa.datasets.findings import (
    LabelledFindings,
    LabelledQuestion,
    Split,
    fetch_findings,
    fetch_reading_pool,
    load_questions,
)
from evidenceqa.datasets.hedging import fetch_bioscope
from evidenceqa.datasets.mirror import read_label_lines, read_labels
from evidenceqa.datasets.studies import fetch_studies
from evidenceqa.reader.decoding import Judged
from evidenceqa.reader.network import CLASSES, QUESTION_OPENING, Array
from evidenceqa.reader.tokens import Place, joined_text
from evidenceqa.records import Record
from evidenceqa.text.sentences import split_sentences

_CODES = {"P": "positive", "N": "negative", "Z": "neutral", "O": "none"}
_LONE_SENTENCES = 7000


@dataclass(frozen=True)
class Lesson:
    """A text to learn from. Sentence 0 is the title, except in a question.

    ``study`` is as in data/labels/findings.jsonl, and ``taught`` a teacher's probabilities for its outcomes.
    ``classes`` gives a sentence its shares of the four classes, then adverse, mixed and hedged, with NaN for
    what is not known. ``design`` and ``studies`` are those of data/labels/studies.tsv. ``figures``
    says that those are labelled.
    """

    text: str
    sentences: Sequence[Place]
    study: dict[str, Any] | None = None
    taught: Sequence[Judged] = ()
    classes: dict[int, Array] = field(default_factory=dict)
    question: LabelledQuestion | None = None
    design: str = ""
    studies: tuple[int, ...] = ()
    figures: bool = True

    def sentence(self, index: int) -> str:
        return self.text[slice(*self.sentences[index])]


@dataclass(frozen=True)
class Lessons:
    """``others`` have no labelled findings. ``short`` are sentences alone, and BioScope's hedges."""

    labelled: list[Lesson]
    hard: list[Lesson]
    written: list[Lesson]
    reviews: list[Lesson]
    others: list[Lesson]
    short: list[Lesson]
    questions: list[Lesson]


def fetch_lessons(chance: random.Random) -> Lessons:
    files = ("findings", "findings-hard", "findings-written")
    labelled, hard, written = ({s.id: _of_study(s) for s in fetch_findings("train", name)} for name in files)
    lines = [line for name in files for line in read_label_lines(name)]
    judged = {pmid for line in read_label_lines("answers") for pmid in line["grades"]}
    unseen = held_out_pmids() | {line["id"] for line in lines if line["split"] != "train"}
    taken = unseen | judged | {line["id"] for line in lines}
    others = {name: _of_record(record) for name, record in fetch_reading_pool().items() if name not in taken}
    add_classes(labelled | hard | others)
    reviews = [
        replace(_of_record(study.record), design=study.design, studies=study.studies)
        for study in fetch_studies("train")
        if study.design in ("systematic review", "pooled analysis", "narrative review", "guideline")
        and study.record.pmid not in unseen
    ]
    alone = [
        _of_sentences([(lesson.sentence(index), shares)])
        for lesson in (labelled | others).values()
        for index, shares in lesson.classes.items()
        if shares[0] == 0 or shares[-1] == 1 or chance.random() < 0.12
    ]
    asked = load_questions("train")
    asked += [question._replace(text=question.text.lower()) for question in asked[::3]]
    return Lessons(
        labelled=list(labelled.values()),
        hard=list(hard.values()),
        written=list(written.values()),
        reviews=reviews,
        others=list(others.values()),
        short=chance.sample(alone, _LONE_SENTENCES) + _hedges(chance),
        questions=list(map(_of_question, asked)),
    )


def fetch_set_aside(split: Split, labels: str = "findings") -> list[Lesson]:
    """Labelled studies that nothing trains on."""
    lessons = {study.id: _of_study(study) for study in fetch_findings(split, labels)}
    add_classes(lessons)
    return list(lessons.values())


def add_classes(lessons: dict[str, Lesson]) -> None:
    """Give these lessons, by PMID, the sentences' labels that the label files hold for them."""
    for row in (row for row in read_labels("hard-abstracts") if row["pmid"] in lessons):
        lesson, marks = lessons[row["pmid"]], re.findall(r"(\d+)([PNZO])(\w*)", row["outcomes"] or "")
        found = {lesson.sentences[0][1] + 1 + int(at): (_CODES[code], flags) for at, code, flags in marks}
        for index, (start, end) in enumerate(lesson.sentences[1:], 1):
            inside = (label for at, label in found.items() if start <= at < end)
            lesson.classes[index] = class_shares(*next(inside, ("none", "")), known="ax")
    for abstract in (abstract for abstract in fetch_abstracts("train") if abstract.pmid in lessons):
        pairs = zip(abstract.sentences, pair_sentences(abstract, abstract.record), strict=True)
        lesson = lessons[abstract.pmid]
        # Where two labelled sentences are one of ours, an outcome prevails.
        for label, place in sorted(pairs, key=lambda pair: pair[0].polarity != "none"):
            if place is not None and lesson.text.endswith(text := abstract.record.abstract):
                at = len(lesson.text) - len(text) + split_sentences(text)[place].start
                index = max(index for index, (start, _) in enumerate(lesson.sentences) if start <= at)
                lesson.classes[index] = class_shares(label.polarity, label.flags, known="axh")
    for row in (*read_labels("sentences"), *read_labels("hedge-flags")):
        if held := lessons.get(row["pmid"]):
            for index in range(1, len(held.sentences)):
                if sentence_digest(held.sentence(index)) == row["sha1"]:
                    new = class_shares(
                        row.get("class", ""), row.get("flags") or "", known="ax" * ("class" in row)
                    )
                    shares = held.classes.setdefault(index, new)
                    shares[-1] = float(row.get("hedged", shares[-1]))


def class_shares(polarity: str, flags: str, *, known: str) -> Array:
    classes = [name == polarity if polarity else np.nan for name in CLASSES]
    return np.array([*classes, *(flag in flags if flag in known else np.nan for flag in "axh")], np.float32)


def _of_study(study: LabelledFindings) -> Lesson:
    return Lesson(study.text, study.sentences, study.study)


def _of_record(record: Record) -> Lesson:
    return Lesson(*joined_text(record.title, record.abstract, split_sentences(record.abstract)))


def _of_question(question: LabelledQuestion) -> Lesson:
    text = QUESTION_OPENING + question.text
    return Lesson(text, [(len(QUESTION_OPENING), len(text))], question=question)


def _of_sentences(sentences: Iterable[tuple[str, Array]]) -> Lesson:
    text, spans, classes = "\n", [(0, 0)], {}
    for index, (sentence, shares) in enumerate(sentences, 1):
        spans.append((len(text), len(text + sentence)))
        text, classes[index] = f"{text}{sentence} ", shares
    return Lesson(text.rstrip(), spans, classes=classes)


def _hedges(chance: random.Random) -> list[Lesson]:
    sentences = [each for each in fetch_bioscope("abstracts") if each.hedged or chance.random() < 0.3]
    sentences += 2 * fetch_bioscope("flybase", "bmc")
    chance.shuffle(sentences)
    lessons = []
    while sentences:
        some = [sentences.pop() for _ in range(min(len(sentences), chance.choice((1, 1, 2, 3, 6))))]
        lessons.append(
            _of_sentences((s.text.strip(), class_shares("", "h" * s.hedged, known="h")) for s in some)
        )
    return lessons
