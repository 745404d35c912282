"""Small graphs for tests, built without the readers."""

from pathlib import Path

import networkx as nx
import numpy as np
from hypothesis import strategies as st

from assortlab.graph import Graph

REFERENCE = Path(__file__).parents[1] / "reference"


def from_matrix(matrix, labels, classes=None):
    """From a dense symmetric matrix whose diagonal holds the loops' own weights."""
    source, target = np.nonzero(np.triu(matrix))
    return Graph(
        ids=[f"n{number:05}" for number in range(len(matrix))],
        source=source,
        target=target,
        weight=np.asarray(matrix)[source, target],
        labels=labels,
        classes=tuple(f"c{code}" for code in range(classes or max(labels) + 1)),
    )


def random_graph(seed, nodes=40, classes=3, density=0.15, loops=False, weight=1.0):
    """Classes that prefer their own kind, with uneven weights."""
    random = np.random.default_rng(seed)
    labels = random.permutation(np.arange(nodes) % classes)
    chance = density * np.where(labels[:, None] == labels, 2, 0.5)
    upper = np.triu(
        (random.random((nodes, nodes)) < chance) * random.uniform(0.2, 3, (nodes, nodes)), 0 if loops else 1
    )
    return from_matrix(weight * upper, labels, classes)


def graphs(loops=False):
    return st.builds(
        random_graph,
        seed=st.integers(0, 10_000),
        nodes=st.integers(4, 30),
        classes=st.integers(2, 4),
        density=st.sampled_from([0.03, 0.15, 0.5, 1.5]),
        loops=st.just(loops),
    )


def as_networkx(graph):
    network = nx.Graph()
    network.add_nodes_from((node, {"label": int(label)}) for node, label in enumerate(graph.labels))
    network.add_weighted_edges_from(zip(graph.source.tolist(), graph.target.tolist(), graph.weight, strict=True))
    return network
