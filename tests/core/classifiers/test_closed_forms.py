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
from assortlab.classifiers.linalg import times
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


def test_harmonic_is_a_straight_line_along_a_path_that_relaxation_does_not_settle():
    path = from_matrix(np.eye(501, k=1), [0] * 500 + [1])
    result = al.classify(path, "harmonic", known=path.ids[[0, -1]])
    np.testing.assert_allclose(result.probabilities[:, 1], np.linspace(0, 1, 501), atol=1e-6)


def test_harmonic_with_weights_six_orders_apart():
    graph = CONNECTED.with_weights(10 ** np.random.default_rng(0).uniform(-3, 3, CONNECTED.edge_count))
    result, weights, _, free = classified(graph, "harmonic", step=10)
    np.testing.assert_allclose(result.probabilities[free], shares(weights @ result.probabilities)[free], atol=1e-5)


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


def test_linbp_ranks_the_classes_as_its_kronecker_system_does():
    result, weights, labels, free = classified(CONNECTED, "linbp")
    weights /= CONNECTED.weight.mean()
    rule = compatibilities(weights, labels)
    np.testing.assert_allclose([rule.sum(axis=0), rule.sum(axis=1)], 0, atol=1e-9)
    system = np.kron(weights, rule)
    system *= 0.5 / np.abs(np.linalg.eigvalsh(system)).max()
    centred = labels - labels.mean(axis=1, keepdims=True)
    beliefs = np.linalg.solve(np.eye(len(system)) - system, centred.ravel()).reshape(labels.shape)[free]
    logs = np.log(result.probabilities[free])
    logs -= logs.mean(axis=1, keepdims=True)
    ours, exact = (values / np.linalg.norm(values, axis=1, keepdims=True) for values in (logs, beliefs))
    np.testing.assert_allclose(ours, exact, atol=1e-4)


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
    assert times(matrix, values) == pytest.approx(matrix @ values, abs=1e-5)
