"""What holds for every classifier that reads node features or directions."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier

import assortlab as al
from assortlab.classifiers.auto.trees import forest
from tests.support.graphs import from_matrix, graphs, random_graph
from tests.support.networks import with_random_directions, with_table

PLAIN = random_graph(1, nodes=90, density=0.06)
GRAPH = with_table(with_random_directions(PLAIN))
KNOWN = al.known_ids(GRAPH, 0.4)
METHODS = [
    "auto",
    *(entry.name for entry in al.list_classifiers() if entry.needs_features),
    RandomForestClassifier(5),
]

pytestmark = pytest.mark.parametrize("method", METHODS, ids=str)


@pytest.fixture(autouse=True)
def few_trees(monkeypatch):
    monkeypatch.setattr(forest, "_TREES", {"wide forest": 8, "own forest": 8})


def checked(graph, method, **options):
    result = al.classify(graph, method, **options)
    assert np.all(result.probabilities >= 0)
    np.testing.assert_allclose(result.probabilities.sum(axis=1), 1, atol=1e-12)
    assert np.array_equal(result.predicted[result.known], graph.labels[result.known])
    return result


def test_hidden_labels_change_nothing(method):
    result = checked(GRAPH, method, score="jaccard:floor=0.1", known=KNOWN)
    for other in ((GRAPH.labels + 1) % 3, -1):
        # A fresh copy, so that nothing worked out beside the true labels is reused.
        relabelled = replace(GRAPH, labels=np.where(result.known, GRAPH.labels, other))
        again = al.classify(relabelled, method, score="jaccard:floor=0.1", known=KNOWN)
        assert np.array_equal(again.probabilities, result.probabilities)


def test_a_column_that_was_not_chosen_changes_nothing(method):
    telling = replace(GRAPH, node_attributes={**GRAPH.node_attributes, "answer": GRAPH.labels})
    first, second = (al.classify(graph, method, known=KNOWN) for graph in (GRAPH, telling))
    assert np.array_equal(first.probabilities, second.probabilities)


def test_other_features_give_another_answer(method):
    first, second = (al.classify(graph, method, known=KNOWN) for graph in (GRAPH, with_table(GRAPH, seed=1)))
    assert not np.allclose(first.probabilities, second.probabilities)


def test_directions_count_for_auto_alone_and_only_when_declared(method):
    def answer(graph):
        return al.classify(graph, method, known=KNOWN).probabilities

    undeclared = answer(GRAPH.with_directions(False))
    assert np.array_equal(undeclared, answer(with_table(PLAIN)))
    assert np.array_equal(undeclared, answer(GRAPH)) == (method != "auto")


def test_the_table_does_not_depend_on_the_threads(method, monkeypatch):
    tables = []
    for threads in ("1", "3"):
        monkeypatch.setenv("ASSORTLAB_THREADS", threads)
        tables.append(al.evaluate(GRAPH, scores="none", classifiers=[method], ratios=0.4, runs=3, per_split=True))
    pd.testing.assert_frame_equal(*tables, check_exact=True)


def test_one_class_an_absent_class_and_a_single_known_node(method):
    alike = with_table(random_graph(2, nodes=60, classes=1))
    assert np.all(checked(alike, method, known=alike.ids[:40]).probabilities == 1)
    assert 1 not in checked(GRAPH, method, known=GRAPH.ids[GRAPH.labels != 1][:40]).predicted
    checked(GRAPH, method, known=GRAPH.ids[:1])


def test_features_reach_nodes_without_edges(method):
    labels = np.arange(80) % 2
    path = with_random_directions(from_matrix(np.eye(80, k=1), labels)).with_features(labels + np.arange(80) / 800)
    result = checked(path, method, score="jaccard", known=path.ids[:40])
    assert not result.reached[40:].any()
    assert np.mean(result.predicted == labels) > 0.9


@settings(max_examples=12)
@given(graphs(loops=True), st.sampled_from([1, 3, 150]), st.sampled_from([0, 0.02, 1]), st.booleans())
def test_any_graph_and_features_get_probabilities(method, graph, width, density, is_sparse):
    random = np.random.default_rng(0)
    matrix = random.standard_cauchy((graph.node_count, width)) * (random.random((graph.node_count, width)) < density)
    graph = with_random_directions(graph).with_features(sparse.csr_array(matrix) if is_sparse else matrix)
    with np.errstate(divide="raise", invalid="raise", over="raise"):
        checked(graph, method, known=graph.ids[::2])


def test_it_is_refused_without_features_unless_it_can_do_without(method):
    if al.get_classifier(method).needs_features:
        with pytest.raises(al.InputError, match="needs node features"):
            al.classify(PLAIN, method, known=KNOWN)
    else:
        checked(PLAIN, method, known=KNOWN)
