"""The tasks and the plots beside their peers. Models are fitted before the timing starts."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import optimize, stats
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.ensemble import IsolationForest
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer
from sklearn.mixture import GaussianMixture

import gmm_matlab_port as gmm
from gmm_matlab_port import estimator
from gmm_matlab_port.core.arrays import Floats, Ints

from .cases import Case
from .problems import touching_clusters

_SIZES = ((300, 3), (100_000, 10))
# These calls fit many times over, so their large input is smaller.
_REFITTED_SIZES = ((200, 3), (10_000, 4))
_REPLICATES = 39


def cases() -> Iterator[Case]:
    """Yield a small and a large case for each call."""
    yield from _missing_values()
    for n, d in _SIZES:
        X = touching_clusters(d, 3, 0).random(n, Seed=0)
        gm = gmm.fitgmauto(X, 3, CovarianceModel="VVV")
        yield from _tasks(gm, X)
        yield from _steps(gm, X)
        yield from _plots(gm, X)
    for n, d in _REFITTED_SIZES:
        truth = touching_clusters(d, 2, 1)
        X, labels = truth.random(n, Seed=1, nargout=2)
        yield from _synthetic(truth, X)
        yield from _bootstraps(truth, X)
        yield from _classifiers(X, labels)
    yield from _models()


def _with_missing(X: Floats) -> Floats:
    return np.where(np.random.default_rng(0).random(X.shape) < 0.1, np.nan, X)


def _case(
    call: str,
    X: Floats,
    peer: str,
    ours: Callable[[Floats], Any],
    theirs: Callable[[Floats], Any],
    required: float | None = 1.0,
    tolerance: float | None = None,
) -> Case:
    """Return the case of two functions of the rows."""
    size = f"{len(X):,} by {X.shape[1]}"
    tenth = partial(ours, X[: len(X) // 10]) if len(X) >= 10_000 else None
    return Case(call, size, peer, partial(ours, X), partial(theirs, X), required, tolerance, tenth)


def _missing_values() -> Iterator[Case]:
    X = touching_clusters(20, 3, 0).random(1000, Seed=0)
    ours = partial(gmm.fitgmauto, _with_missing(X))
    name, peer = "fitgmauto, 10% missing", "the same rows complete"
    yield Case(name, "1,000 by 20", peer, ours, partial(gmm.fitgmauto, X), 0.2)
    X, new = np.split(touching_clusters(40, 3, 0).random(2000, Seed=0), 2)
    gm = gmm.fitgmauto(X, 3, CovarianceModel="VVV")
    judge, fill = partial(gmm.isanomaly, gm), partial(gmm.impute, gm)
    yield _case("isanomaly, 10% missing", _with_missing(new), "impute", judge, fill, 0.2)


def _regression(gm: gmm.gmdistribution, X: Floats) -> Floats:
    """Return the last column's standard deviation given the others, by the textbook's formulas."""
    known, joint, means, variances = X[:, :-1], [], [], []
    for weight, mean, S in zip(gm.ComponentProportion, gm.mu, gm.mixture.matrices, strict=True):
        slopes = np.linalg.solve(S[:-1, :-1], S[:-1, -1])
        joint.append(weight * stats.multivariate_normal.pdf(known, mean[:-1], S[:-1, :-1]))
        means.append(mean[-1] + (known - mean[:-1]) @ slopes)
        variances.append([S[-1, -1] - S[-1, :-1] @ slopes])
    shares = joint / np.sum(joint, axis=0)
    between = (means - (shares * means).sum(axis=0)) ** 2
    return np.sqrt((shares * (between + variances)).sum(axis=0))


def _tasks(gm: gmm.gmdistribution, X: Floats) -> Iterator[Case]:
    n = len(X)
    new, peer = gm.random(n, Seed=1), GaussianMixture(3, random_state=0).fit(X[:5000])
    imputer = IterativeImputer(random_state=0).fit(_with_missing(X[:5000]))
    fill = partial(gmm.impute, gm)
    yield _case("impute", _with_missing(new), "IterativeImputer.transform", fill, imputer.transform)

    def deviations(rows: Floats) -> Any:
        return gmm.impute(gm, rows, nargout=2)[1][:, -1]

    inputs, textbook = np.c_[new[:, :-1], np.full(n, np.nan)], partial(_regression, gm)
    yield _case("impute, with sd", inputs, "SciPy's pdf and NumPy", deviations, textbook, 1, 1e-9)

    forest, judge = IsolationForest(random_state=0).fit(X), partial(gmm.isanomaly, gm)
    yield _case("isanomaly", new, "IsolationForest.predict", judge, forest.predict)

    def generate(rows: Floats) -> Any:
        return gmm.generate(gm, len(rows))

    yield _case("generate", X, "GaussianMixture.sample", generate, lambda x: peer.sample(len(x)))

    def divergence(rows: Floats) -> Any:
        return gmm.kldiv(gm, gm, NumSamples=len(rows))

    def sampled(rows: Floats) -> Any:
        draws = peer.sample(len(rows))[0]
        return np.mean(peer.score_samples(draws) - peer.score_samples(draws))

    yield _case("kldiv", X, "GaussianMixture's sample and score_samples", divergence, sampled)

    line = gmm.marginal(gm, 1)
    pairs = zip(line.mu.ravel(), np.sqrt(line.Sigma.ravel()), strict=True)
    parts = [stats.Normal(mu=mean, sigma=deviation) for mean, deviation in pairs]
    mixture = stats.Mixture(parts, weights=line.ComponentProportion)
    levels = np.random.default_rng(0).random((1 if n < 1000 else n, 1))
    yield _case("icdf", levels, "SciPy's Mixture", partial(gmm.icdf, line), mixture.icdf, 1, 1e-9)


def _peer_of(gm: gmm.gmdistribution) -> GaussianMixture:
    """Return scikit-learn's model with these parameters. Each `fit` takes one more step."""
    peer = GaussianMixture(gm.NumComponents, reg_covar=0, max_iter=1, warm_start=True)
    fitted = vars(estimator.GaussianMixture.from_gmdistribution(gm))
    vars(peer).update({name: value for name, value in fitted.items() if name.endswith("_")})
    return peer


def _steps(gm: gmm.gmdistribution, X: Floats) -> Iterator[Case]:
    """Yield the calls that score the rows once, or take one step of EM."""
    peer, name = _peer_of(gm), "GaussianMixture.score_samples"
    yield _case("logpdf", X, name, partial(gmm.logpdf, gm), peer.score_samples, 1, 1e-9)

    def step(rows: Floats) -> Any:
        return gmm.gmupdate(gm, gmm.gmstats(gm, rows)).mu

    def adapted(rows: Floats) -> Any:
        shares = peer.predict_proba(rows)
        return (shares.T @ rows + 16 * gm.mu) / (shares.sum(axis=0)[:, None] + 16)

    name, stream = "GaussianMixture.fit, one warm step", estimator.GaussianMixture(3).fit(X[:300])
    yield _case("gmstats and gmupdate", X, name, step, _peer_of(gm).fit)
    yield _case("GaussianMixture.partial_fit", X, name, stream.partial_fit, _peer_of(gm).fit)
    name = "predict_proba and NumPy"
    yield _case("adapt", X, name, lambda rows: gmm.adapt(gm, rows).mu, adapted, 1, 1e-9)


def _synthetic(truth: gmm.gmdistribution, X: Floats) -> Iterator[Case]:
    gm, new = gmm.fitgmauto(X, Start=truth), truth.random(len(X), Seed=2)

    def augment(rows: Floats) -> Any:
        return gmm.augment(rows, np.arange(len(rows)) % 4 == 0)

    def by_bic(rows: Floats) -> Any:
        fits = [GaussianMixture(k, random_state=0).fit(rows[::4]) for k in range(1, 7)]
        return min(fits, key=lambda fit: fit.bic(rows[::4])).sample(len(rows) // 2)

    yield _case("augment", X, "GaussianMixture for k = 1 to 6, by BIC", augment, by_bic, None)

    def by_column(rows: Floats) -> Any:
        test = partial(stats.goodness_of_fit, stats.norm, statistic="ks", n_mc_samples=199)
        return [test(column) for column in rows[:5000].T]

    baseline = "SciPy's goodness_of_fit of a normal to each column"
    yield _case("validate", X, baseline, partial(gmm.validate, gm), by_column, None)

    def two_samples(rows: Floats) -> Any:
        return gmm.validate(new[: len(rows)], rows)

    def shuffled(rows: Floats) -> Any:
        method = stats.PermutationMethod(199)
        return [
            stats.ttest_ind(real, generated, method=method)
            for real, generated in zip(rows[:5000].T, new[:5000].T, strict=True)
        ]

    baseline = "SciPy's permutation test of each column's mean"
    yield _case("validate, without a model", X, baseline, two_samples, shuffled)


def _bootstraps(truth: gmm.gmdistribution, X: Floats) -> Iterator[Case]:
    """Yield each beside the loop that people write. The part `bootstraps` has mclust's times."""
    fits = {n: gmm.fitgmauto(X[:n], Start=truth) for n in (len(X), len(X) // 10)}

    def intervals(rows: Floats) -> Any:
        return gmm.paramci(fits[len(rows)], rows, NumReplicates=_REPLICATES)

    def resampled(rows: Floats) -> Any:
        samples = np.random.default_rng(0).choice(rows, (_REPLICATES, len(rows)))
        peers = (_peer_of(fits[len(rows)]).set_params(max_iter=100) for _ in samples)
        return [peer.fit(sample).means_ for peer, sample in zip(peers, samples, strict=True)]

    yield _case("paramci", X, "GaussianMixture on resampled rows", intervals, resampled)

    def ratios(rows: Floats) -> Any:
        one, two = (GaussianMixture(k, random_state=0) for k in (1, 2))
        samples = [rows, *np.split(one.fit(rows).sample(_REPLICATES * len(rows))[0], _REPLICATES)]
        return [two.fit(each).lower_bound_ - one.fit(each).lower_bound_ for each in samples]

    test = partial(gmm.gmlrtest, k=1, NumReplicates=_REPLICATES)
    yield _case("gmlrtest", X, "GaussianMixture on simulated rows", test, ratios)


def _classifiers(X: Floats, y: Ints) -> Iterator[Case]:
    def by_bic(rows: Floats) -> Any:
        types = ("full", "tied", "diag", "spherical")
        peers = [GaussianMixture(k, covariance_type=t) for k in range(1, 7) for t in types]
        classes = (rows[y == c] for c in np.unique(y))
        return [min(p.set_params(random_state=0).fit(x).bic(x) for p in peers) for x in classes]

    ours, name = estimator.GaussianMixtureClassifier(), "scikit-learn in each class, by BIC"
    yield _case("fitcgmm", X, name, lambda rows: gmm.fitcgmm(rows, y[: len(rows)]), by_bic)
    call = "GaussianMixtureClassifier.fit"
    yield _case(call, X, name, lambda rows: ours.fit(rows, y[: len(rows)]), by_bic)

    ours = estimator.GaussianMixtureClassifier().fit(X[:200], y[:200])
    peer, name = QuadraticDiscriminantAnalysis().fit(X, y), "QuadraticDiscriminantAnalysis"
    yield _case("ClassificationGMM.predict", X, name, ours.model_.predict, peer.predict)
    yield _case("GaussianMixtureClassifier.predict", X, name, ours.predict, peer.predict)


def _table(gm: gmm.gmdistribution) -> Any:
    deviations = np.sqrt(gm.Sigma.diagonal())
    parts = {"Share": gm.ComponentProportion, "Mean": gm.mu, "SD": deviations}
    return pd.concat({name: pd.DataFrame(part) for name, part in parts.items()}, axis=1)


def _crossings(line: gmm.gmdistribution) -> list[float]:
    """Return where the most probable component changes, from a grid and SciPy's root finder."""
    means, deviations = line.mu.ravel(), np.sqrt(line.Sigma.ravel())

    def joint(x: Any) -> Floats:
        return np.log(line.ComponentProportion / deviations) - ((x - means) / deviations) ** 2 / 2

    def odds(x: float, pair: Ints) -> float:
        return float(np.subtract(*joint(x)[pair]))

    grid = np.linspace(means.min(), means.max(), 1000)
    winners = joint(grid[:, None]).argmax(axis=1)
    changes = np.flatnonzero(np.diff(winners))
    return [optimize.brentq(odds, *grid[i : i + 2], (winners[i : i + 2],)) for i in changes]


def _models() -> Iterator[Case]:
    for k, d in ((3, 3), (20, 50)):
        gm, size = touching_clusters(d, k, 0), f"k = {k}, d = {d}"
        point = np.r_[gm.mu[0, :-1], np.nan]
        textbook = partial(_regression, gm, point[None])
        ours = partial(gmm.condition, gm, point)
        yield Case("condition", size, "SciPy's pdf and NumPy", ours, textbook)
        by_hand = partial(gmm.gmdistribution, gm.mu[:, :2], gm.Sigma[:2, :2], gm.PComponents)
        ours = partial(gmm.marginal, gm, [1, 2])
        yield Case("marginal", size, "gmdistribution of slices", ours, by_hand)
        yield Case("summary", size, "pandas' concat", partial(gmm.summary, gm), partial(_table, gm))
        line = gmm.marginal(gm, 1)
        pair = partial(gmm.cutpoints, line), partial(_crossings, line)
        yield Case("cutpoints", f"k = {k}", "a grid and SciPy's brentq", *pair)


def _drawn(plot: Callable[..., Any]) -> Callable[..., None]:
    """Return the plot as a call that also renders its figure, which is most of the time."""

    def call(*args: Any) -> None:
        plot(*args)
        plt.gcf().canvas.draw()
        plt.close("all")

    return call


def _plots(gm: gmm.gmdistribution, X: Floats) -> Iterator[Case]:
    plt.switch_backend("agg")

    def scatter(rows: Floats) -> None:
        plt.scatter(rows[:, 0], rows[:, 1], s=16, c=gm.cluster(rows))

    def matrix(rows: Floats) -> None:
        pd.plotting.scatter_matrix(pd.DataFrame(rows[:, :6]), c=gm.cluster(rows))

    def histogram(rows: Floats) -> None:
        plt.hist(rows[:, 0], 50, density=True)

    baselines = (
        (gmm.plotclusters, "a bare scatter", scatter),
        (gmm.plotpairs, "pandas' scatter_matrix", matrix),
        (gmm.plothistogram, "a bare hist", histogram),
    )
    for plot, name, baseline in baselines:
        yield _case(plot.__name__, X, name, _drawn(partial(plot, gm)), _drawn(baseline), None)
    is_small = len(X) < 1000
    table = gmm.fitgmauto(X[:1000], range(1, 3 if is_small else 10), nargout=2)[1]
    scores = table.pivot_table("Score", "NumComponents", "CovarianceModel", aggfunc="min")
    ours, size = partial(_drawn(gmm.plotcriterion), table), f"{len(table)} candidates"
    yield Case("plotcriterion", size, "DataFrame.plot", ours, _drawn(scores.plot), None)
    fit = gmm.fitgmdist(
        X[:1000], 3 if is_small else 12, Options=gmm.statset(MaxIter=1000), RegularizationValue=0.1
    )
    ours, bare = (
        partial(_drawn(gmm.plotconvergence), fit),
        partial(_drawn(plt.plot), fit.LogLikelihoodTrace),
    )
    yield Case(
        "plotconvergence", f"{fit.NumIterations} iterations", "a bare plot", ours, bare, None
    )
