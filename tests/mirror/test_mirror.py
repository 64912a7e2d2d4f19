import tracemalloc

import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import norm

import gmm_matlab_port as gmm
from gmm_matlab_port.mirror import demo
from gmm_matlab_port.mirror.generate_sample import block_sizes
from tests.helpers import faithful

SAMPLE = (demo.MEANS, demo.COVARIANCES, demo.N, demo.SHARES)
# From the original program's E and M steps, on samples drawn with MATLAB's stream.
ORIGINAL = {
    0: {
        "row": [5.6130014186383, 5.239801130895319],
        "count": 135,
        "L": [-9280.91118102963, -5571.177229083078],
        "W": [0.290438217908, 0.480506261942, 0.229055520150],
    },
    1: {
        "row": [2.052958704426278, 6.261182225631736],
        "count": 582,
        "L": [-9470.405916317493, -5674.9361144501845],
        "W": [0.099069018240, 0.215446558257, 0.685484423503],
    },
}


@pytest.mark.parametrize("seed", ORIGINAL)
def test_the_demo_gives_the_originals_figures(seed, capsys):
    expected = ORIGINAL[seed]
    gmm.rng(seed)
    L, count = gmm.demo(plot=False)
    assert (count, len(L) + 1) == (expected["count"],) * 2
    assert_allclose(L[[0, -1]], expected["L"], rtol=0, atol=1e-8)
    assert capsys.readouterr().out.startswith(f"count = {count}, time = ")
    assert plt.get_fignums() == []
    gmm.rng(seed)
    X = gmm.Generate_Sample(*SAMPLE, plot=False)
    assert_allclose(X[0], expected["row"], rtol=1e-15)
    assert_allclose(demo.iterate(X, 3, gmm.Init_Random2()).history[-1][0], expected["W"], 0, 1e-9)


def test_the_demo_draws_three_figures_as_the_original_does():
    L, _ = gmm.demo()
    sample, clusters, curve = (plt.figure(number).axes[0] for number in plt.get_fignums())
    assert [
        (line.get_color(), line.get_marker(), len(line.get_xdata())) for line in sample.lines
    ] == [
        ("r", "*", 300),
        ("g", "+", 500),
        ("b", ".", 200),
    ]
    assert (clusters.get_xlabel(), clusters.get_ylabel(), len(clusters.lines)) == ("x1", "x2", 6)
    assert_array_equal(curve.lines[0].get_ydata(), L)


@pytest.mark.parametrize(("k", "d"), [(1, 1), (2, 1), (3, 3), (7, 4)])
def test_what_students_vary(k, d):
    means, covariances = 20 * np.arange(k)[:, None] * np.ones(d), np.dstack([np.eye(d)] * k)
    L, _ = gmm.demo(n=701, means=means, covariances=covariances, threshold=1e-3)
    assert L[-1] / 701 == pytest.approx(-np.log(k) - d / 2 * np.log(2 * np.pi * np.e), abs=0.2)


def test_own_data_and_own_start():
    assert gmm.demo(X=faithful(), k=2, plot=False)[0][-1] == pytest.approx(-1130.264, abs=1e-3)
    start = gmm.Init_Kmeans(faithful(), 2)
    assert (
        gmm.demo(X=faithful(), start=start, plot=False)[0][0]
        == gmm.Exception(faithful(), 2, *start)[1]
    )


def test_sizes_go_by_largest_remainder():
    assert block_sizes(10, [1 / 3] * 3).tolist() == [4, 3, 3]
    assert block_sizes(100, [0.29, 0.57, 0.14]).tolist() == [29, 57, 14]
    assert block_sizes(7, [0.05, 0.6, 0.35]).tolist() == [0, 4, 3]


def test_exception_far_out():
    E, L = gmm.Exception([1e4], 2, [0.5, 0.5], [[0, 1e-4]], [[[1, 1]]])
    assert pytest.approx(np.logaddexp(*norm.logpdf(1e4, [0, 1e-4])) - np.log(2), rel=1e-15) == L
    assert_allclose(E, [[1 / (1 + np.e), np.e / (1 + np.e)]], rtol=1e-7)


def test_exception_takes_linear_memory():
    X = np.zeros((1_000_000, 2))
    tracemalloc.start()
    E, _ = gmm.Exception(X, 3, *gmm.Init_Random2())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * E.nbytes


W, M, V = gmm.Init_Random2()
X = np.random.default_rng(0).normal(6, 3, (50, 2))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: gmm.Exception(X, 3, W, M.T, V), "M is 3-by-2, but must be 2-by-3.*Transpose"),
        (lambda: gmm.Exception(X, 3, W, M, V.T), "component axis last"),
        (lambda: gmm.Exception(X, 3, W[:2], M, V), "W must have 3 values"),
        (lambda: gmm.Exception(X, 3, W, M, V * [1, -1, 1]), "component 2 is not positive definite"),
        (lambda: gmm.Exception(X * np.nan, 3, W, M, V), "NaN"),
        (lambda: gmm.Maximization(X, 2, np.c_[np.ones(50), np.zeros(50)]), "Component 2 is empty"),
        (lambda: gmm.Maximization(X, 2, np.ones((2, 50))), "E is 2-by-50"),
        (lambda: gmm.Init_Kmeans(np.vstack([X, [1e3, 1e3]]), 2), "is estimated from 1 row"),
        (lambda: gmm.demo(X=X, k=2, start="random2"), "Use 'kmeans'"),
        (lambda: gmm.draw([1], [1], [1], 2, 3, 2), "count2"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(gmm.GMMError, match=cause):
        call()


def test_the_demos_loop_is_expectation_and_maximization_in_turn():
    X = gmm.Generate_Sample(demo.MEANS, demo.COVARIANCES, 200, demo.SHARES, plot=False)
    W, M, V = gmm.Init_Random()
    run = demo.iterate(X, 3, (2 * W, M, V), threshold=0.01)
    for before, after, likelihood in zip(run.history, run.history[1:], run.L, strict=False):
        E, L = gmm.Expectation(X, 3, *before)
        assert likelihood == pytest.approx(L, rel=1e-13)
        for found, expected in zip(after, gmm.Maximization(X, 3, E), strict=True):
            assert_allclose(found, expected, rtol=1e-11)
    assert (run.labels == E.argmax(axis=1)).all()
