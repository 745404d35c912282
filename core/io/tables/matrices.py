"""The edges of an adjacency matrix."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from ... import limits
from ...errors import InputError, quoted
from .cells import numbered
from .network import EdgeList, distinct_ids
from .problems import Fault
from .table import Table


def matrix_edges(name: str, matrix: Any, ids: Any = None, *, first_number: int = 0) -> EdgeList:
    """The entries of a square matrix. A symmetric one is W itself, with twice a loop's weight on its diagonal."""
    matrix = matrix if sparse.issparse(matrix) else np.asarray(matrix)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or matrix.dtype.kind not in "biuf":
        shape = " × ".join(map(str, matrix.shape))
        raise InputError(f"{name} is {shape} of {matrix.dtype}, but an adjacency matrix is square and of real numbers.")
    size = matrix.shape[0]
    limits.check_matrix(size, matrix.nnz if sparse.issparse(matrix) else int(np.count_nonzero(matrix)), name)
    text = numbered(size, first_number) if ids is None else distinct_ids(name, ids)
    if len(text) != size:
        raise InputError(f"There are {len(text):,} ids for the {size:,} rows of {name}. Give one for each row.")
    rows = sparse.csr_array(matrix.astype(np.float64))
    rows.sum_duplicates()
    rows.eliminate_zeros()
    columns = rows.T.tocsr()
    symmetric = np.array_equal(rows.indptr, columns.indptr) and np.array_equal(rows.indices, columns.indices)
    symmetric = symmetric and np.allclose(rows.data, columns.data, rtol=1e-9, atol=0, equal_nan=True)
    entries = (sparse.triu(rows) if symmetric else rows).tocoo()
    weighted = bool(np.any(entries.data != 1))
    entries.data[symmetric & (entries.row == entries.col)] /= 2
    table = replace(Table.of(name, {"weight": entries.data} if weighted else {}, entries.nnz, "entry"), is_array=True)
    faults = []
    if len(bad := np.flatnonzero(~((entries.data >= 0) & (entries.data < np.inf)))):
        row, column = int(entries.row[bad[0]]), int(entries.col[bad[0]])
        cause = f"{name}, row {quoted(text[row])}, column {quoted(text[column])}: the weight is {rows[row, column]:g}"
        faults.append(Fault(bad, cause, "Write a number of 0 or more."))
    # Half a matrix is an undirected graph, written once.
    is_full = np.any(entries.row < entries.col) and np.any(entries.row > entries.col)
    directed = {False if symmetric else True if is_full else None}
    return EdgeList.of(table, text, entries.coords, directed, faults=tuple(faults), are_rows=ids is None)
