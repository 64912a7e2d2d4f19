"""Gaussian mixtures for people leaving MATLAB: the same digits from the same seed, fast."""

from .errors import GMMError, GMMWarning
from .files.example_file import example_file
from .files.load import load
from .files.readmatrix import readmatrix
from .files.readtable import readtable
from .files.save import save
from .mirror.demo import demo
from .mirror.draw import draw
from .mirror.exception import Exception as Exception
from .mirror.exception import Expectation
from .mirror.generate_sample import Generate_Sample
from .mirror.init_kmeans import Init_Kmeans
from .mirror.init_random import Init_Random
from .mirror.init_random2 import Init_Random2
from .mirror.maximization import Maximization
from .plots.fcontour import ezcontour, ezsurf, fcontour, fsurf
from .plots.gscatter import gscatter
from .plots.plotclusters import plotclusters
from .plots.plotconvergence import plotconvergence
from .plots.plotcriterion import plotcriterion
from .plots.plothistogram import plothistogram
from .plots.plotpairs import plotpairs
from .tasks.augment import augment
from .tasks.condition import condition
from .tasks.fitgmauto import fitgmauto
from .tasks.generate import generate
from .tasks.impute import impute
from .tasks.isanomaly import isanomaly
from .tasks.kldiv import kldiv
from .tasks.marginal import marginal
from .tasks.mergecomponents import mergecomponents
from .tasks.validate.validate import validate
from .toolbox.cdf import cdf
from .toolbox.cluster import cluster
from .toolbox.confusionmat import confusionmat
from .toolbox.evalclusters import evalclusters
from .toolbox.fitgmdist import fitgmdist
from .toolbox.gmdistribution import gmdistribution
from .toolbox.gmm_gen import gmm_gen
from .toolbox.icdf import icdf
from .toolbox.kmeans import kmeans
from .toolbox.ksdensity import ksdensity
from .toolbox.kstest2 import kstest2
from .toolbox.mahal import mahal
from .toolbox.mvnpdf import mvnpdf
from .toolbox.pca import pca
from .toolbox.pdf import pdf
from .toolbox.posterior import posterior
from .toolbox.random.cvpartition import cvpartition, repartition, test, training
from .toolbox.random.mnrnd import mnrnd
from .toolbox.random.mvnrnd import iwishrnd, mvnrnd, wishrnd
from .toolbox.random.poissrnd import binornd, poissrnd, unidrnd
from .toolbox.random.rand import exprnd, lognrnd, normrnd, rand, randi, randn, unifrnd
from .toolbox.random.randg import betarnd, chi2rnd, gamrnd, randg, trnd
from .toolbox.random.random import random
from .toolbox.random.randperm import randperm
from .toolbox.random.randsample import datasample, randsample
from .toolbox.random.rng import RandStream, rng
from .toolbox.silhouette import silhouette
from .toolbox.statset import statset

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
    "betarnd",
    "binornd",
    "cdf",
    "chi2rnd",
    "cluster",
    "condition",
    "confusionmat",
    "cvpartition",
    "datasample",
    "demo",
    "draw",
    "evalclusters",
    "example_file",
    "exprnd",
    "ezcontour",
    "ezsurf",
    "fcontour",
    "fitgmauto",
    "fitgmdist",
    "fsurf",
    "gamrnd",
    "generate",
    "gmdistribution",
    "gmm_gen",
    "gscatter",
    "icdf",
    "impute",
    "isanomaly",
    "iwishrnd",
    "kldiv",
    "kmeans",
    "ksdensity",
    "kstest2",
    "load",
    "lognrnd",
    "mahal",
    "marginal",
    "mergecomponents",
    "mnrnd",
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
    "poissrnd",
    "posterior",
    "rand",
    "randg",
    "randi",
    "randn",
    "random",
    "randperm",
    "randsample",
    "readmatrix",
    "readtable",
    "repartition",
    "rng",
    "save",
    "silhouette",
    "statset",
    "test",
    "training",
    "trnd",
    "unidrnd",
    "unifrnd",
    "validate",
    "wishrnd",
]
