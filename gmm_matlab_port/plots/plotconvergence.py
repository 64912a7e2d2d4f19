"""`plotconvergence`: the log-likelihood at each iteration."""

import numpy as np

from ..errors import GMMError
from ..toolbox.gmdistribution import gmdistribution, model_from
from .canvas import Axes, colours, current_axes, label_axes, whole_ticks


def plotconvergence(gm: gmdistribution, *, ax: "Axes | None" = None) -> "Axes":
    """Draw the log-likelihood at each iteration of the run that produced a model.

    Parameters
    ----------
    gm : gmdistribution
    ax : Axes, optional

    Returns
    -------
    Axes

    See Also
    --------
    plotcriterion

    Examples
    --------
    >>> ax = plotconvergence(fitgmdist(np.vstack([randn(50, 2), randn(50, 2) + 4]), 2))
    """
    trace = model_from(gm).LogLikelihoodTrace
    if trace is None:
        raise GMMError("This model has no record of a fit. Pass one from fitgmdist or fitgmauto.")
    ax = current_axes(ax)
    spacing = 0.03 if len(trace) > 30 else None
    ax.plot(np.arange(1, len(trace) + 1), trace, ".-", color=colours(1)[0], markevery=spacing)
    label_axes(ax, "iteration", "log-likelihood")
    whole_ticks(ax)
    return ax
