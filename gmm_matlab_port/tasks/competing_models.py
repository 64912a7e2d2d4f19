"""From the options of `fitgmauto` to the covariance models that compete."""

from typing import Any

import numpy as np

from ..arguments.options import choice, flag
from ..core.model.covariance_models import (
    FACTORS,
    FORMS,
    MODELS,
    default_models,
    factor_model,
    model_named,
)
from ..core.model.covariance_models import CovarianceModel as Model
from ..errors import GMMError, counted, listed


def competing_models(
    types: Any, shared: bool | None, codes: Any, factors: int | None, d: int, variational: bool
) -> list[Model]:
    """Return the covariance models that compete."""
    if "tied" in map(str.lower, map(str, _several(types))):
        raise GMMError(
            "scikit-learn's 'tied' is `CovarianceType='full'` with `SharedCovariance=True`."
        )
    forms = {choice("CovarianceType", name, FORMS) for name in _several(types)} or set(FORMS)
    sharing = (False, True) if shared is None else (flag("SharedCovariance", shared),)
    classic = [model_named(form, share) for form in FORMS if form in forms for share in sharing]
    named = {choice("CovarianceModel", code, [*MODELS, FACTORS]) for code in _several(codes)}
    named |= {FACTORS} if factors and not named else set()
    if factors and FACTORS not in named:
        raise GMMError("`NumFactors` belongs to `CovarianceModel='factors'`. Name that too.")
    if named and (types is not None or (shared is not None and named != {FACTORS})):
        raise GMMError("Give either `CovarianceModel`, or `CovarianceType` and `SharedCovariance`.")
    if variational and (others := named - {model.code for model in classic}):
        raise GMMError(
            f"Variational Bayes has no prior for {listed(sorted(others))}. Use Method 'EM', or "
            f"choose from {listed(model.code for model in classic)}."
        )
    if not named:
        is_open = types is None and shared is None and not variational
        return default_models(d) if is_open else classic
    if FACTORS in named and (factors or 1) >= d:
        raise GMMError(f"{counted(factors or 1, 'factor')} would need more columns than {d}.")
    models = [*MODELS.values(), *(factor_model(factors or 1, share) for share in sharing)]
    return [model for model in models if model.code in named]


def _several(names: Any) -> list[Any]:
    if isinstance(names, str):
        return [name.strip() for name in names.split(",")]
    return [] if names is None else np.ravel(names).tolist()
