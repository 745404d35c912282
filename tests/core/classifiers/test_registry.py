"""Naming, listing and costing the classifiers."""

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier

import assortlab as al
from tests.support.command import table
from tests.support.graphs import from_matrix, random_graph


def test_an_unknown_name_is_answered_with_the_parts():
    with pytest.raises(al.InputError, match=r"Did you mean prior-wvrn-relaxation\?") as refusal:
        al.get_classifier("prior-wvrn-relax")
    assert "RELATIONAL is one of wvrn, prn" in str(refusal.value)
    assert str(refusal.value).count("-wvrn-") == 2


def test_the_list_of_methods_gives_the_parts_and_they_make_every_name():
    names = table("methods").groupby("kind")["name"].agg(list)
    joined = {f"{a}-{b}-{c}" for a in names["local"] for b in names["relational"] for c in names["inference"]}
    assert len(joined) == 56
    assert sorted([*joined, *names["classifier"]]) == sorted(entry.name for entry in al.list_classifiers())


def test_a_function_or_an_estimator_is_a_classifier():
    def last_class(graph):
        return lambda known, seeds: np.broadcast_to([0, 0, 1], (*known.shape, 3))

    graph = random_graph(0)
    assert set(al.predict(graph, last_class, known=graph.ids[:20])["predicted"]) == {"c2"}
    assert al.get_classifier(DummyClassifier()).needs_features
    with pytest.raises(al.InputError, match="A classifier is a name"):
        al.get_classifier(3)


def test_costs_follow_what_each_method_does():
    few, many = (random_graph(0, nodes=400, classes=classes, density=0.02) for classes in (20, 200))

    def growth(name):
        return al.get_classifier(name).cost(many).per_split / al.get_classifier(name).cost(few).per_split

    assert growth("prior-nobayes-relaxation") > 1.5 * growth("prior-wvrn-relaxation")
    small, large = (al.get_score("cc").cost(from_matrix(1 - np.eye(nodes), [0] * nodes)) for nodes in (200, 632))
    assert large.once > 20 * small.once


def test_every_method_has_a_cost_even_without_edges():
    for graph in (random_graph(0), from_matrix(np.zeros((3, 3)), [0, 1, 0])):
        graph = graph.with_features(np.eye(graph.node_count))
        for entry in al.list_classifiers():
            cost = al.estimate_cost(graph, [entry], [score.name for score in al.list_scores()])
            assert 0 < cost.seconds(1) < cost.seconds(100) < 1000 and 0 < cost.memory < 1e9
