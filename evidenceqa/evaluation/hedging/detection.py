"""The default detector's sentences and scopes, against the labels."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from evidenceqa.datasets.abstracts import fetch_abstracts
from evidenceqa.datasets.alignment import pair_sentences
from evidenceqa.datasets.bioscope import MarkedSentence
from evidenceqa.evaluation.hedging.scores import Row, count_scores, flag_scores
from evidenceqa.evaluation.resampling import weighted_means
from evidenceqa.reading.hedges.candidates import Candidate
from evidenceqa.reading.hedges.detector import Detector
from evidenceqa.reading.hedges.phrases import tokenize
from evidenceqa.text.sentences import split_sentences
from evidenceqa.training.hedges import Flagged, fit_cues, marked_cues

# A sentence's document, whether it is hedged, and whether the system says so.
Judged = tuple[str, bool, bool]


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


def sentence_scores(judged: Sequence[Judged]) -> Row:
    """Sentence precision, recall and F1, with an interval from resampling the documents."""
    counts: defaultdict[str, np.ndarray] = defaultdict(lambda: np.zeros(2))
    for document, wanted, found in judged:
        counts[document] += 2 * (wanted and found), wanted + found
    doubled_hits, sizes = np.array(list(counts.values())).T[:, :, None]
    _, low, high = weighted_means(doubled_hits / np.maximum(sizes, 1), sizes)[:, 0].tolist()
    _, truth, guesses = zip(*judged, strict=True)
    return {"sentences": len(judged), **flag_scores(truth, guesses), "F1 low": low, "F1 high": high}


def scope_scores(
    sentences: Iterable[MarkedSentence], scopes: Callable[[list[str], list[Candidate]], list[tuple[int, int]]]
) -> Row:
    """Token precision, recall and F1 over the scopes of all marked cues, and the share that is exact."""
    pairs: list[tuple[tuple[int, int], tuple[int, int]]] = []
    for sentence in (sentence for sentence in sentences if sentence.cues):
        cues, wanted = zip(*marked_cues(sentence), strict=True)
        pairs += zip(wanted, scopes(tokenize(sentence.text), list(cues)), strict=True)
    hits = sum(max(0, min(true[1], own[1]) - max(true[0], own[0])) for true, own in pairs)
    marked, found = np.diff(pairs).sum(axis=(0, 2)).tolist()
    return count_scores(hits, found, marked) | {"exact": sum(true == own for true, own in pairs) / len(pairs)}
