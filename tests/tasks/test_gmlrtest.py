import numpy as np
import pytest
from scipy.stats import multivariate_normal

import gmm_matlab_port as gmm
from gmm_matlab_port.core.model.covariance_models import MODELS
from tests.helpers import control, faithful, with_missing


def test_the_statistic_on_faithful():
    X = faithful()
    one = multivariate_normal(X.mean(axis=0), np.cov(X.T, bias=True)).logpdf(X).sum()
    p, statistic = gmm.gmlrtest(X, 1, NumReplicates=99)
    # -1130.264 is the log-likelihood of mclust's model VVV with two components.
    assert (p, statistic) == (0.01, pytest.approx(2 * (-1130.264 - one), abs=0.02))
    assert gmm.randn() == 0.5376671395461


@pytest.mark.parametrize("step", [1e-9, 1.5])
def test_a_true_k_gives_even_p_values_also_on_a_coarse_grid(step):
    samples = step * np.round(np.random.default_rng(0).standard_normal((30, 150)) / step)
    p = [gmm.gmlrtest(X, 1, NumReplicates=19, Seed=seed) for seed, X in enumerate(samples)]
    assert 0.35 < np.mean(p) < 0.7


@pytest.mark.parametrize("code", [*MODELS, "factors"])
def test_every_covariance_model_with_missing_values(code):
    X = with_missing(control(3)[0][::3], 0.05)
    assert gmm.gmlrtest(X, 1, CovarianceModel=code, NumReplicates=19) == 0.05


def test_too_few_rows_for_one_more_component_are_refused():
    with pytest.raises(gmm.GMMError, match="2 components collapsed"):
        gmm.gmlrtest(gmm.randn(5, 2), 1)


def test_counts_and_a_fitted_model_give_the_same_test():
    waits = np.sort(faithful()[:, 1])
    values, counts = np.unique(waits, return_counts=True)
    expected = gmm.gmlrtest(waits, 2, NumReplicates=19, nargout=2)
    found = gmm.gmlrtest(values, 2, Weights=counts, NumReplicates=19, nargout=2)
    assert found == pytest.approx(expected)
    gm = gmm.fitgmauto(waits, 2, CovarianceModel="VVV")
    assert gmm.gmlrtest(waits, gm, NumReplicates=19, nargout=2) == expected
    with pytest.raises(gmm.GMMError, match="WeightType"):
        gmm.gmlrtest(values, 2, Weights=counts / 7)


@pytest.mark.parametrize("seed", range(5))
def test_groups_that_differ_in_one_of_many_columns_are_found(seed):
    X = np.random.default_rng(seed).standard_normal((200, 12))
    X[::2, seed] += 8
    assert gmm.gmlrtest(X, 1, NumReplicates=19) == 0.05


def test_the_statistic_does_not_depend_on_the_seed():
    tests = (gmm.gmlrtest(faithful(), 2, NumReplicates=19, Seed=s, nargout=2) for s in range(3))
    assert len({statistic for _, statistic in tests}) == 1
