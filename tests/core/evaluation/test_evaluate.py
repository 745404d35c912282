"""Splits, metrics and the tables of `evaluate`."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

import assortlab as al
from tests.support.graphs import graphs, random_graph

GRAPH = random_graph(0, nodes=60, density=0.06)
RATIOS = st.floats(0.001, 0.999)


@given(graphs(), RATIOS, st.integers(0, 2**70))
def test_a_split_reveals_its_share_of_the_labelled_nodes(graph, ratio, seed):
    graph = graph.with_labels(np.where(np.arange(graph.node_count) % 4 == 3, -1, graph.labels))
    known = graph.index(al.known_ids(graph, ratio, seed=seed))
    assert len(known) == min(max(round(ratio * graph.labelled_count), 1), graph.labelled_count - 1)
    assert np.all(graph.labels[known] >= 0)


@given(st.floats(0.01, 0.9))
def test_a_stratified_split_reveals_its_share_of_each_class(ratio):
    graph = GRAPH.with_labels(np.repeat([0, 1, 2], [40, 17, 3]))
    known = graph.index(al.known_ids(graph, ratio, stratified=True))
    assert np.bincount(graph.labels[known]).tolist() == [max(round(ratio * size), 1) for size in (40, 17, 3)]


def test_a_plain_split_ignores_the_classes_and_favours_no_node():
    relabelled = GRAPH.with_labels(GRAPH.labels[::-1])
    assert list(al.known_ids(GRAPH, 0.3, split=4)) == list(al.known_ids(relabelled, 0.3, split=4))
    drawn = np.concatenate([GRAPH.index(al.known_ids(GRAPH, 0.5, split=split)) for split in range(1000)])
    assert np.abs(np.bincount(drawn) / 1000 - 0.5).max() < 0.06


@given(graphs(), st.sampled_from(["prior-wvrn-none", "uniform-wvrn-relaxation", "vote1"]), st.floats(0.1, 0.7))
def test_metrics_match_scikit_learn(graph, name, ratio):
    row = al.evaluate(graph, scores="jaccard", classifiers=name, ratios=ratio, runs=1, seed=3).iloc[0]
    result = al.classify(graph, name, score="jaccard", known=al.known_ids(graph, ratio, seed=3), seed=3)
    hidden = ~result.known
    truth, predicted = graph.labels[hidden], result.predicted[hidden]
    assert row["accuracy"] == pytest.approx(metrics.accuracy_score(truth, predicted))
    assert row["macro_f1"] == pytest.approx(metrics.f1_score(truth, predicted, average="macro"))
    assert row["unreached"] == pytest.approx(1 - result.reached[hidden].mean())
    base = 1 - graph.class_sizes.max() / graph.node_count
    assert row["error_reduction"] == pytest.approx((base - (1 - row["accuracy"])) / base)
    if len(set(truth)) > 1:
        # Rounded, since scaling to sum to 1 in float64 parts probabilities that were equal.
        chances = result.probabilities[hidden].round(5)
        areas = [metrics.roc_auc_score(truth == c, chances[:, c]) for c in set(truth)]
        assert row["auc"] == pytest.approx(np.mean(areas), abs=0.05)
    else:
        assert pd.isna(row["auc"])


@given(st.integers(0, 1000), st.integers(2, 5))
def test_auc_with_ties_is_exactly_scikit_learns(seed, classes):
    from assortlab.classifiers.runner import Answer
    from assortlab.evaluation.metrics import measure

    random, everyone = np.random.default_rng(seed), np.ones((1, 50), bool)
    truth = random.permutation(np.arange(50, dtype=np.int16) % classes)
    chances = (random.integers(0, 6, (1, 50, classes)) / 5).astype(np.float32)
    found = measure(truth, everyone, Answer(chances, truth[None].copy(), everyone))["auc"][0]
    assert found == pytest.approx(
        np.mean([metrics.roc_auc_score(truth == c, chances[0, :, c]) for c in range(classes)])
    )


@given(st.integers(0, 1000), st.integers(2, 5))
def test_average_precision_is_scikit_learns_for_the_rarer_of_two_classes_or_the_mean_of_more(seed, classes):
    from assortlab.classifiers.runner import Answer
    from assortlab.evaluation.metrics import measure

    random, everyone = np.random.default_rng(seed), np.ones((1, 51), bool)
    truth = random.permutation(np.arange(51, dtype=np.int16) % classes)
    chances = (random.integers(0, 6, (1, 51, classes)) / 5).astype(np.float32)
    found = measure(truth, everyone, Answer(chances, truth[None].copy(), everyone))["average_precision"][0]
    sought = [1] if classes == 2 else range(classes)
    assert found == pytest.approx(
        np.mean([metrics.average_precision_score(truth == c, chances[0, :, c]) for c in sought])
    )


def test_a_verdict_can_go_by_average_precision():
    karate = al.load("karate")
    table = al.evaluate(karate, ratios=0.5, runs=30, metric="average_precision")
    assert table["average_precision_gain"][1] == pytest.approx(table["average_precision"].diff()[1])
    assert (
        "average precision at 50% labelled"
        in al.verdict(table, al.assortativity_table(karate), score="jaccard").sentence
    )


def test_gains_are_paired_with_no_reweighting_even_if_it_is_not_listed():
    both = al.evaluate(GRAPH, ratios=0.3, runs=20, per_split=True).pivot(index="split", columns="score")["accuracy"]
    gain = both["jaccard"] - both["none"]
    alone = al.evaluate(GRAPH, scores="jaccard", ratios=0.3, runs=20)
    assert list(alone["score"]) == ["jaccard"]
    expected = [gain.mean(), gain.std(), (gain > 0).mean(), (gain < 0).mean(), both["jaccard"].std()]
    assert alone.loc[0, ["gain", "gain_sd", "won", "lost", "accuracy_sd"]].tolist() == pytest.approx(expected)


def test_runs_can_be_added_later_and_scores_run_apart():
    options = {"ratios": [0.2, 0.5], "per_split": True, "scores": "none"}
    parts = [
        al.evaluate(al.reweight(GRAPH, score), runs=runs, first_run=first, **options).assign(score=score)
        for first, runs in ((0, 3), (3, 14))
        for score in ("none", "jaccard")
    ]
    pd.testing.assert_frame_equal(al.summarise(pd.concat(parts)), al.evaluate(GRAPH, ratios=[0.2, 0.5], runs=17))


def test_progress_rises_to_its_total_and_can_stop_the_work():
    heard = []
    al.evaluate(GRAPH, runs=30, progress=lambda done, total: heard.append((done, total)))
    assert heard == sorted(heard)
    assert heard[-1] == (240, 240)
    with pytest.raises(al.Stopped):
        al.evaluate(GRAPH, progress=lambda done, total: done < 100)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"ratios": [35]}, "between 0 and 1"),
        ({"ratios": [float("nan")]}, "between 0 and 1"),
        ({"ratios": []}, "at least one ratio"),
        ({"runs": 0}, "number of runs"),
        ({"runs": 2.5}, "number of runs"),
        ({"runs": 10**9}, "at most"),
        ({"seed": -1}, "seed"),
        ({"scores": ["jacard"]}, "Did you mean jaccard"),
        ({"classifiers": ["prior-wvrn"]}, "no classifier"),
    ],
)
def test_bad_settings_are_named(options, cause):
    with pytest.raises(al.InputError, match=cause):
        al.evaluate(GRAPH, **options)


def test_too_few_labels_are_named():
    lone = GRAPH.with_labels({GRAPH.ids[0]: "c0"})
    with pytest.raises(al.InputError, match="two labelled nodes"):
        al.evaluate(lone)
    with pytest.raises(al.InputError, match="has no label"):
        al.predict(lone, "prior-wvrn-none", known=GRAPH.ids[:2])
    with pytest.raises(al.InputError, match="nothing to learn from"):
        al.predict(GRAPH, "prior-wvrn-none", known=[])


@pytest.mark.parametrize(("output", "cause"), [(np.full((1, 60, 3), np.nan), "finite"), (np.ones((60, 3)), "splits ×")])
def test_a_faulty_classifier_is_named(output, cause):
    from assortlab.classifiers.runner import Prepared

    faulty = al.Classifier(name="faulty", title="", prepare=lambda graph: lambda known, seeds: output, needs_path=False)
    with pytest.raises(al.InputError, match=f"faulty.*{cause}"):
        Prepared(GRAPH, faulty)(np.full((1, 60), -1), [0])
