"""Training the default sentence ranker."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix
from scipy.special import expit
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import StandardScaler, normalize

from evidenceqa.datasets.abstracts import fetch_abstracts
from evidenceqa.datasets.inquiries import fetch_topics, make_folds
from evidenceqa.selection.features import Columns, Features
from evidenceqa.selection.findings import FindingsRanker, Read, read_pool
from evidenceqa.selection.pool import Pool
from evidenceqa.selection.ranker import Forest, Logistic, Ranker, as_matrix, by_role
from evidenceqa.selection.wording import WordModels, grams, ranker_tokens
from evidenceqa.topics import Topic

_INNER_FOLDS = 5


class _Target(NamedTuple):
    """What a word model predicts, the sentences that it learns from, and its ridge penalty."""

    values: np.ndarray
    taught: np.ndarray
    penalty: float


def fit_ranker(topics: Sequence[Topic], further: Sequence[Columns] = ()) -> Ranker:
    """A ranker that has seen no topic but these, so that cross-validation can call it once a fold.

    The later stages learn from word-model outputs that are out of fold, as they will be in use.
    ``further`` holds more features for each topic.
    """
    features = [Features(topic.question, Pool(topic.records)) for topic in topics]
    sentences = [sentence for topic in topics for sentence in topic.sentences]
    in_extract = np.array([sentence.in_extract for sentence in sentences])
    is_result = np.array([sentence.polarity not in ("none", None) for sentence in sentences])
    group = np.repeat(np.arange(len(topics)), [len(topic.sentences) for topic in topics])
    fold_of = {
        id(topic): fold for fold, held in enumerate(make_folds(topics, _INNER_FOLDS)) for topic in held
    }
    folds = np.array([fold_of[id(topic)] for topic in topics])[group]

    every = np.ones(len(sentences), bool)
    targets = {
        "extract": _Target(in_extract, every, 7.0),
        "extract_if_result": _Target(in_extract, is_result, 5.0),
        "extract_if_not": _Target(in_extract, ~is_result, 5.0),
        "topic_outcome": _Target(is_result, every, 1.5),
    }
    words, predicted = _fit_words([own for each in features for own in each.grams], targets, folds)
    local = [
        each.local({name: values[group == number] for name, values in predicted.items()})
        for number, each in enumerate(features)
    ]
    matrix = np.vstack([as_matrix(columns) for columns in local])
    finder = _fit_finder(matrix, is_result)
    result = finder.predict(matrix)
    matrix = np.vstack(
        [
            as_matrix(
                each.in_context(local[number], result[group == number]) | (further[number] if further else {})
            )
            for number, each in enumerate(features)
        ]
    )
    linear = _fit_pairwise(by_role(matrix, result), in_extract, group)
    return Ranker(words, finder, linear, _fit_forest(matrix, in_extract, group))


def fit_findings_ranker(topics: Sequence[Topic], read: Sequence[Read]) -> FindingsRanker:
    wanted = [np.array([sentence.in_extract for sentence in topic.sentences]) for topic in topics]
    vectors = np.vstack([each.vectors for each in read])
    scale = vectors.std(0)
    ridge = Ridge(3000).fit(vectors / scale, np.concatenate([own - own.mean() for own in wanted]))
    return FindingsRanker(fit_ranker(topics, [each.columns for each in read]), 0.45 * ridge.coef_ / scale)


def train(folder: Path) -> None:
    topics = fetch_topics("train")
    fit_ranker(topics).save(folder / "ranker.npz")
    fit_findings_ranker(topics, [read_pool(Pool(topic.records)) for topic in topics]).save(folder)


def _fit_words(
    sentences: list[list[str]], targets: dict[str, _Target], folds: np.ndarray
) -> tuple[WordModels, dict[str, np.ndarray]]:
    """The role models with one more for each target, and all their outputs, out of fold."""
    roles = _role_models()
    matrix = _bag(roles, sentences)
    predicted = roles.predict(sentences)
    fitted = []
    for name, (target, taught, penalty) in targets.items():
        predicted[name] = np.zeros(len(target))
        for held in (folds == fold for fold in range(_INNER_FOLDS)):
            rest = taught & ~held
            predicted[name][held] = _ridge(matrix[rest], target[rest], penalty).predict(matrix[held])
        fitted.append(_ridge(matrix[taught], target[taught], penalty))
    return _extended(roles, dict(zip(targets, fitted, strict=True))), predicted


@cache
def _role_models() -> WordModels:
    """What a sentence reports, and where in an abstract its wording belongs, from abstracts of no topic."""
    labelled = fetch_abstracts("train")
    cited = {abstract.pmid for abstract in labelled if abstract.topic}
    abstracts = [abstract.sentences for abstract in labelled if abstract.pmid not in cited]
    sentences = [sentence for abstract in abstracts for sentence in abstract]
    place = np.concatenate([(np.arange(len(abstract)) + 0.5) / len(abstract) for abstract in abstracts])
    polarity = np.array([sentence.polarity for sentence in sentences])
    targets = {
        "outcome": polarity != "none",
        **{name: polarity == name for name in ("positive", "negative", "neutral")},
        "adverse": np.array(["a" in sentence.flags for sentence in sentences]),
        "place": place,
        "start": place < 0.15,
        "methods": (place > 0.15) & (place < 0.45),
        "middle": (place > 0.5) & (place < 0.85),
        "end": place > 0.87,
    }
    found = [grams(ranker_tokens(sentence.text)) for sentence in sentences]
    counts = Counter(gram for own in found for gram in set(own))
    vocabulary = tuple(sorted(gram for gram, count in counts.items() if count >= 4))
    empty = WordModels((), vocabulary, np.zeros((len(vocabulary), 0)), np.zeros(0))
    matrix = _bag(empty, found)
    return _extended(empty, {name: _ridge(matrix, target, 2.0) for name, target in targets.items()})


def _bag(models: WordModels, sentences: list[list[str]]) -> csr_matrix:
    cells = models.cells(sentences)
    return normalize(csr_matrix((np.ones(len(cells[0])), cells), (len(sentences), len(models.vocabulary))))


def _ridge(matrix: csr_matrix, target: np.ndarray, penalty: float) -> Ridge:
    return Ridge(alpha=penalty, solver="sparse_cg", tol=0.01).fit(matrix, target.astype(float))


def _extended(models: WordModels, more: dict[str, Ridge]) -> WordModels:
    return WordModels(
        (*models.names, *more),
        models.vocabulary,
        np.column_stack([models.weights, *(ridge.coef_ for ridge in more.values())]).astype(np.float16),
        np.append(models.intercepts, [ridge.intercept_ for ridge in more.values()]),
    )


def _fit_finder(matrix: np.ndarray, is_result: np.ndarray) -> Logistic:
    scaler = StandardScaler().fit(matrix)
    model = LogisticRegression(C=0.03, tol=0.001).fit(scaler.transform(matrix), is_result)
    weights = model.coef_[0] / scaler.scale_
    return Logistic(weights, model.intercept_[0] - weights @ scaler.mean_)


def _fit_pairwise(matrix: np.ndarray, in_extract: np.ndarray, group: np.ndarray) -> Logistic:
    """A logistic loss on each pair of a topic's sentences that has one in the extract, then calibrated."""
    penalty = 115
    scaler = StandardScaler().fit(matrix)
    scaled = scaler.transform(matrix)
    pairs = [
        np.reshape(np.meshgrid(np.flatnonzero(own & in_extract), np.flatnonzero(own & ~in_extract)), (2, -1))
        for own in (group == number for number in np.unique(group))
    ]
    better, worse = np.hstack(pairs)
    # A topic counts by the root of its extract's size: large ones say more, but each is one expert's taste.
    topic = group[better]
    importance = np.sqrt(np.bincount(group, in_extract))[topic] / np.bincount(topic)[topic]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = scaled @ weights.astype(np.float32)
        lead = scores[better] - scores[worse]
        pull = importance * expit(-lead)
        slope = np.bincount(worse, pull, len(scores)) - np.bincount(better, pull, len(scores))
        total = importance @ np.logaddexp(0, -lead) + penalty * weights @ weights / 2
        return total, slope.astype(np.float32) @ scaled + penalty * weights

    found = minimize(loss, np.zeros(matrix.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": 30})
    weights = found.x / scaler.scale_
    calibration = LogisticRegression().fit((matrix @ weights)[:, None], in_extract)
    return Logistic(weights * calibration.coef_[0, 0], calibration.intercept_[0])


def _fit_forest(matrix: np.ndarray, in_extract: np.ndarray, group: np.ndarray) -> Forest:
    """Extremely randomised trees. How much each expert quoted in all is taken out, as it orders nothing."""
    share = np.bincount(group, in_extract) / np.bincount(group)
    model = ExtraTreesRegressor(200, max_depth=16, min_samples_leaf=5, max_features=0.1, random_state=0)
    return to_forest(model.fit(matrix, in_extract - share[group] + in_extract.mean()))


def to_forest(model: ExtraTreesRegressor) -> Forest:
    """scikit-learn's trees as one table. It numbers nodes depth first, so a left child follows its parent."""
    trees = [estimator.tree_ for estimator in model.estimators_]
    jumps = np.concatenate([tree.children_right - np.arange(tree.node_count) for tree in trees])
    leaves = jumps < 0
    return Forest(
        roots=np.cumsum([0, *(tree.node_count for tree in trees[:-1])], dtype=np.int32),
        features=np.concatenate([tree.feature for tree in trees]).clip(0).astype(np.int16),
        thresholds=np.where(leaves, -np.inf, np.concatenate([t.threshold for t in trees])).astype(np.float32),
        jumps=jumps.clip(0).astype(np.int16),
        values=(leaves * np.concatenate([tree.value.ravel() for tree in trees])).astype(np.float16),
        depth=max(tree.max_depth for tree in trees),
    )
