"""Starts, found on standardised columns so that units do not matter."""

from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..lloyd import lloyd
from ..maximize import maximize
from ..mixture import Mixture, diagonals, in_form
from ..seeding import greedy_plus_plus, weighted_draw
from ..structure import FULL, Structure
from ..sums import Sums
from .problem import Problem

_LLOYD_ITERATIONS = 8
_TREE_ROWS = 500
# Components this narrow, in standard deviations, give each row wholly to the nearest.
_HARD = 1e-6


class Starts:
    """Makes centres in several ways, and turns centres into mixtures."""

    def __init__(self, problem: Problem, generator: np.random.Generator) -> None:
        self._problem, self._generator = problem, generator
        self._points, self._weights = problem.standardised(), problem.rows.weights

    def kmeans(self, k: int, iterations: int = _LLOYD_ITERATIONS) -> Floats:
        """Return centres from greedy k-means++ and a few of Lloyd's iterations."""
        seeds = greedy_plus_plus(self._points, self._weights, k, self._generator)
        return lloyd(self._points, seeds, iterations, weights=self._weights).centres

    def random(self, k: int) -> Floats:
        """Return distinct rows drawn by weight alone, so that outliers are not favoured."""
        shares = self._weights / self._weights.sum()
        return self._points[self._generator.choice(len(shares), k, replace=False, p=shares)]

    def hierarchical(self, k: int) -> Floats:
        """Return the centres of Ward's clusters on a sample."""
        from scipy.cluster.hierarchy import fcluster

        points, tree = self._tree
        labels = fcluster(tree, k, "maxclust") if len(points) > k else np.zeros(len(points))
        centres = np.array([points[labels == label].mean(axis=0) for label in np.unique(labels)])
        return centres if len(centres) == k else self.kmeans(k)

    @cached_property
    def _tree(self) -> tuple[Floats, Floats]:
        from scipy.cluster.hierarchy import linkage

        points = self._points
        if len(points) > _TREE_ROWS:
            points = points[weighted_draw(self._weights, self._generator.random(_TREE_ROWS))]
        return points, linkage(points, "ward") if len(points) > 1 else np.empty((0, 4))

    def mixture(self, centres: Floats, structure: Structure) -> Mixture:
        """Return the moments of the rows nearest to each centre."""
        problem, k = self._problem, len(centres)
        scale = in_form(np.diag(problem.deviations**2)[None], structure)
        means = problem.centre + centres * problem.deviations
        hard = Mixture.of(np.full(k, 1 / k), means, _HARD**2 * scale, structure)
        sums = problem.rows.sweep(hard, None, 0.5 / k)
        # One imaginary row of the pooled variance lets even a cluster of one row start.
        pooled = (
            diagonals(sums.second).sum(axis=0) / sums.counts.sum()
            + (_HARD * problem.deviations) ** 2
        )
        second = sums.second + in_form(np.diag(pooled)[None], structure) * (k > 1)
        softened = Sums(0.0, sums.counts + 1.0 * (k > 1), sums.first, second, sums.centres)
        return maximize(softened, structure, problem.regularization, problem.data.epsilon)


def recast(problem: Problem, mixture: Mixture, structure: Structure) -> Mixture:
    """Return a start in another structure, from the clusters of a fit."""
    unconstrained = Mixture.of(mixture.weights, mixture.means, mixture.matrices, FULL)
    sums = problem.rows.sweep(unconstrained if structure.form == "full" else mixture)
    sums.second = in_form(sums.second, structure)
    return maximize(sums, structure, problem.regularization, problem.data.epsilon)
