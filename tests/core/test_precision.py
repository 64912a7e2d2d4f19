import numpy as np
import pytest

from gmm_matlab_port.core.arrays import EPSILON, epsilon_of
from gmm_matlab_port.core.precision import dependent_columns, grid_steps

NOISE = np.random.default_rng(0).normal(50, 12, (400, 3))


@pytest.mark.parametrize(
    ("column", "step"),
    [
        (NOISE[:, 0], 0),
        (NOISE[:, 0] + 1e9, 0),
        (NOISE[:, 0].round(), 1),
        (NOISE[:20, 0].round(3), 0.001),
        (5 * (NOISE[:, 0] / 5).round(), 5),
        (NOISE[:, 0].round() / 255, 1 / 255),
        (np.float32(NOISE[:, 0].round() / 255), 1 / 255),
        (NOISE[:, 0].round() * 1e-6 + 3, 1e-6),
        (1.0 * (NOISE[:, 0] > 60), 1),
    ],
)
def test_grid_steps(column, step):
    [found] = grid_steps(np.float64(column)[:, None], epsilon_of(column.dtype))
    assert found == pytest.approx(step, rel=1e-5)


def dependent(X):
    return dependent_columns(X, grid_steps(X, EPSILON), EPSILON).tolist()


@pytest.mark.parametrize(
    "write",
    [
        lambda X: X,
        lambda X: X.round(4),
        lambda X: X.round(1),
        lambda X: np.c_[X[:, :3], X[:, 3].round(4)],
        lambda X: np.float64(np.float32(X * 1e6)),
        lambda X: np.vectorize(lambda x: float(f"{x:.5g}"))(X),
    ],
)
def test_a_sum_is_found_however_it_was_written(write):
    assert dependent(write(np.c_[NOISE, NOISE[:, 0] + NOISE[:, 2]])) == [0, 2, 3]


@pytest.mark.parametrize(
    "X",
    [
        np.c_[NOISE, NOISE[:, 0] > 75],
        np.c_[NOISE[:, 0], NOISE[:, 0] + NOISE[:, 1] / 10].round(),
        np.c_[NOISE[:, 0], NOISE[:, 0] + 1e-6 * NOISE[:, 1]],
        NOISE + 1e7 * (np.arange(400) % 2)[:, None],
    ],
)
def test_honest_columns_are_not_taken_for_dependent(X):
    assert dependent(X) == []
