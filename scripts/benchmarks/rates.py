"""Every rate that the manual states, simulated with the calls that it shows."""

import contextlib
import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.datasets import load_breast_cancer

import gmm_matlab_port as gmm
from gmm_matlab_port.core.arrays import Floats

from .timing import header, row

_SHARES = np.array([0.65, 0.35])
_DEVIATIONS = np.array([1.0, 1.3])
_CORRELATIONS = np.array([0.5, 0.2])
_BIN_WIDTH = 0.25
_IMPUTATIONS = 20
# Fewer than by default, to save time. Each set has its own seed, so that their errors average out.
_INTERVAL_REPLICATES = 199
_TEST_REPLICATES = 39


class Sample(NamedTuple):
    """Rows, the options of their fit, and those of the calls after it."""

    X: Floats
    for_fit: dict[str, Any]
    for_tasks: dict[str, Any]


class Setting(NamedTuple):
    """Two groups of unequal size, spread and correlation, which lie apart in the first column."""

    n: int
    d: int
    distance: float
    variant: str = ""

    def __str__(self) -> str:
        return ", ".join(
            filter(None, (f"{self.n:,} by {self.d}", f"{self.distance} apart", self.variant))
        )

    def truth(self, shares: Floats = _SHARES) -> gmm.gmdistribution:
        """Return the population, or the same components in other shares."""
        means = np.outer([0, self.distance], np.eye(self.d)[0])
        shapes = [r + (1 - r) * np.eye(self.d) for r in _CORRELATIONS]
        return gmm.gmdistribution(means, np.dstack(shapes) * _DEVIATIONS**2, shares)

    def draw(self, seed: int) -> Sample:
        """Return one data set."""
        generator = np.random.default_rng(seed)
        drawn_shares = np.full(2, 0.5) if self.variant == "sampling" else _SHARES
        X, groups = self.truth(drawn_shares).random(self.n, Seed=seed, nargout=2)
        given: dict[str, Any] = {}
        described: dict[str, Any] = {}
        if self.variant == "gaps":
            X = np.where(generator.random(X.shape) < 0.2, np.nan, X)
        if self.variant == "labels":
            given["Labels"] = np.where(generator.random(self.n) < 0.2, groups, np.nan)
        if self.variant == "sampling":  # The survey took too many of the smaller group.
            given["Weights"] = 1000 * _SHARES[groups - 1] * generator.lognormal(0, 0.8, self.n)
            described = {"WeightType": "sampling"}
        if self.variant in ("counts", "shares"):
            binned = _BIN_WIDTH * np.round(X / _BIN_WIDTH)
            X, given["Weights"] = np.unique(binned, axis=0, return_counts=True)
        if self.variant == "shares":
            given["Weights"] = 100 * given["Weights"] / self.n
            described = {"WeightType": "shares", "NumObservations": self.n}
        return Sample(X, given | described, given)


_GRID = (
    Setting(500, 1, 3),
    Setting(30, 1, 8),
    Setting(40, 2, 8),
    Setting(60, 2, 3),
    Setting(200, 12, 8),
    Setting(2000, 3, 4),
    Setting(300, 3, 4, "gaps"),
    Setting(1000, 1, 4, "counts"),
    Setting(1000, 1, 4, "shares"),
    Setting(500, 3, 4, "sampling"),
    Setting(200, 2, 3, "labels"),
)
_Trial = Callable[[Setting, int], Any]


def _repeat(trial: _Trial, setting: Setting, sets: int) -> tuple[pd.DataFrame, int]:
    """Return the outcome for each data set, and how many sets were refused."""
    outcomes = []
    for seed in range(sets):
        with warnings.catch_warnings(action="ignore"), contextlib.suppress(gmm.GMMError):
            outcomes.append(trial(setting, seed))
    return pd.DataFrame(outcomes), sets - len(outcomes)


def _coverage(setting: Setting, seed: int) -> "pd.Series[bool]":
    X, for_fit, for_tasks = setting.draw(seed)
    gm = gmm.fitgmauto(X, 2, **for_fit)
    table = gmm.paramci(gm, X, NumReplicates=_INTERVAL_REPLICATES, Seed=seed, **for_tasks)
    table = table.set_index(["Parameter", "Component", "Variable"])
    values = {"proportion": _SHARES, "sd": _DEVIATIONS, "correlation": _CORRELATIONS}
    true = [
        values[kind][c - 1] if kind != "mu" else setting.distance * (c == 2 and name == "x1")
        for kind, c, name in table.index
    ]
    return (table.Lower <= true) & (true <= table.Upper)


def _intervals(sets: int) -> None:
    kinds = ("proportion", "mu", "sd", "correlation")
    header(f"`paramci` covers, of {sets} sets", *kinds, "Least of any parameter", "Refused")
    for setting in _GRID:
        outcomes, refused = _repeat(_coverage, setting, sets)
        each = outcomes.astype(float).mean()
        means = (f"{each[kind].mean():.1%}" if kind in each else "" for kind in kinds)
        row(setting, *means, f"{each.min():.1%}", refused)


def _p_value(X: Floats, k: Any, seed: int, **options: Any) -> Any:
    return gmm.gmlrtest(X, k, NumReplicates=_TEST_REPLICATES, Seed=seed, **options)


def _choice_and_tests(setting: Setting, seed: int) -> dict[str, Any]:
    X, for_fit, for_tasks = setting.draw(seed)

    def rejects(k: int) -> bool:
        # Shares need their sample's size, which only a model can bring.
        null = gmm.fitgmauto(X, k, **for_fit) if setting.variant == "shares" else k
        options = for_fit if null is k else for_tasks
        return bool(_p_value(X, null, seed, **options) <= 0.05)

    return {
        "`fitgmauto` takes k = 2": gmm.fitgmauto(X, **for_fit).NumComponents == 2,
        "`gmlrtest` rejects k = 2": rejects(2),
        "rejects k = 1": rejects(1),
    }


def _one_group(setting: Setting, seed: int) -> dict[str, Any]:
    X = setting.truth(np.array([1, 1e-12])).random(setting.n, Seed=seed)
    return {
        "`fitgmauto` takes k = 1": gmm.fitgmauto(X).NumComponents == 1,
        "`gmlrtest` rejects k = 1": _p_value(X, 1, seed) <= 0.05,
    }


def _judgements(setting: Setting, seed: int) -> dict[str, Any]:
    X, for_fit, for_tasks = setting.draw(seed)
    gm = gmm.fitgmauto(X, **for_fit)
    fresh = setting.truth().random(1000, Seed=10**6 + seed)
    return {
        "`isanomaly` flags new rows": gmm.isanomaly(gm, fresh).mean(),
        "`validate` fails the fit": not gmm.validate(gm, X, **for_tasks).passed,
        "one Gaussian": not gmm.validate(gmm.fitgmauto(X, 1, **for_fit), X, **for_tasks).passed,
    }


def _anomalies(setting: Setting, seed: int) -> dict[str, Any]:
    generator = np.random.default_rng(seed)
    if setting.variant == "tumours":
        tumours, is_benign = load_breast_cancer(return_X_y=True)
        rows = generator.permutation(tumours[is_benign == 1])
    else:
        rows = setting.truth().random(setting.n + 1000, Seed=seed)
    X, fresh = np.split(rows, [setting.n])
    gm = gmm.fitgmauto(X)
    gaps = np.where(generator.random(fresh.shape) < 0.1, np.nan, fresh)
    plain = gmm.fitgmdist(X, 1)
    return {
        "`isanomaly` flags new rows": gmm.isanomaly(gm, fresh).mean(),
        "with 10% missing": gmm.isanomaly(gm, gaps).mean(),
        "after `fitgmdist`, with `Reference`": gmm.isanomaly(plain, fresh, Reference=X).mean(),
        "without a model": gmm.isanomaly(X).mean(),
    }


def _rubins_rules(setting: Setting, seed: int) -> dict[str, Any]:
    """Hide about half of the second column, more often where the first is high."""
    X = setting.draw(seed).X
    chances = np.where(X[:, 0] > np.median(X[:, 0]), 0.7, 0.3)
    X[np.random.default_rng(seed).random(len(X)) < chances, 1] = np.nan
    tables = gmm.impute(gmm.fitgmauto(X), X, NumImputations=_IMPUTATIONS, Seed=seed)
    columns = np.array(tables)[:, :, 1]
    means = columns.mean(axis=1)
    within = columns.var(axis=1, ddof=1).mean() / len(X)
    between = (1 + 1 / _IMPUTATIONS) * means.var(ddof=1)
    freedom = (_IMPUTATIONS - 1) * (1 + within / between) ** 2
    margin = stats.t.ppf(0.975, freedom) * np.sqrt(within + between)
    return {"`impute`: the mean's interval covers": abs(means.mean()) <= margin}


def _table(trial: _Trial, settings: Sequence[Setting], sets: int) -> None:
    print()
    for setting in settings:
        outcomes, refused = _repeat(trial, setting, sets)
        if setting is settings[0]:
            header(f"Of {sets} sets", *outcomes.columns, "Refused")
        row(setting, *(f"{rate:.1%}" for rate in outcomes.mean()), refused)


def rates(sets: int) -> None:
    """Print how often each interval, test, threshold and choice of k is right."""
    unlabelled = [setting for setting in _GRID if setting.variant != "labels"]
    _intervals(2 * sets)
    _table(_choice_and_tests, unlabelled, sets)
    _table(_one_group, [Setting(40, 2, 0), Setting(500, 1, 0), Setting(200, 12, 0)], 2 * sets)
    _table(_rubins_rules, [Setting(40, 2, 8), Setting(300, 2, 4), Setting(200, 12, 8)], sets)
    _table(_judgements, unlabelled, sets // 2)
    sizes = Setting(40, 2, 8), Setting(200, 12, 8), Setting(2000, 3, 4)
    _table(_anomalies, [*sizes, Setting(200, 30, 0, "tumours")], sets // 10)
