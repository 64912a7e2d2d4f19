"""The scikit-learn face: its names and 0-based labels, with this package's search."""

from .gaussian_mixture import GaussianMixture

__all__ = ["GaussianMixture"]
