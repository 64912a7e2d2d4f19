"""Splitting a component and merging two: the ways out of a local optimum."""

import contextlib
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ...errors import CollapseError
from ..arrays import NOTHING, Floats, Ints
from ..data.rows import IncompleteRows, Rows, work_per_row
from ..data.threads import map_in_order
from ..fitting.em import log_likelihood_of
from ..fitting.squarem import run_squarem
from ..inference.conditioning import fill_with_means
from ..inference.scores import score
from ..model.mixture import Mixture, outer_squares
from .problem import Problem

_LEAST_POSTERIOR = 0.01
_TRIAL_ITERATIONS, _REFINING_ITERATIONS = 4, 13
_MOST_MERGES, _BATCH_VALUES = 8, 1 << 18
# The halves of a split lie this many standard deviations to either side of their parent.
_OFFSET = 0.8
# How much closer than usual some rows must lie to be tried as a component of their own.
_CLUMP = 0.02


class Move(NamedTuple):
    """Components to take out of a mixture, and those to put in their place."""

    gain: float
    """The estimated change of the log-likelihood."""
    old: tuple[int, ...]
    weights: Floats
    means: Floats
    covariances: Floats


def apply(problem: Problem, mixture: Mixture, moves: Sequence[Move]) -> Mixture:
    """Return the mixture after moves that touch different components."""
    old = {c for move in moves for c in move.old}
    kept = [c for c in range(mixture.n_components) if c not in old]
    parts = zip((part.take(kept, 0) for part in mixture[:3]), *(m[2:] for m in moves), strict=True)
    parents = kept + [move.old[0] for move in moves for _ in move.weights]
    axes = mixture.axes.take(parents, 0) if mixture.axes.size else NOTHING
    weights, means, covariances = map(np.concatenate, parts)
    return problem.step_for(mixture.model).nearest(weights, means, covariances, axes)


def splits(problem: Problem, mixture: Mixture) -> list[Move]:
    """Return the best split of each component, best first, by EM on that component's rows.

    Most moves leave most components alone, so one with the same rows as before splits as before.
    """
    values, weights, k = problem.sample.values, problem.sample.weights, mixture.n_components
    posteriors = score(mixture, values, posteriors=True).posteriors.T
    if isinstance(problem.sample, IncompleteRows):
        values = fill_with_means(mixture, values)
    owned = zip(np.packbits(posteriors > 0.5, axis=1), mixture.means, strict=True)
    # A component that is the most probable for no row is known by its mean.
    keys = [(mixture.model, (rows if rows.any() else mean).tobytes()) for rows, mean in owned]

    def split(c: int) -> tuple[float, Mixture] | None:
        members = np.flatnonzero(posteriors[c] > _LEAST_POSTERIOR)
        rows = Rows(values[members], weights[members] * posteriors[c, members])
        return _best_split(problem, rows, mixture.select(np.array([c])))

    new, found = [c for c in range(k) if keys[c] not in problem.splits], []
    results = map_in_order(split, new, len(values) * work_per_row(mixture) / k)
    problem.splits.update(zip((keys[c] for c in new), results, strict=True))
    for c, key in enumerate(keys):
        if known := problem.splits[key]:
            gain, (shares, means, covariances, *_) = known
            found.append(Move(gain, (c,), shares * mixture.weights[c], means, covariances))
    return sorted(found, key=lambda move: -move.gain)


def _best_split(problem: Problem, rows: Rows, parent: Mixture) -> tuple[float, Mixture] | None:
    """Return the gain and the two halves, unless the rows are too few or every split collapses."""
    least, step = parent.model.least_rows(rows.n_columns), problem.step_for(parent.model)
    if rows.n_rows < 2 or rows.total_weight < 2 * least - 0.5:
        return None
    trials = []
    for start in _pairs(parent, rows, problem.deviations):
        with contextlib.suppress(CollapseError):
            trials.append(run_squarem(rows, start, step, 0.0, limit=_TRIAL_ITERATIONS))
    for trial in sorted(trials, key=lambda fit: -fit.log_likelihood):
        with contextlib.suppress(CollapseError):
            fit = run_squarem(rows, trial.mixture, step, 0.1, limit=_REFINING_ITERATIONS)
            if fit.mixture.weights.min() * rows.total_weight >= 0.9 * least:
                return fit.log_likelihood - log_likelihood_of(rows, parent), fit.mixture
    return None


def _pairs(parent: Mixture, rows: Rows, deviations: Floats) -> Iterator[Mixture]:
    """Yield two-component starts, one for each way in which a component can hide two."""
    mean, matrix, model = parent.means[0], parent.covariances[0], parent.model
    whitener, is_diagonal = parent.whiteners[0], len(matrix) == 1
    offsets = rows.values - mean
    # Not a matrix product, after which the threads of BLAS would spin and slow our own.
    z = offsets * whitener if is_diagonal else np.einsum("nj,ij->ni", offsets, whitener)
    radii = np.einsum("ij,ij->i", z, z)
    # The first M step restores what the model asks beyond the stored shape.
    pair = partial(Mixture.of, model=model)

    # Side by side: along the longest axis, and along that of least kurtosis, which is where two
    # equal groups show even if the component is narrow there.
    if is_diagonal:
        widest = (matrix[0] / deviations**2).argmax()
        directions = [(np.arange(len(mean)) == widest) * 1.0]
    else:
        longest = np.linalg.eigh(matrix / deviations / deviations[:, None])[1][:, -1]
        directions = [whitener @ (longest * deviations)]
    if 1 < len(mean) < len(z):
        fourth = np.einsum("ni,nj->ij", z * (rows.weights * radii)[:, None], z)
        directions.append(np.linalg.eigh(fourth)[1][:, 0])
    for direction in directions:
        step = _OFFSET * direction / np.linalg.norm(direction)
        shift = step / whitener[0] if is_diagonal else np.linalg.solve(whitener, step)
        narrower = matrix - shift * (shift if is_diagonal else shift[:, None])
        yield pair([0.5, 0.5], [mean - shift, mean + shift], [narrower] * 2)
    # A small group at the edge.
    share = min(0.3, 3 * len(mean) / rows.total_weight)
    outermost = rows.values[(radii * np.minimum(rows.weights, 1.0)).argmax()]
    yield pair([1 - share, share], [mean, outermost], [matrix, matrix])
    if not model.own_parameters(len(mean)):
        return
    # One inside the other.
    yield pair([0.5, 0.5], [mean, mean], [0.3 * matrix, 1.7 * matrix])
    # A clump so tight that its rows are neighbours when sorted along an axis.
    order, span = np.argsort(z[:, 0]), model.least_rows(len(mean)) + 2
    if len(order) > 4 * span:
        distances = np.linalg.norm(np.diff(z[order], axis=0), axis=1)
        paths = np.convolve(distances, np.ones(span), "valid")
        shortest, usual = np.sort(paths)[[0, len(paths) // 2]]
        if 0 < shortest < _CLUMP * usual:
            centre = rows.values[order[paths.argmin()]]
            yield pair([1 - share, share], [mean, centre], [matrix, shortest**2 * matrix])


def merges(problem: Problem, mixture: Mixture) -> list[Move]:
    """Return the least harmful merges, best first. Each keeps the pair's mean and covariance."""
    pairs = np.argwhere(~np.tri(mixture.n_components, dtype=bool))
    if len(pairs) > _MOST_MERGES:
        batches = np.array_split(
            pairs, 1 + len(pairs) * mixture.covariances[0].size // _BATCH_VALUES
        )
        costs = np.concatenate([_merging_costs(mixture, batch) for batch in batches if len(batch)])
        pairs = pairs[np.argsort(costs, kind="stable")[:_MOST_MERGES]]
    before, found = log_likelihood_of(problem.sample, mixture), []
    for pair, *merged in zip(pairs.tolist(), *_merged(mixture, pairs), strict=True):
        move = Move(0.0, tuple(pair), *(part[None] for part in merged))
        with contextlib.suppress(CollapseError):
            after = log_likelihood_of(problem.sample, apply(problem, mixture, [move]))
            found.append(move._replace(gain=after - before))
    return sorted(found, key=lambda move: -move.gain)


def _merged(mixture: Mixture, pairs: Ints) -> tuple[Floats, Floats, Floats]:
    weights = mixture.weights[pairs].sum(axis=1)
    shares = mixture.weights[pairs] / weights[:, None]
    gaps = np.diff(mixture.means[pairs], axis=1)
    means = mixture.means[pairs[:, 0]] + shares[:, 1:] * gaps[:, 0]
    between = outer_squares(gaps, mixture.covariances.shape[1])
    within = np.einsum("pc,pcij->pij", shares, mixture.covariances[pairs])
    return weights, means, within + shares.prod(axis=1)[:, None, None] * between


def _merging_costs(mixture: Mixture, pairs: Ints) -> Floats:
    """Return the likelihood lost per row if every row belonged to one component for certain."""
    weights, _, covariances = _merged(mixture, pairs)
    if covariances.shape[1] == 1:
        log_volumes = np.log(2 * np.pi * covariances[:, 0]).sum(axis=1)
    else:
        log_volumes = np.linalg.slogdet(2 * np.pi * covariances)[1]
    apart = (mixture.weights * mixture.log_peaks)[pairs].sum(axis=1)
    return apart - weights * (np.log(weights) - log_volumes / 2)
