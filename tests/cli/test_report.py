import json
from dataclasses import replace

import numpy as np
import pytest

import gmm_matlab_port as gmm
from gmm_matlab_port.cli.report import model_json, report
from tests.helpers import random_model


def test_the_table_has_names_shares_and_readable_digits():
    variances = np.array([[[0.0004, 0.0009], [1e6, 4e8]]])
    gm = gmm.gmdistribution([[0.51234, 1610.4], [0.7, 45672.8]], variances, [0.25, 0.75])
    assert report(gm, ["rate", "income"]).splitlines()[4:] == [
        "Component   Share            rate            income",
        "1           25.0%   0.512 (0.020)    1,610  (1,000)",
        "2           75.0%   0.700 (0.030)   45,673 (20,000)",
    ]


def test_json_names_the_covariance_model():
    found = json.loads(model_json(gmm.gmdistribution([[0, 1], [2, 3]], [[2, 1], [1, 2]])))
    assert (found["CovarianceModel"], found["mu"]) == ("EEE", [[0, 1], [2, 3]])


def test_it_says_how_the_model_was_chosen():
    gm = random_model(2, 2)
    facts = replace(gm.statistics, Criterion="BIC", RunnerUp="k = 3, full", RunnerUpGap=1.23)
    gm = gmm.gmdistribution.wrap(gm.mixture, None, replace(facts, OutlierRows=(4, 9)))
    text = " ".join(report(gm).split())
    assert "best BIC" in text and "(k = 3, full) is worse by 1.2, which is nearly a tie" in text
    assert "rows 4 and 9" in text


@pytest.mark.parametrize(("k", "d"), [(96, 4), (96, 2), (8, 17), (3, 200)])
def test_it_stays_within_a_screen_and_says_what_is_not_shown(k, d):
    gm = random_model(k, d)
    lines = report(gm).splitlines()
    assert len(lines) <= 36 and max(map(len, lines)) <= 100 and "--all" in " ".join(lines)
    assert report(gm, whole=True).count("%") >= k and report(gm, whole=True).count("(") >= k * d


def test_fit_says_when_components_form_fewer_clusters(run):
    generator = np.random.default_rng(0)
    np.save("skewed.npy", np.r_[generator.gamma(2, size=500), 40 + generator.gamma(2, size=500)])
    assert "form about 2 clusters" in run("fit skewed.npy -k 4 --outliers keep").out
    assert "cluster" not in run("fit skewed.npy -k 2 --outliers keep").out
