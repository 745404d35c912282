"""The Papers page, without a browser."""

import json

import pytest

import assortlab as al
from tests.support.dashboard import app_test
from tests.support.pages import figure, opened, series, tables, traces, words


@pytest.fixture
def no_data(tmp_path, monkeypatch):
    monkeypatch.setenv("ASSORTLAB_DATA", str(tmp_path))
    monkeypatch.setenv("ASSORTLAB_CACHE", str(tmp_path))


@pytest.mark.parametrize(("part", "value"), [("edge", "0.44210"), ("table4", "0.7362"), ("table1", "13,062")])
def test_without_data_only_the_published_values_are_shown(no_data, part, value):
    app = opened("Papers", part=part)
    assert app.subheader[0].value == "The published values" and words(app).count("No verdict yet") == 3
    assert value in tables(app) and "✓" not in tables(app)


@pytest.mark.data
def test_the_cells_that_match_are_reported_and_the_others_explained():
    app = opened("Papers")
    assert app.subheader[0].value.startswith("132 of 144 assortativity cells equal")
    assert "Jaccard raises edge assortativity on 12 of 12 graphs" in words(app)
    for part, explained in (("edge", 5), ("node", 5), ("table1", 8)):
        app = opened("Papers", part=part)
        assert (tables(app).count('class="explained'), tables(app).count("≈")) == (explained, explained)
    assert "the seventh is “other”" in words(app)


def test_a_stopped_run_gets_no_badge_and_no_code(netkit_folder):
    next(al.paper1.Run(al.paper1.load(), al.paper1.saved_results()).compute())
    app = opened("Papers", part="table4")
    assert words(app).count("No verdict yet") == 3 and "unfinished" in words(app)
    assert "Spearman" not in app.subheader[0].value and "paper1.run" not in app.code[0].value


@pytest.mark.data
def test_the_second_papers_three_claims_hold():
    app = opened("Papers", paper=2)
    assert words(app).count("[Holds]") == 3
    assert len(traces(app)) == 5
    assert all(name in words(app) for name in ("WithinNW_final", "SBM_instance", "notebooks", "without numbers"))
    assert words(app).count("Sources of the published values") == 3
    columns = json.loads(app.dataframe[0].proto.columns)
    assert columns["published"]["label"] == "Published AUC" and columns["dataset"]["width"] >= 100


def test_without_the_data_the_published_values_and_a_download_are_offered(no_data):
    app = opened("Papers", paper=2)
    assert words(app).count("No verdict yet") == 3 and "0.98 on sbm" in words(app)
    assert app.button(key="download-schools") and app.button(key="download-months")
    assert [trace["x"][0] for trace in traces(app)[-1] if trace["type"] == "scatter"] == [0.494, 0.491, 0.488, 0.477]


@pytest.mark.parametrize("part", ["table1", "edge", "node", "table4", "loops"])
def test_every_table_can_be_saved(netkit_folder, part):
    assert {"Excel", "LaTeX"} <= {button.proto.label for button in opened("Papers", part=part).get("download_button")}


def test_figure_1_has_a_plainly_named_panel_for_each_classifier(netkit_folder):
    al.paper1.run()
    app = opened("Papers", part="figure1")
    titles = [figure(app, f"figure1-{panel}")["layout"]["title"]["text"].replace("<br>", " ") for panel in range(24)]
    assert titles == [al.get_classifier(name).title for name in al.paper_classifiers()]


def test_the_shipped_graphs_alone_give_figures_on_assortativity_and_accuracy_but_no_verdict(no_data, monkeypatch):
    monkeypatch.setattr(al.rewiring, "graph_names", lambda: ["karate", "fly-left"])
    monkeypatch.setattr(al.rewiring, "CLASSIFIERS", ("vote1", "vote2"))
    app = opened("Papers", paper="rewiring")
    assert words(app).count("No verdict yet") == 2 and "Spearman's coefficient runs from" in words(app)
    assert list(series(figure(app, "gains")["data"])) == ["Vote of friends", "Vote of friends of friends"]


def test_the_first_graphs_gains_are_shown_while_the_next_is_computed(no_data, monkeypatch):
    monkeypatch.setattr(al.rewiring, "graph_names", lambda: ["fly-left", "karate"])
    monkeypatch.setattr(al.rewiring, "CLASSIFIERS", ("vote1",))
    compute = al.sweeps.Sweep.compute

    def only_karate(sweep, **options):
        if "karate" not in sweep.graphs:
            raise al.InputError("Stopped here.")
        return compute(sweep, **options)

    monkeypatch.setattr(al.sweeps.Sweep, "compute", only_karate)
    app = app_test("Papers", paper="rewiring")
    assert "Stopped here" in app.error[0].value and "From karate" in words(app) and figure(app, "gains")["data"]
