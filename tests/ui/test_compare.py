"""The Compare page, without a browser."""

import re

import pytest

import assortlab as al
from tests.support.dashboard import ROOT, app_test
from tests.support.pages import figure, opened, series, tables, words
from tests.support.studies import write_study

CHOSEN = {
    "methods": "chosen",
    "scores": ["jaccard", "pa"],
    "classifiers": ["prior-wvrn-relaxation", "vote2"],
    "ratios": [],
}


def test_compare_shows_what_evaluate_gives():
    app = opened("Compare", dataset="fly-left", ratio=0.5, runs=6, seed=2, **CHOSEN)
    settings = {"scores": ["none", *CHOSEN["scores"]], "classifiers": CHOSEN["classifiers"], "runs": 6, "seed": 2}
    expected = al.evaluate(al.load("fly-left"), ratios=[0.5], **settings).sort_values("accuracy", ascending=False)
    board = app.dataframe[0].value
    for column in ("accuracy", "gain", "won"):
        assert board[column].fillna(0).tolist() == pytest.approx((100 * expected[column]).tolist())
    assert f"{expected['accuracy'].max():.1%}" in app.subheader[0].value
    assert "Which score and classifier suit this graph?" in words(app)
    assert "The best of 6 cells is an optimistic estimate" in words(app)
    assert len(series(figure(app, "gains")["data"])) > 10 and "spearman" in app.dataframe[-1].value
    assert tables(app).count("opens-explore") == 6


def test_compare_needs_a_classifier():
    assert (
        "at least one classifier"
        in app_test("Compare", dataset="karate", methods="chosen", classifiers=[]).error[0].value
    )


def test_long_work_waits_for_a_button(monkeypatch):
    monkeypatch.setattr("ui.server.jobs.estimate", lambda *arguments, **options: 600)
    app = opened("Compare", dataset="karate", runs=3, seed=77, **CHOSEN | {"ratios": 0.5})
    assert not app.dataframe
    next(button for button in app.button if button.label.startswith("Compute")).click().run()
    assert len(app.dataframe[0].value) == 6
    assert any(button.label.startswith("Compute the curves") for button in app.button)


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


def test_it_opens_on_a_few_plainly_named_methods_with_auto():
    app = opened("Compare", dataset="karate", ratios=[], runs=6)
    board = app.dataframe[0].value
    assert board["classifier"].nunique() == 6 and "Auto" in set(board["classifier"])
    assert board["accuracy"].is_monotonic_decreasing
    assert not re.search("wvrn|prn|cdrn", re.sub("<[^>]*>", " ", tables(app)) + words(app) + board.to_string())


def test_without_a_score_there_is_no_verdict_on_reweighting():
    app = opened("Compare", dataset="karate", ratio=0.5, **CHOSEN | {"scores": []})
    assert "does not pay" not in words(app) and "says nothing about reweighting" in words(app)


@pytest.mark.parametrize(
    ("settings", "options"),
    [
        ({"splits": "per_class", "per_class": 3, "runs": 6}, {"per_class": 3, "runs": 6}),
        ({"ratio": 0.5, "runs": 6, "baseline": "vote2+pa"}, {"ratios": 0.5, "runs": 6, "baseline": "vote2+pa"}),
        pytest.param({"dataset": "chameleon", "splits": "published"}, {"splits": "published"}, marks=pytest.mark.data),
    ],
)
def test_splits_and_baselines_give_evaluates_gains_and_intervals(settings, options):
    settings = {"dataset": "fly-left"} | settings
    app = opened("Compare", **CHOSEN | settings)
    methods = {"scores": ["none", *CHOSEN["scores"]], "classifiers": CHOSEN["classifiers"]}
    expected = al.sweeps.leaderboard(al.evaluate(al.load(settings["dataset"]), **methods, **options))
    compared = ~al.evaluation.is_baseline(expected)
    for column in ("gain", "gain_low", "gain_high"):
        assert app.dataframe[0].value[column].dropna().tolist() == pytest.approx(list(100 * expected[column][compared]))
    names = {}
    exec(app.code[0].value, names)
    assert sorted(names["result"]["gain"]) == pytest.approx(sorted(expected["gain"]))


def test_a_dataset_that_goes_by_auc_is_shown_by_it(tmp_path):
    cells = al.sweeps.run(write_study(tmp_path, datasets=["fly-left"], ratios=[0.5], runs=6)).assign(metric="auc")
    app = opened("Compare", results="sweep")
    app.file_uploader[0].set_value(("results.csv", al.export.table_bytes(cells), "text/csv")).run()
    board, ranked = app.dataframe[0].value, cells.sort_values("auc", ascending=False).query("score != 'none'")
    assert board["auc"].is_monotonic_decreasing and f"{cells['auc'].max():.1%} AUC" in app.subheader[0].value
    assert board["gain"].dropna().tolist() == pytest.approx(list(100 * ranked["auc_gain"]))
    assert all(f"AUC {auc:.1%}" in tables(app) for auc in cells["auc"]) and "Percentages are AUC" in words(app)


def test_a_column_of_ones_own_graph_gives_the_split(tmp_path, monkeypatch):
    edges, nodes = al.load("karate").to_pandas()
    edges.to_csv(tmp_path / "club-edges.csv", index=False)
    nodes[["id", "class"]].assign(part=["train", "test"] * 17).to_csv(tmp_path / "club-nodes.csv", index=False)
    monkeypatch.setenv("ASSORTLAB_FOLDER", str(tmp_path))
    app = opened("Compare", dataset="shared:club", splits="column:part", **CHOSEN)
    graph = al.load(tmp_path / "club-edges.csv", nodes=tmp_path / "club-nodes.csv")
    expected = al.evaluate(graph, scores=["none", "jaccard", "pa"], classifiers=CHOSEN["classifiers"], splits="part")
    assert sorted(app.dataframe[0].value["accuracy"]) == pytest.approx(sorted(100 * expected["accuracy"]))
    assert "only 1 split" in app.subheader[0].value and "column%3Apart" in tables(app)


def test_further_graphs_give_the_table_for_a_paper_and_ranks(capsys):
    app = opened("Compare", dataset="karate", also=["fly-left", "karate"], ratio=0.5, runs=6, **CHOSEN)
    names = {}
    exec(next(code.value for code in app.code if "methods_table" in code.value), names)
    table, printed = al.export.methods_table(names["result"]), capsys.readouterr().out
    assert list(table.frame) == ["karate", "fly-left", "Mean rank"] and "p_holm" in printed
    assert all(f">{cell}<" in tables(app) and cell in printed for cell in table.frame.to_numpy().flat)
    assert app.dataframe[1].value["mean_rank"].tolist() == al.sweeps.mean_ranks(names["result"])["mean_rank"].tolist()


def test_unfinished_results_are_marked_and_get_no_verdict(tmp_path):
    al.sweeps.run(write_study(tmp_path, runs=6), output=tmp_path / "results.csv")
    app = opened("Compare", results="sweep")
    for name, lines in (("results.csv", 5), ("results.csv.cells", 9)):
        cut = b"".join((tmp_path / name).read_bytes().splitlines(keepends=True)[:lines])
        app.file_uploader[0].set_value((name, cut, "text/plain")).run()
        assert not app.exception and not app.error and "unfinished" in app.warning[0].value
        assert app.subheader[0].value.startswith("Best so far") and "does not pay" not in words(app)


@pytest.mark.parametrize("name", ["results.csv", "results.csv.cells", "unfinished.csv.cells"])
def test_the_files_of_the_first_release_open(name):
    app = opened("Compare", results="sweep")
    content = (ROOT / "tests/core/sweeps/released" / name).read_bytes()
    app.file_uploader[0].set_value((name, content, "text/plain")).run()
    assert not app.exception and not app.error and len(app.dataframe[0].value)
    assert ("unfinished" in words(app)) == name.startswith("unfinished")


def test_a_slow_classifier_is_tried_on_the_original_graph_while_its_scores_wait(monkeypatch):
    def estimate(graph, classifiers, *, splits, scores=("none",)):
        return 40 * len(scores) * ([classifiers] if isinstance(classifiers, str) else classifiers).count("vote2")

    monkeypatch.setattr("ui.server.jobs.estimate", estimate)
    app = opened("Compare", dataset="karate", runs=3, seed=78, **CHOSEN)
    assert len(app.dataframe[0].value) == 4 and app.subheader[0].value.startswith("Best so far") and not app.code
    assert any(button.label.startswith("Compute the heat map: 2 cells") for button in app.button)
