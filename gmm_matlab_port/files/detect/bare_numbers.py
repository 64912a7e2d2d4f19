"""The commonest text file: a line of names above bare numbers, which Arrow converts at once."""

import os
import re
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from ...core.data.threads import thread_count
from ..table import Table, table_of_matrix
from .summaries import may_end_in_sum

_GLANCE = 200
_BLOCK_BYTES = 1 << 18
# Every name has a letter first, and is no word for a missing value or for infinity.
_NAME = rb"(?!(?i:na|nan|null|none|missing|inf|infinity)\b)[A-Za-z][\w .()]*"
_NAMES = re.compile(rb"(?:%b([,\t]))+%b\r?\n" % (_NAME, _NAME))
# Unlike 1.918, such a fraction cannot be a number with its thousands set off.
_FRACTION = re.compile(rb"\.(\d\d?|\d{4,})\b")
_PADDED = re.compile(rb"[\s,+]0\d\d")


def read_bare_numbers(path: Path) -> Table | None:
    """Return the table without its text, or None if any other rule might have a say."""
    with path.open("rb") as file:
        header = _NAMES.fullmatch(file.readline())
        head = b"".join(islice(file, _GLANCE))
        file.seek(-1, os.SEEK_END)
        ends_line = file.read() == b"\n"
    if not (header and ends_line and _FRACTION.search(head)) or _PADDED.search(b"\n" + head):
        return None
    delimiter = header[1].decode()
    names = [" ".join(name.split()) for name in header[0].decode().split(delimiter)]
    try:
        body = arrow_csv.read_csv(
            path,
            arrow_csv.ReadOptions(
                column_names=names,
                skip_rows=1,
                use_threads=thread_count() > 1,
                block_size=max(_BLOCK_BYTES, 4096 * len(names)),
            ),
            arrow_csv.ParseOptions(delimiter=delimiter, quote_char=False, ignore_empty_lines=False),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.float64()), null_values=[]
            ),
        )
    except pa.ArrowInvalid:
        return None
    values = np.empty(body.shape[::-1])
    for row, column in zip(values, body.columns, strict=True):
        np.concatenate(column.chunks, out=row)
    if np.isinf(values).any() or may_end_in_sum(values, [-1, 0]):
        return None
    return table_of_matrix(path.name, values.T, names)
