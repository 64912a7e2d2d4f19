"""`evalclusters`: choosing the number of clusters."""

from typing import Any

import numpy as np

from ..arguments.arrays import is_absent, matrix_from, shape_text
from ..arguments.labels import groups_from, one_based
from ..arguments.options import accepts_pairs, choice, whole
from ..core.arrays import Flags, Floats, Ints, frozen_copy
from ..core.data.memory import require_memory
from ..core.data.rows import is_complete
from ..errors import GMMError, counted, listed
from .cluster_evaluation import ClusterEvaluation
from .cluster_indices import calinski_harabasz, davies_bouldin, log_dispersion, silhouette_values
from .fitgmdist import fitgmdist
from .kmeans import kmeans, normalised
from .pca import pca
from .random.rand import rand

_METHODS = ("kmeans", "linkage", "gmdistribution")
# The first of each is the default.
_CHOICES = {
    "Distance": ("sqEuclidean", "Euclidean", "cityblock", "cosine", "correlation"),
    "ClusterPriors": ("empirical", "equal"),
    "ReferenceDistribution": ("PCA", "uniform"),
    "SearchMethod": ("globalMaxSE", "firstMaxSE"),
}
_OPTIONS_OF = {
    "CalinskiHarabasz": set(),
    "DaviesBouldin": set(),
    "silhouette": {"Distance", "ClusterPriors"},
    "gap": {"Distance", "B", "ReferenceDistribution", "SearchMethod"},
}
_REPLICATES = 5


@accepts_pairs()
def evalclusters(
    X: Any,
    clust: Any,
    criterion: str,
    *pairs: Any,
    KList: Any = None,
    Distance: str | None = None,
    ClusterPriors: str | None = None,
    B: int | None = None,
    ReferenceDistribution: str | None = None,
    SearchMethod: str | None = None,
) -> ClusterEvaluation:
    """Cluster the data for each k in turn, and judge the results.

    Parameters
    ----------
    X : (n, d) array_like or DataFrame
        Rows with a NaN are left out.
    clust : 'kmeans', 'gmdistribution', 'linkage', callable, or (n, m) array_like
        The first two run 5 replicates, and the mixture has a shared covariance. 'linkage' is
        Ward's, or the average one for a Distance that is not Euclidean. A callable takes (X, k)
        and returns labels or (n, k) scores. An array holds m ready labellings.
    criterion : {'CalinskiHarabasz', 'DaviesBouldin', 'silhouette', 'gap'}
    *pairs : 'Name', value, ...
    KList : sequence of int
        Needed unless `clust` is an array.
    Distance : str, default 'sqEuclidean'
        For 'silhouette' and 'gap'; see `silhouette`.
    ClusterPriors : {'empirical', 'equal'}
        For 'silhouette': whether rows or clusters count alike.
    B : int, default 100
    ReferenceDistribution : {'PCA', 'uniform'}
    SearchMethod : {'globalMaxSE', 'firstMaxSE'}
        For 'gap'.

    Returns
    -------
    ClusterEvaluation
        With OptimalK, InspectedK (m,), CriterionValues (m,) and OptimalY (n,), and MATLAB's
        other properties.

    See Also
    --------
    kmeans, silhouette, fitgmauto

    References
    ----------
    Tibshirani, Walther and Hastie (2001). Estimating the number of clusters in a data set via the
    gap statistic. Journal of the Royal Statistical Society B 63.

    Examples
    --------
    >>> _ = rng(0)
    >>> X = np.vstack([randn(30, 2) + 8 * c for c in range(3)])
    >>> evalclusters(X, "kmeans", "silhouette", "KList", range(1, 6)).OptimalK
    3
    """
    name = choice("The criterion", criterion, _OPTIONS_OF)
    given = {
        "Distance": Distance,
        "ClusterPriors": ClusterPriors,
        "B": B,
        "ReferenceDistribution": ReferenceDistribution,
        "SearchMethod": SearchMethod,
    }
    if idle := [o for o in given if given[o] is not None and o not in _OPTIONS_OF[name]]:
        raise GMMError(f"The criterion {name!r} makes no use of {listed(idle)}. Leave that out.")
    options: dict[str, Any] = {
        option: choice(option, given[option] or allowed[0], allowed)
        for option, allowed in _CHOICES.items()
    }
    options["B"] = whole("B", 100 if B is None else B)
    distance = options["Distance"].lower()
    details = {option: options[option] for option in _OPTIONS_OF[name]}
    everything = frozen_copy(matrix_from(X))
    missing = ~is_complete(everything)
    values = everything[~missing]
    if not len(values):
        raise GMMError("Every row of X has a NaN. Remove the columns that have no values.")

    if isinstance(clust, str) or callable(clust):
        if is_absent(KList, "KList"):
            raise GMMError("evalclusters needs KList, the numbers of clusters to try.")
        ks = np.unique([whole("Each entry of KList", k) for k in np.ravel(KList)])
        method = details["ClusteringFunction"] = (
            clust if callable(clust) else choice("clust", clust, _METHODS)
        )
        if name == "gap":
            # MATLAB's order of draws: the references first, then the data from the largest k down.
            details |= _references(values, ks, method, distance, options)
            labellings = _labellings(values, ks[::-1], method, distance)[::-1]
        else:
            labellings = _labellings(values, ks, method, distance)
    elif name == "gap" or KList is not None:
        raise GMMError("'gap' and KList need a clustering method, not ready labellings.")
    else:
        labellings = _ready_labellings(clust, missing)
        ks = np.array([codes.max() + 1 for codes in labellings])

    if name == "gap":
        details["LogW"] = np.array([log_dispersion(values, c, distance) for c in labellings])
        scores = details["ExpectedLogW"] - details["LogW"]
        lower = scores - details["SE"]
        is_global = options["SearchMethod"] == "globalMaxSE"
        # The best is the first k within a standard error of the largest gap, or of the next one.
        merits = scores >= (lower[scores.argmax()] if is_global else np.append(lower[1:], -np.inf))
    elif name == "silhouette":
        by_row = [silhouette_values(values, codes, distance) for codes in labellings]
        by_cluster = details["ClusterSilhouettes"] = [*map(_cluster_means, labellings, by_row)]
        averaged = by_cluster if options["ClusterPriors"] == "equal" else by_row
        scores = merits = np.array([each.mean() for each in averaged])
    else:
        index = calinski_harabasz if name == "CalinskiHarabasz" else davies_bouldin
        scores = np.array([index(values, codes) for codes in labellings])
        merits = -scores if index is davies_bouldin else scores
    optimal = None
    if not np.isnan(merits).all():
        best = np.nanargmax(merits)
        labels = np.full(len(everything), -1)
        labels[~missing] = labellings[best]
        optimal = int(ks[best])
        details["OptimalY"] = one_based(labels)
    return ClusterEvaluation(
        len(values), ks, scores, optimal, name, Missing=missing, X=everything, **details
    )


def _labellings(X: Floats, ks: Ints, method: Any, distance: str) -> list[Ints]:
    """Return labels from 0 for each number of clusters in turn."""
    if method == "linkage":
        return _cut_tree(X, ks, distance)

    def labels(k: int) -> Any:
        if method == "kmeans":
            metric = "sqeuclidean" if distance == "euclidean" else distance
            return kmeans(X, k, Replicates=_REPLICATES, Distance=metric)
        if method == "gmdistribution":
            return fitgmdist(X, k, SharedCovariance=True, Replicates=_REPLICATES).cluster(X)
        return method(X, k)

    return [_codes(labels(k), len(X)) for k in ks.tolist()]


def _cut_tree(values: Floats, ks: Ints, distance: str) -> list[Ints]:
    from scipy.cluster.hierarchy import fcluster, linkage

    n = len(values)
    if n < max(int(ks.max()), 2):
        raise GMMError(f"X has {counted(n, 'complete row')}, too few for this KList. Lower it.")
    require_memory(n * n, f"'linkage' on {n:,} rows")
    is_euclidean = distance.endswith("euclidean")
    rows = normalised(values, distance)  # Refuses the rows that have no such distance.
    tree = linkage(rows, "ward") if is_euclidean else linkage(rows, "average", distance)
    tree[:, 2] = np.arange(n - 1)  # Cut by order, so that equal heights still give k clusters.
    return [_codes(fcluster(tree, n - k - 0.5, "distance"), n) for k in ks]


def _ready_labellings(clust: Any, missing: Flags) -> list[Ints]:
    table = clust if hasattr(clust, "shape") else np.asarray(clust, object)
    if np.ndim(table) not in (1, 2) or len(table) != len(missing):
        raise GMMError(f"clust is {shape_text(table.shape)}, but X has {len(missing)} rows.")
    by_place = getattr(table, "iloc", table)
    columns = [table] if table.ndim == 1 else [by_place[:, j] for j in range(table.shape[1])]
    return [_renumbered(groups_from(column, "clust").codes[~missing]) for column in columns]


def _codes(labels: Any, n: int) -> Ints:
    # As in MATLAB, the first of several outputs counts.
    labels = labels[0] if isinstance(labels, tuple) and np.ndim(labels[0]) else labels
    if np.ndim(labels) == 2 and np.shape(labels)[1] > 1 and len(labels) == n:
        labels = np.asarray(labels).argmax(axis=1)
    return _renumbered(groups_from(labels, "The clustering", n).codes)


def _renumbered(codes: Ints) -> Ints:
    """Return the codes without unused ones between them."""
    if codes.min() < 0:
        raise GMMError("The clustering leaves some complete rows without a label.")
    return (np.cumsum(np.bincount(codes) > 0) - 1)[codes]


def _cluster_means(codes: Ints, by_row: Floats) -> Floats:
    return np.bincount(codes, by_row) / np.bincount(codes)


def _references(
    values: Floats, ks: Ints, method: Any, distance: str, options: dict[str, Any]
) -> dict[str, Any]:
    """Return the dispersions to expect of uniform data in the data's bounding box."""
    is_rotated = options["ReferenceDistribution"] == "PCA"
    rounds = options["B"]
    axes = pca(values) if is_rotated else np.eye(values.shape[1])
    mean = values.mean(axis=0)
    rotated = (values - mean) @ axes
    low = rotated.min(axis=0)
    width = np.ptp(rotated, axis=0)
    simulated = np.empty((rounds, len(ks)))
    for row in simulated:
        uniform = (low + width * rand(*rotated.shape)) @ axes.T + mean
        labellings = _labellings(uniform, ks, method, distance)
        row[:] = [log_dispersion(uniform, codes, distance) for codes in labellings]
    spread = simulated.std(axis=0)
    return {
        "ExpectedLogW": simulated.mean(axis=0),
        "StdLogW": spread,
        "SE": spread * np.sqrt(1 + 1 / rounds),
    }
