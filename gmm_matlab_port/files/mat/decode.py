"""Reading the elements of a .mat file. `layout.py` describes them."""

import math
import os
import struct
import zlib
from typing import Any, BinaryIO

import numpy as np

from .layout import COMPLEX_FLAG, HEADER_SIZE, LOGICAL_FLAG, NUMBERS, TEXT_SIZE, Class, Element
from .values import CharRows, cell_of, checked_sparse, function_text, struct_value

_TYPE_OF_CLASS = {number: dtype for dtype, (number, _) in NUMBERS.items()}
_TYPE_OF_ELEMENT = {number: dtype for dtype, (_, number) in NUMBERS.items()}
_ENCODINGS: dict[int, tuple[str, int]] = {
    Element.INT8: ("latin-1", 1),
    Element.UINT8: ("latin-1", 1),
    Element.UINT16: ("utf-16", 2),
    Element.UTF8: ("utf-8", 1),
    Element.UTF16: ("utf-16", 2),
    Element.UTF32: ("utf-32", 4),
}
_NAME_IS_WITHIN = 4096
# Of a matrix without a name: its size in bytes, class and shape, and the type of its numbers.
_HEADING_SIZE = 52
_CONTAINERS = (Class.CELL, Class.STRUCT, Class.OLD_OBJECT, Class.CHAR)
# Rows of no characters, and structs of no fields, take no bytes in a file.
_MOST_EMPTY_ITEMS = 2**18


class Elements:
    """The variables in an open file.

    Attributes
    ----------
    order : {'<', '>'}
    places : dict
        Each variable's first byte and size. The data of all objects is under the name ''.
    """

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        end = file.seek(0, os.SEEK_END)
        self.order = {b"IM": "<", b"MI": ">"}[bytes(self._read(HEADER_SIZE - 2, 2))]
        (objects,) = struct.unpack(f"{self.order}Q", self._read(TEXT_SIZE, 8))
        self.places: dict[str, tuple[int, int]] = {}
        start = HEADER_SIZE
        is_octaves = b"Octave" in bytes(self._read(0, TEXT_SIZE))
        while start < end:
            kind, size = struct.unpack(f"{self.order}II", self._read(start, 8))
            size += 8
            flags, _, name = (0, (), "") if start == objects else self._heading(start, size)
            if is_octaves and kind == Element.ARRAY and flags & 0xFF in _CONTAINERS:
                cursor = _Cursor(self._read(start, min(size, end - start)), self.order)
                cursor.array()
                size = cursor.place
            if start + size > end:
                raise ValueError("the file ends inside a variable")
            self.places[name] = start, size
            start += size

    def stored(self, name: str) -> memoryview:
        """Return a variable's bytes as they are in the file, but with their true size."""
        data = self._read(*self.places[name])
        struct.pack_into(f"{self.order}I", data, 4, len(data) - 8)
        return data

    def value(self, name: str) -> Any:
        """Return a variable, in the form that `values.py` describes, or None if it holds objects.

        Their data lies in a part of the file that only mat-io reads.
        """
        kind, data = _Cursor(stored := self.stored(name), self.order).element()
        data = memoryview(zlib.decompress(data)) if kind == Element.COMPRESSED else stored
        value = (cursor := _Cursor(data, self.order)).array()
        return None if cursor.has_objects else value

    def check_objects(self) -> None:
        """Read through the data of all objects, because mat-io trusts every count in it."""
        if "" in self.places:
            _Cursor(self.value("").ravel().data[8:], self.order).array()

    def _read(self, start: int, size: int) -> memoryview:
        data = np.empty(size, np.uint8).data
        self._file.seek(start)
        return data[: self._file.readinto(data)]  # type: ignore[attr-defined]

    def _heading(self, start: int, size: int) -> tuple[int, tuple[int, ...], str]:
        data = self._read(start, min(size, _NAME_IS_WITHIN))
        if struct.unpack_from(f"{self.order}I", data)[0] == Element.COMPRESSED:
            data = memoryview(zlib.decompressobj().decompress(data[8:], _NAME_IS_WITHIN))
        return _Cursor(data[8:], self.order).heading()


class _Cursor:
    """Reads one element after another."""

    def __init__(self, data: memoryview, order: str) -> None:
        self._data = data
        self._order = order
        self.place = 0
        self.has_objects = False
        self._layouts: dict[bytes, Any] = {}

    def element(self) -> tuple[int, memoryview]:
        kind, size = struct.unpack_from(f"{self._order}II", self._data, self.place)
        start = self.place + 8
        if kind >> 16:  # Up to four bytes of data share eight bytes with their type and size.
            kind, size, start = kind & 0xFFFF, kind >> 16, start - 4
        if start + size > len(self._data):
            raise ValueError("an element is longer than the variable that holds it")
        self.place = (start + size + 7) // 8 * 8
        return kind, self._data[start : start + size]

    def heading(self) -> tuple[int, tuple[int, ...], str]:
        """Read what every array starts with: its class and flags, its shape and its name."""
        flags, *_ = self._integers()
        shape = () if flags & 0xFF == Class.OBJECT else self._integers()
        if min(shape, default=0) < 0:
            raise ValueError("an array has a negative size")
        return flags, shape, self._word()

    def array(self) -> Any:
        """Read an array to the end of its contents: Octave overstates the size of short text."""
        start = self.place
        heading = self._data[start : start + _HEADING_SIZE].tobytes()
        if layout := self._layouts.get(heading):  # A cell may hold a great many such matrices.
            shape, stored, offset, dtype, size = layout
            self.place += size
            return np.ndarray(shape, stored, self._data, start + offset, None, "F").astype(dtype)
        kind, size = struct.unpack_from(f"{self._order}II", self._data, self.place)
        self.place += 8
        if kind != Element.ARRAY:
            raise ValueError("an array is missing")
        if not size:  # A cell that was never assigned.
            return np.empty((0, 0))
        flags, shape, _ = self.heading()
        most = len(self._data) - self.place + _MOST_EMPTY_ITEMS
        if (kind := flags & 0xFF) in _CONTAINERS and math.prod(filter(None, shape)) > most:
            raise ValueError("an array has more items than there are bytes left")
        match kind:
            case Class.CELL:
                return cell_of([self.array() for _ in range(math.prod(shape))], shape)
            case Class.STRUCT:
                return self._struct(shape, "")
            case Class.OLD_OBJECT:
                return self._struct(shape, self._word())
            case Class.CHAR:
                return self._text(shape)
            case Class.SPARSE:
                return self._sparse(flags, shape)
            case Class.FUNCTION:  # The variables that it has captured are an object.
                had_objects = self.has_objects
                handle = self.array()["function_handle"]
                self.has_objects = had_objects
                return function_text(handle["function"])
            case Class.OBJECT:  # Its type system, its class, and its numbers in the objects' data.
                self.has_objects = True
                self._word()
                self._word()
                return self.array()
        is_usual = self.place + 4 == start + _HEADING_SIZE and not flags & COMPLEX_FLAG
        real = self._numbers()
        values = self._values(real, flags, _TYPE_OF_CLASS[kind]).reshape(shape, order="F")
        if is_usual:
            size = self.place - start
            offset = _HEADING_SIZE if size == _HEADING_SIZE + 4 else _HEADING_SIZE + 4
            self._layouts[heading] = (shape, real.dtype, offset, values.dtype, size)
        return values

    def _integers(self) -> tuple[int, ...]:
        _, data = self.element()
        return struct.unpack(f"{self._order}{len(data) // 4}i", data)

    def _word(self) -> str:
        return str(self.element()[1], "utf-8")

    def _numbers(self) -> Any:
        kind, data = self.element()
        return np.frombuffer(data, self._order + _TYPE_OF_ELEMENT[kind].str[1:])

    def _values(self, real: Any, flags: int, dtype: Any) -> Any:
        if not flags & COMPLEX_FLAG:
            is_copied = not real.flags.writeable
            return real.astype(bool if flags & LOGICAL_FLAG else dtype, copy=is_copied)
        values = real.astype(np.complex64 if dtype == np.float32 else np.complex128)
        values.imag = self._numbers()
        return values

    def _struct(self, shape: tuple[int, ...], classname: str) -> Any:
        (width,) = self._integers()
        _, data = self.element()
        padded = (bytes(data[i : i + width]) for i in range(0, len(data), width or 1))
        names = [name.partition(b"\0")[0].decode() for name in padded]
        count = math.prod(shape) if names else 0
        records = [{name: self.array() for name in names} for _ in range(count)]
        return struct_value(records, names, shape, classname)

    def _text(self, shape: tuple[int, ...]) -> Any:
        kind, data = self.element()
        codec, width = _ENCODINGS[kind]
        if width > 1:
            codec += "-le" if self._order == "<" else "-be"
        if len(shape) == 2 and (shape[0] == 1 or shape == (0, 0)):
            return str(data, codec, "surrogatepass")
        if len(data) != width * math.prod(shape):  # SciPy's shape counts characters, not bytes.
            data = memoryview(str(data, codec).encode("utf-32-le"))
            codec = "utf-32-le"
            width = 4
        units = np.moveaxis(np.frombuffer(data, f"V{width}").reshape(shape, order="F"), 1, -1)
        places = np.ndindex(units.shape[:-1])
        rows = [units[place].tobytes().decode(codec, "surrogatepass") for place in places]
        return np.array(rows, str).reshape(units.shape[:-1]).view(CharRows)

    def _sparse(self, flags: int, shape: tuple[int, ...]) -> Any:
        rows, starts = (self._numbers().astype(np.int64) for _ in range(2))
        count = starts[-1]
        if flags & LOGICAL_FLAG:  # MATLAB gives these values a wrong type, but all are true.
            values = np.ones(len(rows[:count]), bool)
        else:
            values = self._values(self._numbers(), flags, np.float64)[:count]
        return checked_sparse((values, rows[:count], starts), shape)
