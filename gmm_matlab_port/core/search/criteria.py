"""The score of a fitted candidate."""

import numpy as np

from ..data.rows import Rows
from ..fitting.em import Fit
from ..inference.scores import score
from ..model.criteria import Criterion
from ..model.mixture import Mixture
from .candidates import ModelSpec
from .problem import Problem


def information(criterion: Criterion, problem: Problem, fit: Fit) -> float:
    """Return BIC, AIC or ICL. ICL adds to BIC twice the entropy of the posteriors."""
    loss = -problem.merit(fit.mixture, fit.log_likelihood)
    if criterion == "ICL":
        loss += sum(problem.data.map(_entropy, fit.mixture))
    return 2 * loss + problem.penalty(
        criterion, ModelSpec(fit.mixture.n_components, fit.mixture.model)
    )


def _entropy(rows: Rows, mixture: Mixture) -> float:
    total, step = 0.0, 1 << 15
    for start in range(0, rows.n_rows, step):
        values, weights = rows.take(np.arange(start, min(start + step, rows.n_rows)))
        posteriors = score(mixture, values, posteriors=True).posteriors
        total -= np.einsum("n,nk,nk", weights, posteriors, np.log(np.maximum(posteriors, 1e-300)))
    return total
