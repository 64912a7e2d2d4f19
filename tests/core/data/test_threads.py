import multiprocessing
import os
import threading
import time
from concurrent.futures import CancelledError, ThreadPoolExecutor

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
    scores = gmm.fitgmauto(X[:2000], nargout=2)[1].Score
    centres = gmm.kmeans(X, 4, nargout=2)[1]
    return model.Sigma, model.NlogL, model.posterior(X), centres, gappy.Sigma, scores


def test_every_bit_is_the_same_on_any_number_of_threads(monkeypatch):
    assert len(threads.chunks(len(X), 6, 400)) > 2
    outcomes = []
    for count in (1, 2, 5):
        monkeypatch.setattr(threads, "thread_count", lambda count=count: count)
        outcomes.append(results())
    for one, two, five in zip(*outcomes, strict=True):
        assert_array_equal(one, two)
        assert_array_equal(one, five)


@pytest.mark.parametrize("count", [1, 3])
def test_results_end_with_the_first_that_is_waited_for(count, monkeypatch):
    monkeypatch.setattr(threads, "thread_count", lambda: count)
    assert list(threads.map_in_order(abs, range(100), until=lambda x: x % 7 == 6)) == [*range(7)]


def test_after_an_error_a_helper_stops_at_its_next_sweep(monkeypatch):
    monkeypatch.setattr(threads, "thread_count", lambda: 2)
    caller = threading.current_thread()
    has_started = threading.Event()
    was_stopped = threading.Event()

    def work(_):
        if threading.current_thread() is caller:
            has_started.wait(30)
            raise KeyboardInterrupt
        has_started.set()
        try:
            for _ in range(3000):
                threads.for_each(time.sleep, [0.01])
        except CancelledError:
            was_stopped.set()

    with pytest.raises(KeyboardInterrupt):
        threads.for_each(work, range(2))
    assert was_stopped.wait(20)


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
