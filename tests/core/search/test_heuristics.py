"""For each heuristic of the search, a problem that is not solved without it."""

import numpy as np
import pytest
from sklearn.datasets import load_wine

import gmm_matlab_port as gmm
from gmm_matlab_port.core.fitting.m_step import MStep
from gmm_matlab_port.core.search import best_fits, choose_k, split_merge
from gmm_matlab_port.core.search.local_search import LocalSearch
from gmm_matlab_port.core.starts.starts import Starts
from scripts.benchmarks.problems import crowded_problem, touching_clusters


def from_truth(X, truth):
    options = gmm.statset(MaxIter=5000, TolFun=1e-10)
    return gmm.fitgmdist(X, truth.NumComponents, Start=truth, Options=options)


@pytest.mark.parametrize(
    ("seed", "gap"),
    [(32, 2), (11, 10), (29, 2)],
    ids=["growing detours and the nested split", "shrinking detours", "the kurtosis split"],
)
def test_each_move_untangles_some_crowded_components(seed, gap):
    truth, X = crowded_problem(seed)
    found = gmm.fitgmauto(X, truth.NumComponents, CovarianceModel="VVV")
    assert found.NlogL < from_truth(X, truth).NlogL + gap


def heavy_tails(seed):
    return np.random.default_rng(seed).standard_t(2, (120, 3))


SKEWED = np.exp(np.random.default_rng(4).standard_normal((200, 3)))


def nothing(*_):
    return None


@pytest.mark.parametrize(
    ("X", "k", "model", "switch"),
    [
        (SKEWED, 5, "VVV", (LocalSearch, "_grow", nothing)),
        (heavy_tails(10), 4, "VVV", (Starts, "random_rows", lambda starts, k: starts.kmeans(k))),
        (heavy_tails(4), 5, None, (LocalSearch, "_replace_smallest", nothing)),
        (heavy_tails(3), 5, None, (choose_k, "RIVALS", 0)),
    ],
    ids=["smaller sizes", "random starts", "a new place after a collapse", "moves for rivals"],
)
def test_each_further_effort_gains_somewhere(X, k, model, switch, monkeypatch):
    found = gmm.fitgmauto(X, k, CovarianceModel=model, Outliers="keep")
    monkeypatch.setattr(*switch)
    assert found.BIC < gmm.fitgmauto(X, k, CovarianceModel=model, Outliers="keep").BIC - 10


def test_an_earlier_fit_takes_the_place_of_one_that_collapses_at_the_end():
    truth, X = crowded_problem(17)
    assert gmm.fitgmauto(X, truth.NumComponents, CovarianceModel="VVV").Converged


def test_looking_ahead_finds_small_clusters_that_pass_for_noise():
    centres = 8.0 * np.array([(i, j) for i in range(5) for j in range(5)])
    X = centres.repeat(8, axis=0) + np.random.default_rng(0).standard_normal((200, 2))
    assert gmm.fitgmauto(X).NumComponents == 25


def test_models_start_from_each_others_clusters():
    X = touching_clusters(3, 6, 1).random(360, Seed=1)
    assert gmm.fitgmauto(X).NumComponents == 6


def test_an_improved_fit_is_offered_to_the_other_models():
    X = load_wine().data[:, 6:]
    alone = gmm.fitgmauto(X, 4, CovarianceModel="VVE", Outliers="keep")
    assert gmm.fitgmauto(X, Outliers="keep").BIC < alone.BIC + 0.5


@pytest.mark.parametrize(("d", "seed"), [(2, 5), (2, 8)])
def test_growing_by_splits_finds_what_no_kmeans_start_does(d, seed):
    X = np.random.default_rng(seed).standard_normal((312, d))
    X[300:] = 0.5 + 1e-5 * X[300:]
    assert gmm.fitgmauto(X).NumComponents == 2


def test_more_work_is_allowed_while_there_are_clusters_left(monkeypatch):
    monkeypatch.setattr(choose_k, "WALKING_WORK", 6000)  # The same rule, but sooner.
    generator = np.random.default_rng(0)
    X = generator.normal(0, 15, (25, 3)).repeat(20, axis=0) + generator.standard_normal((500, 3))
    assert gmm.fitgmauto(X).NumComponents == 25


def test_an_easy_problem_takes_few_runs(monkeypatch):
    runs, run = [], best_fits.run_squarem
    monkeypatch.setattr(best_fits, "run_squarem", lambda *a, **k: runs.append(a) or run(*a, **k))
    gmm.fitgmauto(touching_clusters(2, 3, 0).random(1000, Seed=0), 3, CovarianceModel="VVV")
    assert len(runs) <= 5


def test_piles_of_equal_values_earn_no_more_work(monkeypatch):
    monkeypatch.setattr(choose_k, "WALKING_WORK", 3000)
    generator = np.random.default_rng(2)
    X = generator.lognormal(size=(1000, 10)).round(3) * generator.integers(2, size=(1000, 10))
    with pytest.warns(gmm.GMMWarning, match="not a small Gaussian mixture.*Many values are 0"):
        found = gmm.fitgmauto(X, CovarianceModel="VVI", Outliers="keep")
    monkeypatch.setattr(MStep, "is_at_floor", lambda *_: False)
    with pytest.warns(gmm.GMMWarning):
        longer = gmm.fitgmauto(X, CovarianceModel="VVI", Outliers="keep")
    assert found.NumComponents < longer.NumComponents


def test_a_component_with_the_same_rows_is_split_only_once(monkeypatch):
    parents, split = [], split_merge._best_split
    monkeypatch.setattr(split_merge, "_best_split", lambda *a: parents.append(a[1]) or split(*a))
    X = np.random.default_rng(0).standard_normal((240, 2)) + 50 * np.arange(6).repeat(40)[:, None]
    assert gmm.fitgmauto(X, CovarianceModel="VVV").NumComponents == 6
    whole_clusters = [rows for rows in parents if abs(rows.total_weight - 40) < 0.5]
    assert len(whole_clusters) == 6
