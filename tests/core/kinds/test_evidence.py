"""What `auto` and the measures of mixing make of relations and of kinds of nodes."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import assortlab as al
from assortlab.classifiers.auto.relations import MOST_APART
from tests.support.command import table
from tests.support.kinds import market, typed_ties


def accuracy(graph, runs=2):
    return al.evaluate(graph, scores="none", classifiers="auto", ratios=0.2, runs=runs)["accuracy"].item()


@pytest.mark.parametrize("rule", ["alike", "sign", "source", "pair"])
@pytest.mark.parametrize("directions", [False, True])
def test_auto_reads_a_class_that_only_the_types_or_signs_tell(rule, directions):
    graph = al.Graph.from_pandas(*typed_ties(rule), directions=directions)
    assert accuracy(graph) > 0.9
    assert rule == "sign" or accuracy(replace(graph, relations=())) < 0.4


@pytest.mark.parametrize("types", [3, 40])
def test_meaningless_types_cost_under_half_a_point(types):
    edges, nodes = al.load("fly-left").to_pandas()
    edges = edges.assign(type=np.random.default_rng(0).integers(types, size=len(edges)))
    graph = al.Graph.from_pandas(edges, nodes)
    assert accuracy(graph, 6) > accuracy(replace(graph, relations=()), 6) - 0.005


def test_auto_says_which_relation_mattered():
    edges, nodes = typed_ties("alike", noise=0)
    noise = typed_ties("alike", seed=1)[0].assign(type="chance")
    graph = al.Graph.from_pandas(pd.concat([edges[edges["type"] == "a"].assign(type="kin"), noise, noise]), nodes)
    found = al.reliance.measure(graph, known=al.known_ids(graph, 0.2))
    shares = found.table.set_index("evidence")["share"]
    assert "“kin”" in found.summary and shares["Ties of “kin”"] > 0.5 > 0.05 > shares["Ties of “chance”"]


def test_many_relations_share_the_last_weight_and_still_tell():
    edges, nodes = typed_ties("alike", degree=14)
    edges["type"] += pd.Series(edges.index % 10).astype(str)
    graph = al.Graph.from_pandas(edges, nodes)
    evidence = al.reliance.measure(graph, known=al.known_ids(graph, 0.2)).table["evidence"]
    assert evidence.str.startswith("Ties of").sum() == MOST_APART and accuracy(graph) > 0.9


def test_hidden_labels_and_the_order_of_rows_change_nothing():
    edges, nodes = typed_ties("pair", nodes=200)
    graph = al.Graph.from_pandas(edges, nodes)
    known = al.known_ids(graph, 0.3)
    scrambled = nodes.assign(**{"class": nodes["class"].where(nodes["id"].astype(str).isin(known), "c0")})
    other = al.Graph.from_pandas(edges[::-1], scrambled)
    assert np.array_equal(*(al.classify(each, "auto", known=known).probabilities for each in (graph, other)))


@pytest.mark.parametrize("rows", ["a,a,x\na,b,y", "a,a,x\nb,b,y", "a,b,x\nc,d,y\na,b,y"])
@pytest.mark.parametrize("known", [["a"], ["a", "b"]])
def test_tiny_and_empty_relations_give_probabilities(rows, known):
    edges = pd.DataFrame([row.split(",") for row in rows.split()], columns=["source", "target", "type"])
    graph = al.Graph.from_pandas(edges, pd.DataFrame({"id": list("abcd"), "class": list("pqpq")}), directions=True)
    assert al.classify(graph, "auto", known=known).probabilities.sum(axis=1) == pytest.approx(1)


def test_each_relations_assortativity_is_that_of_networkx(tmp_path):
    edges, nodes = typed_ties("alike", nodes=120)
    found = al.relation_assortativity(al.Graph.from_pandas(edges, nodes))
    assert found["relation"].tolist() == ["a", "b"]
    for name, value in zip(found["relation"], found["assortativity"], strict=True):
        network = nx.from_pandas_edgelist(edges.query("type == @name and source != target"))
        nx.set_node_attributes(network, nodes["class"].to_dict(), "class")
        assert value == pytest.approx(nx.attribute_assortativity_coefficient(network, "class")), name
    edges.to_csv(tmp_path / "edges.csv", index=False)
    nodes.to_csv(tmp_path / "nodes.csv", index=False)
    printed = table("assortativity", tmp_path / "edges.csv", "--nodes", tmp_path / "nodes.csv", "--relations")
    pd.testing.assert_frame_equal(printed, found, check_dtype=False)
    with pytest.raises(al.InputError, match="of one kind"):
        al.relation_assortativity(al.load("karate"))


def test_equivalence_links_like_kinds_and_so_defines_assortativity():
    edges, nodes, _ = market()
    graph = al.Graph.from_pandas(edges, nodes, node_kind="kind")
    assert al.assortativity(graph).edge is None
    assert al.assortativity(al.reweight(graph, "equivalence")).edge > 0.5


@pytest.mark.data
def test_bitcoin_otc_opens_with_its_signs_and_without_the_ratings_that_define_its_class():
    trust, distrust = al.load("bitcoin-otc", directions=True).relations
    assert (len(trust.source), len(distrust.source), distrust.negative) == (18_591, 1095, True)
    assert distrust.weight.max() <= 2 * 9
