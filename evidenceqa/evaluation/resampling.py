"""Intervals and paired tests, by resampling topics. Each score is taken once a topic, so this is cheap."""

from functools import lru_cache

import numpy as np

RESAMPLES = 5000
SEED = 0


def weighted_means(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each column of a topics-by-measures array: its mean, and the bounds of a 95% percentile bootstrap.

    A missing value (NaN) has no weight. Fewer than two topics give no interval.
    """
    weights = np.where(np.isnan(values), 0, weights)
    sums, draws = np.nan_to_num(values) * weights, _draws(len(values))
    result = np.full((3, values.shape[1]), np.nan)
    with np.errstate(invalid="ignore"):
        result[0] = sums.sum(axis=0) / weights.sum(axis=0)
        means = (draws @ sums) / (draws @ weights)
    enough = (weights > 0).sum(axis=0) > 1
    if enough.any():
        result[1:, enough] = np.nanpercentile(means[:, enough], [2.5, 97.5], axis=0)
    return result


def paired_p(differences: np.ndarray) -> float:
    """The two-sided p of a randomisation test: how often swapping the systems within topics does as well."""
    signs = np.random.default_rng(SEED).choice([-1, 1], (RESAMPLES, len(differences)))
    as_far = np.abs(signs @ differences) >= abs(differences.sum()) - 1e-12
    return float((as_far.sum() + 1) / (RESAMPLES + 1))


def holm(p_values: np.ndarray) -> np.ndarray:
    """P-values adjusted for their number, by Holm's steps.

    >>> holm(np.array([0.04, 0.01, 0.03])).round(2).tolist()
    [0.06, 0.03, 0.06]
    """
    order = np.argsort(p_values)
    steps = p_values[order] * (np.isfinite(p_values).sum() - np.arange(len(order)))
    return np.minimum(np.maximum.accumulate(steps), 1)[np.argsort(order)]


@lru_cache(maxsize=8)
def _draws(topics: int) -> np.ndarray:
    """How often each resample draws each topic. Every system meets the same draws."""
    return (
        np.random.default_rng(SEED).multinomial(topics, np.full(topics, 1 / topics), RESAMPLES).astype(float)
    )
