import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn import cluster, decomposition, metrics

import gmm_matlab_port as gmm
from tests.helpers import random_model

X, LABELS = random_model(3, 4).random(200, Seed=0, nargout=2)
BLOBS = gmm.gmdistribution([[0, 0], [9, 0], [0, 9]], [1, 1]).random(120, Seed=0)


def test_mvnpdf_in_all_its_shapes():
    S, normal = np.cov(X.T), stats.multivariate_normal
    assert_allclose(gmm.mvnpdf(X, X[0], S), normal.pdf(X, X[0], S))
    assert_allclose(gmm.mvnpdf(X, 1, S.diagonal()), normal.pdf(X, np.ones(4), S.diagonal()))
    assert_allclose(gmm.mvnpdf(X[0], X, []), normal.pdf(X, X[0]))
    assert_allclose(gmm.mvnpdf(X[:2], None, np.dstack([S, 2 * S]))[1], normal.pdf(X[1], cov=2 * S))
    assert_allclose(gmm.mvnpdf(X[0], X[1], S), normal.pdf(X[0], X[1], S))
    variances = np.dstack([S.diagonal(), 2 * S.diagonal()])
    assert_allclose(
        gmm.mvnpdf(X[0], 1, variances)[1], normal.pdf(X[0], np.ones(4), 2 * S.diagonal())
    )
    assert_array_equal([*gmm.mvnpdf([[np.nan, 0]]), *gmm.mvnpdf([[1e200, 0]])], [np.nan, 0])
    assert_allclose(gmm.mvnpdf([0, 1, 2], 1, 4), stats.norm.pdf([0, 1, 2], 1, 2))
    with pytest.raises(gmm.GMMError, match="same variables"):
        gmm.mvnpdf(X, [0, 0], np.eye(2))


@pytest.mark.parametrize(
    ("tail", "peer"), [("unequal", "two-sided"), ("larger", "greater"), ("smaller", "less")]
)
def test_kstest2_statistic_with_ties_and_nan(tail, peer):
    a, b = X[:, 0].round(), X[:50, 1].round()
    found = gmm.kstest2(np.r_[a, np.nan], b, Tail=tail, nargout=3)[2]
    assert found == pytest.approx(stats.ks_2samp(a, b, peer).statistic)


@pytest.mark.parametrize("kernel", ["normal", "box", "triangle", "epanechnikov"])
def test_kernels_have_unit_mass_and_variance(kernel):
    grid = np.linspace(-7, 7, 28_001)
    f, F = (
        gmm.ksdensity([0], grid, Kernel=kernel, Bandwidth=1, Function=f) for f in ("pdf", "cdf")
    )
    assert_allclose([np.trapezoid(f, grid), np.trapezoid(f * grid**2, grid)], 1, atol=1e-3)
    assert_allclose(F, f.cumsum() * 5e-4, atol=1e-3)


def test_ksdensity_supports_and_two_columns():
    points = np.array([-1, 0, 0.5, 2])
    found = gmm.ksdensity([2.0], points, Support="positive", Width=0.3)
    assert_allclose(found, stats.lognorm.pdf(points, 0.3, scale=2))
    grid = np.linspace(0, 1, 5001)
    assert np.trapezoid(
        gmm.ksdensity([0.2, 0.7], grid, Support=[0, 1], Width=0.5), grid
    ) == pytest.approx(1)
    f, xi, bw = gmm.ksdensity(X[:, :2], nargout=3)
    assert xi.shape == (900, 2)
    assert f[444] == pytest.approx(stats.norm.pdf(xi[444], X[:, :2], bw).prod(axis=1).mean())


def test_pca():
    peer = decomposition.PCA().fit(X)
    coeff, score, latent, tsquared, explained, mu = gmm.pca(X, nargout=6)
    assert_allclose(coeff.T, peer.components_, atol=1e-10)
    assert_allclose(score, peer.transform(X), atol=1e-10)
    assert_allclose(
        [latent, explained / 100, mu],
        [peer.explained_variance_, peer.explained_variance_ratio_, peer.mean_],
    )
    assert tsquared.sum() == pytest.approx(4 * 199)


@pytest.mark.parametrize("condition", [1, 1e3, 1e7, 1e13])
def test_pca_of_tall_data_loses_no_digits_on_ill_conditioned_columns(condition):
    generator, (n, d) = np.random.default_rng(0), (20_000, 16)
    left = np.linalg.qr(stats.zscore(generator.standard_normal((n, d))))[0]
    right = stats.ortho_group.rvs(d, random_state=generator)
    singular = np.geomspace(1, 0.5 / condition, d)
    coeff, score, latent = gmm.pca(left * singular @ right.T)
    # What the rounding of the data itself allows, and a plain SVD reaches.
    assert_allclose(np.sqrt(latent * (n - 1)), singular, rtol=0, atol=4e-15)
    assert_allclose(np.abs(score), np.abs(left * singular), rtol=0, atol=1e-14)
    assert_allclose(coeff.T @ coeff, np.eye(d), atol=1e-14)


def test_pca_of_tall_data_whose_spread_lies_in_a_few_rows():
    generator = np.random.default_rng(2)
    rows = generator.standard_normal((20_000, 16))
    rows[[1, 3]] += 1e9 * generator.standard_normal((2, 16))
    expected = np.linalg.svd(rows - rows.mean(axis=0), compute_uv=False) ** 2 / 19_999
    assert_allclose(gmm.pca(rows, nargout=3)[2], expected, rtol=1e-6)


def test_pca_of_tall_data_with_an_offset_nan_and_dependent_columns():
    rows = np.random.default_rng(1).standard_normal((20_000, 16)) + 1e6
    rows[:, 3], rows[:, 4], rows[7, 2] = rows[:, 0], 5.0, np.nan
    _, score, latent, tsquared = gmm.pca(rows, "NumComponents", 2)
    peer = decomposition.PCA(svd_solver="full").fit(complete := np.delete(rows, 7, axis=0))
    assert_allclose(latent, peer.explained_variance_, rtol=1e-12, atol=1e-18)
    assert np.isnan([*score[7], tsquared[7]]).all()
    assert_allclose(np.delete(score, 7, axis=0), peer.transform(complete)[:, :2], atol=1e-7)
    assert np.nansum(tsquared) == pytest.approx(14 * 19_998)


@pytest.mark.parametrize("n", [1, 13, 70_001])
def test_ksdensity_is_the_mean_of_normal_densities(n):
    x, points = np.random.default_rng(n).normal(1e6, 1, n), 1e6 + np.linspace(-15, 15, 31)
    expected = stats.norm.pdf(points[:, None], x, 0.5).mean(axis=1)
    assert_allclose(gmm.ksdensity(x, points, Bandwidth=0.5), expected, rtol=1e-12)
    assert_array_equal(gmm.ksdensity(x, [np.nan, np.inf, 1e300]), [np.nan, 0, 0])


@pytest.mark.parametrize(
    "distance", ["sqEuclidean", "Euclidean", "cityblock", "cosine", "correlation"]
)
def test_silhouette(distance):
    expected = metrics.silhouette_samples(X, LABELS, metric=distance.lower())
    assert_allclose(gmm.silhouette(X, LABELS, distance), expected, atol=1e-10)


@pytest.mark.parametrize(("n", "distance"), [(50_000, "sqEuclidean"), (12_000, "Euclidean")])
def test_silhouette_needs_no_square_array(n, distance):
    rows, labels = random_model(3, 2).random(n, nargout=2)
    tracemalloc.start()
    values = gmm.silhouette(rows, labels, distance)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.isfinite(values).all()
    assert peak < n * n


def test_confusionmat():
    other = np.roll(LABELS, 1)
    assert_array_equal(gmm.confusionmat(LABELS, other), metrics.confusion_matrix(LABELS, other))
    assert gmm.confusionmat([1, 2, np.nan], [1, 1, 2], "Order", [2, 1]).tolist() == [[0, 1], [0, 1]]
    assert gmm.confusionmat(["z", "a"], ["a", "a"], nargout=2)[1].tolist() == ["z", "a"]


@pytest.mark.parametrize(
    ("criterion", "peer"),
    [
        ("CalinskiHarabasz", metrics.calinski_harabasz_score),
        ("DaviesBouldin", metrics.davies_bouldin_score),
        ("silhouette", lambda X, y: metrics.silhouette_score(X, y, metric="sqeuclidean")),
    ],
)
@pytest.mark.parametrize("method", ["kmeans", "gmdistribution"])
def test_evalclusters(criterion, peer, method):
    found = gmm.evalclusters(BLOBS, method, criterion, "KList", [1, 2, 3])
    assert found.OptimalK == 3
    assert np.isnan(found.CriterionValues[0])
    assert found.CriterionValues[2] == pytest.approx(peer(BLOBS, found.OptimalY))
    assert gmm.evalclusters(X, LABELS, criterion).CriterionValues[0] == pytest.approx(
        peer(X, LABELS)
    )


@pytest.mark.parametrize(
    ("distance", "peer"),
    [("sqEuclidean", {}), ("cityblock", {"linkage": "average", "metric": "cityblock"})],
)
def test_evalclusters_by_linkage_and_its_properties(distance, peer):
    found = gmm.evalclusters(X, "linkage", "silhouette", KList=[1, 4], Distance=distance)
    expected = cluster.AgglomerativeClustering(4, **peer).fit_predict(X)
    assert metrics.adjusted_rand_score(found.OptimalY, expected) == 1
    by_row = metrics.silhouette_samples(X, expected, metric=distance.lower())
    by_row[np.bincount(expected)[expected] == 1] = 1  # MATLAB's value for a row alone.
    means = [by_row[found.OptimalY == label].mean() for label in range(1, 5)]
    assert_allclose(found.ClusterSilhouettes[1], means)
    assert (found.ClusteringFunction, found.Distance, found.B) == ("linkage", distance, None)
    assert_array_equal(found.X, X)
    assert (found.compact().X, found.compact().OptimalK) == (None, 4)
    with pytest.raises(gmm.GMMError, match="addK is not supported"):
        found.addK([5])


def test_gap():
    found = gmm.evalclusters(BLOBS, "kmeans", "gap", KList=range(1, 6), B=8)
    assert found.OptimalK == 3
    assert (found.B, found.ReferenceDistribution, found.SearchMethod) == (8, "PCA", "globalMaxSE")
    assert found.LogW[0] == pytest.approx(np.log(BLOBS.var(axis=0).sum() * len(BLOBS)))
    with pytest.raises(gmm.GMMError, match="makes no use of B"):
        gmm.evalclusters(BLOBS, "kmeans", "silhouette", KList=[2], B=8)
