"""Logistic regression, LINK, the votes and LogForest, against scikit-learn and dense algebra."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.linear_model import LogisticRegression

import assortlab as al
from assortlab.classifiers.logistic import logforest
from assortlab.classifiers.logistic.regression import fit_logistic
from tests.support.graphs import graphs, random_graph


def exact(features, labels, c=1.0, weight=None):
    return LogisticRegression(C=c, solver="newton-cg", tol=1e-10, max_iter=500).fit(features, labels, weight)


def answer(graph, classifier, known):
    model = al.get_classifier(classifier).prepare(graph.without_labels())
    return model(known[None].astype(np.int16), np.zeros(1, np.uint64))[0]


def half_known(graph):
    return np.where(np.arange(graph.node_count) % 2, -1, graph.labels)


@given(
    st.integers(0, 999),
    st.integers(2, 7),
    st.sampled_from([np.asarray, sparse.csr_array]),
    st.sampled_from([0.1, 1, 30]),
)
def test_the_fit_is_scikit_learns(seed, classes, form, c):
    random = np.random.default_rng(seed)
    labels = np.arange(60) % classes
    features = (random.random((60, 9)) < 0.4) * random.exponential(1 + labels[:, None] * (np.arange(9) % 3), (60, 9))
    features[:, 4] = 0
    found = fit_logistic(form(features), labels, classes, c=c).probabilities(form(features))
    assert found == pytest.approx(exact(features, labels, c).predict_proba(features), abs=5e-3)


def test_classes_that_training_lacks_get_nothing():
    features = np.arange(6.0)[:, None]
    two = fit_logistic(features, np.array([1, 1, 1, 3, 3, 3]), 4).probabilities(features)
    assert two[:, [1, 3]] == pytest.approx(exact(features, np.arange(6) > 2).predict_proba(features), abs=1e-3)
    assert not two[:, [0, 2]].any()
    assert fit_logistic(features, np.full(6, 2), 3).probabilities(features).tolist() == [[0, 0, 1]] * 6
    assert fit_logistic(features[:0], np.zeros(0, int), 2).probabilities(features).tolist() == [[0.5, 0.5]] * 6


def test_without_evidence_the_intercept_gives_the_class_shares():
    nothing = sparse.csr_array((4, 3))
    assert fit_logistic(nothing, np.array([0, 0, 0, 1]), 2).probabilities(nothing)[0] == pytest.approx([0.75, 0.25])


@pytest.mark.parametrize("weight", [1e-9, 1, 1e9])
def test_link_is_a_regression_on_rows_scaled_to_mean_one(weight):
    graph = random_graph(1, nodes=80, weight=weight)
    rows, known = graph.weights.toarray() / graph.weight.mean(), half_known(graph)
    expected = exact(rows[known >= 0], known[known >= 0]).predict_proba(rows)
    assert answer(graph, "link", known) == pytest.approx(expected, abs=2e-3)


@given(graphs(loops=True), st.sampled_from([1, 2]))
def test_the_votes_are_powers_of_w_without_the_diagonal(graph, steps):
    known, walks = half_known(graph), np.linalg.matrix_power(graph.weights.toarray(), steps)
    hot = known[:, None] == np.arange(len(graph.classes))
    votes = (walks - np.diag(np.diag(walks))) @ hot
    votes[votes.sum(axis=1) == 0] = hot.sum(axis=0)
    expected = votes / votes.sum(axis=1, keepdims=True)
    assert answer(graph, f"vote{steps}", known)[known < 0] == pytest.approx(expected[known < 0])


@pytest.mark.parametrize("classes", [2, 3])
def test_log_forest_is_the_mean_of_scikit_learns_models_on_the_same_draws(classes, monkeypatch):
    monkeypatch.setattr(logforest, "MODELS", 12)
    random = np.random.default_rng(classes)
    labels = np.arange(150) % classes
    features = logforest.unit_range(random.poisson(1 + labels[:, None] * (np.arange(8) % 2)))
    expected = np.zeros((150, classes))
    chosen = logforest.draw_features(8, seed=5)
    assert chosen.shape == (12, 3)
    for columns, sample in zip(chosen, logforest.draw_samples(100, seed=5, first=0, count=12), strict=True):
        own = features[:, columns].astype(float)
        expected += exact(own[sample], labels[sample], 10_000).predict_proba(own) / 12
    found = logforest.log_forest(logforest.patterns(features), np.where(np.arange(150) < 100, labels, -1), classes, 5)
    assert found.probabilities == pytest.approx(expected, abs=0.01)


def test_a_sample_with_one_class_predicts_it():
    # Of the bootstrap samples of two rows, a quarter hold only the other class.
    forest = logforest.log_forest(logforest.patterns(np.array([[0.0], [1.0]])), np.array([0, 2]), 3, 0)
    assert forest.probabilities == pytest.approx(np.array([[0.75, 0, 0.25], [0.25, 0, 0.75]]), abs=0.06)


def test_importance_finds_the_feature_that_matters():
    random = np.random.default_rng(0)
    features = random.integers(0, 5, (400, 6))
    labels = (features[:, 3] + random.normal(size=400) > 2).astype(int)
    importance = logforest.log_forest(logforest.patterns(logforest.unit_range(features)), labels, 2, 0).importance
    assert importance.sum() == pytest.approx(1)
    assert importance[3] > 0.7


def test_log_forest_does_not_depend_on_the_threads(monkeypatch):
    graph, answers = random_graph(2, nodes=60), []
    for threads in "13":
        monkeypatch.setenv("ASSORTLAB_THREADS", threads)
        answers.append(answer(graph, "refex", half_known(graph)))
    assert np.array_equal(*answers)
