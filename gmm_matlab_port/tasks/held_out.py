"""Cross-validation of a finished fit: how its own rows would score, had it not seen them."""

import contextlib
import operator
from functools import reduce
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.data.rows import Rows, as_rows, has_missing
from ..core.data.sums import Sums
from ..core.fitting.m_step import MStep
from ..core.inference.conditioning import completed
from ..core.inference.scores import score
from ..core.model.mixture import Mixture
from ..errors import CollapseError
from .refit import is_overconfident, parameter_shares, refit

_FOLDS = 20
_ITERATIONS = 10
# The record keeps so many quantiles, evenly spaced in the logarithm of the share.
_QUANTILES = 80


class Fold(NamedTuple):
    """Some rows, and the mixture as it would be without them.

    Missing values have been drawn, so that every row can stand for any choice of columns. The
    mixture fits its own draws too well, and `offset` is what the scores lack for that reason.
    """

    mixture: Mixture
    values: Floats
    weights: Floats
    offset: float = 0.0


def held_out_folds(
    mixture: Mixture, rows: Rows, step: MStep, n: float, generator: np.random.Generator
) -> list[Fold]:
    """Return the folds of a mixture that was fitted to n rows, of which these may be a sample.

    One M step on the sums of the other rows stands for the refit, so all the folds together cost
    about one sweep. With missing values EM is slower to forget a row, and takes several steps.
    """
    values, weights = rows.take(np.arange(rows.n_rows))
    # A row's weight beyond 1 stands for other observations, which stay in the fit.
    own = np.minimum(weights, 1.0)
    kept = Sums.zero(mixture.means, mixture)
    kept = as_rows(values, weights - own).sweep(mixture) if weights.max() > 1 else kept
    unseen = max(n - rows.total_weight, 0.0) * mixture.weights
    kept = kept.with_pseudo_observations(unseen, step.without_ridge(mixture))
    parts = np.array_split(generator.permutation(len(values)), min(_FOLDS, len(values)))
    sums = [as_rows(values[part], own[part]).sweep(mixture) for part in parts]
    is_incomplete = has_missing(values)
    folds = []
    for place, part in enumerate(parts):
        rest = reduce(operator.add, sums[:place] + sums[place + 1 :], kept)
        fitted = _valid_fit(rest, mixture, step)
        if is_incomplete and is_overconfident(mixture, n) and n < rows.total_weight + 1:
            others = weights.copy()
            others[part] -= own[part]
            with contextlib.suppress(CollapseError):
                fitted = refit(fitted, as_rows(values, others), step, _ITERATIONS)
        folds.append(Fold(fitted, values[part], weights[part]))
    return _completed(folds, mixture, generator) if is_incomplete else folds


def _completed(folds: list[Fold], mixture: Mixture, generator: np.random.Generator) -> list[Fold]:
    """Draw the missing values. The overconfidence on the known ones shows that on the others."""
    values = np.vstack([fold.values for fold in folds])
    held_out = np.concatenate([score(f.mixture, f.values).log_densities for f in folds])
    gains = score(mixture, values).log_densities - held_out
    # Without the highest, since a row that had a component to itself gains without bound.
    gain = max(0.0, np.minimum(gains, np.quantile(gains, 0.95)).mean())
    offset = float(gain * (1 / parameter_shares(mixture, np.isnan(values)).mean() - 1))
    return [
        fold._replace(values=completed(fold.mixture, fold.values, generator), offset=offset)
        for fold in folds
    ]


def _valid_fit(sums: Sums, mixture: Mixture, step: MStep) -> Mixture:
    """Return the M step's result, without the smallest components if they lack the rows."""
    by_size: Ints = np.argsort(sums.counts, kind="stable")
    for dropped in range(mixture.n_components):
        kept = np.sort(by_size[dropped:])
        try:
            start = mixture.select(kept) if dropped else mixture
            return step.for_components(kept)(sums.select(kept), start)
        except CollapseError:
            continue
    return mixture


def tail_of(mixture: Mixture, rows: Rows, step: MStep, n: float) -> tuple[Floats, Floats]:
    """Return ascending shares, and the scores that new rows exceed with those chances.

    A score is minus the log density. Of m rows that the fit has not seen, the r-th highest is
    exceeded by one more with the chance r / (m + 1), whatever their distribution.
    """
    folds = held_out_folds(mixture, rows, step, n, np.random.default_rng(0))
    log_densities = np.concatenate(
        [score(f.mixture, f.values).log_densities - f.offset for f in folds]
    )
    order = np.argsort(log_densities)
    counts = np.concatenate([fold.weights for fold in folds])[order].cumsum()
    ranks = np.unique(np.floor(np.geomspace(1, max(counts[-1], 1), _QUANTILES)))
    places = np.searchsorted(counts, ranks - 1e-6).clip(max=len(counts) - 1)
    return ranks / (counts[-1] + 1), -log_densities[order[places]]
