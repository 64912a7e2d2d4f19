"""How a command ends when its output fails, or when it is told to stop."""

import functools
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import typer

BAD_INPUT = 2
_CLOSED_PIPE, _TERMINATED = 141, 143  # As a shell reports these signals.


def with_checked_output(command: Callable[..., None]) -> Callable[..., None]:
    """Make a command fail if its output is not delivered, and never with 1, which is 'differs'."""

    @functools.wraps(command)
    def checked(**arguments: Any) -> None:
        try:
            try:
                command(**arguments)
            finally:
                _flush()
        except BrokenPipeError:
            raise typer.Exit(_CLOSED_PIPE) from None

    return checked


def _flush() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):  # Or Python would try again as it exits, and change the status.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


@contextmanager
def unwinding_on_sigterm() -> Iterator[None]:
    """Turn SIGTERM into an exit that removes the drafts on its way."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGTERM, lambda *_: sys.exit(_TERMINATED))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)
