"""Explore in Chromium. The `page` fixture fails a test in which any request leaves loopback."""

import html
import io

import networkx as nx
import pandas as pd
import pytest
from playwright.sync_api import expect

import assortlab as al
from tests.support.dashboard import choose, running
from tests.support.downloads import assert_all_name, saved
from tests.support.graphs import REFERENCE
from tests.support.picture import in_url, shared_tab

COLOURS_ON_CANVAS = """canvas => {
    const pixels = new Uint32Array(canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.buffer);
    return [...new Set(pixels)].map(pixel => pixel >>> 0);
}"""
ORDER_OF_ARRIVAL = """
window.arrived = new Set();
const parts = {
    "lower parts": "h3", curves: ".st-key-curves .main-svg", graph: "[data-graph-drawn]",
};
new MutationObserver(() => {
    for (const [name, selector] of Object.entries(parts)) if (document.querySelector(selector)) arrived.add(name);
}).observe(document, { subtree: true, childList: true, attributes: true });
"""
IDS = [f"<img src=x onerror=alert({node})>" for node in range(310)]
CLASSES = [f"<b>{node // 5}</b>" for node in range(310)]
SLOW = """
import time
import numpy as np
import assortlab as al

@al.register_classifier("slow", title="Slow")
def slow(graph):
    return lambda known, seeds: time.sleep(0.1) or np.ones((*known.shape, len(graph.classes)))
"""


@pytest.fixture(scope="module")
def fresh(chromium, tmp_path_factory):
    """A tab on a second server, which has a slow classifier and a graph with markup in all its names."""
    folder = tmp_path_factory.mktemp("host")
    edges = [(IDS[one], IDS[other]) for one, other in nx.ring_of_cliques(60, 5).edges]
    pd.DataFrame(edges, columns=["source", "target"]).to_csv(folder / "marked-edges.csv", index=False)
    nodes = {"id": IDS, "class": CLASSES, "name": [f"<i>Firm {node}" for node in range(310)]}
    pd.DataFrame(nodes | {"side": ["<u>east"] * 150 + ["<u>west"] * 160}).to_csv(
        folder / "marked-nodes.csv", index=False
    )
    (folder / "slow.py").write_text(SLOW)
    with (
        running(env={"ASSORTLAB_FOLDER": folder, "ASSORTLAB_PLUGINS": folder / "slow.py"}) as server,
        shared_tab(chromium, server) as opened,
    ):
        yield opened


def test_a_first_visit_shows_the_graph_before_any_chart_and_the_curves_before_the_others(page, shared_server):
    page.add_init_script(ORDER_OF_ARRIVAL)
    page.goto(shared_server.url(dataset="karate", runs=8))
    expect(page.get_by_role("heading", name="Who links to whom")).to_be_visible()
    assert page.evaluate("[...arrived]") == ["graph", "curves", "lower parts"]


def as_pixel(colour):
    return int.from_bytes(bytes.fromhex(colour[1:]) + b"\xff", "little")


@pytest.mark.data
def test_pick_a_graph_a_score_and_a_classifier(opened):
    page = opened(runs=16).page
    expect(page.locator(".st-key-verdict")).to_contain_text("Jaccard helps")
    choose(page, "dataset", "cornell-cocite")
    choose(page, "score", "Adamic–Adar")
    choose(page, "relational", "Class distribution (cdrn)")
    choose(page, "inference", "Iterative")

    graph, name = al.load("cornell-cocite"), "prior-cdrn-iterative"
    results = al.evaluate(
        graph, scores=["none", "aa"], classifiers=name, ratios=[0.05, 0.1, 0.2, 0.35, 0.5, 0.65], runs=16
    )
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
    for points in (6, 12):
        # A series that was hidden can be brought back.
        curves.locator(".legend .traces", has_text="Original").locator(".legendtoggle").click()
        expect(curves.locator(".scatterlayer .point")).to_have_count(points)

    view = page.locator(f".graph-view[data-settled=true][data-showing='cornell-cocite aa {name}']")
    expect(view).to_be_visible()
    drawn = {pixel for canvas in view.locator("canvas:visible").all() for pixel in canvas.evaluate(COLOURS_ON_CANVAS)}
    predicted = al.classify(graph, name, score="aa", known=al.known_ids(graph, 0.1)).predicted
    assert as_pixel(al.distinct_colours(len(graph.classes))[pd.Series(predicted).mode()[0]]) in drawn


def test_the_first_screen_and_what_is_saved_from_it_during_and_after_a_run(fresh):
    page = fresh(dataset="karate", runs=8, ratios=0.5).page
    for part in (
        ".st-key-starts",
        ".st-key-verdict",
        ".st-key-numbers",
        ".st-key-curves",
        ".graph-view canvas:visible",
    ):
        expect(page.locator(part).first).to_be_in_viewport(ratio=0.99)

    page.locator(".st-key-results").get_by_role("button", name="Code").click()
    expect(page.get_by_test_id("stCode").first).to_contain_text("karate")
    page.keyboard.press("Escape")

    choose(page, "dataset", "fly-left")
    choose(page, "classifier", "Slow · your own")
    runs = page.locator(".st-key-runs input")
    runs.fill("10000")
    runs.press("Enter")
    expect(page.get_by_role("button", name="Stop at")).to_be_visible()
    during = saved(page, suffixes=("csv",))
    assert_all_name(during, "fly-left")
    assert not [name for name in during if name.startswith(("results", "report", "accuracy"))]
    assert not [content for content in during.values() if b"al.evaluate" in content]
    page.get_by_role("button", name="Stop at").click()
    expect(page.locator(".st-key-results")).to_be_visible()
    choose(page, "classifier", "Vote of friends · second paper")
    done = int(runs.input_value())
    expect(page.get_by_text(f"{done:,} runs, seed 0. Means")).to_be_visible()

    files = saved(page, suffixes=("csv", "zip"))
    assert_all_name(files, "fly-left")
    assert_all_name({name: files[name] for name in files if name.startswith("results")}, "Jaccard", "Vote of friends")
    table = next(pd.read_csv(io.BytesIO(content)) for name, content in files.items() if name.startswith("results"))
    before, after = table.query("ratio == 0.1")["accuracy"]
    expect(page.locator(".st-key-numbers")).to_contain_text(f"{before:.3f} → {after:.3f}")
    program = {}
    exec(next(content for name, content in files.items() if name.startswith("code")), program)
    assert program["result"]["accuracy"].tolist() == pytest.approx(table["accuracy"].tolist())
    assert set(table["runs"]) == {done}
    report = next(content.decode() for name, content in files.items() if name.startswith("report"))
    assert page.locator(".st-key-verdict strong").inner_text() in html.unescape(report)

    page.get_by_role("button", name="See an example").click()
    page.get_by_role("link", name="It hurts").click()
    expect(page.locator(".st-key-verdict")).to_contain_text("Clustering coefficient hurts")


def test_a_link_on_a_fresh_server_and_a_users_own_names_and_columns(opened, fresh):
    picture = opened(dataset="karate", ratio=0.2, runs=2, ratios="")
    picture.press("Both")
    picture.press("Pull apart")
    picture.choose("Colour nodes by", "Fixed or broken")
    picture.choose("Draw edges by", "Added or deleted")
    picture.drag(picture.places()["2"], (10, -40))
    picture.settle()
    picture.press("Zoom in")
    picture.click("2")
    link, image, words = in_url(picture.page), picture.image(), picture.root.inner_text()
    assert "Node 2" in words

    picture = fresh(**link)
    assert picture.root.inner_text() == words
    assert picture.image() == image

    page = fresh(dataset="shared:marked", runs=2, ratios="").page
    assert len(picture.places()) == 310
    expect(picture.root.locator(".legend button")).to_have_text(sorted(set(CLASSES)))
    assert picture.canvases.last.bounding_box()["height"] > 280
    picture.button("Find a node").click()
    page.keyboard.type("firm 7")
    expect(picture.root.locator(".matches button").first).to_have_text(f"<i>Firm 7{IDS[7]} · side: <u>east")
    page.keyboard.press("Enter")
    expect(picture.card.locator("h4")).to_have_text(f"<i>Firm 7 ({IDS[7]})")
    expect(picture.card.locator(".facts")).to_have_text("side<u>east")
    expect(picture.root.locator("img, u")).to_have_count(0)

    bars = page.locator(".st-key-columns .bars .point")
    bars.first.scroll_into_view_if_needed()
    box = bars.first.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(picture.root.locator(".legend button")).to_have_text(["<u>east", "<u>west"])
