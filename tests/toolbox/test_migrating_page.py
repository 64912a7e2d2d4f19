"""Each NumPy line that the manual gives for a MATLAB line has Octave's result."""

import re
import subprocess

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import io, stats

import gmm_matlab_port as gmm
from gmm_matlab_port.octave.session.installation import find_octave
from tests.helpers import ROOT


@pytest.mark.usefixtures("needs_octave")
def test_the_lines_around_the_fit():
    page = (ROOT / "docs" / "migrating.md").read_text("utf-8")
    section = page.partition("## The lines around the fit")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| `(.*?)` \| `(.*?)` \|", section, re.MULTILINE)
    assert len(rows) == section.count("\n| `") > 10

    generator = np.random.default_rng(0)
    x = generator.integers(0, 25, 60).astype(float)  # With ties.
    x[[7, 30]] = np.nan
    arrays = {"x": x, "img": generator.random((4, 5, 3))}
    arrays["A"], arrays["B"] = generator.standard_normal((2, 9, 4))
    gm = gmm.gmdistribution([0, 5, 7], [1, 4, 2], [1, 1, 1])
    io.savemat("given.mat", arrays | {"gm": {"mu": gm.mu, "Sigma": gm.Sigma}})
    lines = [f"i = 1; {matlab}; y{n} = y; i{n} = i;" for n, (matlab, _) in enumerate(rows)]
    program = " ".join(["load given.mat;", *lines, "save -v7 found.mat"])
    subprocess.run([find_octave(), "--quiet", "--no-history", "--eval", program], check=True)
    octave = io.loadmat("found.mat", squeeze_me=True)

    for n, (_, python) in enumerate(rows):
        names = {"np": np, "stats": stats, "gm": gm, "i": 0, **arrays}
        exec(python, names)
        assert_allclose(names["y"], octave[f"y{n}"], rtol=1e-12, err_msg=python, strict=True)
        assert np.array_equal(names["i"] + 1, octave[f"i{n}"]), python
