"""How candidates are compared. Every criterion is on the scale of -2 log L: lower is better."""

import math
from typing import Literal

import numpy as np

from ..arrays import Floats
from ..data import Rows, hold
from ..em import Fit, log_likelihood_of
from ..mixture import Mixture
from ..scores import score
from .optimizer import Optimizer, Shape
from .problem import Problem

Criterion = Literal["BIC", "AIC", "ICL", "CV"]
_FOLDS = 5


def penalty(criterion: Criterion, parameters: int, n: float) -> float:
    """Return the price of so many parameters."""
    return parameters * (2.0 if criterion == "AIC" else math.log(n))


def information(criterion: Criterion, problem: Problem, fit: Fit) -> float:
    """Return BIC, AIC or ICL. ICL adds to BIC twice the entropy of the posteriors."""
    n = problem.data.total_weight
    loss = n * problem.overcount(fit.mixture) - fit.log_likelihood
    if criterion == "ICL":
        loss += sum(problem.data.map(_entropy, fit.mixture))
    return 2 * loss + penalty(criterion, fit.mixture.parameter_count, n)


def _entropy(rows: Rows, mixture: Mixture) -> float:
    total, step = 0.0, 1 << 15
    for start in range(0, rows.n_rows, step):
        values, weights = rows.take(np.arange(start, min(start + step, rows.n_rows)))
        posteriors = score(mixture, values, posteriors=True).posteriors
        total -= np.einsum("n,nk,nk", weights, posteriors, np.log(np.maximum(posteriors, 1e-300)))
    return total


class CrossValidation:
    """Five folds, each with a search of its own that never sees the rows that judge it."""

    def __init__(self, problem: Problem, generator: np.random.Generator) -> None:
        values, weights = problem.rows.values, problem.rows.weights
        # Weights are frequencies, so the copies of a row are dealt out one by one.
        whole, even = np.floor(weights), np.full(_FOLDS, 1 / _FOLDS)
        shares = generator.multinomial(np.maximum(whole - 1, 0).astype(np.int64), even) * 1.0
        rest = weights - shares.sum(axis=1)
        shares[np.arange(len(weights)), generator.permutation(len(weights)) % _FOLDS] += rest

        def subset(kept: Floats) -> Rows:
            return hold(values[kept > 0], kept[kept > 0])

        self._tests = [subset(share) for share in shares.T]
        self.optimizers = [Optimizer(problem.on(subset(weights - s)), generator) for s in shares.T]

    def loss(self, shape: Shape) -> float:
        """Return -2 times the held-out log-likelihood, or Inf if some fold has no fit."""
        total = 0.0
        for optimizer, test in zip(self.optimizers, self._tests, strict=True):
            if shape not in optimizer.fits:
                return math.inf
            mixture = optimizer.fits[shape].mixture
            overcount = test.total_weight * optimizer.problem.overcount(mixture)
            total += overcount - log_likelihood_of(test, mixture)
        return 2 * total
