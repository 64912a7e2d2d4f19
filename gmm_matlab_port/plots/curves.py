"""How a fit came about: its convergence, and the criterion for each candidate."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.errors import GMMError
from ..core.structure import FORMS, Structure
from ..toolbox.distribution import gmdistribution, model_from
from ..toolbox.inputs import is_pandas
from .canvas import colours, current_axes, label_axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _whole_ticks(ax: "Axes") -> None:
    ax.locator_params(axis="x", integer=True)
    ax.ticklabel_format(axis="y", useOffset=False)


def plotconvergence(gm: gmdistribution, *, ax: "Axes | None" = None) -> "Axes":
    """Draw the log-likelihood at each iteration of the run that produced a model.

    Parameters
    ----------
    gm : gmdistribution
    ax : Axes, optional

    Returns
    -------
    Axes

    Examples
    --------
    >>> ax = plotconvergence(fitgmdist(np.vstack([randn(50, 2), randn(50, 2) + 4]), 2))
    """
    trace = model_from(gm).LogLikelihoodTrace
    if trace is None:
        raise GMMError("This model has no record of a fit. Pass one from fitgmdist or fitgmauto.")
    ax = current_axes(ax)
    ax.plot(np.arange(1, len(trace) + 1), trace, ".-")
    label_axes(ax, "iteration", "log-likelihood")
    _whole_ticks(ax)
    return ax


def plotcriterion(table: Any, *, ax: "Axes | None" = None) -> "Axes":
    """Draw the criterion against k for each covariance structure, and mark the winner.

    Parameters
    ----------
    table : DataFrame
        The second output of `fitgmauto`.
    ax : Axes, optional

    Returns
    -------
    Axes

    Examples
    --------
    >>> gm, table = fitgmauto(np.vstack([randn(50, 2), randn(50, 2) + 4]), nargout=2)
    >>> plotcriterion(table).get_ylabel()
    'BIC'
    """
    if not is_pandas(table) or "Score" not in table:
        raise GMMError("plotcriterion needs the table from fitgmauto(X, nargout=2).")
    ax, palette = current_axes(ax), dict(zip(FORMS, colours(len(FORMS)), strict=True))
    for (form, shared), rows in table.groupby(["CovarianceType", "SharedCovariance"]):
        curve, label = rows.sort_values("NumComponents"), str(Structure(form, shared))
        style = ".--" if shared else ".-"
        ax.plot(curve["NumComponents"], curve["Score"], style, color=palette[form], label=label)
    best = table.loc[table["Score"].idxmin()]
    ax.plot(best["NumComponents"], best["Score"], "ko", ms=12, fillstyle="none", label="chosen")
    # Sizes far beyond the best, and structures far behind it, would squeeze the contenders.
    sizes = table["NumComponents"]
    ax.set_xlim(sizes.min() - 0.5, min(sizes.max(), 2 * best["NumComponents"] + 4) + 0.5)
    shown = table[sizes < ax.get_xlim()[1]]
    own = shown.loc[shown["CovarianceType"] == best["CovarianceType"], "Score"]
    if (span := min(2 * (own.max() - own.min()), shown["Score"].max() - own.min())) > 0:
        ax.set_ylim(own.min() - 0.05 * span, own.min() + 1.05 * span)
    label_axes(ax, "components", table.attrs.get("Criterion", "score"))
    _whole_ticks(ax)
    ax.legend(fontsize="small")
    return ax
