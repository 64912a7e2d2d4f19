"""Lloyd's k-means iteration, with no tolerance: it ends when no row moves."""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Literal, NamedTuple

import numpy as np

from ...errors import CollapseError
from .. import kernels
from ..arrays import NOTHING, Floats, Ints, Numbers
from ..data.rows import as_doubles
from ..data.threads import chunks, for_each, map_in_order

Metric = Literal["sqeuclidean", "cityblock", "cosine"]
"""Under 'cosine' the rows must have unit length."""
EmptyAction = Literal["singleton", "drop", "error"]


class Partition(NamedTuple):
    """The end of a k-means run. A dropped cluster has a centre of NaN."""

    labels: Ints
    centres: Floats
    distances: Floats
    """From each row to its own centre."""
    iterations: int
    converged: bool


class _Assignment:
    """The rows' current clusters, and the sums that recentring needs."""

    def __init__(self, values: Numbers, weights: Floats, k: int, metric: Metric) -> None:
        self.values = np.ascontiguousarray(values)
        self.weights = weights
        self.metric = metric
        n, d = values.shape
        self.labels = np.full(n, -1, np.int64)
        self.has_empty = True
        self._chunks = chunks(n, d, (k + 12) * (d + 2))
        self._is_cityblock = metric == "cityblock"

    def move_to(self, centres: Floats) -> int:
        """Reassign, and return the number of rows that moved."""
        targets = self._targets(centres)
        alive = targets[~np.isnan(targets[:, 0])] if self.has_empty else targets
        origin = np.add.reduce(alive) / len(alive)

        def move(part: slice) -> tuple[int, Floats, Floats]:
            given = as_doubles(self.values[part]), self.weights[part], targets, origin
            sums = np.zeros(len(targets)), np.zeros(targets.shape)
            return kernels.reassign(*given, self._is_cityblock, self.labels[part], *sums), *sums

        results = zip(*map_in_order(move, self._chunks), strict=True)
        moved, self.counts, self.totals = (reduce(operator.add, each) for each in results)
        self.has_empty = bool(np.count_nonzero(self.counts) < len(self.counts))
        return moved

    def centres(self) -> Floats:
        """Return each cluster's mean or median, or NaN if it is empty."""
        sizes = np.where(self.counts > 0, self.counts, np.nan) if self.has_empty else self.counts
        centres = self.totals / sizes[:, None]
        if self.metric == "cityblock":
            for c in np.flatnonzero(self.counts):
                centres[c] = np.median(as_doubles(self.values[self.labels == c]), axis=0)
        return centres

    def own_distances(self, centres: Floats) -> Floats:
        """Return each row's distance from the centre of its cluster."""
        targets = self._targets(centres)
        distances = np.empty(len(self.labels))

        def measure(part: slice) -> None:
            rows = as_doubles(self.values[part])
            labels = self.labels[part]
            kernels.own_distances(rows, targets, labels, self._is_cityblock, distances[part])

        for_each(measure, self._chunks)
        # For unit vectors, one minus the cosine is half the squared distance.
        return distances / 2 if self.metric == "cosine" else distances

    def _targets(self, centres: Floats) -> Floats:
        if self.metric != "cosine":
            return centres
        lengths = np.linalg.norm(centres, axis=1, keepdims=True)
        return centres / np.where(lengths > 0, lengths, 1.0)

    def refill(self) -> None:
        """Give each empty cluster the row farthest from its centre that is not alone there."""
        for empty in np.flatnonzero(self.counts == 0):
            has_company = np.bincount(self.labels)[self.labels] > 1
            row = np.where(has_company, self.own_distances(self.centres()), -1.0).argmax()
            weight = self.weights[row] if len(self.weights) else 1.0
            for cluster, change in (self.labels[row], -weight), (empty, weight):
                self.counts[cluster] += change
                self.totals[cluster] += change * as_doubles(self.values[row])
            self.labels[row] = empty


def lloyd(
    values: Numbers,
    centres: Floats,
    limit: int,
    *,
    weights: Floats = NOTHING,
    metric: Metric = "sqeuclidean",
    on_empty: EmptyAction = "singleton",
    observe: Callable[[int, int, float], None] | None = None,
) -> Partition:
    """Assign to the seeds and recentre, then reassign and recentre at most `limit` times.

    `observe` receives the iteration, the rows that moved before it, and the total distance after
    its recentring.
    """
    state = _Assignment(values, weights, len(centres), metric)
    moved = state.move_to(np.ascontiguousarray(centres))
    iteration = 0
    while moved:
        if state.has_empty and on_empty == "singleton":
            state.refill()
        elif state.has_empty and on_empty == "error":
            empty = state.counts.argmin() + 1
            raise CollapseError(f"Cluster {empty} is empty at iteration {iteration + 1}.")
        centres = state.centres()
        iteration += 1
        if observe:
            observe(iteration, moved, float(state.own_distances(centres).sum()))
        if iteration > limit:
            break
        moved = state.move_to(centres)
    return Partition(state.labels, centres, state.own_distances(centres), iteration, not moved)
