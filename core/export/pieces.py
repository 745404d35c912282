"""Long columns a piece at a time, so that writing a file can be stopped and holds up no other thread."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import pandas as pd

from .._utils.arrays import Integers
from .._utils.stopping import checkpoint


def row_pieces(rows: int, columns: int = 1, *, cells: int = 20_000) -> Iterator[slice]:
    size = max(cells // max(columns, 1), 1000)
    for start in range(0, rows, size):
        checkpoint()
        yield slice(start, start + size)


def values_of(column: Any) -> Iterator[Any]:
    """Those of a Series, an Index or an array, as Python's own."""
    cells = getattr(column, "iloc", column)
    for rows in row_pieces(len(column)):
        yield from cells[rows].tolist()


def factorized(column: pd.Series) -> tuple[Integers, pd.Index]:
    """As `pd.factorize`, but an edge list's ends are numbered already."""
    checkpoint()
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.codes.to_numpy(), column.cat.categories
    return pd.factorize(column)


def batched(texts: Iterable[str]) -> Iterator[str]:
    """Many short texts as few longer ones."""
    texts = iter(texts)
    while part := list(islice(texts, 1000)):
        checkpoint()
        yield "".join(part)


def encoded(pieces: Iterable[str]) -> bytes:
    """Python lets other threads run while it joins bytes, but not while it joins or encodes text."""
    return b"".join([piece.encode() for piece in pieces])
