"""The stand-alone HTML page of a graph, in Chromium."""

from dataclasses import replace

import assortlab as al
from tests.support.dashboard import guarded_page
from tests.support.files import graph_of


def test_the_page_works_offline_and_shows_markup_as_text(chromium, tmp_path):
    ids = ["<img src=x onerror=alert(1) href>", "</script><script>alert(2)</script>", "<!--", "{{ 1 + 1 }}"]
    graph = replace(graph_of(ids, [0, 1, 2], [1, 2, 3], nodes={"class": [ids[0], ids[0], ids[1], None]}), name=ids[1])
    (path,) = al.export.save_graph(graph, tmp_path / "graph.html")
    with guarded_page(chromium) as page:
        page.goto(path.as_uri())
        assert sorted(page.evaluate("nodes.map(node => node.label)")) == sorted(ids)
        assert page.locator("h1").inner_text() == page.title() == ids[1]
        assert page.locator("li").all_inner_texts() == [*graph.classes, "no class"]
        page.wait_for_function("network.getScale() > 0")
        at = page.evaluate(f"network.canvasToDOM(network.getPosition({graph.index(ids[0])[0]}))")
        page.locator("canvas").hover(position=at)
        assert page.locator(".vis-tooltip", has_text="onerror").inner_text().startswith(ids[0])
        assert page.locator("img").count() == 0
