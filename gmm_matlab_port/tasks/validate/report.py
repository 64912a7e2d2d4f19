"""What `validate` returns."""

import textwrap
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from ...arguments.columns import Names
from ...core.arrays import Floats
from ...errors import listed
from ...plots.comparison import compare_samples

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Check(NamedTuple):
    """One measure of the gap between the rows and the model, and the most that chance explains."""

    name: str
    value: float
    limit: float
    unit: str
    advice: str
    """The likely cause of a failure, and the remedy."""

    @property
    def passed(self) -> bool:
        """Whether the value is within the limit."""
        return self.value <= self.limit


@dataclass(frozen=True, eq=False, repr=False)
class ValidationReport:
    """A verdict that prints as a table.

    Attributes
    ----------
    checks : tuple of Check
    familiar : dict of str to float
        The figures of the usual checklist. They are information, and not part of the verdict.
    familiar_ranges : dict of str to (float, float)
        Where a correct model leaves each of those figures, 39 times in 40.
    notes : tuple of str
    real, generated : (m, d) ndarray
        The rows that were judged, and the generated ones.
    """

    checks: tuple[Check, ...]
    familiar: dict[str, float]
    familiar_ranges: dict[str, tuple[float, float]]
    notes: tuple[str, ...]
    real: Floats
    generated: Floats
    names: Names

    @property
    def passed(self) -> bool:
        """Whether every check passed."""
        return all(check.passed for check in self.checks)

    def __bool__(self) -> bool:
        return self.passed

    @property
    def table(self) -> Any:
        """The checks as a DataFrame."""
        import pandas as pd

        table = pd.DataFrame(self.checks).set_index("name")
        return table.assign(passed=table.value <= table.limit)

    def plot(self) -> "Figure":
        """Draw the verdict, the real rows beside generated ones, and each column's density."""
        failed = listed(check.name for check in self.checks if not check.passed)
        title = self._verdict() + ("" if self.passed else textwrap.fill(f"Failed: {failed}", 80))
        return compare_samples(self.real, self.generated, self.names, title.strip())

    def _verdict(self) -> str:
        if self.passed:
            return "PASSED: generated data is like these rows.\n"
        return "FAILED: generated data differs from these rows.\n"

    def __repr__(self) -> str:
        lines = [self._verdict(), f"{'Check':20}{'Value':>9}{'Limit':>9}  {'Unit':17}Result"]
        for check in self.checks:
            name, value, limit, unit, _ = check
            result = "ok" if check.passed else "FAILED"
            lines.append(f"{name:20}{value:9.3f}{limit:9.3f}  {unit:17}{result}")
        advice = [f"{check.name}: {check.advice}" for check in self.checks if not check.passed]
        for paragraphs in filter(None, (advice, self.notes)):
            lines += ["", *(textwrap.fill(text, 88, subsequent_indent="  ") for text in paragraphs)]
        if self.familiar:
            title = "Familiar figures, for information only"
            lines += ["", f"{title:46}{'Value':>10}  A correct model gives"]
        for name, value in self.familiar.items():
            low, high = self.familiar_ranges[name]
            lines.append(f"{name:46}{value:10.3g}  {low:.3g} to {high:.3g}")
        return "\n".join(lines)
