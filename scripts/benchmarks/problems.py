"""Seeded data for the benchmark."""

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
