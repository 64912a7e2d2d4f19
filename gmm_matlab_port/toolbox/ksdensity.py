"""`ksdensity`: kernel density estimates in one or two dimensions."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..arguments.arrays import is_absent, matrix_from, vector_from
from ..arguments.columns import names_of, points_from
from ..arguments.options import accepts_pairs, choice, whole
from ..arguments.outputs import outputs
from ..core import kernels
from ..core.arrays import Floats
from ..core.data.rows import is_complete
from ..core.data.threads import chunks, map_in_order
from ..errors import GMMError

_Curve = Callable[[Floats], Floats]
_PAIRS_AT_ONCE = 1 << 16


def _normal_cdf(z: Floats) -> Floats:
    from scipy.special import ndtr

    return ndtr(z)


def _compact(variance: float, pdf: _Curve, cdf: _Curve) -> tuple[_Curve, _Curve]:
    """Stretch a kernel on [-1, 1] to unit variance."""
    scale = math.sqrt(variance)
    return (
        lambda z: np.where(np.abs(z * scale) <= 1, scale * pdf(z * scale), 0.0),
        lambda z: cdf(np.clip(z * scale, -1, 1)),
    )


# Each kernel's pdf and cdf. The normal pdf is compiled: see `_normal_density`.
_KERNELS: dict[str, tuple[_Curve | None, _Curve]] = {
    "normal": (None, _normal_cdf),
    "box": _compact(1 / 3, lambda u: np.full_like(u, 0.5), lambda u: (u + 1) / 2),
    "triangle": _compact(1 / 6, lambda u: 1 - np.abs(u), lambda u: 0.5 + u - u * np.abs(u) / 2),
    "epanechnikov": _compact(1 / 5, lambda u: 0.75 * (1 - u * u), lambda u: (2 + 3 * u - u**3) / 4),
}


class _Support(NamedTuple):
    """An interval, and its map onto the whole line."""

    low: float
    high: float

    def contains(self, x: Floats) -> Any:
        return ((self.low < x) & (x < self.high)).all(axis=1)

    def to_line(self, x: Floats) -> Floats:
        """Map the inside, and send what lies outside to -Inf or Inf."""
        if self.low == -math.inf:
            return x
        with np.errstate(divide="ignore"):
            above = np.log(np.maximum(x - self.low, 0))
            return above if self.high == math.inf else above - np.log(np.maximum(self.high - x, 0))

    def from_line(self, t: Floats) -> Floats:
        if self.low == -math.inf:
            return t
        if self.high == math.inf:
            return self.low + np.exp(t)
        return self.low + (self.high - self.low) / (1 + np.exp(-t))

    def stretch(self, x: Floats) -> Floats:
        """Return the derivative of `to_line` inside the interval."""
        return (
            np.ones_like(x) if self.low == -math.inf else 1 / (x - self.low) + 1 / (self.high - x)
        )


def _support_from(value: Any) -> _Support:
    if isinstance(value, str):
        positive = choice("Support", value, ("unbounded", "positive")) == "positive"
        return _Support(0.0 if positive else -math.inf, math.inf)
    low, high = vector_from(value, "Support", 2, finite=False)
    if not low < high or (low == -math.inf and high < math.inf):
        raise GMMError("Support must be [low, high] with a finite low below high.")
    return _Support(low, high)


def _default_bandwidths(sample: Floats) -> Floats:
    n, d = sample.shape
    spreads = np.median(np.abs(sample - np.median(sample, axis=0)), axis=0) / 0.6745
    spreads = np.where(spreads > 0, spreads, np.ptp(sample, axis=0))
    return np.where(spreads > 0, spreads * (4 / ((d + 2) * n)) ** (1 / (d + 4)), 1.0)


def _normal_density(sample: Floats, widths: Floats, points: Floats) -> Floats:
    """Return the mean, over the sample, of the standard normal pdf of the scaled offsets."""
    n, d = sample.shape
    scales = 1 / widths
    points = np.ascontiguousarray(points)

    def total(part: slice) -> Floats:
        rows = sample[part]
        out = np.empty(len(points))
        columns = np.full((d, len(rows) + -len(rows) % kernels.LANES), np.inf)
        columns[:, : len(rows)] = rows.T
        kernels.sum_bells(columns, scales, points, out)
        return out

    return (
        np.sum([*map_in_order(total, chunks(n, d, 16 * len(points)))], 0) / n / math.tau ** (d / 2)
    )


def _mean_of(curve: _Curve, sample: Floats, widths: Floats, points: Floats) -> Floats:
    """Return the mean, over the sample, of the curve's product along the scaled offsets."""
    totals = np.zeros(len(points))
    step = 1 + _PAIRS_AT_ONCE // max(len(points), 1)
    for start in range(0, len(sample), step):
        totals += curve((points[:, None] - sample[start : start + step]) / widths).prod(2).sum(1)
    return totals / len(sample)


@accepts_pairs(fixed={"BoundaryCorrection": "log", "Censoring": False, "Weights": None})
def ksdensity(
    x: Any,
    pts: Any = None,
    *pairs: Any,
    Bandwidth: Any = None,
    Kernel: str = "normal",
    Support: Any = "unbounded",
    Function: str = "pdf",
    NumPoints: int | None = None,
    nargout: int = 1,
) -> Any:
    """Estimate a density by kernel smoothing.

    Parameters
    ----------
    x : (n,) or (n, 2) array_like
        Rows with a NaN are ignored.
    pts : (m,) or (m, 2) array_like, optional
        By default a grid that reaches three bandwidths beyond the data.
    *pairs : 'Name', value, ...
    Bandwidth : float or (2,) array_like, optional
        By default the normal reference rule, from the median absolute deviation.
    Kernel : {'normal', 'box', 'triangle', 'epanechnikov'}
    Support : 'unbounded', 'positive' or [low, high]
    Function : {'pdf', 'cdf', 'survivor'}
    NumPoints : int, optional
        Grid points along each axis: 100, or 30 for two columns.
    nargout : int, default 1

    Returns
    -------
    f : (m,) ndarray
    xi : (m,) or (m, 2) ndarray
    bw : float or (2,) ndarray

    See Also
    --------
    pdf, plothistogram

    References
    ----------
    Silverman (1986). Density Estimation for Statistics and Data Analysis.

    Examples
    --------
    >>> f, xi, bw = ksdensity([1, 3, 2, 5])
    >>> f.shape, round(bw, 4)
    ((100,), 1.1901)
    """
    pdf, cdf = _KERNELS[choice("Kernel", Kernel, _KERNELS)]
    function = choice("Function", Function, ("pdf", "cdf", "survivor"))
    support = _support_from(Support)
    values = matrix_from(x, "x")
    values = values.reshape(-1, 1) if len(values) == 1 else values
    values = values[is_complete(values)]
    n, d = values.shape
    if d > 2 or n == 0:
        raise GMMError("x must have one or two columns, and at least one row without NaN.")
    if not support.contains(values).all():
        raise GMMError("Some of x lies outside the Support or on its edge. Widen the Support.")
    sample = support.to_line(values)
    widths = (
        _default_bandwidths(sample) if Bandwidth is None else vector_from(Bandwidth, "Bandwidth")
    )
    if len(widths) not in (1, d) or widths.min() <= 0:
        raise GMMError("Bandwidth must be one positive number, or one for each column.")
    widths = np.resize(widths, d)

    if is_absent(pts, "pts"):
        size = (100, 30)[d - 1] if NumPoints is None else whole("NumPoints", NumPoints)
        ends = sample.min(axis=0) - 3 * widths, sample.max(axis=0) + 3 * widths
        low, high = map(support.from_line, ends)
        axes = np.linspace(low, high, size).T
        points = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, d)
    else:
        points = np.array(points_from(pts, d, names_of(x) if d > 1 else None, "pts"), np.float64)

    curve = {"pdf": pdf, "cdf": cdf, "survivor": lambda z: cdf(-z)}[function]
    average = _normal_density if curve is None else partial(_mean_of, curve)
    if function == "pdf":
        f = np.zeros(len(points))
        inside = support.contains(points)
        slopes = (support.stretch(points[inside]) / widths).prod(axis=1)
        f[inside] = average(sample, widths, support.to_line(points[inside])) * slopes
    else:
        f = average(sample, widths, support.to_line(points))
    f[~is_complete(points)] = np.nan
    if d == 1:
        return outputs(nargout, f, points[:, 0], float(widths[0]))
    return outputs(nargout, f, points, widths)
