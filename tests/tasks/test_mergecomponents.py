import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import gmm_matlab_port as gmm

LINE = gmm.gmdistribution([[0], [1.5], [30], [100], [170]], 1)


def test_skewed_clusters_take_many_components_and_merge_into_themselves():
    labels = np.arange(1500) % 3
    X = np.random.default_rng(0).gamma(2, 1, (1500, 2)) + 14 * np.eye(3, 2)[labels]
    gm = gmm.fitgmauto(X, Outliers="keep")
    idx, groups = gmm.mergecomponents(gm, X)
    assert gm.NumComponents > 6 and (groups[gm.cluster(X) - 1] == idx).mean() > 0.99
    assert (
        adjusted_rand_score(labels, idx) > 0.99 > 0.7 > adjusted_rand_score(labels, gm.cluster(X))
    )


@pytest.mark.parametrize(
    ("count", "expected"),
    [(None, [1, 1, 2, 3, 4]), (5, [1, 2, 3, 4, 5]), (3, [1, 1, 1, 2, 3]), (1, [1] * 5)],
)
def test_overlapping_components_join_first_and_then_the_nearest(count, expected):
    X = LINE.random(500)
    idx, groups = gmm.mergecomponents(LINE, X, NumClusters=count)
    assert groups.tolist() == expected
    assert (idx == groups[LINE.cluster(X) - 1]).all()


def test_a_table_keeps_its_index_and_an_empty_row_gets_no_cluster():
    table = pd.DataFrame({"x": [0.5, np.nan, 100]}, index=list("abc"))
    idx = gmm.mergecomponents(LINE, table, "NumClusters", 5)
    assert idx.dropna().to_dict() == {"a": 1, "c": 4}


def test_more_clusters_than_components_are_refused():
    with pytest.raises(gmm.GMMError, match="only 5 component"):
        gmm.mergecomponents(LINE, [1, 2], NumClusters=6)


def test_a_part_of_one_row_does_not_decide_what_is_joined():
    gm = gmm.gmdistribution([[0], [7], [-8]], 1, [85, 99, 16])
    X = np.r_[np.linspace(-2, 2, 84), 3.2, np.linspace(5, 9, 99), np.linspace(-9, -7, 16)]
    assert gmm.mergecomponents(gm, X, NumClusters=2, nargout=2)[1].tolist() == [1, 2, 1]


def test_two_stray_rows_do_not_use_up_a_cluster():
    gm = gmm.gmdistribution([[0], [3], [40]], 1, [100, 100, 2])
    X = np.r_[gmm.randn(100, 1), 3 + gmm.randn(100, 1), [[40], [41]]]
    assert gmm.mergecomponents(gm, X, NumClusters=2, nargout=2)[1].tolist() == [1, 2, 2]
