import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import gmm_matlab_port as gmm
from gmm_matlab_port.arguments.labels import groups_from


def cells(*items):
    array = np.empty(len(items), object)
    array[:] = items
    return array


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA, pd.NaT, "", np.ma.masked, np.empty(0)])
@pytest.mark.parametrize("container", [list, lambda items: cells(*items)])
def test_missing_labels_are_no_class(missing, container):
    codes, levels = groups_from(container(["z", missing, "a", "z"]), "g")
    assert (codes.tolist(), levels.tolist()) == ([0, -1, 1, 0], ["z", "a"])
    codes, levels = groups_from(container([10, missing, 9, 10]), "g")
    assert (codes.tolist(), levels.tolist()) == ([1, -1, 0, 1], [9, 10])


@pytest.mark.parametrize(
    ("labels", "levels"),
    [
        (np.ma.array([7, 5, 3], mask=[0, 1, 0]), [3, 7]),
        (pd.Series([7, None, 3], dtype="Int64"), [3, 7]),
        (pd.Series([True, None, False], dtype="boolean"), [False, True]),
        (pd.Categorical(["a", None, "z"], ["z", "unused", "a"]), ["z", "a"]),
        (pd.DataFrame({"g": pd.Categorical([3, None, 7], [7, 3])}), [7, 3]),
        (pd.Categorical(["z", "", "a"]), ["a", "z"]),
        (pa.array([7, None, 3]), [3, 7]),
        (np.array([[7], [np.nan], [3]]), [3, 7]),
    ],
)
def test_containers_and_the_order_of_levels(labels, levels):
    found = groups_from(labels, "g")
    assert (found.codes.tolist(), found.levels.tolist()) == ([1, -1, 0], levels)


def test_confusionmat_counts_unused_categories_and_no_missing_label():
    known = pd.Categorical(["low", "high", None, "low"], ["low", "middle", "high"])
    C, order = gmm.confusionmat(known, ["high", "high", "low", ""])
    assert order.tolist() == ["low", "middle", "high"]
    assert C.tolist() == [[0, 0, 1], [0, 0, 0], [0, 0, 1]]
    C, order = gmm.confusionmat([3, None, 2], np.ma.array([1, 2, 9], mask=[0, 0, 1]))
    assert (order.tolist(), C.sum(), C[2, 0]) == ([1, 2, 3], 1, 1)


def test_every_function_reads_labels_alike():
    X, labels = np.array([0, 1, 50, 4, 5.0]), np.ma.array([1, 1, 3, 2, 2], mask=[0, 0, 1, 0, 0])
    values = gmm.silhouette(X, labels)
    assert np.isnan(values[2])
    assert values[0] == pytest.approx(1 - 1 / 20.5)
    assert len(gmm.gscatter(X, X, labels).lines) == 2
    with pytest.raises(gmm.GMMError, match="without a label"):
        gmm.evalclusters(X, labels, "silhouette")
