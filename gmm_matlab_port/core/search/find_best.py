"""The whole search, from rows to ranked candidates, with gross outliers kept from steering it."""

import contextlib
from dataclasses import replace
from typing import Any

import numpy as np

from ...errors import GMMError
from ..arrays import Floats, Ints
from ..fitting.em import evaluated
from ..model.criteria import penalty
from . import outliers
from .candidates import Candidate, ModelSpec, ranked
from .evidence import at_effective_size
from .floor_release import released
from .outcome import Outcome, search
from .request import Request
from .tuning import FALSE_ALARM, OUTLIER_ROUNDS


def find_best(values: Any, weights: Floats | None, request: Request) -> Outcome:
    """Search the candidates that are asked for. Raise if none has a valid fit."""
    weights = _counted(weights, request)
    if request.outliers == "ignore" or max(request.sizes or [2]) == 1:  # One is the moments.
        outcome = search(values, weights, request)
    elif request.outliers == "keep":
        outcome = _with_outlier_components(values, weights, request)
    else:
        outcome = _without_outliers(values, weights, request)
    if request.is_variational or outcome.borrowers or not outcome.problem.needs_rows:
        return outcome
    winner, *others = outcome.candidates
    fit = released(outcome.problem, outcome.fit, request.limit)
    return outcome._replace(candidates=[winner._replace(fit=fit), *others])


def _counted(weights: Floats | None, request: Request) -> Floats | None:
    if weights is None or request.weights_are_final or not request.has_sampling_weights:
        return weights
    return at_effective_size(weights)


def _without_outliers(values: Any, weights: Floats | None, request: Request) -> Outcome:
    """Search, set the outliers aside, and search again."""
    outcome, aside = None, _few(outliers.suspects(values, weights), weights, len(values))
    if len(aside):
        with contextlib.suppress(GMMError):
            outcome = _search_without(aside, values, weights, request)
    outcome = outcome or search(values, weights, request)
    for _ in range(OUTLIER_ROUNDS):
        found = _outliers_of(outcome, values, weights)
        if np.array_equal(found, outcome.outliers):
            break
        try:
            outcome = _search_without(found, values, weights, request)
        except GMMError:  # Those rows are all that keeps some column from being constant.
            break
    return outcome


def _few(rows: Ints, weights: Floats | None, n: int) -> Ints:
    """Return the rows that have weight, or none if they are too many to be outliers."""
    if weights is None:
        return rows if len(rows) <= outliers.most_outliers(n) else rows[:0]
    rows = rows[weights[rows] > FALSE_ALARM]  # The tails of a curve are no observations.
    return rows if weights[rows].sum() <= outliers.most_outliers(weights.sum()) else rows[:0]


def _outliers_of(outcome: Outcome, values: Any, weights: Floats | None, least: float = 0) -> Ints:
    """Return the rows set aside that are still far, and the fitted rows that are."""
    mixture, n, aside = outcome.fit.mixture, outcome.evidence, outcome.outliers
    if len(aside):
        aside = aside[outliers.far_rows(mixture, n, np.asarray(values[aside]), False, least)]
    if outcome.was_cut_short:  # No mixture describes the data, so none can tell what is unusual.
        return aside
    more = np.setdiff1d(outliers.far_rows(mixture, n, values, True, least), outcome.outliers)
    if len(more) and (free := outliers.with_free_covariances(mixture, outcome.problem)):
        more = more[outliers.far_rows(free, n, np.asarray(values[more]), False)]
    found = _few(np.union1d(aside, more), weights, len(values))
    return found if len(found) else aside


def _search_without(rows: Ints, values: Any, weights: Floats | None, request: Request) -> Outcome:
    if len(rows):
        weights = np.ones(len(values)) if weights is None else weights.copy()
        weights[rows] = 0.0
    return search(values, _counted(weights, request), request)._replace(outliers=rows)


def _with_outlier_components(values: Any, weights: Floats | None, request: Request) -> Outcome:
    """Fit all the rows, or the others first and then the outliers, whichever scores better."""
    plain = search(values, weights, request)
    mixture, n = plain.fit.mixture, plain.evidence
    price = mixture.model.own_parameters(mixture.n_columns) + mixture.n_columns + 1
    # A fit that extreme values have steered cannot tell which rows are unusual.
    if not len(rows := _few(outliers.suspects(values, weights), weights, len(values))):
        rows = _outliers_of(plain, values, weights, penalty(request.criterion, price, n))
    if not len(rows) or request.criterion == "CV":
        return plain
    far = np.asarray(values[rows], np.float64)
    counts = (np.ones(len(rows)) if weights is None else weights[rows]) / plain.problem.copies

    def completed(rest: Outcome) -> tuple[Outcome, Any]:
        return rest, outliers.with_components_for(far, counts, rest.fit.mixture, rest.evidence)

    try:
        rest, mixture = completed(_search_without(rows, values, weights, request))
        if request.sizes is not None and mixture.n_components not in request.sizes:
            added = mixture.n_components - rest.fit.mixture.n_components
            if not (sizes := [k - added for k in request.sizes if k > added]):
                return plain
            smaller = request._replace(sizes=sizes)
            rest, mixture = completed(_search_without(rows, values, weights, smaller))
    except GMMError:
        return plain
    fit = evaluated(plain.problem.data, mixture)._replace(converged=rest.fit.converged)
    spec = ModelSpec(mixture.n_components, mixture.model)
    score = plain.problem.score(request.criterion, fit)
    is_allowed = request.sizes is None or spec.k in request.sizes
    if not is_allowed or (score >= plain.candidates[0].score and plain.is_supported):
        return plain
    others = [c for c in plain.candidates if c.spec != spec and plain.is_supported]
    candidates = ranked([Candidate(spec, fit, score), *others])
    return plain._replace(
        candidates=candidates,
        problem=replace(plain.problem, degeneracy=rest.problem.degeneracy),
        was_cut_short=rest.was_cut_short,
        borrowers=spec.k - rest.fit.mixture.n_components,
    )
