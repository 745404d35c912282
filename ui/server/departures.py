"""Frees what a visitor held once they have left, and collects garbage while the server is idle.

Streamlit keeps a closed tab's session for a while, in case it reconnects, but drops it only when a later session is
stored. On a quiet server its graphs would stay in memory for good.
"""

import gc
import threading
import time
from dataclasses import dataclass

import pyarrow
import streamlit as st

from . import cache, host, internals, jobs, workspace
from .visitor import Visitor

_ROUND_SECONDS = 1
_IDLE_ROUNDS = 3
"""Garbage is collected after this many rounds without a page run, since a collection holds up every thread."""
_MOST_ROUNDS = 30
"""And after this many on a server that is never idle."""


@dataclass
class _Session:
    tab: internals.Tab
    visitor: Visitor
    last_seen: float


_sessions: dict[str, _Session] = {}
_started = threading.Lock()
_page_ran = threading.Event()


def watch(visitor: Visitor) -> None:
    host.memory_minutes()  # A faulty setting must be refused on a page, and not end the thread.
    if (tab := internals.this_tab()) is None:
        return
    _sessions[tab.id] = _Session(tab, visitor, time.monotonic())
    _page_ran.set()
    if _started.acquire(blocking=False):
        threading.Thread(target=_clean_up, name="departures", daemon=True).start()


def _clean_up() -> None:
    # Just before Streamlit's own time is up, while it can still find the session.
    timeout = st.get_option("server.disconnectedSessionTTL") - 3 * _ROUND_SECONDS
    idle_rounds = rounds_with_garbage = 0
    while True:
        time.sleep(_ROUND_SECONDS)
        in_use = {project for session in _sessions.copy().values() for project in session.visitor.projects}
        freed = _close_abandoned(timeout) | workspace.expire(in_use)
        busy = freed or _page_ran.is_set() or not jobs.is_idle()
        _page_ran.clear()
        idle_rounds = 0 if busy else idle_rounds + 1
        rounds_with_garbage += busy or rounds_with_garbage > 0
        if idle_rounds == _IDLE_ROUNDS or rounds_with_garbage >= _MOST_ROUNDS:
            rounds_with_garbage = 0
            gc.collect()
            pyarrow.default_memory_pool().release_unused()
            # Where the C library can, this makes it hand its free pages back as well.
            pyarrow.system_memory_pool().release_unused()


def _close_abandoned(timeout: float) -> bool:
    closed = False
    for session in _sessions.copy().values():
        if session.tab.is_connected():
            session.last_seen = time.monotonic()
        elif time.monotonic() - session.last_seen > timeout:
            del _sessions[session.tab.id]
            session.visitor.picked.clear()
            session.visitor.large_results.clear()
            cache.forget(session.visitor.name)
            session.tab.close()
            closed = True
    return closed
