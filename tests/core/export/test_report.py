"""What the reports say. tests/browser/test_report.py opens them."""

import base64
import html
import io
import re
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest

import assortlab as al
from assortlab.export.report import prediction, rendering
from tests.support.graphs import random_graph

KARATE = al.load("karate")


def text_of(page):
    return " ".join(html.unescape(re.sub(r"<style>.*</style>|<[^>]*>", " ", page, flags=re.DOTALL)).split())


def test_a_reweighting_report_has_the_verdict_and_figures_of_its_results():
    results, mixing = al.evaluate(KARATE, ratios=[0.2, 0.5], runs=20), al.assortativity_table(KARATE)
    page = al.export.reweighting_report(
        KARATE, results, score="jaccard", ratio=0.5, reading=["From a book."], code="a<b"
    )
    text, (before, after) = text_of(page), results.query("ratio == 0.5").itertuples()
    assert str(al.verdict(results, mixing, score="jaccard", ratio=0.5)) in text
    assert f"50% {before.accuracy:.1%} {after.accuracy:.1%} −{-100 * after.gain:.1f}" in text
    assert all(
        words in text for words in ("From a book.", "a<b", "Assortativity 0.783 0.8", "Edges between classes 11")
    )
    assert page.count("<circle") == 2 * 34 and "image/svg+xml" in page


@pytest.mark.parametrize(
    ("grid", "score", "words"),
    [
        ({"per_class": 2}, "jaccard", "Splits: 2 per class, seed 0"),
        ({"ratios": [0.5]}, "none", "How well can the nodes"),
        ({"scores": ["none", "aa:floor=0.1"], "ratios": [0.5], "runs": 1}, "aa:floor=0.1", "cannot be judged"),
    ],
)
def test_a_reweighting_report_takes_a_sweeps_table(grid, score, words):
    sweep = al.sweeps.Sweep({"karate": KARATE}, al.sweeps.Grid(**grid))
    list(sweep.compute())
    text = text_of(al.export.reweighting_report(KARATE, sweep.table(), score=score))
    assert words in text and "nan" not in text.split()


@pytest.mark.parametrize(
    ("score", "adds", "learns"), [("jaccard", False, False), ("equivalence", True, False), ("best", True, True)]
)
def test_a_report_says_truly_what_its_score_does(score, adds, learns):
    karate = al.load("karate")
    results = al.evaluate(karate, scores=["none", score], ratios=0.5, runs=2)
    text = text_of(al.export.reweighting_report(karate, results, score=score))
    assert ("may add edges" in text, "weight is multiplied" in text) == (adds, not adds)
    assert ("learns from the known labels" in text, "without the labels" in text) == (learns, not learns)


def test_a_prediction_report_holds_the_estimate_and_every_prediction():
    graph = random_graph(0, nodes=90).with_features(pd.DataFrame({"label": np.arange(90) % 7 + 0.5}))
    result = al.trust.assess(graph, "auto", score="jaccard", known=al.known_ids(graph, 0.5), compare=True)
    page = al.export.prediction_report(result, columns=["label"])
    text = text_of(page)
    for words in (
        str(result.expected),
        result.comparison.sentence,
        result.suspects_note,
        "Network alone",
        "Auto relied",
    ):
        assert words in text
    for row in result.predictions.itertuples():
        assert f"{row.node} {row.label} {row.predicted}" in text
    content = base64.b64decode(re.search(r'base64,([^"]*)" download="predictions', page)[1])
    saved = pd.read_csv(io.BytesIO(content)).sort_values("node", ignore_index=True)
    pd.testing.assert_frame_equal(saved, result.predictions, check_dtype=False)


def test_a_report_says_how_the_data_was_read_and_credits_only_the_real_dataset():
    reading = al.io.read("karate").report()
    text = text_of(al.export.prediction_report(al.trust.assess(reading.graph, "vote1"), reading=reading))
    assert "Credit: Zachary" in text and "karate-edges.csv, karate-nodes.csv" in text and "class is its “club”" in text
    namesake = replace(random_graph(0), name="karate")
    assert "Zachary" not in al.export.prediction_report(al.trust.assess(namesake, "vote1"))


def test_hidden_labels_do_not_reach_a_prediction_report():
    known = al.known_ids(KARATE, 0.5)
    flipped = KARATE.with_labels(np.where(np.isin(KARATE.ids, known), KARATE.labels, 1 - KARATE.labels))
    first, second = (
        al.export.prediction_report(al.trust.assess(each, "auto", known=known)) for each in (KARATE, flipped)
    )
    assert first == second


def test_a_prediction_report_with_all_labels():
    assert "nothing left to predict" in text_of(al.export.prediction_report(al.trust.assess(KARATE, "auto")))


def test_a_large_graph_says_what_is_left_out(monkeypatch):
    result = al.trust.assess(KARATE, "vote2", known=al.known_ids(KARATE, 0.2))
    monkeypatch.setattr(rendering, "_MOST_NODES", 20)
    monkeypatch.setattr(prediction, "_MOST_ATTACHED", 20)
    page = al.export.prediction_report(result)
    assert page.count("<circle") == 20 and "20 of the 34 nodes" in page and "All 27 are too many" in page
    monkeypatch.setattr(rendering, "MOST_LAID_OUT", 20)
    assert "too large to draw" in al.export.prediction_report(result)


@pytest.mark.parametrize("columns", [[], ["predicted"], ["name"]])
def test_a_prediction_report_holds_no_column_unasked(columns):
    own = {name: np.array([f"{name}-{node}" for node in KARATE.ids], object) for name in ("pay", "name", "predicted")}
    result = al.trust.assess(replace(KARATE, node_attributes=own), "vote1", known=al.known_ids(KARATE, 0.5))
    page = al.export.prediction_report(result, columns=columns)
    tables = [base64.b64decode(content).decode() for content in re.findall(r'text/csv;base64,([^"]*)', page)]
    assert len(tables) == 2
    for part in (page, *tables):
        assert [name for name in own if f"{name}-" in part] == columns


@pytest.mark.parametrize("title", ["secret", "it's <secret>", "secret " * 12])
def test_a_report_names_no_column_unasked_not_even_a_feature_or_in_its_code(title):
    known = al.known_ids(KARATE, 0.6)
    graph = KARATE.with_features(pd.DataFrame({title: KARATE.labels + np.isin(KARATE.ids, known) * 0.1}, KARATE.ids))
    result, code = al.trust.assess(graph, "auto", known=known), f"al.load('e.csv', features=[{title!r}])"
    assert "secret" not in al.export.prediction_report(result, code=code)
    assert code in text_of(al.export.prediction_report(result, code=code, columns=[title]))


def test_a_prediction_report_accounts_for_its_counts_and_for_what_auto_was_given():
    graph = al.datasets.block_model(sizes=[60, 60], degree=8, homophily=0.9)
    labels = dict(zip(graph.ids, graph.label_names, strict=True))
    labels |= dict.fromkeys(graph.ids[::30], "rare")
    partly = graph.with_labels({node: labels[node] for node in graph.ids[::2]})
    asked = al.suggest(partly, 10)
    result = al.trust.assess(al.add_labels(partly, asked.assign(label=asked["node"].map(labels))), "auto")
    text, held = text_of(al.export.prediction_report(result, code="pass")), result.held_out
    assert "hardly any nodes of 'rare'" in text and result.expected.tone == "caution"
    assert "On your 60 labelled nodes" in text and held.per_class()["held_out"].sum() == 60
    wrong = (held.given != held.predicted).sum()
    assert f"contradicts {wrong} of 70 held-out labels, of which the list has {len(held.suspects())}" in text
    assert "without directions, and no node features" in text and "directions too" not in text
    assert str(date.today().year) in text and "ask the person who sent" in text
