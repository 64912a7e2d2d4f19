"""How good the search's answers are, over many seeded problems."""

import contextlib
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.mixture import GaussianMixture

import gmm_matlab_port as gmm
from gmm_matlab_port import estimator
from gmm_matlab_port.core.arrays import Floats
from gmm_matlab_port.mirror import demo

from .problems import (
    awkward_input,
    correlated_rows,
    crowded_problem,
    hard_problem,
    touching_clusters,
)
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
    gmm.rng(0)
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


def _with_typos(seed: int) -> tuple[bool, bool]:
    """Return whether a clean fit sets no row aside, and whether typos leave that fit as it is."""
    generator = np.random.default_rng([seed, 2])
    d, k = int(generator.integers(2, 6)), int(generator.integers(1, 5))
    X, count = touching_clusters(d, k, seed).random(1000, Seed=seed), 1 + seed % 5
    typos = X[:count].copy()
    typos[np.arange(count), generator.integers(d, size=count)] += generator.choice(
        [-999, -40, 40, 100, 999, 1e6], count
    )
    clean, spoilt = (timed(partial(gmm.fitgmauto, rows))[1] for rows in (X, np.vstack((X, typos))))
    models = {(gm.CovarianceModel, gm.NumComponents) for gm in (clean, spoilt)}
    is_same = len(models) == 1 and np.allclose(clean.mu, spoilt.mu, rtol=0, atol=1e-4)
    return not len(clean.OutlierRows), is_same


def robustness() -> None:
    """Print what outliers and few rows do, for the seeds 1000 to 1099."""
    seeds = range(1000, 1100)
    untouched, unmoved = np.sum([_with_typos(seed) for seed in seeds], axis=0)
    few = (np.random.default_rng(seed).standard_normal((12, 2)) for seed in seeds)
    header("Case", "Seeds of 100")
    row("1,000 clean rows: none is set aside", untouched)
    row("with one to five typing errors: the same model, and means within 1e-4", unmoved)
    row("one Gaussian, 12 by 2: k = 1", sum(gmm.fitgmauto(X).NumComponents == 1 for X in few))


def one_gaussian() -> None:
    """Print how often one Gaussian gets k = 1, and two groups 8 SDs apart get k = 2."""
    header("Rows by columns", "Common factors", "k = 1, of 40", "k = 2, of 40")
    sizes = (
        (10, 7, 0),
        (30, 7, 0),
        (40, 15, 0),
        (40, 15, 1),
        (40, 15, 2),
        (500, 30, 1),
        (500, 30, 2),
    )
    for n, d, factors in sizes:
        counts = []
        for gap, k in ((0, 1), (8, 2)):
            samples = (correlated_rows(n, d, factors, gap, seed) for seed in range(1000, 1040))
            counts.append(
                sum(timed(partial(gmm.fitgmauto, X))[1].NumComponents == k for X in samples)
            )
        row(f"{n} by {d}", factors, *counts)


def awkward_inputs() -> None:
    """Print how many of 500 small awkward inputs each estimator fits."""
    header("Estimator", "Fits, of 500")
    for name, kind in (("ours", estimator.GaussianMixture), ("scikit-learn's", GaussianMixture)):
        fits = 0
        for X, options in map(awkward_input, range(1000, 1500)):
            options["init_params"] = options["init_params"] if name == "ours" else "kmeans"
            with contextlib.suppress(ValueError):
                fits += bool(timed(partial(kind(**options).fit, X))[1])
        row(name, fits)
