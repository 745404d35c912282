"""Compute the cells of a grid, each split once."""

from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from itertools import groupby
from typing import Any

import pandas as pd

from .._utils.parallel import Progress, report
from ..classifiers.registry import get_classifier
from ..errors import InputError
from ..evaluation.evaluate import checked_baseline
from ..evaluation.metrics import joined
from ..evaluation.ranks import usual_metric
from ..graph import Graph
from ..mixing import assortativity_table
from ..scores.reweighting import ScoreSetting, reweight
from .grid import Cell, Dataset, Grid, Plan, Result, Results
from .tasks import Job, Task, cost, measure_here
from .versions import data_version, engine_version, method_version


class Sweep:
    """A grid on some graphs, with what `results` holds of it already. Making one computes nothing.

    A result is found only if it has the same data, splits and versions. One that has too few runs is continued.
    """

    def __init__(self, graphs: Mapping[str, Graph], grid: Grid, results: Results | None = None) -> None:
        self.graphs, self.grid = graphs, grid
        self._results = {} if results is None else results
        baseline = checked_baseline(grid.baseline, next(iter(graphs.values()), None))
        # The baseline goes first, so that each later cell is a row as soon as it is finished.
        scores = dict.fromkeys(filter(None, [baseline.score, *grid.scores]), "")
        names = filter(None, [baseline.classifier, *grid.classifiers])
        self._classifiers = {name: get_classifier(name) for name in names}
        needing = [name for name, entry in self._classifiers.items() if entry.needs_features]
        self._splits, datasets = {}, {}
        for name, graph in graphs.items():
            try:
                kinds = grid.splits_of(graph)
                if graph.features is None and needing:
                    raise InputError(f"The classifier {needing[0]} needs node features, and the graph has none.")
                for score in scores:
                    scores[score] = method_version("scores", ScoreSetting.parse(score, graph).score(graph))
            except InputError as error:
                raise InputError(f"The dataset {name}: {error}" if len(graphs) > 1 else str(error)) from None
            self._splits[name] = {kind.ratio: kind for kind in kinds}
            runs, draws = min(grid.runs, kinds[0].count or grid.runs), [(kind.ratio, kind.digest) for kind in kinds]
            datasets[name] = Dataset(data_version(graph), usual_metric(graph.name), kinds[0].name, runs, draws)
        versions = {name: method_version("classifiers", entry) for name, entry in self._classifiers.items()}
        self.plan = Plan(grid, baseline, datasets, engine_version(), scores, versions)
        # Held here too, since a cache may drop a cell before the table is made.
        self._found = {key[0]: kept for key in self.plan.origins.items() if (kept := self._results.get(key))}

    @property
    def cells(self) -> list[Cell]:
        """In the order of the work, with the baselines, listed or not."""
        return list(self.plan.origins)

    @property
    def missing(self) -> list[Cell]:
        """The cells that still lack runs."""
        return [cell for cell in self.plan.origins if self._runs_left(cell)]

    @property
    def finished(self) -> bool:
        return not self.missing

    @property
    def work_left(self) -> int:
        """The total that `compute` will report to its `progress`."""
        return sum(map(self._work, self.missing))

    def _runs_left(self, cell: Cell) -> range:
        runs = self.plan.datasets[cell.dataset].runs
        return range(min(self._found[cell].runs, runs) if cell in self._found else 0, runs)

    def _work(self, cell: Cell) -> int:
        return cost(self.graphs[cell.dataset]) * len(self._runs_left(cell))

    def table(self) -> pd.DataFrame:
        """A row for each finished cell: the dataset, the columns of `evaluate` and `assortativity_table`, settings."""
        return self.plan.table(self._found)

    def compute(
        self,
        *,
        scheduler: str | None = None,
        progress: Progress | None = None,
        reweight: Callable[[Graph, str], Graph] = reweight,
        note: Callable[[str], object] = lambda text: None,
    ) -> Generator[Cell, None, None]:
        """Put each missing cell in the results as it is finished, and yield it.

        `progress` counts work and not cells, so that a large graph weighs more. `scheduler` is a Dask scheduler's
        address. `reweight` may be one that keeps its graphs.
        """
        if self.finished:
            return
        done, total = 0, self.work_left
        mixing = {cell[:2]: result.mixing for cell, result in self._found.items()}
        tasks = self._tasks(mixing, reweight, copy=len(self.graphs) > 1)

        def tick(extra: int = 0) -> None:
            report(progress, done + extra, total)

        if scheduler is None:
            arriving = measure_here(tasks, tick=tick)
        else:
            from .cluster import measure_on_cluster

            arriving = measure_on_cluster(tasks, scheduler, tick=tick, note=note)
        with closing(arriving):
            for cell, measured in arriving:
                done += self._work(cell)
                earlier = [self._found[cell].measured] if cell in self._found else []
                result = Result(joined([*earlier, measured]), mixing[cell[:2]])
                self._found[cell] = self._results[cell, self.plan.origins[cell]] = result
                yield cell
                tick()

    def _tasks(self, mixing: dict[Any, Any], reweight: Callable[[Graph, str], Graph], *, copy: bool) -> Iterator[Task]:
        """Holds one reweighted graph at a time, and leaves its assortativity in `mixing`."""
        for dataset, of_dataset in groupby(self.missing, key=lambda cell: cell.dataset):
            # What is derived from a copy is freed before the next dataset.
            original = replace(self.graphs[dataset]) if copy else self.graphs[dataset]
            for score, of_score in groupby(of_dataset, key=lambda cell: cell.score):
                graph = reweight(original, score)
                if (dataset, score) not in mixing:
                    row = assortativity_table(original, [score]).drop(columns="score")
                    mixing[dataset, score] = row.to_dict("records")[0]
                for classifier, cells in groupby(of_score, key=lambda cell: cell.classifier):
                    jobs = [Job(cell, self._splits[dataset][cell.ratio], self._runs_left(cell)) for cell in cells]
                    yield Task(jobs, graph, self._classifiers[classifier])
