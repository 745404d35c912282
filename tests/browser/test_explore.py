"""Explore in Chromium. The `page` fixture fails a test in which any request leaves loopback."""

import pandas as pd
import pytest
from playwright.sync_api import expect

import assortlab as al
from tests.support.dashboard import choose, visit
from tests.support.graphs import REFERENCE

COLOURS_ON_CANVAS = """canvas => {
    const pixels = new Uint32Array(canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.buffer);
    return [...new Set(pixels)].map(pixel => pixel >>> 0);
}"""


def as_pixel(colour):
    return int.from_bytes(bytes.fromhex(colour[1:]) + b"\xff", "little")


@pytest.mark.data
def test_pick_a_graph_a_score_and_a_classifier(server, page):
    visit(page, server.url())
    expect(page.locator(".st-key-verdict")).to_contain_text("Jaccard helps")
    choose(page, "dataset", "cornell-cocite")
    choose(page, "score", "Adamic–Adar")
    choose(page, "relational", "Class distribution (cdrn)")
    choose(page, "inference", "Iterative")

    graph, name = al.load("cornell-cocite"), "prior-cdrn-iterative"
    results = al.evaluate(graph, scores=["none", "aa"], classifiers=name, ratios=[0.05, 0.1, 0.2, 0.35, 0.5, 0.65])
    accuracy = results.pivot(index="ratio", columns="score", values="accuracy")
    reference = pd.read_csv(REFERENCE / "assortativity.csv").set_index(["dataset", "score"]).loc["cornell-cocite"]
    numbers = page.locator(".st-key-numbers")
    for column in (reference["edge_no_loops"], reference["node_no_loops"], accuracy.loc[0.1]):
        expect(numbers).to_contain_text(f"{column['none']:.3f} → {column['aa']:.3f}")

    expect(page.get_by_test_id("stProgress")).to_have_count(0)
    curves = page.locator(".st-key-curves .js-plotly-plot")
    expect(curves.locator(".scatterlayer .point")).to_have_count(12)
    lines = {trace.get("name"): trace["y"] for trace in curves.evaluate("plot => plot.data")}
    assert lines["Original"] == pytest.approx(accuracy["none"].tolist())
    assert lines["Adamic–Adar"] == pytest.approx(accuracy["aa"].tolist())

    view = page.locator(f".graph-view[data-settled=true][data-showing='cornell-cocite aa {name}']")
    expect(view).to_be_visible()
    drawn = {pixel for canvas in view.locator("canvas:visible").all() for pixel in canvas.evaluate(COLOURS_ON_CANVAS)}
    predicted = al.classify(graph, name, score="aa", known=al.known_ids(graph, 0.1)).predicted
    assert as_pixel(al.distinct_colours(len(graph.classes))[pd.Series(predicted).mode()[0]]) in drawn


def test_the_answer_fits_on_a_laptops_first_screen(server, page):
    visit(page, server.url(dataset="karate"))
    for part in (".st-key-verdict", ".st-key-numbers", ".st-key-curves", ".graph-view canvas:visible"):
        expect(page.locator(part).first).to_be_in_viewport(ratio=0.99)
