"""Gaussian mixtures for people leaving MATLAB: the same digits from the same seed, fast."""

from typing import TYPE_CHECKING

# The form `name as name` tells type checkers that a name is public.
from .errors import GMMError as GMMError
from .errors import GMMWarning as GMMWarning
from .files.example_file import example_file as example_file
from .files.load import load as load
from .files.readmatrix import readmatrix as readmatrix
from .files.readtable import readtable as readtable
from .files.save import save as save
from .files.writematrix import writematrix as writematrix
from .files.writetable import writetable as writetable
from .mirror.demo import demo as demo
from .mirror.draw import draw as draw
from .mirror.exception import Expectation as Expectation
from .mirror.generate_sample import Generate_Sample as Generate_Sample
from .mirror.init_kmeans import Init_Kmeans as Init_Kmeans
from .mirror.init_random import Init_Random as Init_Random
from .mirror.init_random2 import Init_Random2 as Init_Random2
from .mirror.maximization import Maximization as Maximization
from .plots.fcontour import ezcontour as ezcontour
from .plots.fcontour import ezsurf as ezsurf
from .plots.fcontour import fcontour as fcontour
from .plots.fcontour import fsurf as fsurf
from .plots.gscatter import gscatter as gscatter
from .plots.plotclusters import plotclusters as plotclusters
from .plots.plotconvergence import plotconvergence as plotconvergence
from .plots.plotcriterion import plotcriterion as plotcriterion
from .plots.plothistogram import plothistogram as plothistogram
from .plots.plotpairs import plotpairs as plotpairs
from .tasks.adapt import adapt as adapt
from .tasks.augment import augment as augment
from .tasks.condition import condition as condition
from .tasks.cutpoints import cutpoints as cutpoints
from .tasks.fitcgmm import fitcgmm as fitcgmm
from .tasks.fitgmauto import fitgmauto as fitgmauto
from .tasks.generate import generate as generate
from .tasks.gmlrtest import gmlrtest as gmlrtest
from .tasks.gmstats import gmstats as gmstats
from .tasks.gmstats import gmupdate as gmupdate
from .tasks.impute import impute as impute
from .tasks.isanomaly import isanomaly as isanomaly
from .tasks.kldiv import kldiv as kldiv
from .tasks.logpdf import logpdf as logpdf
from .tasks.marginal import marginal as marginal
from .tasks.mergecomponents import mergecomponents as mergecomponents
from .tasks.paramci import paramci as paramci
from .tasks.summary import summary as summary
from .tasks.validate.validate import validate as validate
from .toolbox.cdf import cdf as cdf
from .toolbox.cluster import cluster as cluster
from .toolbox.confusionmat import confusionmat as confusionmat
from .toolbox.evalclusters import evalclusters as evalclusters
from .toolbox.fitgmdist import fitgmdist as fitgmdist
from .toolbox.gmdistribution import gmdistribution as gmdistribution
from .toolbox.gmm_gen import gmm_gen as gmm_gen
from .toolbox.icdf import icdf as icdf
from .toolbox.kmeans import kmeans as kmeans
from .toolbox.ksdensity import ksdensity as ksdensity
from .toolbox.kstest2 import kstest2 as kstest2
from .toolbox.mahal import mahal as mahal
from .toolbox.mvnpdf import mvnpdf as mvnpdf
from .toolbox.pca import pca as pca
from .toolbox.pdf import pdf as pdf
from .toolbox.posterior import posterior as posterior
from .toolbox.random.cvpartition import cvpartition as cvpartition
from .toolbox.random.cvpartition import repartition as repartition
from .toolbox.random.cvpartition import test as test
from .toolbox.random.cvpartition import training as training
from .toolbox.random.mnrnd import mnrnd as mnrnd
from .toolbox.random.mvnrnd import iwishrnd as iwishrnd
from .toolbox.random.mvnrnd import mvnrnd as mvnrnd
from .toolbox.random.mvnrnd import wishrnd as wishrnd
from .toolbox.random.poissrnd import binornd as binornd
from .toolbox.random.poissrnd import poissrnd as poissrnd
from .toolbox.random.poissrnd import unidrnd as unidrnd
from .toolbox.random.rand import exprnd as exprnd
from .toolbox.random.rand import lognrnd as lognrnd
from .toolbox.random.rand import normrnd as normrnd
from .toolbox.random.rand import rand as rand
from .toolbox.random.rand import randi as randi
from .toolbox.random.rand import randn as randn
from .toolbox.random.rand import unifrnd as unifrnd
from .toolbox.random.randg import betarnd as betarnd
from .toolbox.random.randg import chi2rnd as chi2rnd
from .toolbox.random.randg import gamrnd as gamrnd
from .toolbox.random.randg import randg as randg
from .toolbox.random.randg import trnd as trnd
from .toolbox.random.random import random as random
from .toolbox.random.randperm import randperm as randperm
from .toolbox.random.randsample import datasample as datasample
from .toolbox.random.randsample import randsample as randsample
from .toolbox.random.rng import RandStream as RandStream
from .toolbox.random.rng import rng as rng
from .toolbox.silhouette import silhouette as silhouette
from .toolbox.statset import statset as statset

__version__ = "0.1.0"

if not TYPE_CHECKING:
    __all__ = sorted(name for name, value in globals().items() if callable(value))
    Exception = Expectation  # It comes last, so that a star import leaves the builtin alone.
