"""The null model of assortativity, against shuffling the labels in a loop."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import assortlab as al

from ..harness import Options, Row, agree, faster, timed

SHUFFLES = 1000


def _in_a_loop(graph: al.Graph) -> list[float | None]:
    random = np.random.default_rng(0)
    return [al.assortativity(graph.with_labels(random.permutation(graph.labels))).edge for _ in range(SHUFFLES)]


def run(options: Options) -> Iterator[Row]:
    graph = al.load("digits" if options.quick else "amherst41")
    ours, null = timed(partial(al.null_assortativity, graph, shuffles=SHUFFLES))
    theirs, values = timed(partial(_in_a_loop, graph), repeats=1)
    agree(np.isclose(null.values.std(), np.std(values), rtol=0.15), "The two distributions differ in their spread.")
    yield faster(f"{SHUFFLES:,} shuffles of {graph.name}, against `assortativity` in a loop", ours, theirs)
