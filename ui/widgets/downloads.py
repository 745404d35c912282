"""Buttons that take a result away. A file is made only when its button is clicked.

`about` names the result, as `al.export.caption` does. It goes in the menu, in the file's name, and in the file.
"""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

import assortlab as al

from ..server import jobs, shell, text, workspace
from ..server.cache import cached
from . import graph_picker

_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "tex": "application/x-tex",
    "md": "text/markdown",
    "json": "application/json",
    "svg": "image/svg+xml",
    "png": "image/png",
    "pdf": "application/pdf",
    "zip": "application/zip",
    "graphml": "application/xml",
    "gexf": "application/xml",
}
"""HTML has no type here: a page of a visitor's making should be saved, and never open under the server's address."""
_TABLES = {"xlsx": "Excel", "csv": "CSV", "parquet": "Parquet", "tex": "LaTeX", "md": "Markdown", "json": "JSON"}

_MOST_EXCEL_CELLS = 2_000_000
"""A workbook is built in memory, and this many take about ten seconds."""
_ZIPPED_AT_ONCE = 2**21

Make = Callable[[], bytes | str]


def button(label: str, make: Make, name: str, suffix: str, key: str, *, about: str = "", **details: Any) -> None:
    """A button for the file that `make` returns."""
    parts = (re.sub(r"[^\w.]+", "-", part.replace("%", "pct")).strip(".-") for part in (name, *about.split(", ")))
    # Each part is cut by itself, so that a long name leaves room for the settings.
    stem = "-".join(part[:40] for part in parts if part)[:200] or "assortlab"
    kind = _TYPES.get(suffix, "application/octet-stream")
    later, file = jobs.deferred(workspace.while_open(make)), f"{stem}.{suffix}"
    st.download_button(label, later, file, kind, f"{key}-{suffix}", on_click="ignore", **details)


@contextmanager
def _menu(label: str, key: str, about: str, icon: str = "download") -> Iterator[None]:
    with st.popover(label, icon=f":material/{icon}:", type="tertiary", key=key):
        if about:
            st.caption(text.markdown(f"From {about}."))
        yield


def files(label: str, makers: Mapping[str, Make], name: str, key: str, *, about: str = "", note: str = "") -> None:
    """A menu with a button for each suffix."""
    with _menu(label, key, about):
        with st.container(horizontal=True):
            for suffix, make in makers.items():
                button(_TABLES.get(suffix, suffix.upper()), make, name, suffix, key, about=about)
        if note:
            st.caption(text.markdown(note))


def _table_file(frame: pd.DataFrame, suffix: str, about: str, decimals: int = 4) -> Make:
    return lambda: al.export.table_bytes(
        frame, al.export.table_format(f"table.{suffix}"), decimals=decimals, about=about
    )


def _fits_a_sheet(frame: pd.DataFrame) -> bool:
    return len(frame) <= al.export.MOST_SHEET_ROWS and frame.size <= _MOST_EXCEL_CELLS


def table(
    frame: pd.DataFrame, name: str, key: str | None = None, *, about: str = "", label: str = "Table", decimals: int = 4
) -> None:
    """The table in every format. `decimals` is for those that are rounded."""
    suffixes = [suffix for suffix in _TABLES if suffix != "xlsx" or _fits_a_sheet(frame)]
    makers = {suffix: _table_file(frame, suffix, about, decimals) for suffix in suffixes}
    files(label, makers, name, key or f"download-{name}", about=about, note=al.export.guard_note(frame) or "")


def table_button(frame: pd.DataFrame, name: str, label: str, *, about: str = "") -> None:
    """One click to an Excel file, for a page's main result. A table that is too large for that is saved as CSV."""
    suffix = "xlsx" if _fits_a_sheet(frame) else "csv"
    note = al.export.guard_note(frame) if suffix == "csv" else None
    look = {"type": "primary", "icon": ":material/download:", "help": note and text.markdown(note)}
    button(label, _table_file(frame, suffix, about), name, suffix, "download-main", about=about, **look)


def chart(
    chart: al.export.Chart | al.export.HeatMap,
    name: str,
    key: str | None = None,
    *,
    about: str = "",
    label: str = "Chart",
) -> None:
    """The chart that is on the screen, drawn for print."""

    def make(format: str) -> bytes:
        return al.export.chart_bytes(al.export.figure(chart, title=about), format)

    makers = {format: partial(make, format) for format in ("svg", "png", "pdf")}
    note = "Drawn for print, and readable in black and white."
    files(label, makers, name, key or f"download-chart-{name}", about=about, note=note)


def graph(original: al.Graph, score: str, predicted: al.Classification, *, about: str) -> None:
    """The graph under a score, as the classifier had it. Its nodes carry their predicted class."""
    name, key = "graph" if score == "none" else f"graph-{score}", "download-graph"
    with _menu("Graph", key, about):
        weights = "its weights" if score == "none" else "the new weights beside the original ones"
        st.caption(f"With {weights}, and the predicted classes. The column “known” marks the labels that were given.")
        directed = original.rows is not None and st.toggle(
            "Keep the input's rows and directions",
            key=f"{key}-directed",
            help="Each row is written as it came, with its weight times the score of its pair.",
        )
        columns = _choose_columns(original, key)
        too_large = original.node_count > al.export.MOST_PAGE_NODES
        kinds = (
            ("CSV", "zip", "An edge table and a node table, in a zip that has them as Parquet too"),
            ("GraphML", "graphml", "For Gephi, Cytoscape, NetworkX and igraph"),
            ("GEXF", "gexf", "For Gephi and NetworkX"),
            ("HTML", "html", "Too many nodes for a page" if too_large else "One interactive page that works offline"),
        )
        with st.container(horizontal=True):
            for title, suffix, use in kinds:
                make = partial(_graph_file, predicted, suffix, directed, columns)
                button(title, make, name, suffix, key, about=about, help=use, disabled=too_large and suffix == "html")
        if note := _guard_note(original, columns):
            st.caption(text.markdown(note))


def _choose_columns(graph: al.Graph, key: str) -> list[str]:
    """Not a setting: a link must not decide what a file gives away."""
    offered = list(dict.fromkeys([*graph.node_attributes, *graph.edge_attributes]))
    if offered in ([], ["count"]):
        return []
    about = "The file holds ids, classes and weights, and these columns alone. The HTML page holds none of them."
    return st.multiselect(
        "Columns to include", offered, key=f"{key}-columns-{graph.name}", placeholder="None", help=about
    )


def report_columns(picked: graph_picker.Picked, label: str) -> list[str]:
    """The node columns that a report may show. Not a setting: a link must not decide what a report gives away."""
    if not (offered := list(picked.graph.node_attributes)):
        return []
    with st.popover("Add columns", type="tertiary", key="report-more"):
        return st.multiselect(label, offered, key=f"report-columns-{picked.name}", placeholder="None")


@cached
def _guard_note(graph: al.Graph, columns: list[str]) -> str | None:
    return al.export.guard_note(al.export.node_table(al.export.with_columns(graph, columns)))


def _graph_file(predicted: al.Classification, suffix: str, directed: bool, columns: list[str]) -> bytes | str:
    # A score that learns must not be run again, on other labels than the classifier knew.
    after = al.export.with_columns(predicted.graph, columns)
    if suffix == "html":
        return al.export.graph_page(after, classification=predicted, directed=directed)
    if suffix != "zip":
        return al.export.graph_bytes(after, suffix, directed=directed, classification=predicted)
    edges, nodes = al.export.edge_table(after, directed=directed), al.export.node_table(after, classification=predicted)
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for format in ("csv", "parquet"):
            for name, frame in (("edges", edges), ("nodes", nodes)):
                content = memoryview(al.export.table_bytes(frame, format))
                with archive.open(f"{name}.{format}", "w") as member:
                    for start in range(0, len(content), _ZIPPED_AT_ONCE):
                        al.checkpoint()
                        member.write(content[start : start + _ZIPPED_AT_ONCE])
    return stream.getvalue()


def datasets(names: Sequence[str]) -> None:
    """Download datasets of the catalogue to the server, and run the page again."""
    with shell.messages(), jobs.job("Downloading", memory=0) as progress:
        for number, name in enumerate(names):
            progress(number, len(names))
            al.datasets.download(name)
        st.rerun()


def reproduce(
    action: str,
    *,
    graphs: Sequence[graph_picker.Picked] | None = None,
    key: str | None = None,
    about: str = "",
    **arguments: Any,
) -> None:
    """The Python and the command line of a result: a subcommand, and its library function's keyword arguments."""
    graphs = graphs or [graph_picker.picked()]
    recipe = al.export.recipe(action, [(picked.source, picked.options) for picked in graphs], **arguments)
    code(*recipe, key or f"reproduce-{action}", about=about)


def code(python: str, command: str | None, key: str = "reproduce", *, about: str = "") -> None:
    """The same menu, for code that a page writes itself."""
    with _menu("Code", key, "", "code"):
        st.caption("This gives the same result. Run it in the folder that holds any files it names.")
        st.code(al.export.Recipe(python, command).titled(about).python, language="python", wrap_lines=True)
        if command:
            st.code(command, language="bash", wrap_lines=True)
