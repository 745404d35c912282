"""Time and memory as the same edges are divided among more relations, each in a process of its own."""

from collections.abc import Iterator

from ..harness import Options, Row, in_new_process, seconds, size, times

_WORK = """
import time, numpy as np, pandas as pd, assortlab as al

def tables(nodes, relations):
    random = np.random.default_rng(0)
    edges = pd.DataFrame(random.integers(nodes, size=(10 * nodes, 2)), columns=["source", "target"])
    if relations > 1:
        edges["type"] = random.integers(relations, size=len(edges))
    return edges, pd.DataFrame({{"id": range(nodes), "class": random.integers(3, size=nodes)}})

def work(edges, nodes):
    started = time.process_time()
    graph = al.Graph.from_pandas(edges, nodes)
    read = time.process_time()
    al.evaluate(graph, scores="none", classifiers="auto", ratios=0.2, runs=1)
    return read - started, time.process_time() - read

work(*tables(300, 2))
result = work(*tables({nodes}, {relations}))
"""


def run(options: Options) -> Iterator[Row]:
    small = 2000 if options.quick else 50_000
    first = None
    for nodes, relations in ((small, 1), (small, 2), (small, 10), (small, 100), (small, 1000), (4 * small, 100)):
        peak, (reading, fitting) = in_new_process(_WORK.format(nodes=nodes, relations=relations))
        first = first or reading + fitting
        yield Row(
            f"{10 * nodes:,} edges in {relations:,} relation{'s' if relations > 1 else ''}: reading, and one `auto`",
            f"{seconds(reading)} and {seconds(fitting)} of processor time; {size(peak)}",
            f"{times((reading + fitting) / first)} the first row",
        )
