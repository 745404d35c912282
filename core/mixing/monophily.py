"""Homophily and monophily, class by class."""

import numpy as np
import pandas as pd

from .._utils.arrays import Floats
from ..graph import Graph
from .coefficients import labelled_edges


def _overdispersion(same: Floats, degree: Floats) -> float:
    """Williams' (1982) φ: how much more the share of same-class neighbours varies than chance would have it."""
    if len(degree) < 2 or same.sum() in (0, degree.sum()) or degree.max() == 1:
        return np.nan
    phi = 0.0
    for _ in range(1000):
        u = 1 / (1 + (degree - 1) * phi)
        p, spare = (u @ same) / (u @ degree), 1 - u * degree / (u @ degree)
        chi_square = u @ ((same - degree * p) ** 2 / (degree * p * (1 - p)))
        before, phi = phi, max(0.0, float((chi_square - u @ spare) / (u @ ((degree - 1) * spare))))
        if abs(phi - before) < 1e-12:
            break
    return phi


def homophily(graph: Graph) -> pd.DataFrame:
    """Measure each class's homophily and monophily (Altenburger and Ugander 2018). Weights play no part.

    Parameters
    ----------
    graph : Graph

    Returns
    -------
    DataFrame
        A row for each `class`: its `nodes` and their `share`; `homophily`, the share of its nodes' neighbours that are
        in it; and `monophily`, how much more that varies from node to node than chance would have it.

    Examples
    --------
    >>> import assortlab as al
    >>> al.homophily(al.load("karate"))["homophily"].round(2).tolist()
    [0.86, 0.85]
    """
    graph = graph.without_accepted()
    source, target, _ = labelled_edges(graph)
    node = np.concatenate([source, target[source != target]])
    agree = graph.labels[source] == graph.labels[target]
    degree = np.bincount(node, minlength=graph.node_count).astype(float)
    same = np.bincount(node, np.concatenate([agree, agree[source != target]]), graph.node_count)
    rows = []
    for code, (name, size) in enumerate(zip(graph.classes, graph.class_sizes, strict=True)):
        members = (graph.labels == code) & (degree > 0)
        index = same[members].sum() / degree[members].sum() if members.any() else np.nan
        share = size / max(graph.labelled_count, 1)
        rows.append((name, size, share, index, _overdispersion(same[members], degree[members])))
    return pd.DataFrame(rows, columns=["class", "nodes", "share", "homophily", "monophily"])
