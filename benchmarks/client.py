"""A visitor without a browser: it speaks Streamlit's own protocol, so that twenty of them cost little."""

import time
from collections.abc import Callable
from typing import Any, Self
from urllib.parse import parse_qsl, urlencode

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import connect

PATIENCE = 600


class Client:
    def __init__(
        self,
        port: int,
        headers: dict[str, str] | None = None,
        on_frame: Callable[[bytes], object] = len,
        cookies: dict[str, str] | None = None,
    ) -> None:
        """With a browser's `cookies`, it is that browser's visitor."""
        self._on_frame = on_frame
        self._site = f"http://127.0.0.1:{port}"
        self.http = requests.Session()
        self.http.trust_env = False
        self.http.get(f"{self._site}/_stcore/health", timeout=PATIENCE)
        address = f"ws://127.0.0.1:{port}/_stcore/stream"
        options: dict[str, Any] = {"max_size": None, "proxy": None, "open_timeout": PATIENCE, "ping_interval": None}
        if cookies:
            headers = {"Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items()), **(headers or {})}
            options |= {"origin": self._site, "subprotocols": ["streamlit", cookies["_streamlit_xsrf"]]}
        self._connection = connect(address, additional_headers=headers, **options)
        self._page = self._query = self._session = ""
        self._widgets: dict[str, WidgetState] = {}
        self.elements: dict[tuple[int, ...], Any] = {}
        """What the page shows, by place."""

    def __enter__(self) -> Self:
        self._socket = self._connection.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._socket.close()

    @property
    def settings(self) -> dict[str, str]:
        """What the address bar would hold."""
        return dict(parse_qsl(self._query))

    def visit(self, page: str = "", *, wait: bool = True, **settings: object) -> float:
        """Follow a link within this session. Returns the seconds until the page is whole."""
        self._page, self._query, self._widgets = page, urlencode(settings, doseq=True), {}
        return self._rerun(wait=wait)

    def set(self, key: str, **value: Any) -> float:
        """Change the widget with this key, as in `set("score", string_value="Jaccard")`."""
        widget = next(widget for widget in self.widgets() if widget.id.endswith(f"-{key}"))
        self._widgets[widget.id] = WidgetState(id=widget.id, **value)
        return self._rerun()

    def click(self, label: str, *, wait: bool = True) -> float:
        button = next(button for button in self.find("button") if button.label.startswith(label))
        return self._rerun(WidgetState(id=button.id, trigger_value=True), wait=wait)

    def upload(self, files: dict[str, bytes]) -> float:
        """Drop files on the page's first uploader."""
        request = BackMsg()
        request.file_urls_request.request_id, request.file_urls_request.session_id = "upload", self._session
        request.file_urls_request.file_names.extend(files)
        self._socket.send(request.SerializeToString())
        while not (message := self.receive()).HasField("file_urls_response"):
            pass
        state = WidgetState(id=self.find("file_uploader")[0].id)
        token = {"X-Xsrftoken": self.http.cookies.get("_streamlit_xsrf") or ""}
        for (name, content), place in zip(files.items(), message.file_urls_response.file_urls, strict=True):
            address = self._site + place.upload_url
            self.http.put(address, files={"file": (name, content)}, headers=token, timeout=PATIENCE).raise_for_status()
            sent = state.file_uploader_state_value.uploaded_file_info
            sent.add(name=name, size=len(content), file_id=place.file_id, file_urls=place)
        self._widgets[state.id] = state
        return self._rerun()

    def download(self, key: str) -> bytes:
        """Click the download button with this key."""
        button = next(button for button in self.find("download_button") if button.id.endswith(f"-{key}"))
        message = BackMsg()
        request = message.backend_operation_request
        request.request_id, request.session_id = "download", self._session
        request.deferred_file.file_id = button.deferred_file_id
        self._socket.send(message.SerializeToString())
        while not (answer := self.receive()).HasField("backend_operation_response"):
            pass
        if failure := answer.backend_operation_response.error_msg:
            raise RuntimeError(failure)
        return self.http.get(self._site + answer.backend_operation_response.deferred_file.url, timeout=PATIENCE).content

    def find(self, *kinds: str) -> list[Any]:
        """The elements of these kinds, from the top of the page down."""
        shown = ((element.WhichOneof("type"), element) for _, element in sorted(self.elements.items()))
        return [getattr(element, kind) for kind, element in shown if kind in kinds]

    def widgets(self) -> list[Any]:
        return self.find("selectbox", "multiselect", "slider", "number_input", "checkbox", "radio", "button_group")

    def words(self) -> list[str]:
        """The page's sentences and figures."""
        return [element.body for element in self.find("heading", "markdown", "alert", "metric", "html")]

    def errors(self) -> list[str]:
        """A verdict that reweighting hurts is red too, but is no error."""
        red = [alert for alert in self.find("alert") if alert.format == alert.ERROR]
        return [alert.body for alert in red if "trending" not in alert.icon]

    def receive(self, timeout: float = PATIENCE) -> ForwardMsg:
        frame = self._socket.recv(timeout, decode=False)
        self._on_frame(frame)
        message = ForwardMsg.FromString(frame)
        kind = message.WhichOneof("type")
        if kind == "new_session":
            self._session, self.elements = message.new_session.initialize.session_id, {}
        elif kind == "page_info_changed":
            self._query = message.page_info_changed.query_string
        elif kind == "navigation":
            shown = message.navigation.page_script_hash
            page = next(page for page in message.navigation.app_pages if page.page_script_hash == shown)
            self._page = page.url_pathname
        elif kind == "delta" and message.delta.HasField("new_element"):
            self.elements[tuple(message.metadata.delta_path)] = message.delta.new_element
        return message

    def finish(self) -> None:
        """Read until the page is whole, and fail if it crashed."""
        while True:
            message = self.receive()
            if message.HasField("script_finished") and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                break
        if message.script_finished == ForwardMsg.FINISHED_WITH_COMPILE_ERROR or self.find("exception"):
            raise RuntimeError(f"The page /{self._page}?{self._query} raised an exception; see the server's log.")

    def _rerun(self, *triggers: WidgetState, wait: bool = True) -> float:
        started, request = time.perf_counter(), BackMsg()
        request.rerun_script.page_name, request.rerun_script.query_string = self._page, self._query
        request.rerun_script.widget_states.widgets.extend([*self._widgets.values(), *triggers])
        self._socket.send(request.SerializeToString())
        if wait:
            self.finish()
        return time.perf_counter() - started
