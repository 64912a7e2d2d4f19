"""What `writetable` and `writematrix` share: MATLAB's formats and modes of writing."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ..arguments.options import choice, flag
from ..errors import GMMError
from .cell_types import TEXT, as_arrow, as_text
from .options import delimiter_of, refuse_idle
from .paths import PathLike, atomically
from .tables.cell_range import cell_range
from .tables.formulas import defused
from .tables.text_writer import write_text

_TEXT_ENDINGS = ("", ".txt", ".csv", ".dat")
_TEXT_MODES = ("overwrite", "append")
_SHEET_MODES = ("inplace", "overwritesheet", "append", "replacefile")


def export(
    filename: PathLike,
    names: list[str],
    columns: list[Any],
    has_names: bool | None,
    FileType: str | None,
    WriteMode: str | None,
    Delimiter: str | None,
    QuoteStrings: str | bool | None,
    Sheet: str | int | None,
    Range: Any,
) -> None:
    """Write NumPy columns. By default they have their names, unless they continue a table."""
    path = Path(filename).expanduser()
    if FileType:
        is_text = choice("FileType", FileType, ("text", "spreadsheet")) == "text"
    else:
        is_text = path.suffix.lower() in _TEXT_ENDINGS
    path = path.with_suffix(path.suffix or (".txt" if is_text else ".xlsx"))
    if not is_text and path.suffix.lower() != ".xlsx":
        raise GMMError(
            f"{path.name} must end in .csv, .txt, .dat or .xlsx, or have FileType='text'."
        )
    modes = _TEXT_MODES if is_text else _SHEET_MODES
    mode = choice("WriteMode", WriteMode or modes[0], modes)
    keeps_old = mode not in ("overwrite", "replacefile")
    with atomically(path, locked=keeps_old) as draft:
        old = path if keeps_old and path.exists() else None
        if is_text:
            refuse_idle(path, "text", Sheet=Sheet, Range=Range)
            start = old.read_bytes() if old else b""
            if start and not start.endswith(b"\n"):
                start += b"\n"
            headings = [defused(pa.array([name], TEXT)) for name in _shown(names, has_names, start)]
            texts = list(map(_as_matlab_text, columns))
            delimiter = delimiter_of(Delimiter or ",")
            with draft.open("wb") as file:
                file.write(start)
                write_text(file, headings, texts, delimiter, _quoting(QuoteStrings), not start)
        else:
            from .tables.excel_writer import open_sheet, write_sheet

            refuse_idle(path, "Excel", Delimiter=Delimiter, QuoteStrings=QuoteStrings)
            area = cell_range(Range)
            sheet = open_sheet(old, Sheet)
            rows_above = 0
            if old and mode == "overwritesheet":
                sheet.merged_cells.ranges.clear()
                sheet.delete_rows(1, sheet.max_row)
            if old and mode == "append":
                filled = (i for i, row in enumerate(sheet.values, 1) if set(row) - {None})
                rows_above = max(filled, default=0)
                area = area._replace(rows=slice(rows_above, None))
            cells = [column.tolist() for column in columns]
            write_sheet(draft, sheet, _shown(names, has_names, rows_above), cells, area)


def _shown(names: list[str], has_names: bool | None, continues_table: object) -> list[str]:
    return names if has_names or (has_names is None and not continues_table) else []


def _quoting(value: str | bool | None) -> str:
    if isinstance(value, str | None):
        return choice("QuoteStrings", value or "minimal", ("minimal", "all", "none"))
    return "all" if flag("QuoteStrings", value) else "none"


def _as_matlab_text(column: Any) -> Any:
    """Return text as strings, and numbers as bytes, which are never quoted needlessly."""
    if column.dtype.kind == "f":
        form = b"%.15g " if column.itemsize > 4 else b"%.7g "
        text = form * len(column) % tuple(column.tolist())
        return pa.array(text.replace(b"nan", b"NaN").replace(b"inf", b"Inf").split())
    cells = as_arrow(column.view(np.uint8) if column.dtype == bool else column)
    if pa.types.is_integer(cells.type):
        return as_text(cells).cast(pa.binary())
    return defused(as_text(cells))
