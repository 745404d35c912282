"""The Compare and Papers pages, without a browser."""

import re

import pytest

import assortlab as al
from tests.support.dashboard import app_test
from tests.support.studies import write_study

CHOSEN = {"methods": "chosen", "scores": ["jaccard", "pa"], "classifiers": ["prior-wvrn-relaxation", "vote2"]}


def opened(page, **settings):
    app = app_test(page, **settings)
    assert not app.exception and not app.error
    return app


def tables(app):
    return "".join(element.proto.body for element in app.get("html") if 'class="figures' in element.proto.body)


def words(app):
    elements = (*app.subheader, *app.markdown, *app.caption, *app.info)
    return " ".join(element.value for element in elements).replace("\\", "")


def test_compare_shows_what_evaluate_gives():
    app = opened("Compare", dataset="fly-left", ratio=0.5, runs=6, seed=2, **CHOSEN)
    settings = {"scores": ["none", *CHOSEN["scores"]], "classifiers": CHOSEN["classifiers"], "runs": 6, "seed": 2}
    expected = al.evaluate(al.load("fly-left"), ratios=[0.5], **settings).sort_values("accuracy", ascending=False)
    board = app.dataframe[0].value
    for column in ("accuracy", "gain", "won"):
        assert board[column].fillna(0).tolist() == pytest.approx((100 * expected[column]).tolist())
    assert f"{expected['accuracy'].max():.1%}" in app.subheader[0].value
    assert "The best of 6 cells is an optimistic estimate" in words(app) and "Spearman" in words(app)
    assert tables(app).count("opens-explore") == 6


def test_compare_needs_a_classifier():
    assert (
        "at least one classifier"
        in app_test("Compare", dataset="karate", methods="chosen", classifiers=[]).error[0].value
    )


def test_long_work_waits_for_a_button(monkeypatch):
    monkeypatch.setattr("ui.server.jobs.estimate", lambda graph, classifiers, splits: 600)
    app = opened("Compare", dataset="karate", runs=3, seed=77, **CHOSEN)
    assert not app.dataframe
    next(button for button in app.button if button.label.startswith("Compute")).click().run()
    assert len(app.dataframe[0].value) == 6 and app.button[0].label.startswith("Compute the curves")


def test_a_sweep_in_the_hosts_folder_is_open_to_all_and_links_only_to_the_very_graph(tmp_path, monkeypatch):
    datasets = ["fly-left", {"dataset": "karate", "weight": "none"}]
    frame = al.sweeps.run(write_study(tmp_path, datasets=datasets), output=tmp_path / "results.csv")
    monkeypatch.setenv("ASSORTLAB_FOLDER", str(tmp_path))
    assert "has 1 sweep for all" in words(opened("Compare", dataset="karate", runs=2, **CHOSEN))
    app = opened("Compare", results="sweep", sweep_ratio=0.5)
    expected = frame.query("dataset == 'fly-left' and ratio == 0.5")["accuracy"]
    assert sorted(app.dataframe[0].value["accuracy"]) == pytest.approx(sorted(100 * expected))
    assert len(re.findall(r"opens-explore[^>]*dataset=fly-left[^>]*runs=5&amp;seed=3", tables(app))) == 6

    app.selectbox("sweep_dataset").select("2").run()
    assert "opens-explore" not in tables(app) and "do not open in Explore" in words(app)


def test_an_upload_that_is_no_sweep_gets_a_message():
    app = opened("Compare", results="sweep")
    assert "Open the results of a sweep" in words(app)
    app.file_uploader[0].set_value(("edges.csv", b"source,target\na,b\n", "text/csv")).run()
    assert not app.exception and "is not a table from" in app.error[0].value


def test_papers_without_data_shows_only_the_published_values(tmp_path, monkeypatch):
    monkeypatch.setenv("ASSORTLAB_DATA", str(tmp_path))
    monkeypatch.setenv("ASSORTLAB_CACHE", str(tmp_path))
    app = opened("Papers")
    assert app.subheader[0].value == "The published values" and words(app).count("Not computed yet") == 3
    assert all(value in tables(app) for value in ("0.44210", "0.7362", "13,062")) and "✓" not in tables(app)


@pytest.mark.data
def test_papers_reports_the_cells_that_match():
    app = opened("Papers")
    assert app.subheader[0].value.startswith("132 of 144 assortativity cells equal")
    assert (tables(app).count('class="explained'), tables(app).count("≈")) == (10, 10)
    assert "Jaccard raises edge assortativity on 12 of 12 graphs" in words(app)
