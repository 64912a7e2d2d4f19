import tracemalloc

import numpy as np
import pytest

import gmm_matlab_port as gmm
from gmm_matlab_port.estimator import GaussianMixture

WIDE = np.random.default_rng(0).standard_normal((20, 2000)) + np.arange(20)[:, None] % 2
CALLS = {
    "diagonal": lambda X: gmm.fitgmauto(X, 2, CovarianceType="diagonal"),
    "spherical": lambda X: gmm.fitgmauto(X, 2, CovarianceType="spherical", RegularizationValue=1),
    "variational": lambda X: gmm.fitgmauto(X, 2, CovarianceType="diagonal", Method="variational"),
    "the estimator": lambda X: GaussianMixture(2, covariance_type="diag").fit(X),
}


@pytest.mark.parametrize("name", CALLS)
def test_diagonal_models_make_no_square_array(name):
    CALLS[name](WIDE[:, :10])  # Loads the kernels.
    tracemalloc.start()
    try:
        CALLS[name](WIDE)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 8 * WIDE.shape[1] ** 2 / 2


@pytest.mark.parametrize(
    "call", [lambda X: gmm.fitgmauto(X, CovarianceModel="factors"), GaussianMixture(2).fit]
)
def test_a_search_that_memory_cannot_hold_is_refused(call):
    X = np.random.default_rng(0).standard_normal((20, 200_000))
    with pytest.raises(gmm.GMMError, match=r"200,000 columns would need .* GB.*pca.*diagonal"):
        call(X)
