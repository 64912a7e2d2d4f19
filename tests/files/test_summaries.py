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


GROUPS = np.split(np.random.default_rng(1).normal(50, 10, (36, 3)).round(2), 4)
STATISTICS = {
    "sum": lambda group: [group.sum(0).round(2)],
    "mean and SD": lambda group: [group.mean(0).round(2), group.std(0, ddof=1).round(2)],
    "a sum beside means": lambda group: [[group[:, 0].sum(), *group[:, 1:].mean(0).round(2)]],
}


@pytest.mark.parametrize("label", ["shop", "", "Summe"])
@pytest.mark.parametrize("statistic", STATISTICS)
@pytest.mark.parametrize("above", [False, True])
@pytest.mark.parametrize("groups", [GROUPS, [np.vstack(GROUPS)]], ids=["groups", "all"])
def test_a_summary_is_found_wherever_it_stands_and_whatever_its_label(
    read, label, statistic, above, groups
):
    rows = []
    for group in groups:
        summaries = [(label, row) for row in STATISTICS[statistic](group)]
        data = [("shop", row) for row in group]
        rows += summaries[::-1] + data if above else data + summaries
    assert_array_equal(read(rows)[0], np.vstack(GROUPS))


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


def with_summaries(groups, statistic):
    return [("a", row) for group in groups for row in (*group, statistic(group, axis=0).round(1))]


@pytest.mark.parametrize("width", [1, 2, 4])
@pytest.mark.parametrize("step", [1, -1], ids=["below", "above"])
@pytest.mark.parametrize(
    ("statistic", "sizes"),
    [(np.sum, [10] * 4), (np.sum, [7, 12, 5, 9, 6]), (np.mean, [10] * 6)],
    ids=["sums", "sums of unequal groups", "means"],
)
def test_a_pattern_of_subtotals_needs_neither_digits_nor_labels(
    read, width, step, statistic, sizes
):
    generator = np.random.default_rng(width)
    groups = [generator.integers(1, 6, (size, width)) for size in sizes]
    values, said = read(with_summaries(groups, statistic)[::step])
    assert_array_equal(values, np.vstack(groups)[::step])
    assert "totals or statistics" in said


def test_a_grand_total_may_follow_the_pattern(read):
    groups = np.random.default_rng(0).integers(1, 6, (4, 5, 1))
    rows = [*with_summaries(groups, np.sum), ("a", [groups.sum()])]
    assert_array_equal(read(rows)[0], np.vstack(groups))


def test_means_of_unequal_groups_are_known_by_their_fractions(read):
    generator = np.random.default_rng(0)
    groups = [generator.integers(1, 6, (size, 2)) for size in (7, 12, 6, 9, 11, 8)]
    assert_array_equal(read(with_summaries(groups, np.mean))[0], np.vstack(groups))


def test_a_lone_total_with_few_digits_is_kept_and_named(read):
    values, said = read(("a", [value]) for value in [2, 5, 3, 4, 4, 1, 3, 5, 2, 3, 32])
    assert len(values) == 11 and "Kept line 12 as data" in said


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


def test_a_doubling_series_is_not_its_own_sum(read):
    values, said = read(("a", [value]) for value in [1000, *(1000 * 2 ** np.arange(12))])
    assert len(values) == 13 and "Skipped" not in said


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


def test_a_row_without_its_label_that_equals_a_statistic_is_named(read):
    rows = [("", [4, 76]), *zip(NAMES, X, strict=False)]
    values, said = read(rows)
    assert len(values) == 273 and "Kept line 2" in said


def test_the_margins_of_a_pivot_table(read):
    rows = [*zip(NAMES, X[:8].round(), strict=False), ("All", X[:8].round().sum(0))]
    assert len(read(rows)[0]) == 8


def test_groups_of_one_row_do_not_break_the_chain(read):
    groups = np.split(X[:30], [1, 7, 8, 15, 22])
    rows = [("a", row) for group in groups for row in (*group, group.sum(0).round(3))]
    values, said = read(rows)
    assert len(values) <= 32 and "Skipped" in said
    assert all((values == row).all(axis=1).any() for row in X[:30])


def test_a_sum_that_one_huge_term_makes_up_shows_nothing(read):
    huge = [123456789.12345679, 1e-300, 1e-300, 123456789.12345679, 1e-300, 1 / 3] * 2
    assert len(read(("a", [value, *row]) for value, row in zip(huge, X, strict=False))[0]) == 12


@pytest.mark.parametrize("label", ["a", "a total"])
def test_many_groups(read, label):
    groups = np.random.default_rng(0).normal(50, 10, (300, 4, 2)).round(2)
    rows = [row for g in groups for row in (*(("a", x) for x in g), (label, g.sum(0).round(2)))]
    assert_array_equal(read(rows)[0], np.vstack(groups))


def test_unlabelled_blocks_of_statistics_that_begin_with_the_count(read):
    blocks = [np.r_[group, pd.DataFrame(group).describe().round(4)] for group in np.split(X, [120])]
    assert_array_equal(read(("a", row) for row in np.vstack(blocks))[0], X)


def test_rows_without_a_label_between_groups_are_named(read):
    groups = {"a": [1, 4, 2, 2, 5], "b": [3, 3, 1, 4, 5], "c": [2, 5, 1, 2, 3]}
    rows = [
        row for k, g in groups.items() for row in (*((k, [x]) for x in g), ("", [np.median(g)]))
    ]
    assert "lines 7, 13 and 19" in read(rows)[1]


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


def test_the_same_measurement_in_other_units_is_no_further_evidence(read):
    rows = np.outer([5, 3, 4, 2], [1.27, 2.54, 3.81]).round(2)
    assert_array_equal(read(("a", row) for row in rows)[0], rows)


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


def test_unlabelled_quartiles_go_with_the_mean_and_sd_above_them(read):
    data = X[:20, :1].round(1)
    rows = np.r_[data, pd.DataFrame(data).describe()[1:].round(3)]
    assert_array_equal(read(("a", row) for row in rows)[0], data)


def test_a_few_rows_below_a_proven_total_are_named(read):
    values, said = read(("a", row) for row in [*X[5:], X[5:].sum(0).round(3), *X[:5]])
    assert len(values) == 272 and "Kept lines 270, 271, 272, 273 and 274" in said


def test_rounded_conversions_of_a_rating_keep_their_rows(read):
    for seed in range(30):
        x = np.random.default_rng(seed).integers(1, 6, 30)
        rows = np.c_[x, (x * 2.54).round(1), (x / 3).round(2), (x / 12).round(2)]
        assert len(read(("a", row) for row in rows)[0]) == 30


def test_the_total_of_a_counter_is_evidence_too(read):
    rows = np.c_[1:10, np.arange(9) // 3 + 1, [3, 4, 5, 1, 1, 5, 5, 2, 2]]
    assert len(read(("a", row) for row in [*rows, rows.sum(0)])[0]) == 9


def test_a_wrong_subtotal_among_proven_ones_is_named(read):
    rows = [r for g in GROUPS for r in (*(("a", x) for x in g), ("", g.mean(0).round(2)))]
    rows[-1] = ("", [50.5, 50.5, 50.5])
    assert "Kept line 41 " in read([*rows, *(("a", x + 1) for x in np.vstack(GROUPS[:2]))])[1]


def test_sums_in_a_small_part_of_the_table_are_data(read):
    rows = np.random.default_rng(0).integers(10, 99, (100, 2))
    rows[2], rows[5] = rows[:2].sum(0), rows[3:5].sum(0)
    assert len(read(("a", row) for row in rows)[0]) == 100


def test_a_last_row_with_more_digits_is_named(read):
    rows = X.round()
    geometric_mean = np.exp(np.log(rows).mean(0)).round(3)
    assert "Kept line 274" in read(("a", row) for row in [*rows, geometric_mean])[1]


def test_coarse_values_of_a_category_called_n_keep_their_rows(read):
    rows = np.random.default_rng(0).integers(1, 12, (60, 1))
    assert_array_equal(read(zip(np.repeat(["A", "N"], 30), rows, strict=True))[0], rows)
