"""MATLAB's table as a DataFrame, and what pandas does for it. `@port_frame` is the other end."""

from pathlib import Path
from typing import Any

import numpy as np

from ...files.mat.values import CharRows, cell_of
from .served import as_argument


def frame_of(parts: dict[str, Any]) -> Any:
    """Return a table as a DataFrame. A variable x of several columns is ('x', 1), ('x', 2), ..."""
    import pandas as pd

    columns = {}
    for name, variable in zip(parts["names"].flat, parts["variables"].flat, strict=True):
        block = np.c_[variable] if isinstance(variable, str | CharRows) else variable
        for number, column in enumerate(block.T, 1):
            columns[name, number if block.shape[1] > 1 else ""] = np.asarray(column)
    frame = pd.DataFrame(columns, list(parts["row_names"].flat) or None)
    is_flat = columns and not any(number for _, number in columns)
    return frame.droplevel(1, axis=1) if is_flat else frame


def table_parts(frame: Any) -> dict[str, Any]:
    """Return a DataFrame as a table's parts. Categories, dates and missing texts become text."""
    names = frame.columns.unique(0)
    variables = []
    for name in names:
        block = frame[[name]]
        dtype = block.dtypes.iloc[0]
        if dtype.kind not in "fiub":
            cells = block.astype(object).where(block.notna(), "")
            block = cells.map(lambda cell: cell if isinstance(cell, np.ndarray) else str(cell))
        elif dtype == "int64" or not isinstance(dtype, np.dtype):  # The latter may have gaps.
            block = block.astype(float)
        variables.append(block.to_numpy())
    row_names = frame.index if frame.index.dtype.kind == "O" else []
    parts = {"names": map(str, names), "variables": variables, "row_names": map(str, row_names)}
    return {field: cell_of(items, (1, -1)) for field, items in parts.items()}


def row_order(keys: Any, is_ascending: Any) -> Any:
    """Return the order of `sortrows`, from 1. Equal rows keep theirs, and NaN counts as largest."""
    ranks = keys.rank(na_option="bottom") * np.where(is_ascending.ravel(), 1, -1).squeeze()
    return np.lexsort(ranks.to_numpy().T[::-1]) + 1


def _five_digits(value: float) -> str:
    return f"{value:.0f}" if value.is_integer() else f"{value:#.5g}"


def text_of(frame: Any) -> str:
    """Return a table's display, with MATLAB's five digits."""
    return frame.to_string(index=frame.index.dtype.kind == "O", float_format=_five_digits)


def sheet(file: str, name: Any, area: Any, wants_text: Any) -> list[Any]:
    """Return the cells of a sheet or a range twice: the numbers among NaN, and the texts."""
    from ...files.tables.excel import sheet_cells

    cells = sheet_cells(Path(file), as_argument(name), as_argument(area))
    is_number = np.vectorize(lambda cell: isinstance(cell, int | float), [bool])(cells)
    texts = (
        np.where(is_number | (cells == np.array(None)), "", cells.astype(str))
        if wants_text
        else None
    )
    return [np.where(is_number, cells, np.nan).astype(float), texts]
