"""Driving the dashboard in tests: with AppTest, or a real server on loopback and Chromium."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import psutil
import pytest

ROOT = Path(__file__).resolve().parents[2]
PATIENCE = 180
"""Seconds to wait for anything; a first run compiles kernels, perhaps on a busy machine."""

STREAMLIT = (sys.executable, "-m", "streamlit", "run", "app.py", "--server.port={port}")
COMMAND = (sys.executable, "-c", "import assortlab; raise SystemExit(assortlab.main())")
SERVE = (*COMMAND, "serve", "--port={port}")


def app_test(page="Explore", *, run=True, **settings):
    """An AppTest of one page, opened by a link that holds these settings."""
    from streamlit.testing.v1 import AppTest

    from ui.server.settings import as_text

    app = AppTest.from_file(ROOT / "app.py", default_timeout=PATIENCE)
    if page != "Explore":
        app.switch_page(f"pages/{page.lower()}.py")
    app.query_params.update({name: as_text(value) for name, value in settings.items()})
    return app.run() if run else app


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@dataclass
class Server:
    port: int
    process: subprocess.Popen
    log_file: Path

    def url(self, page="", **settings):
        query = urlencode(settings, doseq=True)
        return f"http://127.0.0.1:{self.port}/{page}" + (f"?{query}" if query else "")

    @property
    def log(self):
        return self.log_file.read_text(errors="replace")

    def is_up(self):
        with suppress(OSError):
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            return direct.open(self.url("_stcore/health"), timeout=5).status == 200
        return False


@contextmanager
def running(command=STREAMLIT, *options, env=None, port=None, cwd=ROOT, **process_options):
    """A fresh server on a free loopback port. `env` is added to this process's; None removes a variable."""
    port = port or free_port()
    wanted = os.environ | (env or {}) | {"STREAMLIT_SERVER_HEADLESS": "true"}
    variables = {name: str(value) for name, value in wanted.items() if value is not None}
    arguments = [str(part).replace("{port}", str(port)) for part in (*command, *options)]
    with tempfile.TemporaryDirectory() as folder, (Path(folder) / "log").open("wb") as log:
        process = subprocess.Popen(arguments, cwd=cwd, env=variables, stdout=log, stderr=log, **process_options)
        server = Server(port, process, Path(log.name))
        try:
            until(lambda: server.is_up() or process.poll() is not None)
            assert process.poll() is None, server.log
            yield server
        finally:
            if process.poll() is None:
                for child in psutil.Process(process.pid).children(recursive=True):
                    with suppress(psutil.NoSuchProcess):
                        child.kill()
            process.kill()
            process.wait()


def until(condition, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "The condition was not met in time."
        time.sleep(0.05)
    return result


@contextmanager
def launched():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        found = shutil.which("chromium") or shutil.which("chromium-browser") or playwright.chromium.executable_path
        if not Path(found).exists():
            pytest.skip("needs Chromium: install it, or run `playwright install chromium`")
        browser = playwright.chromium.launch(executable_path=found)
        yield browser
        browser.close()


@contextmanager
def guarded_page(browser, *, width=1366, height=768, **context_options):
    """A new visitor's tab. Fails on leaving if a request left loopback, a script failed or a dialog opened."""
    context = browser.new_context(viewport={"width": width, "height": height}, **context_options)
    context.set_default_timeout(PATIENCE * 1000)
    faults = []

    def is_outside(url):
        parts = urlsplit(url)
        return parts.scheme in ("http", "https", "ws", "wss") and parts.hostname not in ("127.0.0.1", "localhost")

    def refuse(route):
        faults.append(f"request to {route.request.url}")
        route.abort()

    context.route(is_outside, refuse)
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(f"script error: {error}"))
    page.on("dialog", lambda dialog: (faults.append(f"dialog: {dialog.message}"), dialog.dismiss()))
    page.on("websocket", lambda link: is_outside(link.url) and faults.append(f"socket to {link.url}"))
    try:
        yield page
    finally:
        context.close()
    assert not faults, faults


_IDLE = """() => {
    const app = document.querySelector('[data-testid=stApp]');
    const idle = app?.dataset.testScriptState === 'notRunning' && app.dataset.testConnectionState === 'CONNECTED'
        && document.querySelector('[data-testid=stMain] [data-testid=stElementContainer]')
        && !document.querySelector('[data-stale=true], [data-testid=stSkeleton], [data-testid=stAppSkeleton]');
    window.idleSince = idle ? window.idleSince ?? performance.now() : null;
    return idle && performance.now() - window.idleSince > 400;
}"""


def wait_idle(page):
    """Wait until the page has finished running and stayed so for a moment, and check that it did not crash."""
    page.evaluate("window.idleSince = null")
    page.wait_for_function(_IDLE, polling=25)
    assert not page.get_by_test_id("stException").count(), "The page raised an exception; see the server's log."


def visit(page, url):
    page.goto(url)
    wait_idle(page)


def choose(page, key, option):
    """Pick an option, by its title, in the select box with this key."""
    box = page.locator(f".st-key-{key} input")
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option, exact=True).click()
    wait_idle(page)


def turn_to(page, title):
    """Go to another page through the top navigation, in the same session."""
    page.get_by_test_id("stTopNavLink").filter(has_text=title, visible=True).first.click()
    page.wait_for_function("title => document.title.startsWith(title)", arg=title)
    wait_idle(page)


@pytest.fixture(scope="session")
def chromium():
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE * 1000)
    with launched() as browser:
        yield browser


@pytest.fixture(scope="session")
def shared_server(chromium):
    with running() as server:
        yield server


@pytest.fixture
def server(shared_server):
    """`streamlit run app.py`, started once for the whole test run. What it logs is shown if the test fails."""
    earlier = len(shared_server.log)
    yield shared_server
    print(shared_server.log[earlier:])


@pytest.fixture
def page(chromium):
    with guarded_page(chromium) as page:
        yield page
