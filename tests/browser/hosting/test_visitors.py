"""A real server with several visitors: they keep apart, share what may be shared, and leave nothing behind."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from benchmarks import crowd
from benchmarks.client import Client
from tests.support.dashboard import guarded_page, until, visit

PLUGIN = """
import gc, os, sys, tempfile, threading, time
from pathlib import Path
import numpy as np
import assortlab as al

here = Path(__file__).parent

def note(name):
    with (here / name).open("a") as notes:
        notes.write("x")

def guessing(graph):
    def model(known, seeds):
        note("calls")
        # One batch that never ends by itself.
        try:
            while (here / "stall").exists():
                al.checkpoint()
                time.sleep(0.02)
        except BaseException:
            note("stopped")
            raise
        shape = (known.shape[1], len(graph.classes))
        return np.stack([np.random.default_rng(seed).dirichlet(np.ones(shape[1]), shape[0]) for seed in seeds])
    return model

for name in ("first", "second", "third", "fourth"):
    al.register_classifier(name)(guessing)

def is_upload(item):
    if type(item).__name__ in ("UploadedFile", "UploadedFileRec"):
        return b"visitor7x" in (item.data if hasattr(item, "data") else item.getvalue())
    if type(item) is al.projects.MemoryStore:
        return any(b"visitor7x" in data for data in item._files.values())
    return type(item) is al.Graph and "visitor7x" in str(vars(item).get("ids"))

written = []
nameless = getattr(os, "O_TMPFILE", -1)

def notice_temporary_files(event, details):
    if event == "tempfile.mkstemp" or (event == "open" and (details[2] & nameless) == nameless):
        # Not numba's, by which it tries whether it can write to its own folder.
        if tempfile.gettempdir() in (str(details[0]), os.path.dirname(details[0])):
            written.append(details)

sys.addaudithook(notice_temporary_files)

# A census holds every object while it counts. The server collects only once, and that must not fall in between.
turn, collect = threading.Lock(), gc.collect

def collect_in_turn(*generation):
    with turn:
        return collect(*generation)

gc.collect = collect_in_turn

def census():
    while True:
        time.sleep(0.1)
        if (here / "ask").exists():
            with turn:
                held = sum(map(is_upload, gc.get_objects()))
            (here / "held").write_text(f"{held} {len(written)}")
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
    env = {"ASSORTLAB_MEMORY_MINUTES": 0, "ASSORTLAB_PROJECTS": folder / "projects"}
    with crowd.server("--plugin", folder / "methods.py", "--no-store-projects", **env) as server:
        yield server
        assert "Traceback" not in server.log, server.log


def figures(server, **link):
    with Client(server.port) as client:
        client.visit(**link)
        return [metric.body for metric in client.find("metric")]


def test_visitors_at_once_see_what_each_would_see_alone(host):
    visitors = crowd.together(host.port, 3, lambda visitor: len(visitor.views) < 3, runs=4)
    assert [visitor.seen for visitor in visitors] == [{0}, {1}, {2}]
    assert len({digest for visitor in visitors for _, digest in visitor.views}) > 5
    assert [visitor.alone(host.port).views for visitor in visitors] == [visitor.views for visitor in visitors]


def test_a_link_that_many_open_at_once_is_computed_once(host, folder):
    def calls(classifier, visitors):
        (folder / "calls").write_text("")
        link = {"dataset": "karate", "classifier": classifier, "runs": 4}
        with ThreadPoolExecutor(visitors) as pool:
            seen = list(pool.map(lambda _: figures(host, **link), range(visitors)))
        assert seen == seen[:1] * visitors != [[]] * visitors
        return len((folder / "calls").read_text())

    assert calls("third", 4) == calls("fourth", 1)


def test_an_upload_that_is_not_stored_never_reaches_the_disk_and_is_freed_after_its_time(host, folder):
    def census():
        (folder / "ask").touch()
        until(lambda: not (folder / "ask").exists())
        return list(map(int, (folder / "held").read_text().split()))

    files = crowd.Visitor(7).files()
    files["edges.csv"] += b"\n" * 2**21
    with Client(host.port) as client:
        client.visit("data")
        _, temporary_files = census()
        client.upload(files)
        assert census()[1] == temporary_files
        for page in ("", "predict", "compare"):
            client.visit(page, dataset=client.settings["dataset"], runs=2, classifier="prior-wvrn-relaxation")
            assert not client.errors()
        assert census()[0]
    until(lambda: time.sleep(1) or not census()[0], seconds=90)
    assert not (folder / "projects").exists()


def test_closing_the_tab_stops_the_work_in_mid_batch_and_leaves_the_next_run_right(chromium, host, folder):
    link = {"dataset": "karate", "runs": 4}
    (folder / "calls").write_text("")
    (folder / "stall").touch()
    try:
        with guarded_page(chromium) as page:
            page.goto(host.url(**link, classifier="first"))
            until((folder / "calls").read_text)
            assert figures(host, **link), "Another visitor is served meanwhile."
            assert not (folder / "stopped").exists()
        until((folder / "stopped").exists, seconds=60)
    finally:
        (folder / "stall").unlink()
    assert figures(host, **link, classifier="first") == figures(host, **link, classifier="second") != []


def test_in_mid_run_a_menu_says_why_it_is_empty_and_after_stop_no_timer_stays(page, host, folder):
    visit(page, host.url("predict", dataset="karate", trial="true", ratio=0.5, classifier="vote1", seed=5))
    (folder / "stall").touch()
    try:
        page.locator(".st-key-classifier input").fill("First")
        page.get_by_role("option", name="First").click()
        expect(page.get_by_test_id("stProgress")).to_be_visible()
        page.get_by_role("button", name="Other formats").first.click()
        note = "body => getComputedStyle(body, '::before').content"
        until(lambda: "still being computed" in page.get_by_test_id("stPopoverBody").evaluate(note))
        page.keyboard.press("Escape")
        page.get_by_test_id("stStatusWidget").get_by_role("button", name="Stop").click()
        expect(page.get_by_test_id("stProgress")).to_be_hidden()
    finally:
        (folder / "stall").unlink()


@pytest.mark.parametrize("header", [{"X-Forwarded-For": "192.0.2.7"}, {"X-Forwarded-For": "127.0.0.1, 192.0.2.7"}])
def test_a_proxy_does_not_open_a_private_server_to_others(host, header):
    with Client(host.port, header) as client:
        client.visit("data")
        assert "open only to the machine it runs on" in client.errors()[0]
        assert not client.find("file_uploader")
