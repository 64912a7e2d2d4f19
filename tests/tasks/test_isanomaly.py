import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import chi2
from sklearn.datasets import load_digits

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
    assert gmm.isanomaly(gm, rest).mean() > 0.07  # The model alone is overconfident.


def test_training_rows_as_reference_are_cross_validated():
    rates = []
    for seed in range(12):
        truth = random_model(3, 10, seed=seed)
        X, fresh = truth.random(300), truth.random(3000)
        gm = gmm.fitgmauto(X, 3, **FULL_UNSHARED)
        choices = ({}, {"Reference": X, "CrossValidate": False}, {"Reference": X})
        rates.append([gmm.isanomaly(gm, fresh, **options).mean() for options in choices])
    from_model, in_sample, cross_validated = np.mean(rates, axis=0)
    assert min(from_model, in_sample) > 0.1
    assert cross_validated == pytest.approx(0.05, abs=0.015)


def test_too_few_reference_rows():
    with pytest.raises(gmm.GMMError, match="needs at least 19"):
        gmm.isanomaly(random_model(1, 1), [0], Reference=range(18))


@pytest.mark.parametrize("with_reference", [False, True])
def test_typos_in_the_training_rows_cannot_vouch_for_themselves(with_reference):
    X, typos = faithful(), [5, 9, 20, 30]
    X[typos, [1, 0, 1, 1]] = [790, 48, -999, -999]
    gm, options = gmm.fitgmauto(X), {"Reference": X} if with_reference else {}
    flagged, scores = gmm.isanomaly(gm, X, nargout=2, **options)
    assert flagged[typos].all() and flagged.mean() < 0.1
    assert sorted(np.argsort(scores)[-4:]) == typos


def test_cross_validation_survives_a_component_with_no_row_to_spare():
    X = np.random.default_rng(0).standard_normal((208, 7))
    X[200:] += 30
    gm = gmm.fitgmdist(X, 2, Start=np.repeat([1, 2], [200, 8]))
    assert gmm.isanomaly(gm, [[0] * 7, [-30] * 7], Reference=X).tolist() == [False, True]
