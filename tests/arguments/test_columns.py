import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import gmm_matlab_port as gmm

X = np.random.default_rng(0).normal([0, 10], [1, 3], (40, 2))
LABELS = {
    "text": ["a", "b"],
    "years": [2019, 2020],
    "numbers": [1, 0],
    "mixed": ["a", 0.5],
    "dates": pd.to_datetime(["2019-01-01", "2020-01-01"]),
    "levels": pd.MultiIndex.from_tuples([("x", "min"), ("x", "max")]),
}


@pytest.mark.parametrize("labels", LABELS.values(), ids=LABELS)
def test_columns_match_by_labels_of_any_type(labels):
    table = pd.DataFrame(X, columns=labels)
    gm, reversed_ = gmm.fitgmdist(table, 1), table.iloc[:, ::-1]
    assert_array_equal(gm.pdf(reversed_), gm.pdf(X))
    assert gm.pdf(reversed_.iloc[3]) == gm.pdf(X[3])
    assert_allclose(gmm.mahal(reversed_, table), gmm.mahal(X, X))
    for other in (table.set_axis([7, 8], axis=1), table.iloc[3].set_axis(["p", "q"])):
        with pytest.raises(gmm.GMMError, match="lacks the model's column"):
            gm.pdf(other)


def test_labelled_parameters_and_points_never_match_by_position():
    table = pd.DataFrame(X, columns=[2019, 2020])
    other, Sigma = table[[2020, 2019]], np.dstack([np.eye(2)] * 2)
    assert_array_equal(gmm.ksdensity(table, other), gmm.ksdensity(X, X))
    assert_allclose(
        gmm.mvnpdf(table, table.mean(), table.cov()), gmm.mvnpdf(X, X.mean(0), np.cov(X.T))
    )
    for call in (
        lambda: gmm.mvnpdf(table, other.mean()),
        lambda: gmm.mvnpdf(table, [0, 10], other.cov()),
        lambda: gmm.kmeans(table, 2, Start=other[:2]),
        lambda: gmm.fitgmdist(table, 2, Start={"mu": other[:2], "Sigma": Sigma}),
    ):
        with pytest.raises(gmm.GMMError, match="labelled '2020' and '2019'"):
            call()
    with pytest.raises(gmm.GMMError, match="lacks the model's column"):
        gmm.fitgmdist(table.set_axis(["a", "b"], axis=1), 1, Start=gmm.fitgmdist(table, 1))


def test_arrow_tables():
    gm = gmm.fitgmdist(pa.table({"a": X[:, 0], "b": X[:, 1]}), 1)
    assert gm.VariableNames == ("a", "b")
    other = pa.table({"b": [9, None], "note": ["x", "y"], "a": [1, 2]})
    assert_array_equal(gm.pdf(other), gm.pdf([[1, 9], [2, np.nan]]))


def test_a_series_is_a_column_or_a_row():
    table = pd.DataFrame(X, columns=[1, 2])
    gm = gmm.fitgmdist(table[1], 1)
    assert_array_equal(gm.pdf(table[1]), gm.pdf(X[:, 0]))
    assert_array_equal(gm.pdf(pd.Series(X[:, 0])), gm.pdf(X[:, 0]))
    named = table.set_axis(["a", "b"], axis=1)
    assert gmm.fitgmdist(named["a"], 1).pdf(named.iloc[5]) == gm.pdf(X[5, 0])
    for other in (table[2], table[2][::-1]):
        with pytest.raises(gmm.GMMError, match="lacks the model's column"):
            gm.pdf(other)


def test_pandas_own_numbers_are_no_labels_unless_they_are_out_of_order():
    named, plain = gmm.fitgmdist(pd.DataFrame(X, columns=["a", "b"]), 1), pd.DataFrame(X)
    assert_array_equal(named.pdf(plain), named.pdf(X))
    with pytest.raises(gmm.GMMError, match="numbered 1 and 0"):
        gmm.fitgmdist(plain, 1).pdf(plain[[1, 0]])


def test_repeated_labels():
    twice = pd.DataFrame(X, columns=["a", "a"])
    gm = gmm.fitgmdist(twice, 1)
    assert_array_equal(gm.pdf(twice), gm.pdf(X))
    with pytest.raises(gmm.GMMError, match="several columns named 'a'"):
        gmm.marginal(gm, ["a"]).pdf(twice)


def test_a_year_picks_its_column():
    gm = gmm.fitgmdist(pd.DataFrame(X, columns=[2019, 2020]), 1)
    assert gmm.marginal(gm, [2020]).mu == pytest.approx(X[:, 1].mean())
