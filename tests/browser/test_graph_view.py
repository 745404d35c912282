"""Moving around in the view, and graphs and screens that are awkward for it."""

from urllib.parse import parse_qs, urlsplit

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread
from playwright.sync_api import expect

import assortlab as al
from tests.support.dashboard import choose, guarded_page, running, turn_to, until
from tests.support.picture import Picture

LINK = {"dataset": "karate", "score": "jaccard", "ratio": 0.2, "runs": 5}


def in_url(page):
    return parse_qs(urlsplit(page.url).query)


def points(places):
    return np.array(list(places.values()))


def test_the_two_sides_pan_and_zoom_together(page, server):
    picture = Picture(page, server.url(**LINK, view="both"))
    start = points(picture.places())
    box = picture.canvases.first.bounding_box()
    corner = (box["x"] + 8, box["y"] + box["height"] - 8)
    picture.drag(corner, (30, -20))
    picture.settle()
    assert points(picture.places()) - start == pytest.approx(np.tile([30, -20], (34, 1)), abs=1)
    page.mouse.wheel(0, -400)
    page.wait_for_url(lambda url: not in_url(page)["camera"][0].endswith("_1"))
    picture.settle()
    left, right = (points(picture.places(pane)) for pane in (0, 1))
    assert left.std(axis=0) == pytest.approx(right.std(axis=0), rel=0.01)
    assert np.all(right.std(axis=0) > 1.2 * start.std(axis=0))
    picture.press("Show the whole graph, and put dragged nodes back")
    assert points(picture.places()) == pytest.approx(start)


def test_the_layout_holds_still_until_it_is_pulled_apart(page, server):
    picture = Picture(page, server.url(**LINK))
    start, image = picture.places(), picture.image()
    picture.press("Original")
    assert picture.image() != image
    choose(page, "score", "Adamic–Adar")
    picture.press("Reweighted")
    expect(picture.root.locator(".caption")).to_contain_text("Adamic–Adar")
    corner = points(picture.places())[0] - points(start)[0]
    assert points(picture.places()) - corner == pytest.approx(points(start))
    picture.press("Pull apart")
    assert np.abs(points(picture.places()) - corner - points(start)).max() > 20


def test_search_legend_table_and_image(page, server):
    picture, karate = Picture(page, server.url(**LINK, colour="true")), al.load("karate")
    picture.press("Officer")
    assert set(picture.places()) == set(karate.ids[karate.label_names == "Mr. Hi"])
    expect(picture.root.locator(".caption")).to_contain_text("showing 17 of 34 nodes")
    picture.press("Show as a table")
    expect(page.get_by_text("17 rows")).to_be_visible()
    with page.expect_download() as download:
        picture.button("Save as PNG").click()
    saved = imread(download.value.path(), format="png")
    assert saved.shape[1] >= 2000
    assert 0.002 < np.mean(saved[..., 2] - saved[..., 0] > 0.3) < 0.2

    picture.button("Find a node").click()
    page.keyboard.type("13\n")
    expect(picture.card.locator("h4")).to_have_text("Node 13")
    page.keyboard.press("Escape")
    expect(picture.card).to_be_hidden()


def test_another_graph_drops_what_belonged_to_the_last(page, server):
    picture = Picture(page, server.url(**LINK, node=5, hide="Officer", colour="true"))
    choose(page, "dataset", "fly-left")
    picture.settle()
    assert len(picture.places()) == 209
    assert in_url(page).keys() & {"node", "hide", "colour"} == {"colour"}
    expect(page.get_by_text("cannot be used here")).to_have_count(0)


def test_a_phone(chromium, server):
    with guarded_page(chromium, width=390, height=800, has_touch=True, device_scale_factor=3) as page:
        picture = Picture(page, server.url("learn", lesson="harm"))
        picture.root.scroll_into_view_if_needed()
        box = picture.canvases.last.bounding_box()
        assert box["width"] > 300
        assert picture.canvases.last.evaluate("canvas => canvas.width") == pytest.approx(3 * box["width"], abs=3)
        page.touchscreen.tap(*picture.places()["16"])
        expect(picture.card.locator("h4")).to_have_text("Node 16")
        assert picture.root.evaluate("root => root.scrollWidth <= root.clientWidth")


def test_many_classes_with_markup_in_their_names(page, tmp_path):
    network = nx.disjoint_union(nx.ring_of_cliques(60, 5), nx.empty_graph(10))
    names = {node: f"<img src=x onerror=alert({node})>" for node in network}
    pd.DataFrame([(names[a], names[b]) for a, b in network.edges], columns=["source", "target"]).to_csv(
        tmp_path / "marked-edges.csv", index=False
    )
    classes = [f"<b>{node // 5}</b>" for node in network]
    pd.DataFrame({"id": names.values(), "class": classes}).to_csv(tmp_path / "marked-nodes.csv", index=False)
    with running(env={"ASSORTLAB_FOLDER": tmp_path}) as server:
        picture = Picture(page, server.url(dataset="shared:marked", runs=2, node=names[7]))
        assert len(picture.places()) == 310
        expect(picture.card.locator("h4")).to_have_text(f"Node {names[7]}")
        expect(picture.root.locator(".legend button")).to_have_text(sorted(set(classes)))
        expect(picture.root.locator("img")).to_have_count(0)
        assert picture.canvases.last.bounding_box()["height"] > 300


def test_it_follows_a_change_of_theme(page, server):
    picture = Picture(page, server.url("learn", lesson="voting"))
    light = picture.image()
    page.emulate_media(color_scheme="dark")
    until(lambda: picture.image() != light)
    switched = picture.image()
    assert Picture(page, page.url).image() == switched


def test_only_what_changed_is_sent_again(page, server):
    sizes = []
    page.on("websocket", lambda link: link.on("framereceived", lambda frame: sizes.append(len(frame))))
    picture = Picture(page, server.url("learn", lesson="reweighting"))
    first = max(sizes)
    sizes.clear()
    picture.click("100")
    expect(picture.card).to_be_visible()
    assert max(sizes) < first / 10


def test_it_is_as_it_was_after_a_turn_to_another_page(page, server):
    picture = Picture(page, server.url(**LINK, node=2))
    image = picture.image()
    turn_to(page, "Learn")
    picture.settle()
    assert len(picture.places()) == 80
    turn_to(page, "Explore")
    picture.settle()
    assert picture.image() == image
