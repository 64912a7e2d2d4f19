"""Inputs on which mixture libraries fail their users, through every way of fitting."""

import dask.array as da
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.stats import norm
from sklearn.exceptions import ConvergenceWarning

import gmm_matlab_port as gmm
from gmm_matlab_port.estimator import GaussianMixture
from tests.helpers import FULL_UNSHARED, MODELS, control, scipy_log_density

X, LABELS = control()
NOISE = np.random.default_rng(1).standard_normal((300, 60))
SECOND = (LABELS == 2)[:, None]
CENTRED = X - [14, 0] * SECOND

FITTERS = {
    "fitgmdist": lambda rows, k: gmm.fitgmdist(rows, k, Start=np.minimum(LABELS, k)),
    "fitgmauto": lambda rows, k: gmm.fitgmauto(rows, k, **FULL_UNSHARED),
    "estimator": lambda rows, k: GaussianMixture(k).fit(rows).to_gmdistribution(),
}
SOLVABLE = {
    "control": X,
    "times 1e-6": X * 1e-6,
    "times 1e-3": X * 1e-3,
    "times 1e12": X * 1e12,
    "plus 1e9": X + 1e9,
    "noise of sd 1e5": X * [1, 1e5],
    "float32 plus 1000": (X + 1000).astype(np.float32),
    "uint8": (8 * X + 80).round().astype(np.uint8),
    "sd 1e-4 beside sd 1": np.where(SECOND, [14, 0] + 1e-4 * CENTRED, X),
    "1e5 apart": CENTRED + 1e5 * SECOND,
    "1e7 apart": CENTRED + 1e7 * SECOND,
}


def assert_own_moments(gm, rows, labels):
    for c in np.unique(labels):
        members = np.asarray(rows, float)[labels == c]
        deviations, found = members.std(axis=0), np.argsort(gm.mu[:, 0])[c - 1]
        assert_allclose((gm.mu[found] - members.mean(axis=0)) / deviations, 0, atol=1e-5)
        error = gm.mixture.matrices[found] - np.cov(members.T, bias=True)
        assert_allclose(error / deviations / deviations[:, None], 0, atol=1e-6)


@pytest.mark.parametrize("name", SOLVABLE)
@pytest.mark.parametrize("fitter", FITTERS)
def test_each_cluster_gets_its_own_moments(name, fitter):
    assert_own_moments(FITTERS[fitter](SOLVABLE[name], 2), SOLVABLE[name], LABELS)


@pytest.mark.parametrize("name", SOLVABLE)
def test_with_no_options_the_two_clusters_are_found(name):
    assert gmm.fitgmauto(SOLVABLE[name]).cluster(SOLVABLE[name]).tolist() == LABELS.tolist()


@pytest.mark.parametrize("model", MODELS, ids=str)
def test_a_large_offset_in_every_structure(model):
    options = {"CovarianceType": model.form, "SharedCovariance": model.shared}
    fits = [lambda rows: gmm.fitgmauto(rows, 2, **options)]
    if model.form != "spherical":
        fits.append(lambda rows: gmm.fitgmdist(rows, 2, Start=LABELS, **options))
    for fit in fits:
        near, far = fit(X), fit(X + 1e9)
        assert_allclose(far.mu - 1e9, near.mu, atol=1e-6)
        assert_allclose(far.Sigma, near.Sigma, atol=1e-6)


@pytest.mark.parametrize(
    "rows", [NOISE * 1e6, np.vstack([X[1:], [1e4, 0]])], ids=["wide", "outlier"]
)
@pytest.mark.parametrize("fitter", FITTERS)
def test_one_component_although_densities_underflow(rows, fitter):
    gm = FITTERS[fitter](rows, 1)
    assert_own_moments(gm, rows, np.ones(300, int))
    assert -gm.NlogL == pytest.approx(scipy_log_density(gm.mixture, rows).sum())


@pytest.mark.parametrize("convert", [np.array, list, pd.Series])
def test_a_vector_is_n_observations(convert):
    for fit in FITTERS.values():
        assert_own_moments(fit(convert(X[:, 0]), 2), X[:, :1], LABELS)


@pytest.mark.parametrize("convert", [np.asanyarray, da.from_array])
@pytest.mark.parametrize("fitter", ["fitgmauto", "estimator"])
def test_masked_entries_are_missing(convert, fitter):
    masked = convert(np.ma.masked_equal([[1.0], [2], [4], [8], [-999]], -999))
    assert FITTERS[fitter](masked, 1).mu == pytest.approx(3.75)


AGES = np.round(40 + 3 * np.random.default_rng(0).standard_normal(1000))
TIED = {
    "one gap filled with the mean": np.r_[AGES, AGES.mean()],
    "many gaps filled": np.r_[AGES, 40 + 3 * NOISE[:200, 0].round(2) + 0.005],
    "logarithms of whole numbers": np.log(AGES),
    "three uneven levels": np.c_[NOISE[:, 0], np.tile([0, 1, np.pi], 100)],
}


@pytest.mark.parametrize("name", TIED)
def test_ties_off_a_grid_get_no_spikes(name):
    gm = gmm.fitgmauto(TIED[name])
    assert gm.NumComponents <= 3
    assert (gm.mixture.variances > 0.01 * TIED[name].var(axis=0)).all()


@pytest.mark.parametrize("decimals", [16, 6])
def test_a_pile_of_equal_values_is_a_component_on_a_grid_or_not(decimals):
    bump = (4 + NOISE[:, :2].ravel()[:400]).round(decimals)
    gm = gmm.fitgmauto(np.r_[np.zeros(600), bump])
    assert_allclose(gm.mu[:, 0], [0, bump.mean()], atol=1e-5)
    assert_allclose(gm.PComponents, [0.6, 0.4], atol=1e-6)
    assert gm.mixture.variances[1, 0] == pytest.approx(bump.var(), rel=1e-4)


def test_clipped_values_are_piles():
    values = NOISE[:, 0].clip(-0.5, 0.5)
    gm = gmm.fitgmauto(values)
    assert_allclose(gm.mu[[0, -1], 0], [-0.5, 0.5])
    assert_allclose(gm.PComponents[[0, -1]], [np.mean(values == end) for end in (-0.5, 0.5)], 1e-2)


@pytest.mark.parametrize("levels", [2, 3])
def test_a_column_of_few_levels_has_no_units(levels):
    rows = np.c_[NOISE[:, 0], np.arange(300) % levels]
    plain, scaled = (
        gmm.fitgmauto(values, CovarianceType=["full", "diagonal"])
        for values in (rows, (rows - rows.mean(axis=0)) / rows.std(axis=0))
    )
    assert plain.NumComponents == levels
    assert_allclose(
        np.sort(scaled.mixture.variances * rows.var(axis=0), 0),
        np.sort(plain.mixture.variances, 0),
        rtol=1e-4,
    )


def test_rows_with_nan():
    gappy = X.copy()
    gappy[::3, 1] = np.nan
    with pytest.warns(gmm.GMMWarning, match="100 of 300"):
        assert_own_moments(
            FITTERS["fitgmdist"](gappy, 2), *(np.delete(a, np.s_[::3], 0) for a in (X, LABELS))
        )
    for fitter in ("fitgmauto", "estimator"):
        assert_allclose(FITTERS[fitter](gappy, 2).mu[:, 0], X[:, 0].reshape(2, -1).mean(axis=1))


@pytest.mark.parametrize("seed", range(3))
def test_a_plateau_is_not_taken_for_the_maximum(seed):
    generator = np.random.default_rng(seed)
    x = np.r_[generator.normal(0, 1, 3200), generator.normal(1.5, 0.5, 800)]

    def loss(p):
        return -np.log((1 - p[0]) * norm.pdf(x, *p[1:3]) + p[0] * norm.pdf(x, *p[3:])).sum()

    best = minimize(
        loss, [0.2, 0, 1, 1.5, 0.5], method="Nelder-Mead", tol=1e-7, options={"maxfev": 5000}
    )
    for gm in (gmm.fitgmauto(x, 2), FITTERS["estimator"](x[:, None], 2)):
        assert gm.NlogL == pytest.approx(best.fun, abs=1e-4)
        assert gm.PComponents[1] == pytest.approx(best.x[0], abs=1e-3)


def test_a_far_point_typed_proportions_and_two_draws():
    idx, _, _, log_density = gmm.gmdistribution([[0], [4]], 1).cluster(60, nargout=4)
    assert (idx[0], round(log_density[0], 3)) == (2, -1569.612)
    gm = gmm.gmdistribution([[0], [4], [8]], 1, [0.333] * 3)
    assert_allclose(gm.ComponentProportion, 1 / 3, rtol=1e-15)
    (first, labels), second = gm.random(50, nargout=2), gm.random(50)
    assert not np.isin(first, second).any()
    assert (np.diff(labels) < 0).any()


SUM = np.c_[X, X.sum(axis=1)]
COPIES = np.where(SECOND, [14.123456789012, 0.98765432109876], X)
PIXELS = np.c_[8 * X[:, 0] + 80, np.where(LABELS == 2, 300, 100) + 8 * X[:, 1]].round().clip(0, 255)
OUTLIER = np.vstack([X, [[300.0, 200.0]]])
INVALID = {
    "constant": (np.c_[X, np.full(300, 0.1)], 2, "constant in column 3"),
    "sum": (SUM, 2, "columns 1, 2 and 3 are linearly dependent"),
    "sum in float32": (SUM.astype(np.float32), 2, "linearly dependent"),
    "sum times 1e6": (SUM * 1e6, 2, "linearly dependent"),
    "few distinct rows": (np.tile(X[:3], (50, 1)), 4, "only 3 distinct"),
    "n < d": (NOISE[:20], 1, "more rows than columns|needs 61 rows"),
    "Inf": (np.vstack([X, [0, np.inf]]), 2, "Inf|infinity"),
    "text": ([["a", "b"], ["c", "d"]], 1, "text|string"),
    "complex": (X + 1j, 2, "(?i)complex"),
    "no rows": (X[:0], 2, "empty|0 sample"),
    "k = 0": (X, 0, "whole number|n_components"),
    "k = 2.5": (X, 2.5, "whole number|n_components"),
}


DEGENERATE = list(INVALID)[:6]


@pytest.mark.parametrize("name", INVALID)
def test_input_without_an_answer_names_its_cause(name):
    rows, k, cause = INVALID[name]
    for fit in (
        gmm.fitgmdist,
        FITTERS["fitgmauto"],
        *[FITTERS["estimator"]] * (name not in DEGENERATE),
    ):
        with pytest.raises(ValueError, match=cause):
            fit(rows, k)


@pytest.mark.parametrize("name", DEGENERATE)
def test_the_estimator_fits_degenerate_input_as_scikit_learn_does_and_warns(name):
    rows, k, _ = INVALID[name]
    with pytest.warns(ConvergenceWarning):
        fitted = GaussianMixture(k).fit(rows)
    assert len(fitted.weights_) == k and np.isfinite(fitted.score_samples(rows)).all()
    if k == 2:
        assert (fitted.predict(rows) + 1).tolist() == LABELS.tolist()


def test_as_many_components_as_distinct_rows_is_an_error():
    with pytest.raises(gmm.GMMError, match="only 2 distinct rows"):
        gmm.fitgmauto(np.tile([[0.0, 1], [3, 7]], (50, 1)), 2, CovarianceType="diagonal")


@pytest.mark.parametrize("scale", [1e-6, 1, 1e9])
@pytest.mark.parametrize(
    ("rows", "start", "cause"),
    [
        (COPIES, LABELS, "Component 2 has collapsed.*no spread in columns 1 and 2"),
        (PIXELS, LABELS, "Component 2 has collapsed.*no spread in column 2"),
        (OUTLIER, np.r_[3, 3, 3, LABELS[3:], 3], "Component 3 has collapsed"),
        (X, np.where(LABELS == 2, 3, 1), "Component 2 is empty"),
    ],
)
def test_fitgmdist_names_the_collapsed_component_and_a_remedy(rows, start, cause, scale):
    with pytest.raises(gmm.GMMError, match=f"{cause}.*RegularizationValue"):
        gmm.fitgmdist(rows * scale, start.max(), Start=start)


def test_fitgmauto_judges_dependence_at_the_written_precision():
    with pytest.raises(gmm.GMMError, match="'a', 'b' and 'total' are linearly dependent"):
        gmm.fitgmauto(pd.DataFrame(SUM, columns=["a", "b", "total"]).round(4))


def test_clipped_pixels_fit_on_their_grid():
    gm = gmm.fitgmauto(PIXELS.astype(np.uint8))
    assert gm.cluster(PIXELS).tolist() == LABELS.tolist()
    assert gm.mixture.variances[1, 1] == pytest.approx(1 / 12)


@pytest.mark.parametrize("rows", [OUTLIER, NOISE[:20]], ids=["outlier", "n < d"])
def test_no_collapsed_component_wins(rows):
    assert np.linalg.eigvalsh(gmm.fitgmauto(rows, Outliers="keep").mixture.matrices).min() > 0.05


def test_a_pile_of_copies_does_not_shatter_the_other_cluster():
    for gm in (gmm.fitgmauto(COPIES), gmm.fitgmauto(COPIES, 2, **FULL_UNSHARED)):
        assert gm.cluster(COPIES).tolist() == LABELS.tolist()
        assert_allclose(gm.mu, [X[:150].mean(axis=0), COPIES[-1]])


def test_a_lone_outlier_is_the_least_normal_row():
    with pytest.warns(gmm.GMMWarning, match="row 301"):
        assert gmm.fitgmauto(OUTLIER).pdf(OUTLIER).argmin() == 300
