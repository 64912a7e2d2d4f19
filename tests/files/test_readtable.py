from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import gmm_matlab_port as gmm

FRAME = pd.DataFrame(
    {
        "post": pd.array([2**60 + 1, None, 2**60 + 3]),
        "code": ["0071", "0072", "1234"],
        "day": pd.to_datetime(["2024-01-31", None, "2024-03-01"]),
        "name": ["Ada", "=1+1", "a, b"],
        "ill": [True, False, True],
        "visits": [3, 0, 12],
        "x": [1.5, np.nan, 2.25],
    }
)


@pytest.mark.parametrize("name", ["a.csv", "a.parquet"])
def test_every_column_comes_in_its_type(name):
    (FRAME.to_csv if name == "a.csv" else FRAME.to_parquet)(name, index=False)
    found = gmm.readtable(name)
    pd.testing.assert_frame_equal(found.astype({"day": FRAME.day.dtype}), FRAME)
    assert found.day.dtype.kind == "M"


def test_options_and_remarks():
    Path("a.csv").write_text("Title\nname;x\na;1,5\nb;2,25\nc;5\nTotal;8,75\n")
    with pytest.warns(gmm.GMMWarning, match="line 1.*line 6"):
        assert gmm.readtable("a.csv", Summaries="skip").x.tolist() == [1.5, 2.25, 5]
    with pytest.warns(gmm.GMMWarning, match="line 1"):
        found = gmm.readtable("a.csv", "Summaries", "keep", Columns="x")
    assert found.to_dict("list") == {"x": [1.5, 2.25, 5, 8.75]}


def test_a_stray_word_is_nan():
    Path("a.csv").write_text("1.5,2.5\n2.5,oops\n3.5,4.5\n")
    with pytest.warns(gmm.GMMWarning, match="NaN in column 2: line 2"):
        np.testing.assert_array_equal(gmm.readtable("a.csv").Var2, [2.5, np.nan, 4.5])


@pytest.mark.parametrize("name", ["small.ods", "small.xlsb"])  # From odfpy and pyxlsbwriter.
def test_other_workbooks(name):
    frame = gmm.readtable(Path(__file__).parents[1] / "fixtures" / name)
    np.testing.assert_array_equal(frame[["x", "y"]], [[1.5, 20], [np.nan, 35], [-0.25, 41]])
    assert frame["name"].tolist() == ["é", "b", "c"]
    assert frame["day"].dt.strftime("%y%m%d").tolist() == ["240131", "240201", "240305"]


def test_spaces_around_text_make_no_other_label():
    Path("a.csv").write_text("site,x\nnorth,1.5\n north ,2.5\nsouth east,3.5\n")
    assert gmm.readtable("a.csv").site.tolist() == ["north", "north", "south east"]
