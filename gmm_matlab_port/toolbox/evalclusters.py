"""`evalclusters`: choosing the number of clusters."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arguments.arrays import matrix_from
from ..arguments.labels import groups_from, one_based
from ..arguments.options import accepts_pairs, choice, whole
from ..core.arrays import Flags, Floats, Ints, Numbers
from ..errors import GMMError, listed
from . import cluster_indices
from .fitgmdist import fitgmdist
from .kmeans import kmeans
from .pca import pca
from .random.rand import rand

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_Clusterer = Callable[[Floats, int], Any]
_OPTIONS_OF = {
    "CalinskiHarabasz": set(),
    "DaviesBouldin": set(),
    "silhouette": {"Distance", "ClusterPriors"},
    "gap": {"Distance", "B", "ReferenceDistribution", "SearchMethod"},
}
_REPLICATES = 5


@dataclass(frozen=True, eq=False)
class ClusterEvaluation:
    """What `evalclusters` returns. `LogW`, `ExpectedLogW`, `StdLogW` and `SE` belong to 'gap'."""

    NumObservations: int
    InspectedK: Ints
    CriterionValues: Floats
    OptimalK: int | None
    CriterionName: str
    OptimalY: Numbers | None = field(repr=False)
    Missing: Flags = field(repr=False)
    LogW: Floats | None = field(default=None, repr=False)
    ExpectedLogW: Floats | None = field(default=None, repr=False)
    StdLogW: Floats | None = field(default=None, repr=False)
    SE: Floats | None = field(default=None, repr=False)

    def plot(self, *, ax: "Axes | None" = None) -> "Axes":
        """Draw the criterion against the number of clusters, and return the axes."""
        import matplotlib.pyplot as plt

        ax = plt.gca() if ax is None else ax
        ax.errorbar(self.InspectedK, self.CriterionValues, self.SE, fmt="o-")
        ax.set(xlabel="clusters", ylabel=self.CriterionName, xticks=self.InspectedK)
        return ax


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
    clust : 'kmeans', 'gmdistribution', callable, or (n, m) array_like
        The named methods run 5 replicates, and the mixture has a shared covariance. A callable
        takes (X, k) and returns labels or (n, k) scores. An array holds m ready labellings.
    criterion : {'CalinskiHarabasz', 'DaviesBouldin', 'silhouette', 'gap'}
    *pairs
        Any of the options below, as 'Name', value.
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
        With OptimalK, InspectedK (m,), CriterionValues (m,) and OptimalY (n,).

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
    extras = {
        "Distance": Distance,
        "ClusterPriors": ClusterPriors,
        "B": B,
        "ReferenceDistribution": ReferenceDistribution,
        "SearchMethod": SearchMethod,
    }
    if idle := [
        o for o, value in extras.items() if value is not None and o not in _OPTIONS_OF[name]
    ]:
        raise GMMError(f"The criterion {name!r} makes no use of {listed(idle)}. Leave that out.")
    distance = choice("Distance", Distance or "sqeuclidean", cluster_indices.DISTANCES)
    priors = choice("ClusterPriors", ClusterPriors or "empirical", ("empirical", "equal"))
    reference = choice("ReferenceDistribution", ReferenceDistribution or "PCA", ("PCA", "uniform"))
    search = choice("SearchMethod", SearchMethod or "globalMaxSE", ("globalMaxSE", "firstMaxSE"))
    rounds = whole("B", 100 if B is None else B)
    everything = matrix_from(X)
    missing = np.isnan(everything).sum(axis=1) > 0
    values = everything[~missing]

    if isinstance(clust, str) or callable(clust):
        if KList is None or np.size(KList) == 0:
            raise GMMError("evalclusters needs KList, the numbers of clusters to try.")
        ks = np.unique([whole("Each entry of KList", k) for k in np.ravel(KList)])
        clusterer = _clusterer(clust, distance)
        labellings = [_codes(clusterer(values, int(k)), len(values)) for k in ks]
    else:
        if name == "gap" or KList is not None:
            raise GMMError("'gap' and KList need a clustering method, not ready labellings.")
        table = np.atleast_1d(clust)
        if len(table) != len(everything):
            raise GMMError(f"clust has {len(table)} rows, but X has {len(everything)}.")
        columns = table[~missing].reshape(len(values), -1).T
        labellings = [_codes(column, len(values)) for column in columns]
        ks = np.array([codes.max() + 1 for codes in labellings])

    gap: dict[str, Floats] = {}
    if name == "gap":
        gap = _gap(values, labellings, ks, clusterer, distance, rounds, reference)
        scores = gap["ExpectedLogW"] - gap["LogW"]
        best = _first_within_error(scores, gap["SE"], search)
    else:
        scores = np.array([_index(name, values, codes, distance, priors) for codes in labellings])
        signed = -scores if name == "DaviesBouldin" else scores
        best = None if np.isnan(scores).all() else int(np.nanargmax(signed))
    if best is None:
        return ClusterEvaluation(len(values), ks, scores, None, name, None, missing)
    labels = np.full(len(everything), -1)
    labels[~missing] = labellings[best]
    optimal = int(ks[best])
    return ClusterEvaluation(
        len(values), ks, scores, optimal, name, one_based(labels), missing, **gap
    )


def _clusterer(clust: Any, distance: str) -> _Clusterer:
    if callable(clust):
        return clust
    if choice("clust", clust, ("kmeans", "gmdistribution")) == "kmeans":
        metric = "sqeuclidean" if distance == "euclidean" else distance
        return lambda X, k: kmeans(X, k, Replicates=_REPLICATES, Distance=metric)
    return lambda X, k: fitgmdist(X, k, SharedCovariance=True, Replicates=_REPLICATES).cluster(X)


def _codes(labels: Any, n: int) -> Ints:
    # As in MATLAB, the first of several outputs counts.
    labels = np.asarray(labels[0] if isinstance(labels, tuple) and np.ndim(labels[0]) else labels)
    if labels.ndim == 2 and labels.shape[1] > 1 and len(labels) == n:
        labels = labels.argmax(axis=1)
    codes = groups_from(labels, "The clustering", n).codes
    if codes.min() < 0:
        raise GMMError("The clustering leaves some complete rows without a label.")
    return codes


def _index(name: str, values: Floats, codes: Ints, distance: str, priors: str) -> float:
    if name == "CalinskiHarabasz":
        return cluster_indices.calinski_harabasz(values, codes)
    if name == "DaviesBouldin":
        return cluster_indices.davies_bouldin(values, codes)
    by_row = cluster_indices.silhouette_values(values, codes, distance)
    weights = 1 / np.bincount(codes)[codes] if priors == "equal" else None
    return float(np.average(by_row, weights=weights))


def _gap(
    values: Floats,
    labellings: list[Ints],
    ks: Ints,
    clusterer: _Clusterer,
    distance: str,
    rounds: int,
    reference: str,
) -> dict[str, Floats]:
    """Compare each dispersion with that of uniform data in the data's bounding box."""
    axes = pca(values) if reference == "PCA" else np.eye(values.shape[1])
    mean = values.mean(axis=0)
    rotated = (values - mean) @ axes
    simulated = np.empty((rounds, len(ks)))
    for row in simulated:
        box = rotated.min(axis=0) + np.ptp(rotated, axis=0) * rand(*rotated.shape)
        uniform = box @ axes.T + mean
        for place, k in enumerate(ks):
            codes = _codes(clusterer(uniform, int(k)), len(uniform))
            row[place] = cluster_indices.log_dispersion(uniform, codes, distance)
    spread = simulated.std(axis=0)
    return {
        "LogW": np.array([cluster_indices.log_dispersion(values, c, distance) for c in labellings]),
        "ExpectedLogW": simulated.mean(axis=0),
        "StdLogW": spread,
        "SE": spread * np.sqrt(1 + 1 / rounds),
    }


def _first_within_error(gaps: Floats, errors: Floats, search: str) -> int | None:
    lower = gaps - errors
    bar = lower[gaps.argmax()] if search == "globalMaxSE" else np.append(lower[1:], -np.inf)
    return int((gaps >= bar).argmax())
