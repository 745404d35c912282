"""The weight and the attributes of each row of an edge list."""

import numpy as np

from ..._utils.arrays import Array, Flags, Floats
from ...errors import InputError, listed, quoted
from ..detect.edge_columns import is_time
from ..tables import names
from ..tables.cells import as_array, is_blank
from ..tables.classes import plain
from ..tables.network import EdgeList
from ..tables.numbers import mostly_numbers, numbers, numbers_or_none, sample
from ..tables.problems import Fault, Question

NONE, COUNT = "none", "count"
_MOST_TEXTS = 1000


def weight_name(edges: EdgeList, wanted: str | int | None) -> str:
    """The column to use, "none" or "count". A column that is called count comes before the number of rows."""
    table = edges.table
    if wanted is None:
        if len(edges.weights) > 1:
            columns = listed([name for name in edges.weights if name != NONE], "or", 50)
            raise Question(f"{table.name}: is {columns} the weight, or is there none?", "weight", edges.weights)
        return edges.weights[0] if edges.weights else NONE
    if (word := plain(str(wanted))) == NONE or (word == COUNT and table.find(COUNT) is None):
        return word
    if (name := table.get(wanted, "weight")) in (edges.ends or ()):
        raise InputError(f"{table.name}: the column {quoted(name)} holds nodes, so it cannot be the weight.")
    return name


def weight_columns(edges: EdgeList) -> list[str]:
    """The columns that make sense as a weight."""
    table = edges.table
    numeric = (name for name in edges.attributes[:50] if mostly_numbers(table.columns[name]))
    offered = [*edges.weights, *(name for name in numeric if not is_time(table, name) and names.key(name) != "id")]
    return [name for name in dict.fromkeys(offered) if name != NONE]


def weigh(edges: EdgeList, name: str, decimal: str | None) -> tuple[Floats, list[Fault]]:
    if name == NONE or name not in (table := edges.table).columns:
        return np.ones(len(edges.table)), []
    weight = numbers(table, name, decimal)
    if not len(rows := np.flatnonzero(~((weight >= 0) & (weight < np.inf)))):
        return weight, []
    value, cell = weight[rows[0]], table.columns[name].slice(rows[0], 1)
    defect = "is negative" if value < 0 else "is infinite" if value == np.inf else "is not a number"
    what = "is empty" if is_blank(cell)[0] else f"{quoted(cell[0])} {defect}"
    remedy = "Write a number of 0 or more, or choose another weight, or none."
    return weight, [Fault(rows, f"{table.where(rows[0])}: the weight {what}", remedy)]


def attributes(edges: EdgeList, weight: str, decimal: str | None, keep: Flags | slice) -> dict[str, Array]:
    """The other columns of the rows kept. Times and free text describe a row, not a pair, so they are left out."""
    table, kept = edges.table, {}
    for name in edges.attributes[:50]:
        column = table.columns[name]
        if names.key(name) == "weight" or (name == weight and table.header is None) or is_time(table, name):
            continue
        values = numbers_or_none(table, name, decimal)
        if values is not None or len(sample(column).unique()) <= _MOST_TEXTS:
            kept[name] = (as_array(column) if values is None else values)[keep]
    return kept
