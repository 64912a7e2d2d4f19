"""Threads outside serial kernels.

Rows are cut into chunks by the size of the problem alone, and results come back in order, so that
every sum is the same to the last bit on any number of threads.
"""

import math
import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from functools import cache
from itertools import pairwise
from threading import Semaphore
from typing import Any, TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# In multiply-adds. Below the first, waking a thread costs more than it saves; the second keeps
# Python's share of a long sweep small.
_LEAST_WORK = 3_000_000
_USUAL_WORK = 24_000_000
ONE_CHUNK = 2 * _LEAST_WORK
# In a run of smaller sweeps Python has the larger share, and threads only wait for it.
_LEAST_SWEEP = 150_000
_FEW_CHUNKS = 16
_WAVE_PER_THREAD = 16
_LEAST_ROWS = 512
# Bounds the float64 copy that a chunk of another type needs.
_MOST_VALUES = 1 << 20
_LIMIT_VARIABLES = ("OMP_NUM_THREADS", "NUMBA_NUM_THREADS")

# For each map that this thread helps, the errors of its caller. After one, such as Ctrl-C, a helper
# stops at its next sweep.
_interruptions = ContextVar[tuple[list[BaseException], ...]]("interruptions", default=())


def chunks(n: int, d: int, work_per_row: float) -> list[slice]:
    """Cut n rows of d columns into equal chunks."""
    work = n * work_per_row
    count = max(min(work / _LEAST_WORK, _FEW_CHUNKS), work / _USUAL_WORK)
    count = int(max(min(count, n / max(_LEAST_ROWS, 32 * d)), n * d / _MOST_VALUES))
    if count < 2:
        return [slice(0, n)]
    count += count % 2
    return [slice(*ends) for ends in pairwise(n * i // count for i in range(count + 1))]


def map_in_order(
    function: Callable[[_Item], _Result],
    items: Sequence[_Item],
    sweep: float = math.inf,
    until: Callable[[_Result], Any] = lambda _: False,
) -> Iterator[_Result]:
    """Map on as many threads as are allowed, in waves, so that few results wait at a time.

    If the function runs EM, `sweep` is the work of one iteration. The results end with the first
    for which `until` is true.
    """
    if any(_interruptions.get()):
        raise CancelledError
    count = thread_count() if len(items) > 1 and sweep > _LEAST_SWEEP else 1
    wave = _WAVE_PER_THREAD * count
    for start in range(0, len(items), wave):
        part = items[start : start + wave]
        results = map(function, part) if count == 1 else _map_together(function, part, count, until)
        for result in results:
            yield result
            if until(result):
                return


def for_each(action: Callable[[_Item], None], items: Sequence[_Item]) -> None:
    """Do the same for an action that writes its own results."""
    deque(map_in_order(action, items), maxlen=0)


def _map_together(
    function: Callable[[_Item], _Result],
    items: Sequence[_Item],
    count: int,
    until: Callable[[_Result], Any],
) -> list[_Result]:
    results: list[Any] = [None] * len(items)
    pending = deque(enumerate(items))
    pool, idle_cores = _pool(count, os.getpid())
    errors: list[BaseException] = []

    def work() -> None:
        while not errors:
            try:
                place, item = pending.popleft()
            except IndexError:
                return
            results[place] = function(item)
            if until(results[place]):
                pending.clear()

    def help_out() -> None:
        _interruptions.set((*_interruptions.get(), errors))
        work()

    # A map inside another takes only the cores that the outer one has left idle.
    helpers: list[Future[None]] = []
    try:
        while len(helpers) < len(items) - 1 and idle_cores.acquire(blocking=False):
            helpers.append(pool.submit(copy_context().run, help_out))
            helpers[-1].add_done_callback(lambda _: idle_cores.release())
        # The caller works too. If it only waited, it would be woken for each result.
        work()
        for helper in helpers:
            if not helper.cancel():
                _wait_for(helper, idle_cores)
    except BaseException as error:
        errors.append(error)
        raise
    return results


def _wait_for(helper: Future[None], idle_cores: Semaphore) -> None:
    """Wait, and lend this thread's core meanwhile to the maps inside the helper's item."""
    idle_cores.release()
    try:
        helper.result()
    finally:
        idle_cores.acquire()


def thread_count() -> int:
    """Return the least of the usable cores and the limits in force.

    Following the BLAS library honours its environment variables and `threadpoolctl`.
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    settings = (os.environ.get(name, "").partition(",")[0] for name in _LIMIT_VARIABLES)
    limits = [int(setting) for setting in settings if setting.isdecimal()]
    limits += [library.num_threads for library in _blas_libraries()]
    return min(limit for limit in (cores or 1, *limits) if limit)


@cache
def _blas_libraries() -> list[Any]:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas").lib_controllers


@cache
def _pool(count: int, process: int) -> tuple[ThreadPoolExecutor, Semaphore]:
    """Return helpers, and a count of the cores that are left for them.

    `process` is part of the key because threads do not survive a fork.
    """
    return ThreadPoolExecutor(2 * count, "gmm_matlab_port"), Semaphore(count - 1)
