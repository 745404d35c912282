"""What the methods that transfer achieve within one graph."""

import pandas as pd
import streamlit as st

import assortlab as al

from ..widgets import paper2_figures
from .request import Request

_MOST_GRAPHS = 3


def beside_across(asked: Request, *, tested: bool) -> None:
    graph = asked.within_graphs[0]
    allowed = [entry.name for entry in al.across.admissible(same_nodes=asked.shares_nodes)]

    def compare(name: str, progress: al.Progress) -> pd.DataFrame:
        within = paper2_figures.within(graph, name, ratios=[0.5], progress=progress, **asked.split_options)
        across = asked.transfer(name, progress).auc if tested and name in allowed else None
        row = {"classifier": name, "within": within["auc"].item(), "across": across, "admissible": name in allowed}
        return pd.DataFrame([row]).astype({"across": float})

    def draw(table: pd.DataFrame) -> al.export.Chart:
        table = table.assign(why=table["admissible"].map({True: "", False: "cannot transfer"}))
        titles = {"within": f"Within {graph.name}, half labelled", "across": "Across"}
        return al.export.bars_chart(table, "classifier", titles, metric="auc", notes="why")

    meaning = "Within: half of one graph's labels are known. Across: none of the test graph's. Bars start at chance."
    st.markdown("**The same methods, within and across**", help=meaning)
    about = f"{asked.about}, {al.export.caption(f'within {graph.name}', ratio=0.5, runs=asked.splits)}"
    paper2_figures.grow(
        "within-and-across", compare, draw, asked.graphs, about, (*al.paper2.METHODS, "auto"), height=320
    )


def curves(asked: Request) -> None:
    """The second paper's Figure 1, on the visitor's graphs."""
    st.caption("Some of a graph's labels are known and the rest are predicted.")
    graphs = {graph.name: graph for graph in asked.within_graphs[:_MOST_GRAPHS]}

    def compute(classifier: str, progress: al.Progress) -> pd.DataFrame:
        options = {"progress": progress, **asked.split_options}
        parts = {name: paper2_figures.within(graph, classifier, **options) for name, graph in graphs.items()}
        return pd.concat(parts, names=["dataset"]).reset_index("dataset")

    about = al.export.caption(
        list(graphs), method=asked.score_title, ratio=al.paper2.RATIOS, runs=asked.splits, seed=asked.seed
    )
    paper2_figures.grow("within", compute, paper2_figures.within_chart, list(graphs.values()), about, height=300)
