"""The twin of demo.m."""

import contextlib
import time
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arguments.columns import names_of
from ..arguments.options import choice, real, whole
from ..core.arrays import Floats, Ints, Numbers, epsilon_of
from ..core.data.rows import Rows
from ..core.fitting import em
from ..core.fitting.m_step import MStep
from ..core.model.mixture import Mixture
from ..errors import CollapseError, GMMError, warn
from ..plots import reference as figures
from .arguments import REMEDY, Parameters, complete_rows, to_mixture, to_parameters
from .exception import Expectation
from .generate_sample import Generate_Sample
from .init_kmeans import Init_Kmeans
from .init_random import Init_Random
from .init_random2 import Init_Random2

N = 1000
MEANS = ((4, 5), (10, 15), (15, 10))
COVARIANCES = np.eye(2)[:, :, None] * (9, 6, 4)
SHARES = (0.3, 0.5, 0.2)
SAMPLE = (MEANS, COVARIANCES, N, SHARES)
"""The arguments of `Generate_Sample`."""
THRESHOLD = 1e-6
STARTS = ("kmeans", "random", "random2")
_MOST_PASSES = 10_000


class DemoResult(NamedTuple):
    """Everything that the demo's loop produces."""

    L: Floats
    labels: Ints
    """From 0, by the largest entry of the last E."""
    history: list[Parameters]
    """The start, and the result of each pass."""
    seconds: float

    @property
    def passes_plus_one(self) -> int:
        """The original's `count`."""
        return len(self.L) + 1

    def mixture(self, step: int = -1) -> Mixture:
        """Return the mixture after so many passes."""
        W, M, V = self.history[step]
        return to_mixture(W, M, V, len(W), len(M))


def demo(
    *,
    start: str | Parameters | None = None,
    n: int | None = None,
    means: ArrayLike | None = None,
    covariances: ArrayLike | None = None,
    shares: ArrayLike | None = None,
    threshold: float = THRESHOLD,
    X: Any = None,
    k: int | None = None,
    plot: bool = True,
) -> tuple[Floats, int]:
    """Draw 1000 points from three Gaussians, fit them by EM, and print the count and the time.

    Parameters
    ----------
    start : {'random2', 'random1', 'kmeans'} or (W, M, V), optional
        By default 'random2', or 'kmeans' for your own `X` and wherever k is not 3 or d not 2.
        'random' is 'random1'.
    n, means, covariances, shares : optional
        The arguments of `Generate_Sample`: int, (k, d), (d, d, k) and (k,).
    threshold : float, default 1e-6
        Stop after the pass in which L changes by less.
    X : (n, d) array_like, optional
        Your own data, in place of a sample.
    k : int, optional
        The components to fit: by default as many as were drawn, or 3 for your own `X`.
    plot : bool, default True
        Whether to draw the three figures. They never block.

    Returns
    -------
    L : (count - 1,) ndarray
        The log-likelihood at each pass.
    count : int
        The number of passes plus one, as in the original.

    See Also
    --------
    Generate_Sample, Expectation, Maximization, draw

    Examples
    --------
    >>> _ = rng(0)
    >>> L, count = demo(plot=False)
    count = 135, time = ... s
    >>> print(L[-1].round(6))
    -5571.177229
    """
    threshold = real("threshold", threshold, strict=True)
    own_data = X is not None
    names = names_of(X)
    given = (means, covariances, n, shares)
    drawn = 3 if means is None else len(np.atleast_1d(means))
    if not own_data:
        usual = (MEANS, COVARIANCES, N, SHARES if drawn == 3 else np.ones(drawn))
        sample: list[Any] = [u if g is None else g for g, u in zip(given, usual, strict=True)]
        X = Generate_Sample(*sample, plot=plot)
    elif any(value is not None for value in given):
        raise GMMError(
            "n, means, covariances and shares describe a sample. With X, leave them out."
        )
    X = complete_rows(X)
    if k is None:
        k = drawn if isinstance(start, str | None) else np.size(start[0])
    k = whole("k", k)
    if start is None:
        start = "kmeans" if own_data or (k, X.shape[1]) != (3, 2) else "random2"

    run = iterate(X, k, initialise(start, X, k), threshold)
    print(f"count = {run.passes_plus_one}, time = {run.seconds:.3f} s")

    if plot:
        figures.show_clusters(X, run.labels, run.mixture(), names)
        figures.show_convergence(run.L)
    return run.L, run.passes_plus_one


def initialise(start: str | Parameters, X: Numbers, k: int) -> Parameters:
    """Return the W, M and V that `start` names."""
    if not isinstance(start, str):
        return start
    name = choice("start", start, (*STARTS, "random1"))  # The legend of `draw` says 'random1'.
    if name == "kmeans":
        return Init_Kmeans(X, k)
    if (k, X.shape[1]) != (3, 2):
        raise GMMError(f"The start {name!r} is for 3 components in 2 dimensions. Use 'kmeans'.")
    return Init_Random2() if name == "random2" else Init_Random()


def iterate(X: Numbers, k: int, start: Parameters, threshold: float = THRESHOLD) -> DemoResult:
    """Alternate the E and M steps. The test is absolute, and the last pass still has its M step.

    These are the steps of `Expectation` and `Maximization`, but the matrix E is never stored.
    """
    first = to_mixture(*start, k, X.shape[1])
    step = MStep(epsilon=epsilon_of(X.dtype))
    one_pass = em.StoppingRule(1)
    with contextlib.suppress(CollapseError):  # One pass keeps compilation out of the timing.
        em.run_em(Rows(X[:N]), first, step, one_pass)
    steps = em.EMState(Rows(X), first, step, cutoff=0.0)
    history = [start]
    L = steps.trace
    work = steps.work
    converged = False
    started = time.perf_counter()
    try:
        while not converged and len(L) < _MOST_PASSES:
            steps.advance(one_pass, 1)
            history.append(to_parameters(work.weights, work.means, work.covariances))
            converged = len(L) > 1 and abs(L[-1] - L[-2]) < threshold
        seconds = time.perf_counter() - started
        steps.result()
    except CollapseError as error:
        raise GMMError(f"{error} {REMEDY}") from None
    if not converged:
        warn(
            f"No convergence in {_MOST_PASSES:,} passes. Raise the threshold, or try another start."
        )
    E, _ = Expectation(X, k, *history[-2])
    return DemoResult(np.array(L), E.argmax(axis=1), history, seconds)
