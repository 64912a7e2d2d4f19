"""`mvnpdf`: the multivariate normal density."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arguments.arrays import doubles_from, matrix_from, shape_text
from ..arguments.axis_order import covariance_stack
from ..core.arrays import Floats
from ..core.covariance_models import DIAGONAL, FULL
from ..core.mixture import Mixture
from ..core.scores import score
from ..errors import CollapseError, GMMError
from .random.mvnrnd import dimension_of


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
    points = matrix_from(X)
    means = np.atleast_2d(doubles_from(0 if mu is None or np.size(mu) == 0 else mu, "mu"))
    if Sigma is None or np.size(Sigma) == 0:
        Sigma = np.ones((1, max(points.shape[1], means.shape[1])))
    sigma = doubles_from(Sigma, "Sigma")
    d = dimension_of(sigma)
    points, means = (a.reshape(1, d) if a.shape == (d, 1) else a for a in (points, means))
    pages = sigma.shape[2] if sigma.ndim == 3 else 1
    n = max(len(points), len(means), pages)
    widths_agree = points.shape[1] == d and (means.shape[1:] == (d,) or means.size == 1)
    if not widths_agree or {len(points), len(means), pages} - {1, n}:
        raise GMMError(
            f"X is {shape_text(points.shape)}, mu is {shape_text(means.shape)} and Sigma is "
            f"{shape_text(sigma.shape)}. They need the same variables, and 1 or n rows or pages."
        )
    offsets = np.broadcast_to(points - means, (n, d))
    stack = covariance_stack(sigma, pages, d)
    model = FULL if stack.shape[1] == d else DIAGONAL
    try:
        normals = [Mixture.of([1.0], np.zeros((1, d)), page, model) for page in stack]
    except CollapseError:
        raise GMMError("Sigma is not positive definite, so there is no density.") from None
    parts = zip(normals, np.split(offsets, pages), strict=True)
    return np.exp(np.concatenate([score(*part, missing="drop").log_densities for part in parts]))
