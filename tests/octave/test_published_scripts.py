"""MATLAB's published examples, typed as scripts, print MATLAB's text."""

import json
import re

import pytest
from sklearn.datasets import load_iris

import gmm_matlab_port as gmm
from tests.helpers import ROOT

FIXTURE = json.loads((ROOT / "tests" / "fixtures" / "matlab_outputs.json").read_text())
PRINTED = {case["id"]: case["printed"] for case in FIXTURE["toolbox"]}
FINAL = "'Options', statset('Display', 'final')"
TWO = "X = [mvnrnd([1 2], [2 0; 0 .5], 1000); mvnrnd([-3 -5], [1 0; 0 1], 1000)];"
HARD = "X = [mvnrnd([1 2], [3 .2; .2 2], 200); mvnrnd([-1 -2], [2 0; 0 1], 100)];"
IRIS = """load iris; [~, score] = pca(meas, 'NumComponents', 2); rng(1);
for k = 1:3, models{k} = fitgmdist(score, k, 'Options', statset('MaxIter', 1000)); end
"""
SCRIPTS = {
    "fit_rng1_two_component": f"rng(1); {TWO} gm = fitgmdist(X, 2, {FINAL})\ngm.Sigma",
    "fit_hard_clustering": f"rng default\n{HARD} gm = fitgmdist(X, 2, {FINAL})",
    "fit_mahal_page": f"rng('default'); {TWO} gm = gmdistribution.fit(X, 2)",
    "fit_hard_clustering_old_randSample": f"{HARD} fitgmdist(X, 2, Start='randSample', {FINAL});",
    "fit_iris_pca_k2": IRIS + "models{2}.mu",
    "fit_iris_pca_k3": IRIS + "disp(models{3})",
    "fit_regularized": """rng(3);
        X = [mvnrnd([1 2], eye(2), 100); mvnrnd([3 4], eye(2) / 2, 100)]; X = [X, sum(X, 2)];
        rng(3); gm = fitgmdist(X, 2, 'Regularize', 0.1)""",
    "kmeans_iris_evalclusters": """load iris
        for k = 1:6, groups(:, k) = kmeans(meas, k, 'Replicates', 5); end
        e = evalclusters(meas, groups, 'CalinskiHarabasz'); e.CriterionValues""",
    "kmeans_cityblock_replicates": f"""X = [0.75 * randn(100, 2) + 1; 0.5 * randn(100, 2) - 1];
        kmeans(X, 2, 'Distance', 'cityblock', 'Replicates', 5, {FINAL});""",
    "kmeans_iris_iter_trace": """load iris; rng(6); kmeans(meas, 2);
        kmeans(meas, 3, 'Display', 'iter');""",
    "kmeans_small_outputs": """X = [5 3.5 1.3 .3 -1; 5.5 2.6 4.4 1.2 0; 6.7 3.1 5.6 2.4 1
        5 3.3 1.4 .2 -1; 5.9 3 5.1 1.8 1; 5.8 2.6 4 1.2 0];
        [idx, C, sumd, D] = kmeans(X, 3, 'Start', X(1:3, :))""",
}


@pytest.mark.parametrize("case", [c for c in PRINTED if c.startswith(("fit_", "kmeans_"))])
def test_a_published_case_prints_matlabs_numbers(run_m, capsys, case):
    gmm.save("iris.mat", meas=load_iris().data)
    run_m(SCRIPTS[case])
    words = re.findall(r"-?\d+(?:\.\d+)?", capsys.readouterr().out)
    for expected in PRINTED[case].values():
        rest = iter(words)
        assert all(word in rest for word in expected.replace(";", "").split()), expected


def test_a_model_is_displayed_as_in_matlab(run_m, capsys):
    run_m("gm = gmdistribution([1 2; -3 -5], [1 1])")
    assert capsys.readouterr().out == f"gm = \n\n{PRINTED['gm_display']['text']}\n"


def test_text_keeps_its_order_and_evalc_takes_it(run_m, capsys):
    fit = f"fitgmdist(X, 2, {FINAL});"
    quoted = fit.replace("'", "''")
    found = run_m(f"{HARD} s = rng; fprintf('a '); {fit} disp('b'); rng(s); t = evalc('{quoted}');")
    assert found["t"] == "26 iterations, log-likelihood = -1210.59\n"
    assert capsys.readouterr().out == f"a {found['t']}b\n"
