"""What whole processes cost: start-up, compilation, and memory at scale."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import gmm_matlab_port as gmm
from gmm_matlab_port.mirror import demo

from .iteration import ours
from .problems import overlapping_rows
from .timing import header, race, row, timed

# Samples the process's own memory, which leaves out the pages of a mapped file, during a fit.
_MEASURED_FIT = """
import sys, threading, time, warnings, numpy as np, psutil, gmm_matlab_port as gmm
peak = 0
def watch(process=psutil.Process()):
    global peak
    while True:
        memory = process.memory_info()
        peak = max(peak, memory.rss - getattr(memory, "shared", 0))
        time.sleep(0.002)
threading.Thread(target=watch, daemon=True).start()
X = np.load(sys.argv[1], mmap_mode="r" if sys.argv[2] == "mapped" else None)
warnings.simplefilter("ignore")
k = int(sys.argv[4])
if sys.argv[3] == "fitgmdist":
    gmm.fitgmdist(X, k, Options={"MaxIter": 3})
else:
    gmm.fitgmauto(X, k, CovarianceType="full", SharedCovariance=False)
print(peak)
"""


def _python(*arguments: str, **variables: str) -> str:
    command, environment = [sys.executable, *arguments], os.environ | variables
    return subprocess.check_output(command, env=environment, stderr=subprocess.DEVNULL, text=True)


def startup() -> None:
    """Print the time of a new process that fits the demo's data, and of the first one ever."""
    with tempfile.TemporaryDirectory() as name:
        path = str(Path(name, "sample.npy"))
        np.save(
            path, gmm.Generate_Sample(demo.MEANS, demo.COVARIANCES, demo.N, demo.SHARES, plot=False)
        )
        load = "import sys, numpy; X = numpy.load(sys.argv[1])"
        fit = partial(
            _python, "-c", f"{load}; import gmm_matlab_port as g; g.fitgmdist(X, 3)", path
        )
        peer = f"{load}; from sklearn.mixture import GaussianMixture as G; G(3).fit(X)"
        (mine, _), (theirs, _) = race(fit, partial(_python, "-c", peer, path), rounds=7)
        header("A new process", "Seconds")
        row(
            "import and `fitgmdist`",
            f"{mine:.2f}, or {mine / theirs:.2f} of scikit-learn's {theirs:.2f}",
        )
        row(
            "the same, compiling for the first time",
            f"{timed(partial(fit, NUMBA_CACHE_DIR=name))[0]:.1f}",
        )
        command = partial(_python, "-m", "gmm_matlab_port")
        first_fit = partial(
            command, "fit", str(gmm.example_file()), NUMBA_CACHE_DIR=str(Path(name, "other"))
        )
        first, later = timed(first_fit)[0], timed(first_fit)[0]
        row("`gmm-port fit` on the example, first and later", f"{first:.1f} and {later:.1f}")
        row("`gmm-port --help`", f"{race(partial(command, '--help'))[0][0]:.2f}")


def scale() -> None:
    """Print how time and memory grow, at d = 8."""
    X, start = overlapping_rows(10_000_000, 8, 16)
    fit = partial(ours, start=start, iterations=5)
    # Each tenth in turn, because the best of short runs would escape noise that a long run cannot.
    (tenths, _), (whole, _) = race(lambda: list(map(fit, np.split(X, 10))), partial(fit, X))
    print(f"Ten times the rows take {10 * whole / tenths:.1f} times as long.\n")
    header("n = 1e7, d = 8", "k", "Peak MB of its own", "Times the data", "Seconds")
    with tempfile.TemporaryDirectory() as name:
        path = str(Path(name, "rows.npy"))
        np.save(path, X)
        for function, where, k in (
            ("fitgmdist", "in memory", 4),
            ("fitgmdist", "in memory", 16),
            ("fitgmdist", "in memory", 64),
            ("fitgmdist", "mapped", 16),
            ("fitgmauto", "mapped", 16),
        ):
            seconds, peak = timed(
                partial(_python, "-c", _MEASURED_FIT, path, where, function, str(k))
            )
            row(
                f"`{function}`, {where}",
                k,
                f"{int(peak) / 1e6:.0f}",
                f"{int(peak) / X.nbytes:.2f}",
                f"{seconds:.0f}",
            )
