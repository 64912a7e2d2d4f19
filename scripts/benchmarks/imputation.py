"""How near imputed values come to the truth, over many seeded problems."""

from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn import impute
from sklearn.experimental import enable_iterative_imputer  # noqa: F401

import gmm_matlab_port as gmm
from gmm_matlab_port.core.arrays import Floats

from .problems import touching_clusters
from .timing import header, row, timed


def imputation() -> None:
    """Print the error of filled values, on 1,500 rows of 4 clusters with 20% missing."""
    methods: dict[str, Callable[[Floats], Floats]] = {
        "`impute` after `fitgmauto`": lambda X: gmm.impute(gmm.fitgmauto(X), X),
        "`SimpleImputer`": impute.SimpleImputer().fit_transform,
        "`KNNImputer`": impute.KNNImputer().fit_transform,
        "`IterativeImputer`": impute.IterativeImputer(random_state=0).fit_transform,
    }
    dimensions = (3, 6, 10)
    header(
        "Root mean square error, mean of 5 data sets", *(f"d = {d}" for d in dimensions), "Seconds"
    )
    for name, method in methods.items():
        errors, total = np.empty((len(dimensions), 5)), 0.0
        for (place, seed), _ in np.ndenumerate(errors):
            X = touching_clusters(dimensions[place], 4, seed).random(1500, Seed=seed)
            hidden = np.random.default_rng(seed).random(X.shape) < 0.2
            seconds, filled = timed(partial(method, np.where(hidden, np.nan, X)))
            errors[place, seed], total = (
                np.sqrt(np.mean((filled - X)[hidden] ** 2)),
                total + seconds,
            )
        row(name, *(f"{error:.3f}" for error in errors.mean(axis=1)), f"{total:.1f}")
