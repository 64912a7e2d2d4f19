"""What a model records of its fit. Every field is saved with it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..core.data.columns import ColumnRanges
from ..core.fitting.em import Fit
from ..core.model.criteria import penalized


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

    # The rest is recorded by `fitgmauto` only.
    OutlierRows: tuple[int, ...] | None = None
    """The rows that were set aside, from 1. NumObservations does not count them."""
    WeightType: str | None = None
    """'counts', 'sampling' or 'shares', if the rows had weights."""
    Criterion: str | None = None
    CompetingModels: tuple[str, ...] | None = None
    """The covariance models among which the criterion chose."""
    RunnerUp: str | None = None
    """The best other candidate, such as 'k = 4, full'."""
    RunnerUpGap: float | None = None
    """By how much its criterion is worse."""
    RivalsOptimized: bool | None = None
    """Whether the runner-up and the neighbouring k had the search's full effort."""
    FailedModels: tuple[str, ...] | None = None
    """The covariance models of which every fit with this k collapsed."""
    FlooredVariances: tuple[int, ...] | None = None
    """The variances that are the floor's and not measured, as MATLAB's indices into `mu`."""
    NumLabelled: int | None = None
    """The rows whose component was given."""
    FixedProportions: tuple[int, ...] | None = None
    """The components, from 1, whose proportion was given and not estimated."""
    FixedMeans: tuple[int, ...] | None = None
    FixedCovariances: tuple[int, ...] | None = None
    ColumnKinds: tuple[str, ...] | None = None
    """'binary', 'whole' or 'real'."""
    ColumnMinima: tuple[float, ...] | None = None
    ColumnMaxima: tuple[float, ...] | None = None
    ColumnSteps: tuple[float, ...] | None = None
    """The spacing of each column's values, or 0 if they are on no grid."""
    ColumnResolutions: tuple[float, ...] | None = None
    """The steps behind the floor: no variance is below step^2 / 12."""
    TailShares: tuple[float, ...] | None = None
    TailScores: tuple[float, ...] | None = None
    """Minus the log density that each of those shares of the rows exceeded, when held out."""

    def with_columns(self, ranges: ColumnRanges) -> Self:
        """Return these statistics with a record of what the columns can hold."""
        minima = tuple(ranges.minima.tolist())
        maxima = tuple(ranges.maxima.tolist())
        steps = tuple(ranges.steps.tolist())
        return replace(
            self,
            ColumnKinds=ranges.kinds,
            ColumnMinima=minima,
            ColumnMaxima=maxima,
            ColumnSteps=steps,
        )

    def columns(self) -> ColumnRanges | None:
        """Return that record, if there is one. Formats 1 and 2 have no steps."""
        if not self.ColumnKinds:
            return None
        steps = np.array(self.ColumnSteps or [0.0] * len(self.ColumnKinds))
        ends = np.array(self.ColumnMinima), np.array(self.ColumnMaxima)
        return ColumnRanges(*ends, self.ColumnKinds, steps)

    @property
    def fixed_components(self) -> set[int]:
        """The components, from 1, of which some parameter was given."""
        groups = self.FixedProportions, self.FixedMeans, self.FixedCovariances
        return {component for group in groups for component in group or ()}

    def settings(self) -> Self:
        """Return only what decides the M step, for a model that goes on from this one."""
        return type(self)(
            RegularizationValue=self.RegularizationValue,
            ColumnResolutions=self.ColumnResolutions,
            FixedProportions=self.FixedProportions,
            FixedMeans=self.FixedMeans,
            FixedCovariances=self.FixedCovariances,
        )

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
