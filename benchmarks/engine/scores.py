"""Edge scores against NetworKit and igraph, and against each other."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import igraph
import networkit
import numpy as np

import assortlab as al

from ..harness import Options, Row, agree, faster, seconds, timed, times


def _ours(graph: al.Graph, score: str) -> float:
    """On a fresh copy each time, so that no count and no neighbour list is reused."""
    return min(timed(partial(al.reweight, replace(graph), score), repeats=1)[0] for _ in range(15))


def _against_peers(graph: al.Graph) -> Iterator[Row]:
    ours, pairs = _ours(graph, "jaccard"), np.column_stack([graph.source, graph.target])
    network = networkit.Graph(graph.node_count)
    for source, target in pairs.tolist():
        network.addEdge(source, target)
    network.indexEdges()
    theirs, triangles = timed(lambda: networkit.sparsification.TriangleEdgeScore(network).run(), repeats=15)
    places = [network.edgeId(source, target) for source, target in pairs.tolist()]
    agree(np.array_equal(np.take(triangles.scores(), places), al.edge_scores(graph, "cn")), "The triangles differ.")
    yield faster(f"`jaccard` on {graph.name}, against NetworKit", ours, theirs, 4)

    other, listed = igraph.Graph(graph.node_count, pairs.tolist()), pairs.tolist()
    theirs, values = timed(partial(other.similarity_jaccard, pairs=listed, loops=False), repeats=2)
    agree(np.allclose(values, al.edge_scores(graph, "jaccard")), "igraph's Jaccard differs.")
    yield faster(f"`jaccard` on {graph.name}, against igraph", ours, theirs, 20)


def _against_jaccard(graph: al.Graph, score: str, at_most: int | None = None) -> Row:
    own, jaccard = _ours(graph, score), _ours(graph, "jaccard")
    target = ("", None) if at_most is None else (f"at most {at_most}×", own <= at_most * jaccard)
    measured = f"{seconds(own)} against {seconds(jaccard)}"
    return Row(
        f"`{score}` on {graph.name}, against our `jaccard`", measured, f"{times(own / jaccard)} the time", *target
    )


def run(options: Options) -> Iterator[Row]:
    schools = [
        al.load(name)
        for name in ("amherst41", "mich67", "american75", "mit8", "berkeley13")[: 1 if options.quick else None]
    ]
    for graph in schools:
        yield from _against_peers(graph)
    for dataset in al.datasets.PAPER_GRAPHS:
        if dataset.endswith("cocite"):
            yield _against_jaccard(al.load(dataset), "cc", 20)
    yield _against_jaccard(schools[-1], "cc", 50)
    for score in al.list_scores(schools[-1]):
        if score.name not in ("none", "jaccard", "cc") and not score.adds_edges:
            yield _against_jaccard(schools[-1], score.name)
