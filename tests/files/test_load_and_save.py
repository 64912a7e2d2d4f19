from pathlib import Path

import matio
import numpy as np
import pandas as pd
import pytest
import scipy.io
from numpy.testing import assert_array_equal

import gmm_matlab_port as gmm
from tests.helpers import MATLAB_SAVED, MODELS, ROOT, birds, control, needs_shared, random_model


@pytest.mark.parametrize("model", MODELS, ids=str)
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


def test_a_fits_figures_come_back():
    gm = gmm.fitgmdist(control()[0], 2, RegularizationValue=0.5)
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


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"FormatVersion": 3.0}, "format version 3.*Upgrade"),
        ({"FormatVersion": 1.0, "mu": [[0.0]]}, "lacks its Sigma"),
        ({"mu": [[0.0]], "Sigma": [[-1.0]]}, "not positive definite"),
    ],
)
def test_a_newer_or_broken_model_is_refused(fields, cause):
    scipy.io.savemat("model.mat", {"gm": {"Format": "gmm_matlab_port", **fields}})
    with pytest.raises(gmm.GMMError, match=cause):
        gmm.load("model.mat")


def test_a_failed_save_leaves_the_old_file(monkeypatch):
    gmm.save("model.mat", random_model(1, 1))
    before = Path("model.mat").read_bytes()

    def fail_halfway(path, *_, **__):
        Path(path).write_bytes(b"half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(matio, "save_to_mat", fail_halfway)
    with pytest.raises(gmm.GMMError, match="No space left"):
        gmm.save("model.mat", random_model(2, 2))
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == {"model.mat": before}


def test_other_variables():
    scipy.io.savemat("a.mat", {"name": "text", "s": {"x": 2.0}, "c": np.array([1.0, "a"], object)})
    found = gmm.load("a.mat")
    assert (found["name"], found["s"]["x"].item(), found["c"][0, 1]) == ("text", 2, "a")
    matio.save_to_mat("b.mat", {"T": pd.DataFrame({"x": [1.5]})})
    assert gmm.load("b.mat")["T"].x.tolist() == [1.5]


def test_whole_doubles_stored_as_bytes_are_doubles():
    scipy.io.savemat("a.mat", {"X": np.uint8([[10, 250]])})
    data = bytearray(Path("a.mat").read_bytes())
    assert data[144] == 9  # The class byte says uint8. MATLAB stores such doubles just so.
    data[144] = 6
    Path("a.mat").write_bytes(data)
    assert np.subtract(*gmm.load("a.mat")["X"][0]) == -240


@needs_shared
def test_matlabs_own_objects():
    gm = gmm.load(MATLAB_SAVED / "birds_GMModel.mat")["GMModel"]
    assert gm.NlogL == 43467.41049599277
    assert gm.posterior(birds(), nargout=2)[1] == pytest.approx(gm.NlogL, rel=1e-13)
    drone = gmm.load(MATLAB_SAVED / "drone_GMM.mat")
    assert (drone["GMM"].mu.shape, len(drone)) == ((2, 11), 5)
    assert drone["GMM"].RegularizationValue == pytest.approx(0.053, abs=5e-4)


@needs_shared
@pytest.mark.filterwarnings("ignore:::matio")
@pytest.mark.parametrize("version", ["v7", "v7.3"])
def test_objects_inside_cells(version):
    cell = np.empty((1, 2), object)
    cell[0, 0] = cell[0, 1] = matio.load_from_mat(str(MATLAB_SAVED / "birds_GMModel.mat"))[
        "GMModel"
    ]
    matio.save_to_mat("cells.mat", {"models": cell}, version=version)
    assert [gm.NumIterations for gm in gmm.load("cells.mat")["models"].flat] == [12, 12]
