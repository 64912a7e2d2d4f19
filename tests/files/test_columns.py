"""Which columns of numbers are measurements."""

import numpy as np
import pandas as pd
import pytest

from gmm_matlab_port.files.detect.columns import mark_unmeasured
from gmm_matlab_port.files.table import table_of_matrix

N = 120
GENERATOR = np.random.default_rng(0)
CONTINUOUS = {"x": GENERATOR.normal(size=N), "y": GENERATOR.normal(size=N)}
RATINGS = {f"q{j}": GENERATOR.integers(1, 6, N) for j in range(5)}


def reasons(columns, named=True):
    matrix = pd.DataFrame(columns).to_numpy(float)
    table = table_of_matrix("data", matrix, list(columns) if named else ())
    mark_unmeasured(table)
    return {name: c.left_out for name, c in zip(columns, table.columns, strict=True) if c.left_out}


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        (GENERATOR.integers(0, 2, N), "classes"),
        (GENERATOR.choice([2, 4, 6, 8], N), "classes"),
        (GENERATOR.choice([10, 50, 90], N), "classes"),
        (np.arange(N) // 5 + 1, "classes"),
        (GENERATOR.permutation(N), "row numbers"),
        (GENERATOR.permutation(3 * N)[:N] + 500, "an ID"),
        (np.cumsum(GENERATOR.integers(1, 500, N)) + 10_000, "an ID"),
        (GENERATOR.integers(10**6, 10**7, N), "an ID"),
        (GENERATOR.integers(10**17, 10**18, N), "an ID"),
        (20240100 + GENERATOR.integers(1, 29, N), "dates"),
        (GENERATOR.integers(18, 24, N), ""),
        (GENERATOR.integers(30_000, 90_000, N), ""),
        (GENERATOR.integers(100, 999, N) * 1000, ""),
        (GENERATOR.poisson(30, N), ""),
        (GENERATOR.integers(100, 999, N) * 1e15, ""),
        (GENERATOR.lognormal(60, 1, N), ""),
    ],
)
@pytest.mark.parametrize("name", ["a", "SEQN", "target"])
def test_values_decide_under_any_name(values, reason, name):
    is_tie = name == "target" and not reason and len(set(values)) <= 10
    assert reasons({name: values} | CONTINUOUS).get(name, "") == ("classes" if is_tie else reason)


def test_a_table_of_ratings_keeps_them_all():
    assert reasons(RATINGS) == reasons(RATINGS | {"age": GENERATOR.integers(18, 80, N)}) == {}
    assert reasons(RATINGS | {"ill": GENERATOR.choice([2, 4], N)}) == {"ill": "classes"}
    assert reasons({"class": RATINGS["q0"]} | RATINGS) == {"class": "classes"}


def test_a_class_beside_whole_measurements():
    counts = {name: GENERATOR.integers(20, 35, N) for name in "xy"}
    assert reasons(counts | {"z": GENERATOR.integers(1, 4, N)}) == {"z": "classes"}


def test_many_classes_without_a_header():
    labels = {"labels": GENERATOR.permutation(np.arange(N) % 15 + 1)}
    assert reasons(CONTINUOUS | labels, named=False) == {"labels": "classes"}


def test_long_coordinates_are_no_ids():
    assert reasons({name: GENERATOR.integers(10**5, 10**6, N) for name in "xy"}, named=False) == {}


def test_a_last_column_on_a_scale_of_its_own_is_no_rating():
    assert reasons(RATINGS | {"z": GENERATOR.integers(1, 4, N)}) == {"z": "classes"}
    assert reasons(RATINGS | {"z": GENERATOR.integers(0, 7, N)}) == {"z": "classes"}
    seldom_low = GENERATOR.choice([2, 3, 4, 5], N, p=[0.04, 0.16, 0.4, 0.4])
    assert reasons(RATINGS | {"z": seldom_low}) == {}


def test_a_flag_among_ratings_and_a_measurement_is_a_class():
    others = {"sex": GENERATOR.integers(1, 3, N), "age": GENERATOR.integers(18, 80, N)}
    assert reasons(others | RATINGS) == {"sex": "classes"}


def test_pixels_that_seldom_light_up_are_no_classes():
    pixels = {
        f"p{j}": GENERATOR.permutation(np.arange(N) % 17 + (np.arange(N) == 0)) for j in range(9)
    }
    edge, digit = GENERATOR.integers(0, 4, N), GENERATOR.permutation(np.arange(N) % 10)
    assert reasons({"edge": edge} | pixels | {"digit": digit}) == {"digit": "classes"}


def test_the_steps_of_a_balanced_design_are_classes():
    assert reasons({"month": np.arange(N) % 12 + 1} | CONTINUOUS) == {"month": "classes"}


@pytest.mark.parametrize("name", ["Sample Number", "pidnum", "CDS_CODE", "no.", "Subj"])
def test_an_id_that_repeats_needs_both_its_name_and_its_order(name):
    values = GENERATOR.integers(100, 200, N)
    for ids in (np.sort(values), np.tile(np.arange(100, 140), 3)):
        assert reasons(CONTINUOUS | {name: ids}) == {name: "an ID"}
        assert reasons(CONTINUOUS | {"samples": ids}) == {}
    assert reasons(CONTINUOUS | {name: values}) == {}


def test_a_number_of_things_is_a_count():
    assert reasons(CONTINUOUS | {"Seed No.": GENERATOR.integers(100, 9000, N)}) == {}


@pytest.mark.parametrize("name", ["price", "Mileage", "birthweight", "load (N)"])
def test_a_name_tells_large_or_sorted_amounts_from_ids(name):
    for values in (
        GENERATOR.integers(10**6, 10**7, N),
        np.cumsum(GENERATOR.integers(1, 50, N)) + 2000,
    ):
        assert reasons({name: values} | CONTINUOUS) == {}


def test_what_a_command_added_is_no_measurement():
    scores = GENERATOR.random(N)
    added = {"Anomaly_new": scores > 0.9, "AnomalyScore_new": scores}
    assert reasons(CONTINUOUS | added) == dict.fromkeys(added, "an earlier result")
    assert reasons(CONTINUOUS | {"Probability": scores}) == {}
