"""What the caller knows of the components. The search itself gives them no order."""

from typing import NamedTuple

import numpy as np

from ..arrays import Ints
from ..data.labelled import LabelledRows
from ..data.rows import Data
from ..fitting.fixed import Fixed
from ..inference.scores import score
from ..model.mixture import Mixture, diagonals


class Known(NamedTuple):
    """A start in place of the search, parameters to hold, and each row's component or -1."""

    start: Mixture | None = None
    fixed: Fixed | None = None
    labels: Ints | None = None

    @property
    def size(self) -> int:
        """The number of components that have their places. They come first."""
        if given := self.start or self.fixed:
            return len(given.weights)
        return 0 if self.labels is None else int(self.labels.max()) + 1

    def aligned(self, mixture: Mixture, data: Data) -> Mixture:
        """Return a mixture in the order that best matches what is known."""
        from scipy.optimize import linear_sum_assignment

        costs = np.zeros((self.size, mixture.n_components))
        if self.fixed:
            weights, means, covariances = self.fixed
            variances = diagonals(covariances)[:, None] / mixture.variances
            parts = (
                (means[:, None] - mixture.means) ** 2 / mixture.variances,
                np.log(variances) ** 2,
                np.log(weights[:, None] / mixture.weights)[..., None] ** 2,
            )
            costs += sum(np.nansum(part, axis=2) for part in parts)
        for c, rows in enumerate(data.classes if isinstance(data, LabelledRows) else ()):
            if rows.n_rows:
                posteriors = score(mixture, rows.values, posteriors=True).posteriors
                costs[c] -= rows.weights @ np.log(np.nan_to_num(posteriors) + 1e-9)
        first = linear_sum_assignment(costs)[1]
        return mixture.select(np.append(first, np.setdiff1d(range(mixture.n_components), first)))
