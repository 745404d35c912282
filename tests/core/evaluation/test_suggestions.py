"""Whom to label next, the lists that come back, and the estimate after them."""

import numpy as np
import pandas as pd
import pytest

import assortlab as al
from assortlab.evaluation.prediction import keeping
from tests.support.command import assortlab, read_table
from tests.support.graphs import from_matrix, random_graph

VOTE = "prior-wvrn-relaxation"


def knowing(whole, count, seed=0):
    return keeping(whole, np.random.default_rng(seed).permutation(whole.node_count) < count)


def answered(whole, asked):
    return asked.assign(label=whole.label_names[whole.index(asked["node"])])


def real_accuracy(whole, partly, classifier="auto"):
    return np.mean((al.classify(partly, classifier).predicted == whole.labels)[partly.labels < 0])


def test_suggestions_beat_random_labels_and_do_not_bias_the_estimate():
    whole, gains, errors = al.load("fly-left", directions=False), [], []
    for seed in range(5):
        partly = knowing(whole, 40, seed)
        for _ in range(3):
            partly = al.add_labels(partly, answered(whole, al.suggest(partly, 15, seed=seed)))
        real, held = real_accuracy(whole, partly), al.trust.hold_out(partly, "auto")
        gains.append(real - real_accuracy(whole, knowing(whole, 85, seed)))
        errors.append((held.right[held.counted].mean() - real, held.accuracy - real))
        assert held.expected().held_out <= 40 and "45 labels of nodes that the classifier found hard" in str(
            held.expected()
        )
    ours, naive = np.abs(np.mean(errors, axis=0))
    assert np.mean(gains) > 0.03 and ours < naive


@pytest.mark.parametrize("known", [0, 1, 12, 38, 40])
@pytest.mark.parametrize("density", [0, 0.2])
def test_suggestions_are_distinct_unlabelled_nodes_with_a_reason(known, density):
    partly = knowing(random_graph(0, density=density), known)
    asked = al.suggest(partly, 10, seed=3)
    assert asked["node"].is_unique and len(asked) == min(10, 40 - known)
    assert (partly.labels[partly.index(asked["node"])] < 0).all()
    assert asked["label"].isna().all() and all(asked["reason"])
    pd.testing.assert_frame_equal(asked, al.suggest(partly, 10, seed=3))


def test_hidden_labels_change_no_suggestion():
    graph, known = random_graph(1), np.arange(40) < 15
    other = graph.with_labels(np.where(known, graph.labels, 0))
    pd.testing.assert_frame_equal(al.suggest(graph, 8, known=known), al.suggest(other, 8, known=known))


def test_a_community_without_a_label_is_asked_about_first():
    part = random_graph(2, nodes=60, classes=2, density=0.4)
    graph = from_matrix(np.kron(np.eye(2), part.weights.toarray()), np.tile(part.labels, 2))
    asked = al.suggest(graph, 4, known=np.arange(120) < 40)
    assert (graph.index(asked["node"]) >= 60).all() and asked["reason"].str.startswith("Unlike any known").all()


def test_a_random_sample_settles_the_estimate_however_the_others_were_chosen():
    whole, covered = al.load("fly-left", directions=False), 0
    hubs = keeping(whole, whole.degree > 75)
    for seed in range(20):
        checked = al.add_labels(hubs, answered(whole, al.suggest(hubs, 40, random=True, seed=seed)))
        expected = al.trust.hold_out(checked, VOTE, enough=5).expected()
        assert expected.sampled and expected.held_out == 40 and "a random sample of 40" in str(expected)
        covered += expected.low <= real_accuracy(whole, checked, VOTE) <= expected.high
    assert covered >= 17


def test_skipping_the_hard_nodes_of_a_sample_does_not_flatter():
    whole = al.load("fly-left", directions=False)
    partly = knowing(whole, 40)
    asked = answered(whole, al.suggest(partly, 40, random=True))
    started, mostly = (al.add_labels(partly, asked.assign(label=asked["label"][:count])) for count in (5, 28))
    assert "5 of the 40 nodes in the random sample" in str(al.trust.hold_out(started, VOTE).expected())
    expected = al.trust.hold_out(mostly, VOTE).expected()
    assert expected.sampled and expected.low < 0.7 and "28 of the 40 nodes" in str(expected)
    assert not set(al.suggest(mostly, 500)["node"]) & set(asked["node"])


def test_a_list_is_read_as_people_fill_it_in():
    graph = al.load("karate").with_labels({"0": "Mr. Hi", "33": "Officer"})
    filled = pd.DataFrame({"Node": [1, 2, 3, 4, 0, 5], "LABEL ": [" officer", None, "Guest", "guest ", "Officer", "?"]})
    after = al.add_labels(graph, filled)
    names = after.label_names[after.index(filled["Node"])]
    assert list(names) == ["Officer", None, "Guest", "Guest", "Officer", None]


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"id": ["1"], "label": ["a"]}, "columns node and label, but has 'id' and 'label'. Rename"),
        ({"node": ["99"], "label": ["a"]}, "no node '99'"),
        ({"node": ["1", "1"], "label": ["a", "b"]}, "two labels"),
    ],
)
def test_a_bad_list_is_refused_with_its_cause(columns, cause):
    with pytest.raises(al.InputError, match=cause):
        al.add_labels(al.load("karate"), pd.DataFrame(columns))


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_the_loop_on_the_command_line(tmp_path, monkeypatch, suffix):
    monkeypatch.chdir(tmp_path)
    whole = al.load("fly-left", directions=False)
    al.export.save_graph(keeping(whole, whole.degree > 75), "edges.csv", nodes="nodes.csv")
    files = ("edges.csv", "--nodes", "nodes.csv")
    predict = ("predict", *files, "--classifier", VOTE)
    before = assortlab(*predict).err
    assert "cannot be estimated" in before and "resemble no labelled node" in before and "suggest --random" in before
    asked = read_table(assortlab("suggest", *files, "--random", "-n", 30, "--format", "csv").out)
    al.export.save_table(answered(whole, asked), f"filled.{suffix}")
    after = assortlab(*predict, "--labels", f"filled.{suffix}", "--report", "report.html").err
    assert "from a random sample of 30" in (tmp_path / "report.html").read_text("utf-8")
    assert "gives 30 new labels" in after and "from a random sample of 30" in after


def test_added_labels_obey_missing_and_the_command_says_what_it_hands_on(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    filled, karate = pd.DataFrame({"node": ["1", "2"], "label": ["unknown ", "Officer"]}), al.load("karate")
    partly = karate.with_labels({"0": "Mr. Hi", "3": "Mr. Hi", "32": "Officer", "33": "Officer"})
    after = al.add_labels(partly, filled, missing="Unknown")
    assert (after.classes, after.labelled_count) == (partly.classes, 5)
    filled.to_csv("filled.csv", index=False)
    al.export.save_graph(partly, "edges.csv", nodes="nodes.csv")
    pd.read_csv("nodes.csv").assign(pay=np.arange(34) + 70_000.5).to_csv("nodes.csv", index=False)
    words = ("edges.csv", "--nodes", "nodes.csv", "--missing", "Unknown", "--labels", "filled.csv")
    notes = assortlab("suggest", *words).err
    assert "gives 1 new label." in notes and "New classes" not in notes and ", pay." in notes
    words = ("predict", *words, "--classifier", "vote1", "--report", "report.html")
    for more in ((), ("--report-column", "pay")):
        assert ("“pay”" in assortlab(*words, *more).err) == bool(more)
        assert ("70020.5" in (tmp_path / "report.html").read_text("utf-8")) == bool(more)
    assert "no node column called 'wage'" in assortlab(*words, "--report-column", "wage").err
