import datetime
import decimal
import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal
from pyarrow import parquet

import gmm_matlab_port as gmm
from gmm_matlab_port.files.read import ReadOptions, read_table
from tests.helpers import faithful

X = faithful()
TABLE = pd.DataFrame(X, columns=["x", "y"])
DAY = datetime.datetime(2024, 1, 1)
SHEET_CELLS = {
    "day": DAY,
    "moment": DAY.replace(hour=8),
    "time": datetime.time(8, 30),
    "span": datetime.timedelta(hours=30),
    "flag": True,
    "text": "a",
}
OTHER_CELLS = {
    "date": DAY.date(),
    "zoned": DAY.replace(tzinfo=datetime.UTC),
    "id": decimal.Decimal(15),
    "bytes": b"\xff",
    "list": [1, 2],
    "struct": {"a": 1},
    "nothing": None,
}


@pytest.fixture(autouse=True)
def _files(_fresh_session):
    TABLE.to_csv("data.csv", index=False)
    gmm.save("model.mat", gmm.fitgmauto(TABLE, 2))


def cells_of(name):
    return {c.name: c.cells for c in read_table(Path(name), ReadOptions()).columns}


@pytest.mark.parametrize(
    "ending", ["csv", "xlsx", pytest.param("mat", marks=pytest.mark.needs_matio), "parquet"]
)
@pytest.mark.parametrize("source", ["in.xlsx", "in.parquet"])
def test_every_kind_of_cell_goes_to_every_format(run, source, ending):
    cells = SHEET_CELLS | (OTHER_CELLS if source == "in.parquet" else {})
    columns = {name: [cell, None] * 136 for name, cell in cells.items()}
    table = pa.table({"x": X[:, 0], "y": X[:, 1], "kind": ["a", "a", "a", "b"] * 68, **columns})
    if source == "in.parquet":
        parquet.write_table(table, source)
    else:
        table.to_pandas().to_excel(source, index=False)
    for command in ("cluster model.mat", "augment --label kind --columns x,y"):
        run(f"{command} {source} -o out.{ending}")
        found = cells_of(f"out.{ending}")
        assert set(cells) <= set(found) and str(found["time"][0]) == "08:30:00"


def test_dates_in_csv_have_no_idle_zeros(run):
    TABLE.assign(day=DAY, moment=DAY.replace(hour=8)).to_excel("in.xlsx", index=False)
    assert ",2024-01-01,2024-01-01 08:00:00," in run("cluster model.mat in.xlsx").out


@pytest.mark.parametrize("command", ["impute", "cluster model.mat", "anomalies model.mat"])
@pytest.mark.parametrize("name", ["in.csv", "in.xlsx"])
def test_rows_of_empty_cells_keep_their_places(run, command, name):
    incomplete = TABLE.mask(TABLE.index.to_series().isin([0, 50, 51]), axis=0)
    (incomplete.to_csv if name == "in.csv" else incomplete.to_excel)(name, index=False)
    assert "2, 52 and 53: blank" in run(f"{command} {name} -o out.csv").err
    assert_array_equal(pd.read_csv("out.csv")[["x", "y"]], incomplete)


def test_empty_lines_are_mere_spacing(run):
    Path("spaced.csv").write_text(Path("data.csv").read_text().replace("\n", "\n\n"))
    assert run("cluster model.mat spaced.csv").out == run("cluster model.mat data.csv").out


@pytest.mark.parametrize("copies", [1, 200])
def test_text_survives_csv_exactly(run, copies):
    texts = ["+49 170 123", "=1+1", "'=1+1", "''@a", "-a", "'tis", "-1,5", "+cmd|x"] * 34 * copies
    pd.concat([TABLE] * copies).assign(**{"=note": texts}).to_parquet("in.parquet", index=False)
    run("cluster model.mat in.parquet -o out.csv")
    assert gmm.readtable("out.csv")["=note"].tolist() == texts
    assert not any(text in Path("out.csv").read_text() for text in (",=", ",+c", "'+49"))


@pytest.mark.parametrize(
    ("delimiter", "mark", "scale"), [(";", ",", 1), (";", ".", 1), (",", ",", 1), (";", ",", 1000)]
)
def test_csv_keeps_the_delimiter_and_the_decimal_mark(run, delimiter, mark, scale):
    table = TABLE if scale == 1 else (TABLE * scale).astype(int)
    table.to_csv("in.csv", sep=delimiter, decimal=mark, index=False)
    run("anomalies in.csv -o out.csv")
    found = pd.read_csv("out.csv", sep=delimiter, decimal=mark)
    assert_array_equal(found[["x", "y"]], table)
    assert found.AnomalyScore.dtype == np.float64


@pytest.mark.parametrize("ending", ["csv", "xlsx", "mat", "parquet"])
def test_earlier_results_are_not_fitted(run, ending):
    run(f"cluster model.mat data.csv --posteriors -o a.{ending}")
    run(f"anomalies model.mat a.{ending} -o b.{ending}")
    run(f"cluster model.mat b.{ending} -o c.{ending}")
    _, out, err = run(f"fit c.{ending} -k 1 --json")
    assert json.loads(out)["VariableNames"] == ["x", "y"]
    assert "Probability_new (an earlier result)" in err


def test_summaries_keep_their_places_and_get_no_results(run):
    Path("in.csv").write_text("name,x,y\na,1.8,54\nb,4.50,85\nc,4.1,NA\nTotal,10.4,139\n")
    lines = run("cluster model.mat in.csv").out.splitlines()
    assert lines[2].startswith("b,4.50,85,2,") and lines[4] == "Total,10.4,139,,"
    assert run("cluster model.mat in.csv --keep-summaries").out.splitlines()[4][-1] != ","


def test_headings_and_their_absence_survive(run):
    Path("in.csv").write_text(",x,y,n,n\n0,1.80,,a,b\n")
    assert re.fullmatch(r",x,y,n,n\n0,1.80,5[\d.]+,a,b\n", run("impute model.mat in.csv").out)
    Path("bare.csv").write_text("1.80,54.0\n4.5,85.5\n")
    assert run("impute model.mat bare.csv").out == "1.80,54.0\n4.5,85.5\n"


def test_a_parquet_folder_keeps_its_order_and_its_partitions(run):
    for part in range(12):
        folder = Path("in.parquet", f"site={part // 6:03}", f"year={2020 + part // 6}")
        folder.mkdir(parents=True, exist_ok=True)
        TABLE[20 * part : 20 * part + 20].to_parquet(folder / f"part.{part}.parquet", index=False)
    run("cluster model.mat in.parquet -o out.parquet")
    found = pd.read_parquet("out.parquet")
    assert_array_equal(found[["x", "y"]], X[:240])
    assert found.site.tolist() == ["000"] * 120 + ["001"] * 120 and found.year[239] == 2021


@pytest.mark.parametrize("cells", [[2**53 + 1] * 272, [DAY] * 272, ["0071"] * 272])
def test_npy_refuses_by_name_what_it_would_change(run, cells):
    TABLE.assign(other=cells).to_parquet("in.parquet")
    assert "other would be lost" in run("cluster model.mat in.parquet -o a.npy", status=2).err


def test_a_sheets_columns_are_counted(run):
    parquet.write_table(
        pa.table({"x": [2.0], "y": [55.0]} | {f"c{j}": ["a"] for j in range(16_381)}), "in.parquet"
    )
    assert (
        "16,384 columns, not 16,385" in run("cluster model.mat in.parquet -o a.xlsx", status=2).err
    )


def test_a_filled_parquet_file_keeps_its_index_and_its_types(run):
    table = TABLE.astype({"x": "float32", "y": "Int64"}).rename(index=str)
    table.loc["0", "x"] = table.loc["1", "y"] = None
    table.to_parquet("in.parquet")
    run("impute model.mat in.parquet -o out.parquet")
    found = pd.read_parquet("out.parquet")
    assert found.index.equals(table.index) and found.notna().all(axis=None)
    assert found.dtypes.tolist() == [np.float32, np.float64]


def test_text_that_a_sheet_must_escape(run):
    texts = ["a\r\nb", "_x000D_", " ", "plain"] * 68
    TABLE.assign(note=texts).to_parquet("in.parquet")
    run("cluster model.mat in.parquet -o out.xlsx")
    assert cells_of("out.xlsx")["note"].tolist() == texts


def test_exclude(run):
    assert json.loads(run("fit data.csv -k 1 --exclude x --json").out)["VariableNames"] == ["y"]
