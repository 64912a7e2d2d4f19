"""Standard errors, the classifier and sums, against theory and beside mclust."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.model_selection import PredefinedSplit, StratifiedKFold

import gmm_matlab_port as gmm
from gmm_matlab_port.core.arrays import Floats, Ints

from .real_data import _r, _sets
from .timing import header, require_agreement, row, timed

_FOLDS = 5


def _two_groups(distance: float) -> gmm.gmdistribution:
    sigma = np.dstack(([[1, 0.5], [0.5, 1]], [[1, -0.3], [-0.3, 1]]))
    return gmm.gmdistribution([[0.0, 0.0], [distance, 0.0]], sigma, [0.4, 0.6])


def bootstraps() -> None:
    """Print our standard errors and times over mclust's, with full covariances."""
    count = 999  # mclust's default.
    errors = ("SE / ordinary bootstrap's", "SE / weighted bootstrap's")
    header("Set", *errors, "`paramci` time", "`gmlrtest` time", "Statistic, ours and theirs")
    sizes = {"faithful": 2, "iris": 3, "banknote": 2, "thyroid": 3, "diabetes": 3}
    for name, X, _ in _sets():
        if name not in sizes:
            continue
        lines = _r(
            "mclust_bootstrap.R", np.column_stack((X, np.full(len(X), sizes[name])))
        ).splitlines()
        labels, ordinary, weighted, test = (np.array(line.split(), float) for line in lines)
        # From mclust's clusters, because the search may find a better maximum with other errors.
        gm = gmm.fitgmdist(X, sizes[name], Start=labels, Options=gmm.statset(TolFun=1e-10))
        gmm.paramci(gm, X, NumReplicates=39)
        seconds, table = timed(partial(gmm.paramci, gm, X, NumReplicates=count))
        ours = table.SE[table.Parameter != "correlation"].to_numpy()
        ratios = (np.quantile(ours / theirs[1:], (0, 0.5, 1)) for theirs in (ordinary, weighted))
        testing, (_, statistic) = timed(partial(gmm.gmlrtest, X, 1, NumReplicates=count, nargout=2))
        row(
            name,
            *(f"{median:.2f} ({low:.2f} to {high:.2f})" for low, median, high in ratios),
            f"{seconds / ordinary[0]:.2f}, {seconds / weighted[0]:.2f}",
            f"{testing / test[0]:.2f}",
            f"{statistic:.1f}, {test[1]:.1f}",
        )


def _accuracy(fit: Callable[[Floats, Ints], Any], X: Floats, y: Ints, folds: Ints) -> float:
    """Return the share of rows that are classified rightly when held out, or NaN without a fit."""
    try:
        splits = PredefinedSplit(folds).split()
        return sum((fit(X[a], y[a]).predict(X[b]) == y[b]).sum() for a, b in splits) / len(y)
    except np.linalg.LinAlgError:
        return np.nan


def classifier() -> None:
    """Print the cross-validated accuracy of `fitcgmm` and its peers, on the same folds."""
    peers = ["LDA", "QDA", "MclustDA", "EDDA"]
    header("Set", "`fitcgmm`", *peers, "Time / MclustDA's")
    table = []
    for name, X, classes in _sets():
        if classes is None:
            continue
        y, folds = pd.factorize(classes)[0], np.empty(len(X), np.int64)
        for f, (_, part) in enumerate(
            StratifiedKFold(_FOLDS, shuffle=True, random_state=0).split(X, y)
        ):
            folds[part] = f
        X = X / X.std(axis=0)  # scikit-learn's QDA has a test of rank that depends on units.
        fits = (
            gmm.fitcgmm,
            LinearDiscriminantAnalysis().fit,
            QuadraticDiscriminantAnalysis(tol=1e-10).fit,
        )
        times, found = zip(*(timed(partial(_accuracy, f, X, y, folds)) for f in fits), strict=True)
        printed = _r("mclust_da.R", np.column_stack((X, y, folds))).replace("NA", "nan")
        seconds, mclust, _, edda = map(float, printed.split())
        table.append([*found, mclust, edda])
        row(name, *(f"{value:.3f}" for value in table[-1]), f"{times[0] / seconds:.2f}")
    print()
    header("Peer", "Sets that it can fit", "Its mean accuracy", "Ours on those")
    ours, *others = np.transpose(table)
    for peer, theirs in zip(peers, others, strict=True):
        has_fit = ~np.isnan(theirs)
        row(peer, has_fit.sum(), f"{theirs[has_fit].mean():.4f}", f"{ours[has_fit].mean():.4f}")


def sums() -> None:
    """Print how far three sites are from `fitgmdist` on all rows, and `adapt` from its formula."""
    header("Comparison", "Largest difference")
    gm = start = _two_groups(3)
    X = start.random(3000, Seed=0)
    for _ in range(20):
        first, second, third = (gmm.gmstats(gm, part) for part in np.split(X, [200, 1500]))
        gm = gmm.gmupdate(gm, first + second + third)
    options = gmm.statset(MaxIter=20, TolFun=0)
    fit = partial(gmm.fitgmdist, X, 2, Start=start, Options=options, ProbabilityTolerance=0)
    ours, pooled = (np.append(each.mu, each.Sigma) for each in (gm, timed(fit)[1]))
    row("three sites, 20 steps", f"{require_agreement('The fit', ours, pooled, 1e-10):.0e}")
    shares = start.posterior(X[:50])
    means = (shares.T @ X[:50] + 16 * start.mu) / (shares.sum(axis=0)[:, None] + 16)
    row("`adapt`", f"{require_agreement('adapt', gmm.adapt(start, X[:50]).mu, means, 1e-10):.0e}")
