"""What `save` writes, as SciPy, Octave and `load` read it."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
from numpy.testing import assert_array_equal

import gmm_matlab_port as gmm
from gmm_matlab_port.files.mat import variables as mat_file
from gmm_matlab_port.files.mat.values import FunctionText
from gmm_matlab_port.octave.session.session import find_octave
from tests.helpers import MATLAB_SAVED, needs_shared, random_model

MODEL = random_model(3, 2, names=("température", "体重😀"))


def test_every_form():
    gmm.save("a", {"x": 1}, y="two")
    gmm.save("a", MODEL, Append=True)
    gmm.save("a", "-append", x=[MODEL, {"deep": [MODEL, "a", []]}])
    gmm.save("a", {"path": True}, "Append", True)
    gmm.save(path="a", z=None, append=True)
    found = gmm.load("a")
    assert list(found) == ["x", "y", "gm", "path", "z"]
    assert (found["y"], found["path"], found["x"][1]["deep"][1:]) == ("two", True, ["a", []])
    for gm in (found["gm"], found["x"][0], found["x"][1]["deep"][0]):
        assert_array_equal(gm.Sigma, MODEL.Sigma)
    gmm.save("a", gm=MODEL)
    assert list(gmm.load("a")) == ["gm"]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (3, np.float64([[3]])),
        (2**63 - 1, np.int64([[2**63 - 1]])),
        ([1, 2.5], np.float64([[1, 2.5]])),
        ([[1, 2], [3, 4]], np.float64([[1, 2], [3, 4]])),
        (np.arange(2, dtype=">i2"), np.int16([[0], [1]])),
        (np.array([1, 2]), np.float64([[1], [2]])),
        (np.int64(3), np.float64([[3]])),
        (np.array([1, 2**53 + 1]), np.int64([[1], [2**53 + 1]])),
        (pd.Series([1.5, 2]), np.float64([[1.5], [2]])),
        (np.eye(3, dtype=np.float32)[::2], np.float32([[1, 0, 0], [0, 0, 1]])),
        (np.array([True, False]), np.array([[True], [False]])),
    ],
    ids=repr,
)
def test_the_class_and_shape_that_matlab_sees(value, expected):
    gmm.save("a.mat", x=value)
    assert_array_equal(scipy.io.loadmat("a.mat", mat_dtype=True)["x"], expected, strict=True)


@pytest.mark.needs_matio
def test_labels_are_doubles_at_any_depth_and_in_tables():
    idx = np.array([1, 2])
    table = pd.DataFrame({"idx": idx, "nullable": pd.array(idx), "id": idx + 2**60})
    gmm.save("a.mat", s={"cells": [idx, "a"]}, T=table)
    found = gmm.load("a.mat")
    assert found["s"]["cells"][0].dtype == np.float64
    assert found["T"].dtypes.tolist() == [np.float64, np.float64, np.int64]


def test_a_function_handle_stays_one():
    gmm.save("a.mat", s={"f": FunctionText("@(x) x + 1"), "k": 2})
    found = gmm.load("a.mat")["s"]
    assert found == {"f": "@(x) x + 1", "k": 2} and isinstance(found["f"], FunctionText)


def test_octave_reads_it_all_and_what_it_saves_comes_back(needs_octave):
    large = np.arange(200_000.0).reshape(-1, 2)
    sparse = scipy.sparse.csr_array([[0, 2], [3, 0]])
    gmm.save("a.mat", gm=MODEL, c=["é😀", 2 + 1j, {}], X=large, S=sparse, L=sparse > 2, e="")
    script = (
        "load a.mat; printf('%s|', gm.VariableNames{:}, c{1}, class(c{3}), class(e),"
        "mat2str(size(gm.Sigma)), mat2str(c{2}), mat2str(X(end, :)), mat2str(full(S + L)));"
        "models = [gm gm]; rows = char('é', 'abc');"
        "save -v7 b.mat; save -v6 c.mat; X = X(1:2, :); save -ascii d.txt X"
    )
    Path("script.m").write_text(script)
    done = subprocess.run(
        [find_octave(), "--norc", "--no-history", "script.m"], capture_output=True
    )
    assert done.stdout.decode().split("|") == [
        *("température", "体重😀", "é😀", "struct", "char"),
        *("[2 2 3]", "2+1i", "[199998 199999]", "[0 2;4 0]", ""),
    ]
    for found in (gmm.load("b.mat"), gmm.load("c.mat")):
        assert (found["c"], found["rows"]) == (["é😀", 2 + 1j, {}], ["é", "abc"])
        assert [gm.VariableNames for gm in found["models"]] == [MODEL.VariableNames] * 2
        assert_array_equal(found["X"], large)
        assert_array_equal(found["S"].toarray(), sparse.toarray())
    assert gmm.load("d.txt").tolist() == [[0, 1], [2, 3]]


def test_a_generators_state_goes_back_into_rng():
    gmm.rng(7)
    gmm.randn(5)
    gmm.save("a.mat", s=gmm.rng())
    expected = gmm.rand(1, 700)
    stored = scipy.io.loadmat("a.mat")["s"][0, 0]
    assert (stored["State"].shape, stored["State"].dtype) == ((625, 1), np.uint32)
    gmm.rng(gmm.load("a.mat")["s"])
    assert_array_equal(gmm.rand(1, 700), expected)
    assert gmm.rng().Seed == 7


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((MODEL, "a.mat"), "name comes first"),
        (("a.mat",), "name those to save"),
        (("a.mat", "X", "y"), r"cannot look up 'X'.*save\(path, a=a"),
        (("a.mat", np.eye(2)), "needs a name for the ndarray"),
        (("a.mat", MODEL, MODEL), "gm twice"),
        (("a.mat", MODEL, "-ascii"), "np.savetxt"),
        (("a.mat", MODEL, "-v7.3"), "always writes version 7"),
        (("a.csv", MODEL), "must end in .mat"),
        (("a.mat", {"_x": 1}), "a variable named '_x'"),
        (("a.mat", {"s": {"Iris-setosa": 1}}), "field of s named 'Iris-setosa'"),
        (("a.mat", {"s": np.zeros(2, [("a b", float)])}), "field of s named 'a b'"),
        (("a.mat", {"s": {"f": [1, print]}}), r"s.f\[1\] is a builtin"),
        (("a.mat", {"x": [2**53 + 1, 0.5]}), "would lose digits"),
        (("a.mat", {"x": 10**400}), "would lose digits"),
        (("a.mat", {"x": np.ma.masked_equal([1, 2], 1)}), "masked"),
        (("a.mat", {"x": np.array([b"a"])}), "MATLAB does not have"),
        (("a.mat", {"x": np.broadcast_to(0.0, (2**28, 1))}), "x is larger than the 2 GB"),
    ],
)
def test_what_is_refused_leaves_the_old_file(arguments, cause):
    Path("a.mat").write_bytes(b"old")
    with pytest.raises(gmm.GMMError, match=cause):
        gmm.save(*arguments)
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == {"a.mat": b"old"}


def test_a_failed_save_leaves_the_old_file(monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    Path("a.mat").write_bytes(b"old")
    monkeypatch.setattr(mat_file, "header", fail)
    with pytest.raises(gmm.GMMError, match="No space left"):
        gmm.save("a.mat", MODEL)
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == {"a.mat": b"old"}


def test_appending_to_another_version_is_refused():
    scipy.io.savemat("a.mat", {"x": 1.0}, format="4")
    with pytest.raises(gmm.GMMError, match="version 5 to 7 only"):
        gmm.save("a.mat", y=2, Append=True)


@needs_shared
@pytest.mark.needs_matio
def test_appending_keeps_matlabs_objects_as_they_are():
    import matio

    Path("a.mat").write_bytes((MATLAB_SAVED / "drone_GMM.mat").read_bytes())
    gmm.save("a.mat", U=1, extra="new", Append=True)
    assert matio.load_from_mat("a.mat")["GMM"].classname == "gmdistribution"
    found = gmm.load("a.mat")
    assert (found["GMM"].NumIterations, found["U"], found["extra"]) == (48, 1, "new")


@pytest.mark.needs_matio
def test_tables_and_dates():
    table = pd.DataFrame({"x": [1.5, 2.5], "kind": ["é", "b"]}, index=["one", "two"])
    days = np.array(["9999-12-31", "NaT", "0001-01-01"], "datetime64[D]")
    gmm.save("a.mat", x=1)
    gmm.save("a.mat", s={"T": table, "gm": MODEL, "e": {}}, days=days, Append=True)
    found = gmm.load("a.mat")
    assert found["s"]["T"].to_dict() == table.to_dict()
    assert (found["x"], found["s"]["gm"].VariableNames) == (1, MODEL.VariableNames)
    assert_array_equal(found["days"], days)
    with pytest.raises(gmm.GMMError, match="T cannot be added"):
        gmm.save("a.mat", T=table, Append=True)


@pytest.mark.needs_matio
def test_a_tables_index_is_kept():
    table, day = pd.DataFrame({"x": [1.0, 2.0, 3.0]}), pd.Timestamp(2020, 1, 2)
    timed = table.set_axis(pd.date_range(day, periods=3, name="Time"))
    gmm.save("a.mat", whole=table, part=table[1:], timed=timed, day=day)
    found = gmm.load("a.mat")
    assert found["whole"].equals(table) and found["part"].x.to_dict() == {"1": 2, "2": 3}
    assert found["timed"].Time[0] == found["day"] == day


@pytest.mark.needs_matio
def test_the_levels_of_a_tables_names_are_joined():
    gmm.save("a.mat", T=gmm.summary(gmm.gmdistribution([[0], [5]], 4)))
    assert gmm.load("a.mat")["T"].to_dict("list") == {
        "Component": [1, 2],
        "Share": [0.5, 0.5],
        "Mean_x1": [0, 5],
        "SD_x1": [2, 2],
    }


def append_many(letter):
    for i in range(15):
        gmm.save("shared.mat", {f"{letter}{i}": np.full(1000, i)}, Append=True)


def test_threads_and_processes_append_at_once():
    code = (
        "import gmm_matlab_port as gmm\nprint(flush=True)\n"
        "for i in range(60): gmm.save('shared.mat', {f'p{i}': i}, Append=True)"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(append_many, "abcd"))
    assert len(scipy.io.whosmat("shared.mat")) == 120
    assert list(Path().iterdir()) == [Path("shared.mat")]


@pytest.mark.parametrize("holder", [[1], {"a": 1}])
def test_what_holds_itself_is_refused(holder):
    holder[0 if isinstance(holder, list) else "a"] = holder
    with pytest.raises(gmm.GMMError, match="holds itself"):
        gmm.save("a.mat", holder=holder)
    assert not list(Path().iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="There, old versions of filelock keep it.")
def test_a_process_that_dies_while_appending_does_not_keep_the_lock(monkeypatch):
    monkeypatch.setattr("gmm_matlab_port.files.paths._PATIENCE_SECONDS", 10)
    code = (
        "import os, pathlib\nfrom gmm_matlab_port.files.paths import atomically\n"
        "with atomically(pathlib.Path('a.mat'), locked=True): os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
    gmm.save("a.mat", x=1, Append=True)
    assert gmm.load("a.mat") == {"x": 1}
