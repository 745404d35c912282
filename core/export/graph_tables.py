"""A graph as an edge table and a node table, from which every graph file is written."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from .._utils.arrays import Array
from ..errors import InputError
from ..graph import Graph
from ..labels.provenance import PICKED

if TYPE_CHECKING:
    from ..evaluation.prediction import Classification

MOST_PAGE_NODES = 100_000
"""The most that a stand-alone HTML page holds."""


def edge_table(graph: Graph, *, directed: bool = False) -> pd.DataFrame:
    """source, target, weight, the weight before any reweighting, and the other edge columns.

    With `directed`, the input's own rows: each keeps its direction, and its weight is multiplied by its pair's score.
    An edge that a score added has no direction, so it gets a row each way with half its weight.
    """
    source, target, weight, original = graph.source, graph.target, graph.weight, graph.original_weight
    others = dict(graph.edge_attributes)
    if directed:
        (source, target, weight, original), others = _directed_rows(graph), {}
    elif "count" in others and np.all(others["count"] == 1):
        del others["count"]
    ids = pd.CategoricalDtype(pd.Index(graph.ids, dtype=object))
    columns: dict[str, Any] = {
        "source": pd.Categorical.from_codes(source, dtype=ids),
        "target": pd.Categorical.from_codes(target, dtype=ids),
        "weight": weight,
    }
    if original is not None:
        columns["original_weight"] = original
        others.pop("original_weight", None)
    others.pop("weight", None)
    return _table(columns, others)


def _directed_rows(graph: Graph) -> tuple[Array, Array, Array, Array | None]:
    """Sources, targets, weights and original weights."""
    if graph.rows is None:
        raise InputError(f"{graph.name} was not read from directed edges, so it has no directions to export.")
    source, target, weight = graph.rows
    pairs = pd.Index(graph.source.astype(np.int64) << 32 | graph.target)
    edge = pairs.get_indexer(np.minimum(source, target).astype(np.int64) << 32 | np.maximum(source, target))
    if (original := graph.original_weight) is None:
        return source[edge >= 0], target[edge >= 0], weight[edge >= 0], None
    own, added = np.append(original, 0)[edge] > 0, original == 0
    one, other, half = graph.source[added], graph.target[added], graph.weight[added] / 2
    return (
        np.concatenate([source[own], one, other]),
        np.concatenate([target[own], other, one]),
        np.concatenate([weight[own] * (graph.weight[edge[own]] / original[edge[own]]), half, half]),
        np.concatenate([weight[own], np.zeros(2 * len(half))]),
    )


def node_table(graph: Graph, *, classification: Classification | None = None) -> pd.DataFrame:
    """id, class and the other node columns, and with a classification known, predicted, confidence and unfamiliar."""
    fixed = {"id": graph.ids, "class": graph.label_names}
    repeats = [name for name, values in graph.node_attributes.items() if name == "class" and _same(values, fixed[name])]
    attributes = {name: values for name, values in graph.node_attributes.items() if name not in repeats}
    marks = graph.provenance.marks(graph.to_predict)
    # So that accepted predictions and a random sample are still known as such when the table is read.
    picked = {PICKED: marks} if marks.any() else {}
    if classification is None:
        return _table(fixed, attributes, picked)
    predictable = classification.graph.predictable
    names = np.array([*classification.graph.classes, None], object)[np.where(predictable, classification.predicted, -1)]
    confidence = np.where(predictable, classification.confidence, np.nan)
    found = {"known": classification.known, "predicted": names, "confidence": confidence}
    return _table(fixed, attributes, picked, found | {"unfamiliar": classification.unfamiliar})


def _same(values: Array, names: Array) -> bool:
    return pd.Series(values, dtype="str").equals(pd.Series(names, dtype="str"))


def _table(*groups: Mapping[str, Any]) -> pd.DataFrame:
    """A name that is taken, in any letter case, gets a number."""
    columns: dict[str, Any] = {}
    for name, values in (item for group in groups for item in group.items()):
        free, copy = name, 1
        while free.lower() in map(str.lower, columns):
            copy += 1
            free = f"{name}_{copy}"
        columns[free] = values
    return pd.DataFrame(columns, copy=False)
