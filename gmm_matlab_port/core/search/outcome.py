"""One search on given rows, and its outcome."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ...errors import CollapseError
from ..arrays import Floats, Ints
from ..data.rows import Data
from ..fitting.collapse import START_REMEDY
from ..fitting.em import Fit
from ..model.covariance_models import DIAGONAL
from .best_fits import BestFits
from .candidates import Candidate, ModelSpec
from .choose_k import KSearch
from .prepare import prepare
from .problem import Problem
from .request import Degeneracy, Request
from .tuning import FINAL, THIN
from .variational import variational_candidates


class Outcome(NamedTuple):
    """The candidates, best first, and how they were found.

    Attributes
    ----------
    problem : Problem
        With all the rows that were fitted as its `data`.
    was_cut_short : bool
        Whether the criterion was still falling when the search had used up its work.
    outliers : ndarray of int
        The rows that were set aside.
    outlier_components : int
        The components that hold outliers, with a tied covariance.
    """

    candidates: list[Candidate]
    problem: Problem
    was_cut_short: bool = False
    outliers: Ints = np.empty(0, np.int64)
    outlier_components: int = 0

    @property
    def fit(self) -> Fit:
        """The winner. Its likelihood counts copies of a row once."""
        fit = self.candidates[0].fit
        assert fit is not None
        return fit

    @property
    def is_supported(self) -> bool:
        """Whether the rows or a ridge support the components. Otherwise only a floor does."""
        return self.problem.needs_rows or self.problem.step.ridge > 0

    @property
    def failed_models(self) -> list[str]:
        """The models that have the rows for the winner's k, but no valid fit there."""
        k, d = self.fit.mixture.means.shape
        tried = [c for c in self.candidates if c.spec.k == k]
        fitted = {c.spec.model.code for c in tried if c.fit}
        failed = (
            model.code
            for model in (c.spec.model for c in tried)
            if model.least_total(k, d) <= self.sample_size
            and self.problem.spare_values(ModelSpec(k, model)) > 0
        )
        return [code for code in dict.fromkeys(failed) if code not in fitted]

    @property
    def sample_size(self) -> float:
        """The effective sample size: the number of observations that the rows are worth."""
        return self.problem.data.total_weight

    @property
    def total_weight(self) -> float:
        """The number of rows, with their copies."""
        n = self.sample_size * self.problem.copies
        return float(round(n)) if math.isclose(n, round(n), rel_tol=1e-12) else n

    def result(self) -> Fit:
        """Return the winner as a fit to the rows and their copies.

        After the components that have their places, the others ascend by their means.
        """
        mixture, log_likelihood, trace, converged = self.fit
        placed = self.problem.known.size
        if placed < mixture.n_components:
            ascending = placed + np.lexsort(mixture.means[placed:].T[::-1])
            mixture = mixture.select(np.append(np.arange(placed), ascending))
        copies = self.problem.copies
        return Fit(mixture, copies * log_likelihood, [copies * x for x in trace], converged)


def search(
    values: Any, weights: Floats | None, request: Request, earlier: Outcome | None = None
) -> Outcome:
    """Search every row that has weight. Raise if no candidate has a valid fit.

    The search goes on from the fits of an earlier one on almost the same rows, if that ended well.
    """
    generator = np.random.default_rng(request.seed)
    problem, data = prepare(values, weights, request, generator)
    if data.n_columns == 1:  # A covariance is then a volume alone, which is equal or varies.
        firsts = {model.code[0]: model for model in reversed(request.models)}
        request = request._replace(models=[m for m in request.models if m in firsts.values()])
    if request.degeneracy is not Degeneracy.REFUSE and request.sizes:
        request = request._replace(sizes=[min(k, problem.sample.n_rows) for k in request.sizes])
    can_resume = earlier and earlier.problem.needs_rows and not earlier.was_cut_short
    # A fold must not start from a fit to the rows that judge it.
    in_hand = earlier.candidates if earlier and can_resume and request.criterion != "CV" else []
    outcome = _rank(problem, data, request, generator, in_hand)
    if outcome.candidates[0].fit is None and _requires_fallback(problem, request):
        outcome = _rank(_with_floor(problem, request, generator), data, request, generator)
    best = outcome.candidates[0]
    if best.fit is None:
        raise CollapseError(
            f"No valid fit was found. For {best.spec}: {best.note} Ask for fewer components or a "
            "shared or diagonal covariance, or add rows."
        )
    return outcome


def _rank(
    problem: Problem,
    data: Data,
    request: Request,
    generator: Any,
    earlier: Sequence[Candidate] = (),
) -> Outcome:
    whole = problem.with_data(data)
    if start := request.known.start:
        try:
            fit = BestFits(whole, request).run(whole.prepared(start), FINAL)
        except CollapseError as error:
            raise CollapseError(f"{error} {START_REMEDY}") from None
        spec = ModelSpec(start.n_components, start.model)
        return Outcome([Candidate(spec, fit, whole.score(request.criterion, fit))], whole)
    if request.is_variational:
        return Outcome(variational_candidates(problem, whole, request, generator), whole)
    selection = KSearch(problem, request, generator)
    candidates = selection.run(earlier)
    if data is not problem.data and candidates[0].fit:
        candidates = selection.finish_on(data)
    return Outcome(candidates, whole, selection.was_cut_short)


def _requires_fallback(problem: Problem, request: Request) -> bool:
    """Return whether a fallback fit is required when every run collapses."""
    k = min(request.sizes or [1])
    rows = problem.sample
    least = min(model.least_total(k, rows.n_columns) for model in request.models)
    has_enough_rows = 1 < k < rows.n_rows and least <= rows.total_weight
    return request.degeneracy is not Degeneracy.REFUSE or request.ridge > 0 or has_enough_rows


def _with_floor(problem: Problem, request: Request, generator: Any) -> Problem:
    """Return the problem with no rule on rows, and a ridge or a floor against collapse.

    The floor is a small part of the variance within the clusters of k-means.
    """
    step = problem.step
    if step.floor is not None:
        starts = problem.starts(generator)
        k = min(*(request.sizes or [1]), problem.sample.n_rows)
        clusters = starts.from_centres(starts.kmeans(k), step._replace(model=DIAGONAL))
        within = clusters.weights @ clusters.variances
        step = step._replace(floor=step.floor.raised_to(THIN * within))
    return replace(problem, step=step, degeneracy=Degeneracy.FLOOR_COMPONENTS)
