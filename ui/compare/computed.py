"""The Compare page on graphs that are evaluated here. Each part and its downloads are drawn from one sweep."""

import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import accumulate, groupby

import pandas as pd
import streamlit as st

import assortlab as al

from ..server import cache, jobs, shell
from ..widgets import downloads
from ..widgets.reweighting import reweighted
from . import datasets, view
from .request import Request

_UNASKED_SECONDS = 60
_UNASKED_BELOW_SECONDS = 20
"""Longer work waits for a button: the first for the heat map, the second for what is further down the page."""
_QUICK_SECONDS = 5
_REDRAW_SECONDS = 0.6


def show(request: Request) -> None:
    graph, subject = request.picked[0].graph, request.picked[0].subject
    graphs, grid = {graph.name: graph}, al.sweeps.Grid(**request.arguments())
    top, status = st.empty(), st.container()

    def draw() -> pd.DataFrame:
        # Whether reweighting pays does not depend on the baseline that the heat map shows.
        shown, judged = (_sweep(graphs, each).table() for each in (grid, replace(grid, baseline="none")))
        with top.container():
            view.overview(subject, shown, judged, request.scores, request.classifiers, request.splits.settings)
        return shown

    with status, shell.messages():
        if not _sweep(graphs, grid).finished:
            draw()
            # First the quick classifiers under every score, then every classifier on the original graph.
            for part in (replace(grid, classifiers=_quick_classifiers(graph, grid)), replace(grid, scores=["none"])):
                _finish(graphs, part, "the heat map", _UNASKED_SECONDS, draw, offer=False)
            _finish(graphs, grid, "the heat map", _UNASKED_SECONDS, draw)
    cells = draw()
    if cells.empty:
        return
    is_whole = al.sweeps.unfinished(cells) is None
    code = partial(downloads.reproduce, "evaluate", **request.arguments())
    view.tools(subject, cells, request.scores, request.classifiers, code if is_whole else None)
    view.leaderboard(subject, cells)
    if is_whole:
        across, scatter, curves = st.container(), st.container(), st.container()
        with across, shell.messages():
            _across_graphs(request, grid)
        with curves:
            _curves(request, graphs)
        with scatter, shell.messages():
            _every_score(subject, graphs, grid)


def _across_graphs(request: Request, grid: al.sweeps.Grid) -> None:
    datasets.heading()
    if len(request.picked) == 1:
        st.caption("For more columns, and ranks across them, choose further graphs at the foot of the sidebar.")
    graphs = {picked.graph.name: picked.graph for picked in request.picked}
    if _finish(graphs, grid, "the other graphs", _UNASKED_BELOW_SECONDS):
        code = partial(downloads.reproduce, "compare", graphs=request.picked, **request.arguments())
        cells = _sweep(graphs, grid).table()
        about = view.caption(request.picked[0].subject, cells) if len(graphs) == 1 else al.export.caption_of(cells)
        datasets.show(cells, about, code)


def _every_score(subject: str, graphs: Mapping[str, al.Graph], grid: al.sweeps.Grid) -> None:
    """Besides the chosen scores, all that need no labels. Slow classifiers get those on request."""
    (graph,), place = graphs.values(), st.container()
    others = [score.name for score in al.list_scores(graph) if not score.uses_labels]
    whole = replace(grid, baseline="none", scores=list(dict.fromkeys([*grid.scores, *others])))
    _finish(graphs, replace(whole, classifiers=_quick_classifiers(graph, whole)), "every score", _UNASKED_SECONDS)
    _finish(graphs, whole, "every score for all classifiers", _QUICK_SECONDS)
    with place:
        cells = _sweep(graphs, whole).table()
        view.scatter(cells, view.caption(subject, cells.assign(finished=1)))


def _curves(request: Request, graphs: Mapping[str, al.Graph]) -> None:
    if len(request.splits.ratios) < 2:
        return
    view.curves_heading()
    arguments = request.arguments(curves=True)
    if _finish(graphs, grid := al.sweeps.Grid(**arguments), "the curves", _UNASKED_BELOW_SECONDS):
        code = partial(downloads.reproduce, "evaluate", **arguments)
        view.curves(request.picked[0].subject, _sweep(graphs, grid).table(), code)


def _sweep(graphs: Mapping[str, al.Graph], grid: al.sweeps.Grid) -> al.sweeps.Sweep:
    return al.sweeps.Sweep(graphs, grid, cache.results)


def _quick_classifiers(graph: al.Graph, grid: al.sweeps.Grid) -> list[str]:
    seconds = {name: jobs.estimate(graph, name, splits=grid.runs, scores=grid.scores) for name in grid.classifiers}
    names = sorted(seconds, key=seconds.__getitem__)
    return [
        name
        for name, total in zip(names, accumulate(map(seconds.__getitem__, names)), strict=True)
        if total <= _QUICK_SECONDS
    ]


def _finish(
    graphs: Mapping[str, al.Graph],
    grid: al.sweeps.Grid,
    part: str,
    unasked_seconds: float,
    draw: Callable[[], object] = lambda: None,
    *,
    offer: bool = True,
) -> bool:
    """Compute what is missing, or offer to if that would take long. Returns whether nothing is missing."""
    sweep = _sweep(graphs, grid)
    if not (missing := sweep.missing):
        return True
    seconds = sum(
        jobs.estimate(graphs[name], [cell.classifier for cell in cells], splits=grid.runs, scores=[score])
        for (name, score), cells in groupby(missing, key=lambda cell: (cell.dataset, cell.score))
    )
    if seconds > unasked_seconds:
        place, label = st.empty(), f"Compute {part}: {len(missing):,} cells, {jobs.duration(seconds)}"
        if not (offer and place.button(label, key=part, type="primary", icon=":material/play_arrow:")):
            return False
        place.empty()
    due = 0.0
    with jobs.job(f"Computing {part}", seconds=seconds) as progress:
        for _ in sweep.compute(progress=progress, reweight=reweighted):
            if time.monotonic() >= due:
                draw()
                due = time.monotonic() + _REDRAW_SECONDS
    return True
