"""Numbering ids, which is most of the work of reading a large file."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ... import limits
from ..._utils import parallel
from ..._utils.arrays import Integers
from .cells import Column, blocks, chained, text_bytes

_POWERS = 10 ** np.arange(1, 9)
Numbered = tuple[pa.StringArray, Integers]
"""The sorted ids, and for each the number that was written into `numbers` for its cells."""


def number_ids(columns: Sequence[Column], where: str = "The graph") -> tuple[Column, list[Integers]]:
    """The distinct ids in these columns as sorted text, and each cell's place among them. "" counts as an id."""
    cells = chained(columns)
    places = np.empty(len(cells), np.int32)
    ids, numbers = _by_value(cells, places) or _by_dictionary(cells, places)
    limits.check_nodes(len(ids) - (ids[:1].to_pylist() == [""]), where)
    rank = np.empty(int(numbers.max(initial=0)) + 1, np.int32)
    rank[numbers] = np.arange(len(numbers), dtype=np.int32)
    parallel.run(lambda rows: np.copyto(places[rows], rank.take(places[rows])), blocks(len(places)))
    return pa.chunked_array([ids]), np.split(places, np.cumsum([len(column) for column in columns])[:-1])


def _by_value(cells: Column, numbers: Integers) -> Numbered | None:
    """Small whole numbers stand for themselves, if that loses nothing: 007 is not 7."""
    used = np.zeros(min(50 * len(cells), 2**26) + 1, bool)

    def fill(rows: slice) -> bool:
        texts = cells[rows].combine_chunks()
        try:
            numbers[rows] = values = texts.cast(pa.uint32()).to_numpy()
        except pa.ArrowInvalid:
            return False
        offsets, data = text_bytes(texts)
        if values.max() >= len(used) or np.any((data.take(offsets[:-1]) <= ord("0")) & (np.diff(offsets) > 1)):
            return False
        used[values.astype(np.intp)] = True
        return True

    if not (len(cells) and fill(slice(0, 100)) and all(parallel.run(fill, blocks(len(cells))))):
        return None
    values = np.flatnonzero(used)
    # In the order of their text, 10 before 9.
    digits = np.searchsorted(_POWERS, values, side="right")
    values = values[np.argsort(values * 10 ** (9 - digits) + digits)]
    return pa.array(values).cast(pa.string()), values


def _by_dictionary(cells: Column, numbers: Integers) -> Numbered:
    if not len(cells):
        return pa.array([], pa.string()), numbers
    encoded = cells.dictionary_encode()
    np.concatenate([chunk.indices.to_numpy() for chunk in encoded.chunks], out=numbers)
    ids = encoded.chunks[-1].dictionary
    order = pc.sort_indices(ids).to_numpy()
    return ids.take(order), order
