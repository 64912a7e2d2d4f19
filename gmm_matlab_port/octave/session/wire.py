"""MATLAB's values as bytes. `port_exchange.m` is the other end.

A value is its kind, its number of axes and its shape, as doubles, and then its elements in
MATLAB's order. In Python, values have the stored form of `files.mat.values`.
"""

import math
import struct
from collections.abc import Callable, Mapping
from typing import Any, BinaryIO

import numpy as np

from ...arguments.arrays import is_pandas
from ...errors import GMMError
from ...files.mat.values import CharRows, FunctionText, cell_of, checked_sparse, is_sparse
from ..adapt.served import Reference
from ..adapt.tables import frame_of, table_parts

_NUMBERS = [
    np.dtype(name)
    for name in ("f8", "f4", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "?")  # From kind 1.
]
_CHAR, _CELL, _STRUCT, _COMPLEX, _REFERENCE, _SPARSE = range(len(_NUMBERS) + 1, len(_NUMBERS) + 7)


def _encoded(value: Any) -> tuple[int, tuple[int, ...], Any]:
    """Return a value's kind and shape, and its bytes or else the values that it consists of."""
    match value:
        case FunctionText():
            return _REFERENCE, (1, 1), ("function_text", str(value))
        case Reference():
            return _REFERENCE, (1, 1), (value.class_name, value.number)
        case str():
            text = value.encode(errors="replace")
            return _CHAR, (1 if text else 0, len(text)), text
        case Mapping():
            return _STRUCT, (1, 1), (list(value), list(value.values()))
        case CharRows():
            rows = [row.encode() for row in value.tolist()]
            shape = len(rows), max(map(len, rows), default=0)
            block = np.frombuffer(b"".join(row.ljust(shape[1]) for row in rows), np.uint8)
            return _CHAR, shape, block.reshape(shape).tobytes("F")
    if is_pandas(value):
        return _REFERENCE, (1, 1), ("table", table_parts(value))
    if is_sparse(value):
        entries = value.tocoo()
        return _SPARSE, value.shape, (np.column_stack(entries.coords) + 1.0, entries.data[:, None])
    if names := value.dtype.names:
        return _STRUCT, value.shape, (names, [row[n] for row in value.ravel("F") for n in names])
    if value.dtype.kind in "OU":
        return _CELL, value.shape, value.ravel("F")
    if value.dtype.kind == "c":
        return _COMPLEX, value.shape, (value.real, value.imag)
    if (dtype := value.dtype.newbyteorder("=")) not in _NUMBERS:
        raise GMMError(f"An array of {value.dtype} cannot go to Octave. Convert it to float.")
    return _NUMBERS.index(dtype) + 1, value.shape, value.astype(dtype, copy=False).ravel("F").data


def write(file: BinaryIO, value: Any, convert: Callable[[Any], Any]) -> None:
    """Write a value. `convert` first turns it, and all that it holds, into MATLAB's form."""
    kind, shape, content = _encoded(convert(value))
    file.write(struct.pack(f"{2 + len(shape)}d", kind, len(shape), *shape))
    if kind <= _CHAR:
        file.write(content)
    else:
        for part in content:
            write(file, part, convert)


def read(file: BinaryIO, resolve: Callable[[Reference], Any]) -> Any:
    """Read a value. `resolve` says what each reference stands for."""
    kind, axes = map(int, struct.unpack("2d", file.read(16)))
    shape = tuple(map(int, struct.unpack(f"{axes}d", file.read(8 * axes))))
    size = math.prod(shape)
    if kind <= len(_NUMBERS):
        values = np.empty(size, _NUMBERS[kind - 1])
        file.readinto(values.data)  # type: ignore[attr-defined]
        return values.reshape(shape, order="F")
    if kind == _CHAR:
        text = file.read(size)
        height = shape[0]
        rows = [text[row::height].decode(errors="replace") for row in range(height)]
        return np.array(rows).view(CharRows) if height > 1 else "".join(rows)
    if kind == _CELL:
        return cell_of([read(file, resolve) for _ in range(size)], shape)
    first = read(file, resolve)
    second = read(file, resolve)
    if kind == _COMPLEX:  # 1j * inf would make the real part NaN.
        return np.stack((first, second), -1).copy().view(np.result_type(first, 1j))[..., 0]
    if kind == _SPARSE:
        return checked_sparse((second.ravel(), first.T.astype(np.int64) - 1), shape)
    if kind == _REFERENCE:
        is_table = isinstance(second, dict)
        return frame_of(second) if is_table else resolve(Reference(first, int(second.item())))
    names = first.ravel().tolist()
    fields = second.ravel("F")
    if size == 1 or not names:
        return dict(zip(names, fields, strict=True))
    records = np.empty(size, [(name, object) for name in names])
    for place, name in enumerate(names):
        records[name] = fields[place :: len(names)]
    return records.reshape(shape, order="F")
