import importlib.util
import os
import sys

import numpy as np
import pytest

import gmm_matlab_port as gmm
from gmm_matlab_port.files.mat.objects import require_matio

os.environ["MPLBACKEND"] = "Agg"


def pytest_addoption(parser):
    parser.addoption(
        "--matlab-dir",
        help="run the Octave cross-checks on this copy of the reference program's .m files",
    )


def pytest_runtest_setup(item):
    if item.get_closest_marker("needs_matio"):
        if not importlib.util.find_spec("matio"):
            pytest.skip("needs mat-io")
        require_matio("This test", "")  # A plain import would change pandas for all later tests.


@pytest.fixture(autouse=True)
def _fresh_session(doctest_namespace, tmp_path, monkeypatch):
    """Start as a fresh MATLAB does, in an empty folder, with the names that doctests use."""
    gmm.rng("default")
    monkeypatch.chdir(tmp_path)
    doctest_namespace.update({name: getattr(gmm, name) for name in gmm.__all__}, np=np, gmm=gmm)
    yield
    if "matplotlib.pyplot" in sys.modules:
        sys.modules["matplotlib.pyplot"].close("all")
