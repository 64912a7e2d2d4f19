import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import gmm_matlab_port as gmm
from tests.helpers import MODELS, quick, random_model, scipy_log_density, scipy_log_joint


def test_summary():
    gm = gmm.gmdistribution([[0, 1], [5, 6]], [4, 9], [1, 3], VariableNames=["Share", "b"])
    table = gmm.summary(gm)
    assert table["Share"].to_dict() == {1: 0.25, 2: 0.75}
    assert table["Mean"].to_dict("list") == {"Share": [0, 5], "b": [1, 6]}
    assert table["SD"].to_numpy().tolist() == [[2, 3], [2, 3]]


def test_logpdf_far_out_and_with_gaps():
    gm, X = random_model(3, 2), np.array([[0, 1], [500, -900], [np.nan, 2]])
    assert_allclose(gmm.logpdf(gm, X), scipy_log_density(gm.mixture, X))


@quick
@given(st.sampled_from(MODELS[:2]), st.integers(1, 6), st.integers(0, 1000))
def test_cutpoints_are_where_the_most_probable_component_changes(model, k, seed):
    gm, grid = random_model(k, 1, model, seed), np.linspace(-30, 30, 60_001)
    winners = scipy_log_joint(gm.mixture, grid[:, None]).argmax(axis=1)
    points = gmm.cutpoints(gm)
    assert_allclose(points[np.abs(points) < 30], grid[1:][np.diff(winners) != 0], atol=1e-3)


def test_cutpoints_of_a_narrow_component_in_a_wide_one_far_from_zero():
    gm = gmm.gmdistribution([1e9, 1e9], [1, 4], [1, 1])
    assert_allclose(gmm.cutpoints(gm) - 1e9, np.sqrt(8 / 3 * np.log(2)) * np.array([-1, 1]), 1e-6)
    with pytest.raises(gmm.GMMError, match="marginal"):
        gmm.cutpoints(random_model(2, 2))


def test_cutpoints_ignore_a_component_without_weight_and_a_twin():
    gm = gmm.gmdistribution([0, 0, 2, 4], [1, 1, 1, 1], [1, 1, 0, 1])
    assert gmm.cutpoints(gm).tolist() == [2]


def test_summary_of_a_column_without_a_name():
    gm = gmm.gmdistribution([0, 1], [4, 9], VariableNames=["", "b"])
    assert gmm.summary(gm).to_numpy().tolist() == [[1, 0, 1, 2, 3]]
