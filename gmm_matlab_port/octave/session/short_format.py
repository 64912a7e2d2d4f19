"""Numbers as MATLAB's command window shows them under ``format short``."""

import math

import numpy as np

from ...core.arrays import Floats
from ...toolbox.display import short_style

_LINE_WIDTH = 80
_NOT_FINITE = {"nan": "NaN", "inf": "Inf", "-inf": "-Inf"}


def _entry(value: float, width: int, style: str, scale: float) -> str:
    text = "0" if value == 0 else _NOT_FINITE.get(str(value)) or f"{value / scale:{style}}"
    return text.rjust(width)


def _layout(matrix: Floats) -> tuple[int, str, int]:
    """Return the width and the style of each entry, and the power of ten that scales them all."""
    finite = matrix[np.isfinite(matrix)]
    width, style = short_style(finite)
    if style != ".4e" or matrix.size == 1:
        return width, style, 0
    # The entries of a matrix share one exponent.
    exponent = math.floor(math.log10(np.abs(finite).max()))
    return 10, ".4f", exponent + (exponent < 0)


def shown_digits(matrix: Floats) -> str:
    """Return the numbers row by row, each as a whole with the digits that MATLAB shows of it."""
    _, style, power = _layout(matrix)
    scale = f"e{power}" if power else ""
    return " ".join(f"{v / 10.0**power:{style}}{scale * math.isfinite(v)}" for v in matrix.flat)


def _matrix_text(matrix: Floats) -> str:
    width, style, power = _layout(matrix)
    parts = [f"   1.0e{power:+03d} *"] if power else []
    columns = matrix.shape[1]
    step = _LINE_WIDTH // width
    for start in range(0, columns, step):
        stop = min(start + step, columns)
        if columns > step:
            parts.append(
                f"  Columns {start + 1} through {stop}" if stop > start + 1 else f"  Column {stop}"
            )
        rows = matrix[:, start:stop].tolist()
        parts.append(
            "\n".join("".join(_entry(v, width, style, 10.0**power) for v in row) for row in rows)
        )
    return "\n\n".join(parts) + "\n"


def short_text(values: Floats, name: str) -> str:
    """Return what ``name = values`` shows, or what ``disp(values)`` does if there is no name."""
    if not values.size:
        size = "×".join(map(str, values.shape))  # noqa: RUF001
        text = "     []" if values.shape == (0, 0) else f"  {size} empty double matrix"
        return f"{name} =\n\n{text}\n\n" if name else ""
    pages = []
    for reverse in np.ndindex(values.shape[:1:-1]):
        index = reverse[::-1]
        title = name + (f"(:,:,{','.join(str(i + 1) for i in index)})" if index else "")
        text = _matrix_text(values[:, :, *index])
        pages.append(f"{title} =\n\n{text}\n" if title else text)
    return "".join(pages)
