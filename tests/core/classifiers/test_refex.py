"""ReFeX against LLNL's output, and against its definition written out slowly."""

import math

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import assortlab as al
from assortlab.classifiers.refex.base_features import Regions
from assortlab.classifiers.refex.classifier import describe
from assortlab.classifiers.refex.recursion import binned, named_features, pruned_features, shared_features
from tests.support.graphs import REFERENCE, as_networkx, from_matrix, graphs, random_graph

SMALL = REFERENCE / "small"
AMHERST = """wn0 wn1 wet1 xet1 wn1-wn1 wnm1-wn1 wnm1-wet1 wnm1-xet1 wnm1-wnm1-wn1 wnm1-wnm1-wet1 wnm1-wnm1-xet1
wnm1-wnm1-wnm1-wn1"""


@pytest.mark.parametrize(("name", "weight"), [("weighted", "weight"), ("unweighted", "none")])
def test_llnls_features_are_met_exactly(name, weight):
    expected = pd.read_csv(SMALL / f"refex_{name}.csv")
    found = al.features(al.load(SMALL / "edges.csv", weight=weight))
    pd.testing.assert_frame_equal(found, expected, check_like=True, check_dtype=False, check_exact=True)


@pytest.mark.data
def test_amherst_keeps_llnls_twelve():
    assert set(al.features(al.load("amherst41"))) == {"node", *AMHERST.split()}


@given(st.lists(st.sampled_from([0, 1e-6, 0.004, 0.008, 0.016, 0.5, 1, 1.005]) | st.floats(0, 50), max_size=60))
def test_binning_follows_its_definition(values):
    left, expected, number = sorted(value for value in values if value > 1e-5), {}, 0
    while left:
        size, number = math.ceil(len(left) / 2), number + 1
        while size < len(left) and left[size] - left[size - 1] <= 0.01:
            size += 1
        expected |= dict.fromkeys(left[:size], number)
        left = left[size:]
    assert binned(np.array(values, float)).tolist() == [expected.get(value, 0) for value in values]


@given(graphs(loops=True))
def test_base_features_count_the_edges_of_each_region(graph):
    base, weights = Regions(graph).base, graph.weights.toarray()
    for node in np.flatnonzero(graph.degree):
        alone = np.arange(graph.node_count) == node
        for region, inside in enumerate((alone, alone | (weights[node] > 0))):
            within, crossing = weights[inside][:, inside], weights[inside][:, ~inside]
            assert base[f"wn{region}"][node] == inside.sum()
            for name, part in {"we": within, "xes": crossing, "xed": crossing, "xe": np.tile(crossing, 2)}.items():
                count = np.count_nonzero(part)
                expected = [count, part.sum(), part.sum() / max(count, 1)]
                assert [base[f"{name}{kind}{region}"][node] for kind in "utm"] == pytest.approx(expected)


@given(graphs())
def test_children_sum_their_parent_around_each_node(graph):
    network, parent = as_networkx(graph), np.arange(graph.node_count) % 5
    children = Regions(graph).children(parent[None])
    for node, neighbours in network.adj.items():
        around = 2 * sum(parent[other] for other in neighbours)
        outside = 2 * sum(parent[end] for _, end in nx.edge_boundary(network, {node, *neighbours}))
        found = [children[name][0, node] for name in ("wn1", "wnm1", "xe1")]
        assert found == pytest.approx([around, around / (len(neighbours) + 1), outside])


@given(graphs(), st.integers(0, 99))
def test_neither_the_order_of_nodes_nor_isolated_ones_matter(graph, seed):
    order = np.random.default_rng(seed).permutation(graph.node_count + 3)
    moved = from_matrix(np.pad(graph.weights.toarray(), (0, 3))[order][:, order], np.zeros(len(order), int))
    expected = {name: np.pad(bins, (0, 3))[order].tolist() for name, bins in pruned_features(graph).items()}
    assert {name: bins.tolist() for name, bins in pruned_features(moved).items()} == expected


def test_each_round_adds_one_recursion():
    graph = random_graph(0, nodes=200, density=0.03)
    everything = al.features(graph)
    for rounds in (1, 2, 3):
        shallow = [name for name in everything if name.count("-") < rounds]
        pd.testing.assert_frame_equal(al.features(graph, rounds=rounds), everything[shallow])
    with pytest.raises(al.InputError, match="rounds"):
        al.features(graph, rounds=0)


def test_a_collection_shares_the_union_of_what_each_graph_keeps():
    collection = [random_graph(seed, nodes=50 + 40 * seed, density=0.08) for seed in range(3)]
    alone, shared = [pruned_features(graph) for graph in collection], shared_features(collection)
    union = set().union(*alone)
    assert all(len(own) < len(union) for own in alone)
    assert list(shared[0]) == list(shared[1]) == list(shared[2])
    for graph, own, found in zip(collection, alone, shared, strict=True):
        assert set(found) == union
        assert all(np.array_equal(found[name], own[name]) for name in own)
        assert list(named_features(graph, own)) == list(own)


def test_names_in_plain_words():
    assert describe("xem1") == "mean weight of edges out of the neighbourhood"
    expected = "number of neighbours, summed over friends of friends, then averaged over neighbours twice"
    assert describe("wnm1-wnm1-xe1-wn1") == expected
    assert describe("wet1", weighted=False) == "number of edges within the neighbourhood"
    assert describe("my-own") == "my-own"
    assert all(describe(name) != name for name in Regions(random_graph(0)).base)
