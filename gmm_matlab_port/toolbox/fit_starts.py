"""The starts of `fitgmdist`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..core.arrays import Floats, Numbers
from ..core.data import Data
from ..core.errors import GMMError
from ..core.groups import group_sums
from ..core.maximize import Regularization, maximize
from ..core.mixture import Mixture, in_form
from ..core.seeding import plus_plus
from ..core.structure import Structure
from ..core.tall import open_data
from .distribution import gmdistribution
from .inputs import Names, column_indices, shape_text, vector_from
from .layout import mixture_from
from .options import resolve
from .permutations import distinct_sample
from .stream import RandStream

RANDOM_STARTS = ("plus", "randSample")
_FIELDS = {name: name for name in ("mu", "Sigma", "ComponentProportion")}
_FIELDS["PComponents"] = "ComponentProportion"


def random_start(
    method: str, data: Data, k: int, variances: Floats, structure: Structure, ridge: float
) -> Mixture:
    """Draw k rows as means. Proportions are equal, and covariances are the columns' variances."""
    stream = RandStream.getGlobalStream()
    if method == "plus":
        scales = 1 / np.sqrt(np.where(variances > 0, variances, np.inf))
        means = plus_plus(data, stream.uniforms(k), scales)
    else:
        means, _ = data.take(distinct_sample(stream, data.n_rows, k))
    covariance = in_form(np.diag(variances + ridge)[None], structure)
    return Mixture.of(np.full(k, 1 / k), means, covariance, structure)


def given_start(
    start: Any, values: Numbers, names: Names, k: int, structure: Structure, ridge: float
) -> Mixture:
    """Return the start that parameters or labels describe."""
    if isinstance(start, gmdistribution):
        if names and start.VariableNames and set(names) == set(start.VariableNames):
            columns = column_indices(names, len(names), start.VariableNames)
            start = gmdistribution.wrap(start.mixture.marginal(columns))
        start = {name: getattr(start, name) for name in ("mu", "Sigma", "ComponentProportion")}
    if isinstance(start, Mapping):
        return _from_parameters(start, (k, values.shape[1]), structure, ridge)
    labels = vector_from(start, "A Start of labels", len(values), finite=False)
    if not np.isin(labels[~np.isnan(labels)], np.arange(1, k + 1)).all():
        raise GMMError(
            f"The labels in Start must be whole numbers from 1 to {k}. Add 1 to 0-based ones."
        )
    groups = (open_data(values, (labels == c).astype(float), "drop") for c in range(1, k + 1))
    return maximize(group_sums(groups, structure), structure, Regularization(ridge))


def _from_parameters(
    start: Mapping[str, Any], shape: tuple[int, int], structure: Structure, ridge: float
) -> Mixture:
    fields = resolve("Start", start.items(), _FIELDS)
    if not {"mu", "Sigma"} <= fields.keys():
        raise GMMError("A Start of parameters needs both 'mu' and 'Sigma'.")
    mu = np.asarray(fields["mu"])
    if mu.ndim < 2 and 1 in shape and mu.size == max(shape):
        mu = mu.reshape(shape)
    if mu.shape != shape:
        raise GMMError(
            f"The mu of Start is {shape_text(mu.shape)}, but must be {shape_text(shape)}: "
            "one row for each component and one column for each variable."
        )
    mixture = mixture_from(mu, fields["Sigma"], fields.get("ComponentProportion"), structure)
    if ridge == 0:
        return mixture
    covariances = mixture.covariances + ridge * in_form(np.eye(shape[1])[None], structure)
    return Mixture.of(mixture.weights, mixture.means, covariances, structure)
