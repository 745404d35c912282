"""The accuracy to expect, against the truth that was hidden from it."""

import networkx as nx
import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

import assortlab as al
from tests.support.graphs import as_networkx, from_matrix, random_graph

VOTE = "prior-wvrn-relaxation"


def keeping(graph, nodes):
    return graph.with_labels(np.where(np.isin(np.arange(graph.node_count), nodes), graph.labels, -1))


def true_accuracy(whole, partly):
    hidden = partly.labels < 0
    return np.mean(al.classify(partly, VOTE).predicted[hidden] == whole.labels[hidden])


def test_with_few_labels_it_is_leave_one_out():
    graph = keeping(random_graph(0, density=0.3), range(8))
    held = al.trust.hold_out(graph, VOTE)
    assert sorted(held.nodes) == list(range(8))
    for place, node in enumerate(held.nodes):
        chances = al.classify(keeping(graph, np.setdiff1d(range(8), [node])), VOTE).probabilities[node]
        assert held.confidence[place] == pytest.approx(chances.max())
        assert held.given_probability[place] == pytest.approx(chances[graph.labels[node]])


def test_the_tables_and_the_interval_are_scikit_learns_and_scipys():
    held = al.trust.hold_out(random_graph(1, nodes=120), VOTE)
    precision, recall, _, support = precision_recall_fscore_support(held.given, held.predicted)
    assert np.array_equal(held.confusion(), confusion_matrix(held.given, held.predicted))
    assert np.allclose(held.per_class()[["precision", "recall", "held_out"]].T, [precision, recall, support])
    interval = binomtest(int(held.right.sum()), 120).proportion_ci(method="wilson")
    assert held.expected()[:3] == pytest.approx((held.accuracy, *interval), abs=1e-4)


def test_labels_without_a_pattern_are_not_called_predictable():
    graph = al.load("digits")
    expected = al.trust.hold_out(graph.with_labels(np.random.default_rng(0).permutation(graph.labels)), VOTE).expected()
    assert expected.accuracy < 0.14 and "not clearly better" in str(expected)


@pytest.mark.parametrize("name", ["digits", "fly-left"])
def test_the_estimate_is_near_the_truth(name):
    whole, errors, covered = al.load(name), [], 0
    for seed in range(40):
        partly = keeping(whole, whole.index(al.known_ids(whole, 0.3, seed=seed)))
        expected, truth = al.trust.hold_out(partly, VOTE).expected(), true_accuracy(whole, partly)
        errors.append(expected.accuracy - truth)
        covered += expected.low <= truth <= expected.high
    assert abs(np.mean(errors)) < 0.03 and covered >= 34


def test_nodes_out_of_reach_lower_the_estimate():
    part = random_graph(2, nodes=100, classes=2, density=0.3)
    whole = from_matrix(np.kron(np.eye(2), part.weights.toarray()), np.tile(part.labels, 2))
    partly = keeping(whole, range(60))
    held = al.trust.hold_out(partly, VOTE)
    assert held.accuracy > 0.95
    assert held.expected().accuracy == pytest.approx(true_accuracy(whole, partly), abs=0.07)
    assert "71% of the unlabelled nodes" in str(held.expected())


def test_labels_known_in_one_region_only_do_not_flatter_the_estimate():
    whole = al.load("digits")
    partly = keeping(whole, list(nx.bfs_tree(as_networkx(whole), 0))[:400])
    held, truth = al.trust.hold_out(partly, VOTE), true_accuracy(whole, partly)
    assert held.accuracy - truth > 0.15
    assert held.expected().low <= truth


@pytest.mark.parametrize("classifier", [VOTE, "auto"])
def test_guesses_between_level_classes_count_as_chance(classifier):
    held = al.trust.hold_out(keeping(from_matrix(np.zeros((20, 20)), [0, 1] * 10), range(8)), classifier)
    assert held.accuracy == 0 and held.expected().accuracy == 0.5 and held.suspects().empty


def test_planted_mistakes_head_the_suspects():
    graph = al.load("digits")
    planted = np.arange(0, graph.node_count, 90)
    labels = graph.labels.copy()
    labels[planted] = (labels[planted] + 5) % 10
    suspects = al.trust.hold_out(graph.with_labels(labels), VOTE).suspects()
    assert len(set(suspects["node"][:25]) & set(graph.ids[planted])) >= 17


def test_a_node_without_evidence_is_no_suspect():
    matrix = np.pad(np.ones((5, 5)) - np.eye(5), (0, 1))
    held = al.trust.hold_out(from_matrix(matrix, [0, 0, 0, 0, 0, 1]), VOTE)
    assert held.right.sum() == 5 and held.suspects().empty


def test_a_score_is_judged_both_ways():
    graph = random_graph(3, nodes=300, density=0.05)
    inside = graph.labels[graph.source] == graph.labels[graph.target]
    plain, good, bad = (al.trust.hold_out(graph, VOTE, score=s) for s in ("none", lambda _: inside, lambda _: ~inside))
    assert [al.trust.compare(plain, other).tone for other in (good, bad, plain)] == ["helps", "hurts", "unclear"]


def test_a_score_that_cuts_off_only_the_unlabelled_nodes_hurts():
    graph = keeping(random_graph(2, nodes=200, classes=2, density=0.3), range(100))
    plain, cut = (al.trust.hold_out(graph, "vote1", score=s) for s in ("none", lambda edges: edges.target < 100))
    assert al.trust.compare(plain, cut)[1:4] == (0, 0, "hurts")


def test_a_few_unlabelled_nodes_widen_the_range_but_not_the_verdict():
    whole = al.load("karate")
    few = al.trust.hold_out(keeping(whole, range(33)), VOTE).expected()
    assert few.low < 0.5 < al.trust.hold_out(whole, VOTE).expected().low and few.beats_majority


def test_a_collapse_into_the_largest_class_is_not_praised():
    graph = random_graph(4, nodes=400, density=0.01)
    graph = graph.with_labels((np.random.default_rng(0).random(400) < 0.25).astype(int))
    plain, bare = (al.trust.hold_out(graph, VOTE, score=score) for score in ("none", lambda edges: 0 * edges.weight))
    comparison = al.trust.compare(plain, bare)
    assert comparison.gain > 0 and comparison.tone == "unclear"


def test_threads_change_nothing_and_enough_stops_early(monkeypatch):
    graph, results = random_graph(5, nodes=100), []
    for threads in "13":
        monkeypatch.setenv("ASSORTLAB_THREADS", threads)
        results.append(al.trust.hold_out(graph, "prior-wvrn-iterative", seed=7))
    assert np.array_equal(results[0].predicted, results[1].predicted)
    early = al.trust.hold_out(graph, "prior-wvrn-iterative", seed=7, enough=25)
    assert np.array_equal(early.predicted, results[0].predicted[:30])
    with pytest.raises(al.Stopped):
        al.trust.hold_out(graph, VOTE, progress=lambda done, total: False)
    with pytest.raises(al.InputError, match="two classes"):
        al.trust.hold_out(keeping(graph, [0]), VOTE)
