from dataclasses import replace

import numpy as np
import pytest
import scipy.io
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax

import gmm_matlab_port as gmm
from gmm_matlab_port.core.model import covariance_models
from tests.helpers import MODELS, quick, random_model, scipy_log_joint, with_missing

GM = random_model(3, 2, spread=1.5)
X = random_model(3, 2, seed=1).random(200, Seed=0)
SHARES = softmax(scipy_log_joint(GM.mixture, X), axis=1)


def test_one_step_is_the_closed_form():
    stats = gmm.gmstats(GM, X)
    found = gmm.gmupdate(GM, stats)
    assert stats.NegativeLogLikelihood == pytest.approx(-np.log(GM.pdf(X)).sum())
    assert_allclose(found.ComponentProportion, SHARES.mean(axis=0))
    for c, shares in enumerate(SHARES.T):
        assert_allclose(found.mu[c], np.average(X, 0, shares))
        assert_allclose(found.Sigma[:, :, c], np.cov(X.T, aweights=shares, bias=True))


@pytest.mark.parametrize("model", covariance_models.default_models(5), ids=str)
def test_three_sites_give_the_pooled_fit_and_the_likelihood_never_falls(model):
    truth = gmm.gmdistribution([[0, 0, 0, 0, 0], [3, -2, 0, 1, 0]], np.eye(5) + 1)
    rows = with_missing(truth.random(400, Seed=0), 0.1) + 1e3
    weights = 1 + np.arange(400) % 3
    joint = pooled = gmm.fitgmauto(
        rows[:150],
        2,
        CovarianceModel=model.code,
        NumFactors=model.factors,
        SharedCovariance=model.factors and model.shared,
    )
    losses = []
    for _ in range(8):
        sites = np.split(np.arange(400), [30, 250])
        stats = sum(gmm.gmstats(joint, rows[i], Weights=weights[i]) for i in sites)
        joint = gmm.gmupdate(joint, stats)
        pooled = gmm.gmupdate(pooled, gmm.gmstats(pooled, rows.repeat(weights, axis=0)))
        losses.append(stats.NegativeLogLikelihood)
    assert (np.diff(losses) < 1e-8).all() and joint.mixture.model is model
    assert_allclose(joint.mu, pooled.mu, rtol=0, atol=1e-10)
    assert_allclose(joint.Sigma, pooled.Sigma, rtol=0, atol=1e-10)


@quick
@given(st.sampled_from(MODELS), st.integers(1, 3), st.integers(1, 3))
def test_saved_sums_still_add_and_update(model, k, d):
    gm = random_model(k, d, model, names=tuple("abc"[:d]))
    stats = gmm.gmstats(gm, gm.random(200, Seed=0))
    gmm.save("site.mat", stats=stats)
    loaded = gmm.load("site.mat")["stats"]
    assert (loaded + stats).NegativeLogLikelihood == 2 * stats.NegativeLogLikelihood
    assert_array_equal(gmm.gmupdate(gm, loaded).Sigma, gmm.gmupdate(gm, stats).Sigma)


def test_the_ridge_lasts_through_updates():
    gm = gmm.fitgmdist(X[:, 0], 1, RegularizationValue=5)
    for _ in range(2):
        gm = gmm.gmupdate(gm, gmm.gmstats(gm, [0, 2]))
    assert gm.Sigma.item() == pytest.approx(6) and gm.BIC is None


def test_refusals():
    stats = gmm.gmstats(GM, X)
    later = gmm.gmupdate(GM, stats)
    for call in (lambda: gmm.gmupdate(later, stats), lambda: stats + gmm.gmstats(later, X)):
        with pytest.raises(gmm.GMMError, match="another model"):
            call()
    with pytest.raises(gmm.GMMError, match="sum"):
        gmm.gmupdate(GM, [stats, stats])
    with pytest.raises(gmm.GMMError, match="Add rows"):
        gmm.gmupdate(GM, gmm.gmstats(GM, X[:2]))
    scipy.io.savemat("site.mat", {"stats": {"Format": "gmm_matlab_port sums"}})
    with pytest.raises(gmm.GMMError, match="damaged"):
        gmm.load("site.mat")


def test_adapt_follows_the_formulas_of_reynolds():
    counts = SHARES.sum(axis=0)
    parts = counts / (counts + 16)
    means = parts[:, None] * (SHARES.T @ X / counts[:, None]) + (1 - parts[:, None]) * GM.mu
    plain, whole = gmm.adapt(GM, X), gmm.adapt(GM, X, Parameters=["mu", "Sigma", "Component"])
    assert_allclose([plain.mu, whole.mu], [means, means])
    assert_array_equal(plain.Sigma, GM.Sigma)
    assert_array_equal(plain.ComponentProportion, GM.ComponentProportion)
    blend = parts * counts / 200 + (1 - parts) * GM.ComponentProportion
    assert_allclose(whole.ComponentProportion, blend / blend.sum())
    for c, part in enumerate(parts):
        old = GM.Sigma[:, :, c] + np.outer(GM.mu[c], GM.mu[c])
        second = part * (X.T * SHARES[:, c]) @ X / counts[c] + (1 - part) * old
        assert_allclose(whole.Sigma[:, :, c], second - np.outer(means[c], means[c]))


@quick
@given(st.sampled_from(MODELS), st.integers(1, 50), st.sampled_from(["mu", "Sigma"]))
def test_adapt_never_lowers_the_likelihood(model, n, parameter):
    gm, rows = random_model(3, 2, model), with_missing(X[: n + 1], 0.1)
    adapted = gmm.adapt(gm, rows, Parameters=parameter, RelevanceFactor=4)
    assert np.nansum(gmm.logpdf(adapted, rows)) > np.nansum(gmm.logpdf(gm, rows))
    assert (adapted.mu == gm.mu).all() == (parameter == "Sigma")


def test_adapt_keeps_a_fixed_proportion():
    gm = gmm.gmdistribution.wrap(GM.mixture, None, replace(GM.statistics, FixedProportions=(2,)))
    weights = gmm.adapt(gm, X, Parameters="ComponentProportion").ComponentProportion
    assert weights[1] == GM.ComponentProportion[1] and weights.sum() == pytest.approx(1)
