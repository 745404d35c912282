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


class Run:
    """The shipped study on these graphs. A quick one has few runs, and only the ratios of Table 4 and Figure 1."""

    def __init__(self, graphs: Graphs, *, full: bool = False) -> None:
        study = sweeps.read_study(published.STUDY).grid
        self.runs = study.runs if full else QUICK_RUNS
        self.saved = True
        """False if the cache folder cannot be written, so that the results last only as long as this object."""
        self._parts: dict[tuple[str, bool], sweeps.Sweep] = {}
        for name, graph in graphs.with_loops.items():
            ratios = study.ratios if full or name == published.FIGURE_DATASET else [published.TABLE_RATIO]
            grid = replace(study, ratios=ratios, runs=self.runs)
            part = self._parts[name, True] = self._part(name, graph, grid)
            plain = graphs.without_loops[name]
            self._parts[name, False] = self._part(name, plain, grid) if graph.self_loop_count else part

    def _part(self, name: str, graph: Graph, grid: sweeps.Grid) -> sweeps.Sweep:
        return sweeps.Sweep({name: graph}, grid, self._open(f"{name}-{sweeps.data_version(graph)}-{self.runs}"))

    def _open(self, name: str) -> sweeps.Results:
        folder = datasets.cache_folder() / "paper1"
        path = folder / f"{name}.cells"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            path.touch()
            try:
                return sweeps.Store(path)
            except InputError:
                # Under this name only a damaged file is refused, and it is our own.
                return sweeps.Store(write(path, b""))
        except (OSError, InputError):
            self.saved = False
            return {}

    def _distinct(self) -> list[sweeps.Sweep]:
        return list({id(part): part for part in self._parts.values()}.values())

    @property
    def total(self) -> int:
        """In cells."""
        return sum(len(part.cells) for part in self._distinct())

    @property
    def done(self) -> int:
        return self.total - sum(len(part.missing) for part in self._distinct())

    def compute(self, *, progress: Progress | None = None) -> Generator[str, None, None]:
        """Compute what is missing, and yield each graph's name as it is finished."""
        work = [(part, part.work_left) for part in self._distinct()]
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
        return pd.concat(whole, ignore_index=True) if whole else sweeps.Sweep({}, sweeps.Grid()).table()
