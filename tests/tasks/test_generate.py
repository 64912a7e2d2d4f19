import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import gmm_matlab_port as gmm
from tests.helpers import FULL_UNSHARED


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
