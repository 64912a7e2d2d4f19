import numpy as np
import pytest
from scipy.special import multigammaln

import gmm_matlab_port as gmm
from gmm_matlab_port.core.model.mixture import as_matrices
from gmm_matlab_port.core.search.conjugate import Prior
from gmm_matlab_port.core.search.prepare import prepare
from gmm_matlab_port.core.search.request import Request
from gmm_matlab_port.core.search.variational import ascend
from tests.helpers import MODELS, random_model


def run(X, k, model):
    generator = np.random.default_rng(0)
    problem, _ = prepare(X, None, Request([k], [model]), generator)
    starts = problem.starts(generator)
    start = starts.from_centres(starts.kmeans(k), problem.step_for(model))
    prior = Prior.around(problem, start)
    return prior, ascend(problem, prior, start, 1e-10)


def log_evidence(X, mean, mean_rows, covariance, rows):
    """The Normal-Wishart marginal likelihood in closed form."""
    n, d = X.shape
    offsets, gap = X - X.mean(axis=0), X.mean(axis=0) - mean
    prior = rows * covariance
    scatter = prior + offsets.T @ offsets + mean_rows * n / (mean_rows + n) * np.outer(gap, gap)
    return (
        multigammaln((rows + n) / 2, d)
        - multigammaln(rows / 2, d)
        + (rows * np.linalg.slogdet(prior)[1] - (rows + n) * np.linalg.slogdet(scatter)[1]) / 2
        + d / 2 * (np.log(mean_rows / (mean_rows + n)) - n * np.log(np.pi))
    )


def test_the_bound_of_one_component_is_its_exact_evidence():
    X = random_model(1, 3).random(50, Seed=0)
    prior, fit = run(X, 1, MODELS[0])
    assert fit.log_likelihood == pytest.approx(log_evidence(X, *prior[1:3], prior[3][0], prior[4]))
    prior, fit = run(X, 1, MODELS[2])
    matrix = as_matrices(prior.covariance)[0]
    by_column = (
        log_evidence(X[:, [j]], prior.mean[j], prior.mean_rows, matrix[[j]][:, [j]], 1)
        for j in range(3)
    )
    assert fit.log_likelihood == pytest.approx(sum(by_column))


@pytest.mark.parametrize("model", MODELS, ids=str)
def test_the_bound_never_falls(model):
    _, fit = run(gmm.gmdistribution([[0, 0], [3, 1], [0, 4]], [1, 1]).random(600), 3, model)
    assert fit.mixture.n_components == 3
    assert np.diff(fit.trace).min() > -1e-8


@pytest.mark.parametrize("scale", [1e-6, 1, 1e9])
@pytest.mark.parametrize("k", [None, 8])
def test_the_prior_empties_the_extra_components(k, scale):
    truth = gmm.gmdistribution([[0, 0], [6, 1], [9, 8]], [[1, 0.4], [0.4, 1]], [3, 2, 1])
    found = gmm.fitgmauto(scale * truth.random(900, Seed=0), k, Method="variational")
    assert found.mu / scale == pytest.approx(truth.mu, abs=0.25)


def test_it_has_no_hidden_cap():
    centres = 12.0 * np.array([(i, j) for i in range(4) for j in range(4)])
    X = gmm.gmdistribution(centres, [1, 1]).random(1600, Seed=0)
    assert gmm.fitgmauto(X, Method="variational", CovarianceType="diagonal").NumComponents == 16


@pytest.mark.parametrize(("deviation", "distance"), [(1e-4, 14), (0.05, 14), (1, 1e9)])
def test_the_prior_does_not_widen_a_tight_cluster(deviation, distance):
    X = np.random.default_rng(0).standard_normal((300, 2))
    X[150:] = distance + deviation * X[150:]
    gm = gmm.fitgmauto(X, Method="variational", CovarianceType="full", SharedCovariance=False)
    expected = [half.var(axis=0) for half in np.split(X, 2)]
    np.testing.assert_allclose(gm.mixture.variances, expected, rtol=0.03)
    assert gm.Converged is True
