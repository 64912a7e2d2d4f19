"""What the tasks that simulate or resample share: their rows, threads and progress."""

import contextlib
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from ..core.arrays import Floats, Numbers
from ..core.data.labelled import LabelledRows
from ..core.data.memory import require_memory
from ..core.data.rows import as_rows, work_per_row
from ..core.data.threads import map_in_order
from ..core.fitting.em import Fit
from ..core.fitting.m_step import MStep
from ..core.fitting.squarem import run_squarem
from ..core.model.covariance_models import MODELS
from ..core.model.mixture import Mixture, in_form
from ..core.search.sample_size import are_whole
from ..errors import CollapseError, GMMError, warn
from ..toolbox.gmdistribution import gmdistribution
from .arguments import rows_for, weights_for
from .known_options import labels_from
from .progress import progress_line
from .refit import fitted_rows, step_of
from .sample_size import weights_of_values

_Result = TypeVar("_Result")

TOLERANCE = 1e-3
"""In log-likelihood, of which a move by one standard error costs `_ONE_ERROR`."""
_ONE_ERROR = 0.5


class Bootstrap:
    """The rows of which a model is the most likely fit, and the fit that stands for the truth.

    Attributes
    ----------
    values, weights, labels : ndarray
        The weights sum to the model's number of observations.
    mixture, step
        The fit and the M step of the freest covariance model that competed and that the rows
        support. A criterion often prefers a simpler model than the true one, and that bias is no
        part of the simpler model's errors.
    """

    def __init__(self, gm: gmdistribution, X: Any, Weights: Any, Labels: Any = None) -> None:
        values = rows_for(gm, X)
        weights = weights_of_values(values, weights_for(X, Weights, len(values)))
        if (Labels is None) != (gm.statistics.NumLabelled is None):
            raise GMMError(
                "Pass the fit's Labels if it had any, and else none. Only paramci takes them."
            )
        if (fitted := fitted_rows(gm, values, weights)) is not None:
            weights *= fitted
        elif Labels is not None:  # The likelihood is then another, and cannot tell the rows.
            weights.put(gm.OutlierRows - 1, 0.0, mode="clip")
        used = weights > 0
        self.values = values[used]
        self.weights = observations_in(gm, weights[used], gm.NumObservations)
        self.labels = (
            None if Labels is None else labels_from(Labels, X, values, [gm.NumComponents])[used]
        )
        self.has_sampling_weights = gm.statistics.WeightType == "sampling"
        self.mixture = gm.mixture
        self.step = step_of(gm)
        self._require_maximum()
        self._free_covariances(gm.statistics.CompetingModels or ())

    def _fit(self, weights: Floats, start: Mixture, step: MStep) -> Fit:
        rows = self.values, weights
        data = as_rows(*rows) if self.labels is None else LabelledRows(*rows, self.labels)
        return run_squarem(data, start, step, TOLERANCE)

    def _require_maximum(self) -> None:
        with contextlib.suppress(CollapseError):
            fit = self._fit(self.weights, self.mixture, self.step)
            if fit.log_likelihood - fit.trace[0] < _ONE_ERROR:
                return
        raise GMMError(
            "This needs the most likely fit to X, and EM moves on from this model. Pass the rows "
            "and the Weights that it was fitted to, or finish the fit with fitgmauto(X, Start=gm)."
        )

    def _free_covariances(self, codes: Sequence[str]) -> None:
        chosen = self.mixture
        k, depth, d = chosen.covariances.shape
        fewest = chosen.weights.min() * self.weights.sum()
        rivals = [
            model
            for model in MODELS.values()
            if model.code in codes and model.depth(d) >= depth and model.least_rows(d) < fewest
        ]
        freest = max(
            [chosen.model, *rivals], key=lambda m: (m.own_parameters(d), m.parameter_count(k, d))
        )
        step = self.step._replace(model=freest)
        with contextlib.suppress(CollapseError):
            start = Mixture.of(*chosen[:2], in_form(chosen.matrices, freest), freest)
            self.mixture = self._fit(self.weights, start, step).mixture
            self.step = step

    def refit(self, generator: np.random.Generator) -> Mixture:
        """Return the fit after each observation has had an exponential weight."""
        if self.has_sampling_weights:
            weights = self.weights * generator.standard_exponential(len(self.weights))
        else:  # The weights of a row's copies add up, to a Gamma variable.
            weights = generator.standard_gamma(self.weights)
        return self._fit(weights, self.mixture, self.step).mixture

    def replicates(
        self, run: Callable[[np.random.Generator], _Result], generators: list[np.random.Generator]
    ) -> list[_Result]:
        """Return the result of each run that does not collapse."""

        def attempt(generator: np.random.Generator) -> _Result | None:
            with contextlib.suppress(CollapseError):
                return run(generator)
            return None

        results = []
        count = len(generators)
        sweep = len(self.values) * work_per_row(self.mixture)
        with progress_line() as report:
            for done, result in enumerate(map_in_order(attempt, generators, sweep), 1):
                report(f"Replicate {done:,} of {count:,}")
                if result is not None:
                    results.append(result)
        lost = f"A component collapsed in {count - len(results):,} of {count:,} replicates."
        if 2 * len(results) <= count:
            raise GMMError(f"{lost} Use fewer components or a simpler covariance model.")
        if len(results) < count:
            warn(f"{lost} They were left out, so the result may look more certain than it is.")
        return results


def observations_in(gm: gmdistribution, weights: Floats, size: float | None) -> Floats:
    """Return the weights scaled to the sample's size, if that and their type are clear."""
    kind = gm.statistics.WeightType
    weights = weights * (size / weights.sum()) if size else weights
    if kind == "sampling" or (kind and size) or (kind != "shares" and are_whole(weights)):
        return weights
    raise GMMError(
        "The model does not say how many observations these rows stand for. Pass the rows of its "
        "fit, and Weights as counts. Or fit with `WeightType`, and for shares with "
        "`NumObservations`."
    )


def repeated(points: Numbers, counts: Floats, generator: np.random.Generator) -> Numbers:
    """Return each row as many times as it was counted. A fraction is the chance of one more."""
    if not are_whole(counts):
        counts = np.floor(counts + generator.random(len(counts)))
    require_memory(int(counts.sum()) * points[:1].size, "Repeating the rows by their Weights")
    return np.repeat(points, counts.astype(np.int64), axis=0)


def rounded(rows: Floats, origins: Floats, steps: Floats) -> Floats:
    """Round simulated rows, in place, to the grids of the real ones."""
    for j in np.flatnonzero(steps):
        rows[:, j] = origins[j] + steps[j] * np.rint((rows[:, j] - origins[j]) / steps[j])
    return rows
