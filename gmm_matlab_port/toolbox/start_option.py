"""The `Start` option of `fitgmdist`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..arguments.arrays import array_from, matrix_of_shape, require_same_row_order, vector_from
from ..arguments.axis_order import mixture_from
from ..arguments.columns import column_indices, names_of, require_columns, require_same_columns
from ..arguments.options import spellings
from ..core.arrays import Floats, Numbers
from ..core.data.out_of_core import open_data
from ..core.data.rows import Data
from ..core.fitting.m_step import MStep
from ..core.model.covariance_models import CovarianceModel
from ..core.model.mixture import Mixture
from ..core.starts.seeding import plus_plus
from ..core.starts.starts import from_groups, from_means
from ..errors import GMMError, warn
from .gmdistribution import gmdistribution
from .random.randperm import distinct_sample
from .random.rng import global_stream

RANDOM_STARTS = ("plus", "randSample")
PARAMETERS = spellings(("mu", "Sigma", "ComponentProportion"))


def random_start(method: str, data: Data, k: int, variances: Floats, step: MStep) -> Mixture:
    """Draw k rows as means, with equal proportions, and the columns' variances plus the ridge."""
    stream = global_stream()
    variances = variances + step.ridge
    if method == "plus":
        means = plus_plus(data, stream.uniforms(k), 1 / np.sqrt(variances))
    else:
        means, _ = data.take(distinct_sample(stream, data.n_rows, k))
    return from_means(means, variances, step)


def given_start(start: Any, X: Any, values: Numbers, k: int, step: MStep) -> Mixture:
    """Return the start that parameters or labels describe. `values` are the numbers of X."""
    if isinstance(start, gmdistribution | Mapping):
        return parameter_start(start, X, (k, values.shape[1]), step.model)
    require_same_row_order(X, start, "X and Start")
    labels = vector_from(start, "A Start of labels", len(values), finite=False)
    if not np.isin(labels[~np.isnan(labels)], np.arange(1, k + 1)).all():
        raise GMMError(
            f"The labels in Start must be whole numbers from 1 to {k}. Add 1 to 0-based ones."
        )
    groups = (open_data(values, (labels == c).astype(float), "drop") for c in range(1, k + 1))
    return from_groups(groups, step)


def _fields_of(start: Mapping[str, Any]) -> dict[str, Any]:
    """Return the fields that count, named in any case. As in MATLAB, there may be others."""
    known = {spelling.lower(): name for spelling, name in PARAMETERS.items()}
    fields = {known[key]: v for name, v in start.items() if (key := str(name).lower()) in known}
    fields |= {PARAMETERS[name]: value for name, value in start.items() if name in PARAMETERS}
    for name in () if "ComponentProportion" in fields else start:
        if str(name).lower().startswith(("comp", "pcomp")):
            warn(f"The field {name!r} of Start is ignored. Did you mean 'ComponentProportion'?")
    return fields


def parameter_start(
    start: Any, X: Any, shape: tuple[int | None, int], model: CovarianceModel | None
) -> Mixture:
    """Return the start that a model or a struct describes. For None, its own k or model holds."""
    if isinstance(start, gmdistribution):
        model = model or start.mixture.model
        if (names := names_of(X)) and start.VariableNames:
            require_columns(start.VariableNames, names, "X", "Rename them, or pass an array.")
            columns = column_indices(names, start.NumVariables, start.VariableNames)
            start = gmdistribution.wrap(start.mixture.marginal(columns))
        start = {name: getattr(start, name) for name in ("mu", "Sigma", "ComponentProportion")}
    if not isinstance(start, Mapping):
        raise GMMError(
            "Start must be a model, or a dict with 'mu' and 'Sigma'. Classes are Labels."
        )
    fields = _fields_of(start)
    if not {"mu", "Sigma"} <= fields.keys():
        raise GMMError("A Start of parameters needs both 'mu' and 'Sigma'.")
    for name in ("mu", "Sigma"):
        require_same_columns(X, fields[name], f"The {name} of Start")
    mu = array_from(fields["mu"], "mu")
    size = shape[0] or max(1, mu.size // shape[1]), shape[1]
    meaning = "one row for each component and one column for each variable"
    mu = matrix_of_shape(mu, "The mu of Start", size, meaning)
    return mixture_from(mu, fields["Sigma"], fields.get("ComponentProportion"), model)
