"""The port beside the .m files, function by function. `gmm-port verify` and the tests share it."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

import gmm_matlab_port as port

from ...core.arrays import Floats
from ...mirror import demo
from ...mirror.arguments import Parameters
from ..session.bridge import OctaveError
from ..session.channel import OctaveEndedError
from ..session.child import TimeLimitError
from .program import Program

_TOLERANCE = 1e-9
_OTHER_TOLERANCES = {"L": 1e-8, "count": 0.0, "steps": 0.0, "values": 0.0}
_OUTPUTS = {"Generate_Sample": "X", "Exception": "EL"}  # The others give W, M and V.
_SEEDS = (0, 1, 2)


class Deviation(NamedTuple):
    """How far apart the two languages are in one quantity."""

    what: str
    size: float
    tolerance: float = 0

    @property
    def agrees(self) -> bool:
        """Whether the difference is within the tolerance. NaN is not."""
        return self.size <= self.tolerance


def _deviations(
    case: str, names: Sequence[str], ours: Sequence[Any], theirs: Sequence[Floats]
) -> Iterator[Deviation]:
    """Compare values and shapes. A vector may lie either way, and MATLAB drops trailing ones."""
    for name, mine, other in zip(names, map(np.asarray, ours), theirs, strict=True):
        what = f"{name} ({case})"
        tolerance = _OTHER_TOLERANCES.get(name, _TOLERANCE)
        if name == "W" and other.shape == mine.shape * 2:  # As the original's Init_Kmeans has it.
            other = other[:, :1]
        is_same_vector = mine.ndim < 2 and other.size == mine.size == max(other.shape)
        if is_same_vector or np.atleast_3d(other).shape == np.atleast_3d(mine).shape:
            yield Deviation(what, np.abs(other.reshape(mine.shape) - mine).max(), tolerance)
        else:
            yield Deviation(f"{what}: shape {other.shape}, not {mine.shape}", math.inf, tolerance)


def _random_mixture(d: int, k: int) -> tuple[Floats, ...]:
    """Return rows, and a W, M and V near those that produced them."""
    generator = np.random.default_rng([d, k])
    M = 3 * generator.standard_normal((d, k))
    roots = generator.standard_normal((k, d, d))
    V = np.moveaxis(roots @ roots.mT / d + np.eye(d), 0, -1)
    X = M.T[np.arange(240) % k] + generator.standard_normal((240, d))
    return X, generator.dirichlet(np.full(k, 5.0)), M, V


def _outputs(function: str, *arguments: Any, seed: int) -> Sequence[Any]:
    """Call the port's function as `Program.call` calls the .m file."""
    port.rng(seed)
    if function == "Generate_Sample":
        return [port.Generate_Sample(*arguments, plot=False)]
    return getattr(port, function)(*arguments)


def _cases(function: str) -> Iterator[tuple[str, int, Sequence[Any]]]:
    """Yield the name, the seed and the arguments of each call that is compared."""
    match function:
        case "Generate_Sample":
            _, _, M, V = _random_mixture(2, 4)
            yield "seed 0", 0, demo.SAMPLE
            yield "seed 1", 1, (M.T, V, 80, (0.5, 0.25, 0.125, 0.125))
        case "Init_Kmeans":
            for seed in _SEEDS:
                [X] = _outputs("Generate_Sample", *demo.SAMPLE, seed=seed)
                yield f"seed {seed}", seed, (X, 3)
        case "Exception" | "Maximization":
            for d, k in product((1, 2, 5), (1, 3, 6)):
                X, *parameters = _random_mixture(d, k)
                E, _ = port.Expectation(X, k, *parameters)
                given = parameters if function == "Exception" else [E]
                yield f"d = {d}, k = {k}", 0, (X, k, *given)
        case _:
            yield "the constants", 0, ()


def _random_start(program: Program) -> Parameters:
    W, M, V = program.call("Init_Random", 3)
    return W.ravel(), M, V


def _function(program: Program, function: str) -> Iterator[Deviation]:
    names = _OUTPUTS.get(function, "WMV")
    for case, seed, arguments in _cases(function):
        theirs = program.call(function, len(names), *arguments, seed=seed)
        ours = _outputs(function, *arguments, seed=seed)
        if function == "Init_Random" and not program.is_reference:
            # The original's constants are not known, so another's copy need only be a valid start.
            ours = _random_start(program)
            port.Expectation(np.zeros((1, 2)), 3, *ours)
        yield from _deviations(case, names, ours, theirs)


def _draw(program: Program) -> Iterator[Deviation]:
    import matplotlib.pyplot as plt

    counts = (6, 5, 9)
    arguments: tuple[Any, ...] = (*(-100.0 / np.arange(1, count) for count in counts), *counts)
    lines, legend = program.draw(*arguments)
    ax: Any = port.draw(*arguments)
    plt.close(ax.figure)
    yield Deviation("the number of lines", abs(len(ax.lines) - len(lines)))
    for line, (points, style) in zip(ax.lines, lines, strict=False):
        label = line.get_label()
        yield from _deviations(label, ("steps", "values"), line.get_data(), points)
        own_style = f"{line.get_linestyle()}{line.get_color()}{line.get_marker()}"
        yield Deviation(f"style ({label})", float(sorted(own_style) != sorted(style)))
    yield Deviation("the legend", float([line.get_label() for line in ax.lines] != legend[:3]))


def _demo(program: Program) -> Iterator[Deviation]:
    fixed = {"Init_Random": _random_start(program), "Init_Random2": port.Init_Random2()}
    for seed in _SEEDS:
        [X] = _outputs("Generate_Sample", *demo.SAMPLE, seed=seed)
        for name, start in {"Init_Kmeans": port.Init_Kmeans(X, 3), **fixed}.items():
            run = demo.iterate(X, 3, start)
            L, count, *parameters = program.demo(name, seed)
            L = L.ravel()[: len(run.L)]  # A copy may set aside more room for L than it fills.
            ours = (run.passes_plus_one, run.L, *run.history[-1])
            theirs = (count, L, *parameters)
            yield from _deviations(f"seed {seed}, {name}", ("count", *"LWMV"), ours, theirs)


def compare(program: Program, function: str) -> Deviation:
    """Return the first mismatch, or else the largest difference. The stream is left as it was."""
    state = port.rng()
    special = {"draw": _draw, "demo": _demo}.get(function)
    try:
        found = list(special(program) if special else _function(program, function))
    except (TimeLimitError, OctaveEndedError):
        raise
    except port.GMMError as error:
        side = "Octave" if isinstance(error, OctaveError) else "Python"
        return Deviation(f"{side}: {error}", math.inf)
    finally:
        port.rng(state)
    for deviation in found:
        if not deviation.agrees:
            return deviation
    return max(found, key=lambda deviation: deviation.size)
