"""Joining components into clusters, by Hennig's directly estimated misclassification."""

import numpy as np

from ..arrays import Floats, Ints
from ..model.mixture import Mixture
from .scores import score

_LEAST_CONFUSION = 0.05
# Less than this comes from a part of one row, by chance. Neighbours in a curve share more.
_NEGLIGIBLE_CONFUSION = 0.005
_FEW_ROWS = 20
_MOST_ROWS = 20_000


def merge_overlapping(mixture: Mixture, values: Floats, count: int | None) -> Ints:
    """Return each component's cluster, from 0. Without a count, join while clusters overlap."""
    if len(values) > _MOST_ROWS:
        values = values[np.random.default_rng(0).choice(len(values), _MOST_ROWS, replace=False)]
    posteriors = score(mixture, values, posteriors=True).checked().posteriors.T.copy()
    distances = score(mixture, mixture.means, distances=True).distances
    groups = np.arange(mixture.n_components)
    while len(posteriors) > (count or 1):
        m = len(posteriors)
        assigned = posteriors.argmax(axis=0)
        # The share of each cluster's rows that is assigned to each other cluster.
        confusion = np.array([np.bincount(assigned, shares, m) for shares in posteriors])
        confusion = confusion / np.maximum(confusion.sum(axis=1, keepdims=True), 1e-300)
        np.fill_diagonal(confusion, 0.0)
        sizes = posteriors.sum(axis=1)
        if count is None and confusion.max() < _LEAST_CONFUSION:
            break
        confusion[confusion < _NEGLIGIBLE_CONFUSION] = 0.0
        # Of clusters that do not overlap, the nearest are joined, and small ones first (Ward).
        inverse_sizes = 1 / np.maximum(sizes[groups], 1)
        costs = distances / (inverse_sizes[:, None] + inverse_sizes)
        apart = np.where(groups[:, None] == groups, np.inf, costs)
        # A few stray rows must not use up one of the clusters that were asked for.
        is_stray = sizes < (min(_FEW_ROWS, sizes.sum() / count / 10) if count else 0)
        keys = apart, -confusion[np.ix_(groups, groups)], ~is_stray[groups, None] | np.isinf(apart)
        best = np.lexsort([key.ravel() for key in keys])[0]
        kept, joined = sorted(groups[list(divmod(best, len(groups)))])
        posteriors[kept] += posteriors[joined]
        posteriors = np.delete(posteriors, joined, axis=0)
        groups[groups == joined] = kept
        groups[groups > joined] -= 1
    return groups


def cluster_labels(mixture: Mixture, values: Floats, groups: Ints) -> Ints:
    """Return each row's most probable cluster, from 0."""
    membership = np.eye(groups.max() + 1)[groups]
    blocks = np.array_split(values, 1 + len(values) // _MOST_ROWS)
    posteriors = (score(mixture, block, posteriors=True).checked().posteriors for block in blocks)
    return np.concatenate([(block @ membership).argmax(axis=1) for block in posteriors])
