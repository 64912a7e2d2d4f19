"""A model as text: MATLAB's display, and a table for notebooks."""

import html

import numpy as np

from ..arguments.columns import Names
from ..core.arrays import Floats
from ..core.model.mixture import Mixture


def _title(mixture: Mixture) -> str:
    k, d = mixture.means.shape
    return f"Gaussian mixture distribution with {k} components in {d} dimensions"


def short_style(values: Floats) -> tuple[int, str]:
    """Return the width and the format that finite numbers get under ``format short``."""
    largest = np.abs(values).max(initial=0)
    if (values == np.round(values)).all() and largest < 1e9:
        return (6 if largest < 1000 else 12), ".0f"
    # Four decimals would hide small values, and large ones would run into each other.
    return (10, ".4f") if 1e-3 <= largest < 1e3 else (13, ".4e")


def _row_text(row: Floats) -> str:
    width, style = short_style(row)
    if style == ".0f":
        row = row + 0.0  # A whole zero has no sign.
    return "".join(f"{value:{width}{style}}" for value in row)


def as_text(mixture: Mixture) -> str:
    """Return what MATLAB displays."""
    parts = [
        f"Component {c}:\nMixing proportion: {weight:f}\nMean:{_row_text(mean)}\n"
        for c, (weight, mean) in enumerate(zip(mixture.weights, mixture.means, strict=True), 1)
    ]
    return _title(mixture) + "\n" + "\n".join(parts)


def as_html(mixture: Mixture, names: Names) -> str:
    """Return a table with a row for each component."""
    columns = names or [f"x{j + 1}" for j in range(mixture.n_columns)]
    header = ["Component", "Proportion", *(f"{name} (mean ± sd)" for name in columns)]
    rows = ["".join(f"<th>{html.escape(cell)}</th>" for cell in header)]
    for c, deviations in enumerate(np.sqrt(mixture.variances)):
        spreads = (f"{m:.5g} ± {s:.3g}" for m, s in zip(mixture.means[c], deviations, strict=True))
        cells = [str(c + 1), f"{mixture.weights[c]:.4f}", *spreads]
        rows.append("".join(f"<td>{cell}</td>" for cell in cells))
    caption = f"<caption>{_title(mixture)} ({mixture.model})</caption>"
    return f"<table>{caption}{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"
