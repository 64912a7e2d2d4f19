"""From the caller's rows to a problem: sampling, merging copies, and refusing what has no fit."""

from typing import Any

import numpy as np

from ...errors import GMMError, named_columns
from ..arrays import Floats, Ints, Numbers
from ..data.labelled import LabelledRows
from ..data.memory import require_memory
from ..data.out_of_core import open_data
from ..data.resolution import Resolution
from ..data.rows import Data, Rows, as_rows
from ..fitting.dependence import flattest_direction, relations_among
from ..fitting.em import expect_kernels
from ..fitting.floor import Floor
from ..fitting.m_step import MStep
from ..model.covariance_models import FULL
from ..starts.seeding import weighted_draw
from .problem import Problem
from .request import Degeneracy, Request
from .sample_size import SamplingDesign, copies_per_row
from .tuning import PATIENCE, SAMPLE_ROWS

_KERNELS = (
    "find_bins nearest reassign own_distances score_rows project_above_floor excess_log_density "
    "accelerate"
)
# How many arrays of the size of the covariances each holds.
_ARRAYS_OF_A_RUN = 17
_ARRAYS_OF_A_FIT = 3
_MOST_VALUES_MERGED = 1 << 23
# The variance that a direction without any is given, relative to the column's size.
_FLAT = 1e-6
# Leaves room for the square of a spread far below the values themselves.
_LARGEST = 1e130


def prepare(
    values: Any, weights: Floats | None, request: Request, generator: np.random.Generator
) -> tuple[Problem, Data]:
    """Return the problem to search and all the data, which is the same unless it is large."""
    size = max(SAMPLE_ROWS, 10 * max(request.sizes or [1]) * (values.shape[1] + 1))
    data, sample = _data_and_sample(values, weights, size, generator)
    constant = _constant_columns(sample, request)
    _require_memory(data, request)
    expect_kernels(sample, request.models, _KERNELS)
    resolution = Resolution.of(sample)
    weight_of_known = ~np.isnan(sample.values) * sample.weights[:, None]
    totals = weight_of_known.sum(axis=0)
    centre = np.nansum(weight_of_known * sample.values, axis=0) / totals
    variances = np.nansum(weight_of_known * (sample.values - centre) ** 2, axis=0) / totals
    step = MStep.on_grid(FULL, request.ridge, resolution.steps, data.epsilon)

    dependent = constant[:0]
    if not request.ridge and any(model.depth(data.n_columns) > 1 for model in request.models):
        sample, dependent = _dependent_columns(data, sample, constant, request)
    if len(constant) or len(dependent):  # The caller wants a fit all the same.
        variances[constant] = _FLAT * np.maximum(centre[constant] ** 2, 1.0)
        least = np.zeros(data.n_columns)
        least[dependent] = _FLAT * variances[dependent]
        least[constant] = variances[constant]
        step = step._replace(floor=Floor.of_rounding(resolution.steps).raised_to(least))

    copies = 1.0
    are_counts = not (request.weights_are_final or request.has_sampling_weights)
    may_be_copies = are_counts and data.n_rows < data.total_weight and not request.known.size
    if isinstance(data, Rows) and may_be_copies:
        copies = copies_per_row(data, resolution.steps)
    if isinstance(data, Rows) and copies > 1:
        is_whole = sample is data
        data = _divided(data, copies)
        excess = max(1.0, sample.total_weight / data.total_weight)
        sample = data if is_whole else _divided(sample, excess)
    if request.known.labels is not None:
        data = LabelledRows(np.asarray(values), weights, request.known.labels)
    problem = Problem(
        # A sample would not have the labels, and a start of the caller's is for all the rows.
        data=data if request.known.size else sample,
        sample=sample,
        step=step,
        resolution=resolution,
        centre=centre,
        deviations=np.sqrt(variances + request.ridge),
        copies=copies,
        degeneracy=request.degeneracy,
        known=request.known,
        design=_design(values, weights) if request.has_sampling_weights else None,
    )
    return problem, data


def _require_memory(data: Data, request: Request) -> None:
    """Refuse a search whose covariance matrices would not fit in memory."""
    d = data.n_columns
    # A model that lacks the rows is fitted only if all do.
    possible = [model for model in request.models if model.least_total(1, d) <= data.total_weight]
    depths = [model.depth(d) for model in possible or request.models]
    k = max(request.sizes or [1 + PATIENCE])
    require_memory(
        k * d * (_ARRAYS_OF_A_RUN * max(depths) + _ARRAYS_OF_A_FIT * sum(depths)),
        f"A search on {d:,} columns",
        "Reduce the columns with pca, or ask for diagonal covariances.",
    )


def _design(values: Any, weights: Floats | None) -> SamplingDesign | None:
    """Return the rows unmerged, since equal rows are separate observations."""
    if weights is None or np.ptp(weights[weights > 0]) == 0:
        return None
    return SamplingDesign(open_data(values, weights), open_data(values, weights**2), weights.max())


def _divided(rows: Rows, divisor: float) -> Rows:
    divided = as_rows(rows.values, rows.weights / divisor)
    divided.epsilon = rows.epsilon
    return divided


def _dependent_columns(
    data: Data, sample: Rows, constant: Ints, request: Request
) -> tuple[Rows, Ints]:
    """Return the columns that depend on each other in all the rows, and the sample.

    Where only the sample shows a dependence, the rows that break it join the sample.
    """
    varying = np.setdiff1d(np.arange(data.n_columns), constant)

    def dependent() -> Ints:
        return varying[next(relations_among(sample.values[:, varying], data.epsilon), constant[:0])]

    if len(found := dependent()) and sample is not data:
        direction = np.zeros(data.n_columns)
        direction[found] = flattest_direction(sample.values[:, found])
        sample = _with_rows(sample, np.vstack(data.map(_extreme_rows, direction)))
        found = dependent()
    if len(found) and request.degeneracy is Degeneracy.REFUSE:
        raise GMMError(
            f"The data's {named_columns(found, request.names)} are linearly dependent, at the "
            "precision at which they were written, so there is no density. Leave one of them out, "
            "or ask for diagonal covariances."
        )
    return sample, varying if len(found) else found


def _with_rows(sample: Rows, rows: Floats) -> Rows:
    larger = as_rows(np.vstack((sample.values, rows)), np.append(sample.weights, [1.0] * len(rows)))
    larger.epsilon = sample.epsilon
    return larger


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
        rows = _with_rows(rows, np.vstack(data.map(_extreme_rows)))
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
    each = 1.0
    if weights is None:
        picks = generator.choice(len(values), size, replace=False)
    elif weights.sum() > size and ((weights == 0) | (weights == 1)).all():
        picks = generator.choice(np.flatnonzero(weights), size, replace=False)
    else:
        picks = weighted_draw(weights, generator.random(size))
        each = min(1.0, weights.sum() / size)
    return _distinct_rows(np.asarray(values[np.sort(picks)]), np.full(size, each))


def _extreme_rows(rows: Rows, direction: Floats | None = None) -> Floats:
    """Return the rows with the least and greatest value in each column, or along a direction."""
    values = rows.values[rows.weights > 0] if len(rows.weights) else rows.values
    used = np.flatnonzero(direction) if direction is not None else None
    keys = values if direction is None else values[:, used] @ direction[used, None]
    ends = (reduce.reduce(keys, axis=0) for reduce in (np.fmin, np.fmax) if len(keys))
    places = np.array([(keys == end).argmax(axis=0) for end in ends], np.int64)
    return np.asarray(values[np.unique(places)], np.float64)


def _spans(values: Floats) -> Floats:
    """Return each column's range, or 0 if it has no values."""
    return np.nan_to_num(np.fmax.reduce(values, axis=0) - np.fmin.reduce(values, axis=0))


def _constant_columns(sample: Rows, request: Request) -> Ints:
    """Refuse columns that have no density, or return the constant ones if a fit is required."""
    values = sample.values
    names = request.names
    if len(empty := np.flatnonzero(np.isnan(values).all(axis=0))):
        raise GMMError(f"There is no value in {named_columns(empty, names)}. Leave that out.")
    sizes = np.fmax.reduce(np.abs(values), axis=0)
    if len(wild := np.flatnonzero((sizes > _LARGEST) | ((sizes > 0) & (sizes < 1 / _LARGEST)))):
        raise GMMError(
            f"The squares of {named_columns(wild, names)} are beyond the range of floating point. "
            "Rescale the data, and write NaN for a missing value."
        )
    constant = np.flatnonzero(_spans(values) <= 4 * sample.epsilon * sizes)
    if request.ridge:
        return constant[:0]
    if request.degeneracy is not Degeneracy.REFUSE:
        return constant
    if len(values) == 1:
        raise GMMError("The data has only one sample, or copies of one. A fit needs distinct rows.")
    if len(constant):
        raise GMMError(
            f"The data is constant in {named_columns(constant, names)}, so there is no density. "
            "Leave out what is constant."
        )
    return constant
