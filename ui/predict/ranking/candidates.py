"""The list: as a table whose rows can be confirmed or rejected, as a picture, and to take away."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

import assortlab as al

from ... import graph_view
from ...server import jobs, text
from ...server.internals import DeltaGenerator
from ...widgets import downloads
from .. import tables
from . import examples
from .request import CONFIRMED, REJECTED, Request

_MOST_SHOWN = 1000
_MOST_DRAWN = 30
_LONGEST_DOWNLOAD = 30
"""Seconds."""
_ACTIONS = {CONFIRMED: ("Confirm", "check"), REJECTED: ("Reject", "close")}


def _button_column(request: Request, nodes: pd.Series, outcome: str | None, key: str) -> Any:
    def click() -> None:
        request.check(nodes.iloc[st.session_state[key]["row"]], outcome)

    return st.column_config.ButtonColumn("", type="tertiary", on_click=click, key=key, width=90)


def table(request: Request, found: al.ranking.Ranking, top: int | None, threshold: float | None) -> None:
    shown = request.table(min(top or _MOST_SHOWN, _MOST_SHOWN), threshold).copy(deep=False)
    for note in found.notes():
        st.caption(text.markdown(note))
    if shown.empty:
        st.info("No node reaches the threshold." if len(found.order) else "No node is left to rank.")
        return
    meaning = text.markdown(found.score_meaning)
    score = st.column_config.NumberColumn("Score", format="%.3f", help=meaning)
    columns: dict[str, Any] = {
        "rank": "Rank",
        "node": "Node",
        "score": tables.share_column("Probability", meaning) if found.has_probabilities else score,
        "reasons": st.column_config.TextColumn("Why", help="What it shares with the examples.", width=480),
    }
    shown.insert(0, "rank", shown.pop("rank"))
    # A leading space avoids a clash with the user's columns, whose names are trimmed on import.
    place, whole = list(shown).index("reasons"), request.picked.graph
    if request.ratio:
        shown.insert(place, " hidden", whole.label_names[whole.index(shown["node"])])
        columns[" hidden"] = "Hidden label"
    else:
        # A click gives a row's number, so other rows need another key.
        rows = hash(tuple(shown["node"]))
        for outcome, (verb, icon) in reversed(_ACTIONS.items()):
            shown.insert(place, f" {outcome}", f":material/{icon}: {verb}")
            columns[f" {outcome}"] = _button_column(request, shown["node"], outcome, f"{outcome}-{rows}")
    with st.container(key="candidates"):
        st.dataframe(shown, **tables.look(shown, columns))
    if (count := len(found.listed(top, threshold))) > _MOST_SHOWN:
        st.caption(f"These are the first {_MOST_SHOWN:,} of {count:,}. The downloads have them all.")


def checked(request: Request) -> None:
    if not request.checks:
        return
    shown = pd.DataFrame({"node": list(request.checks), "outcome": list(request.checks.values())})[::-1]
    confirmed = int(shown["outcome"].eq(CONFIRMED).sum())
    with st.expander(f"You have confirmed {confirmed:,} and rejected {len(shown) - confirmed:,}"):
        back = _button_column(request, shown["node"], None, f"put-back-{hash(tuple(shown['node']))}")
        columns = {"node": "Node", "outcome": "Outcome", "back": back}
        st.dataframe(shown.assign(back="Put back"), **tables.look(shown, columns))
        downloads.table(shown, "checked", about=request.picked.graph.name)


def offer_downloads(
    request: Request, found: al.ranking.Ranking, top: int | None, threshold: float | None
) -> DeltaGenerator:
    """Returns their row, at whose end the report goes."""
    rows, about = request.table(top, threshold), found.description
    row = st.container(horizontal=True, vertical_alignment="center")
    with row:
        downloads.table_button(rows, "candidates", "Download for Excel", about=about)
        downloads.table(rows, "candidates", about=about, label="Other formats")
        downloads.reproduce("rank", about=about, **request.arguments, top=top, threshold=threshold)
        if request.sought.source == "set":
            _offer_all_sets(request, top, threshold)
    return row


def _offer_all_sets(request: Request, top: int | None, threshold: float | None) -> None:
    sets = examples.sets_of(request.picked)
    seconds = jobs.estimate(request.graph.with_labels({}), request.classifier, splits=len(sets))
    # A download shows no progress.
    is_slow = seconds > _LONGEST_DOWNLOAD
    about = "One list for each set, with this cut-off. Your confirmations and rejections are not used."
    if is_slow:
        about = f"That would take {jobs.duration(seconds)}. Run `assortlab rank --sets` instead."

    def make() -> bytes:
        return al.export.table_bytes(al.rank(request.graph, sets=sets, top=top, threshold=threshold, **request.method))

    look: dict[str, Any] = {"type": "tertiary", "icon": ":material/download:", "help": about, "disabled": is_slow}
    downloads.button(f"All {len(sets):,} sets", make, "candidates", "csv", "all-sets", **look)


def offer_report(request: Request, quality: al.ranking.Quality, top: int | None, threshold: float | None) -> None:
    picked, graph = request.picked, request.graph
    arguments = {**request.arguments, "top": top, "threshold": threshold}
    code = al.export.recipe("rank", [(picked.source, picked.options)], **arguments).python
    button = st.container(width="content")
    columns = downloads.report_columns(picked, "Node columns for the report and its reasons")

    def make() -> str:
        return al.export.ranking_report(
            quality, top=top, threshold=threshold, reading=picked.report, code=code, columns=columns
        )

    with button:
        about = text.markdown(f"One HTML file to send. {al.export.ranking_contents(graph, columns)}")
        look: dict[str, Any] = {"icon": ":material/description:", "help": about}
        downloads.button("Report", make, "report", "html", "report", about=quality.ranking.description, **look)


def picture(request: Request, found: al.ranking.Ranking, top: int | None, threshold: float | None) -> None:
    rows = request.table(min(top or _MOST_DRAWN, _MOST_DRAWN), threshold)
    if rows.empty:
        return
    about = f"The first {len(rows):,} candidates, the examples, and the nodes through which they are linked."
    st.subheader("On the graph", anchor=False, help=about)
    captions = {node: f"Candidate {rank:,}. {why}" for node, rank, why in rows[["node", "rank", "reasons"]].to_numpy()}
    below = None if request.ratio else partial(_check_selected, request, set(captions))
    paths = found.paths(found.graph.index(rows["node"]))
    graph_view.show_groups(paths, captions=captions, below=below, key="paths", about=found.description)


def _check_selected(request: Request, candidates: set[str], node: str | None) -> None:
    if node not in candidates:
        st.caption("Click a candidate to see why it is listed, and to confirm or reject it.")
        return
    with st.container(horizontal=True):
        for outcome, (verb, icon) in _ACTIONS.items():
            if st.button(text.markdown(f"{verb} {node}"), key=f"{outcome}-node", icon=f":material/{icon}:"):
                request.check(node, outcome)
                st.rerun()
