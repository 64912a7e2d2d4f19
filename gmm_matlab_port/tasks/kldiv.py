"""`kldiv`: how far one mixture is from another."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..arguments.columns import column_indices, require_columns
from ..arguments.options import accepts_pairs, whole
from ..core.data.memory import require_memory
from ..core.inference.scores import score
from ..errors import GMMError
from ..toolbox.gmdistribution import gmdistribution, model_from
from ..toolbox.random.mvnrnd import draw_mixture
from ..toolbox.random.rng import stream_for

# Batches use the same memory again, and fresh memory costs a good part of the draws.
_BATCH_ROWS = 10_000


class Divergence(NamedTuple):
    """An estimate in nats, and its standard error."""

    value: float
    standard_error: float


@accepts_pairs()
def kldiv(
    gm1: gmdistribution,
    gm2: gmdistribution,
    *pairs: Any,
    NumSamples: int = 100_000,
    Seed: int | None = None,
) -> Divergence:
    """Estimate the Kullback-Leibler divergence, the mean of log(p1 / p2) over draws from `gm1`.

    Parameters
    ----------
    gm1, gm2 : gmdistribution
        Over the same variables, which are matched by name if both have names.
    *pairs : 'Name', value, ...
    NumSamples : int, default 100000
    Seed : int, optional
        By default a fixed private one.

    Returns
    -------
    Divergence
        The named tuple (value, standard_error).

    See Also
    --------
    validate

    References
    ----------
    Kullback and Leibler (1951). On information and sufficiency. Annals of Mathematical
    Statistics 22.

    Examples
    --------
    >>> value, error = kldiv(gmdistribution(0, 1), gmdistribution(1, 1))
    >>> abs(value - 0.5) < 3 * error
    True
    """
    first = model_from(gm1, "gm1").mixture
    second = model_from(gm2, "gm2").mixture
    n = whole("NumSamples", NumSamples, least=2)
    d = first.n_columns
    if second.n_columns != d:
        raise GMMError(
            f"gm1 has {d} variables and gm2 has {second.n_columns}. They must have the same "
            "columns; pick them with marginal."
        )
    if (names := gm1.VariableNames) and (others := gm2.VariableNames) and names != others:
        require_columns(names, others, "gm2", "Both models need the same columns.")
        second = second.marginal(column_indices(names, d, others))
    require_memory(2 * n, f"A sample of {n:,} rows")
    stream = stream_for(0 if Seed is None else Seed)
    log_ratios = np.empty(n)
    for batch in np.array_split(log_ratios, math.ceil(n / _BATCH_ROWS)):
        rows, _ = draw_mixture(stream, first, len(batch))
        batch[:] = score(first, rows).log_densities - score(second, rows).log_densities
    return Divergence(float(log_ratios.mean()), float(np.std(log_ratios, ddof=1) / math.sqrt(n)))
