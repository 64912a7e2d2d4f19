"""`validate`: whether data generated from a model is like the real data."""

import contextlib
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ...arguments.columns import names_of, points_from
from ...arguments.options import accepts_pairs, flag, real
from ...core.arrays import Floats, Ints, epsilon_of
from ...core.conditioning import completed
from ...core.data import Rows, as_rows, has_missing
from ...core.grids import grid_steps
from ...core.scores import score
from ...errors import CollapseError, GMMError
from ...toolbox.gmdistribution import gmdistribution, model_from
from ...toolbox.kstest2 import kstest2
from ..arguments import private_generator
from ..refit import refit, was_fitted_to
from .discrepancies import ShapeProbes, moment_gaps, near_copies
from .report import Check, ValidationReport

_LEAST_ROWS, _MOST_ROWS = 10, 5_000
_FIRST_ROUND = 39
# The second round has so many simulations that this many lie beyond the limit.
_BEYOND_LIMIT = 10
# A clear verdict ends after the first round: an everyday value, or one many spreads out.
_EVERYDAY, _FAR_OUT = 0.3, 2.5
_MORE_COMPONENTS = "Allow more components, as fitgmauto does."
_CHECKS = {
    "Means": ("standard errors", "The rows are shifted from the model. Check units, or refit."),
    "Covariances": (
        "standard errors",
        "Within components, the spread or the correlations differ. Use full, unshared covariances "
        "and no large ridge.",
    ),
    "Component shares": ("standard errors", "The groups have other sizes in these rows. Refit."),
    "Columns": (
        "KS distance",
        f"Some column is skewed, bounded or has more modes. {_MORE_COMPONENTS} Or transform it.",
    ),
    "Projections": ("KS distance", f"The columns combine differently. {_MORE_COMPONENTS}"),
    "Component shapes": (
        "standard errors",
        f"A component covers several groups. {_MORE_COMPONENTS}",
    ),
    "Joint distribution": (
        "MMD",
        f"The model misses clusters or correlations. {_MORE_COMPONENTS} Use full covariances.",
    ),
}
_COLLAPSED = "Components have shrunk onto single rows. Use fewer of them, or fitgmauto."


@accepts_pairs()
def validate(
    gm: gmdistribution,
    X: Any,
    *pairs: Any,
    HeldOut: bool | None = None,
    Alpha: float = 0.05,
    Seed: int | None = None,
) -> ValidationReport:
    """Judge whether data generated from a model is like the real rows.

    The limits come from simulating the whole experiment, refit included, so that a correct model
    fails any check at all with probability `Alpha`.

    Parameters
    ----------
    gm : gmdistribution
    X : (n, d) array_like or DataFrame
        At most 5,000 rows are judged. Missing values are filled with draws from the model.
    *pairs
        The options below, as 'Name', value.
    HeldOut : bool, optional
        Whether the fit never saw these rows. By default `gm` is taken to be fitted to `X`, unless
        its own record of the fit shows otherwise.
    Alpha : float from 0.005 to 0.25, default 0.05
    Seed : int, optional
        By default a fixed private one.

    Returns
    -------
    ValidationReport
        Print it, call its ``plot()``, or read ``passed``.

    See Also
    --------
    random, kldiv

    Examples
    --------
    >>> X = np.vstack([randn(200, 2), randn(200, 2) + 6])
    >>> validate(fitgmauto(X), X).passed, validate(fitgmauto(X, 1), X).passed
    (True, False)
    """
    alpha, generator = real("Alpha", Alpha, 0.005, 0.25), private_generator(Seed)
    points = np.asarray(points_from(X, model_from(gm).NumVariables, gm.VariableNames))
    data, notes = as_rows(points, missing="drop"), []
    # Complete rows alone are a biased sample, and stand only for a fit that saw no others.
    if not (is_own := was_fitted_to(gm, data)) and has_missing(points):
        data = as_rows(points)
        is_own = was_fitted_to(gm, data)
    if data.n_rows < _LEAST_ROWS:
        raise GMMError(f"X has {data.n_rows} rows to judge, and {_LEAST_ROWS} are needed.")
    if data.n_rows < len(points):
        notes.append(f"{len(points) - data.n_rows:,} rows with missing values were not judged.")
    picks = np.arange(data.n_rows)
    if data.n_rows > _MOST_ROWS:
        picks = generator.choice(picks, _MOST_ROWS, replace=False)
        notes.append(f"A random {_MOST_ROWS:,} of the {data.n_rows:,} rows were judged.")
    rows, _ = data.take(picks)
    if gaps := int(np.isnan(rows).sum()):
        notes.append(f"{gaps:,} missing values were filled with draws from the model.")

    held_out = not is_own if HeldOut is None else flag("HeldOut", HeldOut)
    training: int | None
    if held_out:
        # Capping the simulated training set can only widen the limits.
        training = math.ceil(min(gm.NumObservations or 0, 10 * len(rows), 4 * _MOST_ROWS))
        notes.append("The rows were judged as held out: the fit is taken not to have seen them.")
    else:
        # A part of the training rows is nearly independent of the fit.
        training = 0 if gaps or len(rows) < data.n_rows else None

    experiment = _Experiment(gm, rows, epsilon_of(points.dtype), training, generator)
    rows = experiment.rows
    if (experiment.steps > 0.05 * rows.std(axis=0)).any():
        notes.append("These rows are rounded and generated ones are not; that was allowed for.")
    values = experiment.observed()
    limits = _limits(values, experiment.simulated, alpha)
    checks = [
        Check(name, float(value), float(limit), *_CHECKS[name])
        for name, value, limit in zip(_CHECKS, values, limits, strict=True)
    ]
    generated, components = gm.mixture.sample(len(rows), generator)
    checks += _diversity(rows, generated, experiment.draw(len(rows)), gm)
    familiar = _familiar_figures(gm, rows, generated, components)
    names = gm.VariableNames or names_of(X)
    return ValidationReport(tuple(checks), familiar, tuple(notes), rows, generated, names)


class _Experiment:
    """The real comparison, and what it would show if the model were right.

    `training` is None if the fit saw the judged rows, 0 if the model counts as exact, and
    otherwise the number of other rows that it saw.
    """

    def __init__(
        self,
        gm: gmdistribution,
        rows: Floats,
        epsilon: float,
        training: int | None,
        generator: np.random.Generator,
    ) -> None:
        self._gm, self._training, self._generator = gm, training, generator
        self._probes = ShapeProbes(gm.mixture, generator)
        self.steps = grid_steps(rows, epsilon)
        self._origins = np.fmin.reduce(rows, axis=0)
        self.rows = rows
        if (missing := np.isnan(rows)).any():
            self.rows = np.where(
                missing, self._rounded(completed(gm.mixture, rows, generator)), rows
            )

    def _rounded(self, rows: Floats) -> Floats:
        for j in np.flatnonzero(self.steps):
            origin, step = self._origins[j], self.steps[j]
            rows[:, j] = origin + step * np.rint((rows[:, j] - origin) / step)
        return rows

    def draw(self, n: int) -> Floats:
        """Return rows from the model, rounded as the real ones are."""
        return self._rounded(self._gm.mixture.sample(n, self._generator)[0])

    def observed(self) -> Floats:
        """Return the gaps of the real rows."""
        mixture = self._gm.mixture
        return np.array(moment_gaps(mixture, self.rows) + self._probes.gaps(mixture, self.rows))

    def simulated(self) -> Floats:
        """Return the gaps in one simulation."""
        rows, fitted = self.draw(len(self.rows)), self._gm.mixture
        if self._training != 0:
            seen = rows if self._training is None else self.draw(self._training)
            with contextlib.suppress(CollapseError):
                fitted = refit(fitted, Rows(seen), self.steps, self._gm.RegularizationValue)
        # A fit matches the moments of its own rows to whatever tolerance it was run to, which
        # says nothing. So moments are held to the error of a fresh sample.
        moments = moment_gaps(self._gm.mixture if self._training is None else fitted, rows)
        return np.array(moments + self._probes.gaps(fitted, rows))


def _limits(values: Floats, simulate: Callable[[], Floats], alpha: float) -> Floats:
    """Return limits that a correct model exceeds, in any check, with probability `alpha`.

    Each check is put on one scale by its median and spread. The real values take part in that on
    equal terms with the simulated ones, which makes the test on the largest of them exact.
    """
    table = [values]
    for simulations in (_FIRST_ROUND, round(_BEYOND_LIMIT / alpha) - 1):
        table += [simulate() for _ in range(simulations + 1 - len(table))]
        middles, uppers = np.quantile(table, (0.5, 0.9), axis=0)
        spreads = np.maximum(uppers - middles, 1e-6)
        observed, *others = ((table - middles) / spreads).max(axis=1)
        worst = np.sort(others)[::-1]
        critical = worst[max(0, math.floor(alpha * len(table) + 1e-9) - 1)]
        if observed > _FAR_OUT * worst[0] or np.mean(worst >= observed) >= _EVERYDAY + alpha:
            break
    return middles + critical * spreads


def _diversity(rows: Floats, generated: Floats, fresh: Floats, gm: gmdistribution) -> list[Check]:
    """Check for duplicates, and for more near-copies of real rows than of fresh ones."""
    n, units = len(rows), np.sqrt(gm.mixture.moments()[1].diagonal())
    duplicates = n - len(np.unique(generated, axis=0))
    copies, by_chance = (near_copies(originals, generated, units) for originals in (rows, fresh))
    # Five standard errors of the difference, so that this adds nothing to the false alarms.
    allowed = by_chance + 5 * math.sqrt(2 * by_chance + 2)
    return [
        Check("Duplicates", duplicates / n, 1 / n, "share of rows", _COLLAPSED),
        Check("Near-copies", copies / n, allowed / n, "share of rows", _COLLAPSED),
    ]


def _familiar_figures(
    gm: gmdistribution, rows: Floats, generated: Floats, components: Ints
) -> dict[str, float]:
    def relative(measure: Callable[[Floats], Floats]) -> float:
        size = np.linalg.norm(measure(rows))
        return (
            float(np.linalg.norm(measure(generated) - measure(rows)) / size) if size else math.inf
        )

    labels = (score(gm.mixture, rows).labels, components)
    real_counts, counts = (np.bincount(each, minlength=gm.NumComponents) for each in labels)
    p_values = [kstest2(a, b, nargout=2)[1] for a, b in zip(rows.T, generated.T, strict=True)]
    return {
        "Relative error of the mean": relative(lambda x: x.mean(axis=0)),
        "Relative error of the covariance": relative(lambda x: np.cov(x.T)),
        "Largest difference of shares": float(np.abs(real_counts - counts).max() / len(rows)),
        "Least two-sample KS p-value over the columns": min(p_values),
    }
