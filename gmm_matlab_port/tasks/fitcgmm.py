"""`fitcgmm`: a classifier with one mixture for each class."""

import contextlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..arguments.arrays import as_pandas, matrix_from
from ..arguments.columns import names_of
from ..arguments.options import accepts_pairs
from ..core.arrays import Floats, Ints
from ..core.data.labelled import ClassRows
from ..core.fitting.m_step import MStep
from ..core.fitting.squarem import run_squarem
from ..core.inference.scores import score
from ..core.model.covariance_models import MODELS, default_models
from ..core.model.mixture import Mixture, in_form
from ..errors import CollapseError, GMMError
from ..toolbox.classifier import ClassificationGMM
from ..toolbox.gmdistribution import gmdistribution
from .arguments import private_generator
from .class_model import classes_from, fit_class, require_values
from .progress import progress_line

_FOLDS = 5
# The search in a class has only to divide its rows, for which MATLAB's four models are enough.
_SEARCHED = [MODELS[code] for code in ("VVV", "EEE", "VVI", "EEI")]
# In log-likelihood per row. A closer fit changes no prediction that matters.
_TOLERANCE = 1e-4
# This part of a column's variance gives constant and dependent columns a density.
_FLOOR = 1e-6


class _Candidate(NamedTuple):
    """The squared error of its held-out posteriors, its mixture, and each component's class."""

    loss: float
    mixture: Mixture
    owners: Ints


@accepts_pairs(refused={"Weights": "Repeat the rows that count more than once."})
def fitcgmm(X: Any, y: Any, *pairs: Any, Seed: int | None = None) -> ClassificationGMM:
    """Fit a classifier with one Gaussian mixture for each class.

    Every covariance model competes, across the classes: once with one Gaussian for each class, and
    once with the components that the search finds in each. Cross-validation of the posteriors
    decides. So linear and quadratic discriminant analysis are two of the candidates.

    Parameters
    ----------
    X : (n, d) array_like or DataFrame
        May have missing values, and columns that are constant in a class.
    y : (n,) array_like or Series
        The class of each row.
    *pairs : 'Name', value, ...
    Seed : int, optional
        For the folds. By default a fixed private one.

    Returns
    -------
    ClassificationGMM
        ``label, posterior = model.predict(X)`` classifies rows. The columns of `posterior` follow
        ``model.ClassNames``. `save` and `load` keep it.

    See Also
    --------
    augment, confusionmat, cvpartition

    Examples
    --------
    >>> model = fitcgmm(np.vstack([randn(30, 2), randn(30, 2) + 6]), ["a"] * 30 + ["b"] * 30)
    >>> model.predict([[0, 1], [5, np.nan]]).tolist()
    ['a', 'b']
    """
    values, names, generator = matrix_from(X), names_of(X), private_generator(Seed)
    classes, levels = classes_from(as_pandas(X), as_pandas(y), len(values))
    if len(levels) < 2:
        raise GMMError("y has only one class. A classifier needs two; for one, use isanomaly.")
    parts, kept = np.zeros(len(values), np.int64), np.ones(len(values), bool)
    with progress_line() as report:
        for c, level in enumerate(levels.tolist()):
            report(f"Searching class {c + 1} of {len(levels)}")
            require_values(values[classes == c], repr(level), names)
            with contextlib.suppress(GMMError):  # Too little to search in, so one component.
                own = fit_class(values, classes == c, repr(level), names, _SEARCHED)
                parts[classes == c] = score(own.mixture, values[classes == c][:, own.free]).labels
                kept[own.outliers] = False
        values, classes, parts = values[kept], classes[kept], parts[kept]
        folds = np.lexsort((generator.random(len(values)), classes)).argsort() % _FOLDS
        candidates = []
        for division in [np.zeros_like(parts), parts] if parts.any() else [parts]:
            for candidate in _candidates(values, classes, division, folds):
                report(f"k = {len(candidate.owners)}, {candidate.mixture.model}")
                candidates.append(candidate)
    if not candidates:
        raise GMMError("No covariance model has a valid fit. Rescale the columns of X.")
    _, mixture, owners = min(candidates, key=lambda candidate: candidate.loss)
    return ClassificationGMM(gmdistribution.wrap(mixture, names), owners + 1, levels)


def _candidates(values: Floats, classes: Ints, parts: Ints, folds: Ints) -> Iterator[_Candidate]:
    """Yield the fit of each covariance model, with a component for each part of each class."""
    import pandas as pd

    table = pd.DataFrame(values)
    groups = table.groupby([classes, parts])
    means, shares = groups.mean().fillna(table.mean()), groups.size().to_numpy() / len(table)
    owners = means.index.get_level_values(0).to_numpy()
    offsets = (table - groups.transform("mean")).fillna(0).to_numpy()
    floor = _FLOOR * np.where(table.max() > table.min(), table.var(), 1 + table.mean() ** 2)
    pooled = offsets.T @ offsets / len(offsets) + np.diag(floor)
    members, tolerance = np.eye(owners[-1] + 1), _TOLERANCE * len(values)
    whole, *trainings = (
        ClassRows(values[folds != fold], classes[folds != fold], owners, pooled)
        for fold in (-1, *range(_FOLDS))
    )
    for model in default_models(values.shape[1]):
        step, loss = MStep(model, floor=floor), 0.0
        with contextlib.suppress(CollapseError):
            start = Mixture.of(shares, means, in_form(pooled[None], model), model)
            mixture = run_squarem(whole, step(whole.sweep(start)), step, tolerance).mixture
            for fold, training in enumerate(trainings):
                refitted = run_squarem(training, mixture, step, tolerance).mixture
                found = score(refitted, values[folds == fold], posteriors=True).posteriors
                loss += ((found @ members[owners] - members[classes[folds == fold]]) ** 2).sum()
            yield _Candidate(loss, mixture, owners)
