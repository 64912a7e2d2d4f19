"""One EM iteration, through the public calls, from one start and for the same iterations."""

import tempfile
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

import gmm_matlab_port as gmm
from gmm_matlab_port.core.arrays import Floats

from . import others
from .problems import overlapping_rows
from .timing import header, race, require_agreement, row, timed

# n, d, k, form, and the required ratio to scikit-learn.
_SHAPES = (
    (1_000, 2, 3, "full", 50),
    (1_000_000, 2, 3, "full", 45),
    (200_000, 8, 8, "full", 25),
    (100_000, 20, 10, "full", 14),
    (50_000, 64, 16, "full", 6),
    (100_000, 39, 256, "diagonal", 4),
)
_ITERATIONS = 20
_AGREEMENT = 1e-9


def ours(
    X: Floats, start: Floats, form: str = "full", iterations: int = _ITERATIONS, **options: Any
) -> Floats:
    """Return the means after so many iterations of `fitgmdist`."""
    k, d = start.shape
    sigma = np.dstack([np.eye(d) if form == "full" else np.ones((1, d))] * k)
    settings = gmm.statset(MaxIter=iterations, TolFun=0)
    options |= {"CovarianceType": form, "Start": {"mu": start, "Sigma": sigma}}
    return gmm.fitgmdist(X, k, Options=settings, **options).mu


def scikit_learn(X: Floats, start: Floats, form: str, iterations: int = _ITERATIONS) -> Floats:
    """Return the same from scikit-learn."""
    k, d = start.shape
    model = GaussianMixture(k, covariance_type=form[:4], tol=0, reg_covar=0, max_iter=iterations)
    precisions = np.array([np.eye(d) if form == "full" else np.ones(d)] * k)
    model.set_params(weights_init=np.full(k, 1 / k), means_init=start, precisions_init=precisions)
    return model.set_params(init_params="random_from_data").fit(X).means_


def _gigaflops(n: int, d: int, k: int, form: str, seconds: float) -> float:
    return (2 * n * k * d * (d + 1) if form == "full" else 8 * n * k * d) / seconds / 1e9


def _peak_megabytes(call: Callable[[], Any]) -> float:
    tracemalloc.start()
    timed(call)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def per_iteration(with_others: bool, chart: Path | None) -> None:
    """Print how many times longer each peer takes."""
    with tempfile.TemporaryDirectory() as name:
        peers = others.installed(Path(name)) if with_others else {}
        header(
            "n, d, k",
            "ms",
            "GFLOP/s",
            "scikit-learn",
            "Required",
            *peers,
            "Difference",
            "MB, ours and scikit-learn's",
        )
        ratios: dict[str, dict[str, float]] = {}
        for n, d, k, form, required in _SHAPES:
            X, start = overlapping_rows(n, d, k)
            calls = [partial(fit, X, start, form) for fit in (ours, scikit_learn)]
            (seconds, _), peer = race(*calls, rounds=2 if d > 20 else 3)
            runs = {"scikit-learn": peer}
            for other, command in peers.items() if form == "full" else ():
                repeats = (
                    others.run(command, Path(name), X, start, _ITERATIONS)
                    for _ in range(5 if n < 1e4 else 1)
                )
                runs[other] = min(repeats, key=lambda run: run[0])
            # The peers lack MATLAB's ProbabilityTolerance, which moves the means a little.
            _, means = timed(partial(ours, X, start, form, ProbabilityTolerance=0))
            differences = [require_agreement(p, means, m, _AGREEMENT) for p, (_, m) in runs.items()]
            label = f"{n:,}, {d}, {k}" + (" (diagonal)" if form == "diagonal" else "")
            ratios[label] = {other: run[0] / seconds for other, run in runs.items()}
            cells = [
                f"{ratios[label][p]:.1f}" if p in runs else "" for p in ("scikit-learn", *peers)
            ]
            memory = " and ".join(f"{_peak_megabytes(partial(call, 2)):.1f}" for call in calls)
            each = seconds / _ITERATIONS
            rate = f"{_gigaflops(n, d, k, form, each):.0f}"
            row(
                label,
                f"{1e3 * each:.3g}",
                rate,
                cells[0],
                required,
                *cells[1:],
                f"{max(differences):.0e}",
                memory,
            )
    if chart:
        _draw(ratios, chart)


def _draw(ratios: dict[str, dict[str, float]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 5), layout="constrained")
    ax, peers = figure.add_subplot(), list(next(iter(ratios.values())))
    for place, peer in enumerate(peers):
        found = {
            shape + 0.2 * (place - (len(by_peer) - 1) / 2): by_peer[peer]
            for shape, by_peer in enumerate(ratios.values())
            if peer in by_peer
        }
        bars = ax.barh(list(found), list(found.values()), 0.19, label=peer)
        ax.bar_label(bars, fmt="%.1f", padding=3, fontsize=8)
    ax.set_yticks(range(len(ratios)), list(ratios))
    ax.set(xscale="log", xlim=(1, 1.5 * ax.get_xlim()[1]), ylabel="n, d, k")
    ax.set_xlabel("The peer's time for one EM iteration, divided by ours")
    ax.xaxis.set_major_formatter("{x:g}")
    ax.invert_yaxis()
    figure.legend(loc="outside upper right", ncols=len(peers))
    figure.savefig(path, dpi=110)


def threads_and_rate() -> None:
    """Print the gain from a second thread, and the share of the matrix-multiplication rate."""

    def on(threads: int, call: Callable[[], Any]) -> Any:
        with threadpool_limits(threads):
            return call()

    header("n, d, k", "Two threads, times one", "Same bits")
    for n, d, k, form, _ in _SHAPES[1:]:
        call = partial(ours, *overlapping_rows(n, d, k), form)
        one, two = race(partial(on, 1, call), partial(on, 2, call), rounds=4, seconds=2)
        row(f"{n:,}, {d}, {k}", f"{one[0] / two[0]:.2f}", np.array_equal(one[1], two[1]))

    n, d, k, form, _ = _SHAPES[4]
    square = np.random.default_rng(0).random((3000, 3000))
    nothing_skipped = partial(ours, *overlapping_rows(n, d, k), ProbabilityTolerance=0)
    (product, _), (fit, _) = race(lambda: square @ square, nothing_skipped, rounds=4)
    rate, peak = _gigaflops(n, d, k, form, fit / _ITERATIONS), 2 * len(square) ** 3 / product / 1e9
    print(
        f"\nAt d = {d}, skipping nothing: {rate:.0f} GFLOP/s, "
        f"{rate / peak:.0%} of the {peak:.0f} of a matrix product."
    )
