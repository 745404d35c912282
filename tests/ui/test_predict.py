"""The Predict page shows what the library computes."""

import numpy as np
import pandas as pd
import pytest

import assortlab as al
from assortlab.classifiers.auto import model
from tests.support.dashboard import app_test
from ui.server import jobs

VOTE = "prior-wvrn-relaxation"


@pytest.fixture
def shared(tmp_path, monkeypatch):
    """Put a graph in the host's folder, and give its key."""
    monkeypatch.setenv("ASSORTLAB_FOLDER", str(tmp_path))

    def share(graph):
        al.export.save_graph(graph, tmp_path / "mine-edges.csv", nodes=tmp_path / "mine-nodes.csv")
        return "shared:mine"

    return share


def knowing(graph, ids):
    return graph.with_labels(np.where(np.isin(graph.ids, list(ids)), graph.labels, -1))


def opened(**settings):
    app = app_test("Predict", **settings)
    assert not app.exception
    return app


def pressed(app, key):
    assert not app.button(key=key).click().run().exception
    return app


def figures(app):
    return {metric.label: metric.value for metric in app.metric}


def table_with(app, column):
    (table,) = (frame.value for frame in app.dataframe if column in frame.value)
    return table


def messages(app):
    return " ".join(box.value for box in (*app.success, *app.info, *app.warning, *app.error))


def test_it_predicts_with_auto_and_says_what_to_expect(shared):
    whole = al.load("fly-left", directions=False)
    graph = knowing(whole, al.known_ids(whole, 0.4))
    app, held = opened(dataset=shared(graph)), al.trust.hold_out(graph, "auto")
    pd.testing.assert_frame_equal(table_with(app, "reached"), al.predict(graph, "auto"), check_dtype=False)
    pd.testing.assert_frame_equal(table_with(app, "recall"), held.per_class(), check_dtype=False)
    assert list(table_with(app, "reason")["node"]) == list(al.suggest(graph, 20)["node"])
    assert figures(app)["On labelled nodes"] == f"{held.expected().accuracy:.0%}"
    assert figures(app)["Nodes to label"] == "125"
    assert any("Auto relied on" in heading.value for heading in app.subheader)
    app.segmented_control(key="tab").set_value("suspects").run()
    assert list(table_with(app, "p_label")["node"]) == list(held.suspects()["node"])


def test_a_score_that_hurts_is_called_so_and_its_unreached_nodes_are_counted():
    app = opened(dataset="karate", score="cc", classifier=VOTE, trial=True, ratio=0.8)
    graph = al.load("karate")
    expected = al.predict(graph, VOTE, score="cc", known=al.known_ids(graph, 0.8))
    assert figures(app)["Unreached"] == str((~expected["reached"]).sum()) != "0"
    assert "Clustering coefficient hurts" in app.error[0].value
    assert figures(app.button(key="better-score").click().run())["Unreached"] == "0"


def test_a_trial_hides_labels_and_its_code_repeats_it():
    app = opened(dataset="fly-left", classifier=VOTE, trial=True, ratio=0.2, seed=3)
    shown, names = table_with(app, "hidden"), {}
    assert figures(app)["Really right"] == f"{(shown['predicted'] == shown['hidden']).mean():.1%}"
    predictions, suspects = app.code
    exec(predictions.value, names)
    pd.testing.assert_frame_equal(shown.drop(columns="hidden"), names["result"], check_dtype=False)
    exec(suspects.value, names)
    assert figures(app)["Accuracy to expect"] == f"{names['result'].expected().accuracy:.0%}"
    assert "fly-left, 42 of 209 labels known" in predictions.value and "seed 3" in suspects.value


def test_a_fully_labelled_graph_gets_its_labels_checked_and_every_score_tried():
    app = opened(dataset="karate", classifier=VOTE, every_score=True)
    assert figures(app)["Nodes to label"] == "0" and "Every node" in messages(app)
    assert "8" in list(table_with(app, "p_label")["node"])
    scores = [score.name for score in al.list_scores(al.load("karate"))]
    expected = [al.trust.hold_out(al.load("karate"), VOTE, score=score).expected().accuracy for score in scores]
    assert list(table_with(app, "verdict")["accuracy"] / 100) == pytest.approx(sorted(expected, reverse=True))


@pytest.mark.parametrize(("known", "words"), [([], "nothing to learn from"), (["0", "1"], "two classes")])
def test_too_few_labels_are_explained(shared, known, words):
    app = opened(dataset=shared(knowing(al.load("karate"), known)))
    assert words in messages(app) and not app.error and not app.success


def test_a_score_that_nobody_chose_raises_no_alarm(shared):
    graph = al.datasets.block_model(sizes=[150, 150], degree=5, homophily=0.9)
    assert al.trust.assess(graph, VOTE, score="jaccard").comparison.tone == "hurts"
    app = opened(dataset=shared(graph), classifier=VOTE)
    assert not app.error


def test_labels_on_the_hubs_are_not_shown_as_confident(shared):
    whole = al.load("fly-left", directions=False)
    app = opened(dataset=shared(knowing(whole, whole.ids[whole.degree > 75])))
    table = table_with(app, "reached")
    assert figures(app)["Accuracy"] == "Unknown" and not app.success
    assert figures(app)["Unfamiliar"] == str(table["unfamiliar"].sum()) != "0" and table["confidence"].notna().all()
    assert not [frame for frame in app.dataframe if {"recall", "alone", "accuracy"} & set(frame.value)]
    assert "more neighbours" in app.warning[0].value


def test_unknown_can_be_made_unlabelled(shared):
    whole = al.load("karate")
    labels = {
        node: "Unknown" if int(node) % 3 == 1 else name for node, name in zip(whole.ids, whole.label_names, strict=True)
    }
    app = opened(dataset=shared(whole.with_labels(labels)), classifier=VOTE)
    assert "11 of 34 labels read “Unknown”" in messages(app) and not app.success
    assert figures(pressed(app, "unlabel"))["Nodes to label"] == "11" and "Unknown" not in messages(app)


@pytest.mark.parametrize("upload_first", [False, True])
def test_added_labels_can_be_made_unlabelled_too(shared, upload_first):
    whole = al.load("karate")
    labels = dict(zip(whole.ids[::2], whole.label_names[::2], strict=True)) | {"2": "Unknown"}
    app = opened(dataset=shared(whole.with_labels(labels)), classifier=VOTE, tab="next")
    first, second = table_with(app, "reason")["node"][:2]
    if not upload_first:
        pressed(app, "unlabel")
    app.file_uploader[0].set_value(("list.csv", f"node,label\n{first},unknown\n{second},Officer".encode(), "text/csv"))
    assert f"Saved {1 + upload_first} label" in messages(app.run().run())
    if upload_first:
        pressed(app, "unlabel")
    assert "counts as a class" not in messages(app)
    assert figures(app)["Nodes to label"] == str(34 - len(labels))
    assert "Saved" not in messages(pressed(app, "undo"))


def test_the_page_says_which_columns_it_hands_on(tmp_path, shared):
    whole = al.load("karate")
    key = shared(knowing(whole, whole.ids[::2]))
    pd.read_csv(tmp_path / "mine-nodes.csv").assign(pay=whole.degree).to_csv(tmp_path / "mine-nodes.csv", index=False)
    app = opened(dataset=key, classifier=VOTE, tab="next")

    def caption(start):
        return next(each.value for each in app.caption if each.value.startswith(start))

    assert "pay" in caption("Whoever gets the list") and "pay" not in caption("It holds")
    app.multiselect(f"report-columns-{key}").set_value(["pay"]).run()
    assert "pay" in caption("It holds")


def test_a_sample_is_drawn_uploaded_and_undone(shared):
    whole = al.load("fly-left", directions=False)
    app = opened(dataset=shared(knowing(whole, whole.ids[whole.degree > 75])), classifier=VOTE, tab="check")
    left = int(figures(app)["Nodes to label"])
    sample = table_with(pressed(app, "draw-sample"), "reason")
    assert len(sample) == -(-left // 3) and sample["label"].isna().all() and "predicted" not in sample

    def upload(table):
        app.file_uploader[0].set_value(("list.csv", table.to_csv(index=False).encode(), "text/csv"))
        assert not app.run().exception

    upload(sample.assign(node="nobody", label="K"))
    assert "no node 'nobody'" in app.container(key="labelling").error[0].value
    upload(sample.assign(label=whole.label_names[whole.index(sample["node"])]))
    assert f"a random sample of {len(sample)}" in messages(app)
    assert figures(app)["Nodes to label"] == str(left - len(sample))
    assert figures(pressed(app, "undo"))["Accuracy"] == "Unknown"


def test_a_selected_node_gets_a_label_and_loses_it(shared):
    whole = al.load("karate")
    app = opened(dataset=shared(knowing(whole, whole.ids[::2])), classifier=VOTE, node="1", tab="added")
    assert any("You have added no label yet" in caption.value for caption in app.caption)
    next(box for box in app.selectbox if box.label == "Label of 1").set_value("Officer").run()
    added = table_with(pressed(app, "save-node"), "chosen")
    assert added[["node", "label"]].to_numpy().tolist() == [["1", "Officer"]] and figures(app)["Nodes to label"] == "16"
    assert figures(pressed(app, "remove-node"))["Nodes to label"] == "17"


def test_columns_are_weighed_and_unused_ones_named(tmp_path, shared):
    whole = al.load("karate")
    key = shared(knowing(whole, whole.ids[:24]))
    nodes = pd.read_csv(tmp_path / "mine-nodes.csv").assign(contacts=whole.degree, club="karate")
    nodes.to_csv(tmp_path / "mine-nodes.csv", index=False)
    app = opened(dataset=key, classifier=VOTE, by_source=True)
    assert list(table_with(app, "source")["source"]) == ["Columns alone", "Network alone", "Both"]
    assert any("Left unused: 'club'" in caption.value for caption in app.caption)
    assert "contacts" in table_with(app, "reached")


def test_slow_suggestions_wait_for_a_switch_unless_auto_was_chosen(shared, monkeypatch):
    whole = al.load("karate")
    graph = knowing(whole, whole.ids[::2])
    monkeypatch.setattr(jobs, "estimate", lambda graph, classifier, **_: 3.0 * (classifier == "auto"))
    app = opened(dataset=shared(graph), classifier=VOTE, score="jaccard", tab="next")
    assert not [frame for frame in app.dataframe if "reason" in frame.value]
    app.toggle(key="suggest").set_value(True).run()
    assert list(table_with(app, "reason")["node"]) == list(al.suggest(graph, 20, score="jaccard")["node"])


def test_how_the_labels_were_picked_is_asked_once_and_only_then_is_the_figure_green(shared):
    whole = al.load("digits")
    app = opened(dataset=shared(knowing(whole, al.known_ids(whole, 0.1, seed=1))))
    assert "On your 180 labelled nodes" in app.info[0].value and not app.success and "xpect" not in messages(app)
    assert "Expect about" in pressed(app, "declare-random").success[0].value
    assert not {"declare-random", "offer-sample"} & {button.key for button in app.button}
    assert not pressed(app, "undo").success
    assert len(table_with(pressed(app, "offer-sample"), "reason")) == 100
    assert "declare-random" not in {button.key for button in app.button}


def test_uploaded_predictions_are_accepted_until_the_user_vouches_for_them(shared):
    whole = al.load("digits")
    graph = knowing(whole, al.known_ids(whole, 0.1, seed=1))
    app, table = opened(dataset=shared(graph), tab="next"), al.predict(graph, "auto").sample(300, random_state=0)
    app.file_uploader[0].set_value(("predictions.csv", table.to_csv(index=False).encode(), "text/csv"))
    said = messages(app.run())
    assert "300 of them are our own predictions" in said and "On your 180 labelled nodes" in said
    assert figures(app)["Nodes to label"] == "1,317" and "On your 480 labelled" in messages(pressed(app, "vouch"))


def test_doubtful_nodes_can_be_left_unassigned(shared):
    whole = al.load("karate")
    graph = knowing(whole, whole.ids[::2])
    shown = table_with(opened(dataset=shared(graph), classifier=VOTE, unassigned=True, abstain=0.8), "reached")
    pd.testing.assert_frame_equal(shown, al.predict(graph, VOTE, abstain=0.8), check_dtype=False)
    assert 0 < shown["predicted"].isna().sum() < len(shown)


def test_a_column_that_names_the_class_is_asked_about_once(tmp_path, shared):
    whole = al.load("karate")
    key = shared(knowing(whole, whole.ids[:26]))
    nodes = pd.read_csv(tmp_path / "mine-nodes.csv").assign(left=whole.labels)
    nodes.to_csv(tmp_path / "mine-nodes.csv", index=False)
    app = opened(dataset=key)
    assert "all but names the class" in messages(app) and "all but" not in messages(pressed(app, "known-before-0"))


def test_the_page_fits_auto_once(shared, monkeypatch):
    whole, made, folds = al.load("fly-left"), [], model.Folds
    graph = knowing(whole, al.known_ids(whole, 0.4, seed=7))
    monkeypatch.setattr(model, "Folds", lambda *args, **options: made.append(1) or folds(*args, **options))
    app = opened(dataset=shared(graph), tab="next", node=graph.ids[graph.to_predict][0])
    assert len(made) == 1 and len(table_with(app, "reason")) == 20


def test_a_trial_that_keeps_one_class_says_what_to_change_on_the_page():
    (note,) = app_test("Predict", dataset="karate", trial=True, ratio=0.1).info
    assert note.value.endswith("needs two classes. Raise the labelled share in the sidebar, or try another seed.")


@pytest.mark.data
def test_the_figures_are_rounded_as_the_headline_is():
    app = opened(dataset="polblogs", trial=True)
    (accuracy,) = (metric for metric in app.metric if metric.label == "Accuracy to expect")
    assert f"about {accuracy.value} of the predictions to be right ({accuracy.delta}," in messages(app)
    assert f"would get {figures(app)['Always guessing']}" in messages(app)
