"""`augment`: topping up the smaller classes with synthetic rows."""

from typing import Any, NamedTuple

import numpy as np

from ..arguments.arrays import as_pandas, is_pandas, matrix_from
from ..arguments.columns import Names, names_of
from ..arguments.labels import groups_from
from ..arguments.options import accepts_pairs, flag, real
from ..core.arrays import EPSILON, Flags, Floats, Ints
from ..core.columns import ColumnRanges, column_ranges
from ..core.covariance_models import FORMS
from ..core.data import Rows
from ..core.dependence import dependent_columns, judged_columns
from ..core.grids import grid_steps
from ..errors import GMMError, counted, listed, named_columns, warn
from ..toolbox.gmdistribution import gmdistribution
from ..toolbox.random.mvnrnd import draw_mixture
from ..toolbox.random.rng import RandStream, stream_for
from .arguments import require_exact
from .fitgmauto import fitgmauto
from .possible_rows import bounds, make_possible, possible_values

# In a small class k is bounded, since tiny components would hand back blurred copies of its rows.
_ROWS_PER_COMPONENT = 10
_SMALL_CLASS = 100
_REDRAWS = 50


class Augmented(NamedTuple):
    """The real rows, unchanged and first, and then the synthetic ones."""

    X: Any
    y: Any
    synthetic: Flags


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
        centre, units = table.mean(axis=0), table[:, :-1].std(axis=0)
        offsets = table - centre
        slopes = np.linalg.lstsq(offsets[:, :-1] / units, offsets[:, -1])[0] / units
        return cls(column, sources, centre, slopes)


class _ClassModel(NamedTuple):
    """A mixture over a class's free columns. The others are constant, or follow from those."""

    gm: gmdistribution
    free: Ints
    constants: Floats
    relations: list[_Relation]

    def draw(self, n: int, stream: RandStream, ranges: ColumnRanges | None) -> Floats:
        """Return n rows: possible ones, if the columns' ranges are given."""
        rows = self._draw_once(n, stream, ranges)
        if ranges is None or not self.relations:
            return rows
        # To move a derived value into its range would break its relation, so draw the row again.
        derived = [relation.column for relation in self.relations]
        lows, highs = np.transpose([bounds(ranges, column) for column in derived])
        for _ in range(_REDRAWS):
            outside = ((rows[:, derived] < lows) | (rows[:, derived] > highs)).any(axis=1)
            if not outside.any():
                break
            rows[outside] = self._draw_once(int(outside.sum()), stream, ranges)
        for column in derived:
            rows[:, column] = possible_values(rows[:, column], ranges, column)
        return rows

    def _draw_once(self, n: int, stream: RandStream, ranges: ColumnRanges | None) -> Floats:
        draws, components = draw_mixture(stream, self.gm.mixture, n)
        if ranges is not None:
            kinds = tuple(ranges.kinds[j] for j in self.free)
            own = ColumnRanges(ranges.minima[self.free], ranges.maxima[self.free], kinds)
            make_possible(draws, components, self.gm.mixture, own)
        rows = np.tile(self.constants, (n, 1))
        rows[:, self.free] = draws
        for column, sources, centre, slopes in reversed(self.relations):
            rows[:, column] = centre[-1] + (rows[:, sources] - centre[:-1]) @ slopes
        return rows


@accepts_pairs()
def augment(
    X: Any, y: Any, *pairs: Any, MaxRatio: float = 3.0, Raw: bool = False, Seed: int | None = None
) -> Augmented:
    """Balance classes with rows drawn from a mixture fitted to each smaller class.

    The new rows are possible rows, as those of `generate` are, and a DataFrame keeps its types. A
    column that is constant within a class, or a linear function of others, stays so. Augment the
    training rows only: synthetic rows in a test set flatter the classifier.

    Parameters
    ----------
    X : (n, d) array_like or DataFrame
        May have missing values; synthetic rows have none.
    y : (n,) array_like or Series
        The class of each row.
    *pairs
        The options below, as 'Name', value.
    MaxRatio : float, default 3
        Add at most so many times a class's own rows. A warning says if that stops short.
    Raw : bool, default False
        Add the draws as they are: real numbers without bounds.
    Seed : int, optional
        By default the rows are drawn from MATLAB's stream.

    Returns
    -------
    Augmented
        The named tuple (X, y, synthetic), of m >= n rows. `synthetic` marks the new ones.

    See Also
    --------
    generate, validate

    Examples
    --------
    >>> X = np.vstack([randn(60, 2), randn(20, 2) + 5])
    >>> X_all, y_all, synthetic = augment(X, ["common"] * 60 + ["rare"] * 20)
    >>> X_all.shape, int(synthetic.sum())
    ((120, 2), 40)
    """
    X, y = as_pandas(X), as_pandas(y)
    values, stream, is_raw = matrix_from(X), stream_for(Seed), flag("Raw", Raw)
    require_exact(X)
    ratio = np.inf if MaxRatio == np.inf else real("MaxRatio", MaxRatio, strict=True)
    codes, levels = groups_from(y, "y", len(values))
    if codes.min() < 0:
        raise GMMError(f"Row {codes.argmin() + 1} has no label in y. Label it or leave it out.")
    sizes, labels = np.bincount(codes), [repr(level) for level in levels.tolist()]
    additions = np.minimum(sizes.max() - sizes, ratio * sizes).astype(np.int64)
    needy = np.flatnonzero(additions)
    models = [_fit_class(values[codes == c], labels[c], names_of(X)) for c in needy]
    ranges = None if is_raw else column_ranges(Rows(values))
    counts = additions[needy].tolist()
    blocks = [model.draw(n, stream, ranges) for model, n in zip(models, counts, strict=True)]

    totals = sizes + additions
    if short := [f"{labels[c]} has {totals[c]}" for c in np.flatnonzero(totals < sizes.max())]:
        warn(
            f"The classes are not yet balanced: against {sizes.max()} rows, {listed(short)}. At "
            f"most {ratio:g} times a class's own rows are added; raise MaxRatio to go further."
        )
    rows = np.vstack([values, *blocks])
    examples = np.unique(codes, return_index=True)[1]
    sources = np.append(np.arange(len(values)), np.repeat(examples, additions))
    synthetic = np.arange(len(rows)) >= len(values)
    return Augmented(_rows_like(X, rows, is_raw), _labels_like(y, sources), synthetic)


def _fit_class(rows: Floats, label: str, names: Names) -> _ClassModel:
    rows = rows[~np.isnan(rows).all(axis=1)]
    if len(rows) and len(empty := np.flatnonzero(np.isnan(rows).all(axis=0))):
        raise GMMError(
            f"Class {label} has no value in {named_columns(empty, names)}. Leave that out."
        )
    if len(rows) < 2 or not len(free := np.flatnonzero(np.nanmax(rows, 0) > np.nanmin(rows, 0))):
        raise GMMError(
            f"Class {label} has {counted(len(rows), 'row')} and no spread, which is too little to "
            "learn from. It needs at least two distinct rows: collect more, or leave it out."
        )
    relations, steps = [], grid_steps(rows, EPSILON)
    while len(tied := dependent_columns(rows[:, free], steps[free], EPSILON)):
        column, judged = free[tied[-1]], free[judged_columns(rows[:, free])]
        relations.append(_Relation.of(rows, column, judged[judged != column]))
        free = free[free != column]

    n, d = len(rows), len(free)
    forms = FORMS if n >= 2 * (d + 1) else FORMS[1:]
    sizes = range(1, max(1, n // _ROWS_PER_COMPONENT) + 1) if n < _SMALL_CLASS else None
    try:
        gm = fitgmauto(rows[:, free], sizes, CovarianceType=forms)
    except GMMError as error:
        raise GMMError(f"Class {label} cannot be modelled. {error}") from None
    return _ClassModel(gm, free, np.nanmedian(rows, axis=0), relations)


def _longer_index(index: Any, n: int) -> Any:
    """Return the index with new labels up to length n: further numbers, or 'synthetic 1' on."""
    import pandas as pd

    extra = range(1, n - len(index) + 1)
    if index.dtype.kind in "iu":
        return index.append(pd.Index(index.max() + np.array(extra, np.int64), name=index.name))
    return index.append(pd.Index([f"synthetic {i}" for i in extra], name=index.name))


def _rows_like(X: Any, rows: Floats, is_raw: bool) -> Any:
    """Return all the rows in the container of X, and in its types unless they are raw."""
    if not (is_pandas(X) or is_pandas(X, "Series")):
        return rows
    import pandas as pd

    index = _longer_index(X.index, len(rows))
    if is_pandas(X, "Series"):
        return pd.Series(rows[:, 0], index, name=X.name).astype(float if is_raw else X.dtype)
    table = pd.DataFrame(rows, index)
    typed = table if is_raw else table.astype(dict(enumerate(X.infer_objects().dtypes)))
    return typed.set_axis(X.columns, axis=1)


def _labels_like(y: Any, sources: Ints) -> Any:
    if is_pandas(y) or is_pandas(y, "Series"):
        return y.iloc[sources].set_axis(_longer_index(y.index, len(sources)))
    return np.ravel(y)[sources]
