"""Explore on karate beside the heaviest requests that the limits allow, and how soon each ends with its tab."""

import gzip
import itertools
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

import assortlab as al
from tests.support.dashboard import Server

from . import crowd
from .client import Client
from .harness import Options, Row, agree, seconds

WATCHED = 40
"""The seconds for which a request runs, unless it ends sooner."""
_BETWEEN_VIEWS = 0.7
"""The heavy work takes the cores back meanwhile."""
_WARMING_VIEWS = 3
_CLICK = 0.3
"""The seconds within which a click should be answered."""
_seeds = itertools.count()

Request = Callable[[Client], object]


def save_graphs(folder: Path, part: float = 1) -> None:
    """`largest` has the most nodes and edges allowed, and `widest` the most nodes × classes for `auto`."""
    random, most = np.random.default_rng(0), al.limits
    sizes = {"largest": (most.NODES, most.EDGES, 5), "widest": (78_000, most.EDGES / 10, most.CLASSES)}
    for name, (all_nodes, edges, classes) in sizes.items():
        nodes = int(all_nodes * part)
        source = random.integers(nodes, size=int(edges * part))
        target = (nodes * random.random(len(source)) ** 2).astype(int)
        alike = target - target % classes + source % classes
        target = np.where((random.random(len(source)) < 0.7) & (alike < nodes), alike, target)
        labels = np.where(random.random(nodes) < 0.35, np.arange(nodes) % classes, -1)
        np.savez(folder / f"{name}.npz", edge_index=np.array([source, target], np.int32), labels=labels)
        if name == "largest":
            ends = pd.DataFrame({"source": source, "target": target}).to_csv(index=False).encode()
            # Ids that are text take longest to read.
            named = ends.replace(b",", b",user").replace(b"\n", b"\nuser").replace(b"usertarget", b"target")
            (folder / ".edges.csv.gz").write_bytes(gzip.compress(named.removesuffix(b"user"), 1))


def requests(folder: Path) -> dict[str, Request]:
    def explore(graph: str, classifier: str, client: Client, score: str = "none") -> None:
        client.visit(dataset=f"shared:{graph}", classifier=classifier, score=score, ratio=0.5)

    def predict(graph: str, classifier: str, client: Client) -> None:
        client.visit("predict", dataset=f"shared:{graph}", classifier=classifier)

    def upload(client: Client) -> None:
        client.visit("data")
        client.upload({"edges.csv.gz": (folder / ".edges.csv.gz").read_bytes()})

    def compare(client: Client) -> None:
        client.visit("compare", dataset="shared:largest", runs=4)
        client.click("Compute")

    def lay_out(client: Client) -> None:
        predict("largest", "majority", client)
        client.click("Draw the graph")

    def download(graph: str, key: str, client: Client) -> None:
        predict(graph, "majority", client)
        client.download(key)

    families = {
        "largest": ("prior-wvrn-gibbs", "harmonic", "link", "deepwalk", "refex2"),
        "widest": ("prior-nlb-relaxation", "linbp"),
    }
    return {
        "Data, an upload of the largest graph's edges": upload,
        "Explore, largest, `cc` and relaxation": partial(explore, "largest", "prior-wvrn-relaxation", score="cc"),
        **{f"Explore, {on}, `{name}`": partial(explore, on, name) for on, names in families.items() for name in names},
        **{f"Predict, {on}, `auto`": partial(predict, on, "auto") for on in families},
        "Compare, largest": compare,
        "Predict, largest, and its layout": lay_out,
        "Predict, largest, and its report": partial(download, "largest", "report-html"),
        "Predict, largest, and its graph as GraphML": partial(download, "largest", "download-graph-graphml"),
        "Predict, widest, and its table as JSON": partial(download, "widest", "download-predictions-json"),
    }


def _views(light: Client, go_on: Callable[[list[float]], bool]) -> list[float]:
    """Each has a new seed, so that none comes from the cache."""
    waits: list[float] = []
    while go_on(waits):
        time.sleep(_BETWEEN_VIEWS)
        waits.append(light.visit(dataset="karate", seed=next(_seeds)))
        agree(not light.errors(), str(light.errors()))
    return waits


def beside(server: Server, work: str, request: Request, watched: float) -> Row:
    process = psutil.Process(server.process.pid)
    with Client(server.port) as light, ThreadPoolExecutor(1) as pool, Client(server.port) as heavy:
        _views(light, lambda waits: len(waits) < _WARMING_VIEWS)
        running, end = pool.submit(request, heavy), time.monotonic() + watched
        waits = _views(light, lambda waits: not waits or (time.monotonic() < end and not running.done()))
        time.sleep(_BETWEEN_VIEWS)
        if has_ended := running.done():
            running.result()
        agree(not heavy.errors(), f"{work} was refused: {heavy.errors()}")
        heavy.close()
        closed = time.perf_counter()
    while process.cpu_percent(0.1) > 20:
        pass
    ending = "ran to its end" if has_ended else f"idle {seconds(time.perf_counter() - closed - 0.1)} after closing"
    median = statistics.median(waits)
    measured = f"slowest of {len(waits)} views {seconds(max(waits))}; {ending}"
    return Row(f"Karate beside: {work}", measured, f"median {seconds(median)}", seconds(_CLICK), median <= _CLICK)


def rows(options: Options) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        save_graphs(folder := Path(name), 0.05 if options.quick else 1)
        for work, request in requests(folder).items():
            with crowd.server("--folder", folder) as server:
                yield beside(server, work, request, 3 if options.quick else WATCHED)
