"""How far rows are from a model, in the ways that `validate` checks. None depends on units.

Rows are compared with the model's exact values and not with a sample of it, which would double
the noise. Every measure takes time linear in the rows.
"""

from collections.abc import Callable

import numpy as np

from ...core.arrays import Floats
from ...core.data.rows import Rows
from ...core.inference.scores import score
from ...core.model.mixture import Mixture

_PROJECTIONS = 12
_FEATURES = 48
_QUANTILES = 50
_AXES = 2
_WAVE = 2.0
_COPY_RADIUS = 0.1


def moment_gaps(mixture: Mixture, rows: Floats) -> list[float]:
    """Return the largest gaps in means, covariances and shares, in standard errors."""
    n = len(rows)
    (mean, covariance) = mixture.moments()
    means = np.abs(rows.mean(axis=0) - mean) / np.sqrt(covariance.diagonal() / n)

    full = Mixture.of(mixture.weights, mixture.means, mixture.matrices)
    sums = Rows(rows).sweep(full)
    identity = np.eye(mixture.n_columns)
    excess = (
        full.whiteners @ sums.second @ full.whiteners.mT - sums.counts[:, None, None] * identity
    )
    # The 1 keeps a component that expects less than a row from dominating.
    expected = n * mixture.weights + 1
    covariances = np.abs(excess) / np.sqrt(expected[:, None, None] * (1 + identity))
    shares = np.abs(sums.counts - n * mixture.weights) / np.sqrt(
        expected * (1 - mixture.weights) + 1
    )
    return [means.max(), covariances.max(), shares.max()]


class ShapeProbes:
    """Fixed random directions, so that the real rows and every simulation face the same test."""

    def __init__(self, mixture: Mixture, generator: np.random.Generator) -> None:
        d = mixture.n_columns
        (self._origin, covariance) = mixture.moments()
        self._units = np.sqrt(covariance.diagonal())
        random = generator.standard_normal((d, _PROJECTIONS))
        self._directions = np.hstack((np.eye(d), random)) / self._units[:, None]
        # Gaussian kernels from the width of a component up to that of the data.
        within = np.sqrt(mixture.weights @ mixture.variances)
        blend = np.linspace(0, 1, _FEATURES) ** 2
        widths = within[:, None] ** (1 - blend) * self._units[:, None] ** blend
        self._frequencies = 1.5 * generator.standard_normal((d, _FEATURES)) / widths / np.sqrt(d)

    def gaps(self, mixture: Mixture, rows: Floats) -> list[float]:
        """Return the gaps in columns, random projections, component shapes and joint law."""
        offsets = rows - self._origin
        means = mixture.means - self._origin

        def along(directions: Floats) -> tuple[Floats, Floats, Floats]:
            variances = (mixture.matrices @ directions * directions).sum(axis=1)
            return directions.T @ offsets.T, means @ directions, variances

        distances = _kolmogorov(mixture.weights, *along(self._directions))
        d = mixture.n_columns
        joint = _kernel_gap(mixture.weights, *along(self._frequencies))
        return [distances[:d].max(), distances[d:].max(), self._bends(mixture, rows), joint]

    def _bends(self, mixture: Mixture, rows: Floats) -> float:
        """Return how far from normal a component is along its longest axes, in standard errors."""
        posteriors = score(mixture, rows, posteriors=True).checked().posteriors
        scaled = mixture.matrices / self._units / self._units[:, None]
        variances, axes = np.linalg.eigh(scaled)
        lengths = np.sqrt(np.maximum(variances[:, None, -_AXES:], 1e-300))
        waves = _WAVE * axes[:, :, -_AXES:] / lengths / self._units[:, None]
        worst = 0.0
        for mean, wave, shares in zip(mixture.means, waves, posteriors.T, strict=True):
            angles = ((rows - mean) @ wave).astype(np.float32)
            even = shares @ (np.cos(angles) - np.exp(-(_WAVE**2) / 2))
            odd = shares @ np.sin(angles)
            worst = max(worst, np.hypot(even, odd).max() / np.sqrt(shares.sum() + 1))
        return worst


def _kolmogorov(weights: Floats, values: Floats, means: Floats, variances: Floats) -> Floats:
    """Return each direction's largest gap between the two cdfs, at evenly spaced ranks."""
    from scipy.special import ndtr

    n = values.shape[1]
    ranks = np.linspace(0, n - 1, min(n, _QUANTILES)).astype(np.int64)
    z = (np.sort(values)[:, ranks] - means[:, :, None]) / np.sqrt(variances)[:, :, None]
    return np.abs(np.tensordot(weights, ndtr(z), 1) - (ranks + 0.5) / n).max(axis=1)


def _kernel_gap(weights: Floats, angles: Floats, means: Floats, variances: Floats) -> float:
    """Return the maximum mean discrepancy, by random Fourier features."""
    turns = (angles - 2 * np.pi * np.rint(angles / (2 * np.pi))).astype(np.float32)
    observed = np.cos(turns).mean(axis=1) + 1j * np.sin(turns).mean(axis=1)
    expected = weights @ np.exp(1j * means - variances / 2)
    return float(np.sqrt(np.mean(np.abs(observed - expected) ** 2)))


def near_copies(originals: Floats, generated: Floats, units: Floats) -> int:
    """Count generated rows ten times nearer to an original than any other original is."""
    from scipy.spatial import KDTree

    distinct = np.unique(originals, axis=0) / units
    tree = KDTree(distinct)
    distances, nearest = tree.query(generated / units)
    spacings = tree.query(distinct[nearest], k=2)[0][:, 1]
    return int((distances < _COPY_RADIUS * spacings).sum())


def gaps_between(pooled: Floats, generator: np.random.Generator) -> Callable[[Floats], Floats]:
    """Return the gaps between two samples, as a function of which pooled rows are in which.

    That is given by shares: 1 / n for the n rows of one sample, and -1 / m for the others. The
    gaps are in means, covariances, columns, random projections and the joint law.
    """
    n, d = pooled.shape
    z = (pooled - pooled.mean(axis=0)) / np.where(np.ptp(pooled, axis=0), pooled.std(axis=0), 1)
    spreads = np.sqrt(np.maximum((z**2).T @ z**2 / n - (z.T @ z / n) ** 2, 1e-12))
    lines = np.hstack((z, z @ generator.standard_normal((d, _PROJECTIONS)))).T
    order = lines.argsort()
    ends_a_tie = np.diff(np.sort(lines), append=np.inf) > 0
    frequencies = generator.standard_normal((d, _FEATURES)) * np.geomspace(1, 8, _FEATURES)
    angles = (z @ frequencies / np.sqrt(d)).astype(np.float32)
    waves = np.hstack((np.cos(angles), np.sin(angles)))

    def gaps(shares: Floats) -> Floats:
        moments = np.abs(shares @ z).max(), np.abs((z.T * shares) @ z / spreads).max()
        distances = np.abs(shares.take(order).cumsum(axis=1) * ends_a_tie).max(axis=1)
        joint = np.linalg.norm(shares.astype(np.float32) @ waves) / np.sqrt(_FEATURES)
        in_errors = np.array(moments) / np.linalg.norm(shares)
        return np.array([*in_errors, distances[:d].max(), distances[d:].max(), joint])

    return gaps
