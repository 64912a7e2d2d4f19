import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal

import gmm_matlab_port as gmm
from tests.helpers import MODELS, control, quick, random_model, scipy_log_density, scipy_log_joint


@pytest.mark.parametrize(
    ("sigma", "form", "shared"),
    [
        (np.dstack([np.eye(2)] * 3), "full", False),
        (np.ones((1, 2, 3)), "diagonal", False),
        (np.eye(2), "full", True),
        (np.ones((1, 2)), "diagonal", True),
    ],
)
def test_sigmas_shape_gives_the_structure(sigma, form, shared):
    gm = gmm.gmdistribution(np.arange(6).reshape(3, 2), sigma)
    assert (gm.CovarianceType, gm.SharedCovariance, gm.AIC, gm.Iters) == (form, shared, None, None)
    assert_array_equal(gm.Sigma, sigma, strict=True)


@pytest.mark.parametrize(("k", "d"), [(1, 1), (1, 3), (3, 1), (3, 3)])
@pytest.mark.parametrize("model", MODELS, ids=str)
def test_outputs_keep_their_axes_and_agree_with_scipy(k, d, model):
    gm = random_model(k, d, model)
    rebuilt = gmm.gmdistribution(gm.mu, gm.Sigma, gm.PComponents, "CovType", model.form)
    assert_array_equal(rebuilt.mixture.covariances, gm.mixture.covariances)
    X = gm.random(5)
    idx, loss, P, log_density, distances = gmm.cluster(gm, X, nargout=5)
    assert (X.shape, idx.shape, P.shape, idx.dtype) == ((5, d), (5,), (5, k), np.int64)
    assert_array_equal(idx, P.argmax(axis=1) + 1)
    assert_allclose(log_density, scipy_log_density(gm.mixture, X))
    assert loss == pytest.approx(-np.log(gm.pdf(X)).sum())
    inverse = np.linalg.inv(gm.mixture.matrices[-1])
    assert_allclose(distances[:, -1], cdist(X, gm.mu[-1:], "mahalanobis", VI=inverse)[:, 0] ** 2)
    assert gm.pdf(X[0]).shape == (1,)


@quick
@given(st.sampled_from(MODELS), st.integers(0, 999))
def test_samples_have_the_models_moments(model, seed):
    gm, n = random_model(3, 2, model, seed), 20_000
    X, labels = gmm.random(gm, n, Seed=seed, nargout=2)
    assert_allclose(np.bincount(labels)[1:] / n, gm.ComponentProportion, atol=0.02)
    for c, matrix in enumerate(gm.mixture.matrices):
        z = np.linalg.solve(np.linalg.cholesky(matrix), (X[labels == c + 1] - gm.mu[c]).T)
        assert np.abs([*z.mean(axis=1), *(np.cov(z) - np.eye(2)).flat]).max() < 6 / np.sqrt(
            z.shape[1]
        )


def test_a_row_with_nan_gets_nan_and_never_a_label():
    gm = random_model(2, 2)
    idx, loss, *rest = gm.cluster([[0, 0], [np.nan, 1]], nargout=5)
    for output in (idx, *rest, gm.cdf([[0, 0], [np.nan, 1]])):
        assert np.isfinite(output[0]).all()
        assert np.isnan(output[1]).all()
    assert loss == pytest.approx(-np.log(gm.pdf([0, 0])[0]))


@pytest.mark.parametrize(("d", "tolerance"), [(1, 1e-14), (2, 1e-12), (3, 2e-7), (4, 1e-4)])
def test_cdf_agrees_with_scipy_repeats_and_leaves_the_stream(d, tolerance):
    gm = random_model(2, d, spread=1)
    X = np.vstack([gm.random(2, Seed=1), gm.mu[0]])
    options = {"abseps": tolerance / 4, "releps": 0, "maxpts": 10**8, "rng": 1}
    parts = [multivariate_normal.cdf(X, gm.mu[c], gm.Sigma[:, :, c], **options) for c in (0, 1)]
    assert_allclose(gm.cdf(X), gm.PComponents @ parts, atol=tolerance, rtol=0)
    assert_array_equal(gm.cdf(X), gm.cdf(X))
    assert gm.cdf(np.full((1, d), np.inf)) == pytest.approx(1)
    assert gmm.randn() == 0.5376671395461


def test_trivariate_orthant_in_closed_form():
    R = np.array([[1, 0.9, -0.3], [0.9, 1, -0.1], [-0.3, -0.1, 1]])
    exact = 1 / 8 + np.arcsin([0.9, -0.3, -0.1]).sum() / (4 * np.pi)
    assert gmm.gmdistribution(np.zeros(3), R).cdf(np.zeros(3))[0] == pytest.approx(exact, abs=1e-11)


def test_a_model_is_immutable_and_owns_its_arrays():
    mu = np.zeros((1, 2))
    by_hand, fitted = gmm.gmdistribution(mu, np.eye(2)), gmm.fitgmdist(control()[0], 2)
    mu[:] = 1
    assert not by_hand.mu.any()
    for gm in (by_hand, fitted, gmm.fitgmauto(control()[0], 2), pickle.loads(pickle.dumps(fitted))):
        assert not any(a.flags.writeable for a in (gm.mu, gm.Sigma, gm.ComponentProportion))
        with pytest.raises(AttributeError):
            gm.mu = mu


def test_pickling_keeps_everything():
    gm = gmm.fitgmdist(pd.DataFrame(control()[0], columns=["a", "b"]), 2)
    again = pickle.loads(pickle.dumps(gm))
    assert (again.statistics, again.VariableNames, str(again)) == (
        gm.statistics,
        ("a", "b"),
        str(gm),
    )
    error = pickle.loads(pickle.dumps(gmm.GMMError("text", "a:b")))
    assert (str(error), error.identifier) == ("text", "a:b")


def test_display_of_fractions_and_in_a_notebook():
    gm = gmm.gmdistribution([[-3.03771, 4.5]], [1, 4], VariableNames=["<b>", "y"])
    assert str(gm).endswith("Mean:   -3.0377    4.5000\n")
    assert "&lt;b&gt;" in gm._repr_html_()
    assert "4.5 ± 2" in gm._repr_html_()


def test_columns_are_matched_by_name():
    gm = random_model(2, 2, names=("a", "b"))
    frame = pd.DataFrame({"note": ["x"], "b": [2.0], "a": [1.0]})
    assert gm.pdf(frame) == gm.pdf([1, 2]) == gm.pdf(frame.iloc[0])
    with pytest.raises(gmm.GMMError, match="lacks the model's column"):
        gm.pdf(frame.rename(columns={"a": "A"}))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: gmm.gmdistribution(np.zeros((3, 2)), [np.eye(2)] * 3), "component axis last"),
        (lambda: gmm.gmdistribution([0, 0], [[1, 2], [2, 1]]), "not positive definite"),
        (lambda: gmm.gmdistribution([0, 0], [[1, 0.5], [0, 1]]), "not symmetric"),
        (lambda: gmm.gmdistribution([0, np.nan], [1, 1]), "NaN"),
        (lambda: gmm.gmdistribution([[0], [1]], 1, [1, -1]), "No entry of p may be negative"),
        (lambda: random_model(2, 2).pdf(np.zeros((4, 3))), "3 columns, but the model has 2"),
        (lambda: random_model(2, 2).pdf([0, np.inf]), "Inf"),
        (lambda: random_model(2, 2).cluster([0, 1e200]), "1e150 standard"),
        (lambda: random_model(2, 2).random(1e12), "memory"),
        (lambda: random_model(2, 2).posterior([0, 0], nargout=3), "at most 2"),
        (lambda: gmm.cluster(np.zeros((2, 2)), random_model(2, 2)), "model comes first"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(gmm.GMMError, match=cause):
        call()


def test_cluster_can_judge_a_row_on_its_known_values():
    gm, X = random_model(3, 2), np.array([[1, np.nan], [np.nan, np.nan], [0, 2]])
    idx, loss, P = gmm.cluster(gm, X, "Missing", "integrate", nargout=3)
    joint = np.exp(scipy_log_joint(gm.mixture, X[::2]))
    assert_allclose(P[::2], joint / joint.sum(axis=1, keepdims=True))
    assert (idx[::2] == joint.argmax(axis=1) + 1).all() and np.isnan(idx[1])
    assert loss == pytest.approx(-np.log(joint.sum(axis=1)).sum())
    assert np.isnan(gm.cluster(X)[:2]).all()
