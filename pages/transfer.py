"""Train on some graphs and label another, beside what the same methods achieve within one graph."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

import assortlab as al
from ui.charts import transfer as transfer_charts
from ui.server import jobs, settings, shell, text
from ui.server.cache import cached
from ui.transfer import request as transfer_task
from ui.transfer import result as transfer_result
from ui.transfer.request import Task
from ui.widgets import downloads, paper2_figures

VIEWS = {
    "overview": "Within against across",
    "predictions": "Predictions",
    "figure1": "Within one network (Figure 1)",
    "figure2": "Months and schools (Figure 2)",
}

transfer = cached(al.transfer)


def overview(task: Task, result: al.across.Transfer) -> None:
    graph = task.within_graphs[0]
    allowed = [entry.name for entry in al.across.admissible(same_nodes=task.shares_nodes)]

    def compare(name: str, progress: al.Progress) -> pd.DataFrame:
        within = paper2_figures.within(graph, name, ratios=[0.5], progress=progress, **task.split_options)
        row: dict[str, Any] = {"classifier": name, "within": within["auc"].item(), "admissible": name in allowed}
        if result.tested and name in allowed:
            row["across"] = transfer(**task.arguments(name), progress=progress).auc
        return pd.DataFrame([row], columns=["classifier", "within", "across", "admissible"]).astype({"across": float})

    left, right = st.columns(2, gap="large")
    with right:
        transfer_result.features(result)
    with left:
        about = (
            "Within: half of one graph's labels are known. Across: none of the test graph's. The dotted line is chance."
        )
        st.markdown("**The same methods, within and across**", help=about)
        draw = partial(transfer_charts.side_by_side, within_name=graph.name)
        table = paper2_figures.grow("side-by-side", compare, draw, task.graphs)
        with st.container(horizontal=True):
            downloads.table(table, "within-and-across")
            downloads.chart(
                "within-and-across", lambda: al.export.bars_figure(table, "classifier", ["within", "across"])
            )


def figure1(task: Task) -> None:
    st.caption(f"Some of a graph's labels are known and the rest are predicted: the mean of {task.splits} splits.")
    transfer_charts.legend(published=False)
    graphs = task.within_graphs[:3]
    for number, (column, graph) in enumerate(zip(st.columns(len(graphs), gap="large"), graphs, strict=True)):
        with column:
            st.markdown(f"**{text.markdown(graph.name)}**")
            compute = partial(paper2_figures.within, graph, **task.split_options)
            curves = paper2_figures.grow(f"within-{number}", compute, transfer_charts.within, [graph])
            with st.container(horizontal=True):
                downloads.table(curves, f"within-{graph.name}", f"within-table-{number}")
                downloads.curves(curves, "auc", f"within-{graph.name}", "classifier", f"within-chart-{number}")


with shell.page("Transfer"):
    task = transfer_task.pick()
    with jobs.job("Training") as progress:
        result = transfer(**task.arguments(task.classifier), progress=progress)
    transfer_result.headline(result, task.graphs[:-1], task.graphs[-1])
    with st.container(horizontal=True, vertical_alignment="center"):
        look: dict[str, Any] = {"widget": st.segmented_control, "label_visibility": "collapsed"}
        view = settings.choice("transfer_view", "View", VIEWS, **look)
        st.space("stretch")
        downloads.reproduce("transfer", graphs=task.picked, classifier=task.classifier, **task.options)
        downloads.table_button(result.predictions, f"{task.graphs[-1].name}-predictions", "Predictions")
    if view == "overview":
        overview(task, result)
    elif view == "predictions":
        transfer_result.predictions(result)
    elif view == "figure1":
        figure1(task)
    else:
        paper2_figures.figure2()
