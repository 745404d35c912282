"""Every score against every classifier, on the current graph or from a sweep."""

from dataclasses import replace

import pandas as pd
import streamlit as st

import assortlab as al
from ui.charts import html_tables
from ui.compare import sweep as compare_sweep
from ui.compare import view as compare_view
from ui.server import cache, jobs, settings, shell, workspace
from ui.widgets import controls, downloads, graph_picker

RUNS = 16
UNASKED_SECONDS = 60
"""Longer work waits for a button."""


def pick_methods() -> tuple[list[str], list[str]]:
    scores = {score.name: score.title for score in al.list_scores()}
    every = [classifier.name for classifier in al.list_classifiers()]
    sets = {"paper": "Paper's 24", "all": f"All {len(every)}", "chosen": "Choose"}
    about = "The first paper's 24 full classifiers, every one there is, or your own choice of scores and classifiers."
    chosen = settings.choice("methods", "Classifiers", sets, widget=st.segmented_control, help=about)
    if chosen != "chosen":
        return list(scores), al.paper_classifiers() if chosen == "paper" else every
    del scores["none"]
    picked = settings.choices("scores", "Scores", scores, default=list(scores))
    classifiers = settings.choices("classifiers", "Which classifiers", every, default=["prior-wvrn-relaxation", "link"])
    if not classifiers:
        raise al.InputError("Choose at least one classifier.")
    return ["none", *picked], classifiers


def compare(graph: al.Graph) -> None:
    with st.sidebar:
        scores, classifiers = pick_methods()
        ratio, ratios = controls.pick_ratio(), controls.pick_ratios(default=al.sweeps.Grid().ratios)
        runs, seed = controls.pick_runs(default=RUNS), controls.pick_seed()
    grid = al.sweeps.Grid(scores=scores, classifiers=classifiers, ratios=sorted({ratio, *ratios}), runs=runs, seed=seed)
    graphs, results = {graph.name: graph}, cache.results
    view = compare_view.View(graph.name, ratio, scores, classifiers, explore={})

    def table() -> pd.DataFrame:
        return al.sweeps.Sweep(graphs, grid, results).table()

    # The heat map's own ratio goes first, and the rest of the curves after it.
    for task, part in (("the heat map", replace(grid, ratios=[ratio])), ("the curves", grid)):
        if not (missing := (sweep := al.sweeps.Sweep(graphs, part, results)).missing):
            continue
        seconds = jobs.estimate(graph, [cell.classifier for cell in missing], splits=runs)
        if seconds > UNASKED_SECONDS:
            offer, label = view.status.empty(), f"Compute {task}: {len(missing):,} cells, {jobs.duration(seconds)}"
            if not offer.button(label, key=task, type="primary", icon=":material/play_arrow:"):
                break
            offer.empty()
        view.draw(table(), final=False)
        with view.status, jobs.job(task.capitalize(), seconds=seconds) as progress:
            for _ in sweep.compute(progress=progress):
                if view.is_due:
                    view.draw(table(), final=False)
    view.draw(cells := table(), final=True)
    if len(cells):
        with view.tools:
            downloads.table(cells, "compare", label="Every cell")
            downloads.reproduce(
                "evaluate", scores=scores, classifiers=classifiers, ratios=grid.ratios, runs=runs, seed=seed
            )


with shell.page("Compare"):
    html_tables.prepare()
    with st.sidebar:
        sources = {"graph": "One graph", "sweep": "A sweep"}
        about = "Compute the grid here, or open the table that `assortlab sweep` wrote."
        source = settings.choice("results", "Results of", sources, widget=st.segmented_control, help=about)
        if source == "graph" and (shared := len(workspace.sweep_tables())):
            st.caption(f"This server has {shared} sweep{'s' * (shared > 1)} for all its visitors.")
    if source == "graph":
        compare(graph_picker.pick_graph())
    else:
        compare_sweep.show()
