import numpy as np
import pytest
from scipy.stats import ks_2samp

import gmm_matlab_port as gmm
from tests.helpers import FULL_UNSHARED, faithful, random_model, with_missing

TRUTH = gmm.gmdistribution([[0, 0], [9, 0], [0, 12]], [[1, 0.7], [0.7, 1]], [3, 2, 1])
X = TRUTH.random(500, Seed=0)


def failures(report):
    return {check.name for check in report.checks if not check.passed}


@pytest.mark.parametrize("held_out", [False, True])
def test_a_correct_model_seldom_fails(held_out):
    verdicts = []
    for seed in range(30):
        training, fresh = np.split(TRUTH.random(400, Seed=seed), 2)
        gm = gmm.fitgmdist(training, 3, Start=TRUTH, SharedCovariance=True)
        verdicts.append(gmm.validate(gm, fresh if held_out else training).passed)
    assert sum(verdicts) >= 26


@pytest.mark.parametrize(
    ("k", "form", "check", "remedy"),
    [(2, "full", "Component shapes", "more components"), (3, "diagonal", "Covariances", "full")],
)
def test_a_wrong_model_fails_with_its_cause(k, form, check, remedy):
    report = gmm.validate(gmm.fitgmauto(X, k, CovarianceType=form), X)
    assert not report and check in failures(report)
    assert remedy in " ".join(str(report).split(f"\n{check}: ")[1].split("\n\n")[0].split())


def test_shifted_rows_and_other_shares():
    assert "Means" in failures(gmm.validate(TRUTH, X + 1))
    other = gmm.gmdistribution(TRUTH.mu, TRUTH.Sigma, [1, 1, 1]).random(500)
    assert "Component shares" in failures(gmm.validate(TRUTH, other))


def test_a_model_that_memorises_its_rows():
    spikes = gmm.gmdistribution(X[:60], [1e-6, 1e-6])
    for seed in range(3):
        assert "Near-copies" in failures(gmm.validate(spikes, X[:60], Seed=seed))
    assert "Duplicates" in failures(
        gmm.validate(gmm.gmdistribution(X[:20], [1e-40, 1e-40]), X[:20])
    )


def test_units_rounding_and_missing_values_raise_no_alarm():
    gm = gmm.fitgmauto(X, 3)
    plain, scaled = (
        gmm.validate(gm, X),
        gmm.validate(gmm.fitgmauto(X * [1e-6, 1e9], 3), X * [1e-6, 1e9]),
    )
    assert scaled.table.value.tolist() == pytest.approx(plain.table.value.tolist(), abs=1e-4)
    ages = np.round(30 + 2.5 * gmm.randn(3000, 1))
    assert gmm.validate(gmm.fitgmauto(ages, 1), ages).passed
    incomplete = with_missing(X, 0.1)
    report = gmm.validate(gmm.fitgmauto(incomplete, 3), incomplete)
    assert report.passed and "missing values" in report.notes[0]


def test_it_knows_whether_the_fit_saw_the_rows():
    gm, fresh = gmm.fitgmauto(X, 3, **FULL_UNSHARED), TRUTH.random(500, Seed=1)
    assert repr(gmm.validate(gm, X)) == repr(gmm.validate(gm, X, HeldOut=False))
    assert repr(gmm.validate(gm, fresh)) == repr(gmm.validate(gm, fresh, "HeldOut", True))
    assert gmm.randn() == 0.5376671395461


def test_a_million_rows_are_sampled():
    report = gmm.validate(TRUTH, TRUTH.random(1_000_000))
    assert report.passed and report.real.shape == (5000, 2)


@pytest.mark.parametrize(("d", "panels"), [(1, 1), (2, 4), (5, 7)])
def test_the_report_plots(d, panels):
    gm = random_model(2, d)
    assert len(gmm.validate(gm, gm.random(60)).plot().axes) == panels


def test_missing_values_that_depend_on_known_values_raise_no_alarm():
    incomplete = X.copy()
    incomplete[(X[:, 0] > 0) & (np.arange(500) % 3 > 0), 1] = np.nan
    assert gmm.validate(gmm.fitgmauto(incomplete, 3), incomplete).passed
    assert not gmm.validate(
        gmm.fitgmauto(incomplete, 3, CovarianceType="diagonal"), incomplete
    ).passed


def test_outliers_that_the_fit_set_aside_are_not_judged():
    typos = np.vstack([X, [[999, 0], [0, -999]]])
    with pytest.warns(gmm.GMMWarning, match="Set aside 2"):
        gm = gmm.fitgmauto(typos, 3)
    for rows in (typos, typos[::-1]):
        report = gmm.validate(gm, rows)
        assert report.passed and report.notes == ("Not judged: 2 rows that the fit set aside.",)
    assert gmm.validate(gm, X).notes == ()


def test_each_familiar_figure_has_the_range_of_a_correct_model():
    # The mean of 200 unit normals has the standard error 0.07, so its relative error is large.
    gm, inside = gmm.gmdistribution(0.3, 1), []
    for seed in range(12):
        rows = gm.random(200, Seed=seed)
        report = gmm.validate(gm, rows, Seed=seed)
        figures = zip(report.familiar.values(), report.familiar_ranges.values(), strict=True)
        inside += [low <= value <= high for value, (low, high) in figures]
        high = report.familiar_ranges["Relative error of the mean"][1]
        assert 1.5 < high * rows.mean() / np.sqrt(2 / 200) < 4.5
    assert np.mean(inside) > 0.9 and f"0 to {high:.3g}" in repr(report)


def test_a_histogram_is_judged_with_its_counts():
    values, counts = np.unique(faithful()[:, 1], return_counts=True)
    gm = gmm.fitgmauto(values, Weights=counts)
    assert gmm.validate(gm, values, Weights=counts).passed
    assert "had weights, pass them" in " ".join(gmm.validate(gm, values).notes)
    with pytest.raises(gmm.GMMError, match="Weights as counts"):
        gmm.validate(gm, values + 1, Weights=counts / 7)
    for wrong in (-counts, 0 * counts):
        with pytest.raises(gmm.GMMError, match="negative, nor all of them zero"):
            gmm.validate(gm, values, Weights=wrong)


def test_few_training_rows_are_no_excuse_on_held_out_rows():
    fits = (gmm.fitgmdist(TRUTH.random(30, Seed=s), 3, Start=TRUTH, SharedCov=1) for s in range(8))
    reports = [gmm.validate(gm, X) for gm in fits]
    assert not any(reports)
    assert all("only 30 rows" in check.advice for check in reports[0].checks[:7])


def test_the_advice_names_only_what_the_model_lacks():
    def advice(gm):
        return " ".join(check.advice for check in gmm.validate(gm, X).checks)

    free = advice(gmm.fitgmauto(X, 2, **FULL_UNSHARED))
    assert "more components than 2" in free
    assert not any(word in free for word in ("unshared", "Regularization", "fitgmauto"))
    assert "unshared" in advice(gmm.fitgmauto(X, 2, CovarianceType="diagonal"))
    assert "Regularization" in advice(gmm.fitgmdist(X, 3, RegularizationValue=1))


def test_the_figure_shows_the_verdict():
    assert gmm.validate(TRUTH, X).plot().get_suptitle().startswith("PASSED")
    title = gmm.validate(TRUTH, X + 1).plot().get_suptitle()
    assert title.startswith("FAILED") and "Means" in title


@pytest.mark.parametrize("decimals", [0, 9])
def test_rows_from_the_same_source_seldom_fail_without_a_model(decimals):
    samples = (TRUTH.random(300, Seed=seed).round(decimals) for seed in range(40))
    assert sum(gmm.validate(rows[:200], rows[200:]).passed for rows in samples) >= 35


def test_faults_of_any_generator_are_found_without_a_model():
    fresh = TRUTH.random(700, Seed=1)
    shuffled = np.random.default_rng(0).permuted(fresh, axis=0)
    assert "Means" in failures(gmm.validate(fresh + 2, X))
    assert {"Covariances", "Joint distribution"} <= failures(gmm.validate(shuffled, X))
    assert "Columns" in failures(gmm.validate(gmm.fitgmauto(X, 1).random(500), X))
    assert failures(gmm.validate(X + 1e-6, X)) == {"Near-copies"}
    assert "Duplicates" in failures(gmm.validate(fresh[:150].repeat(4, axis=0), X))
    report = gmm.validate(fresh, X)
    columns = max(ks_2samp(a, b).statistic for a, b in zip(fresh.T, X.T, strict=True))
    assert report.table.value["Columns"] == pytest.approx(columns)
    assert "Familiar" not in str(report) and len(report.plot().axes) == 4


def test_what_cannot_be_judged_without_a_model():
    with pytest.raises(gmm.GMMError, match="no NaN"):
        gmm.validate(X, with_missing(X, 0.1))
    with pytest.raises(gmm.GMMError, match="need a model"):
        gmm.validate(X, X, HeldOut=True)
    with pytest.raises(gmm.GMMError, match="model comes first"):
        gmm.validate(X, TRUTH)


def test_the_weights_of_a_survey_are_not_taken_for_counts():
    generator = np.random.default_rng(0)
    X, weights = generator.normal(size=(300, 2)), generator.integers(500, 3000, 300)
    gm = gmm.fitgmauto(X, 1, Weights=weights, NumObservations=300)
    report = gmm.validate(gm, X, Weights=weights)
    assert report.passed
    assert len(report.real) == pytest.approx(weights.sum() / weights.max(), abs=25)
