"""`plotcriterion`: the criterion of each candidate."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..arguments.arrays import is_pandas
from ..arguments.options import accepts_pairs, choice, flag
from ..core.arrays import Floats
from ..errors import GMMError
from ..toolbox.gmdistribution import gmdistribution
from .canvas import Axes, current_axes, label_axes, styles, whole_ticks
from .legends import legend_beside

_Curves = dict[str, dict[int, float]]
"""For each covariance model's code, the criterion at each k."""

# The best so many covariance models get a colour and a name, and the others are grey.
_MOST_NAMED = 6
_GREY = {"color": "0.78", "marker": ".", "ms": 3, "lw": 0.7, "zorder": 1}
# The scale is compressed if a quarter of so many candidates lie within this part of the range.
_CROWD = 12
_CROWDED = 0.05
_TICKS = 6
_SIZES_BEYOND = 5


@accepts_pairs()
def plotcriterion(
    table: Any,
    *pairs: Any,
    Criterion: str | None = None,
    Legend: bool = True,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw the criterion against k for each covariance model, and mark the lowest.

    Where poor candidates would squeeze the good ones together, the scale grows more compressed
    with the distance from the best. The ticks are always values of the criterion.

    Parameters
    ----------
    table : DataFrame, or a list of gmdistribution
        The second output of `fitgmauto`, or fitted models. The list may be nested, or a dict, and
        None stands for a fit that failed.
    *pairs : 'Name', value, ...
    Criterion : {'BIC', 'AIC'}, optional
        By default the one that chose the table's winner, or BIC for a list.
    Legend : bool, default True
    ax : Axes, optional

    Returns
    -------
    Axes

    See Also
    --------
    fitgmauto, plotconvergence

    Examples
    --------
    >>> X = np.vstack([randn(50, 2), randn(50, 2) + 4])
    >>> plotcriterion([fitgmdist(X, k) for k in (1, 2)], Criterion="AIC").get_ylabel()
    'AIC'
    """
    name = None if Criterion is None else choice("Criterion", Criterion, ("BIC", "AIC"))
    curves, name = _curves(table, name)
    has_legend = flag("Legend", Legend)
    ax = current_axes(ax)
    ranked = sorted(curves, key=lambda code: min(curves[code].values()))
    named = styles(min(len(ranked), _MOST_NAMED))
    lines = []
    for place, code in enumerate(ranked):
        style: dict[str, Any] = _GREY | {"label": "others"}
        if place < _MOST_NAMED:
            style = named[place] | {"label": code, "ms": 4, "lw": 1.2, "zorder": 3 - 0.1 * place}
        lines += ax.plot(*np.transpose(sorted(curves[code].items())), **style)
    k, best = min(curves[ranked[0]].items(), key=lambda point: point[1])
    lowest = ax.plot(k, best, "ko", ms=10, fillstyle="none", zorder=4, label="lowest")
    _scale(ax, np.array([value for curve in curves.values() for value in curve.values()]))
    whole_ticks(ax)
    label_axes(ax, "components", name)
    if has_legend:
        legend_beside(ax, lines[: _MOST_NAMED + 1] + lowest)
    return ax


def _curves(table: Any, name: str | None) -> tuple[_Curves, str]:
    if is_pandas(table) and "Score" in table and table["Score"].notna().any():
        # The far larger sizes are the search looking ahead.
        sizes = table["NumComponents"]
        best = sizes[table["Score"].idxmin()]
        table = table[sizes <= best + max(best // 2, _SIZES_BEYOND)]
        columns = table["CovarianceModel"], table["NumComponents"], table[name or "Score"]
        points = list(zip(*columns, strict=True))
        name = name or table.attrs.get("Criterion", "score")
    else:
        name = name or "BIC"
        models = _models_in(table)
        points = [(gm.CovarianceModel, gm.NumComponents, getattr(gm, name)) for gm in models]
    curves: _Curves = {}
    for code, k, value in points:
        if math.isfinite(value):
            curve = curves.setdefault(code, {})
            curve[k] = min(value, curve.get(k, math.inf))
    if not curves:
        raise GMMError("There is no fitted model to draw. Pass at least one.")
    return curves, name


def _models_in(items: Any) -> list[gmdistribution]:
    if isinstance(items, Mapping):
        items = list(items.values())
    if isinstance(items, list | tuple | np.ndarray):
        return [gm for item in items if item is not None for gm in _models_in(item)]
    if not isinstance(items, gmdistribution) or items.BIC is None:
        raise GMMError(
            "plotcriterion needs the table from fitgmauto(X, nargout=2), or a list of fitted "
            "models. A model built by hand, or fitted to shares, has no criterion."
        )
    return [items]


def _scale(ax: "Axes", values: Floats) -> None:
    """Compress the scale away from the best value, if the good candidates crowd together."""
    best = values.min()
    span = np.ptp(values)
    near = float(np.quantile(values, 0.25) - best)
    if len(values) < _CROWD or not 0 < near < _CROWDED * span:
        return

    def value_at(place: Floats) -> Any:
        return best + near * np.sinh(place)

    ax.set_yscale("function", functions=(lambda y: np.arcsinh((y - best) / near), value_at))
    top = math.asinh(span / near)
    heights = value_at(np.linspace(0, top, _TICKS + 1))
    # Each tick is the roundest number near its even place.
    gaps = np.diff(heights)
    units = 10.0 ** np.floor(np.log10(gaps / 2))
    ax.set_yticks(np.round((heights[:-1] + gaps / 3) / units) * units)
    ax.set_ylim(value_at(np.array([-0.06, 1.05]) * top))
