import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax

import gmm_matlab_port as gmm
from tests.helpers import MODELS, quick, random_model, scipy_log_joint, with_missing


@quick
@given(st.sampled_from(MODELS), st.integers(1, 4), st.lists(st.booleans(), min_size=4, max_size=4))
def test_condition_is_the_closed_form(model, k, pattern):
    gm, unknown = random_model(k, 5, model), np.array([*pattern, True])
    x = np.where(unknown, np.nan, gm.random(Seed=0)[0])
    found = gmm.condition(gm, x)
    assert_allclose(found.PComponents, softmax(scipy_log_joint(gm.mixture, [x])[0]), atol=1e-10)
    for c, (mean, S) in enumerate(zip(gm.mu, gm.mixture.matrices, strict=True)):
        gain = S[np.ix_(unknown, ~unknown)] @ np.linalg.inv(S[np.ix_(~unknown, ~unknown)])
        assert_allclose(found.mu[c], mean[unknown] + gain @ (x - mean)[~unknown], atol=1e-10)
        expected = S[np.ix_(unknown, unknown)] - gain @ S[np.ix_(~unknown, unknown)]
        assert_allclose(found.mixture.matrices[c], expected, atol=1e-10)
    assert_allclose(gmm.impute(gm, x)[unknown], found.PComponents @ found.mu, atol=1e-10)


def test_joint_is_marginal_times_conditional_with_names():
    gm = random_model(3, 3, names=("a", "b", "c"))
    known, rest = gmm.marginal(gm, ["c", 1]), gmm.condition(gm, {"a": 1, "c": 2})
    assert (known.VariableNames, rest.VariableNames) == (("c", "a"), ("b",))
    assert known.pdf([2, 1]) * rest.pdf(0.5) == pytest.approx(gm.pdf([1, 0.5, 2]), rel=1e-12)


@pytest.mark.parametrize("method", ["mean", "sample"])
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_known_values_stay_and_far_rows_are_finite(method, dtype):
    gm = random_model(3, 4)
    X = with_missing(gm.random(200) * np.geomspace(1, 1e12, 200)[:, None], 0.5).astype(dtype)
    before, known = X.copy(), ~np.isnan(X)
    filled = gmm.impute(gm, X, "Method", method)
    assert np.isfinite(filled).all()
    assert filled[known].tobytes() == X[known].tobytes()
    assert_array_equal(X, before)


def test_draws_have_the_conditional_distribution_and_obey_seeds():
    gm, X = random_model(3, 3, spread=1), np.tile([0.5, np.nan, np.nan], (40_000, 1))
    draws = gmm.impute(gm, X, Method="sample", Seed=4)
    mean, covariance = gmm.condition(gm, X[0]).mixture.moments()
    assert_allclose(draws[:, 1:].mean(axis=0), mean, atol=0.04)
    assert_allclose(np.cov(draws[:, 1:].T), covariance, atol=0.08)
    assert gmm.randn() == 0.5376671395461
    gmm.rng(4)
    assert_array_equal(gmm.impute(gm, X, Method="sample"), draws)


def test_a_dataframe_keeps_its_index_and_other_columns():
    gm = gmm.gmdistribution([0, 0], [[1, 0.5], [0.5, 1.25]], VariableNames=["a", "b"])
    frame = pd.DataFrame(
        {"b": pd.array([None, 4], "Int64"), "note": ["x", None], "a": [3, 1]}, ["p", "p"]
    )
    pd.testing.assert_frame_equal(gmm.impute(gm, frame), frame.assign(b=[1.5, 4.0]))
    assert gmm.impute(gm, pd.Series({"b": np.nan, "a": 3.0})).to_dict() == {"b": 1.5, "a": 3.0}


def test_kldiv_of_two_gaussians():
    p, q = random_model(1, 3, names=tuple("abc")), random_model(1, 3, seed=1, names=tuple("abc"))
    P, Q, gap = p.Sigma[:, :, 0], q.Sigma[:, :, 0], (p.mu - q.mu)[0]
    ratio = np.linalg.solve(Q, P)
    exact = (np.trace(ratio) + gap @ np.linalg.solve(Q, gap) - 3 - np.log(np.linalg.det(ratio))) / 2
    errors = [
        np.subtract(*[gmm.kldiv(p, q, NumSamples=500, Seed=s).value, exact]) for s in range(200)
    ]
    assert np.std(errors) == pytest.approx(
        gmm.kldiv(p, q, "NumSamples", 500).standard_error, rel=0.2
    )
    assert abs(np.mean(errors)) < 4 * np.std(errors) / np.sqrt(200)
    assert gmm.kldiv(p, gmm.marginal(q, list("cab"))) == pytest.approx(gmm.kldiv(p, q))
    assert gmm.kldiv(p, p) == (0, 0)
    assert gmm.randn() == 0.5376671395461


GM = random_model(2, 2)


@pytest.mark.parametrize("task", [gmm.condition, gmm.impute, gmm.isanomaly, gmm.validate])
@pytest.mark.parametrize(
    ("X", "cause"), [([[1, np.nan, 3]], "3 columns"), ([[np.inf, np.nan]], "Inf")]
)
def test_wrong_columns_and_inf(task, X, cause):
    with pytest.raises(gmm.GMMError, match=cause):
        task(GM, X)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: gmm.marginal(GM, 0), "Count from 1"),
        (lambda: gmm.marginal(GM, [1, 1]), "each of them once"),
        (lambda: gmm.condition(GM, [1, 2]), "Mark the unknown"),
        (lambda: gmm.kldiv(GM, random_model(2, 3)), "same columns"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(gmm.GMMError, match=cause):
        call()


def test_whole_numbers_that_would_be_altered_are_refused():
    X = pd.DataFrame({"t": pd.array([2**53 + 1, None], "Int64")})
    with pytest.raises(gmm.GMMError, match="timestamps"):
        gmm.impute(random_model(1, 1), X)


def test_regression_gives_the_total_variance_at_each_input():
    # Midway between two components, the output is an even mixture of N(0, 0.64) and N(6, 0.64).
    gm = gmm.gmdistribution([[-5, -3], [5, 9]], [[1, 0.6], [0.6, 1]])
    filled, sd, C = gmm.impute(gm, [[0, np.nan], [-50, np.nan], [1, 2], [np.nan, np.nan]])
    assert_allclose(filled[:2, 1], [3, -30])
    assert_allclose(sd**2, [[0, 0.64 + 9], [0, 0.64], [0, 0], [26, 37]])
    assert C.shape == (2, 2, 4)
    assert_allclose(C[:, :, 3], [[26, 30.6], [30.6, 37]])
    assert_allclose(np.diagonal(C), sd**2)


def test_standard_deviations_have_the_labels_of_the_table():
    gm = gmm.gmdistribution([0, 0], [[1, 0.6], [0.6, 1]], VariableNames=["a", "b"])
    frame = pd.DataFrame({"b": [np.nan, 4], "note": ["x", None], "a": [3, 1]}, ["p", "q"])
    expected = pd.DataFrame({"b": [0.8, 0], "a": [0.0, 0]}, ["p", "q"])
    pd.testing.assert_frame_equal(gmm.impute(gm, frame, nargout=2)[1], expected)
    point = pd.Series({"b": np.nan, "a": 3.0})
    assert gmm.impute(gm, point, nargout=2)[1].to_dict() == pytest.approx({"b": 0.8, "a": 0})


def test_labels_that_are_not_text_and_arrow_tables():
    gm = gmm.gmdistribution([0, 0], [[1, 0.5], [0.5, 1.25]], VariableNames=[2019, 2020])
    frame = pd.DataFrame({2020: [np.nan], 2019: [3.0]})
    assert gmm.impute(gm, frame).to_dict("list") == {2020: [1.5], 2019: [3]}
    assert gmm.impute(gm, pa.table({"2020": [np.nan], "2019": [3.0]})).iloc[0, 0] == 1.5


def test_a_part_of_a_model_does_not_claim_equal_volumes():
    gm = gmm.fitgmauto(random_model(2, 3).random(100), 2, CovarianceModel="EVV")
    assert gmm.marginal(gm, [1, 2]).CovarianceModel == "VVV"
    assert gmm.condition(gm, {1: 0.0}).CovarianceModel == "VVV"


def test_columns_that_a_dataframe_lacks_are_predicted():
    gm = gmm.gmdistribution([0, 0], [[1, 0.5], [0.5, 1.25]], VariableNames=["a", "b"])
    frame = pd.DataFrame({"a": [3, 1], "note": ["x", "y"]}, ["p", "q"])
    filled, sd = gmm.impute(gm, frame)
    pd.testing.assert_frame_equal(filled, frame.assign(b=[1.5, 0.5]))
    assert sd.b.tolist() == [1, 1] and "b" not in frame
    for wrong in (frame.assign(B=0.0), frame.rename(columns={"a": "c"})):
        with pytest.raises(gmm.GMMError, match="lacks the model's column"):
            gmm.impute(gm, wrong)


def test_imputations_vary_as_much_as_the_known_values_leave_open():
    # A useless other column: Rubin's total variance must be that of the known values' mean.
    X = np.random.default_rng(0).standard_normal((400, 2))
    X[100:, 1] = np.nan
    gm = gmm.fitgmauto(X, 1)
    tables = np.array(gmm.impute(gm, X, NumImputations=400, Seed=0))
    assert (tables[:, :100] == X[:100]).all()
    filled = tables[:, :, 1]
    total = filled.var(axis=1).mean() / 400 + filled.mean(axis=1).var()
    assert total == pytest.approx(X[:100, 1].var() / 100, rel=0.2)
    with pytest.raises(gmm.GMMError, match="Leave out Method"):
        gmm.impute(gm, X, NumImputations=2, Method="mean")
