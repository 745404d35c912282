"""No value may land on the wrong node because it came in another order than `graph.ids`."""

import subprocess
import sys
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import io as scipy_io
from scipy import sparse

import assortlab as al
from tests.support.files import load, saved, upload

CLUB = nx.karate_club_graph()
MATRIX, ENDS = nx.to_scipy_sparse_array(CLUB, range(34), weight=None), np.array(CLUB.edges)
SIDES = np.array([side == "Officer" for _, side in CLUB.nodes(data="club")], int)
NUMBERS = np.arange(34)
EVEN = NUMBERS % 2 == 0
EDGES = "source,target\n" + "".join(f"{one},{other}\n" for one, other in ENDS)
NODES = "id,class\n" + "".join(f"{node},{side}\n" for node, side in enumerate(SIDES))
NAMES = [f"n{node * 7 % 34}" for node in NUMBERS]
ARRAYS = {
    "g.npz": saved(np.savez, edges=ENDS, node_labels=SIDES),
    "named.npz": saved(np.savez, adj=MATRIX.toarray(), names=NAMES),
    "sparse.npz": saved(sparse.save_npz, MATRIX),
    "g.npy": saved(np.save, MATRIX.toarray()),
    "g.mat": saved(scipy_io.savemat, {"A": MATRIX}),
    "g.mtx": saved(scipy_io.mmwrite, MATRIX),
    "bare.csv": saved(np.savetxt, MATRIX.toarray()),
    "named.csv": pd.DataFrame(MATRIX.toarray(), NAMES, NAMES).to_csv(),
}


@pytest.mark.parametrize("name", ARRAYS)
def test_files_of_arrays_and_matrices_keep_their_rows(name):
    graph = load(ARRAYS[name], name=name).with_features(NUMBERS)
    assert (graph.to_scipy() != MATRIX).nnz == 0
    assert graph.features.matrix[:, 0].tolist() == NUMBERS.tolist()


def test_an_array_of_labels_gives_its_order_to_an_edge_list():
    graph = al.load(upload(EDGES), nodes=upload(saved(np.save, SIDES), "y.npy"))
    assert graph.labels.tolist() == SIDES.tolist()
    assert al.known_ids(graph, splits=[EVEN]).astype(int).tolist() == NUMBERS[EVEN].tolist()


USES = {
    "features": lambda graph, values: graph.with_features(values),
    "splits": lambda graph, values: al.known_ids(graph, splits=values),
    "test": lambda graph, values: al.evaluate(
        graph, scores="none", classifiers="vote1", test=values, ratios=0.5, runs=2
    ),
    "known": lambda graph, values: al.predict(graph, "vote1", known=values),
    "subgraph": lambda graph, values: graph.subgraph(values),
}
IN_DOUBT = {
    "numbers": lambda: load(EDGES, NODES),
    "a node table": lambda: al.Graph.from_pandas(pd.DataFrame(np.array(NAMES)[ENDS]), pd.Series(SIDES, NAMES)),
    "NetworkX": lambda: al.Graph.from_networkx(CLUB, label="club"),
}


@pytest.mark.parametrize("use", USES.values(), ids=USES)
@pytest.mark.parametrize("make", IN_DOUBT.values(), ids=IN_DOUBT)
def test_values_without_ids_are_refused_where_two_orders_are_plausible(make, use):
    graph = make()
    with pytest.raises(al.InputError, match=r"graph\.ids"):
        use(graph, EVEN)
    use(graph, pd.Series(EVEN, graph.ids))
    use(graph.reordered(graph.ids), EVEN)


@pytest.mark.parametrize("use", USES.values(), ids=USES)
@pytest.mark.parametrize("make", IN_DOUBT.values(), ids=IN_DOUBT)
def test_a_frame_that_only_numbers_its_rows_is_refused_too(make, use):
    with pytest.raises(al.InputError, match=r"graph\.ids"):
        use(make(), pd.Series(EVEN))


def test_an_index_made_of_the_ids_from_0_is_not_taken_for_row_numbers():
    graph, flags = load(EDGES, NODES), pd.DataFrame({"id": NUMBERS, "even": EVEN}).set_index("id")["even"]
    for chosen in (al.known_ids(graph, splits=flags), graph.subgraph(flags).ids):
        assert set(chosen.astype(int)) == set(NUMBERS[EVEN])


def test_both_remedies_give_each_node_its_own_value():
    graph = load(EDGES, NODES)
    by_index = graph.with_features(pd.DataFrame({"x": NUMBERS / 2}).rename(index=str))
    assert by_index.features.columns["x"].tolist() == (graph.ids.astype(int) / 2).tolist()
    by_order = graph.reordered(NUMBERS).with_features(NUMBERS)
    assert by_order.features.matrix[:, 0].tolist() == by_order.ids.astype(int).tolist()
    assert set(graph.subgraph(pd.Series(EVEN, NUMBERS)).ids.astype(int)) == set(NUMBERS[EVEN])


def test_a_graph_s_own_labels_can_be_hidden_but_others_need_ids():
    graph = load(EDGES, NODES)
    assert graph.with_labels(np.where(EVEN, graph.labels, -1)).labelled_count == 17
    with pytest.raises(al.InputError, match="reordered"):
        graph.with_labels(SIDES)


def test_reliance_explains_a_node_by_its_id():
    karate = al.load("karate")
    found = al.reliance.measure(karate, known=[0, 1, 2, 5, 31, 32, 33])
    assert found.terms(29).equals(found.terms("29")) and not found.terms(29).equals(found.terms(karate.ids[29]))


@pytest.mark.parametrize("several", [["a", "b"], ("a", "b"), {"a", "b"}, np.array(["a", "b"])], ids=type)
def test_a_list_is_no_class(several):
    with pytest.raises(al.InputError, match=r"only one class.*al\.rank"):
        al.load("karate").with_labels({"0": several, "1": "a"})


def from_pyg(edge_attr, **options):
    data = SimpleNamespace(edge_index=np.array([[0, 1], [1, 2]]), edge_attr=np.array(edge_attr), num_nodes=3)
    return al.Graph.from_pyg(data, **options)


def test_the_weights_in_edge_attr():
    assert from_pyg([2.5, 4]).weight.tolist() == from_pyg([[2.5], [4]]).weight.tolist() == [2.5, 4]
    assert from_pyg([[1, 7], [0, 8]]).weight.tolist() == [1, 1]
    assert from_pyg([[1, 7], [0, 8]], weight="edge_attr 2").weight.tolist() == [7, 8]
    with pytest.raises(al.io.Question, match="is 'edge_attr' the weight"):
        from_pyg([0, 1])


def test_the_constructors_need_no_other_import():
    program = "from assortlab.graph import Graph; assert Graph.from_scipy([[0, 1], [1, 0]]).edge_count == 1"
    subprocess.run([sys.executable, "-c", program], check=True)
