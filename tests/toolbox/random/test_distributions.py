"""The named distributions against SciPy, and against their rules written out draw by draw."""

import math
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import gmm_matlab_port as gmm
from gmm_matlab_port.octave.session.draws import Record

SIGMA = np.array([[4.0, 1, 0], [1, 2, -0.5], [0, -0.5, 1]])
NAMED = [
    ("Gamma", (0.3, 2), stats.gamma(0.3, scale=2)),
    ("gam", (7, 2), stats.gamma(7, scale=2)),
    ("chi2", (3,), stats.chi2(3)),
    ("t", (2.5,), stats.t(2.5)),
    ("beta", (0.5, 3), stats.beta(0.5, 3)),
    ("logn", (1, 0.5), stats.lognorm(0.5, scale=math.e)),
    ("norm", (1, 2), stats.norm(1, 2)),
    ("unif", (1, 3), stats.uniform(1, 2)),
    ("exp", (3,), stats.expon(scale=3)),
    ("Poisson", (4,), stats.poisson(4)),
    ("poiss", (17,), stats.poisson(17)),
    ("poiss", (1e6,), stats.poisson(1e6)),
    ("bino", (12, 0.3), stats.binom(12, 0.3)),
    ("Discrete Uniform", (7,), stats.randint(1, 8)),
]


@pytest.mark.parametrize(("name", "parameters", "peer"), NAMED, ids=[row[0] for row in NAMED])
def test_the_distribution_is_scipys(name, parameters, peer):
    x = gmm.random(name, *parameters, (40_000,))
    edges = np.unique(peer.ppf(np.linspace(0.02, 0.8, 14)))
    counts = np.bincount(np.searchsorted(edges, x))
    assert stats.chisquare(counts, len(x) * np.diff([0, *peer.cdf(edges), 1])).pvalue > 1e-3
    assert type(gmm.random(name, *parameters)) is (int if hasattr(peer.dist, "pmf") else float)
    assert gmm.random(name, *parameters, 0, 3).shape == (0, 3)


def gamma_by_rule(a):
    u, boost = gmm.rand(), gmm.rand() ** (1 / a) if a < 1 else 1
    d = a + (a < 1) - 1 / 3
    while True:
        z = gmm.randn()
        if (v := (1 + z / math.sqrt(9 * d)) ** 3) > 0:
            if math.log(u) < z * z / 2 + d * (1 - v + math.log(v)):
                return d * v * boost
            u = gmm.rand()


@pytest.mark.parametrize("generator", [None, "seed", "state"])
def test_gammas_take_uniforms_and_normals_in_turn(generator):
    if generator:
        gmm.rand(generator, 3), gmm.randn(generator, 4)
    shapes, start = np.tile([0.01, 0.9, 0, 1, 30], 400), gmm.rng()
    found, after = gmm.randg(shapes), gmm.rand()
    gmm.rng(start)
    assert_allclose(found, [a and gamma_by_rule(a) for a in shapes], rtol=1e-10)
    assert gmm.rand() == after


def test_binomials_are_drawn_in_rounds():
    n, p = np.array([[3, 0], [70_000, 3]]), np.array([[0.5, 0.5], [0.1, 0.9]])
    found, uniforms = gmm.binornd(n, p), np.random.RandomState(5489).random_sample(n.sum())
    hits = (uniforms[:9].reshape(3, 3) < [0.5, 0.1, 0.9]).sum(axis=0)
    assert found.tolist() == [[hits[0], 0], [hits[1] + (uniforms[9:] < 0.1).sum(), hits[2]]]


@pytest.mark.parametrize("draws", [1, 1000, 2**15, 2**15 + 1])
def test_trials_keep_their_order_across_blocks(draws):
    trials = 100_000 // draws
    uniforms = np.random.RandomState(5489).random_sample((2, trials, draws))
    first, second = (uniforms < 0.999).sum(axis=1)
    assert_array_equal(gmm.binornd(trials, 0.999, (draws,)), first)
    assert_array_equal(gmm.mnrnd(trials, [0.999, 0.001], draws), np.c_[second, trials - second])


def test_tiny_shapes_give_no_nan():
    x = gmm.betarnd(1e-5, 3e-5, (4000,))
    assert x.mean() == pytest.approx(0.25, abs=0.03)
    assert not np.isnan(gmm.trnd(1e-4, (100,))).any()


@pytest.mark.parametrize("df", [8, 8.5, 200])
def test_wishart_matrices_are_scipys(df):
    for ours, peer in ((gmm.wishrnd, stats.wishart), (gmm.iwishrnd, stats.invwishart)):
        found = np.array([ours(SIGMA, df) for _ in range(600)])
        expected = peer(df, SIGMA).rvs(5000, random_state=0)
        assert_array_equal(found, found.mT)
        assert stats.ks_2samp(found.reshape(-1, 9), expected.reshape(-1, 9)).pvalue.min() > 1e-3


@pytest.mark.parametrize("df", [84, 85, 2.5])
def test_the_order_of_a_wisharts_draws(df):
    D = np.linalg.cholesky(SIGMA).T
    if df == 84:
        A = gmm.randn(df, 3)
    else:
        A = np.diag(np.sqrt(gmm.chi2rnd(df - np.arange(3))))
        A[0, 1], A[0, 2], A[1, 2] = gmm.randn((3,))
    for draw, middle in ((gmm.wishrnd, A.T @ A), (gmm.iwishrnd, np.linalg.inv(A.T @ A))):
        gmm.rng(0)
        W, factor = draw(SIGMA, df)
        assert_allclose(W, D.T @ middle @ D)
        gmm.rng(0)
        assert_array_equal(draw([], df, factor), W)
        assert draw(2, 5).shape == (1, 1)


@pytest.mark.parametrize("generator", ["seed", "state"])
def test_legacy_generators_have_the_right_distributions(generator):
    gmm.rand(generator, 42), gmm.randn(generator, 202_712.5)
    assert stats.kstest(gmm.rand((200_000,)), "uniform").pvalue > 0.01
    z = gmm.randn((1_000_000,))
    tail = np.abs(z[np.abs(z) > 2.5])
    assert stats.kstest(z, "norm").pvalue > 0.01
    assert stats.binomtest(len(tail), len(z), 2 * stats.norm.sf(2.5)).pvalue > 0.01
    assert stats.kstest(tail, stats.truncnorm(2.5, np.inf).cdf).pvalue > 0.01


def test_legacy_generators_are_separate_can_be_saved_and_end_with_a_seed():
    twister = gmm.RandStream.getGlobalStream()
    gmm.randn("state", 0), gmm.rand("twister", 7)
    assert gmm.rand() == np.random.RandomState(7).random_sample()
    assert gmm.randn() == pytest.approx(-0.4325648115282207, abs=1e-15)
    assert gmm.randn(twister) == 0.5376671395461
    gmm.save("a.mat", s=gmm.rng())
    copy, expected = pickle.loads(pickle.dumps(gmm.RandStream.getGlobalStream())), gmm.randn(3)
    assert gmm.rng("default").Type == "Legacy"
    assert gmm.randn() == 0.5376671395461
    gmm.rng(gmm.load("a.mat")["s"])
    assert_array_equal([gmm.randn(3), gmm.randn(copy, 3)], [expected, expected])


@pytest.mark.parametrize(
    ("seeded", "draw"), [(gmm.rand, gmm.randn), (gmm.randn, gmm.rand), (gmm.rand, gmm.randg)]
)
def test_the_generator_that_was_not_seeded_is_unknown(seeded, draw):
    seeded("seed", 1)
    with pytest.raises(gmm.GMMError, match=f"Only {seeded.__name__} was given"):
        draw()


@pytest.mark.parametrize(
    "draw",
    [
        *(lambda row=row: gmm.random(row[0], *row[1]) for row in NAMED),
        lambda: gmm.iwishrnd(1, 2.5),
        lambda: gmm.cvpartition(5, "HoldOut", 2),
        lambda: gmm.datasample([1, 2], 1, Replace=False, Weights=[1, 2]),
        lambda: gmm.rand("state", 1) or gmm.rand(),
        lambda: gmm.randn("seed", 1) or gmm.randn(),
    ],
)
def test_a_comparison_sees_every_draw(draw):
    record = Record()
    with record.recording(lambda: (draw, "draw", "here")):
        draw()
    assert len(record.calls) == 1


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: gmm.gamrnd(1, [1, -2]), "b cannot be negative"),
        (lambda: gmm.gamrnd([1, 2], [1, 2, 3]), "must agree"),
        (lambda: gmm.chi2rnd(np.nan), "NaN"),
        (lambda: gmm.trnd(0), "above 0"),
        (lambda: gmm.betarnd(0, 0), "both 0"),
        (lambda: gmm.binornd(2.5, 0.5), "whole number"),
        (lambda: gmm.binornd(2, 1.5), "at most 1"),
        (lambda: gmm.unidrnd(0), "from 1"),
        (lambda: gmm.poissrnd(1e300), "lam"),
        (lambda: gmm.poissrnd(1, 1e7), "memory"),
        (lambda: gmm.wishrnd([1, 2], 3), "square"),
        (lambda: gmm.wishrnd(SIGMA, 1.5), "above 2"),
        (lambda: gmm.wishrnd(-1, 3), "not positive"),
        (lambda: gmm.iwishrnd(SIGMA, 2), "above 2"),
        (lambda: gmm.iwishrnd(np.ones((2, 2)), 5), "no inverse"),
        (lambda: gmm.rand("state"), r"s = rng\(\)"),
        (lambda: gmm.rand("seed", 2**31 - 1), "between"),
        (lambda: gmm.randn("twister", 1), "cannot be 'twister'"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(gmm.GMMError, match=cause):
        call()
