"""The package as a whole: its names, its import, and its installation."""

import inspect
import os
import pkgutil
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import grimp
import pytest

import gmm_matlab_port as gmm
from tests.helpers import ROOT


def python(*arguments, **environment):
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    assert done.returncode == 0, done.stderr
    return done


def loaded_by(code):
    modules = python("-c", f"import sys\n{code}\nprint(*sys.modules)").stdout.split()
    heavy = {
        "dask",
        "matplotlib",
        "numba",
        "pandas",
        "pyarrow",
        "scipy.linalg",
        "scipy.stats",
        "sklearn",
    }
    return heavy.intersection(modules)


def test_importing_loads_nothing_heavy_and_fitting_only_numba():
    assert loaded_by("from gmm_matlab_port import *; import gmm_matlab_port.cli") == set()
    gmm.fitgmdist(gmm.randn(50, 2), 2)  # Fills the cache.
    assert loaded_by("from gmm_matlab_port import *; fitgmdist(randn(50, 2), 2)") == {"numba"}


def test_the_demo_and_models_need_only_what_has_wheels_everywhere():
    code = (
        "import sys; sys.modules.update(matio=None, h5py=None, pyarrow=None)\n"
        "from gmm_matlab_port import *; from gmm_matlab_port.cli import main\n"
        "save('a', fitgmdist(randn(50, 2), 1)); print(load('a')['gm']); main(['demo'])"
    )
    printed = python("-c", code).stdout
    assert "with 1 components" in printed and "count = 135" in printed


def test_what_is_imported_is_declared_with_a_lowest_version():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    requirements = [
        *project["dependencies"],
        *extras["sklearn"],
        *extras["dask"],
    ]
    declared = {re.match(r"([\w-]+)(\[.*\])?>=\d", line)[1] for line in requirements}
    graph = grimp.build_graph("gmm_matlab_port", include_external_packages=True, cache_dir=None)
    modules = {name for name in graph.modules if not name.startswith("gmm_matlab_port")}
    packages = {
        "PIL": "pillow",
        "mpl_toolkits": "matplotlib",
        "matio": "mat-io",
        "sklearn": "scikit-learn",
        "distributed": "dask",
    }
    imported = {packages.get(m, m.replace("_", "-")) for m in modules - sys.stdlib_module_names}
    assert "numba" in imported and imported <= declared


def test_a_star_import_leaves_the_builtin_exception_alone():
    assert "Exception" not in gmm.__all__
    assert gmm.Exception is gmm.Expectation


@pytest.mark.parametrize("name", sorted(set(gmm.__all__) - {"GMMError", "GMMWarning"}))
def test_public_names_have_an_example_related_names_and_no_module_of_their_name(name):
    text = inspect.getdoc(getattr(gmm, name))
    assert "Examples\n--------\n>>>" in text
    related = re.search(r"See Also\n-+\n(.+?)\n\n", text, re.DOTALL)[1]
    assert set(re.split(r",\s+", related)) <= set(gmm.__all__)
    assert name.lower() not in {module.name for module in pkgutil.iter_modules(gmm.__path__)}


def install(requirement):
    target = Path("site").resolve()
    python(
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
        "--target",
        target,
        requirement,
    )
    found = python(
        "-B", "-c", "import gmm_matlab_port as g; print(g.__file__)", PYTHONPATH=str(target)
    )
    assert Path(found.stdout.strip()).is_relative_to(target)
    return target


def test_a_wheel_runs_the_demo_and_verify_where_it_cannot_write(needs_octave):
    python(
        "-m",
        "pip",
        "wheel",
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
        "--wheel-dir",
        "dist",
        ROOT,
    )
    target = install(next(Path("dist").glob("*.whl")))
    assert (target / "gmm_matlab_port" / "py.typed").exists()
    # Even root cannot make a folder where a file has its name.
    kernels = target / "gmm_matlab_port" / "core" / "kernels"
    shutil.rmtree(kernels / "__pycache__", ignore_errors=True)
    (kernels / "__pycache__").touch()
    environment = {"PYTHONPATH": str(target), "XDG_CACHE_HOME": str(Path("cache").resolve())}
    first = python("-m", "gmm_matlab_port", "demo", **environment)
    assert "count = 135" in first.stdout and first.stderr.count("Compiling") == 1
    assert "Compiling" not in python("-m", "gmm_matlab_port", "demo", **environment).stderr
    verified = python("-m", "gmm_matlab_port", "verify", **environment)
    assert "agree in the 8 functions" in verified.stdout


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
def test_an_install_from_a_git_url_runs_the_demo():
    target = install(f"git+{ROOT.as_uri()}")
    [command] = target.glob("*/gmm-port*")
    cache = Path("gmm_matlab_port/core/kernels/__pycache__")  # The wheel's test compiles afresh.
    (target / cache).mkdir(exist_ok=True)
    for compiled in (ROOT / cache).glob("*.nbc"):
        shutil.copy(compiled, target / cache)
    done = subprocess.run(
        [command, "demo"],
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONPATH": str(target)},
    )
    assert "count = 135" in done.stdout, done.stderr
