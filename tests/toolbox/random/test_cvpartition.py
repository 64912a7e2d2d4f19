"""`cvpartition` and `datasample`, in the forms that MATLAB's recorded outputs do not cover."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from scipy import stats

import gmm_matlab_port as gmm
from tests.helpers import quick

CLASSES = st.lists(st.integers(0, 5), min_size=10, max_size=60).map(np.array)


@quick
@given(CLASSES, st.integers(2, 9))
def test_folds_share_out_each_class_evenly(classes, k):
    c = gmm.cvpartition(classes, KFold=k)
    tested = c.test("all")
    assert (tested.sum(axis=1) == 1).all()
    assert_array_equal(gmm.training(c, [2, 1]), ~tested[:, [1, 0]])
    assert_array_equal([c.TestSize, c.TrainSize], [tested.sum(axis=0), (~tested).sum(axis=0)])
    assert all(np.ptp(tested[classes == g].sum(axis=0)) <= 1 for g in set(classes))


@quick
@given(CLASSES, st.integers(1, 9))
def test_a_hold_out_has_its_size_and_each_class_its_share(classes, held):
    tested = gmm.test(gmm.cvpartition(classes, "HoldOut", held))
    assert tested.sum() == held
    for g in set(classes):
        assert abs(tested[classes == g].sum() - held * np.mean(classes == g)) < 2


def test_rows_with_equal_uniforms_go_to_the_folds_in_their_order(monkeypatch):
    monkeypatch.setattr(gmm.RandStream, "uniforms", lambda _, n: np.full(n, 0.5))
    folds = gmm.cvpartition(np.arange(600) % 2, "KFold", 3).folds
    assert_array_equal(folds, (np.arange(600) // 2 + 1) % 3 + 1)


def test_forms_that_mean_the_same():
    def sets(*arguments, **options):
        gmm.rng(0)
        return gmm.cvpartition(*arguments, **options).test("all").tolist()

    labels = ["a", "b"] * 10
    assert sets(20) == sets(20, "KFold") == sets(20.0, "k", 10) == sets(labels, "Stratify", False)
    assert sets(20, "HoldOut") == sets(20, holdout=2) == sets(20, "HoldOut", [])
    assert sets(labels, "LeaveOut") == sets(labels, KFold=20) == sets(20, "Leaveout")
    assert sets(49, "HoldOut", 1) == sets(49, "HoldOut", 0.03)
    with pytest.warns(gmm.GMMWarning, match="lowered"):
        assert sets(4) == sets(4, "LeaveOut")
    gmm.rng(0)
    order = gmm.randperm(4)
    assert_array_equal(np.argmax(sets(4, "LeaveOut"), axis=1) + 1, order)


def test_resubstitution_trains_and_tests_on_all_rows():
    c = gmm.cvpartition(3, "Resubstitution")
    assert c.test().all() and c.training().all() and c.TrainSize == c.TestSize == 3


def test_a_missing_label_is_in_neither_set():
    with pytest.warns(gmm.GMMWarning, match="neither"):
        c = gmm.cvpartition([1, np.nan, 1, 2, 2], "HoldOut", 0.5)
    assert (c.test() | c.training()).tolist() == [True, False, True, True, True]
    assert (c.NumObservations, c.TrainSize, c.TestSize) == (5, 2, 2)


def test_repartition_draws_again_and_leaves_the_first():
    first, second = gmm.cvpartition(30, "KFold", 3), gmm.cvpartition(30, "KFold", 3)
    assert_array_equal(gmm.repartition(second, gmm.RandStream()).test(1), first.test(1))
    gmm.rng(0), gmm.rand(30, 1)
    assert_array_equal(first.repartition().test(1), second.test(1))
    assert (first.test(1) != second.test(1)).any()
    assert "TestSize: 10 10 10" in repr(first)


def test_pytest_does_not_collect_our_test():
    Path("test_mine.py").write_text("from gmm_matlab_port import *\ndef test_mine(): assert test")
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], capture_output=True, text=True)
    assert done.stdout.splitlines()[-1].startswith("1 passed in")


def test_datasample_of_each_kind_of_data():
    X = np.arange(12).reshape(4, 3)
    rows, idx = gmm.datasample(X, 6)
    assert_array_equal(idx, np.ceil(4 * np.random.RandomState(5489).random_sample(6)))
    assert_array_equal(rows, X[idx - 1])
    columns, idx = gmm.datasample(gmm.RandStream(Seed=2), X, 2, 2, "Replace", False)
    assert_array_equal(idx, gmm.randperm(gmm.RandStream(Seed=2), 3, 2))
    assert_array_equal(columns, X[:, idx - 1])
    assert gmm.datasample(X[:1], 5).shape == gmm.datasample(X[:, :1], 5).T.shape == (1, 5)
    assert gmm.datasample(gmm.RandStream(), "ACGT", 3, "Weights", [0, 0, 1, 0]) == "GGG"
    assert gmm.datasample(pd.DataFrame({"a": [1], "b": ["x"]}), 2).b.tolist() == ["x", "x"]


def test_weighted_draws_without_replacement_are_one_after_another():
    w = np.array([0.5, 0, 0.3, 0.2])
    draws = np.array([gmm.datasample(range(4), 2, Replace=False, Weights=w) for _ in range(3000)])
    chances = (np.outer(w / (1 - w), w) * (1 - np.eye(4))).ravel()
    counts = np.bincount(draws @ [4, 1], minlength=16)
    assert stats.chisquare(counts[chances > 0], 3000 * chances[chances > 0]).pvalue > 1e-3


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: gmm.cvpartition(1), "at least 2 rows"),
        (lambda: gmm.cvpartition(9, "KFold", 1), "at least 2"),
        (lambda: gmm.cvpartition(9, "HoldOut", 0.1), "leaves a set empty"),
        (lambda: gmm.cvpartition(9, "HoldOut", 2.5), "whole number"),
        (lambda: gmm.cvpartition(9, "HoldOut", 0.5, "KFold", 2), "one kind"),
        (lambda: gmm.cvpartition(9, "KFold", 2, "Stratify", True), "needs classes"),
        (lambda: gmm.cvpartition(9, "KFold", 2, "GroupingVariables", 1), "no option"),
        (lambda: gmm.cvpartition("CustomPartition", [1, 2]), "does not support"),
        (lambda: gmm.test(gmm.cvpartition(20)), "which test set"),
        (lambda: gmm.test(gmm.cvpartition(20), 0), "at least 1"),
        (lambda: gmm.training([1, 2]), "must come from cvpartition"),
        (lambda: gmm.datasample([1, 2], 3, "Replace", False), "cannot be drawn"),
        (lambda: gmm.datasample([1, 2], 2, Replace=False, Weights=[0, 1]), "cannot be drawn"),
        (lambda: gmm.datasample([1, 2], 1, Weights=[1]), "must have 2 values"),
        (lambda: gmm.datasample([1, 2], 1, 3), "dim is 3"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(gmm.GMMError, match=cause):
        call()


@pytest.mark.parametrize("method", [("KFold", 3), ("HoldOut", 0.3), ("LeaveOut",)])
@pytest.mark.parametrize("rows", [11, [1, 2, 1, 1, 2, 2, 1, 1, 2, 1]])
def test_a_saved_partition_is_whole(rows, method):
    before = gmm.cvpartition(rows, *method)
    gmm.save("c.mat", c=before)
    after = gmm.load("c.mat")["c"]
    assert repr(after) == repr(before) and np.array_equal(after.folds, before.folds)
    again = [gmm.repartition(c, gmm.RandStream(Seed=1)).folds for c in (before, after)]
    assert np.array_equal(*again)
