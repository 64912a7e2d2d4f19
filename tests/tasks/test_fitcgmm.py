import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB

import gmm_matlab_port as gmm
from gmm_matlab_port.toolbox.classifier import ClassificationGMM
from tests.helpers import control, scipy_log_joint, with_missing

X, Y = (part[::3] for part in control(3))


def test_classes_of_two_clusters_are_learned_where_one_gaussian_cannot():
    corners = np.random.default_rng(0).integers(0, 3, 600)
    rows = np.random.default_rng(1).standard_normal((600, 2)) + 8 * corners[:, None]
    model = gmm.fitcgmm(rows[:300], corners[:300] == 1)
    labels, posteriors = model.predict(gaps := with_missing(rows[300:], 0.1))
    assert (
        model.ComponentClass.tolist() == [1, 1, 2]
        and np.mean(labels == (corners[300:] == 1)) > 0.97
    )
    expected = softmax(scipy_log_joint(model.Model.mixture, gaps), axis=1)
    assert_allclose(posteriors, np.c_[expected[:, :2].sum(axis=1), expected[:, 2]], atol=1e-10)
    assert gmm.randn() == 0.5376671395461


def test_the_components_have_the_moments_of_their_classes():
    generator, y = np.random.default_rng(0), np.arange(3000) % 3 == 0
    rows = generator.standard_normal((3000, 2))
    rows[y] = rows[y] @ [[3, 2], [0, 0.5]] + 1
    gm = gmm.fitcgmm(rows, y).Model
    assert_allclose(gm.ComponentProportion, [2 / 3, 1 / 3], atol=1e-3)
    assert_allclose(gm.mu, [rows[~y].mean(axis=0), rows[y].mean(axis=0)], atol=1e-4)
    assert_allclose(gm.Sigma[:, :, 1], np.cov(rows[y].T), rtol=0.01)


@pytest.mark.parametrize(
    "rows",
    [
        np.c_[X, np.where(Y == 1, 0, X[:, 1] ** 3 % 1)],
        np.c_[X, np.full(100, 0.1)],
        np.c_[X, X[:, 0] + X[:, 1]],
        np.c_[X[:, 1:], Y],
        np.c_[with_missing(X[:, 1:], 0.3), X[:, 0]],
        X * [1e-9, 1, 1e9] + [0, 1e6, 0],
        np.random.default_rng(0).standard_normal((100, 60)) + 2 * Y[:, None],
    ],
    ids=["constant in a class", "constant", "sum", "label", "gaps", "units", "wide"],
)
def test_awkward_columns(rows):
    assert_array_equal(gmm.fitcgmm(rows[::2], Y[::2]).predict(rows[1::2]), Y[1::2])


def test_a_class_of_one_row_and_an_outlier():
    rows, y = np.vstack([X, [[0, 30, 0], [0, 0, 9999]]]), [*Y, 3, 1]
    with pytest.warns(gmm.GMMWarning, match="Class 1 has 1 outlier.* row 102 of X"):
        model = gmm.fitcgmm(rows, y)
    assert model.predict([[0, 29, 1], [0, 0, 0]]).tolist() == [3, 1]
    assert model.Model.mixture.variances.max() < 2


@pytest.mark.parametrize("names", [[7, 3], [0.5, 2], [True, False], ["né", "b"]])
def test_a_saved_classifier_predicts_the_same(names):
    table = pd.DataFrame(X, columns=list("abc"))
    model = gmm.fitcgmm(table, np.array(names)[Y - 1])
    gmm.save("classifier.mat", model=model)
    loaded = gmm.load("classifier.mat")["model"]
    labels, posteriors = loaded.predict(table[list("cab")])
    assert_array_equal(labels, np.array(names)[Y - 1], strict=True)
    assert_allclose(posteriors, model.predict(table, nargout=2)[1])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: gmm.fitcgmm(X, np.ones(100)), "only one class"),
        (lambda: gmm.save("a", m=gmm.fitcgmm(X, Y.astype("M8[D]"))), "all numbers or all text"),
        (lambda: gmm.fitcgmm(X, Y[1:]), "99 labels"),
        (lambda: gmm.fitcgmm(X * [1, np.nan, 1], Y), "no value in column 2"),
        (lambda: gmm.fitcgmm(X, Y, Weights=Y), "Repeat the rows"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(gmm.GMMError, match=cause):
        call()


def test_classes_are_sorted_and_categories_keep_their_order():
    names = np.array(["b", "a"])[Y - 1]
    assert gmm.fitcgmm(X, names).ClassNames.tolist() == ["a", "b"]
    assert gmm.fitcgmm(X, pd.Categorical(names, ["b", "a"])).ClassNames.tolist() == ["b", "a"]


@pytest.mark.parametrize("prior", [[9, 1], {2: 0.1, 1: 0.9}, pd.Series([1, 9], [2, 1]), "uniform"])
def test_a_prior_multiplies_the_odds(prior):
    plain, model = gmm.fitcgmm(X, Y), gmm.fitcgmm(X, Y, Prior=prior)
    shares = np.array([0.5, 0.5] if isinstance(prior, str) else [0.9, 0.1])
    point = [X.mean(axis=0)]
    odds = plain.predict(point, nargout=2)[1] * shares / plain.Model.ComponentProportion
    assert_allclose(model.predict(point, nargout=2)[1], odds / odds.sum())


@pytest.mark.parametrize("y", [X[:, 0], X[:, 0].round(1), np.arange(100)])
def test_a_measurement_is_no_class(y):
    with pytest.raises(gmm.GMMError, match="continuous"):
        gmm.fitcgmm(X, y)


def test_no_posterior_is_above_one():
    gm = gmm.gmdistribution([[0], [1], [2], [99]], 1)
    model = ClassificationGMM(gm, np.array([1, 1, 1, 2]), np.array([1, 2]))
    assert model.predict(np.linspace(-3, 5, 1000), nargout=2)[1].max() == 1


def test_fewer_rows_than_columns_do_as_well_as_naive_bayes():
    rows, y = load_breast_cancer(return_X_y=True)
    gaps = []
    for seed in range(5):
        train, test, known, unknown = train_test_split(rows, y, train_size=30, random_state=seed)
        models = gmm.fitcgmm(train, known), GaussianNB().fit(train, known)
        ours, theirs = (np.mean(model.predict(test) == unknown) for model in models)
        gaps.append(theirs - ours)
    assert np.mean(gaps) < 0.03
