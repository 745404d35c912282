"""What belongs to one browser tab alone."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import streamlit as st
from cachetools import LRUCache

import assortlab as al

from . import host, internals


class Waiting(Exception):
    """The page has asked its visitor for something, and cannot go on without it."""


@dataclass(eq=False)
class Visitor:
    name: str = field(default_factory=lambda: uuid4().hex)
    owner: str = ""
    """Whose projects this tab lists: a digest of the account, or of the browser's secret."""
    signed_in: bool = False
    is_host: bool = False
    """Whether this browser has opened the link in the server's terminal, and so owns every project."""
    picked: dict[str, Any] = field(default_factory=dict)
    """The graphs that the present run has picked."""
    projects: frozenset[str] = frozenset()
    """The ids of the projects that the present run has opened. Its results are kept for those who can open them."""
    has_private_data: bool = False
    """After an upload that is no project, whatever is computed in this tab is kept for it alone."""
    large_results: LRUCache[Any, tuple[Any, int]] = field(
        default_factory=lambda: LRUCache(host.visitor_bytes(), getsizeof=lambda entry: entry[1])
    )
    used: set[Any] = field(default_factory=set)
    """The cache entries that the present run has touched."""
    has_computed: bool = False
    failures: list[str] = field(default_factory=list)
    """What went wrong in a callback, for the top of the page."""
    saved_uploads: dict[str, str] = field(default_factory=dict)
    """The project that each upload went into. A run may be cut short after saving, and the next must not save again."""
    saving: threading.Lock = field(default_factory=threading.Lock)


def current() -> Visitor | None:
    """None outside a page's run, as in a deferred download."""
    return this() if internals.in_page_run() else None


def this() -> Visitor:
    if "_visitor" not in st.session_state:
        st.session_state["_visitor"] = Visitor()
    return st.session_state["_visitor"]


@contextmanager
def noting_failure() -> Iterator[None]:
    """For a callback, which runs before its page and has nowhere to show a message."""
    try:
        yield
    except al.InputError as error:
        this().failures.append(str(error))
