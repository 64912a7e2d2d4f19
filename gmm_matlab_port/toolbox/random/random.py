"""`random`: rows drawn from a mixture, or numbers from a distribution that is named."""

from typing import Any

from ...arguments.options import accepts_pairs, choice
from ...errors import GMMError, counted
from ..gmdistribution import gmdistribution, model_from
from .poissrnd import binornd, poissrnd, unidrnd
from .rand import exprnd, lognrnd, normrnd, unifrnd
from .randg import betarnd, chi2rnd, gamrnd, trnd

_DISTRIBUTIONS: dict[str, Any] = {
    "Beta": betarnd,
    "Binomial": binornd,
    "Chisquare": chi2rnd,
    "chi2": chi2rnd,
    "Discrete Uniform": unidrnd,
    "unid": unidrnd,
    "Exponential": exprnd,
    "Gamma": gamrnd,
    "Lognormal": lognrnd,
    "Normal": normrnd,
    "Poisson": poissrnd,
    "T": trnd,
    "Uniform": unifrnd,
}


def _by_name(name: str, *arguments: Any, **options: Any) -> Any:
    draw = _DISTRIBUTIONS[choice("The distribution", name, _DISTRIBUTIONS)]
    if len(arguments) < (needed := draw.__code__.co_argcount) or options:
        raise GMMError(
            f"random({name!r}, ...) takes {counted(needed, 'parameter')}, then sizes, and no "
            f"options. See help({draw.__name__})."
        )
    return draw(*arguments)


@accepts_pairs(first=model_from, by_name=_by_name)
def random(
    gm: gmdistribution | str, n: Any = 1, *pairs: Any, Seed: int | None = None, nargout: int = 1
) -> Any:
    """Draw rows from the mixture.

    With a name in place of the model, ``random('Poisson', 4, 1, 3)`` is ``poissrnd(4, 1, 3)``.

    Parameters
    ----------
    gm : gmdistribution
    n : int, default 1
    *pairs : 'Name', value, ...
    Seed : int, optional
        Draw as after ``rng(Seed)``, but leave the global stream alone.
    nargout : int, default 1

    Returns
    -------
    Y : (n, d) ndarray
    compIdx : (n,) ndarray of int
        The component of each row, from 1.

    See Also
    --------
    mvnrnd, validate

    Examples
    --------
    >>> _ = rng(0)
    >>> random(gmdistribution([[1, 2], [-3, -5]], [1, 1])).round(4)
    array([[-1.1661, -7.2588]])
    """
    return model_from(gm).random(n, Seed=Seed, nargout=nargout)
