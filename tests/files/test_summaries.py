import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from gmm_matlab_port.files.read import ReadOptions, read_table
from tests.helpers import faithful

X = faithful()
SD = X.std(axis=0, ddof=1)
NAMES = ["Max", *(a + b + c for a in "BDKLNRST" for b in "aeiou" for c in "bdklmnrst")]
LABELS = {"codes": [f"S{i}" for i in range(len(X))], "names": NAMES, "numbers": range(1, 999)}
FEET = {
    "lab": {"Mean": X.mean(0), "SD": SD, "CV%": 100 * SD / X.mean(0), "n": [272, 272]},
    "Excel": {"Average": X.mean(0), "StDev": SD, "Min": X.min(0), "Max": X.max(0)},
    "German": {"Summe": X.sum(0), "Mittelwert": X.mean(0)},
    "Finnish": {"Keskiarvo": X.mean(0), "Pienin": X.min(0), "Varianssi": SD**2},
    "extremes": {"Min": X.min(0), "Max": X.max(0)},
    "describe": dict(pd.DataFrame(X).describe().iterrows()),
    "no label": {"": X.sum(0)},
}


@pytest.fixture
def read(tmp_path):
    def read_rows(rows):
        path = tmp_path / "data.csv"
        pd.DataFrame([[label, *values] for label, values in rows]).add_prefix("c").to_csv(
            path, index=False
        )
        table = read_table(path, ReadOptions())
        return table.values(table.choose()), " ".join(table.notes)

    return read_rows


@pytest.mark.parametrize("foot", FEET)
@pytest.mark.parametrize("labels", LABELS)
@pytest.mark.parametrize("width", [1, 2])
def test_statistics_at_the_foot_are_skipped_and_named(read, foot, labels, width):
    rows = [*zip(LABELS[labels], X, strict=False), *FEET[foot].items()]
    values, said = read((label, np.round(np.array(row), 3)[:width]) for label, row in rows)
    assert_array_equal(values, X[:, :width])
    assert "274" in said and "totals or statistics" in said


@pytest.mark.parametrize("word", ["Total", "Ergebnis", "汇总"])
def test_subtotals(read, word):
    rows = []
    for region, group in zip(["North", "East", "South", "West"], np.split(X, 4), strict=True):
        rows += [*((region, row) for row in group), (f"{region} {word}", group.sum(0).round(3))]
    values, said = read([*rows, ("Gesamt", X.sum(0).round(3))])
    assert_array_equal(values, X)
    assert "lines 70, 139, 208, 277 and 278" in said


@pytest.mark.parametrize(
    "last",
    [
        ("Max", [5.1, 80]),
        ("Max", [5.5, 99]),
        ("SD", [3.6, 79]),
        ("S272", X.max(0)),
        ("S272", X.mean(0)),
        ("Total Energies", [9, 120]),
    ],
)
def test_an_observation_that_resembles_a_statistic_is_kept(read, last):
    values, said = read([*zip(LABELS["codes"], X, strict=True), last])
    assert (len(values), said) == (273, "")


def test_coarse_values_that_match_by_chance_are_kept(read):
    generator = np.random.default_rng(0)
    for _ in range(150):
        n, d, low = generator.integers([4, 1, -3], [60, 4, 2])
        rows = generator.integers(low, 6, (n, d)) / generator.choice([1, 10])
        assert read(zip(NAMES, rows, strict=False))[1] == ""


def test_an_unexplained_row_below_the_totals_is_kept_and_named(read):
    values, said = read([*zip(NAMES, X, strict=False), ("Summe", X.sum(0)), ("Zoe", [2.5, 60])])
    assert len(values) == 273 and "Kept line 275" in said


def test_a_firm_called_total_is_kept_and_named(read):
    values, said = read(zip([*NAMES[:4], "Total", *NAMES[4:]], X, strict=False))
    assert len(values) == 272 and "Kept line 6" in said


def test_a_lone_match_with_more_data_below_is_kept(read):
    rows = np.random.default_rng(0).lognormal(4, 1, (58, 1)).round(3)
    rows[50] = rows[:50].std().round(3)
    values, said = read(zip(NAMES, rows, strict=False))
    assert (len(values), said) == (58, "")
