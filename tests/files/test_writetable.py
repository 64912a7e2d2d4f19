"""`writetable` and `writematrix`. The expected text follows MATLAB's documentation."""

from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import gmm_matlab_port as gmm

T = pd.DataFrame({"x": [1 / 3, np.nan], "name": ['a,"b"', None], "ok": [True, False]})


def text(name="a.csv"):
    return Path(name).read_text("utf-8")


def sheets():
    return {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook("a.xlsx")}


@pytest.mark.parametrize(
    ("A", "expected"),
    [
        (
            [[np.pi, 1e5, 1e15], [np.nan, -np.inf, 1e-5]],
            "3.14159265358979,100000,1e+15\nNaN,-Inf,1e-05\n",
        ),
        (np.float32([0.1, np.pi]), "0.1\n3.141593\n"),
        ([[True, False]], "1,0\n"),
        ([[2**63 - 1, -1]], "9223372036854775807,-1\n"),
        (np.arange(8).reshape(2, 2, 2, order="F"), "0,2,4,6\n1,3,5,7\n"),
        ("one, two", '"one, two"\n'),
        (np.empty((0, 0)), ""),
    ],
)
def test_a_matrix_as_text(A, expected):
    gmm.writematrix(A, "a")
    assert text("a.txt") == expected


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ((), 'x,name,ok\n0.333333333333333,"a,""b""",1\nNaN,,0\n'),
        (
            ("QuoteStrings", False, "Delimiter", "tab"),
            'x\tname\tok\n0.333333333333333\ta,"b"\t1\nNaN\t\t0\n',
        ),
        (
            ("WriteVariableNames", 0, "WriteRowNames", 1),
            '0,0.333333333333333,"a,""b""",1\n1,NaN,,0\n',
        ),
    ],
)
def test_a_table_as_text(options, expected):
    gmm.writetable(T, "a.csv", *options)
    assert text() == expected


def test_quotes_for_all_text_row_names_and_variables_with_several_columns():
    names = pd.MultiIndex.from_tuples([("x", 1), ("x", 2), ("y", "")])
    table = pd.DataFrame([[1.5, 2, "b"]], ["first"], names)
    gmm.writetable(table, "a.tsv", FileType="text", QuoteStrings="all", WriteRowNames=True)
    assert text("a.tsv") == 'Row,x_1,x_2,y\n"first",1.5,2,"b"\n'


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_every_type_of_column_comes_back(name):
    table = pd.DataFrame(
        {
            "x": [0.5, np.nan, -np.inf],
            "größe": ["=1+1", "0071", "é"],
            "day": pd.to_datetime(["2024-01-31", None, "2024-02-01"]),
            "kind": pd.Categorical(["u", None, "v"]),
            "count": pd.array([1, None, 3], "Int64"),
            "share": pd.array([0.25, None, 3], "Float64"),
        }
    )
    gmm.writetable(table, name)
    found = gmm.readtable(name)
    assert list(found) == list(table)
    for column in table:
        assert found[column].dropna().to_dict() == table[column].dropna().to_dict()
    assert table["x"].dtype == float and table["day"][1] is pd.NaT


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_appended_rows_have_no_second_header(name):
    X = np.random.default_rng(0).normal(size=(6, 2)) * [1e-200, 1e200]
    for part in np.split(X, 3):
        gmm.writetable(pd.DataFrame(part, columns=["é", "b"]), name, WriteMode="append")
    found, names = gmm.readmatrix(name, nargout=2)
    assert names == ("é", "b")
    assert_allclose(found, X, rtol=5e-15 if name == "a.csv" else 0)


def test_appending_to_a_last_line_without_its_end():
    Path("a.csv").write_text("1,2")
    gmm.writematrix([[3, 4]], "a.csv", WriteMode="append")
    assert text() == "1,2\n3,4\n"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, {"Data": [(9, None), (3, 4)], "Notes": [("keep",)]}),
        ({"Range": "B2:B2"}, {"Data": [(1, 2), (3, 9)], "Notes": [("keep",)]}),
        (
            {"WriteMode": "overwritesheet", "Sheet": "data"},
            {"Data": [(9, None)], "Notes": [("keep",)]},
        ),
        (
            {"WriteMode": "replacefile", "Sheet": 2.0, "Range": "B2"},
            {"Sheet1": [], "Sheet2": [(None, None), (None, 9)]},
        ),
    ],
)
def test_what_a_workbook_keeps(options, expected):
    gmm.writematrix([[1, 2], [3, 4]], "a.xlsx", Sheet="Data")
    gmm.writematrix("keep", "a.xlsx", Sheet="Notes")
    gmm.writematrix([[9, np.nan]], "a.xlsx", **options)

    def filled(book):
        return {
            title: {(i, j): v for i, row in enumerate(rows) for j, v in enumerate(row) if v}
            for title, rows in book.items()
        }

    assert filled(sheets()) == filled(expected)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.csv", ("Precision", 3), "no option 'Precision'"),
        ("a.csv", ("Sheet", 2), "Sheet has no meaning"),
        ("a.csv", ("WriteMode", "inplace"), "WriteMode cannot be"),
        ("a.xlsx", ("Delimiter", ";"), "Delimiter has no meaning"),
        ("a.xlsx", ("Sheet", "a/b"), "Sheet's name"),
        ("a.xlsx", ("Range", "C3:A1"), "ends before"),
        ("a.xlsx", ("Range", "A1048576"), "A sheet holds"),
        ("a.xls", (), "must end in"),
        ("a.mat", (), "must end in"),
    ],
)
def test_refusals_write_nothing(name, options, message):
    with pytest.raises(gmm.GMMError, match=message):
        gmm.writetable(T, name, *options)
    assert not list(Path().iterdir())


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")  # openpyxl's.
@pytest.mark.parametrize("mode", [None, "append"])
def test_a_full_disk_keeps_the_old_file(name, mode):
    resource = pytest.importorskip("resource")
    gmm.writematrix([[1, 2]], name)
    old = Path(name).read_bytes()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
    try:
        with pytest.raises(gmm.GMMError, match="cannot be written"):
            gmm.writematrix(np.random.default_rng(0).random((2000, 2)), name, WriteMode=mode)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert Path(name).read_bytes() == old
    assert list(Path().iterdir()) == [Path(name)]


def test_a_full_disk_as_lxml_reports_it(monkeypatch):
    def fail(*_):
        raise Exception("IO_ENOSPC")

    monkeypatch.setattr(openpyxl.Workbook, "save", fail)
    with pytest.raises(gmm.GMMError, match="cannot be written: IO_ENOSPC"):
        gmm.writematrix([1], "a.xlsx")
