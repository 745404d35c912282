"""The block model does what each of its settings says."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import assortlab as al
from assortlab.datasets.generators import block_model
from tests.support.graphs import as_networkx


def share_inside(graph):
    return np.mean(graph.labels[graph.source] == graph.labels[graph.target])


def test_the_defaults_are_the_papers():
    graph = block_model()
    inside = share_inside(graph) * graph.edge_count
    assert graph.class_sizes.tolist() == [1000, 1000]
    assert inside / (1000 * 999) == pytest.approx(0.0504, abs=0.0007)
    assert (graph.edge_count - inside) / 1000**2 == pytest.approx(0.0336, abs=0.0006)
    assert al.homophily(graph)["monophily"].max() < 0.003
    assert graph.digest == block_model().digest != block_model(seed=1).digest


def test_ids_do_not_give_the_class_away():
    assert block_model().labels[:1000].mean() == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("monophily", [0.05, 0.3])
def test_monophily_is_what_was_asked_for(monophily):
    measured = al.homophily(block_model(degree=30, homophily=0.5, monophily=monophily))
    assert measured["monophily"].tolist() == pytest.approx([monophily] * 2, rel=0.2)
    assert measured["homophily"].tolist() == pytest.approx([0.5] * 2, abs=0.04)


def test_closure_adds_triangles_and_changes_neither_degree_nor_homophily():
    plain, closed = (block_model(sizes=[300, 500, 200], degree=10, closure=closure) for closure in (0, 0.5))
    assert (closed.edge_count, share_inside(closed)) == (plain.edge_count, share_inside(plain))
    assert (plain.degree.mean(), share_inside(plain)) == pytest.approx((10, 0.6), rel=0.05)
    assert nx.transitivity(as_networkx(closed)) > 5 * nx.transitivity(as_networkx(plain))


@pytest.mark.parametrize(("degree", "closure"), [(6, 0.1), (6, 0.3), (6, 0.5), (30, 0.4)])
def test_the_clustering_is_what_was_asked_for(degree, closure):
    plain, graph = (block_model(sizes=[400, 400], degree=degree, closure=value) for value in (0, closure))
    made = nx.transitivity(as_networkx(graph))
    assert made == pytest.approx(closure, abs=0.02)
    assert al.datasets.clustering_coefficient(graph) == pytest.approx(made, abs=0.01)
    assert graph.edge_count == plain.edge_count and np.abs(graph.degree - plain.degree).mean() < 0.03 * degree


def test_clustering_that_is_out_of_reach_is_the_most_there_can_be_and_says_so():
    with pytest.warns(UserWarning, match=r"only reaches 0\.[56]"):
        assert nx.transitivity(as_networkx(block_model(degree=6, closure=0.9))) > 0.55


def test_monophily_changes_neither_degree_nor_homophily():
    graph = block_model(sizes=[100, 100], monophily=0.9)
    assert (graph.degree.mean(), share_inside(graph)) == pytest.approx((84, 0.6), rel=0.01)


@pytest.mark.filterwarnings("ignore:With this degree")
@given(st.lists(st.integers(10, 40), min_size=2, max_size=5), st.floats(0, 1), st.floats(0, 0.9), st.floats(0, 0.9))
def test_every_setting_gives_a_simple_sorted_graph(sizes, homophily, monophily, closure):
    graph = block_model(sizes=sizes, degree=4, homophily=homophily, monophily=monophily, closure=closure)
    assert graph.class_sizes.tolist() == sizes
    assert list(graph.ids) == sorted(set(graph.ids))
    assert np.all(graph.source < graph.target)
    assert np.all(np.diff(graph.source * graph.node_count + graph.target) > 0)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"sizes": [100]}, "block sizes"),
        ({"sizes": [10, 10.5]}, "whole number"),
        ({"sizes": [10, 10]}, "at most 15.8"),
        ({"sizes": [10**7] * 2}, "limit"),
        ({"sizes": [10**6] * 2}, "edges; the limit"),
        ({"degree": float("nan")}, "degree"),
        ({"homophily": 1.1}, "Homophily"),
        ({"seed": -1}, "seed"),
    ],
)
def test_impossible_settings_are_refused(settings, message):
    with pytest.raises(al.InputError, match=message):
        block_model(**settings)
