"""The `blend` score."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given

import assortlab as al
from tests.support.graphs import as_networkx, graphs, random_graph
from tests.support.networks import WVRN


@given(graphs())
def test_the_formula_on_networkx_s_counts(graph):
    network, expected = as_networkx(graph), []
    for u, v, weight in zip(graph.source.tolist(), graph.target.tolist(), graph.weight, strict=True):
        i, j, k = network.degree(u), network.degree(v), len(nx.common_neighbors(network, u, v))
        usual = np.sqrt(network.degree(u, "weight") / i * network.degree(v, "weight") / j)
        expected.append(weight * (k + 10) / (i + j - k + 50) / (1 + (i / 50) ** 2) / (1 + (j / 50) ** 2) / usual)
    blended = al.reweight(graph, "blend")
    assert blended.edge_count == graph.edge_count
    np.testing.assert_allclose(blended.weight * np.sum(expected), np.multiply(expected, len(expected)))


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_the_unit_of_the_weights_does_not_matter(unit):
    plain, scaled = (al.reweight(random_graph(1, loops=True, weight=weight), "blend") for weight in (1, unit))
    np.testing.assert_allclose(scaled.weight, plain.weight)


def blended(name):
    table = al.evaluate(al.load(name), scores=["none", "blend"], classifiers=WVRN, ratios=0.35, runs=32)
    return table.set_index("score").loc["blend"]


@pytest.mark.data
def test_it_gains_on_the_eight_paper_graphs_and_never_loses_much():
    rows = [blended(name) for name in al.datasets.PAPER_GRAPHS if not name.endswith("-link")]
    assert len(rows) == 8
    assert np.mean([row["accuracy"] for row in rows]) >= 0.75
    assert min(row["gain"] for row in [*rows, *map(blended, ("digits", "football", "polblogs"))]) > -0.02
