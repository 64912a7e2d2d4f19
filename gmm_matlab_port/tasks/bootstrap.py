"""What the tasks that simulate or resample share: their rows, threads and progress."""

import contextlib
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ..arguments.memory import require_memory
from ..core.arrays import Floats, Ints, Numbers
from ..core.data.labelled import LabelledRows
from ..core.data.rows import Data, as_rows, work_per_row
from ..core.data.threads import map_in_order
from ..core.fitting.m_step import MStep
from ..core.fitting.squarem import run_squarem
from ..core.model.covariance_models import MODELS
from ..core.model.mixture import Mixture, in_form
from ..core.search.evidence import are_whole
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


class Sample(NamedTuple):
    """The rows behind a fit, with weights that sum to its number of observations."""

    values: Floats
    weights: Floats
    labels: Ints | None
    has_sampling_weights: bool

    def data(self, weights: Floats) -> Data:
        """Return the rows with these weights."""
        if self.labels is None:
            return as_rows(self.values, weights)
        return LabelledRows(self.values, weights, self.labels)

    def refitted(self, start: Mixture, step: MStep, generator: np.random.Generator) -> Mixture:
        """Return the fit after each observation has had an exponential weight."""
        # The weights of a row's copies add up, to a Gamma variable.
        copies = np.ones_like(self.weights) if self.has_sampling_weights else self.weights
        weights = self.weights / copies * generator.standard_gamma(copies)
        return run_squarem(self.data(weights), start, step, TOLERANCE).mixture


def sample_behind(
    gm: gmdistribution, X: Any, Weights: Any, task: str, Labels: Any = None
) -> Sample:
    """Return the rows of which a model is the most likely fit."""
    values = rows_for(gm, X)
    weights = weights_of_values(values, weights_for(X, Weights, len(values)))
    if (Labels is None) != (gm.statistics.NumLabelled is None):
        raise GMMError(
            f"{task} needs the Labels of the fit, if it had any. Only paramci takes them."
        )
    if (fitted := fitted_rows(gm, values, weights)) is not None:
        weights *= fitted
    elif Labels is not None:  # Their likelihood is another, so the record says what was set aside.
        weights[np.isin(np.arange(len(values)) + 1, gm.OutlierRows)] = 0.0
    used = weights > 0
    labels = None if Labels is None else labels_from(Labels, X, values, [gm.NumComponents])[used]
    weights = observations_in(gm, weights[used], gm.NumObservations, task)
    sample = Sample(values[used], weights, labels, gm.statistics.WeightType == "sampling")
    with contextlib.suppress(CollapseError):
        fit = run_squarem(sample.data(weights), gm.mixture, step_of(gm), TOLERANCE)
        if fit.log_likelihood - fit.trace[0] < _ONE_ERROR:
            return sample
    raise GMMError(
        f"{task} needs the most likely fit to X, and EM moves on from this model. Pass the rows "
        "and the Weights that it was fitted to, or finish the fit with fitgmauto(X, Start=gm)."
    )


def observations_in(gm: gmdistribution, weights: Floats, size: float | None, task: str) -> Floats:
    """Return the weights scaled to the sample's size, if that and their type are clear."""
    kind = gm.statistics.WeightType
    is_counted = are_whole(weights) and kind != "shares"
    if not (is_counted or kind == "sampling" or (kind and size)):
        raise GMMError(
            f"{task} needs to know what the Weights are. Give them as counts, or fit these rows "
            "with WeightType, and with NumObservations if they are shares."
        )
    return weights * (size / weights.sum()) if size else weights


def freest_fit(gm: gmdistribution, sample: Sample, step: MStep) -> tuple[Mixture, MStep]:
    """Return the fit and the step of the freest model that competed and that the rows support.

    A criterion often prefers a simpler model than the true one, and that bias is no part of the
    simpler model's errors.
    """
    mixture = gm.mixture
    k, depth, d = mixture.covariances.shape
    rivals = [MODELS[code] for code in gm.statistics.CompetingModels or () if code in MODELS]
    models = sorted(
        [mixture.model, *rivals],
        key=lambda model: (-model.own_parameters(d), -model.parameter_count(k, d)),
    )
    data = sample.data(sample.weights)
    for model in models[: models.index(mixture.model)]:
        with contextlib.suppress(CollapseError):
            freer = step._replace(model=model)
            start = freer.nearest(*mixture[:2], in_form(mixture.matrices, model))
            fit = run_squarem(data, start, freer, TOLERANCE).mixture
            if model.depth(d) >= depth and fit.weights.min() * data.total_weight > model.least_rows(
                d
            ):
                return fit, freer
    return mixture, step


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


def replicates(
    run: Callable[[np.random.Generator], _Result],
    generators: list[np.random.Generator],
    mixture: Mixture,
    n: int,
) -> list[_Result]:
    """Return the result of each run that does not collapse. Each fits such a mixture to n rows."""

    def attempt(generator: np.random.Generator) -> _Result | None:
        with contextlib.suppress(CollapseError):
            return run(generator)
        return None

    results, count, sweep = [], len(generators), n * work_per_row(mixture)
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
