"""Rows in memory, and how they are swept."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property, reduce
from typing import Any, Literal, TypeVar

import numpy as np

from ...errors import GMMError, named_columns
from .. import kernels
from ..arrays import NOTHING, Flags, Floats, Ints, Numbers, epsilon_of, frozen_copy
from ..model.mixture import Mixture
from .sums import Sums
from .threads import ONE_CHUNK, chunks, map_in_order

MissingPolicy = Literal["drop", "integrate"]
_Result = TypeVar("_Result")
_ROWS_PER_M_STEP = 20


class Data(ABC):
    """A source of sums.

    Attributes
    ----------
    n_rows, n_columns : int
    total_weight : float
        The n of the information criteria.
    epsilon : float
        The relative precision of the type in which the values came.
    """

    n_rows: int
    n_columns: int
    total_weight: float
    epsilon: float

    @abstractmethod
    def sweep(self, mixture: Mixture, centres: Floats | None = None, cutoff: float = 0.0) -> Sums:
        """Return the sums about `centres`, or the means. Posteriors below `cutoff` count as 0."""

    @abstractmethod
    def take(self, indices: Ints) -> tuple[Floats, Floats]:
        """Return these rows and their weights."""

    @abstractmethod
    def map(self, function: Callable[..., _Result], *args: Any) -> list[_Result]:
        """Return ``function(rows, *args)`` for each part that fits in memory, in order."""

    def as_one_piece(self, mixture: Mixture) -> tuple[str, Floats, Floats] | None:
        """Return the kernel, the values and the weights, if one short call sweeps everything."""
        return None


class Rows(Data):
    """Complete rows of any real type, with optional weights. They are never copied whole."""

    _kernel = "sweep_rows"
    mean_missing = 0.0
    """The values that a row misses, on average."""

    def __init__(self, values: Numbers, weights: Floats | None = None) -> None:
        self.values = values
        self.weights = NOTHING if weights is None else np.ascontiguousarray(weights, np.float64)
        self.n_rows, self.n_columns = values.shape
        self.total_weight = float(self.n_rows if weights is None else self.weights.sum())
        self.epsilon = epsilon_of(values.dtype)

    def sweep(self, mixture: Mixture, centres: Floats | None = None, cutoff: float = 0.0) -> Sums:
        """Return the sums about `centres`, or the means. Posteriors below `cutoff` count as 0."""
        about = mixture.means if centres is None else centres
        kernel = getattr(kernels, self._kernel)

        def sweep_chunk(part: slice) -> Sums:
            sums = Sums.zero(about, mixture)
            rows = as_doubles(self.values[part]), self.weights[part]
            sums.log_likelihood = kernel(*rows, *mixture.density, cutoff, *sums.arrays)
            return sums

        parts = chunks(self.n_rows, self.n_columns, work_per_row(mixture, self.mean_missing))
        if len(parts) == 1:
            return sweep_chunk(parts[0])
        return reduce(operator.add, map_in_order(sweep_chunk, parts))

    def as_one_piece(self, mixture: Mixture) -> tuple[str, Floats, Floats] | None:
        """Return the kernel, the values and the weights, if one short call sweeps everything."""
        # An M step costs as much as so many rows. Ctrl-C has to wait for a whole run of pieces.
        n = self.n_rows + _ROWS_PER_M_STEP * mixture.covariances.shape[1]
        if n * work_per_row(mixture, self.mean_missing) > ONE_CHUNK:
            return None
        return self._kernel, *self._piece

    @cached_property
    def _piece(self) -> tuple[Floats, Floats]:
        return frozen_copy(self.values), frozen_copy(self.weights)

    def take(self, indices: Ints) -> tuple[Floats, Floats]:
        """Return these rows and their weights."""
        weights = self.weights[indices] if len(self.weights) else np.ones(len(indices))
        return as_doubles(self.values[indices]), weights

    def map(self, function: Callable[..., _Result], *args: Any) -> list[_Result]:
        """Return ``[function(self, *args)]``: these rows are one part."""
        return [function(self, *args)]


class IncompleteRows(Rows):
    """Rows whose NaN entries are integrated out. They are held sorted by what is missing."""

    _kernel = "sweep_patterns"

    def __init__(self, values: Numbers, weights: Floats | None = None) -> None:
        missing = np.isnan(values)
        order = order_by_pattern(missing)
        ordered = np.ascontiguousarray(values[order], np.float64)
        super().__init__(ordered, None if weights is None else weights[order])
        self.epsilon = epsilon_of(values.dtype)
        self.mean_missing = np.count_nonzero(missing) / max(self.n_rows, 1)


def as_rows(
    values: Numbers, weights: Floats | None = None, missing: MissingPolicy = "integrate"
) -> Rows:
    """Wrap an (n, d) array, without the rows that the policy for NaN cannot use."""
    if not has_missing(values):
        return Rows(values, weights)
    unknown = np.isnan(values)
    keep = ~unknown.any(axis=1) if missing == "drop" else ~unknown.all(axis=1)
    kind = IncompleteRows if unknown[keep].any() else Rows
    return kind(values[keep], None if weights is None else weights[keep])


def has_missing(values: Numbers) -> bool:
    """Return whether there is a NaN, and refuse Inf."""
    if values.dtype.kind != "f":
        return False
    with np.errstate(over="ignore", invalid="ignore"):
        if np.isfinite(values.sum()):
            return False
    infinite = np.isinf(values)
    if infinite.any():
        column = np.argwhere(infinite)[0, -1]
        raise GMMError(
            f"The data contains Inf, in {named_columns([column])}. Remove those rows, or write "
            "NaN where a value is not known."
        )
    return bool(np.isnan(values).any())


def is_complete(values: Numbers) -> Flags:
    """Return which of the (n, d) rows have no NaN."""
    return np.asarray(~np.isnan(values).any(axis=1))


def order_by_pattern(missing: Flags) -> Ints:
    """Return an order of the rows by their number of missing values, and then by pattern."""
    packed = np.packbits(missing, axis=1, bitorder="little")
    counts = np.bitwise_count(packed).sum(axis=1, dtype=np.min_scalar_type(missing.shape[1]))
    return np.lexsort((*packed.T, counts))


def distinct_patterns(missing: Flags) -> tuple[Flags, Ints]:
    """Return the distinct patterns of missing values, and the number of each row's pattern."""
    order = order_by_pattern(missing)
    ordered = missing[order]
    is_first = np.ones(len(order), bool)
    is_first[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    numbers = np.empty(len(order), np.int64)
    numbers[order] = is_first.cumsum() - 1
    return ordered[is_first], numbers


def as_doubles(values: Numbers) -> Floats:
    """Return the values in float64, with no copy if they are so already."""
    doubles = np.asarray(values, np.float64)
    return doubles if doubles.flags.aligned else doubles.copy()


def work_per_row(mixture: Mixture, missing: float = 0.0) -> float:
    """Return the rough cost of sweeping a row with so many missing values, in multiply-adds."""
    k, depth, d = mixture.covariances.shape
    return k * ((depth + 3 + (depth > 1) * missing * (missing + 8)) * d + 40)
