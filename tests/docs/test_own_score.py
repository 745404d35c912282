"""The manual's plugin, in the dashboard."""

import networkx as nx
import numpy as np
import pytest

import assortlab as al
from tests.docs.examples import steps
from tests.support.dashboard import ROOT, app_test


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    ((name, code),) = (step[1:] for step in steps(ROOT / "docs" / "guide" / "plugins.md") if step[0] == "file")
    (path := tmp_path / name).write_text(code, "utf-8")
    monkeypatch.setenv("ASSORTLAB_PLUGINS", str(path))
    yield path
    al.plugins.unload(path)


def test_its_score_is_what_the_manual_says(plugin):
    al.plugins.load(plugin)
    graph, club = al.load("karate"), nx.karate_club_graph()
    ends = zip(graph.ids[graph.source].astype(int), graph.ids[graph.target].astype(int), strict=True)
    expected = [(len(nx.common_neighbors(club, a, b)) + 1) / np.sqrt(club.degree[a] * club.degree[b]) for a, b in ends]
    assert al.edge_scores(graph, "cosine_overlap") == pytest.approx(expected)


def test_its_methods_can_be_picked_and_an_edit_changes_the_result_on_the_next_run(plugin):
    def unreached():
        return next(metric.value for metric in app.metric if metric.label == "Unreached")

    app = app_test("Predict", dataset="karate", trial=True, ratio=0.5, score="cosine_overlap", classifier="soft_vote")
    assert "Cosine overlap" in app.selectbox(key="score").options and unreached() == "0"
    plugin.write_text(plugin.read_text("utf-8").replace("(edges.common + 1)", "0"), "utf-8")
    app.run()
    assert unreached() == "17"
    plugin.write_text("oops", "utf-8")
    assert "failed at line 1" in app.run().error[0].value
