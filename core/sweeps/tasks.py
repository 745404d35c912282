"""Measure cells on this machine's threads."""

from collections.abc import Callable, Generator, Iterable
from itertools import groupby
from typing import Any, NamedTuple

from .._utils import parallel
from ..classifiers.base import Classifier
from ..classifiers.runner import Prepared
from ..evaluation.evaluate import measure_splits
from ..graph import Graph
from .grid import Cell, Grid, Measured

_BRIEF = 50_000_000
"""In `cost` times runs: a fraction of a second, so that other users of the threads do not wait long."""


class Task(NamedTuple):
    """The cells that share a reweighted graph and a classifier, which is prepared once for all of them."""

    cells: list[Cell]
    graph: Graph
    classifier: Classifier


def cost(graph: Graph) -> int:
    """Roughly in proportion to the time that a cell takes."""
    return (graph.edge_count + 40 * graph.node_count) * len(graph.classes)


def measure_here(
    tasks: Iterable[Task], grid: Grid, *, tick: Callable[[int], None] = lambda work: None
) -> Generator[tuple[Cell, Measured], None, None]:
    """Yield the cells in order. `tick` hears how much of a long cell's cost is done."""

    def is_brief(task: Task) -> bool:
        # Only a classifier that goes in steps over the edges is known to take no more than its cost.
        return bool(task.classifier.steps) and cost(task.graph) * grid.runs <= _BRIEF

    def measure(job: tuple[Cell, Task, Prepared]) -> tuple[Cell, Measured]:
        cell, task, prepared = job
        progress = None if is_brief(task) else lambda done, runs: tick(cost(task.graph) * done // runs)
        splits: dict[str, Any] = {"seed": grid.seed, "runs": grid.runs, "stratified": grid.stratified}
        return cell, measure_splits(prepared, task.graph.labels, ratio=cell.ratio, progress=progress, **splits)

    for brief, alike in groupby(tasks, key=is_brief):
        ready = ((task, Prepared(task.graph, task.classifier)) for task in alike)
        jobs = ((cell, task, prepared) for task, prepared in ready for cell in task.cells)
        # A brief cell has too few batches to fill the threads, so several run side by side.
        yield from parallel.stream(measure, jobs) if brief else map(measure, jobs)
