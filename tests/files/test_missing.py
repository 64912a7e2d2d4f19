"""Marks and codes for a missing value."""

import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import gmm_matlab_port as gmm

X = np.random.default_rng(0).normal(50, 10, (20, 2)).round(2)
CODES = ["-999", "-999.2500", "-9999.0", "-99999", "1.7976931348623157e+308"]
CODES += ["-1.79769313486232E+308", "1.79769e308", "3.4028235E38", "-3.4e38"]


def write(cells, name="a.csv"):
    """Write X with other cells in its first column, and return X with NaN there."""
    frame = pd.DataFrame(X, columns=["x", "y"], dtype=object)
    frame.loc[list(cells), "x"] = list(cells.values())
    (frame.to_csv if name == "a.csv" else frame.to_excel)(name, index=False)
    expected = X.copy()
    expected[list(cells), 0] = np.nan
    return expected


def read(name="a.csv", reader=gmm.readmatrix, **options):
    with warnings.catch_warnings(record=True, action="always") as said:
        values = np.array(reader(name, **{"Columns": "auto", **options}), float)
    return values, " ".join(str(warning.message) for warning in said)


@pytest.mark.parametrize("mark", ["***", "...", "…", "*", ":", "---", "?", "/", "#####"])
@pytest.mark.parametrize("rows", [[0], [19], range(2, 19)])
@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_a_cell_without_letters_and_digits_is_missing(mark, rows, name):
    expected = write(dict.fromkeys(rows, mark), name)
    values, said = read(name, Columns=None)
    assert_array_equal(values, expected)
    assert f"{mark!r} in {len(rows)} cell" in said


def test_symbols_that_are_no_missing_values():
    body = "".join(f"{a},{b},{'+' * (1 + i % 3)}\n" for i, (a, b) in enumerate(X))
    Path("a.csv").write_text(f"*****\nx,y,grade\n%,%,\n{body}......\n")
    values, said = read()
    assert_array_equal(values, X)
    assert "missing" not in said and "grade (text" in said


def test_a_first_row_of_marks_is_no_row_of_units():
    Path("a.csv").write_text("land,x,y\nAruba,..,..\n" + "".join(f"Mali,{a},{b}\n" for a, b in X))
    assert_array_equal(read()[0], [[np.nan] * 2, *X])


@pytest.mark.parametrize("code", CODES)
@pytest.mark.parametrize("reader", [gmm.readmatrix, gmm.readtable])
def test_an_outlying_code_is_missing_but_not_by_default(code, reader):
    expected = write({0: code, 7: code})
    values, said = read(reader=reader)
    assert_array_equal(values, expected)
    assert "in 2 cells" in said
    for options in ({"Columns": None}, {"TreatAsMissing": "none"}, {"TreatAsMissing": ""}):
        values, said = read(reader=reader, **options)
        assert values[7, 0] == np.nan_to_num(float(code)) and "missing" not in said


def test_two_codes_in_one_column():
    expected = write({3: -999, 4: -9999, 5: -999})
    values, said = read()
    assert_array_equal(values, expected)
    assert "-999 in 2 cells and -9999 in 1 cell" in said


def test_a_code_among_other_values_is_a_value():
    write({3: -999, 4: -1200})
    values, said = read()
    assert (values[3, 0], said) == (-999, "")


def test_a_total_does_not_hide_a_code():
    expected = write({3: -9999, 4: -9999})
    with Path("a.csv").open("a") as file:
        file.write(f"{np.nansum(expected[:, 0]) - 19998:.2f},{X[:, 1].sum():.2f}\n")
    assert_array_equal(read()[0], expected)


@pytest.mark.parametrize("name", ["a.npy", "a.mat", "a.parquet"])
def test_codes_in_binary_files(name):
    singles = X.astype(np.float32)
    singles[:2, 0] = np.finfo(np.float32).min, -99.9
    np.save("a.npy", singles)
    gmm.save("a.mat", X=singles)
    pd.DataFrame(singles, columns=["x", "y"]).to_parquet("a.parquet")
    singles[:2, 0] = np.nan
    assert_array_equal(read(name, TreatAsMissing=-99.9)[0], singles)


@pytest.mark.parametrize("columns", [None, "auto"])
def test_the_users_own_marks(columns):
    expected = write({0: "n.d.", 1: "-1.0", 2: "***", 9: "n.d."})
    values, said = read(Columns=columns, TreatAsMissing=["n.d.", -1])
    assert_array_equal(values, expected)
    assert "'n.d.' in 2 cells, '***' in 1 cell and -1 in 1 cell" in said


def test_without_the_rule_a_mark_is_a_stray_word():
    write({4: "***"})
    with pytest.raises(gmm.GMMError, match=r"line 6 holds '\*\*\*'"):
        read(TreatAsMissing="none")


def test_a_mark_leaves_a_column_of_classes_numbers():
    rows = (f"{a},{b},{i % 2 if i else '**'}\n" for i, (a, b) in enumerate(X))
    Path("a.csv").write_text("x,y,kind\n" + "".join(rows))
    assert_array_equal(read(reader=gmm.readtable, Columns=None)[0][:3, 2], [np.nan, 1, 0])
