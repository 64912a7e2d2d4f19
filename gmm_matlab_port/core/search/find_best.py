"""The whole search, from rows to ranked candidates."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ...errors import CollapseError, GMMError
from ..arrays import Floats
from ..columns import ColumnRanges, column_ranges
from ..covariance_models import CovarianceModel
from ..criteria import Criterion
from ..em import Fit
from .choose_k import Report, Selection
from .criteria import information
from .local_search import ModelSpec
from .prepare import prepare
from .problem import Problem
from .scoreboard import Candidate, ranked
from .variational import fit_variational


class Outcome(NamedTuple):
    """The winner, with its components in ascending order of their means, and its rivals."""

    fit: Fit
    candidates: list[Candidate]
    total_weight: float
    ranges: ColumnRanges
    resolutions: Floats


def find_best(
    values: Any,
    weights: Floats | None,
    sizes: Sequence[int] | None,
    models: Sequence[CovarianceModel],
    generator: np.random.Generator,
    *,
    criterion: Criterion = "BIC",
    variational: bool = False,
    ridge: float = 0.0,
    starts: int = 5,
    names: tuple[str, ...] | None = None,
    report: Report = lambda _: None,
) -> Outcome:
    """Search the given sizes, or all, and the given models. Raise if no candidate survives."""
    problem, data = prepare(
        values,
        weights,
        ridge,
        generator,
        most_components=max(sizes or [1]),
        needs_full_rank=any(model.depth(values.shape[1]) > 1 for model in models),
        names=names,
    )
    if data.n_columns == 1:  # A covariance is then a volume alone, which is equal or varies.
        models = list({model.code[0]: model for model in reversed(models)}.values())[::-1]
    if variational:
        whole, size = replace(problem, data=data), sizes[0] if sizes else None
        candidates = []
        for model in models:
            report(f"Variational Bayes: {model}")
            candidates.append(_variational(problem, whole, size, model, criterion, generator))
        candidates = ranked(candidates)
    else:
        settings = (sizes, models, criterion, generator, report, starts)
        candidates = (selection := Selection(problem, *settings)).run()
        if candidates[0].fit is None and ridge > 0:  # The caller's ridge holds up what rows cannot.
            problem = replace(problem, is_strict=False)
            candidates = (selection := Selection(problem, *settings)).run()
        if data is not problem.data and candidates[0].fit:
            candidates = selection.finish_on(data)
    spec, fit, _, note = candidates[0]
    if fit is None:
        advice = "Ask for fewer components or a shared or diagonal covariance, or add rows."
        if weights is not None and data.total_weight < data.n_rows:
            advice = "Weights count as rows: scale them so that they sum to the number of rows."
        raise CollapseError(f"No valid fit was found. For {spec}: {note} {advice}")
    mixture = fit.mixture.select(np.lexsort(fit.mixture.means.T[::-1]))
    return Outcome(
        fit._replace(mixture=mixture),
        candidates,
        data.total_weight,
        column_ranges(data),
        problem.steps,
    )


def _variational(
    problem: Problem,
    whole: Problem,
    size: int | None,
    model: CovarianceModel,
    criterion: Criterion,
    generator: np.random.Generator,
) -> Candidate:
    try:
        fit = fit_variational(problem, whole, size, model, generator)
    except GMMError as error:
        return Candidate(ModelSpec(size or 1, model), None, math.inf, str(error))
    spec = ModelSpec(fit.mixture.n_components, model)
    return Candidate(spec, fit, information(criterion, whole, fit))
