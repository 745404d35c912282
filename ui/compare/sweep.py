"""The Compare page on a sweep's table: an upload, or one in the host's folder."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path

import pandas as pd
import streamlit as st

import assortlab as al

from ..server import cache, settings, shell, text, visitor, workspace
from ..widgets import graph_picker
from . import datasets, view

_UPLOAD = "upload"
_MOST_CELLS = 5000
"""Of one dataset: the charts hold them all."""
_MOST_PANELS = 100


def show() -> None:
    with st.sidebar:
        offered = {name: f"{name} (shared)" for name in workspace.sweep_tables()} | {_UPLOAD: "A file of yours"}
        chosen = settings.choice("sweep", "Table", offered) if len(offered) > 1 else _only_upload()
    name, table = _uploaded() if chosen == _UPLOAD else (chosen, _read(workspace.sweep_tables()[chosen]))
    with st.sidebar:
        # By number, so that a private table's names stay out of the address.
        numbered = {str(place): dataset for place, dataset in enumerate(table["dataset"].unique(), 1)}
        dataset = numbered[settings.choice("sweep_dataset", "Dataset", numbered)]
        own = table[table["dataset"] == dataset]
        ratios = {repr(float(ratio)): al.percent(ratio) for ratio in sorted(own["ratio"].unique())}
        usual = "0.35" if "0.35" in ratios else None
        ratio = float(settings.choice("sweep_ratio", "Labelled share", ratios, default=usual))
        st.caption(text.markdown(f"{name}: {len(table):,} cells."))
    scores = sorted(own["score"].unique(), key=lambda score: score != "none")
    classifiers = list(own["classifier"].unique())
    if max(len(own), len(scores) * len(classifiers)) > _MOST_CELLS:
        raise al.InputError(f"This page draws up to {_MOST_CELLS:,} cells of a dataset, and {dataset} has more.")

    if unfinished := al.sweeps.unfinished(table):
        advice = "Run the same sweep again to finish it, and open the whole table."
        st.warning(f"{unfinished} {advice}", icon=":material/hourglass_top:")
    cells = own[own["ratio"] == ratio]
    splits, graph = _same_splits(first := cells.iloc[0]), _same_graph(dataset, first["data"])
    view.overview(dataset, cells, cells, scores, classifiers, splits and graph and graph | splits)
    view.tools(dataset, cells, scores, classifiers)
    if not (splits and graph):
        reason = "this server does not have the same graph" if splits else "it would not draw the same splits"
        st.caption(f"These cells do not open in Explore, because {reason}.")
    view.leaderboard(dataset, cells)
    # With given splits, each dataset has a share of its own.
    alike = table[table["ratio"] == ratio] if first["splits"] in ("random", "stratified") else table
    datasets.heading()
    with shell.messages():
        datasets.show(alike, al.export.caption_of(alike))
    view.scatter(alike, al.export.caption_of(alike.assign(finished=1)))
    if len(ratios) > 1 and len(classifiers) <= _MOST_PANELS:
        view.curves_heading()
        view.curves(dataset, own)


def _same_splits(row: pd.Series) -> dict[str, object] | None:
    """The settings under which Explore draws the row's splits, if it can."""
    kind, drawn = row["splits"], {"runs": row["runs"], "seed": row["seed"]}
    if kind == "random":
        return drawn | {"ratio": row["ratio"]}
    if kind.endswith(" per class"):
        return drawn | {"splits": "per_class", "per_class": kind.split()[0]}
    return None


def _only_upload() -> str:
    return settings.read("sweep", _UPLOAD, lambda given: settings.one_of([_UPLOAD], given))


def _uploaded() -> tuple[str, pd.DataFrame]:
    """Kept in the session, since an uploader forgets its file on a visit to Explore."""

    def changed() -> None:
        st.session_state.pop("_sweep", None)
        settings.write("sweep_dataset", None)
        settings.write("sweep_ratio", None)

    with st.sidebar:
        file = st.file_uploader("A sweep's table, or its .cells file", key="sweep_file", on_change=changed)
    if file is not None and "_sweep" not in st.session_state:
        cache.keep_private()
        st.session_state["_sweep"] = file.name, al.sweeps.read_table(al.io.Upload(file.name, file.getvalue()))
    if "_sweep" not in st.session_state:
        st.subheader("Open the results of a sweep", anchor=False)
        st.markdown(
            "A sweep compares scores and classifiers on many graphs. Save these lines as `study.toml`, run the command "
            "below them, and upload `results.csv` in the sidebar."
        )
        st.code('datasets = ["karate", "digits"]\nscores = ["none", "jaccard", "aa"]\nruns = 20', language="toml")
        st.code("assortlab sweep study.toml -o results.csv", language="bash")
        raise visitor.Waiting
    return st.session_state["_sweep"]


@cache.cached
def _read(path: Path) -> pd.DataFrame:
    return al.sweeps.read_table(path)


def _same_graph(dataset: str, data: str) -> dict[str, object] | None:
    """The settings under which Explore shows the very graph that was swept. An equal name is not enough."""
    for key, loops in product(_candidates(dataset), (False, True)):
        with suppress(al.InputError):
            if al.sweeps.is_same_data(
                data, al.sweeps.data_version(graph_picker.open_graph(key, keep_self_loops=loops))
            ):
                return {"dataset": key, "loops": loops}
    return None


def _candidates(dataset: str) -> Iterator[str]:
    if al.datasets.find(dataset) and al.datasets.available(dataset):
        yield al.datasets.get(dataset).name
    yield from workspace.graphs()
    for name, files in workspace.shared_graphs().items():
        if Path(dataset).name in (name, *(file.name for file in files)):
            yield workspace.SHARED + name
