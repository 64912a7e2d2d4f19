"""The peers in other languages. Each times only its own EM, and joins if it is installed."""

import shutil
import subprocess
from pathlib import Path

import numpy as np

from gmm_matlab_port.core.arrays import Floats

_SOURCES = Path(__file__).with_name("peers")


def _works(*command: str | Path) -> bool:
    return (
        bool(shutil.which(command[0]))
        and not subprocess.run(command, capture_output=True).returncode
    )


def installed(folder: Path) -> dict[str, list[str | Path]]:
    """Return the command of each peer that can run here."""
    found: dict[str, list[str | Path]] = {}
    flags = ("-O3", "-march=native", "-fopenmp", "-DARMA_NO_DEBUG")
    if _works("g++", *flags, _SOURCES / "armadillo.cpp", "-o", folder / "armadillo", "-larmadillo"):
        found["Armadillo"] = [folder / "armadillo"]
    if _works("Rscript", "-e", "library(mclust)"):
        found["mclust"] = ["Rscript", _SOURCES / "mclust.R"]
    if _works("octave-cli", "--no-history", "--eval", "pkg load statistics"):
        found["Octave"] = ["octave-cli", "--quiet", "--no-history", _SOURCES / "octave_peer.m"]
    return found


def run(
    command: list[str | Path], folder: Path, X: Floats, start: Floats, iterations: int
) -> tuple[float, Floats]:
    """Return the seconds and the fitted means, from equal weights and identity covariances."""
    X.tofile(folder / "rows.bin")
    start.tofile(folder / "start.bin")
    sizes = map(str, (*X.shape, len(start), iterations))
    done = subprocess.run([*command, folder, *sizes], capture_output=True, text=True, check=True)
    return float(done.stdout.split()[-1]), np.fromfile(folder / "fitted.bin").reshape(start.shape)
