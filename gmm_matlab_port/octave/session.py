"""A real Octave, with a time limit, that is gone when the work is done."""

import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from unittest.mock import patch

from ..errors import GMMError

_INSTALL = {
    "linux": "sudo apt-get install octave octave-statistics (or your distribution's equivalent)",
    "darwin": "brew install octave, and then in Octave: pkg install -forge statistics",
    "win32": "winget install GNU.Octave, and put its bin folder on the PATH",
}


class OctaveError(GMMError):
    """Code that ran under Octave failed."""


class TimeLimitError(GMMError):
    """Octave was ended because it took too long."""


def find_octave() -> str:
    """Return Octave's executable, or say how to get what is missing."""
    names = (os.environ.get("OCTAVE_EXECUTABLE"), "octave-cli", "octave")
    executable = next(filter(None, (shutil.which(name) for name in names if name)), None)
    if executable is None:
        raise GMMError(
            f"Octave was not found. Install it: {_INSTALL.get(sys.platform, _INSTALL['linux'])}. "
            "If it is installed already, set OCTAVE_EXECUTABLE to its path."
        )
    if find_spec("oct2py") is None:
        raise GMMError("The bridge to Octave is not installed. Install it: pip install oct2py")
    return executable


class Octave:
    """A running Octave, whose working folder is `folder`."""

    def __init__(self, bridge: Any, folder: Path, expired: threading.Event) -> None:
        self._bridge, self.folder, self._expired = bridge, folder, expired

    def call(self, function: str, *args: Any, nout: int = 1) -> Any:
        """Call a function. A 1-D array arrives as a row, and a 1-by-1 result comes as a scalar."""
        from oct2py import Oct2PyError

        printed: list[str] = []
        try:
            if not self._expired.is_set():
                return self._bridge.feval(function, *args, nout=nout, stream_handler=printed.append)
        except Oct2PyError as error:
            if not self._expired.is_set():
                lines = [
                    line.strip() for line in str(error).splitlines() if "called from" not in line
                ]
                raise OctaveError("; ".join(lines[1:3] or lines)) from None
        raise TimeLimitError(
            "Octave ran past the time limit. Look for an endless loop, or raise --timeout."
        )


@contextmanager
def octave_session(seconds: float = 300.0) -> Iterator[Octave]:
    """Start Octave in a temporary folder, and end it after the block or after so many seconds."""
    import psutil

    executable, process = find_octave(), psutil.Process()
    strangers, expired = set(process.children(recursive=True)), threading.Event()

    def kill_all() -> None:
        for child in set(process.children(recursive=True)) - strangers:
            with suppress(psutil.NoSuchProcess):
                child.kill()

    def expire() -> None:
        expired.set()
        kill_all()

    timer = threading.Timer(seconds, expire)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        # Its own history file keeps the user's clean, and stops Octave 7's complaint on exit.
        variables = {"OCTAVE_EXECUTABLE": executable, "OCTAVE_HISTFILE": str(Path(name, "history"))}
        try:
            with patch.dict(os.environ, variables):
                import oct2py  # Importing it starts a session of its own, which is not wanted.

                oct2py.octave.exit()
                bridge = oct2py.Oct2Py(temp_dir=name, backend="disable", load_octaverc=False)
            with bridge:
                timer.start()
                octave = Octave(bridge, Path(name), expired)
                octave.call("warning", "off", "all", nout=0)
                octave.call("cd", Path(name).as_posix(), nout=0)
                yield octave
        finally:
            timer.cancel()
            kill_all()
