import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

import gmm_matlab_port as gmm
from gmm_matlab_port.cli.report import report
from gmm_matlab_port.estimator import GaussianMixture

NOISE = np.random.default_rng(0).standard_normal((1000, 2))
FLAG = np.arange(1000) % 33 == 0
RARE = np.c_[FLAG, 10 * FLAG + NOISE[:, 0]]


def test_one_component_is_the_moments_even_of_a_rare_flag():
    gm = gmm.fitgmauto(RARE, 1)
    assert_allclose(gm.Sigma[:, :, 0], np.cov(RARE.T, bias=True), rtol=1e-9)
    assert gmm.impute(gm, [[1, np.nan]])[0, 1] == pytest.approx(RARE[FLAG, 1].mean())
    assert gm.statistics.FlooredVariances is None


@pytest.mark.parametrize("start", ["search", "kmeans"])
def test_the_estimator_returns_that_maximum_too(start):
    found = GaussianMixture(init_params=start).fit(RARE).covariances_[0]
    assert_allclose(found, np.cov(RARE.T, bias=True), rtol=1e-9)


def test_a_narrow_cluster_keeps_its_spread_beside_a_pile_that_keeps_the_floor():
    narrow, wide = (0.5 + 0.048 * NOISE[:200, 0]).round(2), (50 + 10 * NOISE[:, 1]).round()
    gm = gmm.fitgmauto(np.r_[narrow, wide, [99] * 100], 3, CovarianceModel="VVV")
    assert_allclose(gm.Sigma[0, 0, [0, 2]], [narrow.var(), 1 / 12], rtol=1e-4)
    assert gm.statistics.FlooredVariances == (3,)
    assert re.search(r"\n3 .* 99\.0+ +\(floor\)", report(gm))
