"""MATLAB's values as bytes. `harness/port_exchange.m` is the other end.

A value is its kind, its number of axes and its shape, as doubles, and then its elements in
MATLAB's order. In Python, values have the stored form of `files.mat.values`.
"""

import math
import struct
from collections.abc import Callable, Mapping, Sequence
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from ...errors import GMMError
from ...files.mat.values import CharRows, FunctionText, cell_of, checked_sparse, is_sparse

_NUMBERS = [
    np.dtype(name)
    for name in ("f8", "f4", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "?")  # From kind 1.
]
_CHAR, _CELL, _STRUCT, _COMPLEX, _REFERENCE, _SPARSE = range(len(_NUMBERS) + 1, len(_NUMBERS) + 7)


class Reference(NamedTuple):
    """Stands for a value that stays on its own side: an object, or a function handle."""

    class_name: str
    number: int


def row_of(items: Sequence[Any]) -> Any:
    """Return a row of cells."""
    return cell_of(items, (1, len(items)))


def _write_header(file: BinaryIO, kind: int, shape: tuple[int, ...]) -> None:
    file.write(struct.pack(f"{2 + len(shape)}d", kind, len(shape), *shape))


def _write(file: BinaryIO, value: Any, convert: Callable[[Any], Any]) -> None:
    """Write a value. `convert` first turns it, and all that it holds, into MATLAB's form."""
    value = convert(value)
    parts: Sequence[Any] = ()
    if isinstance(value, FunctionText):
        _write_header(file, _REFERENCE, (1, 1))
        parts = "function_text", str(value)
    elif is_sparse(value):
        _write_header(file, _SPARSE, value.shape)
        entries = value.tocoo()
        parts = np.column_stack(entries.coords) + 1.0, entries.data[:, None]
    elif isinstance(value, str):
        text = value.encode(errors="replace")
        _write_header(file, _CHAR, (1 if text else 0, len(text)))
        file.write(text)
    elif isinstance(value, Reference):
        _write_header(file, _REFERENCE, (1, 1))
        parts = value
    elif isinstance(value, Mapping):
        _write_header(file, _STRUCT, (1, 1))
        parts = row_of(list(value)), row_of(list(value.values()))
    elif names := value.dtype.names:
        _write_header(file, _STRUCT, value.shape)
        parts = row_of(names), row_of([row[n] for row in value.ravel("F") for n in names])
    elif isinstance(value, CharRows):
        rows = [row.encode() for row in value.tolist()]
        width = max(map(len, rows), default=0)
        _write_header(file, _CHAR, (len(rows), width))
        block = np.frombuffer(b"".join(row.ljust(width) for row in rows), np.uint8)
        file.write(block.reshape(len(rows), width).tobytes("F"))
    elif value.dtype.kind in "OU":
        _write_header(file, _CELL, value.shape)
        parts = value.ravel("F")
    elif value.dtype.kind == "c":
        _write_header(file, _COMPLEX, value.shape)
        parts = value.real, value.imag
    elif (dtype := value.dtype.newbyteorder("=")) in _NUMBERS:
        _write_header(file, _NUMBERS.index(dtype) + 1, value.shape)
        file.write(value.astype(dtype, copy=False).ravel("F").data)
    else:
        raise GMMError(f"An array of {value.dtype} cannot go to Octave. Convert it to float.")
    for part in parts:
        _write(file, part, convert)


def _read(file: BinaryIO, resolve: Callable[[Reference], Any]) -> Any:
    """Read a value. `resolve` says what each reference stands for."""
    kind, axes = map(int, struct.unpack("2d", file.read(16)))
    shape = tuple(map(int, struct.unpack(f"{axes}d", file.read(8 * axes))))
    size = math.prod(shape)
    if kind <= len(_NUMBERS):
        values = np.empty(size, _NUMBERS[kind - 1])
        file.readinto(values.data)  # type: ignore[attr-defined]
        return values.reshape(shape, order="F")
    if kind == _CHAR:
        text, height = file.read(size), shape[0]
        if height <= 1:
            return text.decode(errors="replace")
        return np.array([text[row::height].decode(errors="replace") for row in range(height)]).view(
            CharRows
        )
    if kind == _CELL:
        return cell_of([_read(file, resolve) for _ in range(size)], shape)
    first, second = _read(file, resolve), _read(file, resolve)
    if kind == _COMPLEX:
        return first + 1j * second
    if kind == _SPARSE:
        return checked_sparse((second.ravel(), first.T.astype(np.int64) - 1), shape)
    if kind == _REFERENCE:
        return resolve(Reference(first, int(second.item())))
    names, fields = first.ravel().tolist(), second.ravel("F")
    if size == 1 or not names:
        return dict(zip(names, fields, strict=True))
    records = np.empty(size, [(name, object) for name in names])
    for place, name in enumerate(names):
        records[name] = fields[place :: len(names)]
    return records.reshape(shape, order="F")


def write_message(file: BinaryIO, values: Sequence[Any], convert: Callable[[Any], Any]) -> None:
    """Write a message for Octave: how many values there are, and then each."""
    file.write(struct.pack("d", len(values)))
    for value in values:
        _write(file, value, convert)


def read_message(file: BinaryIO, resolve: Callable[[Reference], Any]) -> tuple[str, list[Any]]:
    """Read one of Octave's messages, which also has a heading."""
    count, length = map(int, file.readline().split())
    heading = file.read(length).decode(errors="replace")
    return heading, [_read(file, resolve) for _ in range(count)]
