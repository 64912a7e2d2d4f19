"""The expected text is MATLAB's: from its published outputs, and otherwise as recalled."""

import numpy as np
import pytest

from gmm_matlab_port.octave.session.short_format import short_text


@pytest.mark.parametrize(
    ("values", "text"),
    [
        ([[1, -3]], "     1    -3\n"),
        ([[440, 1555]], "         440        1555\n"),
        ([[0.015, 11.4525], [0, np.nan]], "    0.0150   11.4525\n         0       NaN\n"),
        ([[4244.9]], "   4.2449e+03\n"),
        ([[1, 2000.5]], "   1.0e+03 *\n\n    0.0010    2.0005\n"),
        ([[1e-4, 2e-4]], "   1.0e-03 *\n\n    0.1000    0.2000\n"),
        ([[0.5] * 9], f"  Columns 1 through 8\n\n{'    0.5000' * 8}\n\n  Column 9\n\n    0.5000\n"),
    ],
)
def test_disp(values, text):
    assert short_text(np.array(values, float), "") == text


def test_pages_have_their_names():
    text = short_text(np.array([[[1.0, 2.0]]]), "S")
    assert text == "S(:,:,1) =\n\n     1\n\nS(:,:,2) =\n\n     2\n\n"
