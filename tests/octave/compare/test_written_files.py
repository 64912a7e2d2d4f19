from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from gmm_matlab_port.octave.compare.tolerance import DOUBLE
from gmm_matlab_port.octave.compare.written_files import cell_findings, content_of


def findings(first, second, again=None):
    return list(cell_findings("f", first, second, again or first, DOUBLE))


def text_file(text):
    Path("a.txt").write_bytes(text.encode())
    return content_of(Path("a.txt"))


@pytest.mark.parametrize(
    ("reference", "python", "is_same"),
    [
        ("a,b\n1.5,NaN\n", '"a",b\r\n1.500000e+00,\r\n\r\n', True),
        ("   1.0000000e+00   2.5\n", "1 2.5", True),
        ("1,2\n", "True,2\n", True),
        ("1,2\n", "1;2\n", False),
        ("1 2\n", "1\t2\n", False),
        ("1,2\n", "1,2,\n", False),
        ("1,2\n", "1\n2\n", False),
        ("0,2\n", ",2\n", False),
        ("CD4+,2\n", "CD4-,2\n", False),
        ("x\n1\n", "# x\n1\n", False),
    ],
)
def test_text_goes_by_rows_and_cells(reference, python, is_same):
    assert (not findings(text_file(reference), text_file(python))) == is_same


def test_only_the_number_that_changes_is_left_out():
    first, again = text_file("0.1 s,5"), text_file("0.2 s,5")
    assert not findings(first, text_file("9 s,5"), again)
    assert findings(first, text_file("9 s,6"), again)


def test_a_workbook_goes_by_cells():
    def workbook(value, title):
        pd.DataFrame({"x": [1 / 3, np.nan, value]}).to_excel("a.xlsx", sheet_name=title)
        return content_of(Path("a.xlsx"))

    assert not findings(workbook(2, "A"), workbook(2 + 1e-15, "B"))
    [found] = findings(workbook(2, "A"), workbook(3, "A"))
    assert found.where == "f, sheet 1, row 4"


def test_an_image_goes_by_pixels():
    grey = Image.fromarray(np.array([[0, 90], [200, 255]], np.uint8))
    grey.save("a.png")
    grey.convert("RGB").save("b.png", compress_level=0)
    assert np.array_equal(content_of(Path("a.png")), content_of(Path("b.png")))
    assert content_of(Path("a.png"))[..., 0].tolist() == [[0, 90], [200, 255]]
