"""A line of progress for long work, in a terminal or a notebook, and silence elsewhere."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ..errors import is_watched

_QUIET_SECONDS = 1.5
_REFRESH_SECONDS = 0.2
_WIDTH = 79


@contextmanager
def progress_line(wanted: bool = True) -> Iterator[Callable[[str], None]]:
    """Yield a function that rewrites one line of standard error, which is wiped at the end."""
    stream = sys.stderr
    started = time.monotonic()
    wanted = wanted and is_watched(stream)
    due = started + _QUIET_SECONDS
    shown = False

    def report(text: str) -> None:
        nonlocal due, shown
        if wanted and (now := time.monotonic()) >= due:
            line = f"[{now - started:.0f} s] {text}"[:_WIDTH]
            print(f"\r{line:{_WIDTH}}", end="", file=stream, flush=True)
            due = now + _REFRESH_SECONDS
            shown = True

    try:
        yield report
    finally:
        if shown:
            print(f"\r{'':{_WIDTH}}\r", end="", file=stream, flush=True)
