"""The process in which a user's Python script runs: what it prints, and what it may write."""

import io
import logging
import os
import pickle
import subprocess
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from ...errors import GMMError
from ..session.child import Child
from ..session.scratch import RefusedWrite, Scratch, without_mirror
from .notebook import code_of, line_name
from .printed import lines_in
from .python_script import PACKAGE, Wanted, traced
from .run import Run

_START = f"import sys; sys.path[:] = sys.argv[3:]; import {__name__} as m; m.main(*sys.argv[1:3])"
# For each of Python's audit events, the arguments that are paths, and whether they are removed.
_FILE_EVENTS = {
    **dict.fromkeys(("open", "os.mkdir", "os.truncate", "sqlite3.connect"), (slice(1), False)),
    **dict.fromkeys(("os.remove", "os.rmdir", "shutil.rmtree"), (slice(1), True)),
    "os.link": (slice(2), False),
    "os.symlink": (slice(1, 2), False),
    "os.rename": (slice(2), True),
}
_KEEP_CACHES = (
    "gmm_matlab_port.core",
    "matplotlib._get_config_or_cache_dir",
    "matplotlib.font_manager",
    "numba.",
)
"""What these write is their own cache."""


class _OwnText(io.TextIOWrapper):
    """Standard output, without what the port's functions display and what log handlers repeat."""

    def write(self, text: str) -> int:
        writer = sys._getframe(1).f_code.co_filename
        return len(text) if writer.startswith((PACKAGE, logging.__file__)) else super().write(text)


def _print_log_messages() -> None:
    make_record = logging.getLogRecordFactory()
    output = sys.stdout.buffer

    def make_and_print(*given: Any, **options: Any) -> logging.LogRecord:
        record = make_record(*given, **options)
        output.write(f"{record.getMessage()}\n".encode(errors="replace"))
        return record

    logging.setLogRecordFactory(make_and_print)


def _is_called_from(*names: str) -> bool:
    """Return whether a function of one of these modules, or of these names, is running."""
    frames = (frame for frame, _ in traceback.walk_stack(None))
    running = (f"{frame.f_globals.get('__name__')}.{frame.f_code.co_name}" for frame in frames)
    return any(name.startswith(names) for name in running)


def _guard_files(scratch: Scratch, stop: Callable[[BaseException], NoReturn]) -> None:
    def before(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _FILE_EVENTS or _is_called_from(Scratch.__module__):
            return
        places, removes = _FILE_EVENTS[event]
        only_reads = event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR)
        for path in () if only_reads else arguments[places]:
            if not isinstance(path, str | bytes | os.PathLike) or (
                event == "os.mkdir" and os.access(path, os.F_OK)
            ):
                continue
            try:
                scratch.before_change(os.fsdecode(path), removes)
            except RefusedWrite as refusal:
                if not _is_called_from(*_KEEP_CACHES):
                    stop(refusal)

    sys.addaudithook(before)


def main(script: str, folder: str) -> None:
    """Be the child process: run the script as Python would, and write down what came of it."""
    message = Path(folder, "message")
    wanted, scratch = pickle.loads(message.read_bytes())
    sys.argv[:] = [script, *wanted.arguments]
    sys.path.insert(0, str(Path(script).parent))
    sys.stdout = sys.stderr = _OwnText(sys.stdout.buffer, "utf-8", "replace", write_through=True)
    np.set_printoptions(threshold=sys.maxsize)

    def stop(error: BaseException) -> NoReturn:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f.lineno for f in traceback.extract_stack() + frames if f.filename == script]
        place = [Path(script).name, *(line_name(script, line or 0) for line in lines[-1:])]
        kind = "" if isinstance(error, RefusedWrite) else f"{type(error).__name__}: "
        message.write_bytes(pickle.dumps(f"{', '.join(place)}: {kind}{error}"))
        os._exit(1)

    _print_log_messages()
    _guard_files(scratch, stop)
    try:
        if script.endswith(".ipynb"):
            Path(script).write_text(code_of(Path(script)), "utf-8")
        message.write_bytes(pickle.dumps(traced(Path(script), wanted)))
    except (Exception, SystemExit) as error:
        stop(error)


def run_python(script: Path, scratch: Scratch, wanted: Wanted, seconds: float | None) -> Run:
    """Run a script in its own folder and in a fresh Python, which starts from seed 0."""
    message = scratch.folder / "message"
    printed = scratch.folder / "printed"
    message.write_bytes(pickle.dumps((wanted, scratch)))
    paths = (str(Path(entry).resolve()) for entry in sys.path)
    with printed.open("wb") as output:
        child = Child(
            script.name,
            [sys.executable, "-B", "-c", _START, str(script), str(scratch.folder), *paths],
            cwd=script.parent,
            env=os.environ | scratch.environment | {"MPLBACKEND": "Agg", "PYTHONUTF8": "1"},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.DEVNULL,
        )
    try:
        with child.time_limit(seconds):
            status = child.process.wait()
    finally:
        child.end()
    match pickle.loads(message.read_bytes()):
        case Run() as run:
            run.printed = lines_in(without_mirror(printed.read_text("utf-8", "replace")))
            return run
        case str(failure):
            raise GMMError(failure)
    raise GMMError(f"{script.name} ended Python with status {status}. Run it by itself.")
