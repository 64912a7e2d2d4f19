"""Each public function of the toolbox and of the reference program, beside its peer."""

import contextlib
import io
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import KFold, StratifiedKFold

import gmm_matlab_port as gmm
from gmm_matlab_port.core.arrays import Floats
from gmm_matlab_port.mirror.demo import COVARIANCES, MEANS, SHARES

from .cases import Case
from .problems import touching_clusters

_Call = Callable[[], Any]
_MILLION = 1_000_000
_NUMPY = np.random.default_rng(0)
_LOOP = 1000


def cases() -> Iterator[Case]:
    """Yield a small and a large case for each function."""
    for family in (_stream, _distributions, _samples, _mixtures, _companions, _plots, _reference):
        yield from family()


def _looped(call: _Call) -> _Call:
    """Repeat a call that is too short for the clock."""
    return lambda: [call() for _ in range(_LOOP)][-1]


def _drawn(
    call: str,
    peer: str,
    ours: Callable[[int], Any],
    theirs: Callable[[int], Any],
    required: tuple[float | None, float | None] = (None, 1.0),
) -> Iterator[Case]:
    """Yield the cases for one draw in a loop, and for a million at once."""
    single = _looped(partial(ours, 1)), _looped(partial(theirs, 1))
    yield Case(call, "one, in a loop", peer, *single, required[0])
    bulk = partial(ours, _MILLION), partial(theirs, _MILLION)
    yield Case(call, "1e6", peer, *bulk, required[1], tenth=partial(ours, _MILLION // 10))


def _as_peer(gm: gmm.gmdistribution) -> Any:
    peer = GaussianMixture(gm.NumComponents)
    peer.weights_, peer.means_, peer.covariances_ = gm.PComponents, gm.mu, gm.mixture.matrices
    peer.precisions_cholesky_ = np.linalg.inv(np.linalg.cholesky(peer.covariances_)).mT
    return peer


def _stream() -> Iterator[Case]:
    g, gm, p = _NUMPY, touching_clusters(2, 3, 0), np.array([0.2, 0.3, 0.5])
    mu, Sigma = gm.mu[0], gm.Sigma[:, :, 0].copy()
    yield Case(
        "rng", "one seed", "RandomState", partial(gmm.rng, 1), partial(np.random.RandomState, 1)
    )
    yield Case(
        "RandStream", "one", "RandomState", gmm.RandStream, partial(np.random.RandomState, 1)
    )
    # The two share all but the ziggurat's test, so the clock's noise decides around 1.
    yield Case("randn", "randn()", "our rand()", _looped(gmm.randn), _looped(gmm.rand))
    # NumPy's default generator is quicker than the twister, which MATLAB's digits call for.
    baseline = None, None
    yield from _drawn("rand", "NumPy", lambda n: gmm.rand(n, 1), g.random, baseline)
    yield from _drawn(
        "randi", "NumPy", lambda n: gmm.randi(9, n, 1), lambda n: g.integers(9, size=n), baseline
    )
    yield from _drawn(
        "unifrnd", "NumPy", lambda n: gmm.unifrnd(1, 2, n, 1), partial(g.uniform, 1, 2), baseline
    )
    yield from _drawn(
        "exprnd", "NumPy", lambda n: gmm.exprnd(2, n, 1), partial(g.exponential, 2), baseline
    )
    yield from _drawn(
        "mnrnd", "NumPy", partial(gmm.mnrnd, 10, p), partial(g.multinomial, 10, p), baseline
    )
    yield from _drawn("randperm(n)", "NumPy", gmm.randperm, g.permutation, baseline)
    yield from _drawn("randn", "NumPy", lambda n: gmm.randn(n, 1), g.standard_normal)
    yield from _drawn(
        "normrnd", "NumPy", lambda n: gmm.normrnd(1, 2, n, 1), partial(g.normal, 1, 2)
    )
    yield from _drawn(
        "mvnrnd",
        "NumPy",
        partial(gmm.mvnrnd, mu, Sigma),
        partial(g.multivariate_normal, mu, Sigma),
        (2, 1.5),
    )
    yield from _drawn(
        "random", "scikit-learn", partial(gmm.random, gm), _as_peer(gm).sample, (1, 2)
    )
    for draw, share in ((gmm.randperm, 2), (gmm.randperm, 10), (gmm.randsample, 10)):
        for n in (100, _MILLION):
            k, is_large = n // share, n == _MILLION
            calls = partial(draw, n, k), partial(g.choice, n, k, replace=False)
            tenth = partial(draw, n // 10, k // 10) if is_large else None
            yield Case(draw.__name__, f"{k:,} of {n:,}", "NumPy", *calls, 0.25, tenth=tenth)


def _distributions() -> Iterator[Case]:
    g, third = _NUMPY, 1 / 3
    rows: list[tuple[Callable[..., Any], Callable[..., Any], tuple[float, ...], float | None]] = [
        (gmm.randg, g.standard_gamma, (0.5,), third),
        (gmm.gamrnd, g.gamma, (3, 2), third),
        (gmm.chi2rnd, g.chisquare, (5,), third),
        (gmm.betarnd, g.beta, (2, 5), third),
        (gmm.trnd, g.standard_t, (5,), third),
        (gmm.lognrnd, g.lognormal, (0, 1), third),
        (gmm.unidrnd, g.integers, (9,), third),
        (gmm.binornd, g.binomial, (10, 0.3), third),
        (gmm.poissrnd, g.poisson, (4,), third),
        # MATLAB takes a uniform for each trial, and for each of the last arrivals.
        (gmm.binornd, g.binomial, (100, 0.3), None),
        (gmm.poissrnd, g.poisson, (100,), None),
    ]
    for ours, theirs, parameters, required in rows:
        yield from _drawn(
            f"{ours.__name__}({', '.join(map(str, parameters))})",
            "NumPy",
            partial(lambda draw, n: draw(n, 1), partial(ours, *parameters)),
            partial(lambda draw, n: draw(size=n), partial(theirs, *parameters)),
            (None, required),
        )
    for d in (3, 100):
        for ours, peer in ((gmm.wishrnd, stats.wishart), (gmm.iwishrnd, stats.invwishart)):
            calls = partial(ours, np.eye(d), 200), partial(peer.rvs, 200, np.eye(d))
            yield Case(ours.__name__, f"{d} by {d}", "SciPy", *calls, third)


def _samples() -> Iterator[Case]:
    X = _NUMPY.random((_MILLION, 3))
    labels, sk = _NUMPY.integers(3, size=(_MILLION, 1)), "scikit-learn"

    def half(rows: Floats, replace: bool, is_weighted: bool) -> Any:
        weights = rows[:, 0] if is_weighted else None
        return gmm.datasample(rows, len(rows) // 2, Replace=replace, Weights=weights)

    def peers_half(rows: Floats, replace: bool, is_weighted: bool) -> Any:
        shares = rows[:, 0] / rows[:, 0].sum() if is_weighted else None
        return _NUMPY.choice(rows, len(rows) // 2, replace, shares)

    for kind, replace, is_weighted in (
        ("with replacement", True, False),
        ("distinct", False, False),
        ("distinct, by weight", False, True),
    ):
        ours, theirs = (
            partial(draw, replace=replace, is_weighted=is_weighted) for draw in (half, peers_half)
        )
        call = f"datasample, half, {kind}"
        yield from _by_rows(call, "NumPy", ours, theirs, X, 100, (1 / 3, 1 / 3))
    yield from _by_rows(
        "cvpartition and training, 5 stratified folds",
        sk,
        lambda y: gmm.training(gmm.cvpartition(y, "KFold", 5), "all"),
        lambda y: list(StratifiedKFold(5, shuffle=True).split(y, y)),
        labels,
        100,
    )
    partitions = {n: gmm.cvpartition(n, "KFold", 5) for n in (100, _MILLION // 10, _MILLION)}
    yield from _by_rows(
        "repartition and test, 5 folds",
        sk,
        lambda y: gmm.test(gmm.repartition(partitions[len(y)]), "all"),
        lambda y: list(KFold(5, shuffle=True).split(y)),
        labels,
        100,
    )


def _by_rows(
    call: str,
    peer: str,
    ours: Callable[[Floats], Any],
    theirs: Callable[[Floats], Any],
    X: Any,
    small: int,
    required: tuple[float | None, float | None] = (1.0, 1.0),
    tolerance: float | None = None,
) -> Iterator[Case]:
    """Yield the cases for the first rows of X, and for all of them."""
    for rows, least in zip((X[:small], X), required, strict=True):
        size, calls = f"{len(rows):,} by {X.shape[1]}", (partial(ours, rows), partial(theirs, rows))
        tenth = partial(ours, X[: len(X) // 10]) if rows is X else None
        yield Case(call, size, peer, *calls, least, tolerance, tenth)


def _until_converged(cases: Iterator[Case]) -> Iterator[Case]:
    """Leave out the growth, since other rows take another number of iterations."""
    return (case._replace(tenth=None) for case in cases)


def _repeated(call: str, peer: str, ours: Any, theirs: Any, tenth: Floats) -> Case:
    """Return the case for each row ten times, which keeps the start and the iterations alike."""
    X = np.repeat(tenth, 10, axis=0)
    calls, size = (partial(ours, X), partial(theirs, X)), f"{len(tenth):,} rows, ten times each"
    return Case(call, size, peer, *calls, tenth=partial(ours, tenth))


def _seeded(function: Callable[..., Any], *args: Any, **options: Any) -> Any:
    """Call from seed 0, so that every call does the same work, and print nothing."""
    gmm.rng(0)
    with contextlib.redirect_stdout(io.StringIO()):
        return function(*args, **options)


def _mixtures() -> Iterator[Case]:
    gm, flat = touching_clusters(4, 3, 1), touching_clusters(2, 3, 1)
    X, peer, Sigma = gm.random(_MILLION, Seed=0), _as_peer(gm), gm.Sigma
    mu, first, few = gm.mu[0], Sigma[:, :, 0].copy(), X[:100_000]
    normals = [
        stats.multivariate_normal(*part)
        for part in zip(flat.mu, flat.mixture.matrices, strict=True)
    ]

    def fitted(rows: Floats, tol: float = 1e-5, max_iter: int = 100) -> Any:
        options = {"init_params": "k-means++", "tol": tol, "max_iter": max_iter}
        return GaussianMixture(3, random_state=0, **options).fit(rows)

    def distances(rows: Floats) -> Floats:
        parts = zip(gm.mu, peer.precisions_cholesky_, strict=True)
        return np.column_stack([(((rows - m) @ root) ** 2).sum(axis=1) for m, root in parts])

    def from_sample(rows: Floats) -> Floats:
        inverse = np.linalg.inv(np.cov(rows.T))
        return cdist(rows, rows.mean(axis=0, keepdims=True), "mahalanobis", VI=inverse)[:, 0] ** 2

    def cumulative(rows: Floats) -> Floats:
        return flat.PComponents @ np.array([normal.cdf(rows) for normal in normals])

    sk, exact = "scikit-learn", {"tolerance": 1e-8}
    rows: Callable[..., Iterator[Case]] = _by_rows
    yield Case(
        "statset",
        "two options",
        "GaussianMixture()",
        _looped(partial(gmm.statset, "MaxIter", 9, TolFun=0.1)),
        _looped(partial(GaussianMixture, max_iter=9, tol=0.1)),
        None,
    )
    for model in (gm, touching_clusters(60, 20, 1)):
        build = partial(gmm.gmdistribution, model.mu, model.Sigma, model.PComponents)
        yield Case(
            "gmdistribution",
            f"k, d = {model.mu.shape}",
            "NumPy's factors",
            build,
            partial(_as_peer, model),
            None,
        )
    fit, ten = partial(_seeded, gmm.fitgmdist, k=3), gmm.statset(MaxIter=10, TolFun=0)
    yield from _until_converged(rows("fitgmdist", sk, fit, fitted, few, 150))
    fixed = partial(fit, Options=ten), partial(fitted, tol=0, max_iter=10)
    yield from rows("fitgmdist, 10 iterations", sk, *fixed, few, 150)
    generated = lambda X: _seeded(gmm.gmm_gen, X, 3, len(X)), lambda X: fitted(X).sample(len(X))
    yield from _until_converged(rows("gmm_gen", sk, *generated, few, 150))
    yield _repeated("gmm_gen", sk, *generated, X[:10_000])
    yield from rows(
        "cluster", sk, partial(gmm.cluster, gm), lambda X: peer.predict(X) + 1, X, 1, **exact
    )
    yield from rows("posterior", sk, partial(gmm.posterior, gm), peer.predict_proba, X, 1, **exact)
    yield from rows(
        "pdf", sk, partial(gmm.pdf, gm), lambda X: np.exp(peer.score_samples(X)), X, 1, **exact
    )
    yield from rows("mahal(gm, X)", "NumPy", partial(gmm.mahal, gm), distances, X, 100, **exact)
    yield from rows(
        "mahal(Y, X)", "SciPy", lambda X: gmm.mahal(X, X), from_sample, X, 100, (None, 1), **exact
    )
    yield from rows(
        "mvnpdf",
        "SciPy",
        lambda X: gmm.mvnpdf(X, mu, first),
        lambda X: stats.multivariate_normal.pdf(X, mu, first),
        X,
        1,
        (2, 1),
        **exact,
    )
    yield from rows(
        "cdf",
        "SciPy",
        partial(gmm.cdf, flat),
        cumulative,
        flat.random(2000, Seed=0),
        1,
        tolerance=1e-4,
    )


def _companions() -> Iterator[Case]:
    X, labels = touching_clusters(4, 5, 2).random(_MILLION, Seed=0, nargout=2)
    wide, start = touching_clusters(50, 3, 2).random(100_000, Seed=0), X[:5]
    sk, points = "scikit-learn", np.linspace(X[:, 0].min(), X[:, 0].max(), 100)
    pairs, ks = np.column_stack((labels, np.roll(labels, 1))), range(2, 7)

    def calinski_harabasz(rows: Floats) -> list[float]:
        fits = (KMeans(k, n_init=5, tol=0, random_state=0).fit_predict(rows) for k in ks)
        return [metrics.calinski_harabasz_score(rows, found) for found in fits]

    rows: Callable[..., Iterator[Case]] = _by_rows
    yield from rows(
        "kmeans, at most 10 iterations",
        sk,
        lambda X: gmm.kmeans(X, 5, Start=start, MaxIter=10),
        lambda X: KMeans(5, init=start, max_iter=10, tol=0).fit(X),
        X,
        150,
    )
    whole = partial(gmm.kmeans, k=5, Start=start), KMeans(5, init=start, max_iter=100, tol=0).fit
    yield from _until_converged(rows("kmeans", sk, *whole, X, 150))
    yield from rows(
        "evalclusters",
        sk,
        lambda X: _seeded(gmm.evalclusters, X, "kmeans", "Cal", KList=ks),
        calinski_harabasz,
        X[:30_000],
        150,
    )
    for distance in ("sqeuclidean", "euclidean"):
        ours, theirs = (
            lambda X, distance=distance: gmm.silhouette(X, labels[: len(X)], distance),
            lambda X, distance=distance: metrics.silhouette_samples(
                X, labels[: len(X)], metric=distance
            ),
        )
        for case in rows(
            f"silhouette, {distance}", sk, ours, theirs, X[:5000], 150, tolerance=1e-8
        ):
            # Plain distances have no closed form, so every pair of rows counts.
            yield case._replace(tenth=None) if distance == "euclidean" else case
    yield from rows(
        "confusionmat",
        sk,
        lambda y: gmm.confusionmat(*y.T),
        lambda y: metrics.confusion_matrix(*y.T),
        pairs,
        150,
        tolerance=0,
    )
    yield from rows(
        "pca",
        sk,
        lambda X: gmm.pca(X, nargout=3)[1],
        lambda X: PCA().fit_transform(X),
        wide,
        150,
        tolerance=1e-7,
    )
    yield from rows(
        "ksdensity",
        "SciPy",
        lambda x: gmm.ksdensity(x, points),
        lambda x: stats.gaussian_kde(x[:, 0])(points),
        X[:, :1].copy(),
        150,
        (1, 5),
    )
    yield from rows(
        "kstest2",
        "SciPy",
        lambda X: gmm.kstest2(*X.T, nargout=3)[2],
        lambda X: stats.ks_2samp(*X.T, method="asymp").statistic,
        X[:, :2],
        150,
        tolerance=1e-12,
    )


def _rendered(plot: Callable[..., Any], *args: Any, **options: Any) -> None:
    """Plot and render the figure, which is most of the time."""
    plot(*args, **options)
    plt.gcf().canvas.draw()
    plt.close("all")


def _plots() -> Iterator[Case]:
    plt.switch_backend("agg")
    gm = touching_clusters(2, 3, 3)
    points, peer = np.column_stack(gm.random(100_000, Seed=0, nargout=2)), _as_peer(gm)

    def scatter(rows: Floats) -> None:
        plt.legend(*plt.scatter(rows[:, 0], rows[:, 1], s=9, c=rows[:, 2]).legend_elements())

    def bare(is_surface: bool, size: int) -> None:
        x, y = np.meshgrid(*[np.linspace(-6, 6, size)] * 2)
        heights = np.exp(peer.score_samples(np.c_[x.ravel(), y.ravel()])).reshape(x.shape)
        if is_surface:
            ax: Any = plt.subplot(projection="3d")
            ax.plot_surface(x, y, heights, cmap="viridis", rstride=1, cstride=1)
        else:
            plt.contour(x, y, heights, 8)

    def curves(L: Floats) -> None:
        plt.legend(plt.plot(L, "--*"), ["kmeans", "random1", "random2"])

    groups = partial(_rendered, lambda X: gmm.gscatter(*X.T)), partial(_rendered, scatter)
    yield from _by_rows("gscatter", "a bare scatter", *groups, points, 150, (None, None))
    for plot in (gmm.fcontour, gmm.ezcontour, gmm.fsurf, gmm.ezsurf):
        is_surface = plot in (gmm.fsurf, gmm.ezsurf)
        for size in (20, 100 if is_surface else 500):
            mesh = (size,) if plot in (gmm.ezcontour, gmm.ezsurf) else ("MeshDensity", size)
            ours = partial(_rendered, plot, gm, [-6, 6], *mesh)
            theirs = partial(_rendered, bare, is_surface, size)
            yield Case(plot.__name__, f"{size} by {size}", "a bare plot", ours, theirs, None)
    three = partial(_rendered, lambda L: gmm.draw(*L.T, *[len(L) + 1] * 3))
    L = -1 / np.outer(np.arange(1, 10_001), (1, 2, 3))
    yield from _by_rows(
        "draw", "a bare plot", three, partial(_rendered, curves), L, 20, (None, None)
    )


def _reference() -> Iterator[Case]:
    sample = partial(gmm.Generate_Sample, MEANS, COVARIANCES, partion=SHARES, plot=False)
    start, sk = gmm.Init_Random2(), "scikit-learn"
    truth, initial = (
        gmm.gmdistribution(MEANS, COVARIANCES, SHARES),
        gmm.gmdistribution(start[1].T, start[2], start[0]),
    )
    X, peer = truth.random(_MILLION, Seed=0), _as_peer(initial)
    E = initial.posterior(X)
    parameters = {
        "weights_init": peer.weights_,
        "means_init": peer.means_,
        "precisions_init": np.linalg.inv(peer.covariances_),
    }

    def weighted_moments(rows: Floats) -> list[Floats]:
        return [np.cov(rows.T, aweights=shares, bias=True) for shares in E[: len(rows)].T]

    def from_kmeans(rows: Floats) -> list[Floats]:
        labels = KMeans(3, tol=0, random_state=0).fit_predict(rows)
        return [np.cov(rows[labels == c].T) for c in range(3)]

    for n, required in ((1000, 10), (100_000, 1)):
        passes = _seeded(gmm.demo, n=n, plot=False)[1] - 1
        same = GaussianMixture(
            3, tol=0, reg_covar=0, max_iter=passes, init_params="random", **parameters
        )
        calls = partial(_seeded, gmm.demo, n=n, plot=False), partial(same.fit, _seeded(sample, n))
        yield Case("demo", f"{n:,} rows, {passes} passes", sk, *calls, required)
    rows: Callable[..., Iterator[Case]] = _by_rows
    yield from rows(
        "Generate_Sample", sk, lambda X: sample(len(X)), lambda X: peer.sample(len(X)), X, 1000
    )
    yield from rows(
        "Expectation",
        sk,
        lambda X: gmm.Expectation(X, 3, *start)[0],
        peer.predict_proba,
        X,
        1000,
        tolerance=1e-10,
    )
    yield from rows(
        "Maximization",
        "NumPy's cov",
        lambda X: gmm.Maximization(X, 3, E[: len(X)]),
        weighted_moments,
        X,
        1000,
    )
    started = partial(_seeded, gmm.Init_Kmeans, k=3), from_kmeans
    yield from _until_converged(rows("Init_Kmeans", sk, *started, X, 1000))
    yield _repeated("Init_Kmeans", sk, *started, X[:100_000])
    for constant in (gmm.Init_Random, gmm.Init_Random2):
        yield Case(
            constant.__name__,
            "fixed",
            "NumPy's factors",
            constant,
            partial(_as_peer, initial),
            None,
        )
