"""The nodes' names and the user's own columns, as the view shows them."""

from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

import assortlab as al

_LONGEST_VALUE = 80


def names(graph: al.Graph, nodes: NDArray[np.integer] | slice = slice(None)) -> list[str]:
    """A node without a name goes by its id."""
    ids = graph.ids[nodes].tolist()
    if graph.name_column is None:
        return ids
    return [
        _written(name) or node for name, node in zip(graph.node_attributes[graph.name_column][nodes], ids, strict=True)
    ]


def facts(graph: al.Graph, node: int, most: int) -> list[tuple[str, str]]:
    """The node's value in each of the first `most` other columns, unless it has none."""
    first = islice((column for column in graph.node_attributes if column != graph.name_column), most)
    return [(column, value) for column in first if (value := _written(graph.node_attributes[column][node]))]


def _written(value: Any) -> str:
    text = "" if pd.isna(value) else f"{value:.12g}" if isinstance(value, float | np.floating) else str(value)
    return text if len(text) <= _LONGEST_VALUE else f"{text[: _LONGEST_VALUE - 1]}…"
