"""Kinds of nodes come from a column or from the two sides, and are asked about when the labels point to them."""

import numpy as np
import pytest

import assortlab as al
from tests.support.files import load
from tests.support.kinds import market

EDGES, NODES, TRUTH = market()
BUYERS = NODES["kind"] == "buyer"


def predicted(graph):
    return set(graph.ids[graph.to_predict])


def test_a_column_gives_the_kinds_whatever_their_spelling():
    nodes = NODES.assign(kind=np.where(NODES.index % 2, NODES["kind"], NODES["kind"].str.upper() + " "))
    graph = al.Graph.from_pandas(EDGES, nodes, label="class", node_kind="Kind")
    assert graph.kinds.names == ("BUYER", "DEVICE", "SHOP")
    assert predicted(graph) == set(NODES["id"][BUYERS & NODES["class"].isna()])


def test_nodes_that_the_table_lacks_are_a_kind_of_their_own():
    graph = al.Graph.from_pandas(EDGES, NODES[NODES["kind"] != "shop"], label="class", node_kind="kind")
    assert graph.kinds.names == ("buyer", "device", "other")


@pytest.mark.parametrize(
    ("nodes", "answer"), [(NODES.rename(columns={"kind": "what"}), "what"), (NODES[BUYERS][["id", "class"]], "sides")]
)
def test_labels_in_one_kind_or_on_one_side_raise_a_question(nodes, answer):
    with pytest.raises(al.io.Question, match="All labels are") as asked:
        al.Graph.from_pandas(EDGES, nodes, label="class")
    yes, no = asked.value.answers.values()
    assert yes == {"node_kind": answer}
    only_buyers, everyone = (al.Graph.from_pandas(EDGES, nodes, label="class", **options) for options in (yes, no))
    assert predicted(only_buyers) == set(NODES["id"][BUYERS & NODES["class"].isna()])
    assert predicted(everyone) == set(NODES["id"][NODES["class"].isna()])


def test_a_buyer_without_edges_is_on_the_buyers_side():
    edges, unlabelled = EDGES.rename(columns={"source": "target", "target": "source"}), NODES[NODES["class"].isna()]
    graph = al.Graph.from_pandas(
        edges[edges["target"] != (alone := unlabelled["id"].iloc[0])], NODES[BUYERS], label="class", node_kind="sides"
    )
    assert alone in predicted(graph) and "shop 0" not in predicted(graph)


def test_no_question_for_labels_at_random_or_a_column_that_only_marks_them():
    edges, nodes = al.load("karate").to_pandas()
    known = nodes.index % 2 == 0
    nodes = nodes.assign(
        **{"class": nodes["class"].where(known)},
        batch=np.where(known, "old", "new"),
        town=np.where(nodes.index < 17, "a", "b"),
    )
    assert al.Graph.from_pandas(edges, nodes, label="class").kinds is None


@pytest.mark.parametrize(
    ("kind", "words"),
    [("sort", "no node column 'sort'"), ("sides", "both a source and a target"), ("code", "kinds of node")],
)
def test_kinds_that_cannot_be_are_refused(kind, words):
    edges = EDGES.copy()
    edges.loc[0] = ["shop 0", "buyer 0"]
    with pytest.raises(al.InputError, match=words):
        al.Graph.from_pandas(edges, NODES.assign(code=NODES.index), label="class", node_kind=kind)


def test_a_two_mode_file_has_its_sides_as_kinds():
    graph = load("% bip unweighted\n1 1\n1 2\n2 2\n", name="out.visits")
    assert dict(zip(graph.ids, graph.kinds.node_names, strict=True)) == {
        f"{side} {n}": side for side in ("left", "right") for n in (1, 2)
    }
    pajek = load('*Vertices 4 2\n1 "a"\n2 "b"\n3 "x"\n4 "y"\n*Edges\n1 3\n3 2\n4 1\n', name="g.net", node_kind="sides")
    assert pajek.kinds.node_names.tolist() == ["left", "left", "right", "right"]


def test_a_column_that_only_the_labelled_kind_has_is_a_feature():
    nodes = NODES.assign(**{"class": NODES["id"].map(TRUTH)}, age=(20 + NODES.index % 30).where(BUYERS))
    assert "age" in al.Graph.from_pandas(EDGES, nodes, label="class", node_kind="kind", features="all").features.columns
