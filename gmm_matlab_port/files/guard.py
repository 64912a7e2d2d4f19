"""The guard on every output: never an input or a user's .mat file, and whole or not at all."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from ..errors import GMMError
from .mat.variables import written_by_command
from .paths import atomically


@contextmanager
def guarded(
    targets: Sequence[Path | None], inputs: Sequence[Path | None], force: bool = False
) -> Iterator[list[Any]]:
    """Yield a path to write for each target. All take their places only if the block succeeds."""
    with ExitStack() as stack:
        _check(targets, inputs, force)
        yield [target and stack.enter_context(atomically(target)) for target in targets]
        _check(targets, inputs, force)  # A script may have read or written a target meanwhile.


def _check(targets: Sequence[Path | None], inputs: Sequence[Path | None], force: bool) -> None:
    for target in filter(None, targets):
        for source in (path for path in inputs if path and path.exists()):
            is_inside = source.resolve() in target.resolve().parents
            if is_inside or (target.exists() and target.samefile(source)):
                raise GMMError(
                    f"{target} is an input, and is never overwritten. Choose another name."
                )
        is_mat = target.suffix.lower() == ".mat" and target.is_file() and target.stat().st_size
        if is_mat and not force and not written_by_command(target):
            raise GMMError(
                f"{target} was written or changed by another program, and its variables would be "
                "lost. Choose another name, or replace it with --force."
            )
