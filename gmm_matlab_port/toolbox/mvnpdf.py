"""`mvnpdf`: the multivariate normal density."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arguments.arrays import data_from, doubles_from, shape_text
from ..arguments.axis_order import covariance_stack
from ..arguments.columns import require_same_columns
from ..arguments.options import is_omitted
from ..core.arrays import Floats
from ..core.data.rows import as_doubles, has_missing
from ..core.inference.scores import score
from ..core.model.covariance_models import DIAGONAL, FULL
from ..core.model.mixture import Mixture
from ..errors import CollapseError, GMMError
from .random.mvnrnd import size_of


def mvnpdf(X: ArrayLike, mu: Any = None, Sigma: Any = None) -> Floats:
    """Return the multivariate normal density at each row.

    Parameters
    ----------
    X : (n, d) array_like
        A 1-D `X` is one point if `mu` or `Sigma` has d > 1, and n values otherwise.
    mu : float, (d,) or (n, d) array_like, default 0
    Sigma : (d, d), (1, d), (d, d, n) or (1, d, n) array_like, default the identity

    Returns
    -------
    (n,) ndarray

    See Also
    --------
    mvnrnd, pdf

    Examples
    --------
    >>> mvnpdf([[0, 0], [1, 2]], [1, 2]).round(4)
    array([0.0131, 0.1592])
    """
    require_same_columns(X, mu, "mu")
    require_same_columns(X, Sigma, "Sigma")
    points = as_doubles(data_from(X))
    means = np.atleast_2d(doubles_from(0 if is_omitted(mu) else mu, "mu"))
    if is_omitted(Sigma):
        Sigma = np.ones((1, max(points.shape[1], means.shape[1])))
    sigma = doubles_from(Sigma, "Sigma")
    d, pages = size_of(sigma)
    points = points.T if points.shape == (d, 1) else points
    means = means.T if means.shape == (d, 1) else means
    counts = {len(points), len(means), pages}
    n = max(counts)
    widths_agree = points.shape[1] == d and (means.shape[1:] == (d,) or means.size == 1)
    if not widths_agree or counts - {1, n}:
        raise GMMError(
            f"X is {shape_text(points.shape)}, mu is {shape_text(means.shape)} and Sigma is "
            f"{shape_text(sigma.shape)}. They need the same variables, and 1 or n rows or pages."
        )
    stack = covariance_stack(sigma, pages, d)
    model = FULL if stack.shape[1] == d else DIAGONAL
    # A single mean goes into the model, which spares a pass over the rows.
    if means.shape == (1, d) and pages < n:
        centres = means
        offsets = points
    else:
        centres = np.zeros((pages, d))
        offsets = points - means
    try:
        normals = Mixture.of([1.0] * pages, centres, stack, model)
    except CollapseError:
        raise GMMError("Sigma is not positive definite, so there is no density.") from None
    if pages < n:
        return np.exp(score(normals, offsets, missing="drop").log_densities)
    # Each row has a component of its own, so there is no table of rows by components to fill.
    has_missing(offsets)
    z = np.einsum("...ij,...j" if model is FULL else "...ij,...j->...j", normals.whiteners, offsets)
    return np.exp(normals.log_peaks - np.einsum("ij,ij->i", z, z) / 2)
