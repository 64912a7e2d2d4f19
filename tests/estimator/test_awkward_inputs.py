"""Changing one import must never end a job that scikit-learn would finish."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.exceptions import ConvergenceWarning

import gmm_matlab_port as gmm
from gmm_matlab_port.estimator import GaussianMixture
from scripts.benchmarks.problems import awkward_input
from tests.helpers import control, random_model

X = random_model(3, 3, spread=1.5).random(600, Seed=0)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("seed", range(60))
def test_it_returns_k_components_for_every_row(seed):
    rows, options = awkward_input(seed)
    fitted = GaussianMixture(**options).fit(rows)
    assert (len(fitted.weights_), fitted.n_samples_seen_) == (options["n_components"], len(rows))
    assert np.isfinite(fitted.score_samples(rows)).all()
    assert fitted.lower_bound_ == pytest.approx(fitted.score(rows), rel=1e-4, abs=1e-4)


def test_a_far_row_gets_the_third_component_and_a_warning():
    rows, _ = control()
    with pytest.warns(ConvergenceWarning):
        fitted = GaussianMixture(3).fit(np.vstack([rows, [999, 999]]))
    assert_allclose(fitted.means_, [*rows.reshape(2, 150, 2).mean(axis=1), [999, 999]], atol=1e-6)
    assert_allclose(fitted.covariances_[0], np.cov(rows[:150].T, bias=True), atol=1e-6)


def test_zeros_beside_a_bump():
    with pytest.warns(ConvergenceWarning, match="no spread"):
        fitted = GaussianMixture(2).fit(np.r_[np.zeros(600), 8 + X[:400, 0]])
    assert_allclose(fitted.weights_, [0.6, 0.4])


@pytest.mark.parametrize("limit", [1, 3, 7])
def test_max_iter_holds_in_the_search(limit):
    with pytest.warns(ConvergenceWarning, match="did not converge"):
        assert GaussianMixture(3, max_iter=limit, tol=1e-12).fit(X).n_iter_ <= limit


@pytest.mark.filterwarnings("error")
def test_tol_holds_in_the_search_and_a_usual_max_iter_raises_no_alarm():
    loose, usual, full = (
        GaussianMixture(3, **rule).fit(X) for rule in ({"tol": 1e-2}, {"max_iter": 100}, {})
    )
    assert loose.n_iter_ < full.n_iter_ / 2 and loose.lower_bound_ < full.lower_bound_
    assert usual.converged_ and usual.lower_bound_ == pytest.approx(full.lower_bound_, abs=1e-6)


def test_weights_must_sum_to_one():
    with pytest.raises(gmm.GMMError, match=r"weights_init.*0\.66"):
        GaussianMixture(2, weights_init=[0.2, 0.46]).fit(X)
    fitted = GaussianMixture(2).fit(X)
    fitted.weights_ = np.array([0.2, 0.46])
    with pytest.raises(gmm.GMMError, match=r"weights_ .*0\.66"):
        fitted.score(X)
    fitted.weights_ = [0.333, 0.666]
    assert_allclose(fitted.to_gmdistribution().ComponentProportion, [1 / 3, 2 / 3])


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_results_have_the_type_of_the_rows(dtype):
    rows = X.astype(dtype)
    ours = GaussianMixture(2).fit(rows)
    for name in ("weights_", "means_", "covariances_", "precisions_", "precisions_cholesky_"):
        assert getattr(ours, name).dtype == dtype
    for method in ("predict_proba", "score_samples"):
        assert getattr(ours, method)(rows).dtype == dtype


def test_verbose_prints(capsys):
    GaussianMixture(3).fit(X)
    assert capsys.readouterr().out == ""
    GaussianMixture(3, verbose=2, verbose_interval=5).fit(X)
    printed = capsys.readouterr().out
    assert "Iteration 5\t lower bound" in printed and "Initialization converged." in printed
