"""A Gibbs sampler for a mixture of two normals, scored on rows that it has not seen."""

import numpy as np

import gmm_matlab_port as gmm

gmm.rng(4)
X = np.vstack([gmm.mvnrnd([0, 0], [[1, 0.5], [0.5, 1]], 50), gmm.mvnrnd([4, 2], np.eye(2), 30)])
split = gmm.cvpartition(80, "HoldOut", 0.25)
Xtrain = X[gmm.training(split)]
Xtest = X[gmm.test(split)]

K = 2
sweeps = 12
burnin = 4
n = len(Xtrain)
z = gmm.randi(K, n, 1).ravel()
mu = np.zeros((K, 2))
Sigma = np.zeros((2, 2, K))
predictive = np.zeros(len(Xtest))
for sweep in range(1, sweeps + 1):
    counts = np.bincount(z - 1, minlength=K)
    weights = gmm.gamrnd(counts + 1, 1)
    weights = weights / weights.sum()
    density = np.zeros((n, K))
    for c in range(K):
        # The prior is normal-inverse-Wishart: one imagined row at 0, and 4 degrees of freedom.
        members = Xtrain[z == c + 1]
        centre = members.sum(axis=0) / (counts[c] + 1)
        spread = np.eye(2) + members.T @ members - (counts[c] + 1) * np.outer(centre, centre)
        Sigma[:, :, c] = gmm.iwishrnd(spread, 4 + counts[c])
        mu[c] = gmm.mvnrnd(centre, Sigma[:, :, c] / (counts[c] + 1))
        density[:, c] = weights[c] * gmm.mvnpdf(Xtrain, mu[c], Sigma[:, :, c])
    for i in range(n):
        z[i] = np.argmax(gmm.rand() < np.cumsum(density[i]) / density[i].sum()) + 1
    if sweep > burnin:
        predictive += gmm.pdf(gmm.gmdistribution(mu, Sigma, weights), Xtest) / (sweeps - burnin)
score = np.log(predictive).mean()
print(f"Held-out log-likelihood for each row: {score:.4f}")
