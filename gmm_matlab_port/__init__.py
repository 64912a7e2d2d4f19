"""Gaussian mixtures for people leaving MATLAB: the same digits from the same seed, fast."""

from .core.errors import GMMError, GMMWarning
from .toolbox.comparison import confusionmat, kstest2
from .toolbox.components import pca
from .toolbox.distribution import gmdistribution
from .toolbox.draws import normrnd, rand, randi, randn, randperm, randsample
from .toolbox.evaluation import evalclusters
from .toolbox.fitting import fitgmdist, gmm_gen
from .toolbox.gaussian import mvnpdf, mvnrnd
from .toolbox.methods import cdf, cluster, mahal, pdf, posterior, random
from .toolbox.partitioning import kmeans
from .toolbox.separation import silhouette
from .toolbox.settings import statset
from .toolbox.smoothing import ksdensity
from .toolbox.stream import RandStream, rng

__version__ = "0.1.0"

# `Exception` stays out, so that a star import leaves the builtin alone.
__all__ = [
    "GMMError",
    "GMMWarning",
    "RandStream",
    "cdf",
    "cluster",
    "confusionmat",
    "evalclusters",
    "fitgmdist",
    "gmdistribution",
    "gmm_gen",
    "kmeans",
    "ksdensity",
    "kstest2",
    "mahal",
    "mvnpdf",
    "mvnrnd",
    "normrnd",
    "pca",
    "pdf",
    "posterior",
    "rand",
    "randi",
    "randn",
    "random",
    "randperm",
    "randsample",
    "rng",
    "silhouette",
    "statset",
]
