"""`plotcriterion`: the criterion of each candidate."""

from typing import TYPE_CHECKING, Any

from ..arguments.arrays import is_pandas
from ..core.covariance_models import FORMS, model_named
from ..errors import GMMError
from .canvas import colours, current_axes, label_axes, whole_ticks

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plotcriterion(table: Any, *, ax: "Axes | None" = None) -> "Axes":
    """Draw the criterion against k for each covariance model, and mark the winner.

    Parameters
    ----------
    table : DataFrame
        The second output of `fitgmauto`.
    ax : Axes, optional

    Returns
    -------
    Axes

    See Also
    --------
    fitgmauto, plotconvergence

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
        curve, label = rows.sort_values("NumComponents"), str(model_named(form, shared))
        style = ".--" if shared else ".-"
        ax.plot(curve["NumComponents"], curve["Score"], style, color=palette[form], label=label)
    best = table.loc[table["Score"].idxmin()]
    ax.plot(best["NumComponents"], best["Score"], "ko", ms=12, fillstyle="none", label="chosen")
    # Sizes far beyond the best, and models far behind it, would squeeze the contenders.
    sizes = table["NumComponents"]
    ax.set_xlim(sizes.min() - 0.5, min(sizes.max(), 2 * best["NumComponents"] + 4) + 0.5)
    shown = table[sizes < ax.get_xlim()[1]]
    own = shown.loc[shown["CovarianceType"] == best["CovarianceType"], "Score"]
    if (span := min(2 * (own.max() - own.min()), shown["Score"].max() - own.min())) > 0:
        ax.set_ylim(own.min() - 0.05 * span, own.min() + 1.05 * span)
    label_axes(ax, "components", table.attrs.get("Criterion", "score"))
    whole_ticks(ax)
    ax.legend(fontsize="small")
    return ax
