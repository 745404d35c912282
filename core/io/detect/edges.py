"""From a table whose header is settled to its edges, through the guesses about its rows and columns."""

import re
from dataclasses import replace

import pyarrow.compute as pc

from ... import limits
from ...errors import listed, quoted
from ..options import Options
from ..tables import names
from ..tables.cells import SEVERAL, Column, as_text, chained, is_blank
from ..tables.network import EdgeList, Network, number_ids
from ..tables.problems import false_ends, misshapen
from ..tables.reshaping import as_adjacency_list, on_side, one_edge_a_row, side_names
from ..tables.table import Table
from .ends import find_ends
from .rules import Finding
from .sides import IS_TWO_MODE, Sides
from .sizes import without_sizes
from .targets import HAS_FURTHER_TARGETS, HAS_LISTS, IS_ADJACENCY_LIST, SURVEY_COLUMNS, Header, Reading, Rows
from .weights import WEIGHTS, Attributes

# As SNAP, KONECT and Matrix Market say it in a comment.
_DIRECTED = re.compile(r"(?im)^# *directed\b|^% *asym\b")
_UNDIRECTED = re.compile(r"(?i)\bundirected\b|^% *(sym|bip)\b|MatrixMarket.*symmetric")
_KONECT = re.compile(r"% *(sym|asym|bip)\b")


def table_network(table: Table, options: Options, known: Column | None) -> Network:
    """`known` holds the ids of the node table. Asks if the edges would leave out nodes that the table names."""
    table, loners = without_sizes(table) if table.header is None and options.header is None else (table, [])
    if _KONECT.match(table.comment) and options.source is None and options.target is None:
        options = replace(options, source=1, target=2)
    table = _with_rows_settled(table, options, known)
    ends, evidence = end_columns(table, options, known)
    table = table.guessing("source", f"the ends are {listed(ends)}", evidence)
    source, *targets = ends
    nodes = None
    if (split := _split_mark(table, targets, options)) or len(targets) > 1:
        loners.append(table.columns[source].filter(~is_blank(table.columns[source])))
        table, nodes = one_edge_a_row(table, source, targets, split)
    edges = edge_list(table, (source, targets[0]), known, *loners)
    reading = Reading(edges, nodes, ends, known)
    if options.split is None:
        HAS_LISTS.decide(reading)
    if options.target is None and options.adjacency_list is not False:
        HAS_FURTHER_TARGETS.decide(reading)
    is_two_mode = options.two_mode
    if is_two_mode is None and not loners:
        is_two_mode = IS_TWO_MODE.decide(Sides(edges)).answer
    if not is_two_mode:
        return Network(edges, nodes)
    edges = _two_mode_edges(table, (source, targets[0]))
    return Network(edges, nodes and replace(nodes, ids=on_side((edges.sides or ("",))[0], nodes.ids)))


def _with_rows_settled(table: Table, options: Options, known: Column | None) -> Table:
    if options.adjacency_list:
        if names.end_pairs(list(table.columns)):
            return table.noting(f"{table.name} was not read as an adjacency list, since its header names two ends.")
        return as_adjacency_list(table)
    if options.adjacency_list is None and options.target is None:
        IS_ADJACENCY_LIST.decide(Rows(table, known))
    # The user has said that the further cells of long rows are further columns.
    return replace(table, widths=None) if options.adjacency_list is False and table.header is None else table


def end_columns(table: Table, options: Options, known: Column | None) -> Finding[list[str]]:
    """The source and the targets. A survey has several, which the option `target` joins with +."""
    if options.target is None:
        if (survey := SURVEY_COLUMNS.decide(Header(table, options.source))).answer:
            return survey
    elif table.find(options.target) is None and "+" in str(options.target):
        targets = [table.get(name, "target") for name in str(options.target).split("+")]
        return Finding([find_ends(table, replace(options, target=targets[0]), known).answer[0], *targets], "")
    ends, evidence = find_ends(table, options, known)
    return Finding(list(ends), evidence)


def _split_mark(table: Table, targets: list[str], options: Options) -> str | None:
    """A list that the format itself declares, as JSON and Parquet can, is split without asking."""
    if table.has_lists and any(pc.any(pc.match_substring(as_text(table.columns[n]), SEVERAL)).as_py() for n in targets):
        return SEVERAL
    return None if options.split == "none" else options.split


def _two_mode_edges(table: Table, ends: tuple[str, str]) -> EdgeList:
    sides = side_names(ends, is_named=table.header is not None and not _KONECT.match(table.comment))
    apart = {end: on_side(side, table.columns[end]) for end, side in zip(ends, sides, strict=True)}
    examples = listed([f"{side} 1" for side in sides])
    note = f"{table.name} has two kinds of nodes, each numbered on its own, and so called {examples}."
    return replace(edge_list(replace(table, columns=table.columns | apart).noting(note), ends), sides=sides)


def edge_list(table: Table, ends: tuple[str, str], known: Column | None = None, *loners: Column) -> EdgeList:
    """The edges in these two columns. `known` holds the ids of the node table, `loners` other nodes."""
    limits.check_rows(len(table), table.name)
    ids, places = number_ids([*(table.columns[table.get(name, "end")] for name in ends), *loners], table.name)
    others = [name for name in table.filled() if name not in ends and name not in table.untitled()]
    if (directed := _direction_by_gephi(table, others)) != "":
        others = [name for name in others if names.key(name) not in ("type", "id", "label")]
    faults = (*false_ends(table, dict(zip(ends, places, strict=False)), ids, known), *misshapen(table, known))
    # The ends are numbered now, and their text is the bulk of a large file.
    table = replace(table, columns=table.columns | dict.fromkeys(ends, chained([])), widths=None)
    edges = EdgeList.of(table, ids, places[:2], {_is_directed(table.comment, directed)})
    return _with_weights(replace(edges, attributes=tuple(others), ends=ends, faults=faults))


def _direction_by_gephi(table: Table, others: list[str]) -> str:
    """What Gephi's column Type says: "directed", "undirected" or "mixed". It is empty if there is no such column."""
    if (column := names.first_named(others, ["type"])) is None:
        return ""
    kinds = set(map(names.key, as_text(table.columns[column]).unique().to_pylist())) - {""}
    if not kinds <= {"directed", "undirected", "mixed"}:
        return ""
    return kinds.pop() if len(kinds) == 1 else "mixed"


def _is_directed(comment: str, by_gephi: str) -> bool | None:
    if by_gephi == "undirected" or _UNDIRECTED.search(comment):
        return False
    return True if by_gephi == "directed" or _DIRECTED.search(comment) else None


def _with_weights(edges: EdgeList) -> EdgeList:
    table, (weights, evidence) = edges.table, WEIGHTS.decide(Attributes(edges))
    if len(weights) == 1:
        table = table.guessing("weight", f"the weight is {quoted(weights[0])}", evidence)
    elif not weights:
        table = table.guessing("weight", "there are no weights", evidence)
        if (empty := names.first_named(list(table.columns), ["weight"])) and empty not in (edges.ends or ()):
            table = table.noting(f"{table.name} was read without weights, since the column {quoted(empty)} is empty.")
    return replace(edges, table=table, weights=weights)
