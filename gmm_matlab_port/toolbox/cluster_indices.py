"""How well labels separate the rows: the indices of `silhouette` and `evalclusters`."""

import numpy as np

from ..core.arrays import Floats, Ints
from .kmeans import normalised

DISTANCES = ("sqeuclidean", "euclidean", "cityblock", "cosine", "correlation")
_PAIRS_AT_ONCE = 1 << 22


def _centres(values: Floats, codes: Ints) -> tuple[Ints, Floats, Floats]:
    """Return the clusters' sizes and means, and each row's squared distance from its own."""
    sizes = np.bincount(codes)
    centres = np.array([values[codes == c].mean(axis=0) for c in range(len(sizes))])
    return sizes, centres, ((values - centres[codes]) ** 2).sum(axis=1)


def _distance_totals(values: Floats, codes: Ints, distance: str) -> Floats:
    """Return (n, k): from each row, the total distance to each cluster's rows."""
    from scipy.spatial.distance import cdist

    if distance in ("euclidean", "cityblock"):
        grouped = values[np.argsort(codes, kind="stable")]
        sizes = np.bincount(codes)
        blocks = np.array_split(values, 1 + len(values) ** 2 // _PAIRS_AT_ONCE)
        starts = sizes.cumsum() - sizes
        return np.vstack([np.add.reduceat(cdist(b, grouped, distance), starts, 1) for b in blocks])
    # Squared distances sum in closed form; for unit vectors, 1 - cosine is half of one.
    values = normalised(values, distance)
    sizes, centres, squares = _centres(values, codes)
    totals = sizes * cdist(values, centres, "sqeuclidean") + np.bincount(codes, squares)
    return totals if distance == "sqeuclidean" else totals / 2


def silhouette_values(values: Floats, codes: Ints, distance: str) -> Floats:
    """Return each row's silhouette, for codes that use all of 0..k-1."""
    sizes = np.bincount(codes)
    own = (np.arange(len(codes)), codes)
    if len(sizes) < 2:
        return np.full(len(codes), np.nan)
    totals = _distance_totals(values, codes, distance)
    within = totals[own] / np.maximum(sizes[codes] - 1, 1)
    totals[own] = np.inf
    between = (totals / sizes).min(axis=1)
    larger = np.maximum(within, between)
    return (between - within) / np.where(larger > 0, larger, np.nan)


def calinski_harabasz(values: Floats, codes: Ints) -> float:
    """Return the ratio of the variance between clusters to that within them."""
    sizes, centres, squares = _centres(values, codes)
    n = len(values)
    k = len(sizes)
    if not 1 < k < n:
        return np.nan
    between = sizes @ ((centres - values.mean(axis=0)) ** 2).sum(axis=1)
    return float(between / (k - 1) / (squares.sum() / (n - k))) if squares.any() else np.inf


def davies_bouldin(values: Floats, codes: Ints) -> float:
    """Return the mean, over clusters, of the worst ratio of spread to separation."""
    from scipy.spatial.distance import cdist

    sizes, centres, squares = _centres(values, codes)
    if len(sizes) < 2:
        return np.nan
    spreads = np.bincount(codes, np.sqrt(squares)) / sizes
    separations = cdist(centres, centres)
    np.fill_diagonal(separations, np.inf)
    return float(((spreads + spreads[:, None]) / separations).max(axis=1).mean())


def log_dispersion(values: Floats, codes: Ints, distance: str) -> float:
    """Return log W of the gap statistic, where W sums each cluster's mean pairwise distances."""
    within = _distance_totals(values, codes, distance)[np.arange(len(codes)), codes]
    total = (within / (2 * np.bincount(codes)[codes])).sum()
    return float(np.log(total)) if total > 0 else -np.inf
