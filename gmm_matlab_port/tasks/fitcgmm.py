"""`fitcgmm`: a classifier with one mixture for each class."""

import contextlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..arguments.arrays import as_pandas, matrix_from, vector_from
from ..arguments.columns import names_of
from ..arguments.labels import Groups, categorical_from
from ..arguments.options import accepts_pairs, choice
from ..core.arrays import Floats, Ints, Numbers
from ..core.data.labelled import ClassRows
from ..core.data.sums import Sums
from ..core.fitting.m_step import MStep
from ..core.fitting.squarem import run_squarem
from ..core.inference.scores import score
from ..core.model.covariance_models import MODELS, default_models
from ..core.model.mixture import Mixture, in_form
from ..core.search.sample_size import are_whole
from ..errors import CollapseError, GMMError, listed
from ..toolbox.classifier import ClassificationGMM
from ..toolbox.gmdistribution import gmdistribution
from .arguments import have_values, private_generator
from .class_model import classes_from, fit_class, require_values
from .progress import progress_line

_FOLDS = 5
# Whole numbers are taken for a measurement if there are more, with under three rows for each.
_MANY_CLASSES = 20
# The search in a class has only to divide its rows, for which MATLAB's four models are enough.
_SEARCHED = [MODELS[code] for code in ("VVV", "EEE", "VVI", "EEI")]
# In log-likelihood per row. A closer fit changes no prediction that matters.
_TOLERANCE = 1e-4
# This part of a column's variance gives constant and dependent columns a density.
_RIDGE = 1e-6


class _Candidate(NamedTuple):
    """The squared error of its held-out posteriors, its mixture, and each component's class."""

    loss: float
    mixture: Mixture
    owners: Ints


class _Training(ClassRows):
    """Rows whose prior is their own pooled covariance, so that no held-out row leaks into it.

    Each column has its own ridge, which is many times faster than a floor on many columns.
    """

    def __init__(
        self, values: Floats, classes: Ints, owners: Ints, offsets: Floats, ridges: Floats
    ) -> None:
        n, d = values.shape
        scatter = offsets.T @ offsets / n
        # With few rows for each column, the correlations are mostly noise.
        self.pooled = scatter if n >= 2 * d else scatter * np.eye(d)
        self._ridges = ridges
        super().__init__(values, classes, owners, self.pooled)

    def sweep(self, mixture: Mixture, centres: Floats | None = None, cutoff: float = 0.0) -> Sums:
        sums = super().sweep(mixture, centres, cutoff)
        sums.second += sums.counts[:, None, None] * in_form(self._ridges, mixture.model)
        return sums


@accepts_pairs(refused={"Weights": "Repeat the rows that count more than once."})
def fitcgmm(
    X: Any, y: Any, *pairs: Any, Prior: Any = "empirical", Seed: int | None = None
) -> ClassificationGMM:
    """Fit a classifier with one Gaussian mixture for each class.

    Every covariance model that has enough rows competes, across the classes: once with one Gaussian
    for each class, and once with the components that the search finds in each. Cross-validation of
    the posteriors decides. So linear and quadratic discriminant analysis are two of the candidates.

    Parameters
    ----------
    X : (n, d) array_like or DataFrame
        May have missing values, and columns that are constant in a class.
    y : (n,) array_like or Series
        The class of each row. Classes are sorted, but categories keep their order.
    *pairs : 'Name', value, ...
    Prior : 'empirical', 'uniform', (c,) array_like, dict or Series
        The classes' shares among new rows: in the order of `ClassNames`, or by name.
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
    values = matrix_from(X)
    names = names_of(X)
    generator = private_generator(Seed)
    classes, levels = _sorted_classes(as_pandas(X), as_pandas(y), len(values))
    priors = _priors(Prior, levels)
    parts = np.zeros(len(values), np.int64)
    kept = have_values(values)
    with progress_line() as report:
        for c, level in enumerate(levels.tolist()):
            report(f"Searching class {c + 1} of {len(levels)}")
            require_values(values[classes == c], repr(level), names)
            with contextlib.suppress(GMMError):  # Too little to search in, so one component.
                own = fit_class(values, classes == c, repr(level), names, _SEARCHED)
                parts[classes == c] = score(own.mixture, values[classes == c][:, own.free]).labels
                kept[own.outliers] = False
        values = values[kept]
        classes = classes[kept]
        parts = parts[kept]
        folds = np.lexsort((generator.random(len(values)), classes)).argsort() % _FOLDS
        candidates = []
        for division in [np.zeros_like(parts), parts] if parts.any() else [parts]:
            for candidate in _candidates(values, classes, division, folds):
                report(f"k = {len(candidate.owners)}, {candidate.mixture.model}")
                candidates.append(candidate)
    if not candidates:
        raise GMMError("No covariance model has a valid fit. Rescale the columns of X.")
    _, mixture, owners = min(candidates, key=lambda candidate: candidate.loss)
    if priors is not None:
        shares = mixture.weights * (priors / np.bincount(owners, mixture.weights))[owners]
        mixture = Mixture.of(shares / shares.sum(), *mixture[1:4])
    return ClassificationGMM(gmdistribution.wrap(mixture, names), owners + 1, levels)


def _sorted_classes(X: Any, y: Any, n: int) -> Groups:
    """Return each row's class, in an order that is the same for any split of the rows."""
    classes, levels = classes_from(X, y, n)
    if len(levels) < 2:
        raise GMMError("y has only one class. A classifier needs two; for one, use isanomaly.")
    if categorical_from(y) is not None:
        return Groups(classes, levels)
    if levels.dtype.kind in "SU":
        levels, places = np.unique(levels, return_inverse=True)
        classes = places[classes]
    elif levels.dtype.kind in "iuf" and len(levels) > (
        max(n / 3, _MANY_CLASSES) if are_whole(levels) else n**0.5
    ):
        raise GMMError(
            f"y has {len(levels):,} different numbers in {n:,} rows, so it seems to be continuous. "
            "To predict a number, use impute. If these are classes, pass them as text."
        )
    return Groups(classes, levels)


def _priors(Prior: Any, levels: Numbers) -> Floats | None:
    """Return each class's prior, on any scale, or None for the shares of the rows."""
    if isinstance(Prior, str):
        is_uniform = choice("Prior", Prior, ("empirical", "uniform")) == "uniform"
        return np.ones(len(levels)) if is_uniform else None
    if hasattr(Prior, "keys"):
        Prior = [dict(Prior).get(level, 0) for level in levels.tolist()]
    priors = vector_from(Prior, "Prior", len(levels))
    if priors.min() <= 0:
        raise GMMError(f"Prior needs a share above zero for each of {listed(levels)}.")
    return priors


def _candidates(values: Floats, classes: Ints, parts: Ints, folds: Ints) -> Iterator[_Candidate]:
    """Yield the fit of each covariance model, with a component for each part of each class."""
    import pandas as pd

    n, d = values.shape
    table = pd.DataFrame(values)
    groups = table.groupby([classes, parts])
    means = groups.mean().fillna(table.mean())
    owners = means.index.get_level_values(0).to_numpy()
    offsets = (table - groups.transform("mean")).fillna(0).to_numpy()
    scales = np.where(table.max() > table.min(), table.var(), 1 + table.mean() ** 2)
    ridges = _RIDGE * np.diag(scales)[None]
    members = np.eye(owners[-1] + 1)
    tolerance = _TOLERANCE * n

    subsets = (folds != fold for fold in range(-1, _FOLDS))
    whole, *trainings = (
        _Training(values[s], classes[s], owners, offsets[s], ridges) for s in subsets
    )
    for model in default_models(d):
        if model.form == "full" and model.least_total(len(owners), d) > n:
            continue
        step = MStep(model)
        loss = 0.0
        with contextlib.suppress(CollapseError):
            covariance = in_form(whole.pooled + ridges, model)
            start = Mixture.of(groups.size() / n, means, covariance, model)
            mixture = run_squarem(whole, step(whole.sweep(start)), step, tolerance).mixture
            for fold, training in enumerate(trainings):
                refitted = run_squarem(training, mixture, step, tolerance).mixture
                found = score(refitted, values[folds == fold], posteriors=True).posteriors
                loss += ((found @ members[owners] - members[classes[folds == fold]]) ** 2).sum()
            yield _Candidate(loss, mixture, owners)
