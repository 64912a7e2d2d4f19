"""The M step: from sums to the next mixture. It never sees data."""

from typing import NamedTuple, Self

import numpy as np

from ...errors import CollapseError
from .. import kernels
from ..arrays import EPSILON, NOTHING, Floats, Ints
from ..data.sums import Sums
from ..model.covariance_models import FULL, CovarianceModel
from ..model.mixture import Mixture, in_form
from .collapse import collapse_error, margins
from .fixed import Fixed
from .workspace import Workspace

# The floor includes this share of a component's own variances. A flatter one would fail the final
# test for collapse, because double precision cannot hold it.
_LEAST_SHARE = 1e-11
LOWERED_FLOOR = 1e-6
"""The part of the floor that is left to a variance which has a maximum without it."""


class MStep(NamedTuple):
    """Everything that decides the next mixture. Call it as ``step(sums, previous)``.

    Attributes
    ----------
    model : CovarianceModel
    ridge : float
        Added to every variance.
    floor : (d,), or (k d,) with one for each component, optional
        Sigma - diag(floor) is kept positive semi-definite. Unlike a ridge, this leaves a
        covariance that already obeys it untouched.
    epsilon : float
        The relative precision of the data.
    least_count : float
        A component that reaches the floor with no more rows than this has collapsed.
    fixed : Fixed, optional
    """

    model: CovarianceModel = FULL
    ridge: float = 0.0
    floor: Floats | None = None
    epsilon: float = EPSILON
    least_count: float = 0.0
    fixed: Fixed | None = None

    @classmethod
    def on_grid(cls, model: CovarianceModel, ridge: float, steps: Floats, epsilon: float) -> Self:
        """Return the step with the ridge, or else with the variance of rounding as its floor."""
        return cls(model, ridge, steps**2 / 12 if steps.any() and not ridge else None, epsilon)

    def lowered_for(self, mixture: Mixture) -> Self:
        """Return the step whose floor is lowered wherever this fit lies below it."""
        if self.floor is None or (mixture.residual_variances > 0.99 * self.floor).all():
            return self
        is_below = mixture.residual_variances <= 0.99 * self.floor
        return self._replace(floor=(self.floor * np.where(is_below, LOWERED_FLOOR, 1)).ravel())

    def for_components(self, components: Ints, d: int) -> Self:
        """Return the step for some of the components."""
        fixed, floor = self.fixed and Fixed(*(part[components] for part in self.fixed)), self.floor
        if floor is not None and len(floor) > d:
            floor = floor.reshape(-1, d)[components].ravel()
        return self._replace(floor=floor, fixed=fixed)

    def __call__(self, sums: Sums, previous: Mixture | None = None) -> Mixture:
        """Return the most likely mixture for these sums, or raise `CollapseError`."""
        work = Workspace(self.model, *sums.centres.shape)
        if previous is not None:
            work.load(previous)
        self.update(work, sums, has_previous=previous is not None)
        return work.mixture()

    def update(self, work: Workspace, sums: Sums, has_previous: bool = True) -> None:
        """Do the same in place."""
        moments = sums.counts, sums.first, sums.second, sums.centres
        kernels.estimate(*moments, self.ridge, work.weights, work.means, work.scatter)
        if self.fixed:
            self.fixed.hold_means(work)
        if not self.constrain(work, sums.counts, has_previous):
            raise self._explain(work, sums.counts)

    def constrain(self, work: Workspace, counts: Floats, has_previous: bool) -> bool:
        """Turn the scatter into the model's covariances, above the floor. Say if they are valid."""
        is_valid = self._project(work, counts, has_previous)
        if self.fixed and is_valid:
            self.fixed.hold_the_rest(work)
            return self.factorize(work)
        return is_valid

    def _project(self, work: Workspace, counts: Floats, has_previous: bool) -> bool:
        if not has_previous:
            work.covariances[:] = work.scatter
        if self.floor is not None:
            work.previous[0], work.previous[1] = work.covariances, work.axes
        self.model.project(work.weights, work.scatter, work.covariances, work.axes)
        if self.factorize(work, self.floor):
            return True
        if self.floor is None or not counts.min() > self.least_count:
            return False
        self._project_above_floor(work, self.floor, has_previous)
        return self.factorize(work)

    def factorize(self, work: Workspace, floor: Floats | None = None) -> bool:
        """Prepare for a sweep. Return whether no component has collapsed, or is below `floor`."""
        of_variance, of_mean = margins(work.means.shape[1], self.ridge, self.epsilon)
        of_variance, floor = (of_variance, NOTHING) if floor is None else (_LEAST_SHARE, floor)
        given = work.weights, work.means, work.covariances, of_variance, of_mean
        return kernels.factorize(*given, floor, work.whiteners, work.log_peaks) < 0

    def _project_above_floor(self, work: Workspace, floor: Floats, has_previous: bool) -> None:
        """Raise the scatter, project it, and then grow the volumes as far as is still needed.

        That is the exact maximum where covariances are free. For the other models it is close,
        and the previous covariances stay if they are better, so that the likelihood never falls.
        """
        raised, shortfalls = work.scatter.copy(), np.empty(len(work.weights))
        kernels.raise_to_floor(raised, floor, _LEAST_SHARE, shortfalls)
        previous, axes = work.previous
        work.covariances[:], work.axes[:] = previous if has_previous else raised, axes
        self.model.project(work.weights, raised, work.covariances, work.axes)
        if np.array_equal(raised, work.covariances):
            return
        kernels.raise_to_floor(work.covariances.copy(), floor, _LEAST_SHARE, shortfalls)
        if not np.isfinite(shortfalls).all():
            return
        work.covariances *= self.model.volume_factors(shortfalls)[:, None, None]
        if has_previous:
            new, old = (
                kernels.expected_loss(work.weights, work.scatter, covariances)
                for covariances in (work.covariances, previous)
            )
            if old < new:
                kernels.raise_to_floor(previous.copy(), floor, _LEAST_SHARE, shortfalls)
                if shortfalls.max() < 1.001:
                    work.covariances[:], work.axes[:] = previous, axes

    def _explain(self, work: Workspace, counts: Floats) -> CollapseError:
        # A projection that fails spoils every component, but the scatter still shows the cause.
        stacks = (work.covariances, work.scatter)[not np.isfinite(work.covariances).all() :]
        for stack in stacks:
            if error := collapse_error(counts, work.means, stack, self.ridge, self.epsilon):
                return error
        c = counts.argmin()
        return CollapseError(f"Component {c + 1} has collapsed onto {counts[c]:.4g} row(s).")

    def nearest(self, weights: Floats, means: Floats, covariances: Floats) -> Mixture:
        """Return the model's nearest mixture to parameters that hold the ridge already."""
        sums = Sums(0.0, weights, np.zeros_like(means), weights[:, None, None] * covariances, means)
        return self._replace(ridge=0.0, least_count=0.0)(sums)

    def check_final(self, mixture: Mixture, n: float) -> None:
        """Apply the stricter test for collapse that a finished fit to n rows must pass."""
        parameters = n * mixture.weights, mixture.means, mixture.covariances
        if error := collapse_error(*parameters, self.ridge, self.epsilon, final=True):
            raise error

    def with_ridge(self, covariances: Floats) -> Floats:
        """Return the covariances plus the ridge."""
        return covariances + self.ridge * in_form(np.eye(covariances.shape[2])[None], self.model)

    def without_ridge(self, mixture: Mixture) -> Floats:
        """Return the covariances of rows to which this step would fit the mixture."""
        return self._replace(ridge=-self.ridge).with_ridge(mixture.covariances)
