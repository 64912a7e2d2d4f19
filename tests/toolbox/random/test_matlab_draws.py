"""Real MATLAB's partitions, samples, distributions and legacy generators, to every digit."""

import json

import numpy as np
import pytest

import gmm_matlab_port as gmm
from tests.helpers import ROOT

CASES = json.loads((ROOT / "tests" / "fixtures" / "matlab_more_outputs.json").read_text())
ONES = np.ones(6)


def held_out(*arguments):
    return np.flatnonzero(gmm.test(gmm.cvpartition(*arguments))) + 1


def folds(*arguments):
    return gmm.test(gmm.cvpartition(*arguments), "all").argmax(axis=1) + 1


def ionosphere(Y):
    gmm.rng(1)
    return np.array(Y)[held_out(Y, "HoldOut", 0.15)[:8] - 1] == "g"


def joined(*arrays):
    return np.concatenate([np.ravel(array, "F") for array in arrays])


# In the order of the file. Each starts from seed 0.
CALLS = [
    lambda: held_out(10, "Holdout", 0.3),
    lambda: gmm.cvpartition(100, "KFold", 3).TestSize,
    lambda: (gmm.rand(), folds(512, "KFold", 5))[1],
    lambda group: held_out(group, "HoldOut", 0.2),
    lambda group: folds(group, "KFold", 5),
    ionosphere,
    lambda: (
        gmm.rand(10, 1),
        gmm.datasample([1, 2, 3, 4], 48, "Weights", [0.15, 0.35, 0.35, 0.15]),
    )[1],
    lambda: gmm.gamrnd(5, 7),
    lambda: joined(
        gmm.gamrnd(range(1, 6), 2),
        gmm.gamrnd(3, 7, [2, 3]),
        gmm.gamrnd(range(1, 7), range(5, 11), 1, 6),
    ),
    lambda: gmm.chi2rnd(10),
    lambda: joined(gmm.chi2rnd(ONES), gmm.chi2rnd(3, 2, 6), gmm.chi2rnd(range(3, 9), [1, 6])),
    lambda: gmm.trnd(10),
    lambda: joined(gmm.trnd(ONES), gmm.trnd(3, 2, 6), gmm.trnd(range(1, 7), [1, 6])),
    lambda: gmm.betarnd(gmm.randi(10, 2, 3), 10 + gmm.randi(20, 2, 3)),
    lambda: gmm.poissrnd(range(10, 21, 2)),
    lambda: gmm.binornd(n := np.arange(10, 61, 10), 1 / n),
    lambda: gmm.unidrnd(range(1, 100, 10)),
    lambda: gmm.lognrnd(np.log(1 / np.sqrt(3)), np.sqrt(np.log(3))),
    lambda: gmm.lognrnd(0, 1, [2, 2]),
    lambda: gmm.rand("seed", 0) or gmm.rand(8, 1),
    lambda: gmm.rand("seed", 5) or gmm.rand(1, 4)[0, [0, 3]],
    lambda: gmm.randn("seed", 0) or gmm.randn(1, 2),
    lambda: gmm.randn("seed", 1) or gmm.randn(1, 2),
    lambda: gmm.rand("state", 0) or gmm.rand(3, 3),
    lambda: gmm.randn("state", 0) or gmm.randn(1, 31),
]


@pytest.mark.parametrize(
    ("case", "call"), list(zip(CASES, CALLS, strict=True)), ids=[c["function"] for c in CASES]
)
def test_matlabs_output(case, call):
    found = np.ravel(call(**case.get("inputs", {})), "F").astype(float)
    np.testing.assert_allclose(found, case["expected"], rtol=0, atol=case["tolerance"])
