"""The accuracy to expect, against the truth that was hidden from it."""

import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.special import erf
from scipy.stats import binomtest
from sklearn.metrics import precision_recall_fscore_support

import assortlab as al
from assortlab.classifiers.auto import model
from assortlab.evaluation.prediction import obstacle
from assortlab.labels.provenance import Provenance
from tests.support.graphs import as_networkx, from_matrix, graphs, random_graph

VOTE = "prior-wvrn-relaxation"


def keeping(graph, nodes):
    return graph.with_labels(np.where(np.isin(np.arange(graph.node_count), nodes), graph.labels, -1))


def true_accuracy(whole, partly):
    hidden = partly.labels < 0
    return np.mean(al.classify(partly, VOTE).predicted[hidden] == whole.labels[hidden])


def test_with_few_labels_each_fold_hides_one_of_every_class():
    whole = random_graph(0, density=0.3)
    known = np.concatenate([np.flatnonzero(whole.labels == code)[:3] for code in range(3)])
    graph = keeping(whole, known)
    held = al.trust.hold_out(graph, VOTE)
    assert sorted(held.nodes) == sorted(known)
    for place, node in enumerate(held.nodes):
        fold = held.nodes[place // 3 * 3 :][:3]
        assert sorted(graph.labels[fold]) == [0, 1, 2]
        chances = al.classify(keeping(graph, np.setdiff1d(known, fold)), VOTE).probabilities[node]
        assert held.confidence[place] == pytest.approx(chances.max())
        assert held.given_probability[place] == pytest.approx(chances[graph.labels[node]])


def test_the_tables_and_the_interval_are_scikit_learns_and_scipys():
    held = al.trust.hold_out(random_graph(1, nodes=120), VOTE)
    precision, recall, _, support = precision_recall_fscore_support(held.given, held.predicted)
    assert np.array_equal(held.confusion(), pd.crosstab(held.given, held.predicted))
    assert np.allclose(held.per_class()[["precision", "recall", "held_out"]].T, [precision, recall, support])
    # Two labels in three count, since the folds are not independent.
    interval = binomtest(int(held.right.sum()) * 10, 1200).proportion_ci(
        method="wilson", confidence_level=erf(1.96 * (15 / 2) ** 0.5)
    )
    assert held.expected()[:3] == pytest.approx((held.accuracy, interval.low, min(interval.high + 0.02, 1)), abs=1e-4)


def test_labels_without_a_pattern_are_not_called_predictable():
    graph = al.load("digits")
    expected = al.trust.hold_out(graph.with_labels(np.random.default_rng(0).permutation(graph.labels)), VOTE).expected()
    assert expected.accuracy < 0.14 and "not clearly better" in str(expected)


@pytest.mark.parametrize("name", ["digits", "fly-left"])
def test_the_estimate_is_near_the_truth(name):
    whole, errors, covered = al.load(name, directions=False), [], 0
    for seed in range(40):
        partly = keeping(whole, whole.index(al.known_ids(whole, 0.3, seed=seed)))
        expected, truth = al.trust.hold_out(partly, VOTE).expected(), true_accuracy(whole, partly)
        errors.append((expected.accuracy or np.nan) - truth)
        covered += expected.low <= truth <= expected.high
    assert abs(np.nanmean(errors)) < 0.03 and covered >= 34 and np.isnan(errors).sum() <= 6


def test_nothing_is_promised_for_nodes_out_of_reach():
    part = random_graph(2, nodes=100, classes=2, density=0.3)
    whole = from_matrix(np.kron(np.eye(2), part.weights.toarray()), np.tile(part.labels, 2))
    partly = keeping(whole, range(60))
    held = al.trust.hold_out(partly, VOTE)
    assert held.accuracy > 0.95
    expected = held.expected()
    assert expected.accuracy is None and expected.low < true_accuracy(whole, partly) < expected.high
    assert expected.basis == "unlike" and "closer to each other" in str(expected)
    assert al.classify(partly, VOTE).unfamiliar[100:].all()


def test_labels_known_in_one_region_only_do_not_flatter_the_estimate():
    whole = al.load("digits")
    partly = keeping(whole, list(nx.bfs_tree(as_networkx(whole), 0))[:400])
    held, truth = al.trust.hold_out(partly, VOTE), true_accuracy(whole, partly)
    assert held.accuracy - truth > 0.15
    assert held.expected().low <= truth and held.expected().tone == "caution"


@pytest.mark.parametrize("classifier", [VOTE, "auto"])
def test_guesses_between_level_classes_are_called_guesses(classifier):
    held = al.trust.hold_out(keeping(from_matrix(np.zeros((40, 40)), [0, 1] * 20), range(9)), classifier)
    assert not held.expected().beats_majority and held.suspects().empty


def test_planted_mistakes_head_the_suspects():
    graph = al.load("digits")
    planted = np.arange(0, graph.node_count, 90)
    labels = graph.labels.copy()
    labels[planted] = (labels[planted] + 5) % 10
    suspects = al.trust.hold_out(graph.with_labels(labels), VOTE).suspects()
    assert len(set(suspects["node"][:25]) & set(graph.ids[planted])) >= 17


def test_a_node_without_evidence_is_no_suspect():
    matrix = np.pad(np.kron(np.diag([1, 1]), 1 - np.eye(5)), (0, 2))
    held = al.trust.hold_out(from_matrix(matrix, [0] * 5 + [1] * 5 + [0, 1]), VOTE)
    assert 10 <= held.right.sum() < 12 and held.suspects().empty


def test_a_score_is_judged_both_ways():
    graph = random_graph(3, nodes=300, density=0.035)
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
    assert comparison.gain > 0 and comparison.tone == "hurts" and "macro-F1" in comparison.sentence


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


def partly_by(graph, key, share=0.35):
    return keeping(graph, np.argsort(key, kind="stable")[: round(share * graph.node_count)])


@pytest.mark.parametrize(("sign", "words"), [(-1, "more neighbours"), (1, "fewer neighbours")])
def test_labels_on_the_hubs_or_the_fringe_give_no_figure_anywhere(sign, words):
    whole = al.load("fly-left", directions=False)
    partly = partly_by(whole, sign * whole.degree)
    result = al.trust.assess(partly, "auto", score="pa", random_labels=True, compare=True)
    expected, table = result.expected, result.predictions
    assert expected.accuracy is None and expected.tone == "caution"
    assert (expected.basis, expected.low, expected.high) == ("unlike", 0, 1) and "%" not in str(expected)
    assert words in str(expected) and "Labelling 46 nodes drawn at random" in str(expected)
    assert table["unfamiliar"].mean() > 0.7 and table["confidence"].notna().all()
    held = result.held_out
    assert held.per_class()[["recall", "precision"]].isna().all(axis=None) and not held.confusion().to_numpy().any()
    assert np.isnan(result.comparison.gain) and "cannot be judged" in result.comparison.sentence
    assert not any(map(str.isdigit, result.comparison.sentence + result.suspects_note))
    assert not {"Right on its own", "Right when named"} & set(
        re.findall(">([^<>]+)<", al.export.prediction_report(result))
    )


@pytest.mark.data
@pytest.mark.parametrize("name", ["airports-europe", "wisconsin-cocite", "amherst41"])
def test_the_best_connected_third_promises_nothing_false(name):
    whole = al.load(name)
    partly = partly_by(whole, -whole.degree)
    result = al.trust.assess(partly, "auto")
    real = np.mean((result.classification.predicted == whole.labels)[partly.labels < 0])
    assert result.expected.accuracy is None and result.expected.low <= real <= result.expected.high


@pytest.mark.parametrize("classifier", [VOTE, "auto"])
def test_random_labels_seldom_raise_an_alarm(classifier):
    alarms = []
    for seed in range(8):
        random = np.random.default_rng(seed)
        for density in (0.02, 0.2, 1.2):
            graph = random_graph(seed, nodes=100, density=density).with_features(random.normal(size=(100, 4)))
            for share in (0.1, 0.35, 0.7):
                result = al.trust.assess(partly_by(graph, random.random(100), share), classifier)
                alarms.append((result.expected.accuracy is None, result.predictions["unfamiliar"].mean()))
    assert np.all(np.mean(alarms, axis=0) < [0.1, 0.01])


@pytest.mark.parametrize("seed", range(4))
def test_one_class_labelled_five_times_as_often_is_noticed(seed):
    graph = al.datasets.block_model(sizes=[1000, 1000], degree=8, homophily=0.7, seed=seed)
    known = np.random.default_rng(seed).random(2000) < np.where(graph.labels == 0, 0.25, 0.05)
    assert al.trust.hold_out(graph, "auto", known=known, random_labels=True).expected().basis == "unlike"


def test_one_known_node_with_a_rare_value_is_no_bias():
    graph = keeping(random_graph(0, nodes=400, density=0.03), np.random.default_rng(0).choice(400, 10, replace=False))
    flag = np.arange(400) == np.argmax(graph.labels >= 0)
    assert al.trust.hold_out(graph.with_features(flag[:, None]), VOTE).expected().basis == "cross-validated"


@pytest.mark.parametrize("column", ["age", "office"])
def test_known_nodes_that_differ_in_a_column_are_noticed(column):
    random = np.random.default_rng(0)
    age, office = random.normal(40, 10, 400), random.integers(20, size=400)
    columns = pd.DataFrame({"age": age, "office": [f"o{code}" for code in office], "noise": random.random(400)})
    partly = partly_by(
        random_graph(0, nodes=400, density=0.03).with_features(columns), age if column == "age" else office
    )
    expected = al.trust.hold_out(partly, VOTE).expected()
    assert expected.accuracy is None and f"the column {column!r}" in str(expected) and "noise" not in str(expected)
    assert al.predict(partly, VOTE)["unfamiliar"].mean() > 0.7


def per_class(graph, count):
    random = np.random.default_rng(0)
    members = (np.flatnonzero(graph.labels == code) for code in range(len(graph.classes)))
    return keeping(graph, np.concatenate([random.choice(nodes, count, replace=False) for nodes in members]))


def test_one_label_a_class_is_not_passed_off_as_mistakes():
    held = al.trust.hold_out(per_class(al.load("digits"), 1), "auto")
    assert held.expected()[:3] == (None, 0, 1) and "10 classes have only one label" in str(held.expected())
    assert held.suspects().empty and not held.confusion().to_numpy().any() and held.per_class()["recall"].isna().all()


def test_two_labels_a_class_are_not_underrated():
    whole = al.load("digits")
    partly = per_class(whole, 2)
    held = al.trust.hold_out(partly, VOTE)
    assert held.expected().low <= true_accuracy(whole, partly) and "may well do better" in str(held.expected())
    assert held.expected().accuracy > 0.65 and held.suspects().empty


def test_a_lone_label_beside_large_classes_is_no_mistake():
    whole = al.load("karate")
    graph = whole.with_labels(dict(zip(whole.ids, whole.label_names, strict=True)) | {"11": "Guest"})
    held = al.trust.hold_out(graph, VOTE)
    assert "11" not in [*graph.ids[held.nodes], *held.suspects()["node"]] and held.expected().accuracy > 0.9


def test_a_rare_class_counts_although_it_hardly_moves_the_accuracy():
    network = nx.random_regular_graph(30, 4000, seed=0)
    network.add_edges_from(nx.complete_graph(20).edges)
    labels = ["rare"] * 20 + ["usual"] * 3980
    graph = al.Graph.from_scipy(nx.to_scipy_sparse_array(network, range(4000)), labels=labels)
    plain, jaccard = (
        al.trust.hold_out(graph, "vote1", score=s, enough=1000, random_labels=True) for s in ("none", "jaccard")
    )
    assert "hardly any nodes of 'rare'" in str(plain.expected()) and plain.expected().tone == "caution"
    assert "would get 99.5%" in str(plain.expected()) and plain.suspects().empty
    assert jaccard.expected().tone == "good" and al.trust.compare(plain, jaccard).tone == "helps"


def test_known_takes_a_mask_or_ids():
    graph = al.load("karate")
    mask = np.arange(34) % 2 == 0
    pd.testing.assert_frame_equal(al.predict(graph, VOTE, known=mask), al.predict(graph, VOTE, known=graph.ids[mask]))
    by_mask, by_labels = (
        al.trust.hold_out(graph, VOTE, known=mask),
        al.trust.hold_out(keeping(graph, np.flatnonzero(mask)), VOTE),
    )
    assert by_mask.expected() == by_labels.expected()


def test_the_sources_show_what_columns_and_network_are_worth():
    random = np.random.default_rng(0)
    graph = random_graph(0, nodes=150, density=0.03)
    graph = graph.with_labels(random.permutation(graph.labels))
    columns = pd.DataFrame({"grade": graph.labels + random.normal(0, 0.3, 150), "same": 1})
    graph = keeping(graph.with_features(columns), range(90))
    assert al.trust.assess(graph, VOTE).sources is None
    result = al.trust.assess(graph, VOTE, enough=18, compare=True)
    accuracy = result.sources.set_index("source")["accuracy"]
    assert min(accuracy["Columns alone"], accuracy["Both"]) > 0.7 > 0.55 > accuracy["Network alone"]
    assert result.column_notes[0] == "Left unused: 'same', which is the same for every node."


def test_tables_carry_names_and_the_users_own_columns():
    edges, nodes = al.load("karate").to_pandas()
    nodes = nodes.assign(name="Member " + nodes["id"], predicted="earlier", age=nodes["id"].astype(int) + 20)
    graph = al.Graph.from_pandas(edges, nodes, id="id", label="class")
    table, suspects = al.predict(graph, VOTE, known=["0", "33"]), al.trust.hold_out(graph, VOTE).suspects()
    for frame in (table, suspects):
        assert list(frame)[:2] == ["node", "name"] and list(frame["name"]) == list("Member " + frame["node"])
        assert list(frame["age"]) == list(frame["node"].astype(int) + 20) and len(frame)
        assert set(frame["predicted (input)"]) == {"earlier"} and set(frame["predicted"]) <= set(graph.classes)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(graphs(loops=True), st.integers(0, 1000), st.sampled_from([0.2, 0.6, 1]), st.sampled_from([0, 0.3, 1]))
def test_any_labels_give_a_range_that_holds_its_figure(graph, seed, share, marked):
    random, count = np.random.default_rng(seed), graph.node_count
    kinds = np.array(["suggested", "accepted", "random sample", f"random sample from {count // 2} of 5 nodes"], object)
    marks = np.where(random.random(count) < marked, random.choice(kinds, count), None)
    graph = keeping(graph, np.flatnonzero(random.random(count) < share))
    graph = graph.given_provenance(Provenance().with_marks(np.arange(count), marks, graph.to_predict))
    assume(not obstacle(graph))
    with np.errstate(divide="raise", invalid="raise"):
        result = al.trust.assess(graph, [VOTE, "auto"][seed % 2], score="jaccard", random_labels=seed % 3 == 0)
    accuracy, low, high = result.expected[:3]
    assert 0 <= low <= (low if accuracy is None else accuracy) <= high <= 1
    assert (accuracy is None) == (result.expected.basis == "unlike")
    promises = result.expected.tone == "good" or "xpect" in str(result.expected)
    assert result.expected.basis == "measured" or not promises
    assert "nan" not in f"{result.expected} {result.comparison.sentence} {result.suspects_note}"


def test_only_a_declaration_turns_cross_validation_into_a_promise():
    whole = al.load("digits")
    known = al.known_ids(whole, 0.1)
    plain, declared = (
        al.trust.assess(whole, "auto", known=known, random_labels=word).expected for word in (False, True)
    )
    assert (plain.basis, plain.tone, declared.basis, declared.tone) == (
        "cross-validated",
        "caution",
        "measured",
        "good",
    )
    assert plain.headline.startswith("On your 180 labelled nodes it gets") and "only if" in plain.headline
    assert declared.headline.startswith("Expect about") and plain[:3] == pytest.approx(declared[:3])


@pytest.mark.parametrize(("share", "sampled", "fits"), [(0.2, 0, 1), (0.2, 50, 1), (0.8, 0, 1), (0.8, 50, 3)])
def test_predictions_with_their_estimate_and_report_take_at_most_three_fits(monkeypatch, share, sampled, fits):
    whole = al.datasets.block_model(sizes=[2000, 2000], degree=8, homophily=0.8)
    graph = keeping(whole, whole.index(al.known_ids(whole, share)))
    if sampled:
        asked = al.suggest(graph, sampled, random=True)
        graph = al.add_labels(graph, asked.assign(label=whole.label_names[whole.index(asked["node"])]))
    made, folds = [], model.Folds
    monkeypatch.setattr(model, "Folds", lambda *args, **options: made.append(1) or folds(*args, **options))
    result = al.trust.assess(graph, "auto")
    al.export.prediction_report(result)
    assert len(made) == fits and result.expected.held_out >= (sampled or 800)
    pd.testing.assert_frame_equal(result.predictions, al.predict(graph, "auto"))
    assert len(al.trust.hold_out(graph, "auto").nodes) == graph.labelled_count


@pytest.mark.parametrize("missing", [0, 3, 8])
def test_a_class_without_a_label_is_flagged_asked_about_and_left_unassigned(missing):
    whole = al.load("digits")
    absent = whole.labels == missing
    graph = keeping(whole, np.flatnonzero((np.random.default_rng(0).random(whole.node_count) < 0.2) & ~absent))
    result, absent = al.trust.assess(graph, "auto", random_labels=True, abstain=0.6), absent[graph.labels < 0]
    table = result.predictions
    assert result.expected.basis == "unlike" and table["confidence"].notna().all()
    assert table["unfamiliar"][absent].mean() > 0.5 > 0.1 > table["unfamiliar"][~absent].mean()
    assert list(table["predicted"].isna()) == list(table["unfamiliar"] | (table["confidence"] < 0.6))
    asked = al.suggest(graph, 20)[:10]
    assert asked["reason"].str.startswith("Unlike any").all() and missing in whole.labels[whole.index(asked["node"])]


def test_one_class_is_refused_and_pointed_to_ranking():
    graph = al.load("karate").with_labels({"0": "Mr. Hi", "1": "Mr. Hi"})
    for function in (al.predict, al.trust.assess, al.trust.hold_out):
        with pytest.raises(al.InputError, match=r"two classes.*al\.rank"):
            function(graph, "auto")


def test_a_column_that_names_the_class_is_asked_about_beside_the_headline():
    whole = random_graph(0, nodes=200, density=0.05)
    graph = keeping(whole, range(100))
    assert not al.trust.assess(graph, VOTE).expected.questions
    by_node = graph.with_features(pd.DataFrame({"closed": whole.labels == 1}))
    assert "'closed' all but names the class" in al.trust.assess(by_node, "auto").expected.sentences()[1]
    is_alike = whole.labels[whole.source] == whole.labels[whole.target]
    by_edge = al.Graph.from_scipy(graph.with_weights(1.0 + is_alike).to_scipy(), labels=graph.label_names)
    assert "gives the weights all but names" in al.trust.assess(by_edge, VOTE).expected.sentences()[1]


def test_trust_offers_no_internals_of_other_modules():
    assert not [name for name in ("FOLDS", "read_labels", "suggested", "with_node_columns") if hasattr(al.trust, name)]
