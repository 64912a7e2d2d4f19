"""k-means++: each seed is a row drawn in proportion to its distance from the seeds so far."""

import numpy as np

from ...errors import GMMError
from .. import kernels
from ..arrays import Floats, Numbers
from ..data.out_of_core import OutOfCore
from ..data.rows import Data, Rows, as_doubles
from ..data.threads import chunks, for_each


def weighted_draw(weights: Floats, uniforms: Floats) -> Numbers:
    """Return, for each uniform, the first index whose running share of the weight exceeds it."""
    edges = weights / np.add.reduce(weights)
    indices = np.empty(len(uniforms), np.int64)
    kernels.find_bins(np.add.accumulate(edges, out=edges), uniforms, indices)
    return indices


def lower_distances(
    distances: Floats, values: Numbers, seeds: Floats, scales: Floats, cityblock: bool = False
) -> Floats:
    """Lower `distances`, in place, to each row's distance from its nearest seed."""
    seeds = np.ascontiguousarray(seeds)

    def lower(part: slice) -> None:
        kernels.nearest(as_doubles(values[part]), scales, seeds, cityblock, distances[part])

    n, d = values.shape
    for_each(lower, chunks(n, d, (len(seeds) + 8) * d))
    return distances


def plus_plus(data: Data, uniforms: Floats, scales: Floats, cityblock: bool = False) -> Floats:
    """Return one seed for each uniform. Columns are multiplied by `scales` for the distances."""
    k = len(uniforms)
    seeds = np.empty((k, data.n_columns))
    seeds[:1], _ = data.take(np.array([int(uniforms[0] * data.n_rows)]))
    distances = np.full(data.n_rows if isinstance(data, Rows) else 0, np.inf)
    for c in range(1, k):
        if isinstance(data, Rows):
            lower_distances(distances, data.values, seeds[c - 1 : c], scales, cityblock)
            _require_distinct(np.count_nonzero(distances) > 0, c, k)
            seeds[c] = data.values[weighted_draw(distances, uniforms[c : c + 1])[0]]
        else:
            assert isinstance(data, OutOfCore)
            # Nothing of length n may be kept, so the distances are found afresh.
            totals = np.array(data.map(_total_distance, seeds[:c], scales, cityblock))
            _require_distinct(totals.any(), c, k)
            block = int(weighted_draw(totals, uniforms[c : c + 1])[0])
            within = max(0.0, (uniforms[c] * totals.sum() - totals[:block].sum()) / totals[block])
            [seeds[c : c + 1]] = data.run(
                _draw_row, [(block, (within, seeds[:c], scales, cityblock))]
            )
    return seeds


def _distances(rows: Rows, seeds: Floats, scales: Floats, cityblock: bool) -> Floats:
    return lower_distances(np.full(rows.n_rows, np.inf), rows.values, seeds, scales, cityblock)


def _total_distance(rows: Rows, seeds: Floats, scales: Floats, cityblock: bool) -> float:
    return float(_distances(rows, seeds, scales, cityblock).sum())


def _draw_row(rows: Rows, uniform: float, seeds: Floats, scales: Floats, cityblock: bool) -> Floats:
    distances = _distances(rows, seeds, scales, cityblock)
    return rows.take(weighted_draw(distances, np.array([uniform])))[0]


def _require_distinct(some_remain: bool | np.bool_, found: int, wanted: int) -> None:
    if not some_remain:
        raise GMMError(
            f"The data has only {found} distinct row(s), too few for {wanted} clusters. "
            f"Ask for at most {found}."
        )


def greedy_plus_plus(
    values: Floats, weights: Floats, k: int, generator: np.random.Generator
) -> Floats:
    """Return k seeds, each the best of several weighted draws. There must be k distinct rows."""
    scales = np.ones(values.shape[1])
    chosen = [int(weighted_draw(weights, generator.random(1))[0])]
    distances = np.full(len(values), np.inf)
    kernels.nearest(values, scales, values[chosen], False, distances)
    tries = 2 + int(np.log(k))
    for _ in range(1, k):
        _require_distinct(distances.any(), len(chosen), k)
        candidates = weighted_draw(weights * distances, generator.random(tries))
        outcomes = np.tile(distances, (tries, 1))
        for row, outcome in zip(candidates, outcomes, strict=True):
            kernels.nearest(values, scales, values[row : row + 1], False, outcome)
        best = (outcomes * weights).sum(axis=1).argmin()
        chosen.append(candidates[best])
        distances = outcomes[best]
    return values[chosen]
