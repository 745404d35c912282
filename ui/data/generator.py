"""The Data page's generator of block models."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

import assortlab as al
from assortlab.projects import Project, Role, StoredFile

from ..server import jobs, settings, shell, workspace
from ..server.cache import cached
from ..widgets import downloads, homophily

_SLIDERS: dict[str, tuple[str, Any, Any, Any, str]] = {
    "degree": ("Mean degree", 2, 100, 84, "How many neighbours a node has on average."),
    "homophily": ("Homophily", 0.0, 1.0, 0.6, "The share of edges that join two nodes of one block."),
    "monophily": (
        "Monophily",
        0.0,
        0.9,
        0.0,
        "How much the nodes differ in their taste for their own block. It makes friends of friends alike, even "
        "where friends are not.",
    ),
    "closure": (
        "Clustering",
        0.0,
        0.9,
        0.0,
        "The least share of a node's pairs of neighbours that are linked. Most scores need such triangles to work on.",
    ),
}
"""For each option of `block_model`: its label, lowest, highest and default value, and help."""


@cached
def _generate(model: dict[str, Any]) -> al.Graph:
    sizes = "+".join(map(str, model["sizes"]))
    name = "blocks {} d{degree} h{homophily:g} m{monophily:g} c{closure:g} s{seed}".format(sizes, **model)
    with jobs.job("Generating the graph", bar=False):
        return al.datasets.block_model(name=name, **model)


def _keep(graph: al.Graph, model: dict[str, Any]) -> str:
    """The key of the project that holds this graph. It holds files, which no later generator can change."""
    for key, name in workspace.graphs().items():
        if name == graph.name and workspace.open_project(key).generator == model:
            return key
    tables: dict[Role, dict[str, Any]] = {
        "edges": {"source": graph.ids[graph.source], "target": graph.ids[graph.target]},
        "nodes": {"id": graph.ids, "class": graph.label_names},
    }
    texts = {role: pd.DataFrame(columns).to_csv(index=False).encode() for role, columns in tables.items()}
    contents = {StoredFile.of(f"{role}.csv", role, data): data for role, data in texts.items()}
    return workspace.key_of(
        workspace.create(Project(name=graph.name, files=tuple(contents), generator=model), contents)
    )


@cached
def _measured(graph: al.Graph) -> dict[str, float]:
    """What each slider asks for, as the graph really has it."""
    classes = al.homophily(graph)
    return {
        "degree": float(graph.degree.mean()),
        "homophily": float(np.mean(graph.labels[graph.source] == graph.labels[graph.target])),
        "monophily": float((classes["monophily"] * classes["share"]).sum()),
        "closure": al.datasets.clustering_coefficient(graph),
    }


def _show_asked_and_made(model: dict[str, Any], graph: al.Graph) -> None:
    made = _measured(graph)
    rows = (f"| {label} | {model[name]:.2f} | {made[name]:.2f} |" for name, (label, *_) in _SLIDERS.items())
    st.markdown("\n".join(["| Measure | Asked | Made |", "|:--|--:|--:|", *rows]))
    st.caption(
        f"{graph.node_count:,} nodes and {graph.edge_count:,} edges. If the settings conflict, degree and homophily "
        "are met first. Low homophily limits the clustering, and blocks that are small for the degree limit the "
        "monophily."
    )


def _controls() -> dict[str, Any]:
    left, right = st.columns(2, gap="medium")
    with left:
        about = "Each block is a class."
        blocks = settings.number("sbm_blocks", "Blocks", low=2, high=5, default=2, widget=st.slider, help=about)
        size: dict[str, Any] = {"low": 50, "high": 5000, "default": 1000, "step": 50, "widget": st.slider}
        sizes = [settings.number(f"sbm_size_{name}", f"Nodes in block {name}", **size) for name in "ABCDE"[:blocks]]
        seed = settings.number("sbm_seed", "Seed", low=0, high=999_999, default=0, help="Another seed, another graph.")
    model: dict[str, Any] = {"sizes": sizes}
    with right:
        for name, (label, low, high, default, about) in _SLIDERS.items():
            details = {"low": low, "high": high, "default": default, "help": about}
            model[name] = settings.number(f"sbm_{name}", label, widget=st.slider, **details)
    return model | {"seed": seed}


def show() -> None:
    st.caption("Make a graph whose structure you know. The sliders start at the second paper's block model.")
    controls, result = st.columns(2, gap="large")
    with controls:
        model = _controls()
    with result, shell.messages():
        graph = _generate(model)
        _show_asked_and_made(model, graph)
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button("Explore this graph", type="primary", icon=":material/explore:", key="use-generated"):
                settings.write("tab", None)
                shell.open_page("Explore", dataset=_keep(graph, model))
            options = ", ".join(f"{name}={value}" for name, value in model.items())
            code = f"import assortlab as al\n\ngraph = al.datasets.block_model({options})"
            downloads.code(code, None, "reproduce-generated")
        homophily.show(graph, offer=False)
