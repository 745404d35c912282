"""Matrices in the files of MATLAB, Matrix Market, SciPy and NumPy. Sizes are checked before any data is read."""

import io
import math
import re
import struct
import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
import pyarrow.compute as pc
from scipy import io as scipy_io
from scipy import sparse

from ... import limits
from ...errors import InputError, quoted
from ..files import File, checked_zip, stem
from ..tables.cells import as_text, chained, column_of, is_in, numbered, one_cell
from ..tables.left_out import LeftOut
from ..tables.matrices import matrix_edges
from ..tables.names import end_pairs, first_named
from ..tables.network import EdgeList, Network, NodeList, distinct_ids
from ..tables.numbers import has_fractions
from ..tables.problems import reading_as
from ..tables.table import Table

_FACEBOOK = ("status", "gender", "major", "minor", "dorm", "year", "high_school")
_ADJACENCY = ("a", "w", "network", "adjacency", "adj", "adjmatrix")
_EDGES = ("edgeindex", "edges", "edgelist")
_IDS = ("ids", "id", "names", "nodeids", "nodeid", "nodes")
_LABELS = ("labels", "label", "nodelabels", "nodelabel", "y", "class", "gnd", "group", "target", "targets")
_FEATURES = ("x", "features", "nodefeatures", "nodefeat", "feat", "feats", "fea", "attr", "attrmatrix", "attributes")
_NOT_OF_NODES = "it is neither the features nor a value for each node"
_MASK = re.compile(r"(?i)(?=.*(?:mask|idx|ind))(?:idx_?)?(train|val|test)(?:id|idation)?_?(?:masks?|idx|ind\w+)?")


Parts: TypeAlias = Sequence[Network | Table]


def read_market(file: File, of_nodes: bool) -> Parts:
    with reading_as("Matrix Market", file.name):
        rows, columns, entries, layout, _, symmetry = scipy_io.mminfo(io.BytesIO(file.data))
        both_ways = 1 if symmetry == "general" else 2
        limits.check_matrix(max(rows, columns), both_ways * entries if layout == "coordinate" else 0, file.name)
        if entries > both_ways * len(file.data):
            raise ValueError(f"its header promises {entries:,} entries, more than the file can hold")
        matrix = scipy_io.mmread(io.BytesIO(file.data.rstrip() + b"\n"), spmatrix=False)
    return [_lone(file, matrix, of_nodes, first_number=1)]


def read_numpy(file: File, of_nodes: bool) -> Parts:
    """One array, `scipy.sparse.save_npz`, or the named arrays of the graph-learning benchmarks."""
    with reading_as("a NumPy file", file.name):
        if file.suffix == ".npy":
            if (array := _array(io.BytesIO(file.data), file.name, len(file.data))) is None:
                raise ValueError("it holds Python objects, which could run any code when they are opened")
            return [_lone(file, array, of_nodes, first_number=0)]
        archive = checked_zip(file)
        every = {
            info.filename.removesuffix(".npy"): _array(archive.open(info), file.name, info.file_size)
            for info in archive.infolist()
        }
        arrays = {name: array for name, array in every.items() if array is not None}
        reason = "it holds Python objects, which could run any code"
        left_out = [LeftOut(file.name, f"the array {quoted(name)}", reason) for name in every if name not in arrays]
        for prefix in [name.removesuffix("shape") for name in arrays if name.endswith("shape")]:
            shape = tuple(arrays.pop(f"{prefix}shape").tolist())
            limits.check_matrix(max(shape), arrays[f"{prefix}data"].size, file.name)
            if not prefix:
                return [_lone(file, _checked(sparse.load_npz(io.BytesIO(file.data))), of_nodes, first_number=0)]
            parts = tuple(arrays.pop(prefix + part) for part in ("data", "indices", "indptr"))
            arrays[prefix[:-1]] = sparse.csr_array(parts, shape=shape)
        return from_variables(file.name, arrays, of_nodes, 0, left_out)


def _array(stream: Any, name: str, size: int) -> Any:
    """An array of Python objects is a pickle, which could run any code, so it is passed over."""
    version = np.lib.format.read_magic(stream)
    read_header = np.lib.format.read_array_header_1_0 if version == (1, 0) else np.lib.format.read_array_header_2_0
    shape, _, dtype = read_header(stream)
    if dtype.hasobject:
        return None
    if math.prod(shape) * max(dtype.itemsize, 1) > size:
        raise ValueError("its header promises more than the file holds")
    if len(shape) == 1 and dtype.kind in "biuf":
        limits.check_matrix(limits.NODES, shape[0], name)
    stream.seek(0)
    return np.lib.format.read_array(stream, allow_pickle=False)


def read_matlab(file: File, of_nodes: bool) -> Parts:
    if b"MATLAB 7.3" in file.data[:20]:
        raise InputError(f"{file.name} is in MATLAB's format 7.3. Save it with save(..., '-v7').")
    with reading_as("a MATLAB file", file.name):
        data, wanted = _without_objects(file), []
        for name, shape, kind in scipy_io.whosmat(io.BytesIO(data)):
            limits.check_nodes(min(shape[:2], default=0), file.name)
            limits.check_unpacked(math.prod(shape) * {"sparse": 0, "logical": 1}.get(kind, 8), file.name)
            if not name.startswith("__"):
                wanted.append(name)
        variables = scipy_io.loadmat(io.BytesIO(data), variable_names=wanted, spmatrix=False)
        variables = {name: variables[name] for name in wanted}
        # The SuiteSparse collection wraps its matrix in a struct.
        if "A" in (getattr(getattr(variables.get("Problem"), "dtype", None), "names", None) or ()):
            variables = {"A": variables["Problem"]["A"][0, 0]}
        left_out = []
        if len(data) < len(file.data):
            left_out.append(LeftOut(file.name, "strings, tables and other objects", "save text with cellstr"))
        return from_variables(file.name, variables, of_nodes, 1, left_out)


def _without_objects(file: File) -> bytes:
    """SciPy cannot read a `string` or a `table`. A variable may be a zlib stream, which states its unpacked size."""
    order = {b"IM": "<", b"MI": ">"}.get(file.data[126:128])
    place, total, kept = 128, 0, [file.data[:128]]
    while order and place + 8 <= len(file.data):
        kind, size = struct.unpack_from(f"{order}II", file.data, place)
        start = file.data[place : place + 1032]
        start = zlib.decompressobj().decompress(start[8:], 20) if kind == 15 else start
        _, unpacked, _, _, flags = struct.unpack_from(f"{order}5I", start)
        limits.check_unpacked(total := total + unpacked, file.name)
        kept += [] if flags & 0xFF in (16, 17) else [file.data[place : place + 8 + size]]
        place += 8 + size
    return b"".join(kept) if order else file.data


def _lone(file: File, array: Any, of_nodes: bool, first_number: int) -> Network | Table:
    """An array without a name is told by its shape and by the name of its file."""
    name = stem(file.name).lower()
    is_features, is_labels = re.search("feat|attr|embed|^x$", name), re.search("label|class|target|^y$", name)
    if array.ndim == 1 or of_nodes or is_features or is_labels:
        array = array.T if array.ndim == 2 and array.shape[0] == 1 else array
        is_classes = not is_features and (is_labels or array.shape[1:] in ((), (1,)))
        return _node_table(file.name, {"labels" if is_classes else "x": array}, array.shape[0])
    if _lists_edges(array) and array.shape[0] != array.shape[1] and not sparse.issparse(array):
        return _edge_table(file.name, array, None)
    return Network(matrix_edges(file.name, array, first_number=first_number))


def from_variables(
    name: str, variables: dict[str, Any], of_nodes: bool, first: int, left_out: Sequence[LeftOut] = ()
) -> Parts:
    """Adjacency matrices or an array of edges, and whatever has a value for each node. Rows count from `first`."""
    variables = {key: _checked(values) for key, values in variables.items()}
    for one, other in end_pairs(list(variables), letters=False)[:1]:
        variables["edge_index"] = np.stack([variables.pop(one).ravel(), variables.pop(other).ravel()])
    size, squares = _node_count(variables), _adjacency_matrices(variables)
    pairs = first_named([key for key, values in variables.items() if _lists_edges(values)], _EDGES)
    is_named = first_named(squares, _ADJACENCY)
    if pairs and not is_named:
        table = _pop_edges(name, variables, pairs)
        if size is None:
            return [replace(table, left_out=tuple(left_out)).lacking(list(variables), "array", _NOT_OF_NODES)]
        # PyG's edge_index always holds row numbers.
        ids = None if pairs == "edge_index" else variables.get(first_named(list(variables), _IDS) or "")
        layers = [_numbered_edges(table, size, _one_for_each(ids, size))]
    elif squares and (is_named or size is None or not of_nodes):
        layers = _pop_matrices(name, variables, squares, first)
    elif size is not None:
        return [_node_table(name, variables, size, left_out)]
    else:
        remedy = "Save the adjacency matrix in it as A, or its edges as edges."
        raise InputError(f"{name} holds no square matrix and no array of edges. {remedy}")
    table = _node_table(name, variables, len(layers[0].ids), left_out)
    nodes = NodeList(table=table, ids=layers[0].ids, label=_label(table, is_facebook="local_info" in variables))
    # One of several matrices is often the union of the others.
    return [Network(edges, nodes, is_alternative=len(layers) > 1) for edges in layers]


def _pop_edges(name: str, variables: dict[str, Any], pairs: str) -> Table:
    weight = variables.pop(first_named(list(variables), ("edgeweight", "edgeweights", "weights")) or "", None)
    table = _edge_table(name, variables.pop(pairs), weight, by_columns=pairs == "edge_index")
    return _with_edge_columns(table, variables)


def _pop_matrices(name: str, variables: dict[str, Any], squares: list[str], first: int) -> list[EdgeList]:
    ids = _one_for_each(variables.pop(first_named(list(variables), _IDS) or "", None), variables[squares[0]].shape[0])
    titles = {key: f"{name}, {key}" if squares[1:] else name for key in squares}
    return [matrix_edges(title, variables.pop(key), ids, first_number=first) for key, title in titles.items()]


def _label(table: Table, *, is_facebook: bool) -> str | None:
    label = first_named(list(table.columns), ["gender"] if is_facebook else _LABELS)
    return None if label is None or has_fractions(table.columns[label]) else label


def _node_count(variables: dict[str, Any]) -> int | None:
    """By the features or the labels, which MATLAB may keep in a row."""
    for kind in (_FEATURES, _LABELS):
        if (key := first_named(list(variables), kind)) and (shape := variables[key].shape):
            return shape[1] if shape[0] == 1 and len(shape) > 1 else shape[0]
    return int(variables["num_nodes"].item()) if "num_nodes" in variables else None


def _adjacency_matrices(variables: dict[str, Any]) -> list[str]:
    """The one that is called so, or else the largest square matrices that are neither features nor labels."""
    shapes = {key: values.shape for key, values in variables.items() if values.dtype.kind in "biuf"}
    sizes = {key: shape[0] for key, shape in shapes.items() if len(shape) == 2 and shape[0] == shape[1] > 1}
    if named := first_named(list(sizes), _ADJACENCY):
        return [named]
    sizes = {key: size for key, size in sizes.items() if not first_named([key], _FEATURES + _LABELS)}
    return [key for key, size in sizes.items() if size == max(sizes.values())]


def _lists_edges(array: Any) -> bool:
    return array.ndim == 2 and (array.shape[0] == 2 or array.shape[1] in (2, 3))


def _edge_table(name: str, array: Any, weight: Any, *, by_columns: bool = False) -> Table:
    """From one edge a row, or one a column as in PyG."""
    ends = array if array.shape[0] == 2 and (by_columns or array.shape[1] > 3) else array.T
    limits.check_rows(ends.shape[1], name)
    columns = dict(zip(("source", "target", "weight"), map(np.ascontiguousarray, ends), strict=False))
    if weight is not None:
        columns["weight"] = weight.reshape(ends.shape[1])
    return Table.of(name, columns, ends.shape[1], "edge")


def _with_edge_columns(table: Table, variables: dict[str, Any]) -> Table:
    """PyG's `edge_attr` and `edge_type`. Without other weights, an `edge_attr` of one column holds them."""
    columns = dict(table.columns)
    for name in ("edge_attr", "edge_type"):
        if name in variables and variables[name].shape[:1] == (len(table),) and len(table):
            values = variables.pop(name).reshape(len(table), -1).T
            titles = [name] if len(values) == 1 else [f"{name} {number + 1}" for number in range(len(values))]
            columns |= {title: column_of(np.ascontiguousarray(v)) for title, v in zip(titles, values, strict=True)}
    return replace(table, columns=columns, header=tuple(columns))


def _weights(table: Table) -> tuple[str, ...]:
    if "weight" in table.columns:
        return ("weight",)
    if "edge_attr" not in table.columns:
        return ()
    # With zeros it may as well be a code for the type, and as a weight it would delete those edges.
    return ("edge_attr",) if np.all(table.columns["edge_attr"].to_numpy() > 0) else ("edge_attr", "none")


def _numbered_edges(table: Table, size: int, ids: Any) -> EdgeList:
    """The ends are among the `ids`, or else the numbers of rows in the arrays of nodes."""
    limits.check_nodes(size, table.name)
    table, weights = replace(table, is_array=True), _weights(table)
    ends = np.stack([table.columns.pop(end).to_numpy() for end in ("source", "target")])
    ids, rows = numbered(size, 0) if ids is None else chained([ids]), numbered(size, 0)
    if not ids.equals(rows) and not (places := pc.index_in(chained(ends), ids)).null_count:
        if is_in(ids, rows).all():
            raise InputError(f"{table.name}: the edges may hold ids or row numbers. Sort the nodes by their ids.")
        return EdgeList.of(
            table, distinct_ids(table.name, ids), places.to_numpy().reshape(ends.shape), {None}, weights=weights
        )
    first = int(ends.max(initial=0) == size and ends.min() > 0)
    if len(strays := ends[(ends < first) | (ends >= size + first) | (ends % 1 != 0)]):
        raise InputError(f"{table.name} has an edge to the node {strays[0]}, but arrays for only {size:,} nodes.")
    return EdgeList.of(table, numbered(size, first), ends - first, {None}, weights=weights, are_rows=True)


def _checked(matrix: Any) -> Any:
    """SciPy trusts the indices of a matrix that it loads, and would read outside its memory."""
    if hasattr(matrix, "check_format"):
        matrix.check_format(full_check=True)
    return matrix


def _node_table(name: str, variables: dict[str, Any], size: int, left_out: Sequence[LeftOut] = ()) -> Table:
    """The columns, features and splits among the variables."""
    rest = dict(variables)
    splits, matrix, class_names = _pop_splits(rest, size), _pop_features(rest, size), rest.pop("class_names", None)
    columns, unused = dict[str, Any](), []
    for key, values in rest.items():
        is_label = bool(first_named([key], _LABELS))
        if key == "local_info" and values.shape == (size, len(_FACEBOOK)):
            columns |= _facebook(np.asarray(values))
        elif (column := _one_for_each(values, size, is_label)) is not None:
            are_codes = is_label and values.ndim == 1 and values.dtype.kind in "iu"
            columns[key] = _named_classes(column, class_names) if are_codes else column
        elif key != "num_nodes":
            unused.append(key)
    table = replace(Table.of(name, columns, size), left_out=tuple(left_out)).lacking(unused, "array", _NOT_OF_NODES)
    return replace(table, is_array=True, matrix=matrix, splits=splits)


def _pop_splits(variables: dict[str, Any], size: int) -> tuple[Any, ...] | None:
    """The training, validation and test masks, from masks or from lists of rows."""
    masks = {}
    for mask in filter(None, map(_MASK.fullmatch, list(variables))):
        values = variables.pop(mask[0])
        if re.search("(?i)idx|ind", mask[0]) and values.dtype != bool:
            values = np.array([np.isin(np.arange(size), row) for row in np.atleast_2d(values)])
        masks[mask[1].lower()] = (values if values.shape[-1] == size else values.T).reshape(-1, size).astype(bool)
    if "train" not in masks:
        return None
    train, validation = masks["train"], masks.get("val", np.False_)
    return tuple(np.broadcast_arrays(train, validation, masks.get("test", ~train & ~validation)))


def _pop_features(variables: dict[str, Any], size: int) -> Any:
    fitting = [key for key, values in variables.items() if values.ndim == 2 and values.shape[0] == size]
    return variables.pop(first_named(fitting, _FEATURES) or "", None)


def _named_classes(codes: Any, class_names: Any) -> Any:
    return codes if class_names is None else [str(class_names[code]) if code >= 0 else "" for code in codes]


def _one_for_each(values: Any, size: int, is_label: bool = False) -> Any:
    if np.ndim(values) == 2 and values.shape[0] == size and values.shape[1] > 1 and values.dtype.kind in "biuf":
        # One column a class, with a 1 for each member.
        members = sparse.csr_array(values)
        if np.all(members.data == 1) and (is_label or np.diff(members.indptr).max() <= 1 < members.shape[1] < size):
            return [one_cell(classes + 1) for classes in np.split(members.indices, members.indptr[1:-1])]
    if np.shape(values) not in ((size,), (size, 1), (1, size)) or values.dtype.kind not in "biufUSO":
        return None
    flat = (values.toarray() if sparse.issparse(values) else values).ravel()
    if flat.dtype == object:
        return [cell.item() if getattr(cell, "size", 0) == 1 else None for cell in flat]
    is_text = flat.dtype.kind in "US"
    return np.char.strip(flat.astype(str)).tolist() if is_text else flat.astype(flat.dtype.newbyteorder("="))


def _facebook(info: Any) -> dict[str, Any]:
    """In Facebook100, 0 stands for a missing value, and every number but the year is a code."""
    columns: dict[str, Any] = dict(zip(_FACEBOOK, np.where(info == 0, np.nan, info).T.copy(), strict=True))
    columns |= {name: as_text(column_of(values)) for name, values in columns.items() if name != "year"}
    columns["gender"] = np.select([info[:, 1] == 1, info[:, 1] == 2], ["female", "male"], "").tolist()
    return columns
