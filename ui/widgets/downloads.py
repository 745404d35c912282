"""Buttons that take a result away. A file is made only when its button is clicked."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import pandas as pd
import streamlit as st

import assortlab as al

from . import graph_picker

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_TYPES = {
    "csv": "text/csv",
    "tex": "application/x-tex",
    "json": "application/json",
    "svg": "image/svg+xml",
    "png": "image/png",
    "pdf": "application/pdf",
    "zip": "application/zip",
    "graphml": "application/xml",
    "gexf": "application/xml",
    # Not text/html: a page of a visitor's making should be saved, and never open under the server's address.
    "html": "application/octet-stream",
}


def _button(title: str, make: Callable[[], bytes | str], name: str, suffix: str, key: str, **details: Any) -> None:
    stem = re.sub(r"[^\w.-]+", "-", name).strip(".-")[:100] or "assortlab"
    st.download_button(title, make, f"{stem}.{suffix}", _TYPES[suffix], f"{key}-{suffix}", on_click="ignore", **details)


def _menu(label: str, key: str, icon: str = "download") -> Any:
    return st.popover(label, icon=f":material/{icon}:", type="tertiary", key=key)


def table(frame: pd.DataFrame, name: str, key: str | None = None, *, label: str = "Table") -> None:
    """The table as CSV, LaTeX or JSON. `name` names the file."""
    key = key or f"download-{name}"
    with _menu(label, key), st.container(horizontal=True):
        for title, suffix in (("CSV", "csv"), ("LaTeX", "tex"), ("JSON", "json")):
            _button(title, partial(_table_text, frame, title.lower()), name, suffix, key)


def table_button(frame: pd.DataFrame, name: str, label: str) -> None:
    """One click to a CSV file, for a page's main result."""
    make = partial(_table_text, frame, "csv")
    _button(label, make, name, "csv", "download-main", type="primary", icon=":material/download:")


def _table_text(frame: pd.DataFrame, format: str) -> str:
    return al.export.table_text(frame, format)


def chart(name: str, draw: Callable[[], Figure], key: str | None = None, *, label: str = "Chart") -> None:
    """The figure that `draw` makes, such as `lambda: al.export.heat_map_figure(matrix)`."""
    key = key or f"download-chart-{name}"

    def make(format: str) -> bytes:
        return al.export.chart_bytes(draw(), format)

    with _menu(label, key):
        st.caption("Drawn for print, and readable in black and white.")
        with st.container(horizontal=True):
            for format in ("svg", "png", "pdf"):
                _button(format.upper(), partial(make, format), name, format, key)


def curves(summary: pd.DataFrame, metric: str, name: str = "curves", by: str = "score", key: str | None = None) -> None:
    """The chart of a table from `evaluate`."""
    chart(name, lambda: al.export.curves_figure(summary, metric=metric, by=by), key)


def graph(
    original: al.Graph, score: str = "none", predicted: al.Classification | None = None, key: str = "download-graph"
) -> None:
    """The graph under a score. With a classification, its nodes carry their predicted class."""
    name = original.name if score == "none" else f"{original.name}-{score}"
    with _menu("Graph", key):
        weights = "its weights" if score == "none" else "the new weights beside the original ones"
        st.caption(f"With {weights}{', and the predicted classes' if predicted else ''}.")
        directed = original.rows is not None and st.toggle(
            "Keep the input's rows and directions",
            key=f"{key}-directed",
            help="Each row is written as it came, with its weight times the score of its pair.",
        )
        too_large = original.node_count > al.export.MOST_PAGE_NODES
        kinds = (
            ("CSV", "zip", "An edge table and a node table, in a zip"),
            ("GraphML", "graphml", "For Gephi, Cytoscape, NetworkX and igraph"),
            ("GEXF", "gexf", "For Gephi and NetworkX"),
            ("HTML", "html", "Too many nodes for a page" if too_large else "One interactive page that works offline"),
        )
        with st.container(horizontal=True):
            for title, suffix, about in kinds:
                make = partial(_graph_file, original, score, predicted, suffix, directed)
                _button(title, make, name, suffix, key, help=about, disabled=too_large and suffix == "html")


def _graph_file(
    original: al.Graph, score: str, predicted: al.Classification | None, suffix: str, directed: bool
) -> bytes | str:
    after = al.reweight(original, score)
    if suffix == "html":
        return al.export.graph_page(after, classification=predicted, directed=directed)
    if suffix != "zip":
        return al.export.graph_text(after, suffix, directed=directed, classification=predicted)
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("edges.csv", al.export.graph_text(after, "csv", directed=directed))
        archive.writestr("nodes.csv", al.export.table_text(al.export.node_table(after, classification=predicted)))
    return stream.getvalue()


def reproduce(
    action: str, *, graphs: Sequence[graph_picker.Picked] | None = None, key: str | None = None, **arguments: Any
) -> None:
    """The Python and the command line of a result: a subcommand, and its library function's keyword arguments."""
    graphs = graphs or [graph_picker.picked()]
    recipe = al.export.recipe(action, [(picked.source, picked.options) for picked in graphs], **arguments)
    code(recipe.python, recipe.command, key or f"reproduce-{action}")


def code(python: str, command: str | None, key: str = "reproduce") -> None:
    """The same menu, for code that a page writes itself."""
    with _menu("Code", key, "code"):
        st.caption("This gives the same result. Run it in the folder that holds any files it names.")
        st.code(python, language="python", wrap_lines=True)
        if command:
            st.code(command, language="bash", wrap_lines=True)
