import pickle
import re

import dask.array as da
import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris

import gmm_matlab_port as gmm
from gmm_matlab_port.core.data.out_of_core import open_data
from gmm_matlab_port.core.data.rows import Rows, as_rows
from gmm_matlab_port.core.fitting.em import StoppingRule, run_em
from gmm_matlab_port.core.fitting.floor import Floor
from gmm_matlab_port.core.fitting.m_step import MStep
from gmm_matlab_port.core.fitting.squarem import run_squarem
from gmm_matlab_port.core.model.covariance_models import MODELS
from gmm_matlab_port.core.starts.starts import from_groups
from tests.helpers import ROOT, random_mixture, with_missing

IRIS, SPECIES = load_iris(return_X_y=True)
# From mclust 6.0: me() from the species, with both tolerances at 1e-10, and nMclustParams().
MCLUST = {
    "EII": (-401.802176, 15),
    "VII": (-384.314095, 17),
    "EEI": (-361.425522, 18),
    "VEI": (-339.468727, 20),
    "EVI": (-340.085581, 24),
    "VVI": (-306.860461, 26),
    "EEE": (-256.354043, 24),
    "VEE": (-237.560163, 26),
    "EVE": (-234.140235, 30),
    "VVE": (-215.240870, 32),
    "EEV": (-214.850379, 36),
    "VEV": (-186.073283, 38),
    "EVV": (-205.535881, 42),
    "VVV": (-180.185477, 44),
}
each_model = pytest.mark.parametrize("code", MODELS)


def from_labels(X, labels, step):
    return from_groups((Rows(X[labels == c]) for c in np.unique(labels)), step)


def assert_obeys(code, matrices):
    """Check the three letters by NumPy's own eigenvalues."""
    values = np.linalg.eigvalsh(matrices)
    volumes = np.exp(np.log(values).mean(axis=1))
    shapes = values / volumes[:, None]
    if code[0] == "E":
        assert_allclose(volumes, volumes[0], rtol=1e-6)
    if code[1] != "V":
        assert_allclose(shapes / (shapes[0] if code[1] == "E" else 1), 1, rtol=1e-6)
    units = matrices / values[:, -1, None, None]
    if code[2] != "V":  # Matrices have the same axes if they commute.
        other = units[0] if code[2] == "E" else np.diag(np.arange(len(units[0])))
        assert_allclose(units @ other, other @ units, atol=1e-9)
    if code[1:] == "EE":
        assert_allclose(units - units[0], 0, atol=1e-9)


@each_model
def test_from_one_start_each_model_is_as_likely_as_in_mclust(code):
    step, (theirs, parameters) = MStep(MODELS[code]), MCLUST[code]
    fit = run_squarem(Rows(IRIS), from_labels(IRIS, SPECIES, step), step, 1e-9, window=3)
    assert fit.log_likelihood > theirs - 1e-5 * abs(theirs)
    assert fit.mixture.parameter_count == parameters
    assert_obeys(code, fit.mixture.matrices)


@each_model
@pytest.mark.parametrize(("share", "floor"), [(0, None), (0.2, None), (0, [1.5, 0, 0.6])])
@pytest.mark.parametrize("seed", range(3))
def test_the_likelihood_never_falls_and_the_model_holds(code, share, floor, seed):
    generator = np.random.default_rng(seed)
    X = random_mixture(3, 3, seed=seed).sample(300, generator)[0]
    data = as_rows(with_missing(X, share), generator.uniform(0.5, 2, 300))
    step = MStep(MODELS[code], floor=floor and Floor(np.array(floor)))
    start = from_labels(X, np.argsort(np.argsort(X[:, 0])) // 100, step)
    for fit in (run_em(data, start, step, StoppingRule(20)), run_squarem(data, start, step, 1e-6)):
        assert np.diff(fit.trace).min() > -1e-8
        assert_obeys(code, fit.mixture.matrices)
        assert np.linalg.eigvalsh(fit.mixture.matrices - np.diag(floor or [0] * 3)).min() > -1e-5


@pytest.mark.parametrize("code", ["VEI", "EVE", "VEV"])
def test_dask_gives_the_fit_of_memory(code):
    step, rule = MStep(MODELS[code]), StoppingRule(4)
    start = from_labels(IRIS, SPECIES, step)
    whole, blocks = (
        run_em(open_data(X), start, step, rule) for X in (IRIS, da.from_array(IRIS, (60, 4)))
    )
    assert_allclose(blocks.mixture.covariances, whole.mixture.covariances, atol=1e-10)


@each_model
def test_a_named_model_is_an_ordinary_gmdistribution(code):
    gm, table = gmm.fitgmauto(IRIS, 2, CovarianceModel=code.lower(), nargout=2)
    assert (gm.CovarianceModel, table.CovarianceModel.tolist()) == (code, [code])
    rebuilt = gmm.gmdistribution(gm.mu, gm.Sigma, gm.ComponentProportion)
    assert rebuilt.posterior(IRIS, nargout=2)[1] == pytest.approx(gm.NlogL, rel=1e-12)
    assert pickle.loads(pickle.dumps(gm)).mixture.model is MODELS[code]
    gmm.save("model.mat", gm)
    assert gmm.load("model.mat")["gm"].CovarianceModel == code


@each_model
def test_the_models_that_depend_on_units_are_those_that_the_manual_names(code):
    def fitted(X):
        step = MStep(MODELS[code])
        return run_squarem(Rows(X), from_labels(X, SPECIES, step), step, 1e-9).log_likelihood

    is_the_same = fitted(IRIS * [0.1, 10, 1, 1]) == pytest.approx(fitted(IRIS), abs=1e-3)
    assert is_the_same == (code not in ("EII", "VII", "EVE", "VVE", "EEV", "VEV"))


def test_the_engine_asks_a_model_for_what_it_needs_and_never_which_it_is():
    sources = (ROOT / "gmm_matlab_port" / "core").rglob("*.py")
    readers = [p.name for p in sources if re.search(r"\.(form|shared)\b", p.read_text("utf-8"))]
    assert readers == ["covariance_models.py"]
