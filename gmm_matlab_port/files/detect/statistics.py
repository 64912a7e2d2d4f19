"""The statistics that a row of a table may hold, and the labels that name them."""

from collections.abc import Callable, Iterable

import numpy as np

from ...core.arrays import Floats


class Group:
    """Some rows, as (d, n) values, and each column's moments without its missing values."""

    def __init__(self, values: Floats) -> None:
        self.values = values
        self._is_known = np.isfinite(values)
        self.count = self._is_known.sum(axis=1)
        self.sum = values.sum(axis=1, where=self._is_known)
        self.mean = self.sum / self.count
        squares = ((values - self.mean[:, None]) ** 2).sum(axis=1, where=self._is_known)
        self.variances = squares / np.array([self.count - 1, self.count])
        self.sds = np.sqrt(self.variances)

    def quantile(self, share: float) -> Floats:
        """Return each column's quantile. NumPy's nanquantile is slow for a large d."""
        ranks = share * (self.count - 1)
        ordered = np.sort(self.values, axis=1)
        low, high = ordered[range(len(ranks)), np.array([np.floor(ranks), np.ceil(ranks)], int)]
        return low + (high - low) * (ranks % 1)

    def weighted_means(self) -> Floats:
        """Return (d, d) means, weighted by each column in turn, as prices are by amounts."""
        known = np.where(self._is_known, self.values, 0)
        return known @ known.T / (known @ self._is_known.T)


Statistic = Callable[[Group], Iterable[Floats]]
"""The values that may stand under one label, each for all d columns."""

TOTAL = r"^\W*All\W*$|[合总小]计|汇总|(?i)\b((sub)?totals?|sum(me)?|overall|gesamt|ergebnis)\b"
NAMED: dict[str, Statistic] = {
    # In one row, amounts are summed and prices are averaged.
    rf"平均|{TOTAL}|(?i)\b(mean|average|avg|mittelwert)\b": lambda g: (
        [g.sum, g.mean, g.count, *g.weighted_means()]
    ),
    r"\sCount$|(?i)^\W*(count|n)\W*$": lambda g: [g.count],
    r"(?i)^\W*(s\.?d|std|st(d|andard)?\W*dev\w*)\W*$": lambda g: g.sds,
    r"(?i)^\W*(sem?|st(d|andard)?\W*err\w*)\W*$": lambda g: g.sds / np.sqrt(g.count),
    r"(?i)^\W*var(iance)?\W*$": lambda g: g.variances,
    r"(?i)^\W*(cv|rsd)\W*$": lambda g: [*g.sds / g.mean, *100 * g.sds / g.mean],
    r"(?i)^\W*min(imum)?\W*$": lambda g: [g.quantile(0)],
    r"(?i)^\W*(q1|25 ?%)\W*$": lambda g: [g.quantile(0.25)],
    r"(?i)\bmedian\b|^\W*50 ?%\W*$": lambda g: [g.quantile(0.5)],
    r"(?i)^\W*(q3|75 ?%)\W*$": lambda g: [g.quantile(0.75)],
    r"(?i)^\W*max(imum)?\W*$": lambda g: [g.quantile(1)],
    r"(?i)^\W*range\W*$": lambda g: [g.quantile(1) - g.quantile(0)],
}
ANY_LABEL = "|".join(f"(?:{pattern})" for pattern in NAMED)


def unlabelled(group: Group) -> list[Floats]:
    """Return what a row without a label may hold."""
    return [group.sum, group.mean, *group.sds]
