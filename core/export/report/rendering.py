"""What the reports share: their templates, and the picture of a graph."""

import base64
from collections.abc import Collection, Sequence
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ... import datasets
from ..._utils.arrays import Floats, Integers
from ...explain import layout
from ...graph import Graph
from ...io import Report
from ..disclosure import without_titles
from ..escaping import printable
from ..palette import distinct_colours
from ..titles import number_text

Reading: TypeAlias = Report | Sequence[str]

MOST_LAID_OUT = 100_000
_MOST_NODES, _MOST_EDGES = 6000, 12_000
"""More would only darken the picture, and slow the printer."""
_WIDTH, _MARGIN = 1000, 20
_LONGEST_CELL = 80
_GREY = "#9a9a9a"


class Picture(NamedTuple):
    width: int
    height: int
    radius: float
    edges: str
    """An SVG path."""
    edge_opacity: float
    nodes: list[tuple[int, int, int, str]]
    """Each node's number, x, y and colour."""
    note: str


def positions(graph: Graph, start: Floats | None = None) -> Floats | None:
    """None if the graph is too large for a picture to be worth the wait."""
    return layout(graph.without_labels(), start=start) if graph.node_count <= MOST_LAID_OUT else None


def picture(graph: Graph, points: Floats | None, codes: Integers) -> Picture | None:
    """The graph, or a random part of a large one, coloured by these classes."""
    if points is None:
        return None
    random = np.random.default_rng(0)
    nodes = random.permutation(graph.node_count)[:_MOST_NODES]
    among = np.flatnonzero(np.isin(graph.source, nodes) & np.isin(graph.target, nodes) & (graph.source != graph.target))
    edges = random.permutation(among)[:_MOST_EDGES]
    span = np.maximum(np.ptp(points, axis=0), 1e-9)
    scale = (_WIDTH - 2 * _MARGIN) / max(span[0], 1.3 * span[1])
    corner = np.array([(_WIDTH - scale * span[0]) / 2, _MARGIN])
    xy = np.rint((points - points.min(axis=0)) * scale + corner).astype(int)
    ends = np.hstack([xy[graph.source[edges]], xy[graph.target[edges]]]).tolist()
    colours = [*distinct_colours(len(graph.classes)), _GREY]
    counts = {"nodes": (len(nodes), graph.node_count), "edges": (len(edges), graph.edge_count)}
    parts = [f"{drawn:,} of the {total:,} {name}" for name, (drawn, total) in counts.items() if drawn < total]
    notes = {
        "Around the rim lie the nodes and small groups that have no link to the rest.": graph.component.max() > 3,
        f"A random {' and '.join(parts)} are drawn.": bool(parts),
    }
    return Picture(
        width=_WIDTH,
        height=round(scale * span[1]) + 2 * _MARGIN,
        radius=round(float(np.clip(130 / np.sqrt(len(nodes)), 2.5, 11)), 1),
        edges="".join("M{} {}L{} {}".format(*line) for line in ends),
        edge_opacity=round(float(np.clip(12 / np.sqrt(len(edges) + 1), 0.12, 0.6)), 2),
        nodes=[(node, *xy[node].tolist(), colours[codes[node]]) for node in nodes.tolist()],
        note=" ".join(note for note, applies in notes.items() if applies),
    )


def data_address(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def _cell(value: Any) -> str:
    """One of the user's own values."""
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else f"{value:.12g}" if value % 1 == 0 else f"{value:.6g}"
    text = "" if value is None or value is pd.NA or value is pd.NaT else printable(str(value))
    return text if len(text) <= _LONGEST_CELL else text[: _LONGEST_CELL - 1] + "…"


@cache
def _environment() -> Environment:
    loader = FileSystemLoader(Path(__file__).parent)
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    filters: dict[str, Any] = {
        "cell": _cell,
        "count": lambda value: number_text(value, ",.0f"),
        "percent": lambda value, digits=0: number_text(value, f".{digits}%"),
        "confidence": lambda value: "over 99%" if value >= 0.995 else number_text(value, ".0%"),
        "fixed": lambda value: number_text(value, "z.3f"),
        "points": lambda value: number_text(100 * value, "+z.1f"),
    }
    environment.filters.update(filters)
    return environment


def _provenance(graph: Graph, reading: Reading) -> list[str]:
    """Where the data is from, and how it was read."""
    lines = []
    if (entry := datasets.find(graph.name)) and (entry.nodes, entry.edges) == (graph.node_count, graph.edge_count):
        lines.append(f"The dataset is “{entry.title}”. Credit: {entry.credit}.")
    if not isinstance(reading, Report):
        return [*lines, *reading]
    files = dict.fromkeys([*reading.account.weights, *(nodes.table.name for nodes in reading.source.lists)])
    column = f" A node's class is its “{reading.options.label}”." if reading.options.label is not None else ""
    lines.append(f"It was read from {', '.join(files)}, and is {reading.weighting}.{column}")
    if reading.options.edges_before:
        lines.append(f"Only the edges from before {reading.options.edges_before} were used.")
    return [*lines, *_accounts(reading)]


def _accounts(reading: Report) -> list[str]:
    """Counts only: the import report's own notes quote cells of any column, and nodes that were left out."""
    lines = []
    for rows, counts in (("edges", reading.edge_rows), ("nodes", reading.node_rows)):
        if fates := [f"{count:,} {fate}" for fate, count in counts.items() if count and fate != "read"]:
            lines.append(f"Rows of {rows}: {counts['read']:,} read, {', '.join(fates)}.")
    return lines


def render(template: str, graph: Graph, reading: Reading, *, columns: Collection[str] = (), **values: Any) -> str:
    """`columns` are the node columns that were chosen for the report. It names no other."""
    shared = {"colours": distinct_colours(len(graph.classes)), "grey": _GREY, "reading": _provenance(graph, reading)}
    page = (
        _environment()
        .get_template(template)
        .render(graph=graph, today=date.today(), columns=columns, **shared, **values)
    )
    return without_titles(page, graph, columns)
