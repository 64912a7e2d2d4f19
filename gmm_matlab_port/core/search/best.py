"""The whole search, from rows to ranked candidates."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats
from ..em import Fit
from ..errors import CollapseError, GMMError
from ..structure import Structure
from .criteria import Criterion, information
from .finishing import finish_on_all
from .optimizer import Shape
from .posing import pose
from .problem import Problem
from .scoreboard import Candidate, ranked
from .selection import Report, Selection
from .variational import fit_variational


class Outcome(NamedTuple):
    """The winner, with its components in ascending order of their means, and its rivals."""

    fit: Fit
    candidates: list[Candidate]
    total_weight: float


def find_best(
    values: Any,
    weights: Floats | None,
    sizes: Sequence[int] | None,
    structures: Sequence[Structure],
    generator: np.random.Generator,
    *,
    criterion: Criterion = "BIC",
    variational: bool = False,
    ridge: float = 0.0,
    starts: int = 5,
    names: tuple[str, ...] | None = None,
    report: Report = lambda _: None,
) -> Outcome:
    """Search the given sizes, or all, and the given structures. Raise if no candidate survives."""
    problem, data = pose(
        values,
        weights,
        ridge,
        generator,
        most_components=max(sizes or [1]),
        needs_full_rank=any(structure.form == "full" for structure in structures),
        names=names,
    )
    if data.n_columns == 1:  # All forms are then the same, so only sharing is a choice.
        structures = [s for s in structures if s.form == structures[0].form]
    if variational:
        whole, size = replace(problem, data=data), sizes[0] if sizes else None
        candidates = []
        for structure in structures:
            report(f"Variational Bayes: {structure}")
            candidates.append(_variational(problem, whole, size, structure, criterion, generator))
        candidates = ranked(candidates)
    else:
        settings = (sizes, structures, criterion, generator, report, starts)
        candidates = Selection(problem, *settings).run()
        if candidates[0].fit is None and ridge > 0:  # The caller's ridge holds up what rows cannot.
            problem = replace(problem, is_strict=False)
            candidates = Selection(problem, *settings).run()
        if data is not problem.data and candidates[0].fit:
            candidates = finish_on_all(
                problem, data, candidates, sizes, criterion, generator, report
            )
    shape, fit, _, note = candidates[0]
    if fit is None:
        advice = "Ask for fewer components or a shared or diagonal covariance, or add rows."
        if weights is not None and data.total_weight < data.n_rows:
            advice = "Weights count as rows: scale them so that they sum to the number of rows."
        raise CollapseError(f"No sound fit was found. For {shape}: {note} {advice}")
    mixture = fit.mixture.select(np.lexsort(fit.mixture.means.T[::-1]))
    return Outcome(fit._replace(mixture=mixture), candidates, data.total_weight)


def _variational(
    problem: Problem,
    whole: Problem,
    size: int | None,
    structure: Structure,
    criterion: Criterion,
    generator: np.random.Generator,
) -> Candidate:
    try:
        fit = fit_variational(problem, whole, size, structure, generator)
    except GMMError as error:
        return Candidate(Shape(size or 1, structure), None, math.inf, str(error))
    shape = Shape(fit.mixture.n_components, structure)
    return Candidate(shape, fit, information(criterion, whole, fit))
