import numpy as np
import pytest
import scipy.io
from numpy.testing import assert_array_equal

import gmm_matlab_port as gmm
from gmm_matlab_port.core.model.covariance_models import MODELS
from gmm_matlab_port.files.mat.model import struct_of
from gmm_matlab_port.toolbox.fit_statistics import FitStatistics
from tests.helpers import ROOT, control, random_model

TWO = {"mu": np.eye(2)}


@pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
@pytest.mark.parametrize(("k", "d"), [(1, 1), (1, 3), (3, 1), (3, 3)])
def test_every_structure_comes_back_bit_for_bit(model, k, d):
    gm = random_model(k, d, model, names=("温度 😀", "=é", "c")[:d])
    gmm.save("model", gm)
    again = gmm.load("model")["gm"]
    assert (again.mixture.model, again.VariableNames, again.statistics) == (
        model,
        gm.VariableNames,
        gm.statistics,
    )
    for name in ("mu", "Sigma", "ComponentProportion"):
        assert_array_equal(getattr(again, name), getattr(gm, name), strict=True)


def test_a_fits_statistics_come_back():
    X, labels = control()
    gm = gmm.fitgmdist(X, 2, RegularizationValue=0.5, Start=labels)
    gmm.save("model.mat", gm)
    again = gmm.load("model.mat")["gm"]
    assert (repr(again.statistics), again.VariableNames) == (repr(gm.statistics), None)


def test_format_version_1_still_opens():
    gm = gmm.load(ROOT / "tests" / "fixtures" / "model_v1.mat")["gm"]
    assert (gm.VariableNames, gm.CovarianceType, gm.SharedCovariance) == (
        ("height", "体重"),
        "diagonal",
        False,
    )
    assert gm.mu.tolist() == [[1, 11], [102, 52]]
    assert gm.Sigma.tolist() == [[[1.5, 4.5], [1.5, 4.5]]]
    assert (gm.PComponents.tolist(), gm.RegV, gm.Converged, gm.Iters) == ([0.5, 0.5], 0.5, True, 2)
    loss = 8 * np.log(2 * np.pi) + 4 * np.log(1.5 * 4.5) + 8 * np.log(2) + 4 / 1.5 + 16 / 4.5
    assert (gm.NlogL, gm.AIC, gm.BIC) == pytest.approx(
        (loss, 2 * loss + 18, 2 * loss + 9 * np.log(8))
    )
    assert gm.NumObservations == 8
    assert (gm.ProbabilityTolerance, gm.LogLikelihoodTrace.tolist()) == (1e-8, [-gm.NlogL] * 2)


def test_format_version_2_still_opens():
    gm = gmm.load(ROOT / "tests" / "fixtures" / "model_v2.mat")["gm"]
    assert (gm.CovarianceModel, gm.CovarianceType, gm.SharedCovariance) == ("VEV", "full", False)
    assert (gm.VariableNames, gm.PComponents.tolist()) == (("height", "体重"), [0.5, 0.375, 0.125])
    assert gm.mu.tolist() == [[1, 11], [102, 52], [-3, 7.5]]
    pages = [[4, 0], [0, 1]], [[5, 3], [3, 5]], [[0.5, 0], [0, 2]]
    assert_array_equal(gm.Sigma, np.dstack(pages))
    assert gm.statistics == FitStatistics(
        NegativeLogLikelihood=400,
        AIC=830,
        BIC=pytest.approx(800 + 15 * np.log(100), rel=1e-15),
        Converged=True,
        NumIterations=3,
        RegularizationValue=0.5,
        ProbabilityTolerance=1e-8,
        LogLikelihoodTrace=(-450, -401, -400),
        NumObservations=100,
        OutlierRows=(7, 102),
        Criterion="BIC",
        RunnerUp="k = 4, full",
        RunnerUpGap=12.5,
        ColumnKinds=("real", "whole"),
        ColumnMinima=(-5.25, 3),
        ColumnMaxima=(110.5, 60),
        ColumnResolutions=(0.25, 1),
        TailShares=(0.5, 0.1, 0.01),
        TailScores=(4, 5.5, 8),
    )


def test_format_version_4_still_opens():
    gm = gmm.load(ROOT / "tests" / "fixtures" / "model_v4.mat")["gm"]
    assert (gm.mu.tolist(), gm.Sigma.tolist()) == ([[1, 2]], [[3, 4]])
    assert gm.statistics == FitStatistics(
        NumObservations=40.5, WeightType="sampling", CompetingModels=("VVV", "factors")
    )


def test_format_version_3_still_opens():
    gm = gmm.load(ROOT / "tests" / "fixtures" / "model_v3.mat")["gm"]
    assert (gm.CovarianceModel, gm.NumFactors, gm.SharedCovariance) == ("factors", 1, False)
    assert (gm.mu.tolist(), gm.PComponents.tolist()) == ([[1, 2, 3], [-4, 5, 6.5]], [0.75, 0.25])
    assert_array_equal(
        gm.mixture.matrices, [np.outer(x, x) + np.eye(3) for x in ([1, 2, 3], [2, 0, -1])]
    )
    assert gm.statistics == FitStatistics(
        NumObservations=50,
        RivalsOptimized=True,
        FailedModels=("VVV", "EVE"),
        FlooredVariances=(4,),
        NumLabelled=7,
        FixedProportions=(1,),
        FixedMeans=(1, 2),
        FixedCovariances=(2,),
        ColumnSteps=(0, 0.5, 2),
    )


def test_the_manual_describes_every_field():
    page = (ROOT / "docs" / "model-format.md").read_text("utf-8")
    assert [name for name in struct_of(random_model(1, 1)) if f"`{name}`" not in page] == []


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"FormatVersion": 5.0}, "format version 5.*Upgrade"),
        ({"FormatVersion": 1.0, "mu": [[0.0]]}, "lacks its Sigma"),
        ({"mu": [[0.0]], "Sigma": [[-1.0]]}, "not positive definite"),
        (TWO | {"Sigma": np.ones((1, 2, 2)), "CovarianceModel": "VVV"}, "is VVV, but.*for VVI"),
        (TWO | {"Sigma": np.dstack([np.eye(2)] * 2), "CovarianceModel": "VVI"}, "is VVI, but"),
        (TWO | {"Sigma": np.dstack([np.eye(2)] * 2), "CovarianceModel": "EEE"}, "is EEE, but"),
        (TWO | {"Sigma": np.ones((1, 2, 2)), "CovarianceModel": "VEV"}, "is VEV, but"),
        (TWO | {"Sigma": [[1.0, 2.0]], "CovarianceModel": "EII"}, "is EII, but"),
        (TWO | {"Sigma": np.eye(2), "CovarianceModel": "XYZ"}, "cannot be 'XYZ'"),
        (TWO | {"Sigma": np.eye(2), "ColumnMinima": [0.0]}, "ColumnMinima must have one"),
    ],
)
def test_a_newer_or_broken_model_is_refused(fields, cause):
    scipy.io.savemat("model.mat", {"gm": {"Format": "gmm_matlab_port", **fields}})
    with pytest.raises(gmm.GMMError, match=f"model.mat, variable gm: .*{cause}"):
        gmm.load("model.mat")
