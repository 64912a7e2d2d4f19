"""Cross-validation of the likelihood."""

import math

import numpy as np

from ..arrays import Floats
from ..data import Rows, as_rows
from ..em import log_likelihood_of
from .local_search import LocalSearch, ModelSpec
from .problem import Problem

_FOLDS = 5


class CrossValidation:
    """Five folds, each with a search of its own that never sees the rows that judge it."""

    def __init__(self, problem: Problem, generator: np.random.Generator) -> None:
        values, weights = problem.sample.values, problem.sample.weights
        # Weights are frequencies, so the copies of a row are dealt out one by one.
        whole, even = np.floor(weights), np.full(_FOLDS, 1 / _FOLDS)
        shares = generator.multinomial(np.maximum(whole - 1, 0).astype(np.int64), even) * 1.0
        rest = weights - shares.sum(axis=1)
        shares[np.arange(len(weights)), generator.permutation(len(weights)) % _FOLDS] += rest

        def subset(kept: Floats) -> Rows:
            return as_rows(values[kept > 0], kept[kept > 0])

        self._tests = [subset(share) for share in shares.T]
        self.searches = [LocalSearch(problem.on(subset(weights - s)), generator) for s in shares.T]

    def loss(self, spec: ModelSpec) -> float:
        """Return -2 times the held-out log-likelihood, or Inf if some fold has no fit."""
        total = 0.0
        for search, test in zip(self.searches, self._tests, strict=True):
            if spec not in search.fits:
                return math.inf
            mixture = search.fits[spec].mixture
            overcount = test.total_weight * search.problem.overcount(mixture)
            total += overcount - log_likelihood_of(test, mixture)
        return 2 * total
