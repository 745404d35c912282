"""Long work: estimated before it starts, bounded in time and memory, polite to others, stopped when its user leaves."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import streamlit as st

import assortlab as al

from . import host, internals, text, visitor

QUICK = 2.0
"""Work of fewer seconds needs no Run button."""

_BAR_AFTER = 0.7
_BAR_EVERY = 0.25
_MUCH_LONGER = 5
"""Work gives way to another visitor's if it is this many times as long."""
_BETWEEN_RUNS = 0.3
"""A page that refines its results runs again within this time, so the pause goes on."""
_LONGEST_PAUSE = 8.0
_SHORTEST_TURN = 1.0
_NANOSECONDS = {"none": 0.5, "iterative": 0.9, "relaxation": 5, "deepwalk": 200, "refex": 200}
"""Of one core, for each split and unit of a graph's size, by the last part of the classifier's name."""
_OTHER_NANOSECONDS = 40


class _Run(NamedTuple):
    started: float
    expected: float

    @property
    def length(self) -> float:
        return max(QUICK, self.expected, time.monotonic() - self.started)


_lock = threading.Lock()
_runs: dict[int, _Run] = {}
"""What each thread that is drawing a page is busy with."""
_reserved: dict[int, int] = {}
"""The bytes that each thread's job may need."""


def estimate(graph: al.Graph, classifiers: str | Iterable[str], *, splits: int = 1) -> float:
    """Roughly the seconds that this many splits take, under each of the classifiers."""
    names = [classifiers] if isinstance(classifiers, str) else classifiers
    nanoseconds = sum(_NANOSECONDS.get(name.rpartition("-")[2], _OTHER_NANOSECONDS) for name in names)
    size = (graph.edge_count + 40 * graph.node_count) * max(len(graph.classes), 2)
    return splits * size * nanoseconds * 1e-9 / 2  # On two cores.


def memory_needed(graph: al.Graph) -> int:
    """Roughly the bytes that reweighting the graph and classifying it take, with the hungriest classifier."""
    estimates = graph.node_count * len(graph.classes)
    # `auto` holds many copies of the estimates, but takes no more than 20 million.
    return 250 * graph.edge_count + max(12 * estimates, 150 * min(estimates, 20_000_000))


def duration(seconds: float) -> str:
    for unit, length in (("h", 3600), ("min", 60)):
        if seconds >= 1.5 * length:
            return f"about {seconds / length:,.0f} {unit}"
    return f"about {max(seconds, 1):.0f} s"


@contextmanager
def page_run(seconds: float = 0) -> Iterator[None]:
    """While a page is being drawn, other visitors' much longer work gives way to it."""
    thread = threading.get_ident()
    outer = _runs.get(thread)
    _runs[thread] = _Run(outer.started, max(outer.expected, seconds)) if outer else _Run(time.monotonic(), seconds)
    try:
        yield
    finally:
        if outer:
            _runs[thread] = outer
        else:
            del _runs[thread]


@contextmanager
def waiting() -> Iterator[None]:
    """Nobody gives way to a run that only waits, least of all the work that it is waiting for."""
    thread = threading.get_ident()
    run = _runs.pop(thread, None)
    try:
        yield
    finally:
        if run:
            _runs[thread] = run


def is_idle() -> bool:
    return not _runs


def run_seconds() -> float:
    """For how long the present page has been running."""
    return time.monotonic() - _runs[threading.get_ident()].started


@contextmanager
def job(
    label: str, *, seconds: float = 0, memory: int | None = None, bar: bool = True
) -> Iterator[Callable[[int, int], None]]:
    """Yields the `progress(done, total)` callback, which the work should call a few times a second.

    `memory` is by default what the graphs picked on this page need. Without `bar`, the page shows the progress itself.
    """
    if seconds > host.job_seconds():
        raise al.InputError(f"{label} would take {duration(seconds)}, and {_time_limit()}")
    if memory is None:
        memory = sum(memory_needed(picked.graph) for picked in visitor.this().picked.values())
    progress = _Progress(label, seconds, bar)
    try:
        with page_run(seconds), _reserve(memory, progress):
            yield progress
    finally:
        progress.close()


def _time_limit() -> str:
    return (
        f"this server allows {duration(host.job_seconds()).removeprefix('about ')}. "
        "Ask for fewer runs, ratios or methods, or use the command line, which has no such limit."
    )


@contextmanager
def _reserve(memory: int, progress: "_Progress") -> Iterator[None]:
    """Wait until the work fits in memory beside that of others. A job inside a job is covered by the outer one."""
    thread, allowed = threading.get_ident(), host.job_bytes()
    if memory > allowed:
        raise al.InputError(
            f"{progress.label} would need about {memory / 1e6:,.0f} MB of memory, and this server allows "
            f"{allowed / 1e6:,.0f} MB. Use a smaller graph, fewer classes or the command line."
        )
    if thread in _reserved:
        yield
        return
    while True:
        with _lock:
            if sum(_reserved.values()) + memory <= allowed:
                _reserved[thread] = memory
                break
        progress.wait()
    try:
        yield
    finally:
        with _lock:
            del _reserved[thread]


class _Progress:
    def __init__(self, label: str, seconds: float, bar: bool) -> None:
        self.label, self._expected = label, seconds
        self._started = self._turn_ends = time.monotonic()
        self._next_bar = self._started + _BAR_AFTER if bar else float("inf")
        self._thread = threading.get_ident()
        self._place, self._shown = st.empty(), False
        if bar and seconds > QUICK:
            self._show(0, duration(seconds))

    def __call__(self, done: int, total: int) -> None:
        internals.stop_if_moved_on()
        elapsed = time.monotonic() - self._started
        if elapsed > host.job_seconds():
            raise al.InputError(f"{self.label} was stopped, because {_time_limit()}")
        if time.monotonic() > self._next_bar and done < total:
            left = elapsed * (total - done) / done if done else self._expected
            self._show(done / total, f"{duration(left)} left" if left else "starting")
        if done < total:
            self._give_way()

    def wait(self) -> None:
        self._show(0, "waiting for other visitors' work to free some memory")
        time.sleep(_BAR_EVERY)

    def close(self) -> None:
        if self._shown:
            self._place.empty()

    def _show(self, share: float, note: str) -> None:
        self._place.progress(share, text=text.markdown(f"{self.label}: {note}"))
        self._shown, self._next_bar = True, time.monotonic() + _BAR_EVERY

    def _is_in_the_way(self) -> bool:
        runs = _runs.copy()
        return any(_MUCH_LONGER * run.length < runs[self._thread].length for run in runs.values())

    def _give_way(self) -> None:
        """Pause for much shorter work, but keep a share of the time on a server that is never idle."""
        now = time.monotonic()
        if now < self._turn_ends:
            return
        resume = now
        while (waiting := self._is_in_the_way()) or time.monotonic() < resume:
            if time.monotonic() > now + _LONGEST_PAUSE:
                self._turn_ends = time.monotonic() + _SHORTEST_TURN
                return
            if waiting:
                resume = time.monotonic() + _BETWEEN_RUNS
            internals.stop_if_moved_on()
            time.sleep(0.05)
