"""Anomalies: learn what benign tumours look like, and see which fresh cases stand out."""

import numpy as np
from sklearn.datasets import load_breast_cancer

import gmm_matlab_port as gmm

data = load_breast_cancer()
X = np.random.default_rng(0).permutation(np.c_[data.data[:, :10], data.target])
benign, malignant = X[X[:, -1] == 1, :-1], X[X[:, -1] == 0, :-1]
training, fresh = benign[:200], benign[200:]
gm = gmm.fitgmauto(training)

print(f"{'Threshold from':34}{'fresh benign':>13}{'malignant':>11}")
for name, reference in {"the model": None, "the training rows, cross-validated": training}.items():
    flagged = [gmm.isanomaly(gm, rows, Reference=reference).mean() for rows in (fresh, malignant)]
    print(f"{name:34}{flagged[0]:13.1%}{flagged[1]:11.1%}")
