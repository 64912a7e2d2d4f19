"""Every recorded output of real MATLAB, to every printed digit."""

import json

import numpy as np
import pytest
from sklearn.datasets import load_iris

import gmm_matlab_port as gmm
from tests.helpers import ROOT

CASES = json.loads((ROOT / "tests" / "fixtures" / "matlab_outputs.json").read_text())
IRIS = load_iris().data


def after(seed, draw):
    return lambda: (gmm.rng(seed), draw())[1]


def moments_of_1000():
    y = 5 * gmm.randn(1000, 1) + 500
    return y.mean(), y.std(ddof=1), y.var(ddof=1)


def two_permutations():
    s = gmm.RandStream("mt19937ar", "Seed", 0)
    return np.r_[gmm.randperm(s, 6), gmm.randperm(s, 10, 3)]


STREAM = {
    "randn_seed0": after("default", lambda: gmm.randn(1, 24)),
    "randn_seed42": after(42, lambda: gmm.randn(64, 1)),
    "randn_seed1": lambda: gmm.randn(gmm.RandStream("mt19937ar", "seed", 1)),
    "rand_seed1": lambda: gmm.rand(gmm.RandStream("mt19937ar", "seed", 1)),
    "rand_default": lambda: gmm.rand(2, 2),
    "randn_1000_stats": moments_of_1000,
    "randi_range": lambda: gmm.randi([-10, 10], 1, 10),
    "randperm_8": lambda: gmm.randperm(8),
    "randperm_8_4": lambda: [gmm.randperm(8, 4), gmm.randperm(8, 4)],
    "randperm_6_then_10_3": two_permutations,
    "randperm_100_2": lambda: gmm.randperm(100, 2),
    "randperm_1000_5": lambda: gmm.randperm(1000, 5),
    "randperm_8_2": lambda: gmm.randperm(8, 2),
    "randperm_8_8": lambda: gmm.randperm(8, 8),
}


@pytest.mark.parametrize("case", CASES["stream"], ids=lambda case: case["id"])
def test_stream(case):
    found = np.ravel(STREAM[case["id"]]()).tolist()
    if case["precision"].endswith("decimals"):
        found = [round(value, int(case["precision"].split()[0])) for value in found]
    assert found == np.ravel(case["values"]).tolist()


def sample(case):
    blocks = case["calls"][0]["blocks"]
    return np.vstack([gmm.mvnrnd(block["mu"], block["Sigma"], block["n"]) for block in blocks])


def described(gm):
    return {
        "iterations": gm.NumIterations,
        "loglik": -gm.NegativeLogLikelihood,
        "ComponentProportion": gm.ComponentProportion,
        "mu": gm.mu,
        "Sigma": np.moveaxis(gm.Sigma, 2, 0),
    }


def plain_fit(case, _):
    return described(gmm.fitgmdist(sample(case), 2))


def iris_fits(k):
    scores = gmm.pca(IRIS, "NumComponents", 2, nargout=2)[1]
    fits = [gmm.fitgmdist(scores, j, "Options", gmm.statset("MaxIter", 1000)) for j in (1, 2, 3)]
    return described(fits[k - 1])


def regularized(case, _):
    X = sample(case)
    gmm.rng(3)
    return described(gmm.fitgmdist(np.c_[X, X.sum(axis=1)], 2, "RegularizationValue", 0.1))


def soft_clustering(case, _):
    X = sample(case)
    fits = gmm.fitgmdist(X, 2), gmm.fitgmdist(X, 2, "CovType", "diagonal", "SharedCovariance", True)
    return {"counts": [(np.abs(gmm.posterior(gm, X)[:, 0] - 0.5) <= 0.1).sum() for gm in fits]}


def weibull_samples():
    return -np.log(gmm.rand(1, 50)), 1.2 * (-np.log(gmm.rand(1, 50))) ** 0.5


def two_sided(*_):
    x1, x2 = weibull_samples()
    strict, p = gmm.kstest2(x1, x2, "Alpha", 0.01, nargout=2)
    return {"h_default": gmm.kstest2(x1, x2), "h_alpha_0.01": strict, "p": p}


def cityblock(_, capsys):
    X = np.vstack([gmm.randn(100, 2) * 0.75 + 1, gmm.randn(100, 2) * 0.5 - 1])
    gmm.kmeans(
        X, 2, "Distance", "cityblock", "Replicates", 5, "Options", gmm.statset("Display", "final")
    )
    *replicates, best = (line.split() for line in capsys.readouterr().out.splitlines())
    assert " ".join(best) == "Best total sum of distances = 201.533"
    return {"iterations": [w[2] for w in replicates], "totals": [w[-1][:-1] for w in replicates]}


def iteration_table(_, capsys):
    gmm.kmeans(IRIS, 2)
    gmm.kmeans(IRIS, 3, "Display", "iter")
    rows = [line.split() for line in capsys.readouterr().out.splitlines()[1:-1]]
    return {"num": [row[2] for row in rows], "sum": [row[3] for row in rows]}


def small_kmeans(case, _):
    X = np.array(case["calls"][0]["X"])
    idx, C, sumd, D = gmm.kmeans(X, 3, "Start", X[:3], nargout=4)
    return {"idx": idx, "C": C, "sumd": sumd, "D_rows_1_to_5": D[:5]}


def smoothing(case, _):
    x, points = case["calls"][0]["x"], case["calls"][0]["pts"]
    _, grid, bandwidth = gmm.ksdensity(x, nargout=3)
    return {
        "bw": bandwidth,
        "grid_ends": grid[[0, -1]],
        "pdf": gmm.ksdensity(x, points),
        "box": gmm.ksdensity(x, points, "Kernel", "box"),
        "cdf": gmm.ksdensity(x, points, "Function", "cdf"),
    }


def gap(*_):
    found = gmm.evalclusters(IRIS, "kmeans", "gap", "KList", range(1, 7))
    return {"CriterionValues": found.CriterionValues, "OptimalK": found.OptimalK}


def exponentials(*_):
    gmm.exprnd(np.ones((1, 6)))
    return {"first_row": gmm.exprnd(3, 2, 6)[0]}


def multinomials(*_):
    p = [0.2, 0.3, 0.5]
    return {"one_p": gmm.mnrnd(1000, p, 2), "two_p": gmm.mnrnd(1000, [p, [0.3, 0.4, 0.3]])}


MU = [[1, 2], [-3, -5]]
SHARED_DIAGONAL = gmm.gmdistribution(MU, [1, 1])
TOOLBOX = {
    "fit_rng1_two_component": plain_fit,
    "fit_hard_clustering": plain_fit,
    "fit_mahal_page": plain_fit,
    "fit_hard_clustering_old_randSample": lambda case, _: described(
        gmm.gmdistribution.fit(sample(case), 2, "Start", "randSample")
    ),
    "fit_iris_pca_k2": lambda *_: iris_fits(2),
    "fit_iris_pca_k3": lambda *_: iris_fits(3),
    "fit_regularized": regularized,
    "posterior_soft_clustering": soft_clustering,
    "gm_pdf": lambda case, _: {"y": gmm.pdf(SHARED_DIAGONAL, case["calls"][1]["points"])},
    "gm_cdf": lambda case, _: {"y": gmm.cdf(SHARED_DIAGONAL, case["calls"][1]["points"])},
    "gm_random_count": lambda *_: {
        "n": (gmm.random(SHARED_DIAGONAL, 1000, nargout=2)[1] == 1).sum()
    },
    "gm_random_single": lambda *_: {
        "r": gmm.random(gmm.gmdistribution(MU, np.dstack([[[2, 0.5]], [[1, 1]]]), [0.4, 0.6]))
    },
    "gm_normalizes_p": lambda *_: {
        "ComponentProportion": gmm.gmdistribution(MU, [[2, 0], [0, 0.5]], [3, 4]).PComponents
    },
    "gm_display": lambda *_: {"text": str(SHARED_DIAGONAL)},
    "mvnrnd_8x5": lambda *_: {"X": gmm.mvnrnd(np.zeros((1, 5)), np.eye(5), 8)},
    "mvnpdf_8x5": lambda *_: {"y": gmm.mvnpdf(gmm.mvnrnd(np.zeros(5), np.eye(5), 8))},
    "mvnrnd_row_means": lambda *_: {
        "R": gmm.mvnrnd(np.arange(1, 6)[:, None] * [1, 1, 1], np.eye(3))
    },
    "unifrnd_row": lambda *_: {"r": gmm.unifrnd(0, np.arange(1, 6))},
    "exprnd_matrix": exponentials,
    "mnrnd_counts": multinomials,
    "randsample_one": lambda *_: {"x": gmm.randsample(10, 1)},
    "kstest2_two_sided": two_sided,
    "kstest2_larger": lambda *_: dict(
        zip("hpk", gmm.kstest2(*weibull_samples(), "Tail", "larger", nargout=3), strict=True)
    ),
    "kmeans_iris_evalclusters": lambda *_: {
        "CH": gmm.evalclusters(
            IRIS, "kmeans", "CalinskiHarabasz", "KList", range(1, 7)
        ).CriterionValues[1:]
    },
    "evalclusters_gap_iris": gap,
    "kmeans_cityblock_replicates": cityblock,
    "kmeans_iris_iter_trace": iteration_table,
    "kmeans_small_outputs": small_kmeans,
    "ksdensity_bw_small": lambda case, _: {
        "bw": gmm.ksdensity(case["calls"][0]["x"], nargout=3)[2]
    },
    "ksdensity_defaults": smoothing,
}


@pytest.mark.parametrize("case", CASES["toolbox"], ids=lambda case: case["id"])
def test_toolbox(case, capsys):
    gmm.rng(case["seed"] or 0)
    found = TOOLBOX[case["id"]](case, capsys)
    for name, printed in case["printed"].items():
        if name == "text":
            assert found[name] == printed
            continue
        words = printed.replace(";", "").split()
        values = zip(np.ravel(found[name]).astype(float), words, strict=True)
        assert [f"{value:.{len(word.partition('.')[2])}f}" for value, word in values] == words, name
