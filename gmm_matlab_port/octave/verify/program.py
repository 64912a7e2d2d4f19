"""A copy of the reference program under Octave, which reports what it draws and estimates."""

import io
import shutil
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import Any

import numpy as np

from ...core.arrays import Floats
from ...errors import GMMError, GMMWarning, listed
from ..compare.figures.matlab_plots import plot_call, series_of
from ..session.child import DEFAULT_SECONDS
from ..session.scratch import Scratch
from ..session.session import Octave

RULES = Path(__file__).with_name("gmm_port_rules.m")
"""The script that checks the inferred rules, for whoever has MATLAB."""
_PACKAGE = Path(__file__).parents[2]
REFERENCE = next(filter(Path.is_dir, (f / "matlab_reference" for f in (_PACKAGE, _PACKAGE.parent))))
"""The folder of this project's .m files: inside an installed package, or beside it."""
FUNCTIONS = sorted(path.stem for path in REFERENCE.glob("*.m"))
# These take the place of the program's own files while its demo runs.
_CHOSEN_START = """function [W, M, V] = NAME(varargin)
inputs = merge(strcmp(port_store('start'), 'own_Init_Kmeans'), {port_store('X'), 3}, {});
[W, M, V] = feval(port_store('start'), inputs{:});
W = W(1:3);
end
"""
_RECORDERS = {
    "Generate_Sample": "function X = Generate_Sample(varargin)\n"
    "X = own_Generate_Sample(varargin{:});\nport_store('X', X);\nend\n",
    "Maximization": "function [W, M, V] = Maximization(varargin)\n"
    "[W, M, V] = own_Maximization(varargin{:});\nport_store('parameters', {W, M, V});\nend\n",
    **{name: _CHOSEN_START.replace("NAME", name) for name in FUNCTIONS if name.startswith("Init_")},
}


def functions_in(source: Path | None) -> tuple[str, ...]:
    """Return the functions that a folder has, in any letter case, and so can be compared."""
    own = {path.stem.lower() for path in (source or REFERENCE).glob("*.m")}
    present = tuple(name for name in FUNCTIONS if name.lower() in own)
    if not present:
        files = listed((f"{name}.m" for name in FUNCTIONS), "or")
        raise GMMError(f"{source} is not a folder with any of {files}.")
    return present


def _copy_program(source: Path, home: Path) -> None:
    """Fill home/plain with the files of `source` over this project's, and home/demo to match."""
    plain = home / "plain"
    for_demo = home / "demo"
    (plain / "private").mkdir(parents=True)
    for folder in (REFERENCE, source):
        for path in (*folder.glob("*.m"), *folder.glob("private/*.m")):
            name = next((f"{f}.m" for f in FUNCTIONS if f.lower() == path.stem.lower()), path.name)
            shutil.copyfile(path, plain / path.parent.relative_to(folder) / name)
    shutil.copytree(plain, for_demo)
    for name, text in _RECORDERS.items():
        (for_demo / f"{name}.m").replace(for_demo / f"own_{name}.m")
        (for_demo / f"{name}.m").write_text(text)


class Program:
    """The .m files of a folder, ready to call. With `is_reference`, they are this project's own."""

    def __init__(self, octave: Octave, home: Path, is_reference: bool) -> None:
        self._octave = octave
        self._home = home
        self.is_reference = is_reference
        octave.bridge.call("port_store", 0, "figures", "record")

    def call(self, name: str, count: int, *args: Any, seed: int = 0) -> list[Floats]:
        """Call a function for `count` outputs."""
        arguments = [np.array(arg, np.float64, ndmin=2) for arg in args]
        folder = self._home / ("demo" if name == "demo" else "plain")
        self._octave.call("cd", str(folder), nargout=0)
        quiet = warnings.catch_warnings(action="ignore", category=GMMWarning)
        with redirect_stdout(io.StringIO()), quiet:
            return self._octave.call_stored(name, count, arguments, seed)

    def demo(self, start: str, seed: int) -> list[Floats]:
        """Return the demo's L and count from the start of this name, and its last W, M and V."""
        self._octave.call("port_store", "start", f"own_{start}")
        self._octave.call("port_store", "parameters", [None] * 3)
        outputs = self.call("demo", 2, seed=seed)
        return [*outputs, *self._octave.call_stored("port_store", 1, ["parameters"])[0].flat]

    def draw(self, *args: Any) -> tuple[list[Any], list[str]]:
        """Return the coordinates and the style of each line that `draw` plots, and its legend."""
        self._octave.call_stored("port_plotted", 0, [])
        self.call("draw", 0, *args)
        lines: list[Any] = []
        legend = []
        for call in self._octave.call_stored("port_plotted", 1, [])[0].flat:
            name, _, *given = call.flat
            if name == "plot":
                with suppress(LookupError, ValueError):  # Its lines then count as missing.
                    lines += series_of(plot_call(name, given))
            elif name == "legend":
                legend += [
                    word for item in given for word in np.ravel(item) if isinstance(word, str)
                ]
        return lines, legend


@contextmanager
def opened(source: Path | None = None, seconds: float = DEFAULT_SECONDS) -> Iterator[Program]:
    """Yield the program in a folder. The files that it lacks are taken from this project."""
    with Scratch() as scratch:
        _copy_program(source or REFERENCE, scratch.folder)
        with Octave(scratch.folder, seconds) as octave:
            octave.watch(scratch)
            yield Program(octave, scratch.folder, source is None)
