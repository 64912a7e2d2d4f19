"""`Octave`: a session in which .m code runs with MATLAB's digits."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np

from ...arguments.arrays import is_pandas
from ...errors import GMMError, warn
from ...files.mat.values import plain
from ...files.paths import PathLike
from ...toolbox.random.rng import RandStream, global_stream, session_stream
from ..adapt import tables
from ..adapt.served import OTHER_STREAM, UNSUPPORTED, UnsupportedError
from ..adapt.sources import Sources
from ..adapt.stand_ins import SUPPLIED, unchecked_among, write_stand_ins
from . import workspaces
from .bridge import Bridge, OctaveError
from .channel import Channel, OctaveEndedError
from .child import DEFAULT_SECONDS
from .draws import Record
from .explanations import explained, is_octaves_own, shortened
from .installation import find_octave, shared_temporary_folder
from .scratch import RefusedWrite, Scratch
from .search_path import SearchPath
from .short_format import short_text


class _Exit(BaseException):
    """The script called `exit`, with this status."""


class Octave:
    """A running Octave, in which the port serves MATLAB's random and mixture functions.

    Use it in a ``with`` block, which ends Octave and all that it started. The code that it runs
    has your rights. It has a random stream of its own, at seed 0, and leaves Python's alone.

    Parameters
    ----------
    folder : str or path, default '.'
        The working folder, with your .m files.
    timeout : float or None, default 300
        The time limit of each call, in seconds. Past it the session is ended.

    Attributes
    ----------
    timeout : float or None
    reads_input : bool
        Whether MATLAB's `input` may read standard input. It may by default.
    loaded : list of Path
        The .mat files that `load` has read.
    unchecked : list of str
        The functions of Octave's packages that ran, and may not answer as MATLAB's do.

    See Also
    --------
    assert_same, compare_scripts

    Examples
    --------
    >>> with Octave("matlab_code") as octave:  # doctest: +SKIP
    ...     mu, labels = octave.call("my_em", X, 3, nargout=2, seed=1)
    """

    def __init__(self, folder: PathLike = ".", timeout: float | None = DEFAULT_SECONDS) -> None:
        home = Path(folder).expanduser().resolve()
        executable = find_octave()
        if not home.is_dir():
            raise GMMError(f"{folder} is not a folder. Give the folder that has your .m files.")
        self.timeout = timeout
        self._stream = RandStream()
        self._noticed: set[str] = set()
        self._refusal = ""
        self.loaded: list[Path] = []
        self.unchecked: list[str] = []
        self.reads_input = True
        with ExitStack() as stack:
            temporary = TemporaryDirectory(
                dir=shared_temporary_folder(), ignore_cleanup_errors=True
            )
            private = self.private_folder = Path(stack.enter_context(temporary))
            write_stand_ins(private)
            self.sources = Sources(private / "sources")
            try:
                self._channel = Channel(private)
                stack.callback(self._channel.close)
                with self._channel.child.time_limit(timeout and max(timeout, 30)):
                    self.bridge = Bridge(self._channel, private, self.sources.original)
            except OctaveEndedError as error:
                raise OctaveEndedError(
                    f"Octave could not start. {error} Check that '{executable}' runs, or set "
                    "OCTAVE_EXECUTABLE to one that does."
                ) from None
            self.sources.unchecked = unchecked_among(self.bridge.package_files)
            self.bridge.call("builtin", 0, "cd", str(home))
            self._path = SearchPath(self.bridge, self.sources)
            self.bridge.services |= self._services()
            self._cleanup = stack.pop_all()

    def call(self, function: str, *args: Any, nargout: int = 1, seed: int | None = None) -> Any:
        """Call a function, of your own or of MATLAB's.

        Parameters
        ----------
        function : str
        *args
            Numbers, arrays, text, models, and lists and dicts of them, as `save` takes them. A
            1-D array arrives as a column, and int64, NumPy's default, as double.
        nargout : int, default 1
        seed : int, optional
            Start as after ``rng(seed)``. By default the session's stream goes on.

        Returns
        -------
        object
            One value, or a tuple of `nargout`, as `load` gives them: vectors are 1-D.
        """
        arguments = [workspaces.stored(value, f"argument{n}") for n, value in enumerate(args, 1)]
        results = tuple(map(plain, self.call_stored(function, nargout, arguments, seed)))
        return results[0] if nargout == 1 else results or None

    def call_stored(
        self, function: str, count: int, arguments: list[Any], seed: int | None = None
    ) -> list[Any]:
        """Do as `call` does, with values that have MATLAB's shapes both ways."""
        with self.running(seed):
            self._path.reach(function, *(value for value in arguments if isinstance(value, str)))
            if function in SUPPLIED:
                arguments = [function, f"port_{function}", *arguments]
                function = "port_instead"
            return self.bridge.call(function, count, *arguments)

    def run(
        self, script: PathLike, *, seed: int | None = None, draws: Record | None = None
    ) -> dict[str, Any]:
        """Run a script, or a function without arguments.

        Parameters
        ----------
        script : str or path
        seed : int, optional
        draws : Record, optional
            Receives the random numbers that the script draws.

        Returns
        -------
        dict
            Its variables at the end, in MATLAB's shapes.
        """
        bridge = self.bridge
        with self.running(seed), draws.recording(bridge.current_call) if draws else nullcontext():
            copy = self._path.prepare(Path(script).resolve(), as_main=True)
            try:
                bridge.call("port_run", 0, copy.is_function)
            except _Exit as end:
                if status := end.args[0]:
                    message = f"It exits with status {status:g}."
                    raise OctaveError(message, None, bridge.place()) from None
                bridge.call("port_keep", 0, "base")
            return bridge.call("port_store", 1, "variables")[0]

    def watch(self, scratch: Scratch, *stand_ins: str) -> None:
        """Keep what the code writes in a scratch folder, and use more folders of stand-ins."""
        self.bridge.services["changes"] = scratch.before_change
        for name, value in scratch.environment.items():
            self.bridge.call("setenv", 0, name, value)
        for name in ("watched", *stand_ins):
            self.bridge.first_path.add(self.bridge.call("port_use", 1, name)[0])

    @contextmanager
    def running(self, seed: int | None = None) -> Iterator[None]:
        """Give Octave its stream and its time, and say where an error came from."""
        if self._channel.child.process.poll() is not None:
            raise OctaveEndedError("This session has ended. Start another one with Octave().")
        if seed is not None:
            self._stream = RandStream(Seed=seed)
        self._refusal = ""
        token = session_stream.set(self._stream)
        try:
            with self._channel.child.time_limit(self.timeout):
                yield
        except OctaveError as error:
            raise explained(error, self.sources, self._refusal) from None
        except _Exit:
            self.close()
            raise OctaveEndedError(f"{self.bridge.place()}: exit has ended the session.") from None
        except RefusedWrite as refusal:
            self.close()
            raise OctaveError(str(refusal), None, self.bridge.place()) from None
        except BaseException:  # Octave may be anywhere in a call.
            self.close()
            raise
        finally:
            self._stream = global_stream()
            session_stream.reset(token)

    def _services(self) -> dict[str, Callable[..., Any]]:
        def copy_of(name: str) -> list[str]:
            copy = self._path.prepare(Path(name).with_suffix(".m"))
            return [str(copy.path), str(self.sources.original(str(copy.path)).parent)]

        def leave(status: Any = None) -> None:
            raise _Exit(status.item() if isinstance(status, np.ndarray) else 0)

        def load(file: str, *given: Any) -> dict[str, Any]:
            self.loaded.append(Path(file))
            return workspaces.for_script(self._notice, file, *given)

        return {
            "caught": self._caught,
            "changes": lambda *_: None,
            "clock": lambda: 0.0,
            "copy_of": copy_of,
            "display": _display,
            "exit": leave,
            "image_mode": _image_mode,
            "input": self._input,
            "load": load,
            "notice": self._notice,
            "original": lambda file: file and str(self.sources.original(file)),
            "path_changed": self._path.look_again,
            "save": partial(workspaces.from_script, self._notice),
            "save_text": workspaces.save_text,
            "sheet": tables.sheet,
            "unchecked": self.unchecked.append,
        }

    def _input(self) -> str:
        with suppress(OSError):
            if self.reads_input and (line := sys.stdin.readline()):
                return line.rstrip("\r\n")
        raise UnsupportedError("The script waits for input, and has none. Set the value in it.")

    def _notice(self, message: str) -> None:
        """Warn once for each line. A script's ``warning off`` does not silence this."""
        text = ": ".join(filter(None, (self.bridge.place(), message)))
        if text not in self._noticed:
            self._noticed.add(text)
            warn(text)

    def _caught(self, what: str, identifier: str, message: str, stack: str) -> None:
        if identifier == OTHER_STREAM or (identifier == UNSUPPORTED and what == "catch"):
            self._refusal = self._refusal or self.bridge.place(stack)
            raise UnsupportedError(message, identifier)
        if what == "plot":
            self._notice(f"This plotting call is left out: {shortened(message)}")
        elif identifier or is_octaves_own(identifier, message):
            self._notice(
                f"This 'catch' took an error that MATLAB may not raise: {shortened(message)}"
            )

    def close(self) -> None:
        """End Octave."""
        self._cleanup.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _image_mode(file: str) -> str:
    from PIL import Image

    with Image.open(file) as image:
        return image.mode


def _display(value: Any, name: str, *_: str) -> str:
    name = name if name.isidentifier() or not name else "ans"
    if isinstance(value, np.ndarray):
        return short_text(value, name)
    text = tables.text_of(value) if is_pandas(value) else value
    return f"{name} = \n\n{text}\n" if name else f"{text}\n"
