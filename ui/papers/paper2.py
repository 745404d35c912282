"""The second paper on the Papers page."""

from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

import assortlab as al

from ..charts import transfer as transfer_charts
from ..server import jobs
from ..server.cache import cached
from ..widgets import downloads, paper2_figures

_PANELS = {
    "reality-mining": "Reality Mining: business students",
    "amherst41": "Amherst College: gender",
    "sbm": "Block model: five generated graphs",
}
_CLAIMS = (
    "Within a network, LINK is strong",
    "Across schools, ReFeX is near chance",
    "Time slices make the task look easy",
)
_RUNS = 10
_HIGH, _LOW = 0.85, 0.62
_RULE = f"Strong and easy mean an AUC above {_HIGH}, and near chance one below {_LOW}."
_NUMBERS = ("auc", "published", "homophily", "homophily_published", "monophily", "monophily_published")

_block_models = cached(al.paper2.block_models)
_mixing = cached(al.paper2.mixing)


def show() -> None:
    st.subheader("A method that shines within one network may be useless on another.", anchor=False)
    st.caption(f"{al.paper2.CITATION} Our values are computed on this machine.")
    cards = [column.empty() for column in st.columns(len(_CLAIMS), border=True)]
    for number, card in enumerate(cards):
        _claim(card, number, None, "Computing…")
    titles = ["Figure 1: within a network", "Figure 2: across networks", "Votes", "Homophily and monophily"]
    first, second, votes, mixing = st.tabs(titles, key="paper2_parts")
    with first:
        _claim(cards[0], 0, *_within_claim(_figure1()))
    with second:
        months, schools = paper2_figures.figure2()
        _table(schools, "The schools beside the published values")
    _claim(cards[1], 1, *_schools_claim(schools))
    _claim(cards[2], 2, *_months_claim(months))
    with votes:
        _votes()
    with mixing:
        _homophily()


def _claim(card: DeltaGenerator, number: int, holds: bool | None, evidence: str) -> None:
    badge = {True: ":green-badge[Holds]", False: ":red-badge[Does not hold]", None: ""}[holds]
    with card.container(gap="xsmall"):
        st.markdown(f"**{number + 1}\\. {_CLAIMS[number]}** {badge}", help=_RULE)
        st.markdown(evidence)


def _within_claim(curves: pd.DataFrame) -> tuple[bool, str]:
    half = curves[curves["ratio"] == 0.5].pivot(index="dataset", columns="classifier", values="auc")
    pairs = (f"{row['link']:.2f} on {name} (ReFeX {row['refex']:.2f})" for name, row in half.iterrows())
    return bool(half["link"].min() > _HIGH), f"With half the labels its AUC is {', '.join(pairs)}."


def _schools_claim(schools: pd.DataFrame | None) -> tuple[bool | None, str]:
    if schools is None:
        return None, "This needs Facebook100. Download it under Figure 2."
    ours, theirs = (f"{schools[name].min():.2f} to {schools[name].max():.2f}" for name in ("auc", "published"))
    evidence = f"From Amherst to {schools['test'].nunique()} other schools, its AUC is {ours} at any depth"
    return bool(schools["auc"].max() < _LOW), f"{evidence}. The published values are {theirs}."


def _months_claim(months: pd.DataFrame | None) -> tuple[bool | None, str]:
    if months is None:
        return None, "This needs Reality Mining. Download it under Figure 2."
    mean = months.groupby("classifier")["auc"].mean()
    evidence = f"From month to month among the same people, ReFeX averages AUC {mean['refex']:.2f}"
    return bool(mean["refex"] > _HIGH), f"{evidence}, and {mean['refex1']:.2f} with its base features alone."


def _curve(name: str, graphs: list[al.Graph], classifier: str, progress: al.Progress) -> pd.DataFrame:
    curve = paper2_figures.within(graphs, classifier, runs=_RUNS // len(graphs), progress=progress)
    return al.paper2.beside_published(curve, name)


def _figure1() -> pd.DataFrame:
    transfer_charts.legend(published=True)
    columns, parts = st.columns(len(al.paper2.WITHIN), gap="medium"), []
    for column, name in zip(columns, al.paper2.WITHIN, strict=True):
        column.markdown(f"**{_PANELS[name]}**")
    for column, name in zip(columns, al.paper2.WITHIN, strict=True):
        with column:
            graphs = _block_models() if name == "sbm" else list(paper2_figures.open_datasets([name], name).values())
            if graphs:
                parts.append(paper2_figures.grow(name, partial(_curve, name, graphs), transfer_charts.within, graphs))
    curves = pd.concat(parts, ignore_index=True)
    st.caption(
        f"The mean of {_RUNS} stratified splits. The published ReFeX values come from the authors' 2020 revision, "
        "which fitted one logistic regression in place of LogForest, so they are context and need not be met."
    )
    with st.container(horizontal=True):
        downloads.table(curves, "paper2-figure1")
        downloads.curves(curves, "auc", "paper2-figure1", "classifier")
    _table(curves[["dataset", "classifier", "ratio", "auc", "published"]], "The values beside the published ones")
    return curves


def _table(table: pd.DataFrame | None, title: str) -> None:
    if table is not None:
        with st.expander(title):
            _values(table)


def _values(table: pd.DataFrame, places: int = 3) -> None:
    number = partial(st.column_config.NumberColumn, format=f"%.{places}f")
    titles = {name: number(name.replace("_", ", ").replace("auc", "our AUC")) for name in _NUMBERS}
    st.dataframe(table, hide_index=True, column_config=titles, placeholder="", height="content", width="content")


def _votes() -> None:
    st.caption("Gender at Amherst, over 40 stratified splits. Friends of friends tell more than friends do.")
    for name, graph in paper2_figures.open_datasets(["amherst41"], "votes").items():
        with jobs.job("Voting", memory=jobs.memory_needed(graph)) as progress:
            within = partial(paper2_figures.within, graph, ratios=[0.1, 0.3, 0.5], runs=40, progress=progress)
            table = al.paper2.beside_published(pd.concat(map(within, ("vote1", "harmonic", "vote2", "link"))), name)
        _values(table[["classifier", "ratio", "auc", "published"]])
        downloads.table(table, "paper2-votes")


def _homophily() -> None:
    st.caption(
        "Homophily is the share of a class's friends who are of that class; compare it with the class's share of the "
        "school. Monophily is how much its members differ in that, beyond chance."
    )
    if graphs := paper2_figures.open_datasets(al.datasets.SCHOOLS, "mixing"):
        table = pd.concat(map(_mixing, graphs.values()), ignore_index=True)
        table = table[["dataset", "class", "nodes", "share", *_NUMBERS[2:]]]
    else:
        table = al.paper2.published("monophily").rename(columns={name: f"{name}_published" for name in _NUMBERS})
    _values(table, places=6)
    downloads.table(table, "paper2-homophily")
