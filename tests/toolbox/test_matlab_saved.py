"""Scripts replayed against the models that real MATLAB saved from them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import gmm_matlab_port as gmm
from tests.helpers import MATLAB_SAVED, birds, needs_shared

pytestmark = [needs_shared, pytest.mark.needs_matio]


def assert_same_model(found, saved, tolerance):
    assert (found.NumIterations, found.Converged) == (saved.NumIterations, saved.Converged)
    for name in ("mu", "Sigma", "ComponentProportion"):
        assert_allclose(getattr(found, name), getattr(saved, name), rtol=0, atol=tolerance)
    for name in ("NlogL", "AIC", "BIC"):
        assert getattr(found, name) == pytest.approx(getattr(saved, name), rel=1e-13, abs=1e-8)


def test_rows_with_nan_and_the_probability_tolerance():
    saved = gmm.load(MATLAB_SAVED / "birds_GMModel.mat")["GMModel"]
    with pytest.warns(gmm.GMMWarning, match="182 of 1,303"):
        found = gmm.fitgmdist(birds(), 3)
    assert found.NumIterations == 12
    assert_same_model(found, saved, 1e-11)


def test_the_ridge_in_the_plus_start():
    tables, parts = gmm.load(MATLAB_SAVED / "drone_tables.mat"), []
    for name in ("tableNormal", "tableAbnormal"):
        A = tables[name].to_numpy()
        lagged = np.hstack([A[3 - lag : len(A) - lag] for lag in range(4)])
        gmm.rng(42)
        parts.append(lagged[gmm.randperm(len(lagged))[: int(0.7 * len(lagged))] - 1])
    _, score = gmm.pca(np.vstack(parts) * 1e-5)
    for ridge in np.linspace(0.05, 0.053, 7):
        found = gmm.fitgmdist(score[:, :11], 2, "Regularize", ridge, Options={"MaxIter": 1000})
    assert found.NumIterations == 48
    assert_same_model(found, gmm.load(MATLAB_SAVED / "drone_GMM.mat")["GMM"], 1e-11)


@pytest.mark.filterwarnings("ignore:Failed to converge")
@pytest.mark.parametrize(
    ("name", "skipped", "options"),
    [
        ("replicates", 0, {"Replicates": 10, "Options": {"TolFun": 1e-4}}),
        ("maxiter", 275, {"Options": {"MaxIter": 10, "TolFun": 1e-5}}),
    ],
)
def test_ten_models_in_turn(name, skipped, options):
    cells = gmm.load(MATLAB_SAVED / f"{name}_data.mat")["cell_T15_point_train"][1]
    X = np.vstack([cell for cell in cells if cell.size])
    saved = gmm.load(MATLAB_SAVED / f"{name}_models.mat")["GMModels"]
    gmm.rand(skipped, 1)
    for k, model in zip(range(1, 11), saved, strict=True):
        assert_same_model(gmm.fitgmdist(X, k, **options), model, 1e-9)


def test_rows_drawn_from_a_mixture():
    saved = gmm.load(MATLAB_SAVED / "random100_workspace.mat")
    gmm.rand(3100, 1)
    assert_allclose(gmm.random(saved["gm"], 100), saved["data"], rtol=0, atol=1e-14)
