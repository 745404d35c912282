"""The first paper on the Papers page."""

from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

import assortlab as al

from .. import charts
from ..charts import html_tables
from ..server import jobs
from ..server.cache import cached
from ..widgets import downloads, tabs
from . import claims, paper1_tables, store

_TABS = {
    "table1": "Table 1: graphs",
    "edge": "Table 2: edge assortativity",
    "node": "Table 3: node assortativity",
    "table4": "Table 4: correlation",
    "figure1": "Figure 1: accuracy",
    "loops": "Without self-loops",
}
_ASKED = "_paper1_run_asked"
"""Whether the visitor's run is the full one. In the session, so that a change of tab does not end the run."""
_CODE = """import assortlab as al

graphs = al.paper1.load().with_loops
print(al.paper1.size_table(graphs).to_string(index=False))
print(al.paper1.assortativity_cells(graphs).to_string(index=False))"""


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
    claims: dict[bool, list[al.paper1.Claim]]
    about: str
    """Empty until a graph is finished."""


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


@cached
def _accuracy(graphs: al.paper1.Graphs, runs: int, finished: list[tuple[str, bool]], _run: al.paper1.Run) -> Accuracy:
    cells = {loops: _run.table(self_loops=loops) for loops in (True, False)}
    judged = {loops: al.paper1.all_claims(_structure(graphs).mixing[loops], table) for loops, table in cells.items()}
    about = al.export.caption_of(cells[True]) if len(cells[True]) else ""
    return Accuracy(cells, al.paper1.spearman_table(cells[True]), judged, about)


def show() -> None:
    html_tables.prepare()
    headline = st.empty()
    st.caption(
        "The paper gives more weight to edges whose ends share neighbours. That should keep more of the weight within "
        "classes, which is called assortativity, and so help a classifier. We compute its tables again on this "
        f"machine, with self-loops kept as it did. {al.paper1.CITATION}"
    )
    _offer_download()
    with st.spinner("Reading and reweighting the graphs"):
        graphs = _graphs([file for name in al.paper1.graphs_on_disk() for file in al.datasets.local_files(name)])
        structure, results = _structure(graphs), store.results()
    quick, full = al.paper1.Run(graphs, results), al.paper1.Run(graphs, results, full=True)
    cards, controls, status = st.empty(), st.container(horizontal=True, vertical_alignment="center"), st.container()
    part, tab = next((name, tab) for name, tab in tabs.show("part", _TABS, default="edge").items() if tab.open)
    body = tab.empty()

    def summarise(run: al.paper1.Run) -> Accuracy:
        accuracy = _accuracy(graphs, run.runs, run.finished_graphs, run)
        headline.subheader(_headline(structure, accuracy), anchor=False)
        with cards.container():
            _draw_claims(accuracy)
        return accuracy

    asked = {True: full, False: quick, None: None}[st.session_state.get(_ASKED)]
    # A finished run's results stay on the page until a longer run has finished too.
    whole = [run for run in (full, quick) if run.finished]
    shown = whole[0] if whole else asked or max(quick, full, key=lambda run: run.share_done)
    accuracy = summarise(shown)
    with body.container():
        _draw_part(part, structure, accuracy)
    if asked:
        controls.button("Stop", icon=":material/stop:", help="What is finished is kept.", on_click=_stop)
        with status, jobs.job(f"Classifying, {asked.runs} runs a cell", memory=0) as progress:
            try:
                for _ in asked.compute(progress=progress):
                    if asked is shown:
                        summarise(asked)
            except (al.InputError, jobs.OutOfTime):
                _stop()
                raise
        _stop()
        st.rerun()
    if graphs.with_loops:
        with controls:
            _offer_runs(quick, full, saved=isinstance(results, al.sweeps.Store))
            _offer_code(shown, accuracy, list(graphs.with_loops))


def _stop() -> None:
    st.session_state.pop(_ASKED, None)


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
        downloads.datasets([entry.name for entry in absent])


def _offer_runs(quick: al.paper1.Run, full: al.paper1.Run, *, saved: bool) -> None:
    offers = (
        ("Quick run", quick, "Only the ratios that Table 4 and Figure 1 need. It takes under a minute."),
        ("Full run", full, "The paper's own study: every graph at four ratios. It takes several minutes."),
    )
    for title, run, about in offers:
        state = ", done" if run.finished else f", {run.share_done:.0%} done" if run.share_done else ""
        look: dict[str, Any] = {"type": "primary" if run is quick and not run.finished else "secondary", "help": about}
        look |= {"icon": ":material/play_arrow:", "on_click": st.session_state.update, "args": ({_ASKED: run.full},)}
        st.button(f"{title} ({run.runs} runs{state})", key=title, disabled=run.finished, **look)
    kept = "kept on disk, and a stopped run goes on from there" if saved else "kept only until a restart"
    st.caption(f"Finished results are {kept}.", width="stretch")


def _offer_code(run: al.paper1.Run, accuracy: Accuracy, names: list[str]) -> None:
    if not run.finished:
        downloads.code(_CODE, None, about=f"Tables 1 to 3: {al.export.caption(names)}")
        return
    cells = f"cells = al.paper1.run({'full=True' if run.full else ''})"
    is_the_study = run.full and set(names) == set(al.datasets.PAPER_GRAPHS)
    python = f"{_CODE}\n{cells}\nprint(al.paper1.spearman_table(cells).to_string(index=False))"
    downloads.code(python, "assortlab sweep paper1 -o paper1.csv" if is_the_study else None, about=accuracy.about)


def _draw_part(part: str, structure: Structure, accuracy: Accuracy) -> None:
    computed = structure.sizes.dropna(subset="nodes")["dataset"].tolist()
    graphs = al.export.caption(computed) or "published values only"
    if part == "table1":
        paper1_tables.sizes(structure.sizes)
        downloads.table(structure.sizes, "paper1-table1", about=graphs)
    elif part in ("edge", "node"):
        cells = structure.cells[structure.cells["measure"] == part]
        paper1_tables.assortativity(cells)
        downloads.table(cells, f"paper1-{part}-assortativity", about=graphs, decimals=5)
    elif part == "table4":
        _draw_table4(accuracy)
    elif part == "figure1":
        _draw_figure(accuracy.cells[True])
    elif (table := paper1_tables.self_loops(structure.sizes, structure.mixing, accuracy.cells)) is not None:
        downloads.table(table, "paper1-self-loops", about=accuracy.about or graphs)


def _draw_table4(accuracy: Accuracy) -> None:
    cells = accuracy.cells[True]
    used = cells[cells["ratio"] == al.paper1.TABLE_RATIO]
    about = al.export.caption_of(used) if len(used) else ""
    paper1_tables.spearman(accuracy.spearman, about and f"From {about}.")
    with st.container(horizontal=True):
        downloads.table(accuracy.spearman, "paper1-table4", about=about or "published values only")
        if about:
            downloads.table(cells, "paper1-cells", about=accuracy.about, label="Every cell of the run")


def _draw_figure(cells: pd.DataFrame) -> None:
    own = cells[cells["dataset"] == al.paper1.FIGURE_DATASET].assign(finished=1)
    if own.empty:
        st.info(f"Figure 1 is drawn once a run has finished {al.paper1.FIGURE_DATASET}.")
        return
    about, chart = al.export.caption_of(own), al.export.curves_chart(own)
    st.caption(
        f"Accuracy against the labelled share, from {about}. The paper prints curves and no values, so we compare "
        f"what it reads from them. {al.paper1.figure_summary(own)}"
    )
    with st.container(horizontal=True):
        downloads.chart(chart, "paper1-figure1", about=about)
        downloads.table(own, "paper1-figure1", about=about)
    charts.show(chart, "figure1")


def _headline(structure: Structure, accuracy: Accuracy) -> str:
    status = structure.cells["status"]
    computed, equal, explained = (status != "absent").sum(), (status == "equal").sum(), (status == "explained").sum()
    if not computed:
        return "The published values"
    sentence = f"{equal} of {computed} assortativity cells equal the paper's to five decimals"
    sentence += f", and {explained} more differ for a known reason." if explained else "."
    if accuracy.claims[True][1].finding != "open":
        positive = (accuracy.spearman[["edge", "node"]] > 0).all(axis=1)
        sentence += f" Spearman's coefficient is positive for {positive.sum()} of {len(positive)} classifiers."
    return sentence


def _draw_claims(accuracy: Accuracy) -> None:
    cards = zip(st.columns(3, border=True), accuracy.claims[True], accuracy.claims[False], strict=True)
    for number, (column, kept, dropped) in enumerate(cards, 1):
        asides = [f"From {accuracy.about}."] if number > 1 and accuracy.about else []
        if dropped.finding != "open":
            asides.append(f"Without self-loops it {dropped.verdict.lower()}. {dropped.brief}")
        with column:
            claims.card(number, kept, al.paper1.RULE, " ".join(asides))
