"""What to say about rows that cannot be read."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..._utils.arrays import Integers
from ..._utils.odd_cells import are_few
from ...errors import InputError
from ..options import Options
from ..tables.problems import Fault, RowError
from .joining import Joined
from .labels import find_label, label_nodes
from .weights import weigh, weight_name


def rows_of(faults: Sequence[Fault]) -> Integers:
    return np.unique(np.concatenate([fault.rows for fault in faults] or [np.zeros(0, int)]))


def row_error(first: Fault, source: Joined, options: Options) -> RowError:
    """Names the first fault, and counts every row that `drop_bad_rows` would drop."""
    found = list(_every_fault(source, replace(options, drop_bad_rows=True)))
    are_slips = all(
        are_few(len(rows_of(faults)), size) and not any(fault.is_signal for fault in faults) for faults, size in found
    )
    count, cause = sum(len(rows_of(faults)) for faults, _ in found), first.cause
    if count < len(first.rows):
        # The other faults cannot be counted until the user has answered a question.
        count, are_slips = len(first.rows), False
    if not are_slips and len(first.rows) > 1:
        cause += f", and {len(first.rows):,} rows are like that"
    return RowError(f"{cause}. {first.remedy}", count, are_slips=are_slips)


def _every_fault(source: Joined, options: Options) -> Iterator[tuple[list[Fault], int]]:
    """Those of each table, with its size. While the weight or the class is in doubt, their faults cannot be known."""
    for edges in source.chosen_layers(options.layers):
        faults = list(edges.faults)
        with suppress(InputError):
            faults += weigh(edges, weight_name(edges, options.weight), options)[1]
        yield faults, len(edges.table)
    yield from ((list(nodes.faults), len(nodes.table)) for nodes in source.lists)
    with suppress(InputError):
        if labels := find_label(source.lists, options.label):
            yield label_nodes(labels, len(source.ids), options)[1], sum(len(nodes.table) for nodes, _ in labels)
