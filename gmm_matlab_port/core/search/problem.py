"""The data as the search sees it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..arrays import Floats, Numbers
from ..data import Data, Rows, hold
from ..errors import GMMError, named_columns
from ..maximize import Regularization
from ..mixture import Mixture
from ..precision import dependent_columns, grid_steps
from ..scores import score
from ..seeding import weighted_draw
from ..tall import open_data

SAMPLE_ROWS = 20_000
_MOST_VALUES_MERGED = 1 << 23
_WORST_ROWS = 2_000
_ATOM_WEIGHT = 10


@dataclass(frozen=True)
class Problem:
    """What EM climbs on, and what is known of it.

    Attributes
    ----------
    data : Data
        The rows whose likelihood is maximised.
    rows : Rows
        Weighted rows in memory that stand for `data` where starts and moves are proposed.
    steps : (d,)
        Each column's grid step, or 0.
    atoms : (d,)
        In a column on no grid, the share of rows that pile up on one value, or 0.
    centre, deviations : (d,)
        What standardises the columns.
    is_strict : bool
        Whether components must rest on enough rows. Only a ridge can do without.
    """

    data: Data
    rows: Rows
    regularization: Regularization
    steps: Floats
    atoms: Floats
    centre: Floats
    deviations: Floats
    is_strict: bool = True

    def on(self, rows: Rows) -> "Problem":
        """Return the same problem on other rows."""
        return replace(self, data=rows, rows=rows)

    def on_all(self, data: Data, mixture: Mixture) -> "Problem":
        """Return the problem on all the data, of which this one's rows are a sample.

        The rows that the mixture explains worst join the sample in person, so that a rare cluster
        that it missed can still be proposed.
        """
        parts = zip(*data.map(_worst_rows, mixture), strict=True)
        values, weights, log_densities = map(np.concatenate, parts)
        worst = np.argsort(log_densities, kind="stable")[:_WORST_ROWS]
        usual = score(mixture, self.rows.values).log_densities > log_densities[worst[-1]]
        shares = self.rows.weights[usual] / self.rows.weights[usual].sum()
        rest = max(data.total_weight - weights[worst].sum(), 0.0) * shares
        rows = hold(
            np.vstack((values[worst], self.rows.values[usual])), np.append(weights[worst], rest)
        )
        return replace(self, data=data, rows=rows)

    def standardised(self) -> Floats:
        """Return the rows in standard deviations from the centre, with gaps at the centre."""
        return np.nan_to_num((self.rows.values - self.centre) / self.deviations)

    def overcount(self, mixture: Mixture) -> float:
        """Return, per row, how much of the log density is owed to ties and not to a good fit.

        A Gaussian summed over a grid gives up to 1 + 2 exp(-2 pi^2 variance / step^2), which is 1
        unless it is narrower than a step. Uncorrected, a spike on every value would always win.

        Rows piled on one value off any grid gain without bound as a covariance shrinks. One of
        their own is caught as collapsed, but a shared one would just shatter the other rows into
        many components, so that gain is taken back.
        """
        total, gridded = 0.0, self.steps > 0
        if gridded.any():
            precisions = (mixture.whiteners**2).sum(axis=1)[:, gridded] * self.steps[gridded] ** 2
            total += mixture.weights @ np.log1p(2 * np.exp(-2 * np.pi**2 / precisions)).sum(axis=1)
        if mixture.structure.shared and self.atoms.any():
            narrowing = (mixture.whiteners[0] ** 2).sum(axis=0) * self.deviations**2
            total += self.atoms @ np.log(np.maximum(narrowing, 1.0)) / 2
        return float(total)


def _atom(column: Floats, weights: Floats) -> float:
    """Return the share of the heaviest value, if it is far heavier than the usual one."""
    known = ~np.isnan(column)
    masses = np.bincount(np.unique(column[known], return_inverse=True)[1], weights[known])
    is_atom = masses.max() >= _ATOM_WEIGHT * np.median(masses)
    return float(masses.max() / weights.sum()) if is_atom else 0.0


def _worst_rows(rows: Rows, mixture: Mixture) -> tuple[Floats, Floats, Floats]:
    log_densities = score(mixture, rows.values).log_densities
    if len(rows.weights):
        log_densities[rows.weights == 0] = np.inf
    worst = np.arange(rows.n_rows)
    if len(worst) > _WORST_ROWS:
        worst = np.argpartition(log_densities, _WORST_ROWS)[:_WORST_ROWS]
    return *rows.take(worst), log_densities[worst]


def _extreme_rows(rows: Rows) -> Floats:
    """Return the rows that hold each column's least and greatest value."""
    values = rows.values[rows.weights > 0] if len(rows.weights) else rows.values
    ends = (reduce.reduce(values, axis=0) for reduce in (np.fmin, np.fmax) if len(values))
    places = np.array([(values == end).argmax(axis=0) for end in ends], np.int64)
    return np.asarray(values[np.unique(places)], np.float64)


def distinct_rows(values: Numbers, weights: Floats | None) -> Rows:
    """Return each row once, in sorted order, with the weight of all its copies.

    In this form whole weights and repeated rows are the same data, whatever their order.
    """
    weights = np.ones(len(values)) if weights is None else weights
    order = np.lexsort(values.T[::-1])
    order = order[weights[order] > 0]
    rows = np.asarray(values[order], np.float64)
    same = ((rows[1:] == rows[:-1]) | (np.isnan(rows[1:]) & np.isnan(rows[:-1]))).all(axis=1)
    firsts = np.flatnonzero(np.append(True, ~same)[: len(rows)])
    return hold(rows[firsts], np.add.reduceat(weights[order], firsts))


def _sample(values: Any, weights: Floats | None, size: int, generator: np.random.Generator) -> Rows:
    if weights is None:
        picks, each = np.sort(generator.choice(len(values), size, replace=False)), 1.0
    else:
        picks = np.sort(weighted_draw(weights, generator.random(size)))
        each = min(1.0, weights.sum() / size)
    return distinct_rows(np.asarray(values[picks]), np.full(size, each))


def pose(
    values: Any,
    weights: Floats | None,
    ridge: float,
    generator: np.random.Generator,
    *,
    most_components: int = 1,
    needs_full_rank: bool = True,
    names: tuple[str, ...] | None = None,
) -> tuple[Problem, Data]:
    """Return the problem to search and all the data, which is the same unless it is large."""
    data = open_data(values, weights)
    epsilon, size = data.epsilon, max(SAMPLE_ROWS, 10 * most_components * (data.n_columns + 1))
    if data.n_rows == 0 or data.total_weight == 0:
        raise GMMError("No row of the data has both a value and a weight above zero.")
    if len(values) <= size:
        data = rows = distinct_rows(np.asarray(values), weights)
    else:
        rows = _sample(values, weights, size, generator)
        if rows.n_rows < 0.95 * size and values.size <= _MOST_VALUES_MERGED:
            data = merged = distinct_rows(np.asarray(values), weights)
            few = merged.n_rows <= size
            rows = merged if few else _sample(merged.values, merged.weights, size, generator)
    if rows is not data and not _spans(rows.values).all():  # A rare value may have been missed.
        extremes = np.vstack(data.map(_extreme_rows))
        rows = hold(
            np.vstack((rows.values, extremes)), np.append(rows.weights, [1] * len(extremes))
        )
    data.epsilon = rows.epsilon = epsilon

    _check_columns(rows.values, ridge, epsilon, names)
    steps = grid_steps(rows.values, epsilon) if ridge == 0 else np.zeros(data.n_columns)
    if (
        ridge == 0
        and needs_full_rank
        and len(tied := dependent_columns(rows.values, steps, epsilon))
    ):
        raise GMMError(
            f"The data's {named_columns(tied, names)} are linearly dependent, at the precision at "
            "which they were written, so there is no density. Leave one of them out, or ask for "
            "diagonal covariances."
        )
    known = ~np.isnan(rows.values) * rows.weights[:, None]
    centre = np.nansum(known * rows.values, axis=0) / known.sum(axis=0)
    variances = np.nansum(known * (rows.values - centre) ** 2, axis=0) / known.sum(axis=0)
    regularization = Regularization(ridge, steps**2 / 12 if steps.any() else None)
    atoms = (steps == 0) * [_atom(column, rows.weights) for column in rows.values.T]
    return Problem(
        rows, rows, regularization, steps, atoms, centre, np.sqrt(variances + ridge)
    ), data


def _spans(values: Floats) -> Floats:
    """Return each column's range, or 0 if it has no values."""
    return np.nan_to_num(np.fmax.reduce(values, axis=0) - np.fmin.reduce(values, axis=0))


def _check_columns(
    values: Floats, ridge: float, epsilon: float, names: tuple[str, ...] | None
) -> None:
    if len(empty := np.flatnonzero(np.isnan(values).all(axis=0))):
        raise GMMError(f"There is no value in {named_columns(empty, names)}. Leave that out.")
    sizes = np.fmax.reduce(np.abs(values), axis=0)
    if len(wild := np.flatnonzero((sizes > 1e150) | ((sizes > 0) & (sizes < 1e-150)))):
        raise GMMError(
            f"The squares of {named_columns(wild, names)} are beyond the range of floating point. "
            "Rescale the data, and write NaN for a missing value."
        )
    constant = np.flatnonzero(_spans(values) <= 4 * epsilon * sizes)
    if ridge == 0 and len(values) == 1:
        raise GMMError("The data has only one sample, or copies of one. A fit needs distinct rows.")
    if ridge == 0 and len(constant):
        raise GMMError(
            f"The data is constant in {named_columns(constant, names)}, so there is no density. "
            "Leave out what is constant."
        )
