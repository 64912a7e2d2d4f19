"""A column's cells as typed values or as text, with nothing lost on the way."""

import contextlib
import datetime
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..core.arrays import Ints
from .detect.whole_numbers import has_fractions
from .mat.values import fits_doubles
from .table import Column
from .tables.formulas import defused, restored
from .tables.grid import blanked
from .tables.numbers import is_missing

TEXT = pa.large_string()
_WHOLE = r"-?[1-9]\d*|0"
# What is written the same again after reading: not 0071, +49, 1.10 or $5.
_PLAIN = r"-?([1-9]\d{0,14}|0)([.,](\d{0,19}[1-9]|0))?([eE][+-]\d+)?"


def is_text(cells: Any) -> bool:
    """Return whether an Arrow array holds strings."""
    return cells.type in (pa.string(), TEXT, pa.string_view())


def is_numeric(cells: Any) -> bool:
    """Return whether an Arrow array holds integers or floats."""
    return pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type)


def is_mixed(cells: Any) -> bool:
    """Return whether cells are a sheet's, each of which has a type of its own."""
    return isinstance(cells, np.ndarray) and cells.dtype == object


def has_long_integers(cells: Any) -> bool:
    """Return whether an Arrow array holds integers that would lose digits as doubles."""
    return pa.types.is_integer(cells.type) and not fits_doubles(cells.drop_null().to_numpy())


def as_arrow(cells: Any) -> Any:
    """Return cells as one Arrow array. If they are of several types, they all become text."""
    if isinstance(cells, pa.ChunkedArray):
        return cells.combine_chunks()
    if not isinstance(cells, np.ndarray):
        return cells
    if not is_mixed(cells):
        return pa.array(cells.astype(cells.dtype.newbyteorder("="), copy=False), from_pandas=True)
    types = set(map(type, cells)) - {type(None)}
    if types == {datetime.date, datetime.datetime}:
        return pa.array(cells.astype("datetime64[us]"))
    if len(types) <= 1 or types == {int, float}:
        return pa.array(cells)
    return _spelled(cells)


def _spelled(cells: Iterable[Any]) -> Any:
    """Return Python values as text. A duration has hours and no days, as spreadsheets read it."""

    def text(cell: Any) -> str | None:
        if not isinstance(cell, datetime.timedelta):
            return None if cell is None else str(cell)
        hours, rest = divmod(abs(cell), datetime.timedelta(hours=1))
        return f"{'-' * (cell.days < 0)}{hours}:{str(rest).partition(':')[2]}"

    return pa.array(list(map(text, cells)), TEXT)


def _all_match(texts: Any, pattern: str) -> bool:
    return bool(pc.all(pc.match_substring_regex(texts, f"^({pattern})$")).as_py())


def typed(column: Column, is_measured: bool) -> Any:
    """Return a column in its type. Text becomes numbers if it is measured, or loses nothing."""
    cells = as_arrow(column.cells)
    numbers = column.numbers
    if not is_text(cells):
        return cells
    if numbers is None or column.fault or not (is_measured or column.mark):
        return restored(cells) if column.mark else cells
    if not (is_measured and has_fractions(numbers)):
        texts = pc.ascii_trim_whitespace(cells)
        texts = blanked(texts, np.isnan(numbers))
        for kind in (pa.int64(), pa.uint64()) if _all_match(texts, _WHOLE) else ():
            with contextlib.suppress(pa.ArrowInvalid):
                return texts.cast(kind)
        if not (is_measured or _all_match(texts, _PLAIN)):
            return restored(cells)
    return pa.array(numbers, from_pandas=True)


def as_text(cells: Any, mark: str = ".") -> Any:
    """Return typed cells as text, with the shortest digits that give each number back exactly."""
    cells = as_arrow(cells)
    kind = cells.type
    if pa.types.is_dictionary(kind):
        return as_text(cells.dictionary_decode(), mark)
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        texts = (cells.cast(pa.float32()) if kind == pa.float16() else cells).cast(TEXT)
        return pc.replace_substring(texts, ".", mark)
    if pa.types.is_timestamp(kind) and not kind.tz:
        texts = pc.replace_substring_regex(cells.cast(TEXT), r"\.0+$", "")
        are_days = pc.all(pc.ends_with(texts, " 00:00:00")).as_py()
        return pc.replace_substring(texts, " 00:00:00", "") if are_days else texts
    if is_text(cells) or pa.types.is_integer(kind) or pa.types.is_date(kind) or kind == pa.bool_():
        return cells.cast(TEXT)
    return _spelled(cells.to_pylist())


def as_written(column: Column, mark: str) -> Any:
    """Return a column for a text file: a text file's own characters, and no new formulas."""
    if column.mark:
        return column.cells.cast(TEXT)
    cells = as_arrow(column.cells)
    texts = as_text(cells, mark)
    return texts if is_numeric(cells) else defused(texts)


def frame_of(columns: Sequence[Column], rows: Ints | slice) -> Any:
    """Return these rows as a DataFrame."""
    import pandas as pd

    arrays = {}
    for column in columns:
        numbers = None if column.numbers is None else column.numbers[rows]
        cells = column.cells if isinstance(rows, slice) else column.cells.take(rows)
        cells = typed(replace(column, cells=cells, numbers=numbers), not column.left_out)
        arrays[column.name] = _recognized(cells) if column.mark and is_text(cells) else cells
    frame = pa.table(arrays).to_pandas(date_as_object=False)
    for name, cells in arrays.items():
        # Beside a missing value, a long integer would become a double and lose digits.
        if cells.null_count and has_long_integers(cells):
            frame[name] = pd.array(cells.to_pylist())
    return frame


def _recognized(texts: Any) -> Any:
    """Return text as dates or as logicals, if that is all it holds. MATLAB trims it."""
    texts = pc.ascii_trim_whitespace(texts)
    forms = {r"\d{4}-\d\d-\d\d([ T][\d:.]+)?": pa.timestamp("us"), "(?i:true|false)": pa.bool_()}
    known = blanked(texts, is_missing(texts))
    for pattern, kind in forms.items():
        if _all_match(known.drop_null()[:10], pattern) and _all_match(known, pattern):
            with contextlib.suppress(pa.ArrowInvalid):
                return known.cast(kind)
    return texts
