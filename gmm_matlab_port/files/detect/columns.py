"""Columns of numbers that measure nothing. Their values decide, and names only break ties."""

import re
from collections.abc import Sequence

import numpy as np

from ...core.arrays import Floats

ID, CLASSES, RESULT, EMPTY = "an ID", "classes", "an earlier result", "no values"
LOGICAL = "true or false"

_ID_NAME = re.compile(
    r"(?i:^(idx|index|row ?(number|no|names?)?|obs|serial|key|phone|subject|participant|mrn|sku"
    r"|ssn|isbn|ean|plz|zip|(zip|post(al)?)[\W_]?code|unnamed: \d+|__index_level_\d+__)$"
    r"|(^|[\W_])id($|[\W_])|[\W_](no|nr)\.?$|nummer$)|[a-z](I[dD]|N[or]\.?)$|编号|序号|学号|工号"
)
# These could also name a count or a gas, so their values must all differ.
_LIKELY_ID_NAME = re.compile(
    r"#|[Nn][or]\.?|(?i:(patient|respondent|customer|client|employee|student|member|user|account"
    r"|order|invoice|sample|case|record|item|part|phone)[\W_]?(id|no|nr|num|number|code|#)?)"
)
_CLASS_NAME = re.compile(
    r"(?i)(label|class|cluster|group|target|category|species|synthetic|类别|标签)(_new)*"
)
_DATE_NAME = re.compile(r"(?i)(^|[\W_])(date|timestamp)($|[\W_])|日期")
_RESULT_NAMES = re.compile(r"(?m)^(Cluster\nProbability(\nPosterior\d+)*|Anomaly\nAnomalyScore)$")
_FEW_CODES, _MOST_CODES, _LEAST_CONTINUOUS = 10, 100, 20
_LEAST_RUN, _LEAST_RISE, _OLDEST = 5, 15, 120


def result_places(names: Sequence[str]) -> list[int]:
    """Return the columns that the commands added. A lone Probability is the user's own."""
    lines = "\n".join(name.replace("\n", " ") for name in names)
    lines = re.sub(r"(?m)(_new)+$", "", lines)
    return [
        lines.count("\n", 0, run.start()) + offset
        for run in _RESULT_NAMES.finditer(lines)
        for offset in range(run[0].count("\n") + 1)
    ]


def why_not_measured(names: Sequence[str], sample: Floats, begins_table: bool) -> list[str]:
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

    rest = [j for j in range(d) if not reasons[j]]
    codes = [
        j for j in rest if j in whole and _are_codes(names[j], whole[j], levels[j], j == d - 1)
    ]
    continuous = {j for j in rest if j not in whole or len(levels[j]) > _LEAST_CONTINUOUS} - {
        *codes
    }
    graded = sum(len(levels[j]) > 2 for j in codes)
    are_ratings = not continuous or graded > max(2, len(continuous))
    for j in codes:
        is_outcome = j == d - 1 and len(levels[j]) == 2 and 2 * graded > len(rest)
        if not are_ratings or is_outcome or _CLASS_NAME.fullmatch(names[j]):
            reasons[j] = CLASSES
    return reasons


def _identifier(name: str, values: Floats, levels: Floats, is_first: bool, is_lone: bool) -> str:
    """Return how whole numbers identify their rows, or nothing if they do not."""
    n, low, high = len(values), levels[0], levels[-1]
    is_day = 1900_01_01 <= low <= high <= 2100_12_31 and (levels % 100 <= 31).all()
    if (is_day and (levels % 100 > 0).all() and (levels % 10_000 <= 12_31).all()) or (
        low >= 1900 and _DATE_NAME.search(name)
    ):
        return "dates"
    all_differ, span = len(levels) == n, high - low + 1
    if all_differ and span == n >= _LEAST_RUN and low in (0, 1):
        return "row numbers"
    if low < 0:
        return ""
    if _ID_NAME.search(name) or (all_differ and _LIKELY_ID_NAME.fullmatch(name)):
        return ID
    if n < _LEAST_RISE:
        return ""
    could_be_ages = low > 1 and high <= _OLDEST and bool(name)
    same_length = len(f"{low:.0f}") == len(f"{high:.0f}")
    # Among n measured values within this span, about n^2 / (2 span) pairs would be equal.
    if all_differ and n * n > 14 * span and not could_be_ages:
        return ID
    rises = is_first and all_differ and (np.diff(values) > 0).all()
    if rises and (not name or (same_length and low >= 1000)):
        return ID
    is_long = len(levels) > 0.9 * n and np.median(values) >= 1e5 and (values % 10 > 0).mean() > 0.5
    is_code = (same_length and low >= 1e9) or (is_lone and (same_length or not name))
    return ID if low > 2**53 or (is_long and is_code) else ""


def _are_codes(name: str, values: Floats, levels: Floats, is_last: bool) -> bool:
    """Return whether whole numbers are a few codes, each of which is used again and again."""
    count, span = len(levels), levels[-1] - levels[0] + 1
    if count < 2 or len(values) < (2 if _CLASS_NAME.fullmatch(name) else 4) * count:
        return False
    are_small = abs(levels[0]) <= 2 and span <= 2 * _FEW_CODES  # Ages from 18 to 23 are no codes.
    if count <= 3 or (count <= _FEW_CODES and (are_small or is_last)):
        return True
    # More classes than that are numbered from 0 or 1, and are sorted, named, or evenly filled.
    is_numbered = span == count and abs(levels[0]) <= 1
    sizes = np.unique(values, return_counts=True)[1] if is_numbered and is_last else None
    is_even = sizes is not None and not name and count <= _MOST_CODES and np.ptp(sizes) <= 1
    is_sorted = is_numbered and np.count_nonzero(np.diff(values)) < count
    return bool(is_even or is_sorted or (count <= _MOST_CODES and _CLASS_NAME.fullmatch(name)))
