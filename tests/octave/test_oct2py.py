"""The reference program's unchanged files in plain Octave, through oct2py, beside the port.

Nothing here uses our own bridge or adapted copies, so a fault in those cannot hide a mismatch.
Plain Octave has another random stream. Where a file draws, the port gets the same draws.
"""

import contextlib
import shutil
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import gmm_matlab_port as gmm
from gmm_matlab_port.mirror import demo
from gmm_matlab_port.octave import assert_same
from tests.helpers import ROOT

OWN_FILES = ROOT / "matlab_reference"
SAMPLE = tuple(np.array(x, float) for x in (demo.MEANS, demo.COVARIANCES, demo.N, demo.SHARES))
SIZES = list(product((1, 2, 5), (1, 3, 6)))
# These hide Octave's own functions, so that the test sees each plot and supplies each draw.
STAND_INS = {
    **dict.fromkeys(["figure", "clf", "hold", "title", "xlabel", "ylabel", "axis", "grid"], ""),
    "have_window_system": "varargout = {true};",
    "plot": "global plotted; plotted{end + 1} = varargin;",
    "legend": "global legends; legends = varargin;",
    "mvnrnd": "global normals; [mu, S, n] = varargin{:}; used = 1:n * numel(mu);\n"
    "varargout = {mu + reshape(normals(used), n, []) * chol(S)}; normals(used) = [];",
    "kmeans": "global clusters; varargout = clusters;",
}


@contextlib.contextmanager
def plain_octave(folder, home):
    oct2py = pytest.importorskip("oct2py", reason="It cannot be installed with the lowest SciPy.")

    for name, body in STAND_INS.items():
        (home / f"{name}.m").write_text(f"function varargout = {name}(varargin)\n{body}\nend\n")
    with oct2py.Oct2Py(timeout=120, backend="disable") as octave:
        octave.eval("warning('off', 'all'); try, pkg load statistics; end")
        octave.eval("global plotted legends normals clusters")
        for path in (home, OWN_FILES, folder):
            octave.addpath(path.as_posix())
        yield octave


@pytest.fixture(scope="module")
def folder(pytestconfig):
    given = pytestconfig.getoption("--matlab-dir")
    return pytestconfig.invocation_params.dir / Path(given).expanduser() if given else OWN_FILES


@pytest.fixture(scope="module")
def octave(needs_octave, folder, tmp_path_factory):
    with plain_octave(folder, tmp_path_factory.mktemp("stand_ins")) as session:
        yield session


def assert_parameters(theirs, ours):
    W, M, V = map(np.asarray, theirs)
    W = W[:, 0] if W.shape == (len(ours[0]),) * 2 else W.ravel()  # As the original's k-means has.
    for found, expected in zip((W, np.atleast_2d(M), np.atleast_3d(V)), ours, strict=True):
        assert_allclose(found, expected, rtol=0, atol=1e-9, strict=True)


def rows_and_parameters(d, k):
    generator = np.random.default_rng([d, k, 1])
    M, roots = generator.normal(0, 3, (d, k)), generator.normal(size=(k, d, d))
    V = np.moveaxis(roots @ roots.mT + np.eye(d), 0, -1)
    X = M.T[np.arange(300) % k] + generator.normal(size=(300, d))
    return X, (generator.dirichlet(np.full(k, 5.0)), M, V)


def sample_from(octave, seed):
    """Return the port's sample, and give Octave the normal draws that went into it."""
    gmm.rng(seed)
    octave.push("normals", gmm.randn(1, 2 * demo.N))
    gmm.rng(seed)
    return gmm.Generate_Sample(demo.MEANS, demo.COVARIANCES, demo.N, demo.SHARES, plot=False)


def check_maximization(octave, d, k):
    X, parameters = rows_and_parameters(d, k)
    E, _ = gmm.Exception(X, k, *parameters)
    assert_parameters(octave.Maximization(X, float(k), E, nout=3), gmm.Maximization(X, k, E))


@pytest.mark.parametrize("seed", range(2))
def test_generate_sample(octave, seed):
    X = sample_from(octave, seed)
    assert_allclose(octave.Generate_Sample(*SAMPLE), X, rtol=0, atol=1e-9)


def test_init_kmeans(octave):
    X, _ = rows_and_parameters(2, 3)
    gmm.rng(1)
    labels, centres = gmm.kmeans(X, 3, nargout=2)
    octave.push("clusters", (np.c_[labels] * 1.0, centres))
    gmm.rng(1)
    assert_parameters(octave.Init_Kmeans(X, 3.0, nout=3), gmm.Init_Kmeans(X, 3))


def test_init_random(octave, folder):
    W, M, V = theirs = octave.Init_Random(nout=3)
    if folder == OWN_FILES:
        assert_parameters(theirs, gmm.Init_Random())
    # The original's constants are not known, so another copy need only be a valid start.
    assert_allclose(gmm.Exception(np.zeros((1, 2)), 3, W.ravel(), M, V)[0].sum(), 1)


def test_init_random2(octave):
    assert_parameters(octave.Init_Random2(nout=3), gmm.Init_Random2())


@pytest.mark.parametrize(("d", "k"), SIZES)
def test_exception(octave, d, k):
    X, parameters = rows_and_parameters(d, k)
    E, L = octave.feval("Exception", X, float(k), *parameters, nout=2)
    ours = gmm.Exception(X, k, *parameters)
    assert_allclose(E, ours[0], rtol=0, atol=1e-9, strict=True)
    assert_allclose(L, ours[1], rtol=0, atol=1e-8)


@pytest.mark.parametrize(("d", "k"), SIZES)
def test_maximization(octave, d, k):
    check_maximization(octave, d, k)


def test_draw(octave):
    counts = (6.0, 5.0, 9.0)
    traces = [-100 / np.arange(1, count) for count in counts]
    octave.eval("plotted = {};")
    octave.feval("draw", *traces, *counts, nout=0)
    octave.eval("drawn = [plotted{:}];")
    ax = gmm.draw(*traces, *map(int, counts))
    for line, (x, y, style) in zip(ax.lines, octave.pull("drawn").reshape(-1, 3), strict=True):
        assert_array_equal(np.vstack((x, y)), line.get_data())
        assert sorted(style) == sorted(line.get_linestyle() + line.get_color() + line.get_marker())
    assert octave.pull("legends").ravel()[:3].tolist() == [line.get_label() for line in ax.lines]


@pytest.mark.parametrize("seed", range(2))
def test_demo(octave, seed):
    sample_from(octave, seed)
    theirs, count = octave.feval("demo", nout=2)
    gmm.rng(seed)
    L, own_count = gmm.demo(plot=False)
    assert count == own_count
    assert_allclose(theirs.ravel()[: len(L)], L, rtol=0, atol=1e-8)


def test_a_changed_digit_is_caught(needs_octave, tmp_path):
    copy = Path(shutil.copytree(OWN_FILES, tmp_path / "copy"))
    text = (copy / "Maximization.m").read_text()
    assert "sum(E, 1)" in text
    (copy / "Maximization.m").write_text(text.replace("sum(E, 1)", "1.0000001 * sum(E, 1)"))
    with plain_octave(copy, tmp_path) as altered, pytest.raises(AssertionError, match="Mismatch"):
        check_maximization(altered, 2, 3)


@pytest.mark.parametrize(
    ("code", "same", "other"),
    [
        ("[1 2 3]", [1, 2, 3], [1, 2, 4]),
        ("{1, 'a', [1 2]}", [1, "a", [1, 2]], [1, "b", [1, 2]]),
        ("struct('a', struct('b', [1; 2]))", {"a": {"b": [1, 2]}}, {"a": {"b": [2, 1]}}),
        ("struct('a', {1, 2})", [{"a": 1}, {"a": 2}], [{"a": 1}, {"a": 3}]),
        ("sparse(eye(2))", np.eye(2), np.ones((2, 2))),
    ],
)
def test_assert_same_takes_oct2pys_results(octave, code, same, other):
    octave.eval(f"result = {code};")
    assert_same(same, octave.pull("result"))
    with pytest.raises(AssertionError):
        assert_same(other, octave.pull("result"))
