"""Scores by row in MATLAB's terms. For a Dask array they are Dask arrays, computed on demand."""

from typing import Any, NamedTuple, Self

import numpy as np

from ..arguments.labels import one_based
from ..arguments.memory import require_memory
from ..core.arrays import Floats, Numbers
from ..core.data.out_of_core import is_dask
from ..core.data.rows import MissingPolicy
from ..core.inference.scores import Scores, score
from ..core.model.mixture import Mixture


def _score(
    points: Numbers, mixture: Mixture, posteriors: bool, distances: bool, missing: MissingPolicy
) -> Scores:
    require_memory(
        len(points) * (3 + (posteriors + distances) * mixture.n_components),
        f"The results for {len(points):,} rows",
    )
    scores = score(mixture, points, posteriors=posteriors, distances=distances, missing=missing)
    if missing == "integrate":  # The prior is no verdict on a row of which nothing is known.
        scores.erase(np.isnan(points).sum(axis=1) == mixture.n_columns)
    return scores.checked() if posteriors else scores


class RowResults(NamedTuple):
    """The fields of `Scores`, as NumPy or Dask arrays."""

    log_densities: Any
    components: Any
    posteriors: Any
    distances: Any

    @classmethod
    def of(
        cls,
        mixture: Mixture,
        points: Any,
        posteriors: bool,
        distances: bool,
        missing: MissingPolicy,
    ) -> Self:
        """Score (n, d) points."""
        if not is_dask(points):
            return cls(*_score(np.asarray(points), mixture, posteriors, distances, missing))
        k = mixture.n_components
        width = 2 + k * (posteriors + distances)

        def side_by_side(block: Numbers) -> Floats:
            scores = _score(block, mixture, posteriors, distances, missing)
            wanted = (True, True, posteriors, distances)
            return np.column_stack([f for f, asked in zip(scores, wanted, strict=True) if asked])

        points = points.rechunk({1: -1})
        table = points.map_blocks(
            side_by_side, chunks=(points.chunks[0], (width,)), meta=np.empty((0, 0))
        )
        return cls(table[:, 0], table[:, 1].astype(np.int64), table[:, 2 : 2 + k], table[:, -k:])

    def labels(self) -> Numbers:
        """Return labels from 1, with NaN for a row that has none."""
        if not is_dask(self.components):
            Scores(*self).checked()
            return one_based(self.components)
        # The type of the labels must be known before they are, which costs a pass.
        unlabelled = ~np.isfinite(self.log_densities)
        labels = self.components + 1
        return np.where(unlabelled, np.nan, labels) if unlabelled.any().compute() else labels

    def loss(self) -> float:
        """Return the negative log-likelihood of the rows that were scored."""
        return -float(np.nansum(self.log_densities))
