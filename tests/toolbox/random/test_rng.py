import copy
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import gmm_matlab_port as gmm
from tests.helpers import quick


def test_first_draws_are_matlabs():
    assert gmm.randn(1, 3).tolist() == [[0.5376671395461, 1.8338850145950865, -2.258846861003648]]
    gmm.rng(1)
    assert round(gmm.rand(), 15) == 0.417022004702574


@quick
@given(st.integers(0, 2**32 - 1), st.lists(st.integers(0, 3000), max_size=6))
def test_one_call_equals_many(seed, sizes):
    whole, parts = gmm.RandStream(Seed=seed), gmm.RandStream(Seed=seed)
    pieces = [gmm.randn(parts, size, 1) for size in (*sizes, 1)]
    assert_array_equal(gmm.randn(whole, sum(sizes) + 1, 1), np.vstack(pieces))
    assert gmm.rand(whole) == gmm.rand(parts)


def test_single_draws_equal_a_block_through_wedges_and_tails():
    block = gmm.randn(20_000, 1)[:, 0]
    assert np.abs(block).max() > 3.66
    gmm.rng(0)
    assert [gmm.randn() for _ in block] == block.tolist()


def test_normals_are_normal_also_in_the_tails():
    z = gmm.randn(3_000_000, 1)[:, 0]
    assert stats.kstest(z, "norm").pvalue > 0.01
    tail = np.abs(z[np.abs(z) > 3.66])
    assert stats.binomtest(len(tail), len(z), 2 * stats.norm.sf(3.66)).pvalue > 0.01
    assert stats.kstest(tail, stats.truncnorm(3.66, np.inf).cdf).pvalue > 0.01


def test_arrays_fill_by_column_and_one_size_is_square():
    expected = np.random.RandomState(5489).random_sample(24)
    assert_array_equal(gmm.rand([2, 3, 4]).ravel("F"), expected)
    assert gmm.rand(3).shape == (3, 3)
    assert gmm.randn(0, 2).shape == (0, 2)
    assert isinstance(gmm.randi(5), int)


def test_a_tuple_is_a_shape():
    for shape in [(5,), (), (2, 3), (4, 1, 2)]:
        assert np.shape(gmm.randn(shape)) == np.shape(gmm.randi(9, shape)) == shape
        assert np.shape(gmm.rand(shape)) == np.shape(gmm.normrnd(0, 1, shape)) == shape
    assert gmm.rand([3]).shape == (3, 3)


def test_uniforms_and_states_are_those_of_numpys_twister():
    gmm.rng(77)
    peer = np.random.RandomState(77)
    for count in (311, 1, 1, 5000):
        assert_array_equal(gmm.rand((count,)), peer.random_sample(count))
        assert gmm.rng().State.tolist() == [*peer.get_state()[1], peer.get_state()[2]]


@pytest.mark.parametrize("n", [0, 1, 2, 5000])
def test_a_permutation_is_the_order_of_its_uniforms(n):
    expected = np.random.RandomState(5489).random_sample(n).argsort(kind="stable") + 1
    assert_array_equal(gmm.randperm(n), expected)


@pytest.mark.parametrize("n", [2001, 10**12])
def test_few_items_come_from_a_pool(n):
    pool, expected = {}, []
    for m, uniform in enumerate(np.random.RandomState(5489).random_sample(500)):
        place = int(uniform * (n - m)) + 1
        expected.append(pool.get(place, place))
        pool[place] = pool.get(n - m, n - m)
    assert gmm.randperm(n, 500).tolist() == expected


@quick
@given(st.lists(st.integers(0, 3), min_size=1, max_size=40).filter(any))
def test_a_weighted_draw_is_the_first_edge_above_its_uniform(weights):
    uniforms = np.random.RandomState(9).random_sample(2500)
    expected = np.searchsorted(np.cumsum(weights) / sum(weights), uniforms, "right") + 1
    assert_array_equal(
        gmm.randsample(gmm.RandStream(Seed=9), len(weights), 2500, True, weights), expected
    )


def test_multinomial_counts_for_each_shape_of_n_and_p():
    assert gmm.mnrnd([5, 0, 7], [0.5, 0, 0.5]).sum(axis=1).tolist() == [5, 0, 7]
    assert gmm.mnrnd(4, [[0, 1], [1, 0]]).tolist() == [[0, 4], [4, 0]]
    assert gmm.mnrnd(4, [[0], [1]]).tolist() == [[0, 4]]
    assert gmm.mnrnd(0, [0.5, 0.5], 2).tolist() == [[0, 0], [0, 0]]


def test_a_sample_of_a_string_is_a_string():
    w = [0.15, 0.35, 0.35, 0.15]
    places = np.searchsorted(np.cumsum(w), np.random.RandomState(5489).random_sample(48))
    assert gmm.randsample("ACGT", 48, True, w) == "".join("ACGT"[i] for i in places)
    assert len(set(gmm.randsample(9, 9, [], []))) == 9


def test_saving_and_restoring():
    gmm.rng(5)
    gmm.randn(7, 1)
    saved, stream = gmm.rng(), copy.deepcopy(gmm.RandStream.getGlobalStream())
    expected = gmm.randn(9, 1)
    assert gmm.rng("shuffle").Seed == 5
    assert not np.array_equal(gmm.randn(9, 1), expected)
    gmm.rng(saved)
    assert_array_equal(gmm.randn(9, 1), expected)
    assert_array_equal(gmm.randn(stream, 9, 1), expected)


def test_a_zero_is_discarded():
    gmm.rand()
    saved = gmm.rng()
    expected = gmm.rand(1, 3)[0, 1:]
    gmm.rng(replace(saved, State=np.r_[saved.State[:2], 0, 0, saved.State[4:]]))
    assert_array_equal(gmm.rand(1, 2)[0], expected)


def test_threads_share_the_stream_without_losing_a_draw():
    with ThreadPoolExecutor(4) as pool:
        blocks = list(pool.map(lambda _: gmm.randn(5000, 1), range(24)))
    gmm.rng(0)
    assert_array_equal(np.sort(np.vstack(blocks), axis=0), np.sort(gmm.randn(120_000, 1), axis=0))


def test_numpys_global_state_is_untouched():
    before = np.random.get_state(legacy=False)["state"]  # noqa: NPY002
    gmm.rng("shuffle")
    gmm.cdf(gmm.gmdistribution(np.zeros(4), np.eye(4) + 1), gmm.randn(1, 4))
    gmm.fitgmauto(gmm.randn(30, 2), 1)
    after = np.random.get_state(legacy=False)["state"]  # noqa: NPY002
    assert (before["key"].tolist(), before["pos"]) == (after["key"].tolist(), after["pos"])


@pytest.mark.parametrize("draw", [gmm.randperm, gmm.randsample])
@pytest.mark.parametrize(("n", "k"), [(4, 4), (6, 3), (9, 2)])
def test_every_item_is_equally_likely_in_every_place(draw, n, k):
    draws = np.array([draw(n, k) for _ in range(3000)])
    assert (np.diff(np.sort(draws, axis=1)) > 0).all()
    for place in draws.T:
        assert stats.chisquare(np.bincount(place, minlength=n + 1)[1:]).pvalue > 1e-3


def test_weighted_sample_of_a_population():
    drawn = gmm.randsample(["a", "b", "c"], 4000, True, [1, 0, 3])
    assert "b" not in drawn
    assert np.mean(drawn == "c") == pytest.approx(0.75, abs=0.03)


def test_mvnrnd_shapes_of_sigma():
    z, S = gmm.randn(4, 2), np.array([[4.0, 2], [2, 10]])
    for sigma, root in ((S, [[2, 1], [0, 3]]), ([4, 9], [[2, 0], [0, 3]])):
        gmm.rng(0)
        assert_allclose(gmm.mvnrnd([[1], [2]], sigma, 4), z @ root + [1, 2])
    gmm.rng(0)
    by_row = z.ravel("F")[:4].reshape(2, 2)
    assert_allclose(gmm.mvnrnd([0, 0], np.dstack([np.eye(2), 4 * np.eye(2)])), by_row * [[1], [2]])


def test_mvnrnd_with_a_singular_covariance_in_mixed_units():
    S = np.array([[1, 1, 0], [1, 1, 0], [0, 0, 1e-20]])
    X = gmm.mvnrnd(np.zeros(3), S, 20_000)
    assert_allclose(X[:, 0], X[:, 1], atol=1e-12)
    assert_allclose(X.var(axis=0), S.diagonal(), rtol=0.05)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: gmm.rng(0, "philox"), "cannot be 'philox'.* 'twister' and 'mt19937ar'"),
        (lambda: gmm.rng("v5normal"), "cannot be 'v5normal'.* 'twister'"),
        (lambda: gmm.RandStream("mrg32k3a"), "cannot be 'mrg32k3a'.* 'twister'"),
        (lambda: setattr(gmm.RandStream(), "Antithetic", True), "Antithetic only at"),
        (lambda: setattr(gmm.RandStream(), "FullPrecision", False), "FullPrecision only at"),
        (lambda: setattr(gmm.RandStream(), "antithetic", True), "cannot be set"),
        (lambda: gmm.randn(2, "single"), "'single' is not supported"),
        (lambda: gmm.rng(2**32), "below 2"),
        (lambda: gmm.rng(np.nan), "whole number"),
        (lambda: gmm.randi([3, 1]), "range"),
        (lambda: gmm.randperm(3, 4), "cannot be drawn"),
        (lambda: gmm.randsample(3, 2, False, [1, 2, 3]), "replacement"),
        (lambda: gmm.unifrnd(2, 1), "Swap"),
        (lambda: gmm.exprnd(-1), "negative"),
        (lambda: gmm.mnrnd(5, [0.5, 0.6]), "sum to 1"),
        (lambda: gmm.mnrnd([5, 6], [0.5, 0.5], 3), "one for each draw"),
        (lambda: gmm.normrnd(0, -1), "negative"),
        (lambda: gmm.normrnd([0, 1], 1, 3, 3), "must agree"),
        (lambda: gmm.mvnrnd([0, 0], [[1, 2], [2, 1]]), "not positive semi-definite"),
        (lambda: gmm.mvnrnd([0, 0], [[1, 0.5], [0, 1]]), "not symmetric"),
        (lambda: gmm.randn(1e7), "memory"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(gmm.GMMError, match=cause):
        call()
