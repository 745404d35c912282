import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import assortlab as al
from assortlab.scores import best
from tests.support.graphs import random_graph


@pytest.fixture(scope="module")
def fly():
    return al.load("fly-left")


def test_it_says_what_it_chose_and_is_that_score(fly):
    known = fly.ids[::3]
    choice, after = al.best_score(fly, known=known), al.reweight(fly, "best", known=known)
    assert after.chosen_score == choice.score and choice.score.startswith("equivalence") and choice.score in str(choice)
    assert np.array_equal(after.weight, al.reweight(fly, choice.score).weight)
    assert al.classify(fly, "vote1", known=known, score="best").graph.chosen_score == choice.score
    assert al.reweight(fly, "best:strength=0.5", known=known).chosen_score.endswith("strength=0.5")


def test_evaluate_says_what_it_chose_in_each_split(fly):
    options = {"scores": ["none", "best"], "ratios": 0.2, "runs": 5}
    expected = [al.best_score(fly, known=al.known_ids(fly, 0.2, split=split)).score for split in range(5)]
    each = al.evaluate(fly, per_split=True, **options)
    assert list(each["chosen"]) == [""] * 5 + expected
    assert al.summarise(each)["accuracy"].tolist() == al.evaluate(fly, **options)["accuracy"].tolist()
    assert f"{expected[0]} in {expected.count(expected[0])}" in al.evaluate(fly, **options)["chosen"][1]
    assert "chosen" not in al.evaluate(fly, ratios=0.2, runs=2)


def test_its_table_is_a_plain_cross_validation(fly):
    nodes = np.arange(0, fly.node_count, 2)
    table = al.best_score(fly, known=fly.ids[nodes]).table.set_index("score")
    fold = best._folds(fly, nodes)
    for score in ("none", "ppr", "blend+equivalence"):
        after, right = al.reweight(fly, score), 0
        for held in range(best.FOLDS):
            result = al.classify(after, best.JUDGE, known=fly.ids[nodes[fold != held]])
            right += np.sum((result.predicted == fly.labels)[nodes[fold == held]])
        assert table.accuracy[score] == pytest.approx(right / len(nodes))


@pytest.mark.parametrize("classes", [2, 4])
def test_its_auc_is_scikit_learns(classes):
    random = np.random.default_rng(0)
    labels, probabilities = random.integers(classes, size=90), random.multinomial(10, [1 / classes] * classes, 90) / 10
    expected = roc_auc_score(labels, probabilities if classes > 2 else probabilities[:, 1], multi_class="ovr")
    assert best._by_auc(probabilities, labels)[0] == pytest.approx(expected)


def test_scrambling_the_hidden_labels_changes_nothing(fly):
    known, labels = fly.ids[::3], fly.labels.copy()
    hidden = ~np.isin(fly.ids, known)
    labels[hidden] = np.random.default_rng(0).permutation(labels[hidden])
    both = fly, fly.with_labels(pd.Series(np.array(fly.classes)[labels], fly.ids))
    pd.testing.assert_frame_equal(*(al.best_score(graph, known=known).table for graph in both), check_exact=True)
    assert np.array_equal(*(al.classify(graph, best.JUDGE, known=known, score="best").probabilities for graph in both))


def test_it_mostly_keeps_the_original_when_the_labels_are_noise():
    graph, random = random_graph(0, nodes=200, density=0.04), np.random.default_rng(0)
    chosen = [al.best_score(graph.with_labels(random.permutation(graph.labels))).score for _ in range(30)]
    assert chosen.count("none") >= 24


@pytest.mark.parametrize("known", [["0"], ["0", "33"], ["0", "1", "2", "3", "4"]])
def test_too_few_labels_or_classes_keep_the_original(known):
    karate = al.load("karate")
    after = al.reweight(karate, "best", known=known)
    assert after.chosen_score == "none" and np.array_equal(after.weight, karate.weight)
    assert str(al.best_score(karate, known=known)).startswith("Too few labels")


def test_it_finds_telling_features():
    graph = random_graph(0, nodes=150, density=0.03)
    graph = graph.with_labels(np.random.default_rng(0).permutation(graph.labels))
    graph = graph.with_features(np.random.default_rng(1).normal(size=(150, 3)) + 4 * np.eye(3)[graph.labels])
    assert al.best_score(graph, known=graph.ids[::3]).score.startswith("knn")
