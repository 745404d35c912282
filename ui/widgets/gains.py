"""Each score's gain in assortativity against its gain in accuracy."""

import pandas as pd
import streamlit as st

import assortlab as al

from .. import charts
from . import downloads

ABOUT = (
    "Each point is one score under one classifier, against the original graph. Assortativity is how much of the "
    "edges' weight stays within classes. A dataset that is usually scored by another metric than accuracy goes by that."
)
_ABOUT_SPEARMAN = "1 if a larger gain in assortativity always means a larger gain in accuracy; 0 if they are unrelated."


def show(cells: pd.DataFrame, about: str, *, by: str = "score") -> None:
    """The points, coloured `by` a column, and beside them each classifier's rank correlation."""
    gains = al.sweeps.gains_over_original(cells)
    if gains.empty:
        st.caption("This chart needs results for the original graph and for at least one score.")
        return
    if gains["assortativity_gain"].isna().all():
        st.caption("The assortativity is undefined here, so it has no gain to compare with.")
        return
    chart = al.export.scatter_chart(gains, "assortativity_gain", "metric_gain", by=by)
    table = al.sweeps.gain_correlations(gains).sort_values("change", ascending=False, kind="stable")
    table = table.assign(
        classifier=table["classifier"].map(al.export.classifier_title),
        both=[f"{both} of {raised}" for both, raised in zip(table["both"], table["raised"], strict=True)],
    )
    columns = {
        "classifier": st.column_config.TextColumn("Classifier"),
        "change": st.column_config.TextColumn("The score"),
        "spearman": st.column_config.NumberColumn("Spearman", format="%.2f", help=_ABOUT_SPEARMAN),
        "both": st.column_config.TextColumn(
            "Both rise", help="Of the cells that gain assortativity, those that gain accuracy too."
        ),
    }
    left, right = st.columns(2, gap="medium")
    with left:
        charts.show(chart, "gains")
    with right:
        st.dataframe(table[list(columns)], hide_index=True, row_height=28, column_config=columns, placeholder="")
        with st.container(horizontal=True):
            downloads.chart(chart, "gains", about=about)
            downloads.table(gains, "gains", about=about)
