import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax
from threadpoolctl import threadpool_limits

from gmm_matlab_port.core.data.rows import as_rows
from gmm_matlab_port.core.inference import conditioning
from gmm_matlab_port.core.inference.scores import score, score_marginals
from gmm_matlab_port.core.model.covariance_models import model_named
from gmm_matlab_port.core.model.mixture import Mixture, in_form
from tests.helpers import random_mixture, scipy_log_density, scipy_log_joint, with_missing

STORED = [model_named("full", False), model_named("diagonal", False)]


def by_the_textbook(mixture, X):
    """Return posteriors (n, k), and conditional means (n, k, d) and covariances (n, k, d, d)."""
    means, covariances = [], []
    for row in X:
        known, S = ~np.isnan(row), mixture.matrices
        gains = np.linalg.solve(S[:, known][:, :, known], S[:, known]).mT
        means.append(mixture.means + (gains @ (row - mixture.means)[:, known, None])[..., 0])
        covariances.append(S - gains @ S[:, known])
    return softmax(scipy_log_joint(mixture, X), axis=1), np.array(means), np.array(covariances)


def assert_exact(mixture, X, tolerance):
    shares, means, covariances = by_the_textbook(mixture, X)
    offsets, sums = means - mixture.means, as_rows(X).sweep(mixture)
    second = np.einsum(
        "nk,nkij->kij", shares, covariances + offsets[..., None] * offsets[:, :, None]
    )
    expected = scipy_log_density(mixture, X)
    assert_allclose(score(mixture, X).log_densities, expected, atol=tolerance, rtol=0)
    assert_allclose(sums.log_likelihood, expected.sum(), atol=tolerance * len(X), rtol=0)
    assert_allclose(sums.second, in_form(second, mixture.model), atol=tolerance * len(X), rtol=0)

    mean = np.einsum("nk,nki->ni", shares, means)
    between = means - mean[:, None]
    total = np.einsum(
        "nk,nkij->nij", shares, covariances + between[..., None] * between[:, :, None]
    )
    assert_allclose(conditioning.fill_with_means(mixture, X), mean, atol=tolerance, rtol=0)
    _, deviations, found = conditioning.conditional_moments(mixture, X, with_covariances=True)
    assert_allclose(found, total, atol=tolerance, rtol=0)
    assert_allclose(deviations**2, np.diagonal(total, 0, 1, 2), atol=tolerance, rtol=0)


@pytest.mark.parametrize("model", STORED, ids=str)
@pytest.mark.parametrize("d", [3, 9, 21])
def test_runs_of_one_pattern_among_rows_with_their_own(model, d):
    mixture = random_mixture(3, d, model, spread=0.5)
    X = mixture.sample(600, np.random.default_rng(d))[0]
    X[:300, 1:3], X[300:350, 0], X[-60:, 1:] = np.nan, np.nan, with_missing(X[-60:, 1:], 0.5)
    assert_exact(mixture, X, 1e-11)


def test_nearly_dependent_columns_keep_their_digits():
    # Sigma's condition number is 1e13, so the precision matrix alone would leave three digits.
    generator = np.random.default_rng(0)
    roots = np.eye(7) + 0.3 * generator.standard_normal((2, 7, 7))
    roots[:, 4] = roots[:, 1] + 5e-7 * roots[:, 4]
    mixture = Mixture.of([0.4, 0.6], np.zeros((2, 7)), roots @ roots.mT)
    X = with_missing(mixture.sample(60, generator)[0], 0.2)
    X[:40, 1], X[20:, 4] = np.nan, np.nan
    assert_exact(mixture, X, 1e-7)


def test_units_do_not_matter():
    mixture, units = random_mixture(2, 8), 10.0 ** np.linspace(-120, 120, 8)
    X = with_missing(mixture.sample(50, np.random.default_rng(0))[0], 0.4)
    scaled = Mixture.of(
        mixture.weights, mixture.means * units, mixture.covariances * units * units[:, None]
    )
    expected = scipy_log_density(mixture, X) - ~np.isnan(X) @ np.log(units)
    assert_allclose(score(scaled, X * units).log_densities, expected, atol=1e-11)


@pytest.mark.parametrize("model", STORED, ids=str)
@pytest.mark.parametrize("count", [2, 19])
def test_rows_under_many_marginals(model, count):
    mixture, generator = random_mixture(3, 7, model, spread=1), np.random.default_rng(0)
    X, patterns = mixture.sample(1603, generator)[0], generator.random((count, 7)) < 0.3
    expected = [scipy_log_density(mixture, np.where(pattern, np.nan, X)) for pattern in patterns]
    assert_allclose(score_marginals(mixture, X, patterns), expected, atol=1e-11)


def test_the_same_bits_on_one_thread():
    mixture = random_mixture(3, 20)
    X = with_missing(mixture.sample(20_000, np.random.default_rng(0))[0], 0.1)

    def results():
        filled = conditioning.fill_with_means(mixture, X)
        return as_rows(X).sweep(mixture).second.tobytes(), filled.tobytes()

    with threadpool_limits(1):
        alone = results()
    assert results() == alone
