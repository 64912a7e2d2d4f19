"""A column of whole numbers, and the rules by which it identifies its rows or holds classes.

A name may lower the bar, but never decides alone.
"""

import re
from typing import Any

import numpy as np

from ...core.arrays import Floats
from ..table import ID, ROW_NUMBERS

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
_DAYS = {100 * month + day for month in range(1, 13) for day in range(1, 32)}
_OLDEST = 120
FEW = 10


def has_fractions(values: Floats, axis: int | None = None) -> Any:
    """Return whether any of these numbers is finite and not whole."""
    return (values > np.floor(values)).any(axis)


class WholeColumn:
    """The known values of a column, in their order, and its distinct `levels` with their `counts`.

    `is_first` and `is_last` give its place among the table's columns.
    """

    def __init__(self, name: str, values: Floats, is_first: bool, is_last: bool) -> None:
        self.name = name
        self.values = values
        self.is_first = is_first
        self.is_last = is_last
        self.levels, self.counts = np.unique(values, return_counts=True)
        self.n = len(values)
        self.n_levels = len(self.levels)
        self.low = self.levels[0]
        self.high = self.levels[-1]
        self.span = self.high - self.low + 1
        self.steps: Any = np.diff(values)
        self.is_named_class = _CLASS_NAME.fullmatch(name) is not None
        # Ages from 18 to 23 are few too, but are not near zero.
        self.is_short_scale = abs(self.low) <= 2 and self.span <= 2 * FEW

    def identifier(self, largest_other: float) -> str:
        """Return how it identifies its rows, if it does, given the other columns' largest size."""
        if self.holds_dates():
            return "dates"
        if self.counts_the_rows():
            return ROW_NUMBERS
        if self.low < 0 or self.high >= 2**64:  # Every very large double is whole.
            return ""
        most_differ = self.n_levels > 0.9 * self.n
        if _ID_NAME.search(self.name) and (most_differ or self.comes_in_order()):
            return ID
        if self.n <= FEW or not most_differ or _AMOUNT_NAME.search(self.name):
            return ""
        if self.never_repeats() or self.is_rising_index() or self.holds_long_codes(largest_other):
            return ID
        return ""

    def holds_dates(self) -> bool:
        """Recognize 20240131, and seconds since 1970 under 'timestamp'."""
        if self.low >= 1900 and _DATE_NAME.search(self.name):
            return True
        is_in_range = self.low >= 1900_01_01 and self.high <= 2100_12_31
        return is_in_range and set(self.levels % 10_000) <= _DAYS

    def counts_the_rows(self) -> bool:
        """Recognize 1 to n, or 0 to n - 1, in any order."""
        return self.low in (0, 1) and self.n_levels == self.span == self.n >= FEW / 2

    def comes_in_order(self) -> bool:
        """Recognize the IDs of patients with several rows. A count falls as often as it rises."""
        falls = (self.steps < 0).sum()
        rises = (self.steps > 0).sum()
        return falls + rises < self.n_levels or 4 * falls < rises

    def never_repeats(self) -> bool:
        """Recognize 120 different numbers from 500 to 860, among which measurements would tie."""
        could_be_ages = self.name and self.low > 1 and self.high <= _OLDEST
        expected_ties = self.n**2 / (2 * self.span)
        return self.n_levels == self.n and expected_ties > 7 and not could_be_ages

    def is_rising_index(self) -> bool:
        """Recognize a first column such as 73557, 73560, 73581."""
        looks_like_id = not self.name or (self._has_one_length() and self.low >= 1000)
        return self.is_first and looks_like_id and (self.steps > 0).all()

    def holds_long_codes(self, largest_other: float) -> bool:
        """Recognize phone numbers, or a first column such as 1000025 beside small measurements."""
        if np.median(self.values) < 1e5 or (self.values % 10 > 0).mean() <= 0.5:
            return False
        if self.low > 2**53 or (self.low >= 1e9 and self._has_one_length()):
            return True
        # Coordinates and sums of money are long too, but they come with others of their size.
        is_lone = self.is_first and largest_other <= self.high / 100
        return is_lone and (self._has_one_length() or not self.name)

    def holds_codes(self) -> bool:
        """Return whether it has a few values, each of which is used again and again."""
        least_uses = 2 if self.is_named_class else 4
        if self.n_levels < 2 or self.n < least_uses * self.n_levels:
            return False
        if self.n_levels > FEW:
            return self.holds_many_classes()
        return self.n_levels <= 3 or self.is_short_scale or self.is_last or self.is_named_class

    def holds_many_classes(self) -> bool:
        """Recognize classes 1 to 15 that are sorted, named or evenly filled."""
        is_numbered = self.span == self.n_levels and abs(self.low) <= 1
        is_sorted = np.count_nonzero(self.steps) < self.n_levels
        is_even = np.ptp(self.counts) <= self.is_last
        return is_numbered and bool(is_sorted or self.is_named_class or is_even)

    def _has_one_length(self) -> bool:
        return len(f"{self.low:.0f}") == len(f"{self.high:.0f}")
