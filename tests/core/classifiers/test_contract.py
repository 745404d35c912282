"""What holds for every classifier in the registry."""

import numpy as np
import pandas as pd
import pytest

import assortlab as al
from assortlab.classifiers.runner import Prepared
from assortlab.evaluation.splits import RandomSplits
from tests.support.graphs import from_matrix, random_graph

GRAPH = random_graph(1, nodes=45, density=0.1)
KNOWN = al.known_ids(GRAPH, 0.4)

pytestmark = pytest.mark.parametrize(
    "name", [entry.name for entry in al.list_classifiers() if not entry.needs_features]
)


def checked(graph, name, **options):
    result = al.classify(graph, name, **options)
    assert np.all(result.probabilities >= 0)
    np.testing.assert_allclose(result.probabilities.sum(axis=1), 1, atol=1e-12)
    np.testing.assert_allclose(result.confidence, result.probabilities.max(axis=1), rtol=1e-5)
    assert np.array_equal(result.predicted[result.known], graph.labels[result.known])
    assert np.all(result.confidence[result.known] == 1)
    return result


def test_hidden_labels_change_nothing(name):
    result = checked(GRAPH, name, score="jaccard:floor=0.1", known=KNOWN)
    for other in ((GRAPH.labels + 1) % 3, -1):
        relabelled = GRAPH.with_labels(np.where(result.known, GRAPH.labels, other))
        again = al.classify(relabelled, name, score="jaccard:floor=0.1", known=KNOWN)
        assert np.array_equal(again.probabilities, result.probabilities)
        assert np.array_equal(again.predicted, result.predicted)


def test_the_table_does_not_depend_on_the_threads(name, monkeypatch):
    tables = []
    for threads in ("1", "3"):
        monkeypatch.setenv("ASSORTLAB_THREADS", threads)
        tables.append(al.evaluate(GRAPH, scores="none", classifiers=name, ratios=0.3, runs=11, per_split=True))
    pd.testing.assert_frame_equal(*tables, check_exact=True)


def test_a_split_does_not_depend_on_its_batch(name):
    prepared, (known, seeds) = Prepared(GRAPH, name), RandomSplits(GRAPH.labels, 0.3, seed=2).draw(0, 10)
    together = prepared(known, seeds)
    for split in (0, 9):
        alone = prepared(known[[split]], seeds[[split]])
        assert np.array_equal(alone.probabilities[0], together.probabilities[split])
        assert np.array_equal(alone.predicted[0], together.predicted[split])


@pytest.mark.parametrize("weight", [1e-9, 1e9, 1e-200, 1e200])
def test_extreme_weights(name, weight):
    checked(random_graph(1, nodes=45, density=0.1, weight=weight), name, known=KNOWN)


def test_one_class(name):
    graph = random_graph(2, classes=1)
    assert np.all(checked(graph, name, known=graph.ids[:5]).probabilities == 1)
    row = al.evaluate(graph, scores="none", classifiers=name, ratios=0.5, runs=2).iloc[0]
    assert row["accuracy"] == 1
    assert pd.isna(row["auc"])


def test_an_absent_class_and_a_single_known_node(name):
    checked(GRAPH, name, known=GRAPH.ids[GRAPH.labels != 1][:12])
    checked(GRAPH, name, known=GRAPH.ids[:1])


def test_a_graph_left_without_edges(name):
    path = from_matrix(np.eye(9, k=1), [0, 0, 0, 1, 0, 1, 1, 0, 1])
    result = checked(path, name, score="jaccard", known=path.ids[:4])
    assert not result.reached[4:].any()
    entry = al.get_classifier(name)
    if entry.needs_path:
        np.testing.assert_allclose(result.probabilities[4:], [[0.5, 0.5] if entry.uniform_start else [0.75, 0.25]] * 5)


def test_self_loops(name):
    graph = random_graph(3, loops=True)
    checked(graph, name, known=graph.ids[::2])
