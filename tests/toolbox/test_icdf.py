import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import norm

import gmm_matlab_port as gmm
from tests.helpers import random_model


def test_one_gaussian_far_into_both_tails():
    p = [[1e-300, 0.01], [0.5, 1 - 1e-15]]
    assert_allclose(gmm.icdf(gmm.gmdistribution(3, 4), p), norm.ppf(p, 3, 2), rtol=1e-13)


@pytest.mark.parametrize("unit", [1, 1e-100, 1e100])
@pytest.mark.parametrize("k", [2, 5])
def test_it_inverts_the_distribution_function(k, unit):
    plain, p = random_model(k, 1, spread=10), np.linspace(0.001, 0.999, 50)
    gm = gmm.gmdistribution(plain.mu * unit, plain.Sigma * unit**2, plain.PComponents)
    parts = norm.cdf(gmm.icdf(gm, p)[:, None], gm.mu.ravel(), np.sqrt(gm.Sigma.ravel()))
    assert_allclose(parts @ gm.PComponents, p, rtol=1e-12)


def test_ends_nan_and_scalars():
    gm = gmm.gmdistribution([[0], [4]], 1)
    assert_array_equal(gmm.icdf(gm, [0, 1, np.nan]), [-np.inf, np.inf, np.nan])
    assert isinstance(gmm.icdf(gm, 0.5), float) and gmm.icdf(gm, 0.5) == pytest.approx(2)


@pytest.mark.parametrize(("d", "p", "cause"), [(2, 0.5, "marginal"), (1, 95, "write 0.05")])
def test_refusals(d, p, cause):
    with pytest.raises(gmm.GMMError, match=cause):
        gmm.icdf(random_model(2, d), p)


def test_a_named_distribution_is_sent_to_scipy():
    with pytest.raises(gmm.GMMError, match="scipy"):
        gmm.icdf("Normal", 0.5, 0, 1)
