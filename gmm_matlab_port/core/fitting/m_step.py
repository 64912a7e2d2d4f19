"""The M step: from sums to the next mixture. It never sees data."""

from typing import NamedTuple, Self

import numpy as np

from ...errors import CollapseError
from .. import kernels
from ..arrays import EPSILON, NOTHING, Flags, Floats, Ints, frozen_copy, read_only
from ..data.sums import Sums
from ..kernels.records import Rules, Workspace
from ..model.covariance_models import FULL, CovarianceModel
from ..model.mixture import Mixture, uncorrelated
from .collapse import collapse_error, margins
from .floor import Floor


class Fixed(NamedTuple):
    """Arrays in the shapes of a mixture's, with NaN throughout for a component's free part.

    If no covariance is held, their shape is (k, 1, 1), which suits every model.
    """

    weights: Floats
    means: Floats
    covariances: Floats

    @property
    def is_held(self) -> Flags:
        """Whether each component's weight, mean and covariance are held, (3, k)."""
        return ~np.isnan([part.reshape(len(part), -1)[:, 0] for part in self])

    def parameter_count(self, model: CovarianceModel) -> int:
        """Return how many of a mixture's parameters are not estimated."""
        (k, d) = self.means.shape
        (weights, means, covariances) = self.is_held.sum(axis=1).tolist()
        distinct = covariances if model.own_parameters(d) else min(covariances, 1)
        return min(weights, k - 1) + means * d + distinct * (model.parameter_count(1, d) - d)

    def packed(self, model: CovarianceModel) -> Floats:
        """Return the three end to end, with the covariances in the model's shape."""
        k, d = self.means.shape
        covariances = np.broadcast_to(self.covariances, (k, model.depth(d), d))
        return read_only(np.concatenate((self.weights, self.means, covariances), axis=None))


def workspace(model: CovarianceModel, k: int, d: int, start: Mixture | None = None) -> Workspace:
    """Return the arrays for k components in d dimensions, with the values of a start or zeros."""
    shape = (k, model.depth(d), d)
    ends = k + k * d
    scatter = np.empty(shape)
    packed = np.zeros(ends + 3 * scatter.size + k)
    weights = packed[:k]
    means = packed[k:ends].reshape(k, d)
    log_peaks = packed[-k:]
    covariances, whiteners, axes = packed[ends:-k].reshape(3, *shape)
    if start is not None:
        weights[:], means[:], covariances[:], _, whiteners[:], log_peaks[:], own_axes = start
        if start.model is model and own_axes.size:
            axes[:] = own_axes
    return Workspace(weights, means, covariances, whiteners, log_peaks, axes, scatter, packed)


def as_mixture(work: Workspace, model: CovarianceModel) -> Mixture:
    """Lock the arrays, which ends their use as a workspace, and return them as a mixture."""
    for array in work[:6]:
        array.setflags(write=False)
    return Mixture(*work[:3], model, *work[3:6])


def maximize(sums: Sums, work: Workspace, rules: Rules, has_previous: bool) -> bool:
    """Take an M step in place. Return whether no component has collapsed."""
    kernels.estimate(*sums.arrays, rules.ridge, work.weights, work.means, work.scatter)
    return kernels.constrain(sums.counts, work, rules, has_previous)


class MStep(NamedTuple):
    """Everything that decides the next mixture. Call it as ``step(sums, previous)``.

    Attributes
    ----------
    model : CovarianceModel
    ridge : float
        Added to every variance.
    floor : Floor, optional
    epsilon : float
        The relative precision of the data.
    least_count : float
        A component that reaches the floor with no more rows than this has collapsed.
    fixed : Fixed, optional
    """

    model: CovarianceModel = FULL
    ridge: float = 0.0
    floor: Floor | None = None
    epsilon: float = EPSILON
    least_count: float = 0.0
    fixed: Fixed | None = None

    @classmethod
    def on_grid(cls, model: CovarianceModel, ridge: float, steps: Floats, epsilon: float) -> Self:
        """Return the step with the ridge, or else with the variance of rounding as its floor."""
        floor = Floor.of_rounding(steps) if steps.any() and not ridge else None
        return cls(model, ridge, floor, epsilon)

    def lowered_for(self, mixture: Mixture) -> Self:
        """Return the step whose floor is lowered wherever this fit lies below it."""
        return self._replace(floor=self.floor and self.floor.lowered_for(mixture))

    def for_components(self, components: Ints) -> Self:
        """Return the step for some of the components."""
        fixed = self.fixed and Fixed(*(part[components] for part in self.fixed))
        return self._replace(floor=self.floor and self.floor.select(components), fixed=fixed)

    def rules(self, d: int) -> Rules:
        """Return this step in the form that kernels take."""
        model = self.model
        return Rules(
            kernels.address("constrain"),
            kernels.address(model.projection),
            kernels.address("project_above_floor") if self.floor else 0,
            model.equal_volumes,
            model.factors or 0,
            float(self.ridge),
            *margins(d, self.ridge, self.epsilon),
            float(self.least_count),
            frozen_copy(self.floor.variances).ravel() if self.floor else NOTHING,
            self.fixed.packed(model) if self.fixed else NOTHING,
        )

    def __call__(self, sums: Sums, previous: Mixture | None = None) -> Mixture:
        """Return the most likely mixture for these sums, or raise `CollapseError`."""
        k, d = sums.centres.shape
        work = workspace(self.model, k, d, previous)
        if not maximize(sums, work, self.rules(d), previous is not None):
            raise self.explain(work, sums.counts)
        return as_mixture(work, self.model)

    def explain(self, work: Workspace, counts: Floats) -> CollapseError:
        """Return the error for a step that has failed."""
        # A projection that fails spoils every component, but the scatter still shows the cause.
        stacks = (work.covariances, work.scatter)[not np.isfinite(work.covariances).all() :]
        for stack in stacks:
            if error := collapse_error(counts, work.means, stack, self.ridge, self.epsilon):
                return error
        c = counts.argmin()
        return CollapseError(f"Component {c + 1} has collapsed onto {counts[c]:.4g} row(s).")

    def nearest(
        self, weights: Floats, means: Floats, covariances: Floats, axes: Floats = NOTHING
    ) -> Mixture:
        """Return the model's nearest mixture to parameters that hold the ridge already."""
        work = workspace(self.model, *means.shape)
        rules = self.rules(means.shape[1])
        work.weights[:] = weights / weights.sum()
        work.means[:] = means
        work.scatter[:] = covariances
        if axes.size:
            work.axes[:] = axes
        # With no counts, every component may be raised to the floor.
        if not kernels.constrain(NOTHING, work, rules, False):
            raise self.explain(work, weights)
        return as_mixture(work, self.model)

    def check_final(self, mixture: Mixture, n: float) -> None:
        """Apply the stricter test for collapse that a finished fit to n rows must pass."""
        parameters = n * mixture.weights, mixture.means, mixture.covariances
        if error := collapse_error(*parameters, self.ridge, self.epsilon, final=True):
            raise error

    def with_ridge(self, covariances: Floats) -> Floats:
        """Return the covariances plus the ridge."""
        return covariances + uncorrelated(np.full(covariances.shape[2], self.ridge), self.model)

    def without_ridge(self, mixture: Mixture) -> Floats:
        """Return the covariances of rows to which this step would fit the mixture."""
        return self._replace(ridge=-self.ridge).with_ridge(mixture.covariances)
