import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import gmm_matlab_port as gmm
from tests.helpers import faithful, random_model

GM = gmm.gmdistribution([[0, 0], [4, 0]], [[1, 0.5], [0.5, 2]], VariableNames=["$a^$", "b"])


def test_clusters_have_95_percent_ellipses_and_uncertain_points_fade():
    ax = plt.subplot()
    assert gmm.plotclusters(GM, [[0, 0], [1.99, 0], [4, np.nan]], ax=ax) is ax
    assert_allclose(GM.mahal(ax.lines[1].get_xydata())[:, 1], 5.991464547)
    sure, unsure = ax.collections[0].get_facecolors()[:, 3]
    assert unsure < 0.2 < 0.8 < sure
    ax.figure.canvas.draw()  # As mathematics, this name would not parse.
    assert ax.get_xlabel() == "$a^$"


def test_the_histograms_components_sum_to_the_density():
    gm = gmm.fitgmauto(faithful()[:, 1], 2)
    ax = gmm.plothistogram(gm, faithful()[:, 1])
    first, second, total = (line.get_ydata() for line in ax.lines)
    assert_allclose(first + second, total)
    assert_allclose(total, gm.pdf(ax.lines[0].get_xdata()))
    assert set(ax.patches[0].get_xy()[:, 0] % 1) == {0.5}


def test_pairs():
    gm, (_, grid) = random_model(2, 4), plt.subplots(2, 2)
    X = pd.DataFrame(gm.random(50), columns=list("abcd"))
    assert gmm.plotpairs(gm, X, ["d", "b"], ax=grid) is grid
    for c, points in enumerate(grid[1, 0].collections, 1):
        assert_array_equal(points.get_offsets(), X[gm.cluster(X) == c][["d", "b"]])


def test_criterion_and_convergence():
    gm, table = gmm.fitgmauto(faithful(), [1, 2, 3], nargout=2)
    left, right = plt.subplots(1, 2)[1]
    assert len(gmm.plotcriterion(table, ax=left).lines) == 14 + 1
    assert len(left.get_legend().texts) == 6 + 2
    low, high = left.get_ylim()
    assert low < table.Score.min() < table.Score.max() < high
    # The three best candidates would lie on each other on an even scale.
    heights = (left.transScale + left.transLimits).transform(table[["NumComponents", "Score"]])
    assert heights[2, 1] - heights[0, 1] > 0.02 > np.ptp(table.Score[:3]) / (high - low)
    assert left.lines[-1].get_xydata()[0] == pytest.approx([gm.NumComponents, gm.BIC])
    assert gmm.plotconvergence(gm, ax=right).lines[0].get_ydata()[-1] == -gm.NlogL


def test_gscatter():
    ax = gmm.gscatter([1, 2, 3, 4], [5, 6, 7, 8], [2, 1, np.nan, 2], "rb", "+o")
    assert [(line.get_label(), line.get_marker(), list(line.get_xdata())) for line in ax.lines] == [
        ("1", "+", [2]),
        ("2", "o", [1, 4]),
    ]


@pytest.mark.parametrize("f", [GM, lambda x, y: gmm.pdf(GM, [x, y])])
def test_contours_lie_on_their_level(f):
    ax = gmm.fcontour(f, [-4, 8, -5, 5], "LevelList", 0.02, "MeshDensity", 60)
    assert_allclose(GM.pdf(ax.collections[0].get_paths()[0].vertices), 0.02, rtol=0.02)


def test_fsurf():
    assert gmm.fsurf(GM).get_zlim()[1] == pytest.approx(GM.pdf([0, 0])[0], rel=0.1)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: gmm.fcontour(random_model(2, 3)), "marginal"),
        (lambda: gmm.plotclusters(random_model(2, 1), [0, 1]), "plothistogram"),
        (lambda: gmm.plotconvergence(GM), "no record"),
        (lambda: gmm.plotcriterion([GM]), "built by hand"),
        (lambda: gmm.plotcriterion([None]), "no fitted model"),
        (lambda: gmm.plotclusters(GM, [[0, 0]], NumClusters=3), "at most 2"),
        (lambda: gmm.gscatter([1], [1], [1, 2]), "2 labels for 1 row"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(gmm.GMMError, match=cause):
        call()


def test_a_surface_takes_the_place_of_an_empty_subplot():
    figure, place = plt.figure(), plt.subplot(224).get_subplotspec()
    ax = gmm.fsurf(GM)
    assert figure.axes == [ax] and ax.get_subplotspec() == place
    assert gmm.fsurf(GM) is ax


def test_an_evaluation_plots_its_criterion():
    found = gmm.evalclusters(
        faithful(), lambda X, k: gmm.kmeans(X, k, nargout=2), "silhouette", KList=[2, 3]
    )
    assert_array_equal(
        found.plot(ax=plt.figure().gca()).lines[0].get_ydata(), found.CriterionValues
    )


def test_a_histogram_follows_the_weights():
    ax = gmm.plothistogram(gmm.gmdistribution([[0]], 1), [0, 1], Weights=[0.75, 0.25])
    assert set(ax.patches[0].get_xy()[:, 1].round(3)) == {0, 0.25, 0.75}


@pytest.mark.parametrize("plot", [gmm.plotclusters, lambda *a: gmm.plotpairs(*a)[0, 1]])
def test_a_row_that_was_set_aside_is_in_no_cluster_wherever_it_stands(plot):
    X = np.vstack([faithful(), [35, 70]])
    with pytest.warns(gmm.GMMWarning):
        gm = gmm.fitgmauto(X, 2)
    ax = plot(gm, X[::-1])
    [crosses] = [line for line in ax.lines if line.get_label() == "outlier"]
    assert sorted(crosses.get_xydata().ravel()) == [35, 70]
    assert sum(len(points.get_offsets()) for points in ax.collections[:2]) == len(X) - 1
    assert ax.get_legend().texts[-1].get_text() == "outlier"


def test_the_criterion_is_drawn_around_the_choice():
    table = gmm.fitgmauto(gmm.readmatrix(gmm.example_file()), nargout=2)[1]
    assert gmm.plotcriterion(table).get_xlim()[1] < 9 < table.NumComponents.max()
