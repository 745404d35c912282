"""The Predict page shows what the library computes."""

import numpy as np
import pandas as pd
import pytest

import assortlab as al
from tests.support.dashboard import app_test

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


def figures(app):
    return {metric.label: metric.value for metric in app.metric}


def table_with(app, column):
    (table,) = (frame.value for frame in app.dataframe if column in frame.value)
    return table


def messages(app):
    return " ".join(box.value for box in (*app.success, *app.info, *app.warning, *app.error))


def test_it_predicts_with_auto_and_says_what_to_expect(shared):
    whole = al.load("fly-left")
    graph = knowing(whole, al.known_ids(whole, 0.4))
    app, held = opened(dataset=shared(graph)), al.trust.hold_out(graph, "auto")
    pd.testing.assert_frame_equal(table_with(app, "reached"), al.predict(graph, "auto"), check_dtype=False)
    pd.testing.assert_frame_equal(table_with(app, "recall"), held.per_class(), check_dtype=False)
    assert list(table_with(app, "p_label")["node"]) == list(held.suspects()["node"])
    assert figures(app)["Accuracy to expect"] == f"{held.expected().accuracy:.1%}"
    assert figures(app)["Nodes to label"] == "125"
    assert any("Auto relied on" in heading.value for heading in app.subheader)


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
    (code,) = app.code
    exec(code.value, names)
    pd.testing.assert_frame_equal(shown.drop(columns="hidden"), names["result"], check_dtype=False)


def test_a_fully_labelled_graph_gets_its_labels_checked_and_every_score_tried():
    app = opened(dataset="karate", classifier=VOTE, every_score=True)
    assert figures(app)["Nodes to label"] == "0" and "Every node" in messages(app)
    assert "8" in list(table_with(app, "p_label")["node"])
    scores = [score.name for score in al.list_scores()]
    expected = [al.trust.hold_out(al.load("karate"), VOTE, score=score).expected().accuracy for score in scores]
    assert list(table_with(app, "verdict")["accuracy"] / 100) == pytest.approx(expected)


@pytest.mark.parametrize(("known", "words"), [([], "nothing to learn from"), (["0", "1"], "two classes")])
def test_too_few_labels_are_explained(shared, known, words):
    app = opened(dataset=shared(knowing(al.load("karate"), known)))
    assert words in messages(app) and not app.error and not app.success
