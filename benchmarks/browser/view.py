"""The graph view in Chromium without a GPU: the first draw, a click and panning; and a large graph against pyvis."""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from pyvis.network import Network

import assortlab as al
from tests.support.dashboard import STREAMLIT, guarded_page, launched, running, visit
from tests.support.picture import Picture

from ..harness import ROOT, Options, Row, agree, faster, seconds

CLASSIFIER, RATIO = "prior-wvrn-relaxation", 0.1
_ALONE = [part.replace("app.py", "benchmarks/browser/view_page.py") for part in STREAMLIT]

# Reading a pixel makes the browser finish what it was told to draw.
_SHOWN = """async part => {
    const find = () => [...document.querySelectorAll("[data-testid=stBidiComponentIsolated]")]
        .map((host) => host.shadowRoot?.querySelector(part)).find(Boolean);
    await new Promise((clicked) => addEventListener("pointerup", clicked, { capture: true, once: true }));
    const started = performance.now();
    let found;
    while (!(found = find())) await new Promise(requestAnimationFrame);
    found.closest(".graph-view").querySelector(".pane canvas").getContext("2d").getImageData(0, 0, 1, 1);
    return (performance.now() - started) / 1000;
}"""
_PAN = """async (root, [x, y]) => {
    const [started, drawn] = [performance.now(), Number(root.dataset.drawn)];
    for (let time = 0; time < 3000; time = performance.now() - started) {
        const at = { clientX: x + 80 * Math.sin(time / 200), clientY: y - time / 40 };
        dispatchEvent(new MouseEvent("mousemove", { ...at, view: window }));
        await new Promise(requestAnimationFrame);
    }
    return (1000 * (root.dataset.drawn - drawn)) / (performance.now() - started);
}"""
_PYVIS_DRAWN = """() => new Promise((drawn) => {
    const canvas = document.querySelector("canvas");
    const pixels = () => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
    const read = () => drawn(pixels().some(Boolean));
    requestAnimationFrame(() => requestAnimationFrame(read));
})"""


def random_graph(nodes: int) -> al.Graph:
    return al.datasets.block_model(sizes=[nodes // 5] * 5, degree=10, homophily=0.85, closure=0.3)


def run(options: Options) -> Iterator[Row]:
    name, nodes = ("digits", 2000) if options.quick else ("cora-all", 100_000)
    with launched() as browser:
        first = statistics.median(_first_draw(browser, name) for _ in range(1 if options.quick else 3))
        work = f"First draw of {name}, with its layout, scores and two classifications"
        yield Row(work, seconds(first), seconds(first), "1 s", first <= 1)
        yield from _in_explore(browser, name)
        yield from _against_pyvis(browser, nodes)


def _until_shown(page: Any, part: str, click: Callable[[], object]) -> float:
    """The seconds from the click to the frame that shows `part`, by the browser's own clock."""
    page.evaluate(f"part => {{ window.shown = ({_SHOWN})(part) }}", part)
    click()
    return page.evaluate("window.shown")


def _draw(page: Any, url: str) -> float:
    visit(page, url)
    return _until_shown(page, ".graph-view[data-drawn]", page.get_by_text("Draw", exact=True).click)


def _first_draw(browser: Any, name: str) -> float:
    """The server has drawn only the karate club before, which loads the kernels."""
    with running(_ALONE, env={"PYTHONPATH": ROOT}) as server, guarded_page(browser) as page:
        _draw(page, server.url(graph="karate"))
        return _draw(page, server.url(graph=name))


def _frame_rate(picture: Picture) -> float:
    box, mouse = picture.canvases.last.bounding_box(), picture.page.mouse
    corner = [box["x"] + 6, box["y"] + box["height"] - 6]
    mouse.move(*corner)
    mouse.down()
    rate = picture.root.evaluate(_PAN, corner)
    mouse.up()
    return rate


def _in_explore(browser: Any, name: str) -> Iterator[Row]:
    with running() as server, guarded_page(browser) as page:
        picture = Picture(page, server.url(dataset="karate"))
        page.locator(".st-key-dataset input").click()
        page.keyboard.press("ControlOrMeta+A")
        page.keyboard.type(name)
        option = page.get_by_role("option", name=name, exact=True)
        whole = _until_shown(page, f".graph-view[data-showing^='{name} ']", option.click)
        yield Row(f"Picking {name} in Explore, until the verdict and graph", seconds(whole), seconds(whole))
        picture.settle()

        places, clicks = list(picture.places().values()), []
        for x, y in places[:: len(places) // 9]:
            clicks.append(_until_shown(page, ".card:not([hidden])", partial(page.mouse.click, x, y)))
            picture.press("Close")
        middle = statistics.median(clicks)
        measured = f"median {seconds(middle)}, slowest {seconds(max(clicks))} of {len(clicks)}"
        yield Row(
            f"A click on a node of {name}, until its explanation", measured, seconds(middle), "0.3 s", middle <= 0.3
        )
        rate = _frame_rate(picture)
        yield Row(f"Panning {name}", f"{rate:.0f} frames a second", f"{rate:.0f}", "30", rate >= 30)


def _against_pyvis(browser: Any, nodes: int) -> Iterator[Row]:
    graph = random_graph(nodes)
    size = f"{graph.node_count:,} nodes and {graph.edge_count:,} edges"
    with running(_ALONE, env={"PYTHONPATH": ROOT}) as server:
        # Without a score, since the edges that one deletes would not be drawn.
        url = server.url(graph=nodes, score="none")
        with guarded_page(browser) as page:
            whole = _draw(page, url)
        with guarded_page(browser) as page:
            ours = _draw(page, url)
            picture = Picture(page)
            agree("drawing one edge in" not in picture.root.inner_text(), "The view left out some edges.")
            rate = _frame_rate(picture)
    yield faster(f"First draw of {size} from given positions, against pyvis", ours, _pyvis(browser, graph), 20)
    yield Row("The same on a fresh server, with its layout and classification", seconds(whole), seconds(whole))
    yield Row("Panning it", f"{rate:.0f} frames a second", f"{rate:.0f}")


def _pyvis(browser: Any, graph: al.Graph) -> float:
    """The seconds to open its finished page: the same positions, straight edges, no physics and no names."""
    colours, network = al.distinct_colours(len(graph.classes)), Network(height="440px", cdn_resources="in_line")
    network.nodes = [
        {"id": node, "x": x, "y": y, "color": colours[code], "shape": "dot", "size": 4}
        for node, ((x, y), code) in enumerate(
            zip((3000 * al.explain.layout(graph)).tolist(), graph.labels, strict=True)
        )
    ]
    network.edges = [{"from": a, "to": b} for a, b in zip(graph.source.tolist(), graph.target.tolist(), strict=True)]
    network.options = {"physics": {"enabled": False}, "edges": {"smooth": False}, "layout": {"improvedLayout": False}}
    with tempfile.TemporaryDirectory() as folder, browser.new_page(offline=True) as page:
        file = Path(folder) / "pyvis.html"
        file.write_text(network.generate_html(), encoding="utf-8")
        started = time.perf_counter()
        page.goto(file.as_uri(), timeout=0)
        agree(page.evaluate(_PYVIS_DRAWN), "pyvis drew nothing.")
        return time.perf_counter() - started
