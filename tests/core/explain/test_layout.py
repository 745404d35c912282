import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from scipy.sparse import csgraph
from scipy.spatial.distance import pdist
from scipy.stats import spearmanr
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier

import assortlab as al
from tests.support.graphs import from_matrix, graphs, random_graph


def unlabelled(network):
    return from_matrix(nx.to_numpy_array(network), np.zeros(len(network), int))


@given(graphs(loops=True))
def test_every_node_gets_its_own_place_on_the_page(graph):
    first = al.explain.layout(graph)
    for positions in (first, al.explain.layout(al.reweight(graph, "cc"), start=first)):
        assert positions.shape == (graph.node_count, 2)
        assert np.abs(positions).max() == pytest.approx(1)
        assert pdist(positions).min() > 0.02


@pytest.mark.parametrize("nodes", [1, 2, 3, 500])
def test_a_graph_without_edges(nodes):
    positions = al.explain.layout(unlabelled(nx.empty_graph(nodes)))
    assert np.isfinite(positions).all()
    assert len(np.unique(positions, axis=0)) == nodes


def test_labels_and_the_scale_of_the_weights_play_no_part():
    graph, again, heavy = random_graph(1), random_graph(1), random_graph(1, weight=2.0**200)
    relabelled = again.with_labels(np.random.default_rng(0).permutation(again.labels))
    assert np.array_equal(al.explain.layout(graph), al.explain.layout(relabelled))
    assert np.array_equal(al.explain.layout(graph), al.explain.layout(heavy))


@pytest.mark.parametrize("network", [nx.grid_2d_graph(20, 20), nx.cycle_graph(120), nx.path_graph(200)])
def test_distances_on_the_page_follow_distances_in_the_graph(network):
    graph = unlabelled(network)
    hops = csgraph.shortest_path(graph.to_scipy())[np.triu_indices(graph.node_count, 1)]
    assert spearmanr(hops, pdist(al.explain.layout(graph))).statistic > 0.8


def test_parts_keep_clear_of_each_other():
    parts = [nx.complete_graph(size) for size in (40, 40, 12, 5, 5, 2, 2, *[1] * 30)]
    graph = unlabelled(nx.disjoint_union_all(parts))
    positions = al.explain.layout(graph)
    for part in range(len(parts)):
        inside, others = positions[graph.component == part], positions[graph.component != part]
        reach = np.linalg.norm(inside - inside.mean(axis=0), axis=1).max()
        assert np.linalg.norm(others - inside.mean(axis=0), axis=1).min() > reach


def test_the_digits_gather_and_reweighting_moves_them_on_from_there():
    graph = al.load("digits")
    before = al.explain.layout(graph)
    after = al.explain.layout(al.reweight(graph, "jaccard"), start=before)
    for positions in (before, after):
        assert cross_val_score(KNeighborsClassifier(), positions, graph.labels).mean() > 0.93
    assert 0 < np.median(np.linalg.norm(after - before, axis=1)) < 0.25


def test_a_start_of_the_wrong_shape_is_refused():
    with pytest.raises(al.InputError, match="each of the 40 nodes"):
        al.explain.layout(random_graph(0), start=np.zeros((3, 2)))


def test_it_can_be_stopped():
    with pytest.raises(al.Stopped):
        al.explain.layout(random_graph(0), progress=lambda done, total: done < 3)


def test_it_can_be_stopped_without_a_progress_callback():
    with pytest.raises(al.Stopped), al.stop_when(lambda: True):
        al.explain.layout(random_graph(0))
