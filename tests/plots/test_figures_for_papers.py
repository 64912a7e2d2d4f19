import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gmm_matlab_port as gmm
from tests.helpers import faithful, random_model

GM = random_model(5, 2)
X = GM.random(300, Seed=0)


def labels(ax):
    return [text.get_text() for text in ax.get_legend().texts]


@pytest.mark.parametrize("layout", [None, "constrained"])
@pytest.mark.parametrize("plot", [gmm.plotclusters, gmm.plothistogram])
def test_in_one_column_of_a_paper_the_legend_is_whole_and_covers_nothing(plot, layout):
    figure = plt.figure(figsize=(3.5, 2.6), layout=layout)
    ax = plot(GM, X)
    figure.draw_without_rendering()
    legend = ax.get_legend().get_window_extent()
    assert 0.5 * figure.bbox.width < ax.bbox.x1 < legend.x0 < legend.x1 < figure.bbox.x1


def test_clusters_differ_by_marker_and_parts_can_be_left_out():
    ax = gmm.plotclusters(GM, X, "Contours", False, Ellipses=False, Legend=False)
    assert len({points.get_paths()[0].vertices.tobytes() for points in ax.collections}) == 5
    assert (len(ax.collections), len(ax.lines), ax.get_legend()) == (5, 0, None)


@pytest.mark.parametrize("options", [{"Merge": True}, {"NumClusters": 2}])
def test_merged_components_are_drawn_as_one_cluster(options):
    gm = gmm.gmdistribution([[0, 0], [9, 0], [1, 0]], np.eye(2), [1, 2, 1])
    rows = gm.random(200, Seed=0)
    ax = gmm.plotclusters(gm, rows, **options)
    assert labels(ax) == ["1 (50%)", "2 (50%)"]
    assert_array_equal(ax.collections[0].get_offsets(), rows[rows[:, 0] < 5])
    assert_array_equal(ax.lines[0].get_color(), ax.lines[2].get_color())


def test_the_criterion_of_a_list_of_models():
    models = [[gmm.fitgmdist(faithful(), k, SharedCov=s) for k in (2, 1)] for s in (True, False)]
    ax = gmm.plotcriterion([*models, None], "Criterion", "AIC")
    assert labels(ax) == ["VVV", "EEE", "lowest"] and ax.get_ylabel() == "AIC"
    assert_array_equal(ax.lines[1].get_xydata(), [[1, models[0][1].AIC], [2, models[0][0].AIC]])


def test_the_markers_of_a_long_curve_stay_apart():
    L = np.r_[-9, np.full(300, -1.0)]
    ax = gmm.draw(L, [-9], [-9], len(L) + 1, 2, 2)
    ax.figure.canvas.draw()
    pixels = np.asarray(ax.figure.canvas.buffer_rgba())[::-1, :, :3] / 255
    (left, height), (right, _) = ax.transData.transform([[20, -1], [300, -1]]).astype(int)
    beside_the_line = pixels[height + 2 : height + 4, left:right]
    assert 0 < (beside_the_line.min(axis=(0, 2)) < 0.8).mean() < 0.4
