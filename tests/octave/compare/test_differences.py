from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies
from scipy import sparse

import gmm_matlab_port as gmm
from gmm_matlab_port.octave import assert_same
from tests.helpers import quick

A = np.random.default_rng(0).standard_normal((12, 3))
GM = gmm.gmdistribution([[0, 1], [5, 2]], [1, 2], [0.3, 0.7])


@pytest.mark.parametrize(
    ("python", "reference"),
    [
        ([1, 2, 3], np.array([[1.0], [2.0], [3.0]])),
        (np.array([True, False]), np.array([[1.0, 0.0]])),
        ([np.nan, np.inf], np.array([np.nan, np.inf])),
        ([1, 1e-17], np.array([1, -2e-17])),
        (A, A.astype(np.float32)),
        (2.0**60 + 1024, 2.0**60),
        (sparse.csr_array(A), A),
        (sparse.eye_array(10**6), sparse.eye_array(10**6, format="csc")),
        ({1: GM, 3: "a"}, np.array([[GM, np.empty((0, 0)), "a"]], object)),
        (SimpleNamespace(k=2, name=""), {"k": np.array([[2.0]]), "name": ""}),
        (pd.Series(["a", "b"]), np.array([["a"], ["b"]], object)),
        (pd.DataFrame(A), A),
        (pd.DataFrame({"n": [3, 4], "s": ["a", "b"]}), [{"n": 3, "s": "a"}, {"n": 4, "s": "b"}]),
        (-1234.5 + np.array([1e-11, 1e-6]), -1234.5 + np.array([0, 1e-6])),
        (1 + np.array([1e-13, 0]), 1 + np.array([0, 2e-16])),
        (gmm.gmdistribution(1e-17, 1), gmm.gmdistribution(-3e-17, 1)),
        (gmm.gmdistribution([[0], [1], [0]], 1),) * 2,
        ([[1, 2], [3, 4]], np.array([[1, 2], [3, 4]])),
    ],
)
def test_the_same_value_in_another_form_agrees(python, reference):
    assert_same(python, reference)


@pytest.mark.parametrize(
    ("python", "reference", "message"),
    [
        (1e-30, 1e-20, "the number 1e-20 in the reference.*\n.*nearly zero"),
        ([1, np.nan], np.array([1, 2]), r"1 of 2 entries differ. The first is \(2\)"),
        (A.astype(np.float32), A, "entries differ"),
        (10**9 + 1, 1e9, "the number 1000000000 in the reference"),
        (np.array([2**60 + 1]), np.array([2**60]), "last digits"),
        ([4e10, 2e-4], np.array([4e10, 1e-4]), "1 of 2 entries"),
        (199, 200, "199 in Python.$"),
        (3 / 6, 4 / 6, "0.5 in Python.$"),
        (1.7e9 + np.array([4, 22]), 1.7e9 + np.array([4.8, 22.1]), "2 of 2 entries"),
        (np.c_[[1, 2], [7e5, 7e5 + 0.001]], np.c_[[1, 2], [7e5, 7e5 + 0.002]], "1 of 4 entries"),
        (sparse.eye_array(10**6) * 2, sparse.eye_array(10**6), "result.values"),
        ("a", "b", "'b' in the reference"),
        (None, 0, "empty in Python"),
        (len, 3, "builtin_function_or_method in Python"),
        ({"a": [1, "x"]}, {"a": [1, "y"]}, r"result.a\{2\}"),
        ({"a": 1}, {"a": 1, "b": 2}, "only one side has b"),
        (["a", "b"], ["a", "b", "c"], "3 items"),
        (gmm.gmdistribution(GM.mu, [1, 2]), GM, "result.ComponentProportion"),
        (gmm.gmdistribution(GM.mu[::-1], [1, 2], [0.7, 0.3]), GM, "components in another order"),
        (np.moveaxis(A.reshape(2, 2, 9), 2, 0), A.reshape(2, 2, 9), r"transpose\(1, 2, 0\)"),
        (A.ravel(), A.ravel("F"), "reshaped by rows"),
        (A.T @ A / 12, A.T @ A / 11, "divisor.*n = 12"),
        (A.max(), A.max(axis=0), "reduced over everything.*max"),
        (A * [1, -1, 1], A, "another sign"),
    ],
)
def test_a_difference_is_described(python, reference, message):
    with pytest.raises(AssertionError, match=message):
        assert_same(python, reference)


@quick
@given(seed=strategies.integers(0, 999), size=strategies.sampled_from([1e-6, 1e-3, 1]))
def test_no_cause_is_named_without_proof(seed, size):
    generator = np.random.default_rng(seed)
    labels = generator.integers(1, 4, (2, 40))
    scaled = A * (1 + size * generator.random())
    for python, reference in ((A + size * generator.random(A.shape), A), (scaled, A), labels):
        with pytest.raises(AssertionError) as caught:
            assert_same(python, reference)
        assert "cause" not in str(caught.value)


def test_a_reference_without_data_is_no_pass():
    with pytest.raises(gmm.GMMError, match="nothing to compare"):
        assert_same([len], [len])


def test_tolerances():
    assert_same(1.001, 1, rtol=0.01)
    assert_same(1e-16, 0, atol=1e-12)
    with pytest.raises(gmm.GMMError, match="rtol"):
        assert_same(1, 1, rtol=-1)
