"""The reading of the caller's bytecode. This file needs only NumPy and pytest, on any Python."""

import ast
import asyncio
import functools
import inspect
import subprocess
import sys
import types
from concurrent.futures import ThreadPoolExecutor

import pytest

import gmm_matlab_port as gmm
from gmm_matlab_port.arguments.options import accepts_pairs
from gmm_matlab_port.arguments.outputs import outputs

ROWS = ["row 1", "row 2"]


@accepts_pairs()
def three(x=0, *pairs, Option=None, nargout=1):
    return outputs(nargout, ROWS, "second", "third")


class Model:
    @accepts_pairs()
    def method(self, x=0, *, Option=None, nargout=1):
        return outputs(nargout, ROWS, "second", "third")


@pytest.fixture(autouse=True)
def _own_module(monkeypatch):
    """Python compiles a call on a name in another way if it has seen that name imported."""
    monkeypatch.setitem(sys.modules, "own_module", types.SimpleNamespace(three=three, other=three))


SCOPES = {
    "notebook": None,
    "module": "{}",
    "function": "def f(alias=alias):\n {}\n return a, b\na, b = f()",
    "closure": "def f(three, alias, model):\n def g():\n  {}\n  return a, b\n return g()\n"
    "a, b = f(three, alias, model)",
    "class": "class C:\n {}\na, b = C.a, C.b",
    "coroutine": "async def f():\n {}\n return a, b\na, b = run(f())",
    # Past 256 names and constants, instructions get a prefix.
    "long": "".join(f"v{i} = {i}.5;" for i in range(300)) + "\n{}",
    # The interpreter rewrites the instructions that run often.
    "hot": "def f():\n for _ in range(100):\n  {}\n  seen.add((str(a), str(b)))\n return a, b\n"
    "seen = set()\na, b = f()\nassert len(seen) == 1",
}


def run(line, scope="{}"):
    names = {
        "three": three,
        "alias": three,
        "model": Model(),
        "Model": Model,
        "bound": Model().method,
        "box": types.SimpleNamespace(three=three, other=three, list=list, sorted=sorted),
        "partial": functools.partial(three, Option=1),
        "table": [three],
        "run": asyncio.run,
    }
    if scope is None:  # As a notebook does, which compiles one statement at a time.
        exec("import own_module as module", names)
        for statement in ast.parse(line).body:
            exec(compile(ast.Interactive([statement]), "cell", "single"), names)
    else:
        exec("import own_module as module\n" + scope.format(line), names)
    return [names["a"], names["b"]]


@pytest.mark.parametrize("scope", SCOPES.values(), ids=SCOPES)
def test_unpacking_asks_for_outputs(scope):
    for line in [
        "a, b = three()",
        "[a, b] = three(1, 'Option', 2)",
        "a, b, _ = three(x=1, opt=[1, 2])",
        "a, b = three(*[1], **dict(Option=2))",
        "a, b = three(three(1) if alias else [i for i in range(3)])",
        "a, b = three(\n1,\n)",
        "a, b = three() if alias else three(1)",
        "a, b = three() if not alias else three(1)",
        "a, b = box.three(1)",
        "a, b = box.other(1)",
        "a, b = model.method(1)",
        "a, b = model.method(*[1])",
        *(
            f"a, b = {callee}({arguments})"
            for callee in ("module.three", "module.other", "box.other", "model.method", "alias")
            for arguments in ("Option=5", "1, Option=alias", "1,\nOption=5,\n", "1, **{'opt': 5}")
        ),
        "a, b = Model().method(1, Option=5)",
        "a, b = (model\n.method(1, Option=5))",
        "a, b = Model().method()",
        "a, b = (Model()\n.method(1))",
        "a, b = alias(1)",
        "a, b = alias(alias)",
        "a, b = bound()",
        "a, b = partial(1)",
        "[a] = three(); b = 'second'",
        "a, b = three(), 'second'",
    ]:
        assert run(line, scope) == [ROWS, "second"], line


@pytest.mark.parametrize("scope", SCOPES.values(), ids=SCOPES)
def test_other_unpacking_is_left_alone(scope):
    for line in [
        "a, b = list(map(three, [1, 2]))",
        "a, b = box.list(map(three, [1, 2]))",
        "a, b = tuple(map(model.method, [1, 2]))",
        "a, b = box.sorted(map(three, [1, 2]), key=len)",
        "a, b = map(three, [1, 2])",
        "a, b = [three(i) for i in (1, 2)]",
        "a, b = three(1), three(2)",
        "a, b, _, _ = three(1), three(2), three(3), three(4)",
    ]:
        assert run(line, scope) == [ROWS, ROWS], line
    for line in ["a, b = three(nargout=1)", "a, b = list(three())", "c = three(); a, b = c"]:
        assert run(line, scope) == ROWS, line


def test_an_explicit_nargout_wins():
    assert run("a, *b = three(nargout=3)") == [ROWS, ["second", "third"]]
    with pytest.raises(ValueError, match="too many values"):
        run("a, b = three(nargout=3)")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("a, b, c, d = three()", "4 were asked for.*at most 3"),
        ("a, *b = three()", "starred"),
        ("a, b = table[0]()", "Pass nargout"),
    ],
)
def test_what_cannot_be_known_is_refused(line, cause):
    with pytest.raises(gmm.GMMError, match=cause):
        run(line)


def test_a_call_from_a_pool_has_one_output():
    with ThreadPoolExecutor(1) as pool:
        first, second = pool.map(three, [1, 2])
    assert first == second == ROWS


def test_without_column_numbers_it_stops_and_says_why():
    line = "from gmm_matlab_port import confusionmat; a, b = confusionmat([1, 2], [1, 2])"
    command = [sys.executable, "-X", "no_debug_ranges", "-B", "-c", line]
    assert "Pass nargout" in subprocess.run(command, capture_output=True, text=True).stderr


def test_every_public_nargout_follows_the_unpacking():
    public = [getattr(gmm, name) for name in gmm.__all__]
    methods = [m for item in public if inspect.isclass(item) for m in vars(item).values()]
    functions = [f for f in public + methods if inspect.isfunction(f)]
    several = [f for f in functions if "nargout" in inspect.signature(f).parameters]
    assert len(several) > 10
    assert [f for f in several if f.__code__ is not three.__code__] == []
