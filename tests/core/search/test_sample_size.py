import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import norm

import gmm_matlab_port as gmm
from tests.helpers import control

NOISE = np.random.default_rng(0).standard_normal((4000, 2))


@pytest.mark.parametrize("step", [1, -1])
def test_a_histogram_of_shares_needs_k_or_its_size(step):
    heights, edges = np.histogram(np.r_[NOISE[:, 0], 6 + NOISE[:, 1]], 20)
    centres, percent = ((edges[1:] + edges[:-1]) / 2)[::step], heights[::step] / 80
    with pytest.raises(gmm.GMMError, match=r"Give k, or NumObservations"):
        gmm.fitgmauto(centres, Weights=percent, WeightType="shares")
    sized = gmm.fitgmauto(centres, Weights=percent, NumObservations=8000)
    named = gmm.fitgmauto(centres, 2, Weights=percent, WeightType="shares")
    for gm in (sized, named):
        assert gm.mu[:, 0] == pytest.approx([0, 6], abs=0.1)
    assert pytest.approx(gmm.fitgmauto(centres, Weights=heights[::step]).BIC) == sized.BIC
    assert (named.CovarianceModel, named.NumObservations, named.BIC) == ("VVV", None, None)
    assert named.NlogL == pytest.approx(-percent @ np.log(named.pdf(centres)))


@pytest.mark.parametrize("options", [{"k": 3, "WeightType": "shares"}, {"NumObservations": 5000}])
def test_an_exact_curve_gives_its_peaks_and_has_no_outliers(options):
    truth = gmm.gmdistribution([[-4], [0], [5]], [1, 0.25, 2], [0.3, 0.2, 0.5])
    x = np.linspace(-20, 25, 451)
    gm = gmm.fitgmauto(x, Weights=truth.pdf(x), **options)
    assert_allclose(gm.mu, truth.mu, atol=1e-3)
    assert_allclose(gm.Sigma, truth.Sigma, rtol=1e-3)


@pytest.mark.parametrize("X", [np.round(40 + 10 * NOISE[:400, 0]), NOISE[:400]])
def test_a_surveys_weights_need_their_type(X):
    weights = np.random.default_rng(0).integers(50, 400, 400)
    for unclear in (weights, weights / 7):
        with pytest.raises(gmm.GMMError, match=r"WeightType.*'counts'.*'sampling'.*'shares'"):
            gmm.fitgmauto(X, 2, Weights=unclear)
    sized = gmm.fitgmauto(X, Weights=weights, NumObservations=400)
    assert (sized.NumComponents, sized.statistics.WeightType) == (1, "sampling")
    assert gmm.fitgmauto(X, 1, Weights=weights, WeightType="counts").NumObservations == sum(weights)
    kish = weights.sum() ** 2 / (weights**2).sum()
    survey = gmm.fitgmauto(X, Weights=weights, WeightType="sampling")
    assert (survey.NumComponents, survey.NumObservations) == (1, pytest.approx(kish))


def test_heavy_rows_get_no_components_of_their_own():
    for seed in range(10):
        generator = np.random.default_rng(seed)
        X = generator.normal(size=(500, 3)) + np.outer(np.arange(500) % 2, [4, 0, 0])
        weights = generator.lognormal(0, 1, 500)
        assert gmm.fitgmauto(X, Weights=weights, WeightType="sampling").NumComponents == 2


def test_counts_may_begin_with_many_zeros():
    x = np.arange(-20_005, 6.0)
    counts = np.round(1000 * norm.pdf(x, 0, 1.5))
    assert gmm.fitgmauto(x, Weights=counts).mu.item() == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("criterion", ["BIC", "CV"])
@pytest.mark.parametrize("decimals", [16, 3])
def test_copies_of_rows_are_no_new_evidence(criterion, decimals):
    X = control()[0].round(decimals)
    options = {"k": range(1, 7), "Criterion": criterion, "CovarianceModel": ["VVV", "VII"]}
    once, copied = (gmm.fitgmauto(rows, **options) for rows in (X, np.tile(X, (4, 1))))
    assert (copied.NumComponents, copied.NumObservations) == (2, 1200)
    assert_allclose(copied.mu, once.mu, atol=1e-6)
    assert copied.NlogL == pytest.approx(4 * once.NlogL)


def test_a_bootstrap_sample_has_its_sources_clusters():
    X = control()[0][np.random.default_rng(0).integers(300, size=1500)]
    assert gmm.fitgmauto(X).NumComponents == 2


@pytest.mark.parametrize("edges", [np.linspace(6, 16, 41), np.geomspace(6, 16, 41)])
def test_the_counts_of_even_or_uneven_bins_are_evidence(edges):
    # Forty rows alone could never show the shoulder.
    counts = np.round(1e4 * np.diff(0.7 * norm.cdf(edges, 10, 1) + 0.3 * norm.cdf(edges, 12, 1)))
    assert gmm.fitgmauto((edges[1:] + edges[:-1]) / 2, Weights=counts).NumComponents == 2
