"""A record of the random numbers that a script draws, and where two such records part."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Floats
from ...errors import counted
from ...toolbox.random.rng import draw_recorder

_MOST_NUMBERS, _MOST_CALLS = 20_000_000, 500_000
_FITS = ("kmeans", "fit", "evalclusters")


class Call(NamedTuple):
    """One call of a function that draws, and what it drew."""

    function: str
    place: str
    numbers: list[Floats]

    @property
    def size(self) -> int:
        """How many numbers it drew."""
        return sum(map(len, self.numbers))

    @property
    def summary(self) -> str:
        """What it did."""
        return f"{self.function} draws {counted(self.size, 'number')}"

    def __str__(self) -> str:
        return f"{self.place}: {self.summary}"


class Record:
    """The calls of a run, up to a limit that keeps it small."""

    def __init__(self) -> None:
        self.calls: list[Call] = []
        self.is_complete = True

    @contextmanager
    def recording(self, current_call: Callable[[], tuple[object, str, str]]) -> Iterator[None]:
        """Record this thread's draws. `current_call` gives a call's identity, name and place."""
        total = 0
        last = None

        def record(numbers: Floats) -> None:
            nonlocal total, last
            total += len(numbers)
            self.is_complete = total <= _MOST_NUMBERS and len(self.calls) < _MOST_CALLS
            if self.is_complete and len(numbers):
                identity, function, place = current_call()
                if identity is not last:
                    self.calls.append(Call(function, place, []))
                self.calls[-1].numbers.append(numbers.copy())
                last = identity

        token = draw_recorder.set(record)
        try:
            yield
        finally:
            draw_recorder.reset(token)


class Divergence(NamedTuple):
    """The first calls that drew differently. None is a script that draws no more."""

    reference: Call | None
    python: Call | None
    only_stops: bool
    """Whether one script only stops drawing sooner than the other."""

    @property
    def advice(self) -> str:
        """What to look at."""
        if self.python is None:
            return "NumPy's and scikit-learn's generators do not give MATLAB's numbers."
        if self.reference and self.reference.summary == self.python.summary:
            return "The calls are alike, so look at the seeds, and at the arguments."
        return "Both scripts must make the same draws in the same order."


def first_divergence(reference: Record, python: Record) -> Divergence | None:
    """Return where the streams part. One call for many numbers equals many calls for one each."""
    records = (reference, python)
    first, second = (
        np.concatenate([np.empty(0), *(n for call in r.calls for n in call.numbers)])
        for r in records
    )
    common = min(len(first), len(second))
    unequal = np.flatnonzero(first[:common] != second[:common])
    if not unequal.size and (len(first) == len(second) or not all(r.is_complete for r in records)):
        return None
    starts = [np.cumsum([0, *(call.size for call in r.calls)]) for r in records]
    shared = np.intersect1d(starts[0], starts[1])
    shared = shared[shared <= (unequal[0] if unequal.size else common)]
    # All calls for uniform numbers draw the same ones, so the numbers may part much later than the
    # calls do. Look at each stretch between two places where both sides begin a call.
    places = [np.searchsorted(own, shared) for own in starts]
    overlaps = np.append(np.minimum(np.diff(places[0]), np.diff(places[1])) > 1, False)
    calls: list[list[Any]] = [[*r.calls, None] for r in records]
    for i, j, overlap in zip(places[0], places[1], overlaps, strict=True):
        theirs, ours = calls[0][i], calls[1][j]
        if theirs and ours and (overlap or _are_other_fits(theirs, ours)):
            return Divergence(theirs, ours, False)
    return Divergence(theirs, ours, not unequal.size)


def _are_other_fits(theirs: Call, ours: Call) -> bool:
    """Return whether two calls differ, where one is a fit, which no other call can stand for."""
    names = {call.function.replace("fitgmdist", "fit") for call in (theirs, ours)}
    return not names.isdisjoint(_FITS) and (len(names) > 1 or theirs.size != ours.size)
