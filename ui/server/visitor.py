"""What belongs to one browser tab alone."""

from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import streamlit as st
from cachetools import LRUCache

from . import host, internals


class Waiting(Exception):
    """The page has asked its visitor for something, and cannot go on without it."""


@dataclass(eq=False)
class Visitor:
    name: str = field(default_factory=lambda: uuid4().hex)
    uploads: dict[str, Any] = field(default_factory=dict)
    picked: dict[str, Any] = field(default_factory=dict)
    """The graphs that the present run has picked."""
    has_private_data: bool = False
    """From the first upload on, whatever is computed for this visitor is kept for them alone."""
    large_results: LRUCache[Any, tuple[Any, int]] = field(
        default_factory=lambda: LRUCache(host.upload_bytes(), getsizeof=lambda entry: entry[1])
    )
    used: set[Any] = field(default_factory=set)
    """The cache entries that the present run has touched."""


def current() -> Visitor | None:
    """None outside a page's run, as in a deferred download."""
    return this() if internals.in_page_run() else None


def this() -> Visitor:
    if "_visitor" not in st.session_state:
        st.session_state["_visitor"] = Visitor()
    return st.session_state["_visitor"]
