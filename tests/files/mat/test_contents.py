"""Finding the table or the model in a workspace."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import gmm_matlab_port as gmm
from gmm_matlab_port.files.mat.contents import read_mat_table, read_model
from tests.helpers import random_model

FILE = Path("a.mat")


def test_what_lies_in_cells_and_structs_goes_by_matlabs_name():
    runs = np.array([(np.eye(2),), (np.eye(3),)], [("X", object)])
    gmm.save(FILE, runs=runs, s={"models": [random_model(1, 2), random_model(3, 2)]})
    assert read_mat_table(FILE, "runs(2).X").n_rows == 3
    assert read_model(FILE, "s.models{2}").NumComponents == 3
    with pytest.raises(gmm.GMMError, match=r"Choose s.models\{1\} or s.models\{2\}"):
        read_model(FILE)
    with pytest.raises(gmm.GMMError, match="holds no model 'runs'"):
        read_model(FILE, "runs")
    with pytest.raises(gmm.GMMError, match="holds no matrix or table 's'"):
        read_mat_table(FILE, "s")


@pytest.mark.needs_matio
def test_a_tables_cells_and_row_names_are_text():
    gmm.save(FILE, T=pd.DataFrame({"x": [1.5, 2.5, 3.5], "c": [1.0, "a", np.nan]}, list("pqr")))
    found = {column.name: column.cells.to_pylist() for column in read_mat_table(FILE, "T").columns}
    assert found == {"x": [1.5, 2.5, 3.5], "c": ["1.0", "a", None], "Row": list("pqr")}
