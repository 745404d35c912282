"""The paper's classifications, quick or full, kept in the user's cache folder."""

from collections import deque
from collections.abc import Generator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import pandas as pd

from ... import datasets, sweeps
from ..._utils.files import write
from ..._utils.parallel import Progress, report
from ...errors import InputError
from ...graph import Graph
from . import published

QUICK_RUNS = 8


class Graphs(NamedTuple):
    """Each graph with its self-loops, as the paper had it, and without them."""

    with_loops: dict[str, Graph]
    without_loops: dict[str, Graph]


def graphs_on_disk() -> list[str]:
    """Those of the paper's graphs that load without a download."""
    return [name for name in published.DATASETS if datasets.available(name)]


def load() -> Graphs:
    """The graphs on disk. Nothing is downloaded."""
    graphs = Graphs({}, {})
    for name in graphs_on_disk():
        source = datasets.source(name)
        graph = graphs.with_loops[name] = source.graph(keep_self_loops=True)
        graphs.without_loops[name] = source.graph(keep_self_loops=False) if graph.self_loop_count else graph
    return graphs


def saved_results() -> sweeps.Results:
    """The cells in the user's cache folder, which serve every run. A dict, if that folder cannot be written."""
    path = datasets.cache_folder() / "paper1" / "study.cells"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        try:
            return sweeps.Store(path)
        except InputError:
            # Under this name only a damaged file is refused, and it is our own.
            return sweeps.Store(write(path, b""))
    except (OSError, InputError):
        return {}


class Run:
    """The shipped study on these graphs. A quick one has few runs, and only the ratios of Table 4 and Figure 1."""

    def __init__(self, graphs: Graphs, results: sweeps.Results, *, full: bool = False) -> None:
        study = sweeps.read_study(published.STUDY).grid
        self.full, self.runs = full, study.runs if full else QUICK_RUNS
        self._parts: dict[tuple[str, bool], sweeps.Sweep] = {}
        for name, graph in graphs.with_loops.items():
            ratios = study.ratios if full or name == published.FIGURE_DATASET else [published.TABLE_RATIO]
            grid = replace(study, ratios=ratios, runs=self.runs)
            part = self._parts[name, True] = sweeps.Sweep({name: graph}, grid, results)
            plain = {name: graphs.without_loops[name]}
            self._parts[name, False] = sweeps.Sweep(plain, grid, results) if graph.self_loop_count else part

    def _distinct(self) -> list[sweeps.Sweep]:
        return list({id(part): part for part in self._parts.values()}.values())

    @property
    def share_done(self) -> float:
        """Of the cells."""
        parts = self._distinct()
        return 1 - sum(len(part.missing) for part in parts) / sum(len(part.cells) for part in parts) if parts else 0

    @property
    def finished_graphs(self) -> list[tuple[str, bool]]:
        """Each with whether it has its self-loops."""
        return [graph for graph, part in self._parts.items() if part.finished]

    @property
    def finished(self) -> bool:
        return 0 < len(self.finished_graphs) == len(self._parts)

    def compute(self, *, self_loops_only: bool = False, progress: Progress | None = None) -> Generator[str, None, None]:
        """Compute what is missing, and yield each graph's name as it is finished."""
        looped = [part for (_, loops), part in self._parts.items() if loops]
        work = [(part, part.work_left) for part in (looped if self_loops_only else self._distinct())]
        before, total = 0, sum(amount for _, amount in work)

        def tell(earlier: int, done: int, _: int) -> None:
            report(progress, earlier + done, total)

        for part, amount in work:
            if amount:
                deque(part.compute(progress=partial(tell, before)), maxlen=0)
                before += amount
                yield from part.graphs

    def table(self, *, self_loops: bool = True) -> pd.DataFrame:
        """The cells of the graphs that are finished."""
        parts = (part for (_, loops), part in self._parts.items() if loops == self_loops)
        whole = [part.table() for part in parts if part.finished]
        if not whole:
            return sweeps.Sweep({}, sweeps.Grid()).table()
        table = pd.concat(whole, ignore_index=True)
        total = sum(len(part.cells) for (_, loops), part in self._parts.items() if loops == self_loops)
        return table.assign(cells=total, finished=int(len(table) == total))


def run(*, full: bool = False, progress: Progress | None = None) -> pd.DataFrame:
    """Classify those of the paper's graphs that are on this machine, as the Papers page does.

    Results are kept in the cache folder, so a run that was stopped goes on from its last cell.

    Parameters
    ----------
    full : bool
        The paper's 100 runs at four ratios, in place of 8 at the ratios that Table 4 and Figure 1 need.
    progress : callable, optional
        ``progress(done, total)`` stops the work by returning False.

    Returns
    -------
    DataFrame
        A sweep's table, from which `spearman_table` makes Table 4.
    """
    study = Run(load(), saved_results(), full=full)
    deque(study.compute(self_loops_only=True, progress=progress), maxlen=0)
    return study.table()
