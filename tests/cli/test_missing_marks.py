"""The commands fit no mark for a missing value, and copy those that they do not fill."""

from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import gmm_matlab_port as gmm
from gmm_matlab_port.cli.commands import fit

X = np.random.default_rng(0).normal(50, 10, (60, 2)).round(2)


@pytest.fixture(autouse=True)
def files():
    rows = ["x,y,z", "-999.250,41.5,-9999", "***,42.5,...", "-1,43.5,1.5"]
    rows += [f"{a},{b},{i / 4}" for i, (a, b) in enumerate(X)]
    Path("a.csv").write_text("\n".join(rows) + "\n")
    gmm.save("gm.mat", gmm.fitgmdist(pd.DataFrame(X, columns=["x", "y"]), 1))


def test_marks_are_copied(run):
    said = run("cluster gm.mat a.csv -o b.csv").err
    assert "-999.25 in 1 cell" in said and "--missing" in said
    for old, new in zip(*(Path(n).read_text().split() for n in ("a.csv", "b.csv")), strict=True):
        assert new.startswith(old + ",")
    run("cluster gm.mat a.csv -o b.xlsx")
    rows = list(openpyxl.load_workbook("b.xlsx").active.values)
    assert [row[:3] for row in rows[1:3]] == [(-999.25, 41.5, -9999), ("***", 42.5, "...")]


def test_only_the_models_columns_are_filled(run):
    rows = [row.split(",") for row in run("impute gm.mat a.csv --missing -1").out.split()[1:4]]
    assert all(30 < float(row[0]) < 70 for row in rows)
    assert [row[2] for row in rows] == ["-9999", "...", "1.5"]


def test_parquet_that_is_read_in_blocks(run, monkeypatch):
    pytest.importorskip("dask")
    monkeypatch.setattr(fit, "_MOST_VALUES_READ_WHOLE", 0)
    pd.DataFrame([[-999, 41.5], *X], columns=["x", "y"]).to_parquet("a.parquet")
    run("fit a.parquet -k 1 --model VVI --outliers keep -o b.mat")
    assert gmm.load("b.mat")["gm"].mu[0, 0] == pytest.approx(X[:, 0].mean(), rel=1e-4)
