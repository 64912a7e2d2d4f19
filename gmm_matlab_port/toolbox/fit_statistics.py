"""What a model records of its fit. Each field is a property of the model, and is saved with it."""

from dataclasses import dataclass
from typing import Self

from ..core.criteria import penalized
from ..core.em import Fit


@dataclass(frozen=True)
class FitStatistics:
    """What a fit adds to a model. A model built by hand has None throughout."""

    NegativeLogLikelihood: float | None = None
    AIC: float | None = None
    BIC: float | None = None
    Converged: bool | None = None
    NumIterations: int | None = None
    RegularizationValue: float | None = None
    ProbabilityTolerance: float | None = None
    LogLikelihoodTrace: tuple[float, ...] | None = None
    NumObservations: float | None = None

    @classmethod
    def of(cls, fit: Fit, n: float, ridge: float, cutoff: float) -> Self:
        """Return the statistics of a run on n rows."""
        score = fit.log_likelihood, fit.mixture.parameter_count, n
        return cls(
            NegativeLogLikelihood=-fit.log_likelihood,
            AIC=penalized("AIC", *score),
            BIC=penalized("BIC", *score),
            Converged=bool(fit.converged),
            NumIterations=len(fit.trace),
            RegularizationValue=ridge,
            ProbabilityTolerance=cutoff,
            LogLikelihoodTrace=tuple(fit.trace),
            NumObservations=float(n),
        )
