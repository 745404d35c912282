"""The one thread pool that all kernels and all users share."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from typing import TypeAlias, TypeVar

import numpy as np

from ..errors import InputError, Stopped
from .arrays import Array, Flags, Integers

Item = TypeVar("Item")
Result = TypeVar("Result")

Progress: TypeAlias = Callable[[int, int], object]
"""Called with (done, total). It stops the work by returning False, or by raising."""

_POOL_NAME = "assortlab-worker"


def thread_count() -> int:
    """`ASSORTLAB_THREADS`, or else the cores that numba may use, found without its slow import."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    setting = os.environ.get("ASSORTLAB_THREADS") or os.environ.get("NUMBA_NUM_THREADS") or str(cores)
    if not setting.isdecimal() or int(setting) < 1:
        raise InputError(f"ASSORTLAB_THREADS must be a whole number from 1, not {setting!r}.")
    return int(setting)


@cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    # Keyed on the process as well, because a forked child inherits a pool without its threads.
    return ThreadPoolExecutor(threads, thread_name_prefix=_POOL_NAME)


def in_pool() -> bool:
    """Whether the caller is itself a task, so that work it hands to the pool runs in place."""
    return threading.current_thread().name.startswith(_POOL_NAME)


def stream(work: Callable[[Item], Result], tasks: Iterable[Item], *, at_once: int | None = None) -> Iterator[Result]:
    """Yield `work(task)` for each task, in order.

    Only a few tasks are queued at a time, so that callers take turns and an abandoned stream stops soon.
    Called from a task, it runs in place: waiting for the pool from inside it would deadlock.
    So it does with `at_once=1`, which leaves the pool to the task.
    """
    if in_pool() or at_once == 1:
        yield from map(work, tasks)
        return
    threads = thread_count()
    pool, window = _pool(threads, os.getpid()), min(at_once or threads + 1, threads + 1)
    queued: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            queued.append(pool.submit(work, task))
            if len(queued) >= window:
                yield queued.popleft().result()
        while queued:
            yield queued.popleft().result()
    finally:
        for future in queued:
            future.cancel()


def run(work: Callable[[Item], Result], tasks: Iterable[Item]) -> list[Result]:
    """`work(task)` for each task, in order. A lone task runs in place, and may itself use the pool."""
    tasks = list(tasks)
    return [work(tasks[0])] if len(tasks) == 1 else list(stream(work, tasks))


def run_if_large(work: Callable[[Item], Result], tasks: Iterable[Item], values: int) -> list[Result]:
    """As `run`, for tasks that each pass once over this many values. Few are not worth waking a thread for."""
    return run(work, tasks) if values > 200_000 else list(map(work, tasks))


def selected(columns: list[Array], keep: Flags) -> list[Array]:
    """Each column's values where `keep` is set; the columns themselves if that is everywhere."""
    return columns if keep.all() else run_if_large(lambda values: values[keep], columns, len(keep))


def slices(count: int, size: int) -> list[slice]:
    """Cut range(count) into runs of this size. There is always one, though it may be empty."""
    return [slice(start, min(start + size, count)) for start in range(0, max(count, 1), size)]


def row_ranges(start: Integers, entries_per_task: int) -> list[tuple[int, int]]:
    """Cut a sparse matrix's rows, given where each starts, into ranges of about this many entries; 64 at most."""
    tasks = min(int(start[-1]) // entries_per_task + 1, 64)
    cuts = np.searchsorted(start, (np.arange(1, tasks) * int(start[-1]) // tasks).astype(start.dtype))
    return list(pairwise([0, *cuts.tolist(), len(start) - 1]))


def report(progress: Progress | None, done: int, total: int) -> None:
    """Tell the callback how far the work is, and stop if it says so."""
    if progress is not None and progress(done, total) is False:
        raise Stopped(f"Stopped after {done} of {total}.")
