"""From a text file to a grid of cells."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import Any

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from ...errors import GMMError
from ..detect.numbers import flags, parse_cell
from ..grid import Grid
from .formulas import restored

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "gb18030", "cp1252")
# In order of preference, where they explain the same cells. A space is any run of blanks.
_DELIMITERS = "\t;|, "
_HEAD_CHARACTERS, _HEAD_LINES, _HEAD_CELLS = 1 << 22, 1_000, 2_000
_MOST_COLUMNS = 20_000


def grid_of(path: Path, text: str, delimiter: str | None) -> Grid:
    """Split a file's text into cells."""
    lines = [line for line in _head_lines(text) if line.strip()]
    head = [line for line in lines if line.lstrip()[0] not in "%#"]
    head = head if any(map(str.isdigit, "".join(head[1:]))) else lines  # Rows may begin with #.
    delimiter = delimiter or _choose_delimiter(path, head)
    ends_abruptly = text[-1] not in "\r\n"
    if delimiter == " ":
        text = _with_tabs(text)
        head = _head_lines(text)
    separator = "\t" if delimiter == " " else delimiter
    widths = Counter(len(cells) for cells in _split(head, separator) if cells)
    width = widths.most_common(1)[0][0] if widths else 1
    if width > _MOST_COLUMNS:
        raise GMMError(
            f"{path.name} has {width:,} columns, and the limit is {_MOST_COLUMNS:,}. "
            "Each observation must be a row: transpose the table."
        )
    columns, row_widths = _parse(path, text + "\n" * ends_abruptly, separator, width)
    if "'" in text:
        columns = [restored(cells) for cells in columns]
    empty_cells = rf'[\r\n][{re.escape(separator)}"]+[\r\n]'
    blanks_are_rows = width == 1 or bool(re.search(empty_cells, text))
    return Grid(path.name, columns, row_widths, delimiter, ends_abruptly, blanks_are_rows)


def decode(path: Path, data: bytes, encoding: str | None) -> tuple[str, str]:
    """Return a file's bytes as text, and their encoding."""
    guess = chardet.detect(data, max_bytes=len(data), include_encodings=_ENCODINGS)["encoding"]
    encoding = encoding or guess or "utf-8"
    try:
        text = data.decode(encoding).lstrip("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise GMMError(
            f"{path.name} is not readable text ({error}). If it is a table, save it as UTF-8 or "
            "name its Encoding (--encoding)."
        ) from None
    if "\0" in text:
        raise GMMError(f"{path.name} holds NUL bytes, so it is binary or damaged. Save it again.")
    if not text or text.isspace():
        raise GMMError(f"{path.name} is empty.")
    return text, encoding


def _head_lines(text: str) -> list[str]:
    lines = islice(io.StringIO(text[:_HEAD_CHARACTERS], newline=None), _HEAD_LINES)
    return [line.rstrip("\n") for line in lines]


def _split(lines: list[str], delimiter: str) -> list[list[str]]:
    if delimiter == " ":
        return [line.split() for line in lines]
    return [next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)) for line in lines]


def _choose_delimiter(path: Path, lines: list[str]) -> str:
    """Return the delimiter under which most of the text is numbers."""
    budget = np.cumsum([len(line) // 8 + 1 for line in lines])
    lines = lines[: max(60, int(np.searchsorted(budget, _HEAD_CELLS)))]

    def explained(delimiter: str) -> int:
        cells = (cell for row in _split(lines, delimiter) for cell in row)
        numbers = (c for c in cells if any(parse_cell(c, mark) is not None for mark in ".,"))
        return sum(character.isdigit() for cell in numbers for character in cell)

    with_digits = [line for line in lines if any(map(str.isdigit, line))]
    present = [
        d for d in _DELIMITERS if 2 * sum(d in line for line in with_digits) > len(with_digits)
    ]
    scores = {delimiter: explained(delimiter) for delimiter in dict.fromkeys([*present, " "])}
    # Titles and text columns hold a few digits too, which some splits bring out.
    delimiter = next(d for d, score in scores.items() if score >= 0.6 * max(scores.values()))
    if not present and not any(line.split()[1:] for line in with_digits):
        return "\t"  # One column, whose name may have spaces.
    if delimiter == "," and _is_one_column(path, lines):
        return "\t"
    return delimiter


def _is_one_column(path: Path, lines: list[str]) -> bool:
    """Return whether lines such as 1,5 are one column with decimal commas, and not two columns."""
    rows = [line.strip().split(",") for line in lines]
    body = [row for row in rows if row[0].lstrip("+-").isdecimal()]
    if not body or not all(len(row) <= 2 and row[-1].lstrip("+-").isdecimal() for row in body):
        return False
    above = rows[: rows.index(body[0])]
    if (above and len(above[-1]) == 2) or any(not row[-1].isdecimal() for row in body if row[1:]):
        return False
    if above and any(len(row) == 1 or (row[1][0] == "0" and row[1][1:]) for row in body):
        return True
    if above or any(row[1][0] == "0" and row[1][1:] for row in body if row[1:]):
        raise GMMError(
            f"{path.name}: {','.join(body[0])!r} could be two columns or one decimal number. Give "
            "Delimiter (--delimiter) as ',' for two columns, or as ';' for one."
        )
    return False


def _with_tabs(text: str) -> str:
    """Return the text with one tab for each run of blanks between cells."""
    lines = pc.split_pattern(pa.array([text.replace("\r\n", "\n").replace("\r", "\n")]), "\n")
    cells = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines.flatten()))
    return "\n".join(pc.binary_join(cells, "\t").to_pylist())


def _parse(path: Path, text: str, delimiter: str, width: int) -> tuple[list[Any], Any]:
    """Return the columns and each row's width. Only odd rows pass through Python."""
    odd: dict[int, list[str]] = {}

    def set_aside(row: Any) -> str:
        odd[row.number - 1] = _split([row.text.replace("\r", "\n")], delimiter)[0]
        return "skip"

    names, has_quotes = [str(j) for j in range(width)], '"' in text
    table = arrow_csv.read_csv(
        pa.BufferReader(text.encode()),
        arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=1 << 22),
        arrow_csv.ParseOptions(
            delimiter=delimiter,
            newlines_in_values=has_quotes,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        arrow_csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()),
            strings_can_be_null=True,
            null_values=[""],
            check_utf8=False,
        ),
    )
    columns, widths = table.columns, np.full(len(table) + len(odd), width)
    if odd:
        places = np.array(list(odd))
        widths[places] = [len(cells) for cells in odd.values()]
        order = np.argsort(np.append(np.delete(np.arange(len(widths)), places), places))
        # Words far beyond the table, in a long comment or title, are of no use.
        extent = min(widths.max(), 2 * width + 50)
        columns += [pa.chunked_array([pa.nulls(len(table), pa.string())])] * (extent - width)
        for j, column in enumerate(columns):
            extra = [(cells[j] or None) if j < len(cells) else None for cells in odd.values()]
            merged = pa.chunked_array([*column.chunks, pa.array(extra, pa.string())]).take(order)
            columns[j] = _rechunked(merged)
    if has_quotes:
        _check_quotes(path, columns, delimiter, width)
    return columns, widths


def _rechunked(cells: Any, size: int = 1 << 14) -> Any:
    whole = cells.combine_chunks()
    return pa.chunked_array([whole[start : start + size] for start in range(0, len(whole), size)])


def _check_quotes(path: Path, columns: list[Any], delimiter: str, width: int) -> None:
    """Refuse a quoted cell that has swallowed whole rows."""
    mark = f"\\x{ord(delimiter):02x}"
    a_row = rf"\n([^\n{mark}]*{mark}){{{min(width - 1, 900)}}}[^\n]*\d|\n[\d.+-]+{mark}[\d.+-]"
    for column in columns:
        spanning = np.flatnonzero(flags(pc.match_substring(column, "\n")))
        swallowed = flags(pc.match_substring_regex(column.take(spanning), a_row))
        if swallowed.any():
            raise GMMError(
                f"{path.name}, line {spanning[swallowed][0] + 1}: a quotation mark opens a cell "
                "and is not closed on that line. Close or remove it."
            )
