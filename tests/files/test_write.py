"""Each type of column goes to a .mat file and back, or is refused by name."""

import datetime
from pathlib import Path

import pyarrow as pa
import pytest
import scipy.io

import gmm_matlab_port as gmm
from gmm_matlab_port.files.mat.contents import read_mat_table
from gmm_matlab_port.files.mat.variables import written_by_command
from gmm_matlab_port.files.write import write_mat_table

FILE = Path("a.mat")
LAST_MOMENT = datetime.datetime(9999, 12, 31, 23, 59, 59, 999_999)
COLUMNS = {
    "long": pa.array([1234567890123456789, -(2**63), 2**53 + 1]),
    "unsigned": pa.array([2**64 - 1, 0, 1], pa.uint64()),
    "short": pa.array([1, None, 3], pa.int16()),
    "flag": pa.array([True, False, True]),
    "unknown flag": pa.array([True, None, False]),
    "single": pa.array([1.5, None, 2], pa.float32()),
    "温度": pa.array(["0071", None, "a😀é"]),
    "blank": pa.array(["", "", ""]),
    "no text": pa.array([None, None, None], pa.string()),
    "kind": pa.array(["b", None, "a"]).dictionary_encode(),
    "far": pa.array([LAST_MOMENT, None, datetime.datetime(1, 1, 1, 0, 0, 0, 1)]),
    "fine": pa.array([1_700_000_000_123_456_789, None, -1], pa.timestamp("ns")),
    "zoned": pa.array([0, None, 1_720_000_000], pa.timestamp("s", "Europe/Paris")),
    "offset": pa.array([0, None, 5], pa.timestamp("s", "+05:30")),
    "span": pa.array([datetime.timedelta(days=200_000), None, datetime.timedelta(seconds=1.5)]),
}


def written(cells, name="cells"):
    write_mat_table(FILE, pa.table({"x": [0.5, 1.5, 2.5], "note": list("abc"), name: cells}))
    return {column.name: column.cells for column in read_mat_table(FILE, None).columns}[name]


@pytest.mark.needs_matio
@pytest.mark.parametrize("name", COLUMNS)
def test_a_column_comes_back(name):
    cells = COLUMNS[name]
    found = written(cells, name)
    assert found.to_pylist() == cells.to_pylist()
    if pa.types.is_timestamp(cells.type):
        assert found.type.tz == cells.type.tz


@pytest.mark.needs_matio
def test_a_day_in_the_year_9999():
    assert written(pa.array([LAST_MOMENT.date()] * 3))[0].as_py() == datetime.datetime(9999, 12, 31)


@pytest.mark.needs_matio
@pytest.mark.parametrize(
    "cells", [pa.array([2**53 + 1, None, 1]), pa.array([2**62 + 1, None, 1], pa.duration("ns"))]
)
def test_what_would_lose_digits_is_refused_by_name(cells):
    with pytest.raises(gmm.GMMError, match="olumn 'cells'"):
        written(cells)


def test_numbers_are_a_plain_matrix():
    write_mat_table(FILE, pa.table({"体重": [0.5, 1.5], "n": [2**53, 3]}))
    assert scipy.io.loadmat(FILE)["X"].tolist() == [[0.5, 2**53], [1.5, 3]]
    assert read_mat_table(FILE, "X").names == ["体重", "n"]
    assert written_by_command(FILE)
