"""A copy of the reference program under Octave, with Python's random draws and no graphics."""

import shutil
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Floats
from ..errors import GMMError, listed
from .session import Octave

FUNCTIONS = (
    "Generate_Sample",
    "Init_Kmeans",
    "Init_Random",
    "Init_Random2",
    "Exception",
    "Maximization",
    "draw",
    "demo",
)
_HARNESS, _STAND_INS = (Path(__file__).with_name(name) for name in ("harness", "stand_ins"))
_ABSORBED = (
    "figure clf close hold xlabel ylabel zlabel title grid axis box subplot drawnow pause clc "
    "scatter plot3 text xlim ylim gca gcf saveas print ishghandle have_window_system set"
)
_ABSORBER = """function varargout = {name}(varargin)
varargout = num2cell(true(1, nargout));
end
"""
# These take the place of the program's own files while its demo runs.
_CHOSEN_START = """function [W, M, V] = {name}(varargin)
start = port_store('start');
if strcmp(start, 'Init_Kmeans')
    [W, M, V] = own_Init_Kmeans(port_store('X'), 3);
    W = W(1:3);
else
    [W, M, V] = feval(['own_', start]);
end
end
"""
_RECORDERS = {
    "Generate_Sample": "function X = Generate_Sample(varargin)\n"
    "X = own_Generate_Sample(varargin{:});\nport_store('X', X);\nend\n",
    "Maximization": "function [W, M, V] = Maximization(varargin)\n"
    "[W, M, V] = own_Maximization(varargin{:});\nport_store('parameters', {W, M, V});\nend\n",
    **{name: _CHOSEN_START.format(name=name) for name in FUNCTIONS if name.startswith("Init_")},
}


def reference_folder() -> Path:
    """Return the folder of this project's .m files: inside an installed package, or beside it."""
    package = Path(__file__).parents[1]
    return next(
        p for p in (package / "matlab_reference", package.parent / "matlab_reference") if p.is_dir()
    )


def functions_in(source: Path | None) -> tuple[str, ...]:
    """Return the functions that a folder has, in any letter case, and so can be compared."""
    own = {path.stem.lower() for path in (source or reference_folder()).glob("*.m")}
    present = tuple(name for name in FUNCTIONS if name.lower() in own)
    if not present:
        files = listed((f"{name}.m" for name in FUNCTIONS), "or")
        raise GMMError(f"{source} is not a folder with any of {files}.")
    return present


class Line(NamedTuple):
    """One plotted line."""

    x: Floats
    y: Floats
    style: str


class Result(NamedTuple):
    """A call's outputs, and what it drew or last estimated on the way."""

    outputs: list[Floats]
    lines: list[Line]
    legend: list[str]
    parameters: list[Floats]


def _items(cell: Any) -> list[Any]:
    return list(cell.flat) if np.size(cell) else []


class Program:
    """The .m files of a folder. Those that it lacks are taken from this project.

    Attributes
    ----------
    is_reference : bool
        Whether these are this project's own files.
    """

    def __init__(self, octave: Octave, source: Path | None = None) -> None:
        self.is_reference, source = source is None, source or reference_folder()
        self._octave = octave
        home = octave.folder / f"program{len(list(octave.folder.glob('program*')))}"
        self._plain, self._for_demo = home / "plain", home / "demo"
        shutil.copytree(reference_folder(), self._plain, copy_function=shutil.copyfile)
        for folder in (self._plain, self._plain / "private"):
            folder.chmod(0o700)  # The installation may be read-only, and copytree copies that.
        for path in (*source.glob("*.m"), *source.glob("private/*.m")):
            name = next((f"{f}.m" for f in FUNCTIONS if f.lower() == path.stem.lower()), path.name)
            shutil.copyfile(path, self._plain / path.parent.relative_to(source) / name)
        for path in _STAND_INS.glob("*.m"):
            shutil.copyfile(path, self._plain / path.name)
        for name in _ABSORBED.split():
            (self._plain / f"{name}.m").write_text(_ABSORBER.format(name=name))
        shutil.copytree(self._plain, self._for_demo)
        for name, text in _RECORDERS.items():
            (self._for_demo / f"{name}.m").replace(self._for_demo / f"own_{name}.m")
            (self._for_demo / f"{name}.m").write_text(text)
        octave.call("addpath", _HARNESS.as_posix(), nout=0)

    def call(self, name: str, count: int, *args: Any, **supplies: Any) -> Result:
        """Call a function for `count` outputs. `supplies` is what the stand-ins hand out."""
        folder = self._for_demo if name == "demo" else self._plain
        arguments = tuple(np.array(arg, np.float64, ndmin=2) for arg in args)
        request = (folder.as_posix(), name, float(count), arguments, {"none": 0.0, **supplies})
        outputs, lines, legend, parameters = map(
            _items, self._octave.call("port_call", *request, nout=4)
        )
        return Result(
            [np.atleast_2d(output) for output in outputs],
            [Line(np.ravel(x), np.ravel(y), style) for x, y, style in map(_items, lines)],
            legend,
            [np.atleast_2d(parameter) for parameter in parameters],
        )
