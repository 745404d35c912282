"""The second paper's two figures, drawn a classifier at a time as they are computed."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

import assortlab as al

from ..charts import common as charts
from ..charts import transfer as transfer_charts
from ..server import jobs, shell
from ..server.cache import cached
from . import downloads, graph_picker

within = cached(al.paper2.within)
_across = cached(al.paper2.across)


def grow(
    key: str,
    compute: Callable[..., pd.DataFrame],
    draw: Callable[[pd.DataFrame], go.Figure],
    graphs: Sequence[al.Graph],
    classifiers: Sequence[str] = al.paper2.METHODS,
) -> pd.DataFrame:
    """Chart what `compute(classifier, progress=)` gives for each classifier. A slow one does not hold up the others."""
    chart, parts, drawn = st.empty(), list[pd.DataFrame](), 0

    def redraw() -> pd.DataFrame:
        table = pd.concat(parts, ignore_index=True)
        with chart:
            charts.show(draw(table), key=f"{key}-{len(parts)}")
        return table

    def report(done: int, total: int) -> None:
        # Only work that is not cached reports, so a cached figure is drawn once.
        nonlocal drawn
        if drawn < len(parts):
            drawn = len(parts)
            redraw()
        progress(len(parts) * total + done, len(classifiers) * total)

    with jobs.job("Classifying", memory=sum(map(jobs.memory_needed, graphs))) as progress:
        for name in classifiers:
            parts.append(compute(name, progress=report))
    return redraw()


def open_datasets(names: Sequence[str], key: str) -> dict[str, al.Graph]:
    """All of these datasets, or none and an offer to download them."""
    absent = [al.datasets.get(name) for name in names if not al.datasets.available(name)]
    if not absent:
        with st.spinner("Reading the graphs"):
            return {name: graph_picker.open_graph(name) for name in names}
    size = sum(file.size for file in {file for entry in absent for file in entry.files})
    st.info(f"{absent[0].group} is not on this machine yet. Credit: {absent[0].credit}.", icon=":material/cloud_off:")
    if st.button(f"Download it ({size / 1e6:.1f} MB)", key=f"download-{key}"):
        with shell.messages(), jobs.job("Downloading", memory=0) as progress:
            for number, entry in enumerate(absent):
                progress(number, len(absent))
                al.datasets.download(entry.name)
            st.rerun()
    return {}


def _half(
    key: str,
    graphs: Mapping[str, al.Graph],
    pairs: list[tuple[str, str]],
    draw: Callable[[pd.DataFrame], go.Figure],
    classifiers: Sequence[str],
) -> pd.DataFrame:
    results = grow(key, partial(_across, pairs, graphs=graphs), draw, list(graphs.values()), classifiers)
    table = results[["train", "test", "classifier", "task", "accuracy", "auc", "published"]]
    matrix = table.pivot(index="test", columns="classifier", values="auc")[list(classifiers)]
    with st.container(horizontal=True):
        downloads.table(table, f"across-{key}")
        downloads.chart(f"across-{key}", lambda: al.export.heat_map_figure(matrix, label="AUC"))
    return table


def figure2() -> tuple[pd.DataFrame | None, pd.DataFrame | None]:
    """Returns the results from month to month and from school to school; None where the data is absent."""
    transfer_charts.legend(published=True)
    left, right = st.columns(2, gap="large")
    months = schools = None
    left.markdown("**From month to month** :orange-badge[across-layer]")
    left.caption("Business students in Reality Mining. The people stay the same, so even LINK transfers.")
    right.markdown("**From school to school** :blue-badge[across-network]")
    right.caption("Gender in Facebook100. The people differ, so only the shape of a neighbourhood transfers.")
    with left:
        if graphs := open_datasets(al.datasets.MONTHS, "months"):
            months = _half("months", graphs, al.paper2.month_pairs(), transfer_charts.months, al.paper2.METHODS)
    with right:
        if graphs := open_datasets(al.datasets.SCHOOLS, "schools"):
            schools = _half("schools", graphs, al.paper2.school_pairs(), transfer_charts.schools, al.paper2.DEPTHS)
        else:
            published = al.paper2.published("across_auc").rename(columns={"auc": "published"})
            charts.show(transfer_charts.schools(published.assign(auc=float("nan"))), key="schools-published")
    return months, schools
