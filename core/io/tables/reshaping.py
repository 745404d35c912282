"""From rows that give several edges to one edge a row."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..._utils.arrays import Flags
from ...errors import InputError, listed, quoted
from . import names
from .cells import Column, as_text, chained, column_of, is_blank, is_distinct, is_in, matches
from .network import NodeList
from .numbers import distinct_cells, mostly_numbers
from .problems import NO_VALUE
from .table import Table

BRACKETS = " \r[]{}()'\""
_OF_EDGES = (*names.WEIGHTS, "interaction", "type")
_ROWS_A_KIND_OF_TIE = 10


def as_adjacency_list(table: Table, *, is_sif: bool = False) -> Table:
    """A node and its neighbours in each row, titled as a survey would be. SIF has the kind of tie between them."""
    cells = [*table.columns.values(), *[pa.chunked_array([pa.repeat("", len(table))])] * 3]
    if matches(cells[0], r"^\S+:( |$)").all():
        node, neighbour = pc.extract_regex(cells[0], r"^(?P<node>\S+):\s*(?P<neighbour>.*)").flatten()
        cells[:1] = node, neighbour
    first = ["source"]
    if is_sif or _second_cells_are_kinds(cells):
        first.append("interaction")
        if (is_cut := ~is_blank(cells[1]) & is_blank(cells[2])).any():
            row = int(is_cut.argmax())
            cause = f"{table.where(row)}: {listed(table.cells(row))} has no target"
            raise InputError(f"{cause}. Put a tab before each cell.")
    titles = (*first, "target", *(f"target {number}" for number in range(2, len(cells) - len(first) + 1)))
    return replace(table, columns=dict(zip(titles, cells, strict=True)), header=titles, widths=None)


def _second_cells_are_kinds(cells: list[Column]) -> bool:
    kinds = list(distinct_cells(cells[1]))
    are_nodes = mostly_numbers(cells[1]) or is_in(chained([cells[0], cells[2]]), kinds).any()
    return not are_nodes and 0 < _ROWS_A_KIND_OF_TIE * len(kinds) <= len(cells[1])


def one_edge_a_row(table: Table, source: str, targets: list[str], split: str | None) -> tuple[Table, NodeList | None]:
    """Also the other columns as a list of nodes, if each source has one row."""
    sources = as_text(table.columns[source])
    rows, cells = np.tile(np.arange(len(table)), len(targets)), chained(table.columns[name] for name in targets)
    if split:
        lists = pc.split_pattern(cells.combine_chunks(), split)
        rows, cells = rows[lists.value_parent_indices()], column_of(pc.utf8_trim(lists.flatten(), BRACKETS))
    is_nobody = _is_nobody(cells, [as_text(table.columns[name]) for name in targets]) & ~is_in(cells, sources)
    named = ~is_blank(cells) & ~is_nobody
    others = {name: column for name, column in table.columns.items() if name != source and name not in targets}
    own = {name: column for name, column in others.items() if not names.first_named([name], _OF_EDGES)}
    own = own if is_distinct(sources) else {}
    columns = {source: sources.take(rows[named]), targets[0]: cells.filter(named)}
    columns |= {name: column.take(rows[named]) for name, column in others.items() if name not in own}
    edges = replace(table, columns=columns, header=tuple(columns), lines=table.lines[rows[named]], widths=None)
    edges = edges.noting(f"{table.name}: each row gave an edge from {quoted(source)} to every node that it lists.")
    if is_nobody.any():
        edges = edges.noting(f"{table.name}: {listed(cells.filter(is_nobody).unique())} meant nobody.")
    edges = replace(edges, further_targets=tuple(targets[1:]))
    nodes = Table(name=table.name, columns=own, lines=table.lines, unit=table.unit, header=tuple(own))
    nodes = replace(nodes, delimiter=table.delimiter, is_typed=table.is_typed)
    return edges, NodeList(table=nodes, ids=sources) if own else None


def _is_nobody(cells: Column, targets: list[Column]) -> Flags:
    """A code for nobody is NA, negative, or a number such as 0 or 99 that fills the last columns of some rows."""
    codes = targets[-1].filter(pc.equal(*targets[-2:])).unique().to_pylist() if targets[1:] else []
    return is_in(cells, [*NO_VALUE, *filter(str.isdecimal, codes)]) | matches(cells, r"^-\d+$")


def side_names(ends: tuple[str, str], *, is_named: bool) -> tuple[str, str]:
    """What the two kinds of things in these columns are called: "paper" for paper_id."""
    one, other = map(names.without_id, ends)
    return (one, other) if is_named and one and other and one != other else ("left", "right")


def on_side(side: str, ids: Column) -> Column:
    """Ids such as "paper 1", which differ from the other side's. A gap stays a gap."""
    ids = as_text(ids)
    return pc.if_else(is_in(ids, ["", *NO_VALUE]), ids, pc.binary_join_element_wise(side, ids, " "))
