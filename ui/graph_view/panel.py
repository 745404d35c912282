"""Put the view on a page, and keep the browser's copy of it up to date."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace

import numpy as np
import streamlit as st

import assortlab as al

from ..server import jobs, settings, shell
from . import parts, tables
from .scene import Scene, positions
from .state import CHOICES, Store, ViewState

CONTROLS = ("view", "colour", "edges", "apart", "step")
MOST_NODES_UNASKED = 150_000

_canvas = st.components.v2.component("graph_view", js=(parts.WEB / "receiver.js").read_text(encoding="utf-8"))


@dataclass
class _Browser:
    """What is known of one view in this visitor's browser."""

    subject: str = ""
    stamps: dict[str, str] = field(default_factory=dict)
    question: str | None = None
    asked_to_draw: bool = False


def show(
    graph: al.Graph,
    *,
    score: str,
    classifier: str,
    known: Iterable[str] | None = None,
    seed: int = 0,
    key: str = "graph",
    height: int | str = 440,
) -> Scene:
    """The graph as classified from the `known` nodes, by default all the labelled ones, with every control.

    `height` is in pixels, or any CSS length.
    """
    ids = graph.ids[graph.labels >= 0] if known is None else known
    scene = Scene.knowing(graph, ids, score=str(score), classifier=classifier, seed=seed)
    _fragment(scene, key, height)
    return scene


@st.fragment
def _fragment(scene: Scene, key: str, height: int | str) -> None:
    with shell.messages(), jobs.page_run():
        draw(scene, Store(), key=key, height=height)


def draw(scene: Scene, store: Store, *, key: str, height: int | str, controls: Iterable[str] = CONTROLS) -> None:
    """Draw a scene with some of the controls. With `flip` among them, a click adds a node to the state's `flip`."""
    graph = scene.graph
    browser: _Browser = st.session_state.setdefault(f"_{key}-browser", _Browser())
    subject = graph.structure_digest[:16] + str(hash((graph.classes, repr(store))))
    if browser.subject != subject:
        browser.subject, browser.asked_to_draw = subject, False
    if graph.node_count > MOST_NODES_UNASKED and not browser.asked_to_draw and positions.peek(graph) is None:
        st.caption(f"Laying out {graph.node_count:,} nodes takes a while, so the picture waits until you ask for it.")
        st.button("Draw the graph", key=f"{key}-ask", on_click=lambda: setattr(browser, "asked_to_draw", True))
        return

    stepwise = scene.stepwise and graph.node_count <= parts.MOST_STEPPED_NODES
    state: ViewState = store.read(graph)
    if not stepwise:
        state = replace(state, step=None)

    def take_change() -> None:
        change = st.session_state[key].change
        browser.question = change["question"]
        if change["subject"] == browser.subject:
            store.write(change["state"])

    # Work that shows its progress adds elements, which must not move the canvas: it would be built anew.
    place = st.container()
    with st.container(key=f"{key}-work"):
        needed = parts.needed(scene, state)
    stamps = {name: part.stamp for name, part in needed.items()}
    news = {
        name: np.frombuffer(part.content, np.uint8)
        for name, part in needed.items()
        if browser.stamps.get(name) != part.stamp
    }
    message = parts.pack(
        **news,
        key=key,
        stamps=stamps,
        subject=subject,
        answers=browser.question,
        state=asdict(state),
        name=graph.name,
        showing=f"{graph.name} {scene.score} {scene.classifier}",
        choices=CHOICES,
        controls=list(controls),
        stepwise=stepwise,
        reweighted=scene.score != "none",
        height=height if isinstance(height, str) else f"{height}px",
    )
    with place:
        _canvas(key=key, data=message, on_change_change=take_change, on_lost_change=lambda: browser.stamps.clear())
    browser.stamps = stamps
    if state.table:
        tables.show(scene, state, key)
    settings.publish()
