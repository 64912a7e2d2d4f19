"""What `augment` and `fitcgmm` learn of one class."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..arguments.arrays import require_same_row_order
from ..arguments.columns import Names
from ..arguments.labels import Groups, groups_from
from ..core.arrays import EPSILON, Flags, Floats, Ints
from ..core.fitting.dependence import relations_among
from ..core.model.covariance_models import CovarianceModel, default_models
from ..core.model.mixture import Mixture
from ..core.search.find_best import find_best
from ..core.search.request import Request
from ..errors import GMMError, counted, listed, named_columns, warn
from ..toolbox.random.mvnrnd import draw_mixture
from ..toolbox.random.rng import RandStream
from .arguments import have_values
from .possible_rows import Domain, make_possible

# In a small class k is bounded, since tiny components would hand back blurred copies of its rows.
_ROWS_PER_COMPONENT = 10
_SMALL_CLASS = 100
_REDRAWS = 50


class _Relation(NamedTuple):
    """A column that is an affine function of others."""

    column: int
    sources: Ints
    centre: Floats
    """The means of the sources, and last that of the column."""
    slopes: Floats

    @classmethod
    def of(cls, rows: Floats, column: int, sources: Ints) -> "_Relation":
        table = rows[:, [*sources, column]]
        table = table[~np.isnan(table).any(axis=1)]
        centre = table.mean(axis=0)
        units = table[:, :-1].std(axis=0)
        offsets = table - centre
        slopes = np.linalg.lstsq(offsets[:, :-1] / units, offsets[:, -1])[0] / units
        return cls(column, sources, centre, slopes)


class ClassModel(NamedTuple):
    """A mixture over a class's free columns. The others are constant, or follow from those."""

    mixture: Mixture
    free: Ints
    constants: Floats
    relations: list[_Relation]
    outliers: Ints
    """The rows of the whole table that the fit set aside."""

    def draw(self, n: int, stream: RandStream, domains: list[Domain]) -> Floats:
        """Return n rows: possible ones, if the columns' domains are given."""
        rows = self._draw_once(n, stream, domains)
        if not (domains and self.relations):
            return rows
        # To move a derived value into its range would break its relation, so draw the row again.
        derived = [relation.column for relation in self.relations]
        lows, highs = np.transpose([domains[column].bounds for column in derived])
        for _ in range(_REDRAWS):
            outside = ((rows[:, derived] < lows) | (rows[:, derived] > highs)).any(axis=1)
            if not outside.any():
                break
            rows[outside] = self._draw_once(int(outside.sum()), stream, domains)
        for column in derived:
            rows[:, column] = domains[column].possible(rows[:, column])
        return rows

    def _draw_once(self, n: int, stream: RandStream, domains: list[Domain]) -> Floats:
        draws, components = draw_mixture(stream, self.mixture, n)
        if domains:
            make_possible(draws, components, self.mixture, [domains[j] for j in self.free])
        rows = np.tile(self.constants, (n, 1))
        rows[:, self.free] = draws
        for column, sources, centre, slopes in reversed(self.relations):
            rows[:, column] = centre[-1] + (rows[:, sources] - centre[:-1]) @ slopes
        return rows


def classes_from(X: Any, y: Any, n: int) -> Groups:
    """Return the class of each of the n rows of X."""
    require_same_row_order(X, y, "X and y")
    codes, _ = classes = groups_from(y, "y", n)
    if codes.min() < 0:
        raise GMMError(f"Row {codes.argmin() + 1} has no label in y. Label it or leave it out.")
    return classes


def require_values(rows: Floats, label: str, names: Names) -> None:
    """Refuse a class whose mean in some column no row could tell."""
    if len(rows) and len(empty := np.flatnonzero(np.isnan(rows).all(axis=0))):
        raise GMMError(
            f"Class {label} has no value in {named_columns(empty, names)}. Leave that out."
        )


def fit_class(
    values: Floats, members: Flags, label: str, names: Names, models: Sequence[CovarianceModel] = ()
) -> ClassModel:
    """Fit the rows of one class, and warn of its outliers. `label` and `names` are for messages."""
    usable = np.flatnonzero(members & have_values(values))
    rows = values[usable]
    require_values(rows, label, names)
    if len(rows) < 2 or not len(free := np.flatnonzero(np.nanmax(rows, 0) > np.nanmin(rows, 0))):
        raise GMMError(
            f"Class {label} has {counted(len(rows), 'row')} and no spread, which is too little to "
            "learn from. It needs at least two distinct rows: collect more, or leave it out."
        )
    tied = [free[columns] for columns in relations_among(rows[:, free], EPSILON)]
    relations = [_Relation.of(rows, columns[-1], columns[:-1]) for columns in tied]
    free = np.setdiff1d(free, [relation.column for relation in relations]).astype(np.int64)

    n = len(rows)
    d = len(free)
    models = [
        model
        for model in models or default_models(d)
        if n >= 2 * model.least_total(1, d) or model.form != "full"
    ]
    sizes = range(1, max(1, n // _ROWS_PER_COMPONENT) + 1) if n < _SMALL_CLASS else None
    try:
        outcome = find_best(rows[:, free], None, Request(sizes, models))
    except GMMError as error:
        raise GMMError(f"Class {label} cannot be modelled. {error.template}") from None
    if len(outliers := usable[outcome.outliers]):
        warn(
            f"Class {label} has {counted(len(outliers), 'outlier')}, far from its other rows: "
            f"row{'s' * (len(outliers) > 1)} {listed(outliers + 1)} of X, counted from 1. "
            "Nothing is learned from an outlier. Check for typing errors."
        )
    constants = np.nanmedian(rows, axis=0)
    return ClassModel(outcome.result().mixture, free, constants, relations, outliers)
