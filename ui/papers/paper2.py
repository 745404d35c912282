"""The second paper on the Papers page."""

from functools import partial

import pandas as pd
import streamlit as st

import assortlab as al

from ..server import jobs
from ..server.cache import cached
from ..widgets import downloads, paper2_figures, tabs
from . import claims

_PANELS = {
    "reality-mining": "Reality Mining: business students",
    "amherst41": "Amherst College: gender",
    "sbm": "Block model: five generated graphs",
}
_TABS = {
    "figure1": "Figure 1: within a network",
    "figure2": "Figure 2: across networks",
    "votes": "Votes",
    "homophily": "Homophily and monophily",
}
_RUNS = 10
_VOTE_RUNS, _VOTE_RATIOS = 40, [0.1, 0.3, 0.5]

_block_models = cached(al.paper2.block_models)
_mixing = cached(al.paper2.mixing)


def show() -> None:
    st.subheader("A method that shines within one network may be useless on another.", anchor=False)
    st.caption(
        "LINK learns which particular neighbours go with which class. ReFeX sees only the shape of a neighbourhood, so "
        "it can move to another network. An AUC of 0.5 is chance, and 1 is perfect. Our values are computed on this "
        "machine. The paper prints charts and no numbers, so the published values come from the authors' repositories, "
        f"as the note under each figure says. {al.paper2.CITATION}"
    )
    cards = [column.empty() for column in st.columns(len(al.paper2.STATEMENTS), border=True)]

    def judge(number: int, claim: al.paper2.Claim) -> None:
        with cards[number]:
            claims.card(number + 1, claim, al.paper2.RULE)

    for number, statement in enumerate(al.paper2.STATEMENTS):
        judge(number, al.paper2.Claim(statement, "open", "Computing…"))
    parts = tabs.show("part", _TABS)
    for name, draw in (("votes", _votes), ("homophily", _homophily)):
        if parts[name].open:
            with parts[name]:
                draw()
    # The claims rest on the two figures, so those are computed whichever tab is open.
    with parts["figure1"]:
        judge(0, al.paper2.within_claim(_figure1()))
    with parts["figure2"]:
        months, schools = paper2_figures.figure2()
        if schools is not None:
            with st.expander("The schools beside the published values"):
                paper2_figures.values(schools.drop(columns="task").sort_values("test", kind="stable"))
    judge(1, al.paper2.schools_claim(schools))
    judge(2, al.paper2.months_claim(months))


def _figure1() -> pd.DataFrame:
    found = {
        name: _block_models() if name == "sbm" else list(paper2_figures.open_datasets([name], name).values())
        for name in al.paper2.WITHIN
    }
    found = {name: graphs for name, graphs in found.items() if graphs}

    def compute(classifier: str, progress: al.Progress) -> pd.DataFrame:
        within = partial(paper2_figures.within, classifier=classifier, progress=progress)
        return pd.concat(
            al.paper2.beside_published(within(graphs, runs=_RUNS // len(graphs)), name)
            for name, graphs in found.items()
        )

    def draw(curves: pd.DataFrame) -> al.export.Chart:
        return paper2_figures.within_chart(curves.assign(dataset=curves["dataset"].map(_PANELS)))

    about = al.export.caption(list(found), ratio=al.paper2.RATIOS, runs=_RUNS, seed=0)
    every = [graph for graphs in found.values() for graph in graphs]
    curves = paper2_figures.grow("paper2-figure1", compute, draw, every, about, height=300)
    paper2_figures.sources(curves)
    with st.expander("The values beside the published ones"):
        shown = curves[["dataset", "classifier", "ratio", "auc", "published", "source"]]
        paper2_figures.values(shown.sort_values("dataset", kind="stable"))
    return curves


def _votes() -> None:
    about = al.export.caption("amherst41", ratio=_VOTE_RATIOS, runs=_VOTE_RUNS, seed=0)
    st.caption(f"Gender at Amherst: friends of friends tell more than friends do. From {about}, in stratified splits.")
    for name, graph in paper2_figures.open_datasets(["amherst41"], "votes").items():
        with jobs.job("Voting", memory=jobs.memory_needed(graph, "link")) as progress:
            within = partial(paper2_figures.within, graph, ratios=_VOTE_RATIOS, runs=_VOTE_RUNS, progress=progress)
            table = al.paper2.beside_published(pd.concat(map(within, ("vote1", "harmonic", "vote2", "link"))), name)
        table = table[["classifier", "ratio", "auc", "published", "source"]]
        paper2_figures.values(table)
        paper2_figures.sources(table)
        downloads.table(table, "paper2-votes", about=about)


def _homophily() -> None:
    st.caption(
        "Homophily is the share of a class's friends who are of that class; compare it with the class's share of the "
        "school. Monophily is how much its members differ in that, beyond chance."
    )
    graphs = paper2_figures.open_datasets(al.datasets.SCHOOLS, "mixing")
    table = pd.concat(map(_mixing, graphs.values())) if graphs else al.paper2.only_published("monophily")
    measures = [f"{name}{suffix}" for name in ("homophily", "monophily") for suffix in ("", "_published")]
    table = table.filter(["dataset", "class", "nodes", "share", *measures, "source"]).reset_index(drop=True)
    paper2_figures.values(table.drop(columns="source"), decimals=6)
    paper2_figures.sources(table)
    downloads.table(table, "paper2-homophily", about="six Facebook100 schools", decimals=6)
