"""`randg`, and the distributions that are made from gamma draws."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...core.arrays import Floats
from ...errors import GMMError
from .rng import RandStream
from .sizes import drawn


def randg(a: ArrayLike = 1, *sizes: Any) -> Any:
    """Draw gamma numbers of shape `a` and scale 1. Shapes are as for `normrnd`.

    See Also
    --------
    gamrnd

    Examples
    --------
    >>> _ = rng(0)
    >>> round(7 * randg(5), 4)
    68.9857
    """
    return drawn(RandStream.gammas, sizes, a=a)


def gamrnd(a: ArrayLike, b: ArrayLike, *sizes: Any) -> Any:
    """Draw gamma numbers of shape `a` and scale `b`, or rate 1 / b. Shapes are as for `normrnd`.

    See Also
    --------
    randg, chi2rnd, betarnd

    Examples
    --------
    >>> _ = rng(0)
    >>> gamrnd([1, 2, 3], 2).round(4)
    array([7.1297, 6.0918, 2.101 ])
    """
    return drawn(lambda stream, a, b: b * stream.gammas(a), sizes, a=a, b=b)


def chi2rnd(nu: ArrayLike, *sizes: Any) -> Any:
    """Draw chi-square numbers with `nu` degrees of freedom. Shapes are as for `normrnd`.

    See Also
    --------
    gamrnd, wishrnd

    Examples
    --------
    >>> _ = rng(0)
    >>> round(chi2rnd(10), 4)
    19.7102
    """
    return drawn(lambda stream, nu: 2 * stream.gammas(nu / 2), sizes, nu=nu)


def trnd(nu: ArrayLike, *sizes: Any) -> Any:
    """Draw from Student's t distribution with `nu` degrees of freedom. Shapes are as for `normrnd`.

    See Also
    --------
    normrnd, chi2rnd

    Examples
    --------
    >>> _ = rng(0)
    >>> round(trnd(10), 4)
    1.0585
    """
    return drawn(_students, sizes, nu=nu)


def _students(stream: RandStream, nu: Floats) -> Floats:
    if not nu.all():
        raise GMMError("nu, the degrees of freedom, must be above 0.")
    with np.errstate(divide="ignore", over="ignore"):  # A tiny nu gives draws beyond all doubles.
        return stream.normals(len(nu)) * np.sqrt(nu / (2 * stream.gammas(nu / 2)))


def betarnd(a: ArrayLike, b: ArrayLike, *sizes: Any) -> Any:
    """Draw beta numbers, whose mean is a / (a + b). Shapes are as for `normrnd`.

    See Also
    --------
    gamrnd, binornd

    Examples
    --------
    >>> betarnd(2, 5, 3, 4).shape
    (3, 4)
    """
    return drawn(_betas, sizes, a=a, b=b)


def _betas(stream: RandStream, a: Floats, b: Floats) -> Floats:
    if not np.logical_or(a, b).all():
        raise GMMError("a and b are both 0. At least one of them must be above 0.")
    x = stream.gammas(a)
    total = x + stream.gammas(b)
    if not total.all():  # Tiny shapes let both gammas underflow. In the limit, a draw is 0 or 1.
        lost = np.flatnonzero(total == 0)
        x[lost] = stream.uniforms(len(lost)) < a[lost] / (a + b)[lost]
        total[lost] = 1
    return np.divide(x, total, out=x)
