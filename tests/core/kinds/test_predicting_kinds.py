"""Predictions, estimates, suggestions, rankings and exports cover only the kinds that have labels."""

import networkx as nx
import pytest

import assortlab as al
from tests.support.command import table
from tests.support.kinds import market

EDGES, NODES, TRUTH = market()
GRAPH = al.Graph.from_pandas(EDGES, NODES, label="class", node_kind="kind", features="all")
UNLABELLED_BUYERS = set(NODES["id"][(NODES["kind"] == "buyer") & NODES["class"].isna()])


@pytest.mark.parametrize("classifier", ["auto", "harmonic"])
def test_predictions_and_their_estimate(classifier):
    predictions = al.predict(GRAPH, classifier).set_index("node")
    assert set(predictions.index) == UNLABELLED_BUYERS
    accuracy = (predictions["predicted"] == TRUTH[predictions.index]).mean()
    expected = al.trust.hold_out(GRAPH, classifier, random_labels=True).expected()
    assert expected.basis == "measured" and expected.low - 0.03 < accuracy < expected.high + 0.03


@pytest.mark.parametrize("random", [False, True])
def test_suggestions(random):
    suggested = al.suggest(GRAPH, 20, random=random)["node"]
    assert len(suggested) == 20 and set(suggested) <= UNLABELLED_BUYERS


def test_rankings():
    assert set(al.rank(GRAPH, "fraud")["node"]) == UNLABELLED_BUYERS
    examples = list(TRUTH.index[TRUTH == "fraud"][:15])
    assert set(al.rank(GRAPH.with_labels({}), positives=examples)["node"]) == set(TRUTH.index) - set(examples)


def test_an_exported_graph_gives_no_class_to_a_shop(tmp_path):
    al.export.save_graph(GRAPH, tmp_path / "g.graphml", classification=al.classify(GRAPH, "harmonic"))
    assert set(nx.get_node_attributes(nx.read_graphml(tmp_path / "g.graphml"), "predicted")) == set(TRUTH.index)


def test_the_command(tmp_path):
    EDGES.to_csv(tmp_path / "edges.csv", index=False)
    NODES.to_csv(tmp_path / "nodes.csv", index=False)
    words = ["predict", tmp_path / "edges.csv", "--nodes", tmp_path / "nodes.csv", "--classifier", "auto"]
    assert set(table(*words, "--node-kind", "kind")["node"]) == UNLABELLED_BUYERS
