"""The scikit-learn face: its names and 0-based labels, with this package's search."""

from .gaussian_mixture import GaussianMixture
from .gaussian_mixture_classifier import GaussianMixtureClassifier

__all__ = ["GaussianMixture", "GaussianMixtureClassifier"]
