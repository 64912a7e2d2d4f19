"""From columns to delimited text."""

from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from ...core.data.threads import map_in_order

_TEXT = pa.large_string()
_BLOCK_CELLS = 1 << 18
_LEAST_BLOCK_ROWS = 1 << 10


def write_text(
    file: BinaryIO,
    headings: list[Any],
    columns: list[Any],
    delimiter: str,
    quoting: str = "minimal",
    begins_file: bool = True,
) -> None:
    """Write Arrow columns as UTF-8. `quoting` is MATLAB's QuoteStrings, and spares binary cells."""
    if not columns:
        return
    if quoting == "all":
        columns = [_quoted(cells) if cells.type == _TEXT else cells for cells in columns]
    columns = [cells.cast(_TEXT) for cells in columns]
    is_ascii = all(pc.all(pc.string_is_ascii(c), min_count=0).as_py() for c in headings + columns)
    if begins_file and not is_ascii:
        file.write("\ufeff".encode())  # Without it, Excel takes the file for a local code page.
    if headings:
        file.write(_lines(headings, delimiter))
    step = max(_LEAST_BLOCK_ROWS, _BLOCK_CELLS // len(columns))
    blocks = [[cells[i : i + step] for cells in columns] for i in range(0, len(columns[0]), step)]
    join = _lines if quoting == "minimal" else _joined
    file.writelines(map_in_order(lambda block: join(block, delimiter), blocks))


def _joined(columns: list[Any], delimiter: str) -> bytes:
    between = pa.scalar(delimiter, _TEXT)
    lines = pc.binary_join_element_wise(*columns, between, null_handling="replace")
    whole = pa.LargeListArray.from_arrays([0, len(lines)], lines)
    return pc.binary_join(whole, pa.scalar("\n", _TEXT))[0].as_buffer().to_pybytes() + b"\n"


def _quoted(cells: Any, sign: str = ".") -> Any:
    """Put quotes around the cells that hold a `sign`, by default around all but the empty ones."""
    doubled = pc.replace_substring(cells, '"', '""')
    return pc.replace_substring_regex(doubled, rf"(?s)^(.*{sign}.*)$", r'"\1"')


def _lines(columns: list[Any], delimiter: str) -> bytes:
    """Join cells into lines, with quotes only where they are needed."""
    text = _joined(columns, delimiter)
    breaks = text.count(delimiter.encode()) + text.count(b"\n")
    if breaks == len(columns) * len(columns[0]) and b'"' not in text and b"\r" not in text:
        return text
    special = rf'["\r\n\x{ord(delimiter):02x}]'
    return _joined([_quoted(cells, special) for cells in columns], delimiter)
