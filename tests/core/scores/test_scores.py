import math

import networkx as nx
import numpy as np
import pytest
from hypothesis import given

import assortlab as al
from tests.support.graphs import as_networkx, from_matrix, graphs, random_graph

NETWORKX = {
    "jaccard": nx.jaccard_coefficient,
    "aa": nx.adamic_adar_index,
    "pa": nx.preferential_attachment,
    "ra": nx.resource_allocation_index,
}


@pytest.mark.parametrize("score", NETWORKX)
@given(graph=graphs())
def test_scores_match_networkx(score, graph):
    pairs = list(zip(graph.source.tolist(), graph.target.tolist(), strict=True))
    expected = [value for _, _, value in NETWORKX[score](as_networkx(graph), pairs)]
    np.testing.assert_allclose(al.edge_scores(graph, score), expected)


def by_definition(graph):
    linked = graph.weights.toarray() > 0
    around = [set(np.flatnonzero(row)) for row in linked]
    for i, j in zip(graph.source, graph.target, strict=True):
        common = sorted(around[i] & around[j])
        k, degrees = len(common), [len(around[node]) for node in common]
        yield {
            "cn": k,
            "aa": 0 if 1 in degrees else sum(1 / math.log(degree) for degree in degrees),
            "cc": linked[np.ix_(common, common)].sum() / (k * (k - 1)) if k > 1 else 0,
            "closed": len((around[i] | {i}) & (around[j] | {j})) / len(around[i] | around[j] | {i, j}),
        }


def check_definitions(graph):
    expected = list(by_definition(graph))
    for score in ("cn", "aa", "cc", "closed"):
        np.testing.assert_allclose(al.edge_scores(graph, score), [edge[score] for edge in expected], err_msg=score)


@given(graphs(loops=True))
def test_scores_with_self_loops_follow_their_definitions(graph):
    check_definitions(graph)


def test_neighbourhoods_wider_than_one_word_of_bits():
    check_definitions(random_graph(1, nodes=170, density=1.5))


@given(graphs())
def test_reweighting_multiplies_and_drops(graph):
    scores, after = al.edge_scores(graph, "jaccard"), al.reweight(graph, "jaccard")
    np.testing.assert_allclose(after.weight, (scores * graph.weight)[scores > 0])
    np.testing.assert_array_equal(after.original_weight, graph.weight[scores > 0])
    np.testing.assert_array_equal(after.labels, graph.labels)


def test_the_power_comes_before_the_floor():
    graph = random_graph(0)
    expected = np.maximum(al.edge_scores(graph, "jaccard") ** 2, 0.01)
    np.testing.assert_allclose(al.edge_scores(graph, " Jaccard:Power=2, floor=0.01"), expected)
    assert al.reweight(graph, "jaccard:floor=0.01").edge_count == graph.edge_count
    assert str(al.ScoreSetting.parse("JACCARD:floor=0.010,power=2.0")) == "jaccard:power=2,floor=0.01"


@pytest.mark.parametrize(
    ("score", "words"),
    [
        ("jacard", "Did you mean jaccard"),
        ("jaccard:power", "power=2"),
        ("jaccard:size=2", "no option 'size'"),
        ("jaccard:power=-1", "from 0 up"),
        ("jaccard:floor=nan", "from 0 up"),
        ("pa:power=900", "Lower the power"),
        (lambda edges: -edges.weight, "0 or more"),
        (lambda edges: edges.weight[1:], "one value for each"),
        (lambda edges: ["x"] * len(edges), "must give numbers"),
    ],
)
def test_a_bad_score_is_named(score, words):
    with pytest.raises(al.InputError, match=words):
        al.reweight(random_graph(0), score)


def test_a_score_sees_no_label():
    seen = []
    al.reweight(random_graph(0), lambda edges: seen.append(edges.graph.labelled_count) or edges.common + 1)
    assert seen == [0]


def test_worked_formulas_use_the_edge_s_own_numbers():
    kite = from_matrix([[0, 1, 1, 1], [1, 0, 1, 0], [1, 1, 0, 0], [1, 0, 0, 0]], [0, 0, 0, 1])
    worked = {name: al.get_score(name).worked(al.Edges(kite), 0) for name in ("jaccard", "aa", "closed")}
    assert worked == {"jaccard": "1 / (3 + 2 − 1)", "aa": "1/ln 2", "closed": "3 / 4"}


@pytest.mark.parametrize(("nodes", "density"), [(530, 0.5), (3000, 0.013)])
def test_common_neighbours_of_large_dense_and_sparse_graphs(nodes, density):
    graph = random_graph(0, nodes=nodes, density=density, loops=True)
    linked = (graph.to_scipy() > 0).astype(int)
    assert np.array_equal(al.edge_scores(graph, "cn"), (linked @ linked).toarray()[graph.source, graph.target])
