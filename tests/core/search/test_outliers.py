import dask.array as da
import numpy as np
import pytest
from numpy.testing import assert_allclose

import gmm_matlab_port as gmm
from gmm_matlab_port.core.search import best_fits, find_best, outliers
from tests.helpers import FULL_UNSHARED, random_model, with_missing

NOISE = np.random.default_rng(0).standard_normal((1000, 2))
X = np.vstack([0.3 * NOISE[:500], 3 * NOISE[500:] + [15, 0]])
TYPOS = {
    "one": [[999, 999]],
    "alike": [[999, 999], [998, 999], [999, 997], [999, 999], [1000, 998]],
    "of every size": [[1e15, 0], [0, -1e4], [100, 3], [15, 40], [-9, 0]],
    "within the range of each column": [[-0.5, 9]],
    "with a missing value": [[np.nan, 999]],
}


@pytest.fixture(scope="module")
def clean():
    return gmm.fitgmauto(X)


@pytest.mark.parametrize("name", TYPOS)
def test_typos_are_named_and_change_nothing(name, clean):
    count = len(TYPOS[name])
    with pytest.warns(gmm.GMMWarning, match=f"Set aside {count} outlier.*rows? 11"):
        gm = gmm.fitgmauto(np.vstack([X[:10], TYPOS[name], X[10:]]))
    assert gm.OutlierRows.tolist() == list(range(11, 11 + count))
    assert (gm.CovarianceModel, gm.NumObservations) == ("VII", 1000)
    assert pytest.approx(clean.BIC, rel=1e-14) == gm.BIC
    assert_allclose(gm.mu, clean.mu, rtol=1e-12)


@pytest.mark.filterwarnings("ignore:Set aside")
def test_outliers_cost_one_search(monkeypatch):
    runs = []
    run = best_fits.run_squarem
    monkeypatch.setattr(best_fits, "run_squarem", lambda *a, **k: runs.append(a) or run(*a, **k))
    gmm.fitgmauto(X)
    count = len(runs)
    assert len(gmm.fitgmauto(np.vstack([X, [[-0.5, 9]]])).OutlierRows) == 1
    assert len(runs) - count < 1.6 * count


def test_a_row_stays_aside_although_the_next_fit_explains_it(monkeypatch):
    # As where the fit with a row calls it far, and the fit without it does not.
    def far_rows(mixture, n, values, *_):
        return np.flatnonzero((values == X[0]).all(axis=1) & (n == len(X)))

    monkeypatch.setattr(outliers, "far_rows", far_rows)
    for rounds in (2, 3):
        monkeypatch.setattr(find_best, "OUTLIER_ROUNDS", rounds)
        with pytest.warns(gmm.GMMWarning, match="Set aside 1 outlier"):
            gmm.fitgmauto(X, 2)


@pytest.mark.parametrize(("name", "k"), [("one", None), ("alike", None), ("one", 3)])
def test_kept_outliers_get_a_component_and_spoil_no_other(name, k, clean):
    rows = np.vstack([X, TYPOS[name]])
    gm = gmm.fitgmauto(rows, k, Outliers="keep")
    assert (gm.NumComponents, len(gm.OutlierRows), gm.NumObservations) == (3, 0, len(rows))
    assert_allclose(gm.mu, [*clean.mu, np.mean(TYPOS[name], axis=0)], atol=1e-3)
    assert_allclose(gm.mixture.variances[:2], clean.mixture.variances, rtol=1e-3)
    assert gm.NlogL == pytest.approx(gm.posterior(rows, nargout=2)[1])


@pytest.mark.parametrize("seed", range(6))
def test_clean_rows_are_never_outliers(seed):
    rows = random_model(1 + seed % 3, 2 + seed, seed=seed).random(60 * (1 + seed), Seed=seed)
    assert len(gmm.fitgmauto(with_missing(rows, 0.1 * (seed % 2)), [2, 3]).OutlierRows) == 0


def test_more_than_a_few_alike_rows_are_a_cluster():
    gm = gmm.fitgmauto(np.vstack([X, 999 + NOISE[:10]]))
    assert gm.PComponents[-1] * 1010 == pytest.approx(10)


@pytest.mark.parametrize("convert", [np.asarray, lambda rows: da.from_array(rows, (50_000, 2))])
def test_among_many_rows_a_rare_cluster_stays_and_typos_go(convert):
    rows = gmm.randn(100_000, 2)
    rows[:100] += 12
    rows[[500, 70_000]] = [[999, 0], [-14, 14]]
    with pytest.warns(gmm.GMMWarning, match="rows 501 and 70001"):
        gm = gmm.fitgmauto(convert(rows), [1, 2, 3], **FULL_UNSHARED)
    assert gm.PComponents * gm.NumObservations == pytest.approx([99_898, 100], abs=0.1)


def test_a_model_that_misses_the_correlations_makes_no_outliers():
    rows = gmm.mvnrnd(np.zeros(10), 0.3 * np.eye(10) + 0.7, 1000)
    rows[::2, 0] += 20
    assert len(gmm.fitgmauto(rows, 2, CovarianceType="diagonal").OutlierRows) == 0
