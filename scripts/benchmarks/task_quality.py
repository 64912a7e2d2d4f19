"""How good the tasks' answers are, over many seeded problems."""

import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from typing import Any

import numpy as np
from sklearn import impute
from sklearn.datasets import load_breast_cancer
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from threadpoolctl import threadpool_limits

import gmm_matlab_port as gmm
from gmm_matlab_port.core.arrays import Floats

from .problems import touching_clusters
from .timing import header, row, timed

_FULL: dict[str, Any] = {"CovarianceType": "full", "SharedCovariance": False}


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


def _flagged(X: Floats, fresh: Floats, k: int, seed: int) -> list[float]:
    """Return the shares of normal rows that are flagged, in each of the `_ANOMALY_CASES`."""
    with warnings.catch_warnings(action="ignore"):
        gm = gmm.fitgmauto(X)
        plain = gmm.fitgmdist(X, k, Start=gmm.fitgmauto(X, k, **_FULL))
        hidden = np.random.default_rng(seed).random(fresh.shape) < 0.1
        flags = (
            gmm.isanomaly(gm, fresh),
            gmm.isanomaly(gm, np.where(hidden, np.nan, fresh)),
            gmm.isanomaly(gm, fresh, Reference=X[1:]),
            gmm.isanomaly(plain, fresh),
            gmm.isanomaly(X),
        )
    return [each.mean() for each in flags]


_ANOMALY_CASES = (
    "New rows",
    "with 10% missing",
    "Reference: all rows but one",
    "after fitgmdist",
    "The fitted rows",
)


def anomalies(seeds: int = 20) -> None:
    """Print the share of normal rows that `isanomaly` flags when it is asked for 5%."""
    header(f"Fitted to, mean of {seeds} seeds", *_ANOMALY_CASES)
    for n, d, k in ((100, 10, 1), (100, 10, 2), (60, 20, 1), (1000, 3, 3)):
        samples = (touching_clusters(d, k, s).random(n + 2000, Seed=s) for s in range(seeds))
        rates = [_flagged(X[:n], X[n:], k, seed) for seed, X in enumerate(samples)]
        row(f"{n:,} by {d}, k = {k}", *(f"{rate:.1%}" for rate in np.mean(rates, axis=0)))
    tumours, is_benign = load_breast_cancer(return_X_y=True)
    samples = (np.random.default_rng(s).permutation(tumours[is_benign == 1]) for s in range(seeds))
    rates = [_flagged(X[:200], X[200:], 1, seed) for seed, X in enumerate(samples)]
    row("200 benign tumours by 30", *(f"{rate:.1%}" for rate in np.mean(rates, axis=0)))


_VALIDATION_CASES = (
    "correct",
    "correct, held-out rows",
    "correct, EEV",
    "correct, 3 outliers set aside",
    "too few components",
    "diagonal",
    "fitted to 40 rows, on 400 held-out rows",
)


def _validation_failures(d: int, seed: int) -> list[bool]:
    """Judge fits to 400 rows from three clusters, 8 apart, with correlations of 0.6."""
    generator = np.random.default_rng([d, seed])
    means = 8 / np.sqrt(2) * np.linalg.qr(generator.standard_normal((max(d, 3), 3)))[0].T[:, :d]
    if d == 2:
        angles = generator.uniform(0, 2 * np.pi) + 2 * np.pi / 3 * np.arange(3)
        means = 8 / np.sqrt(3) * np.column_stack((np.cos(angles), np.sin(angles)))
    signs = generator.choice([-1, 1], (3, d))
    sigma = np.dstack([0.4 * np.eye(d) + 0.6 * np.outer(sign, sign) for sign in signs])
    truth = gmm.gmdistribution(means, sigma, generator.uniform(1, 2, 3))
    X, fresh = np.split(truth.random(800, Seed=seed), 2)
    typos = X.copy()
    typos[:3, 0] = 999, -999, 5000
    with warnings.catch_warnings(action="ignore"):
        correct, robust = (gmm.fitgmauto(rows, 3, **_FULL) for rows in (X, typos))
        few = gmm.fitgmauto(X, 2, **_FULL)
        turned, diagonal = (gmm.fitgmauto(X, 3, CovarianceModel=code) for code in ("EEV", "VVI"))
        poor = gmm.fitgmauto(X[:40], 3)
    pairs = (correct, X), (correct, fresh), (turned, X), (robust, typos), (few, X), (diagonal, X)
    return [not gmm.validate(gm, rows).passed for gm, rows in (*pairs, (poor, fresh))]


def validation(runs: int) -> None:
    """Print how often `validate` fails each kind of model, and how long it takes."""
    header(f"Fails, of {runs:,} runs", *_VALIDATION_CASES)
    with ProcessPoolExecutor(
        mp_context=get_context("spawn"), initializer=threadpool_limits, initargs=(1,)
    ) as pool:
        for d in (2, 10):
            failures = list(pool.map(partial(_validation_failures, d), range(runs), chunksize=10))
            row(f"d = {d}", *(f"{rate:.1%}" for rate in np.mean(failures, axis=0)))
    print()
    header("Rows, at d = 10", "Seconds, the longest of 5")
    truth = touching_clusters(10, 3, 0)
    for n in (1_000, 100_000, 1_000_000):
        samples = (truth.random(n, Seed=seed) for seed in range(5))
        times = (
            timed(partial(gmm.validate, gmm.fitgmdist(X, 3, Start=truth), X))[0] for X in samples
        )
        row(f"{n:,}", f"{max(times):.2f}")
