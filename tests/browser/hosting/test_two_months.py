"""A project over two months in Chromium, and what a colleague with another account gets of it."""

import re
import shutil
import socket
import threading
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer

import pytest
from playwright.sync_api import expect

import assortlab as al
from benchmarks.client import Client
from tests.browser.hosting.test_projects import downloaded, drop, label
from tests.core.projects.test_released import ID, RELEASED
from tests.support.dashboard import SERVE, choose, free_port, guarded_page, running, until, visit, wait_idle
from tests.support.downloads import saved
from tests.support.files import classes_of, edges_of
from tests.support.markers import holds_marker, marked_project
from tests.support.provider import provider, secrets_text, sign_in

EDGES = "source,target,calls,minutes\nann,bo,2,9\nbo,cy,3,8\ncy,di,1,9\ndi,eve,4,7\neve,fay,5,9\n"
NODES = "id,class,age,salary\nann,x,31,5.5\nbo,x,45,7.5\ncy,,31,5.5\ndi,y,52,6.5\neve,y,45,7.5\nfay,,52,5.5\n"


@contextmanager
def dropping_cookies(port):
    """A proxy on loopback that passes on Streamlit's cookies alone, as Community Cloud's does. Yields its address."""

    def known_only(header):
        return b"\r\nCookie: " + b"; ".join(part for part in header[1].split(b"; ") if part.startswith(b"_streamlit"))

    def pump(source, target):
        with suppress(OSError):
            while data := source.recv(2**16):
                target.sendall(re.sub(rb"(?i)\r\ncookie: ([^\r]*)", known_only, data))
            target.shutdown(socket.SHUT_WR)

    class Relay(BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", port)) as server:
                threading.Thread(target=pump, args=(server, self.request), daemon=True).start()
                pump(self.request, server)

    with ThreadingTCPServer(("127.0.0.1", 0), Relay) as proxy:
        proxy.daemon_threads, proxy.block_on_close = True, False
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{proxy.server_address[1]}"
        finally:
            proxy.shutdown()


def press(page, name):
    page.get_by_role("button", name=name).first.click()
    wait_idle(page)


def listed(page, name):
    return page.get_by_test_id("stSidebar").get_by_role("button", name=name)


@pytest.fixture(scope="module")
def laptop(chromium, tmp_path_factory):
    folder = shutil.copytree(RELEASED / "server", tmp_path_factory.mktemp("laptop") / "projects")
    with running(SERVE, env={"ASSORTLAB_PROJECTS": folder}) as server:
        yield server
        assert "Traceback" not in server.log, server.log


def test_next_months_files_and_a_cleared_browser_lose_nothing(page, chromium, laptop, tmp_path):
    visit(page, laptop.url("data"))
    drop(page, 0, "january.csv", EDGES)
    drop(page, 1, "people.csv", NODES)
    expect(page.get_by_text("people.csv: 6 rows")).to_be_visible()
    wait_idle(page)
    choose(page, "import_weight", "The column calls")
    for box in ("Edges have directions", "salary (number)"):
        page.get_by_text(box, exact=True).click()
        wait_idle(page)
    bookmark, key = page.url, page.evaluate("new URLSearchParams(location.search).get('dataset')")
    visit(page, laptop.url("predict", dataset=key, node="cy", classifier="vote1"))
    label(page, "x")

    def assert_whole(page, first_weight):
        graph = downloaded(page, tmp_path)
        assert (edges_of(graph)["ann", "bo"], graph.directions) == (first_weight, True)
        assert (list(graph.features.columns), classes_of(graph)["cy"]) == (["age"], "x")

    visit(page, bookmark)
    drop(page, 0, "empty.csv", "")
    press(page, "Replace january.csv")
    expect(page.get_by_text("Nothing was changed")).to_be_visible()
    assert_whole(page, 2)
    drop(page, 0, "february.csv", EDGES.replace("bo,2", "bo,7") + "fay,gus,1,9\n")
    press(page, "Replace january.csv")
    expect(page.get_by_text("Nodes: 1 added")).to_be_visible()
    assert_whole(page, 7)
    press(page, "Undo replacing january.csv")
    assert_whole(page, 2)
    press(page, "Redo replacing january.csv")

    assert [cookie["name"] for cookie in page.context.cookies()] == ["_streamlit_xsrf"]
    page.context.clear_cookies()
    visit(page, bookmark)
    assert_whole(page, 7)

    with guarded_page(chromium) as cleared:
        visit(cleared, bookmark)
        expect(cleared.get_by_test_id("stAlert").filter(has_text="in its terminal")).to_be_visible()
        visit(cleared, until(lambda: re.search(r"http\S+token=\w+", laptop.log))[0])
        assert "token" not in cleared.url
        visit(cleared, bookmark)
        assert_whole(cleared, 7)
    visit(page, bookmark)
    expect(listed(page, "january")).to_be_visible()
    expect(listed(page, "ring")).to_have_count(0)


def test_an_owner_from_the_last_release_is_carried_over_even_by_a_proxy_that_drops_cookies(page, laptop, tmp_path):
    with dropping_cookies(laptop.port) as site:
        page.context.add_cookies([{"name": "assortlab_owner", "value": "0" * 64, "url": site}])
        for _ in ("by the cookie", "without it"):
            visit(page, f"{site}/data?dataset=project:{ID}")
            expect(listed(page, "ring")).to_be_visible()
            assert "assortlab_owner" not in [cookie["name"] for cookie in page.context.cookies()]
        graph = downloaded(page, tmp_path)
        assert (graph.node_count, graph.labelled_count, graph.directions) == (24, 11, True)
        page.goto("about:blank")


def test_another_account_gets_no_marker_and_nothing_once_the_link_is_taken_back(page, chromium, tmp_path):
    port, secrets = free_port(), tmp_path / "secrets.toml"
    with provider() as issuer, guarded_page(chromium) as reader:
        secrets.write_text(secrets_text(issuer, f"http://127.0.0.1:{port}/", ["@example.org"]))
        with running(SERVE, "--secrets", secrets, port=port, env={"ASSORTLAB_PROJECTS": tmp_path / "kept"}) as server:
            for tab, address in ((page, "ada@example.org"), (reader, "bo@example.org")):
                visit(tab, server.url("data"))
                sign_in(tab, address)
                tab.get_by_text("only your account can open them").wait_for()
                wait_idle(tab)
            drop(page, 0, "staff.assortlab", al.projects.pack(*marked_project()))
            press(page, "Share")
            expect(page.get_by_text("works on this machine only")).to_be_visible()
            press(page, "Share a read-only link")
            key = page.evaluate("new URLSearchParams(location.search).get('dataset')")

            received = []
            reader.on("websocket", lambda link: link.on("framereceived", lambda frame: received.append(frame)))
            for path, settings in (("data", {}), ("", {"runs": 2, "node": "p00"}), ("predict", {"node": "p00"})):
                visit(reader, server.url(path, dataset=key, **settings))
                expect(reader.get_by_test_id("stDownloadButton").first).to_be_visible()
                wait_idle(reader)
                files = saved(reader, suffixes=("csv", "zip", "graphml", "html"))
                assert files
                received += [*files, *files.values()]
            assert any(b"desk1" in part for part in received if isinstance(part, bytes))
            assert not any(map(holds_marker, received))

            cookies = {cookie["name"]: cookie["value"] for cookie in reader.context.cookies()}
            with Client(port, cookies=cookies) as open_page:
                open_page.visit("predict", dataset=key)
                assert open_page.download("download-main-xlsx")
                press(page, "Take the link back")
                with pytest.raises(RuntimeError):
                    open_page.download("download-main-xlsx")
            assert "token=" not in server.log
