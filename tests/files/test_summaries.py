import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from gmm_matlab_port.files.options import ReadOptions
from gmm_matlab_port.files.read import read_table
from tests.helpers import faithful

X = faithful()
SD = X.std(axis=0, ddof=1)
NAMES = [a + b + c for a in "BDKLNRT" for b in "aeiou" for c in "bdklmnrst"]
LABELS = {
    "codes": [f"S{i}" for i in range(len(X))],
    "names": ["Max", *NAMES],
    "numbers": range(1, 999),
}
FEET = {
    "lab": {"Mean": X.mean(0), "SD": SD, "CV%": 100 * SD / X.mean(0), "n": [272, 272]},
    "Excel": {"Average": X.mean(0), "StDev": SD, "Min": X.min(0), "Max": X.max(0)},
    "German": {"Summe": X.sum(0), "Mittelwert": X.mean(0)},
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
        ("S272", [3.5, 71]),
    ],
)
def test_an_observation_that_resembles_a_statistic_is_kept(read, last):
    values, said = read([*zip(LABELS["codes"], X, strict=True), last])
    assert len(values) == 273 and "Skipped" not in said


def test_coarse_values_that_match_by_chance_are_kept(read):
    generator = np.random.default_rng(0)
    remarks = 0
    for _ in range(100):
        n, d, low = generator.integers([4, 1, -3], [60, 4, 2])
        rows = generator.integers(low, 6, (n, d)) / generator.choice([1, 10])
        values, said = read(zip(NAMES, rows, strict=False))
        assert len(values) == n
        remarks += bool(said)
    assert remarks <= 2


def test_data_below_the_totals_is_kept(read):
    values, said = read([*zip(NAMES, X, strict=False), ("Summe", X.sum(0)), ("Zoe", [2.5, 60])])
    assert len(values) == 273 and "Skipped line 274" in said


def test_small_subtotals_are_proven_together(read):
    groups = {"A": [2, 3, 1], "B": [4], "C": [1, 1, 5], "D": [3, 2], "E": [6, 2, 4, 3], "F": [5, 4]}
    rows = []
    for name, group in groups.items():
        rows += [*((name, [value]) for value in group), (f"{name} total", [sum(group)])]
    assert read(rows)[0].ravel().tolist() == np.concatenate(list(groups.values())).tolist()


def test_a_missing_value_that_was_filled_with_the_mean_is_no_summary(read):
    rows = [*zip(NAMES, X, strict=False), ("Zoe", [X[:, 0].mean(), 52])]
    assert read(rows)[1] == ""


def test_a_slow_or_constant_series_is_not_its_own_mean(read):
    series = np.c_[np.r_[[12.345] * 20, 12.345 + np.arange(40) / 1000], [67.891] * 60]
    assert read(("a", row) for row in series)[1] == ""


def test_a_firm_called_total_is_kept_and_named(read):
    values, said = read(zip([*NAMES[:4], "Total", *NAMES[4:]], X, strict=False))
    assert len(values) == 272 and "Kept line 6" in said


def test_a_lone_match_with_more_data_below_is_kept(read):
    rows = np.random.default_rng(0).lognormal(4, 1, (58, 1)).round(3)
    rows[50] = rows[:50].std().round(3)
    values, said = read(zip(NAMES, rows, strict=False))
    assert (len(values), said) == (58, "")


@pytest.mark.parametrize(
    "column",
    [[1, 2, 3, 6] * 10, [1, 2, 3, 2] * 10, np.arange(80) // 4],
    ids=["sum", "mean", "runs"],
)
def test_the_levels_of_a_design_are_no_pattern_of_subtotals(read, column):
    values, said = read(("a", [value]) for value in column)
    assert (len(values), said) == (len(column), "")


def test_even_steps_from_zero_are_no_sum(read):
    values, said = read(("a", [t, round(7.31 * t, 3)]) for t in np.linspace(0, 1, 30))
    assert (len(values), said) == (30, "")


def test_a_wide_table_of_rare_events_keeps_its_rows(read):
    events = np.random.default_rng(0).random((120, 300)) < 0.02
    assert read(("" if i % 7 == 6 else "a", row * 1) for i, row in enumerate(events))[1] == ""


def test_a_wide_table_of_answers_keeps_a_row_that_is_all_right(read):
    answers = np.random.default_rng(0).random((400, 80)) < 0.75
    assert len(read(("a", row * 1) for row in [*answers, np.ones(80, bool)])[0]) == 401


def test_a_total_of_singles_is_found(read):
    singles = X.astype(np.float32).astype(float)
    rows = [*(("a", row) for row in singles), ("a", X.sum(0).astype(np.float32).astype(float))]
    assert len(read(rows)[0]) == 272


def test_a_total_below_a_missing_value_is_found(read):
    rows = [*(("a", row[:1]) for row in X), ("b", [np.nan]), ("Total", [X[:, 0].sum().round(3)])]
    assert "Skipped line 275" in read(rows)[1]


def test_a_total_of_columns_that_seldom_change_is_found(read):
    rows = np.c_[np.arange(340) // 170 + 1, np.arange(340) // 6, np.tile([1, 2, 3, 4], 85)]
    assert len(read([*(("a", row) for row in rows), ("", rows.sum(0))])[0]) == 340


@pytest.mark.parametrize("word", ["N", "SD", "Average"])
def test_a_category_that_is_spelled_like_a_statistic_gets_no_remark(read, word):
    labels = np.random.default_rng(0).choice([word, "Y", "Z"], len(X))
    assert read(zip(labels, X, strict=True))[1] == ""


def test_the_margins_of_a_pivot_table(read):
    rows = [*zip(NAMES, X[:8].round(), strict=False), ("All", X[:8].round().sum(0))]
    assert len(read(rows)[0]) == 8


def test_r_names_the_columns_of_a_matrix_from_one(tmp_path):
    rows = "".join(f'"{i}",{a},{b}\n' for i, (a, b) in enumerate(X[:20], 1))
    (path := tmp_path / "r.csv").write_text('"","1","2"\n' + rows)
    table = read_table(path, ReadOptions())
    assert_array_equal(table.values(table.choose()), X[:20])


def test_among_labelled_means_an_observation_that_equals_a_mean_is_kept(read):
    groups = [*np.split(X[:24, :1].round(2), 6)]
    groups[3] = np.array([[4.32], [4.12], [4.22], [4.22]])
    rows = [r for g in groups for r in (*(("a", x) for x in g), ("a mean", g.mean(0).round(2)))]
    assert_array_equal(read(rows)[0], np.vstack(groups))


def pivot(groups, statistic):
    return [
        row
        for name, group in zip("abcdef", groups, strict=False)
        for row in (*((name, x) for x in group), (f"{name} total", statistic(group, 0).round(2)))
    ]


@pytest.mark.parametrize(("high", "width"), [(9, 1), (99, 1), (9, 2)])
def test_a_group_of_one_row_is_data_though_its_subtotal_repeats_it(read, high, width):
    for seed in range(100):
        generator = np.random.default_rng(seed)
        groups = [generator.integers(1, high, (n, width)) for n in generator.integers(1, 8, 6)]
        values, said = read(pivot(groups, np.sum))
        assert_array_equal(values, np.vstack(groups))
        assert "Kept" not in said


def test_rows_above_a_labelled_mean_are_data_though_they_equal_its_median_and_count(read):
    groups = [[7, 5, 1, 1, 3, 4], [5], [4, 3], [2, 6], [6, 1], [1, 4, 4, 8, 5, 4]]
    values, _ = read(pivot([np.c_[group] for group in groups], np.mean))
    assert_array_equal(values.ravel(), np.concatenate(groups))


def test_an_odd_row_of_zero_above_a_subtotal_is_data(read):
    groups = np.random.default_rng(0).integers(1, 60, (4, 30, 1))
    groups[2, -1] = 0
    rows = pivot(groups, np.sum)
    rows[91] = ("other", [0])
    assert_array_equal(read(rows)[0], np.vstack(groups))


def test_sums_in_a_small_part_of_the_table_are_data(read):
    rows = np.random.default_rng(0).integers(10, 99, (100, 2))
    rows[2], rows[5] = rows[:2].sum(0), rows[3:5].sum(0)
    assert len(read(("a", row) for row in rows)[0]) == 100


def test_coarse_values_of_a_category_called_n_keep_their_rows(read):
    rows = np.random.default_rng(0).integers(1, 12, (60, 1))
    assert_array_equal(read(zip(np.repeat(["A", "N"], 30), rows, strict=True))[0], rows)


GROUPS = np.split(np.random.default_rng(1).normal(50, 10, (36, 3)).round(2), 4)
STATISTICS = {
    "sum": lambda group: {"Sum": group.sum(0)},
    "mean and SD": lambda group: {"Mean": group.mean(0), "SD": group.std(0, ddof=1)},
    "a sum beside means": lambda group: {"Total": np.r_[group[:, 0].sum(), group[:, 1:].mean(0)]},
}


@pytest.mark.parametrize("is_labelled", [True, False])
@pytest.mark.parametrize("statistic", STATISTICS)
@pytest.mark.parametrize("overall", ["first", "last"])
def test_statistics_of_groups_and_of_all_rows(read, is_labelled, statistic, overall):
    def summaries(group):
        found = STATISTICS[statistic](group).items()
        return [(label * is_labelled, row.round(2)) for label, row in found]

    rows = [row for g in GROUPS for row in (*(("shop", x) for x in g), *summaries(g))]
    whole = summaries(np.vstack(GROUPS))
    values, said = read(whole + rows if overall == "first" else rows + whole)
    assert_array_equal(values, np.vstack(GROUPS))
    assert "Kept" not in said


def test_many_groups(read):
    groups = np.random.default_rng(0).normal(50, 10, (300, 4, 2)).round(2)
    rows = [row for g in groups for row in (*(("a", x) for x in g), ("", g.sum(0).round(2)))]
    assert_array_equal(read(rows)[0], np.vstack(groups))


@pytest.mark.parametrize(("mean", "skipped"), [("3.5", True), ("3.49", True), ("3.50", False)])
def test_a_statistic_must_hold_to_the_digits_shown(read, mean, skipped):
    values, said = read([*(("a", [x]) for x in X[:, 0]), ("Mean", [mean])])  # It is 3.4878.
    assert len(values) == 273 - skipped and ("Kept line 274" in said) != skipped


def test_a_label_holds_only_for_the_statistic_that_it_names(read):
    values, said = read([*(("a", row) for row in X), ("Max", X.min(0))])
    assert len(values) == 273 and "Kept line 274" in said


def test_a_row_without_its_label_is_data_if_another_row_repeats_it(read):
    assert len(read([*(("a", [x]) for x in [1, 2, 3, 4, 5] * 4), ("", [3])])[0]) == 21


@pytest.mark.parametrize(("place", "count"), [(0, 272), (100, 273), (272, 272)])
def test_any_other_sum_must_be_first_or_last(read, place, count):
    rows = [("a", row) for row in X]
    rows.insert(place, ("World", X.sum(0).round(3)))
    assert len(read(rows)[0]) == count


def test_any_other_mean_is_data(read):
    values, said = read(("a", row) for row in [*X, X.mean(0)])
    assert (len(values), said) == (273, "")


UNKNOWN = {"Mean": X.mean(0), "Std. Dev.": SD, "% COV": 100 * SD / X.mean(0), "Skew": [-0.4, -0.4]}


@pytest.mark.parametrize("labels", [range(1, 13), [""] * 12, range(1, 273)])
@pytest.mark.parametrize("order", [[0, 1, 2, 3], [3, 0, 2, 1], [3, 2, 0]])
@pytest.mark.parametrize("is_first", [False, True])
def test_an_unknown_label_beside_a_statistic_is_a_summary(read, labels, order, is_first):
    data = X[: len(labels)]
    known = {"Mean": data.mean(0).round(3), "Std. Dev.": data.std(0, ddof=1).round(3)}
    block = [list((UNKNOWN | known).items())[i] for i in order]
    rows = list(zip(labels, data, strict=True))
    values, said = read(block + rows if is_first else rows + block)
    assert_array_equal(values, data)
    assert "Kept" not in said


def test_among_labelled_observations_an_unknown_last_row_is_kept_and_named(read):
    values, said = read([*zip(NAMES, X, strict=False), *list(UNKNOWN.items())[:3]])
    assert len(values) == 273 and "Kept line 276" in said


def test_words_beside_an_unproven_label_are_no_summaries(read):
    remarks = ["max", "repeated", *[""] * 270]
    assert len(read(zip(remarks, X, strict=True))[0]) == 272


def test_mean_and_sd_below_numbered_rows_need_no_proof(read):
    values, said = read([*enumerate(X[:12], 1), *UNKNOWN.items()])
    assert len(values) == 12 and "Kept" not in said
