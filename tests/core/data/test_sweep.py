import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax

from gmm_matlab_port.core.data.rows import Rows, as_rows
from gmm_matlab_port.core.data.sums import Sums
from gmm_matlab_port.core.inference.scores import score
from gmm_matlab_port.core.model.mixture import Mixture, in_form
from tests.helpers import (
    MODELS,
    quick,
    random_mixture,
    scipy_log_density,
    scipy_log_joint,
    with_missing,
)


def sweep_by_definition(mixture, rows, weights, cutoff=0.0):
    """Sweep in plain NumPy. The compiled kernel is tested against this."""
    offsets = rows[:, None, :] - mixture.means
    distances = np.einsum("nki,kij,nkj->nk", offsets, np.linalg.inv(mixture.matrices), offsets)
    log_determinants = np.linalg.slogdet(2 * np.pi * mixture.matrices)[1]
    log_joint = np.log(mixture.weights) - (distances + log_determinants) / 2
    log_densities = np.logaddexp.reduce(log_joint, axis=1)

    posteriors = np.exp(log_joint - log_densities[:, None])
    posteriors[posteriors < cutoff] = 0.0
    shares = weights[:, None] * posteriors / posteriors.sum(axis=1, keepdims=True)
    return Sums(
        log_likelihood=float(weights @ log_densities),
        counts=shares.sum(axis=0),
        first=np.einsum("nk,nki->ki", shares, offsets),
        second=in_form(np.einsum("nk,nki,nkj->kij", shares, offsets, offsets), mixture.model),
        centres=mixture.means,
    )


def assert_same_sums(found, expected):
    assert_allclose(found.log_likelihood, expected.log_likelihood, rtol=1e-12)
    for field in ("counts", "first", "second"):
        assert_allclose(getattr(found, field), getattr(expected, field), rtol=1e-10, atol=1e-10)


@pytest.mark.parametrize("d", [1, 2, 3, 4, 5, 6, 7, 8, 9, 13, 16, 21])
@pytest.mark.parametrize("model", MODELS[::2], ids=str)
@pytest.mark.parametrize("cutoff", [0.0, 1e-3])
def test_kernel_equals_the_definition(d, model, cutoff):
    generator = np.random.default_rng(d)
    for n, k in [(1, 1), (7, 2), (249, 3), (700, 5)]:
        mixture = random_mixture(k, d, model, spread=1.0)
        X, weights = mixture.sample(n, generator)[0], generator.uniform(0, 3, n)
        expected = sweep_by_definition(mixture, X, weights, cutoff)
        assert_same_sums(Rows(X, weights).sweep(mixture, cutoff=cutoff), expected)


def test_many_components_and_many_chunks():
    mixture = random_mixture(300, 3, MODELS[2])
    X = mixture.sample(3000, np.random.default_rng(0))[0]
    assert_same_sums(Rows(X).sweep(mixture), sweep_by_definition(mixture, X, np.ones(len(X))))


@pytest.mark.parametrize(
    "convert",
    [np.asfortranarray, np.float32, np.int16, lambda X: X[::-2], lambda X: X.astype(">f8")],
)
def test_any_layout_and_type_gives_the_bits_of_float64(convert):
    mixture = random_mixture(3, 7)
    X = convert(mixture.sample(500, np.random.default_rng(0))[0])
    plain = Rows(np.ascontiguousarray(X, np.float64)).sweep(mixture)
    assert_array_equal(Rows(X).sweep(mixture).second, plain.second)


def test_exp_and_log_are_good_to_a_few_ulp():
    # Two unit Gaussians at 0 and 1 give the log odds x - 1/2, and these x keep that exact.
    mixture, x = Mixture.of([0.5, 0.5], [[0], [1]], [[1]]), np.arange(-700, 1, 1 / 64)
    shifted = mixture._replace(log_peaks=np.zeros(2))
    found = score(shifted, x[:, None], posteriors=True)
    assert_allclose(found.posteriors[:, 1], np.exp(x - 0.5) / (1 + np.exp(x - 0.5)), rtol=1e-15)
    assert_allclose(found.log_densities, np.log1p(np.exp(x - 0.5)) - x * x / 2, 1e-15, 5e-16)


@quick
@given(st.integers(1, 5), st.integers(1, 9), st.sampled_from(MODELS), st.sampled_from([0, 0.4]))
def test_scores_agree_with_scipy(k, d, model, share):
    mixture = random_mixture(k, d, model)
    X = with_missing(mixture.sample(60, np.random.default_rng(1))[0], share)
    found, joint = score(mixture, X, posteriors=True), scipy_log_joint(mixture, X)
    assert_allclose(found.log_densities, scipy_log_density(mixture, X), atol=1e-11)
    assert_allclose(found.posteriors, softmax(joint, axis=1), atol=1e-12)
    assert_array_equal(found.labels, joint.argmax(axis=1))


@quick
@given(st.integers(1, 3), st.integers(2, 7), st.sampled_from(MODELS), st.booleans())
def test_gaps_are_integrated_out_exactly(k, d, model, off_centre):
    mixture, generator = random_mixture(k, d, model), np.random.default_rng(2)
    X = with_missing(mixture.sample(40, generator)[0], 0.35)
    X = X[~np.isnan(X).all(axis=1)]
    weights = generator.uniform(0.5, 2, len(X))
    centres = mixture.means + off_centre * generator.standard_normal((k, d))

    shares = weights[:, None] * softmax(scipy_log_joint(mixture, X), axis=1)
    first, second = np.zeros((k, d)), np.zeros((k, d, d))
    for row, share in zip(X, shares, strict=True):
        known = ~np.isnan(row)
        for c, (mean, S) in enumerate(zip(mixture.means, mixture.matrices, strict=True)):
            gain = S[:, known] @ np.linalg.inv(S[np.ix_(known, known)])
            offset = mean + gain @ (row - mean)[known] - centres[c]
            first[c] += share[c] * offset
            second[c] += share[c] * (np.outer(offset, offset) + S - gain @ S[known])

    sums = as_rows(X, weights).sweep(mixture, centres)
    assert_allclose(sums.log_likelihood, weights @ scipy_log_density(mixture, X), rtol=1e-12)
    assert_allclose(sums.first, first, atol=1e-10)
    assert_allclose(sums.second, in_form(second, model), atol=1e-9)
