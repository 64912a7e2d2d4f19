"""A child process with a time limit, that leaves nothing running behind it."""

import _thread
import math
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from ...errors import GMMError, counted

DEFAULT_SECONDS = 300.0


class TimeLimitError(GMMError):
    """A script was ended because it took too long."""


@contextmanager
def _interruptible() -> Iterator[Callable[[], None]]:
    """Yield a function by which another thread interrupts this one, if it is the main one."""
    if threading.current_thread() is not threading.main_thread():
        yield lambda: None
        return
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # A batch job ignores it.
    try:
        if sys.platform == "win32":
            yield _thread.interrupt_main
        else:  # A real signal also ends a wait for input.
            yield partial(signal.pthread_kill, threading.get_ident(), signal.SIGINT)
    finally:
        signal.signal(signal.SIGINT, before)


class Child:
    """A running program. `name` is for messages, and the options are those of `Popen`."""

    def __init__(self, name: str, command: Sequence[str], **options: Any) -> None:
        self._name = name
        self.process = subprocess.Popen(command, start_new_session=True, **options)

    @contextmanager
    def time_limit(self, seconds: float | None) -> Iterator[None]:
        """End the program, and raise, if the block is not done in time."""
        expired = threading.Event()
        # The time may be going into work that this process does for the child, such as a fit.
        with _interruptible() as interrupt:

            def expire() -> None:
                expired.set()
                self.end()
                interrupt()

            timer = threading.Timer(min(seconds or math.inf, threading.TIMEOUT_MAX), expire)
            timer.daemon = True
            timer.start()
            try:
                try:
                    yield
                finally:
                    timer.cancel()
                    timer.join()
            except (KeyboardInterrupt, GMMError, OSError):
                if not expired.is_set():
                    raise
        if expired.is_set():
            raise TimeLimitError(
                f"{self._name} ran past the time limit of {counted(seconds or 0, 'second')}. "
                "Look for an endless loop, or raise the `timeout`."
            )

    def end(self) -> None:
        """Kill the program and all that it started, and no other process."""
        import psutil

        family = []
        if self.process.poll() is None:
            with suppress(psutil.Error):
                family = psutil.Process(self.process.pid).children(recursive=True)
        if sys.platform != "win32":  # The group also holds those whose parent has gone.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()
        for member in family:
            with suppress(psutil.Error):
                member.kill()
        self.process.wait()
