"""Files that are easy to misread: small ones of our own, and public ones."""

import warnings
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gmm_matlab_port as gmm
from tests.helpers import SHARED, needs_shared

SMALL = Path(__file__).parents[1] / "fixtures" / "misread"
SHOPS = np.loadtxt(SMALL / "unknown_id.csv", delimiter=",", skiprows=1)[:, 1:]


def read(path, **options):
    with warnings.catch_warnings(record=True, action="always") as said:
        X = gmm.readmatrix(path, Columns="auto", **options)
    return X, " ".join(str(warning.message) for warning in said)


@pytest.mark.parametrize(
    ("name", "remark"),
    [
        ("group_statistics.csv", "lines 12, 13, 24, 25, 36 and 37"),
        ("unlabelled_subtotals.csv", "lines 12, 23 and 34"),
        ("total_sales.csv", "line 32"),
        ("sum_first.csv", "line 2"),
        ("unlabelled_footer.csv", "lines 33 and 34"),
        ("unknown_id.csv", "SEQN (an ID)"),
    ],
)
def test_only_the_shops_are_data(name, remark):
    X, said = read(SMALL / name)
    assert_array_equal(X, SHOPS)
    assert remark in said


def test_an_old_workbook():
    X, said = read(SMALL.parent / "old_workbook.xls")
    assert X.tolist() == [[1.5, 20], [2.25, 30.5], [4, 10]] and "name (text" in said


def test_an_option_keeps_every_row():
    assert len(read(SMALL / "group_statistics.csv", Summaries="keep")[0]) == 36


@pytest.mark.parametrize(
    ("name", "first", "last", "remark"),
    [
        ("shop_named_total.csv", [70.4, 24.4], [52.5, 47.1], "Kept line 31"),
        ("numeric_header.csv", [0.205, 0.741, 0.389], [0.684, 0.547, 0.562], "columns' names"),
        ("whole_first_row.csv", [1, 2], [0.82, 2.13], ""),
        ("size_line.txt", [0.514, -0.04], [-0.474, 0.935], "Skipped line 1"),
        ("space_thousands.txt", [6065], [5221], ""),
        ("whole_measurements.csv", [18, 20, 233], [47, 60, 336], ""),
    ],
)
def test_thirty_observations(name, first, last, remark):
    X, said = read(SMALL / name)
    assert (len(X), X[0].tolist(), X[-1].tolist()) == (30, first, last)
    assert remark in said if remark else said == ""


@pytest.mark.parametrize(
    ("name", "question", "options", "last"),
    [
        ("dot_thousands.tsv", "DecimalSeparator", {"DecimalSeparator": ","}, [1918, 61]),
        ("one_column_commas.txt", "Delimiter", {"Delimiter": ";"}, [56.9]),
    ],
)
def test_questions(name, question, options, last):
    with pytest.raises(gmm.GMMError, match=question):
        read(SMALL / name)
    assert read(SMALL / name, **options)[0][-1].tolist() == last


def test_a_footnote_is_an_error_with_its_line():
    with pytest.raises(gmm.GMMError, match="line 32 holds '61¹'"):
        read(SMALL / "footnote.csv")


def test_readtable_keeps_codes_and_every_digit():
    first = gmm.readtable(SMALL / "other_columns.csv").iloc[0]
    assert first[["post", "code", "dial", "a"]].tolist() == [
        1234567890123456789,
        "0071",
        "+0000112345000",
        70.4,
    ]


@needs_shared
@pytest.mark.parametrize(
    ("name", "shape", "remark"),
    [
        ("seeds_dataset.txt", (210, 7), "column 8 (classes)"),
        ("sampleData.dat", (3000, 2), "column 3 (classes)"),
        ("breast-cancer-wisconsin.data", (699, 9), "column 1 (an ID) and column 11 (classes)"),
        ("banknote_authentication.csv", (1372, 4), "column 5 (classes)"),
        ("wine.train.txt", (142, 13), "Skipped line 1"),
        ("MultiGaussianData.xls", (30, 2), "y (classes)"),
        ("Country-data.csv", (167, 9), "country (text"),
    ],
)
def test_public_files(name, shape, remark):
    X, said = read(SHARED / "data" / "real-files" / name)
    assert X.shape == shape and remark in said


@pytest.mark.parametrize(
    ("name", "shape", "missing", "remark"),
    [
        ("statistics_block.csv", (12, 2), 0, "lines 14, 15 and 16"),
        ("null_code.csv", (200, 2), 12, "-999.25 in 12 cells"),
        ("largest_double.csv", (60, 2), 2, "1.79769e+308 in 2 cells"),
        ("stars.csv", (60, 3), 25, "'***' in 25 cells"),
        ("names_in_comment.txt", (60, 2), 0, "trigger_id (an ID)"),
    ],
)
def test_files_of_instruments_and_agencies(name, shape, missing, remark):
    X, said = read(SMALL / name)
    assert (X.shape, np.isnan(X).sum()) == (shape, missing)
    assert remark in said
