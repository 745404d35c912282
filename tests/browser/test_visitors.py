"""A real server with several visitors: they keep apart, and leave nothing running or stored behind."""

import time

import pytest

from benchmarks import crowd
from benchmarks.client import Client
from tests.support.dashboard import guarded_page, until

PLUGIN = """
import gc, threading, time
from pathlib import Path
import numpy as np
import assortlab as al

here = Path(__file__).parent

@al.register_classifier("slow")
def prepare(graph):
    def model(known, seeds):
        with (here / "calls").open("a") as calls:
            calls.write("x")
        time.sleep(0.2 * (here / "slow").exists())
        shape = (known.shape[1], len(graph.classes))
        return np.stack([np.random.default_rng(seed).dirichlet(np.ones(shape[1]), shape[0]) for seed in seeds])
    return model

def is_upload(item):
    if type(item).__name__ == "UploadedFile":
        return b"visitor7x" in item.getvalue()
    return type(item) is al.Graph and "visitor7x" in str(vars(item).get("ids"))

def census():
    while True:
        time.sleep(0.2)
        if (here / "ask").exists():
            (here / "held").write_text(str(sum(map(is_upload, gc.get_objects()))))
            (here / "ask").unlink()

threading.Thread(target=census, daemon=True).start()
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugin")
    (folder / "methods.py").write_text(PLUGIN)
    return folder


@pytest.fixture(scope="module")
def host(folder):
    with crowd.server("--plugin", folder / "methods.py") as server:
        yield server
        assert "Traceback" not in server.log, server.log


def test_visitors_at_once_see_what_each_would_see_alone(host, folder):
    visitors = crowd.together(host.port, 4, lambda visitor: len(visitor.views) < 3)
    assert [visitor.seen for visitor in visitors] == [{0}, {1}, {2}, {3}]
    assert len({digest for visitor in visitors for _, digest in visitor.views}) > 8
    with crowd.server("--plugin", folder / "methods.py") as quiet:
        assert [visitor.alone(quiet.port).views for visitor in visitors] == [visitor.views for visitor in visitors]


def test_an_upload_is_freed_once_its_visitor_has_left(host, folder):
    def held():
        (folder / "ask").touch()
        until(lambda: not (folder / "ask").exists())
        return int((folder / "held").read_text())

    with Client(host.port) as client:
        client.visit("data")
        client.upload(crowd.Visitor(7).files())
        for page in ("", "predict", "compare"):
            client.visit(page, dataset=client.settings["dataset"], runs=2, methods="chosen")
            assert not client.errors()
        assert held()
    until(lambda: not held(), seconds=60)


def test_closing_the_browser_stops_the_work_and_leaves_the_next_run_right(chromium, host, folder):
    calls, link = folder / "calls", {"dataset": "karate", "classifier": "slow", "runs": 100}
    calls.write_text("")
    (folder / "slow").touch()
    with guarded_page(chromium) as page:
        page.goto(host.url(**link))
        until(lambda: len(calls.read_text()) > 4)

    def has_stopped():
        before = calls.read_text()
        time.sleep(2)
        return calls.read_text() == before

    until(has_stopped)
    interrupted = len(calls.read_text())
    (folder / "slow").unlink()

    def figures(server):
        with Client(server.port) as client:
            client.visit(**link)
            return [metric.body for metric in client.find("metric")]

    resumed = figures(host)
    calls.write_text("")
    with crowd.server("--plugin", folder / "methods.py") as undisturbed:
        assert resumed == figures(undisturbed) != []
    assert interrupted < len(calls.read_text()) / 2


@pytest.mark.parametrize("header", [{"X-Forwarded-For": "192.0.2.7"}, {"X-Forwarded-For": "127.0.0.1, 192.0.2.7"}])
def test_a_proxy_does_not_open_a_private_server_to_others(host, header):
    with Client(host.port, header) as client:
        client.visit("data")
        assert "open only to the machine it runs on" in client.errors()[0]
        assert not client.find("file_uploader")
