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
from ..evaluation.tasks import Job, Task, cost, measure_tasks, tasks_of
from ..graph import UNLABELLED, Graph
from ..method import Method, Reweight
from ..mixing import assortativity_table
from ..scores.reweighting import reweight
from ..scores.setting import ScoreSetting
from .grid import Cell, Dataset, Grid, Plan, Result, Results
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
        self._splits, self._scores, datasets = {}, {}, {}
        for name, graph in graphs.items():
            try:
                kinds = grid.splits_of(graph)
                if graph.features is None and needing:
                    raise InputError(f"The classifier {needing[0]} needs node features, and the graph has none.")
                for score in scores:
                    self._scores[name, score] = setting = ScoreSetting.parse(score, graph).resolved(graph)
                    scores[score] = method_version(setting.score())
            except InputError as error:
                raise InputError(f"The dataset {name}: {error}" if len(graphs) > 1 else str(error)) from None
            self._splits[name] = {kind.ratio: kind for kind in kinds}
            runs, draws = min(grid.runs, kinds[0].count or grid.runs), [(kind.ratio, kind.digest) for kind in kinds]
            datasets[name] = Dataset(data_version(graph), graph.metric, kinds[0].name, runs, draws)
        versions = {name: method_version(entry) for name, entry in self._classifiers.items()}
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
        reweight: Reweight = reweight,
        note: Callable[[str], object] = lambda text: None,
    ) -> Generator[Cell, None, None]:
        """Put each missing cell in the results as it is finished, and yield it.

        `progress` counts work and not cells, so that a large graph weighs more. `scheduler` is a Dask scheduler's
        address. `reweight` may be one that keeps its graphs.
        """
        if self.finished:
            return
        done, total = 0, self.work_left
        mixing = {self._graph_key(cell): result.mixing for cell, result in self._found.items()}
        tasks = self._tasks(mixing, reweight)

        def tick(extra: int = 0) -> None:
            report(progress, done + extra, total)

        if scheduler is None:
            arriving = measure_tasks(tasks, tick=lambda task, splits: tick(cost(task.graph) * splits), many=True)
        else:
            from .cluster import measure_on_cluster

            arriving = measure_on_cluster(tasks, scheduler, tick=tick, note=note)
        with closing(arriving):
            for cell, measured in arriving:
                done += self._work(cell)
                earlier = [self._found[cell].measured] if cell in self._found else []
                result = Result(joined([*earlier, measured]), mixing[self._graph_key(cell)])
                self._found[cell] = self._results[cell, self.plan.origins[cell]] = result
                yield cell
                tick()

    def _graph_key(self, cell: Cell) -> tuple[Any, ...]:
        """Equal for the cells that have the same graph after reweighting."""
        uses_labels = self._scores[cell.dataset, cell.score].score().uses_labels
        return cell.dataset, cell.score, cell.ratio if uses_labels else None

    def _mixing(self, graph: Graph, cell: Cell) -> dict[Any, Any]:
        """The assortativity after reweighting. A score that learns gets the labels of the cell's first split."""
        known = graph.ids[self._splits[cell.dataset][cell.ratio].draw(0, 1)[0][0] != UNLABELLED]
        table = assortativity_table(graph, [self._scores[cell.dataset, cell.score]], known=known)
        return table.drop(columns="score").to_dict("records")[0]

    def _tasks(self, mixing: dict[Any, Any], reweight: Reweight) -> Iterator[Task]:
        """Leaves each graph's assortativity in `mixing` before its task is handed out."""
        for dataset, cells in groupby(self.missing, key=lambda cell: cell.dataset):
            # What is derived from a copy is freed before the next dataset.
            graph = replace(self.graphs[dataset]) if len(self.graphs) > 1 else self.graphs[dataset]
            work = [
                (
                    Method(self._scores[dataset, score], self._classifiers[classifier]),
                    [Job(cell, self._splits[dataset][cell.ratio], self._runs_left(cell)) for cell in of_method],
                )
                for (score, classifier), of_method in groupby(cells, key=lambda cell: (cell.score, cell.classifier))
            ]
            for task in tasks_of(graph, work, reweight):
                for job in task.jobs:
                    if self._graph_key(job.key) not in mixing:
                        mixing[self._graph_key(job.key)] = self._mixing(graph, job.key)
                yield task
