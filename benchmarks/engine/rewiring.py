"""The searches behind `knn` and `equivalence` against scikit-learn and PyNNDescent, and `sparsify` against NetworKit.

Times are those of all threads together, and leave out compiling.
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import networkit
import numpy as np
import pynndescent
from scipy import sparse
from sklearn.datasets import load_digits
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

import assortlab as al

from ..harness import Options, Row, agree, processor_time, seconds, timed, times
from . import shapes

K = 10
_QUERIES = 1000
"""Recall is measured on the first points."""
_EXACT_ROWS = 100_000
_KINDS = ("curved clusters", "round clusters", "blended digits")


def _once(work: Callable[[], Any]) -> tuple[float, Any]:
    return timed(work, repeats=1, clock=time.process_time)


def _points(kind: str, count: int) -> np.ndarray:
    """In 64 dimensions, and in random order."""
    random = np.random.default_rng(0)
    noise = random.standard_normal((count, 64), np.float32)
    if kind == "round clusters":
        return noise + random.standard_normal((20, 64), np.float32)[random.integers(20, size=count)]
    if kind == "blended digits":
        images = load_digits().data.astype(np.float32)
        one, other = images[random.integers(len(images), size=(2, count))]
        return one + random.uniform(0, 0.5, (count, 1)).astype(np.float32) * (other - one) + noise
    hidden = random.normal(size=(count, 12)) + 2 * random.normal(size=(20, 12))[random.integers(20, size=count)]
    return np.tanh(hidden @ random.normal(size=(12, 64)) / 6).astype(np.float32) + 0.03 * noise


def _exact(rows: Any, metric: str) -> tuple[float, np.ndarray]:
    """scikit-learn's time, and the distance of each row's last neighbour. Of many rows, it searches only for a few."""
    search = NearestNeighbors(n_neighbors=K + 1, metric=metric).fit(rows)
    spent, (distances, _) = _once(partial(search.kneighbors, rows if rows.shape[0] <= _EXACT_ROWS else rows[:_QUERIES]))
    return spent, distances[:, -1]


def _recall(found: list[np.ndarray], last: np.ndarray, distances: Callable[[int, np.ndarray], np.ndarray]) -> float:
    """The share of the K places that went to another point no farther than the true last neighbour."""
    close = (np.sum(distances(i, near[(near != i) & (near >= 0)]) <= last[i] + 1e-4) for i, near in enumerate(found))
    return float(np.mean([min(count, K) for count in close]) / K)


def _against_peers(title: str, rows: Any, metric: str, ours: Callable[[], sparse.csr_array]) -> Iterator[Row]:
    def distances(i: int, near: np.ndarray) -> np.ndarray:
        if metric == "cosine":
            return 1 - (rows[near] @ rows[[i]].T).toarray().ravel()
        return np.linalg.norm(rows[near] - rows[i], axis=1)

    def row(peer: str, theirs: float, their_recall: float) -> Row:
        measured = f"{seconds(own)} at {recall:.1%} against {seconds(theirs)} at {their_recall:.1%}"
        return Row(f"{title}, against {peer}", measured, times(theirs / own), "2×", theirs >= 2 * own)

    (exact, last), (own, chosen) = _exact(rows, metric), processor_time(ours)
    recall = _recall(np.split(chosen.indices, chosen.indptr[1:])[:_QUERIES], last, distances)
    if rows.shape[0] <= _EXACT_ROWS:
        yield row("scikit-learn", exact, 1)
    descend = partial(pynndescent.NNDescent, metric=metric, random_state=0)
    descend(rows[:2000], n_neighbors=K + 1)
    # Longer lists raise its recall. It gets the shortest that comes within a point of ours, or else the longest.
    for length in (K + 1, 20, 30, 60):
        theirs, index = _once(partial(descend, rows, n_neighbors=length))
        their_recall = _recall(list(index.neighbor_graph[0][:_QUERIES, : K + 1]), last, distances)
        if their_recall >= recall - 0.01:
            break
    yield row("PyNNDescent", theirs, their_recall)


def _pairs(graph: al.Graph) -> list[tuple[int, int]]:
    return list(zip(graph.source.tolist(), graph.target.tolist(), strict=True))


def _sparsify(graph: al.Graph) -> Row:
    network = networkit.Graph(graph.node_count)
    for source, target in _pairs(graph):
        network.addEdge(source, target)
    network.indexEdges()
    sparsifier = networkit.sparsification.LocalSimilaritySparsifier()
    theirs, kept = processor_time(partial(sparsifier.getSparsifiedGraph, network, 0.5 - 1e-9))
    own, after = processor_time(lambda: al.reweight(replace(graph), "sparsify"))
    ours, others = _pairs(after), {(min(pair), max(pair)) for pair in kept.iterEdges()}
    # Of edges that are tied for a node's last place, NetworKit keeps some and we keep all.
    overlap = dict(zip(_pairs(graph), al.edge_scores(graph, "jaccard"), strict=True))
    levels = {(end, overlap[pair]) for pair in others for end in pair}
    is_tied = (any((end, overlap[pair]) in levels for end in pair) for pair in ours)
    agree(others <= set(ours) and all(is_tied), "NetworKit keeps other edges.")
    measured = f"{seconds(own)} against {seconds(theirs)}"
    return Row(f"`sparsify` on {graph.name}, against NetworKit", measured, times(theirs / own), "2×", theirs >= 2 * own)


def _whole(score: str, graph: al.Graph) -> Row:
    spent, after = _once(partial(al.reweight, replace(graph), score))
    work = f"All of `{score}` on {graph.node_count:,} nodes and {graph.edge_count:,} edges, with hubs"
    return Row(work, f"{after.edge_count:,} edges after", seconds(spent), "1 min", spent < 60)


def run(options: Options) -> Iterator[Row]:
    count, largest = (5000, 30_000) if options.quick else (50_000, 1_000_000)
    schools = ["amherst41", "mit8", "berkeley13"][: 1 if options.quick else None]
    for score in ("knn", "equivalence", "sparsify"):
        al.reweight(shapes.with_columns(shapes.make("hubs", 25_000)), score)
    for kind, size in [*((kind, count) for kind in _KINDS), (_KINDS[0], largest)]:
        points = _points(kind, size)
        title = f"`knn`'s search among {size:,} points in {kind}"
        yield from _against_peers(title, points, "euclidean", partial(al.nearest_points, points, K))
    for graph in (al.load(schools[-1]), shapes.make("hubs", count // 2)):
        rows = sparse.csr_matrix(normalize(graph.weights.sqrt()), dtype=np.float32)
        title = f"`equivalence`'s search on {graph.name}, {graph.node_count:,} nodes"
        yield from _against_peers(title, rows, "cosine", partial(al.similar_neighbourhoods, graph.weights, K))
    yield from map(_sparsify, map(al.load, schools))
    large = shapes.make("hubs", largest)
    yield _whole("equivalence", large)
    yield _whole("knn", large.with_features(_points("curved clusters", large.node_count)))
