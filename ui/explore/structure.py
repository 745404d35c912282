"""Below the first screen: what the reweighting does to the graph itself."""

import pandas as pd
import streamlit as st

import assortlab as al

from ..charts import common as charts
from ..server import jobs, settings, shell, text
from ..server.cache import cached
from ..widgets import downloads
from ..widgets.reweighting import reweighted
from .answer import ABOUT_EDGE, ABOUT_KEPT, ABOUT_NODE, mixing_row

_MOST_EDGES_UNASKED = 1_000_000
_WEIGHINGS = {"edge": "By edge", "node": "By node"}


@cached
def _assortativity(graph: al.Graph, score: str) -> al.Assortativity:
    return al.assortativity(reweighted(graph, score))


@cached
def _fates(graph: al.Graph, score: str) -> pd.DataFrame:
    return al.edge_fates(graph, reweighted(graph, score))


def show_mixing(graph: al.Graph, scores: list[str]) -> None:
    about = "The share of all weight that joins each two classes. On the diagonal, like links to like."
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Who links to whom", anchor=False, help=about)
        kind = settings.choice(
            "mixing", "Mixing matrix", _WEIGHINGS, widget=st.segmented_control, label_visibility="collapsed"
        )
    matrices = [getattr(_assortativity(graph, score), f"{kind}_mixing") for score in scores]
    top = max(float(matrix.to_numpy().max()) for matrix in matrices)
    for column, when, score, matrix in zip(st.columns(2), ("Before", "After"), scores, matrices, strict=False):
        with column:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.caption(text.markdown(f"{when}: {al.ScoreSetting.parse(score, graph).title}"))
                named = matrix.rename_axis("class").reset_index(allow_duplicates=True)
                downloads.table(named, f"{graph.name}-mixing-{score}", key=f"download-mixing-{when}")
            charts.show(charts.heat_map(matrix, top=top, height=min(120 + 22 * len(matrix), 400)), key=f"mixing-{when}")


def show_scores(graph: al.Graph, score: str) -> None:
    st.subheader("Every score side by side", anchor=False)
    wanted = graph.edge_count <= _MOST_EDGES_UNASKED or settings.switch(
        "all_scores", "Compute them all, which takes a while on a graph this large"
    )
    if not wanted:
        return
    names, rows = list(dict.fromkeys([*(entry.name for entry in al.list_scores()), score])), []
    with jobs.job("Scoring the edges") as progress:
        for done, name in enumerate(names):
            progress(done, len(names))
            # A user's own score may fail on this graph, and must not take the others with it.
            with shell.messages():
                rows.append(mixing_row(graph, name))
    table = pd.concat(rows, ignore_index=True)
    titles = [("▶ " if name == score else "") + al.ScoreSetting.parse(name, graph).title for name in table["score"]]
    bar = {"format": "%.3f", "min_value": 0, "max_value": 1, "width": 125}
    columns = {
        "score": st.column_config.TextColumn("Score"),
        "edge": st.column_config.ProgressColumn("Edge assortativity", help=ABOUT_EDGE, **bar),  # type: ignore[arg-type]
        "node": st.column_config.ProgressColumn("Node assortativity", help=ABOUT_NODE, **bar),  # type: ignore[arg-type]
        "edges_kept": st.column_config.NumberColumn("Edges kept", format="localized", help=ABOUT_KEPT),
        "nodes_cut_off": st.column_config.NumberColumn("Nodes cut off", format="localized", help=ABOUT_KEPT),
    }
    shown = table.assign(score=titles)
    st.dataframe(shown, hide_index=True, height="content", column_config=columns, placeholder="undefined")
    with st.container(horizontal=True, vertical_alignment="center"):
        downloads.table(table, f"{graph.name}-assortativity", key="download-assortativity")
        downloads.reproduce("assortativity", scores=list(table["score"]))
        shell.link("Compare", "Higher is not always better: compare their accuracy")


def show_edges(graph: al.Graph, score: str, predicted: al.Classification) -> None:
    about = "A useful score takes weight from the edges between classes, without deleting too many of the others."
    st.subheader("What happened to the edges", anchor=False, help=about)
    lines = ["| Ends | Edges | Deleted | Share of the weight |", "|:--|--:|--:|--:|"]
    for row in _fates(graph, score).to_dict("records"):
        count, deleted = row["edges_before"], row["edges_before"] - row["edges_after"]
        weights = f"{row['weight_before']:.1%} → {row['weight_after']:.1%}"
        lines.append(
            f"| {row['ends'].capitalize()} | {count:,} | {deleted:,} ({deleted / (count or 1):.0%}) | {weights} |"
        )
    st.markdown("\n".join(lines))
    downloads.graph(graph, score, predicted)
