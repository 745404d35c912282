"""How soon each piece of work ends once it is told to, on graphs on which it would take long."""

import time
from collections.abc import Iterator
from contextlib import suppress

import assortlab as al

from ..harness import Options, Row, seconds
from . import shapes
from .matrix import Work, graph_for, works

_GRAPHS = {
    "4,000 nodes and 200 classes": ("plain", 4000, 200),
    "300,000 nodes with hubs": ("hubs", 300_000, 5),
    "near-cliques of 1.5 million edges": ("near-cliques", 300_000, 5),
}


def _delay(work: Work, graph: al.Graph, after: float) -> float:
    """From the order to stop, which comes after this many seconds, until no thread computes any more."""
    deadline = time.perf_counter() + after
    with al.stop_when(lambda: time.perf_counter() > deadline), suppress(al.Stopped):
        work.call(graph)
    while True:
        idle_since, used = time.perf_counter(), time.process_time()
        time.sleep(0.05)
        if time.process_time() - used < 0.002:
            return max(idle_since - deadline, 0)


def run(options: Options) -> Iterator[Row]:
    chosen = works()
    for name, work in chosen.items():
        work.call(graph_for(name, shapes.make("plain", 1000)))
    for title, recipe in list(_GRAPHS.items())[: 1 if options.quick else None]:
        graph = shapes.make(*recipe)
        delays = {name: _delay(work, graph_for(name, graph), 0.6) for name, work in chosen.items()}
        slowest = sorted(delays, key=delays.__getitem__, reverse=True)
        measured, worst = ", ".join(f"{name} {seconds(delays[name])}" for name in slowest[:3]), delays[slowest[0]]
        yield Row(f"{len(delays)} kinds of work on {title}", measured, seconds(worst), "1 s", worst < 1)
