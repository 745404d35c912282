"""Assortativity against NetworkX and closed forms."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from sklearn.metrics import normalized_mutual_info_score

import assortlab as al
from tests.support.command import table
from tests.support.graphs import as_networkx, from_matrix, graphs


@given(graphs())
def test_unweighted_edge_assortativity_is_networkxs(graph):
    found = al.assortativity(graph.with_weights(np.ones(graph.edge_count)))
    if len(set(graph.labels[graph.degree > 0])) > 1:
        assert found.edge == pytest.approx(nx.attribute_assortativity_coefficient(as_networkx(graph), "label"))
    else:
        assert (found.edge, found.node) == (None, None)
        assert "undefined" in found.reason


@given(graphs(loops=True))
def test_the_scale_of_the_weights_does_not_matter(graph):
    found, scaled = al.assortativity(graph), al.assortativity(graph.with_weights(graph.weight * 1e300))
    assert (scaled.edge, scaled.node) == pytest.approx((found.edge, found.node))


def test_a_square_is_perfectly_assortative_or_the_opposite():
    square = np.eye(4, k=1) + np.eye(4, k=3)
    assert al.assortativity(from_matrix(square, [0, 1, 0, 1])).edge == pytest.approx(-1)
    assert al.assortativity(from_matrix(square * [[1], [0], [1], [0]], [0, 0, 1, -1])).edge is None
    assert al.assortativity(from_matrix(np.diag([1, 0, 1], k=1), [0, 0, 1, 1])).node == pytest.approx(1)


def test_what_jaccard_does_to_a_triangle_with_a_tail():
    graph = from_matrix(np.eye(4, k=1) + np.diag([1, 0], k=2), [0, 0, 0, 1])
    assert al.assortativity_table(graph, ["jaccard"]).loc[0, ["edges_kept", "nodes_cut_off"]].tolist() == [3, 1]
    fates = al.edge_changes(graph, al.reweight(graph, "jaccard")).fates().filter(regex="before|after")
    assert fates.to_numpy().tolist() == [[3, 3, 0.75, 1], [1, 0, 0.25, 0]]


@pytest.mark.parametrize("seed", range(3))
def test_informativeness_is_the_normalised_mutual_information_of_an_edges_ends(seed):
    graph = al.load("sbm", sizes=[30, 50, 20], degree=6, seed=seed)
    one, other = graph.labels[np.r_[graph.source, graph.target]], graph.labels[np.r_[graph.target, graph.source]]
    assert al.assortativity(graph).informativeness == pytest.approx(normalized_mutual_info_score(one, other))


@pytest.mark.data
@pytest.mark.parametrize(("name", "published"), [("tolokers", (0.09, 0.01)), ("minesweeper", (0.01, 0.00))])
def test_adjusted_homophily_and_informativeness_are_those_of_platonov_et_al(name, published):
    row = table("assortativity", name, "--score", "none").iloc[0]
    assert (round(row["edge"], 2), round(row["informativeness"], 2)) == published


def test_accepted_labels_do_not_count():
    karate = al.load("karate")
    partly = karate.with_labels(np.where(np.arange(34) % 3 == 1, -1, karate.labels))
    accepted = al.add_labels(partly, al.predict(partly, "vote1"))
    assert accepted.labelled_count == 34
    for measure in (al.homophily, al.column_assortativity, al.assortativity_table):
        assert measure(accepted).equals(measure(partly))
    assert np.array_equal(al.null_assortativity(accepted).values, al.null_assortativity(partly).values)
    changes = [al.mixing.edge_changes(graph, al.reweight(graph, "jaccard")) for graph in (accepted, partly)]
    assert changes[0].fates().equals(changes[1].fates())
