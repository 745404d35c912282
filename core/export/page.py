"""The graph as one HTML file that works offline."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from jinja2 import ChoiceLoader, DictLoader, Environment, FileSystemLoader
from pyvis.network import Network

from .._utils.arrays import Floats
from ..errors import InputError
from ..explain import layout
from ..graph import UNLABELLED, Graph
from .graph_tables import MOST_PAGE_NODES, edge_table
from .palette import distinct_colours

if TYPE_CHECKING:
    from ..evaluation.prediction import Classification

MOST_EDGES = 50_000
"""Beyond this a browser takes too long to open the page, so only the heaviest are drawn."""

_GREY = "#b0b0b0"


def graph_page(
    graph: Graph,
    *,
    classification: Classification | None = None,
    directed: bool = False,
) -> str:
    """An interactive pyvis page, coloured by class; with a classification, by predicted class where none is known."""
    if graph.node_count > MOST_PAGE_NODES:
        raise InputError(f"A stand-alone page holds up to {MOST_PAGE_NODES:,} nodes. Export GEXF and open it in Gephi.")
    colours = dict(zip(graph.classes, distinct_colours(len(graph.classes)), strict=True))
    network = Network(directed=directed, cdn_resources="in_line")
    # Assigned whole, because add_node and add_edge search the list each time.
    network.nodes = _nodes(graph, classification, layout(graph), colours)
    network.edges, total = _edges(graph, directed)
    network.options = _options(len(network.edges), directed)

    # pyvis's own template asks a CDN for Bootstrap, and treats tooltips as HTML.
    template = DictLoader({network.path: Path(__file__).with_name("page.html").read_text("utf-8")})
    network.templateEnv = Environment(
        loader=ChoiceLoader([template, FileSystemLoader(network.template_dir)]),
        autoescape=lambda name: name == network.path,
    )
    drawn = f"{total:,} edges" if total == len(network.edges) else f"the heaviest {MOST_EDGES:,} of {total:,} edges"
    legend = [(name, colours[name]) for name in graph.classes]
    if classification is None and graph.labelled_count < graph.node_count:
        legend.append(("no class", _GREY))
    shapes = "" if classification is None else " Squares are known, and circles predicted."
    shapes += "" if graph.predictable.all() else " Triangles are of a kind that has no classes."
    about = f"{graph.node_count:,} nodes and {drawn}.{shapes}"
    network.templateEnv.globals |= {"title": graph.name, "about": about, "legend": legend}
    return network.generate_html()


def _nodes(
    graph: Graph, classification: Classification | None, positions: Floats, colours: Mapping[str, str]
) -> list[dict[str, Any]]:
    codes = (
        graph.labels if classification is None else np.where(graph.predictable, classification.predicted, UNLABELLED)
    )
    points = np.round(np.asarray(positions, np.float64) * 70 * np.sqrt(graph.node_count), 1).tolist()
    predictable = graph.predictable
    nodes, unfamiliar = [], [] if classification is None else classification.unfamiliar.tolist()
    for number, (name, code, (x, y)) in enumerate(zip(graph.ids, codes.tolist(), points, strict=True)):
        label = None if code == UNLABELLED else graph.classes[code]
        node = {"id": number, "label": name, "x": x, "y": y, "color": _GREY if label is None else colours[label]}
        about = "no class" if label is None else label
        if graph.kinds and not predictable[number]:
            node["shape"], about = "triangle", graph.kinds.names[graph.kinds.codes[number]]
        elif classification is not None:
            if classification.known[number]:
                node["shape"] = "square"
            else:
                doubt = ", unlike any known node" if unfamiliar[number] else ""
                about += f" (predicted, {classification.confidence[number]:.0%}{doubt})"
                about += "" if classification.reached[number] else "\nno path to a known node"
        nodes.append(node | {"title": f"{name}\n{about}"})
    return nodes


def _edges(graph: Graph, directed: bool) -> tuple[list[dict[str, Any]], int]:
    """The edges to draw, and how many there are in all."""
    table = edge_table(graph, directed=directed)
    drawn = table.nlargest(MOST_EDGES, "weight") if len(table) > MOST_EDGES else table
    width = 0.5 + 3.5 * (drawn["weight"].rank(pct=True) ** 3 if drawn["weight"].nunique() > 1 else 0.2)
    columns = drawn["source"].cat.codes, drawn["target"].cat.codes, drawn["weight"], drawn.assign(w=width)["w"]
    edges = [
        {"from": source, "to": target, "title": f"weight {weight:.4g}", "width": round(thickness, 1)}
        for source, target, weight, thickness in zip(*(column.tolist() for column in columns), strict=True)
    ]
    return edges, len(table)


def _options(edges: int, directed: bool) -> dict[str, Any]:
    crowded = edges > 3000
    return {
        "physics": {"enabled": False},
        "layout": {"improvedLayout": False},
        # Names appear once zooming in has made them large enough to read.
        "nodes": {"shape": "dot", "size": 16, "borderWidth": 0, "scaling": {"label": {"drawThreshold": 10}}},
        "edges": {
            "smooth": False,
            "color": {"color": "#7a7a7a", "highlight": "#000000", "opacity": 0.25 if crowded else 0.6},
            "arrows": {"to": {"enabled": directed, "scaleFactor": 0.6}},
        },
        "interaction": {"hideEdgesOnDrag": crowded, "hideEdgesOnZoom": crowded, "tooltipDelay": 100},
    }
