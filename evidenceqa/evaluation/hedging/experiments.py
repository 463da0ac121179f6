"""Running every hedging experiment."""

import hashlib
import logging
import tomllib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from evidenceqa import __version__
from evidenceqa.datasets.bioscope import fetch_bioscope
from evidenceqa.datasets.hedge_pool import fetch_pool
from evidenceqa.datasets.openi import fetch_reports
from evidenceqa.evaluation.hedging import detection, radiology
from evidenceqa.evaluation.hedging.mentions import score_filter
from evidenceqa.evaluation.hedging.results import HedgingResults
from evidenceqa.evaluation.hedging.scores import Row, curve
from evidenceqa.evaluation.hedging.stages import PARTS, Stage, stage_row, table_two, variants
from evidenceqa.locations import MODELS, word_list
from evidenceqa.reading.hedges.candidates import Candidate
from evidenceqa.reading.hedges.detector import Detector, load_detector
from evidenceqa.reading.hedges.keywords import load_keywords
from evidenceqa.reading.hedges.phrases import tokenize
from evidenceqa.reading.hedges.scopes import Reach, punctuation_scopes
from evidenceqa.training.hedges import fetch_flagged, fit_detector
from evidenceqa.training.keywords.bootstrap import bootstrap, holds_substring
from evidenceqa.training.keywords.ngrams import Ngrams

_LOG = logging.getLogger(__name__)
_PLOTTED = ("Medlock and Briscoe", "All features", "Automatic selection", "Outside dictionaries")
_REACHES: dict[Reach, str] = {
    "sentence": "Cue to the end of the sentence",
    "punctuation": "Cue to the next punctuation",
    "both ways": "Previous punctuation to the end",
}


def run_experiments() -> HedgingResults:
    """Every table, from the data. This downloads it on first use, and takes about two minutes."""
    _LOG.info("Coding the radiology reports")
    reports = fetch_reports()
    lists = radiology.learn_stages([r for r in reports if r.split == "train"], load_keywords().phrases)
    tested = [report for report in reports if report.split == "test"]
    rows = {"radiology": [{"system": name, **radiology.score_coder(tested, lists[name])} for name in lists]}

    _LOG.info("Learning keywords from the pool")
    pool = fetch_pool()
    training = bootstrap(pool, Ngrams(pool))
    stages = table_two(training, lists[radiology.REVIEW])
    rows["stages"] = list(map(stage_row, stages))
    rows["variants"] = list(map(stage_row, variants(pool, training, lists[radiology.REVIEW])))

    _LOG.info("Training the default detector without the test articles")
    unseen = fit_detector(fetch_bioscope("abstracts"), fetch_flagged())
    rows |= {
        "detector": _detector_rows(unseen),
        "scope": _scope_rows(unseen),
        "mentions": _mention_rows(unseen),
    }

    captions = tomllib.loads(Path(__file__).with_name("captions.toml").read_text(encoding="utf-8"))
    models = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(MODELS.glob("hedges*.json"))))
    return HedgingResults(
        tables={name: caption | {"rows": rows[name]} for name, caption in captions.items()},
        curves=_curves(stages, unseen),
        signature=f"pool:{len(pool)}|training:{len(training.rows)}|models:{models.hexdigest()[:8]}"
        f"|version:{__version__}",
    )


def _baselines() -> dict[str, Callable[[str], bool]]:
    light = partial(holds_substring, substrings=word_list("light-hedges"))
    return {"Keyword list": load_keywords().is_hedged, "Light's substrings": light}


def _detector_rows(unseen: Detector) -> list[Row]:
    papers = fetch_bioscope(*PARTS)
    clinical = {"Default": load_detector().is_hedged, **_baselines()}
    judged = {("Clinical test", name): detection.judge_clinical(judge) for name, judge in clinical.items()}
    for name, judge in {"Default, trained on none": unseen.is_hedged, **_baselines()}.items():
        judged["Nine articles", name] = detection.judge_marked(papers, judge)
    judged["Nine articles", "Default, trained on the other eight"] = detection.judge_each_unseen(
        papers, fetch_bioscope("abstracts"), fetch_flagged()
    )
    for part, name in PARTS.items():
        judged[name, "Default, trained on none"] = detection.judge_marked(
            fetch_bioscope(part), unseen.is_hedged
        )
    return [
        {"texts": texts, "system": name, **detection.sentence_scores(own)}
        for (texts, name), own in judged.items()
    ]


def _scope_rows(unseen: Detector) -> list[Row]:
    def by_punctuation(
        words: Sequence[str], cues: Sequence[Candidate], reach: Reach
    ) -> list[tuple[int, int]]:
        return punctuation_scopes(words, [cue[:2] for cue in cues], reach)

    papers = fetch_bioscope(*PARTS)
    rules = {
        name: detection.scope_scores(papers, partial(by_punctuation, reach=r)) for r, name in _REACHES.items()
    }
    scores = {"Default": detection.scope_scores(papers, unseen.scopes), **rules}
    return [{"system": name, **row} for name, row in scores.items()]


def _mention_rows(unseen: Detector) -> list[Row]:
    sets = {
        "Nine articles": (
            fetch_bioscope(*PARTS),
            {"Default, trained on none": unseen.is_hedged, **_baselines()},
        ),
        "Abstracts": (fetch_bioscope("abstracts"), _baselines()),
    }
    return [
        {"texts": texts, "system": name, **score_filter(sentences, judge)}
        for texts, (sentences, judges) in sets.items()
        for name, judge in judges.items()
    ]


def _curves(stages: Sequence[Stage], unseen: Detector) -> dict[str, dict[str, list[list[float]]]]:
    def margin(sentence: str) -> float:
        return max((own for _, own in unseen.margins(tokenize(sentence))), default=-1000.0)

    scorers = {"Default detector": margin} | {s.name: s.score for s in stages if s.name in _PLOTTED}
    curves: dict[str, dict[str, list[list[float]]]] = {}
    for part, articles in PARTS.items():
        sentences = fetch_bioscope(part)
        for name, score in scorers.items():
            recall, precision = curve([s.hedged for s in sentences], [score(s.text) for s in sentences])
            # The last point takes in every sentence with no cue at all, and a line to it would be invented.
            kept = np.unique(recall[:-1].round(2), return_index=True)[1]
            curves.setdefault(articles, {})[name] = np.round([recall[kept], precision[kept]], 3).tolist()
    return curves
