"""A backtest learns from the nodes before a date, and is scored on those after it."""

import numpy as np
import pandas as pd
import pytest

import assortlab as al
from assortlab.cli import main
from assortlab.masks import backtest_choices
from tests.support.command import table
from tests.support.files import read

EDGES, NODES = al.load("karate").to_pandas()
DAYS = pd.date_range("2024-01-01", periods=34).to_series(index=NODES.index).sample(frac=1, random_state=0).to_numpy()
NODES = NODES.assign(
    joined=pd.Series(DAYS).dt.strftime("%Y-%m-%d").mask(NODES.index == 5), year=2000 + NODES.index % 10
)
GRAPH = al.Graph.from_pandas(EDGES, NODES, label="class")
OPTIONS = {"scores": "none", "classifiers": "harmonic"}


@pytest.mark.parametrize("until", [None, "2024-01-28"])
def test_it_is_the_split_that_the_dates_give(until):
    dates = NODES.set_index("id")["joined"]
    known, tested = dates < "2024-01-21", (dates >= "2024-01-21") & (dates < (until or "2025"))
    text = "joined before 2024-01-21" + (f" until {until}" if until else "")
    found, by_hand = (
        al.evaluate(GRAPH, splits=text, **OPTIONS),
        al.evaluate(GRAPH, splits=known, test=tested, **OPTIONS),
    )
    assert found[["known", "tested", "splits"]].values.tolist() == [[known.sum(), tested.sum(), text]]
    pd.testing.assert_frame_equal(found.drop(columns="splits"), by_hand.drop(columns="splits"))
    assert set(al.known_ids(GRAPH, splits=text)) == set(dates.index[known])


def test_several_dates_make_a_rolling_backtest():
    found = al.evaluate(GRAPH, splits=["year before 2004 until 2006", "Year before 2006"], per_split=True, **OPTIONS)
    assert found[["known", "tested"]].values.tolist() == [[16, 6], [22, 12]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("joined before 2023-01-01", "to learn from.*from 2024-01-01 to 2024-02-03"),
        ("joined before 2025-01-01", "to test on"),
        ("joined before May", "such as 2024-01-31"),
        ("year before 2004-01-01", "give a number"),
        ("left before 2024-01-01", "no node column 'left'"),
        ("joined", "joined before 2024-01-31"),
    ],
)
def test_a_backtest_that_cannot_be_is_refused_with_the_reason(text, words):
    with pytest.raises(al.InputError, match=words):
        al.evaluate(GRAPH, splits=text)


def test_each_column_of_dates_offers_to_test_the_latest_nodes():
    offered = backtest_choices(GRAPH)
    assert [each.column for each in offered] == ["joined", "year"]
    assert all(0.25 < 1 - len(al.known_ids(GRAPH, splits=str(each))) / 34 < 0.4 for each in offered)


def test_the_command_can_leave_out_the_later_edges(tmp_path):
    is_late = np.arange(len(EDGES)) % 3 == 0
    EDGES.assign(date=np.where(is_late, "2024-03-01", "2024-01-01")).to_csv(tmp_path / "edges.csv", index=False)
    NODES.to_csv(tmp_path / "nodes.csv", index=False)
    words = ["evaluate", tmp_path / "edges.csv", "--nodes", tmp_path / "nodes.csv", "--score", "none"]
    words += ["--splits", "joined before 2024-01-21", "--edges-before", "2024-02-04"]
    found = table(*words, "--table", tmp_path / "table.md", "--chart", tmp_path / "chart.svg")
    for written in ("table.md", "chart.svg"):
        assert all(date in (tmp_path / written).read_text() for date in ("2024-01-21", "2024-02-04"))
    early = al.Graph.from_pandas(EDGES[~is_late], NODES, label="class")
    assert found["auc"].item() == al.evaluate(early, scores="none", splits="joined before 2024-01-21")["auc"].item()


@pytest.mark.parametrize("known", [{"splits": "year before 2004 until 2006"}, {"per_class": 3}])
def test_guessing_is_measured_on_the_tested_nodes(known):
    # The smaller class has five of the six nodes of these years.
    is_small = NODES.index.isin([0, 1, 2, 3, 4, 5, 14, 15, 24])
    graph = GRAPH.with_labels(dict(zip(NODES["id"], np.where(is_small, "small", "large"), strict=True)))
    row = al.evaluate(graph, runs=1, **known, **OPTIONS).iloc[0]
    sizes = graph.class_sizes - 3 if "per_class" in known else np.array([1, 5])
    assert row.majority == pytest.approx(sizes.max() / sizes.sum()) != graph.class_sizes.max() / 34
    assert row.error_reduction == pytest.approx((row.accuracy - row.majority) / (1 - row.majority))


def test_a_report_says_that_it_is_a_backtest_and_where_the_edges_end():
    edges = EDGES.assign(date=np.where(np.arange(len(EDGES)) % 3, "2024-01-01", "2024-03-01"))
    reading = read(edges.to_csv(index=False), NODES.to_csv(index=False), edges_before="2024-02-04").report()
    results = al.evaluate(reading.graph, splits="joined before 2024-01-21")
    page = al.export.reweighting_report(reading.graph, results, score="jaccard", reading=reading)
    assert "the nodes from before 2024-01-21 were known" in page and "edges from before 2024-02-04" in page


def test_the_command_says_when_the_tested_nodes_have_no_edges_yet(tmp_path, capsys):
    early = set(NODES["id"][NODES["joined"] < "2024-01-21"])
    EDGES[EDGES["source"].isin(early) & EDGES["target"].isin(early)].to_csv(tmp_path / "edges.csv", index=False)
    NODES.to_csv(tmp_path / "nodes.csv", index=False)
    files = [str(tmp_path / "edges.csv"), "--nodes", str(tmp_path / "nodes.csv")]
    main(["evaluate", *files, "--score", "none", "--splits", "joined before 2024-01-21"])
    said = capsys.readouterr().err
    assert "100% of the tested nodes have no path" in said and "too late" in said and "more known labels" not in said


def test_captions_give_the_dates():
    results = al.evaluate(GRAPH, splits="joined before 2024-01-21 until 2024-01-28")
    cells = results.assign(dataset="karate", seed=0, finished=True)
    for caption in (al.export.caption_of(cells), al.export.methods_table({"karate": results}).caption):
        assert "backtest by joined, known before 2024-01-21, tested until 2024-01-28" in caption


def test_a_verdict_says_that_it_is_of_a_backtest():
    assert "in the backtest" in str(al.verdict(al.evaluate(GRAPH, splits="joined before 2024-01-21"), score="jaccard"))
