"""Which evidence `auto` relied on."""

from collections.abc import Iterable

import streamlit as st

import assortlab as al

from ..server import jobs
from ..server.cache import cached
from .reweighting import reweighted


@cached
def _measured(graph: al.Graph, *, score: str, known: Iterable[str] | None, seed: int) -> al.reliance.Reliance:
    return al.reliance.measure(reweighted(graph, score), known=known, seed=seed)


def show(graph: al.Graph, *, score: str = "none", known: Iterable[str] | None = None, seed: int = 0) -> None:
    """For the prediction that these options give; `known` is every labelled node by default."""
    about = "Auto hides some known labels, tries each kind of evidence on them, and trusts it as far as it was right."
    st.subheader("What Auto relied on", anchor=False, help=about)
    with jobs.job("Weighing the evidence", seconds=jobs.estimate(graph, "auto")):
        reliance = _measured(graph, score=score, known=known, seed=seed)
    st.markdown(f"**{reliance.summary}** {reliance.detail}")
    if reliance.caution:
        st.warning(reliance.caution, icon=":material/warning:")
    meanings = "  \n".join(f"**{row.evidence}.** {row.meaning}" for row in reliance.table.itertuples())
    columns = {
        "evidence": st.column_config.TextColumn("Evidence", help=meanings),
        "share": st.column_config.ProgressColumn(
            "Relied on",
            format="%.0f%%",
            min_value=0,
            max_value=100,
            help="Its part of the lead that the predicted classes have over the runners-up.",
        ),
        "alone": st.column_config.NumberColumn(
            "Right alone",
            format="%.0f%%",
            help=f"Its accuracy on {reliance.held_out:,} held-out labels, with only the class sizes to help. "
            "Evidence can be good and still add little, if another kind says the same.",
        ),
    }
    table = reliance.table.assign(share=100 * reliance.table["share"], alone=100 * reliance.table["alone"])
    st.dataframe(table[list(columns)], hide_index=True, row_height=28, column_config=columns)
