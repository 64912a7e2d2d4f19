"""The size arguments of the functions that draw arrays."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ...arguments.arrays import array_from, doubles_from
from ...arguments.options import whole
from ...core.arrays import Floats, Numbers
from ...core.data.memory import require_memory
from ...errors import GMMError, listed
from .rng import RandStream, global_stream

Shape = tuple[int, ...]
_BLOCK = 2**15  # A count within a block fits in 16 bits.


def shape_from(sizes: tuple[Any, ...]) -> Shape:
    """Return the shape that sizes describe. One size is a square, but a tuple is a shape."""
    if not sizes:
        return ()
    lengths: list[int] = []
    for item in sizes:
        if not isinstance(item, str):
            for size in (item,) if isinstance(item, int) else array_from(item, "the size").flat:
                lengths.append(max(0, whole("A size", size, -math.inf)))
        elif item != "double":
            raise GMMError(f"{item!r} is not supported: draws are in double precision only.")
    is_square = len(lengths) == 1 and not isinstance(sizes[0], tuple)
    return tuple(lengths * 2 if is_square else lengths)


def draw_count(asked: int | None, given: dict[str, int]) -> int:
    """Return the number of draws. Each kind of parameter is given once, or once for each draw."""
    count = max(given.values()) if asked is None else asked
    if set(given.values()) - {1, count}:
        kinds = listed(f"{size} {kind}" for kind, size in given.items())
        raise GMMError(
            f"There are {kinds} for {count} draw(s). Give one of each, or one for each draw."
        )
    return count


def filled(draw: Callable[[int], Numbers], shape: Shape) -> Any:
    """Return draws in this shape, filled column by column, or one number for the empty shape."""
    if not shape:
        return draw(1).item()
    count = math.prod(shape)
    require_memory(count, "A random array of this size")
    return draw(count).reshape(shape, order="F")


def trial_uniforms(stream: RandStream, trials: int, draws: int) -> Iterator[tuple[slice, Floats]]:
    """Yield a uniform for each trial (row) and draw (column), in blocks that stay in the cache."""
    step = _BLOCK // max(draws, 1) + 1
    for done in range(0, trials, step):
        for first in range(0, draws, _BLOCK):
            height = min(step, trials - done)
            width = min(_BLOCK, draws - first)
            yield slice(first, first + width), stream.uniforms(height * width).reshape(height, -1)


def parameters_and_shape(sizes: tuple[Any, ...], **given: Any) -> tuple[list[Any], Shape]:
    """Return a distribution's parameters, as numbers or in the result's shape, and that shape."""
    if all(isinstance(value, int | float) and math.isfinite(value) for value in given.values()):
        return list(map(float, given.values())), shape_from(sizes)
    parameters = [doubles_from(value, name) for name, value in given.items()]
    arrays = [array for array in parameters if array.size != 1]
    shape = shape_from(sizes) if sizes else (arrays or parameters)[0].shape
    # A 1-D parameter fits a row or a column; anything else must have the very shape.
    if any(array.shape not in (shape, tuple(n for n in shape if n != 1)) for array in arrays):
        raise GMMError(
            f"{', '.join(given)} and the sizes must agree. Give scalars, or arrays of one shape."
        )
    return [a.item() if a.size == 1 else a.reshape(shape) for a in parameters], shape


def drawn(method: Callable[..., Numbers], sizes: tuple[Any, ...], **given: Any) -> Any:
    """Return what a method draws from the stream and from full vectors of parameters >= 0."""
    parameters, shape = parameters_and_shape(sizes, **given)
    for name, values in zip(given, parameters, strict=True):
        if np.count_nonzero(values < 0):
            raise GMMError(f"{name} cannot be negative, but has the value {np.min(values):g}.")
    stream = global_stream()

    def draw(count: int) -> Numbers:
        return method(stream, *(np.full(count, np.ravel(p, "F")) for p in parameters))

    with stream.lock:
        return filled(draw, shape)
