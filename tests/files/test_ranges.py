"""Parts of a file, the first sheet, and MATLAB's names for columns."""

from pathlib import Path

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_array_equal

import gmm_matlab_port as gmm
from gmm_matlab_port.files.tables.excel import sheet_cells

pytestmark = pytest.mark.filterwarnings("ignore::gmm_matlab_port.GMMWarning")
ROWS = [["a", "b", "c"], [1.5, None, 3.5], [4.5, 5.5, 6.5], [7.5, None, 9.5], [0.5, 1.5, 2.5]]
X = np.array([[np.nan] * 3, *ROWS[1:]], float)


@pytest.fixture(params=["a.csv", "a.xlsx"])
def file(request):
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    book.save("a.xlsx")
    Path("a.csv").write_text("".join(",".join(str(c or "") for c in r) + "\n" for r in ROWS))
    return request.param


@pytest.mark.parametrize(
    ("area", "expected"),
    [
        ("A2:B4", X[1:4, :2]),
        ("B2:B4", X[1:4, 1:2]),
        ("$A$3:$C$3", X[2:3]),
        ("A1:C3", X[:3]),
        ("b:c", X[1:, 1:]),
        ("B:B", X[1:, 1:2]),
        ("3:4", X[2:4]),
        ("B3", X[2:, 1:]),
        ("A2:B2", X[1:2, :2]),
        ([2, 1, 3, 3], X[1:3]),
    ],
)
def test_a_range_is_its_rectangle(file, area, expected):
    assert_array_equal(gmm.readmatrix(file, "Range", area), expected, strict=True)


def test_a_tables_range_may_begin_with_names(file):
    assert gmm.readtable(file, Range="C1:C3").to_dict("list") == {"c": [3.5, 6.5]}
    assert gmm.readtable(file, Range="C2:C3").to_dict("list") == {"Var1": [3.5, 6.5]}


@pytest.mark.parametrize(("area", "message"), [("A9:B12", "no cells"), ("Prices", "must be like")])
def test_a_wrong_range(file, area, message):
    with pytest.raises(gmm.GMMError, match=message):
        gmm.readmatrix(file, Range=area)


def test_lines_keep_the_files_numbers():
    Path("a.csv").write_text("x,y\n" + "1.5,2.5\n2.5,1.5\n" * 3 + "oops,1.5\n3.5,2.5\n")
    with pytest.raises(gmm.GMMError, match="line 8 holds 'oops'"):
        gmm.readmatrix("a.csv", Range="A3", Columns="auto")


def test_raw_cells(file):
    assert sheet_cells(Path("a.xlsx")).tolist() == ROWS
    assert sheet_cells(Path("a.xlsx"), 1.0, "B1:B2").tolist() == [["b"], [None]]


def test_the_first_sheet_is_read_however_small():
    gmm.writematrix([[1.5, 2.5]], "a.xlsx")
    gmm.writematrix(np.random.default_rng(0).random((30, 2)), "a.xlsx", Sheet="Data")
    with pytest.warns(gmm.GMMWarning, match="and not 'Data'"):
        assert gmm.readmatrix("a.xlsx").tolist() == [[1.5, 2.5]]
    assert len(gmm.readtable("a.xlsx")) == 1
    assert len(gmm.readmatrix("a.xlsx", Columns="auto")) == 30


def test_valid_names():
    names = {
        "Annual Income (k$)": "AnnualIncome_k__",
        "petal width": "petalWidth",
        "Sepal.Length": "Sepal_Length",
        "Sepal-Length": "Sepal_Length_1",
        "1st": "x1st",
        "% fat": "x_Fat",
        "end": "xEnd",
        "": "Var8",
        "größe": "gr__e",
    }
    Path("a.csv").write_text(",".join(names) + ("\n1.5" + ",2.5" * 8) * 3 + "\n", "utf-8")
    assert list(gmm.readtable("a.csv", VariableNamingRule="modify")) == list(names.values())
    assert list(gmm.readtable("a.csv"))[:7] == list(names)[:7]
