"""Values, calls and processes."""

import gc
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis.extra import numpy as arrays
from numpy.testing import assert_array_equal

import gmm_matlab_port as gmm
from gmm_matlab_port.octave import Octave, OctaveError, TimeLimitError, assert_same
from gmm_matlab_port.octave.adapt.served import SERVED
from gmm_matlab_port.octave.session.installation import find_octave
from tests.helpers import quick

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="uses a shell script")
TYPES = ["f8", "f4", "i1", "u1", "i2", "u2", "i4", "u4", "u8", "?"]


@quick
@given(
    X=arrays.arrays(
        arrays.st.sampled_from(TYPES), arrays.array_shapes(min_dims=3, max_dims=3, min_side=0)
    )
)
def test_an_array_crosses_with_its_class_and_order(octave, X):
    [back] = octave.call_stored("permute", 1, [X, np.array([[3.0, 1, 2]])])
    assert back.dtype == X.dtype
    assert_array_equal(np.atleast_3d(back), X.transpose(2, 0, 1))


def test_nested_values_cross_both_ways(octave):
    gm = gmm.gmdistribution([[1, 2], [3, 5]], [1, 4])
    value = {"text": "größe 混合 🙂", "cells": [gm, "a", {"z": 1 + 2j}], "none": None, "k": 3}
    back = octave.call("deal", value)
    assert back["text"] == value["text"] and back["cells"][1:] == ["a", {"z": 1 + 2j}]
    assert back["k"] == 3 and back["none"].size == 0
    assert_array_equal(back["cells"][0].mu, gm.mu)
    assert octave.call("class", gm) == "gmdistribution"
    assert octave.call("rdivide", np.array([1, 3]), 2).tolist() == [0.5, 1.5]
    assert octave.call("size", np.ones(3)).tolist() == [3, 1]


def test_an_infinite_imaginary_part_leaves_the_real_one(octave):
    assert octave.call("complex", [1, 2], [np.inf, 3]).tolist() == [complex(1, np.inf), 2 + 3j]


def test_a_million_rows_cross_to_the_last_bit(octave):
    X = np.random.default_rng(0).standard_normal((1_000_000, 2))
    assert np.array_equal(octave.call("uminus", X), -X)


def test_a_users_function_gets_a_seed_and_leaves_pythons_stream_alone(octave):
    Path("noisy.m").write_text("function [y, s] = noisy(x)\ny = x + randn(size(x)); s = std(y);")
    y, s = octave.call("noisy", np.zeros(3), nargout=2, seed=42)
    assert y.round(4).tolist() == [-0.5382, 0.8672, 0.976]
    assert gmm.randn() == 0.5376671395461
    assert_same(np.std(y, ddof=1), s)
    with pytest.raises(AssertionError, match="the divisor n for n - 1"):
        assert_same(np.std(y), s)


def test_an_edited_file_is_read_again(octave):
    for number in (1, 2):
        Path("edited.m").write_text(f"function y = edited()\ny = {number};")
        os.utime("edited.m", (number, number))
        assert octave.call("edited") == number


def test_an_error_has_its_place_and_identifier_and_the_session_goes_on(octave):
    Path("fails.m").write_text("function fails()\n\nfitgmdist(rand(5, 1), 9);")
    with pytest.raises(OctaveError, match=r"^fails.m, line 3: X has 5") as caught:
        octave.call("fails", nargout=0)
    assert caught.value.identifier == "stats:gmdistribution:TooManyClusters"
    assert octave.call("plus", 1, 2) == 3


def test_every_function_with_matlabs_name_is_served():
    toolbox = {name for name in gmm.__all__ if ".toolbox." in getattr(gmm, name).__module__}
    assert {"gmm_gen", "icdf"} == toolbox - SERVED  # Of a mixture, MATLAB has neither.


def test_models_that_a_script_drops_are_freed(run_m):
    def models():
        return sum(isinstance(value, gmm.gmdistribution) for value in gc.get_objects())

    before = models()
    found = run_m("for i = 1:50, gm = gmdistribution(i, 1); if i == 7, kept = {gm}; end, end")
    assert (found["gm"].mu, found["kept"][0].mu) == (50, 7)
    gc.collect()
    assert models() <= before + 2


@pytest.mark.parametrize("turn", [1, 2])
def test_a_test_that_ends_octave_leaves_the_next_one_a_session(octave, turn):
    assert octave.call("plus", turn, 1) == turn + 1
    with pytest.raises(gmm.GMMError, match="exit has ended"):
        octave.call("exit", nargout=0)


def test_no_port_is_opened(octave):
    process = psutil.Process(int(octave.call("getpid")))
    assert process.net_connections("all") == []


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE or process.wait(5) or True
    except psutil.NoSuchProcess:
        return True


@posix_only
def test_only_octave_and_what_it_started_are_ended(needs_octave):
    with Octave() as octave:
        mine = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
        _, orphan = octave.call("system", "sleep 60 > /dev/null 2>&1 & echo $!", nargout=2)
        theirs = [psutil.Process(int(number)) for number in (octave.call("getpid"), orphan)]
    assert all(map(is_gone, theirs))
    mine.communicate(b"\n")
    assert mine.returncode == 0


@pytest.mark.parametrize(
    "code", ["while true, end", "fitgmdist(randn(500, 2), 3, 'Replicates', 1e8);"]
)
def test_the_time_limit_holds_on_either_side(needs_octave, code):
    with Octave(timeout=None) as octave:
        process = psutil.Process(int(octave.call("getpid")))
        octave.timeout = 0.3
        with pytest.raises(TimeLimitError, match="time limit"):
            octave.call("eval", code, nargout=0)
        assert is_gone(process)
        with pytest.raises(gmm.GMMError, match="session has ended"):
            octave.call("pi")


def program(monkeypatch, text):
    path = Path("Program Files", "my octave").resolve()
    path.parent.mkdir()
    path.write_text(text)
    path.chmod(0o755)
    monkeypatch.setenv("OCTAVE_EXECUTABLE", str(path))


@posix_only
def test_octaves_path_may_have_a_space(needs_octave, monkeypatch):
    program(monkeypatch, f"#!/bin/sh\nexec '{find_octave()}' \"$@\"\n")
    with Octave() as octave:
        assert octave.call("plus", 1, 2) == 3


@posix_only
@pytest.mark.parametrize(
    ("text", "reason"),
    [("#!/bin/sh\necho no libfoo; exit 127\n", "status 127. no libfoo"), ("junk", "format")],
)
def test_an_octave_that_cannot_start_is_explained(monkeypatch, text, reason):
    program(monkeypatch, text)
    with pytest.raises(gmm.GMMError, match=f"could not start.*{reason}.*OCTAVE_EXECUTABLE"):
        Octave()


@posix_only
def test_the_newest_installed_octave_is_found_off_the_path(monkeypatch):
    for version in ("9.4.0", "11.1.0"):
        path = Path(f"GNU Octave/Octave-{version}/mingw64/bin/octave-cli.exe").resolve()
        path.parent.mkdir(parents=True)
        path.touch(0o755)
    monkeypatch.delenv("OCTAVE_EXECUTABLE", raising=False)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("ProgramFiles", str(Path.cwd()))
    assert find_octave() == str(path)


@posix_only
def test_a_conda_octave_is_told_its_home(monkeypatch):
    Path("conda-meta").mkdir()
    program(monkeypatch, '#!/bin/sh\necho "home is ${OCTAVE_HOME##*/}"; exit 1\n')
    with pytest.raises(gmm.GMMError, match=f"home is {Path.cwd().name}"):
        Octave()


@posix_only
def test_a_snap_gets_its_files_in_the_home_folder(needs_octave, monkeypatch):
    real = find_octave()
    Path("snap").mkdir()
    monkeypatch.setenv("HOME", str(Path.cwd()))
    monkeypatch.chdir("snap")
    program(monkeypatch, f"#!/bin/sh\nexec '{real}' \"$@\"\n")
    with Octave() as octave:
        folders = [
            Path(octave.call("getenv", f"GMM_PORT_{name}")) for name in ("FOLDER", "HARNESS")
        ]
    assert all(folder.is_relative_to(Path.home()) for folder in folders)
