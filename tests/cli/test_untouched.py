"""What a command does not compute comes out as it went in, in each pair of formats."""

import csv
import datetime
import shutil
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

import gmm_matlab_port as gmm

N = 12
AWKWARD = {
    "post": [1234567890123456789, 1234567890123456820, -(2**63) + 1],
    "code": ["0071", "123456", "007"],
    "version": ["1.10", "1.1", "2.50"],
    "dial": ["+0000112345000", "+49 30 123"],
    "price": ["$1,200.50", "12%", "(3)"],
    "note": ['say "hi"', "a,b;c\td", " padded ", "two\nlines", "温度", "NA", "1e5", "#3", "TRUE"],
    "until": [datetime.datetime(9999, 12, 31), datetime.datetime(2024, 2, 29, 8, 30)],
    "count": [0, 3, 250],
    "ratio": [0.1, 1 / 3, 1e-300, 123456789.12345679],
}
MAT = pytest.param("mat", marks=pytest.mark.needs_matio)
FORMATS = ["csv", "tsv", "xlsx", "parquet", MAT]


def random_columns(seed):
    generator = np.random.default_rng(seed)
    columns = {
        name: [cells[i] for i in generator.integers(len(cells), size=N)]
        for name, cells in AWKWARD.items()
    }
    columns |= {name: generator.normal(size=N).round(3).tolist() for name in "xy"}
    columns["x"][generator.integers(N)] = None
    return {str(name): columns[name] for name in generator.permutation(list(columns))}


def write(path, columns):
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append([str(c) if isinstance(c, int) and abs(c) > 1e15 else c for c in row])
        book.save(path)
    elif path.suffix == ".parquet":
        parquet.write_table(pa.table(columns), path)
    elif path.suffix == ".mat":
        gmm.save(path, T=pa.table(columns).to_pandas())
    else:
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, "excel" if path.suffix == ".csv" else "excel-tab").writerows(rows)


def read(path):
    """Return the cells by column, as another library sees them."""
    if path.suffix == ".parquet":
        return parquet.read_table(path).to_pydict()
    if path.suffix == ".mat":
        return pa.table(pd.DataFrame(gmm.load(path)["T"])).to_pydict()
    if path.suffix == ".xlsx":
        rows = list(openpyxl.load_workbook(path).active.values)
    else:
        with path.open(newline="", encoding="utf-8-sig") as file:
            rows = list(csv.reader(file, "excel" if path.suffix == ".csv" else "excel-tab"))
    return {name: cells for name, *cells in zip(*rows, strict=True)}


def is_same(before, after, must_keep_type):
    if isinstance(before, str) == isinstance(after, str):
        return before == after
    text, value = (before, after) if isinstance(before, str) else (after, before)
    is_plain = text in (
        str(value),
        str(value).removesuffix(".0"),
        str(value).removesuffix(" 00:00:00"),
    )
    return is_plain and not must_keep_type


@pytest.mark.parametrize("target", FORMATS)
@pytest.mark.parametrize("source", FORMATS)
def test_other_cells_are_unchanged(run, source, target):
    gmm.save("model.mat", gmm.gmdistribution([[-1, 0], [1, 1]], [1, 1]))
    source, target = Path(f"in.{source}"), Path(f"out.{target}")
    are_typed = not {source.suffix, target.suffix} & {".csv", ".tsv"}
    for number, command in enumerate(("cluster", "impute", "anomalies")):
        write(source, random_columns([number, *f"{source}{target}".encode()]))
        run(f"{command} model.mat {source} --columns x,y -o {target}")
        before, after = read(source), read(target)
        assert list(after)[: len(before)] == list(before)
        for name, cells in before.items():
            must_keep_type = are_typed and (name, target.suffix) != ("post", ".xlsx")
            for old, new in zip(cells, after[name], strict=True):
                if old in (None, ""):
                    assert (new in (None, "")) == (command != "impute")
                else:
                    assert is_same(old, new, must_keep_type), (name, old, new)


@pytest.mark.parametrize("name", ["errors.xls", "errors.ods"])  # Calculated by LibreOffice.
def test_errors_and_long_durations_are_unchanged(run, name):
    shutil.copy(Path(__file__).parents[1] / "fixtures" / name, name)
    gmm.save("model.mat", gmm.gmdistribution([[0, 0]], [1, 1]))
    for target in ("out.csv", "out.xlsx"):
        run(f"impute model.mat {name} --columns x,y -o {target}")
    assert read(Path("out.csv"))["spent"] == ["22:04:00", "23:04:00", "24:04:00", "25:04:00"]
    assert read(Path("out.csv"))["ratio"][::2] == ["#DIV/0!"] * 2
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert (sheet["C2"].data_type, sheet["C2"].value) == ("e", "#DIV/0!")
    assert sheet["D5"].value == datetime.timedelta(hours=25, minutes=4)
