"""A million nodes with hubs, from the files to the predictions, against a tenth of that."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from ..harness import Options, Row, agree, in_new_process, seconds, size, times
from ..reading import write_csv

CLASSES = 5
_PIPELINE = """
import time
import assortlab as al

def pipeline(folder):
    marks = [time.perf_counter()]
    graph = al.load(folder + "/edges.csv", nodes=folder + "/nodes.csv")
    marks.append(time.perf_counter())
    after = al.reweight(graph, "jaccard")
    marks.append(time.perf_counter())
    al.assortativity(graph), al.assortativity(after)
    marks.append(time.perf_counter())
    table = al.predict(after, "prior-wvrn-relaxation")
    marks.append(time.perf_counter())
    return [b - a for a, b in zip(marks, marks[1:])], graph.edge_count, after.edge_count, len(table)

pipeline({warm_up!r})
result = pipeline({folder!r})
"""


def _write(folder: Path, nodes: int) -> str:
    """Groups of 25 that hold triangles and mostly one class, joined by edges to hubs. Nodes are numbered at random."""
    # Twelve rows a node leave ten edges, since some repeat a pair.
    random, rows = np.random.default_rng(0), 12 * nodes
    source, local = random.integers(nodes, size=rows), random.random(rows) < 0.6
    hub = (nodes * random.random(len(source)) ** 3).astype(int)
    target = np.where(local, source - source % 25 + random.integers(25, size=len(source)), hub)
    ids, labels = random.permutation(nodes), np.arange(nodes) // 25 % CLASSES
    labels = np.where(random.random(nodes) < 0.2, random.integers(CLASSES, size=nodes), labels)
    names = np.where(random.random(nodes) < 0.35, np.array(list("abcde"))[labels], "")
    folder.mkdir()
    write_csv(pd.DataFrame({"source": ids[source], "target": ids[target]}), folder / "edges.csv")
    write_csv(pd.DataFrame({"id": ids, "class": names}), folder / "nodes.csv")
    return str(folder)


def run(options: Options) -> Iterator[Row]:
    largest, results = 50_000 if options.quick else 1_000_000, []
    with tempfile.TemporaryDirectory() as name:
        warm_up = _write(Path(name, "warm-up"), 1000)
        for nodes in (largest // 10, largest):
            code = _PIPELINE.format(warm_up=warm_up, folder=_write(Path(name, str(nodes)), nodes))
            peak, (steps, edges, kept, predicted) = min(
                (in_new_process(code) for _ in range(3)), key=lambda found: sum(found[1][0])
            )
            agree(0.6 * nodes < predicted < 0.7 * nodes and kept > edges / 3, "The graph was not read as written.")
            parts = zip(("load", "`jaccard`", "assortativity", "`predict`"), map(seconds, steps), strict=True)
            measured, total = ", ".join(map(" ".join, parts)), f"{seconds(sum(steps))}, {size(peak)}"
            target = ("4 GB", peak <= 4e9) if nodes == largest else ("", None)
            yield Row(f"{nodes:,} nodes, {edges:,} edges", measured, total, *target)
            results.append((sum(steps), peak))
    for what, (small, large) in zip(("Time", "Memory"), zip(*results, strict=True), strict=True):
        yield Row(f"{what} at ten times the size", "", times(large / small), "at most 15×", large <= 15 * small)
