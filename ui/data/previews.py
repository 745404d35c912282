"""The first rows of each file and sheet, with the controls that correct the guess of its role and its columns."""

from functools import partial
from typing import Any

import streamlit as st

import assortlab as al

from ..server import settings, text
from ..widgets.option_names import ABOUT
from .answers import UNANSWERED, Answers

_ROWS = 4
_ROLES = {"edges": "Edges", "nodes": "Nodes", "features": "Features", "unused": "Left out"}
_FIRST_ROW = {True: "A header", False: "Data"}
_ROW_KINDS = {False: "One edge", True: "A node and its neighbours"}
_SIDES = {False: "Ids of the same nodes", True: "Two kinds, each numbered on its own"}
_SPLITS = {"none": "Nothing", "|": "A bar", ";": "A semicolon", ",": "A comma", " ": "A space"}
_SPLITS |= {"/": "A slash", "\n": "A line break", "&": "An ampersand", " and ": "The word “and”"}


def show(previews: list[al.io.Preview], source: al.io.Source | al.InputError, said: Answers) -> None:
    doubted = source.option if isinstance(source, al.io.Question) else ""
    edge_tables = [each for each in previews if each.is_table and each.role == "edges"]
    is_read = isinstance(source, al.io.Source) and not source.has_no_edges
    has_roles = len({each.file for each in previews}) > 1 or "roles" in said.options or not is_read
    # A table without edges gets the whole width.
    sides = (True, False) if any(each.role == "edges" for each in previews) else (False,)
    for is_edges, column in zip(sides, st.columns(len(sides), gap="medium"), strict=True):
        shown = [(number, each) for number, each in enumerate(previews) if (each.role == "edges") == is_edges]
        titles = [
            text.markdown(f"{p.file}: {'left out' if p.role == 'unused' else f'{p.rows:,} rows'}") for _, p in shown
        ]
        for (number, preview), place in zip(shown, column.tabs(titles) if shown else [], strict=True):
            place.dataframe(preview.head.head(_ROWS), row_height=26)
            with place.container(horizontal=True, vertical_alignment="bottom"):
                if has_roles and (preview.is_table or preview.role != "nodes"):
                    _role(preview, number, said)
                if preview.guess is not None and is_edges:
                    _edge_columns(preview, [each is preview for each in edge_tables], doubted, said)
                elif preview.guess is not None:
                    _node_columns(preview, previews, source, doubted, said)


def _choose(label: str, key: str, value: Any, on_change: Any, options: Any, about: str | None = None) -> None:
    """`options` is a list, or maps each value to its title."""
    details = {"format_func": options.get} if isinstance(options, dict) else {}
    details |= {} if value in options else UNANSWERED
    value = value if value in options else None
    settings.show(st.selectbox, label, key, value, on_change=on_change, options=list(options), help=about, **details)


def _role(preview: al.io.Preview, number: int, said: Answers) -> None:
    roles = _ROLES if preview.is_table else {role: _ROLES[role] for role in ("edges", "unused")}
    _choose(
        "This is",
        f"import_role_{number}",
        preview.role,
        lambda role: said.set("roles", {preview.file: role}),
        roles,
        ABOUT["roles"],
    )


def _edge_columns(preview: al.io.Preview, places: list[bool], doubted: str, said: Answers) -> None:
    """`places` is true for this one among the tables of edges. With several, an option lists a column for each."""
    number = places.index(True)
    suffix = f"_{number}" if len(places) > 1 else ""

    def choose(option: str, name: str) -> None:
        if len(places) == 1:
            said.set(option, name)
            return
        answers = str(said.options.get(option, "")).split(",")
        answers = answers if len(answers) == len(places) else [""] * len(places)
        answers[number] = str(preview.columns.index(name) + 1) if name in preview.columns else name
        said.set(option, ",".join(answers))

    for option, title in (("source", "One end"), ("target", "The other end")):
        chosen = (preview.guess or {}).get(option, said.options.get(option))
        columns = list(dict.fromkeys([*preview.columns, chosen])) if "+" in str(chosen) else preview.columns
        _choose(title, f"import_{option}{suffix}", chosen, partial(choose, option), columns)
    has_header = None if doubted == "header" else preview.has_header
    _choose("The first row", f"import_header{suffix}", has_header, partial(said.set, "header"), _FIRST_ROW)
    with st.popover("More", key=f"import_more{suffix}"):
        for label, option, usual, choices in (
            ("Each row is", "adjacency_list", False, _ROW_KINDS),
            ("The two ends are", "two_mode", False, _SIDES),
            ("Several nodes in one cell are separated by", "split", "none", _SPLITS),
        ):
            _choose(
                label,
                f"import_more_{option}{suffix}",
                said.options.get(option, usual),
                partial(said.set, option),
                choices,
            )


def _node_columns(
    preview: al.io.Preview,
    previews: list[al.io.Preview],
    source: al.io.Source | al.InputError,
    doubted: str,
    said: Answers,
) -> None:
    number = [each is preview for each in previews if each.is_table and each.role == "nodes"].index(True)
    suffix, column = f"_{number}" if number else "", (preview.guess or {}).get("id")
    if isinstance(source, al.io.Source):
        column = next((nodes.id_column for nodes in source.lists if nodes.table.name == preview.file), column)
    _choose(
        "Node id", f"import_id{suffix}", None if doubted == "id" else column, partial(said.set, "id"), preview.columns
    )
    _choose(
        "The first row", f"import_node_header{suffix}", preview.has_header, partial(said.set, "node_header"), _FIRST_ROW
    )
    with st.popover("More", key=f"import_more_nodes{suffix}"):
        ways = {"": "As fits best"} | {match: title.capitalize() for match, title in al.io.MATCHES.items()}
        match = said.options.get("match", "")
        _choose(
            "Match the ids",
            f"import_more_match{suffix}",
            match,
            lambda new: said.set("match", new or None),
            ways,
            ABOUT["match"],
        )
