"""Running the .m side of a comparison, to learn all of its results."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...arguments.arrays import is_pandas
from ...files.mat.values import is_container, leaves
from ..adapt.stand_ins import GRAPHICS
from ..adapt.tables import text_of
from ..adapt.variables import variables_of
from ..session.draws import Record
from ..session.scratch import Scratch, without_mirror
from ..session.session import Octave
from ..session.short_format import shown_digits
from .calls import CallLog, FunctionCall
from .figures.matlab_figures import Figures
from .printed import ANY_NUMBER, Line, lines_in
from .run import Run
from .values import NotData, comparable

_SERVED_TEXT = "\x0e{}\x0f"
_NOT_OWN = re.compile(_SERVED_TEXT.format("(?s:.*?)") + r"| Columns? \d+( \w+ \d+)?:")
_DISPLAY = re.compile("\x10(\\d+)\x11[^\x12]*\x12")
_PRINTING = ("disp", "display", "fprintf")
_LONGEST_ROW_SHOWN = 10
"""Of what a cell or a struct holds, MATLAB shows only short rows."""


class Setup(NamedTuple):
    """How to run the reference."""

    seconds: float | None
    ignore_printed: bool = False
    ignore_figures: bool = False
    delay: float = 0
    """Each reading of the clock puts it forward by so many seconds."""
    is_varied: bool = False
    """Whether figures that are not drawn give other values."""
    is_traced: bool = False


class _Display(NamedTuple):
    name: str
    variable: str
    value: Any


def _shown(value: Any) -> str:
    """Return what MATLAB displays of a value, without its headings and sizes."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        pages = value.reshape(*value.shape[:2], -1, order="F") if value.size else np.empty((0,) * 3)
        return " ".join(shown_digits(page.T * 1.0) for page in pages.T)
    if is_container(value):
        short = (
            leaf for leaf in leaves(value) if np.ndim(leaf) and np.size(leaf) <= _LONGEST_ROW_SHOWN
        )
        texts = (leaf for leaf in leaves(value) if isinstance(leaf, str))
        return " ".join([*(_shown(leaf) for leaf in short if len(leaf) == 1), *texts])
    return text_of(value) if is_pandas(value) else str(value)


def _lines_of(display: _Display, variables: dict[str, Any]) -> Iterator[Line]:
    name, variable, value = display
    text = _shown(value)
    if variable not in variables or _shown(variables[variable]) != text:
        variable = ""
    if name.isidentifier() and name != "ans":
        yield from (line._replace(variable=variable, is_name=True) for line in lines_in(name))
    for row, line in enumerate(lines_in(text)):
        if row and is_pandas(value):
            line = line._replace(in_python=[ANY_NUMBER, *line.numbers])
        elif np.ndim(value) > 2 and len(line.numbers) == value.size:
            # Each page is shown row by row.
            places = np.arange(value.size).reshape(value.swapaxes(0, 1).shape, order="F")
            order = places.swapaxes(0, 1).flat
            line = line._replace(in_python=[line.numbers[place] for place in order])
        yield line._replace(variable=variable)


def _printed_lines(text: str, displays: list[_Display], variables: dict[str, Any]) -> list[Line]:
    """Return the lines of a text, in which each display stands between marks, with its number."""
    first, *rest = _DISPLAY.split(without_mirror(_NOT_OWN.sub("", text)))
    lines = lines_in(first)
    for number, after in zip(rest[::2], rest[1::2], strict=True):
        lines += [*_lines_of(displays[int(number)], variables), *lines_in(after)]
    return lines


def _serve_comparison(octave: Octave, run: Run, setup: Setup) -> list[_Display]:
    """Have Octave's clock and calls noted in the run, and return the list of its displays."""
    displays: list[_Display] = []
    log = CallLog()
    begun: list[FunctionCall] = []
    run.calls = log.calls

    def display(value: Any, name: str, argument: str = "") -> str:
        displays.append(_Display(name, (argument or name).removesuffix("'"), value))
        return f"\x10{len(displays) - 1}\x11{_shown(value)}\x12\n"

    def read_clock() -> float:
        run.clock_readings += 1
        return setup.delay * run.clock_readings

    def begin_call(name: str, inputs: dict[str, Any]) -> int:
        if call := log.begin(name, octave.bridge.place(), inputs):
            begun.append(call)
        return len(begun) if call else 0

    octave.bridge.services |= {
        "display": display,
        "clock": read_clock,
        "begin_call": begin_call,
        "end_call": lambda number, outputs: log.end(begun[int(number.item()) - 1], outputs),
    }
    return displays


def run_reference(script: Path, scratch: Scratch, setup: Setup) -> Run:
    """Run a script under Octave."""
    run = Run({}, Record())
    printed = io.StringIO()
    with Octave(script.parent, setup.seconds) as octave:
        bridge = octave.bridge
        octave.reads_input = False  # Nobody would see the question.
        octave.sources.is_traced = setup.is_traced
        octave.watch(scratch, "displays")
        displays = _serve_comparison(octave, run, setup)
        bridge.text_form = _SERVED_TEXT
        bridge.channel.printed = printed
        bridge.call("port_store", 0, "is_varied", setup.is_varied)
        bridge.call("port_store", 0, "is_compared", True)
        bridge.call("port_store", 0, "figures", "record")
        variables = octave.run(script, draws=run.draws)
        with octave.running():
            run.reads_figures = bridge.call("port_store", 1, "has_made_up")[0].item()
            figures = Figures(bridge.call("port_plotted", 1)[0].flat)
            run.plots = [] if setup.ignore_figures else figures.plots()
    run.saved_figures = list(map(scratch.name_of, figures.saved))
    run.unchecked = octave.unchecked
    run.has_functions = octave.sources.has_functions
    run.variables = comparable(variables)
    if not setup.ignore_printed:
        run.printed = _printed_lines(printed.getvalue(), displays, variables)

    unchecked_calls = [*_PRINTING * setup.ignore_printed, *[*GRAPHICS] * setup.ignore_figures]
    results, set_by = variables_of({script, *octave.sources.scripts}, unchecked_calls)
    run.steps = variables.keys() - results
    run.loops = {name for name, word in set_by.items() if word == "for"}
    for name, value in variables.items():  # A struct with a file's number in it is still a result.
        if set_by.get(name) == "fopen" and getattr(value, "dtype", None) == np.float64:
            run.variables[name] = NotData("file identifier", is_result=False)
    return run
