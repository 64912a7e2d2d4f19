"""Columns of numbers that measure nothing. A name may lower the bar, but never decides alone."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ...core.arrays import Floats, epsilon_of
from ...core.fitting.dependence import relations_among
from ...errors import listed
from ..table import CLASSES, EMPTY, ID, ROW_NUMBERS, Table

_OWNER = (
    r"(patient|respondent|customer|client|employee|student|member|user|account|order|invoice"
    r"|sample|case|record|item|part|phone|serial|row)[\W_]?"
)
_ID_NAME = re.compile(
    r"(?i:^(#|subj(ect)?|participant|mrn|sku|ssn|isbn|ean|plz|zip|no\.|idx|index|obs|key)$"
    rf"|^{_OWNER}(id|no|nr|num(ber)?|#|names?)?\.?$|(^|[\W_])id($|[\W_])|(nummer|code|idnum)$)"
    r"|^[Nn][or]$|[a-z]I[dD]$|编号|序号|学号|工号"
)
# Sorted or large whole measurements cannot be told from IDs by their values.
_AMOUNT_NAME = re.compile(
    r"(?i)price|cost|income|salary|wage|revenue|sales|amount|value|total|count(?![a-z])|population"
    r"|weight|mass|mileage|distance|area|volume|[(\[].+[)\]]"
)
_CLASS_NAME = re.compile(
    r"(?i)(label|class|cluster|group|target|category|species|synthetic|类别|标签)(_new)*"
)
_DATE_NAME = re.compile(r"(?i)(^|[\W_])(date|timestamp)($|[\W_])|日期")
_RESULT_NAMES = re.compile(r"(?m)^(Cluster\nProbability(\nPosterior\d+)*|Anomaly\nAnomalyScore)$")
_DAYS = 100 * np.arange(1, 13)[:, None] + np.arange(1, 32)
_SAMPLE_ROWS, _FEW, _OLDEST = 5_000, 10, 120


def mark_unmeasured(table: Table) -> None:
    """Give each column of numbers that is no measurement its reason."""
    columns = table.columns
    for j in _result_places(table.names):
        columns[j].left_out = columns[j].left_out or "an earlier result"
    for column in columns:
        if not column.left_out and column.numbers is not None and np.isnan(column.numbers[0]):
            column.left_out = EMPTY if np.isnan(column.numbers).all() else ""
    places = [j for j, column in enumerate(columns) if not column.left_out]
    if len(places) > 1:
        names = [columns[j].name if table.is_named(j) else "" for j in places]
        begins_table = all(column.left_out == EMPTY for column in columns[: places[0]])
        reasons = _reasons(names, _sample(table, places), begins_table)
        for j, reason in zip(places, reasons, strict=True):
            columns[j].left_out = reason


def without_redundant(table: Table, places: list[int]) -> list[int]:
    """Return these columns, less the constant ones and the last of each exact relation."""
    columns, values = table.columns, table.values(places)
    is_constant = np.fmin.reduce(values, axis=0) == np.fmax.reduce(values, axis=0)
    if is_constant.all():
        return places
    reasons = {places[i]: "constant" for i in np.flatnonzero(is_constant)}
    varying = [j for j in places if j not in reasons]
    for relation in relations_among(_sample(table, varying).T, epsilon_of(values.dtype)):
        *sources, last = (varying[i] for i in relation)
        reasons[last] = (
            f"follows from {listed(map(table.label, sources))}" if sources else "constant"
        )
    for j, reason in reasons.items():
        columns[j].left_out = reason
    return [j for j in places if j not in reasons]


def _sample(table: Table, places: Sequence[int]) -> Floats:
    """Return (d, n) values of these columns, in at most `_SAMPLE_ROWS` rows and in their order."""
    rows = table.layout.rows
    if (n := table.n_rows) > _SAMPLE_ROWS:
        chosen = np.sort(np.random.default_rng(0).choice(n, _SAMPLE_ROWS, replace=False))
        rows = chosen if isinstance(rows, slice) else rows[chosen]
    return np.array([np.asarray(table.columns[j].numbers)[rows] for j in places], np.float64)


def _result_places(names: Sequence[str]) -> list[int]:
    """Return the columns that the commands added. A lone Probability is the user's own."""
    lines = "\n".join(name.replace("\n", " ") for name in names)
    lines = re.sub(r"(?m)(_new)+$", "", lines)
    return [
        lines.count("\n", 0, run.start()) + offset
        for run in _RESULT_NAMES.finditer(lines)
        for offset in range(run[0].count("\n") + 1)
    ]


def _reasons(names: Sequence[str], sample: Floats, begins_table: bool) -> list[str]:
    """Return what each numeric column holds, or nothing where it may be a measurement.

    `sample` is (d, n), with the rows in their order. `begins_table` says whether its first column
    is also the table's first.
    """
    d, is_known = len(names), np.isfinite(sample)
    reasons = [""] * d
    is_whole = ~(sample > np.floor(sample)).any(axis=1) & is_known.any(axis=1)
    whole = {j: sample[j, is_known[j]] for j in np.flatnonzero(is_whole).tolist()}
    levels = {j: np.unique(values) for j, values in whole.items()}
    sizes = np.fmax.reduce(np.abs(sample), axis=1)
    for j, values in whole.items():
        is_first = j == 0 and begins_table
        # Coordinates and sums of money are long too, but they come with others of their size.
        is_lone = is_first and not (sizes[1:] > sizes[0] / 100).any()
        reasons[j] = _identifier(names[j], values, levels[j], is_first, is_lone)
    if 0 in whole and begins_table and names[0] in ("", "Unnamed: 0") and all(names[1:]):
        reasons[0] = ROW_NUMBERS  # pandas and R give their index no name.

    rest = [j for j in range(d) if not reasons[j]]
    codes = [j for j in whole if not reasons[j] and _are_codes(names[j], whole[j], j == d - 1)]
    scales = {j: (levels[j][0], levels[j][-1]) for j in whole if not reasons[j]}
    users = Counter(scale for j, scale in scales.items() if _are_small(levels[j]))
    # A scale with many steps is one of ratings if several columns share it, as pixels do.
    graded = {j for j in scales if len(levels[j]) > 2 and (j in codes or users[scales[j]] > 2)}
    continuous = {j for j in rest if j not in whole or len(levels[j]) > _FEW}
    continuous -= {*codes, *graded}
    are_ratings = not continuous or len(graded) > max(2, len(continuous))
    for j in codes:
        is_flag = len(levels[j]) == 2 and (j == d - 1 or levels[j][0] <= 1)
        is_flag &= len(graded) > len(codes) / 2 and (j == d - 1 or bool(continuous))
        # A rating that leaves the end of its scale unused has rare steps, which classes have not.
        sizes = np.unique(whole[j], return_counts=True)[1]
        is_outcome = j == d - 1 and users[scales[j]] <= 1 + len(graded) / 10
        is_outcome &= bool(sizes.min() >= max(_FEW, sizes.max() / 6))
        if not are_ratings or is_flag or is_outcome or _CLASS_NAME.fullmatch(names[j]):
            reasons[j] = CLASSES
    return reasons


def _identifier(name: str, values: Floats, levels: Floats, is_first: bool, is_lone: bool) -> str:
    """Return how whole numbers identify their rows, or nothing if they do not."""
    n, low, high = len(values), levels[0], levels[-1]
    is_day = 1900_01_01 <= low <= high <= 2100_12_31 and np.isin(levels % 10_000, _DAYS).all()
    if is_day or (low >= 1900 and _DATE_NAME.search(name)):
        return "dates"
    all_differ, most_differ, span = len(levels) == n, len(levels) > 0.9 * n, high - low + 1
    if all_differ and span == n >= _FEW / 2 and low in (0, 1):
        return ROW_NUMBERS
    if low < 0 or high >= 2**64:  # Every very large double is whole.
        return ""
    # IDs that repeat come in order, whereas a count falls as often as it rises.
    falls, rises = ((sign * np.diff(values) > 0).sum() for sign in (-1, 1))
    is_ordered = falls + rises < len(levels) or 4 * falls < rises
    if _ID_NAME.search(name) and (most_differ or is_ordered):
        return ID
    if n <= _FEW or not most_differ or _AMOUNT_NAME.search(name):
        return ""
    same_length = len(f"{low:.0f}") == len(f"{high:.0f}")
    could_be_ages = low > 1 and high <= _OLDEST and bool(name)
    # Among n measured values within this span, about n^2 / (2 span) pairs would be equal.
    never_repeats = all_differ and n * n > 14 * span and not could_be_ages
    is_index = is_first and rises == n - 1 and (not name or (same_length and low >= 1000))
    is_long = np.median(values) >= 1e5 and (values % 10 > 0).mean() > 0.5
    is_code = low > 2**53 or (same_length and low >= 1e9) or (is_lone and (same_length or not name))
    return ID if never_repeats or is_index or (is_long and is_code) else ""


def _are_small(levels: Floats) -> bool:
    """Return whether whole numbers lie on a short scale near zero, as ages from 18 to 23 do not."""
    return bool(abs(levels[0]) <= 2 and np.ptp(levels) < 2 * _FEW)


def _are_codes(name: str, values: Floats, is_last: bool) -> bool:
    """Return whether whole numbers are a few codes, each of which is used again and again."""
    levels, sizes = np.unique(values, return_counts=True)
    count, span, is_named = len(levels), np.ptp(levels) + 1, bool(_CLASS_NAME.fullmatch(name))
    if count < 2 or len(values) < (2 if is_named else 4) * count:
        return False
    if count <= _FEW:
        return bool(count <= 3 or _are_small(levels) or is_last or is_named)
    # More classes than that are numbered from 0 or 1, and are sorted, named, or evenly filled.
    is_sorted, is_even = np.count_nonzero(np.diff(values)) < count, np.ptp(sizes) <= is_last
    return bool(span == count and abs(levels[0]) <= 1 and (is_sorted or is_named or is_even))
