"""Scores by row in MATLAB's terms. For a Dask array they are Dask arrays, computed on demand."""

from itertools import compress
from typing import Any

import numpy as np

from ..arguments.labels import one_based
from ..core.arrays import Numbers
from ..core.data.memory import require_memory
from ..core.data.out_of_core import is_dask
from ..core.data.rows import MissingPolicy
from ..core.inference.scores import Scores, score
from ..core.model.mixture import Mixture


def row_scores(
    mixture: Mixture,
    points: Any,
    missing: MissingPolicy,
    posteriors: bool = False,
    distances: bool = False,
) -> Scores:
    """Score (n, d) points."""
    k = mixture.n_components
    tables = posteriors + distances

    def scored(rows: Numbers) -> Scores:
        require_memory(len(rows) * (3 + tables * k), f"The results for {len(rows):,} rows")
        scores = score(mixture, rows, posteriors=posteriors, distances=distances, missing=missing)
        if missing == "integrate":  # The prior is no verdict on a row of which nothing is known.
            scores.erase(np.isnan(rows).sum(axis=1) == mixture.n_columns)
        return scores.checked() if posteriors else scores

    if not is_dask(points):
        return scored(np.asarray(points))
    wanted = True, True, posteriors, distances
    table = points.rechunk({1: -1}).map_blocks(
        lambda rows: np.column_stack(list(compress(scored(rows), wanted))),
        chunks=(points.chunks[0], (2 + tables * k,)),
        meta=np.empty((0, 0)),
    )
    return Scores(table[:, 0], table[:, 1].astype(np.int64), table[:, 2 : 2 + k], table[:, -k:])


def labels_of(scores: Scores) -> Numbers:
    """Return labels from 1, with NaN for a row that has none."""
    if not is_dask(scores.labels):
        return one_based(scores.checked().labels)
    # The type of the labels must be known before they are, which costs a pass.
    unlabelled = ~np.isfinite(scores.log_densities)
    labels = scores.labels + 1
    return np.where(unlabelled, np.nan, labels) if unlabelled.any() else labels


def loss_of(scores: Scores) -> float:
    """Return the negative log-likelihood of the rows that were scored."""
    return -float(np.nansum(scores.log_densities))
