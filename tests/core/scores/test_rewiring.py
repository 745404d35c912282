"""The scores that add or choose edges, against slow definitions and other libraries."""

import math
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from scipy import sparse
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.neighbors import kneighbors_graph
from sklearn.preprocessing import scale

import assortlab as al
from assortlab.nearest import neighbourhoods, ties, walks
from assortlab.scores.registry import SCORES
from assortlab.scores.working import working
from tests.support.graphs import as_networkx, from_matrix, graphs, random_graph

NEW = ["equivalence:k=3", "knn:k=3", "knn:hops=0", "ppr:k=3", "sparsify", "curvature", "blend+equivalence", "best"]


def dense(graph):
    return graph.weights.toarray()


def from_network(network):
    return from_matrix(nx.to_numpy_array(network), np.arange(len(network)) % 2)


def with_features(graph):
    return graph.with_features(np.random.default_rng(0).normal(size=(graph.node_count, 3)) + graph.labels[:, None])


def largest(similarity, k):
    """Each row's k largest off the diagonal; those tied for last share the places that are left."""
    similarity, chosen = np.round(similarity - np.diag(np.diag(similarity)), 12), np.zeros_like(similarity)
    for i, j in zip(*np.nonzero(similarity), strict=True):
        ahead, tied = np.sum(similarity[i] > similarity[i, j]), np.sum(similarity[i] == similarity[i, j])
        chosen[i, j] = similarity[i, j] * np.clip((k - ahead) / tied, 0, 1)
    return chosen


def joined(graph, chosen, *, divided=True):
    either = np.maximum(chosen, chosen.T)
    if not either.any():
        return dense(graph)
    if divided:
        roots = np.sqrt(np.maximum(either.sum(axis=1), 1e-300))
        either = either / roots / roots[:, None]
    return 0.99 * either * graph.weight.sum() / np.triu(either).sum() + 0.01 * dense(graph)


def diffusion(graph):
    roots = np.sqrt(np.maximum(graph.strength, 1e-300))
    return 0.15 * np.linalg.inv(np.eye(graph.node_count) - 0.85 * dense(graph) / roots / roots[:, None])


@settings(max_examples=30, deadline=None, derandomize=True)
@given(graphs(loops=True))
def test_equivalence_follows_its_definition(weighted):
    for graph in (weighted, weighted.with_weights(np.ones(len(weighted.weight)))):
        expected = joined(graph, largest(cosine_similarity(np.sqrt(dense(graph))), 3))
        np.testing.assert_allclose(dense(al.reweight(graph, "equivalence:k=3")), expected, rtol=1e-8)


def test_knn_joins_scikit_learns_neighbours():
    graph = with_features(random_graph(0, nodes=80, density=0.1))
    assert graph.degree.min() > 0
    own, means = scale(graph.features.matrix.astype(float)), (dense(graph) > 0) / graph.degree[:, None]
    for score, vectors in {"knn:hops=0": own, "knn": own + means @ own + means @ means @ own}.items():
        expected = joined(graph, kneighbors_graph(vectors, 10).toarray(), divided=False)
        np.testing.assert_allclose(dense(al.reweight(graph, score)), expected)


def test_knn_makes_a_graph_of_nodes_without_edges():
    graph = with_features(random_graph(0)).with_edges([], [])
    chosen = kneighbors_graph(scale(graph.features.matrix.astype(float)), 4).toarray()
    assert np.array_equal(dense(al.reweight(graph, "knn:k=4")), np.maximum(chosen, chosen.T))


def test_nodes_without_words_are_nobodys_neighbours():
    words = np.random.default_rng(0).random((60, 400)) < 0.05
    words[:5] = False
    graph = random_graph(0, nodes=60).with_edges([], []).with_features(sparse.csr_array(words))
    assert (al.reweight(graph, "knn").degree > 0).tolist() == [False] * 5 + [True] * 55


def test_knn_says_that_it_needs_features():
    karate = al.load("karate")
    with pytest.raises(al.InputError, match="'knn' needs node features"):
        al.reweight(karate, "knn")
    assert {score.name for score in al.list_scores()} - {score.name for score in al.list_scores(karate)} == {"knn"}


def test_pushing_tends_to_the_closed_form_and_to_networkx():
    graph = random_graph(1, loops=True)
    found = walks.likeliest_ends(graph.weights, 5, tolerance=1e-13).toarray()
    np.testing.assert_allclose(found, largest(diffusion(graph), 5), atol=1e-10)
    graph = random_graph(1)
    ranks = nx.pagerank(as_networkx(graph), personalization={0: 1}, tol=1e-13, max_iter=1000)
    expected = [ranks[node] * math.sqrt(graph.strength[0] / graph.strength[node]) for node in range(1, 40)]
    np.testing.assert_allclose(walks.likeliest_ends(graph.weights, 39, 1e-13).toarray()[0, 1:], expected, atol=1e-9)


def test_ppr_is_close_to_its_definition():
    graph = random_graph(2, nodes=100, density=0.05)
    expected, found = joined(graph, largest(diffusion(graph), 10)), dense(al.reweight(graph, "ppr"))
    assert np.abs(found - expected).sum() < 0.03 * expected.sum()


@settings(max_examples=30, deadline=None, derandomize=True)
@given(graphs())
def test_sparsify_and_curvature_follow_their_definitions(graph):
    network, pairs = as_networkx(graph), list(zip(graph.source.tolist(), graph.target.tolist(), strict=True))

    def is_among_best(i, j):
        overlap = {other: value for _, other, value in nx.jaccard_coefficient(network, [(i, v) for v in network[i]])}
        return 1 + sum(value > overlap[j] for value in overlap.values()) <= math.sqrt(len(overlap))

    assert al.edge_scores(graph, "sparsify").tolist() == [is_among_best(i, j) or is_among_best(j, i) for i, j in pairs]
    forman = [4 - len(network[i]) - len(network[j]) + 3 * len(set(network[i]) & set(network[j])) for i, j in pairs]
    np.testing.assert_allclose(al.edge_scores(graph, "curvature"), [1 + f if f > 0 else 1 / (1 - f) for f in forman])


@pytest.mark.parametrize("score", NEW[:-1])
@pytest.mark.parametrize("seed", range(3))
def test_no_node_is_cut_off(score, seed):
    graph = with_features(random_graph(seed, density=0.06, loops=True))
    linked = [
        np.count_nonzero(np.triu(w, 1) + np.tril(w, -1), axis=1) > 0
        for w in map(dense, (graph, al.reweight(graph, score)))
    ]
    assert np.all(linked[1] >= linked[0])


@pytest.fixture(params=["exact", "with hubs and large ties"])
def regime(request, monkeypatch):
    if request.param != "exact":
        monkeypatch.setattr(ties, "_TIED_CHOICES", 0)
        monkeypatch.setattr(neighbourhoods, "EXACT_STEPS", 0)
        monkeypatch.setattr(neighbourhoods, "HUB_DEGREE", 8)


@pytest.mark.parametrize("score", NEW)
@pytest.mark.parametrize(
    "network", [nx.barabasi_albert_graph(300, 2, seed=0), nx.grid_2d_graph(9, 9), nx.complete_bipartite_graph(3, 50)]
)
@pytest.mark.usefixtures("regime")
def test_neither_the_order_nor_the_ids_matter(score, network):
    random = np.random.default_rng(0)
    graph = from_network(network)
    graph = graph.with_features(random.integers(4, size=(len(network), 2))).with_labels(np.int16(graph.degree > 3))
    order = random.permutation(graph.node_count)
    renamed = replace(graph.reordered(graph.ids[order]), ids=graph.ids)
    expected = dense(al.reweight(graph, score))[order][:, order]
    np.testing.assert_allclose(dense(al.reweight(renamed, score)), expected, rtol=1e-6)


@pytest.mark.parametrize("score", ["equivalence", "ppr"])
def test_a_hubs_neighbours_are_not_all_joined(score):
    leaves = np.arange(1, 100_000)
    star = al.Graph(
        ids=np.arange(100_000).astype(str),
        source=0 * leaves,
        target=leaves,
        weight=leaves**0,
        labels=[0] * 100_000,
        classes=("a",),
    )
    assert al.reweight(star, score).edge_count == star.edge_count


def test_cosines_are_exact_and_nearly_the_best_when_hubs_offer_few(monkeypatch):
    monkeypatch.setattr(neighbourhoods, "EXACT_STEPS", 0)
    monkeypatch.setattr(neighbourhoods, "HUB_DEGREE", 30)
    graph = from_network(nx.powerlaw_cluster_graph(600, 5, 0.5, seed=0))
    graph = graph.with_weights(np.random.default_rng(0).uniform(1, 2, graph.edge_count))
    cosines, found = cosine_similarity(np.sqrt(dense(graph))), neighbourhoods.similar_neighbourhoods(graph.weights, 5)
    assert graph.degree.max() > 90
    np.testing.assert_allclose(found.data, cosines[found.nonzero()])
    assert 0.95 < found.sum() / largest(cosines, 5).sum() < 1


@pytest.mark.parametrize("score", NEW)
@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_the_unit_of_the_weights_does_not_matter(score, unit):
    graph = with_features(random_graph(0))
    after, scaled = (dense(al.reweight(each, score)) for each in (graph, graph.with_weights(graph.weight * unit)))
    np.testing.assert_allclose(scaled / scaled.max(), after / after.max(), rtol=1e-6)


@pytest.mark.parametrize("score", [*NEW, "jaccard:strength=0.5"])
@pytest.mark.parametrize("matrix", [np.zeros((2, 2)), np.eye(3), np.eye(2, k=1), np.zeros((6, 6))])
def test_graphs_with_next_to_no_edges(score, matrix):
    graph = with_features(from_matrix(matrix, np.arange(len(matrix)) % 2))
    assert np.all(np.isfinite(al.reweight(graph, score).weight))


@pytest.mark.parametrize("name", ["jaccard", "blend", "sparsify", "equivalence", "knn", "ppr", "blend+knn"])
def test_strength_leads_from_the_original_to_the_score(name):
    graph = with_features(random_graph(0))
    full = dense(al.reweight(graph, name))
    assert np.array_equal(dense(al.reweight(graph, f"{name}:strength=0")), dense(graph))
    assert np.array_equal(dense(al.reweight(graph, f"{name}:strength=1")), full)
    expected = 0.75 * dense(graph) + 0.25 * full * dense(graph).sum() / full.sum()
    np.testing.assert_allclose(dense(al.reweight(graph, f"{name}:strength=0.25")), expected)


def test_a_mixture_gives_its_parts_equal_weight_and_their_options():
    graph = random_graph(0)
    parts = [dense(al.reweight(graph, score)) for score in ("cn", "equivalence:k=2")]
    expected = sum(part / part.sum() for part in parts) * dense(graph).sum() / 2
    np.testing.assert_allclose(dense(al.reweight(graph, "CN + equivalence:k=2")), expected)


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("Equivalence: K=10, strength=0.50", "equivalence:strength=0.5"),
        ("knn:strength=0.1,hops=0,k=5.0", "knn:k=5,hops=0,strength=0.1"),
        ("jaccard:strength=0.5,power=2", "jaccard:power=2,strength=0.5"),
        ("Blend + PPR:k=3", "blend+ppr:k=3"),
    ],
)
def test_a_setting_has_one_spelling(text, written):
    setting = al.ScoreSetting.parse(text)
    assert str(setting) == written and al.ScoreSetting.parse(written) == setting


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("jaccard:k=3", "no option 'k'. It takes power, floor, strength"),
        ("ppr:power=2", "no option 'power'. It takes k, strength"),
        ("best:k=2", "no option 'k'"),
        ("ppr:k=2.5", "whole number from 1 to 1,000"),
        ("ppr:k=0", "whole number from 1"),
        ("ppr:k=nan", "whole number from 1"),
        ("ppr:strength=1.5", "from 0 to 1"),
        ("ppr:k", "Cannot read 'k'"),
        ("blend+equivalance", "Did you mean equivalence"),
        ("equivalance:k=3", "Did you mean equivalence"),
    ],
)
def test_a_bad_setting_is_named(text, message):
    with pytest.raises(al.InputError, match=message):
        al.reweight(al.load("karate"), text)


def test_too_many_edges_are_refused_before_the_search(monkeypatch):
    monkeypatch.setattr(al.limits, "REWIRED_EDGES", 100)
    with pytest.raises(al.limits.LimitError, match="170 edges or more; the limit is 100"):
        al.reweight(al.load("karate"), "equivalence")


@pytest.mark.parametrize("score", ["equivalence", "knn", "ppr", "best"])
def test_stopped_work_leaves_nothing_half_done(score):
    graph = with_features(random_graph(0))
    with al.stop_when(lambda: True), pytest.raises(al.Stopped):
        al.reweight(graph, score)
    assert np.array_equal(al.reweight(graph, score).weight, al.reweight(replace(graph), score).weight)


def test_a_users_score_may_add_edges_and_take_options():
    @al.register_score("ring", adds_edges=True, options={"k": 1})
    def ring(edges, k):
        nodes = np.arange(edges.graph.node_count)
        return edges.graph.with_edges(nodes, np.roll(nodes, k))

    try:
        assert al.reweight(al.load("karate"), "ring:k=17").edge_count == 17
        assert al.reweight(al.load("karate"), "ring").edge_count == 34
    finally:
        SCORES.remove("ring")


@pytest.mark.parametrize("score", [*NEW, "ppr:strength=0.3", "jaccard:power=2,strength=0.5", "cn+knn:strength=0.5"])
def test_the_worked_text_comes_to_the_new_weight(score):
    graph = with_features(al.load("karate"))
    before, after = dense(graph), dense(al.reweight(graph, score))
    symbols = str.maketrans({"−": "-", "×": "*", "^": "**", "√": "sqrt", "≤": "<=", "²": "**2"})
    for i, j in np.argwhere(np.triu(before + after))[::9]:
        found = working(graph, score, i, j)
        assert eval(found.worked.translate(symbols), {"sqrt": math.sqrt}) == pytest.approx(found.value, rel=1e-3)
        assert found.value * (before[i, j] if found.is_factor else 1) == pytest.approx(after[i, j])
