"""From a text file to a grid of cells."""

import io
import re
from collections import Counter
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from ...core.arrays import Ints
from ...core.data.threads import thread_count
from ...errors import GMMError
from ..encoding import decode
from .delimiter import choose_delimiter, split
from .grid import Grid, matches

_HEAD_BYTES = 1 << 18
_HEAD_LINES = 1_000
_LEAST_BLOCK_BYTES = 1 << 22
_LEAST_LINES = 50
_MOST_COLUMNS = 100_000


def read_text(path: Path, delimiter: str | None, encoding: str | None) -> tuple[Grid, list[str]]:
    """Return a file's cells, and a note if its encoding was a guess."""
    text, assumed = decode(path, encoding)
    if "\0" in text:
        raise GMMError(f"{path.name} holds NUL bytes, so it is binary or damaged. Save it again.")
    data = text.encode()
    del text  # It is as large as the file.
    filled_lines = filter(str.strip, io.TextIOWrapper(io.BytesIO(data), "utf-8"))
    lines = [line.rstrip("\n") for line in islice(filled_lines, _HEAD_LINES)]
    if not lines:
        raise GMMError(f"{path.name} is empty.")
    lines = lines[: max(_LEAST_LINES, _HEAD_BYTES // max(map(len, lines)))]
    head = [line for line in lines if line.lstrip()[0] not in "%#@"]
    head = head if re.search(r"\d", "".join(head[1:])) else lines  # Rows may begin with # or @.
    delimiter = separator = delimiter or choose_delimiter(path.name, head)
    ends_abruptly = data[-1] not in b"\r\n"
    if delimiter == " ":
        data = _with_tabs(data)
        separator = "\t"
        head = _with_tabs("\n".join(head).encode()).decode().split("\n")
    sample = head[:: -1 - len(head) // _LEAST_LINES]
    width = Counter(len(split(line, separator)) for line in sample).most_common(1)[0][0]
    if width > _MOST_COLUMNS:
        raise GMMError(
            f"{path.name} has {width:,} columns, and the limit is {_MOST_COLUMNS:,}. "
            "Save it with one row for each observation, or as .mat or .npy."
        )
    cells, widths = _split_cells(data + b"\n" * ends_abruptly, separator, width)
    shape = len(cells) // len(widths), len(widths)
    grid = Grid(path.name, cells, shape, "line", widths, delimiter, ends_abruptly)
    if _may_span_lines(data) and data.count(b"\n") + ends_abruptly > len(widths):
        _check_quotes(grid, separator, width)
    if width > 1 and cells.null_count:
        empty_cells = rb'[\r\n][%b"]+[\r\n]' % re.escape(separator.encode())
        grid = grid._replace(blanks_are_rows=bool(re.search(empty_cells, data)))
    note = f"The text was read as {assumed}. If names look wrong, give `Encoding`."
    return grid, [note] if assumed else []


def _with_tabs(data: bytes) -> bytes:
    """Return the text with one tab for each run of blanks between cells."""
    lines = pc.ascii_trim_whitespace(pa.array(data.splitlines(), pa.string()))
    if b'"' in data:
        lines = pc.replace_substring_regex(lines, r'("[^"]*"|\S+)\s*', "\\1\t")
        lines = pc.ascii_rtrim(lines, "\t")
    else:
        lines = pc.binary_join(pc.ascii_split_whitespace(lines), "\t")
    return b"\n".join(lines.cast(pa.binary()).to_pylist()) + b"\n"


def _may_span_lines(data: bytes) -> bool:
    """Return whether there are quotation marks below the first line."""
    return data.find(b'"', data.find(b"\n") + 1) >= 0


def _split_cells(data: bytes, separator: str, width: int) -> tuple[Any, Ints]:
    """Return the cells, column by column, and each line's width. Only odd lines go via Python."""
    names = [str(j) for j in range(width)]
    odd = {}

    def set_aside(row: Any) -> str:
        odd[row.number] = row.text
        return "skip"

    def read(**parsing: Any) -> Any:
        return arrow_csv.read_csv(
            pa.BufferReader(data),
            arrow_csv.ReadOptions(
                column_names=names,
                use_threads=not parsing and len(data) > _LEAST_BLOCK_BYTES and thread_count() > 1,
                block_size=max(_LEAST_BLOCK_BYTES, 4096 * width),
            ),
            arrow_csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=_may_span_lines(data),
                ignore_empty_lines=False,
                **parsing,
            ),
            arrow_csv.ConvertOptions(
                check_utf8=False,
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
            ),
        )

    try:
        table = read()
    except pa.ArrowInvalid:  # Only on one thread does Arrow know the numbers of the odd lines.
        table = read(invalid_row_handler=set_aside)
    widths = np.full(len(table) + len(odd), width)
    if odd:
        places = np.array(list(odd)) - 1
        rows = [split(text.replace("\r", "\n"), separator) for text in odd.values()]
        widths[places] = [len(row) for row in rows]
        # Words far beyond the table, in a long comment or title, are of no use.
        columns = islice(zip_longest(*rows), 2 * width + 50)
        extra = [pa.array([cell or None for cell in cells], pa.string()) for cells in columns]
        extra_rows = pa.table(extra, [str(j) for j in range(len(extra))])
        table = pa.concat_tables([table, extra_rows], promote_options="default")
        table = table.take(np.argsort(np.r_[np.delete(np.arange(len(widths)), places), places]))
    return pa.concat_arrays([chunk for column in table.columns for chunk in column.chunks]), widths


def _check_quotes(grid: Grid, separator: str, width: int) -> None:
    """Refuse a quoted cell that has swallowed whole rows."""
    mark = f"\\x{ord(separator):02x}"
    a_row = rf"\n([^\n{mark}]*{mark}){{{min(width - 1, 900)}}}[^\n]*\d|\n[\d.+-]+{mark}[\d.+-]"
    has_swallowed = matches(grid.cells, a_row).reshape(grid.shape).any(axis=0)
    if has_swallowed.any():
        raise GMMError(
            f"{grid.source}, {grid.place(int(has_swallowed.argmax()))}: a quotation "
            "mark opens a cell and is not closed on that line. Close or remove it."
        )
