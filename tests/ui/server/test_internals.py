"""Streamlit's internals, which an upgrade may move: each is used from one module, and checked here."""

import asyncio
import dataclasses
import inspect
import re
import tempfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from streamlit import delta_generator, net_util, runtime
from streamlit.runtime.media_file_storage import MediaFileKind
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import ScriptRunContext
from streamlit.runtime.state import SafeSessionState, SessionState
from streamlit.testing.v1 import AppTest
from streamlit.web.server.starlette import starlette_routes

from tests.support.dashboard import ROOT
from ui.server import internals


def test_what_the_adapter_reaches_for_is_still_there():
    fields = {field.name for field in dataclasses.fields(ScriptRunContext)} | set(dir(ScriptRunContext))
    wanted = {"is_history_navigation", "yield_check", "run_with_active_hash", "page_script_hash", "uploaded_file_mgr"}
    assert wanted | {"session_id", "session_state", "fragment_storage"} <= fields
    assert SafeSessionState(SessionState(), print)._state._new_widget_state.widget_metadata == {}
    assert {"stopped", "is_active_session", "close_session"} <= set(dir(runtime.Runtime))
    assert list(inspect.signature(MemoryUploadedFileManager.remove_file).parameters)[1:] == ["session_id", "file_id"]
    assert {"get_external_ip", "get_internal_ip"} <= set(dir(net_util))
    assert hasattr(delta_generator, "_use_warning_has_been_displayed")
    assert ".discover_and_register_components()" in inspect.getsource(runtime.Runtime.__init__)
    assert ".form()" in inspect.getsource(starlette_routes.create_upload_routes)


def test_a_run_is_told_from_other_threads_and_ends_when_asked_to():
    def script():
        import streamlit as st
        from streamlit.runtime.scriptrunner import get_script_run_ctx

        from ui.server import internals

        with internals.keeping_widget_ids():
            seen = st.session_state["seen"] = [internals.in_page_run(), internals.went_back(), internals.secrets()]
        internals.stop_if_moved_on()
        seen.append("went on")
        get_script_run_ctx().script_requests.request_stop()
        internals.stop_if_moved_on()
        seen.append("was not stopped")

    app = AppTest.from_function(script, default_timeout=60).run()
    assert not app.exception
    assert app.session_state["seen"] == [True, False, {}, "went on"]
    assert not internals.in_page_run()


def test_a_large_upload_is_not_spooled_to_disk(monkeypatch):
    async def body():
        yield (
            b'--x\r\nContent-Disposition: form-data; name="f"; filename="f"\r\n\r\n' + bytes(3 << 20) + b"\r\n--x--\r\n"
        )

    def receive():
        parser = MultiPartParser(Headers({"content-type": "multipart/form-data; boundary=x"}), body())
        # On a thread of its own, since Playwright may be running an event loop on this one.
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(asyncio.run, parser.parse()).result()["f"].size

    def refuse(*_, **__):
        raise AssertionError("spooled")

    monkeypatch.setattr(tempfile, "TemporaryFile", refuse)
    monkeypatch.setattr(MultiPartParser, "spool_max_size", 1 << 20)
    with pytest.raises(AssertionError, match="spooled"):
        receive()
    internals.keep_uploads_in_memory()
    assert receive() == 3 << 20


def test_no_other_file_of_the_dashboard_reaches_into_streamlit():
    files = [ROOT / "app.py", *ROOT.glob("pages/*.py"), *ROOT.glob("ui/**/*.py")]
    reaching = re.compile(r"from (streamlit|starlette)\b|import (streamlit\.|starlette)|\bst\.(_|runtime)")
    assert [file.name for file in files if reaching.search(file.read_text("utf-8"))] == ["internals.py"]


def test_two_large_downloads_that_differ_in_one_byte_get_addresses_of_their_own():
    internals.make_addresses_secret()
    storage, first = MemoryMediaFileStorage("/media"), bytes(2**21)
    second = first[: 2**18] + b"x" + first[2**18 + 1 :]
    ids = [storage.load_and_get_id(data, "text/csv", MediaFileKind.DOWNLOADABLE, "a.csv") for data in (first, second)]
    assert [storage.get_file(each).content for each in ids] == [first, second]
