"""Running the .m side of a comparison, to learn all of its results."""

import io
import re
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np

from ...files.encoding import decode
from ...files.mat.values import is_container, leaves
from ..adapt.adaptation import last_assignments
from ..session.draws import Record
from ..session.scratch import Scratch
from ..session.session import Octave
from ..session.short_format import shown_digits
from .run import Run
from .values import NotData, comparable

_SERVED_TEXT = "\x0e{}\x0f"
_NOT_OWN = re.compile(_SERVED_TEXT.format("(?s:.*?)") + r"| Columns? \d+( \w+ \d+)?:")
_LONGEST_ROW_SHOWN = 10
"""Of what a cell or a struct holds, MATLAB shows only short rows."""


def _shown(value: Any) -> str:
    """Return the numbers that MATLAB displays of a value, without its headings and sizes."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        pages = value.reshape(*value.shape[:2], -1, order="F") if value.size else np.empty((0,) * 3)
        heading = "page " * (value.ndim > 2)  # NumPy prints these in another order.
        return "\n".join(heading + shown_digits(page.T * 1.0) for page in pages.T)
    if is_container(value):
        arrays = (leaf for leaf in leaves(value) if isinstance(leaf, np.ndarray))
        rows = (a for a in arrays if len(a) == 1 and a.size <= _LONGEST_ROW_SHOWN)
        return " ".join(["holds", *map(_shown, rows)])
    return str(value)


def run_reference(
    script: Path, scratch: Scratch, seconds: float | None, is_varied: bool = False, delay: float = 0
) -> Run:
    """Run a script under Octave.

    With `is_varied`, figures that are not drawn give other values. Each reading of the clock puts
    it forward by `delay` seconds.
    """
    run, output, displayed = Run({}, Record()), io.StringIO(), []

    def display(value: Any, name: str, argument: str = "") -> str:
        text = _shown(value)
        displayed.append(((argument or name).removesuffix("'"), text))
        return f"{name} = {text}\n" if name.isidentifier() and name != "ans" else f" {text}\n"

    def read_clock() -> float:
        run.clock_readings += 1
        return delay * run.clock_readings

    with Octave(script.parent, seconds) as octave, redirect_stdout(output):
        bridge, octave.reads_input = octave.bridge, False  # Nobody would see the question.
        octave.watch(scratch.keep, "displays")
        bridge.services |= {"display": display, "clock": read_clock}
        bridge.text_form = _SERVED_TEXT
        bridge.call("port_store", 0, "is_varied", is_varied)
        bridge.call("port_store", 0, "is_compared", True)
        variables = octave.run(script, draws=run.draws)
        run.reads_figures = bridge.call("port_store", 1, "has_made_up")[0].item()
    run.unchecked = octave.unchecked
    run.variables, run.printed = comparable(variables), _NOT_OWN.sub("", output.getvalue())
    final = {name: _shown(variables[name]) for name in dict(displayed) if name in variables}
    run.displayed = [(name, text) for name, text in displayed if final.get(name) == text]
    words = last_assignments(decode(script).text)
    run.loops = {name for name, word in words.items() if word == "for"}
    for name, value in variables.items():  # A struct with a file's number in it is still a result.
        if words.get(name) == "fopen" and getattr(value, "dtype", None) == np.float64:
            run.variables[name] = NotData("file identifier", is_result=False)
    return run
