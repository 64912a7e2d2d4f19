import subprocess
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import gmm_matlab_port as gmm
from gmm_matlab_port.octave.comparison import compare
from gmm_matlab_port.octave.program import FUNCTIONS, Program, functions_in, reference_folder
from gmm_matlab_port.octave.session import find_octave, octave_session
from tests.helpers import MODELS, random_model


@pytest.fixture(scope="module")
def octave(needs_octave):
    with octave_session(900) as session:
        yield session


@pytest.fixture(scope="module")
def source(pytestconfig):
    given = pytestconfig.getoption("--matlab-dir")
    return given and pytestconfig.invocation_params.dir / Path(given).expanduser()


@pytest.fixture(scope="module")
def program(octave, source):
    return Program(octave, source)


@pytest.mark.parametrize("function", FUNCTIONS)
def test_both_languages_agree(program, source, function):
    if function not in functions_in(source):
        pytest.skip("not in the folder")
    verdict = compare(program, function)
    assert verdict.agrees, verdict.worst


@pytest.mark.parametrize(
    ("function", "old", "new", "caught"),
    [
        ("Generate_Sample", "mean(j, :)", "mean(j, :) + 1e-8", "X"),
        ("Init_Kmeans", "cov(X(labels == j, :))", "cov(X(labels == j, :), 1)", "V"),
        ("Init_Random2", "5, 8, 10", "5, 8, 10.0000001", "M"),
        ("Exception", "2 * pi", "2 * 3.1415926", "L"),
        ("Maximization", "W = N / n;", "W = [N / n, 0];", "W (d = 1, k = 1): shape"),
        ("draw", "'--bo'", "'--ko'", "style"),
        ("demo", "threshold = 1e-6", "threshold = 1e-5", "count"),
    ],
)
def test_an_altered_file_is_caught(octave, function, old, new, caught):
    text = (reference_folder() / f"{function}.m").read_text()
    assert old in text
    Path(f"{function}.m").write_text(text.replace(old, new))
    verdict = compare(Program(octave, Path.cwd()), function)
    assert not verdict.agrees
    assert verdict.worst.what.startswith(caught)


def test_the_files_run_on_octaves_own_draws_and_graphics(needs_octave):
    script = f"""
        warning('off', 'all'); addpath('{reference_folder().as_posix()}');
        X = Generate_Sample([0 0 0; 9 9 9], cat(3, eye(3), eye(3)), 101, [0.5 0.5]);
        [W, M, V] = Init_Kmeans(X, 2);
        [L, count] = demo(); draw(L, L, L, count, count, count);
        assert(size(X), [101 3]); assert(sum(W), 1, 1e-12); assert(size(M), [3 2]);
        assert(size(V), [3 3 2]); assert(count, numel(L) + 1); assert(all(diff(L) > -1e-9));
        disp('all is well');
    """
    command = [find_octave(), "--quiet", "--no-history", "--eval", script]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert "all is well" in done.stdout, done.stderr


@pytest.mark.parametrize("model", MODELS, ids=str)
@pytest.mark.parametrize(("k", "d"), [(1, 1), (1, 3), (3, 1), (2, 3), (3, 3)])
def test_a_saved_model_has_the_same_pdf_and_posterior_in_octave(octave, model, k, d):
    gm = random_model(k, d, model)
    X = gm.random(6)
    gmm.save("model.mat", gm)
    (octave.folder / "evaluate.m").write_text(
        "function [p, P] = evaluate(file, X)\npkg load statistics; load(file);\n"
        "g = gmdistribution(gm.mu, gm.Sigma, gm.ComponentProportion);\n"
        "p = pdf(g, X); P = posterior(g, X);\n"
    )
    density, posterior = octave.call("evaluate", Path("model.mat").resolve().as_posix(), X, nout=2)
    assert_allclose(np.ravel(density), gm.pdf(X), rtol=1e-11)
    assert_allclose(posterior, gm.posterior(X), atol=1e-12)
