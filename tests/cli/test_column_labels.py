"""Messages call a column what the file does, whichever columns are fitted."""

import numpy as np
import pandas as pd
import pytest

import gmm_matlab_port as gmm

NORMAL = np.random.default_rng(0).normal(size=(3, 300))


@pytest.mark.parametrize(("header", "label"), [(False, "column 4"), (True, "column 'c'")])
@pytest.mark.parametrize(
    ("last", "options"),
    [
        (np.full(300, 2.5), "-k 1"),
        (np.full(300, 2.5), "-k 1 --matlab"),
        (np.where(NORMAL[2] > 0, 500.5, NORMAL[2]), "-k 2 --matlab"),
    ],
    ids=["constant", "constant in MATLAB's fit", "collapse"],
)
def test_errors(run, header, label, last, options):
    frame = pd.DataFrame({"name": "s", "a": NORMAL[0], "b": NORMAL[1], "c": last})
    frame.to_csv("a.csv", header=header, index=False)
    assert label in run(f"fit a.csv --columns 2,4 {options}", status=2).err.partition("Error")[2]
    with pytest.raises(gmm.GMMError, match="constant in column 2"):
        gmm.fitgmdist(np.c_[NORMAL[0], np.ones(300)], 1)


def test_intervals(run):
    pd.DataFrame(NORMAL.T).to_csv("a.csv", header=False, index=False)
    printed = run("fit a.csv --columns 3 -k 1 --intervals").out
    assert "column 3" in printed.partition("Parameter")[2]
