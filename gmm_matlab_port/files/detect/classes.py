"""Which columns of a few codes are classes. In a table of ratings, such columns are the data."""

from collections import Counter
from collections.abc import Mapping

from .whole_numbers import FEW, WholeColumn


def find_classes(whole: Mapping[int, WholeColumn], n_fractional: int) -> list[int]:
    """Return the places of the classes among whole columns, beside so many that are not whole."""
    codes = {j for j, column in whole.items() if column.holds_codes()}
    scales = Counter((c.low, c.high) for c in whole.values() if c.is_short_scale)
    n_graded = 0
    n_continuous = n_fractional
    for j, column in whole.items():
        # A scale with many steps is one of ratings if several columns share it, as pixels do.
        if j in codes or scales[column.low, column.high] > 2:
            n_graded += column.n_levels > 2
        else:
            n_continuous += column.n_levels > FEW
    are_ratings = not n_continuous or n_graded > max(2, n_continuous)

    def is_flag(column: WholeColumn) -> bool:
        """Recognize a last column 'ill', or 'sex' beside 'age', among ratings of more steps."""
        stands_apart = column.is_last or (column.low <= 1 and n_continuous > 0)
        return column.n_levels == 2 and n_graded > len(codes) / 2 and stands_apart

    def is_outcome(column: WholeColumn) -> bool:
        """Recognize a last column on a scale of its own, such as a digit beside its pixels."""
        has_own_scale = scales[column.low, column.high] <= 1 + n_graded / 10
        # A rating that leaves the end of its scale unused has rare steps, which classes have not.
        is_balanced = column.counts.min() >= max(FEW, column.counts.max() / 6)
        return column.is_last and has_own_scale and is_balanced

    return [
        j
        for j in codes
        if not are_ratings or whole[j].is_named_class or is_flag(whole[j]) or is_outcome(whole[j])
    ]
