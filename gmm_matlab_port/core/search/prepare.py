"""From the caller's rows to a problem: sampling, merging copies, and refusing what has no fit."""

import math
from typing import Any

import numpy as np

from ...errors import GMMError, named_columns
from ..arrays import Floats, Numbers
from ..covariance_models import FULL
from ..data import Data, Rows, as_rows
from ..dependence import dependent_columns
from ..grids import Levels, grid_steps
from ..m_step import MStep
from ..out_of_core import open_data
from ..seeding import weighted_draw
from .problem import Problem, Ties
from .tuning import SAMPLE_ROWS

_MOST_VALUES_MERGED = 1 << 23
_PILE_WEIGHT = 10
# Leaves room for the square of a spread far below the values themselves.
_LARGEST = 1e130


def prepare(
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
    size = max(SAMPLE_ROWS, 10 * most_components * (values.shape[1] + 1))
    data, rows = _data_and_sample(values, weights, size, generator)
    sample, epsilon = rows.values, data.epsilon
    _check_columns(sample, ridge, epsilon, names)
    steps = np.zeros(data.n_columns) if ridge else grid_steps(sample, epsilon, rows.weights)
    if needs_full_rank and not ridge and len(tied := dependent_columns(sample, steps, epsilon)):
        raise GMMError(
            f"The data's {named_columns(tied, names)} are linearly dependent, at the precision at "
            "which they were written, so there is no density. Leave one of them out, or ask for "
            "diagonal covariances."
        )
    known = ~np.isnan(sample) * rows.weights[:, None]
    centre = np.nansum(known * sample, axis=0) / known.sum(axis=0)
    variances = np.nansum(known * (sample - centre) ** 2, axis=0) / known.sum(axis=0)
    deviations = np.sqrt(variances + ridge)
    ties = {
        j: _ties(Levels.of(sample[:, j], rows.weights), deviations[j], rows.total_weight)
        for j in np.flatnonzero(steps == 0).tolist()
    }
    problem = Problem(
        data=rows,
        sample=rows,
        step=MStep.on_grid(FULL, ridge, steps, epsilon),
        steps=steps,
        ties={j: found for j, found in ties.items() if found},
        centre=centre,
        deviations=deviations,
    )
    return problem, data


def _data_and_sample(
    values: Any, weights: Floats | None, size: int, generator: np.random.Generator
) -> tuple[Data, Rows]:
    data = open_data(values, weights)
    epsilon = data.epsilon
    if data.n_rows == 0 or data.total_weight == 0:
        raise GMMError("No row of the data has both a value and a weight above zero.")
    if len(values) <= size:
        data = rows = _distinct_rows(np.asarray(values), weights)
    else:
        rows = _sample(values, weights, size, generator)
        if rows.n_rows < 0.95 * size and values.size <= _MOST_VALUES_MERGED:
            data = merged = _distinct_rows(np.asarray(values), weights)
            few = merged.n_rows <= size
            rows = merged if few else _sample(merged.values, merged.weights, size, generator)
    if rows is not data and not _spans(rows.values).all():  # A rare value may have been missed.
        extremes = np.vstack(data.map(_extreme_rows))
        frequencies = np.append(rows.weights, np.ones(len(extremes)))
        rows = as_rows(np.vstack((rows.values, extremes)), frequencies)
    data.epsilon = rows.epsilon = epsilon  # Merging has widened the values to float64.
    return data, rows


def _distinct_rows(values: Numbers, weights: Floats | None) -> Rows:
    """Return each row once, in sorted order, with the weight of all its copies.

    In this form whole weights and repeated rows are the same data, whatever their order.
    """
    weights = np.ones(len(values)) if weights is None else weights
    order = np.lexsort(values.T[::-1])
    order = order[weights[order] > 0]
    rows = np.asarray(values[order], np.float64)
    same = ((rows[1:] == rows[:-1]) | (np.isnan(rows[1:]) & np.isnan(rows[:-1]))).all(axis=1)
    firsts = np.flatnonzero(np.append(True, ~same)[: len(rows)])
    return as_rows(rows[firsts], np.add.reduceat(weights[order], firsts))


def _sample(values: Any, weights: Floats | None, size: int, generator: np.random.Generator) -> Rows:
    if weights is None:
        picks, each = np.sort(generator.choice(len(values), size, replace=False)), 1.0
    else:
        picks = np.sort(weighted_draw(weights, generator.random(size)))
        each = min(1.0, weights.sum() / size)
    return _distinct_rows(np.asarray(values[picks]), np.full(size, each))


def _extreme_rows(rows: Rows) -> Floats:
    """Return the rows that hold each column's least and greatest value."""
    values = rows.values[rows.weights > 0] if len(rows.weights) else rows.values
    ends = (reduce.reduce(values, axis=0) for reduce in (np.fmin, np.fmax) if len(values))
    places = np.array([(values == end).argmax(axis=0) for end in ends], np.int64)
    return np.asarray(values[np.unique(places)], np.float64)


def _ties(levels: Levels, deviation: float, n: float) -> Ties | None:
    """Return the ties of a column on no grid: all if they are the rule, and else the piles."""
    values, counts = levels.with_rows(2)
    if len(values) > 1 and counts.sum() - counts.max() > (levels.counts.sum() - counts.max()) / 2:
        # A value stands for an interval, which a Gaussian of this width would fill.
        return Ties(counts / n, np.gradient(values) / math.sqrt(2 * math.pi))
    piled = levels.with_rows(_PILE_WEIGHT * float(np.median(levels.counts))).counts.sum()
    return Ties(np.array([piled / n]), np.array([deviation])) if piled else None


def _spans(values: Floats) -> Floats:
    """Return each column's range, or 0 if it has no values."""
    return np.nan_to_num(np.fmax.reduce(values, axis=0) - np.fmin.reduce(values, axis=0))


def _check_columns(
    values: Floats, ridge: float, epsilon: float, names: tuple[str, ...] | None
) -> None:
    if len(empty := np.flatnonzero(np.isnan(values).all(axis=0))):
        raise GMMError(f"There is no value in {named_columns(empty, names)}. Leave that out.")
    sizes = np.fmax.reduce(np.abs(values), axis=0)
    if len(wild := np.flatnonzero((sizes > _LARGEST) | ((sizes > 0) & (sizes < 1 / _LARGEST)))):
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
