"""`rng` and `RandStream`: MATLAB's default generator, and the global stream."""

import os
import secrets
import sys
import threading
import weakref
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ...arguments.options import accepts_pairs, choice, whole, without_fixed
from ...core import kernels
from ...core.arrays import Floats, Ints
from ...errors import GMMError

_GENERATORS = ("twister", "mt19937ar")  # Two names for MATLAB's default.
_SEEDS = 2**32
_SEED_ZERO = 5489
_STATE_WORDS = 624
_FIXED = {"Antithetic": False, "FullPrecision": True, "NormalTransform": "Ziggurat", "Substream": 1}
LEGACY_SHAPE = (2, 36)
"""For `rand` and for `randn`, a count of words and those words. 0 is the twister, -1 unknown."""
_NO_LEGACY = np.zeros(LEGACY_SHAPE, np.int64)
_streams: "weakref.WeakSet[RandStream]" = weakref.WeakSet()
draw_recorder: ContextVar[Callable[[Floats], None] | None] = ContextVar("recorder", default=None)
"""Receives every number that this thread draws, so that two scripts can be compared."""


def _recorded(numbers: Floats) -> Floats:
    if record := draw_recorder.get():
        record(numbers)
    return numbers


def seed_from(seed: object) -> int:
    """Return a seed in MATLAB's range, from a number, 'default' or 'shuffle'."""
    if isinstance(seed, str):
        shuffle = choice("The seed", seed, ("default", "shuffle")) == "shuffle"
        return secrets.randbelow(_SEEDS) if shuffle else 0
    # Scripts seed with sum(100 * clock), which has a fraction.
    number = whole("The seed", np.floor(seed) if isinstance(seed, float) else seed, least=0)
    if number >= _SEEDS:
        raise GMMError(f"The seed must be below 2**32, not {number}.")
    return number


class RandStream:
    """A stream of MATLAB's default generator, the Mersenne Twister. Threads may share it.

    Pass it as the first argument of `rand`, `randn`, `randi`, `randperm`, `randsample` or
    `datasample`.

    Parameters
    ----------
    generator : {'mt19937ar', 'twister'}
    Seed : int or 'shuffle', default 0

    See Also
    --------
    rng

    Examples
    --------
    >>> s = RandStream("mt19937ar", "Seed", 1)
    >>> round(randn(s), 15)
    -0.649013765191241
    """

    Type: ClassVar[str] = "mt19937ar"

    @accepts_pairs(fixed=_FIXED)
    def __init__(self, generator: str = "mt19937ar", *pairs: Any, Seed: int | str = 0) -> None:
        choice("The generator", generator, _GENERATORS)
        self.lock = threading.RLock()
        self._state = np.empty(_STATE_WORDS + 1, np.uint32)
        self.reset(Seed)
        _streams.add(self)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in _FIXED:
            without_fixed("RandStream", {name: value}, _FIXED)
        elif name not in ("State", "lock", "legacy") and not name.startswith("_"):
            raise GMMError(f"A RandStream's {name} cannot be set. Set State, or call reset(seed).")
        super().__setattr__(name, value)

    @staticmethod
    def getGlobalStream() -> "RandStream":
        """Return the stream that functions use by default. See `rng` for where it starts."""
        return global_stream()

    @staticmethod
    def setGlobalStream(stream: "RandStream") -> "RandStream":
        """Make `stream` the default, and return the one that was."""
        if not isinstance(stream, RandStream):
            raise GMMError(f"Expected a RandStream, not {stream!r}. To seed, call rng(seed).")
        previous = global_stream()
        if session_stream.get():
            session_stream.set(stream)
        else:
            _global[_parent_process()] = stream
        return previous

    def reset(self, seed: int | str | None = None) -> None:
        """Go back to the start, of this seed if one is given."""
        with self.lock:
            self._seed: int = self._seed if seed is None else seed_from(seed)
            self.legacy: Ints | None = None
            kernels.seed_state(self._seed or _SEED_ZERO, self._state)

    @property
    def Seed(self) -> int:
        """The seed that the stream began with."""
        return self._seed

    @property
    def State(self) -> NDArray[np.uint32]:
        """The twister's 624 words, its place, and any legacy generators. Assign it to go back."""
        with self.lock:
            legacy = () if self.legacy is None else self.legacy.view(np.uint32)
            return np.concatenate((self._state, *legacy))

    @State.setter
    def State(self, state: NDArray[np.uint32]) -> None:
        words, legacy = np.split(np.asarray(state, np.uint32).flatten(), [_STATE_WORDS + 1])
        is_complete = len(words) > _STATE_WORDS and legacy.nbytes in (0, _NO_LEGACY.nbytes)
        if not is_complete or words[-1] > _STATE_WORDS or not words[:-1].any():
            raise GMMError("That is not a twister's state. Pass one that rng() or .State returned.")
        with self.lock:
            self._state = words
            self.legacy = legacy.copy().view(np.int64).reshape(2, -1) if len(legacy) else None

    def uniforms(self, count: int, room: Floats | None = None) -> Floats:
        """Return the next uniforms on (0, 1), as a 1-D array: the start of `room`, if given."""
        return self._drawn(kernels.fill_uniforms, 0, count, room)

    def normals(self, count: int, room: Floats | None = None) -> Floats:
        """Return the next standard normals, in the same way."""
        return self._drawn(kernels.fill_normals, 1, count, room)

    def gammas(self, shapes: Floats) -> Floats:
        """Return a standard gamma for each of a vector of shapes."""
        values = shapes.copy()
        with self.lock:
            kernels.fill_gammas(self._state, self._generators(0, 1), values)
        return _recorded(values)

    def preview(self, count: int) -> Floats:
        """Look at the next places of the stream, without drawing. A uniform takes one place.

        The rows are the uniform and the normal that begin at each place, and the places that each
        takes. There is no preview of legacy generators, nor where a zero is discarded.
        """
        table = np.empty((count, 4))
        state = self._state.copy()
        for row in table:
            start = int(state[-1])
            other = state.copy()
            kernels.fill_uniforms(state, row[:1])
            kernels.fill_normals(other, row[1:2])
            row[2:] = int(state[-1]) - start, int(other[-1]) - start
        table[:, 2:] = table[:, 2:] % _STATE_WORDS / 2
        return table[: count * (self.legacy is None and (table[:, 2] == 1).all())].T

    def _drawn(self, fill: Any, row: int, count: int, room: Floats | None) -> Floats:
        values = np.empty(count) if room is None else room[:count]
        with self.lock:
            if self.legacy is not None and (words := self._generators(row)[row])[0]:
                kernels.fill_legacy(words, row == 1, values)
            else:
                fill(self._state, values)
        return _recorded(values)

    def _generators(self, *needed: int) -> Ints:
        """Return the legacy generators. The rows `needed` must have been seeded."""
        if self.legacy is None:
            return _NO_LEGACY
        for row in needed:
            if self.legacy[row, 0] < 0:
                unknown, seeded = ("randn", "rand") if row else ("rand", "randn")
                raise GMMError(
                    f"Only {seeded} was given a legacy generator, and it is not known what "
                    f"MATLAB's {unknown} then draws. Seed it too, as in {unknown}('state', 0), or "
                    "seed both with rng(seed)."
                )
        return self.legacy

    def __getstate__(self) -> tuple[int, NDArray[np.uint32]]:
        return self.Seed, self.State

    def __setstate__(self, saved: tuple[int, NDArray[np.uint32]]) -> None:
        RandStream.__init__(self, Seed=saved[0])
        self.State = saved[1]

    def __repr__(self) -> str:
        return f"RandStream('mt19937ar', Seed={self.Seed})"


@dataclass(frozen=True, eq=False)
class GeneratorSettings:
    """A place in the global stream, as `rng` returns and restores it."""

    Type: str
    Seed: int
    State: NDArray[np.uint32] = field(repr=False)


def rng(
    seed: int | str | GeneratorSettings | None = None, generator: str = "twister"
) -> GeneratorSettings:
    """Seed, save or restore the global stream. NumPy's own state is never touched.

    A program starts at seed 0, as MATLAB does. A worker process of multiprocessing, joblib or
    Dask starts at a seed of its own, as in ``parfor``. For results that repeat, call `rng` in
    each task, with a different seed in each.

    Parameters
    ----------
    seed : int, 'default', 'shuffle', or what `rng` returned earlier
        Without it the stream stays where it is. A seed also ends the use of legacy generators.
        A fraction is dropped.
    generator : 'twister'

    Returns
    -------
    GeneratorSettings
        `Type`, `Seed` and `State` as they were before the call.

    See Also
    --------
    RandStream, rand

    References
    ----------
    Matsumoto and Nishimura (1998). Mersenne Twister. ACM Transactions on Modeling and Computer
    Simulation 8.

    Examples
    --------
    >>> before = rng(0)
    >>> randn()
    0.5376671395461
    """
    choice("The generator", generator, _GENERATORS)
    if isinstance(seed, str):
        word = choice("The seed or the generator", seed, ("default", "shuffle", *_GENERATORS))
        seed = 0 if word in _GENERATORS else word
    stream = global_stream()
    with stream.lock:
        kind = "twister" if stream.legacy is None else "Legacy"
        before = GeneratorSettings(kind, stream.Seed, stream.State)
        if isinstance(seed, GeneratorSettings):
            stream.reset(seed.Seed)
            stream.State = seed.State
        elif seed is not None:
            stream.reset(seed)
    return before


# By parent process. A spawned worker first runs the top of the main script, and has no parent yet.
# It must draw the same data there as the program did, but must not go on with that stream.
_global: dict[object, RandStream] = {}
_is_forked = False
session_stream: ContextVar[RandStream | None] = ContextVar("session_stream", default=None)
"""Takes the place of the global stream, in one thread alone, while that serves a script."""


def _parent_process() -> object:
    # Without multiprocessing there is no parent, and importing it would slow every start.
    parent_process = getattr(sys.modules.get("multiprocessing"), "parent_process", None)
    return parent_process and parent_process()


def _is_dask_worker() -> bool:
    """Return whether this is a task of Dask, whose workers can also be programs of their own."""
    try:
        sys.modules["distributed"].get_worker()
    except (KeyError, ValueError):
        return False
    return True


def global_stream() -> RandStream:
    """Return the default stream: from seed 0 in a program, and from a new seed in a worker."""
    if stream := session_stream.get():
        return stream
    parent = _parent_process()
    if parent in _global:
        return _global[parent]
    is_worker = parent is not None or _is_forked or _is_dask_worker()
    return _global.setdefault(parent, RandStream(Seed="shuffle" if is_worker else 0))


def _after_fork() -> None:
    global _is_forked
    _is_forked = True
    _global.clear()
    for stream in _streams:  # A thread that held a lock does not exist in the child.
        stream.lock = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def stream_for(seed: int | None) -> RandStream:
    """Return a private stream with this seed, or the global one."""
    return global_stream() if seed is None else RandStream(Seed=seed)


def split_stream(args: tuple[Any, ...]) -> tuple[RandStream, tuple[Any, ...]]:
    """Return the stream that comes first, or else the global one, and the other arguments."""
    if args and isinstance(args[0], RandStream):
        return args[0], args[1:]
    return global_stream(), args
