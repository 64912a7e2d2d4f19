import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.mixture import GaussianMixture

import gmm_matlab_port as gmm
from tests.helpers import MODELS, control, quick, random_model, scipy_log_density

X = random_model(3, 3, spread=1.5).random(500, Seed=0)
MATLAB_STRUCTURES = MODELS[:4]


def fixed_steps(X, start, steps=7, **options):
    """Take so many M steps from a model's parameters."""
    options |= {"CovarianceType": start.CovarianceType, "SharedCovariance": start.SharedCovariance}
    settings = gmm.statset(MaxIter=steps, TolFun=0)
    with pytest.warns(gmm.GMMWarning, match="Failed to converge"):
        return gmm.fitgmdist(X, start.NumComponents, Start=start, Options=settings, **options)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("name", "model"), list(zip(("full", "tied", "diag"), MODELS, strict=False))
)
def test_agrees_with_scikit_learn(name, model):
    start = random_model(3, 3, model, seed=1, spread=1)
    precisions = np.linalg.inv(start.mixture.matrices)
    shaped = {"full": precisions, "tied": precisions[0], "diag": np.einsum("kii->ki", precisions)}
    peer = GaussianMixture(3, covariance_type=name, tol=0, reg_covar=0, max_iter=20)
    peer.set_params(
        weights_init=start.PComponents, means_init=start.mu, precisions_init=shaped[name]
    )
    peer.fit(X)
    found = fixed_steps(X, start, 20, ProbabilityTolerance=0)
    ours = {"full": found.mixture.matrices, "tied": found.Sigma, "diag": found.mixture.variances}
    assert_allclose(found.mu, peer.means_, rtol=0, atol=1e-9)
    assert_allclose(ours[name], peer.covariances_, rtol=0, atol=1e-9)
    found = fixed_steps(X, start, 21, ProbabilityTolerance=0)  # Its last E step follows step 20.
    assert_allclose([found.AIC, found.BIC], [peer.aic(X), peer.bic(X)], rtol=1e-12)


@quick
@given(st.sampled_from(MATLAB_STRUCTURES), st.integers(0, 999))
def test_shifting_scaling_and_permuting_do_the_same_to_the_fit(model, seed):
    generator, start = np.random.default_rng(seed), random_model(2, 3, model, spread=1)
    scale, shift = 10 ** generator.uniform(-6, 6, 3), generator.normal(0, 100, 3)
    rows, columns = generator.permutation(len(X)), generator.permutation(3)

    def transformed(gm):
        mixture = gm.mixture
        squares = scale[:, None] * scale if model.form == "full" else scale**2
        moved = mixture.of(
            mixture.weights,
            (mixture.means + shift) * scale,
            mixture.covariances * squares,
            model,
        )
        return gmm.gmdistribution.wrap(moved.marginal(columns))

    found = fixed_steps(((X + shift) * scale)[rows][:, columns], transformed(start))
    expected = transformed(fixed_steps(X, start))
    assert_allclose(found.mu, expected.mu, rtol=1e-10)
    assert_allclose(found.Sigma, expected.Sigma, rtol=1e-8)


@quick
@given(st.sampled_from(MATLAB_STRUCTURES), st.integers(0, 999), st.integers(1, 3))
def test_likelihood_rises_and_belongs_to_the_returned_model(model, seed, k):
    gmm.rng(seed)
    data = X.copy()
    gm = gmm.fitgmdist(
        data, k, "CovType", model.form, "Shared", model.shared, Options={"MaxIter": 2000}
    )
    assert np.diff(gm.LogLikelihoodTrace).min() > -1e-9
    assert -gm.NlogL == pytest.approx(scipy_log_density(gm.mixture, X).sum(), rel=1e-12)
    assert_array_equal(data, X)


def test_at_the_limit_the_likelihood_is_that_of_the_last_e_step():
    before, gm = (fixed_steps(X, random_model(3, 3, seed=1), steps) for steps in (1, 2))
    assert (gm.Converged, gm.NumIterations) == (False, 2)
    assert -gm.NlogL == pytest.approx(scipy_log_density(before.mixture, X).sum(), rel=1e-12)


@pytest.mark.parametrize("seed", range(20))
def test_the_plus_start_divides_by_the_variance_plus_the_ridge(seed):
    data, ridge = X * [1, 0.1, 0.01], 0.05
    scales = data.var(axis=0, ddof=1) + ridge
    first, *others = np.random.RandomState(seed + 1).random_sample(3)
    means = [data[int(first * len(data))]]
    for uniform in others:
        weights = np.min([((data - mean) ** 2 / scales).sum(axis=1) for mean in means], axis=0)
        means.append(data[(weights.cumsum() / weights.sum() > uniform).argmax()])
    start = gmm.gmdistribution(means, np.diag(scales))
    gmm.rng(seed + 1)
    gm = gmm.fitgmdist(data, 3, RegularizationValue=ridge, Options={"TolFun": 1})
    assert gm.LogLikelihoodTrace[0] == pytest.approx(scipy_log_density(start.mixture, data).sum())


def test_the_ridge_is_not_added_to_a_start_of_parameters():
    start = random_model(3, 3, seed=1)
    gm = fixed_steps(X, start, steps=1, RegularizationValue=0.5)
    assert -gm.NlogL == pytest.approx(scipy_log_density(start.mixture, X).sum(), rel=1e-12)


@pytest.mark.parametrize(
    ("model", "d", "applies"), [(MODELS[0], 2, True), (MODELS[2], 8, False), (MODELS[2], 9, True)]
)
def test_the_probability_tolerance_spares_diagonals_of_up_to_eight_columns(model, d, applies):
    start = random_model(3, d, model, spread=2)
    data = start.random(500, Seed=0)
    fits = [fixed_steps(data, start, 1, ProbabilityTolerance=cutoff) for cutoff in (0, 1e-6)]
    assert (fits[0].mu != fits[1].mu).any() == applies


def test_replicates_draw_in_turn_and_the_best_wins():
    options = gmm.statset("MaxIter", 1000)
    singles = [gmm.fitgmdist(X, 4, Options=options) for _ in range(4)]
    assert len({gm.NlogL for gm in singles}) == 4
    gmm.rng(0)
    assert gmm.fitgmdist(X, 4, Replicates=4, Options=options).NlogL == min(
        gm.NlogL for gm in singles
    )


def test_one_component_takes_one_uniform_and_three_iterations():
    gm = gmm.fitgmdist(X, 1)
    assert (gm.NumIterations, gm.Sigma.shape) == (3, (3, 3, 1))
    assert_allclose(gm.Sigma[:, :, 0], np.cov(X.T, bias=True))
    assert gmm.rand() == np.random.RandomState(5489).random_sample(2)[1]


def test_a_start_very_far_away_loses_no_digits():
    gm = fixed_steps(X, gmm.gmdistribution([1e9, 0, 0], np.eye(3)), steps=1)
    assert_allclose(gm.Sigma, np.cov(X.T, bias=True), rtol=1e-12)


def test_display(capsys):
    gm = gmm.fitgmdist(control()[0], 2, Options=gmm.statset(Display="iter"))
    header, *rows, last = capsys.readouterr().out.splitlines()
    assert header.split() == ["iter", "log-likelihood"]
    assert len(rows) == gm.NumIterations
    assert last == f"{gm.NumIterations} iterations, log-likelihood = {-gm.NlogL:.2f}"


def test_options_in_any_case_by_prefix_and_by_older_names():
    gm = gmm.fitgmdist(X, 2.0, "regularize", 0.1, "COVTYPE", "Diag", sharedcov=1)
    assert (gm.RegV, gm.CovType, gm.SharedCov, gm.Sigma.shape) == (0.1, "diagonal", True, (1, 3))


def test_dataframes_name_the_model():
    assert gmm.fitgmdist(pd.DataFrame(X, columns=list("abc")), 1).VariableNames == ("a", "b", "c")


SPIKE = np.vstack([control()[0], [[1e3, 1e3]]])


@pytest.mark.parametrize(
    ("arguments", "identifier"),
    [
        ((X, 0), "BadK"),
        ((X, 2.5), "BadK"),
        ((X[:3], 1), "TooFewN"),
        ((X[:5], 5), "TooManyClusters"),
        ((np.c_[X, np.full(500, 0.1)], 2), "ZeroVariance"),
        ((SPIKE, 3), "IllCondCovIter"),
    ],
)
def test_errors_carry_matlabs_identifiers(arguments, identifier):
    with pytest.raises(gmm.GMMError) as caught:
        gmm.fitgmdist(*arguments)
    assert caught.value.identifier == f"stats:gmdistribution:{identifier}"


@pytest.mark.parametrize(
    "start", [{"mu": [[0, 0, 0], [1e3, 0, 0]], "Sigma": np.dstack([np.eye(3)] * 2)}, np.ones(500)]
)
def test_a_poor_start_is_named_in_the_remedy(start):
    with pytest.raises(gmm.GMMError, match=r"Component 2 is empty.*leave out Start") as caught:
        gmm.fitgmdist(X, 2, Start=start)
    assert caught.value.identifier.endswith("IllCondCovIter")


def identifiers(record):
    assert {warning.filename for warning in record} == {__file__}
    return [warning.message.identifier.rpartition(":")[2] for warning in record]


def test_warnings_carry_them_too_and_point_at_the_caller():
    with pytest.warns(gmm.GMMWarning) as record:
        gmm.fitgmdist(np.vstack([X, [np.nan, 0, 0]]), 3, Replicates=2, Options={"MaxIter": 2})
    assert identifiers(record) == ["MissingData", "FailedToConvergeReps", "FailedToConvergeReps"]
    with pytest.warns(gmm.GMMWarning) as record, pytest.raises(gmm.GMMError) as caught:
        gmm.fitgmdist(SPIKE, 3, Replicates=2)
    assert identifiers(record) == ["IllCondCov"] * 2
    assert caught.value.identifier.endswith("IllCondCovAllReps")


@pytest.mark.parametrize(
    ("pairs", "cause"),
    [
        (("Replicats", 2), "Did you mean 'Replicates'"),
        (("Re", 2), "could be"),
        (("MaxIter", 5), "statset"),
        (("Replicates",), "has no value"),
        (("CovarianceType", "spherical"), "supported values"),
        (("SharedCovariance", "false"), "True or False"),
        (("ProbabilityTolerance", 0.1), "between 0 and 1e-06"),
        (("Options", {"UseSubstreams": True}), "UseSubstreams only at"),
        (("Start", np.zeros(500)), "from 1 to 2"),
        (("Start", np.ones(500), "Replicates", 2), "all be alike"),
        (("Start", {"mu": np.zeros((2, 3)), "Sigma": np.eye(3)}), "call for 3-by-3-by-2"),
        (("Start", {"mu": np.zeros((3, 2)), "Sigma": np.eye(3)}), "must be 2-by-3"),
    ],
)
def test_no_option_is_ignored(pairs, cause):
    with pytest.raises(gmm.GMMError, match=cause):
        gmm.fitgmdist(X, 2, *pairs)


def test_use_parallel_changes_nothing():
    serial = gmm.fitgmdist(X, 2, Replicates=2)
    gmm.rng(0)
    assert gmm.fitgmdist(X, 2, Replicates=2, Options={"UseParallel": True}).NlogL == serial.NlogL


def test_other_fields_of_a_start_are_ignored():
    start = {"mu": X[:2], "Sigma": np.dstack([np.eye(3)] * 2)}
    others = {"note": "mine", "S": 0, "p": [0.9, 0.1], "sigma": 3}
    assert gmm.fitgmdist(X, 2, Start=start | others).NlogL == gmm.fitgmdist(X, 2, Start=start).NlogL
    with pytest.warns(gmm.GMMWarning, match="Did you mean 'ComponentProportion'"):
        gmm.fitgmdist(X, 2, Start=start | {"ComponentProportions": [0.9, 0.1]})


def test_a_ridge_too_small_names_one_that_suffices():
    dependent = 1e6 * np.c_[X, X[:, 0] + X[:, 1]]
    with pytest.raises(gmm.GMMError, match="would suffice") as caught:
        gmm.fitgmdist(dependent, 1, RegularizationValue=1e-6)
    enough = float(str(caught.value).split(" would suffice")[0].split()[-1])
    assert gmm.fitgmdist(
        dependent, 1, RegularizationValue=enough, Options={"TolFun": 0.01}
    ).Converged


@pytest.mark.parametrize(("scale", "ridge"), [(10, 1e-6), (1e-4, 1e-14 * X.var(0, ddof=1).min())])
def test_gmm_gen_is_a_fit_and_then_a_draw(scale, ridge):
    rows, gm = gmm.gmm_gen(X * scale, 2, 50, nargout=2)
    assert gm.RegularizationValue == pytest.approx(ridge, rel=1e-12, abs=0)
    gmm.rng(0)
    assert_allclose(rows, gmm.fitgmdist(X * scale, 2, RegularizationValue=ridge).random(50))


def test_a_model_as_start_is_matched_by_name():
    frame = pd.DataFrame(control()[0], columns=["a", "b"])
    gm = gmm.fitgmdist(frame, 2, Start=control()[1])
    swapped = gmm.fitgmdist(frame[["b", "a"]], 2, Start=gm)
    assert_allclose(swapped.mu[:, ::-1], gm.mu)
    assert_array_equal(gmm.random(gm, 2, "Seed", 1), gm.random(2, Seed=1))
