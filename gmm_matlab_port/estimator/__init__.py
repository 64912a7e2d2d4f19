"""The scikit-learn face: its names and 0-based labels, with this package's search."""

from importlib.util import find_spec

if find_spec("sklearn") is None:
    raise ModuleNotFoundError("The estimator needs scikit-learn: pip install scikit-learn")

from .gaussian_mixture import GaussianMixture
from .gaussian_mixture_classifier import GaussianMixtureClassifier

__all__ = ["GaussianMixture", "GaussianMixtureClassifier"]
