"""Gaussian mixtures for people leaving MATLAB: the same digits from the same seed, fast."""

from .core.errors import GMMError, GMMWarning
from .files.matfiles import load
from .files.models import save
from .files.reading import example_file, readmatrix
from .mirror.demo import demo
from .mirror.draw import draw
from .mirror.exception import Exception as Exception
from .mirror.exception import Expectation
from .mirror.generate_sample import Generate_Sample
from .mirror.init_kmeans import Init_Kmeans
from .mirror.init_random import Init_Random
from .mirror.init_random2 import Init_Random2
from .mirror.maximization import Maximization
from .plots.clusters import plotclusters, plothistogram, plotpairs
from .plots.curves import plotconvergence, plotcriterion
from .plots.scatter import gscatter
from .plots.surfaces import fcontour, fsurf
from .tasks.anomalies import isanomaly
from .tasks.balancing import augment
from .tasks.divergence import kldiv
from .tasks.gaps import condition, impute, marginal
from .tasks.selection import fitgmauto
from .tasks.validation import validate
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
    "Expectation",
    "GMMError",
    "GMMWarning",
    "Generate_Sample",
    "Init_Kmeans",
    "Init_Random",
    "Init_Random2",
    "Maximization",
    "RandStream",
    "augment",
    "cdf",
    "cluster",
    "condition",
    "confusionmat",
    "demo",
    "draw",
    "evalclusters",
    "example_file",
    "fcontour",
    "fitgmauto",
    "fitgmdist",
    "fsurf",
    "gmdistribution",
    "gmm_gen",
    "gscatter",
    "impute",
    "isanomaly",
    "kldiv",
    "kmeans",
    "ksdensity",
    "kstest2",
    "load",
    "mahal",
    "marginal",
    "mvnpdf",
    "mvnrnd",
    "normrnd",
    "pca",
    "pdf",
    "plotclusters",
    "plotconvergence",
    "plotcriterion",
    "plothistogram",
    "plotpairs",
    "posterior",
    "rand",
    "randi",
    "randn",
    "random",
    "randperm",
    "randsample",
    "readmatrix",
    "rng",
    "save",
    "silhouette",
    "statset",
    "validate",
]
