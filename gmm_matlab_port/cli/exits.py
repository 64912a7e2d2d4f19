"""How a command ends when its output fails, or when it is told to stop."""

import functools
import io
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from typing import Any

import typer

BAD_INPUT = 2
_CLOSED_PIPE = 141  # As a shell reports the signal.


def with_checked_output(command: Callable[..., None]) -> Callable[..., None]:
    """Make a command fail if its output is not delivered, and never with 1, which is 'differs'."""

    @functools.wraps(command)
    def checked(**arguments: Any) -> None:
        try:
            with _whole_writes():
                command(**arguments)
        except BrokenPipeError:
            raise typer.Exit(_CLOSED_PIPE) from None

    return checked


@contextmanager
def _whole_writes() -> Iterator[None]:
    """Flush at the end. Under python -u, add the buffer that notices a write which is cut short."""
    stream: Any = sys.stdout
    if sys.stdout is sys.__stdout__ and isinstance(getattr(stream, "buffer", None), io.RawIOBase):
        stream = os.fdopen(stream.fileno(), "w", 1, stream.encoding, stream.errors, closefd=False)
    with redirect_stdout(stream):
        try:
            yield
        finally:
            _flush()


def _flush() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):  # Or Python would try again as it exits, and change the status.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


@contextmanager
def unwinding_on_sigterm() -> Iterator[None]:
    """Turn SIGTERM and SIGHUP into an exit that removes drafts and ends children on its way."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    is_main = threading.current_thread() is threading.main_thread()
    # Under nohup, SIGHUP is ignored and must stay so.
    before = {n: old for n in numbers if is_main and (old := signal.getsignal(n)) != signal.SIG_IGN}
    try:
        for number in before:
            signal.signal(number, lambda received, _: sys.exit(128 + received))
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
