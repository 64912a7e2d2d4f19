"""For each heuristic of the search, a problem that is not solved without it, under five seeds."""

from functools import partial

import numpy as np
import pytest
from sklearn.datasets import load_wine

import gmm_matlab_port as gmm
from gmm_matlab_port.core.fitting.floor import Floor
from gmm_matlab_port.core.search import best_fits, choose_k, competition, local_search, split_merge
from gmm_matlab_port.core.search.local_search import LocalSearch
from gmm_matlab_port.core.search.scoreboard import Scoreboard
from gmm_matlab_port.core.search.tuning import FINAL
from gmm_matlab_port.errors import CollapseError
from scripts.benchmarks.problems import crowded_problem, skewed_rows, touching_clusters


@pytest.fixture(params=range(5))
def fit(request):
    """`fitgmauto` under each of five seeds."""
    return partial(gmm.fitgmauto, Seed=request.param)


@pytest.fixture
def runs(monkeypatch):
    """The start of each run of EM on all the rows."""
    starts = []
    run = best_fits.run_squarem
    monkeypatch.setattr(
        best_fits, "run_squarem", lambda *a, **k: starts.append(a[1]) or run(*a, **k)
    )
    return starts


def heavy_tails(seed):
    return np.random.default_rng(seed).standard_t(2, (120, 3)), 4


def skewed(seed):
    return np.exp(np.random.default_rng(seed).standard_normal((200, 3))), 5


def nothing(*_):
    return None


def without_split(place, pairs=split_merge._pairs):
    return split_merge, "_pairs", lambda *a: (p for i, p in enumerate(pairs(*a)) if i != place)


EFFORTS = {
    "smaller sizes": (heavy_tails(21), "VVV", (LocalSearch, "_grow", nothing)),
    "random starts": (heavy_tails(4), "VVV", (local_search, "RANDOM_STARTS", 0)),
    "growing detours": (skewed(28), "VVV", (local_search, "GROWING_DETOURS", 0)),
    "shrinking detours": (skewed(44), "VVV", (local_search, "SHRINKING_DETOURS", 0)),
    "the kurtosis split": (heavy_tails(6), "VVV", without_split(1)),
    "the nested split": (heavy_tails(100), "VVV", without_split(3)),
    "a new place after a collapse": (heavy_tails(1), None, (LocalSearch, "repair", nothing)),
    "moves for rivals": (heavy_tails(27), None, (choose_k, "RIVALS", 0)),
}


@pytest.mark.parametrize("name", EFFORTS)
def test_each_effort_gains_somewhere(name, fit, monkeypatch):
    problem, model, switch = EFFORTS[name]
    found = fit(*problem, CovarianceModel=model, Outliers="keep")
    monkeypatch.setattr(*switch)
    assert found.BIC < fit(*problem, CovarianceModel=model, Outliers="keep").BIC - 3


def test_a_fit_in_doubt_is_searched_again(monkeypatch):
    """A new start wins by chance, so the five seeds count together."""
    truth, X = crowded_problem(19)
    fit = partial(gmm.fitgmauto, X, truth.NumComponents, CovarianceModel="VVV")
    twice = [fit(Seed=seed).NlogL for seed in range(5)]
    monkeypatch.setattr(local_search, "DOUBT", -np.inf)
    gains = np.subtract([fit(Seed=seed).NlogL for seed in range(5)], twice)
    assert gains.min() > -1e-3 and gains.sum() > 3


def test_a_clear_fit_is_not_searched_again(fit, monkeypatch):
    monkeypatch.setattr(LocalSearch, "_search_again", lambda *_: pytest.fail("searched again"))
    X = touching_clusters(3, 9, 0).random(1800, Seed=0)
    assert fit(X, 9, CovarianceModel="VVV").Converged


def test_models_far_behind_get_no_moves(fit, runs, monkeypatch):
    X = skewed_rows(400, 12)
    found = fit(X, 2, Outliers="keep")
    count = len(runs)
    monkeypatch.setattr(competition, "NEAR", np.inf)
    assert pytest.approx(fit(X, 2, Outliers="keep").BIC) == found.BIC
    assert count < len(runs) - count


def test_a_fit_that_no_move_can_improve_gets_no_more_starts(fit, runs, monkeypatch):
    monkeypatch.setattr(local_search, "SAME_OPTIMUM", -1)  # As if the starts never agreed.
    X = np.random.default_rng(0).standard_normal((900, 2)) + 50 * np.arange(3).repeat(300)[:, None]
    fit(X, 3, CovarianceModel="VVV")
    assert len(runs) <= 5


def test_an_earlier_fit_takes_the_place_of_one_that_collapses_at_the_end(fit, monkeypatch):
    run = best_fits.BestFits.run
    collapsed = []

    def collapse_once(search, start, tolerance, *others):
        if tolerance == FINAL and not collapsed:
            collapsed.append(start)
            raise CollapseError("Component 1 has collapsed.")
        return run(search, start, tolerance, *others)

    monkeypatch.setattr(best_fits.BestFits, "run", collapse_once)
    monkeypatch.setattr(LocalSearch, "repair", nothing)
    monkeypatch.setattr(LocalSearch, "optimize", nothing)
    assert fit(*skewed(28), CovarianceModel="VVV", Outliers="keep").Converged
    assert collapsed


def test_looking_ahead_finds_small_clusters_that_pass_for_noise(fit):
    centres = 8.0 * np.array([(i, j) for i in range(5) for j in range(5)])
    X = centres.repeat(8, axis=0) + np.random.default_rng(0).standard_normal((200, 2))
    assert fit(X).NumComponents == 25


def test_models_start_from_each_others_clusters(fit):
    X = touching_clusters(3, 6, 1).random(360, Seed=1)
    assert fit(X).NumComponents == 6


def test_an_improved_fit_is_offered_to_the_other_models(fit):
    X = load_wine().data[:, 6:]
    alone = fit(X, 4, CovarianceModel="VVE", Outliers="keep")
    assert fit(X, Outliers="keep").BIC < alone.BIC + 0.5


@pytest.mark.parametrize(("d", "seed"), [(2, 5), (2, 8)])
def test_growing_by_splits_finds_what_no_kmeans_start_does(fit, d, seed):
    X = np.random.default_rng(seed).standard_normal((312, d))
    X[300:] = 0.5 + 1e-5 * X[300:]
    assert fit(X).NumComponents == 2


def test_more_work_is_allowed_while_there_are_clusters_left(fit, monkeypatch):
    monkeypatch.setattr(choose_k, "RAISING_BUDGET", 6000)  # The same rule, but sooner.
    generator = np.random.default_rng(0)
    X = generator.normal(0, 15, (25, 3)).repeat(20, axis=0) + generator.standard_normal((500, 3))
    assert fit(X).NumComponents == 25


def test_an_easy_problem_takes_few_runs(fit, runs):
    fit(touching_clusters(2, 3, 0).random(1000, Seed=0), 3, CovarianceModel="VVV")
    assert len(runs) <= 5


def test_piles_of_equal_values_earn_no_more_work(fit, monkeypatch):
    monkeypatch.setattr(choose_k, "RAISING_BUDGET", 2000)
    monkeypatch.setattr(Scoreboard, "has_clusters_left", lambda *_: True)
    generator = np.random.default_rng(2)
    X = generator.lognormal(size=(1000, 10)).round(3) * generator.integers(2, size=(1000, 10))
    with pytest.warns(gmm.GMMWarning, match="not a small Gaussian mixture.*Many values are 0"):
        found = fit(X, CovarianceModel="VVI", Outliers="keep")
    monkeypatch.setattr(Floor, "is_active", lambda *_: False)
    with pytest.warns(gmm.GMMWarning):
        longer = fit(X, CovarianceModel="VVI", Outliers="keep")
    assert found.NumComponents < longer.NumComponents


def test_a_component_with_the_same_rows_is_split_only_once(fit, monkeypatch):
    parents, split = [], split_merge._best_split
    monkeypatch.setattr(split_merge, "_best_split", lambda *a: parents.append(a[1]) or split(*a))
    X = np.random.default_rng(0).standard_normal((240, 2)) + 50 * np.arange(6).repeat(40)[:, None]
    assert fit(X, CovarianceModel="VVV").NumComponents == 6
    whole_clusters = [rows for rows in parents if abs(rows.total_weight - 40) < 0.5]
    assert len(whole_clusters) == 6
