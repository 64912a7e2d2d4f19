"""The port beside the .m files, function by function. `gmm-port verify` and the tests share it."""

import math
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Floats
from ...errors import GMMError
from ...mirror import demo
from ...mirror.arguments import Parameters
from ...mirror.draw import draw
from ...mirror.exception import Expectation
from ...mirror.generate_sample import Generate_Sample
from ...mirror.init_kmeans import Init_Kmeans
from ...mirror.init_random import Init_Random
from ...mirror.init_random2 import Init_Random2
from ...mirror.maximization import Maximization
from ...toolbox.random.rng import rng
from ..session.bridge import OctaveError
from ..session.channel import OctaveEndedError
from ..session.child import TimeLimitError
from .program import Program

LIKELIHOOD_TOLERANCE, PARAMETER_TOLERANCE = 1e-8, 1e-9
SEEDS = (0, 1, 2)
_SIZES = tuple(product((1, 2, 5), (1, 3, 6)))
_DEMO_SAMPLE = (demo.MEANS, demo.COVARIANCES, demo.N, demo.SHARES)


class Deviation(NamedTuple):
    """How far apart the two languages are in one quantity."""

    what: str
    size: float
    tolerance: float

    @property
    def agrees(self) -> bool:
        """Whether the difference is within the tolerance. NaN is not."""
        return self.size <= self.tolerance


class Verdict(NamedTuple):
    """All the differences of one function."""

    function: str
    differences: list[Deviation]
    note: str = ""

    @property
    def agrees(self) -> bool:
        """Whether every quantity agrees."""
        return all(difference.agrees for difference in self.differences)

    @property
    def worst(self) -> Deviation:
        """The first mismatch, or else the largest difference."""
        mismatches = (difference for difference in self.differences if not difference.agrees)
        return next(mismatches, max(self.differences, key=lambda difference: difference.size))


def _differ(
    what: str, ours: Any, theirs: Floats, tolerance: float = PARAMETER_TOLERANCE
) -> Deviation:
    """Compare values and shapes. A vector may lie either way, and MATLAB drops trailing ones."""
    mine = np.asarray(ours, np.float64)
    if mine.ndim < 2:
        same_shape = theirs.size == mine.size == max(theirs.shape)
    else:
        same_shape = np.atleast_3d(theirs).shape == np.atleast_3d(mine).shape
    if not same_shape:
        return Deviation(f"{what}: shape {theirs.shape}, not {mine.shape}", math.inf, tolerance)
    return Deviation(what, float(np.abs(theirs.reshape(mine.shape) - mine).max()), tolerance)


def _parameter_differences(
    case: str, ours: Parameters, theirs: list[Floats]
) -> Iterator[Deviation]:
    W, *rest = theirs
    k = len(ours[0])
    if W.shape == (k, k):  # The original's Init_Kmeans has the shares in its first column.
        W = W[:, :1]
    for name, mine, other in zip("WMV", ours, (W, *rest), strict=True):
        yield _differ(f"{name} ({case})", mine, other)


def _random_mixture(d: int, k: int) -> tuple[Floats, Parameters]:
    """Return rows, and parameters near those that produced them."""
    generator = np.random.default_rng([d, k])
    M, roots = 3 * generator.standard_normal((d, k)), generator.standard_normal((k, d, d))
    V = np.moveaxis(roots @ roots.mT / d + np.eye(d), 0, -1)
    X = M.T[np.arange(240) % k] + generator.standard_normal((240, d))
    return X, (generator.dirichlet(np.full(k, 5.0)), M, V)


def _sample(seed: int, *arguments: Any) -> Floats:
    rng(seed)
    return Generate_Sample(*arguments, plot=False)


def _generate_sample(program: Program) -> Iterator[Deviation]:
    _, (_, M, V) = _random_mixture(2, 4)
    for seed, arguments in enumerate((_DEMO_SAMPLE, (M.T, V, 80, (0.5, 0.25, 0.125, 0.125)))):
        [theirs] = program.call("Generate_Sample", 1, *arguments, seed=seed).outputs
        yield _differ(f"X (seed {seed})", _sample(seed, *arguments), theirs)


def _init_kmeans(program: Program) -> Iterator[Deviation]:
    for seed in SEEDS:
        X = _sample(seed, *_DEMO_SAMPLE)
        theirs = program.call("Init_Kmeans", 3, X, 3, seed=seed).outputs
        rng(seed)
        yield from _parameter_differences(f"seed {seed}", Init_Kmeans(X, 3), theirs)


def _own_random_start(program: Program) -> Parameters:
    W, M, V = program.call("Init_Random", 3).outputs
    return W.ravel(), M, V


def _init_random(program: Program) -> Iterator[Deviation]:
    W, M, V = _own_random_start(program)
    # The original's constants are not known, so another's copy need only be a valid start.
    ours = Init_Random() if program.is_reference else (W, M, V)
    Expectation(np.zeros((1, 2)), 3, W, M, V)
    yield from _parameter_differences("the constants", ours, [W[None], M, V])


def _init_random2(program: Program) -> Iterator[Deviation]:
    theirs = program.call("Init_Random2", 3).outputs
    yield from _parameter_differences("the constants", Init_Random2(), theirs)


def _exception(program: Program) -> Iterator[Deviation]:
    for d, k in _SIZES:
        X, parameters = _random_mixture(d, k)
        ours, theirs = (
            Expectation(X, k, *parameters),
            program.call("Exception", 2, X, k, *parameters),
        )
        yield _differ(f"E (d = {d}, k = {k})", ours[0], theirs.outputs[0])
        yield _differ(f"L (d = {d}, k = {k})", ours[1], theirs.outputs[1], LIKELIHOOD_TOLERANCE)


def _maximization(program: Program) -> Iterator[Deviation]:
    for d, k in _SIZES:
        X, parameters = _random_mixture(d, k)
        E, _ = Expectation(X, k, *parameters)
        theirs = program.call("Maximization", 3, X, k, E).outputs
        yield from _parameter_differences(f"d = {d}, k = {k}", Maximization(X, k, E), theirs)


def _draw(program: Program) -> Iterator[Deviation]:
    import matplotlib.pyplot as plt

    counts = (6, 5, 9)
    arguments: tuple[Any, ...] = (*(-100.0 / np.arange(1, count) for count in counts), *counts)
    theirs, ax = program.call("draw", 0, *arguments), draw(*arguments)
    assert ax is not None
    plt.close(ax.figure)  # type: ignore[arg-type]
    yield Deviation("the number of lines", abs(len(ax.lines) - len(theirs.lines)), 0)
    for line, (x, y, style) in zip(ax.lines, theirs.lines, strict=False):
        label = line.get_label()
        yield _differ(f"steps ({label})", line.get_xdata(), x[None], 0)
        yield _differ(f"values ({label})", line.get_ydata(), y[None], 0)
        own_style = f"{line.get_linestyle()}{line.get_color()}{line.get_marker()}"
        yield Deviation(f"style ({label})", float(sorted(own_style) != sorted(style)), 0)
    labels = [line.get_label() for line in ax.lines]
    yield Deviation("the legend", float(labels != theirs.legend[:3]), 0)


def _demo(program: Program) -> Iterator[Deviation]:
    fixed = {"Init_Random": _own_random_start(program), "Init_Random2": Init_Random2()}
    for seed in SEEDS:
        X = _sample(seed, *_DEMO_SAMPLE)
        for name, start in {"Init_Kmeans": Init_Kmeans(X, 3), **fixed}.items():
            case, ours = f"seed {seed}, {name}", demo.iterate(X, 3, start)
            theirs = program.call("demo", 2, seed=seed, start=name)
            L, count = theirs.outputs
            yield _differ(f"count ({case})", ours.passes_plus_one, count, 0)
            # A copy may set aside more room for L than it fills.
            L = L.reshape(1, -1)[:, : len(ours.L)]
            yield _differ(f"L ({case})", ours.L, L, LIKELIHOOD_TOLERANCE)
            yield from _parameter_differences(case, ours.history[-1], theirs.parameters)


_COMPARISONS: dict[str, Callable[[Program], Iterator[Deviation]]] = {
    "Generate_Sample": _generate_sample,
    "Init_Kmeans": _init_kmeans,
    "Init_Random": _init_random,
    "Init_Random2": _init_random2,
    "Exception": _exception,
    "Maximization": _maximization,
    "draw": _draw,
    "demo": _demo,
}


def compare(program: Program, function: str) -> Verdict:
    """Run one function in both languages. The caller's random stream is left as it was."""
    state = rng()
    try:
        differences = list(_COMPARISONS[function](program))
    except (TimeLimitError, OctaveEndedError):
        raise
    except GMMError as error:
        side = "Octave" if isinstance(error, OctaveError) else "Python"
        return Verdict(function, [Deviation(f"{side}: {error}", math.inf, 0)])
    finally:
        rng(state)
    is_adopted = function == "Init_Random" and not program.is_reference
    return Verdict(function, differences, "a valid start; both sides use it" if is_adopted else "")
