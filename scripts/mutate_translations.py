"""Plant errors in faithful translations, and count those that `compare` lets pass.

    python scripts/mutate_translations.py [MUTANTS_OF_EACH_PAIR [SEED]]

Whether a mutant changes a result is judged by running it beside the unchanged Python.
"""

import ast
import contextlib
import copy
import dataclasses
import io
import random
import re
import runpy
import sys
import tempfile
import tomllib
import warnings
from collections import Counter
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple
from unittest import mock

import numpy as np
from matplotlib import pyplot
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from scipy.spatial.distance import directed_hausdorff

import gmm_matlab_port as gmm
from gmm_matlab_port.octave import Report, compare_scripts

ROOT = Path(__file__).resolve().parents[1]
EXAMPLES = ROOT / "examples" / "migration"
PROJECTS = ROOT / "tests" / "fixtures" / "projects"
# Python's variables that hold no result: those of loops, times, and steps that MATLAB lacks.
HELPERS = {
    "choose_k": ["j", "k"],
    "gibbs_sampler": ["sweep", "c", "i"],
    "handwritten_em": ["i", "c", "step", "loglik"],
    "model_per_class": ["c", "rows", "model"],
    "score_new_rows": ["row"],
    "table_of_clusters": ["measured"],
    "sort_spikes": ["t0", "elapsed", "k", "c", "u", "f", "ax", "out", "mean_wave"],
    "run_em": ["start", "it", "k", "ax", "E"],
}
OPTIONS = {"run_em": {"atol": 1e-11, "ignore": ["E"]}}
OPERATORS: dict[type, type] = {
    **{ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult},
    **{ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.Eq: ast.NotEq, ast.BitAnd: ast.BitOr},
}
WORDS = {
    **{"F": "C", "diagonal": "full", "stable": "quicksort", "\t": ",", "meanWave": "sdWave"},
    **{"min": "max", "max": "min", "mean": "sum", "sum": "mean", "std": "var"},
    **{"argmax": "argmin", "argmin": "argmax", "floor": "ceil", "cos": "sin"},
}
OUTPUTS = ("print", "write", "save", "savetxt", "savefig", "plot", "scatter", "gscatter", "contour")
NO_RESULTS = r"[\d.]+ s for|.*Done in.*|\d+ iterations, log-likelihood.*"
"""What Python may omit or reword: times, and the display of a fit."""
DISPLAY = re.compile(r"print\(('\w+ =', )?\w+\)")
"""The display of a variable, which Python may omit too, because the variable is compared."""
VISIBLE = 1 / 200
"""A figure has changed if something moved by this share of its range."""


class Pair(NamedTuple):
    """A script and its translation, the files of both, and what `compare` needs to be told."""

    name: str
    files: dict[str, bytes]
    options: dict[str, Any]
    helpers: list[str]


class Outcome(NamedTuple):
    """All that a Python script sets, prints and writes, and the points of each of its axes."""

    values: list[Any]
    drawn: list[Any]


def pairs() -> dict[str, Pair]:
    """Return the examples, the two projects, and the small pairs."""
    found = {}
    for script in (*sorted(EXAMPLES.glob("*.m")), *sorted(PROJECTS.glob("*/*.m"))):
        if script.with_suffix(".py").exists():
            name = script.stem
            paths = [path for path in script.parent.rglob("*.*") if path.suffix != ".pyc"]
            if script.parent == EXAMPLES:
                paths = [p for p in paths if p.stem == name or p.suffix not in (".m", ".py")]
            files = {str(path.relative_to(script.parent)): path.read_bytes() for path in paths}
            found[name] = Pair(name, files, OPTIONS.get(name, {}), HELPERS.get(name, []))
    small = tomllib.loads((ROOT / "tests/fixtures/script_pairs.toml").read_text())
    for name, pair in small.items():
        files = {f"{name}.{ending}": pair[ending].encode() for ending in ("m", "py")}
        found[name] = Pair(name, files, pair.get("options", {}), pair.get("helpers", []))
    return found


def _is_output(node: ast.AST) -> bool:
    function = getattr(node, "func", None)
    return getattr(function, "id", getattr(function, "attr", "")) in OUTPUTS


def _changes(node: ast.AST) -> Iterator[tuple[str, Any]]:
    match node:
        case ast.Constant(value=bool(value)):
            yield "value", not value
        case ast.Constant(value=int(value)):
            yield from (("value", value + 1), ("value", value - 1))
        case ast.Constant(value=float(value)):
            yield from (("value", value * 2), ("value", value * 1.001))
        case ast.Constant(value=str(word)) if word in WORDS:
            yield "value", WORDS[word]
        case ast.Attribute(attr=word) if word in WORDS:
            yield "attr", WORDS[word]
        case ast.BinOp(op=operator) if type(operator) in OPERATORS:
            yield "op", OPERATORS[type(operator)]()
        case ast.Compare(ops=[comparison]) if type(comparison) in OPERATORS:
            yield "ops", [OPERATORS[type(comparison)]()]
        case ast.FormattedValue(value=value):
            yield "value", ast.BinOp(value, ast.Mult(), ast.Constant(2))
        case ast.JoinedStr(values=[ast.Constant(value=str()), *_] as parts):
            yield "values", [ast.Constant("Not "), *parts]
        case ast.Expr(value=call) if _is_output(call):
            yield "value", ast.Constant(None)
        case ast.Call(args=given, keywords=keywords):
            yield from (("keywords", [k for k in keywords if k is not gone]) for gone in keywords)
            if _is_output(node) and given[1:]:
                yield "args", [given[1], given[0], *given[2:]]


def mutants(pair: Pair) -> list[tuple[str, str]]:
    """Return each Python file with each constant, operator, option and output changed in turn."""
    found = []
    for file in sorted(name for name in pair.files if name.endswith(".py")):
        tree = ast.parse(pair.files[file])
        for node in [node for node in ast.walk(tree) if not DISPLAY.fullmatch(ast.unparse(node))]:
            for name, value in list(_changes(node)):
                with mock.patch.object(node, name, value):
                    found.append((file, ast.unparse(tree)))
    return found


def _tokens(text: str) -> list[Any]:
    pieces = re.findall(r"(-?\d+\.?\d*(?:e[-+]?\d+)?)|([A-Za-z]+|[,\t])", text)
    return [float(number) if number else word for number, word in pieces]


def _flat(value: Any, helpers: list[str]) -> list[Any]:
    if isinstance(value, gmm.gmdistribution):
        value = [value.mu, value.Sigma, value.ComponentProportion]
    elif isinstance(value, gmm.cvpartition):
        value = value.folds
    elif dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    elif hasattr(value, "to_dict"):
        value = value.to_dict()
    if isinstance(value, dict):
        value = [
            [name, item]
            for name, item in value.items()
            if not (name in helpers or str(name).startswith("_"))
            and not (callable(item) or isinstance(item, ModuleType | Artist))
        ]
    if isinstance(value, list | tuple):
        return [part for item in value for part in _flat(item, helpers)]
    if isinstance(value, np.ndarray):
        return [str(value.squeeze().shape), *_flat(value.ravel().tolist(), helpers)]
    return [] if isinstance(value, Artist) else [value]


def _content(path: Path) -> Any:
    if path.suffix in (".csv", ".txt"):
        return _tokens(path.read_text())
    readers = {".mat": gmm.load, ".xlsx": gmm.readtable}
    return readers.get(path.suffix, str)(path)


def _points(ax: Axes) -> Any:
    """Return what axes show as points, with many along each line."""
    points = [np.empty((0, 2))]
    for line in ax.lines:
        ends = np.asarray(line.get_xydata())
        is_joined = line.get_linestyle() != "None"
        points += list(np.linspace(ends[:-1], ends[1:], 200)) if is_joined else [ends]
    points += [np.asarray(dots.get_offsets()) for dots in ax.collections]
    for bars in ax.containers:
        points += [np.array([[bar.get_center()[0], bar.get_height()] for bar in bars])]
    stacked = np.vstack(points)
    return stacked[np.isfinite(stacked).all(axis=1)]


def write_files(files: dict[str, bytes], folder: Path) -> None:
    """Write a project into a folder."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def outcome(pair: Pair) -> Outcome | None:
    """Run the Python side by itself. Return None if it fails."""
    printed = io.StringIO()
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        mock.patch.object(sys, "path", [folder, *sys.path]),
        mock.patch.object(sys, "dont_write_bytecode", True),
        mock.patch.object(Axes, "contour", autospec=True, side_effect=Axes.contour) as contours,
    ):
        write_files(pair.files, Path())
        gmm.rng("default")
        pyplot.close("all")
        try:
            with contextlib.redirect_stdout(printed), warnings.catch_warnings(action="ignore"):
                variables = runpy.run_path(f"{pair.name}.py", run_name="__main__")
        except Exception:
            return None
        finally:
            for file in pair.files:
                sys.modules.pop(Path(file).stem, None)
        paths = sorted(path for path in Path().rglob("*.*") if str(path) not in pair.files)
        written = [[str(path), _content(path)] for path in paths]
    axes = [ax for number in pyplot.get_fignums() for ax in pyplot.figure(number).axes]
    axes = [ax for ax in axes if ax.has_data()]
    grids = [call.args[3] for call in contours.call_args_list if len(call.args) > 3]
    grids += [image.get_array() for ax in axes for image in ax.images]
    own = re.sub(NO_RESULTS, "", printed.getvalue())
    values = _flat([variables, _tokens(own), written, grids], pair.helpers)
    return Outcome(values, list(map(_points, axes)))


def _looks_the_same(first: Any, second: Any) -> bool:
    if not (len(first) and len(second)):
        return len(first) == len(second)
    span = np.ptp(first, axis=0) + 1e-9
    orders = ((first / span, second / span), (second / span, first / span))
    return all(directed_hausdorff(*order)[0] < VISIBLE for order in orders)


def are_alike(first: Outcome, second: Outcome, atol: float) -> bool:
    """Return whether two outcomes differ by no more than rounding, and than a pixel or two."""
    if list(map(len, first)) != list(map(len, second)):
        return False
    for a, b in zip(first.values, second.values, strict=True):
        are_floats = isinstance(a, float) and isinstance(b, float)
        if not (np.isclose(a, b, 1e-7, atol, equal_nan=True) if are_floats and a != b else a == b):
            return False
    return all(map(_looks_the_same, first.drawn, second.drawn))


@contextlib.contextmanager
def remembering_the_reference() -> Iterator[None]:
    """Run the .m side only once for each of its variations, as it is the same for all mutants."""
    module = import_module(compare_scripts.__module__)
    isolated = module._isolated
    runs: dict[str, Any] = {}

    def remembered(homes: Any, allowed: Any, script: Path, runner: Any, *others: Any) -> Any:
        key = f"{script.read_bytes()!r} {runner.keywords}"
        if script.suffix == ".py" or key not in runs:
            runs[key] = isolated(homes, allowed, script, runner, *others)
        return copy.deepcopy(runs[key])

    with mock.patch.object(module, "_isolated", remembered):
        yield


def report_on(pair: Pair) -> Report:
    """Compare a pair, in a folder of its own."""
    with tempfile.TemporaryDirectory() as name:
        script = Path(name, "project", pair.name)
        write_files(pair.files, script.parent)
        return compare_scripts(f"{script}.m", f"{script}.py", **pair.options)


def trial(pair: Pair, count: int, seed: int) -> Iterator[tuple[str, str, list[str]]]:
    """Yield the kind, the verdict and the changed lines: of the pair, and of mutants that run."""
    candidates = mutants(pair)
    random.Random(seed).shuffle(candidates)
    expected = outcome(pair)
    assert expected is not None
    with remembering_the_reference():
        yield "faithful", report_on(pair).verdict, []
        while count and candidates:
            file, text = candidates.pop()
            mutant = pair._replace(files=pair.files | {file: text.encode()})
            if (found := outcome(mutant)) is None:
                continue
            try:
                verdict = report_on(mutant).verdict
            except gmm.GMMError:
                verdict = "error"
            before = ast.unparse(ast.parse(pair.files[file])).splitlines()
            changed = [line for line in text.splitlines() if line not in before]
            is_harmless = are_alike(expected, found, pair.options.get("atol", 0))
            yield "harmless" if is_harmless else "changes", verdict, changed
            count -= 1


def main(count: int = 36, seed: int = 0) -> int:
    """Print the verdicts on each kind of script, and each that is wrong."""
    pyplot.switch_backend("Agg")
    total: Counter[tuple[str, str]] = Counter()
    wrong = 0
    for name, pair in pairs().items():
        for kind, verdict, changed in trial(pair, count * (1 + 2 * (len(pair.files) > 5)), seed):
            total[kind, verdict] += 1
            if (kind == "changes") == (verdict == "agree"):
                wrong += kind != "harmless"
                print(f"{name}: {kind}, {verdict}: {changed}", flush=True)
    for (kind, verdict), number in sorted(total.items()):
        print(f"{kind:10}{verdict:12}{number:5}")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
