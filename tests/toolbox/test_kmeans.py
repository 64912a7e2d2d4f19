import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

import gmm_matlab_port as gmm
from tests.helpers import control, random_model

X = random_model(5, 4, spread=2).random(700, Seed=0)


def test_agrees_with_scikit_learn_from_one_start():
    peer = KMeans(6, init=X[:6], n_init=1, tol=0).fit(X)
    idx, C, sumd = gmm.kmeans(X, None, "Start", X[:6], nargout=3)
    assert_array_equal(idx - 1, peer.labels_)
    assert_allclose(C, peer.cluster_centers_)
    assert sumd.sum() == pytest.approx(peer.inertia_)


@pytest.mark.parametrize("distance", ["sqeuclidean", "cityblock", "cosine", "correlation"])
@pytest.mark.parametrize("start", ["plus", "sample", "uniform", "cluster"])
def test_the_result_is_a_fixed_point_of_its_metric(distance, start):
    idx, C, sumd, D = gmm.kmeans(X, 5, "Distance", distance, "Start", start, nargout=4)
    assert_allclose(D, cdist(X, C, distance), atol=1e-12)
    assert_array_equal(idx - 1, D.argmin(axis=1))
    assert_allclose(sumd, np.bincount(idx - 1, D.min(axis=1)))
    rows = X - X.mean(axis=1, keepdims=True) if distance == "correlation" else X
    if distance in ("cosine", "correlation"):
        rows = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    assert_allclose(
        C[0], (np.median if distance == "cityblock" else np.mean)(rows[idx == 1], axis=0)
    )


def test_empty_actions():
    rows, start = [0, 1, 2, 10], [0, 99]
    assert gmm.kmeans(rows, 2, Start=start).tolist() == [1, 1, 1, 2]
    with pytest.warns(gmm.GMMWarning, match="1 cluster became empty"):
        idx, C, sumd = gmm.kmeans(rows, 2, Start=start, EmptyAction="drop", nargout=3)
    assert_array_equal([*idx, *C[:, 0], sumd[1]], [1, 1, 1, 1, 3.25, np.nan, 0])
    with pytest.raises(gmm.GMMError, match="Cluster 2 is empty"):
        gmm.kmeans(rows, 2, Start=start, EmptyAction="error")


def test_a_tie_does_not_move_a_row():
    assert gmm.kmeans([-1, 1, 2, 6], 2, Start=[0, 3]).tolist() == [1, 1, 2, 2]


@pytest.mark.parametrize("offset", [0, 1e9])
def test_whole_numbers_with_many_ties_follow_the_textbook_algorithm(offset):
    rows = np.random.default_rng(0).integers(0, 4, (3000, 9)) + offset
    centres, labels = rows[:11], None
    while True:
        distances = np.cumsum((rows[:, None] - centres) ** 2, axis=2)[:, :, -1]
        nearest = distances.argmin(axis=1)
        if labels is not None:
            stays = distances[np.arange(3000), labels] == distances.min(axis=1)
            if stays.all():
                break
            nearest[stays] = labels[stays]
        labels = nearest
        centres = np.array([rows[labels == c].mean(axis=0) for c in range(11)])
    assert_array_equal(gmm.kmeans(rows, 11, Start=rows[:11]) - 1, labels)


def test_a_stack_of_starts_is_so_many_replicates():
    rows, stack = [0, 1, 10, 11, 20, 21], np.dstack([[[0], [1], [15]], [[0], [10], [20]]])
    assert gmm.kmeans(rows, 3, Start=stack, nargout=3)[2].tolist() == [0.5, 0.5, 0.5]


def test_nan_rows_and_a_large_offset():
    rows, labels = control()
    rows[7, 0] = np.nan
    with pytest.warns(gmm.GMMWarning, match="left out"):
        idx = gmm.kmeans(rows + 1e9, 2, Start=rows[[0, -1]] + 1e9)
    assert_array_equal(idx, np.where(np.arange(300) == 7, np.nan, labels))


def test_the_last_iteration_does_not_reassign():
    with pytest.warns(gmm.GMMWarning, match="failed to converge in 1 "):
        idx, C = gmm.kmeans([0, 1, 4, 5, 20], 2, "Start", [[0], [5]], "MaxIter", 1)
        labels = gmm.kmeans(X, 5, "MaxIter", 1, "Start", X[:5])
    assert (idx.tolist(), C.ravel().tolist()) == ([1, 1, 2, 2, 2], [0.5, 29 / 3])
    assert_array_equal(labels - 1, cdist(X, X[:5]).argmin(axis=1))
    with pytest.warns(gmm.GMMWarning, match="failed to converge in 3 "):
        labels = gmm.kmeans(X, 5, "MaxIter", 3, "Start", X[:5])
    assert_array_equal(labels - 1, KMeans(5, init=X[:5], n_init=1, max_iter=2).fit(X).labels_)


def test_at_the_limit_the_outputs_still_belong_together():
    with pytest.warns(gmm.GMMWarning, match="failed to converge in 1 "):
        idx, C, sumd, D = gmm.kmeans(X, 5, "MaxIter", 1, nargout=4)
    assert_allclose(C[2], X[idx == 3].mean(axis=0))
    assert sumd[2] == pytest.approx(D[idx == 3, 2].sum())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((X, 2, "Distance", "hamming"), "'hamming'"),
        ((X, 2, "OnlinePhase", "on"), "OnlinePhase"),
        ((X[:2], 3), "too few"),
        (([1, 1, 2, 2], 3), "only 2 distinct"),
        ((X, 2, "Start", X[:3]), "must be 2-by-4"),
        ((0 * X, 2, "Distance", "cosine"), "rows are zero"),
    ],
)
def test_refusals(arguments, cause):
    with pytest.raises(gmm.GMMError, match=cause):
        gmm.kmeans(*arguments)
