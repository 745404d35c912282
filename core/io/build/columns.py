"""What became of each column. Every column that a table has is looked at, so none can vanish."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from ...graph import UNLABELLED, Graph
from ...node_features import Screening
from ..options import Options
from ..tables import names
from ..tables.network import EdgeList, NodeList
from ..tables.table import Table
from .labels import Label
from .periods import date_column
from .relations import sign_column, type_column
from .weights import weight_name

NOT_USED = "not used"


class Use(NamedTuple):
    file: str
    column: str
    use: str
    kind: str = ""
    gaps: int | None = None
    """The number of nodes without a value."""
    reason: str = ""
    """Why it is not used, or a warning."""


def edge_columns(edges: EdgeList, options: Options) -> Iterator[Use]:
    table = edges.table
    uses = dict(zip(edges.ends or (), ("source", "target"), strict=False))
    uses |= dict.fromkeys(table.further_targets, "target")
    if gephi := [name for name in table.filled() if names.key(name) == "type" and name not in edges.attributes]:
        uses.setdefault(gephi[0], "direction")
    for name, use in (
        (weight_name(edges, options.weight), "weight"),
        (type_column(edges, options.edge_type), "type"),
        (None if options.signed is False else sign_column(edges), "sign"),
        (None if options.edges_before is None else date_column(edges, options), "date"),
    ):
        if name is not None and name in table.columns:
            uses.setdefault(name, use)
    for name in dict.fromkeys([*table.columns, *uses, *table.vectors]):
        if name in uses:
            yield Use(table.name, name, uses[name])
        else:
            reason = _why_unusable(table, name) or "was not chosen as the weight or type"
            yield Use(table.name, name, NOT_USED, reason=reason)


def node_columns(nodes: NodeList, labels: list[Label], graph: Graph, options: Options) -> Iterator[Use]:
    table, attributes = nodes.table, set(nodes.attributes)
    screened, unused = graph.screen_columns(), graph.unused_columns
    for name in filter(None, table.columns):
        if name == nodes.id_column:
            yield Use(table.name, name, "id")
        elif any(name == label and (each is nodes or each is labels[0][0]) for each, label in labels):
            yield Use(table.name, name, "class", "category", int(np.count_nonzero(graph.labels == UNLABELLED)))
        elif name in attributes and name in screened:
            yield _attribute(table.name, name, graph, screened[name], unused.get(name))
        else:
            yield Use(table.name, name, NOT_USED, reason=_why_unusable(table, name))
    for name, matrix in nodes.matrices.items():
        is_used = not {"all", name, table.name}.isdisjoint(options.features)
        has_row = nodes.usable if sparse.issparse(matrix) else nodes.usable & ~np.isnan(matrix).all(axis=1)
        use, reason = ("feature", "") if is_used else (NOT_USED, "was not asked for")
        gaps = max(graph.node_count - int(has_row.sum()), 0)
        yield Use(table.name, name, use, f"{matrix.shape[1]:,} numbers", gaps, reason)


def _attribute(file: str, name: str, graph: Graph, screening: Screening, reason: str | None) -> Use:
    values = graph.features.columns[name] if graph.features and reason is None else graph.node_attributes[name]
    gaps = int(np.count_nonzero(pd.isna(values)))
    if reason is None:
        return Use(file, name, "feature", screening.kind, gaps, screening.warning or "")
    return Use(file, name, NOT_USED, screening.kind, gaps, reason)


def _why_unusable(table: Table, name: str) -> str:
    """Empty unless the column has no name or no value."""
    if name in table.untitled():
        return "has no name, like the index that pandas and R write"
    return "is empty" if name in table.columns and name not in table.filled() else ""
