"""Data and oracles that several test modules use."""

import itertools
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, settings
from scipy.special import logsumexp
from scipy.stats import multivariate_normal

import gmm_matlab_port as gmm
from gmm_matlab_port.core.model.covariance_models import FORMS, model_named
from gmm_matlab_port.core.model.mixture import Mixture, in_form

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
MATLAB_SAVED = SHARED / "data" / "matlab-saved"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="needs MATLAB's own files")

MODELS = [model_named(form, shared) for form, shared in itertools.product(FORMS, (False, True))]
FULL_UNSHARED = {"CovarianceType": "full", "SharedCovariance": False}
quick = settings(
    max_examples=25,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


def random_mixture(k, d, model=MODELS[0], seed=0, spread=3.0):
    generator = np.random.default_rng([seed, k, d])
    roots = generator.standard_normal((1 if model.shared else k, d, d))
    matrices = roots @ roots.mT / d + 0.3 * np.eye(d)
    if model.form == "spherical":
        matrices = matrices[:, :1, :1] * np.eye(d)
    weights, means = generator.dirichlet(np.full(k, 6.0)), generator.normal(0, spread, (k, d))
    return Mixture.of(weights, means, in_form(matrices, model), model)


def random_model(k, d, model=MODELS[0], seed=0, spread=3.0, names=None):
    return gmm.gmdistribution.wrap(random_mixture(k, d, model, seed, spread), names)


def scipy_log_joint(mixture, X):
    """Return (n, k) log weight times density, over each row's known entries."""
    X = np.asarray(X, float)
    table = np.tile(np.log(mixture.weights), (len(X), 1))
    patterns, which = np.unique(~np.isnan(X), axis=0, return_inverse=True)
    for number, known in enumerate(patterns):
        rows = which == number
        for c in range(mixture.n_components if known.any() else 0):
            mean, matrix = mixture.means[c, known], mixture.matrices[c][np.ix_(known, known)]
            table[rows, c] += multivariate_normal.logpdf(X[rows][:, known], mean, matrix)
    return table


def scipy_log_density(mixture, X):
    return logsumexp(scipy_log_joint(mixture, X), axis=1)


def with_missing(X, share, seed=0):
    return np.where(np.random.default_rng(seed).random(X.shape) < share, np.nan, X)


def control(d=2, seed=0):
    """Return 300 rows in two clusters 14 standard deviations apart, and labels from 1."""
    labels = np.repeat([1, 2], 150)
    X = np.random.default_rng(seed).standard_normal((300, d))
    X[:, 0] += 14 * (labels - 1)
    return X, labels


def birds():
    names = ("duck", "bluejay", "dove")
    return np.vstack([gmm.load(MATLAB_SAVED / f"birds_{n}.mat")[f"mfccs_{n}"] for n in names])


def faithful():
    return np.loadtxt(gmm.example_file(), delimiter=",", skiprows=1)
