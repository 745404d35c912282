"""Put the view on a page, and keep the browser's copy of it up to date."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np
import streamlit as st
from numpy.typing import NDArray

import assortlab as al

from ..server import jobs, settings, shell, workspace
from . import parts, tables
from .scene import Scene, positions
from .state import CHOICES, Store, ViewState

CONTROLS = ("view", "colour", "edges", "apart", "step")
PREDICTION_CONTROLS = ("colour", "edges")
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
    known: NDArray[np.bool_],
    seed: int = 0,
    result: al.Classification | None = None,
    doubtful: NDArray[np.bool_] | None = None,
    tested: NDArray[np.bool_] | None = None,
    controls: Sequence[str] = CONTROLS,
    below: Callable[[str | None], object] | None = None,
    key: str = "graph",
    height: int | str = 440,
    about: str = "",
) -> Scene:
    """The graph as classified from the `known` nodes.

    `result` is that classification, if the page has it. `below` draws under the picture, and is called again with
    the selected node after each click, which reruns nothing else. `height` is in pixels, or any CSS length.
    `about` names the result in the files that are saved from it.
    """
    alone = "view" not in controls
    scene = Scene(
        graph, str(score), classifier, known, seed, given=result, doubtful=doubtful, tested=tested, alone=alone
    )
    _fragment(scene, below, key=key, height=height, controls=controls, about=about)
    return scene


def show_groups(
    graph: al.Graph,
    *,
    captions: Mapping[str, str] | None = None,
    below: Callable[[str | None], object] | None = None,
    key: str,
    about: str = "",
) -> None:
    """A graph whose labels are roles in the picture, such as example and candidate. Every node must have one."""
    # The selection may be from a picture with other nodes.
    shown = settings.current()
    if any(node not in graph.ids for name in ("node", "edge") for node in shown.get(name, [])):
        select(None)
    scene = Scene(graph, "none", "majority", np.ones(graph.node_count, bool), alone=True, captions=captions or {})
    _fragment(scene, below, key=key, height=420, controls=(), about=about)


def select(node_id: str | None) -> None:
    """Select a node, from a callback or before the view is drawn."""
    Store().write({"node": node_id, "edge": [], "only": False})


@st.fragment
def _fragment(scene: Scene, below: Callable[[str | None], object] | None, **look: Any) -> None:
    with shell.messages(), jobs.page_run():
        workspace.check_still_open()
        draw(scene, Store(), **look)
        if below:
            below(Store().read(scene.graph).node)


def draw(
    scene: Scene, store: Store, *, key: str, height: int | str, controls: Sequence[str] = CONTROLS, about: str = ""
) -> None:
    """Draw a scene with some of the controls. With `flip` among them, a click adds a node to the state's `flip`."""
    graph, about = scene.graph, about or scene.graph.name
    browser: _Browser = st.session_state.setdefault(f"_{key}-browser", _Browser())
    subject = graph.structure_digest[:16] + str(hash((graph.classes, repr(store))))
    if browser.subject != subject:
        browser.subject, browser.asked_to_draw = subject, False
    if graph.node_count > MOST_NODES_UNASKED and not browser.asked_to_draw and positions.peek(graph) is None:
        st.caption(f"Laying out {graph.node_count:,} nodes takes a while, so the picture waits until you ask for it.")
        st.button("Draw the graph", key=f"{key}-ask", on_click=lambda: setattr(browser, "asked_to_draw", True))
        return

    state: ViewState = store.read(graph)
    if not scene.stepwise:
        state = replace(state, step=None)
    if state.edge and not scene.has_edge(*state.edge):
        # It may be one that another score had added.
        state = replace(state, edge=[], only=False)
    if scene.alone:
        state = replace(state, view="reweighted")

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
        name=about,
        showing=f"{graph.name} {scene.score} {scene.classifier}",
        choices=CHOICES,
        controls=list(controls),
        known_unflipped=sorted(set(graph.ids[scene.known]) ^ set(state.flip)) if "flip" in controls else [],
        stepwise=scene.stepwise,
        compared=scene.compares,
        alone=scene.alone,
        reweighted=scene.score != "none",
        height=height if isinstance(height, str) else f"{height}px",
    )
    with place:
        _canvas(key=key, data=message, on_change_change=take_change, on_lost_change=lambda: browser.stamps.clear())
    browser.stamps = stamps
    if state.table:
        tables.show(scene, state, key, about)
    settings.publish()
