"""The immutable Graph."""

from dataclasses import dataclass

from .conversions import Conversions
from .copies import Copies
from .data import UNLABELLED, Rows, Splits

__all__ = ["UNLABELLED", "Graph", "Rows", "Splits"]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Graph(Copies, Conversions):
    """A weighted graph whose nodes may have a class and features. Make one with `load` or a `from_...` method.

    Every array with a value for each node, given or returned, is in the order of `ids`. Matrices, arrays and igraph
    graphs keep their rows, and other inputs are sorted by id, as text. Where the input itself suggests another order,
    a bare array is refused; see `reordered`. Each pair of nodes is one edge. Edges are sorted by (source, target),
    with source < target, or equal for a self-loop that was kept.

    Attributes
    ----------
    ids : ndarray of str
        The node ids.
    source, target, weight : ndarray
        For each edge its ends, as places in `ids`, and its weight, which is positive and finite.
    classes : tuple of str
        The class names.
    labels : ndarray of int
        For each node its place in `classes`, or -1.
    node_attributes, edge_attributes : mapping of str to ndarray
        The input's other columns.
    features : NodeFeatures or None
        What classifiers may learn from besides the edges; see `with_features`.
    directions : bool
        Whether the directions of the input's edges count; see `with_directions`.
    relations : tuple of Relation
        The ties of each type, sign or file, if there are several. The positive ones add up to the edges.
    kinds : NodeKinds or None
        The kind of each node, if there are several; see `to_predict`.
    splits : Splits or None
        The `train`, `validation` and `test` masks that came with the graph, each splits × nodes.
    metric : str
        What results on it are judged by, unless `evaluate` is told otherwise: "accuracy", or a dataset's usual one.

    Examples
    --------
    >>> import assortlab as al
    >>> karate = al.load("karate")
    >>> karate.node_count, karate.edge_count, karate.classes
    (34, 78, ('Mr. Hi', 'Officer'))
    """
