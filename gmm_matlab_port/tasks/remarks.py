"""What `fitgmauto` has to tell about a search, besides its result."""

from collections.abc import Iterator

import numpy as np

from ..arguments.columns import Names
from ..core.data.precision import Levels
from ..core.search.outcome import Outcome
from ..core.search.problem import Problem
from ..errors import counted, listed, named_columns
from ..toolbox.gmdistribution import gmdistribution

_SKEWED = 1.0
_MANY_COMPONENTS = 10
# A value is a pile if it has this share of the rows, and so many times the share of a usual value.
_PILE_SHARE = 0.1
_PILE_FACTOR = 10
# Usual scales run from 1 to 4, up to from 0 to 10. Fewer levels are mostly categories.
_LEAST_STEPS = 2.5
_MOST_STEPS = 10.5


def remarks_on(outcome: Outcome, gm: gmdistribution) -> Iterator[str]:
    """Yield the text of each warning."""
    k = gm.NumComponents
    names = gm.VariableNames
    if count := len(outcome.outliers):
        yield (
            f"Set aside {counted(count, 'outlier')}, far from every component: "
            f"row{'s' * (count > 1)} {listed(outcome.outliers + 1)}, counted from 1. Check for "
            "typing errors. To fit every row, use `Outliers='keep'`."
        )
    if not gm.Converged:
        yield (
            f"The data does not support {k} components. This fit is no maximum of the likelihood: "
            "a floor keeps them from collapsing. Use a smaller k."
            if not outcome.is_supported
            else "EM did not converge, so the data says too little about some parameters. Use "
            "fewer components or columns, or a diagonal covariance."
        )
    if outcome.was_cut_short:
        yield (
            "The data is not a small Gaussian mixture: the criterion was still falling when the "
            f"search reached its limit of work. These {k} components describe the density, and "
            f"are not {k} groups. {_describe_columns(outcome.problem, names)}To find groups, "
            "name k, or join components with mergecomponents."
        )
    elif k >= _MANY_COMPONENTS and (causes := _describe_columns(outcome.problem, names)):
        yield f"{causes}Such columns take many components, so these {k} need not be groups."
    elif len({c.spec.k for c in outcome.candidates}) > 1 and (piles := piles_at_ends(gm)):
        yield piles


def piles_at_ends(gm: gmdistribution) -> str:
    """Return a sentence if some component is squeezed against the end of a rating scale."""
    if gm.NumComponents == 1 or not (ranges := gm.statistics.columns()):
        return ""
    spans = ranges.maxima - ranges.minima
    is_rating = (_LEAST_STEPS * ranges.steps < spans) & (spans < _MOST_STEPS * ranges.steps)
    room = np.minimum(gm.mu - ranges.minima, ranges.maxima - gm.mu)
    is_squeezed = is_rating & (room < np.sqrt(gm.mixture.variances))
    if not len(columns := np.flatnonzero(is_squeezed.any(axis=0))):
        return ""
    return (
        f"Values pile up at an end of the scale in {named_columns(columns, gm.VariableNames)}. "
        "Such piles make components even in one population, so these need not be groups."
    )


def _describe_columns(problem: Problem, names: Names) -> str:
    skewed = []
    piles = dict[float, list[int]]()
    for j, column in enumerate(problem.sample.values.T):
        values, counts = Levels.of(column, problem.sample.weights)
        z = (values - problem.centre[j]) / problem.deviations[j]
        if abs(np.average(z**3, weights=counts)) > _SKEWED:
            skewed.append(j)
        if counts.max() > max(_PILE_SHARE * counts.sum(), _PILE_FACTOR * np.median(counts)):
            piles.setdefault(values[counts.argmax()], []).append(j)
    sentences = [
        f"Many values are {v:g} in {named_columns(js, names)}. " for v, js in piles.items()
    ]
    if skewed:
        sentences.append(f"A logarithm may help the skewed {named_columns(skewed, names)}. ")
    return "".join(sentences)
