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
# Two halves that overlap gain slowly, so a shorter trial would favour a few rows at the edge.
_TRIAL_ITERATIONS = 13
_TRIAL_TOLERANCE = 0.1
_MOST_MERGES = 8
_BATCH_VALUES = 1 << 18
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
    unchanged = (part.take(kept, 0) for part in mixture[:3])
    parts = zip(unchanged, *(move[2:] for move in moves), strict=True)
    weights, means, covariances = map(np.concatenate, parts)
    parents = kept + [move.old[0] for move in moves for _ in move.weights]
    axes = mixture.axes.take(parents, 0) if mixture.axes.size else NOTHING
    return problem.step_for(mixture.model).nearest(weights, means, covariances, axes)


def splits(problem: Problem, mixture: Mixture) -> list[Move]:
    """Return the best split of each component, best first, by EM on that component's rows.

    Most moves leave most components alone, so one with the same rows as before splits as before.
    """
    sample = problem.sample
    values = sample.values
    posteriors = score(mixture, values, posteriors=True).posteriors.T
    if isinstance(sample, IncompleteRows):
        values = fill_with_means(mixture, values)
    owned = zip(np.packbits(posteriors > 0.5, axis=1), mixture.means, strict=True)
    # A component that is the most probable for no row is known by its mean.
    keys = [(mixture.model, (rows if rows.any() else mean).tobytes()) for rows, mean in owned]

    def split(c: int) -> tuple[float, Mixture] | None:
        members = np.flatnonzero(posteriors[c] > _LEAST_POSTERIOR)
        rows = Rows(values[members], sample.weights[members] * posteriors[c, members])
        return _best_split(problem, rows, mixture.select(np.array([c])))

    new = [c for c, key in enumerate(keys) if key not in problem.splits]
    results = map_in_order(split, new, len(values) * work_per_row(mixture) / len(keys))
    problem.splits.update(zip((keys[c] for c in new), results, strict=True))
    moves = []
    for c, key in enumerate(keys):
        if known := problem.splits[key]:
            gain, halves = known
            weights = halves.weights * mixture.weights[c]
            moves.append(Move(gain, (c,), weights, halves.means, halves.covariances))
    return sorted(moves, key=lambda move: -move.gain)


def _best_split(problem: Problem, rows: Rows, parent: Mixture) -> tuple[float, Mixture] | None:
    """Return the gain and the two halves, unless the rows are too few or every split collapses."""
    least = parent.model.least_rows(rows.n_columns)
    if rows.n_rows < 2 or rows.total_weight < 2 * least - 0.5:
        return None
    step = problem.step_for(parent.model)
    before = log_likelihood_of(rows, parent)
    best = None
    target = -np.inf
    for start in _pairs(parent, rows, problem.deviations):
        with contextlib.suppress(CollapseError):
            fit = run_squarem(
                rows, start, step, _TRIAL_TOLERANCE, target=target, limit=_TRIAL_ITERATIONS
            )
            has_rows = fit.mixture.weights.min() * rows.total_weight >= 0.9 * least
            if has_rows and fit.log_likelihood > target:
                target = fit.log_likelihood
                best = target - before, fit.mixture
    return best


def _pairs(parent: Mixture, rows: Rows, deviations: Floats) -> Iterator[Mixture]:
    """Yield two-component starts, one for each way in which a component can hide two."""
    [mean] = parent.means
    [covariance] = parent.covariances
    [whitener] = parent.whiteners
    d = len(mean)
    is_diagonal = len(covariance) == 1
    offsets = rows.values - mean
    # Not a matrix product, after which the threads of BLAS would spin and slow our own.
    z = offsets * whitener if is_diagonal else np.einsum("nj,ij->ni", offsets, whitener)
    radii = np.einsum("ij,ij->i", z, z)
    # The first M step restores what the model asks beyond the stored shape.
    pair = partial(Mixture.of, model=parent.model)

    # Side by side: along the longest axis, and along that of least kurtosis, which is where two
    # equal groups show even if the component is narrow there. Each shift is one standard deviation.
    if is_diagonal:
        kurtoses = np.einsum("n,nj->j", rows.weights, np.square(z * z))
        columns = {(covariance[0] / deviations**2).argmax(), kurtoses.argmin()}
        shifts = [(np.arange(d) == j) / whitener[0] for j in sorted(columns)]
    else:
        variances, axes = np.linalg.eigh(covariance / deviations / deviations[:, None])
        shifts = [axes[:, -1] * np.sqrt(variances[-1]) * deviations]
        if d < len(z):
            kurtoses = np.einsum("ni,nj->ij", z * (rows.weights * radii)[:, None], z)
            shifts.append(np.linalg.solve(whitener, np.linalg.eigh(kurtoses)[1][:, 0]))
    for shift in _OFFSET * np.array(shifts):
        narrower = covariance - shift * (shift if is_diagonal else shift[:, None])
        yield pair([0.5, 0.5], [mean - shift, mean + shift], narrower)

    # A small group at the edge.
    share = min(0.3, 3 * d / rows.total_weight)
    outermost = rows.values[(radii * np.minimum(rows.weights, 1.0)).argmax()]
    yield pair([1 - share, share], [mean, outermost], covariance)
    if not parent.model.own_parameters(d):
        return

    # One inside the other.
    yield pair([0.5, 0.5], [mean, mean], [0.3 * covariance, 1.7 * covariance])

    # A clump so tight that its rows are neighbours when sorted along an axis.
    span = parent.model.least_rows(d) + 2
    if len(z) > 4 * span:
        order = np.argsort(z[:, 0])
        distances = np.linalg.norm(np.diff(z[order], axis=0), axis=1)
        paths = np.convolve(distances, np.ones(span), "valid")
        shortest, usual = np.sort(paths)[[0, len(paths) // 2]]
        if 0 < shortest < _CLUMP * usual:
            centre = rows.values[order[paths.argmin()]]
            yield pair([1 - share, share], [mean, centre], [covariance, shortest**2 * covariance])


def merges(problem: Problem, mixture: Mixture) -> list[Move]:
    """Return the least harmful merges, best first. Each keeps the pair's mean and covariance."""
    pairs = np.argwhere(~np.tri(mixture.n_components, dtype=bool))
    if len(pairs) > _MOST_MERGES:
        batch_count = 1 + len(pairs) * mixture.covariances[0].size // _BATCH_VALUES
        batches = np.array_split(pairs, min(batch_count, len(pairs)))
        costs = np.concatenate([_merging_costs(mixture, batch) for batch in batches])
        pairs = pairs[np.argsort(costs, kind="stable")[:_MOST_MERGES]]
    before = log_likelihood_of(problem.sample, mixture)

    def with_gain(move: Move) -> Move | None:
        with contextlib.suppress(CollapseError):
            after = log_likelihood_of(problem.sample, apply(problem, mixture, [move]))
            return move._replace(gain=after - before)
        return None

    moves = [
        Move(0.0, tuple(pair), *(part[None] for part in merged))
        for pair, *merged in zip(pairs.tolist(), *_merged(mixture, pairs), strict=True)
    ]
    sweep = problem.sample.n_rows * work_per_row(mixture)
    # Threads pay from a certain work for a run, which has some ten sweeps.
    valid = filter(None, map_in_order(with_gain, moves, sweep / 10))
    return sorted(valid, key=lambda move: -move.gain)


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
