import os
import signal
import tracemalloc

import dask.array as da
import numpy as np
import pytest
from distributed import Client, LocalCluster
from numpy.testing import assert_allclose, assert_array_equal

import gmm_matlab_port as gmm
from gmm_matlab_port.core.data import out_of_core
from tests.helpers import FULL_UNSHARED, random_model, with_missing

TRUTH = random_model(3, 4)
X = TRUTH.random(30_000, Seed=0)


@pytest.fixture(params=["memmap", "dask"])
def make_tall(request, monkeypatch):
    monkeypatch.setattr(out_of_core, "_BLOCK_VALUES", 25_000)

    def convert(values):
        if request.param == "dask":
            return da.from_array(values, chunks=(7001, 3))
        np.save("values.npy", values)
        return np.load("values.npy", mmap_mode="r")

    return convert


def seeded_fit(values, **options):
    gmm.rng(3)
    return gmm.fitgmdist(values, 3, **options)


def assert_same_model(found, expected, tolerance=1e-10):
    assert_allclose(found.mu, expected.mu, atol=tolerance, rtol=0)
    assert_allclose(found.Sigma, expected.Sigma, atol=tolerance, rtol=0)
    assert_allclose(found.NlogL, expected.NlogL, rtol=tolerance)


@pytest.mark.parametrize(
    "start", ["plus", "randSample", TRUTH.cluster(X)], ids=["plus", "rows", "labels"]
)
def test_fitgmdist_gives_the_fit_in_memory(make_tall, start):
    assert_same_model(seeded_fit(make_tall(X), Start=start), seeded_fit(X, Start=start))


def test_rows_with_nan_are_left_out_block_by_block(make_tall):
    gappy = with_missing(X, 0.02).astype(np.float32)
    gappy[:8000] = np.nan
    with pytest.warns(gmm.GMMWarning, match="left out"):
        assert_same_model(seeded_fit(make_tall(gappy)), seeded_fit(gappy))


@pytest.mark.parametrize("share", [0, 0.1])
def test_fitgmauto_finishes_on_every_row(make_tall, share):
    values = with_missing(X, share)
    found = gmm.fitgmauto(make_tall(values), 3, **FULL_UNSHARED)
    assert_same_model(found, gmm.fitgmauto(values, 3, **FULL_UNSHARED), 1e-8)
    if share == 0:
        exact = gmm.fitgmdist(X, 3, Start=found, Options=gmm.statset(TolFun=1e-14))
        assert found.NlogL == pytest.approx(exact.NlogL, abs=1e-3)


@pytest.mark.parametrize("share", [0, 0.01])
def test_scores(make_tall, share):
    values = with_missing(X, share)
    found, expected = (TRUTH.cluster(each, nargout=5) for each in (make_tall(values), values))
    assert found[0].dtype == expected[0].dtype
    for ours, theirs in zip(found, expected, strict=True):
        assert_allclose(np.asarray(ours), theirs, rtol=1e-13)
    assert_array_equal(TRUTH.pdf(make_tall(values)), TRUTH.pdf(values))
    assert_array_equal(TRUTH.posterior(make_tall(values)), expected[2])


@pytest.mark.parametrize("dtype", [np.float32, np.int16])
def test_narrow_types_are_never_copied_whole(dtype):
    values = np.tile(X * 100, (100, 1)).astype(dtype)
    start = {"mu": TRUTH.mu * 100, "Sigma": TRUTH.Sigma * 1e4}
    gmm.fitgmdist(values[:999], 3, Start=start)
    tracemalloc.start()
    gmm.fitgmdist(values, 3, Start=start)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < values.size * 8 / 3


def test_a_real_cluster_gives_the_same_fit_even_if_a_worker_is_killed(monkeypatch):
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with LocalCluster(**options, silence_logs=50) as cluster, Client(cluster) as client:
        spread = da.from_array(X, chunks=(3000, -1))
        assert_same_model(seeded_fit(spread), seeded_fit(X))

        victims, sweeps, sweep = (
            list(client.run(os.getpid).values()),
            [],
            out_of_core.OutOfCore.sweep,
        )

        def sweep_and_kill(self, *args):
            sweeps.append(None)
            if len(sweeps) == 4:
                os.kill(victims[0], getattr(signal, "SIGKILL", signal.SIGTERM))
            return sweep(self, *args)

        monkeypatch.setattr(out_of_core.OutOfCore, "sweep", sweep_and_kill)
        assert_same_model(seeded_fit(spread), seeded_fit(X))
        assert len(sweeps) > 4
        assert victims[0] not in client.run(os.getpid).values()
