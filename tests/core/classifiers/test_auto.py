"""What `auto` promises. The contract that it shares with every classifier is tested with the engine."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax, logsumexp
from scipy.stats import gamma, norm
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import rbf_kernel

import assortlab as al
from assortlab.classifiers.auto import cross_validation, kernel_ridge, model, stacking
from assortlab.classifiers.auto.evidence import link_ridge
from assortlab.classifiers.auto.network import Network
from tests.support.graphs import from_matrix, graphs, random_graph
from tests.support.networks import NETWORKS, WVRN, blocks, calibration, measured


def shortfall(graph, ratio, runs):
    """How far `auto` falls below the best of its rivals, in accuracy or AUC."""
    few = ratio * graph.labelled_count < 5 * len(graph.classes)
    table = measured(graph, ["auto", WVRN, *([] if few else ["link", "majority"])], ratio, runs)
    return (table.drop("auto").max() - table.loc["auto"]).max()


@pytest.mark.parametrize("ratio", [0.05, 0.35])
@pytest.mark.parametrize("name", NETWORKS)
def test_it_keeps_up_with_the_best_simple_method(name, ratio):
    assert shortfall(NETWORKS[name], ratio, runs=20) < 0.02


@pytest.mark.parametrize("ratio", [0.05, 0.35])
@pytest.mark.parametrize(
    "name",
    ["karate", "fly-left", "digits"]
    + [pytest.param(name, marks=pytest.mark.data) for name in ("football", "polblogs", "airports-europe", "mich67")],
)
def test_it_keeps_up_on_real_graphs(name, ratio):
    graph = al.load(name).with_directions(False)
    assert shortfall(graph, ratio, runs=30 if graph.node_count < 500 else 6) < 0.02


@pytest.mark.data
def test_its_mean_accuracy_on_the_twelve_paper_graphs():
    accuracy = []
    for graph in map(al.load, al.datasets.PAPER_GRAPHS):
        accuracy.append(measured(graph, "auto", 0.35, runs=50 if graph.node_count < 500 else 8)["accuracy"].item())
    assert len(accuracy) == 12
    assert np.mean(accuracy) >= 0.735


@pytest.mark.parametrize("name", NETWORKS)
def test_its_confidence_is_the_share_that_it_gets_right(name):
    assert calibration(NETWORKS[name], splits=12).error < 0.06


def test_neither_ids_nor_their_order_are_evidence():
    noise = blocks((300, 300), 10, 0.5)
    ids = [f"{'course' if node < 300 else 'student'}-{node:03}" for node in range(600)]
    telling = replace(noise, ids=ids, labels=np.arange(600) // 300, node_attributes={"kind": np.arange(600) // 300})
    assert measured(telling, ["auto", "deepwalk"], 0.5, runs=6).max().max() < 0.56
    renamed = replace(telling, ids=noise.ids, node_attributes={})
    first, second = (al.classify(graph, "auto", known=graph.ids[::3]) for graph in (telling, renamed))
    assert np.array_equal(first.probabilities, second.probabilities)


@pytest.mark.parametrize("score", ["none", "blend"])
def test_hidden_labels_change_nothing(score):
    graph = NETWORKS["homophily"]
    known = al.known_ids(graph, 0.2)
    result = al.classify(replace(graph), "auto", score=score, known=known)
    shuffled = np.where(result.known, graph.labels, np.random.default_rng(0).permutation(graph.labels))
    again = al.classify(replace(graph, labels=shuffled), "auto", score=score, known=known)
    assert np.array_equal(again.probabilities, result.probabilities)


def test_no_piece_of_evidence_sees_the_label_of_a_held_out_node():
    """The labels are random, so a piece that scored a node's own class above the others would have seen it."""
    graph = blocks((500, 500), 8, 0.5)
    for piece, scores, _ in Network(graph).base_models(cross_validation.Folds(graph.labels, 2, seed=0)):
        lead = scores[:, 1] - scores[:, 0]
        assert np.corrcoef(lead, graph.labels)[0, 1] < 0.1, piece


@given(graphs(loops=True), st.sampled_from([0, 3, 100]), st.integers(1, 5))
def test_any_graph_gets_finite_probabilities(graph, orders, step):
    uneven = graph.with_weights(10 ** np.random.default_rng(0).uniform(-orders, orders, len(graph.weight)))
    with np.errstate(divide="raise", invalid="raise", over="raise"):
        result = al.classify(uneven, "auto", known=graph.ids[::step])
    assert np.all(result.probabilities[~result.known] > 0)


@pytest.mark.parametrize("unit", [1e-150, 1e150])
def test_the_unit_of_the_weights_does_not_matter(unit):
    plain, scaled = (random_graph(1, nodes=80, weight=weight) for weight in (1, unit))
    first, second = (al.classify(graph, "auto", known=graph.ids[::3]) for graph in (plain, scaled))
    np.testing.assert_allclose(first.probabilities, second.probabilities, atol=1e-3)


def test_it_learns_the_class_of_isolated_nodes():
    weights = np.pad(random_graph(1, nodes=90, classes=2).weights.toarray(), (0, 30))
    graph = from_matrix(weights, [*random_graph(1, nodes=90, classes=2).labels, *[2] * 30])
    result = al.classify(graph, "auto", known=graph.ids[::2])
    assert not result.reached[91::2].any()
    assert np.all(result.predicted[91::2] == 2)


@pytest.mark.parametrize(
    ("known", "cells", "views"), [(300, 10**6, 8), (2400, 10**6, 4), (300, 30_000, 4), (300, 1, 2)]
)
def test_fewer_views_serve_where_labels_abound_or_memory_is_short(known, cells, views, monkeypatch):
    monkeypatch.setattr(cross_validation, "_MAX_CELLS", cells)
    graph = blocks((1500, 1500), 10, 0.15)
    labels = np.where(np.arange(3000) < known, graph.labels, -1)
    split = cross_validation.Folds(labels, 2, seed=0)
    assert split.labels.shape == (3000, views, 2)
    assert not split.out_of_fold(split.labels)[split.held_out].any()
    assert np.array_equal(split.labels[:known, -1].argmax(axis=1), labels[:known])
    assert np.mean(al.classify(graph, "auto", known=graph.ids[:known]).predicted[known:] == graph.labels[known:]) > 0.9


def test_too_many_nodes_and_classes_are_refused(monkeypatch):
    monkeypatch.setattr(model, "MAX_CELLS", 119)
    with pytest.raises(al.InputError, match="40 nodes and 3 classes; auto takes at most 119"):
        al.predict(random_graph(1), "auto")


def test_the_ridge_on_the_rows_is_solved_to_its_tolerance_among_hubs():
    random = np.random.default_rng(0)
    rows = sparse.csr_array(random.random((600, 600)) < np.outer(*[random.pareto(1, 600) / 10] * 2), dtype=np.float32)
    folds = cross_validation.Folds(random.integers(2, size=600), 2, seed=0)
    gram = (rows @ rows.T).toarray().astype(float)
    exact = gram @ np.linalg.solve(gram + 0.1 * np.eye(600), folds.centred[:, -1])
    assert np.linalg.norm(link_ridge(rows, folds, 0.1)[:, -1] - exact) < 0.1 * np.linalg.norm(exact)


def test_kernel_regression_and_its_left_out_estimates_agree_with_scikit_learn():
    random = np.random.default_rng(0)
    points, targets = random.normal(size=(60, 8)), random.normal(size=(40, 2))
    points /= np.sqrt(points.var(axis=0).sum())
    kernel = rbf_kernel(points, gamma=0.5) + 1

    def peer(training):
        fitted = KernelRidge(alpha=kernel_ridge.RIDGE, kernel="precomputed")
        return fitted.fit(kernel[np.ix_(training, training)], targets[training]).predict(kernel[:, training])

    estimates, left_out = kernel_ridge.kernel_ridge(points, np.arange(40), targets[:, None])
    np.testing.assert_allclose(estimates[:, 0], peer(np.arange(40)), atol=0.02)
    np.testing.assert_allclose(left_out[0], peer(np.arange(1, 40))[0], atol=0.02)


def test_the_weights_and_their_support_agree_with_a_general_optimiser_and_with_sampling():
    random = np.random.default_rng(0)
    evidence, mean, shape = random.normal(size=(2, 3, 40)), np.array([0.5, 0.3]), np.array([2.0, 3.0])
    labels = (evidence[0] + random.gumbel(size=(3, 40))).argmax(axis=0)
    weight_prior, bias_prior = gamma(shape, scale=mean / shape), norm(scale=stacking.BIAS_PENALTY**-0.5)

    def likelihood(weights, bias):
        scores = np.einsum("...p,pcn->...cn", weights, evidence) + bias[..., None]
        return log_softmax(scores, axis=-2)[..., labels, np.arange(40)].sum(axis=-1)

    def loss(point):
        logs, bias = point[:2], point[2:]
        prior = (weight_prior.logpdf(np.exp(logs)) + logs).sum() + bias_prior.logpdf(bias).sum()
        return -likelihood(np.exp(logs), bias) - prior

    point, log_marginal = stacking.fit_weights(evidence, labels, mean, shape)
    best = minimize(loss, np.zeros(5)).x
    np.testing.assert_allclose(point, [*np.exp(best[:2]), *best[2:]], atol=0.02)
    draws = likelihood(weight_prior.rvs((20_000, 2), random), bias_prior.rvs((20_000, 3), random))
    shared = 3 / 2 * np.log(stacking.BIAS_PENALTY)
    assert log_marginal + shared == pytest.approx(logsumexp(draws) - np.log(len(draws)), abs=0.2)
