"""Who links to whom: assortativity, homophily and monophily. Only edges with both ends labelled count."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ._utils.arrays import Array, Floats, Integers
from .graph import UNLABELLED, Graph
from .scores.registry import list_scores
from .scores.reweighting import ScoreLike, reweight, score_settings


@dataclass(frozen=True, eq=False)
class Assortativity:
    """Newman's coefficient: 1 if every edge stays within a class, 0 by chance, below 0 if unlike nodes link."""

    edge: float | None
    node: float | None
    """With each class's row divided by its number of linked nodes (Macskassy and Provost 2007)."""
    reason: str | None
    """Why the coefficients are undefined, if they are."""
    edge_mixing: pd.DataFrame
    """The share of all weight that runs between each two classes."""
    node_mixing: pd.DataFrame

    def __repr__(self) -> str:
        return f"Assortativity({self.reason or f'edge={self.edge}, node={self.node}'})"


def _labelled_edges(graph: Graph) -> tuple[Integers, Integers, Floats]:
    if graph.labelled_count == graph.node_count:
        return graph.source, graph.target, graph.weight
    labelled = graph.labels != UNLABELLED
    both = labelled[graph.source] & labelled[graph.target]
    return graph.source[both], graph.target[both], graph.weight[both]


def _shares(matrix: Array) -> Array:
    return matrix / (matrix.sum() or 1)


def _coefficient(shares: Floats) -> float | None:
    # Summing what lies off the diagonals avoids 1 − r·c, which cancels when one class holds nearly all weight.
    apart = ~np.eye(len(shares), dtype=bool)
    by_chance = np.outer(shares.sum(axis=1), shares.sum(axis=0))[apart].sum()
    return float(1 - shares[apart].sum() / by_chance) if by_chance > 0 else None


def assortativity(graph: Graph) -> Assortativity:
    """Edge and node assortativity, with their mixing matrices."""
    classes, (source, target, weight) = len(graph.classes), _labelled_edges(graph)
    cell = graph.labels[source].astype(np.int64) * classes + graph.labels[target]
    one_way = np.bincount(cell, weight / weight.max(initial=0), classes**2).reshape(classes, classes)
    linked = np.zeros(graph.node_count, bool)
    linked[source] = linked[target] = True
    by_edge = _shares(one_way + one_way.T)
    by_node = _shares(by_edge / np.maximum(np.bincount(graph.labels[linked], minlength=classes), 1)[:, None])
    edge, node = _coefficient(by_edge), _coefficient(by_node)
    reason = None
    if edge is None:
        cause = (
            "every labelled node with an edge is in one class" if len(source) else "no edge joins two labelled nodes"
        )
        reason = f"Assortativity is undefined, because {cause}."
    names = list(graph.classes)
    return Assortativity(edge, node, reason, pd.DataFrame(by_edge, names, names), pd.DataFrame(by_node, names, names))


def _linked_nodes(graph: Graph) -> int:
    """How many nodes have a neighbour other than themselves."""
    return int(np.count_nonzero(graph.degree) - np.sum(graph.degree[graph.source[graph.source == graph.target]] == 1))


def assortativity_table(graph: Graph, scores: Iterable[ScoreLike] | None = None) -> pd.DataFrame:
    """A row for each score, by default all: both coefficients, the edges kept and the nodes that lose every edge."""
    rows = []
    chosen = [score.name for score in list_scores()] if scores is None else scores
    for name, setting in score_settings(chosen, graph).items():
        after = reweight(graph, setting)
        mixing = assortativity(after)
        rows.append((name, mixing.edge, mixing.node, after.edge_count, _linked_nodes(graph) - _linked_nodes(after)))
    table = pd.DataFrame(rows, columns=["score", "edge", "node", "edges_kept", "nodes_cut_off"])
    return table.astype({"edge": float, "node": float})


def edge_fates(before: Graph, after: Graph) -> pd.DataFrame:
    """The edges within a class and those between classes: their number and share of the weight, before and after."""
    columns: dict[str, Array] = {}
    for when, graph in (("before", before), ("after", after)):
        source, target, weight = _labelled_edges(graph)
        between = graph.labels[source] != graph.labels[target]
        columns[f"edges_{when}"] = np.bincount(between[source != target], minlength=2)
        columns[f"weight_{when}"] = _shares(np.bincount(between, weight / weight.max(initial=0), 2))
    return pd.DataFrame({"ends": ["same class", "different classes"], **columns})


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
    """For each class its size and share, its homophily index and its monophily (Altenburger and Ugander 2018)."""
    source, target, _ = _labelled_edges(graph)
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
