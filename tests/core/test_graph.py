"""A Graph cannot change or be made wrong, and what goes in or comes out follows the caller's rows."""

import pickle
from types import SimpleNamespace

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.sparse import csgraph

import assortlab as al


def matrix(seed, nodes=25, directed=False):
    random = np.random.default_rng(seed)
    entries = random.integers(1, 9, (nodes, nodes)) * (random.random((nodes, nodes)) < 0.2)
    np.fill_diagonal(entries, 0)
    return sparse.csr_array(entries if directed else entries + entries.T, dtype=float), random.integers(3, size=nodes)


@given(st.integers(0, 99), st.booleans())
def test_from_scipy_keeps_the_rows(seed, named):
    weights, labels = matrix(seed)
    ids = [f"n{number}" for number in np.random.default_rng(seed).permutation(25)] if named else None
    features = np.arange(50.0).reshape(25, 2)
    graph = al.Graph.from_scipy(weights, labels=labels, ids=ids, features=features)
    assert list(graph.ids) == (ids or list(map(str, range(25))))
    assert (graph.to_scipy() != weights).nnz == 0
    assert list(graph.label_names) == list(map(str, labels))
    assert np.array_equal(graph.features.matrix, features)
    assert graph.index(graph.ids).tolist() == list(range(25))
    assert np.all(graph.source < graph.target) and np.all(np.diff(graph.source * 25 + graph.target) > 0)


def test_predictions_line_up_with_the_callers_labels():
    blocks = al.datasets.block_model(sizes=[60, 60], degree=12, homophily=0.95)
    hidden = np.arange(120) % 2 == 0
    graph = al.Graph.from_scipy(blocks.to_scipy(), labels=np.where(hidden, -1, blocks.labels))
    assert graph.classes == ("0", "1")
    assert np.mean(al.classify(graph, "harmonic").predicted[hidden] == blocks.labels[hidden]) > 0.95


def test_dropped_nodes_take_their_features_along():
    weights, labels = matrix(0)
    labels[::3] = -1
    graph = al.Graph.from_scipy(weights, labels=labels, features=sparse.eye_array(25), drop_unlabelled=True)
    assert (
        graph.features.matrix.indices.tolist() == graph.ids.astype(int).tolist() == np.flatnonzero(labels >= 0).tolist()
    )


def test_an_index_and_column_names_are_heeded():
    weights, labels = matrix(1)
    series, order = pd.Series(labels), np.random.default_rng(0).permutation(25)
    frame = pd.DataFrame({"age": np.arange(25) / 2})
    graph = al.Graph.from_scipy(weights, labels=series[order], features=frame.iloc[order])
    assert list(graph.label_names) == list(map(str, labels))
    assert graph.features.columns["age"].tolist() == frame["age"].tolist()
    names = [f"n{number}" for number in order]
    table = pd.DataFrame(weights.toarray(), names, names)
    for given_table in (table, table[sorted(names)], table.reset_index(drop=True)):
        graph = al.Graph.from_scipy(given_table, labels=series.set_axis(names).sort_index())
        assert list(graph.ids) == names and (graph.to_scipy() != weights).nnz == 0
        assert list(graph.label_names) == list(map(str, labels))
    with pytest.raises(al.InputError, match="index of the labels holds 'n"):
        al.Graph.from_scipy(weights, labels=series.set_axis(names))


def test_from_pandas_never_takes_a_rank_for_the_ids():
    edges = pd.DataFrame({"source": [1, 2, 3], "target": [2, 3, 4]})
    nodes = pd.DataFrame({"rank": [4, 3, 2, 1], "class": list("xxyy")}, index=[1, 2, 3, 4])
    assert list(al.Graph.from_pandas(edges, nodes).label_names) == list("xxyy")
    # Here the index may as well be pandas' own numbering.
    with pytest.raises(al.InputError, match="rank"):
        al.Graph.from_pandas(edges - 1, (nodes.assign(rank=nodes["rank"] - 1)).reset_index(drop=True))


def test_igraph_both_ways():
    club = igraph.Graph.Famous("Zachary")
    club.vs["side"] = [str(side) for side in club.community_leading_eigenvector(2).membership]
    club.es["weight"] = list(range(1, 79))
    graph = al.Graph.from_igraph(club, label="side")
    assert graph.degree.tolist() == club.degree() and graph.strength.tolist() == club.strength(weights="weight")
    assert list(graph.label_names) == club.vs["side"]
    back = graph.to_igraph(label="side")
    assert back.get_adjacency(attribute="weight") == club.get_adjacency(attribute="weight")
    assert al.Graph.from_igraph(back, label="side").label_digest == graph.label_digest


def test_from_pyg_takes_features_directions_and_splits():
    weights, labels = matrix(2, directed=True)
    part = np.random.default_rng(0).integers(3, size=(25, 4))
    data = SimpleNamespace(edge_index=np.array(weights.nonzero()), y=labels[:, None], x=np.eye(25), num_nodes=25)
    data.train_mask, data.val_mask, data.test_mask = part == 0, part == 1, part == 2
    graph = al.Graph.from_pyg(data)
    assert np.array_equal(graph.arcs.toarray() > 0, weights.toarray() > 0) and set(graph.weight) == {1}
    assert np.array_equal(graph.splits.test, part.T == 2) and np.array_equal(graph.features.matrix, np.eye(25))
    data.edge_index = np.array((weights + weights.T).nonzero())
    assert not al.Graph.from_pyg(data).directions
    data.edge_index = np.sort(data.edge_index, axis=0)
    assert al.Graph.from_pyg(data).arcs is None


def test_directions_count_only_where_they_are_declared():
    weights, _ = matrix(3, directed=True)
    assert al.Graph.from_scipy(weights).arcs is None
    assert al.Graph.from_networkx(nx.from_scipy_sparse_array(weights)).arcs is None
    assert al.Graph.from_networkx(nx.from_scipy_sparse_array(weights, create_using=nx.DiGraph)).directions
    graph = al.Graph.from_scipy(weights, directions=True)
    assert np.allclose(graph.arcs.toarray(), weights.toarray())
    after = al.reweight(graph, "cn")
    assert np.allclose((after.arcs + after.arcs.T).toarray(), after.weights.toarray())
    assert graph.structure_digest != graph.with_directions(False).structure_digest


def test_a_graph_does_not_change_with_the_callers_arrays():
    karate = al.load("karate")
    weight, features = np.ones(78), np.ones((34, 2), np.float32)
    graph = karate.with_weights(weight).with_features(features)
    weight[0] = features[0, 0] = 7
    assert set(graph.weight) == set(graph.features.matrix.ravel()) == {1}
    assert pickle.loads(pickle.dumps(graph)).digest == graph.digest


@pytest.mark.parametrize("bad", [np.nan, -1, np.inf])
def test_a_bad_weight_is_refused_with_its_edge(bad):
    with pytest.raises(al.InputError, match="between '0' and '10'"):
        al.load("karate").with_weights(np.r_[1, bad, np.ones(76)])


def test_subgraph_takes_a_mask_of_any_type_and_nothing_else():
    karate = al.load("karate")
    assert karate.subgraph(karate.labels).digest == karate.subgraph(karate.labels == 1).digest
    for wrong in (np.arange(34), [0, 1], np.zeros(34)):
        with pytest.raises(al.InputError):
            karate.subgraph(wrong)


@given(st.integers(0, 99), st.floats(0.2, 3))
def test_components_are_scipys(seed, degree):
    graph = al.datasets.block_model(sizes=[30, 30], degree=degree, seed=seed)
    assert np.array_equal(graph.component, csgraph.connected_components(graph.to_scipy())[1])
