"""Adding and correcting labels: in a table, on the graph, or in a file."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

import assortlab as al
from assortlab.projects import Chosen

from ..server import jobs, settings, text, visitor
from ..widgets import downloads, label_edits
from ..widgets.graph_picker import Picked
from . import tables
from .request import Request

_MOST_ROWS = 1000
"""In a table that is filled in by hand."""
_CHOSEN: dict[str | None, Chosen] = {al.trust.SUGGESTED: "suggested", al.trust.SAMPLED: "sample"}
_HOW = {"hand": "By hand", "suggested": "Suggested", "sample": "Random sample"}


def one_node(picked: Picked, node: str | None) -> None:
    """Under the graph: the label of the selected node."""
    if node is None:
        st.caption("Click a node to see why it got its label, or to set one.")
        return
    graph, number = picked.graph, picked.graph.index([node])[0]
    name = graph.node_attributes[graph.name_column][number] if graph.name_column else None
    classes, code = graph.classes, int(graph.labels[number])
    with st.container(horizontal=True, vertical_alignment="bottom", key="node-label"):
        typed = st.selectbox(
            text.markdown(f"Label of {name or node}"),
            classes,
            index=None if code < 0 else code,
            placeholder="Choose a class, or type a new one",
            accept_new_options=True,
            width=320,
            key=f"label-{graph.label_digest[:12]}-{number}",
        )
        (label,) = al.trust.spelled_as_classes(graph, [typed or ""], picked.missing)
        saved = st.button("Save", key="save-node", disabled=label in (None, graph.label_names[number]))
        removed = code >= 0 and st.button("Remove", key="remove-node", help="Make this node unlabelled.")
    if saved or removed:
        label_edits.add(picked, {node: label if saved else None})
        st.rerun()


def editor(picked: Picked, table: pd.DataFrame, column: str, columns: Mapping[str, Any], name: str) -> None:
    """A table whose `column` takes labels. They are saved together, so that the rows stay put in the meantime."""
    classes, title, table = picked.graph.classes, "Your label", table.head(_MOST_ROWS)
    about = "Double-click a cell. To add a class, select a node on the graph, or upload the list."
    choice = st.column_config.SelectboxColumn(title, options=classes, help=about, width=130)
    columns = {"node": "Node", **columns, column: choice if len(classes) > 1 else st.column_config.TextColumn(title)}
    # Edits are kept by row number, so other rows need another widget.
    key = f"{name}-{hash((picked.graph.digest, *table['node']))}"

    def save() -> None:
        edits = {int(row): cells[column] for row, cells in st.session_state[key]["edited_rows"].items() if cells}
        rows, labels = (
            table.iloc[list(edits)],
            al.trust.spelled_as_classes(picked.graph, (cell or "" for cell in edits.values()), picked.missing),
        )
        marks = rows["picked"] if "picked" in rows else [None] * len(rows)
        _add(picked, pd.DataFrame({"node": list(rows["node"]), "label": labels, "picked": list(marks)}, dtype=object))

    with st.form(f"{name}-form", border=False):
        st.data_editor(table, key=key, disabled=table.columns.drop(column).tolist(), **tables.look(table, columns))
        where = text.markdown(label_edits.where(picked))
        st.form_submit_button(
            "Save these labels", key=f"{name}-save", icon=":material/check:", help=where, on_click=save
        )


def _add(picked: Picked, rows: pd.DataFrame) -> None:
    """Save the labels that are new among these rows of node, label and picked."""
    graph = picked.graph
    rows = rows[rows["label"].notna() & (rows["label"] != graph.label_names[graph.index(rows["node"])])]
    chosen = {node: _CHOSEN.get(mark if pd.notna(mark) else None, "hand") for node, _, mark in rows.to_numpy()}
    blank = f" Blanks and {', '.join(f'“{value}”' for value in picked.missing)} are passed over." * bool(picked.missing)
    if rows.empty:
        _confirm(f"No label is new. Fill in the column of labels first.{blank}", saved=False)
    elif label_edits.add(picked, dict(zip(rows["node"], rows["label"], strict=True)), chosen=chosen):
        new = ", ".join(sorted(set(rows["label"]) - set(graph.classes)))
        note = f"Saved {len(rows):,} label{'s' * (len(rows) > 1)}." + f" New classes: {new}." * bool(new)
        _confirm(note + blank, saved=True)


def _confirm(note: str, *, saved: bool) -> None:
    """At once, and by `confirmation` when the page has caught up, which may take longer than a toast lasts."""
    st.toast(text.markdown(note), icon=":material/check:" if saved else ":material/info:")
    st.session_state["_confirmation"] = {"note": note, "saved": saved}


def confirmation(picked: Picked) -> None:
    """What came of the last save, until the labels change again."""
    last, now = st.session_state.get("_confirmation"), (picked.name, picked.graph.label_digest)
    if last and last.setdefault("labels", now) == now:
        box, icon = (st.success, "check") if last["saved"] else (st.info, "info")
        box(text.markdown(last["note"]), icon=f":material/{icon}:")


def _upload(picked: Picked, key: str) -> None:
    file = st.session_state[key]
    st.session_state["_lists_uploaded"] = st.session_state.get("_lists_uploaded", 0) + 1
    if file is not None:
        with visitor.noting_failure():
            _add(picked, al.trust.read_labels(picked.graph, al.io.Upload(file.name, file.getvalue()), picked.missing))


def _list(picked: Picked, table: pd.DataFrame, name: str, about: str, code: Callable[[], None] | None = None) -> None:
    editor(picked, table, "label", {"reason": "Why" if code else None, "picked": None}, name)
    with st.container(horizontal=True, vertical_alignment="center"):
        downloads.table(table, name, about=about, label="Download the list")
        # New keys empty the box, and close the menu, which would hide the confirmation.
        key = f"{name}-file-{st.session_state.get('_lists_uploaded', 0)}"
        with st.popover("Upload it filled in", icon=":material/upload:", type="tertiary", key=f"{key}-menu"):
            label = "A table with the columns node and label. Blank labels are passed over."
            st.file_uploader(label, key=key, on_change=_upload, args=(picked, key))
        if code:
            code()
    st.caption(text.markdown(f"Whoever gets the list sees all of its columns: {', '.join(table.columns)}."))


def label_next(request: Request, about: str) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        count = settings.number("count", "Nodes", low=1, high=_MOST_ROWS, default=20, width=130)
        st.caption("Their labels would teach Auto the most. Label any number of them, and save.")
    needs_fit = request.classifier != "auto" and not al.trust.obstacle(request.graph)
    if needs_fit and not request.wants("suggest", "Choose them with Auto", jobs.estimate(request.graph, "auto")):
        return
    arguments: dict[str, Any] = {"count": count, "score": request.score, "seed": request.seed}
    code = partial(downloads.reproduce, "suggest", about=about, **arguments)
    _list(request.picked, request.suggested(count), "label-next", about, code)


def check_estimate(request: Request, about: str) -> None:
    picked, graph = request.picked, request.graph
    sample, unlabelled = al.trust.drawn_sample(graph), graph.node_count - graph.labelled_count
    done, free = int(sample["label"].notna().sum()), unlabelled - int(sample["label"].isna().sum())
    progress = f" {done:,} of {len(sample):,} are labelled." * bool(len(sample))
    st.caption(
        "Nodes drawn at random give an estimate that holds however the other labels were chosen. Label them all, "
        f"the hard ones too, and without looking at their predictions.{progress}"
    )
    if len(sample):
        _list(picked, sample, "random-sample", about)

    def draw() -> None:
        more = al.suggest(graph, st.session_state["sample-size"], random=True, seed=request.seed)
        label_edits.set_sample(picked, [*picked.sample, *more["node"]])

    with st.container(horizontal=True, vertical_alignment="bottom"):
        if free and done == len(sample):
            most = min(free, _MOST_ROWS)
            st.number_input(
                "Nodes to draw", 1, most, min(al.trust.sample_size(free), most), key="sample-size", width=130
            )
            st.button("Draw more" if done else "Draw a random sample", key="draw-sample", on_click=draw)
        if picked.sample and not done:
            discard: Callable[[], Any] = partial(label_edits.set_sample, picked, ())
            st.button("Discard the sample", key="discard-sample", on_click=discard)


def added(picked: Picked, about: str) -> None:
    st.caption(text.markdown(label_edits.where(picked)))
    if not (edits := list(picked.added.values())[::-1]):
        return
    before = picked.original.label_names[picked.original.index([edit.node for edit in edits])]
    columns = {
        "label": [edit.label for edit in edits],
        "before": before,
        "chosen": [_HOW[edit.chosen] for edit in edits],
    }
    table = al.trust.with_node_columns(picked.graph, picked.graph.index([edit.node for edit in edits]), columns)
    tables.show(table, {"node": "Node", "label": "Your label", "before": "In the file", "chosen": "Picked"})
    downloads.table(table, "added-labels", about=about)
