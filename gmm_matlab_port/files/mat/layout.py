"""The bytes of a .mat file of version 5, 6 or 7, after MathWorks' "MAT-File Format".

A file is a header and then one element for each variable. An element is a type, a size and the
data, and an array is an element that holds further elements.
"""

from enum import IntEnum
from typing import Any

import numpy as np

HEADER_SIZE = 128
TEXT_SIZE = 116
"""The header starts with free text. The place of the objects and the version follow it."""


class Element(IntEnum):
    """The types of element that hold a file's structure and its text."""

    INT8 = 1
    UINT8 = 2
    UINT16 = 4
    INT32 = 5
    UINT32 = 6
    ARRAY = 14
    COMPRESSED = 15
    UTF8 = 16
    UTF16 = 17
    UTF32 = 18


class Class(IntEnum):
    """The classes of array that are not plain numbers."""

    CELL = 1
    STRUCT = 2
    OLD_OBJECT = 3
    CHAR = 4
    SPARSE = 5
    FUNCTION = 16
    OBJECT = 17


LOGICAL_FLAG = 0x200
COMPLEX_FLAG = 0x800

NUMBERS: dict[np.dtype[Any], tuple[int, int]] = {
    np.dtype(np.float64): (6, 9),
    np.dtype(np.float32): (7, 7),
    np.dtype(np.int8): (8, 1),
    np.dtype(np.uint8): (9, 2),
    np.dtype(np.int16): (10, 3),
    np.dtype(np.uint16): (11, 4),
    np.dtype(np.int32): (12, 5),
    np.dtype(np.uint32): (13, 6),
    np.dtype(np.int64): (14, 12),
    np.dtype(np.uint64): (15, 13),
}
"""Each type's array class and element type. MATLAB stores numbers in the least type that fits."""
