"""The quick way through a long, regular text file: study its head, and read the rest in one go.

Anything irregular gives up this way, and the whole file is then studied cell by cell.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from ...core.threads import for_each
from ...errors import GMMError
from ..detect.find_table import Found, find_table
from ..detect.numbers import NUMBER, TEXT, parse_column
from ..detect.summaries import find_summaries
from ..detect.survey import COMMENT
from ..table import Table
from .formulas import restored
from .text import decode, grid_of

_HEAD_BYTES = 1 << 17
_MISSING = ["", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "None", "?"]
_SPOT_CHECKS = 2_000


def read_in_bulk(
    path: Path, delimiter: str | None, decimal: str | None, lines: int | None, encoding: str | None
) -> Table | None:
    """Return the table, or None if the file is short or in any way irregular."""
    if path.stat().st_size < 4 * _HEAD_BYTES:
        return None
    with path.open("rb") as file:
        start = file.read(_HEAD_BYTES).rpartition(b"\n")[0] + b"\n"
    try:
        text, encoding = decode(path, start, encoding)
        head = find_table(grid_of(path, text, delimiter), lines, decimal)
        is_regular = head.survey.grid.delimiter != " " and len(set(head.survey.marks)) == 1
        if not is_regular or any(column.fault for column in head.table.columns):
            return None
        return _extend(head, _read_body(path, head, encoding))
    except (GMMError, pa.ArrowInvalid, UnicodeError):
        return None


def _read_body(path: Path, head: Found, encoding: str) -> Any:
    names = [str(j) for j in range(head.survey.width or 0)]
    types = dict.fromkeys(names, pa.string())
    for j, column in zip(head.places, head.table.columns, strict=True):
        types[str(j)] = pa.string() if column.left_out else pa.float64()
    return arrow_csv.read_csv(
        pa.memory_map(str(path)),
        arrow_csv.ReadOptions(
            column_names=names,
            skip_rows=int(head.rows[0]),
            encoding="utf8" if encoding.lower() in ("ascii", "utf-8-sig") else encoding,
        ),
        arrow_csv.ParseOptions(
            delimiter=head.survey.grid.delimiter, ignore_empty_lines=len(names) > 1
        ),
        arrow_csv.ConvertOptions(
            column_types=types,
            null_values=_MISSING if pa.string() not in types.values() else [""],
            strings_can_be_null=True,
            decimal_point=head.survey.marks[0],
        ),
    )


def _extend(head: Found, body: Any) -> Table | None:
    """Return the head's table with all the rows, unless the rest is of another kind."""
    n, known, mark = len(body), len(head.rows), head.survey.marks[0]
    unused = (cells for j, cells in enumerate(body.columns) if j not in head.places)
    if head.places[-1] >= body.num_columns or n < known or any(c.null_count < n for c in unused):
        return None
    if all(cells.null_count for cells in body.columns):
        filled = np.logical_or.reduce([np.asarray(cells.is_valid()) for cells in body.columns])
        if not filled.all():
            return None
    measured = [
        j for j, column in zip(head.places, head.table.columns, strict=True) if not column.left_out
    ]
    by_column = np.empty((len(measured), n))

    def fill(place: int) -> None:
        chunks = body[measured[place]].chunks
        np.concatenate(
            [chunk.to_numpy(zero_copy_only=False) for chunk in chunks], out=by_column[place]
        )

    for_each(fill, range(len(measured)))
    columns = []
    for j, column in zip(head.places, head.table.columns, strict=True):
        cells, numbers = body[j], None
        if j in measured:
            numbers = by_column[measured.index(j)]
            if not np.array_equal(
                numbers[:known], head.survey.values[j][head.rows], equal_nan=True
            ):
                return None
        elif column.numbers is not None:
            numbers, kinds = parse_column(cells, mark)
            if TEXT in kinds or (column.left_out == "no values" and NUMBER in kinds):
                return None
        elif _is_plain_text(cells, mark, is_first=j == 0):
            cells = restored(cells)
        else:
            return None
        name = column.name if head.table.has_names else ""
        columns.append(replace(column, name=name, cells=cells, numbers=numbers))
    numeric = [column.numbers for column in columns if column.numbers is not None]
    labels = [column.cells for column in columns if column.numbers is None]
    if not measured or np.any(find_summaries(numeric, labels)):
        return None
    return Table(
        head.table.source,
        columns,
        head.table.notes,
        by_column.T,
        [head.places.index(j) for j in measured],
        head.table.layout,
    )


def _is_plain_text(cells: Any, mark: str, is_first: bool) -> bool:
    """Return whether a column goes on as text, with no comment in it."""
    spots = np.arange(0, len(cells), 1 + len(cells) // _SPOT_CHECKS)
    kinds = parse_column(cells.take(spots), mark).kinds
    has_comments = is_first and pc.any(pc.match_substring_regex(cells, COMMENT)).as_py()
    return bool((kinds == NUMBER).sum() < (kinds == TEXT).sum()) and not has_comments
