"""Scores from the neighbourhoods of an edge's two ends. All ignore weights."""

from collections.abc import Callable

import numpy as np

from .._utils.arrays import Array, Floats, Integers
from .._utils.registry import Cost
from ..common_neighbours import count_cost, edge_cost
from .cliques import clique_cost, clique_counts
from .edges import Edges
from .registry import register_score

_SURVEY = "Liben-Nowell and Kleinberg 2007"


def _with_counts(template: str) -> Callable[[Edges, int], str]:
    def worked(edges: Edges, edge: int) -> str:
        i, j = edges.graph.degree[[edges.source[edge], edges.target[edge]]]
        return template.format(k=edges.common[edge], i=i, j=j)

    return worked


def _with_terms(template: str) -> Callable[[Edges, int], str]:
    def worked(edges: Edges, edge: int) -> str:
        terms = [template.format(d=degree) for degree in edges.graph.degree[edges.common_neighbours(edge)]]
        return " + ".join(terms if len(terms) <= 8 else [*terms[:6], f"{len(terms) - 6} more terms"]) or "0"

    return worked


def _looped(edges: Edges) -> Floats:
    """1 for each node with a kept self-loop."""
    return np.bincount(edges.source[edges.source == edges.target], minlength=edges.graph.node_count).astype(float)


@register_score(
    "none",
    title="No reweighting",
    formula="1",
    explanation="Every edge keeps its weight.",
    worked=_with_counts("1"),
    cost=lambda graph: Cost(),
)
def unchanged(edges: Edges) -> Array:
    return np.ones(len(edges))


@register_score(
    "cn",
    title="Common neighbours",
    formula="k",
    explanation="How many neighbours the two ends share. An edge outside every triangle is deleted.",
    citation="Newman 2001",
    worked=_with_counts("{k}"),
    cost=count_cost,
)
def common_neighbours(edges: Edges) -> Array:
    return edges.common


@register_score(
    "jaccard",
    title="Jaccard",
    formula="k / (d(i) + d(j) − k)",
    explanation="The share of the two ends' neighbours that both have. An edge outside every triangle is deleted.",
    citation=f"Jaccard 1901; {_SURVEY}",
    worked=_with_counts("{k} / ({i} + {j} − {k})"),
    cost=count_cost,
)
def jaccard(edges: Edges) -> Array:
    return edges.common / edges.either


@register_score(
    "aa",
    title="Adamic–Adar",
    formula="Σ 1 / ln d(v) over the common neighbours v",
    explanation="Shared neighbours, where one with few links counts for more than a hub.",
    citation="Adamic and Adar 2003",
    worked=_with_terms("1/ln {d}"),
)
def adamic_adar(edges: Edges) -> Array:
    # Only a self-loop can have a common neighbour of degree 1, whose infinite term makes the score 0.
    with np.errstate(divide="ignore"):
        sums = edges.sum_over_common(1 / np.log(edges.graph.degree))
    return np.where(np.isfinite(sums), sums, 0)


@register_score(
    "pa",
    title="Preferential attachment",
    formula="d(i) d(j)",
    explanation="The product of the two ends' degrees: edges between hubs count most. No edge is deleted.",
    citation=f"Barabási et al. 2002; {_SURVEY}",
    worked=_with_counts("{i} × {j}"),
    cost=edge_cost,
)
def preferential_attachment(edges: Edges) -> Array:
    return edges.source_degree * edges.target_degree


def _worked_clustering(edges: Edges, edge: int) -> str:
    common = edges.common_neighbours(edge)
    k = len(common)
    return f"{edges.graph.weights[common][:, common].nnz} / ({k} × {k - 1})" if k > 1 else "0"


@register_score(
    "cc",
    title="Clustering coefficient",
    formula="links among the common neighbours, counted both ways, / (k (k − 1))",
    explanation="How tightly the shared neighbours are linked to each other. An edge with under two is deleted.",
    citation="Pérez-Solà and Herrera-Joancomartí 2013",
    worked=_worked_clustering,
    cost=clique_cost,
)
def clustering(edges: Edges) -> Array:
    k, entries = edges.common.astype(float), 2.0 * clique_counts(edges.graph)
    if edges.graph.has_loops:
        entries += _entries_from_loops(edges)
    return np.divide(entries, k * (k - 1), out=np.zeros(len(edges)), where=k > 1)


def _entries_from_loops(edges: Edges) -> Floats:
    """A looped end is itself a common neighbour, linked to all the others; and each loop is an entry."""
    looped, is_loop = _looped(edges), edges.source == edges.target
    ends = looped[edges.source] + looped[edges.target]
    others = np.where(is_loop, 0, edges.common - ends)
    twice_triangles = sum(np.bincount(end, others, len(looped)) for end in (edges.source, edges.target))
    around_loop = np.take(twice_triangles, edges.source) + 2 * (edges.source_degree - 1)
    return edges.sum_over_common(looped) + np.where(is_loop, around_loop, 2 * others * ends + 2 * (ends == 2))


@register_score(
    "ra",
    title="Resource allocation",
    formula="Σ 1 / d(v) over the common neighbours v",
    explanation="Shared neighbours, with hubs discounted more strongly than by Adamic–Adar.",
    citation="Zhou, Lü and Zhang 2009",
    worked=_with_terms("1/{d}"),
)
def resource_allocation(edges: Edges) -> Array:
    return edges.sum_over_common(1 / np.maximum(edges.graph.degree, 1))


def _closed_sizes(edges: Edges) -> tuple[Floats, Integers]:
    """The sizes of the intersection and the union of the two closed neighbourhoods."""
    missing = 1 - _looped(edges)
    shared = edges.common + missing[edges.source] + missing[edges.target]
    return shared, edges.either


@register_score(
    "closed",
    title="Closed Jaccard",
    formula="(k + 2) / (d(i) + d(j) − k)",
    explanation="Jaccard with each node counted as its own neighbour, so that no edge is deleted.",
    citation="Ahn, Bagrow and Lehmann 2010",
    worked=lambda edges, edge: " / ".join(f"{size[edge]:.0f}" for size in _closed_sizes(edges)),
    cost=count_cost,
)
def closed_jaccard(edges: Edges) -> Array:
    return np.divide(*_closed_sizes(edges))
