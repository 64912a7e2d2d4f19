from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import gmm_matlab_port as gmm
from tests.helpers import FULL_UNSHARED, quick


def survey(n=2000):
    generator = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "rare": generator.random(n) < 0.03,
            "dose": generator.choice([2.5, 10], n),
            "visits": generator.poisson(1.2, n).astype(np.uint8),
            "rating": pd.array(generator.integers(1, 6, n), "Int64"),
            "income": generator.lognormal(10, 0.6, n).astype(np.float32),
            "loss": -generator.exponential(1, n),
            "change": generator.standard_normal(n),
        }
    )


def assert_possible(rows, real):
    rare, dose, visits, rating, income, loss, change = np.asarray(rows, float).T
    assert (set(rare), set(dose), set(rating)) == ({0, 1}, {2.5, 10}, {1, 2, 3, 4, 5})
    assert set(visits) <= set(range(real.visits.max() + 1))
    assert income.min() > 0 > loss.max() and change.min() < -1 and change.max() > 1


def test_rows_are_possible_and_keep_their_means_also_from_a_saved_model(tmp_path):
    real = survey()
    gmm.save(tmp_path / "model.mat", gmm.fitgmauto(real, 1, **FULL_UNSHARED))
    rows = gmm.generate(gmm.load(tmp_path / "model.mat")["gm"], 50_000, Seed=0)
    assert_possible(rows, real)
    values = real.to_numpy(float)
    assert_allclose((rows.mean(axis=0) - values.mean(axis=0)) / values.std(axis=0), 0, atol=0.2)
    assert rows[:, 0].mean() == pytest.approx(real.rare.mean(), rel=0.1)


def test_raw_draws_are_those_of_random():
    gm = gmm.fitgmauto(survey(200)[["visits", "change"]], 1)
    rows, components = gmm.generate(gm, 100, "Raw", True, Seed=3)
    assert_array_equal(rows, gmm.random(gm, 100, Seed=3))
    assert_array_equal(gmm.generate(gm, 100, Seed=3)[:, 1], rows[:, 1])
    assert set(components) == {1}
    by_hand = gmm.gmdistribution(gm.mu, gm.Sigma)
    assert_array_equal(gmm.generate(by_hand, 9, Seed=1), gmm.random(by_hand, 9, Seed=1))


def test_augment_keeps_a_tables_types_unless_raw():
    real, y = survey(600), np.arange(600) % 4 == 0
    rows, _, synthetic = gmm.augment(real, y, Seed=0)
    pd.testing.assert_frame_equal(rows[:600], real)
    assert_possible(rows[synthetic], real)
    raw = gmm.augment(real, y, Raw=True, Seed=0).X[600:]
    assert (raw.visits % 1).all() and raw.visits.min() < 0


def test_augment_keeps_indicator_columns_exclusive():
    generator = np.random.default_rng(0)
    X = np.c_[np.eye(3)[generator.integers(0, 3, 130)], generator.standard_normal(130)]
    rows, _, synthetic = gmm.augment(X, np.arange(130) < 19, MaxRatio=9, Seed=0)
    assert_array_equal(np.sort(rows[synthetic, :3]), np.tile([0, 0, 1], (92, 1)))


def cars(n=300):
    generator = np.random.default_rng(0)
    share = generator.beta(5, 1, n)
    cylinders = 4 + 2 * generator.binomial(2, share)
    return np.c_[cylinders, share, generator.gamma(2, 0.2, n).round(1) + 0.25]


def assert_like_cars(rows):
    cylinders, share, load = rows.T
    assert set(cylinders) == {4, 6, 8} and 0 < share.min() < share.max() < 1
    assert set(load) <= {(5 + 10 * i) / 100 for i in range(100)}


def test_steps_and_proportions_are_kept():
    X = cars()
    gm = gmm.fitgmauto(X, 1)
    assert_like_cars(gmm.generate(gm, 5000))
    assert_like_cars(gmm.augment(X, np.arange(300) < 100).X[300:])
    assert_like_cars(gmm.impute(gm, np.full((5000, 3), np.nan), Method="sample"))


def test_a_filled_mean_keeps_to_the_bounds_and_a_known_value_need_not():
    gm, X = gmm.fitgmauto(cars()[:, :2], 1, **FULL_UNSHARED), [[40, np.nan], [np.nan, -9]]
    assert_array_equal(gmm.impute(gm, X), [[40, 1], [4, -9]])
    assert_array_equal(gmm.impute(gm, X, nargout=2)[0], [[40, 1], [4, -9]])
    assert_array_equal(gmm.impute(gm, X, Method="sample").diagonal(), [40, -9])
    assert gmm.impute(gm, X, Raw=True)[0, 1] > 1


def test_a_model_without_steps_still_gives_whole_numbers():
    gm = gmm.fitgmauto(cars(), 1)
    older = gmm.gmdistribution.wrap(gm.mixture, None, replace(gm.statistics, ColumnSteps=None))
    assert set(gmm.generate(older, 5000)[:, 0]) == {4, 5, 6, 7, 8}


@quick
@given(st.integers(-50, 50), st.sampled_from([1, 3, 25, 200]), st.integers(0, 6))
def test_any_decimal_grid_is_kept_to_the_last_bit(origin, step, decimals):
    X = (origin + step * np.random.default_rng(0).binomial(9, 0.3, 200)) / 10**decimals
    rows = gmm.generate(gmm.fitgmauto(X, 1), 500, Seed=0)[:, 0]
    assert set(rows) <= set((origin + step * np.arange(-20, 30)) / 10**decimals)
    assert rows.min() >= 0 or X.min() < 0
