"""Each worker process has a stream of its own. Each test is a program, as a user would write it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import ROOT

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


def run(program):
    Path("program.py").write_text(program)
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run(
        [sys.executable, "program.py"], capture_output=True, text=True, timeout=120, env=environment
    )
    assert done.returncode == 0, done.stderr


def test_workers_are_independent_unless_they_seed():
    run("""
import multiprocessing, os, joblib, numpy as np
from gmm_matlab_port import rand, rng

rng(3)
DATA = rand()  # A spawned worker runs this again.

def task():
    data, free = DATA, rand()
    rng(5)
    return data, free, rand()

def report(queue):
    queue.put(task())

if __name__ == "__main__":
    found = []
    for method in {"fork", "spawn"} & set(multiprocessing.get_all_start_methods()):
        context = multiprocessing.get_context(method)
        queue = context.SimpleQueue()
        workers = [context.Process(target=report, args=(queue,)) for _ in range(2)]
        for worker in workers:
            worker.start()
        found += [queue.get() for _ in workers]
    data, free, seeded = zip(*found)
    free += tuple(joblib.Parallel(2)(joblib.delayed(rand)() for _ in range(4)))
    first, second = np.random.RandomState(3).random_sample(2)
    assert set(data) == {first} and set(seeded) == {np.random.RandomState(5).random_sample()}
    assert len({*free, second, np.random.RandomState(5489).random_sample()}) == len(free) + 2
    assert rand() == second
""")


def test_a_dask_worker_that_is_a_program_of_its_own_does_not_start_at_seed_0():
    pytest.importorskip("distributed")
    run("""
from distributed import Client
from gmm_matlab_port import rng

with Client(processes=False, n_workers=1, dashboard_address=None) as client:
    assert client.submit(lambda: rng().Seed).result() != 0
""")


@needs_fork
def test_forking_while_another_thread_draws():
    run("""
import os, signal, threading, time
from gmm_matlab_port import RandStream, randn

own, stop = RandStream(), threading.Event()

def draw():
    while not stop.is_set():
        randn(100_000, 1), randn(own, 100_000, 1)

threading.Thread(target=draw, daemon=True).start()
for _ in range(10):  # The first fork comes while the thread loads its kernels.
    time.sleep(0.02)
    if not (child := os.fork()):
        signal.alarm(30)
        randn(), randn(own)
        os._exit(0)
    assert os.waitpid(child, 0)[1] == 0
stop.set()
""")
