"""How good the list is."""

import streamlit as st

import assortlab as al

from ... import charts
from ...server import settings
from ...widgets import downloads, verdicts
from .. import tables
from .request import Request


def verdict(request: Request, quality: al.ranking.Quality, top: int) -> None:
    headline, *notes = quality.sentences(top)
    found = quality.ranking
    if request.ratio and len(listed := found.listed(top)):
        real = int((request.picked.graph.label_names[listed] == request.sought.name).sum())
        notes.append(f"By the hidden labels, {real:,} of these {len(listed):,} really are {request.sought.name!r}.")
    verdicts.show(quality.tone(top), headline, notes)
    if quality.basis != "measured" and not found.examples.positives_only and len(found.order):
        about = "There you can say that your labels were picked at random, or draw a sample. Both count here too."
        st.button("Check the estimate", key="to-sample", help=about, on_click=_open_sample)


def _open_sample() -> None:
    settings.write("goal", "classes")
    settings.write("tab", "check")


def comparison(quality: al.ranking.Quality, top: int) -> None:
    if not quality.has_figures:
        return
    about = "Known nodes are hidden a part at a time, to see where each order would put them."
    st.subheader("Cases found against nodes checked", anchor=False, help=about)
    left, right = st.columns(2, gap="medium")
    table, chart, name = quality.table(top), al.export.found_chart(quality, top), quality.ranking.description
    with left:
        charts.show(chart, "found", mark=top, height=300)
        downloads.chart(chart, "cases-found", about=name)
    with right:
        columns = {
            "method": "Order",
            "recall": tables.share_column("Recall", f"The share of all cases that the first {top:,} rows hold."),
            "precision": tables.share_column("Precision", f"The share of the first {top:,} rows that are cases."),
            "average_precision": tables.share_column("Average precision", "For the whole list: 1 is perfect."),
        }
        tables.show(table, columns)
        downloads.table(table, "list-quality", about=name)
