"""The three-part classifiers against their definitions, written again slowly in float64."""

from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

import assortlab as al
from assortlab.classifiers.runner import Prepared
from tests.support.graphs import from_matrix, graphs, random_graph

RELATIONAL = ["wvrn", "prn", "cdrn", "nobayes", "cosine", "bayes"]


def shares(values, axis=-1):
    totals = values.sum(axis, keepdims=True)
    return np.divide(values, totals, out=np.zeros_like(values), where=totals > 0)


def read_out(graph, known, relational, estimates, local):
    """Every node's reading of its neighbours' estimates. A row of zeros sends nothing."""
    weights, y = graph.to_scipy().toarray(), np.eye(len(graph.classes))[graph.labels] * known[:, None]
    sends = estimates.any(axis=1, keepdims=True)
    if relational == "prn":
        odds = np.log(np.maximum(estimates, 1e-6)) - np.log(np.maximum(1 - estimates, 1e-6))
        return softmax(weights @ np.where(known[:, None], -np.log(1e-6) * y, odds * sends), axis=1)
    if "bayes" in relational:
        table = shares(1 + y.T @ weights @ y, axis=1 if relational == "nobayes" else 0)
        return softmax(weights @ np.log(np.where(sends, estimates @ table, 1)) + np.log(y.sum(axis=0) + 1), axis=1)
    heard = weights @ estimates
    if relational != "wvrn":
        profiles = shares(y.T @ shares(weights @ y))
        if relational == "cosine":
            profiles /= np.maximum(np.linalg.norm(profiles, axis=1, keepdims=True), 1e-300)
        heard = heard @ profiles.T
    return np.where(heard.any(axis=1, keepdims=True), shares(heard), local)


@given(graphs(loops=True), st.sampled_from(RELATIONAL), st.sampled_from(["prior", "uniform"]), st.integers(0, 3))
def test_steps_of_relaxation(graph, relational, start, steps):
    result = al.classify(graph, f"{start}-{relational}-relaxation", known=graph.ids[::2], steps=steps)
    y = np.eye(len(graph.classes))[graph.labels]
    local = shares(y[result.known].sum(axis=0) if start == "prior" else np.ones(len(graph.classes)))
    estimates, free = np.where(result.known[:, None], y, local), ~result.known & result.reached
    for step in range(steps):
        estimates[free] += 0.99**step * (read_out(graph, result.known, relational, estimates, local) - estimates)[free]
    np.testing.assert_allclose(result.probabilities, estimates, atol=1e-3)


@given(graphs(loops=True), st.integers(0, 99), st.sampled_from([0, 10_000]))
def test_the_weighted_vote_ends_where_its_99_steps_do_in_any_batch(graph, seed, cached_nodes):
    known = np.where(np.random.default_rng(seed).random((1 + seed % 19, graph.node_count)) < 0.3, graph.labels, -1)
    prepared, y = Prepared(graph, "uniform-wvrn-relaxation"), np.eye(len(graph.classes))[graph.labels]
    with mock.patch("assortlab.classifiers.collective.weighted_vote._CACHED_NODES", cached_nodes):
        found = prepared(known, np.zeros(len(known))).probabilities
    estimates, walk = np.where(known[..., None] < 0, 1 / y.shape[1], y), shares(graph.to_scipy().toarray())
    for step in range(99):
        estimates += 0.99**step * (walk @ estimates - estimates) * ((known < 0) & (graph.degree > 0))[..., None]
    np.testing.assert_allclose(found, estimates, atol=1e-5)
    assert np.array_equal(found[-1], prepared(known[-1:], [0]).probabilities[0])


def test_the_weighted_vote_keeps_exact_zeros_and_ties_under_unequal_shares():
    # 0 - 1 - 2 - 3 - 4 between two classes, and a third known node that makes their shares differ.
    graph = from_matrix(np.diag([1, 1, 1, 1, 0, 1], k=1), [0, 0, 0, 0, 1, 1, 1])
    results = [al.classify(graph, "prior-wvrn-relaxation", known=graph.ids[[0, 4, 5]], seed=seed) for seed in range(40)]
    assert 10 < sum(result.predicted[2] for result in results) < 30
    assert results[0].probabilities[6].tolist() == [0, 1]


@given(graphs(), st.sampled_from(["wvrn", "prn"]))
def test_iterative_ends_where_no_node_would_change(graph, relational):
    result = al.classify(graph, f"prior-{relational}-iterative", known=graph.ids[::3])
    held, free = np.eye(len(graph.classes))[result.predicted], ~result.known & result.reached
    expected = read_out(graph, result.known, relational, held, 0)
    np.testing.assert_allclose(result.probabilities[free], expected[free], atol=1e-4)


@pytest.mark.parametrize("relational", RELATIONAL)
def test_iterative_reads_known_neighbours_as_one_step_does(relational):
    graph = random_graph(5)
    known = graph.ids[1:]
    found, expected = (al.predict(graph, f"prior-{relational}-{kind}", known=known) for kind in ("iterative", "none"))
    np.testing.assert_allclose(found.filter(like="p_"), expected.filter(like="p_"), atol=1e-5)


def test_iterative_carries_a_label_along_a_path():
    path = from_matrix(np.eye(60, k=1), [1] + [0] * 59)
    assert set(al.classify(path, "uniform-wvrn-iterative", known=path.ids[:1]).predicted) == {1}


def test_gibbs_with_the_weighted_vote_averages_to_the_harmonic_solution():
    graph = random_graph(6, density=0.3)
    known = graph.ids[::2]
    sampled = np.mean([al.classify(graph, "prior-wvrn-gibbs", known=known, seed=s).probabilities for s in range(20)], 0)
    np.testing.assert_allclose(sampled, al.classify(graph, "harmonic", known=known).probabilities, atol=0.02)


def test_link_based_is_scikit_learns_model():
    graph = random_graph(7, nodes=90)
    result = al.classify(graph, "prior-nlb-none", known=graph.ids[:60])
    y, weights = np.eye(3)[graph.labels], graph.to_scipy().toarray()
    model = LogisticRegression(C=10, tol=1e-10).fit(shares(weights[:60, :60] @ y[:60]), graph.labels[:60])
    estimates = np.where(result.known[:, None], y, y[:60].mean(axis=0))
    np.testing.assert_allclose(
        result.probabilities[60:], model.predict_proba(shares(weights @ estimates))[60:], atol=2e-3
    )


@pytest.mark.parametrize("inference", ["none", "iterative", "relaxation"])
def test_ties_follow_the_seed_and_not_the_class_order(inference):
    between = from_matrix(np.eye(3, k=1), [0, 0, 1])
    name, known = f"prior-wvrn-{inference}", between.ids[[0, 2]]
    picks = [al.classify(between, name, known=known, seed=seed).predicted[1] for seed in range(100)]
    assert 30 < sum(picks) < 70


@pytest.mark.parametrize("relational", ["wvrn", "nobayes"])
def test_sharing_one_split_among_threads_changes_nothing(relational, monkeypatch):
    graph, name = random_graph(8, nodes=120), f"prior-{relational}-relaxation"
    alone = al.classify(graph, name, known=graph.ids[::4])
    monkeypatch.setattr("assortlab._utils.parallel._TASK_NANOSECONDS", 1)
    assert np.array_equal(al.classify(graph, name, known=graph.ids[::4]).probabilities, alone.probabilities)


@pytest.mark.parametrize("classes", [2, 9, 70])
def test_any_number_of_classes(classes):
    graph = random_graph(9, nodes=140, classes=classes)
    result = al.classify(graph, "uniform-cdrn-none", known=graph.ids[:100])
    estimates = np.where(result.known[:, None], np.eye(classes)[graph.labels], 1 / classes)
    expected = read_out(graph, result.known, "cdrn", estimates, 1 / classes)
    np.testing.assert_allclose(result.probabilities[100:], expected[100:], atol=1e-5)


@pytest.mark.parametrize("relational", [*RELATIONAL, "nlb"])
@pytest.mark.parametrize("classes", [16, 37])
def test_many_classes_give_one_split_what_they_give_it_in_a_batch(relational, classes):
    graph = random_graph(10, nodes=150, classes=classes, density=0.05, loops=True)
    known = np.where(np.random.default_rng(0).random((2, 150)) < 0.4, graph.labels, -1)
    prepared = Prepared(graph, f"prior-{relational}-relaxation")
    assert np.array_equal(prepared(known[1:], [0]).probabilities[0], prepared(known, [0, 0]).probabilities[1])
