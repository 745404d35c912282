"""Added edges on Explore, in Chromium."""

import numpy as np
from playwright.sync_api import expect

import assortlab as al
from tests.support.picture import Picture, in_url

EDGES_DRAWN = "root => root.view.panes.at(-1).look.edges.level.reduce((sum, level) => sum + (level > 0), 0)"


def test_added_edges_are_drawn_explained_and_pull_the_nodes(server, page):
    karate = al.load("karate")
    after = al.reweight(karate, "equivalence:k=3")
    picture = Picture(page, server.url(dataset="karate", score="equivalence:k=3", runs=8))
    expect(picture.root.locator(".legend")).to_contain_text("added")
    assert picture.root.evaluate(EDGES_DRAWN) == after.edge_count
    page.get_by_role("button", name="What it changed").click()
    expect(page.get_by_test_id("stPopoverBody")).to_contain_text("within classes")
    page.keyboard.press("Escape")

    before = picture.places()
    picture.press("Pull apart")
    assert np.mean([np.linalg.norm(place - before[node]) for node, place in picture.places().items()]) > 5

    edge = int(np.argmax(after.weight * (after.original_weight == 0)))
    ends = karate.ids[[after.source[edge], after.target[edge]]].tolist()
    picture = Picture(page, server.url(dataset="karate", score="equivalence:k=3", runs=8, edge=ends))
    expect(picture.card).to_contain_text("the score adds it")
    expect(picture.card).to_contain_text(f"{after.weight[edge]:.3g}")
    picture = Picture(page, server.url(dataset="karate", score="jaccard", runs=8, edge=ends))
    expect(picture.card).to_be_hidden()


def test_one_button_finds_the_best_score(server, page):
    picture = Picture(page, server.url(dataset="fly-left", ratio=0.35, ratios=0.35, runs=6))
    page.get_by_role("button", name="Find the best score").click()
    expect(page.locator(".st-key-verdict")).to_contain_text("Best score helps", timeout=60_000)
    picture.settle()
    page.get_by_role("button", name="Keep this choice").click()
    expect(page.get_by_role("button", name="Find the best score")).to_be_visible(timeout=60_000)
    assert "equivalence" in in_url(page)["score"][0]
