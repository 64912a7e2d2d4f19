"""A notebook as a script."""

import ast
import json
import re
import sys
from pathlib import Path
from typing import Any

_LINES_OF_A_CELL = 1000
"""Each cell begins at a multiple of this, so that a line of the script tells its cell."""


def line_name(script: str, line: int) -> str:
    """Return how a user finds a line of this script."""
    cell, line_in_cell = divmod(line, _LINES_OF_A_CELL)
    return f"cell {cell + 1}, line {line_in_cell}" if script.endswith(".ipynb") else f"line {line}"


def code_of(notebook: Path) -> str:
    """Return the code cells without IPython's commands. Each shows its last value, as there."""
    cells = json.loads(notebook.read_bytes())["cells"]
    script = ""
    for cell in (cell for cell in cells if cell["cell_type"] == "code"):
        code = re.sub(r"(?m)^([ \t]*)(%+[a-z]|![^=]).*", r"\1pass", "".join(cell["source"]))
        lines = code.split("\n")
        for last in ast.parse(code).body[-1:]:
            if isinstance(last, ast.Expr) and not last.col_offset and code.rstrip()[-1] != ";":
                lines[last.lineno - 1 :] = [f"display({ast.unparse(last)})"]
        lines.append("__end_of_cell__()")
        script += "\n".join(lines) + "\n" * (_LINES_OF_A_CELL - (len(lines) - 1) % _LINES_OF_A_CELL)
    return script


def _display(*values: Any) -> None:
    for value in values:
        if value is not None:
            sys.stdout.buffer.write(f"{value}\n".encode())


def _end_cell() -> None:
    """Close the figures, as a notebook does, so that the next cell draws a new one."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


NOTEBOOK_GLOBALS = {"display": _display, "__end_of_cell__": _end_cell}
