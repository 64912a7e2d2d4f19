"""The figures of the usual checklist, and the range in which a correct model leaves them."""

import math
from collections.abc import Callable

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.inference.scores import score
from ...core.model.mixture import Mixture
from ...toolbox.kstest2 import kstest2

_P_VALUE = "Least two-sample KS p-value over the columns"


def figures(
    mixture: Mixture, rows: Floats, generated: Floats, components: Ints, real: Floats
) -> dict[str, float]:
    """Compare rows with as many generated ones. Errors are relative to the moments of `real`."""

    def relative(moment: Callable[[Floats], Floats]) -> float:
        error, size = (np.linalg.norm(x) for x in (moment(generated) - moment(rows), moment(real)))
        return float(error / size) if size else math.inf

    labels = score(mixture, rows).labels, components
    counts, expected = (np.bincount(each, minlength=mixture.n_components) for each in labels)
    # The least p-value is in the column where one sample gets furthest ahead of the other.
    is_real = np.argsort(np.hstack((rows.T, generated.T))) < len(rows)
    worst = np.abs(np.where(is_real, 1, -1).cumsum(axis=1)).max(axis=1).argmax()
    return {
        "Relative error of the mean": relative(lambda x: x.mean(axis=0)),
        "Relative error of the covariance": relative(lambda x: np.cov(x.T)),
        "Largest difference of shares": float(np.abs(counts - expected).max() / len(rows)),
        _P_VALUE: kstest2(rows[:, worst], generated[:, worst], nargout=2)[1],
    }


def ranges(simulated: list[dict[str, float]]) -> dict[str, tuple[float, float]]:
    """Return for each figure the range from its ideal value to its worst simulated one."""
    errors = {name: (0.0, max(each[name] for each in simulated)) for name in simulated[0]}
    return errors | {_P_VALUE: (min(each[_P_VALUE] for each in simulated), 1.0)}
