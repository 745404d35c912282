"""The ids of nodes, and their places in the sorted list of them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow.compute as pc

from ... import limits
from ..._utils.arrays import Integers
from ...errors import InputError
from .cells import Column, chained, first_repeated, is_blank, quoted


def number_ids(columns: Sequence[Column], where: str = "The graph") -> tuple[Column, list[Integers]]:
    """The distinct ids in these columns as sorted text, and each cell's place among them. "" counts as an id."""
    encoded = chained(columns).dictionary_encode().combine_chunks()
    limits.check_nodes(len(encoded.dictionary) - int(is_blank(encoded.dictionary).sum()), where)
    order = pc.sort_indices(encoded.dictionary).to_numpy()
    places = np.argsort(order).astype(np.int32).take(encoded.indices.to_numpy())
    return chained([encoded.dictionary.take(order)]), np.split(places, np.cumsum([*map(len, columns)])[:-1])


def distinct_ids(name: str, ids: Any) -> Column:
    text = chained([ids])
    if is_blank(text).any():
        raise InputError(f"{name} has a node without an id. Give every node one.")
    if (twice := first_repeated(text)) is not None:
        raise InputError(f"{name} has two nodes with the id {quoted(twice)}. Ids are compared as text and must differ.")
    return text
