import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize
from scipy.stats import multivariate_normal, norm
from sklearn.datasets import load_iris

import gmm_matlab_port as gmm
from gmm_matlab_port.core.model.covariance_models import MODELS
from gmm_matlab_port.tasks.refit import step_of
from tests.helpers import faithful, with_missing

IRIS, SPECIES = load_iris(return_X_y=True)
NOISE = np.random.default_rng(0).standard_normal((600, 2))
APART = NOISE + 30 * (np.arange(600) % 3)[:, None]
NAN = np.nan


def test_a_start_is_followed_in_its_own_model_and_order():
    start = gmm.gmdistribution([[4, 80], [2, 55]], [1, 30])
    tight = gmm.statset(TolFun=1e-14, MaxIter=1000)
    expected = gmm.fitgmdist(
        faithful(), 2, "CovType", "diagonal", "SharedCov", True, Start=start, Options=tight
    )
    for given in (start, {"mu": start.mu, "Sigma": start.Sigma}):
        gm = gmm.fitgmauto(faithful(), Start=given)
        assert gm.CovarianceModel == "EEI"
        assert_allclose(gm.mu, expected.mu, rtol=1e-6)


def test_fixed_parts_of_far_clusters_give_the_closed_form():
    mu, Sigma = np.full((3, 2), NAN), np.full((2, 2, 3), NAN)
    mu[0], mu[2], Sigma[:, :, 2] = [60.5, 60], [0, 0], 2 * np.eye(2)
    gm = gmm.fitgmauto(APART, Fixed={"mu": mu, "Sigma": Sigma, "PComponents": [0.5, NAN, NAN]})
    offsets = APART[2::3] - mu[0]
    assert_array_equal(gm.mu[[0, 2]], mu[[0, 2]])
    assert_allclose(gm.mu[1], APART[1::3].mean(axis=0))
    assert_allclose(gm.Sigma[:, :, 0], offsets.T @ offsets / 200)
    assert_array_equal(gm.Sigma[:, :, 2], Sigma[:, :, 2])
    assert_allclose(gm.ComponentProportion, [0.5, 0.25, 0.25])
    assert pytest.approx(2 * gm.NlogL + (2 + 6 + 1) * np.log(600)) == gm.BIC
    gmm.save("gm.mat", gm)
    assert_array_equal(step_of(gmm.load("gm.mat")["gm"]).fixed.means, mu)


def test_a_known_null_beside_a_free_component_is_scipys_maximum():
    x = np.r_[NOISE[:, 0], 2 + 1.5 * NOISE[:150, 1]]
    gm = gmm.fitgmauto(x, Fixed={"mu": [0, NAN], "Sigma": [1, NAN]})

    def loss(p):
        return -np.log((1 - p[0]) * norm.pdf(x) + p[0] * norm.pdf(x, p[1], p[2])).sum()

    best = minimize(
        loss, [0.2, 2, 1.5], method="Nelder-Mead", options={"xatol": 1e-8, "fatol": 1e-10}
    )
    assert_allclose([gm.PComponents[1], gm.mu[1, 0], gm.Sigma[0, 0, 1] ** 0.5], best.x, rtol=1e-3)


def test_with_every_label_the_fit_is_the_classes_moments():
    gm = gmm.fitgmauto(IRIS, 3, Labels=3 - SPECIES, CovarianceModel="VVV")
    classes = [IRIS[c == SPECIES] for c in (2, 1, 0)]
    assert_allclose(gm.mixture.matrices, [np.cov(rows.T, bias=True) for rows in classes])
    densities = [multivariate_normal(r.mean(0), np.cov(r.T, bias=True)).logpdf(r) for r in classes]
    assert -gm.NlogL == pytest.approx(np.sum(densities) + 150 * np.log(1 / 3))


def test_a_few_labels_name_their_components_and_others_are_found():
    labels = np.full(600, None)
    labels[[2, 5, 8]], labels[[9, 12]] = "far", "near"
    gm = gmm.fitgmauto(APART, Labels=labels)
    assert_allclose(gm.mu[:, 0], [60, 0, 30], atol=0.3)


@pytest.mark.parametrize("code", [*MODELS, "factors"])
def test_the_objective_never_falls_with_weights_and_missing_values(code):
    X, weights = with_missing(IRIS, 0.1), 1 + np.arange(150) % 3
    labels = np.where(np.arange(150) % 5, NAN, 3 - SPECIES)
    mu = np.r_[[[6.5, 3, 5.5, 2]], np.full((2, 4), NAN)]
    fixed = {"mu": mu, "ComponentProportion": [NAN, 0.3, NAN]}
    gm = gmm.fitgmauto(
        X,
        Fixed=fixed,
        Labels=labels,
        Weights=weights,
        NumObservations=150,
        CovarianceModel=code,
        Outliers="keep",
    )
    assert np.diff(gm.LogLikelihoodTrace).min() > -1e-8
    assert (gm.mu[0].tolist(), gm.PComponents[1]) == (mu[0].tolist(), 0.3)
    assert gm.mu[2, 2] == pytest.approx(1.46, abs=0.1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"Labels": SPECIES}, "counted from 1"),
        ({"Labels": 10 * SPECIES + 10}, "has 10, 20 and 30.*rank"),
        ({"Labels": 10 * SPECIES + 10, "k": 3}, "has 10, 20 and 30.*rank"),
        ({"Labels": SPECIES + 1, "k": 2}, "disagree"),
        ({"Labels": SPECIES + 1, "Criterion": "CV"}, "BIC or AIC"),
        ({"Labels": np.array(["a", "b"] + [NAN] * 148)}, "the text 'nan'"),
        ({"Start": SPECIES + 1}, "Classes are Labels"),
        ({"Start": {"mu": IRIS[:2], "Sigma": np.eye(4)}, "CovarianceModel": "VVI"}, "no other"),
        ({"Fixed": {"mean": 0}}, "must be a dict"),
        ({"Fixed": {"mu": [[5, NAN, 1, 0], [NAN] * 4]}}, "all numbers or all NaN"),
        ({"Fixed": {"mu": IRIS[:2], "ComponentProportion": [0.2, NAN, NAN]}}, "all 3 components"),
        ({"Fixed": {"ComponentProportion": [1.2, NAN]}}, "sum to 1"),
        ({"Fixed": {"Sigma": -np.eye(4)}}, "positive definite"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(gmm.GMMError, match=cause):
        gmm.fitgmauto(IRIS, **options)


def test_labelled_parameters_are_never_matched_by_position():
    table = pd.DataFrame(IRIS, columns=list("abcd"))
    means = table.groupby(SPECIES).mean()
    with pytest.raises(gmm.GMMError, match="The mu of Fixed is labelled 'd'"):
        gmm.fitgmauto(table, Fixed={"mu": means.iloc[:, ::-1]})
    with pytest.raises(gmm.GMMError, match="not by its index"):
        gmm.fitgmauto(table, Labels=SPECIES + 1, Fixed={"mu": means.iloc[::-1]})


def test_a_class_with_no_value_in_a_column_is_refused():
    X = np.where((SPECIES == 1)[:, None] & (np.arange(4) == 2), NAN, IRIS)
    with pytest.raises(gmm.GMMError, match="Class 2 has no value in column 3"):
        gmm.fitgmauto(X, Labels=SPECIES + 1)
    with pytest.raises(gmm.GMMError, match="Class 2 has no value in column 3"):
        gmm.fitcgmm(X, SPECIES + 1)


def test_the_remedies_for_labels_that_skip_a_number():
    labels = np.full(600, NAN)
    labels[[2, 5]], labels[[0, 3]] = 1, 3
    gm = gmm.fitgmauto(APART, 3, Labels=labels)
    assert_allclose(gm.mu[:, 0], [60, 30, 0], atol=0.3)
    gm = gmm.fitgmauto(APART, Labels=pd.Series(10 * labels).rank(method="dense"))
    assert_allclose(gm.mu[:, 0], [60, 0, 30], atol=0.3)


def test_a_start_far_from_the_rows_gets_its_remedy():
    start = {"mu": [[3, 70], [3000, 70000]], "Sigma": np.eye(2)}
    with pytest.raises(gmm.GMMError, match=r"Component 2 is empty.*move its mean"):
        gmm.fitgmauto(faithful(), Start=start)


@pytest.mark.parametrize("k", [None, 3, range(1, 6)])
@pytest.mark.parametrize("Sigma", [np.eye(2), np.ones((1, 2))])
def test_a_shared_sigma_leaves_k_open(k, Sigma):
    X = np.random.default_rng(0).normal(size=(600, 2)) + 6 * np.eye(3, 2)[np.arange(600) % 3]
    gm = gmm.fitgmauto(X, k, Fixed={"Sigma": Sigma})
    assert gm.NumComponents == 3 and np.array_equal(gm.Sigma, Sigma)
    assert pytest.approx(2 * gm.NlogL + 2 * (6 + 2)) == gm.AIC


@pytest.mark.parametrize("unknown", [0, -1])
def test_a_number_for_an_unknown_class_is_told_to_be_nan(unknown):
    with pytest.raises(gmm.GMMError, match="Write NaN") as error:
        gmm.fitgmauto(np.arange(9.0), Labels=[1, unknown, 2] * 3)
    assert "rank" not in str(error.value)
