"""Nothing that happens to the cache of compiled code stops a fit."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

PROGRAM = """
import logging, numpy as np
logging.basicConfig(level=logging.INFO)
{before}
from gmm_matlab_port.core import kernels
squares = np.empty(2)
kernels.own_distances(np.array([[1.0], [6.0]]), np.array([[3.0]]), np.zeros(2, int), False, squares)
print(*squares)
"""


def run(before="", **variables):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(Path("cache").resolve())} | variables
    command = [sys.executable, "-c", PROGRAM.format(before=before)]
    return subprocess.run(command, capture_output=True, text=True, env=environment)


def compiles(before=""):
    done = run(before)
    assert done.stdout.split() == ["4.0", "9.0"], done.stderr
    return "Compiling" in done.stderr


def test_damaged_files_are_compiled_again_and_replaced():
    assert compiles()
    [file] = Path().rglob("*own_distances*.nbc")
    code, middle = file.read_bytes(), file.stat().st_size // 2
    for damaged in (code[:40], code[:middle] + bytes(4096) + code[middle + 4096 :]):
        file.write_bytes(damaged)
        assert compiles()
    assert not compiles()


def test_a_kernel_that_another_has_called_is_not_mistaken_in_the_cache():
    call_it_from_a_kernel = """
import numba
from gmm_matlab_port.core.kernels import jit, kmeans
jit.attach(kmeans.own_distances, jit.KernelCache(kmeans.own_distances))
given = np.ones((1, 1), np.float32), np.ones((1, 1)), np.zeros(1, int), False, np.empty(1)
numba.njit(lambda *given: kmeans.own_distances(*given))(*given)
"""
    compiles(call_it_from_a_kernel)
    assert not compiles()


SIDE_BY_SIDE = """
import subprocess, sys
from gmm_matlab_port.core import kernels
started, Popen = [], subprocess.Popen
subprocess.Popen = lambda *a, **k: started.append(Popen(*a, **k)) or started[-1]
def interrupt(name): raise KeyboardInterrupt
{change}
try:
    kernels.expect(["excess_log_density", "own_distances", "find_bins"], lambda: 2)
except KeyboardInterrupt:
    kernels.load = load
print("started", len(started), "left", sum(p.poll() is None for p in started), file=sys.stderr)
"""


@pytest.mark.parametrize(
    ("change", "started", "files"),
    [
        ("", 1, 3),
        ("sys.executable = 'absent'", 0, 1),
        ("kernels.own_distances; load, kernels.load = kernels.load, interrupt", 1, 1),
    ],
    ids=["as usual", "no interpreter", "Ctrl-C"],
)
def test_kernels_are_compiled_side_by_side_and_nothing_is_left_running(change, started, files):
    done = run(SIDE_BY_SIDE.format(change=change))
    assert done.stdout.split() == ["4.0", "9.0"], done.stderr
    assert f"started {started} left 0" in done.stderr and done.stderr.count("Compiling") == 1
    assert len(list(Path().rglob("*.nbc"))) == files


@pytest.mark.parametrize(
    "before",
    [
        "import pathlib\n"
        "def full(*_): raise OSError(28, 'No space left on device')\n"
        "pathlib.Path.write_bytes = full",
        "import numba; del numba.core.compiler.CompileResult._reduce",
    ],
    ids=["a full disk", "a renamed method"],
)
def test_it_compiles_and_goes_on(before):
    compiles(before)


def test_without_the_compiler_the_message_says_so():
    assert "GMMError: NUMBA_DISABLE_JIT is set" in run(NUMBA_DISABLE_JIT="1").stderr


READ_ONLY = """
import tempfile
def refuse(*_, **__): raise PermissionError(13, "Read-only file system")
tempfile.TemporaryFile = refuse
from gmm_matlab_port.core.kernels import cache
cache._HERE = cache._HERE.with_name("absent")
cache.Path.mkdir = refuse
"""


def test_a_warm_cache_is_read_where_nothing_can_be_written():
    warm_up = "from gmm_matlab_port.core.kernels import cache\n" + READ_ONLY.splitlines()[-2]
    cold = run(READ_ONLY).stderr
    assert "set NUMBA_CACHE_DIR" in cold and "is kept" not in cold
    assert "the result is kept" in run(warm_up).stderr
    assert not compiles(READ_ONLY)


def test_processes_that_start_together_compile_a_kernel_once():
    say_when_saving = """
from gmm_matlab_port.core.kernels import internals
serialized = internals.serialized
internals.serialized = lambda compiled: logging.info("saving") or serialized(compiled)
"""
    with ThreadPoolExecutor(2) as pool:
        both = list(pool.map(run, [say_when_saving] * 2))
    assert [done.stdout.split() for done in both] == [["4.0", "9.0"]] * 2
    assert sum(done.stderr.count("saving") for done in both) == 1


def test_a_change_in_numba_gives_a_short_message():
    done = run("import numba; del numba.core.cgutils.get_item_pointer")
    assert "GMMError: numba could not compile" in done.stderr.splitlines()[-1]
    assert "get_item_pointer" in done.stderr and len(done.stderr.splitlines()) < 25
