"""The second paper's two figures, drawn a classifier at a time as they are computed."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

import assortlab as al

from .. import charts
from ..server import jobs, text
from ..server.cache import cached
from . import downloads, graph_picker, text_columns

Draw = Callable[[pd.DataFrame], "al.export.Chart"]

within = cached(al.paper2.within)
_across = cached(al.paper2.across)
_NUMBERS = {"auc": "Our AUC", "published": "Published AUC", "accuracy": "Our accuracy", "share": "Share"} | {
    f"{name}{suffix}": f"{who} {name}"
    for name in ("homophily", "monophily")
    for suffix, who in (("", "Our"), ("_published", "Published"))
}


def grow(
    name: str,
    compute: Callable[..., pd.DataFrame],
    draw: Draw,
    graphs: Sequence[al.Graph],
    about: str,
    classifiers: Sequence[str] = al.paper2.METHODS,
    height: int | None = None,
) -> pd.DataFrame:
    """Chart what `compute(classifier, progress=)` gives for each classifier, and then offer the table and the chart.

    A slow classifier does not hold up the others.
    """
    place, parts, drawn = st.empty(), list[pd.DataFrame](), 0

    def redraw() -> tuple[pd.DataFrame, al.export.Chart]:
        table = pd.concat(parts, ignore_index=True)
        with place.container():
            charts.show(chart := draw(table), f"{name}-{len(parts)}", height=height)
        return table, chart

    def report(done: int, total: int) -> None:
        # Only work that is not cached reports, so a cached figure is drawn once.
        nonlocal drawn
        if drawn < len(parts):
            drawn = len(parts)
            redraw()
        progress(len(parts) * total + done, len(classifiers) * total)

    with jobs.job("Classifying", memory=sum(jobs.memory_needed(graph, "refex") for graph in graphs)) as progress:
        for classifier in classifiers:
            parts.append(compute(classifier, progress=report))
    table, chart = redraw()
    with st.container(horizontal=True, vertical_alignment="center"):
        downloads.table(table, name, about=about)
        downloads.chart(chart, name, about=about)
        st.caption(text.markdown(f"From {about}."))
    return table


def within_chart(curves: pd.DataFrame) -> al.export.Chart:
    """Figure 1, with a panel for each graph."""
    return replace(al.export.curves_chart(curves, metric="auc", by="classifier"), shared_scale=True)


def _months_chart(results: pd.DataFrame) -> al.export.Chart:
    months = results.assign(month=results["test"].str.removeprefix("reality-mining-"))
    title = "Tested month; trained on the one before"
    return al.export.curves_chart(months, metric="auc", by="classifier", x="month", x_title=title)


def _schools_chart(results: pd.DataFrame) -> al.export.Chart:
    return al.export.bars_chart(results, "test", "auc", by="classifier", metric="auc")


def open_datasets(names: Sequence[str], key: str) -> dict[str, al.Graph]:
    """All of these datasets, or none and an offer to download them."""
    absent = [al.datasets.get(name) for name in names if not al.datasets.available(name)]
    if not absent:
        with st.spinner("Reading the graphs"):
            return {name: graph_picker.open_graph(name) for name in names}
    size = sum(file.size for file in {file for entry in absent for file in entry.files})
    st.info(f"{absent[0].group} is not on this machine yet. Credit: {absent[0].credit}.", icon=":material/cloud_off:")
    if st.button(f"Download it ({size / 1e6:.1f} MB)", key=f"download-{key}"):
        downloads.datasets([entry.name for entry in absent])
    return {}


def values(table: pd.DataFrame, *, decimals: int = 3) -> None:
    """Our values beside the published ones, under the screen's names."""
    titles: dict[str, Any] = {name: name.capitalize() for name in table.columns}
    titles |= {name: st.column_config.NumberColumn(title, format=f"%.{decimals}f") for name, title in _NUMBERS.items()}
    titles["ratio"] = st.column_config.NumberColumn("Labelled share", format="percent")
    if "classifier" in table:
        table = table.assign(classifier=table["classifier"].map(al.export.classifier_title))
    titles |= text_columns.fitted(table, ["dataset", "source"])
    st.dataframe(table, hide_index=True, column_config=titles, placeholder="", height="content", width="content")


def sources(table: pd.DataFrame) -> None:
    """Where the table's published values come from, or why there are none."""
    lines = (f"**{source}.** {text.markdown(al.paper2.SOURCES[source])}" for source in table["source"].unique())
    st.caption("  \n".join(["Sources of the published values:", *lines]))


def _figure2_panel(
    name: str, datasets: Sequence[str], pairs: list[tuple[str, str]], draw: Draw, classifiers: Sequence[str], title: str
) -> pd.DataFrame | None:
    if not (graphs := open_datasets(datasets, name)):
        return None

    def compute(classifier: str, progress: al.Progress) -> pd.DataFrame:
        results = _across(pairs, classifier, graphs=graphs, progress=progress)
        return results[["train", "test", "classifier", "task", "accuracy", "auc", "published", "source"]]

    about = al.export.caption(title, seed=0)
    table = grow(f"across-{name}", compute, draw, list(graphs.values()), about, classifiers, height=400)
    sources(table)
    return table


def figure2() -> tuple[pd.DataFrame | None, pd.DataFrame | None]:
    """Returns the results from month to month and from school to school; None where the data is absent."""
    left, right = st.columns(2, gap="large")
    left.markdown("**From month to month** :orange-badge[across-layer]")
    left.caption("Business students in Reality Mining. The people stay the same, so even LINK transfers.")
    right.markdown("**From school to school** :blue-badge[across-network]")
    right.caption("Gender in Facebook100. The people differ, so only the shape of a neighbourhood transfers.")
    with left:
        title = "reality-mining by month"
        months = _figure2_panel(
            "months", al.datasets.MONTHS, al.paper2.month_pairs(), _months_chart, al.paper2.METHODS, title
        )
    with right:
        title = "amherst41 to five other schools"
        schools = _figure2_panel(
            "schools", al.datasets.SCHOOLS, al.paper2.school_pairs(), _schools_chart, al.paper2.DEPTHS, title
        )
        if schools is None:
            charts.show(_schools_chart(published := al.paper2.only_published("across_auc")), "schools", height=400)
            sources(published)
    return months, schools
