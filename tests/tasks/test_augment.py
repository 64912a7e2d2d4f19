import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import gmm_matlab_port as gmm
from tests.helpers import with_missing

NOISE = np.random.default_rng(0).standard_normal((1300, 3))
Y = np.repeat([7, 3], [1000, 300])


def test_a_class_of_two_clusters_is_topped_up_without_filling_the_space_between():
    X = NOISE.copy()
    X[1000::2] += 20
    X = with_missing(X, 0.05)
    rows, labels, synthetic = gmm.augment(X, Y)
    assert rows[:1300].tobytes() == X.tobytes()
    assert_array_equal(synthetic, np.arange(2000) >= 1300)
    assert_array_equal(labels, np.r_[Y, [3] * 700])
    far = rows[synthetic, 0] > 10
    assert far.mean() == pytest.approx(0.5, abs=0.08)
    assert_allclose((rows[synthetic] - 20 * far[:, None]).std(axis=0), 1, atol=0.15)


def test_it_says_when_the_cap_stops_short():
    with pytest.warns(gmm.GMMWarning, match="against 1000 rows, 3 has 200"):
        assert gmm.augment(NOISE[:1050], Y[:1050]).synthetic.sum() == 150
    assert gmm.augment(NOISE[:1050], Y[:1050], "MaxRatio", np.inf).synthetic.sum() == 950


def test_seeds():
    seeded = gmm.augment(NOISE, Y, Seed=5).X
    assert gmm.randn() == 0.5376671395461
    gmm.rng(5)
    assert_array_equal(gmm.augment(NOISE, Y).X, seeded)
    assert not np.array_equal(gmm.augment(NOISE, Y).X, seeded)


def test_a_class_of_three_rows_gets_a_simple_structure():
    rows, _, synthetic = gmm.augment(NOISE[:12], [0] * 9 + [1] * 3)
    assert np.linalg.matrix_rank(rows[synthetic] - NOISE[9], tol=0.01) == 3


def test_constant_and_derived_columns_stay_so():
    X = np.c_[NOISE, np.where(Y == 3, 0.1, NOISE[:, 0] ** 2), NOISE[:, 0] - 2 * NOISE[:, 2] + 5]
    rows, _, synthetic = gmm.augment(X, Y)
    assert (rows[synthetic, 3] == 0.1).all()
    assert_allclose(rows[:, 4], rows[:, 0] - 2 * rows[:, 2] + 5, atol=1e-12)


@pytest.mark.parametrize("index", [range(10, 1310), [f"r{i}" for i in range(1300)]])
def test_dataframes_keep_their_columns_and_index(index):
    X, y = pd.DataFrame(NOISE, index, list("abc")), pd.Series(Y, index, "category", "class")
    rows, labels, _ = gmm.augment(X, y)
    pd.testing.assert_frame_equal(rows[:1300], X)
    pd.testing.assert_series_equal(labels[:1300], y)
    assert rows.index.is_unique and rows.index.equals(labels.index)


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        (NOISE, Y[1:], "1,299 labels for 1,300 rows"),
        (NOISE[:4], ["a", "a", "a", "b"], "Class 'b' has 1 row"),
        (NOISE[:3], [1, np.nan, 2], "Row 2 has no label"),
        (NOISE * np.inf, Y, "Inf"),
    ],
)
def test_refusals(X, y, cause):
    with pytest.raises(gmm.GMMError, match=cause):
        gmm.augment(X, y)


def test_a_sum_stays_one_where_hardly_a_row_is_complete():
    X = np.random.default_rng(0).standard_normal((330, 15))
    X[:, 9] = X[:, 1] + X[:, 4]
    rows, _, synthetic = gmm.augment(with_missing(X, 0.25), np.arange(330) < 150)
    assert_allclose(rows[synthetic, 9], rows[synthetic, 1] + rows[synthetic, 4], atol=1e-9)


def test_what_would_be_altered_or_mislabelled_is_refused():
    with pytest.raises(gmm.GMMError, match="timestamps"):
        gmm.augment(pd.DataFrame({"x": NOISE[:, 0], "t": 2**60 + np.arange(1300)}), Y)
    with pytest.raises(gmm.GMMError, match="Row 4 has no label"):
        gmm.augment(NOISE[:4], ["a", "a", "b", np.nan])
    with pytest.raises(gmm.GMMError, match="MaxRatio"):
        gmm.augment(NOISE, Y, MaxRatio=None)


def test_an_outlier_is_named_by_its_row_in_the_whole_table_and_not_imitated():
    X = np.abs(NOISE)
    X[1001], X[1010, 0] = np.nan, -999
    with pytest.warns(gmm.GMMWarning, match="Class 3 has 1 outlier.* row 1011 of X") as caught:
        rows, _, synthetic = gmm.augment(X, Y, Seed=0)
    assert len(caught) == 1 and rows[1010, 0] == -999 and rows[synthetic].min() >= 0
