import numpy as np
import pytest

from gmm_matlab_port.core.arrays import EPSILON, epsilon_of
from gmm_matlab_port.core.data.precision import grid_steps
from gmm_matlab_port.core.fitting.dependence import relations_among
from tests.helpers import with_missing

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
        (np.pi * (NOISE[:, 0] > 60), np.pi),
        (255.0 * (NOISE[:, 0] > 60), 255),
        (np.r_[NOISE[:, 0].round(), np.pi], 1),
        (np.r_[NOISE[:, 0].round(), [50.37] * 200], 1),
        (np.r_[NOISE[:, 0].round(), NOISE[:60, 1]] / 7, 1 / 7),
        (np.r_[NOISE[:, 0] > 60, 0.21], 1),
        (NOISE[:, 0].clip(40, 60), 0),
        (np.r_[NOISE[:, 0], NOISE[0, 0], np.zeros(900)], 0),
        (np.tile(NOISE[:, 0], 3), 0),
    ],
)
def test_grid_steps(column, step):
    [found] = grid_steps(np.float64(column)[:, None], epsilon_of(column.dtype))
    assert found == pytest.approx(step, rel=1e-5)


def dependent(X):
    return [j for columns in relations_among(X, EPSILON) for j in columns.tolist()]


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


@pytest.mark.parametrize("seed", range(5))
def test_a_sum_is_found_where_hardly_a_row_is_complete(seed):
    X = np.random.default_rng(seed).standard_normal((300, 15)).round(4)
    assert dependent(with_missing(X, 0.3, seed)) == []
    X[:, 9] = X[:, 1] + X[:, 4]
    assert dependent(with_missing(X, 0.3, seed)) == [1, 4, 9]


def test_each_relation_is_named_whole_and_apart_from_the_others():
    a, b, c = NOISE.T
    X = np.c_[1000 * a, b, c / 10, 1000 * a + b + c / 10, 2.54 * b].round(3)
    assert [r.tolist() for r in relations_among(X, EPSILON)] == [[0, 1, 2, 3], [1, 4]]
