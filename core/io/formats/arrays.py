"""Matrices in the files of MATLAB, Matrix Market, SciPy and NumPy. Sizes are checked before any data is read."""

import io
import math
import struct
import zlib
from typing import Any

import numpy as np
from scipy import io as scipy_io
from scipy import sparse

from ... import limits
from ...errors import InputError
from ..detect.matrices import matrix_edges
from ..files import File, checked_zip
from ..tables.cells import listed
from ..tables.network import Network, NodeList
from ..tables.problems import reading_as
from ..tables.table import Table

FACEBOOK_COLUMNS = ("status", "gender", "major", "minor", "dorm", "year", "high_school")
_ADJACENCY = ("A", "W", "network", "adjacency", "adj")


def read_market(file: File) -> Network:
    with reading_as("Matrix Market", file.name):
        rows, columns, entries, layout, _, symmetry = scipy_io.mminfo(io.BytesIO(file.data))
        both_ways = 1 if symmetry == "general" else 2
        limits.check_matrix(max(rows, columns), both_ways * entries if layout == "coordinate" else 0, file.name)
        if entries > both_ways * len(file.data):
            raise ValueError(f"its header promises {entries:,} entries, more than the file can hold")
        matrix = scipy_io.mmread(io.BytesIO(file.data.rstrip() + b"\n"), spmatrix=False)
    return Network(matrix_edges(file.name, matrix, first_number=1))


def read_numpy(file: File) -> Network:
    """`scipy.sparse.save_npz`, the adj_* layout of the graph-learning benchmarks, or plain arrays."""
    with reading_as("a NumPy file", file.name):
        if file.suffix == ".npy":
            return Network(matrix_edges(file.name, _array(io.BytesIO(file.data), file.name, len(file.data))))
        archive = checked_zip(file)
        arrays = {
            info.filename.removesuffix(".npy"): _array(archive.open(info), file.name, info.file_size)
            for info in archive.infolist()
        }
        arrays = {name: values for name, values in arrays.items() if values is not None}
        prefix = next((start for start in ("", "adj_", "adj_matrix.") if f"{start}shape" in arrays), None)
        if prefix is None:
            return _from_variables(file.name, arrays, first_number=0)
        shape = tuple(arrays.pop(f"{prefix}shape").tolist())
        limits.check_matrix(max(shape), arrays[f"{prefix}data"].size, file.name)
        if prefix:
            parts = tuple(arrays.pop(prefix + part) for part in ("data", "indices", "indptr"))
            matrix = sparse.csr_array(parts, shape=shape)
        else:
            matrix, arrays = sparse.load_npz(io.BytesIO(file.data)), {}
        return _from_variables(file.name, arrays | {"A": matrix}, first_number=0)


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


def read_matlab(file: File) -> Network:
    if b"MATLAB 7.3" in file.data[:20]:
        raise InputError(f"{file.name} is in MATLAB's format 7.3. Save it with save(..., '-v7').")
    with reading_as("a MATLAB file", file.name):
        _check_compressed(file)
        wanted = []
        for name, shape, kind in scipy_io.whosmat(io.BytesIO(file.data)):
            if len(shape) == 2 and shape[0] == shape[1]:
                limits.check_nodes(shape[0], file.name)
            if kind != "sparse":
                limits.check_unpacked(math.prod(shape) * (1 if kind == "logical" else 8), file.name)
            wanted.append(name)
        variables = scipy_io.loadmat(io.BytesIO(file.data), variable_names=wanted, spmatrix=False)
        variables = {name: variables[name] for name in wanted}
        # The SuiteSparse collection wraps its matrix in a struct.
        if "A" in (getattr(getattr(variables.get("Problem"), "dtype", None), "names", None) or ()):
            variables = {"A": variables["Problem"]["A"][0, 0]}
        return _from_variables(file.name, variables, first_number=1)


def _check_compressed(file: File) -> None:
    """Each variable of a version 5 file may be a zlib stream, which starts by stating its own unpacked size."""
    order = {b"IM": "<", b"MI": ">"}.get(file.data[126:128])
    place, total = 128, 0
    while order and place + 8 <= len(file.data):
        kind, size = struct.unpack_from(f"{order}II", file.data, place)
        start = zlib.decompressobj().decompress(file.data[place + 8 : place + 1032], 8) if kind == 15 else None
        total += size if start is None else struct.unpack(f"{order}II", start)[1]
        limits.check_unpacked(total, file.name)
        place += 8 + size


def _from_variables(name: str, variables: dict[str, Any], first_number: int) -> Network:
    """The square matrix, and as node attributes whatever has one value for each of its rows."""
    squares = [
        key
        for key, values in variables.items()
        if values.ndim == 2 and values.shape[0] == values.shape[1] > 1 and values.dtype.kind in "biuf"
    ]
    chosen = [key for key in _ADJACENCY if key in squares][:1] or squares
    if len(chosen) != 1:
        found = f"several square matrices, {listed(squares)}" if squares else "no square matrix of numbers"
        raise InputError(f"{name} holds {found}. Save the adjacency matrix in it under the name A.")
    matrix = variables.pop(chosen[0])
    size, columns, label = matrix.shape[0], dict[str, Any](), None
    for key, values in variables.items():
        if key == "local_info" and values.shape == (size, len(FACEBOOK_COLUMNS)):
            columns, label = columns | _facebook(np.asarray(values)), "gender"
        elif (column := _one_for_each(_checked(values), size)) is not None:
            columns[key] = column
    ids = columns.pop(next((key for key in ("ids", "id", "names") if key in columns), ""), None)
    edges = matrix_edges(name, _checked(matrix), ids, first_number=first_number)
    return Network(edges, NodeList(table=Table.of(name, columns, size), ids=edges.ids, label=label))


def _checked(matrix: Any) -> Any:
    """SciPy trusts the indices of a matrix that it loads, and would read outside its memory."""
    if hasattr(matrix, "check_format"):
        matrix.check_format(full_check=True)
    return matrix


def _one_for_each(values: Any, size: int) -> Any:
    if values.shape[:1] == (size,) and values.ndim == 2 and 1 < values.shape[1] <= limits.CLASSES:
        if values.dtype.kind not in "biuf":
            return None
        # One column a class, with a single 1 in a row.
        members = sparse.coo_array(values)
        if np.all(members.data == 1) and len(np.unique(members.row)) == members.nnz:
            classes = np.full(size, np.nan)
            classes[members.row] = members.col + 1
            return classes
    if values.shape not in ((size,), (size, 1), (1, size)) or values.dtype.kind not in "biufUO":
        return None
    flat = (values.toarray() if sparse.issparse(values) else values).ravel()
    if flat.dtype == object:
        return [cell.item() if getattr(cell, "size", 0) == 1 else None for cell in flat]
    return np.char.strip(flat).tolist() if flat.dtype.kind == "U" else flat.astype(flat.dtype.newbyteorder("="))


def _facebook(info: Any) -> dict[str, Any]:
    """In Facebook100, 0 stands for a missing value."""
    columns: dict[str, Any] = dict(zip(FACEBOOK_COLUMNS, np.where(info == 0, np.nan, info).T.copy(), strict=True))
    columns["gender"] = np.select([info[:, 1] == 1, info[:, 1] == 2], ["female", "male"], "").tolist()
    return columns
