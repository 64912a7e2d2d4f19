import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import chi2
from sklearn.datasets import load_breast_cancer, load_digits

import gmm_matlab_port as gmm
from tests.helpers import FULL_UNSHARED, faithful, random_model, scipy_log_density, with_missing


@pytest.mark.parametrize("share", [0, 1 / 3])
@pytest.mark.parametrize("fraction", [0.05, 0.01])
def test_the_set_share_of_the_models_own_rows_is_flagged(share, fraction):
    gm = random_model(3, 6)
    X = with_missing(gm.random(40_000), share)
    flagged = gmm.isanomaly(gm, X, ContaminationFraction=fraction)
    assert flagged.mean() == pytest.approx(fraction, abs=5 * np.sqrt(2 * fraction / len(X)))
    if share:
        few_known = np.isnan(X).sum(axis=1) >= 3
        assert flagged[few_known].mean() == pytest.approx(fraction, rel=0.35)


def test_one_gaussians_threshold_is_the_chi_square_quantile():
    _, scores, limits = gmm.isanomaly(
        gmm.gmdistribution(np.zeros(3), np.eye(3)), [[0, 0, 0], [0, np.nan, 0]], nargout=3
    )
    assert_allclose(2 * (limits - scores), chi2.ppf(0.95, [3, 2]), rtol=0.03)


def test_a_rows_verdict_does_not_depend_on_the_others():
    gm = random_model(2, 3)
    X = pd.DataFrame(with_missing(gm.random(50, Seed=1), 0.3), index=range(100, 150))
    X.iloc[0] = np.nan
    flagged, scores, limits = gmm.isanomaly(gm, X, nargout=3)
    assert flagged.index.equals(X.index)
    assert np.isnan(scores.iloc[0]) and not flagged.iloc[0]
    assert_allclose(scores[1:], -scipy_log_density(gm.mixture, X)[1:])
    assert_array_equal(gmm.isanomaly(gm, np.vstack([X[:9], 50 + X]), nargout=3)[2][:9], limits[:9])
    assert gmm.randn() == 0.5376671395461


@pytest.mark.parametrize("share", [0, 0.3])
def test_held_out_reference_rows_calibrate_on_real_data(share):
    scores = gmm.pca(load_digits().data, NumComponents=8, nargout=2)[1]
    gm, rates = gmm.fitgmauto(scores[::3], 8, **FULL_UNSHARED), []
    rest = np.delete(scores, np.s_[::3], axis=0)
    for seed in range(8):
        reference, fresh = np.array_split(np.random.default_rng(seed).permutation(rest), 2)
        rates.append(gmm.isanomaly(gm, with_missing(fresh, share), Reference=reference).mean())
    assert np.mean(rates) == pytest.approx(0.05, abs=0.015)


def fits(n, d, k, fit, seeds=20):
    for seed in range(seeds):
        X, fresh = np.split(random_model(k, d, seed=seed).random(n + 1000, Seed=seed), [n])
        yield fit(X, k), X, fresh


def as_fitgmauto(X, k):
    return gmm.fitgmauto(X, k, **FULL_UNSHARED)


@pytest.mark.parametrize(("n", "d"), [(100, 10), (60, 20)])
def test_a_fit_to_few_rows_flags_the_set_share_of_new_rows(n, d):
    rates = [
        [gmm.isanomaly(gm, rows).mean() for rows in (fresh, with_missing(fresh[:200], 0.3))]
        for gm, _, fresh in fits(n, d, 1, as_fitgmauto)
    ]
    assert_allclose(np.mean(rates, axis=0), 0.0525, atol=0.0175)


def test_a_fit_without_a_record_asks_for_normal_rows():
    X = gmm.randn(200, 2)
    gm = gmm.fitgmdist(X, 1)
    with pytest.raises(gmm.GMMError, match=r"Reference.*take the model as exact"):
        gmm.isanomaly(gm, X)
    exact = gmm.gmdistribution(
        gm.mu, gm.Sigma, gm.ComponentProportion, VariableNames=gm.VariableNames
    )
    assert gmm.isanomaly(exact, [[0, 0], [0, 9]]).tolist() == [False, True]


def test_the_record_of_the_fit_allows_for_the_heavy_tails_of_real_data(tmp_path):
    X, is_benign = load_breast_cancer(return_X_y=True)
    rates = []
    for seed in range(10):
        rows = np.random.default_rng(seed).permutation(X[is_benign == 1])
        gmm.save(tmp_path / "model.mat", as_fitgmauto(rows[:200], 1))
        rates.append(gmm.isanomaly(gmm.load(tmp_path / "model.mat")["gm"], rows[200:]).mean())
    assert np.mean(rates) == pytest.approx(0.05, abs=0.02)


@pytest.mark.parametrize("change", [np.copy, lambda X: X[1:], lambda X: X.round(1)])
def test_a_reference_that_is_nearly_the_training_data_is_cross_validated(change):
    rates = [
        [
            gmm.isanomaly(gm, fresh, Reference=change(X), **options).mean()
            for options in ({"CrossValidate": False}, {})
        ]
        for gm, X, fresh in fits(100, 10, 1, as_fitgmauto)
    ]
    in_sample, by_default = np.mean(rates, axis=0)
    assert in_sample > 0.1 and by_default == pytest.approx(0.05, abs=0.015)


def test_without_cross_validation_a_reference_is_scored_as_it_is():
    for gm, _, fresh in fits(100, 10, 1, as_fitgmauto, 5):
        limit = gmm.isanomaly(gm, fresh[0], Reference=fresh[:99], CrossValidate=False, nargout=3)[2]
        assert limit == pytest.approx(np.sort(-scipy_log_density(gm.mixture, fresh[:99]))[-5])


def test_the_flags_alone_are_those_of_the_thresholds():
    [(gm, _, fresh)] = fits(200, 12, 2, as_fitgmauto, 1)
    X = with_missing(fresh, 0.2)
    flagged, scores, limits = gmm.isanomaly(gm, X, nargout=3)
    assert_array_equal(gmm.isanomaly(gm, X), scores > limits)
    assert flagged.any() and np.isfinite(limits).all()


@pytest.mark.parametrize("size", [50, 100, 400])
def test_a_reference_that_the_fit_never_saw_gives_the_set_share(size):
    rates = [
        gmm.isanomaly(gm, fresh[size:], Reference=fresh[:size]).mean()
        for gm, _, fresh in fits(100, 10, 1, as_fitgmauto)
    ]
    assert np.mean(rates) == pytest.approx(0.05, abs=0.02)


def test_without_a_model_the_set_share_of_clean_rows_is_flagged():
    rates = [gmm.isanomaly(X).mean() for _, X, _ in fits(100, 10, 1, lambda *_: None, 10)]
    assert np.mean(rates) == pytest.approx(0.0525, abs=0.0175)


@pytest.mark.parametrize("first", [0, 1])
def test_without_a_model_alike_anomalies_are_flagged_and_named(first):
    X = np.vstack([999 + gmm.randn(20, 2), faithful()[first:], [[3, 7900]]])
    with pytest.warns(gmm.GMMWarning, match=r"near \(99.* has 20 rows: 1, 2, 3"):
        flagged = gmm.isanomaly(X, "ContaminationFraction", 0.05)
    assert flagged[:20].all() and flagged[-1] and flagged[20:].mean() < 0.08


def test_a_model_is_normal_whole_but_a_small_far_component_is_named():
    X = np.vstack([faithful(), 999 + gmm.randn(20, 2)])
    with pytest.warns(gmm.GMMWarning, match=r"near \(99.*without a model"):
        assert gmm.isanomaly(gmm.fitgmauto(X), X)[272:].mean() < 0.3


def test_small_clusters_among_their_like_and_long_tails_are_normal():
    grid = gmm.gmdistribution(30 * np.indices((4, 4)).reshape(2, -1).T, np.eye(2))
    tail = gmm.gmdistribution([[0], [4], [8], [12], [16]], 1, [88, 3, 3, 3, 3])
    for gm in (grid, tail):
        assert gmm.isanomaly(gm, gm.random(2000)).mean() < 0.07


def test_too_few_reference_rows():
    with pytest.raises(gmm.GMMError, match="needs at least 19"):
        gmm.isanomaly(random_model(1, 1), [0], Reference=range(18))


@pytest.mark.parametrize("with_reference", [False, True])
def test_typos_in_the_training_rows_cannot_vouch_for_themselves(with_reference):
    X, typos = faithful(), [5, 9, 20, 30]
    X[typos, [1, 0, 1, 1]] = [790, 48, -999, -999]
    with pytest.warns(gmm.GMMWarning, match="Set aside 4"):
        gm, options = gmm.fitgmauto(X), {"Reference": X} if with_reference else {}
    flagged, scores = gmm.isanomaly(gm, X, nargout=2, **options)
    assert flagged[typos].all() and flagged.mean() < 0.1
    assert sorted(np.argsort(scores)[-4:]) == typos


def test_cross_validation_survives_a_component_with_no_row_to_spare():
    X = np.random.default_rng(0).standard_normal((208, 7))
    X[200:] += 30
    gm = gmm.fitgmdist(X, 2, Start=np.repeat([1, 2], [200, 8]))
    with pytest.warns(gmm.GMMWarning, match="small and far"):
        assert gmm.isanomaly(gm, [[0] * 7, [-30] * 7], Reference=X).tolist() == [False, True]


def test_a_fit_to_incomplete_rows_flags_the_set_share_of_complete_ones():
    def fit(X, k):
        return as_fitgmauto(with_missing(X, 0.2), k)

    rates = [gmm.isanomaly(gm, fresh).mean() for gm, _, fresh in fits(100, 10, 1, fit)]
    assert 0.035 < np.mean(rates) < 0.07


@pytest.mark.parametrize("n", range(5, 12))
def test_a_gross_error_is_flagged_among_few_rows(n):
    x = np.append(np.random.default_rng(1).normal(size=n - 1), 1e6)
    with warnings.catch_warnings(action="ignore"):
        assert gmm.isanomaly(x)[-1]
