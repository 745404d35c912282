"""A rare class: its threshold, and its place at the top of the report."""

import re
import shlex

import pandas as pd
import pytest

import assortlab as al
from tests.support.command import assortlab, table
from tests.support.ranking import planted

WHOLE, CASES = planted(nodes=900, cases=70)
GRAPH = WHOLE.with_labels(pd.Series(WHOLE.label_names, WHOLE.ids)[list(al.known_ids(WHOLE, 0.4))])


def test_predict_defaults_to_auto():
    pd.testing.assert_frame_equal(al.predict(GRAPH), al.predict(GRAPH, "auto"))


@pytest.mark.parametrize("least", [0.05, 0.9])
def test_a_class_is_named_from_its_threshold_and_nowhere_else(least):
    result = al.predict(GRAPH, threshold={"case": least})
    assert (result["predicted"] == "case").tolist() == (result["p_case"] >= least).tolist()
    assert (result["predicted"] != al.predict(GRAPH)["predicted"]).any()
    pd.testing.assert_frame_equal(al.predict(GRAPH, threshold=least), result)


def test_below_its_threshold_a_node_gets_the_best_of_the_other_classes():
    fly = al.load("fly-left")
    result = al.predict(fly, "vote2", known=al.known_ids(fly, 0.3), threshold={"Kenyon cell": 1})
    others = result[[f"p_{name}" for name in fly.classes if name != "Kenyon cell"]][result["p_Kenyon cell"] < 1]
    assert result["confidence"][others.index].tolist() == pytest.approx(others.max(axis=1).tolist())


def test_the_estimate_is_that_of_the_thresholded_predictions():
    plain, eager = (al.trust.assess(GRAPH, threshold=least, random_labels=True) for least in (None, 0.01))
    right = (eager.predictions["predicted"] == "case") == eager.predictions["node"].isin(CASES)
    assert eager.expected.accuracy == pytest.approx(right.mean(), abs=0.08)
    assert eager.expected.accuracy < plain.expected.accuracy - 0.1
    assert eager.held_out.per_class()["recall"][0] > plain.held_out.per_class()["recall"][0]


def test_the_report_leads_with_the_rare_class_and_does_not_credit_the_class_sizes():
    result = al.trust.assess(GRAPH)
    report, predictions = al.export.prediction_report(result), result.predictions
    assert re.search(r"<tbody>\s*<tr><td>(\w+)</td>", report)[1] == predictions["node"][predictions["p_case"].idxmax()]
    assert f"add up to {predictions['p_case'].sum():.0f}" in report and "relied most on the sizes" not in report


def test_the_command_takes_the_threshold(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    al.export.save_graph(GRAPH, "mine-edges.csv", nodes="mine-nodes.csv")
    graph = al.load("mine-edges.csv", nodes="mine-nodes.csv")
    expected = al.predict(graph, threshold=0.05)["predicted"].tolist()
    recipe = al.export.recipe("predict", [("mine-edges.csv", {"nodes": "mine-nodes.csv"})], threshold={"case": 0.05})
    assert table(*shlex.split(recipe.command)[1:])["predicted"].tolist() == expected
    assert "`assortlab rank`" in assortlab("predict", "mine-edges.csv", "--nodes", "mine-nodes.csv").err


@pytest.mark.parametrize(
    ("threshold", "message"),
    [
        (0.2, "No class is rare"),
        ({"Chief": 0.2}, "no class 'Chief'"),
        ({"Officer": 20}, "from 0 to 1"),
        ({}, "one class"),
    ],
)
def test_a_bad_threshold_is_named(threshold, message):
    with pytest.raises(al.InputError, match=message):
        al.predict(al.load("karate"), known=["0", "33"], threshold=threshold)
