"""Use the graph view in Chromium as a visitor would, with the mouse and its own controls."""

from contextlib import contextmanager
from urllib.parse import parse_qs, urlsplit

import numpy as np

from tests.support.dashboard import guarded_page, wait_idle

_PLACES = """(root, pane) => {
    const { frame, canvas, look } = root.view.panes.at(pane);
    const { left, top } = canvas.getBoundingClientRect();
    const shown = root.view.parts.structure.ids.map((id, node) => [id, node]).filter(([, n]) => look.nodes.shown[n]);
    return Object.fromEntries(shown.map(([id, node]) => [id, [left + frame.x[node], top + frame.y[node]]]));
}"""
_PIXELS = """(canvas, points) => {
    const { left, top, width } = canvas.getBoundingClientRect();
    const read = (x, y) => canvas.getContext("2d").getImageData(x, y, 1, 1).data;
    return points.map(([x, y]) => [...read((x - left) * canvas.width / width, (y - top) * canvas.width / width)]);
}"""

_FORWARD = """url => {
    History.prototype.pushState.call(history, {}, "", url);
    dispatchEvent(new PopStateEvent("popstate"));
}"""
_STILL = "* { animation: none !important; transition: none !important; }"
"""Without a GPU, Streamlit's fades and spinners take much of a test's time."""


@contextmanager
def shared_tab(browser, server):
    """Gives a function from a link's page and settings to its Picture. It follows each link as Forward would."""
    with guarded_page(browser) as page:

        def opened(path="", **settings):
            url = server.url(path, **settings)
            if page.url == "about:blank":
                page.goto(url)
                page.add_style_tag(content=_STILL)
            else:
                page.evaluate(_FORWARD, url)
            page.evaluate("document.querySelector('[data-testid=stMain]')?.scrollTo(0, 0)")
            return Picture(page)

        yield opened


def in_url(page):
    return parse_qs(urlsplit(page.url).query, keep_blank_values=True)


class Picture:
    def __init__(self, page, url=None):
        self.page, self.root = page, page.locator(".graph-view")
        self.card, self.canvases = self.root.locator(".card"), self.root.locator(".pane canvas")
        if url:
            page.goto(url)
        self.settle()

    def settle(self):
        """Wait until the server has answered and nothing moves."""
        wait_idle(self.page)
        self.page.locator(".graph-view[data-settled=true]").wait_for()

    def places(self, pane=-1):
        """Where in the window each node on show is drawn."""
        return {node: np.array(place) for node, place in self.root.evaluate(_PLACES, pane).items()}

    def colours_at(self, points):
        pixels = self.canvases.last.evaluate(_PIXELS, [list(point) for point in points])
        return ["#{:02x}{:02x}{:02x}".format(*pixel) for pixel in pixels]

    def click(self, *nodes):
        """On one node, or halfway between two."""
        places = self.places()
        self.page.mouse.click(*np.mean([places[node] for node in nodes], axis=0))
        self.settle()

    def drag(self, start, by, steps=5):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*np.add(start, by), steps=steps)
        self.page.mouse.up()

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()
        self.settle()

    def choose(self, menu, option):
        self.root.get_by_label(menu).select_option(label=option)
        self.settle()

    def rows(self, table, part="tbody"):
        """The text of each cell of one of the card's tables."""
        cells = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
        return self.card.locator(f"table.{table} {part} tr").evaluate_all(cells)

    def image(self):
        return self.canvases.evaluate_all("all => all.map(canvas => canvas.toDataURL())")
