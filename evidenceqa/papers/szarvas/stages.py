"""The systems of Szarvas's Table 2, each a stage further than the one before, and their measures."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from sklearn.metrics import precision_recall_curve

from evidenceqa.datasets.hedging import Corpus, fetch_bioscope
from evidenceqa.evaluation.rouge import overlap_score
from evidenceqa.locations import word_list
from evidenceqa.papers.szarvas.bootstrap import SMOOTHING, TrainingSet, bootstrap, holds_substring, phrases_of
from evidenceqa.papers.szarvas.learning import (
    THRESHOLD,
    Maxent,
    accepted_columns,
    admit_outside,
    credit_best,
    drop_covered,
    fit_maxent,
    reliable_phrases,
    select_keywords,
)
from evidenceqa.reading.hedges.phrases import tokenize

Scores = dict[str, Any]
PARTS: dict[Corpus, str] = {"flybase": "FlyBase", "bmc": "BMC"}
_REVIEW = "hedge-keywords-accepted"


def count_scores(hits: int, found: int, wanted: int) -> Scores:
    """Precision, recall and F1 from the counts."""
    return dict(zip(("precision", "recall", "F1"), overlap_score(hits, found, wanted), strict=True))


def flag_scores(wanted: Iterable[bool], found: Iterable[bool]) -> Scores:
    """The same from each item's true flag and the system's."""
    truth, guess = np.fromiter(wanted, bool), np.fromiter(found, bool)
    return count_scores(int((truth & guess).sum()), int(guess.sum()), int(truth.sum()))


def curve(wanted: Sequence[bool], scores: Sequence[float]) -> tuple[np.ndarray, np.ndarray]:
    """Recall and precision at each distinct score, from the highest score down."""
    precision, recall, _ = precision_recall_curve(wanted, scores)
    return recall[-2::-1], precision[-2::-1]


def break_even(wanted: Sequence[bool], scores: Sequence[float]) -> float:
    """The mean of precision and recall where the two are closest (Szarvas, footnote 5).

    >>> break_even([True, False, True, False], [0.9, 0.8, 0.7, 0.1])
    0.5
    """
    recall, precision = curve(wanted, scores)
    # Before the first hit both are zero, which is no balance of the two.
    closest = np.argmin(np.where(recall > 0, np.abs(precision - recall), np.inf))
    return float(precision[closest] + recall[closest]) / 2


class Stage(NamedTuple):
    """A sentence is hedged when it scores above the threshold. ``printed`` is the paper's F1 on FlyBase."""

    name: str
    features: int
    score: Callable[[str], float]
    printed_break_even: float | None = None
    printed: float | None = None
    threshold: float = 0.5


def stage_row(stage: Stage) -> Scores:
    """A stage's break-even point and F1 on each set of articles."""
    row: Scores = {"system": stage.name, "features": stage.features}
    for part, name in PARTS.items():
        sentences = fetch_bioscope(part)
        wanted, scores = [s.hedged for s in sentences], [stage.score(s.text) for s in sentences]
        row[f"{name} BEP"] = break_even(wanted, scores)
        row[f"{name} F1"] = flag_scores(wanted, (score > stage.threshold for score in scores))["F1"]
    return row | {"printed BEP": stage.printed_break_even, "printed F1": stage.printed}


def table_two(training: TrainingSet, radiology_keywords: Sequence[str]) -> list[Stage]:
    """The rows of Table 2, with the steps between them that section 3.1 reports."""
    light = word_list("light-hedges")
    candidates = reliable_phrases(training)
    credited = credit_best(training, candidates)
    selected = drop_covered(training, credited)
    reviewed, extended = _reviewed(training, selected, [*light, *radiology_keywords])
    fit = partial(fit_maxent, training)
    automatic = fit(selected)
    return [
        Stage("Light's substrings", len(light), partial(holds_substring, substrings=light), 0.6),
        _medlock_briscoe(training),
        _classifier("All features", fit(candidates), 0.7605, 0.7361),
        _classifier("Two best credited", fit(credited)),
        _classifier("Automatic selection", automatic, 0.7868, 0.7809),
        _lookup("Reduced to a lookup", automatic.reduced(), 0.7895, 0.7825),
        _classifier("Review", fit(reviewed), 0.8202, 0.8088),
        _classifier("Outside dictionaries", fit(extended), 0.8529, 0.8508),
        _lookup("Final list as a lookup", fit(extended)),
    ]


def variants(pool: Sequence[str], training: TrainingSet, radiology_keywords: Sequence[str]) -> list[Stage]:
    """Single words against longer phrases (section 3.1.5), and what the training data owes to each source."""
    light, ngrams = word_list("light-hedges"), training.ngrams
    selected = select_keywords(training)
    _, extended = _reviewed(training, selected, [*light, *radiology_keywords])
    stages = []
    for name, columns in (("Automatic selection", selected), ("Final model", extended)):
        words = columns[ngrams.lengths[columns] == 1]
        printed = (0.7868, 0.8023) if columns is extended else ()
        stages.append(_classifier(f"{name}, 1 to 3 words", fit_maxent(training, columns)))
        stages.append(_classifier(f"{name}, single words", fit_maxent(training, words), *printed))
    for name, other in (
        ("seeds not grown", bootstrap(pool, ngrams, rounds=0)),
        ("seeds filtered by Light's list", bootstrap(pool, ngrams, seed_filter=light)),
    ):
        stages.append(_classifier(f"Automatic selection, {name}", fit_maxent(other, select_keywords(other))))
    return stages


def _reviewed(training: TrainingSet, selected: np.ndarray, outside: Sequence[str]) -> tuple[np.ndarray, ...]:
    reviewed = accepted_columns(training, selected, _REVIEW)
    return reviewed, np.concatenate([reviewed, admit_outside(training, reviewed, outside)])


def _classifier(name: str, model: Maxent, *printed: float) -> Stage:
    return Stage(name, len(model.weights), model.probability, *printed)


def _lookup(name: str, model: Maxent, *printed: float) -> Stage:
    """Any keyword makes a hedge, and the strongest one ranks the sentence."""
    strongest = partial(_strongest, {phrase: model.alone(phrase) for phrase in model.weights})
    return Stage(name, len(model.weights), strongest, *printed)._replace(threshold=0)


def _medlock_briscoe(training: TrainingSet) -> Stage:
    """A sentence scores as its most speculative word, by the smoothed shares in the bootstrapped data."""
    columns = np.flatnonzero(training.ngrams.lengths == 1)
    spec, other = (counts[columns] + SMOOTHING for counts in training.counts)
    shares = dict(
        zip(map(training.ngrams.phrase, columns.tolist()), (spec / (spec + other)).tolist(), strict=True)
    )
    return Stage("Medlock and Briscoe", len(shares), partial(_strongest, shares), 0.763, None, THRESHOLD)


def _strongest(strengths: dict[str, float], sentence: str) -> float:
    return max((strengths.get(phrase, 0.0) for phrase in phrases_of(tokenize(sentence))), default=0.0)
