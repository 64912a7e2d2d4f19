"""The longer examples run, and show what they claim."""

import runpy
from pathlib import Path

import pytest

from tests.helpers import ROOT


def run(name, figure):
    found = runpy.run_path(str(ROOT / "examples" / f"{name}.py"))
    assert Path(figure).exists()
    return found


def test_there_are_two_kinds_of_wait(capsys):
    found = run("report_an_analysis", "waits.png")
    assert "p = 0.005" in capsys.readouterr().out.splitlines()[0] and found["p"] > 0.05
    assert 65 < found["border"] < 69


def test_speakers_are_told_apart():
    assert run("verify_speakers", "speakers.png")["equal_error_rate"] < 0.1


def test_three_sites_give_the_pooled_fit():
    found = run("fit_across_sites", "sites.png")
    assert found["difference"] < 1e-10
    assert found["losses"][-1] == pytest.approx(1130.264, abs=1e-3)  # As mclust's model VVV.


def test_a_joint_model_predicts_better_than_a_line():
    errors = run("predict_other_measurements", "petals.png")["errors"]
    assert errors["mixture"] < errors["linear regression"]


def test_the_network_and_condition_agree():
    pytest.importorskip("autograd")
    scores = run("mixture_density_network", "network.png")["scores"]
    # Without x, y is uniform and has the log density 0.
    assert scores["network"] > 0.9
    assert scores["condition"] == pytest.approx(scores["network"], abs=0.1)
