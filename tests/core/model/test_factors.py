import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_wine
from sklearn.decomposition import FactorAnalysis
from sklearn.metrics import adjusted_rand_score

import gmm_matlab_port as gmm
from gmm_matlab_port.core.data.rows import Rows, as_rows
from gmm_matlab_port.core.fitting.em import StoppingRule, run_em
from gmm_matlab_port.core.fitting.floor import Floor
from gmm_matlab_port.core.fitting.m_step import MStep
from gmm_matlab_port.core.fitting.squarem import run_squarem
from gmm_matlab_port.core.model.covariance_models import factor_model
from gmm_matlab_port.core.starts.starts import from_groups
from scripts.benchmarks.problems import correlated_rows
from tests.helpers import with_missing

WINE, GROWERS = load_wine(return_X_y=True)


@pytest.mark.parametrize("count", [1, 2, 3])
def test_one_component_is_scikit_learns_factor_analysis_in_any_units(count):
    units = WINE.std(axis=0)
    theirs = FactorAnalysis(count, tol=1e-8, max_iter=5000, svd_method="lapack").fit(WINE / units)
    gm = gmm.fitgmauto(WINE, 1, NumFactors=count)
    assert_allclose(
        gm.mixture.matrices[0] / np.outer(units, units), theirs.get_covariance(), atol=2e-3
    )
    assert gm.mixture.parameter_count == 13 * (count + 2) - count * (count - 1) // 2


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize(("share", "floor"), [(0, None), (0.2, None), (0, np.full(13, 0.02))])
def test_the_likelihood_never_falls(shared, share, floor):
    step, data = (
        MStep(factor_model(2, shared), floor=None if floor is None else Floor(floor)),
        as_rows(with_missing(WINE, share)),
    )
    start = from_groups((Rows(WINE[c == GROWERS]) for c in range(3)), step)
    for fit in (run_em(data, start, step, StoppingRule(20)), run_squarem(data, start, step, 1e-6)):
        assert np.diff(fit.trace).min() > -1e-8
        assert (np.ptp(fit.mixture.covariances, axis=0).max() == 0) == shared


@pytest.mark.parametrize(
    ("n", "d", "factors"), [(10, 7, 0), (40, 15, 1), (40, 15, 2), (300, 20, 2)]
)
@pytest.mark.parametrize(("gap", "k"), [(0, 1), (8, 2)])
def test_correlated_columns_and_few_rows_are_no_clusters(n, d, factors, gap, k):
    gm = gmm.fitgmauto(correlated_rows(n, d, factors, gap, seed=1))
    assert (gm.NumComponents, gm.NumFactors or 0) == (k, factors)


def test_a_factor_model_is_an_ordinary_gmdistribution():
    options = {"NumFactors": 2, "SharedCovariance": False, "Outliers": "keep"}
    gm = gmm.fitgmauto(WINE, 3, CovarianceModel="factors", **options)
    assert adjusted_rand_score(GROWERS, gm.cluster(WINE)) > 0.9
    gmm.save("model.mat", gm)
    for copy in (gmm.load("model.mat")["gm"], pickle.loads(pickle.dumps(gm))):
        assert (copy.CovarianceModel, copy.mixture.model) == ("factors", gm.mixture.model)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"NumFactors": 13}, "more columns"),
        ({"NumFactors": 2, "CovarianceModel": "VVV"}, "belongs"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(gmm.GMMError, match=cause):
        gmm.fitgmauto(WINE, **options)
