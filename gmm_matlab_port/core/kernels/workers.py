"""Compiling side by side. The disk cache is all that the processes share.

They are new interpreters, so the caller's script is not run again. If one cannot start or fails,
the caller compiles what is left when it needs it.
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

# A worker's life is short, so it neither collects garbage nor tidies up at its end.
_WORKER = f"""
import gc, os, sys
gc.disable()
folder, groups, *sys.path[:] = sys.argv[1:]
import {__name__} as workers, {__package__} as kernels
workers.work(kernels.load, folder, groups.split(","))
os._exit(0)
"""


def work(load: Callable[[str], object], folder: str, groups: Sequence[str]) -> None:
    """Load the kernels of each group that no other process has taken."""
    for number, group in enumerate(groups):
        with suppress(FileExistsError):
            Path(folder, str(number)).mkdir()
            for name in group.split():
                load(name)


def share_out(load: Callable[[str], object], groups: Sequence[str], others: int) -> None:
    """Work through the groups beside so many other processes, and wait for those."""
    with ExitStack() as stack, suppress(OSError):
        folder = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        command = [sys.executable, "-c", _WORKER, folder, ",".join(groups), *map(str, sys.path)]
        quiet = subprocess.DEVNULL
        workers = []
        for _ in range(others):
            worker = subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet)
            workers.append(stack.enter_context(worker))
            stack.callback(worker.kill)  # After an error or Ctrl-C, nothing goes on compiling.
        work(load, folder, groups)
        for worker in workers:
            worker.wait()
