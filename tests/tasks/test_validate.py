import numpy as np
import pytest

import gmm_matlab_port as gmm
from tests.helpers import FULL_UNSHARED, random_model, with_missing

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
    assert "Near-copies" in failures(gmm.validate(gmm.gmdistribution(X[:60], [1e-6, 1e-6]), X[:60]))
    assert "Duplicates" in failures(
        gmm.validate(gmm.gmdistribution(X[:20], [1e-40, 1e-40]), X[:20])
    )


def test_units_rounding_and_gaps_raise_no_alarm():
    gm = gmm.fitgmauto(X, 3)
    plain, scaled = (
        gmm.validate(gm, X),
        gmm.validate(gmm.fitgmauto(X * [1e-6, 1e9], 3), X * [1e-6, 1e9]),
    )
    assert scaled.table.value.tolist() == pytest.approx(plain.table.value.tolist(), abs=1e-4)
    ages = np.round(30 + 2.5 * gmm.randn(3000, 1))
    assert gmm.validate(gmm.fitgmauto(ages, 1), ages).passed
    gappy = with_missing(X, 0.1)
    report = gmm.validate(gmm.fitgmauto(gappy, 3), gappy)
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


def test_gaps_that_depend_on_known_values_raise_no_alarm():
    gappy = X.copy()
    gappy[(X[:, 0] > 0) & (np.arange(500) % 3 > 0), 1] = np.nan
    assert gmm.validate(gmm.fitgmauto(gappy, 3), gappy).passed
    assert not gmm.validate(gmm.fitgmauto(gappy, 3, CovarianceType="diagonal"), gappy).passed
