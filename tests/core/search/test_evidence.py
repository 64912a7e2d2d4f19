import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import norm

import gmm_matlab_port as gmm
from tests.helpers import control

NOISE = np.random.default_rng(0).standard_normal((4000, 2))


def test_a_histogram_of_densities_shows_its_two_peaks():
    values = np.r_[NOISE[:, 0], 6 + NOISE[:, 1]]
    heights, edges = np.histogram(values, 60, density=True)
    gm = gmm.fitgmauto((edges[1:] + edges[:-1]) / 2, Weights=heights)
    assert gm.mu[:, 0] == pytest.approx([0, 6], abs=0.1)
    assert gm.NumObservations == np.count_nonzero(heights)


def test_the_scale_of_relative_weights_does_not_matter():
    weights = np.random.default_rng(1).uniform(4.5, 5.5, 300)
    large, small = (gmm.fitgmauto(NOISE[:300], Weights=w) for w in (weights, weights / 1e6))
    assert (large.NumComponents, large.BIC) == (1, pytest.approx(small.BIC))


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
