"""The figures of the usual checklist, and the range in which a correct model leaves them."""

import math
from collections.abc import Callable, Iterable

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.inference.scores import score
from ...core.model.mixture import Mixture
from ...toolbox.kstest2 import kstest2

NAMES = (
    "Relative error of the mean",
    "Relative error of the covariance",
    "Largest difference of shares",
    "Least two-sample KS p-value over the columns",
)


def figures(
    mixture: Mixture, rows: Floats, generated: Floats, components: Ints, real: Floats
) -> list[float]:
    """Compare rows with as many generated ones. Errors are relative to the moments of `real`."""

    def relative(moment: Callable[[Floats], Floats]) -> float:
        error, size = (np.linalg.norm(x) for x in (moment(generated) - moment(rows), moment(real)))
        return float(error / size) if size else math.inf

    labels = score(mixture, rows).labels, components
    counts, expected = (np.bincount(each, minlength=mixture.n_components) for each in labels)
    # The least p-value is in the column where one sample gets furthest ahead of the other.
    is_real = np.argsort(np.hstack((rows.T, generated.T))) < len(rows)
    worst = np.abs(np.where(is_real, 1, -1).cumsum(axis=1)).max(axis=1).argmax()
    return [
        relative(lambda x: x.mean(axis=0)),
        relative(lambda x: np.cov(x.T)),
        float(np.abs(counts - expected).max() / len(rows)),
        kstest2(rows[:, worst], generated[:, worst], nargout=2)[1],
    ]


def ranges(simulated: Iterable[list[float]]) -> list[tuple[float, float]]:
    """Return for each figure the range from its ideal value to its worst simulated one."""
    *errors, p_values = zip(*simulated, strict=True)
    return [*((0.0, max(values)) for values in errors), (min(p_values), 1.0)]
