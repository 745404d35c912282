"""`harmonic`, `spreading`, `linbp`, `deepwalk` and `majority` against dense formulas, NetworkX and scikit-learn."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.semi_supervised import LabelSpreading

import assortlab as al
from assortlab.classifiers import deepwalk
from assortlab.classifiers.diffusion import compatibilities
from assortlab.classifiers.linalg import solve, sparse_product
from tests.support.graphs import as_networkx, from_matrix, graphs, random_graph

CONNECTED = random_graph(4, nodes=60, density=0.2)


def classified(graph, name, step=3):
    """The result, W, the one-hot known labels, and which nodes are unknown but reached."""
    result = al.classify(graph, name, known=graph.ids[::step])
    labels = np.eye(len(graph.classes))[graph.labels] * result.known[:, None]
    return result, graph.weights.toarray(), labels, result.reached & ~result.known


def shares(values):
    return values / values.sum(axis=1, keepdims=True)


@given(graphs(loops=True))
def test_harmonic_is_its_closed_form(graph):
    result, weights, labels, free = classified(graph, "harmonic")
    laplacian = np.diag(weights.sum(axis=1)) - weights
    exact = np.linalg.solve(laplacian[np.ix_(free, free)], weights[free] @ labels)
    np.testing.assert_allclose(result.probabilities[free], exact, atol=1e-6)
    np.testing.assert_allclose(result.probabilities[~result.reached] - labels.sum(axis=0) / labels.sum(), 0, atol=1e-6)


def path(nodes):
    ids, ends = [f"{node:05}" for node in range(nodes)], np.arange(nodes)
    labels, weight = (ends >= nodes / 2).astype(int), np.ones(nodes - 1)
    return al.Graph(ids=ids, source=ends[:-1], target=ends[1:], weight=weight, labels=labels, classes=("a", "b"))


@pytest.mark.parametrize("nodes", [50, 500, 30_000])
def test_harmonic_is_a_straight_line_along_a_path(nodes):
    graph = path(nodes)
    result = al.classify(graph, "harmonic", known=graph.ids[[0, -1]])
    np.testing.assert_allclose(result.probabilities[:, 1], np.linspace(0, 1, nodes), atol=1e-6)
    assert np.array_equal(result.predicted, graph.labels)


def eliminated(weights, known, labels):
    """The harmonic function by Grassmann, Taksar and Heyman's elimination, which is exact at any weights."""
    weights, rows = weights.copy(), {}
    for node in np.flatnonzero(~known):
        weights[node, node] = 0
        rows[node] = weights[node] / weights[node].sum()
        weights += np.outer(weights[:, node], rows[node])
        weights[:, node] = 0
    for node in reversed(rows):
        labels[node] = rows[node] @ labels
    return labels


@given(st.sampled_from([0, 6, 12, 18]), st.integers(0, 999))
def test_harmonic_with_weights_many_orders_apart(orders, seed):
    graph = CONNECTED.with_weights(10 ** np.random.default_rng(seed).uniform(0, orders, CONNECTED.edge_count))
    result, weights, labels, _ = classified(graph, "harmonic", step=10)
    np.testing.assert_allclose(result.probabilities, eliminated(weights, result.known, labels), atol=1e-6)


@pytest.mark.parametrize("light", [1e-6, 1e-12, 1e-18])
def test_harmonic_reaches_a_clique_through_light_edges(light):
    matrix = np.random.default_rng(0).uniform(1, 2, (12, 12)) * (1 - np.eye(12))
    matrix[:2], matrix[0, 5], matrix[1, 9] = 0, light, 3 * light
    graph = from_matrix(matrix, [0] + [1] * 11)
    result = al.classify(graph, "harmonic", known=graph.ids[:2])
    np.testing.assert_allclose(result.probabilities[2:], [[0.25, 0.75]] * 10, atol=1e-5)


@pytest.mark.parametrize("name", ["spreading", "linbp"])
def test_labels_carry_beyond_the_range_of_a_float(name):
    long, short = (al.classify(graph, name, known=graph.ids[[0, -1]]) for graph in (path(6000), path(200)))
    assert np.array_equal(long.predicted, path(6000).labels)
    np.testing.assert_allclose(long.probabilities[2990:3010], short.probabilities[90:110], atol=2e-3)


def test_a_solver_that_runs_out_of_steps_gives_no_answer(monkeypatch):
    scales = np.geomspace(1, 1e4, 50)
    options = {"apply": lambda x: scales * x, "right": np.ones(50), "tolerance": 1e-9}
    assert solve(**options, steps=1000) == pytest.approx(1 / scales)
    with pytest.raises(al.InputError, match="did not converge"):
        solve(**options, steps=5)
    monkeypatch.setattr("assortlab.classifiers.diffusion._ROUND_STEPS", 1)
    monkeypatch.setattr("assortlab.classifiers.laplacian._STEPS", 1)
    monkeypatch.setattr("assortlab.classifiers.logistic.regression.minimise", lambda *arguments: -1.0)
    for name in ("harmonic", "spreading", "linbp", "link", "prior-nlb-none"):
        with pytest.raises(al.InputError, match="did not converge"):
            classified(CONNECTED, name)


def test_harmonic_names_the_classes_that_networkx_does():
    result = classified(CONNECTED, "harmonic")[0]
    network = as_networkx(CONNECTED)
    for node in np.flatnonzero(~result.known):
        del network.nodes[node]["label"]
    assert result.predicted.tolist() == nx.node_classification.harmonic_function(network, max_iter=300)


@given(graphs(loops=True))
def test_spreading_is_its_closed_form(graph):
    result, weights, labels, free = classified(graph, "spreading")
    root = np.sqrt(np.maximum(weights.sum(axis=1), 1e-300))
    exact = np.linalg.solve(np.eye(len(root)) - 0.9 * weights / root / root[:, None], labels)
    np.testing.assert_allclose(result.probabilities[free], shares(exact[free]), atol=1e-5)


def test_spreading_agrees_with_scikit_learn():
    result, weights, _, free = classified(CONNECTED, "spreading")
    peer = LabelSpreading(lambda *_: weights.copy(), alpha=0.9, tol=1e-10, max_iter=1000)
    peer.fit(weights, np.where(result.known, CONNECTED.labels, -1))
    np.testing.assert_allclose(result.probabilities[free], peer.label_distributions_[free], atol=1e-6)


def test_linbp_reads_out_the_solution_of_its_kronecker_system():
    result, weights, labels, free = classified(CONNECTED, "linbp")
    root = np.sqrt(weights.sum(axis=1))
    symmetric = weights / root / root[:, None]
    rule, ends = compatibilities(sparse.csr_array(symmetric), labels)
    np.testing.assert_allclose(rule @ np.sqrt(ends), 0, atol=1e-9)
    system = np.kron(symmetric, rule)
    system *= 0.5 / np.abs(np.linalg.eigvalsh(system)).max()
    centred = (labels - result.known[:, None] * ends) / np.sqrt(ends)
    beliefs = np.linalg.solve(np.eye(len(system)) - system, centred.ravel()).reshape(labels.shape)
    heard = beliefs - centred
    heard /= (np.abs(heard).sum(axis=1) + 0.01 * symmetric @ np.abs(beliefs).sum(axis=1))[:, None]
    heard /= np.sqrt(np.mean(np.sum(heard**2, axis=1)))
    peer = LogisticRegression(C=10, tol=1e-10).fit(heard[result.known], CONNECTED.labels[result.known])
    np.testing.assert_allclose(result.probabilities[free], peer.predict_proba(heard[free]), atol=2e-3)


@pytest.mark.parametrize("name", ["fly-left", "fly-right"])
def test_linbp_beats_guessing_where_classes_differ_in_size_and_degree(name):
    table = al.evaluate(al.load(name), scores="none", classifiers=["linbp", "majority"], ratios=0.35, runs=10)
    assert table["accuracy"][0] > table["accuracy"][1] + 0.05


def test_linbp_learns_that_unlike_nodes_link():
    graph = al.datasets.block_model(sizes=(150, 150), degree=10, homophily=0.1)
    table = al.evaluate(graph, scores="none", classifiers=["linbp", "harmonic"], ratios=0.3, runs=3)
    assert table["accuracy"][0] > 0.9
    assert table["accuracy"][1] < 0.3


def netmf(graph):
    """Qiu et al.'s Algorithm 3, with one negative sample."""
    weights = graph.weights.toarray()
    strength = weights.sum(axis=1)
    walks = sum(np.linalg.matrix_power(weights / strength[:, None], steps) for steps in range(1, 11))
    left, values, _ = np.linalg.svd(np.log(np.maximum(strength.sum() / 10 * walks / strength, 1)))
    return (left * np.sqrt(values))[:, :128]


def test_deepwalk_is_logistic_regression_on_the_factorised_matrix():
    graph = random_graph(5, nodes=200, density=0.05)
    result, points = classified(graph, "deepwalk")[0], netmf(graph)
    peer = LogisticRegression(tol=1e-10, max_iter=1000).fit(points[result.known], graph.labels[result.known])
    np.testing.assert_allclose(
        result.probabilities[~result.known], peer.predict_proba(points[~result.known]), atol=2e-3
    )


def test_deepwalk_finds_the_blocks_of_a_graph_far_larger_than_its_rank(monkeypatch):
    monkeypatch.setattr(deepwalk, "RANK", 48)
    monkeypatch.setattr(deepwalk, "CONTEXTS", 96)
    graph = al.datasets.block_model(sizes=(1000,) * 3, degree=12, homophily=0.75)
    assert al.evaluate(graph, scores="none", classifiers="deepwalk", ratios=0.1, runs=1)["accuracy"][0] > 0.9


@given(graphs())
def test_majority_gives_the_known_shares(graph):
    result, _, labels, _ = classified(graph, "majority")
    np.testing.assert_allclose(result.probabilities[~result.known] - labels.sum(axis=0) / labels.sum(), 0, atol=1e-6)


@given(st.integers(1, 20), st.integers(1, 20), st.integers(1, 140))
def test_the_sparse_product_agrees_with_scipy_at_any_width(rows, columns, width):
    random = np.random.default_rng(width)
    matrix = sparse.random_array((rows, columns), density=0.3, format="csr", rng=random)
    values = random.normal(size=(columns, width))
    assert sparse_product(matrix, values) == pytest.approx(matrix @ values, abs=1e-5)
