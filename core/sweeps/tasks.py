"""Measure cells on this machine's threads."""

from collections.abc import Callable, Generator, Iterable
from itertools import groupby
from typing import NamedTuple

from .._utils import parallel
from ..classifiers.base import Classifier
from ..classifiers.runner import Prepared
from ..evaluation.evaluate import measure_splits
from ..evaluation.pairing import Measured
from ..evaluation.splits import AnySplits
from ..graph import Graph
from .grid import Cell

_BRIEF = 50_000_000
"""In `cost` times runs: a fraction of a second."""


class Job(NamedTuple):
    """The splits that one cell lacks."""

    cell: Cell
    splits: AnySplits
    runs: range


class Task(NamedTuple):
    """The jobs that share a reweighted graph and a classifier, which is prepared once for all of them."""

    jobs: list[Job]
    graph: Graph
    classifier: Classifier


def cost(graph: Graph) -> int:
    """Roughly in proportion to the time that a split takes."""
    return (graph.edge_count + 40 * graph.node_count) * len(graph.classes)


def _is_brief(task: Task) -> bool:
    # Only a classifier that goes in steps over the edges is known to take no more than its cost.
    return bool(task.classifier.steps) and cost(task.graph) * max(len(job.runs) for job in task.jobs) <= _BRIEF


def measure_here(
    tasks: Iterable[Task], *, tick: Callable[[int], None] = lambda work: None
) -> Generator[tuple[Cell, Measured], None, None]:
    """Yield the cells in order. `tick` hears how much of a long cell's cost is done."""

    def measure(work: tuple[Job, Task, Prepared]) -> tuple[Cell, Measured]:
        job, task, prepared = work
        progress = None if _is_brief(task) else lambda done, _: tick(cost(task.graph) * done)
        return job.cell, measure_splits(prepared, job.splits, job.runs, progress)

    for brief, alike in groupby(tasks, key=_is_brief):
        ready = ((task, Prepared(task.graph, task.classifier)) for task in alike)
        jobs = ((job, task, prepared) for task, prepared in ready for job in task.jobs)
        # A brief cell has too few batches to fill the threads, so several run side by side.
        yield from parallel.stream(measure, jobs) if brief else map(measure, jobs)
