"""The bytes of a .mat file, against SciPy's reader and the files from MATLAB that it ships."""

from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_array_equal

import gmm_matlab_port as gmm
from gmm_matlab_port.files.mat.layout import NUMBERS
from gmm_matlab_port.files.mat.values import cell_of
from gmm_matlab_port.files.mat.variables import (
    read_variables,
    write_model,
    write_variables,
    written_by_command,
)
from tests.helpers import quick, random_model

SCIPYS_FILES = Path(scipy.io.matlab.__file__).parent / "tests" / "data"


def assert_same(ours, theirs):
    """Compare a stored value with SciPy's reading of it."""
    if isinstance(ours, str):
        assert ours == "".join(theirs.flat)
    elif isinstance(ours, dict):
        for name in theirs.dtype.names or ():
            assert_same(ours[name], theirs[name].item())
    elif scipy.sparse.issparse(ours):
        assert_array_equal(ours.toarray(), theirs.toarray())
    elif ours.dtype.names:
        for name in theirs.dtype.names:
            assert_same(ours[name], theirs[name])
    elif ours.dtype == object:
        assert ours.shape == theirs.shape
        for pair in zip(ours.flat, theirs.flat, strict=True):
            assert_same(*pair)
    elif ours.size or theirs.size:
        assert ours.shape == theirs.shape
        assert_array_equal(ours, theirs)


@pytest.mark.skipif(not SCIPYS_FILES.is_dir(), reason="this SciPy has no test data")
def test_files_from_matlab_4_to_8_in_both_byte_orders():
    objects = ("testfunc", "testhdf5", "testmatlabstring")
    files = [f for f in SCIPYS_FILES.glob("test*_[4-8]*.mat") if not f.name.startswith(objects)]
    assert len(files) > 70
    for file in files:
        theirs, ours = scipy.io.loadmat(file, spmatrix=False), read_variables(file)
        assert list(ours) == [name for name in theirs if not name.startswith("__")]
        write_variables(Path("again.mat"), ours)
        again = scipy.io.loadmat("again.mat", spmatrix=False)
        for name, value in ours.items():
            assert_same(value, theirs[name])
            assert_same(value, again[name])
    [sparse] = gmm.load(SCIPYS_FILES / "testsparse_4.2c_SOL2.mat").values()
    assert type(sparse) is scipy.sparse.csc_array
    assert gmm.load(SCIPYS_FILES / "testfunc_7.4_GLNX86.mat") == {"testfunc": "afunc"}
    logical = gmm.load(SCIPYS_FILES / "logical_sparse.mat")["sp_log_5_4"]
    assert (logical.dtype, logical.sum()) == (bool, 5)


NUMERIC = arrays(
    st.sampled_from([*NUMBERS, bool, np.complex64, np.complex128]),
    array_shapes(min_dims=2, max_dims=3, min_side=0, max_side=3),
)
VALUES = st.recursive(
    NUMERIC | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: cell_of(items, (len(items), 1)))
        | st.dictionaries(st.sampled_from(["a", "b_2", "n" * 63]), inner)
    ),
    max_leaves=6,
)


def described(value):
    if isinstance(value, str):
        return value
    if isinstance(value, dict):
        return {name: described(item) for name, item in value.items()}
    contents = list(map(described, value.flat)) if value.dtype == object else value.tobytes()
    return value.dtype, value.shape, contents


@quick
@given(st.lists(VALUES, min_size=4, max_size=4))
def test_stored_values_come_back_bit_for_bit(values):
    variables = dict(zip("abcd", values, strict=True))
    write_variables(Path("a.mat"), variables)
    assert described(read_variables(Path("a.mat"))) == described(variables)


def test_whole_doubles_stored_as_bytes_are_doubles():
    scipy.io.savemat("a.mat", {"X": np.uint8([[10, 250]])})
    data = bytearray(Path("a.mat").read_bytes())
    assert data[144] == 9  # The class byte says uint8. MATLAB stores such doubles just so.
    data[144] = 6
    Path("a.mat").write_bytes(data)
    X = gmm.load("a.mat")["X"]
    assert np.subtract(*X) == -240 and X.flags.writeable


def test_a_damaged_model_is_never_misread():
    gmm.save("a.mat", random_model(2, 2))
    whole, Sigma = Path("a.mat").read_bytes(), gmm.load("a.mat")["gm"].Sigma
    for place in range(129, len(whole), 7):
        Path("cut.mat").write_bytes(whole[:place])
        with pytest.raises(gmm.GMMError, match="truncated"):
            gmm.load("cut.mat")
        Path("bad.mat").write_bytes(whole[:place] + bytes([whole[place] ^ 4]) + whole[place + 1 :])
        try:
            found = gmm.load("bad.mat")["gm"]
        except gmm.GMMError:
            continue
        assert_array_equal(found.Sigma, Sigma)


def test_only_a_commands_untouched_output_counts_as_its_own():
    path, gm = Path("a.mat"), random_model(2, 2)
    write_model(path, gm)
    assert written_by_command(path)
    with path.open("ab") as file:  # As MATLAB's -append does, this keeps the header.
        scipy.io.savemat(file, {"x": 1.0}, do_compression=True)
    assert list(gmm.load(path)) == ["gm", "x"] and not written_by_command(path)
    gmm.save(path, gm)
    assert not written_by_command(path)
