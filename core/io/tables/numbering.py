"""The ids of nodes, and their places in the sorted list of them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ... import limits
from ..._utils.arrays import Integers
from ..._utils.parallel import abandonable
from ...errors import InputError, quoted
from .cells import Column, chained, equal_to, first_repeated, is_blank


def number_ids(columns: Sequence[Column], where: str = "The graph") -> tuple[Column, list[Integers]]:
    """The distinct ids in these columns as sorted text, and each cell's place among them. "" counts as an id."""
    encoded = abandonable(lambda: _encoded(chained(columns)))
    limits.check_nodes(len(encoded.dictionary) - int(is_blank(encoded.dictionary).sum()), where)
    order = abandonable(lambda: pc.sort_indices(encoded.dictionary)).to_numpy()
    places = np.argsort(order).astype(np.int32).take(encoded.indices.to_numpy())
    return chained([encoded.dictionary.take(order)]), np.split(places, np.cumsum([*map(len, columns)])[:-1])


def _encoded(cells: Column) -> pa.DictionaryArray:
    """Small whole numbers need no hashing, if that loses nothing: 007 is not 7."""
    digits = pc.max(pc.binary_length(cells)).as_py() if pc.all(pc.ascii_is_decimal(cells)).as_py() else 99
    is_small = digits < 8 and 10**digits < 100 * len(cells)
    if not (is_small and equal_to(cells.filter(pc.starts_with(cells, "0")), "0").all()):
        return cells.dictionary_encode().combine_chunks()
    values = cells.cast(pa.int32()).to_numpy()
    used = np.zeros(values.max() + 1, bool)
    used[values] = True
    places = (np.cumsum(used, dtype=np.int32) - 1).take(values)
    return pa.DictionaryArray.from_arrays(places, pa.array(np.flatnonzero(used)).cast(pa.string()), safe=False)


def distinct_ids(name: str, ids: Any) -> Column:
    text = chained([ids])
    if is_blank(text).any():
        raise InputError(f"{name} has a node without an id. Give every node one.")
    if (twice := first_repeated(text)) is not None:
        raise InputError(f"{name} has two nodes with the id {quoted(twice)}. Ids are compared as text and must differ.")
    return text
