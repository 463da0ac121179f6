"""Training the default sentence ranker."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix
from sklearn.ensemble import ExtraTreesRegressor, GradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import StandardScaler, normalize

from evidenceqa.datasets.abstracts import fetch_abstracts
from evidenceqa.datasets.inquiries import fetch_topics, make_folds
from evidenceqa.selection.features import Features
from evidenceqa.selection.forest import Forest
from evidenceqa.selection.pool import Pool
from evidenceqa.selection.ranker import Logistic, Ranker, as_matrix, by_role
from evidenceqa.selection.wording import WordModels, grams, ranker_tokens
from evidenceqa.topics import Topic

_INNER_FOLDS = 5


def fit_ranker(topics: Sequence[Topic]) -> Ranker:
    """A ranker that has seen no topic but these, so that cross-validation can call it once a fold.

    The later stages learn from word-model outputs that are out of fold, as they will be in use.
    """
    features = [Features(topic.question, Pool(topic.records)) for topic in topics]
    sentences = [sentence for topic in topics for sentence in topic.sentences]
    in_extract = np.array([sentence.in_extract for sentence in sentences], float)
    is_result = np.array([sentence.polarity not in ("none", None) for sentence in sentences], float)
    group = np.repeat(np.arange(len(topics)), [len(topic.sentences) for topic in topics])
    fold_of = {
        id(topic): fold for fold, held in enumerate(make_folds(topics, _INNER_FOLDS)) for topic in held
    }
    folds = np.array([fold_of[id(topic)] for topic in topics])[group]

    targets = {"extract": (in_extract, 7.0), "topic_outcome": (is_result, 1.5)}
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
            as_matrix(each.in_context(local[number], result[group == number]))
            for number, each in enumerate(features)
        ]
    )
    linear = _fit_listwise(matrix, result, in_extract, group)
    return Ranker(words, finder, linear, _fit_forest(matrix, in_extract))


def train(folder: Path) -> None:
    """Write ranker.npz."""
    fit_ranker(fetch_topics("train")).save(folder / "ranker.npz")


def _fit_words(
    sentences: list[list[str]], targets: dict[str, tuple[np.ndarray, float]], folds: np.ndarray
) -> tuple[WordModels, dict[str, np.ndarray]]:
    """The role models with one more for each (target, penalty), and all their outputs, out of fold."""
    roles = _role_models()
    matrix = _bag(roles, sentences)
    predicted = roles.predict(sentences)
    fitted = []
    for name, (target, penalty) in targets.items():
        predicted[name] = np.zeros(len(target))
        for held in (folds == fold for fold in range(_INNER_FOLDS)):
            predicted[name][held] = _ridge(matrix[~held], target[~held], penalty).predict(matrix[held])
        fitted.append(_ridge(matrix, target, penalty))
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


def _fit_listwise(
    matrix: np.ndarray, result: np.ndarray, in_extract: np.ndarray, group: np.ndarray
) -> Logistic:
    """A softmax over each topic's sentences, since only their order within a topic matters, then calibrated."""
    penalty = 2000
    wide = by_role(matrix, result)
    scaler = StandardScaler().fit(wide)
    scaled = scaler.transform(wide)
    wanted = np.bincount(group, in_extract)[group]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(scaled @ weights.astype(np.float32))
        shares = odds / np.bincount(group, odds)[group]
        slope = (wanted * shares - in_extract).astype(np.float32) @ scaled
        return penalty * weights @ weights / 2 - in_extract @ np.log(shares), slope + penalty * weights

    found = minimize(loss, np.zeros(wide.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": 50})
    weights = found.x / scaler.scale_
    calibration = LogisticRegression().fit((wide @ weights)[:, None], in_extract)
    return Logistic(weights * calibration.coef_[0, 0], calibration.intercept_[0])


def _fit_forest(matrix: np.ndarray, in_extract: np.ndarray) -> Forest:
    """The mean of boosted trees and of extremely randomised ones, which err differently."""
    boosted = GradientBoostingRegressor(
        n_estimators=150,
        learning_rate=0.03,
        max_depth=5,
        min_samples_leaf=30,
        subsample=0.5,
        max_features=0.08,
        random_state=0,
    ).fit(matrix, in_extract)
    random = ExtraTreesRegressor(100, max_depth=10, min_samples_leaf=10, max_features=0.2, random_state=0)
    random.fit(matrix, in_extract)
    steps = [estimator.tree_ for estimator in boosted.estimators_.ravel()]
    votes = [estimator.tree_ for estimator in random.estimators_]
    # Boosting starts from the mean, which its trees share out here.
    values = [boosted.learning_rate * tree.value.ravel() + in_extract.mean() / len(steps) for tree in steps]
    values += [tree.value.ravel() / len(votes) for tree in votes]
    trees = steps + votes
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
    children = [
        root + np.where(pairs < 0, np.arange(len(pairs))[:, None], pairs)
        for root, tree in zip(roots, trees, strict=True)
        for pairs in [np.column_stack([tree.children_left, tree.children_right])]
    ]
    return Forest(
        roots=roots.astype(np.int32),
        features=np.concatenate([tree.feature for tree in trees]).clip(0).astype(np.int32),
        thresholds=np.concatenate([tree.threshold for tree in trees]).astype(np.float32),
        children=np.vstack(children).astype(np.int32),
        values=(np.concatenate(values) / 2).astype(np.float32),
        depth=max(tree.max_depth for tree in trees),
    )
