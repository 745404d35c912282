"""Random samples, kept as marks.

Each sample is a kind of mark, "sample 1" and so on, which says of a node that it was "drawn", "declared" or only in
the "pool". The pool's size is the answer to a question of the same name, since nodes may have gone since.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from .._utils.arrays import Integers
from ..graph import Graph
from ..labels.provenance import Sample
from .project import Project

_KIND = re.compile(r"sample (\d{1,9})")
_POOL = "pool"


class StoredSample(NamedTuple):
    """Nodes that were drawn at random to check the estimate, or that the user `declared` to have been."""

    nodes: Sequence[str]
    pool: Sequence[str] | None = None
    """The nodes that they were drawn from, themselves included. Format 1 did not keep them."""
    size: int = 0
    """How many the pool had then."""
    declared: bool = False


def samples(project: Project, column: str) -> list[StoredSample]:
    """Those under this class column, oldest first. The present files may lack some of their nodes."""
    return list(_by_kind(project, column).values())


def stored_sample(graph: Graph, sample: Sample) -> StoredSample:
    """By ids, which outlast a change of files. A pool that is not known exactly is not kept."""
    nodes, pool = (graph.ids[places].tolist() for places in (sample.nodes, sample.pool))
    return StoredSample(nodes, None if sample.guessed else [] if sample.newer else pool, sample.size, sample.declared)


def samples_in(graph: Graph, stored: Sequence[StoredSample]) -> list[Sample]:
    """For the graph as its files give it. Without a pool, that is taken to be the nodes that they leave unlabelled."""
    ids = pd.Index(graph.ids if stored else [], dtype=object)

    def places(nodes: Sequence[str]) -> Integers:
        found = ids.get_indexer(pd.Index(nodes, dtype=object))
        return found[found >= 0]

    found = []
    for sample in stored:
        nodes = places(sample.nodes)
        if sample.pool is not None:
            found.append(Sample(nodes, places(sample.pool), max(sample.size, len(sample.pool)), sample.declared))
        else:
            pool = np.union1d(np.flatnonzero(graph.to_predict), nodes)
            found.append(Sample(nodes, pool, len(pool), sample.declared, guessed=True))
    return [sample for sample in found if len(sample.nodes)]


def with_samples(project: Project, wanted: Sequence[StoredSample], column: str, *, title: str) -> Project:
    """With exactly these samples under this class column, as one step."""
    held = _by_kind(project, column)
    marks = {kind: dict.fromkeys(project.marks(kind, column)) for kind, old in held.items() if old not in wanted}
    numbers = (_KIND.fullmatch(kind) for kind in project.marks_in_force.get(column, {}))
    last = max((int(found[1]) for found in numbers if found), default=0)
    for number, sample in enumerate((new for new in wanted if new not in held.values()), last + 1):
        kind, own = f"sample {number}", dict.fromkeys(sample.nodes, "declared" if sample.declared else "drawn")
        marks[kind] = own | {node: _POOL for node in sample.pool or () if node not in own}
        project = project.with_answer(kind, column, None if sample.pool is None else sample.size)
    return project.with_marks(marks, column, title=title)


def _by_kind(project: Project, column: str) -> dict[str, StoredSample]:
    found = {}
    for kind, marks in project.marks_in_force.get(column, {}).items():
        if _KIND.fullmatch(kind) and (nodes := [node for node, value in marks.items() if value != _POOL]):
            sample = StoredSample(nodes, declared=marks[nodes[0]] == "declared")
            size = project.answer(kind, column)
            found[kind] = sample._replace(pool=list(marks), size=size) if isinstance(size, int) else sample
    return found
