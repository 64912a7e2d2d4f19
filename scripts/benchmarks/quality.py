"""How good the answers are, over many seeded problems."""

from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from typing import Any

import numpy as np
from sklearn import impute
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

import gmm_matlab_port as gmm
from gmm_matlab_port.core.arrays import Floats
from gmm_matlab_port.mirror import demo

from .problems import crowded_problem, hard_problem, touching_clusters
from .timing import header, row, timed

_FULL: dict[str, Any] = {"CovarianceType": "full", "SharedCovariance": False}


def _from_truth(X: Floats, truth: gmm.gmdistribution) -> float:
    """Return the log-likelihood that EM reaches from the true parameters."""
    options = gmm.statset(MaxIter=20_000, TolFun=1e-12)
    return -gmm.fitgmdist(X, truth.NumComponents, Start=truth, Options=options).NlogL


def _matlabs_rules(X: Floats, k: int) -> float:
    try:
        return -gmm.fitgmdist(X, k).NlogL
    except gmm.GMMError:
        return -np.inf


def search(problems: int) -> None:
    """Print how often each method comes within 2 units of EM from the true parameters."""
    methods: dict[str, Callable[[Floats, int], float]] = {
        "`fitgmauto`": lambda X, k: -gmm.fitgmauto(X, k, **_FULL).NlogL,
        "`fitgmdist`": _matlabs_rules,
        "scikit-learn": lambda X, k: GaussianMixture(k, random_state=0).fit(X).score(X) * len(X),
        "scikit-learn, `n_init=10`": lambda X, k: (
            GaussianMixture(k, n_init=10, random_state=0).fit(X).score(X) * len(X)
        ),
    }
    gmm.fitgmauto(gmm.randn(100, 2), 2)
    cells = defaultdict[str, list[str]](list)
    for family in (hard_problem, crowded_problem):
        # Seeds from 1000 on: the search was tuned on lower ones.
        cases = [family(seed) for seed in range(1000, 1000 + problems)]
        bars = np.array([_from_truth(X, truth) - 2 for truth, X in cases])
        for name, method in methods.items():
            seconds, found = np.transpose(
                [timed(partial(method, X, t.NumComponents)) for t, X in cases]
            )
            cells[name] += [f"{(found >= bars).sum()}", f"{seconds.sum():.1f}"]
    header(f"Of {problems} problems", "Touching", "Seconds", "Crowded", "Seconds")
    for name, values in cells.items():
        row(name, *values)


def _loop_over_models(X: Floats) -> int:
    types = ("full", "tied", "diag", "spherical")
    fits = (
        GaussianMixture(k, covariance_type=t, random_state=0).fit(X)
        for k in range(1, 10)
        for t in types
    )
    return int(min(fits, key=lambda fit: fit.bic(X)).n_components)


def demo_seeds() -> None:
    """Print what happens on the demo's data for the seeds 0 to 99."""
    truth, samples = gmm.gmdistribution(demo.MEANS, demo.COVARIANCES, demo.SHARES), []
    for seed in range(100):
        gmm.rng(seed)
        samples.append(
            gmm.Generate_Sample(demo.MEANS, demo.COVARIANCES, demo.N, demo.SHARES, plot=False)
        )
    bars = {id(X): _from_truth(X, truth) - 1e-3 for X in samples}
    trials: dict[str, Callable[[Floats], bool]] = {
        "`fitgmauto`, k = 3, finds the best optimum": lambda X: (
            -gmm.fitgmauto(X, 3, **_FULL).NlogL > bars[id(X)]
        ),
        "the demo's own start finds it": lambda X: (
            demo.iterate(X, 3, gmm.Init_Random2()).L[-1] > bars[id(X)]
        ),
        "`fitgmauto`, all open, picks k = 3": lambda X: gmm.fitgmauto(X).NumComponents == 3,
        "a scikit-learn loop over k = 1 to 9 and four structures does": lambda X: (
            _loop_over_models(X) == 3
        ),
    }
    header("The demo's data", "Seeds of 100", "Seconds")
    for name, trial in trials.items():
        seconds, successes = np.sum([timed(partial(trial, X)) for X in samples], axis=0)
        row(name, int(successes), f"{seconds:.1f}")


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
            gaps = np.random.default_rng(seed).random(X.shape) < 0.2
            seconds, filled = timed(partial(method, np.where(gaps, np.nan, X)))
            errors[place, seed], total = np.sqrt(np.mean((filled - X)[gaps] ** 2)), total + seconds
        row(name, *(f"{error:.3f}" for error in errors.mean(axis=1)), f"{total:.1f}")


_VALIDATION_CASES = ("correct", "correct, held-out rows", "too few components", "diagonal")


def _validation_failures(d: int, seed: int) -> list[bool]:
    """Judge four fits to 400 rows from three clusters, 8 apart, with correlations of 0.6."""
    generator = np.random.default_rng([d, seed])
    means = 8 / np.sqrt(2) * np.linalg.qr(generator.standard_normal((max(d, 3), 3)))[0].T[:, :d]
    if d == 2:
        angles = generator.uniform(0, 2 * np.pi) + 2 * np.pi / 3 * np.arange(3)
        means = 8 / np.sqrt(3) * np.column_stack((np.cos(angles), np.sin(angles)))
    signs = generator.choice([-1, 1], (3, d))
    sigma = np.dstack([0.4 * np.eye(d) + 0.6 * np.outer(sign, sign) for sign in signs])
    truth = gmm.gmdistribution(means, sigma, generator.uniform(1, 2, 3))
    X, fresh = np.split(truth.random(800, Seed=seed), 2)
    correct = gmm.fitgmauto(X, 3, **_FULL)
    few, diagonal = (
        gmm.fitgmauto(X, 2, **_FULL),
        gmm.fitgmauto(X, 3, CovarianceType="diagonal", SharedCovariance=False),
    )
    pairs = ((correct, X), (correct, fresh), (few, X), (diagonal, X))
    return [not gmm.validate(gm, rows).passed for gm, rows in pairs]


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
