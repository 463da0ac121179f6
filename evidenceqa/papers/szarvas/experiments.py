"""Running Szarvas's experiments, and measuring the default detector beside them."""

import hashlib
import logging
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from evidenceqa import __version__
from evidenceqa.datasets.abstracts import fetch_abstracts, pair_sentences
from evidenceqa.datasets.hedging import (
    MarkedSentence,
    fetch_bioscope,
    fetch_reports,
    fetch_unlabelled_sentences,
)
from evidenceqa.evaluation.tables import weighted_means
from evidenceqa.locations import MODELS, word_list
from evidenceqa.papers.szarvas import radiology
from evidenceqa.papers.szarvas.bootstrap import Ngrams, bootstrap, holds_substring
from evidenceqa.papers.szarvas.keywords import load_keywords
from evidenceqa.papers.szarvas.stages import (
    PARTS,
    Scores,
    Stage,
    count_scores,
    curve,
    flag_scores,
    stage_row,
    table_two,
    variants,
)
from evidenceqa.papers.szarvas.tables import HedgingResults
from evidenceqa.reading.hedges.candidates import CandidateCue
from evidenceqa.reading.hedges.detector import Detector, load_detector
from evidenceqa.reading.hedges.phrases import Reach, punctuation_scopes, tokenize
from evidenceqa.terms import Term, find_terms
from evidenceqa.text.sentences import split_sentences
from evidenceqa.training.hedges import Flagged, fetch_flagged, fit_cues, fit_detector, marked_cues

# A sentence's document, whether it is hedged, and whether the system says so.
Judged = tuple[str, bool, bool]
_LOG = logging.getLogger(__name__)
_PLOTTED = ("Medlock and Briscoe", "All features", "Automatic selection", "Outside dictionaries")
_REACHES: dict[Reach, str] = {
    "sentence": "Cue to the end of the sentence",
    "punctuation": "Cue to the next punctuation",
    "both ways": "Previous punctuation to the end",
}


def find_mentions(sentence: str) -> list[Term]:
    """The drugs and diseases that a sentence names."""
    return [term for term in find_terms(sentence) if term.kind in ("drug", "disease")]


def score_filter(sentences: Sequence[MarkedSentence], is_hedged: Callable[[str], bool]) -> Scores:
    """How well dropping the mentions in a hedged sentence removes the speculative ones, and only those."""
    owners = [sentence for sentence in sentences for _ in find_mentions(sentence.text)]
    wanted = [sentence.hedged for sentence in owners]
    removed = [is_hedged(sentence.text) for sentence in owners]
    return {"mentions": len(owners), "speculative": sum(wanted), **flag_scores(wanted, removed)}


def judge_clinical(is_hedged: Callable[[str], bool]) -> list[Judged]:
    """The clinical test sentences, each judged through the product's sentence that overlaps it most."""
    judged = []
    for abstract in {abstract.pmid: abstract for abstract in fetch_abstracts("test")}.values():
        record = abstract.record
        flags = [
            is_hedged(record.abstract[span.start : span.end]) for span in split_sentences(record.abstract)
        ]
        for sentence, index in zip(abstract.sentences, pair_sentences(abstract, record), strict=True):
            judged.append((abstract.pmid, "h" in sentence.flags, index is not None and flags[index]))
    return judged


def judge_marked(sentences: Iterable[MarkedSentence], is_hedged: Callable[[str], bool]) -> list[Judged]:
    """BioScope's sentences, as they stand."""
    return [(sentence.document, sentence.hedged, is_hedged(sentence.text)) for sentence in sentences]


def judge_each_unseen(
    papers: Sequence[MarkedSentence], marked: Sequence[MarkedSentence], flagged: Sequence[Flagged]
) -> list[Judged]:
    """Each paper by a detector that trained on all the rest: what to expect of the shipped weights."""
    judged = []
    for document in dict.fromkeys(sentence.document for sentence in papers):
        others = [sentence for sentence in papers if sentence.document != document]
        detector = Detector(*fit_cues([*marked, *others], flagged), starts={}, ends={})
        judged += judge_marked((s for s in papers if s.document == document), detector.is_hedged)
    return judged


def sentence_scores(judged: Sequence[Judged]) -> Scores:
    """Sentence precision, recall and F1, with an interval from resampling the documents."""
    counts: defaultdict[str, np.ndarray] = defaultdict(lambda: np.zeros(2))
    for document, wanted, found in judged:
        counts[document] += 2 * (wanted and found), wanted + found
    doubled_hits, sizes = np.array(list(counts.values())).T[:, :, None]
    _, low, high = weighted_means(doubled_hits / np.maximum(sizes, 1), sizes)[:, 0].tolist()
    _, truth, guesses = zip(*judged, strict=True)
    return {"sentences": len(judged), **flag_scores(truth, guesses), "F1 low": low, "F1 high": high}


def scope_scores(
    sentences: Iterable[MarkedSentence],
    scopes: Callable[[list[str], list[CandidateCue]], list[tuple[int, int]]],
) -> Scores:
    """Token precision, recall and F1 over the scopes of all marked cues, and the share that is exact."""
    pairs: list[tuple[tuple[int, int], tuple[int, int]]] = []
    for sentence in (sentence for sentence in sentences if sentence.cues):
        cues, wanted = zip(*marked_cues(sentence), strict=True)
        pairs += zip(wanted, scopes(tokenize(sentence.text), list(cues)), strict=True)
    hits = sum(max(0, min(true[1], own[1]) - max(true[0], own[0])) for true, own in pairs)
    marked, found = np.diff(pairs).sum(axis=(0, 2)).tolist()
    return count_scores(hits, found, marked) | {"exact": sum(true == own for true, own in pairs) / len(pairs)}


def run_experiments() -> HedgingResults:
    """Every table, from the data. This downloads it on first use, and takes about two minutes."""
    _LOG.info("Coding the radiology reports")
    reports = fetch_reports()
    lists = radiology.learn_stages([r for r in reports if r.split == "train"], load_keywords().phrases)
    tested = [report for report in reports if report.split == "test"]
    rows = {"radiology": [{"system": name, **radiology.score_coder(tested, lists[name])} for name in lists]}

    _LOG.info("Learning keywords from the pool")
    pool = fetch_unlabelled_sentences()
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


def _detector_rows(unseen: Detector) -> list[Scores]:
    papers = fetch_bioscope(*PARTS)
    clinical = {"Default": load_detector().is_hedged, **_baselines()}
    judged = {("Clinical test", name): judge_clinical(judge) for name, judge in clinical.items()}
    for name, judge in {"Default, trained on none": unseen.is_hedged, **_baselines()}.items():
        judged["Nine articles", name] = judge_marked(papers, judge)
    judged["Nine articles", "Default, trained on the other eight"] = judge_each_unseen(
        papers, fetch_bioscope("abstracts"), fetch_flagged()
    )
    for part, name in PARTS.items():
        judged[name, "Default, trained on none"] = judge_marked(fetch_bioscope(part), unseen.is_hedged)
    return [{"texts": texts, "system": name, **sentence_scores(own)} for (texts, name), own in judged.items()]


def _scope_rows(unseen: Detector) -> list[Scores]:
    def by_punctuation(
        words: Sequence[str], cues: Sequence[CandidateCue], reach: Reach
    ) -> list[tuple[int, int]]:
        return punctuation_scopes(words, [cue[:2] for cue in cues], reach)

    papers = fetch_bioscope(*PARTS)
    rules = {name: scope_scores(papers, partial(by_punctuation, reach=r)) for r, name in _REACHES.items()}
    scores = {"Default": scope_scores(papers, unseen.scopes), **rules}
    return [{"system": name, **row} for name, row in scores.items()]


def _mention_rows(unseen: Detector) -> list[Scores]:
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
