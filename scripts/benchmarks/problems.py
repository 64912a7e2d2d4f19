"""Seeded data for the benchmark."""

from typing import Any

import numpy as np
from scipy.stats import special_ortho_group

import gmm_matlab_port as gmm
from gmm_matlab_port.core.arrays import Floats


def _ellipsoid(d: int, ratio: float, generator: np.random.Generator) -> Floats:
    """Return a randomly rotated covariance whose axes differ by up to `ratio` to 1."""
    axes = np.exp(generator.uniform(0, np.log(ratio), d)) / np.sqrt(ratio)
    rotation = special_ortho_group.rvs(d, random_state=generator)
    return (rotation * axes**2) @ rotation.T


def touching_clusters(d: int, k: int, seed: int, ratio: float = 5.0) -> gmm.gmdistribution:
    """Return rotated ellipsoids of unequal weight, each touching an earlier one.

    Along the line between any two means, the gap is at least 1.5 times the sum of their standard
    deviations, and for the touching pair at most 2.5 times.
    """
    generator = np.random.default_rng(seed)
    covariances = np.array([_ellipsoid(d, ratio, generator) for _ in range(k)])
    means = np.zeros((k, d))

    def reach(c: int, other: int, direction: Floats) -> float:
        return float(sum(np.sqrt(direction @ covariances[j] @ direction) for j in (c, other)))

    for c in range(1, k):
        while True:
            neighbour, direction = int(generator.integers(c)), generator.standard_normal(d)
            direction /= np.linalg.norm(direction)
            gap = generator.uniform(1.5, 2.5) * reach(c, neighbour, direction)
            means[c] = means[neighbour] + gap * direction
            lines = means[c] - means[:c]
            if all(line @ line >= 1.5 * reach(c, j, line) for j, line in enumerate(lines)):
                break
    weights = generator.uniform(1, 5, k)
    return gmm.gmdistribution(means, np.moveaxis(covariances, 0, -1), weights)


def hard_problem(seed: int) -> tuple[gmm.gmdistribution, Floats]:
    """Return a model with 6 to 20 components in 2 to 5 dimensions, and 250 rows per component."""
    generator = np.random.default_rng([seed, 1])
    d, k = int(generator.integers(2, 6)), int(generator.integers(6, 21))
    truth = touching_clusters(d, k, seed)
    return truth, truth.random(250 * k, Seed=seed)


def overlapping_rows(n: int, d: int, k: int) -> tuple[Floats, Floats]:
    """Return rows, and means to start from.

    The centres are about four standard deviations apart whatever d is. Few posteriors are then
    small enough to skip, so this is the slow case for our sweep.
    """
    generator = np.random.default_rng([d, k])
    centres = generator.normal(0, 4 / np.sqrt(2 * d), (k, d))
    X = generator.standard_normal((n, d))
    for c, centre in enumerate(centres):
        X[c::k] += centre
    return X, centres + generator.normal(0, 1 / np.sqrt(d), (k, d))


def crowded_problem(seed: int) -> tuple[gmm.gmdistribution, Floats]:
    """Return a problem of that size with no least gap, so that components hide in each other."""
    generator = np.random.default_rng([seed, 9])
    d, k = int(generator.integers(2, 6)), int(generator.integers(6, 21))
    means = generator.uniform(0, 3.5 * k ** (1 / d), (k, d))
    covariances = [_ellipsoid(d, 5, generator) * generator.uniform(0.4, 1.5) for _ in range(k)]
    truth = gmm.gmdistribution(means, np.dstack(covariances), generator.uniform(1, 5, k))
    return truth, truth.random(250 * k, Seed=seed)


def awkward_input(seed: int) -> tuple[Floats, dict[str, Any]]:
    """Return a few rows with ties, far rows or too many components, and the estimator's options."""
    generator = np.random.default_rng([seed, 4])
    n, d = int(generator.integers(4, 60)), int(generator.choice([1, 1, 2, 3, 6, 10]))
    X = generator.standard_normal((n, d)) + 4 * generator.integers(2, size=(n, 1))
    rows = generator.random(n) < generator.choice([0.1, 0.5, 0.9])
    match seed % 6:
        case 0:
            X = np.round(X / generator.choice([0.5, 2, 6]))
        case 1:
            X[rows, : 1 + d // 2] = 0
        case 2:
            X[: 1 + n // 20] *= 10.0 ** generator.integers(1, 7)
        case 3:
            X = X[generator.integers(1 + n // 6, size=n)]
        case 4:
            X[:, -1] = X[:, :-1].sum(axis=1)
    return X, {
        "n_components": int(np.clip(n // d + generator.integers(-2, 3), 1, min(n, 6))),
        "covariance_type": str(generator.choice(["full", "full", "tied", "diag", "spherical"])),
        "init_params": "kmeans" if seed % 7 == 0 else "search",
    }


def correlated_rows(n: int, d: int, factors: int, gap: float, seed: int) -> Floats:
    """Return a Gaussian with common factors. Half of its rows are moved by `gap` SDs."""
    generator = np.random.default_rng([seed, n, d])
    loadings, direction = generator.normal(0, 1.5, (factors, d)), generator.standard_normal(d)
    X = generator.standard_normal((n, d)) + generator.standard_normal((n, factors)) @ loadings
    covariance = np.eye(d) + loadings.T @ loadings
    X[::2] += gap * direction / np.sqrt(direction @ np.linalg.solve(covariance, direction))
    return X


def skewed_rows(n: int, d: int, seed: int = 0, missing: float = 0.0) -> Floats:
    """Return lognormal columns with four factors. Each block of six is missing in some rows."""
    generator = np.random.default_rng(seed)
    common = generator.standard_normal((n, 4)) @ generator.standard_normal((4, d))
    X = np.exp(0.3 * common + 0.24 * generator.standard_normal((n, d)))
    is_missing = generator.random((n, d // 6)) < missing
    return np.where(is_missing.repeat(6, axis=1), np.nan, X)
