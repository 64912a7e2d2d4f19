"""Cross-validation of the likelihood."""

import math

import numpy as np

from ..arrays import Floats
from ..data.rows import Rows, as_rows
from ..fitting.em import log_likelihood_of
from .candidates import ModelSpec
from .local_search import LocalSearch
from .problem import Problem
from .request import Request
from .sample_size import are_whole

_FOLDS = 5


class CrossValidation:
    """Five folds, each with a search of its own that never sees the rows that judge it."""

    def __init__(self, problem: Problem, request: Request, generator: np.random.Generator) -> None:
        values = problem.sample.values
        weights = problem.sample.weights
        # Rows that rounding has made equal are separate observations, and are dealt out one by
        # one. Mere copies of a row, and a relative weight, stay together.
        are_counts = problem.copies == 1 and are_whole(weights)
        spare = (weights - 1 if are_counts else 0 * weights).astype(np.int64)
        shares = generator.multinomial(spare, np.full(_FOLDS, 1 / _FOLDS)) * 1.0
        rest = weights - shares.sum(axis=1)
        shares[np.arange(len(weights)), generator.permutation(len(weights)) % _FOLDS] += rest

        def subset(kept: Floats) -> Rows:
            return as_rows(values[kept > 0], kept[kept > 0])

        self._tests = [subset(share) for share in shares.T]
        self.searches = [LocalSearch(problem.on(subset(weights - s)), request) for s in shares.T]

    def loss(self, spec: ModelSpec) -> float:
        """Return -2 times the held-out log-likelihood, or Inf if some fold has no fit."""
        total = 0.0
        for search, test in zip(self.searches, self._tests, strict=True):
            if spec not in search.fits:
                return math.inf
            mixture = search.fits[spec].mixture
            excess = test.total_weight * search.problem.resolution.excess(mixture)
            total += excess - log_likelihood_of(test, mixture)
        return 2 * total
