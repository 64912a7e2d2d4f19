from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import ttest_1samp

import gmm_matlab_port as gmm
from gmm_matlab_port.core.data import threads
from gmm_matlab_port.core.model.covariance_models import MODELS
from gmm_matlab_port.tasks.paramci import _matching
from tests.helpers import control, faithful, random_mixture, with_missing

TRUTH = gmm.gmdistribution([[0, 0], [20, 0]], np.dstack([[[4, 1], [1, 1]]] * 2), [1, 3])
X = TRUTH.random(4000, Seed=0)


def with_record(gm, **fields):
    return gmm.gmdistribution.wrap(gm.mixture, None, replace(gm.statistics, **fields))


def test_separate_components_have_the_textbook_errors():
    table = gmm.paramci(gmm.fitgmdist(X, 2, Start=TRUTH), X)
    assert " ".join(table) == "Component Parameter Variable Estimate SE Lower Upper"
    assert table.Variable[:6].tolist() == ["", "x1", "x2", "x1", "x2", "x1, x2"]
    for component, n in ((1, 1000), (2, 3000)):
        within = np.array([2, 1, 2 / np.sqrt(2), 1 / np.sqrt(2), 1 - 0.5**2]) / np.sqrt(n)
        found = table[table.Component == component]
        assert_allclose(found.SE, [np.sqrt(0.25 * 0.75 / 4000), *within], rtol=0.12)
        assert_allclose(found.Upper - found.Lower, 2 * 1.96 * found.SE, rtol=0.1)
    assert gmm.randn() == 0.5376671395461


def test_counts_are_copies_and_relative_weights_have_no_scale():
    waits = faithful()[:, 1]
    values, counts = np.unique(waits, return_counts=True)
    gm = gmm.fitgmauto(waits, 2)
    assert_allclose(
        gmm.paramci(gm, values, Weights=counts).SE, gmm.paramci(gm, waits).SE, rtol=0.12
    )
    rows, weights = X[:2000, 1], np.random.default_rng(0).uniform(0, 0.1, 2000)
    error = gmm.paramci(
        gmm.fitgmauto(rows, 1, Weights=weights, WeightType="sampling"), rows, Weights=weights
    ).SE[1]
    assert error == pytest.approx(np.linalg.norm(weights) / weights.sum(), rel=0.1)


@pytest.mark.parametrize("code", [*MODELS, "factors"])
def test_every_covariance_model_with_missing_values(code):
    factor = np.random.default_rng(1).standard_normal((300, 1))
    rows = with_missing((control(3)[0] + factor) / np.sqrt(2), 0.1)
    table = gmm.paramci(gmm.fitgmauto(rows, 2, CovarianceModel=code), rows, NumReplicates=39)
    errors = table.SE[table.Parameter == "mu"]
    assert_allclose(errors, 1 / np.sqrt(135), rtol=0.5)


def test_components_are_matched_unless_they_are_fixed():
    mixture, order = random_mixture(4, 3), np.array([2, 0, 3, 1])
    assert_array_equal(order[_matching(mixture.select(order), mixture, np.arange(4))], range(4))
    assert _matching(mixture.select(order), mixture, np.arange(1, 4))[0] == 0


def test_rows_that_the_fit_left_out_stay_out():
    typos = np.vstack([X[:300], [[999, 0]]])
    with pytest.warns(gmm.GMMWarning, match="Set aside"):
        gm = gmm.fitgmauto(typos, 2)
    assert gmm.paramci(gm, typos, NumReplicates=39).SE.max() < 0.5
    gaps = with_missing(X[:300], 0.1)
    with pytest.warns(gmm.GMMWarning, match="left out"):
        gm = gmm.fitgmdist(gaps, 2, Start=TRUTH)
    complete = gaps[~np.isnan(gaps).any(axis=1)]
    assert gmm.paramci(gm, gaps, "NumRep", 39).equals(gmm.paramci(gm, complete, "NumRep", 39))


def test_a_floor_gets_no_interval():
    gm = with_record(gmm.fitgmdist(X, 2, Start=TRUTH), FlooredVariances=(2,))
    assert np.isnan(gmm.summary(gm)["SD"].to_numpy()).tolist() == [[False, False], [True, False]]
    table = gmm.paramci(gm, X, NumReplicates=39)
    assert table[table.SE.isna()].iloc[:, :3].to_numpy().tolist() == [[2, "sd", "x1"]]


def test_threads_change_nothing(monkeypatch):
    gm = gmm.fitgmdist(X, 2, Start=TRUTH)
    monkeypatch.setattr(threads, "_LEAST_SWEEP", np.inf)
    serial = gmm.paramci(gm, X, NumReplicates=39, Seed=1)
    monkeypatch.setattr(threads, "_LEAST_SWEEP", 0)
    assert gmm.paramci(gm, X, NumReplicates=39, Seed=1).equals(serial)
    assert not gmm.paramci(gm, X, NumReplicates=39, Seed=2).equals(serial)


def test_refusals():
    gm = gmm.fitgmdist(X, 2, Start=TRUTH)
    with pytest.raises(gmm.GMMError, match="most likely fit"):
        gmm.paramci(gm, X + 1)
    with pytest.raises(gmm.GMMError, match="Labels"):
        gmm.paramci(with_record(gm, NumLabelled=3), X)
    with pytest.raises(gmm.GMMError, match=r"NumReplicates .* at least 199"):
        gmm.paramci(gm, X, Alpha=0.01, NumReplicates=99)
    with pytest.raises(gmm.GMMError, match="Fixed"):
        gmm.gmlrtest(X, with_record(gm, FixedMeans=(1,)))


def test_a_curve_of_unknown_size_is_refused():
    x = np.linspace(-4, 4, 41)
    shares = np.exp(-x * x / 2)
    with pytest.raises(gmm.GMMError, match="NumObservations"):
        gmm.paramci(gmm.fitgmauto(x, 1, Weights=shares, WeightType="shares"), x, Weights=shares)


def test_what_was_fixed_has_no_error():
    x = np.r_[gmm.randn(100, 1), 6 + gmm.randn(100, 1)]
    table = gmm.paramci(gmm.fitgmauto(x, Fixed={"mu": [np.nan, 0]}), x, NumReplicates=99)
    assert (table.query("Parameter == 'mu'").SE > 0).tolist() == [True, False]


@pytest.mark.parametrize("options", [{"k": 2}, {"Start": TRUTH}])
@pytest.mark.parametrize("decimals", [0, 9])
def test_heavy_weights_that_are_no_table_of_counts_are_named(decimals, options):
    rows, weights = X[:300].round(decimals), np.random.default_rng(0).integers(1, 3000, 300)
    with pytest.raises(gmm.GMMError, match=r"survey.*WeightType"):
        gmm.fitgmauto(rows, Weights=weights, **options)
    gm = gmm.fitgmauto(rows, Weights=weights, NumObservations=300, **options)
    error = gmm.paramci(gm, rows, Weights=weights).SE[0]
    expected = np.sqrt(0.25 * 0.75) * np.linalg.norm(weights) / weights.sum()
    assert error == pytest.approx(expected, rel=0.15)


def test_weights_of_no_recorded_type_must_be_counts():
    rows, weights = X[:300], np.random.default_rng(0).integers(1, 3000, 300)
    gm = with_record(gmm.fitgmauto(rows, 2, Weights=weights, NumObservations=300), WeightType=None)
    with pytest.raises(gmm.GMMError, match="fit with WeightType"):
        gmm.paramci(gm, rows, Weights=weights)


def test_few_rows_get_students_interval():
    x = np.random.default_rng(0).normal(size=12)
    mean = gmm.paramci(gmm.fitgmauto(x, 1), x).iloc[1]
    assert_allclose([mean.Lower, mean.Upper], ttest_1samp(x, 0).confidence_interval(), atol=0.04)


def test_a_simpler_model_that_the_search_chose_does_not_shorten_the_intervals():
    truth, hits = gmm.gmdistribution([[0], [3]], [1, 1.3**2], [0.65, 0.35]), []
    for seed in range(20):
        x = truth.random(500, Seed=seed)
        table = gmm.paramci(gmm.fitgmauto(x, 2), x, NumReplicates=39)
        assert table.Estimate.between(table.Lower, table.Upper).all()
        hits.append(pd.Series([0.65, 0, 1, 0.35, 3, 1.3]).between(table.Lower, table.Upper))
    assert np.mean(hits, axis=0).min() >= 0.8


def test_with_every_row_labelled_the_errors_are_those_of_the_classes():
    labels = 1 + np.arange(400) % 2
    x = np.random.default_rng(0).normal(size=400) + 0.5 * labels
    table = gmm.paramci(gmm.fitgmauto(x, 2, Labels=labels), x, Labels=labels)
    errors = [x[labels == c].std() / np.sqrt(200) for c in (1, 2)]
    assert_allclose(table.SE[table.Parameter == "mu"], errors, rtol=0.1)


def test_a_table_of_large_counts_is_not_taken_for_a_survey():
    rows, counts = np.unique(TRUTH.random(200_000, Seed=0).round(), axis=0, return_counts=True)
    assert gmm.fitgmauto(rows, 2, Weights=counts).NumObservations == 200_000


def test_a_model_from_sums_has_the_errors_of_its_fit():
    gm = gmm.fitgmdist(X, 2, Start=TRUTH)
    updated = gmm.gmupdate(gm, gmm.gmstats(gm, X))
    assert_allclose(*(gmm.paramci(each, X, NumReplicates=39).SE for each in (updated, gm)), 1e-6)
    assert gmm.validate(updated, X[:500], HeldOut=False).passed


def test_weighted_outliers_stay_out_in_any_order():
    rows, counts = np.vstack([[[999, 0]], X[:300]]), 1 + (np.arange(301) + 1) % 2
    with pytest.warns(gmm.GMMWarning, match="Set aside"):
        gm = gmm.fitgmauto(rows, 2, Weights=counts)
    clean = gmm.paramci(gm, rows[1:], Weights=counts[1:], NumReplicates=39)
    assert gmm.paramci(gm, rows, Weights=counts, NumReplicates=39).equals(clean)
    report = gmm.validate(gm, rows[::-1], Weights=counts[::-1])
    assert report.notes == ("Not judged: 1 row that the fit set aside.",)


def test_one_row_gives_no_interval():
    x = np.append(np.random.default_rng(0).normal(size=100), 30)
    table = gmm.paramci(gmm.fitgmauto(x, Outliers="keep"), x, NumReplicates=39)
    assert table.Lower.isna().tolist() == [False] * 3 + [True] * 3
