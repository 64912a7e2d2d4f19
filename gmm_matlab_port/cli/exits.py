"""How a command ends when its output fails, or when it is told to stop."""

import io
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from typing import Any

import typer

BAD_INPUT = 2
_CLOSED_PIPE = 141  # As a shell reports the signal.


@contextmanager
def checked_output() -> Iterator[None]:
    """Make a command fail if its output is not delivered, and never with 1, which is 'differs'."""
    stream: Any = sys.stdout
    # Under python -u, add the buffer that notices a write which is cut short.
    if sys.stdout is sys.__stdout__ and isinstance(getattr(stream, "buffer", None), io.RawIOBase):
        stream = os.fdopen(stream.fileno(), "w", 1, stream.encoding, stream.errors, closefd=False)
    try:
        with redirect_stdout(stream):
            try:
                yield
            finally:
                _flush()
    except BrokenPipeError:
        raise typer.Exit(_CLOSED_PIPE) from None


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
    with ExitStack() as stack:
        for number in numbers if is_main else ():
            if signal.getsignal(number) != signal.SIG_IGN:  # Under nohup, SIGHUP must stay ignored.
                before = signal.signal(number, lambda received, _: sys.exit(128 + received))
                stack.callback(signal.signal, number, before)
        yield
