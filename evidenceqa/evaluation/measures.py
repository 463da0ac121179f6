"""Measuring one system on each topic, at each ratio."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from evidenceqa.evaluation.rouge import SCORERS, VARIANTS, overlap_score
from evidenceqa.evaluation.systems import Output, System
from evidenceqa.selection.budget import choose_by_ratio, choose_by_words
from evidenceqa.text.markup import normalise
from evidenceqa.topics import Passage, Topic, by_sentence

Unit = Literal["sentences", "words"]
# The places of a summary's sentences, or its free text.
Choice = tuple[int, ...] | str

REFERENCES = ("extract", "wording")
_PARTS = ("precision", "recall", "F")
ROUGE = tuple(
    f"{name} {part} ({reference})" for reference in REFERENCES for name in VARIANTS for part in _PARTS
)
# Most topics hold few harms or hedges, so these shares are averaged over sentences, not over topics.
WEIGHTS = {"harms kept": "harms", "hedges kept": "hedges"}
MEASURES = (*_PARTS, "specificity", "ROC area", *ROUGE, *WEIGHTS, "words")
FALSE_POSITIVE_RATES = np.linspace(0, 1, 101)


@dataclass(frozen=True, repr=False)
class Run:
    """One system's summaries by (topic id, ratio), a row of ``scores`` for each, and its ROC curves."""

    choices: dict[tuple[str, float], Choice]
    scores: pd.DataFrame
    curves: dict[str, np.ndarray]
    notes: tuple[str, ...] = ()


class TopicReferences:
    """A topic's references, prepared once for every system."""

    def __init__(self, topic: Topic, rouge: str = "fast") -> None:
        self.topic = topic
        self._texts = [sentence.text for sentence in topic.sentences]
        self._lengths = [len(text.split()) for text in self._texts]
        self.extract = np.array([sentence.in_extract for sentence in topic.sentences])
        texts = ["\n".join(sentence.text for sentence in topic.extract), topic.summary]
        self._references = {
            name: SCORERS[rouge](text) for name, text in zip(REFERENCES, texts, strict=True) if text
        }

    def choose(self, output: Output, ratio: float, unit: Unit) -> Choice:
        """The summary that an output stands for. Scores are cut where ``summarize`` would cut them."""
        if isinstance(output, str):
            lines = [Passage(normalise(line)) for line in output.splitlines()]
            return "\n".join(sentence.text for sentence in by_sentence(lines))
        if isinstance(output, tuple):
            return output
        if unit == "words":
            return tuple(choose_by_words(output, self._lengths, max(1, round(ratio * sum(self._lengths)))))
        return tuple(choose_by_ratio(output, ratio))

    def measure(self, choice: Choice) -> dict[str, float]:
        """Every measure that this summary and these references allow."""
        text = choice if isinstance(choice, str) else "\n".join(self._texts[place] for place in choice)
        row: dict[str, float] = {"words": len(text.split())}
        for reference, prepared in self._references.items():
            for name, score in prepared.score(text).items():
                row |= {f"{name} {part} ({reference})": own for part, own in zip(_PARTS, score, strict=True)}
        if isinstance(choice, str):
            return row
        if wanted := int(self.extract.sum()):
            hits = int(self.extract[list(choice)].sum())
            row.update(zip(_PARTS, overlap_score(hits, len(choice), wanted), strict=True))
            if unwanted := len(self._texts) - wanted:
                row["specificity"] = 1 - (len(choice) - hits) / unwanted
        for (share, count), marked in zip(WEIGHTS.items(), self._harms_and_hedges, strict=True):
            if marked:
                row |= {share: len(marked.intersection(choice)) / len(marked), count: len(marked)}
        return row

    @cached_property
    def _harms_and_hedges(self) -> tuple[set[int], set[int]]:
        labels = [(sentence.polarity, sentence.hedged) for sentence in self.topic.sentences]
        if not self.topic.has_classes:
            from evidenceqa.reading.analysis import analyze

            labels = [(own.polarity, own.hedged) for record in self.topic.records for own in analyze(record)]
        harms = {place for place, (polarity, _) in enumerate(labels) if polarity == "negative"}
        return harms, {place for place, (_, hedged) in enumerate(labels) if hedged}


def roc_curve(wanted: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """False and true positive rates as the threshold falls. Tied scores make one slanting step."""
    steps = np.unique(-scores.astype(float), return_inverse=True)[1]
    false, true = (np.append(0, np.bincount(steps, kind).cumsum()) / kind.sum() for kind in (~wanted, wanted))
    return false, true


def run_system(
    system: System, references: Iterable[TopicReferences], ratios: Sequence[float], unit: Unit
) -> Run:
    """Summarise and measure every topic at every ratio."""
    choices, rows, curves = {}, [], {}
    for own in references:
        name, output, area = own.topic.id, None, np.nan
        for ratio in ratios:
            if output is None or system.by_ratio:
                output, area = system.output(own.topic, ratio), np.nan
                if isinstance(output, np.ndarray) and 0 < own.extract.sum() < len(output):
                    false, true = roc_curve(own.extract, output)
                    curves[name] = np.interp(FALSE_POSITIVE_RATES, false, true)
                    area = np.diff(false) @ (true[1:] + true[:-1]) / 2
            choices[name, ratio] = choice = own.choose(output, ratio, unit)
            rows.append({"topic": name, "ratio": ratio, "ROC area": area} | own.measure(choice))
    scores = pd.DataFrame(rows, columns=["topic", "ratio", *MEASURES, *WEIGHTS.values()])
    return Run(choices, scores, curves, tuple(sorted(system.notes)))
