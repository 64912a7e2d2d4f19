"""`load` on files that MATLAB, Octave, SciPy and mat-io wrote."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
from numpy.testing import assert_array_equal

import gmm_matlab_port as gmm
from gmm_matlab_port.octave.session.channel import find_octave
from tests.helpers import MATLAB_SAVED, SHARED, birds, needs_shared

TEXTS = ["température", "体重", "a😀b"]


def leaves(value):
    if isinstance(value, pd.DataFrame):
        value = [cells.to_numpy() for _, cells in value.items()]
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list) or (isinstance(value, np.ndarray) and value.dtype == object):
        return [leaf for item in value for leaf in leaves(item)]
    return [value]


def test_values_are_plain():
    cells = np.empty((2, 2), object)
    cells[:] = [[1.0, "a"], ["", np.empty((0, 0))]]
    scipy.io.savemat(
        "a.mat",
        {
            "y": np.array([[1.0], [2.0], [2.0]]),
            "row": np.uint8([[1, 2]]),
            "s": {"k": 2.0, "on": True, "z": 1 + 2j, "id": np.uint64(2**64 - 1)},
            "vector": np.array([[1.0], ["a"]], object),
            "cells": cells,
            "chars": np.array(["setosa", "virginica"]),
            "people": np.array([("a", 1.0), ("b", 2.0)], [("name", object), ("age", object)]),
            "pages": np.ones((1, 1, 3)),
            "none": np.empty((0, 3)),
        },
    )
    found = gmm.load("a")
    assert np.mean(np.array([1, 2, 2]) == found["y"]) == 1
    assert_array_equal(found["row"], np.uint8([1, 2]), strict=True)
    assert repr(found["s"]) == repr({"k": 2.0, "on": True, "z": 1 + 2j, "id": 2**64 - 1})
    assert (found["vector"], found["chars"]) == ([1.0, "a"], ["setosa", "virginica"])
    assert found["people"] == [{"name": "a", "age": 1.0}, {"name": "b", "age": 2.0}]
    assert (*found["cells"].flat[:3], len(found["cells"][1, 1])) == (1.0, "a", "", 0)
    assert (found["pages"].shape, found["none"].shape) == ((1, 1, 3), (0, 3))


def test_names_pick_variables():
    scipy.io.savemat("a.mat", {"X1": 1.0, "X2": 2.0, "y": 3.0})
    assert gmm.load("a.mat", "y", "X1") == {"y": 3, "X1": 1}
    assert gmm.load("a.mat", "X*") == {"X1": 1, "X2": 2}
    with pytest.raises(gmm.GMMError, match=r"no variable 'Y'. It holds X1, X2 and y"):
        gmm.load("a.mat", "Y")
    with pytest.raises(gmm.GMMError, match="takes names"):
        gmm.load("a.mat", "-regexp", "X.")


@pytest.mark.parametrize("text", TEXTS)
def test_text_that_scipy_wrote(text):
    scipy.io.savemat("a.mat", {"t": text, "rows": np.array([text, "x"]), "X": np.eye(2)})
    assert gmm.load("a.mat", "t", "rows") == {"t": text, "rows": [text, "x"]}
    assert_array_equal(gmm.readmatrix("a.mat"), np.eye(2))


@pytest.mark.parametrize("version", ["-v6", "-v7"])
def test_octaves_small_char_matrices(needs_octave, version):
    script = (
        "a = ['ab'; 'cd']; c = {a, ['x'; 'y'; 'z'], 1}; s.a = a; s.k = 2; z = 5; zz = a;"
        f"save {version} a.mat a c s z zz"
    )
    subprocess.run([find_octave(), "--norc", "--no-history", "--eval", script], check=True)
    a = ["ab", "cd"]
    expected = {"a": a, "c": [a, ["x", "y", "z"], 1], "s": {"a": a, "k": 2}, "z": 5, "zz": a}
    assert gmm.load("a.mat") == expected
    gmm.save("a.mat", new=1, Append=True)
    assert gmm.load("a.mat") == expected | {"new": 1}


def test_mat_says_that_any_file_has_variables():
    gmm.save("a.mat", x=1, y=2)
    for name in ("b.dat", "c"):
        Path(name).write_bytes(Path("a.mat").read_bytes())
    assert gmm.load("b.dat", "-mat", "x") == {"x": 1}
    assert gmm.load("c", "-mat") == gmm.load("a", "-mat") == {"x": 1, "y": 2}


@pytest.mark.parametrize("value", [np.array(["", ""]), {}, np.array([[1.0]], object)], ids=repr)
def test_a_damaged_size_is_refused(value):
    scipy.io.savemat("a.mat", {"x": value})
    data = bytearray(Path("a.mat").read_bytes())
    data[160:168] = np.int32([2**30, data[164]]).tobytes()
    Path("a.mat").write_bytes(data)
    with pytest.raises(gmm.GMMError, match="more items than there are bytes"):
        gmm.load("a.mat")


@pytest.mark.needs_matio
def test_a_damaged_size_inside_an_object_is_refused():
    import matio

    table = pd.DataFrame({"a": [1.0, 2.0]})
    matio.save_to_mat("a.mat", {"T": table}, version="v7", do_compression=False)
    data = bytearray(Path("a.mat").read_bytes())
    data[data.rindex(np.int32([1, 0, 5, 8]).tobytes()) + 19] = 0x7F
    Path("a.mat").write_bytes(data)
    with pytest.raises(gmm.GMMError, match="more items than there are bytes"):
        gmm.load("a.mat")


@pytest.mark.needs_matio
@pytest.mark.parametrize("version", ["v7", "v7.3"])
def test_enumerations_and_sparse_matrices(version):
    import enum

    import matio
    from matio.utils.matclass import MatlabEnumerationArray, MatlabOpaque

    Colour = enum.Enum("Colour", {"red": {"val": np.ones((1, 1))}, "blue": {"val": np.eye(1) * 2}})
    colours = MatlabEnumerationArray(np.array([[Colour.blue, Colour.red, Colour.blue]]), "Colour")
    variables = {"c": colours, "mine": MatlabOpaque({"c": colours[:, 1:2]}, "Mine")}
    matio.save_to_mat(
        "a.mat", variables | {"S": scipy.sparse.csc_array(np.eye(2))}, version=version
    )
    found = gmm.load("a.mat")
    assert (found["c"], found["mine"]) == (["blue", "red", "blue"], {"c": "red"})
    assert type(found["S"]) is scipy.sparse.csc_array


def test_version_4():
    X = np.uint8([[10, 250], [1, 2], [3, 5]])
    scipy.io.savemat("a.mat", {"X": X, "note": "old"}, format="4")
    found = gmm.load("a.mat")
    assert_array_equal(found["X"], X.astype(float), strict=True)
    assert found["note"] == "old"


@pytest.mark.parametrize(
    "text",
    [
        "   1.0000000e+00  -2.5000000e+00\r\n   NaN   Inf\r\n",
        "% a note, and more\n1\t-2.5\t\n\nNaN\tInf\t% another\n",
        "\ufeff1, -2.5\nNaN,Inf",
    ],
)
def test_ascii_text(text):
    for name in ("a.txt", "b", "c.mat"):
        Path(name).write_text(text, "utf-8")
    for X in (gmm.load("a.txt"), gmm.load("b"), gmm.load("c.mat", "-ascii")):
        assert_array_equal(X, [[1, -2.5], [np.nan, np.inf]])


@pytest.mark.parametrize("text", ["x y\n1 2", "1 2\n3", "1,5 2,5\n3,5 4,5", "1,5;2,5", "% only"])
def test_other_text_is_sent_to_readmatrix(text):
    Path("a.txt").write_text(text)
    with pytest.raises(gmm.GMMError, match="Read it with readmatrix"):
        gmm.load("a.txt")


def test_without_matio_only_objects_are_refused(monkeypatch):
    monkeypatch.setitem(sys.modules, "matio", None)
    Path("new.mat").write_bytes(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
    for call in (
        lambda: gmm.load("new.mat"),
        lambda: gmm.save("t.mat", T=pd.DataFrame({"a": [1]})),
    ):
        with pytest.raises(gmm.GMMError, match="pip install mat-io"):
            call()
    gmm.save("a.mat", gm=gmm.gmdistribution([[0], [4]], 1), X=np.eye(2))
    assert gmm.load("a.mat")["gm"].mu.tolist() == [[0], [4]]


@needs_shared
def test_without_matio_the_arrays_beside_an_object_are_read(monkeypatch):
    monkeypatch.setitem(sys.modules, "matio", None)
    file = MATLAB_SAVED / "random100_workspace.mat"
    with pytest.raises(gmm.GMMError, match=r"objects in gm, and .*pip install mat-io"):
        gmm.load(file)
    assert gmm.load(file, "gmPDF") == {"gmPDF": "@(x,y)reshape(pdf(gm,[x(:),y(:)]),size(x))"}
    assert gmm.readmatrix(file, Variable="data").shape == (100, 2)


@pytest.mark.needs_matio
def test_matio_leaves_pandas_options_alone():
    code = (
        "import pandas as pd, gmm_matlab_port as gmm\n"
        "pd.options.future.infer_string = False\n"
        "gmm.save('a.mat', T=pd.DataFrame({'a': ['é', None]}))\n"
        "a = gmm.load('a.mat')['T'].a\n"
        "assert a[0] == 'é' and a.isna()[1] and not pd.options.future.infer_string"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.needs_matio
@pytest.mark.parametrize("version", ["v7", "v7.3"])
def test_objects_that_hold_cells_of_text_models_and_themselves(version):
    import matio
    from matio.utils.matclass import MatlabOpaque

    model = MatlabOpaque({"mu": np.eye(2), "Sigma": np.eye(2), "Iters": 12.0}, "gmdistribution")
    table = pd.DataFrame({"kind": pd.Series(["setosa", "体重"], dtype=object), "x": [1.0, 2.0]})
    owner = MatlabOpaque({"models": np.array([model, model]), "T": table}, "Mine")
    owner.properties["unused"] = MatlabOpaque({"mu": np.empty((0, 0))}, "gmdistribution")
    owner.properties["parent"] = owner
    matio.save_to_mat("a.mat", {"mine": owner}, version=version)
    found = gmm.load("a.mat")["mine"]
    assert [gm.NumIterations for gm in found["models"]] == [12, 12]
    assert found["T"].kind.tolist() == ["setosa", "体重"]
    assert len(found["parent"]) == len(found["unused"]) == 0


@needs_shared
@pytest.mark.needs_matio
def test_every_file_from_matlab_gives_plain_values_that_can_be_saved_again():
    files = sorted(SHARED.glob("data/*/*.mat"))
    assert len(files) >= 15
    for file in files:
        found = gmm.load(file)
        for leaf in leaves(found):
            assert "matio" not in type(leaf).__module__
            assert getattr(leaf, "ndim", 1) != 2 or 1 not in leaf.shape
        if "nested" not in file.name:  # It has thousands of models.
            gmm.save("again.mat", found)
            assert list(gmm.load("again.mat")) == list(found)


@needs_shared
@pytest.mark.needs_matio
def test_matlabs_own_models():
    gm = gmm.load(MATLAB_SAVED / "birds_GMModel.mat")["GMModel"]
    assert gm.NlogL == 43467.41049599277
    assert gm.posterior(birds(), nargout=2)[1] == pytest.approx(gm.NlogL, rel=1e-13)
    saved = gmm.load(MATLAB_SAVED / "replicates_models.mat")
    assert [gm.NumComponents for gm in saved["GMModels"]] == list(range(1, 11))
    assert [gm.BIC for gm in saved["GMModels"]] == saved["BIC"].tolist()


@needs_shared
def test_unassigned_cells_are_empty():
    cells = gmm.load(MATLAB_SAVED / "replicates_data.mat")["cell_T15_point_train"]
    assert (cells.shape, len(cells[0, 0]), cells[1, 10].shape) == ((4, 40), 0, (21, 2))


@needs_shared
@pytest.mark.needs_matio
def test_matlabs_own_tables():
    found = gmm.load(MATLAB_SAVED / "matio_tables_v73.mat")
    assert found["cat_ordered"].tolist() == ["small", "medium", "large"]
    assert found["cat_array"].tolist() == [["low", "medium"], ["high", "low"]]
    assert found["table_time"].iloc[0].tolist() == [pd.Timestamp(2020, 1, 1), pd.Timedelta("30s")]
    assert found["table_with_objects"].iloc[0, 0] == {"field1": 123, "field2": "abc"}


@pytest.mark.needs_matio
def test_tables_need_no_option_that_pandas_will_remove(monkeypatch):
    monkeypatch.setattr("gmm_matlab_port.files.mat.objects._STRINGS", "future.removed")
    gmm.save("a.mat", T=pd.DataFrame({"a": [1.5, 2.5]}))
    assert gmm.load("a.mat")["T"].a.tolist() == [1.5, 2.5]


@pytest.mark.parametrize("is_compressed", [False, True])
def test_cells_of_one_layout_keep_their_own_numbers(is_compressed):
    generator = np.random.default_rng(0)
    kinds = [np.float64, np.float32, np.uint8, np.int16, np.complex128, bool]
    shapes = [(1, 1), (1, 2), (1, 5), (3, 2), (2, 2, 2), (0, 0)]
    cells = [(3 * generator.random(s) - 1).clip(0).astype(k) for k in kinds for s in shapes * 3]
    scipy.io.savemat("a.mat", {"c": np.fromiter(cells, object)}, do_compression=is_compressed)
    for found, cell in zip(gmm.load("a.mat")["c"], cells, strict=True):
        assert np.array_equal(np.reshape(found, cell.shape), cell)
        assert cell.size == 1 or (found.dtype == cell.dtype and found.flags.writeable)
