"""MATLAB's documented forms of a call work, or are refused by name."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from scipy.spatial.distance import cdist

import gmm_matlab_port as gmm
from tests.helpers import control

X, LABELS = control()
GM = gmm.gmdistribution([[1, 2], [-3, -5]], [1, 1])


def test_unpacking_real_calls():
    [idx, C] = gmm.kmeans(X, 2, Start=X[[0, -1]])
    assert_array_equal(idx, LABELS)
    assert_allclose(C, [X[:150].mean(axis=0), X[150:].mean(axis=0)])
    coeff, score, latent = gmm.pca(np.c_[X, X[:, 0] ** 2])
    assert (coeff.shape, score.shape, latent.shape) == ((3, 3), (300, 3), (3,))
    P, nlogL = GM.posterior(X[:2])
    assert (P.shape, nlogL) == ((2, 2), pytest.approx(-np.log(GM.pdf(X[:2])).sum()))


def test_mahal_of_two_matrices():
    Y, inverse = X[:5] + 1, np.linalg.inv(np.cov(X.T))
    expected = cdist(Y, X.mean(axis=0, keepdims=True), "mahalanobis", VI=inverse)[:, 0] ** 2
    assert_allclose(gmm.mahal(Y, X), expected)


def test_statset():
    old, new = gmm.statset(MaxIter=5, TolFun=0.1), gmm.statset("MaxIter", 9, "Display", [])
    assert gmm.statset(old, new) == gmm.statset(MaxIter=9, TolFun=0.1)
    assert gmm.statset(old, "TolFun", []) == gmm.statset(MaxIter=5)
    assert gmm.statset({"TolX": [], "MaxIter": 5}, "UseParallel", False) == gmm.statset(MaxIter=5)


@pytest.mark.parametrize(
    ("function", "plain", "more"),
    [
        (gmm.pca, [X], ["Algorithm", "svd", "Economy", True, "Rows", "complete"]),
        (gmm.pca, [X], ["NumComponents", [], "Weights", np.ones(300)]),
        (gmm.kmeans, [X, 4], ["Replicates", [], "Start", [], "Options", {"UseParallel": 0}]),
        (gmm.ksdensity, [X[:, 0]], [[], "Bandwidth", [], "Weights", [], "Boundary", "log"]),
        (gmm.silhouette, [X, LABELS], [[]]),
        (gmm.mvnrnd, [[0, 0], np.eye(2)], [[]]),
        (lambda *a: gmm.fitgmdist(*a).mu, [X, 2], ["Options", np.empty((0, 0)), "Regularize", []]),
    ],
)
def test_empty_and_default_values_change_nothing(function, plain, more):
    expected = function(*plain)
    gmm.rng(0)
    assert_array_equal(function(*plain, *more), expected)


def test_three_vectors_are_a_mixture_in_one_dimension():
    gm = gmm.gmdistribution([0, 5], [1, 4], [0.25, 0.75])
    assert (gm.mu.shape, gm.Sigma.shape) == ((2, 1), (1, 1, 2))
    assert gm.pdf(2) == pytest.approx(stats.norm.pdf(2, [0, 5], [1, 2]) @ [0.25, 0.75])
    assert_array_equal(gmm.gmdistribution([[0], [5]], [[1], [4]]).Sigma, gm.Sigma)
    assert gmm.gmdistribution([0, 5], [1, 4]).mu.shape == (1, 2)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: gmm.pdf("Normal", 0, 0, 1), "scipy.stats"),
        (lambda: gmm.cdf("Normal", 0), "scipy.stats"),
        (lambda: gmm.random("Weibull", 5, 1), "cannot be 'Weibull'"),
        (lambda: gmm.random("Normal", 0), "takes 2 parameters"),
        (lambda: gmm.mahal(X, GM), "model comes first"),
        (lambda: gmm.mahal(X, X[:2]), "more rows than columns"),
        (lambda: gmm.mahal(X, X[:, [0, 0]]), "singular"),
        (lambda: gmm.statset("UseSubstreams", True), "UseSubstreams only at MATLAB's default"),
        (lambda: gmm.pca(X, "Algorithm", "als"), "Algorithm only at MATLAB's default, 'svd'"),
        (lambda: gmm.pca(X, "VariableWeights", "variance"), "VariableWeights only"),
        (lambda: gmm.ksdensity(X, "Weights", np.arange(300)), "Weights only"),
        (lambda: gmm.mvnrnd([0, 0], [[1, 0.5], [0.50000001, 1]]), r"is 0\.5 and .* 0\.50000001"),
        (lambda: gmm.fitgmdist(np.zeros((4, 4, 3)), 2), "order='F'"),
        (lambda: gmm.gscatter([1], [1], [1], "nocolour"), "clr cannot be"),
        (lambda: gmm.gscatter([1], [1], [1], "r", "?"), "no marker"),
        (lambda: gmm.fcontour(GM, "LineWidth"), "nor an option with a value"),
        (lambda: gmm.ezsurf(GM, "circ"), "'circ' is not supported"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(gmm.GMMError, match=cause) as caught:
        call()
    assert caught.value.message == str(caught.value)


@pytest.mark.parametrize(
    ("clr", "second"),
    [
        ("br", (1, 0, 0)),
        ("red", (1, 0, 0)),
        ([1, 0, 0], (1, 0, 0)),
        (["blue", "#FF0000"], (1, 0, 0)),
        (np.array([[0, 0, 1], [0.5, 0.25, 0]]), (0.5, 0.25, 0)),
    ],
)
def test_gscatter_colours(clr, second):
    assert tuple(gmm.gscatter(*X.T, LABELS, clr, [], []).lines[1].get_color()[:3]) == second


def test_axes_first_and_no_groups():
    left, right = plt.subplots(1, 2)[1]
    assert gmm.gscatter(left, *X.T) is gmm.fcontour(left, GM, "--r", "MeshDensity", 9) is left
    assert (len(left.lines[0].get_xdata()), left.get_legend()) == (300, None)
    assert not right.has_data()


def test_ezcontour_and_ezsurf():
    ax = gmm.ezcontour(lambda x, y: x + y, [-8, 6], [-1, 2], 5)
    assert (ax.get_xlim(), ax.get_ylim()) == ((-8, 6), (-1, 2))
    assert gmm.ezsurf(lambda x, y: x * y, 5).zz_dataLim.intervalx == pytest.approx(
        [-4 * np.pi**2, 4 * np.pi**2]
    )


def test_flat_plots_after_a_surface_get_flat_axes():
    evaluation = gmm.evalclusters(X, "kmeans", "silhouette", KList=[2])
    for plot in (lambda: gmm.gscatter(*X.T), lambda: gmm.ezcontour(GM), evaluation.plot):
        gmm.ezsurf(GM, 5)
        assert plot().name == "rectilinear"


def test_the_demo_takes_the_legends_name_for_a_start():
    expected, _ = gmm.demo(start="random", threshold=1, plot=False)
    gmm.rng(0)
    assert_array_equal(gmm.demo(start="random1", threshold=1, plot=False)[0], expected)


RAGGED = [[1.0, 2.0], [3.0]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gmm.datasample(RAGGED, 1), "rows of data differ in length"),
        (lambda: gmm.randsample(RAGGED, 1), "rows of the population differ"),
        (lambda: gmm.ksdensity(X, RAGGED), "rows of pts differ"),
        (lambda: gmm.fitgmdist(X, 2, Start={"mu": RAGGED, "Sigma": [1, 1]}), "rows of mu differ"),
        (lambda: gmm.evalclusters(X, "kmeans", "gap", KList=RAGGED), "rows of KList differ"),
        (lambda: gmm.evalclusters(X * np.nan, LABELS, "silhouette"), "Every row of X has a NaN"),
        (lambda: gmm.wishrnd(np.eye(2), 3, np.ones((2, 2, 2))), "D is 2-by-2-by-2"),
        (lambda: gmm.iwishrnd(np.eye(2), 3, np.ones((2, 2, 2))), "DI is 2-by-2-by-2"),
        (lambda: gmm.iwishrnd(np.eye(2), 5, np.eye(3, 2)), "DI is 3-by-2"),
    ],
)
def test_an_unusable_array_is_refused_by_name(call, message):
    with pytest.raises(gmm.GMMError, match=message):
        call()


def test_wishrnd_takes_back_the_factor_of_a_singular_sigma():
    gmm.rng(0)
    W, D = gmm.wishrnd(np.ones((2, 2)), 3)
    gmm.rng(0)
    assert D.shape == (1, 2)
    assert_array_equal(gmm.wishrnd(np.ones((2, 2)), 3, D), W)
