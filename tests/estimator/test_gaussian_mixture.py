import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import mixture
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from gmm_matlab_port.estimator import GaussianMixture
from tests.helpers import MODELS, control, random_model, scipy_log_density, with_missing

X = random_model(3, 3, spread=2).random(600, Seed=0)
TYPES = ["full", "tied", "diag", "spherical"]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@parametrize_with_checks([GaussianMixture(), GaussianMixture(2)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_it_takes_every_parameter_of_scikit_learns():
    assert mixture.GaussianMixture().get_params().keys() <= GaussianMixture().get_params().keys()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("covariance_type", TYPES)
@pytest.mark.parametrize("rule", [{"tol": 0, "max_iter": 15}, {"tol": 1e-4, "reg_covar": 0.01}])
def test_from_one_start_everything_equals_scikit_learns(covariance_type, rule):
    first = mixture.GaussianMixture(
        3, covariance_type=covariance_type, max_iter=1, random_state=0
    ).fit(X)
    start = {
        f"{name}_init": getattr(first, f"{name}_") for name in ("weights", "means", "precisions")
    }
    options = {"covariance_type": covariance_type, "reg_covar": 0, **start, **rule}
    ours, peer = GaussianMixture(3, **options).fit(X), mixture.GaussianMixture(3, **options).fit(X)
    for name in (name for name in vars(peer) if name.endswith("_")):
        assert np.shape(getattr(ours, name)) == np.shape(getattr(peer, name))
        assert_allclose(getattr(ours, name), getattr(peer, name), rtol=0, atol=1e-9, err_msg=name)
    for method in ("predict", "predict_proba", "score_samples", "score", "aic", "bic"):
        assert_allclose(getattr(ours, method)(X), getattr(peer, method)(X), rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize("method", ["kmeans", "k-means++", "random", "random_from_data"])
def test_scikit_learns_starts(method):
    rows, labels = control()
    found = GaussianMixture(2, init_params=method, n_init=8, random_state=0).fit_predict(rows)
    assert len(set(zip(found, labels, strict=True))) == 2


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_a_warm_start_continues():
    options = {"means_init": X[:3], "tol": 0}
    stepped = GaussianMixture(3, max_iter=2, warm_start=True, **options).fit(X).fit(X)
    assert_allclose(stepped.means_, GaussianMixture(3, max_iter=4, **options).fit(X).means_)


def test_auto_and_nan():
    gappy = with_missing(control()[0], 0.1)
    fitted = GaussianMixture("auto", covariance_type="auto").fit(gappy)
    assert (fitted.n_components_, fitted.covariance_type_) == (2, "tied_spherical")
    expected = scipy_log_density(fitted.to_gmdistribution().mixture, gappy)
    assert_allclose(fitted.score_samples(gappy), expected, atol=1e-12)


def test_in_a_pipeline_and_a_grid_search():
    rows, species = load_iris(return_X_y=True)
    pipeline = make_pipeline(StandardScaler(), GaussianMixture(), LogisticRegression())
    search = GridSearchCV(pipeline, {"gaussianmixture__n_components": [1, 3]}, cv=3).fit(
        rows, species
    )
    assert search.best_params_ == {"gaussianmixture__n_components": 3}
    assert search.score(rows, species) > 0.95
    alone = GridSearchCV(GaussianMixture(), {"n_components": [1, 3]}, cv=3).fit(X)
    assert alone.best_estimator_.n_components_ == 3


@pytest.mark.parametrize("model", MODELS, ids=str)
@pytest.mark.parametrize(("k", "d"), [(1, 1), (3, 3), (2, 1)])
def test_to_and_from_gmdistribution(model, k, d):
    gm = random_model(k, d, model, names=tuple("abc"[:d]))
    estimator, rows = (
        GaussianMixture.from_gmdistribution(gm),
        pd.DataFrame(X[:, :d], columns=list("abc"[:d])),
    )
    assert_array_equal(estimator.predict(rows) + 1, gm.cluster(rows))
    back = estimator.to_gmdistribution()
    assert (back.mixture.model, back.VariableNames) == (model, gm.VariableNames)
    assert_array_equal(back.Sigma, gm.Sigma)


def test_successive_samples_differ_and_a_seed_repeats_them():
    first, second = (GaussianMixture(3, random_state=1).fit(X) for _ in range(2))
    rows, labels = first.sample(200)
    assert_array_equal(second.sample(200)[0], rows)
    assert not np.isin(first.sample(200)[0], rows).any()
    assert (np.diff(labels) < 0).any()


def test_a_stream_approaches_the_fit_of_all_its_rows():
    rows = random_model(3, 3, spread=2).random(40_000) + 1e9
    streamed = GaussianMixture(3)
    for batch in np.split(with_missing(rows, 0.05), 100):
        streamed.partial_fit(batch)
    first_only = GaussianMixture(3).fit(rows[:400])
    best = GaussianMixture(3).fit(rows).score(rows)
    assert 0 < best - streamed.score(rows) < 0.05 * (best - first_only.score(rows))


def test_forgetting_follows_a_drift():
    errors = []
    for forgetting in (0, 0.3):
        estimator = GaussianMixture(2, forgetting=forgetting)
        for step in range(150):
            estimator.partial_fit(control(seed=step)[0] + np.array([0, 0.05 * step]))
        errors.append(np.abs(estimator.means_[:, 1] - 0.05 * step).max())
    assert errors[1] < 0.25 < 1 < errors[0]


def test_a_stream_adds_the_ridge_once_and_survives_an_absent_component():
    estimator = GaussianMixture(2, reg_covar=1.0, forgetting=0.9).partial_fit(control()[0])
    for _ in range(400):
        estimator.partial_fit(control()[0][:150])
    assert_allclose(
        estimator.covariances_[0], np.cov(control()[0][:150].T, bias=True) + np.eye(2), atol=1e-6
    )
    assert estimator.partial_fit(control()[0]).weights_[1] > 0.4


def test_a_warm_start_yields_to_a_new_size_or_type():
    rows = load_iris().data
    model = GaussianMixture(3, warm_start=True).fit(rows)
    assert model.set_params(n_components=2).fit(rows).covariances_.shape == (2, 4, 4)
    assert model.set_params(covariance_type="diag").fit(rows).covariances_.shape == (2, 4)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_single_warm_steps_converge_in_the_same_call_as_scikit_learns():
    from sklearn.mixture import GaussianMixture as Theirs

    X = np.random.default_rng(0).standard_normal((400, 2)) + 2 * (np.arange(400) % 2)[:, None]
    start = {"means_init": X[:2], "weights_init": [0.5, 0.5], "precisions_init": [np.eye(2)] * 2}
    pair = [
        kind(2, warm_start=True, max_iter=1, reg_covar=0, **start)
        for kind in (GaussianMixture, Theirs)
    ]
    ours, theirs = ([model.fit(X).converged_ for _ in range(20)] for model in pair)
    assert ours == theirs and ours[-1] and not ours[0]


def test_a_model_with_a_changed_attribute_loses_the_figures_of_its_fit():
    fitted = GaussianMixture(2).fit(X)
    assert pytest.approx(fitted.bic(X)) == fitted.to_gmdistribution().BIC
    fitted.covariances_ = 2 * fitted.covariances_
    assert fitted.to_gmdistribution().BIC is None


def test_a_pickled_estimator_goes_on_with_the_same_samples():
    fitted = GaussianMixture(2).fit(X)
    fitted.sample(5)
    copy = pickle.loads(pickle.dumps(fitted))
    assert_array_equal(copy.sample(5)[0], fitted.sample(5)[0])
