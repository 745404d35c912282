"""Frees what a visitor held once they have left.

Streamlit keeps a closed tab's session for a while, in case it reconnects, but drops it only when a later session is
stored. On a quiet server an upload would stay in memory for good.
"""

import gc
import threading
import time
from dataclasses import dataclass

import pyarrow
import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from . import cache
from .visitor import Visitor

_ROUND_SECONDS = 1


@dataclass
class _Stay:
    visitor: Visitor
    last_seen: float


_stays: dict[str, _Stay] = {}
_started = threading.Lock()


def watch(visitor: Visitor) -> None:
    context = get_script_run_ctx()
    if context is None or st.get_option("global.appTest"):
        return
    _stays[context.session_id] = _Stay(visitor, time.monotonic())
    if _started.acquire(blocking=False):
        threading.Thread(target=_patrol, args=(runtime.get_instance(),), name="departures", daemon=True).start()


def _patrol(server: runtime.Runtime) -> None:
    # Just before Streamlit's own time is up, while it can still find the session.
    patience = st.get_option("server.disconnectedSessionTTL") - 3 * _ROUND_SECONDS
    freed = False
    while True:
        time.sleep(_ROUND_SECONDS)
        if freed:
            gc.collect()
            pyarrow.default_memory_pool().release_unused()
            # Where the C library can, this makes it hand its free pages back as well.
            pyarrow.system_memory_pool().release_unused()
        freed = _close_abandoned(server, patience)


def _close_abandoned(server: runtime.Runtime, patience: float) -> bool:
    closed = False
    for session, stay in _stays.copy().items():
        if server.is_active_session(session):
            stay.last_seen = time.monotonic()
        elif time.monotonic() - stay.last_seen > patience:
            del _stays[session]
            stay.visitor.uploads.clear()
            stay.visitor.picked.clear()
            cache.forget(stay.visitor)
            server.stopped.get_loop().call_soon_threadsafe(server.close_session, session)  # type: ignore[attr-defined]
            closed = True
    return closed
