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


def plus_plus(data: Data, uniforms: Floats, scales: Floats, cityblock: bool = False) -> Floats:
    """Return one seed for each uniform. Columns are multiplied by `scales` for the distances."""
    k = len(uniforms)
    d = data.n_columns
    seeds = np.empty((k, d))
    seeds[:1], _ = data.take(np.array([int(uniforms[0] * data.n_rows)]))

    def measure(rows: Rows, targets: Floats, known: Floats | None = None) -> Floats:
        """Return each row's distance from the nearest target, or lower `known` ones in place."""
        found = np.full(rows.n_rows, np.inf) if known is None else known

        def lower(part: slice) -> None:
            kernels.nearest(as_doubles(rows.values[part]), scales, targets, cityblock, found[part])

        for_each(lower, chunks(rows.n_rows, d, (len(targets) + 8) * d))
        return found

    def draw_row(rows: Rows, targets: Floats, uniform: float) -> Floats:
        [place] = weighted_draw(measure(rows, targets), np.array([uniform]))
        return rows.values[place].copy()

    distances = None
    for c in range(1, k):
        uniform = uniforms[c : c + 1]
        if isinstance(data, Rows):
            distances = measure(data, seeds[c - 1 : c], distances)
            _require_distinct(np.count_nonzero(distances) > 0, c, k)
            seeds[c] = data.values[weighted_draw(distances, uniform)[0]]
        else:
            assert isinstance(data, OutOfCore)
            # Nothing of length n may be kept, so the distances are found afresh.
            totals = np.array(data.map(lambda *given: measure(*given).sum(), seeds[:c]))
            _require_distinct(totals.any(), c, k)
            [block] = weighted_draw(totals, uniform)
            within = max(0.0, (uniforms[c] * totals.sum() - totals[:block].sum()) / totals[block])
            [seeds[c]] = data.run(draw_row, [(block, (seeds[:c], within))])
    return seeds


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
