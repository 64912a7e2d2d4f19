import subprocess
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

import gmm_matlab_port as gmm
from gmm_matlab_port.octave.session.installation import find_octave
from gmm_matlab_port.octave.verify.comparison import compare
from gmm_matlab_port.octave.verify.program import FUNCTIONS, REFERENCE, functions_in, opened
from tests.helpers import MODELS, random_model


@pytest.fixture(scope="module")
def source(pytestconfig):
    given = pytestconfig.getoption("--matlab-dir")
    return given and pytestconfig.invocation_params.dir / Path(given).expanduser()


@pytest.fixture(scope="module")
def program(needs_octave, source):
    with opened(source) as copy:
        yield copy


@pytest.mark.parametrize("function", FUNCTIONS)
def test_both_languages_agree(program, source, function):
    if function not in functions_in(source):
        pytest.skip("not in the folder")
    worst = compare(program, function)
    assert worst.agrees, worst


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
def test_an_altered_file_is_caught(needs_octave, function, old, new, caught):
    text = (REFERENCE / f"{function}.m").read_text()
    assert old in text
    Path(f"{function}.m").write_text(text.replace(old, new))
    with opened(Path.cwd()) as copy:
        worst = compare(copy, function)
    assert not worst.agrees
    assert worst.what.startswith(caught)


def test_the_files_run_on_octaves_own_draws_and_graphics(needs_statistics):
    script = f"""
        warning('off', 'all'); addpath('{REFERENCE.as_posix()}');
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


def test_a_saved_model_has_the_same_pdf_and_posterior_in_octaves_own_package(needs_statistics):
    sizes = [(1, 1), (1, 3), (3, 1), (2, 3), (3, 3)]
    models = [random_model(k, d, model) for k, d in sizes for model in MODELS]
    samples = [gm.random(6) for gm in models]
    gmm.save("given.mat", models=models, samples=samples)
    script = """
        pkg load statistics; load given.mat;
        for j = 1:numel(models)
            g = gmdistribution(models{j}.mu, models{j}.Sigma, models{j}.ComponentProportion);
            results{j} = [pdf(g, samples{j}), posterior(g, samples{j})];
        end
        save -v7 found.mat results
    """
    command = [find_octave(), "--quiet", "--no-history", "--eval", script]
    subprocess.run(command, capture_output=True, timeout=120, check=True)
    for gm, X, found in zip(models, samples, gmm.load("found.mat")["results"], strict=True):
        assert_allclose(found[:, 0], gm.pdf(X), rtol=1e-11)
        assert_allclose(found[:, 1:], gm.posterior(X), atol=1e-12)
