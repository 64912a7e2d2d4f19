"""`rng` and `RandStream`: MATLAB's default generator, and the global stream."""

import secrets
import threading
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ...arguments.options import accepts_pairs, choice, whole
from ...core.arrays import Floats
from ...errors import GMMError
from . import ziggurat

_SEEDS = 2**32
_SEED_ZERO = 5489
_STATE_WORDS = 624


def _check_generator(name: object) -> None:
    if str(name).lower() not in ("mt19937ar", "twister"):
        raise GMMError(
            f"The generator {name!r} is not supported. Only MATLAB's default is: 'twister', "
            "also called 'mt19937ar'."
        )


def seed_from(seed: object) -> int:
    """Return a seed in MATLAB's range, from a number, 'default' or 'shuffle'."""
    if isinstance(seed, str):
        shuffle = choice("The seed", seed, ("default", "shuffle")) == "shuffle"
        return secrets.randbelow(_SEEDS) if shuffle else 0
    number = whole("The seed", seed, least=0)
    if number >= _SEEDS:
        raise GMMError(f"The seed must be below 2**32, not {number}.")
    return number


class RandStream:
    """A stream of MATLAB's default generator, the Mersenne Twister. Threads may share it.

    Pass it as the first argument of `rand`, `randn`, `randi`, `randperm` or `randsample`.

    Parameters
    ----------
    generator : {'mt19937ar', 'twister'}
    Seed : int or 'shuffle', default 0
    NormalTransform : 'Ziggurat'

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
    _global: ClassVar["RandStream | None"] = None
    _global_lock: ClassVar[threading.Lock] = threading.Lock()

    @accepts_pairs()
    def __init__(
        self,
        generator: str = "mt19937ar",
        *pairs: Any,
        Seed: int | str = 0,
        NormalTransform: str = "Ziggurat",
    ) -> None:
        _check_generator(generator)
        choice("NormalTransform", NormalTransform, ("Ziggurat",))
        self.lock = threading.RLock()
        self._words = np.random.MT19937(0)
        self._generator = np.random.Generator(self._words)
        self.reset(Seed)

    @classmethod
    def getGlobalStream(cls) -> "RandStream":
        """Return the stream that functions use by default. A fresh process starts at seed 0."""
        with cls._global_lock:
            if RandStream._global is None:
                RandStream._global = RandStream()
            return RandStream._global

    @classmethod
    def setGlobalStream(cls, stream: "RandStream") -> "RandStream":
        """Make `stream` the default, and return the one that was."""
        if not isinstance(stream, RandStream):
            raise GMMError(f"Expected a RandStream, not {stream!r}. To seed, call rng(seed).")
        previous, RandStream._global = cls.getGlobalStream(), stream
        return previous

    def reset(self, seed: int | str | None = None) -> None:
        """Go back to the start, of this seed if one is given."""
        with self.lock:
            self._seed: int = self._seed if seed is None else seed_from(seed)
            # RandomState has the seeding of 2002, as MATLAB does; MT19937(seed) has another.
            state: Any = np.random.RandomState(self._seed or _SEED_ZERO).get_state(legacy=False)
            self._words.state = state

    @property
    def Seed(self) -> int:
        """The seed that the stream began with."""
        return self._seed

    @property
    def State(self) -> NDArray[np.uint32]:
        """The twister's 624 words and its place among them. Assign it to go back there."""
        with self.lock:
            state = self._words.state["state"]
        return np.append(state["key"], state["pos"]).astype(np.uint32)

    @State.setter
    def State(self, state: NDArray[np.uint32]) -> None:
        words = np.asarray(state, np.uint32).ravel()
        if len(words) != _STATE_WORDS + 1 or words[-1] > _STATE_WORDS or not words[:-1].any():
            raise GMMError("That is not a twister's state. Pass one that rng() or .State returned.")
        with self.lock:
            inner: Any = {"key": words[:-1], "pos": int(words[-1])}
            self._words.state = {"bit_generator": "MT19937", "state": inner}

    def uniforms(self, count: int) -> Floats:
        """Return the next uniforms on (0, 1), as a 1-D array."""
        with self.lock:
            values = self._generator.random(count)
            if values.all():
                return values
            values = values[values > 0]
            return np.append(values, self.uniforms(count - len(values)))

    def normals(self, count: int) -> Floats:
        """Return the next standard normals, as a 1-D array."""
        with self.lock:
            return ziggurat.normals(self._words, count)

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

    Parameters
    ----------
    seed : int, 'default', 'shuffle', or what `rng` returned earlier
        Without it the stream stays where it is.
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
    _check_generator(generator)
    if isinstance(seed, str) and not any(
        w.startswith(seed.lower()) for w in ("default", "shuffle")
    ):
        _check_generator(seed)
        seed = 0
    stream = RandStream.getGlobalStream()
    with stream.lock:
        before = GeneratorSettings("twister", stream.Seed, stream.State)
        if isinstance(seed, GeneratorSettings):
            stream.reset(seed.Seed)
            stream.State = seed.State
        elif seed is not None:
            stream.reset(seed)
    return before


def stream_for(seed: int | None) -> RandStream:
    """Return a private stream with this seed, or the global one."""
    return RandStream.getGlobalStream() if seed is None else RandStream(Seed=seed)
