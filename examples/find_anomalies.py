"""Anomalies: learn what benign tumours look like, and see which new cases stand out."""

import numpy as np
from sklearn.datasets import load_breast_cancer

import gmm_matlab_port as gmm

data = load_breast_cancer()
X = np.random.default_rng(0).permutation(np.c_[data.data[:, :10], data.target])
benign, malignant = X[X[:, -1] == 1, :-1], X[X[:, -1] == 0, :-1]
gm = gmm.fitgmauto(benign[:200], Outliers="keep")  # They are all known to be normal.

for name, rows in {"new benign": benign[200:], "malignant": malignant}.items():
    print(f"Flagged {gmm.isanomaly(gm, rows).mean():.1%} of the {len(rows)} {name} cases.")
