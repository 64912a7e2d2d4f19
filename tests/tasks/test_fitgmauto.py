import io
import signal
import sys
import threading

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import entr
from sklearn.datasets import load_iris, load_sample_image, load_wine
from sklearn.metrics import adjusted_rand_score

import gmm_matlab_port as gmm
from gmm_matlab_port.cli.report import report
from gmm_matlab_port.core.search import choose_k
from gmm_matlab_port.mirror import demo
from gmm_matlab_port.tasks import progress
from scripts.benchmarks.problems import hard_problem
from tests.helpers import (
    FULL_UNSHARED,
    MODELS,
    control,
    faithful,
    random_model,
    scipy_log_density,
    with_missing,
)

TIGHT = gmm.statset(MaxIter=5000, TolFun=1e-12)
NOISE = np.random.default_rng(0).standard_normal((2000, 2))


def test_published_fits():
    assert (
        -gmm.fitgmauto(faithful(), 3, "CovType", "full", "SharedCov", True).NlogL > -1126.326 - 0.03
    )
    # Equal, and not merely as good: a higher optimum of iris is estimated from six aligned rows.
    assert -gmm.fitgmauto(load_iris().data, 3, **FULL_UNSHARED).NlogL == pytest.approx(
        -180.186, abs=0.03
    )
    for options in ({}, FULL_UNSHARED):
        heights = gmm.fitgmauto([120, 125, 130, 165, 170, 175], 2, **options)
        assert_allclose(heights.mu[:, 0], [125, 170])
        assert_allclose(heights.Sigma, 50 / 3)


@pytest.mark.parametrize("seed", [1, 3, 5, 8])
def test_the_demos_best_optimum(seed):
    gmm.rng(seed)
    X = gmm.Generate_Sample(demo.MEANS, demo.COVARIANCES, demo.N, demo.SHARES, plot=False)
    best = gmm.fitgmdist(X, 3, Start={"mu": demo.MEANS, "Sigma": demo.COVARIANCES}, Options=TIGHT)
    assert gmm.fitgmauto(X, 3, **FULL_UNSHARED).NlogL == pytest.approx(best.NlogL, abs=1e-4)
    assert gmm.fitgmauto(X).NumComponents == 3


@pytest.mark.parametrize("seed", range(5))
def test_many_touching_clusters(seed):
    truth, X = hard_problem(seed)
    best = gmm.fitgmdist(X, truth.NumComponents, Start=truth, Options=TIGHT)
    assert gmm.fitgmauto(X, truth.NumComponents, **FULL_UNSHARED).NlogL < best.NlogL + 2


@pytest.mark.parametrize("model", MODELS, ids=str)
def test_it_recovers_k_and_the_structure(model):
    found = gmm.fitgmauto(random_model(3, 4, model, seed=4, spread=5).random(2500))
    assert (found.NumComponents, found.mixture.model) == (3, model)


def test_there_is_no_cap_on_k():
    centres = 8.0 * np.array([(i, j) for i in range(6) for j in range(6)])
    assert gmm.fitgmauto(np.repeat(centres, 20, axis=0) + NOISE[:720]).NumComponents == 36


@pytest.mark.parametrize("criterion", ["BIC", "AIC", "ICL", "cross-validation"])
def test_the_table_ranks_by_the_criterion(criterion):
    X = np.vstack([NOISE[:150], NOISE[150:300] + 3])
    gm, table = gmm.fitgmauto(
        X, [1, 2, 3], Criterion=criterion, CovarianceType="spherical", nargout=2
    )
    best = table.iloc[0]
    assert (len(table), best.NumComponents, best.SharedCovariance) == (6, 2, gm.SharedCovariance)
    assert best.Score == pytest.approx(table.Score.min())
    assert pytest.approx((gm.BIC, gm.AIC)) == (best.BIC, best.AIC)
    expected = {"BIC": gm.BIC, "AIC": gm.AIC, "ICL": gm.BIC + 2 * entr(gm.posterior(X)).sum()}
    if criterion in expected:
        assert best.Score == pytest.approx(expected[criterion])
    else:
        assert 2 * gm.NlogL < best.Score < gm.BIC


def test_the_table_says_why_a_candidate_failed():
    table = gmm.fitgmauto(NOISE[:8], [1, 3], **FULL_UNSHARED, nargout=2)[1]
    assert table.Note.tolist() == ["", "It needs 9 rows, and there are 8."]
    assert np.isnan(table.Score[1])


def test_it_repeats_ignores_row_order_and_units_and_leaves_the_stream():
    X = NOISE[:300]
    gm = gmm.fitgmauto(X, 4, **FULL_UNSHARED)
    assert (np.diff(gm.mu[:, 0]) > 0).all()
    assert_array_equal(gmm.fitgmauto(X[::-1], 4, **FULL_UNSHARED).mu, gm.mu)
    assert_allclose(
        gmm.fitgmauto(X * [1e-6, 1e9], 4, **FULL_UNSHARED).mu / [1e-6, 1e9], gm.mu, atol=1e-3
    )
    assert not np.array_equal(gmm.fitgmauto(X, 4, Seed=1, **FULL_UNSHARED).mu, gm.mu)
    assert gmm.randn() == 0.5376671395461


def test_more_components_than_the_rows_support_give_a_propped_fit_and_a_warning():
    with pytest.warns(gmm.GMMWarning, match="does not support 3"):
        gm = gmm.fitgmauto(np.random.default_rng([60, 1]).standard_normal(60), 3, **FULL_UNSHARED)
    assert not gm.Converged
    assert gm.NumComponents == 3 and gm.Sigma.min() > 0.005  # The spikes would have 1e-7.


@pytest.mark.filterwarnings("ignore:The data does not support")
@pytest.mark.parametrize("n", [10, 25, 60, 200])
@pytest.mark.parametrize("d", [1, 2, 4])
def test_no_chance_alignment_wins_on_noise(n, d):
    X = np.random.default_rng([n, d]).standard_normal((n, d))
    gm = gmm.fitgmauto(X)
    assert gm.NumComponents <= (1 if n >= 60 else 3)
    if n >= 60:
        forced = gmm.fitgmauto(X, 3, **FULL_UNSHARED)
        assert forced.PComponents.min() * n > d + 0.99 or not forced.Converged
        assert np.linalg.eigvalsh(forced.mixture.matrices).min() > 1e-3


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("d", [1, 2, 3])
def test_a_few_rows_that_are_really_tight_are_found(d, seed):
    X = np.random.default_rng(seed).standard_normal((312, d))
    X[300:] = 0.5 + 1e-5 * X[300:]
    gm = gmm.fitgmauto(X)
    assert gm.NumComponents == 2
    assert gm.BIC < gmm.fitgmdist(X, 2, Start=[1] * 300 + [2] * 12).BIC + 1e-6


def test_a_dozen_rows_of_one_gaussian_get_one_component():
    samples = (np.random.default_rng(seed).standard_normal((12, 2)) for seed in range(40))
    assert sum(gmm.fitgmauto(X).NumComponents == 1 for X in samples) >= 34


def test_wide_data_is_legitimate():
    X = np.random.default_rng(0).standard_normal((60, 500)) + np.arange(60)[:, None] % 2
    assert set(zip(gmm.fitgmauto(X).cluster(X), np.arange(60) % 2, strict=True)) == {(1, 0), (2, 1)}


@pytest.mark.filterwarnings("ignore:Set aside")
@pytest.mark.parametrize("seed", range(3))
def test_dependence_is_judged_on_all_rows(seed):
    X = gmm.randn(100_000, 2) @ [[1, 0, 1], [0, 1, 1]]
    with pytest.raises(gmm.GMMError, match="linearly dependent"):
        gmm.fitgmauto(X, 1, Seed=seed)
    X[[7, 9], 2] += 1
    assert_allclose(
        gmm.fitgmauto(X, 1, Seed=seed).Sigma[:, :, 0], np.cov(X.T, bias=True), atol=1e-9
    )


def test_the_wines_three_classes():
    X, classes = load_wine(return_X_y=True)
    gm = gmm.fitgmauto(X, Outliers="keep")
    assert gm.BIC < 6849.4 + 0.5  # mclust 6.0
    assert gm.NumComponents == 3
    # Three factors have a still lower BIC on clusters that are not the classes.
    found = gmm.fitgmauto(X, 3, NumFactors=2, CovarianceModel="factors", Outliers="keep")
    assert adjusted_rand_score(classes, found.cluster(X)) > 0.8


def test_the_search_ends_where_no_mixture_will_do_and_says_why(monkeypatch):
    monkeypatch.setattr(choose_k, "RAISING_BUDGET", 3000)  # The same rule, but sooner.
    X = np.exp(1.5 * np.random.default_rng(0).standard_normal((3000, 4)))
    X[::3, 0] = 0
    with pytest.warns(gmm.GMMWarning, match="not a small Gaussian.*0 in column 1.*skewed columns"):
        assert gmm.fitgmauto(X, Outliers="keep").Converged


def test_many_components_come_with_a_word_on_the_piles():
    X = np.exp(np.random.default_rng(0).standard_normal((1500, 2)))
    X[::3, 0] = 0
    with pytest.warns(gmm.GMMWarning, match="Many values are 0 in column 1.*these 10 need not"):
        gmm.fitgmauto(X, 10, Outliers="keep", **FULL_UNSHARED)


def test_rounded_data_is_ordinary():
    ages = np.round(np.r_[25 + 4 * NOISE[:, 0], 50 + 10 * NOISE[:, 1]])
    assert gmm.fitgmauto(ages).mu[:, 0] == pytest.approx([25, 50], abs=0.7)
    assert gmm.fitgmauto(np.round(NOISE[:, 0])).NumComponents == 1
    assert gmm.fitgmauto(faithful(), 5, **FULL_UNSHARED).mixture.variances[:, 0].min() > 1e-3


def test_a_photographs_pixels():
    pixels = load_sample_image("china.jpg").reshape(-1, 3)
    gm = gmm.fitgmauto(pixels, 10)
    assert (gm.NumComponents, gm.Converged) == (10, True)
    assert np.linalg.eigvalsh(gm.mixture.matrices).min() > 0.01  # A collapse would give 1e-7.
    assert gm.NlogL == pytest.approx(gm.cluster(pixels, nargout=2)[1])


@pytest.mark.parametrize("k", [None, 3])
def test_a_rare_cluster_that_the_sample_misses_is_found(k):
    X = gmm.randn(400_000, 2)
    X[::2] += 5
    X[:12] -= 25
    assert gmm.fitgmauto(X, k, **FULL_UNSHARED).PComponents[0] * len(X) == pytest.approx(12, abs=6)


def test_missing_values():
    truth = random_model(3, 5, spread=2)
    truth = gmm.gmdistribution.wrap(truth.mixture.select(np.argsort(truth.mu[:, 0])))
    X = with_missing(truth.random(1500), 0.3)
    exact = gmm.fitgmauto(X, 3, **FULL_UNSHARED)
    dropped = gmm.fitgmauto(X[~np.isnan(X).any(axis=1)], 3, **FULL_UNSHARED)
    assert -exact.NlogL == pytest.approx(scipy_log_density(exact.mixture, X).sum(), rel=1e-12)
    used = (~np.isnan(X).all(axis=1)).sum()
    assert exact.BIC - 2 * exact.NlogL == pytest.approx(62 * np.log(used))
    for name in ("mu", "Sigma"):
        errors = [
            np.linalg.norm(getattr(gm, name) - getattr(truth, name)) for gm in (exact, dropped)
        ]
        assert errors[0] < errors[1]


@pytest.mark.parametrize(
    "options", [{}, {"Criterion": "CV", "k": [1, 2]}, {"Method": "variational"}]
)
def test_whole_weights_are_repeated_rows(options):
    X, weights = with_missing(control()[0], 0.1), np.arange(300) % 4
    weighted = gmm.fitgmauto(X, Weights=weights, **options)
    repeated = gmm.fitgmauto(np.repeat(X, weights, axis=0), **options)
    assert_array_equal(weighted.Sigma, repeated.Sigma)
    assert weighted.BIC == repeated.BIC


def test_weights_give_weighted_moments_on_large_data_too():
    X, weights = gmm.randn(30_000, 2), gmm.rand(30_000, 1)[:, 0] * 4
    gm = gmm.fitgmauto(X, 1, Weights=weights, WeightType="sampling", **FULL_UNSHARED)
    assert_allclose(gm.Sigma[:, :, 0], np.cov(X.T, aweights=weights, bias=True), rtol=1e-10)
    kish = weights.sum() ** 2 / (weights**2).sum()
    assert pytest.approx(2 * gm.NlogL + 5 * np.log(kish)) == gm.BIC


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("stream", "display", "shown"),
    [(Terminal, "auto", True), (Terminal, "off", False), (io.StringIO, "auto", False)],
)
def test_progress_shows_in_a_terminal_only(stream, display, shown, monkeypatch):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(sys, "stderr", stream())
    gmm.fitgmauto(NOISE[:50], Display=display)
    assert ("Trying k = 1" in sys.stderr.getvalue()) == shown


@pytest.mark.parametrize("delay", [0.2, 0.3, 0.4, 0.5])
def test_ctrl_c_ends_a_long_search(delay):
    X = gmm.rand(20_000, 12)
    gmm.fitgmauto(X[:200], 2)  # Loads everything, so that it is the search that is interrupted.
    timer = threading.Timer(delay, signal.raise_signal, [signal.SIGINT])
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        # An interrupt inside NumPy can leave its error state changed for later tests.
        with np.errstate(), pytest.raises(KeyboardInterrupt):
            timer.start()
            gmm.fitgmauto(X, 60)
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous)


@pytest.mark.parametrize(
    ("X", "options", "cause"),
    [
        (NOISE, {"Weights": [1, 2]}, "must have 2,000 values"),
        (NOISE, {"Weights": -np.ones(2000)}, "negative"),
        (NOISE.T[:, :272], {}, "2 rows and 272 columns.*transposed"),
        (NOISE, {"CovarianceModel": "VVX"}, "supported values"),
        (NOISE, {"CovarianceModel": "VVE", "SharedCovariance": True}, "either"),
        (NOISE, {"CovarianceModel": "VVE", "Method": "variational"}, "no prior for VVE"),
        (NOISE, {"CovarianceType": "tied"}, "SharedCovariance=True"),
        (NOISE, {"Replicates": 3}, "own starts"),
        (NOISE, {"k": [2, 3], "Method": "variational"}, "one k"),
        (NOISE * [1, np.nan], {}, "no value in column 2"),
        (NOISE * 1e200, {}, "Rescale"),
        (pd.DataFrame({"x": [1.0, 2], "name": ["a", "b"]}), {}, "'name'"),
    ],
)
def test_refusals(X, options, cause):
    with pytest.raises(gmm.GMMError, match=cause):
        gmm.fitgmauto(X, **options)


def test_a_named_k_is_reached_although_far_rows_collapse_the_starts():
    generator = np.random.default_rng(0)
    scales = np.repeat([0.1, 1, 10], 60)[:, None] * [1, 2, 3, 4]
    X = np.r_[scales * generator.standard_t(3, (180, 4)), [[300, 0, 0, 0], [0, -400, 0, 0]]]
    gm, table = gmm.fitgmauto(X, 4, Outliers="keep", nargout=2)
    assert table.Score.notna().all() and gm.statistics.FailedModels is None
    assert gm.BIC < gmm.fitgmauto(X, 4, CovarianceModel="VEI", Outliers="keep").BIC + 1


def test_a_choice_is_clear_only_after_full_effort_on_its_rivals():
    X = np.r_[NOISE[:300], NOISE[300:600] * [0.2, 3] + 9]
    options = {"k": [1, 2], "CovarianceModel": "VVV"}
    assert "which is clear" in report(gmm.fitgmauto(X, **options))
    sampled = gmm.fitgmauto(gmm.fitgmauto(X, **options).random(30_000), **options)
    assert "not proved" in report(sampled)


def test_piles_at_the_end_of_a_rating_scale_are_named():
    generator = np.random.default_rng(0)
    opinions = 3.8 + 0.7 * (generator.normal(size=(300, 1)) + generator.normal(size=(300, 8)))
    with pytest.warns(gmm.GMMWarning, match="pile up at an end of the scale"):
        gm = gmm.fitgmauto(opinions.round().clip(1, 5))
    assert "need not be groups" in " ".join(report(gm).split())
