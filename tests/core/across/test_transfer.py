"""Transfer, in Python and on the command line."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, f1_score, roc_auc_score

import assortlab as al
from assortlab.across.verdict import auc_margin, judge
from assortlab.classifiers.registry import CLASSIFIERS
from assortlab.scores.registry import SCORES
from tests.support.command import assortlab, read_table, refusal, table
from tests.support.graphs import from_matrix, random_graph


@pytest.fixture(scope="module")
def left():
    return al.load("fly-left")


@pytest.fixture(scope="module")
def right():
    return al.load("fly-right")


@pytest.fixture(scope="module")
def fly(left, right):
    return al.transfer([left], right, "refex2")


def renamed(graph, names):
    return graph.with_labels(pd.Series(graph.label_names, graph.ids).replace(names))


def probabilities(result):
    return result.predictions.filter(regex="^p_")


def test_the_metrics_are_scikit_learns(fly, right):
    truth, named = right.label_names, fly.predictions["predicted"]
    each = [roc_auc_score(truth == name, fly.predictions[f"p_{name}"]) for name in right.classes]
    assert (fly.task, fly.tested, fly.notes) == ("across-network", right.node_count, ())
    assert fly.accuracy == pytest.approx(accuracy_score(truth, named))
    assert fly.macro_f1 == pytest.approx(f1_score(truth, named, average="macro"))
    assert fly.auc == pytest.approx(np.mean(each), abs=1e-4)
    assert fly.majority == np.mean(truth == "Kenyon cell")
    assert fly.auc > 0.9
    assert probabilities(fly).sum(axis=1).to_numpy() == pytest.approx(1)


def test_the_test_graphs_labels_never_reach_the_predictions(fly, left, right):
    blind = al.transfer(left, right.with_labels({}), "refex2")
    assert (blind.accuracy, blind.auc, blind.tested) == (None, None, 0)
    assert "no labels" in blind.notes[0]
    pd.testing.assert_frame_equal(blind.predictions, fly.predictions.drop(columns="label"))
    shuffled = al.transfer(left, right.with_labels(np.random.default_rng(0).permutation(right.labels)), "refex2")
    assert probabilities(shuffled).equals(probabilities(fly))
    assert shuffled.auc < 0.6


def test_only_the_labelled_test_nodes_are_scored(fly, left, right):
    some = np.arange(right.node_count) % 3 == 0
    partly = al.transfer(left, right.with_labels(np.where(some, right.labels, -1)), "refex2")
    assert partly.tested == some.sum()
    assert partly.accuracy == np.mean((fly.predictions["predicted"] == right.label_names)[some])


def test_classes_are_matched_by_name_and_not_by_place(fly, left, right):
    backwards = replace(right, labels=3 - right.labels, classes=tuple(name.upper() for name in right.classes[::-1]))
    assert al.transfer(left, backwards, "refex2").to_frame().equals(fly.to_frame())


def test_a_class_that_training_lacks_counts_as_wrong(fly, left, right):
    result = al.transfer(left, renamed(right, {"Kenyon cell": "Astrocyte"}), "refex2")
    right_before = (fly.predictions["predicted"] == right.label_names) & (right.label_names != "Kenyon cell")
    assert result.accuracy == right_before.mean()
    assert probabilities(result).equals(probabilities(fly))
    assert "'Astrocyte'" in result.notes[0]


def test_several_training_graphs_pool_their_classes(left, right):
    parts = [left.with_labels(np.where(left.labels != lacking, left.labels, -1)) for lacking in (1, 2)]
    result = al.transfer(parts, right, "refex2")
    assert set(probabilities(result)) == {f"p_{name}" for name in left.classes}
    assert result.auc > 0.9
    assert result.left_out is None and "in training twice" in result.notes[0]


def test_the_seed_fixes_the_answer(fly, left, right):
    assert al.transfer(left, right, "refex2", seed=0).predictions.equals(fly.predictions)
    assert not al.transfer(left, right, "refex2", seed=1).predictions.equals(fly.predictions)


def test_a_score_reweights_every_graph(left, right):
    by_hand = al.transfer(al.reweight(left, "jaccard"), al.reweight(right, "jaccard"), "refex1")
    assert al.transfer(left, right, "refex1", score="jaccard").predictions.equals(by_hand.predictions)


def test_graphs_without_edges_get_the_training_shares():
    bare = from_matrix(np.zeros((40, 40)), (np.arange(40) < 10).astype(int))
    result = al.transfer(bare, bare)
    assert result.predictions["p_c1"].to_numpy() == pytest.approx(0.25, abs=0.02)
    assert result.auc == 0.5
    assert result.features.empty
    assert "also a training graph" in result.notes[0]


def test_each_leading_feature_is_measured_alone_on_both_graphs(left, right):
    report = al.transfer(left, right, "refex1").features
    own = {"train_auc": (left, al.features(left, rounds=1)), "test_auc": (right, al.features(right, rounds=1))}
    assert report["importance"].is_monotonic_decreasing
    shared = [row for row in report.to_dict("records") if all(row["feature"] in bins for _, bins in own.values())]
    assert len(shared) > 3
    for row in shared:
        sign = 1 if row["direction"] == "higher" else -1
        for column, (graph, bins) in own.items():
            expected = roc_auc_score(graph.label_names == row["class"], sign * bins[row["feature"]])
            assert row[column] == pytest.approx(expected)


def test_link_across_layers_matches_columns_by_id():
    first, second = random_graph(1, nodes=60), random_graph(2, nodes=60)
    early, late = np.arange(60) < 50, np.arange(60) >= 5
    train, test = first.subgraph(early), second.subgraph(late)
    rows = [np.zeros((graph.node_count, 60)) for graph in (train, test)]
    rows[0][:, early], rows[1][:, late] = (g.weights.toarray() / g.weight.mean() for g in (train, test))
    expected = LogisticRegression(tol=1e-10, max_iter=1000).fit(rows[0], train.labels).predict_proba(rows[1])
    result = al.transfer(train, test, "link", same_nodes=True)
    assert (result.task, result.features) == ("across-layer", None)
    assert "easier" in result.notes[0]
    assert probabilities(result).to_numpy() == pytest.approx(expected, abs=2e-3)


def test_equal_ids_alone_do_not_make_layers():
    first, second = random_graph(1), random_graph(2)
    assert al.transfer(first, second, "refex1").task == "across-network"
    with pytest.raises(al.InputError, match=r"label-dependent.*same_nodes"):
        al.transfer(first, second, "link")
    layers = [replace(graph, population="a class") for graph in (first, second)]
    assert al.transfer(*layers, "link").task == "across-layer"
    with pytest.raises(al.InputError, match="label-dependent"):
        al.transfer([layers[0], random_graph(3)], layers[1], "link")


def test_what_cannot_work_is_refused_with_the_reason(left, right):
    for arguments, options, reason in (
        ((left, right, "prior-wvrn-relaxation"), {}, "label-dependent.*refex1"),
        ((left, left, "vote2"), {"same_nodes": True}, "label-dependent.*link"),
        ((left, right, "link"), {"same_nodes": True}, "no training graph has an id"),
        ((left.with_labels({}), right), {}, "no labelled node"),
        ((left.with_labels({"L0": "Kenyon cell"}), right), {}, "Two classes"),
        ((al.load("karate"), right), {}, "share none"),
        (([left, al.load("karate")], right.with_labels({})), {}, "fly-left and karate share no class"),
        (([], right), {}, "at least one"),
        (("fly-left", right), {}, "as `load` returns it"),
        ((left, right), {"seed": -1}, "seed"),
    ):
        with pytest.raises(al.InputError, match=reason):
            al.transfer(*arguments, **options)


def test_progress_can_stop_the_work(left, right):
    with pytest.raises(al.Stopped):
        al.transfer(left, right, progress=lambda done, total: False)


def test_a_plugin_may_bring_its_own_features(left, right):
    def degrees(graphs):
        assert not any(graph.labelled_count for graph in graphs)
        return [pd.DataFrame({"degree": graph.degree}) for graph in graphs]

    try:
        al.register_classifier("mine", node_features=degrees)(lambda graph: None)
        assert al.transfer(left, right, "mine").features["feature"].tolist() == ["degree"]
        al.register_classifier("mine", node_features=lambda graphs: degrees(graphs)[:1])(lambda graph: None)
        with pytest.raises(al.InputError, match="a table for each graph"):
            al.transfer(left, right, "mine")
    finally:
        CLASSIFIERS.remove("mine")


def test_a_classifier_is_admitted_for_what_it_can_do_and_not_for_its_name(fly, left, right):
    def refex2(graph):
        return al.get_classifier("harmonic").prepare(graph)

    with pytest.raises(al.InputError, match="refex2 is label-dependent"):
        al.transfer(left, right, refex2)
    unregistered = replace(al.get_classifier("refex2"), name="link")
    assert al.transfer(left, right, unregistered).predictions.equals(fly.predictions)


def test_a_score_that_needs_labels_is_refused(left, right):
    try:
        al.register_score("peek", uses_labels=True)(lambda edges: edges.common)
        with pytest.raises(al.InputError, match="learns from a graph's labels"):
            al.transfer(left, right, score="peek")
    finally:
        SCORES.remove("peek")


def test_the_command_gives_the_librarys_result(fly, tmp_path):
    out = tmp_path / "predictions.csv"
    found = table("transfer", "fly-left", "fly-right", "--classifier", "refex2", "--predictions", str(out))
    pd.testing.assert_frame_equal(found, fly.to_frame())
    pd.testing.assert_frame_equal(read_table(out.read_text()), fly.predictions, check_dtype=False)
    both = ("--classifier", "refex1", "--classifier", "refex2", "--predictions", str(out))
    assert table("transfer", "fly-left", "fly-right", *both)["classifier"].tolist() == ["refex1", "refex2"]
    assert read_table(out.read_text())["classifier"].value_counts().tolist() == [213, 213]


def test_the_command_labels_a_file_without_labels(fly, left, right, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, graph in (("left", left), ("right", right)):
        al.export.save_graph(graph, f"{name}.csv", nodes=f"{name}-nodes.csv")
    words = ("transfer", "left.csv", "right.csv", "--classifier", "refex2", "--predictions", "out.csv")
    for nodes in ("--train-nodes", "--nodes"):
        outcome = assortlab(*words, nodes, "left-nodes.csv", "--format", "csv")
        assert "no labels" in outcome.err and "No node has a class" not in outcome.err
        assert read_table(outcome.out)[["accuracy", "auc"]].isna().all(axis=None)
        assert read_table((tmp_path / "out.csv").read_text())["predicted"].equals(fly.predictions["predicted"])
    scored = table(*words, "--train-nodes", "left-nodes.csv", "--test-nodes", "right-nodes.csv")
    assert scored["auc"].item() == fly.auc
    pd.concat(map(pd.read_csv, ("left-nodes.csv", "right-nodes.csv"))).to_csv("both.csv", index=False)
    assert table(*words, "--nodes", "both.csv").equals(scored)
    pd.read_csv("both.csv").assign(size=lambda nodes: nodes.index % 7).to_csv("both.csv", index=False)
    outcome = assortlab(*words, "--nodes", "both.csv", "--label", "class", "--features", "size", "--format", "csv")
    assert read_table(outcome.out).equals(scored) and "No node has a class" not in outcome.err
    again = ("transfer", "left.csv", "left.csv", "--nodes", "left-nodes.csv")
    assert "ids in common" in refusal(*again)
    assert table(*again, "--same-nodes", "--classifier", "link")["task"].item() == "across-layer"


def test_accepted_predictions_in_a_shared_node_table_do_not_teach(left, right, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, graph in (("left", left), ("right", right)):
        al.export.save_graph(graph, f"{name}.csv", nodes=f"{name}-nodes.csv")
    nodes = pd.concat(map(pd.read_csv, ("left-nodes.csv", "right-nodes.csv")), ignore_index=True)
    is_accepted = nodes.index % 3 == 0
    nodes.assign(picked=np.where(is_accepted, "accepted", "")).to_csv("accepted.csv", index=False)
    nodes.assign(**{"class": nodes["class"].mask(is_accepted)}).to_csv("blank.csv", index=False)
    words = ("transfer", "left.csv", "right.csv", "--classifier", "refex1", "--label", "class", "--nodes")
    assert table(*words, "accepted.csv").equals(table(*words, "blank.csv"))


def test_the_command_refuses_before_it_works(tmp_path):
    out = str(tmp_path / "out.csv")
    assert "label-dependent" in refusal("transfer", "fly-left", "fly-right", "--classifier", "link")
    assert "different files" in refusal("transfer", "fly-left", "fly-right", "--predictions", out, "-o", out)
    assert "once for each" in refusal("transfer", "fly-left", "fly-right", "--train-nodes", out)
    assert "would not be read" in refusal("transfer", "fly-left", "fly-right", "--nodes", out)
    assert "rounds" in refusal("features", "karate", "--rounds", "0")


def test_the_features_and_homophily_commands():
    karate = al.load("karate")
    found = table("features", "karate", "--rounds", "2")
    pd.testing.assert_frame_equal(found, al.features(karate, rounds=2), check_dtype=False)
    pd.testing.assert_frame_equal(table("homophily", "karate"), al.homophily(karate), check_dtype=False)


@pytest.mark.parametrize("how", ["itself", "unweighted", "renamed", "part", "whole"])
def test_a_test_on_the_training_graph_gets_no_verdict(how):
    karate = al.load("karate")
    test = {
        "itself": karate,
        "unweighted": al.load("karate", weight="none"),
        "renamed": al.Graph.from_scipy(karate.weights[::-1, ::-1], labels=karate.label_names[::-1]),
        "part": karate.subgraph(np.arange(34) % 9 > 0),
        "whole": karate,
    }[how]
    result = al.transfer(karate.subgraph(np.arange(34) < 25) if how == "whole" else karate, test, "refex1")
    assert result.verdict == "This is no test of transfer." and "says nothing" in result.notes[0]
    assert set(result.features["fate"]) <= {"", "weak"}


def test_the_verdict_needs_enough_labelled_test_nodes(fly, left, right):
    assert fly.verdict == "What it learned carries over." and "holds" in set(fly.features["fate"])
    sure = fly.predictions.query("label == predicted").nlargest(150, "confidence").groupby("label").head(2).iloc[:4]
    few = al.transfer(left, right.with_labels(dict(zip(sure["node"], sure["label"], strict=True))))
    assert few.accuracy == 1 and few.verdict.startswith("Too few") and "holds" not in set(few.features["fate"])


def test_labels_that_are_noise_seldom_carry_over():
    random, alarms = np.random.default_rng(0), 0
    for _ in range(200):
        truth, scores = random.permutation(np.arange(16) % 2), random.random(16)
        auc = roc_auc_score(truth, scores)
        alarms += judge(auc, 1, 0.5, margin=auc_margin(truth), same_nodes=False).startswith("What it learned carries")
    assert alarms <= 10
