"""Stopping work within a second, on whichever thread it runs.

Python loops call `checkpoint`. A kernel runs on bounded `pieces`, or else reads `stop_flag`.
"""

import ctypes
import threading
import time
from array import array
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from ..errors import Stopped

Result = TypeVar("Result")

INTERVAL = 0.05
"""Seconds between two calls of a scope's check."""


class _Gate:
    """Closed while a scope's checks run. Python waits for the lock; a kernel reads the word, and then does too."""

    def __init__(self) -> None:
        self.lock, self.closed = threading.Lock(), ctypes.c_uint64()


@ctypes.CFUNCTYPE(None)
def _wait_at_gate() -> None:
    if delegation := _thread.delegation:
        with delegation.gate.lock:
            pass


_WAIT_ADDRESS = ctypes.cast(_wait_at_gate, ctypes.c_void_p).value or 0


class _Scope:
    def __init__(self, check: Callable[[], object], outer: "_Scope | None") -> None:
        self.checks: list[Callable[[], object]] = [*(outer.checks if outer else ()), check]
        self.gate: _Gate = outer.gate if outer else _Gate()
        self.due = 0.0


class Delegation:
    """Ties work on other threads to the thread that asked for it: it pauses during that one's checks, and stops on
    `cancel`."""

    def __init__(self) -> None:
        above = _thread.scope or _thread.delegation
        self.gate: _Gate = above.gate if above else _Gate()
        self.flag = array("Q", [0, ctypes.addressof(self.gate.closed), _WAIT_ADDRESS])

    def run(self, work: Callable[..., Result], *arguments: object) -> Result:
        """To be called on the other thread."""
        _thread.delegation = self
        try:
            checkpoint()
            return work(*arguments)
        finally:
            _thread.delegation = None

    def cancel(self) -> None:
        self.flag[0] = 1


class _ThreadState(threading.local):
    scope: _Scope | None = None
    delegation: Delegation | None = None


_thread = _ThreadState()
_NEVER_STOPPED = Delegation()


@contextmanager
def stop_when(check: Callable[[], object]) -> Iterator[None]:
    """Stop whatever the library is computing for this thread, within a second of `check` saying so.

    Parameters
    ----------
    check : callable
        Called about twenty times a second while work runs, always on this thread. It stops the work by returning
        True, or by raising. The work's other threads pause while it runs.

    Raises
    ------
    Stopped
        If `check` returned True.

    Examples
    --------
    >>> import time
    >>> import assortlab as al
    >>> karate, deadline = al.load("karate"), time.monotonic() + 0.1
    >>> with al.stop_when(lambda: time.monotonic() > deadline):
    ...     al.evaluate(karate, runs=1_000_000)
    Traceback (most recent call last):
    assortlab.errors.Stopped: The work was stopped.
    """
    outer = _thread.scope
    _thread.scope = _Scope(check, outer)
    try:
        yield
    finally:
        _thread.scope = outer


def checkpoint() -> None:
    """Raise `Stopped` if the work that calls this should end. Cheap enough for every turn of a plugin's loop.

    Examples
    --------
    >>> import assortlab as al
    >>> with al.stop_when(lambda: True):
    ...     while True:
    ...         al.checkpoint()
    Traceback (most recent call last):
    assortlab.errors.Stopped: The work was stopped.
    """
    if delegation := _thread.delegation:
        with delegation.gate.lock:
            if delegation.flag[0]:
                raise Stopped("The work was stopped.")
    if (scope := _thread.scope) and time.monotonic() >= scope.due:
        # Outside its scope for the moment, so that a check may use the library too.
        _thread.scope = None
        try:
            with scope.gate.lock:
                scope.gate.closed.value = 1
                if any(check() for check in scope.checks):
                    raise Stopped("The work was stopped.")
        finally:
            _thread.scope, scope.gate.closed.value = scope, 0
        scope.due = time.monotonic() + INTERVAL


def piece_size(nanoseconds_each: float) -> int:
    """How many things take about `INTERVAL`; one at least."""
    return max(int(INTERVAL * 1e9 / max(nanoseconds_each, 1)), 1)


def pieces(count: int, nanoseconds_each: float) -> Iterator[range]:
    """Cut range(count) into pieces that take about `INTERVAL`, with a checkpoint before each."""
    size = piece_size(nanoseconds_each)
    for start in range(0, count, size):
        checkpoint()
        yield range(start, min(start + size, count))


def stop_flag() -> "array[int]":
    """Whether the calling task is cancelled, where to read whether it pauses, and what to call then.

    `parallel.interruptible` hands these three words to a kernel.
    """
    return (_thread.delegation or _NEVER_STOPPED).flag
