"""Measure methods on splits: the one loop that `evaluate` and sweeps share."""

from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from .._utils import parallel
from .._utils.arrays import Floats
from ..graph import UNLABELLED, Graph
from ..method import Method, PreparedMethod, Reweight
from ..scores.reweighting import reweight
from .metrics import joined, measure
from .pairing import Measured
from .splits import AnySplits

_BRIEF = 50_000_000
"""In `cost` times runs: a fraction of a second."""


class Job(NamedTuple):
    """Some splits to measure. `key` is whatever the caller knows the result by."""

    key: Any
    splits: AnySplits
    runs: range


class Task(NamedTuple):
    """The jobs of one method, which is prepared once for all of them."""

    jobs: list[Job]
    graph: Graph
    method: Method


def tasks_of(graph: Graph, work: Iterable[tuple[Method, list[Job]]], reweight: Reweight = reweight) -> Iterator[Task]:
    """Methods that follow each other with one score share the reweighted graph. One such graph is held at a time."""
    for _, of_score in groupby(work, key=lambda pair: pair[0].score):
        methods, jobs = zip(*of_score, strict=True)
        after, left = methods[0].before_splits(graph, reweight)
        for method, own_jobs in zip(methods, jobs, strict=True):
            yield Task(own_jobs, after, Method(left.score, method.classifier))


def cost(graph: Graph) -> int:
    """Roughly in proportion to the time that a split takes."""
    return (graph.edge_count + 40 * graph.node_count) * len(graph.classes)


def _is_brief(task: Task) -> bool:
    # Only a classifier that goes in steps over the edges is known to take no more than its cost.
    if task.method.uses_labels or not task.method.classifier.steps:
        return False
    return cost(task.graph) * max(len(job.runs) for job in task.jobs) <= _BRIEF


def measure_tasks(
    tasks: Iterable[Task], *, tick: Callable[[Task, int], None] = lambda task, splits: None, many: bool = False
) -> Generator[tuple[Any, Measured], None, None]:
    """Yield each job's key and result, in order. `tick` hears how many splits of the present job are done.

    A brief job has too few batches to fill the threads. If there are `many`, such jobs run side by side, without ticks.
    """

    def measure_job(work: tuple[Job, Task, PreparedMethod]) -> tuple[Any, Measured]:
        job, task, prepared = work
        progress = None if many and _is_brief(task) else lambda done, _: tick(task, done)
        return job.key, measure_splits(prepared, job.splits, job.runs, progress)

    for side_by_side, alike in groupby(tasks, key=lambda task: many and _is_brief(task)):
        ready = ((task, task.method.prepare(task.graph)) for task in alike)
        jobs = ((job, task, prepared) for task, prepared in ready for job in task.jobs)
        yield from parallel.stream(measure_job, jobs) if side_by_side else map(measure_job, jobs)


def measure_splits(
    prepared: PreparedMethod, splits: AnySplits, runs: range, progress: parallel.Progress | None = None
) -> dict[str, Floats]:
    """For each metric its value in each of these splits. Only here do true labels meet a classifier's answers."""
    labels = splits.labels

    def work(batch: range) -> dict[str, Floats]:
        known, seeds = splits.draw(runs[batch.start], len(batch))
        measured = measure(labels, splits.tested(runs[batch.start], known), prepared(known, seeds))
        return measured | {"known": np.array([np.count_nonzero(row != UNLABELLED) for row in known], float)}

    batches, at_once = prepared.batches(len(runs))
    parts = []
    for batch, part in zip(batches, parallel.stream(work, batches, at_once=at_once), strict=True):
        parts.append(part)
        parallel.report(progress, batch.stop, len(runs))
    measured = joined(parts)
    majority = measured["majority"] = np.array([splits.majority(split) for split in runs])
    measured["error_reduction"] = (measured["accuracy"] - majority) / np.where(majority < 1, 1 - majority, np.nan)
    constants = {"nodes": len(labels), "classes": np.count_nonzero(np.bincount(labels[labels != UNLABELLED]))}
    return measured | {name: np.full(len(runs), value, float) for name, value in constants.items()}
