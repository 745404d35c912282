"""What `auto` knows of a node in a graph without labels, on scales that mean the same in every graph."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import nnls
from scipy.stats import rankdata

from .._utils.arrays import Array, Flags, Floats, Integers
from .._utils.stopping import checkpoint
from ..classifiers.encoding import encode
from ..classifiers.linalg import as_float32, reciprocal, rescaled, sparse_product
from ..graph import UNLABELLED, Graph
from ..node_features import NodeFeatures
from ..scores.edges import Edges

_KOLMOGOROV_95 = 1.36
"""Two samples of one distribution seldom have CDFs further apart than this many times √(1/n + 1/m)."""
_HARMLESS_GAP = 0.03
_QUANTILES = np.linspace(0, 1, 41)


class Measures(NamedTuple):
    values: Floats
    """The nodes of one graph after another × measures."""
    names: list[str]
    meanings: list[str]


class _Base(NamedTuple):
    """A measure of the node itself."""

    name: str
    meaning: str
    values: list[Array]
    """For each graph."""


class Measurer:
    """Holds what needs no labels, so that leaving out one training graph after another repeats none of it."""

    def __init__(self, graphs: Sequence[Graph]) -> None:
        self._means = [dict(_averagings(graph)) for graph in graphs]
        weighted = is_weighted(graphs)
        roles = [list(_roles(graph, weighted=weighted)) for graph in graphs]
        self._roles = [_Base(each[0][0], each[0][1], [own[2] for own in each]) for each in zip(*roles, strict=True)]
        self._columns = list(_columns(graphs))

    def measures(self, places: Sequence[int], labels: Sequence[Integers]) -> Measures:
        """For the graphs at these places. `labels` covers all but the last, which is the test graph."""
        bases = [*self._roles, *self._columns]
        values = [[base.values[place] for place in places] for base in bases]
        # Structural measures depend on a graph's size and density, so only node features can keep raw values.
        is_ranked = np.ones(len(bases), bool)
        is_ranked[len(self._roles) :] = [not keeps_its_scale(own, labels) for own in values[len(self._roles) :]]
        tables = []
        for number, place in enumerate(places):
            own = _with_ranks(np.column_stack([each[number] for each in values]).astype(np.float32), is_ranked)
            tables.append(np.hstack([own, *(_with_ranks(mean, is_ranked) for mean in self._nearby(place, own))]))
        steps = ["", *self._means[0], "friends of friends"]
        scales = ["rank" if ranked else "value" for ranked in is_ranked]
        return Measures(
            np.vstack(tables),
            [_name(base.name, scale, step) for step in steps for base, scale in zip(bases, scales, strict=True)],
            [f"{base.meaning}, averaged over {step}" if step else base.meaning for step in steps for base in bases],
        )

    def _nearby(self, place: int, own: Floats) -> list[Floats]:
        means = [sparse_product(matrix, own) for matrix in self._means[place].values()]
        return [*means, sparse_product(self._means[place]["neighbours"], means[0])]


def keeps_its_scale(values: Sequence[Floats], labels: Sequence[Integers]) -> bool:
    """Whether a column's values mean the same in all graphs; if not, its ranks within each graph take their place.

    They do if other class shares can explain all that differs: if in each graph the values are spread like some
    mixture of the training classes. Ranks would then mislead, since they move with the shares.
    """
    everything = np.concatenate(values)
    if np.all((everything == everything.min()) | (everything == everything.max())):
        return True
    checkpoint()
    grid, classes = np.quantile(everything, _QUANTILES), np.concatenate(labels)

    def cdf(some: Floats) -> Floats:
        return np.searchsorted(np.sort(some), grid, side="right") / len(some)

    known = classes != UNLABELLED
    trained, classes = everything[: len(known)][known], classes[known]
    by_class = np.column_stack([cdf(trained[classes == code]) for code in np.unique(classes)])

    def is_mixture(own: Floats) -> bool:
        gap = np.abs(by_class @ nnls(by_class, spread := cdf(own))[0] - spread).max()
        return bool(gap < max(_KOLMOGOROV_95 * np.sqrt(1 / len(trained) + 1 / len(own)), _HARMLESS_GAP))

    return all(map(is_mixture, values))


def _with_ranks(table: Floats, is_ranked: Flags) -> Floats:
    ranked = table.copy()
    for column in np.flatnonzero(is_ranked):
        checkpoint()
        ranked[:, column] = (rankdata(table[:, column]) - 0.5) / len(table)
    return ranked


def _name(base: str, scale: str, step: str) -> str:
    return f"{base} ({scale}, {step})" if step else f"{base} ({scale})"


def is_weighted(graphs: Sequence[Graph]) -> bool:
    return any(np.any(graph.weight != graph.weight[:1]) for graph in graphs)


def _averagings(graph: Graph) -> Iterator[tuple[str, sparse.csr_array]]:
    """Matrices that take the mean over some of each node's neighbours."""
    ways = {"neighbours": graph.weights.sign()}
    if (arcs := graph.arcs) is not None:
        ways |= {"targets": arcs, "sources": arcs.T.tocsr()}
    for name, matrix in ways.items():
        yield name, as_float32(rescaled(matrix, reciprocal(matrix.sum(axis=1))))


def _roles(graph: Graph, *, weighted: bool) -> Iterator[tuple[str, str, Array]]:
    """A name, a meaning and the values of each measure of a node's place in the graph."""
    degree, common = graph.degree, Edges(graph).common
    triangles = np.bincount(np.append(graph.source, graph.target), np.tile(common, 2), graph.node_count) / 2
    yield "degree", "number of neighbours", degree
    yield "triangles", "number of triangles", triangles
    yield (
        "clustering",
        "share of its neighbours' pairs that are linked",
        2 * triangles * reciprocal(degree * (degree - 1.0)),
    )
    yield "attention", "share of its neighbours' edges that lead to it", graph.weights.sign() @ reciprocal(degree)
    for relation in graph.relations:
        ends = np.append(relation.source, relation.target)
        yield relation.name, f"number of ties of the relation {relation.name}", np.bincount(ends, None, len(degree))
    if weighted:
        yield "strength", "weight of its edges", graph.strength
    if (arcs := graph.arcs) is None:
        return
    yield "out-degree", "number of targets", arcs.sign().sum(axis=1)
    yield "in-degree", "number of sources", arcs.sign().sum(axis=0)
    yield "out-share", "share of its weight that goes out", arcs.sum(axis=1) * reciprocal(graph.strength)
    if weighted:
        yield "out-weight", "weight that goes out", arcs.sum(axis=1)
        yield "in-weight", "weight that comes in", arcs.sum(axis=0)


def _columns(graphs: Sequence[Graph]) -> Iterator[_Base]:
    """The node features, encoded for all graphs at once so that a number or a category means the same in each."""
    if graphs[0].features is None:
        return
    features, no_edges = _stacked([graph.features for graph in graphs if graph.features]), np.zeros(0, np.int32)
    ids = np.concatenate([graph.ids for graph in graphs])
    labels = np.full(len(ids), UNLABELLED)
    encoded = encode(
        Graph(
            ids=ids, source=no_edges, target=no_edges, weight=np.zeros(0), labels=labels, classes=(), features=features
        )
    )
    starts = np.cumsum([graph.node_count for graph in graphs[:-1]])
    source_counts = np.diff(encoded.loadings.indptr)
    for name, values, sources in zip(encoded.compact_names, encoded.compact.T, source_counts, strict=True):
        title = name if sources == 1 else f"a blend of many features, led by {name}"
        if sources == 1 and name in features.columns:
            highest = features.columns[name][values.argmax()]
            is_category = features.kinds[name] == "category"
            title = f"{name} is empty" if pd.isna(highest) else f"{name} is {highest}" if is_category else name
        yield _Base(title, title, np.split(values, starts))


def _stacked(parts: Sequence[NodeFeatures]) -> NodeFeatures:
    columns = {name: np.concatenate([part.columns[name] for part in parts]) for name in parts[0].columns}
    matrices = [part.matrix for part in parts if part.matrix is not None]
    if any(map(sparse.issparse, matrices)):
        matrix = sparse.vstack([sparse.csr_array(each) for each in matrices], format="csr")
    else:
        matrix = np.vstack(matrices) if matrices else None
    return NodeFeatures(columns=columns, kinds=parts[0].kinds, matrix=matrix)
