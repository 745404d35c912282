"""Scores that join each node to the k others that are most like it, whether or not it had an edge to them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .. import limits
from .._utils import parallel
from .._utils.arrays import Floats
from .._utils.registry import Cost
from .._utils.stopping import checkpoint
from ..classifiers.feature_neighbours import feature_neighbours, feature_neighbours_cost
from ..graph import Graph
from ..nearest import neighbourhoods, walks
from .edges import Edges
from .mixtures import as_result, matching_scale, mixed, triangle
from .registry import register_score

NEIGHBOURS = 10
HOPS = 2
_TRACE = 0.01
"""The share of the weight that stays on the original edges, so that no node is cut off."""
_TOTALS = "t is a node's total of x, and c restores the graph's total weight"


class _Joined(NamedTuple):
    similarity: sparse.csr_array
    """The upper triangle of the pairs in which either node chose the other."""
    totals: Floats | None
    """Each node's total similarity, or None. Dividing by its root keeps a node that many chose from dominating."""

    @property
    def weights(self) -> sparse.csr_array:
        pairs = self.similarity
        if self.totals is None:
            return pairs
        roots = np.sqrt(self.totals)
        values = pairs.data / parallel.repeated(roots, pairs.indptr) / roots[pairs.indices]
        return sparse.csr_array((values, pairs.indices, pairs.indptr), pairs.shape)


def _upper(symmetric: sparse.csr_array) -> sparse.csr_array:
    checkpoint()
    return sparse.csr_array(sparse.triu(symmetric, 1), dtype=np.float64)


def _check_size(graph: Graph, k: int) -> None:
    limits.check_rewired_edges(graph.node_count * min(k, graph.node_count - 1) // 2, at_least=True)


def _by_structure(graph: Graph, search: Callable[[sparse.csr_array, int], sparse.csr_array], k: int) -> _Joined:
    def join() -> _Joined:
        chosen = search(graph.weights, k)
        checkpoint()
        # Transposing sorts each row, which makes the rest linear.
        chosen = chosen.T.tocsr()
        checkpoint()
        either = chosen.maximum(chosen.T.tocsr())
        return _Joined(_upper(either), either.sum(axis=1))

    _check_size(graph, k)
    return graph.derived((search.__name__, k), join)


def _by_features(graph: Graph, k: int, hops: int) -> _Joined:
    _check_size(graph, k)
    return graph.derived(("knn", k, hops), lambda: _Joined(_upper(feature_neighbours(graph, k, hops)), None))


def _shares(graph: Graph, joined: _Joined) -> tuple[float, float]:
    """The shares of the total weight that go to the new edges and to the original ones."""
    return (0, 1) if not joined.similarity.nnz else (1 - _TRACE, _TRACE) if len(graph.source) else (1, 0)


def _rewired(graph: Graph, joined: _Joined) -> Graph:
    return as_result(graph, mixed(graph, joined.weights, _shares(graph, joined)[0]))


def _worked(graph: Graph, joined: _Joined, i: int, j: int, similarity: str = "") -> str:
    """`similarity` spells out the pair's own, where that can be done in a line."""
    (new, old), value, terms = _shares(graph, joined), joined.similarity[i, j], []
    if value:
        divided = "" if joined.totals is None else f" / √({joined.totals[i]:.5g} × {joined.totals[j]:.5g})"
        scale = matching_scale(graph, joined.weights.data)
        terms.append(f"{new} × {scale:.5g} × {similarity or f'{value:.5g}'}{divided}")
    if weight := triangle(graph)[i, j]:
        terms.append(f"{old} × {weight:.5g}")
    return " + ".join(terms) or "0"


def _joining_cost(graph: Graph, search_seconds: float) -> Cost:
    edges = len(graph.source) + NEIGHBOURS * graph.node_count
    return Cost(once=1e-3 + search_seconds / parallel.thread_count() + 3e-7 * edges, memory=150 * edges)


def _worked_equivalence(edges: Edges, i: int, j: int, *, k: int) -> str:
    graph, joined = edges.graph, _by_structure(edges.graph, neighbourhoods.similar_neighbourhoods, k)
    if not (value := joined.similarity[i, j]):
        return _worked(graph, joined, i, j)
    one, other = (np.sqrt(graph.weights[[node]]) for node in (i, j))
    shared, strengths = one.multiply(other).sum(), graph.strength[[i, j]]
    share = f"{value * np.sqrt(strengths).prod() / shared:.4g}"
    cosine = f"{shared:.5g} / √({strengths[0]:.5g} × {strengths[1]:.5g})"
    return _worked(graph, joined, i, j, cosine if share == "1" else f"{share} × {cosine}")


@register_score(
    "equivalence",
    title="Structural equivalence",
    formula="0.99 c x / √(t(i) t(j)) + 0.01 w, where x = Σ √(w(i,v) w(j,v)) / √(s(i) s(j)) over the common "
    f"neighbours v if that is among either end's k largest, and else 0; s is a node's total weight, {_TOTALS}",
    explanation="Joins each node to those whose neighbours are most like its own. It helps where unlike nodes link, "
    "since friends of friends are then alike.",
    citation="Lorrain and White 1971; Altenburger and Ugander 2018",
    adds_edges=True,
    options={"k": NEIGHBOURS},
    worked_pair=_worked_equivalence,
    cost=lambda graph: _joining_cost(graph, neighbourhoods.search_seconds(graph.degree)),
)
def equivalence(edges: Edges, *, k: int) -> Graph:
    return _rewired(edges.graph, _by_structure(edges.graph, neighbourhoods.similar_neighbourhoods, k))


@register_score(
    "knn",
    title="Feature neighbours",
    formula="0.99 c x + 0.01 w, where x = 1 if either end is among the other's k nearest by features, and else 0; "
    "c restores the graph's total weight",
    explanation="Joins each node to those whose features are most like its own. The features of the nodes up to two "
    "steps away count too.",
    citation="Cover and Hart 1967; Zhu and Ghahramani 2002",
    adds_edges=True,
    needs_features=True,
    options={"k": NEIGHBOURS, "hops": HOPS},
    worked_pair=lambda edges, i, j, k, hops: _worked(edges.graph, _by_features(edges.graph, k, hops), i, j),
    cost=lambda graph: feature_neighbours_cost(graph, NEIGHBOURS, HOPS) + _joining_cost(graph, 0),
)
def knn(edges: Edges, *, k: int, hops: int) -> Graph:
    return _rewired(edges.graph, _by_features(edges.graph, k, hops))


@register_score(
    "ppr",
    title="Diffusion",
    formula="0.99 c x / √(t(i) t(j)) + 0.01 w, where x is the entry of 0.15 (I − 0.85 D^-½ W D^-½)⁻¹ if that is among "
    f"either end's k largest, and else 0; {_TOTALS}",
    explanation="Joins each node to those where a short random walk from it is likeliest to end (personalised "
    "PageRank). It evens out missing and stray edges where like nodes link.",
    citation="Gasteiger, Weißenberger and Günnemann 2019",
    adds_edges=True,
    options={"k": NEIGHBOURS},
    worked_pair=lambda edges, i, j, k: _worked(edges.graph, _by_structure(edges.graph, walks.likeliest_ends, k), i, j),
    cost=lambda graph: _joining_cost(graph, walks.search_seconds(graph.degree)),
)
def ppr(edges: Edges, *, k: int) -> Graph:
    return _rewired(edges.graph, _by_structure(edges.graph, walks.likeliest_ends, k))
