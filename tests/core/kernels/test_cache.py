"""Nothing that happens to the cache of compiled code stops a fit."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

PROGRAM = """
import logging, numpy as np
logging.basicConfig(level=logging.INFO)
{before}
from gmm_matlab_port.core import kernels
leap = np.array([1.75])
print(kernels.extrapolate(np.zeros(1), np.ones(1), leap, np.ones(1), 9.0), leap[0])
"""


def run(before="", **variables):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(Path("cache").resolve())} | variables
    command = [sys.executable, "-c", PROGRAM.format(before=before)]
    return subprocess.run(command, capture_output=True, text=True, env=environment)


def compiles(before=""):
    done = run(before)
    assert done.stdout.split() == ["4.0", "4.0"], done.stderr  # The limit of 0, 1, 1.75, ...
    return "Compiling" in done.stderr


def test_damaged_files_are_compiled_again_and_replaced():
    assert compiles()
    for ending in ("nbi", "nbc"):  # The index, and the code.
        [file] = Path().rglob(f"*extrapolate*.{ending}")
        file.write_bytes(file.read_bytes()[:40])
        assert compiles()
    assert not compiles()


@pytest.mark.parametrize(
    "before",
    [
        "from numba.core import caching\n"
        "def full(*_): raise OSError(28, 'No space left on device')\n"
        "caching.IndexDataCacheFile._open_for_write = full",
        "import numba; del numba.core.caching.Cache._load_overload",
        "import numba.core.ccallback; del numba.core.caching.FunctionCache",
    ],
    ids=["a full disk", "a renamed method", "a renamed class"],
)
def test_it_compiles_and_goes_on(before):
    compiles(before)


def test_without_the_compiler_the_message_says_so():
    assert "GMMError: NUMBA_DISABLE_JIT is set" in run(NUMBA_DISABLE_JIT="1").stderr
