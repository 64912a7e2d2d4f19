"""Every function that fits or judges rows gives one answer for every form of the same data."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from typer.testing import CliRunner

import gmm_matlab_port as gmm
from gmm_matlab_port.cli import app
from gmm_matlab_port.estimator import GaussianMixture, GaussianMixtureClassifier

TRUTH = gmm.gmdistribution(
    [[0, 0, 0], [12, 9, 15]], np.dstack([0.3 * np.eye(3) + 0.7, np.diag([4, 1, 9])]), [2, 1]
)
PROBES = pd.DataFrame(
    [[0, 0, 0], [12, 9, 14], [5, 4, 7], [0, 1, np.nan], [30, 0, 0]], columns=list("abc")
)


class Survey(NamedTuple):
    X: pd.DataFrame
    weights: np.ndarray | None = None
    kind: str | None = None

    @property
    def classes(self):
        return np.where(self.X["b"] > 5, "high", "low")

    def fit(self, k=None):
        size = 200 if self.kind == "shares" else None
        return gmm.fitgmauto(
            self.X, k, Weights=self.weights, WeightType=self.kind, NumObservations=size
        )


def survey(kind, seed):
    generator = np.random.default_rng(seed)
    X = pd.DataFrame(TRUTH.random(300, Seed=seed), columns=PROBES.columns).round(1)
    counts = generator.choice([1.0, 2.0], 300, p=[0.9, 0.1])
    weights = {None: None, "counts": counts}.get(kind, counts * generator.uniform(1, 2, 300))
    return Survey(X, weights, kind)


def with_more_rows(data, rows, weight):
    X = pd.concat([pd.DataFrame(rows, columns=data.X.columns), data.X], ignore_index=True)
    weights = None if data.weights is None else np.append([weight] * len(rows), data.weights)
    return Survey(X, weights, data.kind)


def sorted_rows(data):
    order = data.X["a"].argsort().to_numpy()
    return Survey(
        data.X.iloc[order], None if data.weights is None else data.weights[order], data.kind
    )


def other_column_order(data):
    return data._replace(X=data.X[["c", "a", "b"]])


def empty_rows(data):
    return with_more_rows(data, np.full((30, 3), np.nan), 2.0)


def rows_of_no_weight(data):
    return with_more_rows(data, np.random.default_rng(0).normal(0, 1000, (30, 3)), 0.0)


def other_scale(data):
    return data._replace(weights=1e7 * data.weights)


def repeated_rows(data):
    return Survey(data.X.loc[data.X.index.repeat(data.weights.astype(int))])


FORMS = [
    (kind, change)
    for kind in (None, "counts", "sampling", "shares")
    for change in (sorted_rows, other_column_order, empty_rows, rows_of_no_weight)
    if kind or change is not rows_of_no_weight
] + [("sampling", other_scale), ("shares", other_scale), ("counts", repeated_rows)]


def exact_answers(gm, data):
    """Return what involves no random draws, in a form that no order of columns changes."""
    X, weights, kind = data
    answers = {
        "fit": [gm.NumComponents, gm.NumObservations, gm.BIC, *gmm.logpdf(gm, PROBES)],
        "impute": gmm.impute(gm, PROBES),
        "isanomaly": gmm.isanomaly(gm, PROBES),
        "mergecomponents": gmm.mergecomponents(gm, X, nargout=2)[1],
        "gmupdate": gmm.logpdf(gmm.gmupdate(gm, gmm.gmstats(gm, X, Weights=weights)), PROBES),
    }
    if kind in (None, "counts"):
        answers["adapt"] = gmm.logpdf(gmm.adapt(gm, X, Weights=weights), PROBES)
    if kind != "shares":
        estimator = GaussianMixture(2).fit(X, sample_weight=weights)
        answers["estimator"] = estimator.score_samples(PROBES[X.columns])
        test = gmm.gmlrtest(X, 1, Weights=weights, WeightType=kind, NumReplicates=19, nargout=2)
        answers["gmlrtest"] = test
    return answers


def simulated_answers(gm, data):
    """Return what comes from random draws, which follow the order of the rows."""
    table = gmm.paramci(gm, data.X, Weights=data.weights, NumReplicates=199)
    return {
        "paramci": table.groupby("Parameter").SE.mean(),
        "isanomaly": gmm.isanomaly(gm, PROBES, nargout=3)[2],
        "validate": gmm.validate(data.fit(1), data.X, Weights=data.weights).passed,
    }


def assert_same(found, expected, tolerance):
    for name, value in found.items():
        wanted = np.array(expected[name], float)
        assert_allclose(np.array(value, float), wanted, tolerance, err_msg=name)


@pytest.mark.parametrize(("kind", "change"), FORMS)
def test_the_form_of_the_rows(kind, change):
    data = survey(kind, seed=FORMS.index((kind, change)))
    changed = change(data)
    gm, other = data.fit(), changed.fit()
    assert_same(exact_answers(other, changed), exact_answers(gm, data), 1e-5)
    assert_same(simulated_answers(other, changed), simulated_answers(gm, data), 0.2)


@pytest.mark.parametrize("change", [sorted_rows, other_column_order, empty_rows])
def test_the_form_of_rows_with_classes(change):
    def posteriors(data):
        return gmm.fitcgmm(data.X, data.classes).predict(PROBES[:2], nargout=2)[1]

    data = survey(None, 0)
    assert_allclose(posteriors(change(data)), posteriors(data), atol=1e-6)


@pytest.mark.parametrize("kind", [None, "counts", "sampling", "shares"])
def test_saving_the_model_between_two_calls(kind):
    data = survey(kind, 0)
    gm = data.fit()
    gmm.save("model.mat", gm=gm)
    loaded = gmm.load("model.mat")["gm"]
    assert loaded.statistics == gm.statistics
    for answers in (exact_answers, simulated_answers):
        assert_same(answers(loaded, data), answers(gm, data), 1e-5)


@pytest.mark.parametrize("kind", ["counts", "sampling"])
def test_the_root_the_estimator_and_the_command(kind):
    X, weights, _ = data = survey(kind, 0)
    gm = gmm.fitgmauto(X, 2, CovarianceModel="VVV", Weights=weights, WeightType=kind)
    X.assign(w=weights).to_csv("rows.csv", index=False)
    command = f"fit rows.csv -k 2 --model VVV --weights w --weight-type {kind} -o model.mat"
    assert CliRunner().invoke(app, command).exit_code == 0
    estimated = GaussianMixture(2).fit(X, sample_weight=weights).to_gmdistribution()
    for other in (gmm.load("model.mat")["gm"], estimated):
        assert (other.statistics.WeightType, other.BIC) == (kind, pytest.approx(gm.BIC))
        assert_allclose(other.mu, gm.mu, atol=1e-6)
    posteriors = GaussianMixtureClassifier().fit(X, data.classes).predict_proba(PROBES)
    assert_allclose(posteriors, gmm.fitcgmm(X, data.classes).predict(PROBES, nargout=2)[1])


@pytest.mark.parametrize(
    "options",
    [{"CovarianceModel": "VEE"}, {"NumFactors": 1}, {"Fixed": {"mu": [[0] * 3, [np.nan] * 3]}}],
)
def test_the_criteria_of_a_model_as_an_estimator(options):
    X = empty_rows(survey(None, 0)).X
    gm = gmm.fitgmauto(X, 2, **options)
    estimator = GaussianMixture.from_gmdistribution(gm)
    assert (estimator.aic(X), estimator.bic(X)) == pytest.approx((gm.AIC, gm.BIC))
