"""Running a user's Python script, to learn its variables and the order that they came in."""

import ast
import os
import pickle
import re
import runpy
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Collection, Iterator
from itertools import count
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, NamedTuple

from ...errors import GMMError
from ..session.child import Child
from ..session.draws import Record
from .differences import comparable

_PACKAGE = str(Path(__file__).parents[2]) + os.sep
_READS_CLOCK = re.compile(r"\b(time|perf_counter|process_time|monotonic|default_timer)\(\)")
_CHANGES_IN_PLACE = ("append", "extend", "insert", "update", "sort", "reverse", "fill")
_START = f"import sys; sys.path[:] = sys.argv[4:]; import {__name__} as m; m.main(*sys.argv[1:4])"


class Variable(NamedTuple):
    """A final value, the line that last changed it, and any reason not to compare it."""

    value: Any
    line: int
    exemption: str


class ScriptResult(NamedTuple):
    """A script's variables, the earliest computed first, and its draws."""

    variables: dict[str, Variable]
    draws: Record


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _changes(tree: ast.AST) -> Iterator[tuple[str, int, str]]:
    """Yield each name that a statement sets or changes, its line, and any exemption."""
    for node in ast.walk(tree):
        targets: list[ast.expr] = []
        exemption = ""
        match node:
            case ast.For(target=target):
                targets, exemption = [target], "a loop's variable"
            case ast.Assign(value=value) | ast.AugAssign(value=value) | ast.AnnAssign(value=value):
                targets = node.targets if isinstance(node, ast.Assign) else [node.target]
                exemption = "a time" if value and _READS_CLOCK.search(ast.unparse(value)) else ""
            case ast.Call(func=ast.Attribute(value=owner, attr=name)) if name in _CHANGES_IN_PLACE:
                yield _root(owner), node.lineno, ""
        for part in (part for target in targets for part in ast.walk(target)):
            if isinstance(getattr(part, "ctx", None), ast.Store) and isinstance(part, ast.expr):
                yield _root(part), part.lineno, exemption


def _current_call() -> tuple[object, str, str]:
    """Return the frame and the name of the port's function that the user called, and where."""
    frame: Any = sys._getframe()
    while frame.f_back.f_code.co_filename.startswith(_PACKAGE):
        frame = frame.f_back
    name = getattr(frame.f_locals.get("function"), "__name__", frame.f_code.co_name)  # A decorator.
    caller = frame.f_back
    return frame, name, f"{Path(caller.f_code.co_filename).name}, line {caller.f_lineno}"


def traced(script: Path, mains: Collection[str] = ("main",)) -> ScriptResult:
    """Run a script in this process. The variables of the functions `mains` count as its own."""
    file, ticks = str(script), count(1)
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
    last_change = {name: (last_run[line], line, exemption) for name, line, exemption in changes}
    found = {
        name: (*last_change.get(name, (0, 0, "")), value)
        for scope in scopes.values()
        for name, value in scope.items()
        if not (name.startswith("_") or callable(value) or isinstance(value, ModuleType))
    }
    in_order = sorted(found.items(), key=lambda item: item[1][0])
    variables = {name: Variable(comparable(v), line, why) for name, (_, line, why, v) in in_order}
    return ScriptResult(variables, draws)


def main(script: str, other_main: str, result: str) -> None:
    """Be the child process: run the script as Python would, and write down what came of it."""
    sys.argv[:], sys.path[:0] = [script], [str(Path(script).parent)]
    outcome: ScriptResult | str
    try:
        outcome = traced(Path(script), ("main", Path(script).stem, other_main))
    except (Exception, SystemExit) as error:
        lines = [
            f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == script
        ]
        line = f", line {lines[-1]}" if lines else ""
        outcome = f"{Path(script).name}{line}: {type(error).__name__}: {error}"
    Path(result).write_bytes(pickle.dumps(outcome))


def run_python(script: Path, other_main: str, seconds: float | None) -> ScriptResult:
    """Run a script in its own folder and in a fresh Python, which starts from seed 0."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        result, script = Path(folder, "outcome"), script.resolve()
        paths = (str(Path(entry).resolve()) for entry in sys.path)
        child = Child(
            script.name,
            [sys.executable, "-c", _START, str(script), other_main, str(result), *paths],
            cwd=script.parent,
            env=os.environ | {"MPLBACKEND": "Agg", "PYTHONUTF8": "1"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            with child.time_limit(seconds):
                status = child.process.wait()
        finally:
            child.end()
        if not result.exists():
            raise GMMError(f"{script.name} ended Python with status {status}. Run it by itself.")
        outcome = pickle.loads(result.read_bytes())
    if isinstance(outcome, str):
        raise GMMError(outcome)
    return outcome
