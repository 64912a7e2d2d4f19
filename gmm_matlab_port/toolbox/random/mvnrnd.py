"""Multivariate draws in MATLAB's order: `mvnrnd`, a mixture's rows, and Wishart matrices."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...arguments.arrays import doubles_from, shape_text
from ...arguments.axis_order import covariance_stack
from ...arguments.options import accepts_pairs, real, whole
from ...arguments.outputs import outputs
from ...core import kernels
from ...core.arrays import EPSILON, Floats, Ints
from ...core.data.memory import require_memory
from ...core.model.mixture import Mixture, correlation_form
from ...core.starts.seeding import weighted_draw
from ...errors import GMMError
from .rng import RandStream, global_stream
from .sizes import draw_count

_FEW_COLUMNS = 4
_MOST_EXTRA_ROWS = 81


def _draw_about_zero(
    stream: RandStream, covariance: Floats, out: Floats, room: Floats | None = None
) -> None:
    """Fill rows with draws of a (d, d) or diagonal (1, d) covariance, in MATLAB's order."""
    n, d = out.shape
    if len(covariance) > 1:
        factor = _square_root(covariance)
        np.matmul(stream.normals(n * len(factor), room).reshape(len(factor), n).T, factor, out=out)
    elif covariance.min() < 0:
        raise GMMError("Sigma has a negative variance. Variances must be 0 or more.")
    else:
        np.multiply(stream.normals(n * d, room).reshape(d, n), np.sqrt(covariance).T, out=out.T)


def draw_mixture(stream: RandStream, mixture: Mixture, n: int) -> tuple[Floats, Ints]:
    """Return n rows and their components: first every component, then a block for each."""
    k, d = mixture.means.shape
    require_memory(n * (2 * d + 1), "A sample of this size")
    blocks = np.empty((n, d))
    rows = np.empty((n, d))
    room = rows.reshape(-1)  # Free until the end, and fresh memory costs as much as the draws.
    with stream.lock:
        labels = weighted_draw(mixture.weights, stream.uniforms(n, room))
        sizes = np.bincount(labels, minlength=k)
        starts = sizes.cumsum() - sizes
        for c in sizes.nonzero()[0].tolist():
            _draw_about_zero(stream, mixture.covariances[c], blocks[starts[c] :][: sizes[c]], room)
    kernels.deal_rows(blocks, mixture.means, labels, starts, rows)
    return rows, labels


def _square_root(covariance: Floats) -> Floats:
    """Return T with T'T = Sigma: the upper Cholesky factor, or one row per non-zero eigenvalue."""
    try:
        return np.asarray(np.linalg.cholesky(covariance, upper=True))
    except np.linalg.LinAlgError:
        # On the correlation scale, so that a variable in small units is not taken for zero.
        deviations, correlations = correlation_form(covariance)
        values, axes = np.linalg.eigh(correlations)
    noise = 10 * len(values) * EPSILON * np.abs(values).max()
    if values[0] < -noise:
        raise GMMError(
            "Sigma is not positive semi-definite, so it is no covariance. Check that the variances "
            "are not negative and that no correlation exceeds 1."
        )
    return (axes * np.sqrt(np.abs(values))).T[values > noise] * deviations


def size_of(sigma: Floats) -> tuple[int, int]:
    """Return the number of variables that a Sigma is for, and its pages."""
    d = sigma.shape[1] if sigma.ndim > 1 else sigma.size
    pages = sigma.shape[2] if sigma.ndim == 3 else 1
    return d, pages


@accepts_pairs()
def mvnrnd(mu: ArrayLike, Sigma: ArrayLike, n: int | None = None) -> Floats:
    """Draw from a multivariate normal distribution.

    Parameters
    ----------
    mu : (d,), (1, d), (d, 1) or (n, d) array_like
        One mean, or one for each draw.
    Sigma : (d, d), (1, d), (d, d, n) or (1, d, n) array_like
        A covariance or a row of variances; one, or one for each draw.
    n : int, optional
        The number of draws: by default as many as there are means or covariances.

    Returns
    -------
    (n, d) ndarray

    See Also
    --------
    mvnpdf, random, rng

    Examples
    --------
    >>> _ = rng(0)
    >>> mvnrnd([1, 2], [[2, 0], [0, 0.5]], 2).round(4)
    array([[1.7604, 0.4028],
           [3.5935, 2.6096]])
    """
    means = doubles_from(mu, "mu")
    sigma = doubles_from(Sigma, "Sigma")
    d, pages = size_of(sigma)
    if means.ndim < 2 or means.shape == (d, 1):
        means = means.reshape(1, -1)
    if means.ndim != 2 or means.shape[1] != d:
        raise GMMError(
            f"mu is {shape_text(means.shape)}, but Sigma is for {d} variable(s). "
            "Give mu one column for each variable."
        )
    asked = None if n is None else whole("n", n, least=0)
    count = draw_count(asked, {"mean(s)": len(means), "covariance(s)": pages})
    require_memory(2 * count * d, "A sample of this size")
    stack = covariance_stack(sigma, pages, d)
    stream = global_stream()
    rows = np.empty((count, d))
    with stream.lock:
        for page in range(pages):
            _draw_about_zero(stream, stack[page], rows if pages == 1 else rows[page : page + 1])
    # NumPy is slow along a short last axis, so few columns are added one after another.
    return np.add(rows, means, out=rows, order="F" if d < _FEW_COLUMNS else "C")


@accepts_pairs()
def wishrnd(Sigma: ArrayLike, df: float, D: ArrayLike | None = None, *, nargout: int = 1) -> Any:
    """Draw a Wishart matrix with `df` degrees of freedom, whose mean is df * Sigma.

    Parameters
    ----------
    Sigma : (d, d) array_like
    df : float
    D : (d, d) array_like, optional
        The second output of an earlier call, which is then used in place of `Sigma`.
    nargout : int, default 1

    Returns
    -------
    W, D : (d, d) ndarray
        The draw, and the upper Cholesky factor of `Sigma`.

    See Also
    --------
    iwishrnd, chi2rnd

    Examples
    --------
    >>> wishrnd([[2, 1], [1, 2]], 5).shape
    (2, 2)
    """
    # The factor of a singular Sigma has fewer rows than columns.
    factor = _factor(Sigma, "Sigma") if D is None else _matrix(D, "D", any_width=True)
    rows = _standard_root(real("df", df, strict=True), len(factor)) @ factor
    return outputs(nargout, rows.T @ rows, factor)


@accepts_pairs()
def iwishrnd(Tau: ArrayLike, df: float, DI: ArrayLike | None = None, *, nargout: int = 1) -> Any:
    """Draw an inverse Wishart matrix, whose mean is Tau / (df - d - 1).

    It is called as `wishrnd`, but `DI` is the inverse of the lower Cholesky factor.

    See Also
    --------
    wishrnd

    Examples
    --------
    >>> iwishrnd([[2, 1], [1, 2]], 5).shape
    (2, 2)
    """
    try:
        inverse = np.linalg.inv(_factor(Tau, "Tau").T) if DI is None else _matrix(DI, "DI")
        d = len(inverse)
        rows = _standard_root(real("df", df, d - 1, strict=True), d) @ inverse
        root = np.linalg.inv(np.linalg.qr(rows, mode="r"))
    except np.linalg.LinAlgError:
        raise GMMError("The draw has no inverse. Add a ridge to Tau, or raise df.") from None
    return outputs(nargout, root @ root.T, inverse)


def _matrix(value: ArrayLike, name: str, any_width: bool = False) -> Floats:
    matrix = np.atleast_2d(doubles_from(value, name))
    if matrix.ndim > 2 or not (any_width or matrix.shape[0] == matrix.shape[1]):
        raise GMMError(f"{name} is {shape_text(matrix.shape)}, but must be a square matrix.")
    return matrix


def _factor(covariance: ArrayLike, name: str) -> Floats:
    matrix = _matrix(covariance, name)
    return _square_root(covariance_stack(matrix, 1, len(matrix))[0])


def _standard_root(df: float, d: int) -> Floats:
    """Return A such that A'A is a standard Wishart draw: normal rows, or Bartlett's triangle."""
    stream = global_stream()
    if df.is_integer() and df <= _MOST_EXTRA_ROWS + d:
        return stream.normals(int(df) * d).reshape(d, int(df)).T
    real("A df with a fraction", df, d - 1, strict=True)
    with stream.lock:
        lower = np.diag(np.sqrt(2 * stream.gammas((df - np.arange(d)) / 2)))
        lower[np.tri(d, k=-1, dtype=bool)] = stream.normals(d * (d - 1) // 2)
    return lower.T
