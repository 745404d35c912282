"""Downloading, against a server on loopback that stands in for the whole catalogue's addresses."""

import hashlib
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import assortlab as al
from assortlab.datasets import entries, storage
from tests.support.command import assortlab, refusal, table
from tests.support.dashboard import free_port

FILES = {
    "airports/toy.edgelist": b"1 2\n2 3\n3 1\n3 4\n",
    "airports/labels-toy.txt": b"node label\n1 0\n2 0\n3 1\n4 1\n",
}
EDGES, LABELS = FILES


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name, fault = self.path[1:], self.server.fault
        self.server.asked.append(name)
        if name not in FILES or fault == "gone":
            return self.send_error(404)
        if self.server.busy:
            status, retry_after = self.server.busy.pop(0)
            self.send_response(status)
            self.send_header("Retry-After", retry_after)
            return self.end_headers()
        if fault == "silent":
            return self.server.finished.wait()
        self.send_response(200)
        self.send_header("Content-Length", str(len(FILES[name])))
        self.end_headers()
        return self.wfile.write({"cut": FILES[name][:5], "changed": FILES[name][::-1]}.get(fault, FILES[name]))

    def log_message(self, *details):
        pass


def toy(port, name="toy", prefix=""):
    address = f"http://127.0.0.1:{port}/{prefix}"
    files = [
        entries.File(prefix + path, address + path, hashlib.sha256(content).hexdigest(), len(content))
        for path, content in FILES.items()
    ]
    return replace(entries.get("karate"), name=name, format="airports", files=tuple(files))


@pytest.fixture
def host(tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.asked, server.fault, server.finished = [], None, threading.Event()
    server.busy = []
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    kept = {name: entries.get(name) for name in ("karate", "industry-pr")}
    monkeypatch.setattr(entries, "_DATASETS", kept | {"toy": toy(server.server_port)})
    monkeypatch.delenv("ASSORTLAB_DATA", raising=False)
    monkeypatch.setenv("ASSORTLAB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield server
    server.finished.set()
    server.shutdown()
    server.server_close()


def cached():
    folder = al.datasets.cache_folder() / "datasets"
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def supply(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)


def test_a_dataset_is_downloaded_once_and_only_when_asked_for(host):
    assert table("datasets").set_index("name")["available"].to_dict() == {
        "karate": True,
        "industry-pr": False,
        "toy": False,
    }
    al.datasets.local_files("toy")
    al.load("karate")
    assert host.asked == []
    assert al.load("toy").edge_count == al.load("toy").edge_count == 4
    assert host.asked == list(FILES)
    assert cached() == FILES and al.datasets.available("toy")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("gone", "404"), ("cut", "connection failed"), ("changed", "wrong checksum"), ("silent", "connection failed")],
)
def test_a_failed_download_leaves_nothing_and_says_which_file_to_put_where(host, monkeypatch, fault, cause):
    host.fault = fault
    with monkeypatch.context() as patch:
        if fault == "silent":
            patch.setattr(storage, "TIMEOUT", 0.2)
        message = refusal("inspect", "toy")
    assert cause in message
    assert all(str(path) in message for path in al.datasets.local_files("toy"))
    assert all(file.url in message for file in al.datasets.get("toy").files)
    assert cached() == {}
    host.fault = None
    assert al.load("toy").node_count == 4


def test_files_saved_where_the_message_says_are_used(host):
    entries._DATASETS["toy"] = toy(free_port())
    with pytest.raises(al.InputError, match="connection failed"):
        al.load("toy")
    supply(al.datasets.cache_folder() / "datasets", FILES)
    assert al.load("toy").edge_count == 4


def test_a_damaged_file_in_the_cache_is_fetched_again(host):
    al.datasets.download("toy")
    supply(al.datasets.cache_folder() / "datasets", {LABELS: FILES[LABELS].replace(b"4 1", b"4 0")})
    assert not al.datasets.available("toy")
    assert list(al.load("toy").class_sizes) == [2, 2]
    assert host.asked == [EDGES, LABELS, LABELS]


def test_the_data_folder_comes_first_and_is_taken_as_it_is(host, tmp_path, monkeypatch):
    al.datasets.download("toy")
    supply(tmp_path / "data", FILES | {EDGES: b"1 2\n3 4\n"})
    monkeypatch.setenv("ASSORTLAB_DATA", str(tmp_path / "data"))
    assert al.load("toy").edge_count == 2
    assert len(host.asked) == 2


def test_a_cache_that_cannot_be_written_is_named(host, tmp_path):
    (tmp_path / "cache").write_text("a file in the folder's place")
    assert "ASSORTLAB_CACHE" in refusal("inspect", "toy")


def test_several_users_may_download_at_once(host):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(al.datasets.download, ["toy"] * 4))
    assert cached() == FILES


def test_downloading_all_goes_on_past_a_failure_and_skips_what_has_no_public_copy(host):
    entries._DATASETS = {"lost": toy(host.server_port, "lost", "lost/")} | entries._DATASETS
    message = refusal("datasets", "--download", "all")
    assert "lost could not be downloaded" in message and "industry" not in message
    assert cached() == FILES
    del entries._DATASETS["lost"]
    assert assortlab("datasets", "--download", "all").status == 0


def test_an_industry_graph_loads_once_the_user_supplies_it(host, tmp_path, monkeypatch):
    monkeypatch.setenv("ASSORTLAB_DATA", str(tmp_path))
    assert str(tmp_path / "netkit" / "industry-pr.arff") in refusal("inspect", "industry-pr")
    schema = (
        "@nodetype firm\n@attribute id KEY\n@attribute class CATEGORICAL\n@nodedata industry-pr.csv\n"
        "@edgetype story firm firm\n@reversible\n@edgedata industry-pr.rn\n"
    )
    contents = {"arff": schema.encode(), "csv": b"a,oil\nb,oil\nc,gas\n", "rn": b"a,b,2\nb,c,1\n"}
    supply(tmp_path, {f"netkit/industry-pr.{suffix}": content for suffix, content in contents.items()})
    graph = al.load("industry-pr")
    assert (graph.name, graph.classes, list(graph.weight)) == ("industry-pr", ("gas", "oil"), [2, 1])
    assert host.asked == []


def test_a_busy_server_is_asked_again_when_it_says(host, monkeypatch):
    monkeypatch.setattr(storage, "PAUSES", (0, 0, 0))
    host.busy, start = [(429, "1"), (503, "Wed, 21 Oct 2015 07:28:00 GMT"), (500, "soon")], time.monotonic()
    paths = al.datasets.download("toy")
    assert cached() == FILES and host.asked == [EDGES] * 4 + [LABELS]
    assert time.monotonic() - start >= 1
    assert all(path.stat().st_mode & 0o044 == 0o044 for path in paths)


@pytest.mark.parametrize(("busy", "asked"), [([(503, "0")] * 9, 5), ([(429, "3600")], 1), ([(403, "0")], 1)])
def test_asking_again_has_an_end(host, busy, asked):
    host.busy = list(busy)
    with pytest.raises(al.InputError, match=f"answered {busy[0][0]}"):
        al.datasets.download("toy")
    assert len(host.asked) == asked and not cached()
