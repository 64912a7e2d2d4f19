"""Running a user's Python script, to learn its variables and the order that they came in."""

import ast
import inspect
import os
import runpy
import sys
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from ...toolbox.gmdistribution import gmdistribution
from ..session.draws import Record
from ..session.scratch import without_mirror
from .calls import CallLog
from .notebook import NOTEBOOK_GLOBALS, line_name
from .run import Run
from .values import NotData, comparable, plain_name

PACKAGE = str(Path(__file__).parents[2]) + os.sep
_CHANGES_IN_PLACE = ("append", "extend", "insert", "update", "sort", "reverse", "fill")
_COMPILED_WRITERS = {"to_parquet": "path", "ParquetWriter.__init__": "where", "make_fid": "name"}
"""The functions of pandas, pyarrow and h5py that open a file unseen, and its argument."""


class Wanted(NamedTuple):
    """The plain names and the sizes of the reference's variables, and what else it has."""

    names: Collection[str]
    sizes: Collection[int | None]
    main: str = "main"
    has_figures: bool = False
    functions: Collection[str] = ()
    """The plain names of the functions whose calls are kept."""
    arguments: Sequence[str] = ()


def size_of(value: Any) -> int | None:
    """Return the length of a value that is cheap to compare, and None for any other."""
    match value:
        case int() | float() | np.generic() | str() | gmdistribution():
            return 1
        case list() | tuple() | dict():
            return len(value)
        case np.ndarray():
            return value.size
    return None


def _converted(name: str, value: Any, wanted: Wanted) -> Any:
    """Convert a value only if its name or its size is that of one of the reference's."""
    with suppress(Exception):  # Any object may be here, such as a file that is closed.
        if plain_name(name) in wanted.names or size_of(value) in wanted.sizes:
            return comparable(value)
    return NotData(type(value).__name__)


def _root(node: ast.AST) -> str:
    match node:
        case ast.Subscript() | ast.Attribute():
            return _root(node.value)
    return getattr(node, "id", "")


def _changes(tree: ast.AST) -> Iterator[tuple[str, int, bool]]:
    """Yield each name that a statement sets or changes, its line, and whether a loop sets it."""
    for node in ast.walk(tree):
        match node:
            case ast.Assign() | ast.For() | ast.AugAssign() | ast.AnnAssign():
                for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                    for part in ast.walk(target):
                        if isinstance(getattr(part, "ctx", None), ast.Store):
                            yield _root(part), target.lineno, isinstance(node, ast.For)
            case ast.Call(func=ast.Attribute(value=owner, attr=name)) if name in _CHANGES_IN_PLACE:
                yield _root(owner), node.lineno, False


def _current_call() -> tuple[object, str, str]:
    """Return the frame and the name of the port's function that the user called, and where."""
    frame: Any = sys._getframe()
    while frame.f_back.f_code.co_filename.startswith(PACKAGE):
        frame = frame.f_back
    name = getattr(frame.f_locals.get("function"), "__name__", frame.f_code.co_name)  # A decorator.
    caller = frame.f_back
    return frame, name, _place(caller.f_code.co_filename, caller.f_lineno)


def _place(file: str, line: int) -> str:
    return f"{Path(file).name}, {line_name(file, line)}"


def _call_tracer(frame: FrameType, log: CallLog) -> Any:
    """Note the inputs of a call, and return the trace function that notes what it returns."""
    code = frame.f_code
    given = inspect.getargvalues(frame)
    inputs = {name: given.locals[name] for name in given.args if name != "self"}
    call = log.begin(code.co_name, _place(code.co_filename, code.co_firstlineno), inputs)
    frame.f_trace_lines = False

    def trace_return(_: FrameType, event: str, value: Any) -> Any:
        if call and event == "return" and value is not None:
            log.end(call, value)
        return trace_return

    return trace_return


def traced(script: Path, wanted: Wanted) -> Run:
    """Run a script in this process. The variables of its main function count as its own."""
    file = str(script)
    ticks = count(1)
    mains = ("main", script.stem, wanted.main)
    last_run: Counter[int] = Counter()
    run_before: Counter[int] = Counter()
    scopes: dict[str, dict[str, Any]] = {"<module>": {}}

    def trace_calls(frame: FrameType, *_: Any) -> Any:
        code = frame.f_code
        if code.co_filename == file and (code.co_name in mains or code.co_name in scopes):
            return trace_lines
        if code.co_qualname in _COMPILED_WRITERS and frame.f_locals.get("mode") != "r":
            path = frame.f_locals.get(_COMPILED_WRITERS[code.co_qualname])
            sys.audit("open", path, "w", os.O_WRONLY)
        is_wanted = wanted.functions and plain_name(code.co_name) in wanted.functions
        is_users = is_wanted and without_mirror(code.co_filename) != code.co_filename
        return _call_tracer(frame, log) if is_users else None

    def trace_lines(frame: FrameType, event: str, _: Any) -> Any:
        line = frame.f_lineno
        match event:
            case "line":
                run_before[line] = last_run[line]
                last_run[line] = next(ticks)
            case "exception":  # This time the line has changed nothing.
                last_run[line] = run_before[line]
            case "return":
                scopes[frame.f_code.co_name] = dict(frame.f_locals)
        return trace_lines

    draws = Record()
    log = CallLog()
    tracer = sys.gettrace()
    if wanted.has_figures:
        from .figures.artists import Figures

        figures = Figures()
    with draws.recording(_current_call):
        sys.settrace(trace_calls)
        try:
            runpy.run_path(file, NOTEBOOK_GLOBALS, "__main__")
        except SystemExit as end:
            if end.code:
                raise
        finally:
            sys.settrace(tracer)

    changes = _changes(ast.parse(script.read_bytes()))
    in_time = sorted(changes, key=lambda change: last_run[change[1]])
    last_change = {name: (line, is_loop) for name, line, is_loop in in_time if last_run[line]}
    lines = {name: line for name, (line, _) in last_change.items()}
    found = {
        name: _converted(name, value, wanted)
        for scope in scopes.values()
        for name, value in scope.items()
        if not (name.startswith("__") or callable(value) or isinstance(value, ModuleType))
    }
    in_order = sorted(found.items(), key=lambda item: last_run[lines.get(item[0], 0)])
    loops = {name for name, (_, is_loop) in last_change.items() if is_loop}
    plots = figures.plots() if wanted.has_figures else []
    return Run(dict(in_order), draws, loops=loops, lines=lines, plots=plots, calls=log.calls)
