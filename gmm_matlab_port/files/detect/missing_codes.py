"""Numbers that stand for a missing value, such as -999."""

import contextlib

import numpy as np

from ...core.arrays import Flags, Ints, Numbers
from ...errors import counted, listed
from ..options import ReadOptions
from ..table import Table

_CODES = (-999, -999.25, -9999, -99999)
_LARGEST = np.array([np.finfo(np.float32).max, np.finfo(np.float64).max])
_ROUNDING = 1e-3  # The largest single is often written with few digits, as 3.4e38.


def set_codes_missing(table: Table, options: ReadOptions) -> None:
    """Make the codes in each column NaN, and name every mark that the table has."""
    named = []
    for mark in options.TreatAsMissing:
        with contextlib.suppress(ValueError):
            named.append(float(mark.replace(",", ".")))
    finds_codes = options.finds_marks and not options.keeps_numbers
    for column in table.columns if named or finds_codes else ():
        numbers = column.numbers
        if numbers is None or column.is_text:
            continue
        is_code = np.any([numbers == code for code in named], axis=0)
        if finds_codes and _may_hold_codes(numbers):
            is_code |= _outlying_codes(numbers, table.layout.rows)
        if is_code.any():
            table.missing.update(f"{code:g}" for code in numbers[is_code].tolist())
            table.matrix = None
            column.with_codes = numbers
            column.numbers = np.where(is_code, np.nan, numbers)
    if table.missing:
        counts = (f"{mark} in {counted(n, 'cell')}" for mark, n in table.missing.items())
        table.notes.append(
            f"Taken for missing values: {listed(counts)}. `TreatAsMissing` names other "
            "marks, or 'none'."
        )


def _may_hold_codes(numbers: Numbers) -> bool:
    """Spare most columns the search."""
    return float(np.fmin.reduce(numbers)) <= max(_CODES) or float(np.fmax.reduce(numbers)) > 1e38


def _outlying_codes(numbers: Numbers, rows: Ints | slice) -> Flags:
    """Return the customary codes that lie beyond all else, as -999.25 does in a well log."""
    is_code = np.isin(numbers, _CODES)
    for largest in _LARGEST:
        is_code |= abs(abs(numbers / largest) - 1) < _ROUNDING
    others = np.where(is_code, np.nan, numbers)[rows]
    is_among_others = (numbers > np.fmin.reduce(others)) & (numbers < np.fmax.reduce(others))
    return is_code & ~is_among_others
