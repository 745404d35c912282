"""Explore, through AppTest."""

import re
from functools import partial

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import assortlab as al
from tests.support.dashboard import app_test
from tests.support.pages import figure, series


def numbers(app):
    assert not app.exception
    return {metric.label: metric.value for metric in app.metric}


def expected(graph, score, classifier, ratio, **options):
    before, after = al.evaluate(graph, scores=["none", score], classifiers=classifier, ratios=ratio, **options)[
        "accuracy"
    ]
    return f"{before:.3f} → {after:.3f}"


@pytest.fixture(scope="module")
def at_the_defaults():
    return numbers(app_test(dataset="karate"))


def said(app):
    return " ".join(part.value for part in (*app.success, *app.info, *app.error, *app.markdown, *app.caption))


@pytest.fixture
def staff(tmp_path, monkeypatch):
    """A graph in the host's folder, with a split, a number and a category beside a class that half its nodes lack."""
    club = nx.karate_club_graph()
    nx.to_pandas_edgelist(club)[["source", "target"]].to_csv(tmp_path / "staff-edges.csv", index=False)
    nodes = pd.DataFrame({"id": list(club), "class": [side for _, side in club.nodes(data="club")]})
    nodes["split"] = np.where(nodes["id"] % 4 < 2, "train", "test")
    nodes["age"], nodes["floor"] = 20.5 + nodes["id"] % 17, np.where(nodes["id"] < 12, "up", "down")
    nodes.assign(**{"class": nodes["class"].where(nodes["id"] % 2 == 0)}).to_csv(
        tmp_path / "staff-nodes.csv", index=False
    )
    monkeypatch.setenv("ASSORTLAB_FOLDER", str(tmp_path))
    return lambda **options: al.load(tmp_path / "staff-edges.csv", nodes=tmp_path / "staff-nodes.csv", **options)


def test_it_opens_on_digits_with_a_result():
    app, digits = app_test(), al.load("digits")
    found, before, after = numbers(app), al.assortativity(digits), al.assortativity(al.reweight(digits, "jaccard"))
    assert found["Edge assortativity"] == f"{before.edge:.3f} → {after.edge:.3f}"
    assert found["Node assortativity"] == f"{before.node:.3f} → {after.node:.3f}"
    assert found["Accuracy at 10% labelled"] == expected(digits, "jaccard", "prior-wvrn-relaxation", 0.1)
    assert "Jaccard helps" in app.success[0].value
    assert "Predict nodes' classes from their links" in app.markdown[0].value
    curves = figure(app, "curves")["data"]
    assert series(curves, "x") == {name: [0.05, 0.1, 0.2, 0.35, 0.5, 0.65] for name in ("Original", "Jaccard")}
    assert curves[-1]["name"] == "Always the largest class (0.10)"


@pytest.mark.data
def test_the_verdict_and_the_numbers_go_by_the_datasets_usual_metric():
    app = app_test(dataset="minesweeper", classifier="vote1", runs=6, ratios="")
    assert "AUC at 10% labelled" in numbers(app) and "AUC at 10% labelled" in said(app)


def test_a_graph_with_few_labels_is_tried_with_most_of_them(staff, tmp_path):
    nodes = pd.read_csv(path := tmp_path / "staff-nodes.csv")
    nodes.assign(**{"class": nodes["class"].where(nodes["id"] > 8)}).to_csv(path, index=False)
    assert "Accuracy at 65% of the labels" in numbers(app_test(dataset="shared:staff", runs=2))


def test_the_pictures_accuracy_leaves_out_the_validation_nodes(staff, tmp_path):
    nodes = pd.read_csv(path := tmp_path / "staff-nodes.csv")
    nodes.assign(split=nodes["split"].mask(nodes["id"] % 8 == 2, "validation")).to_csv(path, index=False)
    app = app_test(dataset="shared:staff", splits="column:split")
    (view,) = (one for one in app.get("bidi_component") if one.proto.component_name == "graph_view")
    sent = re.findall(rb'"accuracy":([\d.]+)', view.proto.bytes)
    assert [float(one) for one in sent] == pytest.approx(al.evaluate(staff(), splits="split")["accuracy"].tolist())


def test_it_says_when_reweighting_hurts():
    app = app_test(dataset="karate", score="cc", ratio=0.35)
    assert "Clustering coefficient hurts" in app.error[0].value
    assert "without a neighbour" in app.error[0].value
    assert "Of all the weight" in said(app) and "Of all the weight" not in app.error[0].value


def test_each_picker_changes_the_result_and_the_link():
    app = app_test(dataset="karate", runs=20, seed=3)
    app.selectbox(key="score").select("aa").run()
    app.select_slider(key="power").set_value(2.0).run()
    app.select_slider(key="floor").set_value(0.01).run()
    for part, name in {"local": "uniform", "relational": "cdrn", "inference": "iterative"}.items():
        app.selectbox(key=part).select(name).run()
    app.select_slider(key="ratio").set_value(0.5).run()
    score, classifier = "aa:power=2,floor=0.01", "uniform-cdrn-iterative"
    assert numbers(app)["Accuracy at 50% labelled"] == expected(
        al.load("karate"), score, classifier, 0.5, runs=20, seed=3
    )
    assert numbers(app_test(**app.query_params)) == numbers(app)


@pytest.mark.parametrize(
    "name", [entry.name for entry in al.list_classifiers() if "-" not in entry.name and not entry.needs_features]
)
def test_every_other_classifier_is_offered(name):
    app = app_test(dataset="karate", runs=1, ratios=0.35, ratio=0.35)
    app.selectbox(key="classifier").select(name).run()
    assert numbers(app)["Accuracy at 35% labelled"] == expected(al.load("karate"), "jaccard", name, 0.35, runs=1)


@pytest.mark.parametrize("metric", ["auc", "macro_f1", "error_reduction"])
def test_the_curves_follow_the_metric(metric):
    app = app_test(dataset="karate", runs=5, score="none", metric=metric, ratios=[0.2, 0.5], ratio=0.2)
    (line,) = series(figure(app, "curves")["data"]).values()
    assert line == pytest.approx(al.evaluate(al.load("karate"), scores="none", ratios=[0.2, 0.5], runs=5)[metric])


@pytest.mark.parametrize(
    "setting",
    [
        {"score": "nope"},
        {"score": "cn:power=x"},
        {"classifier": "a-b-c"},
        {"ratio": 35},
        {"ratios": "nan"},
        {"runs": 0},
        {"splits": "published"},
        {"classifier": "sgc"},
    ],
)
def test_a_bad_link_gets_a_message_and_the_default(setting, at_the_defaults):
    app = app_test(dataset="karate", **setting)
    assert "cannot be used here" in app.warning[0].value
    assert numbers(app) == at_the_defaults


def test_a_graph_left_without_edges_shows_no_nan():
    app = app_test(dataset="karate", score="jaccard:power=1e6", runs=5)
    assert numbers(app)["Edge assortativity"].endswith("→ –")
    assert not any("nan" in element.value.lower().split() for element in (*app.error, *app.metric, *app.caption))


@pytest.mark.data
def test_the_switch_counts_self_loops_as_the_paper_did():
    app = app_test(dataset="texas-link", runs=2)
    assert numbers(app)["Edge assortativity"].endswith("0.316")
    assert numbers(app.toggle(key="loops").set_value(True).run())["Edge assortativity"].endswith("0.504")


def test_so_many_a_class():
    app = app_test(dataset="karate", runs=8, splits="per_class", per_class=3)
    before, after = al.evaluate(al.load("karate"), per_class=3, runs=8)["accuracy"]
    assert numbers(app)["Accuracy, 3 known a class"] == f"{before:.3f} → {after:.3f}"
    assert "with 6 known nodes" in said(app)


def test_a_split_in_a_column_and_a_share_of_the_labels(staff):
    app = app_test(dataset="shared:staff", runs=8, ratio=0.35)
    assert "Accuracy at 35% of the labels" in numbers(app)
    assert "6 of the 17 nodes that have a label, or 18% of all 34" in said(app)
    app.selectbox(key="splits").select("column:split").run()
    before, after = al.evaluate(staff(), splits="split")["accuracy"]
    assert numbers(app)["Accuracy, the split in split"] == f"{before:.3f} → {after:.3f}"


def test_a_column_of_numbers_becomes_the_class_in_bins_of_the_visitors_choice(staff):
    app = app_test(dataset="shared:staff", runs=2, ratios="")
    table = al.column_assortativity(staff(), ["none", "jaccard"])
    for bars, (_, rows) in zip(figure(app, "columns")["data"], table.groupby("score", sort=False), strict=True):
        assert bars["x"] == pytest.approx(rows["assortativity"].tolist())
    app.number_input(key="number_of_bins").set_value(3).run()
    app.selectbox(key="class-column").select("age").run()
    for bins in (3, 2):
        app.number_input(key="number_of_bins").set_value(bins).run()
        mixing = al.assortativity(staff(label="age", bins=bins))
        assert numbers(app)["Edge assortativity"].startswith(f"{mixing.edge:.3f}")
        assert any(f"bins={bins}" in code.value for code in app.code)


def test_it_says_whether_the_assortativity_is_chance_and_that_the_classifier_has_collapsed():
    app, fly = app_test(dataset="fly-left", runs=8, ratios=""), al.load("fly-left")
    for graph, key in ((fly, "chance-before"), (al.reweight(fly, "jaccard"), "chance-after")):
        null = al.null_assortativity(graph)
        assert null.sentence in said(app).replace("\\", "")
        assert f"informativeness is {al.assortativity(graph).informativeness:.3f}" in said(app)
        assert sum(figure(app, key)["data"][0]["y"]) == 1000
    assert "collapsed" in app.info[0].value
    edge = sorted(al.assortativity_table(fly)["edge"], reverse=True)
    assert figure(app, "every-score")["data"][0]["x"] == pytest.approx(edge)
    assert edge[-1] < 0


def test_the_picture_is_of_a_split_that_knows_both_classes():
    club = al.load("karate")
    sides = [len(set(club.labels[club.index(al.known_ids(club, 0.1, split=split))])) for split in range(9)]
    app = app_test(dataset="karate", runs=9, ratios="")
    assert f"Split {sides.index(2) + 1} of 9, with 3 known nodes: the first that knows more" in said(app)
    assert "all of one class" in said(app_test(dataset="karate", runs=9, ratios="", split=1))


def test_a_score_that_is_slow_on_this_graph_waits_to_be_asked(tmp_path, monkeypatch):
    one, other = np.triu_indices(800, 1)
    pd.DataFrame({"source": one, "target": other}).to_csv(tmp_path / "clique-edges.csv", index=False)
    pd.DataFrame({"id": range(800), "class": ["a", "b"] * 400}).to_csv(tmp_path / "clique-nodes.csv", index=False)
    monkeypatch.setenv("ASSORTLAB_FOLDER", str(tmp_path))
    app = app_test(dataset="shared:clique", runs=1, ratios="", score="none", classifier="vote1")
    assert "Clustering coefficient" in app.toggle(key="all_scores").label
    assert "Jaccard" in set(app.dataframe[0].value["score"]) - {"Clustering coefficient"}
    assert "Clustering coefficient" not in set(app.dataframe[0].value["score"])


@pytest.mark.data
def test_published_splits_with_the_benchmarks_own_metric():
    app = app_test(dataset="minesweeper", splits="published+validation", classifier="vote1")
    table = al.evaluate(al.load("minesweeper"), classifiers="vote1", splits="published+validation")
    assert [bar["x"][0] for bar in figure(app, "curves")["data"]] == pytest.approx(table["auc"].tolist())
    assert "published+validation splits, 10 runs" in said(app)


def test_the_strength_curves_are_those_of_the_library():
    fly, scores = al.load("fly-left"), ["none", *(f"equivalence:k=5,strength={step / 4}" for step in range(1, 5))]
    app = app_test(dataset="fly-left", score="equivalence:k=5", ratio=0.35, runs=6, strengths=True)
    accuracy, mixing = (figure(app, f"strength-{name}")["data"][-1]["y"] for name in ("accuracy", "edge"))
    assert accuracy == pytest.approx(al.evaluate(fly, scores=scores, ratios=0.35, runs=6)["accuracy"].tolist())
    assert mixing == pytest.approx(al.assortativity_table(fly, scores)["edge"].tolist())
    app.select_slider(key="k").set_value(3).run()
    app.selectbox(key="score").select("ppr").run()
    assert app.query_params["score"] in ("ppr:k=3", ["ppr:k=3"])


def test_best_learns_from_the_known_labels_of_the_pictures_split():
    fly = al.load("fly-left")
    app = app_test(dataset="fly-left", score="best", ratio=0.35, ratios=0.35, runs=6, split=3)
    chosen = al.ScoreSetting.parse(al.best_score(fly, known=al.known_ids(fly, 0.35, split=2)).score)
    assert f"Best score chooses {chosen.title}" in app.success[0].value.replace("\\", "")
    measuring = next(code.value for code in app.code if "assortativity_table" in code.value)
    assert str(chosen) in measuring and "best" not in measuring
    assert numbers(app)["Accuracy at 35% labelled"] == expected(fly, "best", "prior-wvrn-relaxation", 0.35, runs=6)


def test_the_verdict_goes_by_the_metric_of_the_curves():
    app = app_test(dataset="karate", score="cc", ratio=0.35, runs=8, metric="average_precision")
    assert "average precision at 35" in app.error[0].value and "Average precision at 35% labelled" in numbers(app)


def test_the_parts_below_the_picture_do_not_choose_the_best_score_again(staff, monkeypatch):
    measured = []
    monkeypatch.setattr(al, "assortativity_table", partial(noting_scores, measured, al.assortativity_table))
    app = app_test(dataset="shared:staff", score="best", ratio=0.5, ratios="", runs=2)
    assert measured and "best" not in measured
    assert "▶ Best score" in set(app.dataframe[0].value["score"])
    assert "Best score" not in [bars["name"] for bars in figure(app, "columns")["data"]]


def noting_scores(measured, measure, graph, scores, **options):
    measured += scores
    return measure(graph, scores, **options)
