"""Leaving out the edges from a date on, so that a backtest sees only what was known by then."""

from collections.abc import Sequence

import numpy as np

from ..._utils.arrays import Flags
from ...errors import InputError, counted, listed, quoted
from ...times import Times
from ..options import Options
from ..tables.cells import as_array
from ..tables.network import EdgeList
from ..tables.numbers import is_time, numbers_or_none
from ..tables.problems import Question


def date_columns(edges: EdgeList) -> list[str]:
    return [name for name in edges.attributes if is_time(edges.table, name)]


def late_rows(layers: Sequence[EdgeList], options: Options, notes: list[str]) -> list[Flags | None]:
    """For each layer, the rows that `edges_before` leaves out; None for a layer that is kept whole."""
    if options.edges_before is None:
        if options.edge_date is not None:
            notes.append("The edges' dates were not used, since no date was given before which to keep them.")
        return [None] * len(layers)
    columns = [date_column(edges, options) for edges in layers]
    if not any(columns):
        if options.edge_date is not None:
            layers[0].table.get(options.edge_date, "date")
        raise InputError(f"{layers[0].table.name} has no column of dates. If it has, name it as the edges' date.")
    return [_late(edges, name, options, notes) for edges, name in zip(layers, columns, strict=True)]


def date_column(edges: EdgeList, options: Options) -> str | None:
    if options.edge_date is not None:
        return name if (name := edges.table.find(options.edge_date)) in edges.attributes else None
    if len(found := date_columns(edges)) > 1:
        raise Question(f"{edges.table.name}: is {listed(found, 'or')} the date of an edge?", "edge_date", found)
    return found[0] if found else None


def _late(edges: EdgeList, name: str | None, options: Options, notes: list[str]) -> Flags | None:
    table = edges.table
    if name is None:
        notes.append(f"{table.name} has no dates, so all its edges were kept.")
        return None
    numbers = numbers_or_none(table, name, options.decimal)
    column = as_array(table.columns[name]) if numbers is None else numbers
    times = Times(column, f"{table.name}: the column {quoted(name)}")
    # A row without a date may be a late one.
    late, undated = ~(times.values < times.moment(str(options.edges_before))), int(np.isnan(times.values).sum())
    if late.all():
        first = times.text(np.nanmin(times.values))
        raise InputError(f"No edge of {table.name} is from before {options.edges_before}. The first is from {first}.")
    also = f", and {undated:,} without a date" if undated else ""
    dated = counted(int(late.sum()) - undated, "row")
    notes.append(f"{table.name}: left out {dated} whose {quoted(name)} is {options.edges_before} or later{also}.")
    return late
