"""After a search on a sample: judge, extend and converge on every row."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from ..data import Data
from ..em import Fit, log_likelihood_of
from . import moves
from .criteria import Criterion, information, penalty
from .optimizer import FINE, Optimizer, Shape
from .problem import Problem
from .scoreboard import Candidate, ranked
from .selection import Report

_FINALISTS = 3
_TRIED_MOVES = 2
# Per row. Each sweep is dear here, and this is far inside the parameters' standard errors.
_TOLERANCE = 1e-8


def finish_on_all(
    sampled: Problem,
    data: Data,
    candidates: Sequence[Candidate],
    sizes: Sequence[int] | None,
    criterion: Criterion,
    generator: np.random.Generator,
    report: Report,
) -> list[Candidate]:
    """Return the candidates as all the rows rank them. Cross-validation keeps its verdict."""
    assert candidates[0].fit is not None
    report(f"Scoring the candidates on all {data.n_rows:,} rows")
    problem = sampled.on_all(data, candidates[0].fit.mixture)
    optimizer = Optimizer(problem, generator)
    table = {candidate.shape: candidate for candidate in candidates}

    def record(shape: Shape) -> None:
        fit, score = optimizer.fits.get(shape), math.inf
        if fit is not None:
            score = (
                table[shape].score if criterion == "CV" else information(criterion, problem, fit)
            )
        table[shape] = Candidate(shape, fit, score, "" if fit else optimizer.failures[shape])

    def leaders() -> list[Shape]:
        return [candidate.shape for candidate in ranked(list(table.values())) if candidate.fit]

    for shape, fit, *_ in candidates:
        if fit is not None:
            log_likelihood = log_likelihood_of(data, fit.mixture)
            optimizer.fits[shape] = Fit(fit.mixture, log_likelihood, [log_likelihood], False)
            record(shape)
    for shape in dict.fromkeys([candidates[0].shape, *leaders()[: _FINALISTS - 1]]):
        report(f"Refining {shape} on all rows")
        optimizer.refine(shape, FINE)
        record(shape)

    while leaders():
        best = leaders()[0]
        report(f"Looking among all rows for what {best} misses")
        optimizer.problem = sampled.on_all(data, optimizer.fits[best].mixture)
        may_grow = criterion != "CV" and (sizes is None or best.k + 1 in sizes)
        changed = _improve(optimizer, best, criterion, may_grow)
        if changed is None:
            break
        record(changed)
        if leaders()[0] != changed:
            break

    finished = None
    while leaders() and leaders()[0] != finished:
        finished = leaders()[0]
        report(f"Finishing {finished} on all rows")
        optimizer.refine(finished, _TOLERANCE)
        record(finished)
    return ranked(list(table.values()))


def _improve(
    optimizer: Optimizer, shape: Shape, criterion: Criterion, may_grow: bool
) -> Shape | None:
    """Try the most promising splits, alone or paid for by a merge. Return the shape that gained."""
    problem, fit = optimizer.problem, optimizer.fits[shape]
    larger, d = shape.resized(1), problem.data.n_columns
    extra = shape.structure.parameter_count(larger.k, d) - fit.mixture.parameter_count
    target = optimizer.merit(fit) + penalty(criterion, extra, problem.data.total_weight) / 2
    merges = [] if may_grow else moves.merges(problem, fit.mixture)
    for split in optimizer.splits(shape)[:_TRIED_MOVES]:
        if may_grow:
            start = partial(moves.apply, problem, fit.mixture, [split])
            if optimizer.offer(larger, start, FINE, target):
                return larger
        elif merge := next((merge for merge in merges if split.old[0] not in merge.old), None):
            start = partial(moves.apply, problem, fit.mixture, [split, merge])
            if split.gain + merge.gain > 0 and optimizer.offer(shape, start, FINE):
                return shape
    return None
