"""Gross outliers: the few rows that lie far from every component."""

import contextlib
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ...errors import CollapseError
from ..arrays import Flags, Floats, Ints, Numbers
from ..data.out_of_core import is_dask
from ..data.rows import as_rows
from ..inference.scores import score
from ..model.covariance_models import FULL
from ..model.mixture import Mixture
from ..starts.starts import from_fit
from .problem import Problem
from .tuning import FALSE_ALARM, FEW, FEW_OUTLIERS, MOST_OUTLIERS, SAMPLE_ROWS

_BLOCK_ROWS = 1 << 16
# A value is a suspect if it lies so many times the range of the others beyond them.
_RANGES_OUT = 3
# The share of the rows up to which one component, and all such together, may hold anomalies.
_SMALL_SHARE = 0.1
_MOST_SHARE = 0.25
_DRAWS = 50


def most_outliers(n: float) -> float:
    """Return how many of n rows may be outliers. More are a feature of the data."""
    return max(MOST_OUTLIERS * n, 1.0 if n >= 20 else 0.0)


def suspects(values: Any, weights: Floats | None) -> Ints:
    """Return the rows with an extreme value, if they are few. This needs no model."""
    stride = 1 + len(values) // SAMPLE_ROWS
    sample = np.asarray(values[::stride], np.float64)
    if weights is not None and weights[::stride].any():
        sample = sample[weights[::stride] > 0]
    sample = np.sort(sample, axis=0)
    trim = int(min(FEW_OUTLIERS, most_outliers(len(sample))))
    known = (sample == sample).sum(axis=0)
    places = np.minimum(trim, known // 2), np.maximum(known - 1 - trim, known // 2)
    low, high = np.take_along_axis(sample, np.array(places), 0)
    with np.errstate(invalid="ignore", over="ignore"):
        reach = np.where(high > low, _RANGES_OUT * (high - low), np.inf)
        found = _rows_where(partial(_lies_outside, low - reach, high + reach), values)
    found = found if weights is None else found[weights[found] > 0]
    return found if len(found) <= trim else found[:0]


def _lies_outside(low: Floats, high: Floats, block: Numbers) -> Flags:
    return np.asarray(((block < low) | (block > high)).any(axis=1))


def _without_smallest(mixture: Mixture, largest: float, together: float) -> Ints:
    """Return the components, less the smallest whose weights are below these bounds."""
    order = np.argsort(mixture.weights, kind="stable")
    weights = mixture.weights[order]
    return np.sort(order[(weights > largest) | (weights.cumsum() > together)])


def clusters_of(mixture: Mixture, n: float) -> Ints:
    """Return the components that have too many rows to consist of outliers."""
    return _without_smallest(mixture, (FEW_OUTLIERS + 0.5) / n, (most_outliers(n) + 0.5) / n)


def far_components(mixture: Mixture, n: float) -> Ints:
    """Return the small components whose draws are mostly outliers among the other components.

    A small component near a normal one is normal too, so a long tail is followed to its end.
    """
    weights = np.sort(mixture.weights)
    everyone = np.arange(mixture.n_components)
    usual = weights[np.searchsorted(weights.cumsum(), 0.5)]
    small_share = min(max(_SMALL_SHARE, 1.5 / n), usual / 2)
    normal = _without_smallest(mixture, small_share, _MOST_SHARE)
    while len(small := np.setdiff1d(everyone, normal)):
        equal = mixture._replace(weights=np.ones(len(everyone))).select(small)
        rows, labels = equal.sample(_DRAWS * len(small), np.random.default_rng(0), stratified=True)
        far = far_rows(mixture.select(normal), n * mixture.weights[normal].sum(), rows, False)
        is_near = np.bincount(labels[far], minlength=len(small)) <= _DRAWS / 2
        if not is_near.any():
            break
        normal = np.union1d(normal, small[is_near])
    return small


def far_rows(mixture: Mixture, n: float, values: Any, were_fitted: bool, least: float = 0) -> Ints:
    """Return the rows that no cluster of a fit to n rows would produce.

    `least` is a squared distance that they must exceed in any case.
    """
    limits = np.maximum(_limits(mixture, n), least)
    if were_fitted:
        # A row pulls the fit towards itself, and its distance cannot exceed this bound.
        d = mixture.n_columns
        bounds = mixture.model.pooled(n * mixture.weights) * d / mixture.model.depth(d)
        limits = np.maximum(limits / (1 + limits / bounds), limits / 10)
    limits[:, np.setdiff1d(np.arange(mixture.n_components), clusters_of(mixture, n))] = 0.0
    return _rows_where(partial(_is_far, mixture, limits), values)


def with_free_covariances(mixture: Mixture, problem: Problem) -> Mixture | None:
    """Return the fit's clusters with their own full covariances, if they have the rows for that.

    A row may be far only because a simpler model misses the correlations of its cluster.
    """
    sample = problem.sample
    n = problem.data.total_weight
    clusters = mixture.select(clusters_of(mixture, n))
    if n * clusters.weights.min() < FEW * FULL.least_rows(mixture.n_columns):
        return None
    weights = sample.weights.copy()
    weights[far_rows(mixture, n, sample.values, True)] = 0.0
    with contextlib.suppress(CollapseError):
        return from_fit(as_rows(sample.values, weights), clusters, problem.step_for(FULL))
    return None


def _limits(mixture: Mixture, n: float) -> Floats:
    """Return (d + 1, k): the squared distance that a new row with so many values rarely exceeds.

    The parameters are estimates, so the distance follows Fisher's F and not chi-squared.
    """
    from scipy.special import betaincinv

    d = mixture.n_columns
    counts = mixture.model.pooled(n * mixture.weights)
    known = np.arange(d + 1.0)[:, None]
    freedom = np.maximum(counts - mixture.model.depth(d), 2)
    share = betaincinv(freedom / 2, np.maximum(known, 1) / 2, FALSE_ALARM / n)
    return (counts + 1) * (1 - share) / share


def _is_far(mixture: Mixture, limits: Floats, block: Numbers) -> Flags:
    distances = score(mixture, block, distances=True).distances
    known = (block == block).sum(axis=1)
    return (distances >= limits[known]).all(axis=1) & (known > 0)


def _rows_where(test: Callable[[Numbers], Flags], values: Any) -> Ints:
    if is_dask(values):
        flags = values.rechunk({1: -1}).map_blocks(test, drop_axis=1, meta=np.empty(0, bool))
        return np.flatnonzero(flags.compute())
    starts = range(0, len(values), _BLOCK_ROWS)
    blocks = (np.asarray(values[start : start + _BLOCK_ROWS]) for start in starts)
    return np.concatenate(
        [i + np.flatnonzero(test(b)) for i, b in zip(starts, blocks, strict=True)]
    )


def with_components_for(outliers: Floats, weights: Floats, mixture: Mixture, n: float) -> Mixture:
    """Return a fit to n rows with one more component for each group of alike outliers.

    So few rows have no covariance of their own. Theirs is tied to the largest component's, which
    keeps the covariance model whatever it is.
    """
    largest = mixture.weights.argmax()
    covariance = mixture.covariances[largest]
    limit = _limits(mixture, n)[-1, largest]
    outliers = np.where(np.isnan(outliers), mixture.means[largest], outliers)
    counts = list(n * mixture.weights)
    means = list(mixture.means)
    covariances = list(mixture.covariances)
    while len(outliers):
        around = Mixture.of([1.0], outliers[:1], covariance, mixture.model)
        is_alike = score(around, outliers, distances=True).distances[:, 0] <= limit
        counts.append(weights[is_alike].sum())
        means.append(np.average(outliers[is_alike], 0, weights[is_alike]))
        covariances.append(covariance)
        outliers = outliers[~is_alike]
        weights = weights[~is_alike]
    return Mixture.of(np.divide(counts, sum(counts)), means, covariances, mixture.model)
