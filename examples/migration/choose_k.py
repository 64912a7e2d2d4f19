"""Fit a mixture for each k, keep those that succeed, and choose by BIC."""

import matplotlib.pyplot as plt
import numpy as np

from gmm_matlab_port import GMMError, ezcontour, fitgmdist, mvnrnd, rng, statset

rng("default")
raw = np.vstack([mvnrnd([1, 20], [[1, 2], [2, 30]], 120), mvnrnd([5, 45], [[0.5, 0], [0, 20]], 80)])
centre = raw.mean(axis=0)
scale = raw.std(axis=0, ddof=1)
Z = (raw - centre) / scale

candidates = [1, 2, 3, 4, 250]  # The last is more than there are rows.
models = [None] * len(candidates)
BIC = np.full(len(candidates), np.inf)
options = statset(MaxIter=500)
for j, k in enumerate(candidates):
    try:
        models[j] = fitgmdist(Z, k, Options=options, Replicates=2)
        BIC[j] = models[j].BIC
    except GMMError as failure:
        reason = failure.identifier
        print(f"k = {k} failed: {reason}")
least, best = BIC.min(), BIC.argmin() + 1
gm = models[best - 1]
print(gm)
summary = {"k": gm.NumComponents, "means": gm.mu * scale + centre}

_, (left, right) = plt.subplots(1, 2)
left.bar(np.flatnonzero(np.isfinite(BIC)) + 1, BIC[np.isfinite(BIC)])
left.set(xlabel="candidate", ylabel="BIC")
right.scatter(Z[:, 0], Z[:, 1], 10, marker=".")
ezcontour(gm, [-3, 3], [-3, 3], ax=right)
plt.show()
