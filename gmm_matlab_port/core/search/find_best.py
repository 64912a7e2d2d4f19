"""The whole search, from rows to ranked candidates, with gross outliers kept from steering it."""

import contextlib
from dataclasses import replace
from typing import Any

import numpy as np

from ...errors import GMMError
from ..arrays import Floats, Ints
from ..fitting.em import evaluated
from ..model.criteria import penalty
from ..model.mixture import Mixture
from . import outliers
from .candidates import Candidate, ModelSpec, ranked
from .outcome import Outcome, search
from .refit import refit_without_floor
from .request import Request
from .sample_size import at_effective_size
from .tuning import FALSE_ALARM, OUTLIER_ROUNDS


def find_best(values: Any, weights: Floats | None, request: Request) -> Outcome:
    """Search the candidates that are asked for. Raise if none has a valid fit."""
    weights = _counted(weights, request)
    is_one_gaussian = max(request.sizes or [2]) == 1  # That is the moments of all the rows.
    if request.outliers == "ignore" or is_one_gaussian:
        outcome = search(values, weights, request)
    elif request.outliers == "keep":
        outcome = _with_outlier_components(values, weights, request)
    else:
        outcome = _without_outliers(values, weights, request)
    if request.is_variational or outcome.outlier_components or not outcome.problem.needs_rows:
        return outcome
    winner, *others = outcome.candidates
    fit = refit_without_floor(outcome.problem, outcome.fit, request.limit)
    return outcome._replace(candidates=[winner._replace(fit=fit), *others])


def _counted(weights: Floats | None, request: Request) -> Floats | None:
    if weights is None or request.weights_are_final or not request.has_sampling_weights:
        return weights
    return at_effective_size(weights)


def _without_outliers(values: Any, weights: Floats | None, request: Request) -> Outcome:
    """Search without the extreme rows. Set the outliers aside, and go on from the fits in hand.

    A row that a fit has shown to be an outlier stays aside, so the rounds cannot alternate.
    """
    outcome = None
    aside = _few(outliers.suspects(values, weights), weights, len(values))
    if len(aside):
        with contextlib.suppress(GMMError):
            outcome = _search_without(aside, values, weights, request)
    outcome = outcome or search(values, weights, request)
    if len(aside := outcome.outliers):  # Extreme rows that the fit explains come back.
        rows = np.asarray(values[aside])
        aside = aside[outliers.far_rows(outcome.fit.mixture, outcome.sample_size, rows, False)]
    for _ in range(OUTLIER_ROUNDS):
        found = _few(np.union1d(aside, _new_outliers(outcome, values)), weights, len(values))
        aside = found if len(found) else aside
        if np.array_equal(aside, outcome.outliers):
            break
        try:
            outcome = _search_without(aside, values, weights, request, outcome)
        except GMMError:  # Those rows are all that keeps some column from being constant.
            break
    return outcome


def _few(rows: Ints, weights: Floats | None, n: int) -> Ints:
    """Return the rows that have weight, or none if they are too many to be outliers."""
    if weights is None:
        return rows if len(rows) <= outliers.most_outliers(n) else rows[:0]
    rows = rows[weights[rows] > FALSE_ALARM]  # The tails of a curve are no observations.
    return rows if weights[rows].sum() <= outliers.most_outliers(weights.sum()) else rows[:0]


def _new_outliers(outcome: Outcome, values: Any, least: float = 0) -> Ints:
    """Return the fitted rows that are far from every cluster, by a squared distance of `least`."""
    if outcome.was_cut_short:  # No mixture describes the data, so none can tell what is unusual.
        return outcome.outliers[:0]
    mixture = outcome.fit.mixture
    far = outliers.far_rows(mixture, outcome.sample_size, values, True, least)
    rows = np.setdiff1d(far, outcome.outliers)
    if len(rows) and (free := outliers.with_free_covariances(mixture, outcome.problem)):
        return rows[outliers.far_rows(free, outcome.sample_size, np.asarray(values[rows]), False)]
    return rows


def _search_without(
    rows: Ints,
    values: Any,
    weights: Floats | None,
    request: Request,
    earlier: Outcome | None = None,
) -> Outcome:
    if len(rows):
        weights = np.ones(len(values)) if weights is None else weights.copy()
        weights[rows] = 0.0
    return search(values, _counted(weights, request), request, earlier)._replace(outliers=rows)


def _with_outlier_components(values: Any, weights: Floats | None, request: Request) -> Outcome:
    """Fit all the rows, or the others first and then the outliers, whichever scores better."""
    plain = search(values, weights, request)
    # A fit that extreme values have steered cannot tell which rows are unusual, and is no start.
    rows = _few(outliers.suspects(values, weights), weights, len(values))
    earlier = None if len(rows) else plain
    if earlier:
        d = values.shape[1]
        parameters = plain.fit.mixture.model.own_parameters(d) + d + 1
        price = penalty(request.criterion, parameters, plain.sample_size)
        rows = _few(_new_outliers(plain, values, price), weights, len(values))
    if not len(rows) or request.criterion == "CV":
        return plain
    far = np.asarray(values[rows], np.float64)
    counts = (np.ones(len(rows)) if weights is None else weights[rows]) / plain.problem.copies

    def completed(rest: Outcome) -> Mixture:
        return outliers.with_components_for(far, counts, rest.fit.mixture, rest.sample_size)

    try:
        rest = _search_without(rows, values, weights, request, earlier)
        mixture = completed(rest)
        if request.sizes is not None and mixture.n_components not in request.sizes:
            added = mixture.n_components - rest.fit.mixture.n_components
            sizes = [k - added for k in request.sizes if k > added]
            if not sizes:
                return plain
            rest = _search_without(rows, values, weights, request._replace(sizes=sizes), rest)
            mixture = completed(rest)
    except GMMError:
        return plain
    fit = evaluated(plain.problem.data, mixture)._replace(converged=rest.fit.converged)
    spec = ModelSpec(mixture.n_components, mixture.model)
    score = plain.problem.score(request.criterion, fit)
    is_allowed = request.sizes is None or spec.k in request.sizes
    if not is_allowed or (score >= plain.candidates[0].score and plain.is_supported):
        return plain
    others = [c for c in plain.candidates if c.spec != spec and plain.is_supported]
    return plain._replace(
        candidates=ranked([Candidate(spec, fit, score), *others]),
        problem=replace(plain.problem, degeneracy=rest.problem.degeneracy),
        was_cut_short=rest.was_cut_short,
        outlier_components=spec.k - rest.fit.mixture.n_components,
    )
