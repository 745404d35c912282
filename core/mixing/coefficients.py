"""Newman's assortativity and label informativeness."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .._utils.arrays import Array, Floats, Integers
from .._utils.stopping import checkpoint
from ..errors import InputError
from ..graph import UNLABELLED, Graph


@dataclass(frozen=True, eq=False)
class Assortativity:
    """Newman's coefficient: 1 if every edge stays within a class, 0 by chance, below 0 if unlike nodes link."""

    edge: float | None
    node: float | None
    """With each class's row divided by its number of linked nodes (Macskassy and Provost 2007)."""
    informativeness: float | None
    """How much of the doubt about one end's class the other end's removes (Platonov et al. 2023)."""
    reason: str | None
    """Why the coefficients are undefined, if they are."""
    edge_mixing: pd.DataFrame
    """The share of all weight that runs between each two classes."""
    node_mixing: pd.DataFrame

    def __repr__(self) -> str:
        return f"Assortativity({self.reason or f'edge={self.edge}, node={self.node}'})"


def labelled_edges(graph: Graph) -> tuple[Integers, Integers, Floats]:
    checkpoint()
    if graph.labelled_count == graph.node_count:
        return graph.source, graph.target, graph.weight
    labelled = graph.labels != UNLABELLED
    both = labelled[graph.source] & labelled[graph.target]
    return graph.source[both], graph.target[both], graph.weight[both]


def normalised(matrix: Array) -> Array:
    return matrix / (matrix.sum() or 1)


def _mixing(graph: Graph, source: Integers, target: Integers, weight: Floats) -> Floats:
    """The share of these edges' weight that runs between each two classes. Both ends of each are labelled."""
    classes = len(graph.classes)
    cell = graph.labels[source].astype(np.int64) * classes + graph.labels[target]
    one_way = np.bincount(cell, weight / weight.max(initial=0), classes**2).reshape(classes, classes)
    return normalised(one_way + one_way.T)


def _coefficient(shares: Floats) -> float | None:
    # Summing what lies off the diagonals avoids 1 − r·c, which cancels when one class holds nearly all weight.
    apart = ~np.eye(len(shares), dtype=bool)
    by_chance = np.outer(shares.sum(axis=1), shares.sum(axis=0))[apart].sum()
    return float(1 - shares[apart].sum() / by_chance) if by_chance > 0 else None


def _informativeness(shares: Floats) -> float:
    def entropy(chances: Floats) -> float:
        return float(-chances[chances > 0] @ np.log(chances[chances > 0]))

    return max(0.0, 2 - entropy(shares) / entropy(shares.sum(axis=1)))


def assortativity(graph: Graph) -> Assortativity:
    """Measure how strongly like links with like.

    Accepted labels do not count, in this or any other measure of mixing: they were predicted from these very edges.

    Parameters
    ----------
    graph : Graph

    Returns
    -------
    Assortativity
        `edge` and `node`, Newman's coefficient in two forms, and `informativeness`; all None, with a `reason`, if
        they are undefined. `edge_mixing` and `node_mixing` are the matrices behind them. Without weights, `edge` is
        the adjusted homophily of Platonov et al. (2023).

    Examples
    --------
    >>> import assortlab as al
    >>> round(al.assortativity(al.load("karate", weight="none")).edge, 3)
    0.718
    """
    graph = graph.without_accepted()
    classes, (source, target, weight) = len(graph.classes), labelled_edges(graph)
    linked = np.zeros(graph.node_count, bool)
    linked[source] = linked[target] = True
    by_edge = _mixing(graph, source, target, weight)
    by_node = normalised(by_edge / np.maximum(np.bincount(graph.labels[linked], minlength=classes), 1)[:, None])
    edge, node = _coefficient(by_edge), _coefficient(by_node)
    reason = None
    if edge is None:
        cause = (
            "every labelled node with an edge is in one class" if len(source) else "no edge joins two labelled nodes"
        )
        reason = f"Assortativity is undefined, because {cause}."
    names = list(graph.classes)
    matrices = (pd.DataFrame(shares, names, names) for shares in (by_edge, by_node))
    return Assortativity(edge, node, None if edge is None else _informativeness(by_edge), reason, *matrices)


def relation_assortativity(graph: Graph) -> pd.DataFrame:
    """Find which kinds of tie join like with like: the assortativity of each relation.

    Parameters
    ----------
    graph : Graph
        With relations: types of edge, signs, or several files.

    Returns
    -------
    DataFrame
        A row for each relation, the most assortative first: `relation`; `negative`; `ties`; `labelled_ties`, those
        between two labelled nodes; and Newman's `assortativity` over those, NaN where it is undefined.

    Examples
    --------
    >>> import assortlab as al, pandas as pd
    >>> edges = pd.DataFrame({"source": list("acab"), "target": list("bdcd"), "type": ["kin", "kin", "rival", "rival"]})
    >>> graph = al.Graph.from_pandas(edges, pd.DataFrame({"id": list("abcd"), "class": list("xxyy")}))
    >>> al.relation_assortativity(graph)[["relation", "assortativity"]].values.tolist()
    [['kin', 1.0], ['rival', -1.0]]
    """
    if not graph.relations:
        raise InputError(f"All edges of {graph.name} are of one kind. Name a column as the type of an edge.")
    graph = graph.without_accepted()
    labelled, rows = graph.labels != UNLABELLED, []
    for relation in graph.relations:
        checkpoint()
        both = labelled[relation.source] & labelled[relation.target]
        shares = _mixing(graph, relation.source[both], relation.target[both], relation.weight[both])
        rows.append((relation.name, relation.negative, len(both), int(both.sum()), _coefficient(shares)))
    table = pd.DataFrame(rows, columns=["relation", "negative", "ties", "labelled_ties", "assortativity"])
    return table.astype({"assortativity": float}).sort_values(
        "assortativity", ascending=False, kind="stable", ignore_index=True
    )


def apart_by_chance(shares: Array) -> float:
    """1 − Σ shares², summed over the pairs so that it does not cancel when one share is nearly all."""
    return float(2 * shares[1:] @ np.cumsum(shares[:-1]))
