"""`kmeans`, by MATLAB's rules."""

from typing import Any, get_args

import numpy as np

from ..arguments.arrays import data_from, doubles_from, is_absent, shape_text
from ..arguments.columns import require_same_columns
from ..arguments.labels import one_based
from ..arguments.options import accepts_pairs, choice, whole
from ..arguments.outputs import output_count, outputs
from ..core.arrays import Floats, Numbers
from ..core.data.memory import require_memory
from ..core.data.rows import Rows, as_doubles, has_missing, is_complete
from ..core.starts.lloyd import EmptyAction, Metric, Partition, lloyd
from ..core.starts.seeding import plus_plus
from ..errors import CollapseError, GMMError, counted, warn
from .random.randperm import distinct_sample
from .random.rng import global_stream
from .statset import DISPLAYS, Settings, settings_from

_ID = "stats:kmeans:"
_METRICS: dict[str, Metric] = {name: name for name in get_args(Metric)} | {"correlation": "cosine"}
_EMPTY_ACTIONS: tuple[EmptyAction, ...] = get_args(EmptyAction)
_STARTS = ("plus", "sample", "uniform", "cluster")


def normalised(values: Numbers, distance: str) -> Numbers:
    """Return the rows, of unit length for 'cosine', and centred too for 'correlation'."""
    if distance not in ("cosine", "correlation"):
        return values
    rows = as_doubles(values)
    offsets = rows - rows.mean(axis=-1, keepdims=True) if distance == "correlation" else rows
    lengths = np.linalg.norm(offsets, axis=-1, keepdims=True)
    if (lengths <= 1e-14 * np.abs(rows).max(axis=-1, keepdims=True)).any():
        kind = "constant" if distance == "correlation" else "zero"
        raise GMMError(
            f"Some rows are {kind}, so they have no {distance} distance. Remove them, or choose "
            "another Distance."
        )
    return offsets / lengths


@accepts_pairs()
def kmeans(
    X: Any,
    k: int | None,
    *pairs: Any,
    Distance: str = "sqeuclidean",
    Start: Any = "plus",
    Replicates: int | None = None,
    MaxIter: int | None = None,
    EmptyAction: str = "singleton",
    Display: str | None = None,
    OnlinePhase: str = "off",
    Options: Settings | dict[str, Any] | None = None,
    nargout: int = 1,
) -> Any:
    """Partition rows into k clusters, as MATLAB does.

    Parameters
    ----------
    X : (n, d) array_like or DataFrame
        Rows with a NaN are left out, with a warning, and get NaN.
    k : int
        May be None if `Start` holds centres.
    *pairs : 'Name', value, ...
    Distance : {'sqeuclidean', 'cityblock', 'cosine', 'correlation'}
    Start : {'plus', 'sample', 'uniform', 'cluster'}, or (k, d) or (k, d, replicates) centres
    Replicates : int, default 1
    MaxIter : int, default 100
        With 1, each row gets the label of the nearest row of `Start`, if no cluster is empty.
    EmptyAction : {'singleton', 'drop', 'error'}
    Display : {'off', 'final', 'iter'}
    OnlinePhase : 'off'
    Options : from `statset`
        Another way to give Display and MaxIter.
    nargout : int, default 1

    Returns
    -------
    idx : (n,) ndarray of int
        Labels from 1.
    C : (k, d) ndarray
        The centres.
    sumd : (k,) ndarray
        Each cluster's total distance, in the metric's own units: squared, by default.
    D : (n, k) ndarray
        The distance from each row to each centre.

    See Also
    --------
    evalclusters, silhouette, fitgmdist

    References
    ----------
    Lloyd (1982). Least squares quantization in PCM. IEEE Transactions on Information Theory 28.

    Arthur and Vassilvitskii (2007). k-means++: the advantages of careful seeding. SODA.

    Examples
    --------
    >>> idx, C, sumd = kmeans([0, 1, 10, 12], 2, Start=[[0], [10]])
    >>> idx, C, sumd
    (array([1, 1, 2, 2]), array([[ 0.5], [11. ]]), array([0.5, 2. ]))
    """
    count = output_count(nargout, 4)
    distance = choice("Distance", Distance, _METRICS)
    metric = _METRICS[distance]
    on_empty = choice("EmptyAction", EmptyAction, _EMPTY_ACTIONS)
    choice("OnlinePhase", OnlinePhase, ("off",))
    display, limit, _ = settings_from(Options)
    display = display if Display is None else choice("Display", Display, DISPLAYS)
    # The last iteration stops before it reassigns.
    limit = (limit if MaxIter is None else whole("MaxIter", MaxIter)) - 1

    everything = np.asarray(data_from(X))
    if len(everything) == 1:
        everything = everything.reshape(-1, 1)
    complete: Any = slice(None)
    if has_missing(everything):
        complete = is_complete(everything)
        warn(f"Rows with a NaN are left out: {(~complete).sum():,}.", _ID + "MissingDataRemoved")
    values = normalised(everything[complete], distance)
    require_same_columns(X, Start, "Start")
    starts, k = _starts(Start, k, Replicates, values.shape[1], distance)
    if len(values) < k:
        raise GMMError(
            f"X has {counted(len(values), 'complete row')}, too few for {k} clusters. Lower k.",
            _ID + "TooManyClusters",
        )

    best: Partition | None = None
    for replicate, start in enumerate(starts, 1):
        seeds = _draw_seeds(start, values, k, metric, limit) if isinstance(start, str) else start
        observe = _print_iteration if display == "iter" else None
        try:
            found = lloyd(values, seeds, limit, metric=metric, on_empty=on_empty, observe=observe)
        except CollapseError as error:
            if replicate == len(starts) and best is None:
                message = f"{error} Lower k, or use `EmptyAction='singleton'`."
                raise GMMError(message, _ID + "EmptyCluster") from None
            warn(f"Replicate {replicate} is dropped. {error}", _ID + "EmptyClusterRep")
            continue
        _report_end(found, replicate, len(starts), display)
        if best is None or found.distances.sum() < best.distances.sum():
            best = found
    assert best is not None
    if display != "off":
        print(f"Best total sum of distances = {best.distances.sum():g}")

    labels = np.full(len(everything), -1)
    labels[complete] = best.labels
    totals = np.bincount(best.labels, best.distances, k)
    table = None
    if count == 4:
        from scipy.spatial.distance import cdist

        require_memory(2 * len(labels) * k, "The distances D")
        table = np.full((len(labels), k), np.nan)
        table[complete] = cdist(values, best.centres, metric)
    return outputs(count, one_based(labels), best.centres, totals, table)


def _starts(
    start: Any, k: Any, replicates: object, d: int, distance: str
) -> tuple[list[str | Floats], int]:
    """Return a method or centres for each replicate, and k."""
    wanted = None if replicates is None else whole("Replicates", replicates)
    if isinstance(start, str):
        return [choice("Start", start, _STARTS)] * (wanted or 1), whole("k", k)
    centres = doubles_from(start, "Start")
    if centres.ndim < 2:
        centres = centres.reshape((-1, 1) if d == 1 else (1, -1))
    pages = np.moveaxis(np.atleast_3d(centres), 2, 0)
    count = pages.shape[1] if is_absent(k, "k") else whole("k", k)
    needed = (wanted or len(pages), count, d)
    if pages.shape != needed:
        raise GMMError(
            f"Start is {shape_text(centres.shape)}, but must be {count}-by-{d}, with one page for "
            f"each of {counted(needed[0], 'replicate')}."
        )
    return list(normalised(pages, distance)), count


def _draw_seeds(method: str, values: Numbers, k: int, metric: Metric, limit: int) -> Floats:
    stream = global_stream()
    (n, d) = values.shape
    if method == "plus":
        return plus_plus(Rows(values), stream.uniforms(k), np.ones(d), metric == "cityblock")
    if method == "uniform":
        low = as_doubles(values.min(axis=0))
        high = as_doubles(values.max(axis=0))
        return low + (high - low) * stream.uniforms(k * d).reshape((k, d), order="F")
    if method == "cluster" and n // 10 > k:
        pilot = values[distinct_sample(stream, n, n // 10)]
        seeds = _draw_seeds("sample", pilot, k, metric, limit)
        return lloyd(pilot, seeds, limit, metric=metric).centres
    return as_doubles(values[distinct_sample(stream, n, k)])


def _print_iteration(iteration: int, moved: int, total: float) -> None:
    if iteration == 1:
        print(f"{'iter':>6}\t{'phase':>6}\t{'num':>8}\t{'sum':>12}")
    print(f"{iteration:6d}\t{1:6d}\t{moved:8d}\t{total:12g}")


def _report_end(found: Partition, replicate: int, replicates: int, display: str) -> None:
    if dropped := int(np.isnan(found.centres[:, 0]).sum()):
        warn(f"{counted(dropped, 'cluster')} became empty, with NaN in C.", _ID + "EmptyCluster")
    if not found.converged:
        which = f" in replicate {replicate}" if replicates > 1 else ""
        warn(
            f"kmeans failed to converge in {found.iterations} iterations{which}. Raise MaxIter.",
            _ID + ("FailedToConvergeRep" if replicates > 1 else "FailedToConverge"),
        )
    if display == "final" or (display == "iter" and replicates > 1):
        print(
            f"Replicate {replicate}, {found.iterations} iterations, "
            f"total sum of distances = {found.distances.sum():g}."
        )
