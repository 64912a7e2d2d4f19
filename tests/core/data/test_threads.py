import multiprocessing
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from threadpoolctl import threadpool_limits

import gmm_matlab_port as gmm
from gmm_matlab_port.core.data import threads
from tests.helpers import FULL_UNSHARED, random_model, with_missing

X = random_model(4, 6).random(60_000, Seed=0)


def results():
    gmm.rng(1)
    model = gmm.fitgmdist(X, 4)
    gappy = gmm.fitgmauto(with_missing(X[:6000], 0.2), 4, **FULL_UNSHARED)
    return model.Sigma, model.NlogL, model.posterior(X), gmm.kmeans(X, 4, nargout=2)[1], gappy.Sigma


def test_every_bit_is_the_same_on_any_number_of_threads(monkeypatch):
    assert len(threads.chunks(len(X), 6, 400)) > 2
    outcomes = []
    for count in (1, 2, 5):
        monkeypatch.setattr(threads, "thread_count", lambda count=count: count)
        outcomes.append(results())
    for one, two, five in zip(*outcomes, strict=True):
        assert_array_equal(one, two)
        assert_array_equal(one, five)


@pytest.mark.parametrize("variable", ["OMP_NUM_THREADS", "NUMBA_NUM_THREADS"])
def test_environment_limits_are_honoured(variable, monkeypatch):
    monkeypatch.setenv(variable, "1")
    assert threads.thread_count() == 1


def test_threadpoolctl_is_honoured():
    with threadpool_limits(1):
        assert threads.thread_count() == 1


def density_sum(_=None):
    return random_model(4, 6).pdf(X).sum()


def test_several_callers_at_once():
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(density_sum, range(8))) == {density_sum()}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_child_does_not_wait_for_its_parents_threads():
    expected = density_sum()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert np.equal(pool.apply_async(density_sum).get(60), expected)
