from functools import partial
from pathlib import Path

import numpy as np
import pytest
import typer

import gmm_matlab_port as gmm
from gmm_matlab_port.cli import app
from gmm_matlab_port.cli.option_names import as_flag
from gmm_matlab_port.errors import spelled
from tests.helpers import faithful


@pytest.mark.parametrize(
    ("command", "template", "expected"),
    [
        ("fit", "use `Outliers='keep'`.", "use --outliers keep."),
        ("impute", "use `Outliers='keep'`.", "use 'gmm-port fit --outliers keep'."),
        ("validate", "use `HeldOut=True`.", "use --held-out."),
        ("anomalies", "a `ContaminationFraction` of 0.1", "a --fraction of 0.1"),
        ("augment", "raise `MaxRatio` to go on", "raise --max-ratio to go on"),
        ("fit", "`CovarianceModel`, or `CovarianceType`", "--model, or --covariance"),
        ("fit", "which `Summaries='keep'` keeps", "which --keep-summaries keeps"),
        ("fit", "`NumHeaderLines=0` makes them data", "--header-lines 0 makes them data"),
        ("augment", "a class's column MaxRatio in MaxRatio.csv", None),
        ("fit", "Columns used: `body mass`, Seed and Weights. Seed=3", None),
    ],
)
def test_options_are_respelled_and_nothing_else(command, template, expected):
    spell = partial(as_flag, commands=typer.main.get_command(app).commands, running=command)
    assert spelled(template, spell) == (expected or template)


@pytest.mark.filterwarnings("always::gmm_matlab_port.GMMWarning")
def test_warnings_and_errors_name_the_commands_options(run):
    np.save("typo.npy", np.r_[faithful(), [[3.5, 7900]]])
    said = run("fit typo.npy -k 2 --model VVV").err
    assert "--outliers keep" in said and "Outliers=" not in said
    assert "--criterion cannot be" in run("fit typo.npy --criterion best", status=2).err


def test_each_reader_gets_its_own_spelling(needs_octave, run):
    with pytest.raises(gmm.GMMError, match=r"set RegularizationValue\.$"):
        gmm.fitgmdist(np.c_[np.arange(9), np.ones(9)], 1)
    Path("x.csv").write_text("x,y\na,2\nb,3\n")
    Path("a.m").write_text("readmatrix('x.csv'); fitgmdist([(1:9)', ones(9, 1)], 1);")
    said = run("run a.m", status=2).err
    assert "set RegularizationValue." in said and "'Columns', 'auto'" in said and "--" not in said
