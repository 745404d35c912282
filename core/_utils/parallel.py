"""Work on several threads, which ends when its caller is stopped or leaves."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import pairwise
from typing import Any, TypeAlias, TypeVar

import numpy as np

from ..errors import InputError, Stopped
from .arrays import Array, Flags, Integers
from .stopping import INTERVAL, Delegation, checkpoint, stop_flag

Item = TypeVar("Item")
Result = TypeVar("Result")

Progress: TypeAlias = Callable[[int, int], object]
"""Called with (done, total). It stops the work by returning False, or by raising."""

_POOL_NAME = "assortlab-worker"
_TASK_NANOSECONDS = 1e6
"""A shorter task is not worth another thread."""
_MANY_VALUES = 200_000
_caller = threading.local()


def thread_count() -> int:
    """`ASSORTLAB_THREADS`, or else the cores that numba may use, found without its slow import."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    setting = os.environ.get("ASSORTLAB_THREADS") or os.environ.get("NUMBA_NUM_THREADS") or str(cores)
    if not setting.isdecimal() or int(setting) < 1:
        raise InputError(f"ASSORTLAB_THREADS must be a whole number from 1, not {setting!r}.")
    return int(setting)


def _pool(threads: int) -> ThreadPoolExecutor:
    """Each calling thread has its own, which ends with it, so that no visitor's tasks queue behind another's."""
    # Keyed on the process as well, because a forked child inherits a pool without its threads.
    if getattr(_caller, "key", None) != (key := (threads, os.getpid())):
        _caller.key, _caller.pool = key, ThreadPoolExecutor(threads, thread_name_prefix=_POOL_NAME)
    return _caller.pool


def _awaited(future: Future[Result]) -> Result:
    checkpoint()
    while not (future.done() or wait([future], INTERVAL).done):
        checkpoint()
    return future.result()


def in_pool() -> bool:
    """Whether the caller is itself a task, so that work it hands to the pool runs in place."""
    return threading.current_thread().name.startswith(_POOL_NAME)


def stream(work: Callable[[Item], Result], tasks: Iterable[Item], *, at_once: int | None = None) -> Iterator[Result]:
    """Yield `work(task)` for each task, in order.

    Once the stream is abandoned, tasks that are under way end at their next checkpoint. Called from a task, it runs
    in place, since the threads are busy already. So it does with `at_once=1`, which leaves the pool to the task.
    """
    if in_pool() or at_once == 1:
        for task in tasks:
            checkpoint()
            yield work(task)
        return
    threads, delegation = thread_count(), Delegation()
    pool, window = _pool(threads), min(at_once or threads + 1, threads + 1)
    queued: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            queued.append(pool.submit(delegation.run, work, task))
            if len(queued) >= window:
                yield _awaited(queued.popleft())
        while queued:
            yield _awaited(queued.popleft())
    finally:
        delegation.cancel()


def abandonable(work: Callable[[], Result]) -> Result:
    """The result of one long call that has no checkpoint. If the caller is stopped, the call is left to end alone."""
    if in_pool():
        return work()
    future, delegation = Future[Result](), Delegation()

    def call() -> None:
        try:
            future.set_result(delegation.run(work))
        except BaseException as error:
            future.set_exception(error)

    # A daemon, so that Python can exit without waiting for it.
    threading.Thread(target=call, daemon=True).start()
    try:
        return _awaited(future)
    finally:
        delegation.cancel()


def interruptible(kernel: Callable[..., Result], *arguments: Any, brief: bool = False) -> Result:
    """`kernel(*arguments, stop)`, for a kernel that returns early once `is_stopped(stop)`.

    A call that is sure to be `brief` is not worth another thread.
    """

    def call() -> Result:
        return kernel(*arguments, np.frombuffer(stop_flag(), np.uint64))

    result = call() if brief else abandonable(call)
    checkpoint()
    return result


def run(work: Callable[[Item], Result], tasks: Iterable[Item]) -> list[Result]:
    """`work(task)` for each task, in order. A lone task runs in place, and may itself use the pool."""
    tasks = list(tasks)
    return [work(tasks[0])] if len(tasks) == 1 else list(stream(work, tasks))


def run_if_large(work: Callable[[Item], Result], tasks: Iterable[Item], values: int) -> list[Result]:
    """As `run`, for tasks that each pass once over this many values. Few are not worth waking a thread for."""
    return run(work, tasks) if values > _MANY_VALUES else list(stream(work, tasks, at_once=1))


def task_count(nanoseconds: float) -> int:
    """Into how many tasks to cut work this long, so that threads share it and it can be stopped between two."""
    shared = 1 if in_pool() else min(nanoseconds // _TASK_NANOSECONDS, 2 * thread_count())
    return int(max(shared, nanoseconds // (INTERVAL * 1e9) + 1))


def selected(columns: list[Array], keep: Flags) -> list[Array]:
    """Each column's values where `keep` is set; the columns themselves if that is everywhere."""
    return columns if keep.all() else run_if_large(lambda values: values[keep], columns, len(keep))


def filled(count: int, dtype: type, piece: Callable[[slice], Array]) -> Array:
    """An array from its pieces, which are so short that the steps to each stay in the cache."""
    result: Array = np.empty(count, dtype)
    run_if_large(lambda part: np.copyto(result[part], piece(part), "unsafe"), slices(count, 2**18), count)
    return result


def taken(values: Array, places: Integers) -> Array:
    return filled(len(places), values.dtype.type, lambda part: values.take(places[part]))


def sort(values: Array) -> None:
    """Sort in place: first into ranges of values, and then each range on a thread."""
    parts = slices(len(values), max(len(values) // thread_count() + 1, _MANY_VALUES))
    for part in parts[:-1]:
        values[part.start :].partition(part.stop - part.start)
    run(lambda part: values[part].sort(), parts)


def slices(count: int, size: int) -> list[slice]:
    """Cut range(count) into runs of this size. There is always one, though it may be empty."""
    return [slice(start, min(start + size, count)) for start in range(0, max(count, 1), size)]


def row_ranges(start: Integers, entries_per_task: int) -> list[tuple[int, int]]:
    """Cut a sparse matrix's rows, given where each starts, into ranges of about this many entries; 64 at most."""
    tasks = min(int(start[-1]) // entries_per_task + 1, 64)
    cuts = np.searchsorted(start, (np.arange(1, tasks) * int(start[-1]) // tasks).astype(start.dtype))
    return list(pairwise([0, *cuts.tolist(), len(start) - 1]))


def repeated(values: Array, start: Integers) -> Array:
    """Each row's value once for each of its entries. In pieces, since `np.repeat` holds the GIL."""

    def repeat(rows: tuple[int, int]) -> Array:
        return np.repeat(values[slice(*rows)], np.diff(start[rows[0] : rows[1] + 1]))

    parts = list(stream(repeat, row_ranges(start, 2_000_000), at_once=1))
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def report(progress: Progress | None, done: int, total: int) -> None:
    """Tell the callback how far the work is, and stop if it says so."""
    checkpoint()
    if progress is not None and progress(done, total) is False:
        raise Stopped(f"Stopped after {done} of {total}.")
