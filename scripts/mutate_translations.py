"""Plant slips in faithful translations, and count those that `compare` lets pass.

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
import shutil
import sys
import tempfile
import tomllib
import warnings
from collections import Counter
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest import mock

import numpy as np

import gmm_matlab_port as gmm
from gmm_matlab_port.octave import compare_scripts

ROOT = Path(__file__).resolve().parents[1]
EXAMPLES = ROOT / "examples" / "migration"
# Python's variables in the examples that hold no result: those of loops, and steps on the way.
HELPERS = {
    "choose_k": ["j", "k"],
    "gibbs_sampler": ["sweep", "c", "i"],
    "handwritten_em": ["i", "c", "step", "loglik"],
    "model_per_class": ["c", "rows", "model"],
    "score_new_rows": ["row"],
}
OPERATORS: dict[type, type] = {
    **{ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult},
    **{ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.Eq: ast.NotEq, ast.BitAnd: ast.BitOr},
}
WORDS = {
    **{"F": "C", "diagonal": "full", "stable": "quicksort"},
    **{"min": "max", "max": "min", "mean": "sum", "sum": "mean", "std": "var"},
    **{"argmax": "argmin", "argmin": "argmax", "floor": "ceil", "cos": "sin"},
}


def pairs() -> dict[str, dict[str, Any]]:
    """Return the two texts of each pair, with its options and its helpers."""
    examples = {
        path.stem: {
            "m": path.read_text(),
            "py": path.with_suffix(".py").read_text(),
            "helpers": HELPERS.get(path.stem, []),
        }
        for path in sorted(EXAMPLES.glob("*.m"))
    }
    return examples | tomllib.loads((ROOT / "tests/fixtures/script_pairs.toml").read_text())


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
        case ast.Call(keywords=keywords):
            yield from (("keywords", [k for k in keywords if k is not gone]) for gone in keywords)


def mutants(text: str) -> list[str]:
    """Return the script with each constant, operator, option and axis changed in turn."""
    tree, found = ast.parse(text), []
    for node in list(ast.walk(tree)):
        for name, value in list(_changes(node)):
            with mock.patch.object(node, name, value):
                found.append(ast.unparse(tree))
    return found


def _numbers(text: str) -> list[float]:
    return [float(word) for word in re.findall(r"-?\d+\.?\d*(?:e[-+]?\d+)?|nan|inf", text)]


def _flat(value: Any, helpers: list[str]) -> list[Any]:
    if isinstance(value, gmm.gmdistribution):
        value = [value.mu, value.Sigma, value.ComponentProportion]
    elif isinstance(value, gmm.cvpartition):
        value = value.folds
    elif dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, dict):
        value = [
            [name, item]
            for name, item in value.items()
            if not (name in helpers or name.startswith("_"))
            and not (callable(item) or isinstance(item, ModuleType))
        ]
    if isinstance(value, list | tuple):
        return [part for item in value for part in _flat(item, helpers)]
    if isinstance(value, np.ndarray):
        return [str(value.squeeze().shape), *value.ravel().tolist()]
    return [value]


def results(text: str, helpers: list[str]) -> list[Any] | None:
    """Return all that a Python script sets, prints and writes, or None if it fails."""
    printed = io.StringIO()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        shutil.copy(EXAMPLES / "eruption_model.mat", ".")
        Path("script.py").write_text(text)
        gmm.rng("default")
        try:
            with contextlib.redirect_stdout(printed), warnings.catch_warnings(action="ignore"):
                variables = runpy.run_path("script.py", run_name="__main__")
        except Exception:
            return None
        written = [p.read_text() for p in sorted(Path().iterdir()) if p.suffix in (".csv", ".txt")]
    # A time and the display of a fit are no results.
    own = re.sub(r"[\d.]+ s for|\d+ iterations, log-likelihood.*", "", printed.getvalue())
    return _flat([variables, *map(_numbers, (own, *written))], helpers)


def are_alike(first: list[Any], second: list[Any]) -> bool:
    """Return whether two results differ by no more than rounding."""
    return len(first) == len(second) and all(
        a == b or (isinstance(a, float) and isinstance(b, float) and abs(a - b) <= 1e-7 * abs(a))
        for a, b in zip(first, second, strict=True)
    )


@contextlib.contextmanager
def _remembering_the_reference() -> Iterator[None]:
    """Run the .m side only once for each of its variations, as it is the same for all mutants."""
    module = import_module(compare_scripts.__module__)
    isolated, runs = module._isolated, {}

    def remembered(script: Path, runner: Any, *others: Any) -> Any:
        key = str(runner.keywords)
        if script.suffix == ".py" or key not in runs:
            runs[key] = isolated(script, runner, *others)
        return copy.deepcopy(runs[key])

    with mock.patch.object(module, "_isolated", remembered):
        yield


def trial(pair: dict[str, Any], count: int, seed: int) -> Iterator[tuple[str, str, str]]:
    """Yield the kind, the verdict and the text: of the translation, and of mutants that run."""
    helpers, candidates = pair.get("helpers", []), mutants(pair["py"])
    random.Random(seed).shuffle(candidates)
    expected = results(pair["py"], helpers)
    assert expected is not None
    with tempfile.TemporaryDirectory() as name, _remembering_the_reference():
        reference, script = Path(name, "pair", "a.m"), Path(name, "pair", "a.py")
        reference.parent.mkdir()
        reference.write_text(pair["m"])
        shutil.copy(EXAMPLES / "eruption_model.mat", reference.parent)

        def verdict(text: str) -> str:
            script.write_text(text)
            try:
                return compare_scripts(reference, script, **pair.get("options", {})).verdict
            except gmm.GMMError:
                return "error"

        yield "faithful", verdict(pair["py"]), pair["py"]
        while count and candidates:
            if (found := results(text := candidates.pop(), helpers)) is not None:
                yield "harmless" if are_alike(expected, found) else "changes", verdict(text), text
                count -= 1


def main(count: int = 36, seed: int = 0) -> int:
    """Print the verdicts on each kind of script, and each that is wrong."""
    total: Counter[tuple[str, str]] = Counter()
    wrong = 0
    for name, pair in pairs().items():
        lines = ast.unparse(ast.parse(pair["py"])).splitlines()
        for kind, verdict, text in trial(pair, count, seed):
            total[kind, verdict] += 1
            if (kind == "changes") == (verdict == "agree"):
                wrong += kind != "harmless"
                changed = [line for line in text.splitlines() if line not in lines]
                print(f"{name}: {kind}, {verdict}: {changed}", flush=True)
    for (kind, verdict), number in sorted(total.items()):
        print(f"{kind:10}{verdict:12}{number:5}")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
