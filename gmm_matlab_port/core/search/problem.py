"""The data as the search sees it."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Floats
from ..data.resolution import Resolution
from ..data.rows import Data, Rows, as_rows
from ..fitting.em import Fit
from ..fitting.m_step import MStep
from ..inference.scores import score
from ..model.covariance_models import CovarianceModel
from ..model.criteria import Criterion, penalty
from ..model.mixture import Mixture
from ..starts.starts import Starts
from .candidates import ModelSpec
from .request import Degeneracy, Known
from .sample_size import SamplingDesign
from .tuning import MANY_ROWS, ROWS_PER_COLUMN, WORST_ROWS

_BLOCK_ROWS = 1 << 15


@dataclass(frozen=True)
class Problem:
    """The rows to fit, and what is known of them.

    Attributes
    ----------
    data : Data
        The rows whose likelihood is maximised.
    sample : Rows
        Weighted rows in memory, from which starts and moves are proposed. For small data they are
        `data` itself.
    step : MStep
        The ridge, the floor and the precision. `step_for` gives it a covariance model.
    centre, deviations : (d,)
        What standardises the columns.
    copies : float
        The weights have been divided by this, because copies of a row are no new observations.
    design : SamplingDesign, optional
        Present if the rows have unequal sampling weights.
    splits : dict
        The splits that have been tried on this sample.
    """

    data: Data
    sample: Rows
    step: MStep
    resolution: Resolution
    centre: Floats
    deviations: Floats
    copies: float
    degeneracy: Degeneracy
    known: Known
    design: SamplingDesign | None = None
    splits: dict[Hashable, tuple[float, Mixture] | None] = field(init=False, default_factory=dict)

    @property
    def needs_rows(self) -> bool:
        """Whether each component must have the rows that its covariance needs."""
        return self.degeneracy < Degeneracy.FLOOR_COMPONENTS

    def on(self, rows: Rows) -> "Problem":
        """Return the same problem on other rows."""
        return replace(self, data=rows, sample=rows)

    def with_data(self, data: Data) -> "Problem":
        """Return the problem on all the data, with the same sample."""
        return replace(self, data=data)

    def on_all(self, data: Data, mixture: Mixture) -> "Problem":
        """Return the problem on all the data, of which this one has a sample.

        The rows that the mixture explains worst join the sample, so that a rare cluster that it
        missed can still be proposed.
        """
        parts = zip(*data.map(_worst_rows, mixture), strict=True)
        values, weights, log_densities = map(np.concatenate, parts)
        worst = np.argsort(log_densities, kind="stable")[:WORST_ROWS]
        usual = score(mixture, self.sample.values).log_densities > log_densities[worst[-1]]
        shares = self.sample.weights[usual] / self.sample.weights[usual].sum()
        rest = max(data.total_weight - weights[worst].sum(), 0.0) * shares
        values = np.vstack((values[worst], self.sample.values[usual]))
        return replace(self, data=data, sample=as_rows(values, np.append(weights[worst], rest)))

    def step_for(self, model: CovarianceModel) -> MStep:
        """Return the M step under one covariance model."""
        least = model.least_rows(len(self.centre)) - 0.5 if self.needs_rows else 0.0
        return MStep(model, self.step.ridge, self.step.floor, self.step.epsilon, least)

    def full_step_for(self, mixture: Mixture) -> MStep:
        """Return the M step for a whole fit, which holds what is fixed if the size is right."""
        fixed = self.known.fixed_at(mixture.n_components)
        return self.step_for(mixture.model)._replace(fixed=fixed)

    def prepared(self, start: Mixture) -> Mixture:
        """Return a start with the known components first, and with what is fixed."""
        if self.known.start is None and 0 < self.known.size <= start.n_components:
            start = self.known.aligned(start, self.data)
        step = self.full_step_for(start)
        return step.nearest(*start[:3]) if step.fixed else start

    def parameter_count(self, spec: ModelSpec) -> int:
        """Return the number of a candidate's parameters that are estimated."""
        fixed = self.known.fixed_at(spec.k)
        held = fixed.parameter_count(spec.model) if fixed else 0
        return spec.model.parameter_count(spec.k, self.data.n_columns) - held

    def starts(self, generator: np.random.Generator) -> Starts:
        """Return a source of random starts."""
        return Starts(self.sample, self.centre, self.deviations, generator)

    def sweep_work(self, spec: ModelSpec) -> float:
        """Return the rough cost of one sweep, in multiply-adds."""
        d = self.data.n_columns
        return self.data.n_rows * spec.k * ((spec.model.depth(d) + 3) * d + 40)

    def spare_values(self, spec: ModelSpec) -> float:
        """Return the values that are left beyond the parameters, or Inf if rows are many."""
        n = self.data.total_weight
        d = self.data.n_columns
        is_few = n < max(MANY_ROWS, ROWS_PER_COLUMN * d)
        return n * d - self.parameter_count(spec) - 1 if is_few else math.inf

    def penalty(self, criterion: Criterion, spec: ModelSpec) -> float:
        """Return the price of a candidate's parameters, with Hurvich and Tsai's correction."""
        parameters = self.parameter_count(spec)
        correction = 1 + (parameters + 1) / max(self.spare_values(spec), 1)
        return penalty(criterion, parameters, self.data.total_weight) * correction

    def corrected_likelihood(self, fit: Fit) -> float:
        """Return the log-likelihood, less what narrow components gain from equal values."""
        return fit.log_likelihood - self.data.total_weight * self.resolution.excess(fit.mixture)

    def score(self, criterion: Criterion, fit: Fit) -> float:
        """Return BIC, AIC or ICL. ICL adds to BIC twice the entropy of the posteriors."""
        mixture = fit.mixture
        loss = -self.corrected_likelihood(fit)
        if criterion == "ICL":
            loss += sum(self.data.map(_entropy, mixture))
        return 2 * loss + self.penalty(criterion, ModelSpec(mixture.n_components, mixture.model))


def _entropy(rows: Rows, mixture: Mixture) -> float:
    total = 0.0
    for start in range(0, rows.n_rows, _BLOCK_ROWS):
        values, weights = rows.take(np.arange(start, min(start + _BLOCK_ROWS, rows.n_rows)))
        posteriors = score(mixture, values, posteriors=True).posteriors
        total -= np.einsum("n,nk,nk", weights, posteriors, np.log(np.maximum(posteriors, 1e-300)))
    return total


def _worst_rows(rows: Rows, mixture: Mixture) -> tuple[Floats, Floats, Floats]:
    log_densities = score(mixture, rows.values).log_densities
    if len(rows.weights):
        log_densities[rows.weights == 0] = np.inf
    worst = np.arange(rows.n_rows)
    if len(worst) > WORST_ROWS:
        worst = np.argpartition(log_densities, WORST_ROWS)[:WORST_ROWS]
    return *rows.take(worst), log_densities[worst]
