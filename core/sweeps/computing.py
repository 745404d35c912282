"""Compute the cells of a grid, each once, and gather them in a table."""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from .._utils.parallel import Progress, report
from ..classifiers.registry import get_classifier
from ..evaluation.evaluate import summarise_splits
from ..graph import Graph
from ..mixing import assortativity_table
from ..scores.reweighting import reweight
from .grid import BASELINE, TABLE_FORMAT, Cell, Grid, Measured, Results
from .tasks import Task, cost, measure_here
from .versions import data_version


def compute(
    graphs: Mapping[str, Graph],
    grid: Grid,
    results: Results,
    *,
    scheduler: str | None = None,
    progress: Progress | None = None,
    note: Callable[[str], object] = lambda text: None,
) -> Generator[Cell, None, None]:
    """Put each missing cell in `results` as it is finished, and yield it.

    `progress` counts work and not cells, so that a large graph weighs more. `scheduler` is a Dask scheduler's address.
    """
    missing = grid.missing(graphs, results)
    done, total = 0, work_left(graphs, grid, results)
    mixing: dict[tuple[str, str], dict[Any, Any]] = {}
    tasks = _tasks(graphs, missing, mixing)

    def tick(extra: int = 0) -> None:
        report(progress, done + extra, total)

    if scheduler is None:
        measured = measure_here(tasks, grid, tick=tick)
    else:
        from .cluster import measure_on_cluster

        measured = measure_on_cluster(tasks, grid, scheduler, tick=tick, note=note)

    # On a cluster a cell may arrive before its baseline does.
    waiting: dict[Cell, list[tuple[Cell, Measured]]] = defaultdict(list)
    with closing(measured):
        for arrived, splits in measured:
            baseline = arrived._replace(score=BASELINE)
            waiting[baseline].insert(0, (arrived, splits))
            if arrived == baseline or baseline in results:
                for cell, values in waiting.pop(baseline):
                    summary = _summary(values, None if cell == baseline else results[baseline])
                    results[cell] = summary | mixing[cell.dataset, cell.score]
                    done += cost(graphs[cell.dataset])
                    yield cell
                    tick()


def work_left(graphs: Mapping[str, Graph], grid: Grid, results: Results) -> int:
    """The total that `compute` will report to its `progress`."""
    return sum(cost(graphs[cell.dataset]) for cell in grid.missing(graphs, results))


def _tasks(
    graphs: Mapping[str, Graph], cells: Iterable[Cell], mixing: dict[tuple[str, str], dict[Any, Any]]
) -> Iterator[Task]:
    """Holds one reweighted graph at a time, and leaves its assortativity in `mixing`."""
    grouped: dict[str, dict[str, dict[str, list[Cell]]]] = {}
    for cell in cells:
        grouped.setdefault(cell.dataset, {}).setdefault(cell.score, {}).setdefault(cell.classifier, []).append(cell)
    for dataset, scores in grouped.items():
        # A copy, so that what is derived from it is freed before the next dataset, and only this much travels.
        original = replace(graphs[dataset], node_attributes={}, rows=None)
        for score, classifiers in scores.items():
            graph = reweight(original, score)
            mixing[dataset, score] = assortativity_table(original, [score]).drop(columns="score").to_dict("records")[0]
            for classifier, own in classifiers.items():
                yield Task(own, graph, get_classifier(classifier))


def _summary(measured: Measured, baseline: Mapping[str, Any] | None) -> dict[str, Any]:
    """A baseline keeps its splits, so that later cells can be paired with them without running it again."""
    if baseline is None:
        splits = {metric: measured[metric].tolist() for metric in ("accuracy", "auc")}
        return summarise_splits(measured, measured) | {"splits": splits}
    return summarise_splits(measured, {name: np.array(values) for name, values in baseline["splits"].items()})


def table(graphs: Mapping[str, Graph], grid: Grid, results: Results) -> pd.DataFrame:
    """A row for each finished cell: the dataset, the columns of `evaluate` and `assortativity_table`, the settings."""
    cells = [cell for cell in grid.cells(graphs) if cell in results]
    names = pd.DataFrame(cells, columns=list(Cell._fields))
    values = pd.DataFrame([results[cell] for cell in cells]).drop(columns="splits", errors="ignore")
    if not cells:
        return names
    return pd.concat([names, values], axis=1).assign(
        seed=grid.seed,
        # As a number, because a spreadsheet would translate a word.
        stratified=int(grid.stratified),
        data=names["dataset"].map({name: data_version(graph) for name, graph in graphs.items()}),
        format=TABLE_FORMAT,
    )
