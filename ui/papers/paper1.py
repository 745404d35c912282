"""The first paper on the Papers page."""

from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

import assortlab as al

from ..charts import common as charts
from ..charts import curves as compare_curves
from ..charts import html_tables
from ..server import jobs, shell, text
from ..server.cache import cached
from ..widgets import downloads
from . import paper1_tables

_CLAIMS = (
    "Reweighting raises assortativity without labels",
    "Assortativity correlates with accuracy",
    "Reweighting improves accuracy",
)
_COLOURS = {"holds": "green", "partly": "orange", "fails": "red"}
_RULE = (
    "A claim holds if it is true in nine of ten cases, and in part if in over half. The first and the third are judged "
    "by Jaccard, the score that the paper recommends, with each graph as a case; the second by each classifier."
)
_PYTHON = "import assortlab as al\n\ncells = al.sweeps.run(al.paper1.STUDY)\nprint(al.paper1.spearman_table(cells))"


class Structure(NamedTuple):
    """What needs no classification."""

    sizes: pd.DataFrame
    cells: pd.DataFrame
    mixing: dict[bool, pd.DataFrame]
    """By whether self-loops are kept, as are all such dicts here."""


class Accuracy(NamedTuple):
    """What a run has found so far."""

    cells: dict[bool, pd.DataFrame]
    spearman: pd.DataFrame
    claims: dict[bool, tuple[al.paper1.Claim, al.paper1.Claim]]
    caption: str


@cached
def _graphs(files: list[Path]) -> al.paper1.Graphs:
    """`files` is in the key, so that a file that changes on disk is read again."""
    return al.paper1.load()


@cached
def _structure(graphs: al.paper1.Graphs) -> Structure:
    cells = al.paper1.assortativity_cells(graphs.with_loops)
    ours = cells.loc[cells["status"] != "absent", ["measure", "dataset", "score", "ours"]]
    looped = {name: graph for name, graph in graphs.without_loops.items() if graph.self_loop_count}
    plain = pd.concat([ours[~ours["dataset"].isin(list(looped))], al.paper1.mixing(looped)])
    return Structure(al.paper1.size_table(graphs.with_loops), cells, {True: ours, False: plain})


@st.cache_resource(max_entries=2, show_spinner=False)
def _runs(digests: list[str], folder: str, _graphs: al.paper1.Graphs) -> tuple[al.paper1.Run, al.paper1.Run]:
    """The quick and the full one. All visitors share them, and fill them in together."""
    return al.paper1.Run(_graphs), al.paper1.Run(_graphs, full=True)


@cached
def _accuracy(graphs: al.paper1.Graphs, runs: int, done: int, _run: al.paper1.Run) -> Accuracy:
    cells = {loops: _run.table(self_loops=loops) for loops in (True, False)}
    claims = {
        loops: (al.paper1.correlation_claim(table), al.paper1.gain_claim(table))
        for loops, table in cells.items()
        if len(table)
    }
    finished = cells[True]["dataset"].nunique()
    caption = f"From {runs} runs on {finished} of {len(graphs.with_loops)} graphs."
    return Accuracy(cells, al.paper1.spearman_table(cells[True]), claims, caption)


def show() -> None:
    html_tables.prepare()
    headline = st.empty()
    st.caption(f"{al.paper1.CITATION} Our values are computed on this machine, with self-loops kept as in the paper.")
    _offer_download()
    with st.spinner("Reading and reweighting the graphs"):
        graphs = _graphs([file for name in al.paper1.graphs_on_disk() for file in al.datasets.local_files(name)])
        structure = _structure(graphs)
        digests = [graph.digest for graph in graphs.with_loops.values()]
        quick, full = _runs(digests, str(al.datasets.cache_folder()), graphs)
    claims, controls, status = st.empty(), st.empty(), st.container()
    started = _offer_runs(controls, quick, full) if graphs.with_loops else None
    spearman, figure, loops = _tabs(structure)

    def draw(run: al.paper1.Run, *, final: bool) -> None:
        accuracy = _accuracy(graphs, run.runs, run.done, run)
        headline.subheader(_headline(structure, accuracy), anchor=False)
        with claims.container():
            _draw_claims(structure, accuracy)
        with spearman.container():
            paper1_tables.spearman(accuracy.spearman, accuracy.caption if accuracy.claims else "")
            if final and accuracy.claims:
                downloads.table(accuracy.cells[True], "paper1-cells", label="Every cell of the run")
        with figure.container():
            _draw_figure(accuracy.cells[True], run, final)
        with loops.container():
            paper1_tables.self_loops(structure.sizes, structure.mixing, accuracy.cells)

    if started is not None:
        controls.button("Stop", icon=":material/stop:", help="What is finished is kept.")
        with status, jobs.job(f"Classifying, {started.runs} runs a cell", memory=0) as progress:
            draw(started, final=False)
            for _ in started.compute(progress=progress):
                draw(started, final=False)
        st.rerun()
    finished = [run for run in (full, quick) if run.done == run.total]
    draw(finished[0] if finished else max(quick, full, key=lambda run: run.done / run.total), final=True)


def _offer_download() -> None:
    absent = [al.datasets.get(name) for name in al.datasets.PAPER_GRAPHS if not al.datasets.available(name)]
    if not absent:
        return
    st.info(
        f"{len(absent)} of the paper's {len(al.datasets.PAPER_GRAPHS)} public graphs are not on this machine, so only "
        "their published values are shown. Download them here or with `assortlab datasets --download all`, or point "
        "`ASSORTLAB_DATA` at a folder that has their NetKit files under `netkit/`. "
        "Credit: Macskassy and Provost 2007.",
        icon=":material/cloud_off:",
    )
    size = sum(entry.download_size for entry in absent)
    if st.button(f"Download them ({size / 1e6:.0f} MB)", type="primary", key="download_paper1"):
        with shell.messages(), jobs.job("Downloading", memory=0) as progress:
            for number, entry in enumerate(absent):
                progress(number, len(absent))
                al.datasets.download(entry.name)
            st.rerun()


def _offer_runs(place: DeltaGenerator, quick: al.paper1.Run, full: al.paper1.Run) -> al.paper1.Run | None:
    """The run that the visitor has asked for, if any."""
    asked = None
    with place.container(horizontal=True, vertical_alignment="center"):
        offers = (
            ("Quick run", quick, "Only the ratios that Table 4 and Figure 1 need. It takes under a minute."),
            ("Full run", full, "The paper's own study: every graph at four ratios. It takes several minutes."),
        )
        for title, run, about in offers:
            state = "done" if run.done == run.total else f"{run.done / run.total:.0%} done" if run.done else ""
            label = f"{title} ({', '.join(filter(None, [f'{run.runs} runs', state]))})"
            urged = run is quick and quick.done < quick.total and full.done < full.total
            look: dict[str, Any] = {
                "icon": ":material/play_arrow:",
                "type": "primary" if urged else "secondary",
                "help": about,
            }
            if st.button(label, key=title, disabled=run.done == run.total or full.done == full.total, **look):
                asked = run
        kept = "kept on disk, and a stopped run goes on from there" if quick.saved else "kept only until a restart"
        st.caption(f"Finished results are {kept}.", width="stretch")
        downloads.code(_PYTHON, "assortlab sweep paper1 -o paper1.csv")
    return asked


def _tabs(structure: Structure) -> list[DeltaGenerator]:
    """Draws Tables 1 to 3, and returns the places for the rest."""
    titles = ["Table 1: graphs", "Table 2: edge assortativity", "Table 3: node assortativity"]
    titles += ["Table 4: correlation", "Figure 1: accuracy", "Without self-loops"]
    tabs = st.tabs(titles, default=titles[1], key="paper1_parts")
    with tabs[0]:
        paper1_tables.sizes(structure.sizes)
        downloads.table(structure.sizes, "paper1-table1")
    for tab, measure in zip(tabs[1:3], ("edge", "node"), strict=True):
        with tab:
            cells = structure.cells[structure.cells["measure"] == measure]
            paper1_tables.assortativity(cells)
            downloads.table(cells, f"paper1-{measure}-assortativity")
    return [tab.empty() for tab in tabs[3:]]


def _headline(structure: Structure, accuracy: Accuracy) -> str:
    status = structure.cells["status"]
    computed, equal, explained = (status != "absent").sum(), (status == "equal").sum(), (status == "explained").sum()
    if not computed:
        return "The published values"
    sentence = f"{equal} of {computed} assortativity cells equal the paper's to five decimals"
    sentence += f", and {explained} more differ for a known reason." if explained else "."
    if accuracy.claims:
        positive = (accuracy.spearman[["edge", "node"]] > 0).all(axis=1)
        sentence += f" Spearman's coefficient is positive for {positive.sum()} of {len(positive)} classifiers."
    return sentence


def _draw_claims(structure: Structure, accuracy: Accuracy) -> None:
    def claims(loops: bool) -> list[al.paper1.Claim | None]:
        mixing = structure.mixing[loops]
        return [al.paper1.assortativity_claim(mixing) if len(mixing) else None, *accuracy.claims.get(loops, [None] * 2)]

    columns = st.columns(3, border=True)
    for number, (column, kept, dropped) in enumerate(zip(columns, claims(True), claims(False), strict=True)):
        with column, st.container(gap="xsmall"):
            verdict, colour = (kept.verdict, _COLOURS[kept.finding]) if kept else ("Not computed yet", "gray")
            st.markdown(f"**{number + 1}\\. {_CLAIMS[number]}** :{colour}-badge[{verdict}]", help=_RULE)
            if kept:
                st.markdown(text.markdown(f"{kept.evidence} {accuracy.caption if number else ''}"))
            else:
                st.caption(
                    "Start a run below to classify the graphs."
                    if len(structure.mixing[True])
                    else "It needs the graphs."
                )
            if dropped:
                st.caption(text.markdown(f"Without self-loops it {dropped.verdict.lower()}. {dropped.brief}"))


def _draw_figure(cells: pd.DataFrame, run: al.paper1.Run, final: bool) -> None:
    own = cells[cells["dataset"] == al.paper1.FIGURE_DATASET]
    if own.empty:
        st.info(f"Figure 1 is drawn once a run has finished {al.paper1.FIGURE_DATASET}.")
        return
    st.caption(
        f"Accuracy against the labelled share, from {run.runs} runs. The paper prints "
        f"curves and no values, so we compare what it reads from them. {al.paper1.figure_summary(own)}"
    )
    charts.show(compare_curves.small_multiples(own, one_scale=True), key=f"figure1-{'final' if final else run.done}")
    if final:
        downloads.curves(own, "accuracy", "paper1-figure1")
