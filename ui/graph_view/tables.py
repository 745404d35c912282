"""What the canvas shows, as tables."""

import numpy as np
import pandas as pd
import streamlit as st

import assortlab as al

from ..server import cache
from ..widgets import downloads
from .scene import Scene, classified
from .state import ViewState

MOST_ROWS = 50_000


def show(scene: Scene, state: ViewState, key: str, about: str) -> None:
    scene = scene.at(state.step)
    about += "" if scene.step is None else f", step {scene.step}"
    frames = _frames(
        scene,
        state.hide,
        state.colour == "predicted",
        state.view == "original",
        state.selection if state.only else [],
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        name = st.segmented_control(
            "Table", list(frames), default="Nodes", required=True, key=f"{key}-rows", label_visibility="collapsed"
        )
        frame = frames[name]
        downloads.table(frame, name.lower(), f"{key}-download", label="Download", about=about)
        st.caption(f"{len(frame):,} rows" + (f"; the first {MOST_ROWS:,} are shown" if len(frame) > MOST_ROWS else ""))
    st.dataframe(frame.head(MOST_ROWS), hide_index=True, height=300, placeholder="")


@cache.cached
def _frames(
    scene: Scene, hide: list[str], by_prediction: bool, original: bool, around: list[str]
) -> dict[str, pd.DataFrame]:
    """The nodes on show, and the edges among them."""
    graph, classes = scene.graph, np.array(scene.graph.classes, dtype=object)
    before, after = (al.explain.outcome(classified(side)) for side in (scene.original, scene))
    coloured_as = classes[(before if original else after).predicted] if by_prediction else graph.label_names
    shown = ~pd.Index(coloured_as).isin(hide) | ~graph.predictable
    if around:
        ends = graph.index(around)
        near = (graph.weights[ends] + scene.reweighting.after.weights[ends] > 0).sum(axis=0) == len(ends)
        near[ends] = True
        shown &= near
    nodes = {
        "node": graph.ids,
        "class": graph.label_names,
        "known": after.known,
        "predicted": classes[after.predicted],
        "confidence": after.confidence
        if scene.doubtful is None
        else np.where(scene.doubtful, np.nan, after.confidence),
        "wrong": after.wrong,
        "guess": after.guessed,
    }
    if scene.captions is not None:
        nodes = {"node": graph.ids, "role": graph.label_names}
    if scene.compares:
        nodes["predicted_before"] = classes[before.predicted]
        nodes |= {"confidence_before": before.confidence, "wrong_before": before.wrong}
    if graph.kinds:
        for name in nodes.keys() & {"predicted", "confidence", "predicted_before", "confidence_before"}:
            nodes[name] = pd.Series(nodes[name]).where(graph.predictable).to_numpy()
    nodes |= {f"{name} (yours)" if name in nodes else name: values for name, values in graph.node_attributes.items()}
    changes = scene.reweighting.changes
    among = shown[changes.source] & shown[changes.target]
    source, target, weight, new_weight = (
        values[among] for values in (changes.source, changes.target, changes.before, changes.after)
    )
    same = pd.Series(graph.labels[source] == graph.labels[target], dtype="boolean")
    edges = {
        "source": graph.ids[source],
        "target": graph.ids[target],
        "weight": weight,
        "score": new_weight / np.where(weight > 0, weight, np.nan),
        "new_weight": new_weight,
        "same_class": same.mask(np.minimum(graph.labels[source], graph.labels[target]) < 0),
    }
    first = [name for name in ("node", graph.name_column) if name in nodes]
    by_node = pd.DataFrame(nodes, columns=list(dict.fromkeys([*first, *nodes])))
    return {"Nodes": by_node[shown].reset_index(drop=True), "Edges": pd.DataFrame(edges)}
