"""Imputation: hide a fifth of the iris measurements, and compare ways of filling them."""

import numpy as np
from sklearn.datasets import load_iris
from sklearn.impute import KNNImputer, SimpleImputer

import gmm_matlab_port as gmm

X = load_iris().data
hidden = np.random.default_rng(0).random(X.shape) < 0.2
incomplete = np.where(hidden, np.nan, X)

filled = {
    "mixture": gmm.impute(gmm.fitgmauto(incomplete), incomplete),
    "nearest neighbours": KNNImputer().fit_transform(incomplete),
    "column means": SimpleImputer().fit_transform(incomplete),
}
for name, values in filled.items():
    print(f"{name:20}root mean square error {np.sqrt(np.mean((values - X)[hidden] ** 2)):.3f} cm")
