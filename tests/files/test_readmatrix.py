import datetime
import re
import sys
import warnings
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
import scipy.io
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import gmm_matlab_port as gmm
from gmm_matlab_port.files import paths
from tests.helpers import faithful, quick

ROWS = [[1234.5, -2.25], [3.125, 40.0], [0.5, 6.75], [77.0, -8.5], [9.25, 1.5], [2.5, 3.0]]
NAMES = ("x", "y")


def lines(template="{},{}", number=str):
    return "".join(template.format(*map(number, row), i=i) + "\n" for i, row in enumerate(ROWS, 1))


def comma(value):
    return str(value).replace(".", ",")


def read(content, name="data.csv", **options):
    """Return the numbers, the names and what was said."""
    if content is not None:
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    with warnings.catch_warnings(record=True, action="always", category=gmm.GMMWarning) as said:
        X, names = gmm.readmatrix(name, nargout=2, **{"Columns": "auto", **options})
    return X, names, " ".join(str(w.message) for w in said if w.category is gmm.GMMWarning)


BODY, CLEAN = lines(), "x,y\n" + lines()
FORMS = {
    "clean": (CLEAN, NAMES, ""),
    "no header": (BODY, None, ""),
    "no last line end": (CLEAN.rstrip() + "0", NAMES, ""),
    "an end-of-file mark": (CLEAN + "\x1a", NAMES, ""),
    "CRLF": (CLEAN.replace("\n", "\r\n"), NAMES, ""),
    "CR": (CLEAN.replace("\n", "\r"), NAMES, ""),
    "blank rows": ("\n" + CLEAN.replace("\n", "\n\n,\n"), NAMES, ""),
    "tabs": ("x\ty\n" + lines("{}\t{}"), NAMES, ""),
    "semicolons": ("x;y\n" + lines("{};{}", comma), NAMES, ""),
    "tabs and decimal commas": (lines("{}\t{}", comma), None, ""),
    "spaces and decimal commas": (lines("{} {}", comma), None, ""),
    "quoted decimal commas": ("x,y\n" + lines('"{}","{}"', comma), NAMES, ""),
    "save -ascii": (lines("  {:15.7e} {:15.7e}", float), None, ""),
    "Fortran": (lines("{:.6E} {:.6E}", float).replace("E", "D"), None, ""),
    "names with spaces": ("petal length  petal width\n" + lines("{} {}"), None, "line 1"),
    "spaces after commas": ('"x", "y"\n' + lines("{}, {}"), NAMES, ""),
    "trailing delimiter": ("x,y\n" + lines("{},{},"), NAMES, ""),
    "thousands": ("x,y\n" + lines('"{:,}","{:,}"', float), NAMES, ""),
    "thousands points": ("x;y\n" + lines("{};{}", comma).replace("1234", "1.234"), NAMES, ""),
    "currency": ("x,y\n" + lines("${},{}").replace("-8.5", "(8.5)"), NAMES, ""),
    "minus sign": (CLEAN.replace("-", "\u2212"), NAMES, ""),
    "percent": ("x,y\n" + lines("{:.1%},{}", float), NAMES, ""),
    "title": ("Trial 7, second run\nRows,6\n\n" + CLEAN, NAMES, "lines 1 and 2"),
    "a line under the names": ("x,y\n-----,-----\n" + BODY, NAMES, ""),
    "a title with a number": ("Run,7.5,kept\n\n" + BODY, None, "line 1"),
    "title only": ("Trial of 2024\n" + BODY, None, "line 1"),
    "comments": (
        "% made by hand, 1,2\n" + CLEAN.replace("0.5,", "% 1,2\n0.5,"),
        NAMES,
        "lines 1 and 5",
    ),
    "NumPy's header": ("# x y\n" + lines("{} {}"), NAMES, ""),
    "commented header": ("%x,y\n" + BODY, NAMES, ""),
    "sep line": ("sep=;\nx;y\n" + lines("{};{}"), NAMES, "line 1"),
    "units": ("x,y\n(cm),(kg)\n" + BODY, NAMES, "line 2"),
    "names in groups": ("a,\nx,y\n" + BODY, NAMES, "line 1"),
    "units and an index": (",x,y\n,cm,kg\n" + lines("{i},{},{}"), NAMES, "line 2"),
    "Weka": ("@relation r\n@attribute x real\n@ATTRIBUTE 'y' {0,1}\n@data\n" + BODY, NAMES, "1, 2"),
    "a logger's rows": ("TOA5,CR1000,1\nx,y\nDeg C,%\nAvg,Smp\n" + BODY, NAMES, "lines 1, 3 and 4"),
    "a sampled index": (",x,y\n" + lines("{i}7,{},{}"), NAMES, "column 1 (row numbers)"),
    "notes beside": (
        "x,y,,\n" + BODY.replace("\n", ",,\n").replace(",,", ",,7", 1),
        NAMES,
        "beside",
    ),
    "no units": ("x,y\n-,-\n" + BODY, NAMES, "line 2"),
    "footer": (CLEAN + "\nSource: own work\n", NAMES, "line 9"),
    "total": ("name,x,y\n" + lines("p{i},{},{}") + "Total,1326.875,40.5\n", NAMES, "line 8"),
    "header again": (CLEAN.replace("0.5,", "x,y\n0.5,"), NAMES, "line 4"),
    "pandas": (",x,y\n" + lines("{i},{},{}"), NAMES, "column 1 (row numbers)"),
    "pandas without names": ("0,1\n" + BODY, ("0", "1"), "line 1 were taken for"),
    "pandas with an index and no names": (",0,1\n" + lines("{i},{},{}"), ("0", "1"), "row numbers"),
    "R": ('"x" "y"\n' + lines('"{i}" {} {}'), NAMES, "row numbers"),
    "row numbers": (lines("{i},{},{}"), None, "row numbers"),
    "ID": ("x,PatientID,y\n" + lines("{},9{i}7,{}"), NAMES, "PatientID (an ID)"),
    "codes": ("x,code,y\n" + lines("{},0{i}7,{}"), NAMES, "code (an ID)"),
    "hash IDs": ("no,x,y\n" + lines("#{i},{},{}"), NAMES, "no (text"),
    "text and dates": (
        "day,x,y,note\n" + lines('2024-01-0{i},{},{},"a, b;\nc"'),
        NAMES,
        "note (text",
    ),
    "BOM": (CLEAN.encode("utf-8-sig"), NAMES, ""),
    "UTF-16": (("温度\ty\n" + lines("{}\t{}")).encode("utf-16"), ("温度", "y"), ""),
    "GBK": (("温度,湿度\n" + BODY).encode("gbk"), ("温度", "湿度"), "as GB18030"),
    "a degree sign": (("T (°C),y\n" + BODY).encode("cp1252"), ("T (°C)", "y"), "as Windows-1252"),
    "Windows-1252": (("durée,°C\n" + BODY).encode("cp1252"), ("durée", "°C"), "as Windows-1252"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_numbers(form):
    content, names, remark = FORMS[form]
    X, found, said = read(content)
    assert_array_equal(X, ROWS)
    assert found == names
    assert remark in said if remark else said == ""


@quick
@given(
    st.lists(
        st.tuples(*[st.floats(allow_nan=False, allow_infinity=False)] * 2), min_size=1, max_size=9
    )
)
def test_doubles_come_back_bit_for_bit(rows):
    assert_array_equal(
        read("x,y\n" + "".join(f"{a!r},{b!r}\n" for a, b in rows), Columns=[1, 2])[0], rows
    )


def test_every_column_keeps_its_place():
    X, names, said = read("id,name,x,y\n" + lines("{i},p{i},{},{}"), Columns=None)
    assert_array_equal(X, [[i, np.nan, *row] for i, row in enumerate(ROWS, 1)])
    assert names == ("id", "name", *NAMES)
    assert "id (" in said and "name (text" in said and "Columns='auto'" in said


def test_missing_values():
    X = read("x,y\nNA,1.5\n2.5,\n NaN ,n/a\n4.5,?\n5.5\n6.5,7.5\n")
    assert_array_equal(
        X[0], [[np.nan, 1.5], [2.5, np.nan], [np.nan] * 2, [4.5, np.nan], [5.5, np.nan], [6.5, 7.5]]
    )
    assert "line 6" in X[2]


@pytest.mark.parametrize("content", ["1.5\n2\n30.25\n", "x\n1.5\n2\n30.25\n", "x\n1,5\n2\n30,25\n"])
def test_one_column(content):
    assert read(content)[0].tolist() == [[1.5], [2], [30.25]]


@pytest.mark.parametrize("last", ["0.125;7", "1.5;7", "1.125;7.5"])
def test_one_late_cell_settles_the_decimal_mark(last):
    rows = "".join(f"{1 + i / 1000:.3f};7\n" for i in range(6000))
    assert read(f"a;b\n{rows}{last}\n")[0][1, 0] == 1.001


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize("index", [True, False])
def test_pandas_default_exports(name, index):
    frame = pd.DataFrame(faithful())
    (frame.to_csv if name == "a.csv" else frame.to_excel)(name, index=index)
    assert_array_equal(read(None, name)[0], faithful())


@pytest.mark.parametrize("index", [None, list("abcdef"), pd.Index([9, 2, 4, 7, 1, 30], name="k")])
@pytest.mark.parametrize("width", [1, 2])
def test_pandas_exports_of_whole_numbers(index, width):
    X = np.array([[5, 3], [7, 1], [5, 0], [2, 8], [9, 9], [0, 1]])[:, :width]
    assert_array_equal(read(pd.DataFrame(X, index).to_csv())[0][:, -width:], X)


def test_a_first_row_with_a_gap_is_no_pandas_header():
    assert len(read(",0,1\n2.5,1,1\n3.5,0,0\n")[0]) == 3
    assert len(read("a,b,c\n,0,1\n2,1,1\n3,0,0\n")[0]) == 3


def test_ids_by_name_and_measurements_that_resemble_them():
    ids = ["PatientNo", "subject", "MRN", "SKU", "Kundennummer", "PLZ", "order number", "patient"]
    measured = ("income", "CopyNumber", "Reynolds number", "patients", "Probability", "casino")
    values = np.random.default_rng(0).choice(90_000, (30, 14), replace=False)
    _, names, said = read(pd.DataFrame(values, columns=[*ids, *measured]).to_csv(index=False))
    assert names == measured and said.count("(an ID)") == len(ids)


@pytest.mark.parametrize("cell", ["61¹", "½", "6 1", "1,23.5", "12%3", "--5", "(5", "5$5", "1e"])
def test_a_cell_is_a_number_only_if_all_of_it_is_one(cell):
    with pytest.raises(gmm.GMMError, match="line 3 holds"):
        read("x\ty\n" + lines("{}\t{}").replace("3.125", cell))


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("1,23,456.5", 123456.5),
        ("1'234.5", 1234.5),
        ("1\u202f234.5", 1234.5),
        ("\uff11\uff12.5", 12.5),
        ("$-5", -5),
        ("5-", -5),
        ('="12"', 12),
        ("1.5D-03", 0.0015),
        ("\u22127.3 %", -0.073),
    ],
)
def test_numbers_with_symbols(cell, value):
    assert read("x\ty\n" + lines("{}\t{}").replace("3.125", cell))[0][1, 0] == value


def test_one_cell_with_a_comma_does_not_turn_decimals_into_thousands():
    with pytest.raises(gmm.GMMError, match="line 4 holds '3,5'"):
        read("x;y\n1.234;1.5\n2.345;2.5\n3,5;3.5\n4.567;4.5\n")


def test_each_column_may_have_its_own_decimal_mark():
    assert read("x;y\n1,5;1.5\n2,25;2.5\n3;3.25\n")[0][1].tolist() == [2.25, 2.5]


@pytest.mark.parametrize(
    ("names", "scale"),
    [
        ("2019,2020,2021", 3000),
        ("650.5,520.25,400.5", 1),
        ("1,2,3", 0.01),
        ("400,410,425", 9000),
        ("520,480,660", 1),
        ("x,inf,y", 1),
    ],
)
def test_numbers_as_names(names, scale):
    values = (scale * np.random.default_rng(0).random((20, 3))).round(4)
    X, found, _ = read(names + "\n" + pd.DataFrame(values).to_csv(header=False, index=False))
    assert_array_equal(X, values)
    assert found == tuple(names.split(","))


@pytest.mark.parametrize("delimiter", ", ")
def test_two_columns_of_whole_numbers_are_not_one_number(delimiter):
    values = np.random.default_rng(0).integers(100, 999, (60, 2))
    np.savetxt("data.csv", values, "%d", delimiter)
    assert_array_equal(read(None)[0], values)


def test_tabs_that_only_align_and_quoted_words_between_spaces():
    assert_array_equal(read(lines("{}\t{}").replace("\t40", "\t\t40"))[0], ROWS)
    assert_array_equal(read("city x y\n" + lines('"New York" {} {}'))[0], ROWS)


def test_numbers_in_sentences_do_not_choose_the_delimiter():
    assert_array_equal(
        read("x,y,at\n" + lines("{},{},in 10115 or 20095 or 80331 or 50667"))[0], ROWS
    )


def test_transpose_takes_the_first_column_for_names():
    X, names, _ = read(pd.DataFrame(ROWS, columns=NAMES).T.to_csv(header=False), Transpose=True)
    assert (X.tolist(), names) == (ROWS, NAMES)


def test_whole_numbers_are_measurements():
    X, _, said = read("0,1\n7,3\n7,200\n12,5\n3,5\n9,9\n")
    assert (X.shape, said) == ((6, 2), "")


LONG = np.random.default_rng(0).normal(size=(20_000, 2))
LONG_BODY = "".join(f"{i},{a!r},p{i % 7},{b!r}\n" for i, (a, b) in enumerate(LONG.tolist()))


@pytest.mark.parametrize(
    ("top", "bottom", "extra", "remark"),
    [
        ("", "", [], ""),
        ("\ufeffTitle\n\n% note\nid,温度,name,y\n", "\n\n", [], "line 1"),
        ("id,x,name,y\n", "20000,NA,é,2.5\n", [[np.nan, 2.5]], ""),
        ("", ",,,\n% the end\n", [], "line 20002"),
        ("", "20000,1.5,Total,1.5\n", [[1.5, 1.5]], "Kept line 20001"),
        ("", f",{LONG[:, 0].std():.4f},Streuung,{LONG[:, 1].std():.4f}\n", [], "line 20001"),
        ("", f",{LONG[:, 0].sum()},,{LONG[:, 1].sum()}\n", [], "line 20001"),
    ],
    ids=range(7),
)
@pytest.mark.parametrize("continental", [False, True])
def test_a_long_file_has_the_rules_of_a_short_one(top, bottom, extra, remark, continental):
    content = top + LONG_BODY + bottom
    X, _, said = read(content.replace(",", ";").replace(".", ",") if continental else content)
    assert_array_equal(X, [*LONG, *extra])
    assert remark in said


def test_a_late_stray_word_in_a_long_file():
    with pytest.raises(gmm.GMMError, match="line 60002 holds 'oops'"):
        read("x,y\n" + "1.5,2.5\n" * 60_000 + "oops,2.5\n1.5,2.5\n")


@pytest.mark.parametrize(
    ("content", "cause", "options", "first_row"),
    [
        (
            CLEAN.replace("3.125", "3.l25"),
            "column 'x': line 3 holds '3.l25'",
            {"Columns": "y"},
            [-2.25],
        ),
        (CLEAN.replace("1234.5", "#DIV/0!"), "line 2 holds '#DIV/0!'", {"Columns": 2}, [-2.25]),
        (CLEAN + "oops,1.5\n", "line 8 holds 'oops'", {"Columns": 2}, [-2.25]),
        ("x,2020\n" + BODY, "header or data.*NumHeaderLines", {"NumHeaderLines": 1}, ROWS[0]),
        ("a\tb\n1,234\t5\n950\t7\n", "DecimalSeparator", {"DecimalSeparator": "."}, [1234, 5]),
        ("a;b\n1.234;5\n950;7\n", "DecimalSeparator", {"DecimalSeparator": ","}, [1234, 5]),
        ("a;b\n53.650;24\n6.315;59\n", "DecimalSeparator", {"DecimalSeparator": ","}, [53650, 24]),
        ("a\tb\n2.500\t5\n87\t7\n", "DecimalSeparator", {"DecimalSeparator": ","}, [2500, 5]),
        ("x\n1,5\n2,5\n", "two columns or one", {"Delimiter": ";"}, [1.5]),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(content, cause, options, first_row):
    with pytest.raises(gmm.GMMError, match=cause):
        read(content)
    assert read(content, **options)[0][0].tolist() == first_row


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (CLEAN + "4.", "a.csv", "truncated"),
        (CLEAN.replace("1234.5", "1,234.5"), "a.csv", "line 2 has 3 cells"),
        ("x,y\n" + lines(number=comma), "a.csv", "decimal commas"),
        (lines("{} {}").replace(" 40.0", ""), "a.txt", "line 2 has 1 cells"),
        (
            "x,y,n\n" + lines("{},{},a").replace("40.0,a", '40.0,"a').replace("8.5,a", '8.5,a"'),
            "a.csv",
            "line 3.*quotation",
        ),
        ("x,y\n", "a.csv", "no table of numbers"),
        ("", "a.csv", "empty"),
        (None, "absent.csv", "does not exist"),
        (CLEAN, "a.xlsx", "not the Excel file"),
        (CLEAN, "a.mat", "not the mat file"),
        (b"PK\x03\x04 and so on", "a.csv", "looks like .xlsx"),
        (b"\xd0\xcf\x11\xe0", "a.xlsx", "password"),
        ("# Created by Octave 7.3.0\n# name: X\n", "a.mat", "-v7"),
        (bytes(range(256)), "a.csv", "not readable text|NUL"),
    ],
)
def test_refusals(content, name, cause):
    with pytest.raises(gmm.GMMError, match=cause):
        read(content, name)


@pytest.mark.parametrize("last", ["54", "102.25"])
def test_a_file_cut_within_its_last_number_is_named(last):
    column = range(40, 70) if last == "54" else [f"{7.31 * i:.2f}" for i in range(30)]
    text = "x,y\n" + "".join(f"{i / 7:.4f},{y}\n" for i, y in enumerate([*column, last]))
    assert read(text.rstrip())[2] == ""
    for cut in range(1, len(last) + 1):
        assert re.search("line 32.*truncated", read(text.rstrip()[:-cut])[2])


def test_a_name_that_looks_like_a_number_raises_no_doubt_about_the_decimal_mark():
    models = ["470v/7", "7.521", "300", "b1955"] * 5
    X = read("model,x\n" + "".join(f"{model},{i * i}\n" for i, model in enumerate(models)))[0]
    assert X.ravel().tolist() == [i * i for i in range(20)]


@pytest.mark.parametrize("groups", ["a,a,b,b", "a,,b,"])
def test_names_that_repeat_are_joined_to_those_of_their_groups(groups):
    names = read(f"{groups}\nx,y,x,y\n" + lines("{0},{1},{1},{0}"))[1]
    assert names == ("a x", "a y", "b x", "b y")


@pytest.mark.parametrize("first", ["Blank,<0.5,<0.1", "Blank,n.d.,ND"])
def test_a_first_observation_without_numbers_is_no_header(first):
    with pytest.raises(gmm.GMMError, match="column 'x': line 2 holds"):
        read(f"name,x,y\n{first}\n" + lines("p{i},{},{}"))


def test_a_last_observation_without_numbers_is_no_note():
    table = "name,x,y\n" + lines("p{i},{},{}")
    assert len(read(table + "p10,,\n")[0]) == 7
    assert len(read(table + "Source: own work,,\n")[0]) == 6


def test_a_unit_after_a_comma_is_no_second_name():
    assert read("Gewicht, kg\n41,98\n36,06\n47,52\n")[0].ravel().tolist() == [41.98, 36.06, 47.52]


def test_the_names_that_pandas_gives_to_a_series_and_to_whole_numbers():
    assert read("0\n" + "".join(f"{50 + i / 3:.2f}\n" for i in range(9)))[1] == ("0",)
    rows = np.random.default_rng(0).integers(0, 256, (40, 3))
    assert_array_equal(read(pd.DataFrame(rows).to_csv(index=False))[0], rows)


def test_a_size_line_may_give_the_number_of_clusters_too():
    assert read("6 3 2\n" + lines("{0} {1} {i}.{i}{i}"))[0].shape == (6, 3)


def test_a_folder_of_parquet_files_may_have_any_name():
    Path("parts").mkdir()
    FRAME.to_parquet("parts/part-0.parquet")
    assert_array_equal(read(None, "parts")[0], ROWS)


def test_a_file_past_the_limit_is_refused_unread():
    with Path("big.csv").open("wb") as file:
        file.truncate(paths.SIZE_LIMITS["text"] + 1)
    with pytest.raises(gmm.GMMError, match="limit for text files is 1 GB"):
        read(None, "big.csv")


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save("data.xlsx")


DAY = datetime.date(2024, 1, 1)


@pytest.mark.parametrize(
    ("rows", "names"),
    [
        (ROWS, None),
        ([["Title"], [], [None, "day", *NAMES], *([None, DAY, *row] for row in ROWS)], NAMES),
        ([NAMES, *([comma(a), str(b)] for a, b in ROWS), [], ["Mean", 6.75]], NAMES),
    ],
)
def test_workbooks(rows, names):
    workbook(Cover=[["Version", 2]], Data=rows)
    X, found, said = read(None, "data.xlsx")
    assert_array_equal(X, ROWS)
    assert found == names and "not 'Cover'" in said


def test_a_chosen_sheet_and_formulas_without_results():
    workbook(First=[[a, b, "=A1+B1"] for a, b in ROWS], Second=ROWS[:2])
    assert read(None, "data.xlsx", Sheet=2)[0].tolist() == ROWS[:2]
    with pytest.raises(gmm.GMMError, match="C1, were never calculated"):
        read(None, "data.xlsx")


def test_sheets_are_counted_with_the_hidden_ones():
    workbook(Hidden=ROWS[:2], Data=ROWS)
    book = openpyxl.load_workbook("data.xlsx")
    book["Hidden"].sheet_state, book.active = "hidden", 1
    book.save("data.xlsx")
    assert [len(read(None, "data.xlsx", Sheet=sheet)[0]) for sheet in (1, 2, None)] == [2, 6, 6]


@pytest.mark.parametrize(("result", "is_refused"), [(b"0", True), (b"7.5", False)])
def test_formulas_with_zeros_for_results(result, is_refused):
    workbook(Data=[[a, b, "=A1+B1"] for a, b in ROWS])
    with zipfile.ZipFile("data.xlsx") as old, zipfile.ZipFile("new.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(rb"<v ?/>|<v></v>", b"<v>%b</v>" % result, old.read(name)))
    if is_refused:
        with pytest.raises(gmm.GMMError, match="never calculated"):
            read(None, "new.xlsx")
    else:
        assert read(None, "new.xlsx", Columns=None)[0][0, 2] == 7.5


def test_a_far_cell_is_refused_before_it_takes_all_memory():
    workbook(Data=ROWS)
    book = openpyxl.load_workbook("data.xlsx")
    book["Data"]["XFD1048576"] = 1
    book.save("data.xlsx")
    with pytest.raises(gmm.GMMError, match="spans 17,179,869,184 cells"):
        read(None, "data.xlsx")


def test_an_error_in_a_sheet_is_no_blank():
    workbook(Data=[NAMES, *ROWS, [1.5, "#DIV/0!"], ROWS[0]])
    with pytest.raises(gmm.GMMError, match="row 8 holds '#DIV/0!'"):
        read(None, "data.xlsx")


def save_with_matio(path, variables, version):
    import matio

    matio.save_to_mat(path, variables, version=version)


FRAME = pd.DataFrame(ROWS, columns=NAMES).assign(name=list("abcdef"))
WRITERS = {
    "a.npy": lambda path: np.save(path, ROWS),
    "a.parquet": FRAME.to_parquet,
    "a.xlsx": lambda path: FRAME.to_excel(path, index=False),
    "v5.mat": lambda path: scipy.io.savemat(path, {"X": ROWS, "k": 2.0, "idx": np.ones((6, 1))}),
    "struct.mat": lambda path: scipy.io.savemat(path, {"s": {"X": ROWS}}, do_compression=True),
    "table.mat": lambda path: save_with_matio(path, {"T": FRAME}, version="v7"),
    "v73.mat": lambda path: save_with_matio(path, {"X": np.array(ROWS)}, version="v7.3"),
    "table73.mat": lambda path: save_with_matio(path, {"T": FRAME}, version="v7.3"),
}


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(n, marks=[pytest.mark.needs_matio] * ("table" in n or "73" in n))
        for n in WRITERS
    ],
)
def test_binary_formats_whole_and_truncated(name):
    WRITERS[name](name)
    assert_array_equal(read(None, name)[0], ROWS, strict=True)
    whole = Path(name).read_bytes()
    with pytest.raises(gmm.GMMError, match="truncated"):
        read(whole[: len(whole) * 3 // 4], "cut_" + name)


def test_several_matrices_need_a_choice():
    scipy.io.savemat("a.mat", {"train": ROWS, "test": ROWS[:2]})
    with pytest.raises(gmm.GMMError, match=r"train \(6-by-2\) or test \(2-by-2\) with Variable"):
        read(None, "a.mat")
    assert read(None, "a.mat", Variable="test")[0].shape == (2, 2)


class Trap:
    def __reduce__(self):
        return Path("sprung").touch, ()


def test_nothing_is_unpickled():
    np.save("a.npy", np.array([Trap()]))
    with pytest.raises(gmm.GMMError, match="cannot be read"):
        read(None, "a.npy")
    assert not Path("sprung").exists()


def test_a_package_that_does_not_load_is_not_blamed_on_the_file(monkeypatch):
    pd.DataFrame({"x": [1.5, 2.5]}).to_excel("a.xlsx", index=False)
    Path("python_calamine.py").write_text("raise ImportError('DLL load failed')")
    monkeypatch.syspath_prepend(Path.cwd())
    for name in ("python_calamine", "gmm_matlab_port.files.tables.excel"):
        monkeypatch.delitem(sys.modules, name, raising=False)
    monkeypatch.delattr("gmm_matlab_port.files.tables.excel", raising=False)
    with pytest.raises(gmm.GMMError, match=r"does not load \(DLL load failed\)"):
        gmm.readmatrix("a.xlsx")


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        ("가격,수량", "cp949"),
        ("рост,вес", "cp1251"),
        ("délka,šířka", "cp1250"),
        ("身長,体重", "cp932"),
    ],
)
def test_other_code_pages_are_named_as_a_guess_and_settled_by_encoding(names, encoding):
    content = f"{names}\n{BODY}".encode(encoding)
    X, _, said = read(content)
    assert X.tolist() == ROWS and "Encoding" in said
    assert read(content, Encoding=encoding)[1:] == (tuple(names.split(",")), "")


@pytest.mark.parametrize(
    ("content", "remark"),
    [
        ("2,1,3\n1,2,3\n3,3,6\n", "Kept line 3: perhaps totals"),
        ("6,2\n" + BODY, "Kept line 1 as data.*size"),
        ("0,1\n" + BODY, "Kept line 1 as data.*names"),
        (BODY + "\n1326.875,40.5\n", "Kept line 8"),
    ],
)
@pytest.mark.parametrize("reader", [gmm.readmatrix, gmm.readtable])
def test_by_default_every_row_of_numbers_is_kept(content, remark, reader):
    Path("a.csv").write_text(content)
    with pytest.warns(gmm.GMMWarning, match=remark):
        assert_array_equal(reader("a.csv"), np.loadtxt("a.csv", delimiter=","))
    assert len(read(content)[0]) == len(content.split()) - 1


@pytest.mark.parametrize("header", ["", "x,y\n"])
@pytest.mark.parametrize("row", range(6))
def test_by_default_a_stray_word_is_nan(header, row):
    X, _, said = read(header + BODY.replace(f"{ROWS[row][0]},", "oops,"), Columns=None)
    assert_array_equal(X, [[np.nan if i == row else a, b] for i, (a, b) in enumerate(ROWS)])
    assert f"line {row + 1 + bool(header)} holds 'oops'" in said


@pytest.mark.parametrize(
    ("lines", "columns", "names"), [(2, None, NAMES), (3, None, None), (3, "auto", NAMES)]
)
def test_header_lines_are_those_above_the_names(lines, columns, names):
    X, found, said = read("1,2\n3,4\n" + CLEAN, NumHeaderLines=lines, Columns=columns)
    assert (X.tolist(), found, said) == (ROWS, names, "")


def test_numbers_are_names_on_request():
    X, names, said = read("2019,2020\n" + BODY, Columns=None, ReadVariableNames=True)
    assert (X.tolist(), names, said) == (ROWS, ("2019", "2020"), "")


def test_the_index_that_parquet_stores_is_no_measurement():
    frame = pd.DataFrame(faithful(), columns=NAMES)
    pd.concat([frame, frame + 9]).to_parquet("a.parquet")
    _, names, said = read(None, "a.parquet")
    assert names == NAMES and "the stored index" in said


def test_constant_and_derived_columns_are_left_out_and_named():
    frame = pd.DataFrame(faithful(), columns=NAMES).eval("version = 2.5").eval("total = x + y")
    X, _, said = read(frame.to_csv(index=False))
    assert_array_equal(X, faithful())
    assert "version (constant) and total (follows from x and y)" in said


@pytest.mark.parametrize(
    "rename",
    [
        lambda name: name.replace("/", "\\"),
        lambda name: name.replace("sheet1", "Sheet1"),
        lambda name: name.replace("workbook", "Workbook"),
    ],
)
def test_a_workbooks_parts_are_found_by_their_links(rename):
    workbook(Data=ROWS)
    with zipfile.ZipFile("data.xlsx") as old, zipfile.ZipFile("new.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(rename(name), old.read(name))
    assert read(None, "new.xlsx")[0].tolist() == ROWS


def test_too_many_header_lines_are_not_blamed_on_the_file():
    with pytest.raises(gmm.GMMError, match="no rows of numbers below its header"):
        read("x,y\n1,2\n3,4\n", NumHeaderLines=5)


def test_one_long_row_of_whole_numbers_is_named():
    with pytest.raises(gmm.GMMError, match="line 3 has 3 cells"):
        read("x,y\n1,2\n3,4,9\n5,6\n7,8\n")


def test_a_forgotten_percent_sign_is_named():
    said = read("x,y\n1.5,12%\n3.2,15\n5.1,14% \n6.7,0\n")[2]
    assert re.search(r"column 'y' have a percent sign.*Check line 3\.", said)


def test_different_currencies_in_one_column_are_named():
    said = read("x,y\n1.5,$12\n3.2,15\n5.1,14 €\n6.7,$3\n")[2]
    assert "Currencies are mixed in column 'y', unconverted. Check lines 2 and 4." in said
    assert read("x,y\n£1.5,$12\n3.2,15\n5.1,14\n£6.7,$3\n")[2] == ""


def test_infinities():
    X = read("x,y\ninf,1.5\n-Inf,2.5\nInfinity ,4.5\n2.5,+inf\n", Columns=None)[0]
    assert X.tolist() == [[np.inf, 1.5], [-np.inf, 2.5], [np.inf, 4.5], [2.5, np.inf]]


@pytest.mark.parametrize("place", [0, len(LONG)])
def test_a_total_is_found_in_a_long_body_of_bare_numbers(place):
    rows = np.insert(LONG, place, LONG.sum(axis=0).round(2), axis=0)
    X, _, said = read(pd.DataFrame(rows, columns=NAMES).to_csv(index=False))
    assert_array_equal(X, LONG)
    assert f"Skipped line {place + 2}: totals" in said


@pytest.mark.parametrize("header", ["x;y", "x;y;", "# x;y", "#x;y;", "x;y;;;"])
@pytest.mark.parametrize("end", ["", ";", "; ", ";;;"])
def test_delimiters_at_the_ends_of_rows_keep_the_names(header, end):
    X, names, said = read(f"{header}\n" + lines("{};{}" + end))
    assert (X.tolist(), names, said) == (ROWS, NAMES, "")


def test_the_computers_own_code_page_is_a_candidate(monkeypatch):
    monkeypatch.setattr("locale.getencoding", lambda: "cp1251")
    assert read(f"температура,давление\n{BODY}".encode("cp1251"))[1] == ("температура", "давление")


@pytest.mark.parametrize("seed", range(40))
def test_bare_numbers_are_read_as_any_others(seed):
    generator = np.random.default_rng(seed)
    names = generator.choice(["x", "y", "id", "NA", "inf", "a  b", "7", "T (K)"], 3)
    rows = (100 * generator.random((12, 3))).round(generator.integers(4)).astype(str)
    rows[generator.integers(12), 1] = generator.choice(["1", "nan", "", "-999", "0071", " 2"])
    delimiter = generator.choice([",", "\t"])
    Path("a.csv").write_text("".join(delimiter.join(row) + "\n" for row in [names, *rows]))

    def outcome(**options):
        try:
            X, *rest = read(None, "a.csv", Columns=["auto", None][seed % 2], **options)
        except gmm.GMMError as error:
            return str(error)
        return X.tobytes(), rest

    assert outcome() == outcome(Encoding="utf-8")  # Any option takes the general way.


def test_bare_numbers_are_not_searched(monkeypatch):
    monkeypatch.delattr("gmm_matlab_port.files.tables.text.read_text")
    assert read(CLEAN)[0].tolist() == ROWS


def test_many_wavelengths_are_names_though_the_counts_are_of_their_size():
    counts = np.random.default_rng(0).uniform(300, 600, (20, 9)).round(1)
    frame = pd.DataFrame(counts, columns=400.5 + 10 * np.arange(9))
    assert_array_equal(read(frame.to_csv(index=False))[0], counts)


def test_two_years_are_names_above_amounts_of_their_size():
    amounts = np.random.default_rng(0).integers(500, 4000, (20, 2))
    assert read(pd.DataFrame(amounts, columns=[2019, 2020]).to_csv(index=False))[1] == (
        "2019",
        "2020",
    )


def test_numbers_that_begin_with_zeros_are_codes_unless_all_do():
    assert "z (an ID)" in read("x,y,z\n" + lines("{},{},0{i}7"))[2]
    assert read("x,y\n012,071\n034,015\n021,044\n")[1] == NAMES
