"""What anyone but its owner gets of a project: the project as it is now.

The files are written anew from the graph. So they hold no column that was not chosen, no row or sheet that was left
out, and no label that was corrected or withdrawn.
"""

import io
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import parquet
from scipy import sparse

from .._utils.arrays import Flags
from ..evaluation.labelling import with_added_labels
from ..graph import Graph
from ..io import OPTIONS, Options, Source, option_types
from ..io.build.weights import weigh, weight_name
from ..io.tables.classes import plain
from ..io.tables.network import EdgeList
from ..node_features import NodeFeatures
from .project import CHOSEN, LABEL, Contents, Project, Role, Step, StoredFile
from .reading import class_column

SHARED = "shared"
"""The question whose answer says that readers get a column, although the graph does not use it."""

_APPLIED = ("bins", "drop_unlabelled", "largest_component")
"""The options whose work is done in the new files."""
_OF_EDGES = [
    name
    for name, option in OPTIONS.items()
    if option.type is option_types.COLUMN and not option.is_layout and "nodes" not in option.depends_on
]
"""The options that name a column of the edges, such as the weight."""
_ARRAYS = "arrays.npz"


def _as_it_is_now(project: Project, graph: Graph, class_column: str, columns: Collection[str]) -> Project:
    """Without its history: only the marks and answers in force, on this graph's nodes and for these columns."""
    nodes, steps = dict(zip(graph.ids.tolist(), graph.label_names, strict=True)), []
    # Taking away a label that the files do not have is history too.
    withdrawn = {node for node, label in project.marks(LABEL, class_column).items() if not (label or nodes.get(node))}
    for column, kinds in project.marks_in_force.items():
        marks = {}
        for kind, held in kinds.items():
            left_out = withdrawn if column == class_column and kind in (LABEL, CHOSEN) else ()
            if kept := {node: value for node, value in held.items() if node in nodes and node not in left_out}:
                marks[kind] = kept
        if marks and column in (None, class_column, *columns):
            steps.append(Step("", column, marks))
    answers = {
        question: {column: answer for column, answer in given.items() if column in (class_column, *columns)}
        for question, given in project.answers.items()
    }
    return replace(project, steps=tuple(steps), undone=(), answers=answers)


def for_everyone(project: Project, source: Source) -> Project:
    """For a project whose files are open to everyone anyway, as the catalogue's and the host's are."""
    graph = source.graph()
    return _as_it_is_now(project, graph, class_column(source), [*graph.node_attributes, *graph.edge_attributes])


def shared_columns(project: Project, graph: Graph) -> list[str]:
    """The node and edge columns that readers get: the features, and those that the owner has added."""
    features = graph.features.columns if graph.features else ()
    offered = dict.fromkeys([*graph.node_attributes, *graph.edge_attributes])
    return [name for name in offered if name in features or project.answer(SHARED, name)]


def for_readers(project: Project, source: Source) -> tuple[Project, Contents]:
    """The project that a link shows, and that is downloaded to be handed on. `source` is its files, without labels."""
    if project.dataset:
        return for_everyone(project, source), {}
    graph, column = source.graph(), class_column(source)
    columns = shared_columns(project, graph)
    overruled = set(project.labels(column)).intersection(graph.ids.tolist())
    graph = with_added_labels(graph, dict.fromkeys(overruled), {})
    shared = _as_it_is_now(project, graph, column, columns)
    options = _options(source.options, graph, column, columns)
    files: dict[tuple[str, Role], bytes] = {}
    is_present = pd.Index(source.ids).isin(graph.ids)
    for layer in source.chosen_layers(source.options.layers):
        name = layer.table.name.removesuffix(".parquet") + ".parquet"
        files[name, "edges"] = _parquet(_edge_table(layer, is_present, source.options, options, columns))
    options["layers"] = [name for name, _ in files]
    if arrays := _arrays(graph):
        files[_ARRAYS, "nodes"] = _npz({options["id"]: graph.ids.astype(str), **arrays})
    files["nodes.parquet", "nodes"] = _parquet(_node_table(graph, options, columns))
    options["roles"] = dict(files.keys())
    contents = {StoredFile.of(name, role, data): data for (name, role), data in files.items()}
    return replace(shared, files=tuple(contents), options=options, generator=None), contents


def _options(given: Options, graph: Graph, class_title: str, columns: Collection[str]) -> dict[str, Any]:
    """For the new files, with nothing left to guess."""
    carried = (name for name, option in OPTIONS.items() if not option.is_layout and name not in _APPLIED)
    options = {name: value for name in carried if (value := getattr(given, name))}
    taken = {plain(str(title)) for title in (class_title, given.weight, *columns)}
    for name in ("id", "source", "target"):
        options[name] = next(title for number in count() if (title := name + "_" * number) not in taken)
    features = graph.features or NodeFeatures()
    return options | {
        "match": "exact",
        "split": "none",
        "label": class_title or "none",
        "keep_class": list(graph.classes),
        "weight": given.weight or "weight",
        "directions": graph.directions,
        "features": [*features.columns, *([] if features.matrix is None else [_ARRAYS])] or "none",
    }


def _edge_table(
    layer: EdgeList, is_present: Flags, given: Options, options: Mapping[str, Any], columns: Collection[str]
) -> pa.Table:
    """The rows as they came, so that they merge as the owner's do."""
    cells, rows = layer.table.columns, np.flatnonzero(is_present[layer.source] & is_present[layer.target])
    weight = weight_name(layer, given.weight)
    for fault in (*layer.faults, *weigh(layer, weight, given.decimal)[1]):
        rows = np.setdiff1d(rows, fault.rows)
    table = {
        options["source"]: layer.ids.take(layer.source[rows]),
        options["target"]: layer.ids.take(layer.target[rows]),
    }
    named = [value for name in _OF_EDGES if (value := getattr(given, name)) is not None]
    wanted = {*columns, *map(layer.table.find, named)}
    table |= {name: cells[name].take(rows) for name in layer.attributes if name in wanted}
    if given.weight is None:
        # Each layer has a weight of its own.
        table["weight"] = cells[weight].take(rows) if weight in cells else np.ones(len(rows))
    return pa.table(table)


def _node_table(graph: Graph, options: Mapping[str, Any], columns: Collection[str]) -> pa.Table:
    table = {options["id"]: pa.array(graph.ids, pa.string())}
    if options["label"] != "none":
        table[options["label"]] = pa.array(graph.label_names, pa.string())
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
