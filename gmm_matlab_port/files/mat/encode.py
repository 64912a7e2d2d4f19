"""Writing the elements of a .mat file. `layout.py` describes them."""

import struct
import zlib
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ...errors import GMMError
from .layout import COMPLEX_FLAG, LOGICAL_FLAG, NUMBERS, TEXT_SIZE, Class, Element
from .values import is_sparse

Chunks = list[bytes | memoryview]
"""Bytes in pieces, so that a large array is not copied to join them."""

_LARGEST_VARIABLE = 2**31 - 1
# Compression adds a checksum. On a large matrix it saves little, and takes 20 times as long.
_LARGEST_COMPRESSED = 2**16


def header(text: str, objects_start: int) -> bytes:
    """Return a file's first bytes. `objects_start` is 0 if it has no objects."""
    return text.encode().ljust(TEXT_SIZE) + struct.pack("<QH2s", objects_start, 0x0100, b"IM")


def encoded(name: str, value: Any) -> Chunks:
    """Return the element of a variable, which has the form that `values.py` describes."""
    try:
        chunks = _array(value, name)
    except OverflowError:
        raise GMMError(
            f"{name} is larger than the 2 GB that a .mat file of version 7 holds in one variable. "
            "Save it as .npy or Parquet."
        ) from None
    if sum(map(len, chunks)) > _LARGEST_COMPRESSED:
        return chunks
    packed = zlib.compress(b"".join(chunks), 1)
    return [struct.pack("<II", Element.COMPRESSED, len(packed)), packed]


def _element(kind: int, *chunks: bytes | memoryview) -> Chunks:
    size = sum(map(len, chunks))
    if size > _LARGEST_VARIABLE:
        raise OverflowError
    if 0 < size <= 4:
        return [struct.pack("<HH4s", kind, size, b"".join(chunks))]
    return [struct.pack("<II", kind, size), *chunks, bytes(-size % 8)]


def _numbers(values: Any) -> Chunks:
    if values.nbytes > _LARGEST_VARIABLE:
        raise OverflowError
    little_endian = values.astype(values.dtype.newbyteorder("<"), order="F", copy=False)
    return _element(NUMBERS[values.dtype][1], little_endian.ravel("F").view(np.uint8).data)


def _parts(values: Any) -> tuple[int, Chunks]:
    """Return the flags and the elements of real, logical or complex values."""
    if values.dtype.kind == "c":
        return COMPLEX_FLAG, _numbers(values.real) + _numbers(values.imag)
    if values.dtype == bool:
        return LOGICAL_FLAG, _numbers(values.view(np.uint8))
    return 0, _numbers(values)


def _each(values: Iterable[Any]) -> Chunks:
    return [chunk for value in values for chunk in _array(value)]


def _fields(names: Sequence[str], records: Iterable[Any]) -> Chunks:
    width = max(map(len, names), default=0) + 1
    return [
        *_element(Element.INT32, struct.pack("<i", width)),
        *_element(Element.INT8, *(name.encode().ljust(width, b"\0") for name in names)),
        *_each(record[name] for record in records for name in names),
    ]


def _text(value: Any) -> tuple[tuple[int, ...], Chunks]:
    """Return the shape and the element of one row of text, or of an array of rows."""
    if isinstance(value, str):
        data = value.encode("utf-16-le", "surrogatepass")
        return (int(bool(data)), len(data) // 2), _element(Element.UTF16, data)
    rows = [row.encode("utf-16-le", "surrogatepass") for row in value.flat]
    width = max(map(len, rows), default=0) // 2
    data = b"".join(row + b" \0" * (width - len(row) // 2) for row in rows)
    units = np.moveaxis(np.frombuffer(data, "<u2").reshape(*value.shape, width), -1, 1)
    return units.shape, _element(Element.UTF16, units.tobytes("F"))


def _array(value: Any, name: str = "") -> Chunks:
    capacity = 0
    flags: int
    shape: tuple[int, ...] = getattr(value, "shape", (1, 1))
    if isinstance(value, dict):
        flags = Class.STRUCT
        body = _fields(list(value), [value])
    elif isinstance(value, str) or value.dtype.kind == "U":
        flags = Class.CHAR
        (shape, body) = _text(value)
    elif value.dtype.names is not None:
        flags = Class.STRUCT
        body = _fields(value.dtype.names, value.ravel("F"))
    elif value.dtype.kind == "O":
        flags = Class.CELL
        body = _each(value.ravel("F"))
    elif is_sparse(value):
        capacity = max(value.nnz, 1)
        (flags, body) = _parts(value.data)
        flags |= Class.SPARSE
        body[:0] = _numbers(np.int32(value.indices)) + _numbers(np.int32(value.indptr))
    else:
        (flags, body) = _parts(value)
        flags |= NUMBERS[np.dtype(np.uint8) if value.dtype == bool else value.real.dtype][0]
    return _element(
        Element.ARRAY,
        struct.pack("<4I", Element.UINT32, 8, flags, capacity),
        *_element(Element.INT32, struct.pack(f"<{len(shape)}i", *shape)),
        *_element(Element.INT8, name.encode()),
        *body,
    )
