"""New files that give a graph again, with only the rows that it keeps and some of its columns."""

import io
from collections.abc import Collection, Iterator, Mapping
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import parquet
from scipy import sparse

from ..graph import Graph
from ..io import Source
from ..io.build.assemble import sorted_rows
from ..io.build.report import Account
from ..io.tables.classes import plain
from ..node_features import NodeFeatures
from .project import Contents, StoredFile

_ARRAYS = "arrays.npz"
_UNCHANGED = ("log_weights", "keep_self_loops", "decimal", "missing", "weight")
"""The options that mean the same for the new files."""


class _Titles(NamedTuple):
    """Of the columns that the new files add."""

    id: str
    source: str
    target: str
    relation: str
    kind: str
    picked: str


def rewritten(
    source: Source, graph: Graph, class_title: str, columns: Collection[str]
) -> tuple[Contents, dict[str, Any]]:
    """The files, and the options that leave nothing about them to guess. `graph` is the source's, with any labels."""
    taken = {plain(str(title)) for title in (class_title, source.options.weight, *columns)}
    titles = _Titles(*(_free(name, taken) for name in _Titles._fields))
    edges = list(_edge_tables(source, graph, titles, columns))
    contents = {}
    for number, table in enumerate(edges, 1):
        data = _parquet(table)
        contents[StoredFile.of(f"edges-{number}.parquet" if edges[1:] else "edges.parquet", "edges", data)] = data
    if arrays := _arrays(graph):
        data = _npz({titles.id: graph.ids.astype(str), **arrays})
        contents[StoredFile.of(_ARRAYS, "nodes", data)] = data
    data = _parquet(_node_table(graph, titles, class_title, columns))
    contents[StoredFile.of("nodes.parquet", "nodes", data)] = data

    features = graph.features or NodeFeatures()
    options = {name: value for name in _UNCHANGED if (value := getattr(source.options, name))}
    return contents, options | {
        "roles": {file.name: file.role for file in contents},
        "id": titles.id,
        "source": titles.source,
        "target": titles.target,
        "match": "exact",
        "split": "none",
        "layers": [file.name for file in contents if file.role == "edges"] if edges[1:] else [],
        "edge_type": titles.relation if titles.relation in edges[0].column_names else "none",
        "negative": [relation.name for relation in graph.relations if relation.negative] or ["none"],
        "signed": False,
        "directions": graph.directions,
        "label": class_title or "none",
        "keep_class": list(graph.classes),
        "node_kind": titles.kind if graph.kinds else "none",
        "features": [*features.columns, *([] if features.matrix is None else [_ARRAYS])] or "none",
    }


def _free(title: str, taken: Collection[str]) -> str:
    return next(each for each in chain([title], (f"{title}_{number}" for number in count(2))) if each not in taken)


def _edge_tables(source: Source, graph: Graph, titles: _Titles, columns: Collection[str]) -> Iterator[pa.Table]:
    """A table for each layer. Rows stay as they came, so that they merge into the same edges."""
    if source.has_no_edges:
        yield pa.table({titles.source: graph.ids[graph.source], titles.target: graph.ids[graph.target]})
        return
    options, is_present = source.options, pd.Index(source.ids).isin(graph.ids)
    layers, _, sorting = sorted_rows(source, source.defaults, Account([]))
    for number, layer in enumerate(layers):
        edges = layer.edges
        relation = sorting.relation_of_rows(number, len(edges.table))
        rows = np.flatnonzero((relation >= 0) & is_present[edges.source] & is_present[edges.target])
        table = {titles.source: edges.ids.take(edges.source[rows]), titles.target: edges.ids.take(edges.target[rows])}
        table |= {name: edges.table.columns[name].take(rows) for name in edges.attributes if name in columns}
        if layer.weight_column in edges.table.columns:
            table[str(options.weight or "weight")] = np.abs(layer.weight[rows])
        if graph.relations or layers[1:]:
            table[titles.relation] = pa.array(list(sorting.groups), pa.string()).take(relation[rows])
        if len(rows) or not number:
            yield pa.table(table)


def _node_table(graph: Graph, titles: _Titles, class_title: str, columns: Collection[str]) -> pa.Table:
    table = {titles.id: pa.array(graph.ids, pa.string())}
    if class_title:
        table[class_title] = pa.array(graph.label_names, pa.string())
    if graph.provenance:
        table[titles.picked] = pa.array(graph.provenance.marks(graph.to_predict), pa.string())
    if graph.kinds:
        table[titles.kind] = pa.array(graph.kinds.node_names, pa.string())
    own = {name: values for name, values in graph.node_attributes.items() if name in columns and name not in table}
    return pa.table(table | {name: pa.array(values, from_pandas=True) for name, values in own.items()})


def _arrays(graph: Graph) -> dict[str, Any]:
    """What a table does not keep: features without names, published splits, and an order of the nodes."""
    arrays: dict[str, Any] = {}
    if graph.features and sparse.issparse(matrix := graph.features.matrix):
        arrays = {f"x_{part}": getattr(matrix, part) for part in ("data", "indices", "indptr", "shape")}
    elif graph.features and graph.features.matrix is not None:
        arrays = {"x": graph.features.matrix}
    if graph.splits:
        arrays |= dict(zip(("train_masks", "val_masks", "test_masks"), graph.splits, strict=True))
    is_sorted = pd.Index(graph.ids).is_monotonic_increasing
    return {} if is_sorted and not arrays else {"num_nodes": graph.node_count, **arrays}


def _parquet(table: pa.Table) -> bytes:
    parquet.write_table(table, stream := io.BytesIO())
    return stream.getvalue()


def _npz(arrays: Mapping[str, Any]) -> bytes:
    np.savez_compressed(stream := io.BytesIO(), **arrays)
    return stream.getvalue()
