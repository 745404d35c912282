"""Long work: estimated before it starts, bounded in time and memory, paused for shorter work, stopped if unwanted."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

import streamlit as st

import assortlab as al

from . import host, internals, text, visitor

Result = TypeVar("Result")

QUICK = 2.0
"""Work of fewer seconds needs no Run button."""

_BAR_AFTER = 0.7
_BAR_EVERY = 0.25
_MUCH_LONGER = 5
"""Work gives way to another visitor's if it is this many times as long."""
_SHORTEST_RUN = 0.2
"""What a run that has only just begun is expected to take."""
_BETWEEN_RUNS = 0.3
"""A page that refines its results runs again within this time, so the pause goes on."""
_DRAWING = 0.15
"""About the seconds for which drawing a whole page keeps every other thread of Python waiting."""
_LONGEST_PAUSE = 8.0
_SHORTEST_TURN = 1.0
_NAP = 0.05


class OutOfTime(al.Stopped):
    """Work has passed the host's limit. It is no `InputError`, which a page might keep as the answer about a file."""


@dataclass(eq=False)
class _Run:
    """What one thread is doing for a visitor."""

    started: float = field(default_factory=time.monotonic)
    expected: float = 0
    """The estimated seconds of the job in hand."""
    progress: "_Progress | None" = None
    """That of the job in hand."""
    limit_from: float = field(default_factory=time.monotonic)
    """The start of the job in hand, or the end of the last."""
    memory: int = 0
    """The most that any work estimated in this run would need."""
    reserved: int | None = None
    is_waiting: bool = False
    paused: float = 0
    turn_ends: float = 0
    tab: internals.Tab | None = None
    """Whose download this is. Streamlit ends a page's run with its tab, but not a download."""

    @property
    def length(self) -> float:
        return max(_SHORTEST_RUN, self.expected, time.monotonic() - self.started - self.paused)

    def check(self) -> None:
        """The library calls this twenty times a second, and its other threads pause meanwhile."""
        self._stop_if_unwanted()
        if time.monotonic() - self.limit_from > host.job_seconds():
            self.limit_from = time.monotonic()
            label = self.progress.label if self.progress else "The work"
            raise OutOfTime(f"{label} was stopped, because {_time_limit()}")
        if self.progress:
            self.progress.show_if_silent()
        self._give_way()

    def _stop_if_unwanted(self) -> None:
        internals.stop_if_moved_on()
        if self.tab and not self.tab.is_connected():
            raise al.Stopped("The download was stopped, because its tab was closed.")

    def _is_in_the_way(self) -> bool:
        return any(not run.is_waiting and _MUCH_LONGER * run.length < self.length for run in _runs.copy().values())

    def _give_way(self) -> None:
        """Pause for much shorter work, but keep a share of the time on a server that is never idle."""
        resume = now = time.monotonic()
        if now < self.turn_ends:
            return
        longest = min(_LONGEST_PAUSE, self.length)
        while (in_the_way := self._is_in_the_way()) or time.monotonic() < resume:
            if time.monotonic() > min(now + longest, self.limit_from + host.job_seconds()):
                self.turn_ends = time.monotonic() + _SHORTEST_TURN
                return
            if in_the_way:
                resume = time.monotonic() + _BETWEEN_RUNS
            self._stop_if_unwanted()
            time.sleep(_NAP)
            self.paused += _NAP


_lock = threading.Lock()
_runs: dict[int, _Run] = {}
"""By thread."""


def estimate(
    graph: al.Graph, classifiers: str | Iterable[str], *, splits: int = 1, scores: Iterable[str] = ("none",)
) -> float:
    """Roughly the seconds of this many splits under each classifier and score. This run's jobs reserve its memory."""
    cost = al.estimate_cost(graph, [classifiers] if isinstance(classifiers, str) else classifiers, scores)
    if run := _runs.get(threading.get_ident()):
        run.memory = max(run.memory, int(cost.memory))
    return cost.seconds(splits)


def memory_needed(graph: al.Graph, classifier: str = "prior-wvrn-relaxation") -> int:
    """Roughly the bytes that classifying the graph takes."""
    return int(al.estimate_cost(graph, [classifier]).memory)


def duration(seconds: float) -> str:
    for unit, length in (("h", 3600), ("min", 60)):
        if seconds >= 1.5 * length:
            return f"about {seconds / length:,.0f} {unit}"
    return f"about {max(seconds, 1):.0f} s"


@contextmanager
def page_run() -> Iterator[_Run]:
    """Within this, the library's work stops when the visitor moves on or time is up, and gives way to shorter work."""
    thread = threading.get_ident()
    if thread in _runs:
        yield _runs[thread]
        return
    run = _runs[thread] = _Run()
    try:
        with al.stop_when(run.check):
            yield run
    finally:
        del _runs[thread]


def deferred(make: Callable[[], Result]) -> Callable[[], Result]:
    """For a download, which is made outside any page's run: the same rules hold for it, and it ends with this tab."""
    tab = internals.this_tab()

    def run_later() -> Result:
        with page_run() as run:
            run.tab = tab
            return make()

    return run_later


@contextmanager
def waiting() -> Iterator[None]:
    """Nobody gives way to a run that only waits, least of all the work that it is waiting for."""
    with page_run() as run:
        run.is_waiting = True
        try:
            yield
        finally:
            run.is_waiting = False


def is_idle() -> bool:
    return not _runs


def crowding_seconds() -> float:
    """How much longer a page should compute before it draws interim results, since drawing holds up everyone else."""
    return _DRAWING * (len(_runs) - 1)


def run_seconds() -> float:
    """For how long the present page has been running."""
    return time.monotonic() - _runs[threading.get_ident()].started


@contextmanager
def job(
    label: str, *, seconds: float = 0, memory: int | None = None, bar: bool = True
) -> Iterator[Callable[[int, int], None]]:
    """Yields the `progress(done, total)` callback. Without `bar`, the page shows the progress itself.

    `memory` is by default the most that this run has estimated, or that the graphs picked on this page need.
    """
    if seconds > host.job_seconds():
        raise al.InputError(f"{label} would take {duration(seconds)}, and {_time_limit()}")
    progress = _Progress(label, seconds, bar)
    with page_run() as run:
        if memory is None:
            asker = visitor.current()
            memory = max(run.memory, sum(memory_needed(each.graph) for each in asker.picked.values()) if asker else 0)
        outer = run.expected
        run.expected = max(outer, seconds)
        try:
            with _resources(run, memory, progress):
                yield progress
        finally:
            run.expected = outer
            progress.close()


def _time_limit() -> str:
    return (
        f"this server allows {duration(host.job_seconds()).removeprefix('about ')}. "
        "Ask for fewer runs, ratios or methods, or use the command line, which has no such limit."
    )


@contextmanager
def _resources(run: _Run, memory: int, progress: "_Progress") -> Iterator[None]:
    """Wait until the work fits in memory beside that of others, and start its clock. An outer job covers an inner."""
    if memory > (allowed := host.job_bytes()):
        raise al.InputError(
            f"{progress.label} would need about {memory / 1e6:,.0f} MB of memory, and this server allows "
            f"{allowed / 1e6:,.0f} MB. Use a smaller graph, fewer classes, another classifier or the command line."
        )
    if run.reserved is not None:
        yield
        return
    with waiting():
        while not _reserve(run, memory, allowed):
            progress.wait()
    run.progress, run.limit_from = progress, time.monotonic()
    try:
        yield
    finally:
        run.progress, run.limit_from, run.reserved = None, time.monotonic(), None


def _reserve(run: _Run, memory: int, allowed: int) -> bool:
    with _lock:
        if sum(other.reserved or 0 for other in _runs.copy().values()) + memory <= allowed:
            run.reserved = memory
    return run.reserved is not None


class _Progress:
    def __init__(self, label: str, seconds: float, bar: bool) -> None:
        self.label, self._expected = label, seconds
        self._started = time.monotonic()
        self._next_bar = self._started + _BAR_AFTER if bar else float("inf")
        # A download has no page to draw on, and Streamlit would warn of that in the terminal.
        self._place = st.empty() if internals.in_page_run() else None
        self._shown, self._reported = False, False
        if bar and seconds > QUICK:
            self._show(0, duration(seconds))

    def __call__(self, done: int, total: int) -> None:
        self._reported = True
        al.checkpoint()
        if time.monotonic() > self._next_bar and done < total:
            left = (time.monotonic() - self._started) * (total - done) / done if done else self._expected
            self._show(done / total, f"{duration(left)} left" if left else "starting")

    def show_if_silent(self) -> None:
        """Work that reports no progress gets a bar from its estimate, for as long as that holds."""
        if not self._reported and time.monotonic() > self._next_bar:
            elapsed = time.monotonic() - self._started
            left = self._expected - elapsed
            note = f"{duration(left)} left" if left > 0 else f"{elapsed:.0f} s so far"
            self._show(elapsed / max(self._expected, elapsed + QUICK), note)

    def wait(self) -> None:
        self._show(0, "waiting for other visitors' work to free some memory")
        time.sleep(_BAR_EVERY)

    def close(self) -> None:
        if self._shown and self._place is not None:
            self._place.empty()

    def _show(self, share: float, note: str) -> None:
        if self._place is not None:
            self._place.progress(share, text=text.markdown(f"{self.label}: {note}"))
        self._shown, self._next_bar = True, time.monotonic() + _BAR_EVERY
