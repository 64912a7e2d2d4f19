"""EM written by hand, on a sample that is drawn row by row, from a start by k-means."""

import matplotlib.pyplot as plt
import numpy as np

from gmm_matlab_port import gscatter, kmeans, mvnpdf, mvnrnd, randsample, rng


def e_step(X: np.ndarray, mu: np.ndarray, Sigma: np.ndarray, p: np.ndarray) -> tuple:
    """Return the responsibilities and the log-likelihood."""
    R = np.column_stack([p[c] * mvnpdf(X, mu[c], Sigma[:, :, c]) for c in range(len(p))])
    return R / R.sum(axis=1, keepdims=True), np.log(R.sum(axis=1)).sum()


rng(3)

shares = [0.5, 0.3, 0.2]
centres = np.array([[0, 0], [5, 1], [2, 6]])
spreads = np.dstack([[[1, 0.4], [0.4, 1]], [[0.8, 0], [0, 1.5]], [[1.2, -0.5], [-0.5, 0.9]]])
n = 300
k = 3
X = np.zeros((n, 2))
for i in range(n):
    c = randsample(k, 1, True, shares)[0] - 1
    X[i] = mvnrnd(centres[c], spreads[:, :, c])

groups, seeds = kmeans(X, k, Replicates=4, nargout=2)
mu = seeds
Sigma = np.dstack([np.cov(X.T)] * k)
p = np.ones(k) / k
history = []
for step in range(200):
    R, loglik = e_step(X, mu, Sigma, p)
    history.append(loglik)
    if step > 0 and history[-1] - history[-2] < 1e-6:
        break
    N = R.sum(axis=0)
    p = N / n
    mu = R.T @ X / N[:, None]
    for c in range(k):
        Y = X - mu[c]
        Sigma[:, :, c] = (Y * R[:, [c]]).T @ Y / N[c]
labels = R.argmax(axis=1) + 1
print(f"{len(history)} steps, log-likelihood {history[-1]:.4f}")

gscatter(X[:, 0], X[:, 1], labels)
plt.plot(mu[:, 0], mu[:, 1], "kx", linewidth=2)
plt.title("EM by hand")
plt.show()
