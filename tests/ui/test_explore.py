"""Explore, through AppTest."""

import json

import pytest

import assortlab as al
from tests.support.dashboard import app_test


def numbers(app):
    assert not app.exception
    return {metric.label: metric.value for metric in app.metric}


def expected(graph, score, classifier, ratio, **options):
    before, after = al.evaluate(graph, scores=["none", score], classifiers=classifier, ratios=ratio, **options)[
        "accuracy"
    ]
    return f"{before:.3f} → {after:.3f}"


def test_it_opens_on_digits_with_a_result():
    app, digits = app_test(), al.load("digits")
    found, before, after = numbers(app), al.assortativity(digits), al.assortativity(al.reweight(digits, "jaccard"))
    assert found["Edge assortativity"] == f"{before.edge:.3f} → {after.edge:.3f}"
    assert found["Node assortativity"] == f"{before.node:.3f} → {after.node:.3f}"
    assert found["Accuracy at 10% labelled"] == expected(digits, "jaccard", "prior-wvrn-relaxation", 0.1)
    assert "Jaccard helps" in app.success[0].value
    lines = [trace for trace in json.loads(app.get("plotly_chart")[0].proto.spec)["data"] if "name" in trace]
    assert [line["name"] for line in lines] == ["Original", "Jaccard", "Always the largest class (0.10)"]
    assert lines[1]["x"] == [0.05, 0.1, 0.2, 0.35, 0.5, 0.65]


def test_it_says_when_reweighting_hurts():
    app = app_test(dataset="karate", score="cc", ratio=0.35)
    assert "Clustering coefficient hurts" in app.error[0].value
    assert "without a neighbour" in app.error[0].value


def test_each_picker_changes_the_result_and_the_link():
    app = app_test(dataset="karate", runs=20, seed=3)
    app.selectbox(key="score").select("aa").run()
    app.slider(key="power").set_value(2.0).run()
    app.select_slider(key="floor").set_value(0.01).run()
    for part, name in {"local": "uniform", "relational": "cdrn", "inference": "iterative"}.items():
        app.selectbox(key=part).select(name).run()
    app.select_slider(key="ratio").set_value(0.5).run()
    score, classifier = "aa:power=2,floor=0.01", "uniform-cdrn-iterative"
    assert numbers(app)["Accuracy at 50% labelled"] == expected(
        al.load("karate"), score, classifier, 0.5, runs=20, seed=3
    )
    assert numbers(app_test(**app.query_params)) == numbers(app)


@pytest.mark.parametrize("name", [entry.name for entry in al.list_classifiers() if "-" not in entry.name])
def test_every_other_classifier_is_offered(name):
    app = app_test(dataset="karate", runs=3, ratios=0.35, ratio=0.35)
    app.selectbox(key="classifier").select(name).run()
    assert numbers(app)["Accuracy at 35% labelled"] == expected(al.load("karate"), "jaccard", name, 0.35, runs=3)


@pytest.mark.parametrize("metric", ["auc", "macro_f1", "error_reduction"])
def test_the_curves_follow_the_metric(metric):
    app = app_test(dataset="karate", runs=5, score="none", metric=metric, ratios=[0.2, 0.5], ratio=0.2)
    line = json.loads(app.get("plotly_chart")[0].proto.spec)["data"][1]
    assert line["y"] == pytest.approx(al.evaluate(al.load("karate"), scores="none", ratios=[0.2, 0.5], runs=5)[metric])


@pytest.mark.parametrize(
    "setting",
    [
        {"score": "nope"},
        {"score": "cn:power=x"},
        {"classifier": "a-b-c"},
        {"ratio": 35},
        {"ratios": "nan"},
        {"runs": 0},
    ],
)
def test_a_bad_link_gets_a_message_and_the_default(setting):
    app = app_test(dataset="karate", **setting)
    assert "cannot be used here" in app.warning[0].value
    assert numbers(app) == numbers(app_test(dataset="karate"))


def test_a_graph_left_without_edges_shows_no_nan():
    app = app_test(dataset="karate", score="jaccard:power=1e6", runs=5)
    assert numbers(app)["Edge assortativity"].endswith("→ undefined")
    assert not any("nan" in element.value.lower().split() for element in (*app.error, *app.metric, *app.caption))


@pytest.mark.data
def test_the_switch_counts_self_loops_as_the_paper_did():
    app = app_test(dataset="texas-link", runs=2)
    assert numbers(app)["Edge assortativity"].endswith("0.316")
    assert numbers(app.toggle(key="loops").set_value(True).run())["Edge assortativity"].endswith("0.504")
