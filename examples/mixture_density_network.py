"""A neural network whose output is a mixture, beside `condition`. It needs autograd."""

import autograd.numpy as np
import matplotlib.pyplot as plt
from autograd import value_and_grad
from autograd.misc import flatten
from autograd.scipy.special import logsumexp
from scipy.optimize import minimize

import gmm_matlab_port as gmm

# In the middle, one input x has three likely outputs y.
y = gmm.rand(1500, 1)
x = y + 0.3 * np.sin(2 * np.pi * y) + 0.05 * gmm.randn(1500, 1)
train, test = np.split(np.hstack([x, y]), [1000])
first, unflatten = flatten([gmm.randn(1, 8), gmm.randn(1, 8), gmm.randn(8, 9) / 4, np.zeros(9)])


def network(parameters: np.ndarray, inputs: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return the log proportions, means and log standard deviations of three components."""
    inner, inner_bias, outer, outer_bias = unflatten(parameters)
    out = np.tanh((4 * inputs - 2) @ inner + inner_bias) @ outer + outer_bias
    return out[:, :3] - logsumexp(out[:, :3], axis=1, keepdims=True), out[:, 3:6], out[:, 6:]


def loss(parameters: np.ndarray) -> float:
    """Return the mean negative log-likelihood, up to a constant."""
    log_p, mu, log_sd = network(parameters, train[:, :1])
    z = (train[:, 1:] - mu) / np.exp(log_sd)
    return -np.mean(logsumexp(log_p - log_sd - z**2 / 2, axis=1))


def from_network(value: float) -> gmm.gmdistribution:
    """Return the network's distribution of y at one x."""
    log_p, mu, log_sd = (part[0] for part in network(trained, np.array([[value]])))
    return gmm.gmdistribution(mu, np.exp(2 * log_sd), np.exp(log_p))


trained = minimize(value_and_grad(loss), first, jac=True, options={"maxiter": 400}).x
joint = gmm.fitgmauto(train)
methods = {"network": from_network, "condition": lambda at: gmm.condition(joint, [at, np.nan])}

figure, axes = plt.subplots(1, 2, figsize=(10, 4.2), sharey=True, layout="constrained")
grid, scores = np.linspace(0, 1, 100), {}
for ax, (name, given) in zip(axes, methods.items(), strict=True):
    scores[name] = np.mean([gmm.logpdf(given(at), value) for at, value in test])
    densities = np.column_stack([gmm.pdf(given(at), grid) for at in grid])
    ax.pcolormesh(grid, grid, densities, cmap="Blues", vmax=10)
    ax.scatter(*test.T, s=3, color="black")
    ax.set(title=f"{name}: held-out log density {scores[name]:.2f}", xlabel="x", ylabel="y")
    print(ax.get_title())
figure.savefig("network.png")
print("Wrote network.png")
