"""Adjacency matrices: as SciPy or NumPy objects, and as tables."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow.compute as pc
from scipy import sparse

from ... import limits
from ...errors import InputError, listed, quoted
from ..tables import names
from ..tables.cells import chained, column_of, is_blank, is_in, looked_up, number_like, numbered
from ..tables.network import EdgeList, distinct_ids
from ..tables.numbers import NOTHING, cell_matrix, is_key
from ..tables.problems import TOTAL, Fault
from ..tables.table import Table

_TRUTHS = ["false", "true", "x"]
_BINARY = ("", "0", "0.0", "1", "1.0")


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


def table_matrix(grid: Table, decimal: str | None) -> EdgeList | None:
    """The matrix in a table, with names along its top, its side, both or neither; None if the table is no matrix."""
    if grid.is_typed and 3 < len(grid) <= len(grid.columns) <= len(grid) + 1:
        # Parquet names the columns apart from the rows, and has the index last.
        titles = sorted(grid.columns, key=lambda name: name not in grid.untitled())
        cells = [chained([["" if name in grid.untitled() else name], grid.columns[name]]) for name in titles]
        grid = replace(Table.of(grid.name, [("", column) for column in cells], len(grid) + 1), header=None)
    if grid.header is not None or len(grid) < 2:
        return None
    if len(grid) < 4 and len(grid.columns) > 20 and all(number_like(chained([grid.row(row)])).all() for row in (0, 1)):
        raise InputError(f"{grid.name} seems to have an edge in each column. Transpose it, to one edge a row.")
    edges = _square(_as_digits(grid), decimal) if len(grid) <= len(grid.columns) + 1 else None
    if edges is None and _is_cross_table(grid):
        across, down = grid.row(0)[1:], next(iter(grid.columns.values()))[1:].to_pylist()
        odd = "" if number_like(column_of(across)).any() else listed(sorted(set(across) ^ set(down)), most=3)
        cause = f"{grid.name} looks like a matrix, but of different nodes{odd and f': only one side has {odd}'}"
        raise InputError(f"{cause}. Give its rows and its columns the same nodes, or list its cells as edges.")
    return edges


def _as_digits(grid: Table) -> Table:
    if not {cell.lower() for cell in grid.row(len(grid) - 1)[1:]} <= {"", *_TRUTHS}:
        return grid
    digits = chained([_TRUTHS]), chained([["0", "1", "1"]])
    return replace(grid, columns={name: looked_up(pc.ascii_lower(c), *digits, c) for name, c in grid.columns.items()})


def _is_cross_table(grid: Table) -> bool:
    """Numbers below an empty corner and beside names; or, where the ends of an edge would be, 0 and 1 or many zeros."""
    body, top = _as_digits(grid.select(slice(1, 2000))), grid.row(0)
    if len(columns := [body.columns[name] for name in body.filled()[:50]]) < 3 or names.end_pairs(top):
        return False
    if len(top) > 3 and not top[0] and all(top[1:]) and _numeric(body, list(body.columns)[1:]):
        return not number_like(columns[0]).any() or is_in(chained(columns[1:]), _BINARY[:3]).mean() > 0.4
    ends = columns[is_key(columns[0]) :]
    are_cells = (is_in(column, _BINARY).all() or is_in(column, _BINARY[:3]).mean() > 0.3 for column in ends)
    is_ragged = body.widths is not None and len(set(body.widths)) > 2
    return len(body) > 3 and not is_ragged and all(number_like(column).any() for column in ends) and all(are_cells)


def _square(grid: Table, decimal: str | None) -> EdgeList | None:
    titles, side = list(grid.columns), grid.first_columns()[0].to_pylist()
    while len(titles) > len(grid) and is_blank(grid.columns[titles[-1]]).all():
        titles.pop()
    top, body = grid.row(0)[: len(titles)], grid.select(slice(1, None))
    # R's write.table leaves no cell for the corner.
    across = top[:-1] if not top[-1] else top[1:]
    if len(titles) == len(grid) > 2 and _same_names(across, side[1:]) and _numeric(body, titles[1:]):
        if top[0] and top[-1] and number_like(column_of(top[:1]))[0]:
            return _bare(grid, titles, decimal)
        place = dict(zip(across, titles[1:], strict=True))
        ordered = [place[name] for name in side[1:]] if set(across) == set(side[1:]) else titles[1:]
        return _read(body, ordered, side[1:], decimal)
    if names.is_header(top):
        return None
    if len(titles) == len(body) > 2 and len(set(top) - {""}) == len(top) and _numeric(body, titles):
        made_up = top in ([f"V{n + 1}" for n in range(len(top))], [str(n) for n in range(len(top))])
        return _bare(body, titles, decimal, None if made_up else top, int(top[0] == "V1"))
    if len(titles) == len(grid) + 1 > 3 and len(set(side)) == len(side) and _numeric(grid, titles[1:]):
        return None if number_like(column_of(side)).all() else _bare(grid, titles[1:], decimal, side)
    return _bare(grid, titles, decimal) if len(titles) == len(grid) and _numeric(grid, titles) else None


def _same_names(across: list[str], down: list[str]) -> bool:
    """R makes column names syntactic, so that 1 becomes X1 or V1, and "New York" New.York."""
    keys = zip(map(names.key, across), map(names.key, down), strict=True)
    is_same = set(across) == set(down) or all(one in (other, f"x{other}", f"v{other}") for one, other in keys)
    return is_same and len(set(down)) == len(down)


def _numeric(table: Table, titles: list[str]) -> bool:
    cells = chained(table.columns[title] for title in titles[:50])
    return bool((number_like(cells) | is_in(cells, NOTHING)).mean() >= 0.8)


def _bare(body: Table, titles: list[str], decimal: str | None, ids: Any = None, first: int = 0) -> EdgeList | None:
    """A small square of numbers is more likely a short edge list, unless it is symmetric or its diagonal is empty."""
    if len(titles) < 6:
        cells = np.array([body.columns[title].to_pylist() for title in titles])
        hollow = all(not cell.strip("0.,e+") for cell in cells.diagonal())
        if len(titles) < 3 or not (hollow or (np.array_equal(cells, cells.T) and ("0" in cells or len(titles) > 3))):
            return None
    return _read(body, titles, ids, decimal, first)


def _read(body: Table, titles: list[str], ids: list[str] | None, decimal: str | None, first: int = 0) -> EdgeList:
    matrix, is_margin = cell_matrix(body, titles, decimal), ids and (ids[-1] == "All" or TOTAL.fullmatch(ids[-1]))
    # People cross out the diagonal.
    matrix.data[np.isnan(matrix.data) & (matrix.tocoo().row == matrix.indices)] = 0
    if len(unread := matrix.tocoo().row[np.isnan(matrix.data)]):
        value = quoted(body.columns[titles[matrix.indices[np.isnan(matrix.data)][0]]][unread[0]])
        raise InputError(f"{body.where(unread[0])}: {value} is not a weight. Write a number of 0 or more.")
    if ids and is_margin and np.allclose(matrix[:-1].sum(axis=0)[:-1], matrix[[-1]].toarray()[0, :-1]):
        body, matrix, ids = body.noting(f"{body.name}: skipped the totals."), matrix[:-1, :-1], ids[:-1]
    edges = matrix_edges(body.name, matrix, ids, first_number=first)
    note = f"{body.name} was read as an adjacency matrix of {len(edges.ids):,} nodes."
    return replace(edges, table=replace(edges.table, notes=(*body.notes, note)))
