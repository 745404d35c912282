"""Links to another graph, another column as the class, and what a result is called."""

from urllib.parse import parse_qs

import pytest

from tests.support.dashboard import app_test

SIZE = 600


@pytest.fixture
def town(tmp_path, monkeypatch):
    edges = "".join(f"{node},{(node + step) % SIZE}\n" for node in range(SIZE) for step in (1, 2))
    nodes = "".join(f"{node},{'ab'[node // 300]},{2000 + node // 70},school {node // 2}\n" for node in range(SIZE))
    (tmp_path / "town-edges.csv").write_text("source,target\n" + edges)
    (tmp_path / "town-nodes.csv").write_text("id,class,year,school\n" + nodes)
    monkeypatch.setenv("ASSORTLAB_FOLDER", str(tmp_path))
    return "shared:town"


@pytest.fixture
def app(town):
    return app_test(dataset=town, runs=2, classifier="vote1")


def captions(app):
    return " ".join(caption.value for caption in app.caption).replace("\\", "")


def test_an_example_keeps_nothing_of_the_graph_before_it(app):
    app.selectbox("class-column").select("year").run()
    link = next(link for link in app.get("page_link") if "karate" in link.proto.query_string)
    wanted = parse_qs(link.proto.query_string)
    app.query_params.clear()
    app.query_params.update(wanted)
    assert not [error for error in app.run().error if "hurts" not in error.value]
    assert set(app.query_params) == {"dataset", "score", "ratio", "edges"}


def test_a_column_with_too_many_values_is_not_offered_as_the_class(app):
    assert app.selectbox("class-column").options == ["class", "year"]


def test_a_caption_names_the_class_its_bins_the_score_and_the_classifier(app):
    said = captions(app.selectbox("class-column").select("year").run())
    assert "year is cut into 4 classes: 2000 to 2001, " in said
    assert "town, class year in 4 bins, Jaccard, Vote of friends, " in said
    assert "Jaccard, Vote of friends, 10% labelled, 2 runs, seed 0. The vertical line is the present strength" in said


@pytest.mark.parametrize(
    ("page", "settings", "method"),
    [
        ("Compare", {"methods": "chosen", "classifiers": "vote1", "scores": "jaccard"}, "Vote of friends"),
        ("Compare", {"methods": "chosen", "classifiers": ["vote1", "vote2"], "scores": "jaccard"}, "2 classifiers"),
        ("Predict", {"classifier": "vote1", "trial": True}, "Vote of friends"),
    ],
)
def test_every_download_names_the_class_and_the_classifier(town, page, settings, method):
    app = app_test(page, dataset=town, bins=4, runs=2, ratios=0.35, **settings, **{"class": "year"})
    sources = [caption.value.replace("\\", "") for caption in app.caption if caption.value.startswith("From town")]
    named = [source for source in sources if source.startswith("From town, class year in 4 bins, ")]
    assert named == sources and len(named) >= 3
    assert all(method in source for source in named)


@pytest.mark.parametrize(("page", "switch"), [("Explore", "strengths"), ("Predict", "every_score")])
def test_slow_work_that_was_switched_on_for_one_graph_does_not_start_on_the_next(page, switch):
    app = app_test(page, dataset="karate", runs=2, ratios="", classifier="vote1", **{switch: True})
    assert switch in app.query_params
    assert switch not in app.selectbox(key="dataset").select("fly-left").run().query_params
