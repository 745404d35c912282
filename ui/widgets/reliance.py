"""Which evidence `auto` relied on."""

from typing import Any

import pandas as pd
import streamlit as st

import assortlab as al

from ..server import jobs, text
from ..server.cache import cached
from .reweighting import Known, reweighted

_MOST_COLUMNS, _LEAST_SHARE = 10, 0.005


@cached
def _measured(
    graph: al.Graph, *, score: str, known: Known, seed: int, _result: al.Classification | None
) -> al.reliance.Reliance:
    if _result:
        return al.reliance.behind(_result)
    return al.reliance.measure(reweighted(graph, score, known), known=known, seed=seed)


def measured(
    graph: al.Graph, *, score: str = "none", known: Known = None, seed: int = 0, result: al.Classification | None = None
) -> al.reliance.Reliance:
    """One fit serves the table and every node's card. `result` is Auto's for these options, if the caller has it."""
    return _measured(graph, score=score, known=known, seed=seed, _result=result)


def _percent_bar(title: str, about: str) -> Any:
    return st.column_config.ProgressColumn(title, format="%.0f%%", min_value=0, max_value=100, help=about)


def show(
    graph: al.Graph,
    *,
    score: str = "none",
    known: Known = None,
    seed: int = 0,
    result: al.Classification | None = None,
    with_accuracy: bool = True,
) -> None:
    """For the prediction that these options give; `known` is every labelled node by default."""
    about = "Auto hides some known labels, tries each kind of evidence on them, and trusts it as far as it was right."
    st.subheader("What Auto relied on", anchor=False, help=about)
    with jobs.job("Weighing the evidence", seconds=0 if result else jobs.estimate(graph, "auto")):
        reliance = measured(graph, score=score, known=known, seed=seed, result=result)
    st.markdown(f"**{text.markdown(reliance.summary)}** {text.markdown(reliance.detail)}")
    if reliance.caution:
        st.warning(reliance.caution, icon=":material/warning:")
    escaped = reliance.table[["evidence", "meaning"]].map(text.markdown)
    meanings = "  \n".join(f"**{row.evidence}.** {row.meaning}" for row in escaped.itertuples())
    columns = {
        "evidence": st.column_config.TextColumn("Evidence", help=meanings),
        "share": _percent_bar("Relied on", "Its part of the lead that the predicted classes have over the runners-up."),
        "alone": st.column_config.NumberColumn(
            "Right alone",
            format="%.0f%%",
            help=f"Its accuracy on {reliance.held_out:,} held-out labels, with only the class sizes to help. "
            "Evidence can be good and still add little, if another kind says the same.",
        ),
    }
    if not with_accuracy:
        del columns["alone"]
    table = reliance.table.assign(share=100 * reliance.table["share"], alone=100 * reliance.table["alone"])
    st.dataframe(table[list(columns)], hide_index=True, row_height=28, column_config=columns)
    if graph.features is not None:
        _show_columns(reliance.columns)


def _show_columns(shares: pd.DataFrame) -> None:
    leading = shares[shares["share"] >= _LEAST_SHARE].head(_MOST_COLUMNS)
    rest = shares["share"].sum() - leading["share"].sum()
    if leading.empty and rest < _LEAST_SHARE:
        st.caption("No column helped to predict the held-out labels.")
        return
    rows = list(zip(leading["column"], 100 * leading["share"], strict=True))
    if others := len(shares) - len(leading):
        rows.append((f"{others:,} other{'s together' if others > 1 else ''}", 100 * rest))
    about = "Its part of all the evidence that pointed to the held-out labels, at the node itself or nearby."
    config = {"column": "Which columns mattered", "share": _percent_bar("Part of the evidence", about)}
    st.dataframe(pd.DataFrame(rows, columns=list(config)), hide_index=True, row_height=28, column_config=config)
