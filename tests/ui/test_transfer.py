"""The Transfer page, the generator and the advice on homophily, without a browser."""

import json

import pytest
from streamlit.testing.v1 import AppTest

import assortlab as al
from tests.support.dashboard import PATIENCE, app_test
from tests.support.pages import series, traces, words


def opened(page="Transfer", **settings):
    app = app_test(page, **{"splits": 1} | settings)
    assert not app.exception
    return app


def metrics(app):
    return {metric.label: metric.value for metric in app.metric}


@pytest.fixture
def no_data(monkeypatch):
    monkeypatch.delenv("ASSORTLAB_DATA", raising=False)


def test_the_page_shows_the_librarys_numbers():
    left, right = al.load("fly-left"), al.load("fly-right")
    app, expected = opened(seed=3, score="jaccard"), al.transfer(left, right, "auto", seed=3, score="jaccard")
    assert metrics(app)["AUC"] == f"{expected.auc:.3f}"
    assert "Does what is learned on fly-left hold on fly-right?" in words(app).replace("\\", "")
    assert f"{expected.accuracy:.1%} of fly-right" in app.subheader[0].value
    assert expected.features["meaning"][0][1:] in words(app)
    [[within, across]] = traces(app)
    assert (across["text"][0], across["base"] + across["x"][-1]) == ("cannot transfer", pytest.approx(expected.auc))
    alone = al.evaluate(right, scores="jaccard", classifiers="link", ratios=0.5, runs=1, seed=3, stratified=True)
    assert within["base"] + within["x"][0] == pytest.approx(alone["auc"].item())


def test_figure_1_has_a_curve_for_link_and_each_depth():
    panels = traces(opened(transfer_view="figure1", transfer_classifier="refex1"))
    assert [len(series(panel)) for panel in panels] == [5, 5]


def test_predictions_cover_the_test_graph_under_plain_headings():
    (table,) = opened(transfer_view="predictions").dataframe
    headings = [json.loads(table.proto.columns)[name].get("label") for name in table.value]
    assert len(table.value) == 213
    assert headings[:4] == ["Node", "Predicted", "Confidence", "True class"] and "P(Kenyon cell)" in headings


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"transfer_classifier": "link"}, "turn on “Same nodes”"),
        ({"test": "karate"}, "share none"),
        ({"train": []}, "Choose"),
    ],
)
def test_an_impossible_task_gets_its_reason(settings, reason):
    app = opened(**settings)
    assert reason in app.error[0].value and "same_nodes" not in app.error[0].value.replace("\\", "")
    assert app.selectbox(key="test")


@pytest.mark.data
def test_months_are_called_the_easier_task_and_admit_link():
    app = opened().pills(key="example").set_value("Months").run()
    assert "across-layer" in words(app) and "easier" in words(app)
    expected = al.transfer(*map(al.load, ("reality-mining-2004-10", "reality-mining-2004-11")), "auto")
    assert metrics(app)["AUC"] == f"{expected.auc:.3f}"
    assert all(map(float, traces(app)[0][1]["text"]))


@pytest.mark.data
def test_several_training_graphs_give_an_estimate():
    app = opened(train=["airports-europe", "airports-brazil"], test="airports-usa")
    assert "Trained on the others" in words(app)
    assert app.dataframe[0].value["graph"].tolist() == ["airports-europe", "airports-brazil"]


def test_a_graph_that_is_not_here_is_offered(no_data):
    assert "Download it in the sidebar" in words(opened(test="mit8"))


def test_a_test_on_the_training_graph_gets_no_verdict():
    app = opened(train="karate", test="karate")
    assert "carries over" not in words(app) and "[holds]" not in words(app) and "no test of transfer" in words(app)


def panel(module, *arguments):
    def script(module, arguments):
        from importlib import import_module

        from ui.server import shell

        with shell.page("Data"):
            import_module(f"ui.{module}").show(*arguments)

    app = AppTest.from_function(script, args=(module, arguments), default_timeout=PATIENCE).run()
    assert not app.exception
    return app


def test_the_generator_follows_its_sliders():
    app = panel("data.generator")
    app.slider(key="sbm_size_A").set_value(200)
    app.slider(key="sbm_degree").set_value(10).run()
    expected = al.datasets.block_model(sizes=[200, 1000], degree=10)
    assert f"| Mean degree | 10.00 | {2 * expected.edge_count / 1200:.2f} |" in words(app)
    app.slider(key="sbm_size_A").set_value(50)
    app.slider(key="sbm_size_B").set_value(50)
    assert "at most" in app.slider(key="sbm_degree").set_value(100).run().error[0].value


def test_two_step_methods_are_offered_only_where_they_suit():
    assert not panel("widgets.homophily", al.load("karate")).button
    app = panel("widgets.homophily", al.datasets.block_model(degree=20, homophily=0.2))
    assert "Two-step methods suit" in words(app)
    assert app.button(key="use-vote2").click().run().query_params["classifier"] in ("vote2", ["vote2"])


def test_scores_that_learn_are_not_offered_and_a_link_to_one_still_gives_a_result():
    app = opened("Transfer", score="best", transfer_view="predictions")
    assert app.selectbox("score").value == "none" and "Best score" not in app.selectbox("score").options
    assert "learns from a graph's labels" in words(app) and app.metric
