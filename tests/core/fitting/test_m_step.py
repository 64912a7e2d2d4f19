import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize

from gmm_matlab_port.core.data.rows import Data, Rows, as_rows
from gmm_matlab_port.core.fitting.em import StoppingRule, run_em
from gmm_matlab_port.core.fitting.floor import Floor
from gmm_matlab_port.core.fitting.m_step import MStep
from gmm_matlab_port.core.fitting.squarem import run_squarem
from gmm_matlab_port.core.model.covariance_models import CovarianceModel
from gmm_matlab_port.errors import CollapseError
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
        MStep(floor=Floor(floor))
        .nearest(np.ones(1), np.zeros((1, 2)), scatter[None])
        .covariances[0],
        best,
        atol=1e-5,
    )


class SweptByPython(Rows):
    """Rows as large data has them: each sweep is a call from the compiled loop back to Python."""

    as_one_piece, sweeps_left = Data.as_one_piece, np.inf

    def sweep(self, *arguments):
        self.sweeps_left -= 1
        if self.sweeps_left < 0:
            raise KeyboardInterrupt
        return super().sweep(*arguments)


@quick
@given(st.integers(0, 999), st.sampled_from(MODELS), st.sampled_from([0.0, 1e4]))
def test_sweeps_by_python_give_the_bits_of_the_compiled_loop(seed, model, offset):
    X = random_mixture(3, 3, seed=seed).sample(200, np.random.default_rng(seed))[0]
    start = random_mixture(1, 3, model, seed)  # With the offset, its first sweep is made twice.
    own, called = (
        run_squarem(kind(X + offset), start, MStep(model), 1e-9) for kind in (Rows, SweptByPython)
    )
    assert own.trace == called.trace
    assert_array_equal(own.mixture.covariances, called.mixture.covariances)
    assert_allclose(own.mixture.means[0], X.mean(axis=0) + offset, rtol=1e-12)


@pytest.mark.parametrize("sweeps", [0, 1, 2, 3])
def test_ctrl_c_in_a_sweep_ends_the_compiled_loop(sweeps):
    rows = SweptByPython(np.random.default_rng(0).standard_normal((200, 2)))
    rows.sweeps_left = sweeps
    with pytest.raises(KeyboardInterrupt):
        run_squarem(rows, random_mixture(2, 2, spread=0.3), MStep(), 1e-9)


@pytest.mark.parametrize("limit", [1, 100, 101, 5000])
def test_a_run_is_the_same_in_calls_of_any_length(limit):
    generator = np.random.default_rng(0)
    data = Rows(np.r_[generator.normal(0, 1, 320), generator.normal(1.5, 0.5, 80)][:, None])
    start, seen = random_mixture(2, 1).of([0.5, 0.5], [[-0.5], [0.9]], [[1]]), []
    arguments = data, start, MStep(), StoppingRule(limit, 1e-9)
    whole, watched = run_em(*arguments), run_em(*arguments, observe=lambda *a: seen.append(a))
    assert seen == list(enumerate(whole.trace, 1))
    assert_array_equal(whole.mixture.means, watched.mixture.means)
    assert whole.converged == (limit == 5000) == (len(seen) < limit)


@pytest.mark.parametrize("ridge", [0.0, 1e-6])
@pytest.mark.parametrize("model", MODELS)
def test_without_a_floor_the_nearest_mixture_to_no_spread_is_a_collapse(model, ridge):
    with pytest.raises(CollapseError):
        MStep(model, ridge).nearest(np.ones(2), np.eye(2), np.zeros((2, model.depth(2), 2)))
