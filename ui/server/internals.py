"""All that the dashboard takes from Streamlit beyond `st.*`, so that an upgrade breaks one file and its test.

`launch.py` loads this file before the package around it, so it imports nothing of ours.
"""

import hmac
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import delta_generator, net_util, runtime
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.delta_generator import DeltaGenerator
from streamlit.elements.lib.mutable_tab_container import TabContainer
from streamlit.errors import StreamlitSecretNotFoundError
from streamlit.navigation.page import Page
from streamlit.runtime import memory_media_file_storage
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile
from streamlit.web import bootstrap
from streamlit.web.server import server_util

__all__ = ["DeltaGenerator", "Page", "TabContainer", "UploadedFile"]

_ADDRESS_KEY = os.urandom(32)


class Tab(NamedTuple):
    """A browser tab's session on a real server. Any thread may call these."""

    id: str
    is_connected: Callable[[], bool]
    close: Callable[[], object]


def in_page_run() -> bool:
    """False in a deferred download, and on any thread of our own."""
    return get_script_run_ctx(suppress_warning=True) is not None


def went_back() -> bool:
    """Whether the browser's Back or Forward caused this run."""
    context = get_script_run_ctx(suppress_warning=True)
    return context is not None and context.is_history_navigation


def stop_if_moved_on() -> None:
    """End this run if its visitor has changed a setting, turned the page or left."""
    if context := get_script_run_ctx(suppress_warning=True):
        context.yield_check()


@contextmanager
def keeping_widget_ids() -> Iterator[None]:
    """`st.navigation` inside a page would give its widgets other ids than on later runs, and lose the first click."""
    context = get_script_run_ctx()
    assert context is not None
    with context.run_with_active_hash(context.page_script_hash):
        yield


def this_tab() -> Tab | None:
    """None under AppTest."""
    context = get_script_run_ctx()
    if context is None or st.get_option("global.appTest"):
        return None
    server, session = runtime.get_instance(), context.session_id
    loop = server.stopped.get_loop()  # type: ignore[attr-defined]
    state, fragments = context.session_state._state, context.fragment_storage

    def close() -> None:
        server.close_session(session)
        # The server keeps a reference to the last session that it served, whose callbacks may hold a visitor's graph.
        state.clear()
        state._new_widget_state.widget_metadata.clear()
        fragments.clear()

    return Tab(session, lambda: server.is_active_session(session), lambda: loop.call_soon_threadsafe(close))


def release(upload: UploadedFile) -> None:
    """Streamlit would hold an uploaded file until its tab is closed, even when no widget shows it any more."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, upload.file_id)  # type: ignore[attr-defined]


def secrets() -> Mapping[str, Any] | None:
    """The host's secrets: empty if there is no such file, and None if it cannot be read."""
    try:
        return st.secrets.to_dict()
    except StreamlitSecretNotFoundError as error:
        return {} if error.error_id == "no-secrets-found" else None


def stay_offline() -> None:
    """Streamlit would ask an outside host for our address, if it listens everywhere or meets a foreign origin."""
    net_util.get_external_ip = cache(lambda: None)
    net_util.get_internal_ip = lambda: None


def start_quickly() -> None:
    """Streamlit would search every installed package for components, and every module to see if it runs in a shell."""
    BidiComponentManager.discover_and_register_components = lambda *_, **__: None  # type: ignore[method-assign]
    delta_generator._use_warning_has_been_displayed = True


def keep_uploads_in_memory() -> None:
    """Streamlit's web server would spool an upload of over 1 MB to a temporary file."""
    MultiPartParser.spool_max_size = sys.maxsize


def make_addresses_secret() -> None:
    """Streamlit would address a download by a plain hash of three samples of it, which two files can share."""

    def address(data: bytes, mimetype: str, filename: str | None = None) -> str:
        digest = hmac.new(_ADDRESS_KEY, repr((mimetype, filename)).encode(), "sha256")
        digest.update(data)
        return digest.hexdigest()

    memory_media_file_storage._calculate_file_id = address


def print_link(token: str) -> None:
    """In the terminal, the address that proves who started the server."""
    address = server_util.get_url(st.get_option("server.address") or "localhost")
    print(f"  To open all of your projects, from any browser: {address}/data?token={token}\n", flush=True)


def print_link_at_start(token: str) -> None:
    """Below Streamlit's own address, since only then is the port known."""
    print_address = bootstrap._print_url

    def print_both(is_running_hello: bool) -> None:
        print_address(is_running_hello)
        print_link(token)

    bootstrap._print_url = print_both
