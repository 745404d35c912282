"""The largest inputs that AssortLab takes. Each check runs before the memory that it guards is spent."""

from .errors import InputError

__all__ = [
    "CELLS",
    "CLASSES",
    "COLUMNS",
    "EDGES",
    "FEATURES",
    "FEATURE_VALUES",
    "KINDS",
    "NODES",
    "RELATIONS",
    "REWIRED_EDGES",
    "UNPACKED_BYTES",
    "UPLOAD_BYTES",
    "LimitError",
]

UPLOAD_BYTES = 200 * 2**20
UNPACKED_BYTES = 2**30
NODES = 2_000_000
EDGES = 20_000_000
REWIRED_EDGES = 50_000_000
"""Leaves room for a score to add about ten edges a node to the largest input."""
CLASSES = 256
RELATIONS = 1000
KINDS = 50
COLUMNS = 20_000
CELLS = 200_000_000
FEATURES = 100_000
FEATURE_VALUES = 100_000_000


class LimitError(InputError):
    """The input is past a stated limit."""


def check_nodes(count: int, where: str = "The graph", *, at_least: bool = False) -> None:
    """`at_least` says that the counting is not finished."""
    things = "nodes or more" if at_least else "nodes"
    _check(count, NODES, things, where, "Keep a part of the network, such as one region or period.")


def check_edges(count: int, where: str = "The graph") -> None:
    _check(count, EDGES, "edges", where, "Keep a part of the network, or only its strongest edges.")


def check_rewired_edges(count: int, *, at_least: bool = False) -> None:
    things = "edges or more" if at_least else "edges"
    _check(count, REWIRED_EDGES, things, "The rewired graph", "Join each node to fewer others, as with k=5.")


def check_rows(count: int, where: str) -> None:
    """Rows count as edges before repeats are merged, so that a file is refused without being parsed."""
    _check(count, EDGES, "rows", where, "Each row counts as an edge: add up repeats, or keep a part of the network.")


def check_matrix(size: int, entries: int, where: str) -> None:
    """A symmetric matrix holds each edge twice."""
    check_nodes(size, where)
    check_edges((entries - size + 1) // 2, where)


def check_classes(count: int, where: str = "The graph") -> None:
    _check(count, CLASSES, "classes", where, "Choose another column as the class, or merge the rare classes.")


def check_relations(count: int, where: str) -> None:
    _check(count, RELATIONS, "types of edge", where, "Choose another column as the type, or merge the rare types.")


def check_kinds(count: int, where: str) -> None:
    _check(count, KINDS, "kinds of node", where, "Choose another column as the kind, or merge the rare kinds.")


def check_table(rows: int, columns: int, where: str) -> None:
    check_rows(rows, where)
    _check(columns, COLUMNS, "columns", where, "Save a large matrix as an edge list, Matrix Market or .npz.")
    _check(rows * columns, CELLS, "cells", where, "Delete the columns that the graph does not need.")


def check_features(columns: int, values: int) -> None:
    """`values` leaves out the zeros of a sparse matrix."""
    _check(columns, FEATURES, "features", "The graph", "Keep the commonest, or their leading components.")
    _check(values, FEATURE_VALUES, "feature values", "The graph", "Use fewer features, or a sparse matrix.")


def check_upload(size: int, where: str) -> None:
    if size > UPLOAD_BYTES:
        raise LimitError(f"{where} is over the limit of {UPLOAD_BYTES / 2**20:g} MB an upload. Gzip or zip it.")


def check_unpacked(size: int, where: str) -> None:
    if size > UNPACKED_BYTES:
        raise LimitError(
            f"{where} is over the limit of {UNPACKED_BYTES / 2**30:g} GB unpacked. "
            "Keep only the columns and rows that the graph needs."
        )


def _check(count: int, limit: int, things: str, where: str, remedy: str) -> None:
    if count > limit:
        raise LimitError(f"{where} has {count:,} {things}; the limit is {limit:,}. {remedy}")
