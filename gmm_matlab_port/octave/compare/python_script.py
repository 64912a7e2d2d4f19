"""Running a user's Python script, to learn its variables and the order that they came in."""

import ast
import io
import os
import pickle
import runpy
import subprocess
import sys
import traceback
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from ...errors import GMMError
from ...toolbox.gmdistribution import gmdistribution
from ..session.child import Child
from ..session.draws import Record
from ..session.scratch import Scratch
from .run import Run
from .values import NotData, comparable, plain_name

_PACKAGE = str(Path(__file__).parents[2]) + os.sep
_CHANGES_IN_PLACE = ("append", "extend", "insert", "update", "sort", "reverse", "fill")
_START = f"import sys; sys.path[:] = sys.argv[3:]; import {__name__} as m; m.main(*sys.argv[1:3])"
# For each of Python's audit events, the arguments that are paths, and whether they are removed.
_FILE_EVENTS = {
    **dict.fromkeys(("open", "os.mkdir", "os.truncate", "sqlite3.connect"), (slice(1), False)),
    **dict.fromkeys(("os.remove", "os.rmdir", "shutil.rmtree"), (slice(1), True)),
    **dict.fromkeys(("os.link", "os.symlink"), (slice(1, 2), False)),
    "os.rename": (slice(2), True),
}


class Wanted(NamedTuple):
    """The plain names and the sizes of the reference's variables, and the name of its script."""

    names: Collection[str]
    sizes: Collection[int | None]
    main: str = "main"


def size_of(value: Any) -> int | None:
    """Return the length of a value that is cheap to compare, and None for any other."""
    if isinstance(value, int | float | np.generic | str | gmdistribution):
        return 1
    if isinstance(value, list | tuple | dict):
        return len(value)
    return value.size if isinstance(value, np.ndarray) else None


def _converted(name: str, value: Any, wanted: Wanted) -> Any:
    """Convert a value only if its name or its size is that of one of the reference's."""
    with suppress(Exception):  # Any object may be here, such as a file that is closed.
        if plain_name(name) in wanted.names or size_of(value) in wanted.sizes:
            return comparable(value)
    return NotData(type(value).__name__)


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _changes(tree: ast.AST) -> Iterator[tuple[str, int, bool]]:
    """Yield each name that a statement sets or changes, its line, and whether a loop sets it."""
    for node in ast.walk(tree):
        targets: list[ast.expr] = []
        match node:
            case ast.Assign():
                targets = node.targets
            case ast.For() | ast.AugAssign() | ast.AnnAssign():
                targets = [node.target]
            case ast.Call(func=ast.Attribute(value=owner, attr=name)) if name in _CHANGES_IN_PLACE:
                yield _root(owner), node.lineno, False
        for part in (part for target in targets for part in ast.walk(target)):
            if isinstance(getattr(part, "ctx", None), ast.Store) and isinstance(part, ast.expr):
                yield _root(part), part.lineno, isinstance(node, ast.For)


def _current_call() -> tuple[object, str, str]:
    """Return the frame and the name of the port's function that the user called, and where."""
    frame: Any = sys._getframe()
    while frame.f_back.f_code.co_filename.startswith(_PACKAGE):
        frame = frame.f_back
    name = getattr(frame.f_locals.get("function"), "__name__", frame.f_code.co_name)  # A decorator.
    caller = frame.f_back
    return frame, name, f"{Path(caller.f_code.co_filename).name}, line {caller.f_lineno}"


def traced(script: Path, wanted: Wanted) -> Run:
    """Run a script in this process. The variables of its main function count as its own."""
    file, ticks, mains = str(script), count(1), ("main", script.stem, wanted.main)
    last_run: dict[int, int] = {}
    run_before: dict[int, int] = {}
    scopes: dict[str, dict[str, Any]] = {"<module>": {}}

    def trace_calls(frame: FrameType, *_: Any) -> Any:
        code = frame.f_code
        is_watched = code.co_filename == file and (code.co_name in mains or code.co_name in scopes)
        return trace_lines if is_watched else None

    def trace_lines(frame: FrameType, event: str, _: Any) -> Any:
        if event == "line":
            run_before[frame.f_lineno] = last_run.get(frame.f_lineno, 0)
            last_run[frame.f_lineno] = next(ticks)
        elif event == "exception":  # This time the line has changed nothing.
            last_run[frame.f_lineno] = run_before.get(frame.f_lineno, 0)
        elif event == "return":
            scopes[frame.f_code.co_name] = dict(frame.f_locals)
        return trace_lines

    draws, tracer = Record(), sys.gettrace()
    with draws.recording(_current_call):
        sys.settrace(trace_calls)
        try:
            runpy.run_path(file, run_name="__main__")
        except SystemExit as end:
            if end.code:
                raise
        finally:
            sys.settrace(tracer)

    changes = [c for c in _changes(ast.parse(script.read_bytes())) if last_run.get(c[1])]
    changes.sort(key=lambda change: last_run[change[1]])
    last_change = {name: (line, is_loop) for name, line, is_loop in changes}
    lines = {name: line for name, (line, _) in last_change.items()}
    found = {
        name: _converted(name, value, wanted)
        for scope in scopes.values()
        for name, value in scope.items()
        if not (name.startswith("__") or callable(value) or isinstance(value, ModuleType))
    }
    in_order = sorted(found.items(), key=lambda item: last_run.get(lines.get(item[0], 0), 0))
    loops = {name for name, (_, is_loop) in last_change.items() if is_loop}
    return Run(dict(in_order), draws, loops, lines)


class _OwnText(io.TextIOWrapper):
    """Standard output, without what the port's functions display."""

    def write(self, text: str) -> int:
        is_served = sys._getframe(1).f_code.co_filename.startswith(_PACKAGE)
        return len(text) if is_served else super().write(text)


def _watch_files(keep: Callable[[str, bool], None]) -> None:
    def before(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _FILE_EVENTS and (event != "open" or arguments[2] & (os.O_WRONLY | os.O_RDWR)):
            places, removes = _FILE_EVENTS[event]
            for path in (path for path in arguments[places] if not isinstance(path, int)):
                keep(os.fsdecode(path), removes)

    sys.addaudithook(before)


def main(script: str, folder: str) -> None:
    """Be the child process: run the script as Python would, and write down what came of it."""
    sys.argv[:], sys.path[:0] = [script], [str(Path(script).parent)]
    sys.stdout, message = _OwnText(sys.stdout.buffer, "utf-8"), Path(folder, "message")
    wanted = pickle.loads(message.read_bytes())
    _watch_files(Scratch(Path(folder)).keep)
    outcome: Run | str
    try:
        outcome = traced(Path(script), wanted)
    except (Exception, SystemExit) as error:
        frames = reversed(traceback.extract_tb(error.__traceback__))
        line = next((f", line {frame.lineno}" for frame in frames if frame.filename == script), "")
        outcome = f"{Path(script).name}{line}: {type(error).__name__}: {error}"
    message.write_bytes(pickle.dumps(outcome))


def run_python(script: Path, scratch: Scratch, wanted: Wanted, seconds: float | None) -> Run:
    """Run a script in its own folder and in a fresh Python, which starts from seed 0."""
    message, printed = scratch.folder / "message", scratch.folder / "printed"
    message.write_bytes(pickle.dumps(wanted))
    paths = (str(Path(entry).resolve()) for entry in sys.path)
    with printed.open("wb") as output:
        child = Child(
            script.name,
            [sys.executable, "-B", "-c", _START, str(script), str(scratch.folder), *paths],
            cwd=script.parent,
            env=os.environ | {"MPLBACKEND": "Agg", "PYTHONUTF8": "1"},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.DEVNULL,
        )
    try:
        with child.time_limit(seconds):
            status = child.process.wait()
    finally:
        child.end()
    outcome = pickle.loads(message.read_bytes())
    if isinstance(outcome, Wanted):
        raise GMMError(f"{script.name} ended Python with status {status}. Run it by itself.")
    if isinstance(outcome, str):
        raise GMMError(outcome)
    outcome.printed = printed.read_text("utf-8", "replace")
    return outcome
