"""AIC and BIC. Every criterion is on the scale of -2 log L, so lower is better."""

import math
from typing import Literal

Criterion = Literal["BIC", "AIC", "ICL", "CV"]


def penalty(criterion: Criterion, parameters: int, n: float) -> float:
    """Return the price of so many parameters."""
    return parameters * (2.0 if criterion == "AIC" else math.log(n))


def penalized(criterion: Criterion, log_likelihood: float, parameters: int, n: float) -> float:
    """Return AIC, or else BIC."""
    return penalty(criterion, parameters, n) - 2 * log_likelihood


def rows_implied_by(aic: float, bic: float, parameters: int) -> float:
    """Return the n of a fit, from BIC - AIC = parameters (ln n - 2)."""
    return round(math.exp((bic - aic) / parameters + 2), 2)
