"""Draws under Octave: MATLAB's own outputs, and loops that draw from a preview of the stream."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import multivariate_normal

import gmm_matlab_port as gmm
from gmm_matlab_port.octave import OctaveError
from gmm_matlab_port.octave.session.draws import Record
from tests.helpers import ROOT

CASES = json.loads((ROOT / "tests" / "fixtures" / "matlab_more_outputs.json").read_text())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["matlab"][:60])
def test_a_script_gives_matlabs_draws(run_m, case):
    inputs = {
        name: np.array(list(value), object if name == "Y" else float)
        for name, value in case.get("inputs", {}).items()
    }
    gmm.save("ionosphere.mat", unused=0, **inputs)
    start, _, shown = case["matlab"].rpartition("; ")
    found = run_m(f"load ionosphere; {start}; v = {{{shown}}};")["v"]
    values = np.concatenate([np.ravel(value, "F") for value in found])
    assert_allclose(values, case["expected"], 0, case["tolerance"])


LOOP = """
for i = 1:400
    if rand < 0.5, x{i} = randn(1, 2); else, x{i} = rand(2); end
    if mod(i, 150) == 0, x{i} = gamrnd(2, 1); elseif i == 200, s = rng; elseif i == 260, rng(s); end
end
"""


def python_loop():
    for i in range(1, 401):
        x = gmm.randn(1, 2) if gmm.rand() < 0.5 else gmm.rand(2)
        if i % 150 == 0:
            x = gmm.gamrnd(2, 1)
        elif i == 200:
            saved = gmm.rng()
        elif i == 260:
            gmm.rng(saved)
        yield x


@pytest.mark.parametrize("start", ["rng(3);", "rand('state', 3); randn('state', 3);"])
def test_a_loop_of_small_draws_has_the_streams_digits(run_m, octave, start):
    found = run_m(start + LOOP)["x"]
    for name, arguments in re.findall(r"(\w+)\((.*?)\)", start):
        getattr(gmm, name)(*["state"] * ("state" in arguments), 3)
    for ours, expected in zip(found, python_loop(), strict=True):
        assert_array_equal(ours, np.squeeze(expected))
    assert octave.call("rand") == gmm.rand()


def test_draws_from_the_preview_are_recorded_with_their_lines(octave, monkeypatch):
    previews, preview = [], gmm.RandStream.preview
    monkeypatch.setattr(gmm.RandStream, "preview", lambda *a: previews.append(a) or preview(*a))
    Path("a.m").write_text("for i = 1:200\nu = rand;\nz = randn(3, 1);\nend")
    octave.run("a.m", seed=0, draws=(record := Record()))
    pair = ["a.m, line 2: rand draws 1 number", "a.m, line 3: randn draws 3 numbers"]
    assert list(map(str, record.calls)) == pair * 200 and 0 < len(previews) < 10
    assert (
        record.calls[-1].numbers[0][-1]
        == [(gmm.rand(), gmm.randn(3, 1)) for _ in range(200)][-1][1][-1]
    )


def test_octaves_own_functions_cannot_draw_from_the_preview(run_m):
    with pytest.raises(OctaveError, match="sprand draws"):
        run_m("for i = 1:20, rand; end, sprand(speye(2));")


def test_mvnpdf_of_one_point(run_m):
    found = run_m("S = [2 1; 1 3]; v = [mvnpdf([1 2], [0 1], S), mvnpdf([1; 2], [0; 1], S)];")
    assert_allclose(found["v"], multivariate_normal.pdf([1, 2], [0, 1], found["S"]), 1e-14)
    for Sigma in ("[1 2; 2 1]", "[2 1; 0 3]"):
        with pytest.raises(OctaveError, match="Sigma"):
            run_m(f"mvnpdf([1 2], [0 1], {Sigma});")


def test_crossval_calls_a_function_on_each_fold(run_m):
    found = run_m("""
        x = (1:12)';
        sums = crossval(@(train, test) [sum(train); sum(test)], x, 'kfold', 3);
        error_ = crossval('mse', x, 2 * x, 'Predfun', @(~, ~, x) x, 'Leaveout', 1);
        wrong = crossval('mcr', x, x > 3, 'Predfun', @(~, ~, x) x > 6, 'KFold', 4, 'MCReps', 2);
    """)
    tested = np.arange(1, 13) @ gmm.cvpartition(12, "KFold", 3).test("all")
    assert_array_equal(found["sums"], np.column_stack((78 - tested, tested)))
    assert (found["error_"], found["wrong"]) == (650 / 12, 0.25)
