"""Timing on a noisy machine, and tables."""

import sys
import time
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

# BLAS and OpenMP threads spin for a while after their work, which would slow whoever runs next.
_SETTLE_SECONDS = 0.2


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    """Return the seconds that a call takes, and its result."""
    with warnings.catch_warnings(action="ignore"):
        started = time.perf_counter()
        result = call()
        return time.perf_counter() - started, result


def race(
    *calls: Callable[[], Any], rounds: int = 3, seconds: float = 0.6
) -> list[tuple[float, Any]]:
    """Run the calls in turn, each for at least `seconds` a round, and return each one's best."""
    best: list[tuple[float, Any]] = [(np.inf, None)] * len(calls)
    for _ in range(rounds):
        for place, call in enumerate(calls):
            time.sleep(_SETTLE_SECONDS)
            deadline = time.perf_counter() + seconds
            while time.perf_counter() < deadline:
                best[place] = min(best[place], timed(call), key=lambda run: run[0])
    return best


def require_agreement(what: str, ours: Any, theirs: Any, tolerance: float) -> float:
    """Return the largest difference, and end the benchmark if it is too large."""
    difference = float(np.abs(np.asarray(ours) - np.asarray(theirs)).max())
    if not difference <= tolerance:
        sys.exit(f"{what} differs by {difference:.1e}, more than {tolerance:.0e}.")
    return difference


def header(*titles: str) -> None:
    """Start a Markdown table."""
    row(*titles)
    row(*("---",) * len(titles))


def row(*cells: object) -> None:
    """Print one row of it."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)
