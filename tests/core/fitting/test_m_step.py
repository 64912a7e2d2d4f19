import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import minimize

from gmm_matlab_port.core.data.rows import Rows, as_rows
from gmm_matlab_port.core.fitting.em import StoppingRule, run_em
from gmm_matlab_port.core.fitting.m_step import MStep
from gmm_matlab_port.core.fitting.squarem import run_squarem
from gmm_matlab_port.core.model.covariance_models import CovarianceModel
from tests.helpers import MODELS, quick, random_mixture, with_missing


@pytest.mark.parametrize(
    ("model", "count"),
    list(zip(MODELS, (4 * 6 + 15, 6 + 15, 4 * 3 + 15, 3 + 15, 4 + 15, 1 + 15), strict=True)),
)
def test_parameter_counts(model: CovarianceModel, count):
    assert model.parameter_count(k=4, d=3) == count


@quick
@given(st.integers(0, 999), st.sampled_from(MODELS), st.sampled_from([0, 0.25]))
def test_the_likelihood_never_falls_with_or_without_leaps(seed, model, share):
    X = random_mixture(3, 3, seed=seed).sample(600, np.random.default_rng(seed))[0]
    data, start = as_rows(with_missing(X, share)), random_mixture(2, 3, model, seed, spread=0.3)
    start = start.of(start.weights, start.means + X.mean(axis=0), 9 * start.covariances, model)
    for fit in (
        run_em(data, start, MStep(model), StoppingRule(25)),
        run_squarem(data, start, MStep(model), 1e-9),
    ):
        assert np.diff(fit.trace).min() > -1e-9


def test_leaps_reach_the_maximum_of_plain_em_in_far_fewer_iterations():
    generator = np.random.default_rng(0)
    data = Rows(np.r_[generator.normal(0, 1, 3200), generator.normal(1.5, 0.5, 800)][:, None])
    start = random_mixture(2, 1).of([0.5, 0.5], [[-0.5], [0.9]], [[1]])
    plain = run_em(data, start, MStep(), StoppingRule(20_000, 1e-9))
    fast = run_squarem(data, start, MStep(), 1e-7, window=3)
    assert fast.log_likelihood == pytest.approx(plain.log_likelihood, abs=1e-5)
    assert len(fast.trace) < len(plain.trace) / 3


@pytest.mark.parametrize("floor", [[0.3, 0.5], [0.4, 0.0]])
def test_the_floor_gives_the_constrained_maximum(floor):
    scatter, floor = np.array([[1.0, 0.95], [0.95, 1.0]]), np.array(floor)

    def covariance(root):
        lower = np.array([[root[0], 0], root[1:]])
        return np.diag(floor) + lower @ lower.T

    def loss(root):
        return np.linalg.slogdet(covariance(root))[1] + np.trace(
            np.linalg.solve(covariance(root), scatter)
        )

    best = covariance(minimize(loss, [1, 0.5, 0.5], tol=1e-12).x)
    assert_allclose(
        MStep(floor=floor).nearest(np.ones(1), np.zeros((1, 2)), scatter[None]).covariances[0],
        best,
        atol=1e-5,
    )
