"""Graphs of awkward shapes, at any size."""

import numpy as np
import pandas as pd

import assortlab as al

SHAPES = ("plain", "hubs", "chains", "near-cliques", "many classes", "wide weights")


def make(shape: str, nodes: int, classes: int | None = None) -> al.Graph:
    """About five edges for each of `nodes`, of which 70% stay within a class. Only the named trait differs.

    Chains are one path with its classes in runs. Near-cliques spend the same edges on five groups, each 90% linked.
    """
    random, classes, edges = np.random.default_rng(0), classes or (100 if shape == "many classes" else 5), 5 * nodes
    if shape == "near-cliques":
        nodes = classes * round(np.sqrt(2 * edges / classes / 0.9))
        source, target = np.triu_indices(nodes, 1)
        kept = random.random(len(source)) < np.where((target - source) % classes, 0.002, 0.9)
        source, target = source[kept], target[kept]
    elif shape == "chains":
        source, target = np.arange(nodes - 1), np.arange(1, nodes)
    else:
        source = random.integers(nodes, size=edges)
        target = (nodes * random.random(edges) ** (3 if shape == "hubs" else 1)).astype(int)
        alike = target - target % classes + source % classes
        target = np.where((random.random(edges) < 0.7) & (alike < nodes), alike, target)
    codes = np.arange(nodes) * classes // nodes if shape == "chains" else np.arange(nodes) % classes
    # Nodes are numbered at random, so that no shape is kind to the processor's cache.
    number, labels = random.permutation(nodes), np.empty(nodes, int)
    labels[number] = codes
    ends = np.sort([number[source], number[target]], axis=0)[:, source != target]
    source, target = np.divmod(np.unique(ends[0] * nodes + ends[1]), nodes)
    return al.Graph(
        name=shape.replace(" ", "-"),
        ids=np.array([f"n{node:07}" for node in range(nodes)], object),
        source=source,
        target=target,
        weight=10 ** random.uniform(-6, 6, len(source)) if shape == "wide weights" else np.ones(len(source)),
        labels=labels,
        classes=tuple(f"c{code:03}" for code in range(classes)),
    )


def columns(graph: al.Graph) -> np.ndarray:
    """Ten numbers for each node, which say a little about its class."""
    random = np.random.default_rng(1)
    centres = random.normal(size=(len(graph.classes), 10))
    return 0.3 * centres[graph.labels] + random.normal(size=(graph.node_count, 10))


def with_columns(graph: al.Graph) -> al.Graph:
    return graph.with_features(pd.DataFrame(columns(graph), graph.ids).add_prefix("x"))
