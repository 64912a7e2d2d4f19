"""The one place where MATLAB's layout of parameters meets the engine's."""

from typing import Any

import numpy as np

from ..core.arrays import Floats, frozen_copy
from ..core.model.covariance_models import CovarianceModel, model_named
from ..core.model.mixture import Mixture, diagonals
from ..errors import CollapseError, GMMError
from .arrays import doubles_from, shape_text, shares_from
from .options import is_omitted

# Relative to the standard deviations, so that it does not depend on units.
_ASYMMETRY = 1e-10


def sigma_of(mixture: Mixture) -> Floats:
    """Return the covariances with the component axis last, or without it if they are shared."""
    covariances = mixture.covariances
    return frozen_copy(covariances[0] if mixture.model.shared else np.moveaxis(covariances, 0, 2))


def covariance_stack(Sigma: Floats, count: int, d: int, name: str = "Sigma") -> Floats:
    """Return 1 or `count` symmetric covariances, component axis first, from any MATLAB shape."""
    shape = Sigma.shape
    if Sigma.ndim < 2 or (d == 1 and shape == (count, 1)):
        Sigma = Sigma.reshape((1, 1, -1) if d == 1 and Sigma.size > 1 else (1, -1))
    if Sigma.shape[:2] not in ((d, d), (1, d)) or Sigma.shape[2:] not in ((), (1,), (count,)):
        hint = " Put the component axis last: np.moveaxis(S, 0, -1)." * (shape == (count, d, d))
        raise GMMError(
            f"{name} is {shape_text(shape)}, but must be {d}-by-{d}-by-{count}, or 1-by-{d}-by-"
            f"{count} for diagonals, or {d}-by-{d} or 1-by-{d} for one that all share.{hint}"
        )
    stack = Sigma[None] if Sigma.ndim == 2 else Sigma.transpose(2, 0, 1)
    if stack.shape[1] == 1 or stack.tobytes() == stack.mT.tobytes():
        return stack
    deviations = np.sqrt(np.abs(diagonals(stack)))
    lopsided = np.abs(stack - stack.mT) > _ASYMMETRY * deviations[:, None] * deviations[:, :, None]
    if lopsided.any():
        c, i, j = np.argwhere(lopsided)[0]
        raise GMMError(
            f"Covariance {c + 1} of {name} is not symmetric: entry ({i + 1},{j + 1}) is "
            f"{stack[c, i, j]} and entry ({j + 1},{i + 1}) is {stack[c, j, i]}. If that is "
            "rounding, pass (S + S.T) / 2. If not, check that the component axis is the last one."
        )
    return (stack + stack.mT) / 2


def proportions_from(p: Any, k: int, name: str) -> Floats:
    """Return k proportions that sum to 1."""
    proportions = np.full(k, 1 / k) if is_omitted(p) else shares_from(p, name, k)
    total = proportions.sum()
    # Dividing what already sums to 1 would only change the last bit of a saved model.
    return proportions if abs(total - 1) < 1e-14 else proportions / total


def mixture_from(mu: Any, Sigma: Any, p: Any, model: CovarianceModel | None = None) -> Mixture:
    """Return the mixture that MATLAB's arrays describe; by default, Sigma's shape sets its form."""
    means = doubles_from(mu, "mu")
    sigma = doubles_from(Sigma, "Sigma")
    if means.ndim < 2:
        # Three plain vectors are the means, variances and proportions of one variable.
        are_vectors = sigma.ndim < 2 and np.size(p) == means.size
        is_univariate = are_vectors or sigma.size == 1 or sigma.shape[:2] == (1, 1)
        means = means.reshape((-1, 1) if is_univariate else (1, -1))
    if means.ndim != 2 or means.size == 0:
        raise GMMError(f"mu is {shape_text(means.shape)}, but must have one row per component.")
    k, d = means.shape
    stack = covariance_stack(sigma, k, d)
    is_full = stack.shape[1] == d
    is_shared = len(stack) == 1 and sigma.ndim < 3
    if model is None:
        model = model_named("full" if is_full else "diagonal", is_shared or len(stack) < k)
    needed = (1 if model.shared else k, model.depth(d), d)
    if stack.shape != needed:
        shape = (*needed[1:], *(() if model.shared else (k,)))
        raise GMMError(
            f"Sigma is {shape_text(sigma.shape)}, but the covariance options ({model}) call "
            f"for {shape_text(shape)}. Change one or the other."
        )
    if model.form == "spherical" and np.ptp(stack, axis=2).any():
        raise GMMError("A spherical Sigma must have the same variance in every column.")
    try:
        return Mixture.of(proportions_from(p, k, "p"), means, stack, model)
    except CollapseError as error:
        raise GMMError(
            f"{error} Each variance in Sigma must be positive, and no variable may be an exact "
            "combination of others."
        ) from None
