"""Adding and correcting labels: in a table, on the graph, or in a file."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

import assortlab as al

from ..server import jobs, settings, shell, text, workspace
from ..widgets import controls, downloads, label_edits
from ..widgets.graph_picker import Picked
from . import tables
from .request import Request

MOST_ROWS = 1000
"""In a table that is filled in by hand."""
_HOW = {"hand": "By hand", "suggested": "Suggested", "sample": "Random sample", "accepted": "Accepted prediction"}
_BOXES = {"saved": (st.success, "check"), "nothing": (st.info, "info"), "refused": (st.error, "error")}
Typed = dict[str, tuple[str, str | None]]
"""For each node the label that was typed and not yet saved, and the node's mark."""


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
        (label,) = al.evaluation.spelled_as_classes(graph, [typed or ""], picked.missing)
        saved = st.button(
            "Save", key="save-node", disabled=label is None or label == graph.without_accepted().label_names[number]
        )
        removed = code >= 0 and st.button("Remove", key="remove-node", help="Make this node unlabelled.")
    if saved or removed:
        label_edits.add(picked, {node: label if saved else None})
        st.rerun()


def _typed(picked: Picked, name: str) -> Typed:
    """Unsaved labels. They are kept outside the widget, to survive a change of tab or of the number of rows."""
    lists = st.session_state.setdefault("_typed", {})
    return lists.setdefault((picked.graph.structure_digest, picked.label_scope, name), {})


@st.fragment
def editor(picked: Picked, table: pd.DataFrame, column: str, columns: Mapping[str, Any], name: str) -> None:
    """A table whose `column` takes labels. They are saved together, so that the rows stay put in the meantime."""
    with shell.messages():
        workspace.check_still_open()
        _editor(picked, table, column, columns, name)


def _editor(picked: Picked, table: pd.DataFrame, column: str, columns: Mapping[str, Any], name: str) -> None:
    grid, typed, table = st.container(), _typed(picked, name), table.head(MOST_ROWS)
    with st.container(horizontal=True, vertical_alignment="center"):
        where = text.markdown(label_edits.where(picked))
        saving = st.button("Save these labels", key=f"{name}-save", icon=":material/check:", help=where)
        look: dict[str, Any] = {"placeholder": "Add a class", "label_visibility": "collapsed", "width": 160}
        new = st.text_input("Add a class", key=f"{name}-class", **look) if len(picked.graph.classes) > 1 else ""
        if typed and not saving:
            st.caption(f"{al.counted(len(typed), 'label')} not saved yet")
    if saving:
        rows = [(node, label, mark) for node, (label, mark) in typed.items()]
        if _add(picked, pd.DataFrame(rows, columns=["node", "label", "picked"], dtype=object)):
            typed.clear()
        st.rerun()
    further = [
        *al.evaluation.spelled_as_classes(picked.graph, [new], picked.missing),
        *(label for label, _ in typed.values()),
    ]
    classes = list(dict.fromkeys([*picked.graph.classes, *filter(None, further)]))
    choice = st.column_config.SelectboxColumn("Your label", options=classes, help="Double-click a cell.", width=130)
    kind = choice if len(picked.graph.classes) > 1 else st.column_config.TextColumn("Your label")
    with grid:
        _grid(picked, table, column, {"node": "Node", **columns, column: kind}, name)


def _grid(picked: Picked, table: pd.DataFrame, column: str, columns: Mapping[str, Any], name: str) -> None:
    # The widget keeps edits by row number, so other rows need another widget, which starts from what was typed.
    typed, options = _typed(picked, name), columns[column]["type_config"].get("options", ())
    key = f"{name}-{hash((picked.graph.digest, *table['node'], *options))}"
    if key not in st.session_state:
        st.session_state[f"_{name}-start"] = {node: label for node, (label, _) in typed.items()}
    start = table["node"].map(st.session_state[f"_{name}-start"]).astype("string").fillna(table[column])

    def note() -> None:
        for row, cells in st.session_state[key]["edited_rows"].items():
            node, mark = table["node"].iloc[int(row)], table["picked"].iloc[int(row)] if column == "label" else None
            typed.pop(node, None)
            if label := al.evaluation.spelled_as_classes(picked.graph, [cells.get(column) or ""], picked.missing)[0]:
                typed[node] = label, mark if pd.notna(mark) else None

    locked, shown = table.columns.drop(column).tolist(), table.assign(**{column: start})
    st.data_editor(shown, key=key, disabled=locked, on_change=note, **tables.look(table, columns))


def _add(picked: Picked, rows: pd.DataFrame) -> bool:
    """Save what is new among these rows of node, label and picked. False if that failed."""
    graph = picked.graph
    labels, chosen, samples = al.projects.news_in(graph, rows)
    missing = ", ".join(f"“{value}”" for value in picked.missing)
    blank = f" Blanks and {missing} are skipped." if missing else ""
    if not labels:
        _confirm(f"No label is new. Fill in the column of labels first.{blank}", "nothing")
        return True
    if not label_edits.add(picked, labels, chosen=chosen, samples=samples):
        return False
    note = f"Saved {al.counted(len(labels), 'label')}."
    if new := ", ".join(sorted(set(labels.values()) - set(graph.classes))):
        note += f" New classes: {new}."
    if accepted := [*chosen.values()].count("accepted"):
        note += f" {accepted:,} of them are our own predictions, and are marked as accepted."
    _confirm(note + blank, "saved")
    return True


def _confirm(note: str, outcome: str) -> None:
    """Show a toast now, and keep the note for `confirmation`, since the page may take longer than a toast lasts."""
    st.toast(text.markdown(note), icon=f":material/{_BOXES[outcome][1]}:")
    st.session_state["_confirmation"] = {"note": note, "outcome": outcome}


def confirmation(picked: Picked) -> None:
    """What came of the last save, until the labels change again."""
    last, now = st.session_state.get("_confirmation"), (picked.name, picked.graph.label_digest)
    if last and last.setdefault("labels", now) == now:
        box, icon = _BOXES[last["outcome"]]
        box(text.markdown(last["note"]), icon=f":material/{icon}:")


def offer_to_vouch(picked: Picked) -> None:
    """If some labels are our own predictions: the way to say that a person has checked them."""
    graph = picked.graph
    if len(nodes := al.evaluation.to_check(graph)):
        about = "Only if a person looked at each one, and corrected the wrong ones. They then count as known labels."
        vouch: Callable[[], Any] = partial(
            label_edits.add, picked, dict(zip(graph.ids[nodes], graph.label_names[nodes], strict=True))
        )
        st.button("Each accepted prediction was checked", key="vouch", help=about, on_click=vouch)


def _upload(picked: Picked, key: str) -> None:
    file = st.session_state[key]
    st.session_state["_lists_uploaded"] = st.session_state.get("_lists_uploaded", 0) + 1
    if file is not None:
        try:
            _add(
                picked,
                al.evaluation.read_labels(picked.graph, al.io.Upload(file.name, file.getvalue()), picked.missing),
            )
        except al.InputError as error:
            _confirm(str(error), "refused")


def fill_in(picked: Picked, table: pd.DataFrame, name: str, about: str, code: Callable[[], None] | None = None) -> None:
    """A list of nodes to label, on the page or in a file."""
    editor(picked, table, "label", {"reason": "Why" if code else None, "picked": None}, name)
    with st.container(horizontal=True, vertical_alignment="center"):
        downloads.table(table, name, about=about, label="Download the list")
        # New keys empty the box, and close the menu, which would hide the confirmation.
        key = f"{name}-file-{st.session_state.get('_lists_uploaded', 0)}"
        with st.popover("Upload it filled in", icon=":material/upload:", type="tertiary", key=f"{key}-menu"):
            label = "A table with the columns node and label. Blank labels are skipped."
            st.file_uploader(label, key=key, on_change=_upload, args=(picked, key))
        if code:
            code()
    st.caption(text.markdown(f"Whoever gets the list sees all of its columns: {', '.join(table.columns)}."))


def label_next(request: Request, about: str) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        count = settings.number("count", "Nodes", low=1, high=MOST_ROWS, default=20, width=130)
        st.caption("Their labels would teach Auto the most. Label any number of them, and save.")
    needs_fit = not request.weighs_evidence and not al.evaluation.obstacle(request.graph)
    if needs_fit and not controls.wanted("suggest", "Choose them with Auto", jobs.estimate(request.graph, "auto")):
        return
    arguments: dict[str, Any] = {"count": count, "score": request.score, "seed": request.seed}
    code = partial(downloads.reproduce, "suggest", about=about, **arguments)
    fill_in(request.picked, request.suggested(count), "label-next", about, code)


def added(picked: Picked, about: str) -> None:
    if not (edits := list(picked.added.values())[::-1]):
        st.caption(text.markdown(f"You have added no label yet. {label_edits.where(picked)}"))
        return
    st.caption(text.markdown(label_edits.where(picked)))
    before = picked.original.label_names[picked.original.index([edit.node for edit in edits])]
    columns = {
        "label": [edit.label for edit in edits],
        "before": before,
        "chosen": [_HOW[edit.chosen] for edit in edits],
    }
    table = al.evaluation.with_node_columns(picked.graph, picked.graph.index([edit.node for edit in edits]), columns)
    tables.show(table, {"node": "Node", "label": "Your label", "before": "In the file", "chosen": "Picked"})
    downloads.table(table, "added-labels", about=about)
